package lenient

import (
	"encoding/json"
	"reflect"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/api/resource"
)

// quantitiesFit reports whether every quantity in data can be decoded. It looks only into the parts of t that can hold
// one, which are a small share of an object.
func quantitiesFit(data json.RawMessage, t reflect.Type) bool {
	switch {
	case t == nil || !holdsQuantity(t):
		return true
	case t == reflect.TypeFor[resource.Quantity]():
		value, err := parse[any](data)
		return err == nil && fits(value, t)
	case t.Kind() == reflect.Pointer:
		return quantitiesFit(data, t.Elem())
	case t.Kind() == reflect.Slice:
		var items []json.RawMessage
		unfit := func(item json.RawMessage) bool { return !quantitiesFit(item, t.Elem()) }
		return json.Unmarshal(data, &items) == nil && !slices.ContainsFunc(items, unfit)
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(data, &fields); err != nil {
		return false
	}
	for key, value := range fields {
		if !quantitiesFit(value, FieldType(t, key)) {
			return false
		}
	}
	return true
}

// quantityHolders caches holdsQuantity by type, which would otherwise search the whole type for each object.
var quantityHolders sync.Map

// holdsQuantity reports whether a quantity can occur anywhere in t, which must not contain itself.
func holdsQuantity(t reflect.Type) bool {
	if known, ok := quantityHolders.Load(t); ok {
		return known.(bool)
	}
	holds := t == reflect.TypeFor[resource.Quantity]()
	kind := t.Kind()
	switch {
	case decodesItself(t):
		// Its fields are not decoded one by one, so they do not count.
	case kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map:
		holds = holdsQuantity(t.Elem())
	case kind == reflect.Struct:
		for f := range t.Fields() {
			holds = holds || holdsQuantity(f.Type)
		}
	}
	quantityHolders.Store(t, holds)
	return holds
}
