// Package lenient decodes JSON that a schema admitted and a Go type cannot hold. A list is decoded as a whole,
// so one such value would otherwise hide every object of its kind from the provider.
package lenient

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	kjson "sigs.k8s.io/json"
)

// Faults say what was left out when an object was decoded. They are never stored. Each names the first field
// that could not be read and the fix, and is empty if there was none.
type Faults struct {
	// SpecFault means that the spec in memory is not what its author wrote. It must not be acted on or written back.
	SpecFault string
	// StatusFault needs no such care, because the provider works the status out again.
	StatusFault string
}

// GetFaults lets Of reach the faults of any kind.
func (f Faults) GetFaults() Faults { return f }

// Of returns the faults of an object. A kind that does not embed Faults has none.
func Of(o runtime.Object) Faults {
	if o, ok := o.(interface{ GetFaults() Faults }); ok {
		return o.GetFaults()
	}
	return Faults{}
}

// Unmarshal decodes an object without the values that T cannot hold, and notes them in faults, which may lie
// within into. T must not be the type whose UnmarshalJSON calls this.
func Unmarshal[T any](data []byte, into *T, faults *Faults) error {
	t := reflect.TypeFor[T]()
	*faults = Faults{}
	// Only a quantity can take long to decode. Without such a one the object is tried as it is, which nearly always works.
	if quantitiesFit(data, t) {
		if err := kjson.UnmarshalCaseSensitivePreserveInts(data, into); err == nil {
			return nil
		}
	}
	object, err := parse[map[string]any](data)
	if err != nil {
		return err
	}
	found := pruneObject(object, t)
	if found != (Faults{}) {
		data, _ = json.Marshal(object) // This cannot fail for a value that was parsed from JSON.
		*into = *new(T)                // A failed attempt leaves zeros where the values were.
	}
	*faults = found
	return kjson.UnmarshalCaseSensitivePreserveInts(data, into)
}

// pruneObject prunes a whole object in place. Any fault outside its status counts as one of its spec.
func pruneObject(object map[string]any, t reflect.Type) (found Faults) {
	for _, key := range slices.Sorted(maps.Keys(object)) {
		fault := pruneKey(object, key, t)
		switch {
		case fault == nil:
		case key == "status":
			found.StatusFault = fault.Path[1:] + " " + fault.Advice +
				": it is ignored, and can be removed with kubectl edit --subresource=status"
		case found.SpecFault == "":
			found.SpecFault = fault.Path[1:] + " " + fault.Advice + ": correct it, or remove it"
		}
	}
	return found
}

// Check returns the first value in data that a T cannot hold, or nil. What it accepts decodes quickly. Unknown
// fields and malformed JSON are left to the decoder.
func Check[T any](data []byte) *Fault {
	tree, err := parse[any](data)
	if err != nil {
		return nil // The decoder refuses malformed JSON before it reads any value.
	}
	_, fault := prune(tree, reflect.TypeFor[T](), false)
	return fault
}

// parse keeps numbers as they were written.
func parse[T any](data []byte) (tree T, err error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err = decoder.Decode(&tree)
	return tree, err
}
