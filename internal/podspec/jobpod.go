package podspec

import (
	"encoding/json"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// addJobContainer makes a job pod template list the job's own container, which its pods have in any case.
func addJobContainer(pod *corev1.PodSpec) {
	const name = "$job"
	if find(pod.Containers, name) == nil {
		pod.Containers = append(pod.Containers, corev1.Container{Name: name})
	}
}

// HookTemplate returns what the hooks merge into job pods, for the ConfigMap that a set's old and new runners share.
// It is "" for nothing. Render must have accepted r.
func (r Runner) HookTemplate() string {
	if !r.Mode.Type.UsesHooks() {
		return ""
	}
	inherited := r.inheritedScheduling()
	if r.Mode.Type == v1alpha1.ContainerModeKubernetes {
		delete(inherited, "nodeSelector") // See ownHookTemplate.
	}
	return r.hookTemplateWith(inherited)
}

// ownHookTemplate returns the hook template that each runner must carry in its own pod, or "" if the shared one serves.
// In the mode Kubernetes a job pod is bound to its runner's node, and the kubelet refuses one whose node selector does
// not match. An edited selector in the ConfigMap would thus fail the next container step of each running job.
func (r Runner) ownHookTemplate() string {
	inherited := r.inheritedScheduling()
	if r.Mode.Type != v1alpha1.ContainerModeKubernetes || inherited["nodeSelector"] == nil {
		return ""
	}
	// A pod's annotations have 256 KiB between them. Without the selector, job pods still run on the same node.
	const limit = 64 << 10
	template := r.hookTemplateWith(inherited)
	if len(template) > limit {
		return ""
	}
	return template
}

// hookTemplateWith returns the user's job pod template with the inherited fields added to its spec.
// A job dies with its job pod as surely as with its runner, so that pod gets a busy runner's marks.
func (r Runner) hookTemplateWith(inherited jsonObject) string {
	if r.Mode.JobPodTemplate == nil && !r.Protect && len(inherited) == 0 {
		return ""
	}
	// The spec stays as it was written: the hooks copy every key that they find, even an empty one.
	var t struct {
		Metadata v1alpha1.Metadata `json:"metadata,omitzero"`
		Spec     *json.RawMessage  `json:"spec,omitempty"`
	}
	if raw := r.Mode.JobPodTemplate; raw != nil {
		_ = json.Unmarshal(raw.Raw, &t) // Render has decoded it.
	}
	if len(inherited) > 0 {
		spec := maps.Clone(inherited)
		maps.Copy(spec, writtenSpec(r.Mode.JobPodTemplate))
		data, _ := json.Marshal(spec) // What came from JSON goes back to it.
		t.Spec = new(json.RawMessage(data))
	}
	if r.Protect {
		marks := BusyMarks(v1alpha1.JobEvent{}, true)
		addKeys(&t.Metadata.Annotations, marks.Annotations)
		addKeys(&t.Metadata.Labels, map[string]string{v1alpha1.LabelRunnerSet: string(r.Base)})
		maps.Copy(t.Metadata.Labels, marks.Labels)
	}
	raw, _ := json.Marshal(t) // What came from JSON goes back to it.
	return string(raw)
}

// inheritedScheduling returns the fields of the runner's spec that job pods get.
// Pod affinity and topology spread are not among them: a rule that keeps runners apart could leave a job pod no node.
func (r Runner) inheritedScheduling() jsonObject {
	runner, job := writtenSpec(r.Template), writtenSpec(r.Mode.JobPodTemplate)
	inherited := jsonObject{}
	if tolerations, _ := runner["tolerations"].([]any); len(tolerations) > 0 && !hasAnyKey(job, "tolerations") {
		inherited["tolerations"] = tolerations
	}
	// The API server refuses a priority or preemption policy that differs from the class's.
	hasOwnPriority := hasAnyKey(job, "priorityClassName", "priority", "preemptionPolicy")
	if class, _ := runner["priorityClassName"].(string); class != "" && !hasOwnPriority {
		inherited["priorityClassName"] = class
	}
	// The runner's choice of nodes and the job's own might have none in common.
	if hasAnyKey(job, "nodeSelector", "affinity", "nodeName") {
		return inherited
	}
	if selector, _ := runner["nodeSelector"].(jsonObject); len(selector) > 0 {
		inherited["nodeSelector"] = selector
	}
	// With a shared volume the hooks may hold a job pod to its runner's node by an affinity, which ours would replace.
	affinity, _ := runner["affinity"].(jsonObject)
	if affinity["nodeAffinity"] != nil && r.Mode.Type == v1alpha1.ContainerModeKubernetesNoVolume {
		inherited["affinity"] = jsonObject{"nodeAffinity": affinity["nodeAffinity"]}
	}
	return inherited
}

// writtenSpec returns a template's spec as the user wrote it, with any fields that our types lack.
func writtenSpec(template *runtime.RawExtension) jsonObject { return specOf(parseTemplate(template)) }
