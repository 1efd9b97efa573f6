package lenient

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// A Fault is a value that its Go type cannot hold.
type Fault struct {
	// Path leads to the value, as in ".spec.containers[0].name".
	Path string
	// Advice says what the value should be, as in "must be true or false". It never repeats the value, which may
	// be huge or a secret.
	Advice string
}

// prune returns value without what t cannot hold, and the first such fault. It returns nil if nothing can stay.
// With allOrNothing, an object that loses one of its own fields is dropped whole. That holds for a list's item and
// for an object behind a pointer, where the rest could mean something else, or be refused when it is written back.
func prune(value any, t reflect.Type, allOrNothing bool) (any, *Fault) {
	if value == nil {
		return nil, nil
	}
	if t.Kind() == reflect.Pointer {
		return prune(value, t.Elem(), true)
	}
	object, isObject := value.(map[string]any)
	list, isList := value.([]any)
	switch {
	case decodesItself(t):
		// Its JSON need not mirror its fields, so it is judged as one value below.
	case isObject && (t.Kind() == reflect.Struct || t.Kind() == reflect.Map):
		return pruneFields(object, t, allOrNothing)
	case isList && t.Kind() == reflect.Slice:
		return pruneItems(list, t.Elem())
	}
	if !fits(value, t) {
		return nil, &Fault{Advice: "must be " + describe(t)}
	}
	return value, nil
}

func pruneFields(object map[string]any, t reflect.Type, allOrNothing bool) (any, *Fault) {
	var first *Fault
	keys := slices.Sorted(maps.Keys(object))
	for _, key := range keys {
		fault := pruneKey(object, key, t)
		if first == nil {
			first = fault
		}
	}
	if allOrNothing && len(object) < len(keys) {
		return nil, first
	}
	return object, first
}

// pruneKey prunes one value of object in place. It leaves a key that t does not know to the decoder.
func pruneKey(object map[string]any, key string, t reflect.Type) *Fault {
	field := FieldType(t, key)
	if field == nil {
		return nil
	}
	kept, fault := prune(object[key], field, false)
	if fault == nil {
		return nil
	}
	object[key] = kept
	if kept == nil {
		delete(object, key)
	}
	// A map's key can be of any length, and the path ends up in a condition.
	fault.Path = fmt.Sprintf(".%.100s%s", key, fault.Path)
	return fault
}

func pruneItems(list []any, item reflect.Type) (any, *Fault) {
	var first *Fault
	left := list[:0]
	for i, value := range list {
		kept, fault := prune(value, item, true)
		if first == nil && fault != nil {
			first = &Fault{Path: fmt.Sprintf("[%d]%s", i, fault.Path), Advice: fault.Advice}
		}
		if fault == nil || kept != nil {
			left = append(left, kept)
		}
	}
	return left, first
}

// FieldType returns the type of the value that a struct or a map keeps under a JSON key, or nil if it keeps none.
func FieldType(t reflect.Type, key string) reflect.Type {
	if t.Kind() == reflect.Map {
		return t.Elem()
	}
	return fieldsOf(t)[key]
}

// knownFields caches fieldsOf by type, which would otherwise parse a struct's tags for each key of each object.
var knownFields sync.Map

// fieldsOf returns the types of a struct's fields by JSON key, those of embedded structs included.
func fieldsOf(t reflect.Type) map[string]reflect.Type {
	if known, ok := knownFields.Load(t); ok {
		return known.(map[string]reflect.Type)
	}
	fields, own := map[string]reflect.Type{}, map[string]reflect.Type{}
	for f := range t.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name == "" && f.Anonymous {
			maps.Copy(fields, fieldsOf(f.Type))
		} else if name != "" && name != "-" {
			own[name] = f.Type
		}
	}
	maps.Copy(fields, own) // A struct's own field hides an embedded one.
	knownFields.Store(t, fields)
	return fields
}

func decodesItself(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
}
