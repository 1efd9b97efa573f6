package podspec

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-gha/provider-gha/apis/lenient"
)

// A cluster can be newer than the k8s.io/api that the provider is built with. A field in a pod's spec that our
// types lack is therefore either new or misspelt, and only the API server can tell which (see package fieldcheck).
// Pods are built with our types, and such fields are then copied over from the JSON that the user wrote.

// UnknownFields is a pod template, or a part of one, with fields that our types lack.
type UnknownFields struct {
	// Path is where it is in the ScaleSet.
	Path string
	// Spec is a pod spec that holds it as the user wrote it.
	Spec json.RawMessage
	// Prefix is where a part is in a pod. The user did not write that, so messages leave it out.
	Prefix string

	// problems names the fields.
	problems []error
}

// refusal is the error for a caller that cannot ask an API server about the fields.
func (u UnknownFields) refusal() error { return unknownFieldError(u.Path, u.problems) }

// newUnknownFields returns nothing if there are no problems.
func newUnknownFields(path string, raw *runtime.RawExtension, problems []error) []UnknownFields {
	if len(problems) == 0 {
		return nil
	}
	spec, _ := json.Marshal(specOf(parseObject(raw.Raw))) // What came from JSON goes back to it.
	return []UnknownFields{{Path: path, Spec: spec, problems: problems}}
}

// keepUnknownFields copies each field that our types lack from the pod spec as it was written to the one that was built.
func keepUnknownFields(built, written jsonObject) {
	copyUnknown(built, written, reflect.TypeFor[corev1.PodSpec]())
}

// copyUnknown walks two values of type t side by side.
func copyUnknown(built, written any, t reflect.Type) {
	switch t.Kind() {
	case reflect.Pointer:
		copyUnknown(built, written, t.Elem())
	case reflect.Slice:
		builtItems, _ := built.([]any)
		writtenItems, _ := written.([]any)
		copyUnknownInItems(builtItems, writtenItems, t.Elem())
	case reflect.Struct:
		builtFields, _ := built.(jsonObject)
		writtenFields, _ := written.(jsonObject)
		if builtFields != nil {
			copyUnknownInFields(builtFields, writtenFields, t)
		}
	}
}

func copyUnknownInFields(built, written jsonObject, t reflect.Type) {
	for key, value := range written {
		fieldType := lenient.FieldType(t, key)
		if fieldType == nil {
			built[key] = value
			continue
		}
		// Marshalling leaves out an empty struct, which may have had nothing but unknown fields.
		_, isObject := value.(jsonObject)
		if built[key] == nil && isObject && fieldType.Kind() == reflect.Struct {
			built[key] = jsonObject{}
		}
		copyUnknown(built[key], value, fieldType)
	}
}

// copyUnknownInItems pairs items by their keys, since building adds items to lists and reorders them.
// Items with the same key, or with none, keep their order.
func copyUnknownInItems(built, written []any, t reflect.Type) {
	unpaired := map[string][]any{}
	for _, item := range built {
		unpaired[itemKey(item)] = append(unpaired[itemKey(item)], item)
	}
	for _, item := range written {
		key := itemKey(item)
		if len(unpaired[key]) > 0 {
			copyUnknown(unpaired[key][0], item, t)
			unpaired[key] = unpaired[key][1:]
		}
	}
}

// itemKey returns the value by which Kubernetes merges a list's item, or "".
func itemKey(item any) string {
	fields, _ := item.(jsonObject)
	for _, name := range []string{"mountPath", "devicePath", "containerPort", "name"} {
		if value := fields[name]; value != nil && value != "" {
			return fmt.Sprint(value)
		}
	}
	return ""
}

// withDinDAsSidecar returns a written spec with the container "dind" where addDinD puts it.
func withDinDAsSidecar(spec jsonObject) jsonObject {
	containers, _ := spec["containers"].([]any)
	i := slices.IndexFunc(containers, func(c any) bool { return itemKey(c) == dindContainer })
	if i < 0 {
		return spec
	}
	sidecars, _ := spec["initContainers"].([]any)
	moved := maps.Clone(spec)
	moved["initContainers"] = append(slices.Clone(sidecars), containers[i])
	return moved
}
