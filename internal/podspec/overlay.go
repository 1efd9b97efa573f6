package podspec

import (
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
)

// Templates are merged as JSON. Our types would drop fields that are newer than they are, and could not tell an
// empty value, such as "command: []", from an absent one.

// overlayTemplate lays a pod template over base, which it changes. It returns nil if there is neither.
func overlayTemplate(path string, base jsonObject, top *runtime.RawExtension) (*runtime.RawExtension, error) {
	giveWay(specOf(base), specOf(parseTemplate(top)))
	return overlay[corev1.PodTemplateSpec](path, base, top)
}

// overlay applies top to base as a strategic merge patch of a T.
func overlay[T any](path string, base jsonObject, top *runtime.RawExtension) (*runtime.RawExtension, error) {
	if base == nil {
		return top, nil
	}
	patch := parseTemplate(top)
	if longestList(patch) > maxMergedItems {
		return nil, invalid(path, "has a list of more than %d items, which cannot be merged over the class's: "+
			"remove some, or move variables to a ConfigMap in envFrom", maxMergedItems)
	}
	rules, _ := strategicpatch.NewPatchMetaFromStruct(new(T)) // T is a struct.
	merged, err := strategicpatch.StrategicMergeMapPatchUsingLookupPatchMeta(base, patch, mergeRules{rules})
	if err != nil {
		return nil, invalid(path, "cannot be merged over the class's: %.300s", err)
	}
	data, err := json.Marshal(merged)
	return &runtime.RawExtension{Raw: data}, err
}

// giveWay removes from a pod's spec what would make it invalid once top is merged over it. A volume or a variable has
// one source and a probe one handler, so a new one replaces the old whole.
func giveWay(spec, top jsonObject) {
	removeNamesakes(spec, top, "volumes")
	for _, theirs := range containersOf(top) {
		for _, ours := range containersNamed(spec, itemKey(theirs)) {
			removeNamesakes(ours, theirs, "env")
			for _, probe := range []string{"startupProbe", "readinessProbe", "livenessProbe"} {
				if hasAnyKey(fieldOf(theirs, probe), "exec", "httpGet", "tcpSocket", "grpc") {
					delete(ours, probe)
				}
			}
			if ours["resources"] != nil && theirs["resources"] != nil {
				setResources(ours, overlayResources(resourcesOf(ours), resourcesOf(theirs)))
			}
		}
	}
}

func removeNamesakes(from, top jsonObject, list string) {
	names := map[string]bool{}
	for _, item := range itemsOf(top, list) {
		names[itemKey(item)] = true
	}
	removeItems(from, list, func(item jsonObject) bool { return names[itemKey(item)] })
}

// overlayResources lays top over base. Kubernetes refuses a request above its limit, so base gives way where they clash.
func overlayResources(base, top *corev1.ResourceRequirements) *corev1.ResourceRequirements {
	if base == nil {
		return top
	}
	out := base.DeepCopy()
	if top == nil {
		return out
	}
	for name, limit := range top.Limits {
		if request := out.Requests[name]; request.Cmp(limit) > 0 {
			out.Requests[name] = limit
		}
	}
	for name, request := range top.Requests {
		if limit, limited := out.Limits[name]; limited && limit.Cmp(request) < 0 {
			out.Limits[name] = request
		}
	}
	out.Requests, out.Limits = withEntries(out.Requests, top.Requests), withEntries(out.Limits, top.Limits)
	if top.Claims != nil {
		out.Claims = top.Claims
	}
	return out
}

func withEntries(base, top corev1.ResourceList) corev1.ResourceList {
	if base == nil {
		return top
	}
	maps.Copy(base, top)
	return base
}

// resourcesOf reads the resources of a container that has been decoded before, and so has no quantity that takes long.
func resourcesOf(container jsonObject) (out *corev1.ResourceRequirements) {
	data, _ := json.Marshal(container["resources"]) // What came from JSON goes back to it.
	_ = json.Unmarshal(data, &out)
	return out
}

func setResources(container jsonObject, resources *corev1.ResourceRequirements) {
	data, _ := json.Marshal(resources) // Resources always marshal.
	container["resources"] = parseObject(data)
}

// mergeRules are those of our types. For a field that they lack, objects are merged and lists replaced.
type mergeRules struct {
	known strategicpatch.LookupPatchMeta
}

func (m mergeRules) LookupPatchMetadataForStruct(key string) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	if m.known == nil {
		return m, strategicpatch.PatchMeta{}, nil
	}
	inner, meta, _ := m.known.LookupPatchMetadataForStruct(key) // An unknown field gives nil.
	return mergeRules{inner}, meta, nil
}

func (m mergeRules) LookupPatchMetadataForSlice(key string) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	if m.known == nil {
		return m, strategicpatch.PatchMeta{}, nil
	}
	inner, meta, _ := m.known.LookupPatchMetadataForSlice(key) // An unknown field gives nil.
	return mergeRules{inner}, meta, nil
}

func (mergeRules) Name() string { return "pod template" }

func longestList(value any) (longest int) {
	var children []any
	switch value := value.(type) {
	case jsonObject:
		children = slices.Collect(maps.Values(value))
	case []any:
		children, longest = value, len(value)
	}
	for _, child := range children {
		longest = max(longest, longestList(child))
	}
	return longest
}
