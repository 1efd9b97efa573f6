package podspec

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	strictjson "sigs.k8s.io/json"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/version"
)

// KeyJITConfig is the registration's key in a runner's Secret.
const KeyJITConfig = "jitToken"

const (
	annotationSafeToEvict  = "cluster-autoscaler.kubernetes.io/safe-to-evict"
	annotationDoNotDisrupt = "karpenter.sh/do-not-disrupt"
)

// A Template is a RunnerSet's complete pod template, from which each of its runners' pods is made.
type Template struct {
	// Hash changes when the pods would, and is the same in every version of the provider.
	Hash string

	known corev1.PodTemplateSpec
	// stored is the spec's JSON if that has fields which our types lack, and otherwise nil.
	stored jsonObject
}

// ReadTemplate reads what Render wrote. Unlike a user's template it has no limit on its size,
// since the provider has added to it.
func ReadTemplate(raw runtime.RawExtension) (*Template, error) {
	const path = "spec.template"
	if err := checkValues[corev1.PodTemplateSpec](path, raw.Raw); err != nil {
		return nil, err
	}
	t := &Template{}
	unknown, err := strictjson.UnmarshalStrict(raw.Raw, &t.known, strictjson.DisallowUnknownFields)
	if err != nil {
		return nil, invalid(path, "is not valid JSON: %v", err)
	}
	stored := parseObject(raw.Raw)
	t.Hash = hashOf(stored)
	if len(unknown) > 0 {
		t.stored = specOf(stored)
	}
	return t, nil
}

// ServiceAccount returns the name of the pods' service account.
func (t *Template) ServiceAccount() string {
	return cmp.Or(t.known.Spec.ServiceAccountName, t.known.Spec.DeprecatedServiceAccount)
}

// Pod returns one runner's pod. Its Secret has the same name.
// It is a *corev1.Pod, unless the template has fields that only unstructured JSON can carry.
func (t *Template) Pod(meta metav1.ObjectMeta) client.Object {
	pod := typedPod(&t.known, meta)
	if t.stored == nil {
		return pod
	}
	out := &unstructured.Unstructured{Object: toObject(pod)}
	out.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Pod"))
	keepUnknownFields(specOf(out.Object), runtime.DeepCopyJSON(t.stored))
	return out
}

func typedPod(t *corev1.PodTemplateSpec, meta metav1.ObjectMeta) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: *meta.DeepCopy(), Spec: *t.Spec.DeepCopy()}
	addKeys(&pod.Labels, t.Labels)
	maps.Copy(pod.Annotations, t.Annotations)
	// Cluster Autoscaler would otherwise keep a node for an idle runner's emptyDir, or for its unknown controller.
	addKeys(&pod.Annotations, map[string]string{annotationSafeToEvict: "true"})
	runner := find(pod.Spec.Containers, RunnerContainer)
	jit := fromSecret("ACTIONS_RUNNER_INPUT_JITCONFIG", meta.Name, KeyJITConfig)
	runner.Env = append(slices.DeleteFunc(runner.Env, func(e corev1.EnvVar) bool { return e.Name == jit.Name }), jit)
	// The version is added here and not in the template, whose hash would then change with each upgrade.
	addEnv(runner,
		corev1.EnvVar{Name: "GITHUB_ACTIONS_RUNNER_EXTRA_USER_AGENT", Value: "provider-gha/" + version.Version},
		corev1.EnvVar{Name: "ACTIONS_RUNNER_RETURN_VERSION_DEPRECATED_EXIT_CODE", Value: "1"},
	)
	return pod
}

// RunnerImage returns the image of the runner's container.
func (t *Template) RunnerImage() string {
	return cmp.Or(find(t.known.Spec.Containers, RunnerContainer), &corev1.Container{}).Image
}

// WorkFolder returns the work folder that GitHub is told, or "" for its default.
func (t *Template) WorkFolder() string {
	return workFolderSetting(find(t.known.Spec.Containers, RunnerContainer))
}

// CannotPull reports whether a container waits for an image that the node cannot get. The kubelet
// alternates between reasons and messages for that, so a condition must repeat neither.
func CannotPull(c corev1.ContainerStatus) bool {
	reasons := []string{
		"ErrImagePull", "ImagePullBackOff", "InvalidImageName",
		"ErrImageNeverPull", "ImageInspectError", "RegistryUnavailable",
	}
	return c.State.Waiting != nil && slices.Contains(reasons, c.State.Waiting.Reason)
}

// BusyMarks returns what a pod gains when it takes a job. The job is empty if only its existence is known.
func BusyMarks(job v1alpha1.JobEvent, protect bool) v1alpha1.Metadata {
	m := v1alpha1.Metadata{
		Labels: map[string]string{v1alpha1.LabelBusy: "true"},
		Annotations: map[string]string{
			v1alpha1.AnnotationRepository:  job.Repository,
			v1alpha1.AnnotationWorkflowRef: job.WorkflowRef,
			v1alpha1.AnnotationJobName:     job.JobName,
			v1alpha1.AnnotationJobID:       job.JobID,
		},
	}
	maps.DeleteFunc(m.Annotations, func(_, value string) bool { return value == "" })
	if job.RunID != 0 {
		m.Annotations[v1alpha1.AnnotationRunID] = strconv.FormatInt(job.RunID, 10)
	}
	if protect {
		m.Annotations[annotationSafeToEvict] = "false"
		m.Annotations[annotationDoNotDisrupt] = "true"
	}
	return m
}
