package podspec

import (
	"bytes"
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// A jsonObject is decoded JSON for which there is no Go type. Its numbers stay as they were written.
type jsonObject = map[string]any

// parseObject decodes JSON that is known to be an object, or null.
func parseObject(data []byte) (object jsonObject) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	_ = decoder.Decode(&object) // Each caller has already decoded or encoded data with a Go type.
	return object
}

// parseTemplate is parseObject for an embedded object, which may be absent.
func parseTemplate(raw *runtime.RawExtension) jsonObject {
	if raw == nil {
		return nil
	}
	return parseObject(raw.Raw)
}

func toObject[T corev1.PodTemplateSpec | corev1.Pod](typed *T) jsonObject {
	data, _ := json.Marshal(typed) // These types always marshal.
	return parseObject(data)
}

// fieldOf returns the object under key, or nil.
func fieldOf(object jsonObject, key string) jsonObject {
	field, _ := object[key].(jsonObject)
	return field
}

func specOf(template jsonObject) jsonObject { return fieldOf(template, "spec") }

func hasAnyKey(object jsonObject, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		_, ok := object[key]
		return ok
	})
}

// itemsOf returns the objects in the list under key.
func itemsOf(object jsonObject, key string) (items []jsonObject) {
	list, _ := object[key].([]any)
	for _, item := range list {
		if item, ok := item.(jsonObject); ok {
			items = append(items, item)
		}
	}
	return items
}

// removeItems removes objects from the list under key.
func removeItems(object jsonObject, key string, unwanted func(jsonObject) bool) {
	if list, ok := object[key].([]any); ok {
		object[key] = slices.DeleteFunc(list, func(item any) bool {
			fields, _ := item.(jsonObject)
			return unwanted(fields)
		})
	}
}

func containersOf(spec jsonObject) []jsonObject {
	return slices.Concat(itemsOf(spec, "initContainers"), itemsOf(spec, "containers"))
}

func containersNamed(spec jsonObject, name string) []jsonObject {
	return slices.DeleteFunc(containersOf(spec), func(c jsonObject) bool { return c["name"] != name })
}
