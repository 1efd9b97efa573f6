package podspec

import (
	"cmp"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// HookTemplateKey is the job pod template's key in its ConfigMap.
const HookTemplateKey = "hook-template.yaml"

const (
	modePath      = "spec.forProvider.containerMode"
	dindContainer = "dind"
	dockerHost    = "unix:///var/run/docker.sock"
	externals     = "/home/runner/externals"
)

var (
	workMount   = corev1.VolumeMount{Name: "work", MountPath: "/home/runner/_work"}
	socketMount = corev1.VolumeMount{Name: "dind-sock", MountPath: "/var/run"}
	hookMount   = corev1.VolumeMount{Name: "hook-template", MountPath: "/etc/runner-hooks", ReadOnly: true}
)

func (r Runner) addDinD(pod *corev1.PodSpec) error {
	user := take(&pod.InitContainers, dindContainer)
	if find(pod.Containers, dindContainer) != nil {
		user = take(&pod.Containers, dindContainer)
	}
	runner := find(pod.Containers, RunnerContainer)
	addEnv(runner, corev1.EnvVar{Name: "DOCKER_HOST", Value: dockerHost}, corev1.EnvVar{Name: "RUNNER_WAIT_FOR_DOCKER_IN_SECONDS", Value: "120"})
	addMounts(runner, workMount, socketMount)

	settings := ptr.Deref(r.Mode.DinD, v1alpha1.DinD{})
	externalsMount := corev1.VolumeMount{Name: "dind-externals", MountPath: externals}
	dind, err := mergeContainer(templatePath, corev1.Container{
		Name:            dindContainer,
		Image:           cmp.Or(settings.Image, "docker:dind"),
		Args:            []string{"dockerd", "--host=" + dockerHost, "--group=$(DOCKER_GROUP_GID)"},
		Env:             []corev1.EnvVar{{Name: "DOCKER_GROUP_GID", Value: "123"}},
		Resources:       ptr.Deref(settings.Resources, corev1.ResourceRequirements{}),
		RestartPolicy:   ptr.To(corev1.ContainerRestartPolicyAlways),
		SecurityContext: &corev1.SecurityContext{Privileged: ptr.To(true)},
		StartupProbe: &corev1.Probe{
			ProbeHandler:  corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: []string{"docker", "info"}}},
			PeriodSeconds: 2, TimeoutSeconds: 5, FailureThreshold: 60,
		},
	}, user)
	if err != nil {
		return err
	}
	if settings.RegistryMirror != "" {
		// The kubelet would expand $(NAME) in an argument.
		dind.Args = append(dind.Args, "--registry-mirror="+strings.ReplaceAll(settings.RegistryMirror, "$", "$$"))
	}
	// The daemon resolves a job's bind mounts, so it needs the work directory at the runner's path.
	work := workMount
	if i := slices.IndexFunc(runner.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == work.Name || m.MountPath == work.MountPath }); i >= 0 {
		work = runner.VolumeMounts[i]
	}
	addMounts(&dind, work, socketMount, externalsMount)
	r.addNetwork(pod, &dind, "/etc/ssl/certs") // Go programs trust every file there.

	// Job containers run the runner's copy of Node.js, through the daemon's file system.
	const target = "/home/runner/tmpDir"
	copier, err := mergeContainer(templatePath, corev1.Container{
		Name: "init-dind-externals", Image: runner.Image, ImagePullPolicy: runner.ImagePullPolicy, Resources: runner.Resources,
		Command:      []string{"cp", "-r", externals + "/.", target + "/"},
		VolumeMounts: []corev1.VolumeMount{{Name: externalsMount.Name, MountPath: target}},
	}, take(&pod.InitContainers, "init-dind-externals"))
	if err != nil {
		return err
	}
	pod.InitContainers = slices.Insert(pod.InitContainers, 0, copier, dind)
	for _, m := range []corev1.VolumeMount{workMount, socketMount, externalsMount} {
		addVolume(pod, m.Name, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
	}
	return nil
}

func (r Runner) addHooks(pod *corev1.PodSpec) error {
	runner := find(pod.Containers, RunnerContainer)
	hooks := "/home/runner/k8s/index.js"
	if r.Mode.Type == v1alpha1.ContainerModeKubernetesNoVolume {
		hooks = "/home/runner/k8s-novolume/index.js"
		addEnv(runner, corev1.EnvVar{Name: "ACTIONS_RUNNER_IMAGE", Value: runner.Image})
	} else if err := r.addWorkVolume(pod, runner); err != nil {
		return err
	}
	addEnv(runner,
		corev1.EnvVar{Name: "ACTIONS_RUNNER_CONTAINER_HOOKS", Value: hooks},
		corev1.EnvVar{Name: "ACTIONS_RUNNER_POD_NAME", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.name"}}},
		corev1.EnvVar{Name: "ACTIONS_RUNNER_REQUIRE_JOB_CONTAINER", Value: "true"},
	)
	if r.Mode.JobPodTemplate == nil {
		return nil
	}
	addVolume(pod, hookMount.Name, fromConfigMap(r.Base.Hook()))
	addMounts(runner, hookMount)
	addEnv(runner, corev1.EnvVar{Name: "ACTIONS_RUNNER_CONTAINER_HOOK_TEMPLATE", Value: path.Join(hookMount.MountPath, HookTemplateKey)})
	_, err := decodeTemplate(modePath+".jobPodTemplate", r.Mode.JobPodTemplate)
	return err
}

func (r Runner) addWorkVolume(pod *corev1.PodSpec, runner *corev1.Container) error {
	claim, err := decode[corev1.PersistentVolumeClaimSpec](modePath+".workVolumeClaim", r.Mode.WorkVolumeClaim)
	if err != nil {
		return err
	}
	if len(claim.AccessModes) == 0 {
		claim.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	}
	if len(claim.Resources.Requests) == 0 {
		claim.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}
	}
	addVolume(pod, workMount.Name, corev1.VolumeSource{Ephemeral: &corev1.EphemeralVolumeSource{VolumeClaimTemplate: &corev1.PersistentVolumeClaimTemplate{Spec: claim}}})
	addMounts(runner, workMount)
	return nil
}
