package function

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/function/api"
)

// podTemplate holds only what a team can set. Kubernetes' own type would write out empty fields, such as
// "containers": null in a listener's template, and what it writes changes between versions of k8s.io/api.
type podTemplate struct {
	Metadata *v1alpha1.Metadata `json:"metadata,omitzero"`
	Spec     podSpec            `json:"spec"`
}

type podSpec struct {
	Containers                []container                       `json:"containers,omitzero"`
	ServiceAccountName        string                            `json:"serviceAccountName,omitzero"`
	ImagePullSecrets          []api.PullSecret                  `json:"imagePullSecrets,omitzero"`
	NodeSelector              map[string]string                 `json:"nodeSelector,omitzero"`
	Affinity                  corev1.Affinity                   `json:"affinity,omitzero"`
	Tolerations               []corev1.Toleration               `json:"tolerations,omitzero"`
	TopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitzero"`
	SecurityContext           *corev1.PodSecurityContext        `json:"securityContext,omitzero"`
	PriorityClassName         api.ObjectName                    `json:"priorityClassName,omitzero"`
	RuntimeClassName          api.ObjectName                    `json:"runtimeClassName,omitzero"`
	Volumes                   []corev1.Volume                   `json:"volumes,omitzero"`
}

type container struct {
	Name         string               `json:"name"`
	Image        api.Image            `json:"image,omitzero"`
	Resources    *api.Resources       `json:"resources,omitzero"`
	Env          []api.EnvVar         `json:"env,omitzero"`
	EnvFrom      []api.EnvFromSource  `json:"envFrom,omitzero"`
	VolumeMounts []corev1.VolumeMount `json:"volumeMounts,omitzero"`
}

// runnerTemplate has no defaults, because whatever it holds wins over the runner class.
func runnerTemplate(a api.Additions) *runtime.RawExtension {
	volumes, mounts := fileVolumes(a.Files)
	runner := container{
		Name: "runner", Image: a.Image, Resources: a.Resources, Env: a.Env, EnvFrom: a.EnvFrom, VolumeMounts: mounts,
	}
	return embed(podTemplate{
		Metadata: a.ResourceMeta.RunnerPod,
		Spec: podSpec{
			Containers:                []container{runner},
			ServiceAccountName:        a.ServiceAccountName,
			ImagePullSecrets:          a.ImagePullSecrets,
			NodeSelector:              a.NodeSelector,
			Affinity:                  corev1.Affinity{NodeAffinity: a.NodeAffinity},
			Tolerations:               a.Tolerations,
			TopologySpreadConstraints: a.TopologySpreadConstraints,
			SecurityContext:           securityContext(a),
			PriorityClassName:         a.PriorityClassName,
			RuntimeClassName:          a.RuntimeClassName,
			Volumes:                   volumes,
		},
	})
}

// securityContext is empty rather than absent to leave out fsGroup, which the provider sets only if there is none.
func securityContext(a api.Additions) *corev1.PodSecurityContext {
	if volume := a.ContainerMode.WorkVolume; volume != nil && volume.OmitFSGroup {
		return &corev1.PodSecurityContext{}
	}
	return nil
}

func listenerTemplate(pullSecrets []api.PullSecret) *runtime.RawExtension {
	if pullSecrets == nil {
		return nil
	}
	return embed(podTemplate{Spec: podSpec{ImagePullSecrets: pullSecrets}})
}

// volumeClaim is the part of a PersistentVolumeClaim's spec that a team can set.
type volumeClaim struct {
	AccessModes      []corev1.PersistentVolumeAccessMode `json:"accessModes,omitzero"`
	StorageClassName string                              `json:"storageClassName,omitzero"`
	Resources        volumeResources                     `json:"resources,omitzero"`
}

type volumeResources struct {
	Requests map[corev1.ResourceName]string `json:"requests"`
}

func workVolumeClaim(v api.WorkVolume, runnerClass string) *runtime.RawExtension {
	if v.Size == "" && v.StorageClassName == "" {
		return nil
	}
	claim := volumeClaim{StorageClassName: v.StorageClassName}
	if v.Size != "" {
		claim.Resources.Requests = map[corev1.ResourceName]string{corev1.ResourceStorage: v.Size}
	}
	// This is also the provider's default. Stored ScaleSets spell it out, and an upgrade should not rewrite them.
	if v.Size != "" && runnerClass == "" {
		claim.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	}
	return embed(claim)
}

func embed[T podTemplate | volumeClaim](template T) *runtime.RawExtension {
	raw, _ := json.Marshal(template) // These types always marshal.
	return &runtime.RawExtension{Raw: raw}
}
