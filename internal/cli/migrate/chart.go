package migrate

import (
	"encoding/json"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/podspec"
)

// This file says what version 0.14.2 of ARC's chart adds to a pod template, on Kubernetes 1.29 or later.

const runnerHome = "/home/runner"

// chartPod returns the pod that ARC's chart renders, apart from its CA. A variable or mount of the user's takes the
// place of the chart's of the same name.
func chartPod(pod corev1.PodSpec, mode v1alpha1.ContainerMode) corev1.PodSpec {
	pod = *pod.DeepCopy()
	pod.RestartPolicy = corev1.RestartPolicyNever
	isRunner := func(c corev1.Container) bool { return c.Name == podspec.RunnerContainer }
	if !slices.ContainsFunc(pod.Containers, isRunner) {
		pod.Containers = append(pod.Containers, corev1.Container{Name: podspec.RunnerContainer})
	}
	runner := &pod.Containers[slices.IndexFunc(pod.Containers, isRunner)]
	if runner.Image == "" {
		runner.Image = officialImage + ":latest"
		if runner.Command == nil && len(runner.Args) == 0 {
			runner.Command = []string{runnerHome + "/run.sh"}
		}
	}
	switch {
	case mode.Type == v1alpha1.ContainerModeDinD:
		addChartDinD(&pod, runner)
	case mode.Type.UsesHooks():
		addChartHooks(&pod, runner, mode)
	}
	return pod
}

var workMount = corev1.VolumeMount{Name: "work", MountPath: runnerHome + "/_work"}

func addChartDinD(pod *corev1.PodSpec, runner *corev1.Container) {
	const host = "unix:///var/run/docker.sock"
	socket := corev1.VolumeMount{Name: "dind-sock", MountPath: "/var/run"}
	externals := corev1.VolumeMount{Name: "dind-externals", MountPath: runnerHome + "/externals"}
	for _, m := range []corev1.VolumeMount{workMount, socket, externals} {
		addVolume(pod, m.Name, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
	}
	addMounts(runner, workMount, socket)
	addVariables(runner,
		corev1.EnvVar{Name: "DOCKER_HOST", Value: host}, corev1.EnvVar{Name: "RUNNER_WAIT_FOR_DOCKER_IN_SECONDS", Value: "120"})
	pod.InitContainers = slices.Insert(pod.InitContainers, 0, corev1.Container{
		Name: "init-dind-externals", Image: runner.Image,
		Command:      []string{"cp", "-r", externals.MountPath + "/.", runnerHome + "/tmpDir/"},
		VolumeMounts: []corev1.VolumeMount{{Name: externals.Name, MountPath: runnerHome + "/tmpDir"}},
	}, corev1.Container{
		Name: "dind", Image: "docker:dind",
		Args:            []string{"dockerd", "--host=" + host, "--group=$(DOCKER_GROUP_GID)"},
		Env:             []corev1.EnvVar{{Name: "DOCKER_GROUP_GID", Value: "123"}},
		RestartPolicy:   new(corev1.ContainerRestartPolicyAlways),
		SecurityContext: &corev1.SecurityContext{Privileged: new(true)},
		VolumeMounts:    []corev1.VolumeMount{workMount, socket, externals},
	})
}

func addChartHooks(pod *corev1.PodSpec, runner *corev1.Container, mode v1alpha1.ContainerMode) {
	hooks := "k8s"
	if mode.Type == v1alpha1.ContainerModeKubernetes {
		claim := &corev1.PersistentVolumeClaimTemplate{}
		if mode.WorkVolumeClaim != nil {
			_ = json.Unmarshal(mode.WorkVolumeClaim.Raw, &claim.Spec) // The provider has just built a pod from it.
		}
		addVolume(pod, workMount.Name, corev1.VolumeSource{Ephemeral: &corev1.EphemeralVolumeSource{VolumeClaimTemplate: claim}})
		addMounts(runner, workMount)
	} else {
		hooks = "k8s-novolume"
		addVariables(runner, corev1.EnvVar{Name: "ACTIONS_RUNNER_IMAGE", Value: runner.Image})
	}
	podName := &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.name"}}
	addVariables(runner,
		corev1.EnvVar{Name: "ACTIONS_RUNNER_CONTAINER_HOOKS", Value: path.Join(runnerHome, hooks, "index.js")},
		corev1.EnvVar{Name: "ACTIONS_RUNNER_POD_NAME", ValueFrom: podName},
		corev1.EnvVar{Name: "ACTIONS_RUNNER_REQUIRE_JOB_CONTAINER", Value: "true"})
}

func addVariables(c *corev1.Container, variables ...corev1.EnvVar) {
	for _, v := range variables {
		if !slices.ContainsFunc(c.Env, func(have corev1.EnvVar) bool { return have.Name == v.Name }) {
			c.Env = append(c.Env, v)
		}
	}
}

func addMounts(c *corev1.Container, mounts ...corev1.VolumeMount) {
	for _, m := range mounts {
		if !slices.ContainsFunc(c.VolumeMounts, func(have corev1.VolumeMount) bool { return have.Name == m.Name }) {
			c.VolumeMounts = append(c.VolumeMounts, m)
		}
	}
}

func addVolume(pod *corev1.PodSpec, name string, source corev1.VolumeSource) {
	if !slices.ContainsFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == name }) {
		pod.Volumes = append(pod.Volumes, corev1.Volume{Name: name, VolumeSource: source})
	}
}
