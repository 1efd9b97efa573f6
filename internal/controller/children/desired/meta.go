package desired

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// forAll returns resourceMeta.all with these entries laid over it.
func (b builder) forAll(specific v1alpha1.Metadata) v1alpha1.Metadata {
	return overlay(b.meta.All, specific)
}

// forListener is forAll for a dedicated listener's objects.
func (b builder) forListener(specific v1alpha1.Metadata) v1alpha1.Metadata {
	return overlay(b.listenerDefaults(), specific)
}

// listenerDefaults returns the part of resourceMeta.all that a dedicated listener's objects get.
// A team that writes a claim or composite may not read the credential. Yet one annotation can have a Secret copied to
// another namespace, and one label can put a pod behind a Service. So the config's owner chooses the keys.
func (b builder) listenerDefaults() v1alpha1.Metadata {
	if !b.Set.Composed() {
		return b.meta.All
	}
	allowed := func(all map[string]string) map[string]string {
		kept := maps.Clone(all)
		maps.DeleteFunc(kept, func(key, _ string) bool { return !slices.Contains(b.Config.Spec.AllowedListenerKeys, key) })
		return kept
	}
	return v1alpha1.Metadata{Labels: allowed(b.meta.All.Labels), Annotations: allowed(b.meta.All.Annotations)}
}

func overlay(base, top v1alpha1.Metadata) v1alpha1.Metadata {
	return v1alpha1.Metadata{Labels: merged(base.Labels, top.Labels), Annotations: merged(base.Annotations, top.Annotations)}
}

func merged(base, top map[string]string) map[string]string {
	if len(base) == 0 {
		return top
	}
	out := maps.Clone(base)
	maps.Copy(out, top)
	return out
}

// withDefaultMeta returns a pod template that has these labels and annotations wherever it sets none itself.
// A template that cannot be read is returned as it is, for package podspec to explain.
func withDefaultMeta(template *runtime.RawExtension, defaults v1alpha1.Metadata) *runtime.RawExtension {
	if defaults.IsZero() {
		return template
	}
	var (
		fields, metadata map[string]json.RawMessage
		own              struct{ Metadata v1alpha1.Metadata }
	)
	if template != nil && len(template.Raw) > 0 {
		if errors.Join(json.Unmarshal(template.Raw, &fields), json.Unmarshal(template.Raw, &own)) != nil {
			return template
		}
		_ = json.Unmarshal(fields["metadata"], &metadata) // It fails only if there is no metadata.
	}
	all := overlay(defaults, own.Metadata)
	if len(all.Labels) > 0 {
		metadata = withField(metadata, "labels", all.Labels)
	}
	if len(all.Annotations) > 0 {
		metadata = withField(metadata, "annotations", all.Annotations)
	}
	raw, _ := json.Marshal(withField(fields, "metadata", metadata)) // What came from JSON goes back to it.
	return &runtime.RawExtension{Raw: raw}
}

func withField[T string | json.RawMessage](
	object map[string]json.RawMessage, name string, value map[string]T,
) map[string]json.RawMessage {
	out := map[string]json.RawMessage{}
	maps.Copy(out, object)
	out[name], _ = json.Marshal(value) // Both types of value always marshal.
	return out
}
