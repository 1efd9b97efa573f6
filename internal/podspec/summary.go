package podspec

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
	resourcehelper "k8s.io/component-helpers/resource"
	"k8s.io/utils/ptr"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

const classPath = "spec.forProvider.runnerClassName"

// Pods are a set's or a class's pods, both as they were written and as they are built.
type Pods struct {
	Settings Settings
	// Listener is the template of a dedicated listener, or nil.
	Listener *runtime.RawExtension
	// Runner is the complete runner's pod, and Mode the container mode that it was built with.
	Runner corev1.PodSpec
	Mode   v1alpha1.ContainerMode
}

// Summarise returns what a provider config's limits look at. The class is the zero value if the set has none.
// Render must have accepted both.
func Summarise(class, set Pods) v1alpha1.RunnerSummary {
	given, own := class.choices(set.Mode.Type), set.choices(set.Mode.Type)
	return v1alpha1.RunnerSummary{
		Images:          beyond(given.images, own.images),
		PriorityClasses: beyond(given.priorityClasses, own.priorityClasses),
		RuntimeClasses:  beyond(given.runtimeClasses, own.runtimeClasses),
		ResourceClaims:  own.resourceClaims,
		Resources:       resourceUses(class.built(), set.built(), own.amounts),
	}
}

// choices are the values in a set's or class's own settings that limits look at, each with its field.
type choices struct {
	images, priorityClasses, runtimeClasses, resourceClaims []v1alpha1.Setting
	amounts                                                 []v1alpha1.ResourceUse
}

// choices leaves out the settings that have no effect in this mode.
func (p Pods) choices(mode v1alpha1.ContainerModeType) (c choices) {
	c.addPod(templatePath, p.Settings.Template)
	c.addPod(listenerPath, p.Listener)
	if mode.UsesHooks() {
		c.addPod(jobPodPath, p.Settings.Mode.JobPodTemplate)
	}
	if mode == v1alpha1.ContainerModeKubernetes {
		claim, _, _ := decode[corev1.PersistentVolumeClaimSpec](workVolumePath, p.Settings.Mode.WorkVolumeClaim)
		c.addAmounts(workVolumePath+".resources.requests", claim.Resources.Requests)
	}
	if dind := p.Settings.Mode.DinD; dind != nil && mode == v1alpha1.ContainerModeDinD {
		addSetting(&c.images, modePath+".dind.image", dind.Image)
		c.addResources(modePath+".dind", ptr.Deref(dind.Resources, corev1.ResourceRequirements{}))
	}
	return c
}

func (c *choices) addPod(path string, template *runtime.RawExtension) {
	t, _, _ := decode[corev1.PodTemplateSpec](path, template)
	pod, path := t.Spec, path+".spec"
	addSetting(&c.priorityClasses, path+".priorityClassName", pod.PriorityClassName)
	addSetting(&c.runtimeClasses, path+".runtimeClassName", ptr.Deref(pod.RuntimeClassName, ""))
	c.addResources(path, ptr.Deref(pod.Resources, corev1.ResourceRequirements{}))
	c.addContainers(path+".initContainers", pod.InitContainers)
	c.addContainers(path+".containers", pod.Containers)
	for i, claim := range pod.ResourceClaims {
		addSetting(&c.resourceClaims, fmt.Sprintf("%s.resourceClaims[%d]", path, i), claim.Name)
	}
	for i, v := range pod.Volumes {
		at := fmt.Sprintf("%s.volumes[%d]", path, i)
		if v.Image != nil {
			addSetting(&c.images, at+".image.reference", v.Image.Reference)
		}
		c.addAmounts(at+".ephemeral.volumeClaimTemplate.spec.resources.requests", storageOf(v))
	}
}

func (c *choices) addContainers(path string, containers []corev1.Container) {
	for i, container := range containers {
		at := fmt.Sprintf("%s[%d]", path, i)
		addSetting(&c.images, at+".image", container.Image)
		c.addResources(at, container.Resources)
	}
}

func (c *choices) addResources(path string, r corev1.ResourceRequirements) {
	c.addAmounts(path+".resources.requests", r.Requests)
	c.addAmounts(path+".resources.limits", r.Limits)
}

func (c *choices) addAmounts(path string, list corev1.ResourceList) {
	for name, amount := range list {
		c.amounts = append(c.amounts, v1alpha1.ResourceUse{Name: name, Amount: &amount, Field: path + "." + string(name)})
	}
}

// addSetting adds a value that is neither empty nor in the list.
func addSetting(list *[]v1alpha1.Setting, field, value string) {
	if value != "" && !hasValue(*list, value) {
		*list = append(*list, v1alpha1.Setting{Field: field, Value: value})
	}
}

func hasValue(list []v1alpha1.Setting, value string) bool {
	return slices.ContainsFunc(list, func(s v1alpha1.Setting) bool { return s.Value == value })
}

// beyond returns the set's values that its class does not have.
func beyond(class, set []v1alpha1.Setting) (out []v1alpha1.Setting) {
	for _, s := range set {
		if !hasValue(class, s.Value) {
			out = append(out, s)
		}
	}
	return out
}

// built returns the runner's pod, the job pod's template and the listener's. Those that are not used are empty.
func (p Pods) built() [3]corev1.PodSpec {
	var job corev1.PodTemplateSpec
	if p.Mode.Type.UsesHooks() {
		job, _, _ = decode[corev1.PodTemplateSpec](jobPodPath, p.Mode.JobPodTemplate)
		addJobContainer(&job.Spec)
	}
	listener, _, _ := decode[corev1.PodTemplateSpec](listenerPath, p.Listener)
	return [3]corev1.PodSpec{p.Runner, job.Spec, listener.Spec}
}

// resourceUses returns the most that one of the set's pods has of each resource, sorted by name.
func resourceUses(class, set [3]corev1.PodSpec, own []v1alpha1.ResourceUse) (uses []v1alpha1.ResourceUse) {
	most := corev1.ResourceList{}
	for _, pod := range set {
		raiseTo(most, podResources(pod))
	}
	for _, name := range slices.Sorted(maps.Keys(most)) {
		uses = append(uses, v1alpha1.ResourceUse{Name: name, Amount: new(most[name]), Field: largestField(own, name)})
	}
	// A container without a limit on one of these can use all that its node has.
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage} {
		for i := range set {
			container := unlimited(set[i], name)
			if len(class[i].Containers) > 0 && unlimited(class[i], name) == "" && container != "" {
				uses = append(uses, v1alpha1.ResourceUse{Name: name, Field: fmt.Sprintf("container %q", container)})
			}
		}
	}
	return uses
}

// podResources sums a pod as the scheduler does, but takes each container's limit where that is above its request.
func podResources(spec corev1.PodSpec) corev1.ResourceList {
	pod := &corev1.Pod{Spec: *spec.DeepCopy()}
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i, c := range containers {
			containers[i].Resources.Requests = mostOf(c.Resources)
		}
	}
	total := resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{SkipPodLevelResources: true})
	raiseTo(total, mostOf(ptr.Deref(spec.Resources, corev1.ResourceRequirements{})))
	for _, v := range spec.Volumes {
		if size, claimed := storageOf(v)[corev1.ResourceStorage]; claimed {
			size.Add(total[corev1.ResourceStorage])
			total[corev1.ResourceStorage] = size
		}
	}
	return total
}

func storageOf(v corev1.Volume) corev1.ResourceList {
	if v.Ephemeral == nil || v.Ephemeral.VolumeClaimTemplate == nil {
		return nil
	}
	return v.Ephemeral.VolumeClaimTemplate.Spec.Resources.Requests.DeepCopy()
}

func mostOf(r corev1.ResourceRequirements) corev1.ResourceList {
	most := corev1.ResourceList{}
	raiseTo(most, r.Requests)
	raiseTo(most, r.Limits)
	return most
}

func raiseTo(list, floor corev1.ResourceList) {
	for name, amount := range floor {
		if amount.Cmp(list[name]) > 0 {
			list[name] = amount
		}
	}
}

// largestField returns the set's setting that has most of a resource, or its class if it has none.
func largestField(own []v1alpha1.ResourceUse, name corev1.ResourceName) string {
	var (
		field   string
		largest resource.Quantity
	)
	for _, use := range own {
		if use.Name == name && use.Amount.Cmp(largest) > 0 {
			field, largest = use.Field, *use.Amount
		}
	}
	return cmp.Or(field, classPath)
}

// unlimited returns a container of the pod that has no limit on a resource, or "". A limit of 0 is none.
func unlimited(pod corev1.PodSpec, name corev1.ResourceName) string {
	limits := func(r corev1.ResourceRequirements) bool { return r.Limits.Name(name, resource.DecimalSI).Sign() > 0 }
	if limits(ptr.Deref(pod.Resources, corev1.ResourceRequirements{})) {
		return ""
	}
	for _, c := range slices.Concat(pod.Containers, pod.InitContainers) {
		if !limits(c.Resources) {
			return c.Name
		}
	}
	return ""
}
