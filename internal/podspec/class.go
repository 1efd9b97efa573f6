package podspec

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// Settings are what a RunnerClass or a ScaleSet says about its runners' pods.
type Settings struct {
	Template *runtime.RawExtension
	Mode     v1alpha1.ContainerMode
}

// Inherited is a set's settings laid over its class's.
type Inherited struct {
	Settings
	// Unprivileged are the containers that lost privileges of the class, because the set names their image.
	Unprivileged []string
}

// Inherit lays a set's settings over those of its class, as kubectl patch would. Render must have accepted the class.
func Inherit(class, set Settings) (Inherited, error) {
	own, err := decodeSettings(set)
	if err != nil {
		return Inherited{}, err
	}
	given, err := decodeSettings(class)
	if err != nil {
		return Inherited{}, err
	}
	out := Inherited{Settings: Settings{Mode: inheritMode(class.Mode, set.Mode)}}
	runner, job := parseTemplate(class.Template), parseTemplate(class.Mode.JobPodTemplate)

	yieldToMode(runner, set.Mode, out.Mode.Type)
	if class.Mode.Type == v1alpha1.ContainerModeDinD && out.Mode.Type != class.Mode.Type {
		removeDinD(specOf(runner))
	}
	out.Unprivileged = slices.Concat(
		withholdPrivileges(runner, replacedImages(given.runnerImages(), own.runnerImages())),
		withholdPrivileges(job, replacedImages(imagesByContainer(&given.job), imagesByContainer(&own.job))),
	)
	// The mode DinD makes the daemon privileged. That is the class's gift too, unless the set asks for the mode itself.
	ownDaemon := slices.Contains(replacedImages(given.runnerImages(), own.runnerImages()), dindContainer)
	if ownDaemon && out.Mode.Type == v1alpha1.ContainerModeDinD && set.Mode.Type == "" {
		runner = withUnprivilegedDaemon(runner, find(own.runner.InitContainers, dindContainer) != nil)
		out.Unprivileged = append(out.Unprivileged, dindContainer)
	}
	out.Unprivileged = slices.Compact(slices.Sorted(slices.Values(out.Unprivileged)))

	if out.Template, err = overlayTemplate(templatePath, runner, set.Template); err != nil {
		return out, err
	}
	if out.Mode.JobPodTemplate, err = overlayTemplate(jobPodPath, job, set.Mode.JobPodTemplate); err != nil {
		return out, err
	}
	out.Mode.WorkVolumeClaim, err = overlay[corev1.PersistentVolumeClaimSpec](
		workVolumePath, parseTemplate(class.Mode.WorkVolumeClaim), set.Mode.WorkVolumeClaim)
	return out, err
}

// decodedSettings are Settings as far as our types can hold them.
type decodedSettings struct {
	runner, job corev1.PodSpec
	dind        v1alpha1.DinD
	workVolume  corev1.PersistentVolumeClaimSpec
}

func decodeSettings(s Settings) (out decodedSettings, err error) {
	runner, _, err := decodeTemplate(templatePath, s.Template)
	if err != nil {
		return out, err
	}
	job, _, err := decodeTemplate(jobPodPath, s.Mode.JobPodTemplate)
	if err != nil {
		return out, err
	}
	out.runner, out.job, out.dind = runner.Spec, job.Spec, ptr.Deref(s.Mode.DinD, v1alpha1.DinD{})
	out.workVolume, _, err = decode[corev1.PersistentVolumeClaimSpec](workVolumePath, s.Mode.WorkVolumeClaim)
	return out, err
}

// inheritMode merges the settings that have a Go type. Inherit adds the embedded templates.
func inheritMode(class, set v1alpha1.ContainerMode) v1alpha1.ContainerMode {
	mode := v1alpha1.ContainerMode{Type: cmp.Or(set.Type, class.Type), ExtraRoleRules: class.ExtraRoleRules}
	if set.ExtraRoleRules != nil {
		mode.ExtraRoleRules = set.ExtraRoleRules
	}
	mode.DinD = cmp.Or(set.DinD, class.DinD)
	if set.DinD != nil && class.DinD != nil {
		mode.DinD = &v1alpha1.DinD{
			Image:          cmp.Or(set.DinD.Image, class.DinD.Image),
			RegistryMirror: cmp.Or(set.DinD.RegistryMirror, class.DinD.RegistryMirror),
			Resources:      overlayResources(class.DinD.Resources, set.DinD.Resources),
		}
	}
	return mode
}

// yieldToMode lets the set's containerMode win over the class's template, although a template otherwise wins over a mode.
func yieldToMode(class jsonObject, set v1alpha1.ContainerMode, mode v1alpha1.ContainerModeType) {
	spec, dind := specOf(class), ptr.Deref(set.DinD, v1alpha1.DinD{})
	for _, daemon := range containersNamed(spec, dindContainer) {
		if dind.Image != "" {
			daemon["image"] = dind.Image
		}
		if dind.Resources != nil {
			setResources(daemon, overlayResources(resourcesOf(daemon), dind.Resources))
		}
	}
	if set.WorkVolumeClaim != nil && mode == v1alpha1.ContainerModeKubernetes {
		removeItems(spec, "volumes", func(volume jsonObject) bool { return volume["name"] == workMount.Name })
	}
}

// removeDinD removes what a template says about the containers of the mode DinD. Without the mode they have no image.
func removeDinD(spec jsonObject) {
	for _, list := range []string{"initContainers", "containers"} {
		removeItems(spec, list, func(c jsonObject) bool { return c["name"] == dindContainer || c["name"] == copierContainer })
	}
}
