package migrate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/podspec"
)

// The provider fits a pod's parts to each other where the chart does not. So that none of that goes unsaid, the pod
// that the provider would build is compared with the one that the chart makes of the same template.

const (
	hookTemplateVariable = "ACTIONS_RUNNER_CONTAINER_HOOK_TEMPLATE"
	runnerHome           = "/home/runner"
)

// explained are the differences that have notes of their own.
var explained = []keyPath{
	"serviceAccountName",
	"containers[runner].env[" + hookTemplateVariable + "]", "containers[runner].volumeMounts[/etc/runner-hooks]",
	"volumes[gha-hook-template]",
	"initContainers[dind].startupProbe",
	"initContainers[init-dind-externals].resources", "initContainers[init-dind-externals].imagePullPolicy",
}

// comparePods notes how the provider's pod differs from ARC's.
func (c *converter) comparePods(ours corev1.PodSpec) {
	var written corev1.PodTemplateSpec
	if c.params.Template != nil {
		_ = json.Unmarshal(c.params.Template.Raw, &written) // The provider has just built a pod from it.
	}
	chartMode := v1alpha1.ContainerMode{}
	if !c.isManifest && c.params.ContainerMode != nil {
		chartMode = *c.params.ContainerMode
	}
	was, now := flatten(chartPod(written.Spec, chartMode)), flatten(ours)
	all := maps.Clone(was)
	maps.Copy(all, now)
	for _, at := range slices.Sorted(maps.Keys(all)) {
		if was[at] != now[at] && !slices.ContainsFunc(explained, at.within) {
			c.note(c.at("template"), "the pod's %s was %.200s and is now %.200s; if that is wrong, set it in the template",
				at, cmp.Or(was[at], "unset"), cmp.Or(now[at], "unset"))
		}
	}
	c.noteModeDifferences(written.Spec)
}

func (c *converter) noteModeDifferences(written corev1.PodSpec) {
	at := c.atEither("containerMode.type", c.at("template"))
	hasOwnHookTemplate := slices.ContainsFunc(written.Containers, func(container corev1.Container) bool {
		return container.Name == podspec.RunnerContainer && hasVariable(&container, hookTemplateVariable)
	})
	if c.mode().UsesHooks() && !hasOwnHookTemplate {
		c.note(at, "the provider now sets %s, so that job pods follow the runner's scheduling and outlast a drain; "+
			"if envFrom or the image sets it, set it under env, or move that template to containerMode.jobPodTemplate",
			hookTemplateVariable)
	}
	if c.mode() != v1alpha1.ContainerModeDinD {
		return
	}
	c.note(at, "Docker's startup probe now runs every 2 s for the same 2 minutes, and init-dind-externals gets the "+
		"runner's resources and pull policy; to change either, list dind or init-dind-externals under initContainers")
	if c.config.Spec.Proxy != nil {
		c.note(c.at("proxy"), "the Docker daemon now uses the proxy too, so internal registries belong in noProxy")
	}
	if c.config.Spec.CABundle != nil {
		c.note(c.at("githubServerTLS"), "the Docker daemon now trusts this bundle too; "+
			"if it must not, spell the daemon out in the template and remove containerMode")
	}
}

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

func hasVariable(c *corev1.Container, name string) bool {
	return slices.ContainsFunc(c.Env, func(v corev1.EnvVar) bool { return v.Name == name })
}

func addVariables(c *corev1.Container, variables ...corev1.EnvVar) {
	for _, v := range variables {
		if !hasVariable(c, v.Name) {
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

// listKeys has the key that identifies an entry of each list whose order plays no part in the comparison.
var listKeys = map[string]string{
	"containers": "name", "initContainers": "name", "volumes": "name", "env": "name", "volumeMounts": "mountPath",
}

// flatten returns the JSON of each field of a pod and of its containers, and of each variable, mount and volume.
func flatten(pod corev1.PodSpec) map[keyPath]string {
	flat := map[keyPath]string{}
	var add func(at keyPath, fields map[string]any)
	add = func(at keyPath, fields map[string]any) {
		for key, value := range fields {
			if listKeys[key] == "" {
				flat[at.field(key)] = compactJSON(value)
				continue
			}
			for _, entry := range (object{fields: fields}).children(keyPath(key)) {
				entryAt := keyPath(fmt.Sprintf("%s[%s]", at.field(key), entry.fields[listKeys[key]]))
				if key == "containers" || key == "initContainers" {
					add(entryAt, entry.fields)
				} else {
					flat[entryAt] = compactJSON(entry.fields)
				}
			}
		}
	}
	fields, _ := toMap(pod) // A pod always marshals.
	add("", fields)
	return flat
}

func compactJSON(value any) string {
	data, _ := json.Marshal(value) // What came from JSON goes back to it.
	return string(data)
}
