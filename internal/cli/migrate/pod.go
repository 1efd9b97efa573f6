package migrate

import (
	"encoding/json"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/provider-gha/provider-gha/internal/podspec"
)

// podSpec returns the template's spec. If there is none, it returns an empty one that is no part of the template.
func podSpec(t *podTemplate) *corev1ac.PodSpecApplyConfiguration {
	if t.Spec == nil {
		return corev1ac.PodSpec()
	}
	return t.Spec
}

// containerIndex returns the place of the named container in the template's spec, or -1.
func containerIndex(t *podTemplate, name string) int {
	return slices.IndexFunc(podSpec(t).Containers, func(c container) bool { return ptr.Deref(c.Name, "") == name })
}

// findContainer returns the named container. If there is none, it returns an empty one that is no part of the template.
func findContainer(t *podTemplate, name string) *container {
	i := containerIndex(t, name)
	if i < 0 {
		return &container{}
	}
	return &t.Spec.Containers[i]
}

func envValue(c *container, name string) string {
	for _, v := range c.Env {
		if ptr.Deref(v.Name, "") == name {
			return ptr.Deref(v.Value, "")
		}
	}
	return ""
}

func volumeNamed(name string) func(volume) bool {
	return func(v volume) bool { return ptr.Deref(v.Name, "") == name }
}

// addPodMetadata gives a template those of the labels and annotations that it lacks.
func addPodMetadata(t *podTemplate, labels, annotations map[string]string) {
	if len(labels)+len(annotations) == 0 {
		return
	}
	own := ptr.Deref(t.ObjectMetaApplyConfiguration, metav1ac.ObjectMetaApplyConfiguration{})
	t.ObjectMetaApplyConfiguration = metav1ac.ObjectMeta().
		WithLabels(labels).WithLabels(own.Labels).
		WithAnnotations(annotations).WithAnnotations(own.Annotations)
}

// templateFields returns a pod template as JSON, with no metadata but labels and annotations.
func (c *converter) templateFields(at keyPath, t podTemplate) map[string]any {
	written, _ := c.lookUp(at.field("metadata")) // A template need not have any.
	entries, _ := written.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if key != "labels" && key != "annotations" {
			c.drop(at.field("metadata").key(key), "a pod takes only labels and annotations from its template")
		}
	}
	meta := t.ObjectMetaApplyConfiguration
	if meta != nil {
		t.ObjectMetaApplyConfiguration = metav1ac.ObjectMeta().WithLabels(meta.Labels).WithAnnotations(meta.Annotations)
	}
	return c.fields(at, t)
}

// fields returns a Kubernetes object as JSON, without credentials.
func (r *report) fields(at keyPath, object any) map[string]any {
	fields, err := toMap(object)
	if err != nil {
		r.fail(at, "cannot be encoded: %v", err)
	}
	r.redactTree(at, fields)
	return fields
}

// embed returns fields for a ScaleSet's spec, or nil if they hold no value. An empty security context is one.
func (r *report) embed(at keyPath, fields map[string]any) *runtime.RawExtension {
	if isEmpty(fields) && (object{fields: fields}).get("spec.securityContext") == nil {
		return nil
	}
	data, err := json.Marshal(fields)
	if err != nil {
		r.fail(at, "cannot be encoded: %v", err)
	}
	if len(data) > podspec.MaxTemplateBytes {
		r.fail(at, "is larger than %d KiB: move scripts and files to a ConfigMap", podspec.MaxTemplateBytes>>10)
	}
	return &runtime.RawExtension{Raw: data}
}

// failIfRefused reports what the provider would hold against a template, unless there is a more exact error.
func (r *report) failIfRefused(at keyPath, err error) {
	if err != nil && !r.failed() {
		r.fail(at, "the provider would refuse it: %v", err)
	}
}
