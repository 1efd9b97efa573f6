package schemas

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

// A generator draws values that lie at the edges of what a type can hold, on both sides.
type generator struct {
	*rand.Rand

	t *testing.T
}

func newGenerator(t *testing.T, seed int) generator {
	return generator{rand.New(rand.NewPCG(uint64(seed), 0)), t}
}

func pick[T any](g generator, from ...T) T { return from[g.IntN(len(from))] }

func (g generator) integer() int64 {
	edge := pick[int64](g, 0, 1, 1000, math.MaxInt32, math.MinInt32, math.MaxUint32, 1<<53, math.MaxInt64, math.MinInt64)
	return edge + pick[int64](g, -1, 0, 1)
}

func (g generator) digits() string {
	return pick(g, "1", "0", "25", "1000", "007", strings.Repeat("9", pick(g, 18, 19, 59, 64, 65, 20_000)))
}

func (g generator) quantity() string {
	number := pick(g, "", "", "-", "+") + pick(g, g.digits(), g.digits()+"."+g.digits(), "."+g.digits(), g.digits()+".")
	exponent := pick(g, "e", "E") + pick(g, "", "+", "-") +
		pick(g, "3", "99", "100", "999", "1000", "0099", "1.5", "999999999", "2147483648", "99999999999999999999")
	return number + pick(g, "", "m", "n", "E", "Ki", "Ei", "GB", exponent, exponent, exponent, exponent)
}

func (g generator) time() string {
	return pick(g, "2030", "2030", "1970", "0000", "0001", "9999") + pick(g, "-01-01", "-12-31", "-02-30") +
		pick(g, "T", "T", "T", "t", " ") + pick(g, "00:00:00", "23:59:59", "23:59:60", "24:00:00") +
		pick(g, "", "", ".5", ",5", "x5", "."+g.digits()) + pick(g, "Z", "Z", "z", "+23:59", "-00:00", "+99:99", "", "Zt")
}

func (g generator) text() string {
	return pick(g, "", "a", "abc123", "0.5", "10:00", "1Gi", "\x00\"<é", strings.Repeat("x", 300))
}

// admitted returns a value that s admits.
func (g generator) admitted(s *spec.Schema) any {
	switch {
	case s.Type.Contains("object"):
		return g.object(s)
	case s.Type.Contains("array"):
		list := []any{}
		for range 1 + g.IntN(2) {
			list = append(list, g.admitted(s.Items.Schema))
		}
		return list
	case len(s.Enum) > 0:
		return pick(g, s.Enum...)
	}
	for range 10_000 {
		if value := g.scalar(s); admits(s, value) == nil {
			return value
		}
	}
	g.t.Fatalf("no value suits %+v: teach the generator one", s.SchemaProps)
	return nil
}

func (g generator) object(s *spec.Schema) map[string]any {
	object := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		if property := s.Properties[name]; slices.Contains(s.Required, name) || g.IntN(5) > 0 {
			object[name] = g.admitted(&property)
		}
	}
	if s.AdditionalProperties != nil {
		for _, key := range []string{"cpu", g.text()} {
			object[key] = g.admitted(s.AdditionalProperties.Schema)
		}
	}
	return object
}

func (g generator) scalar(s *spec.Schema) any {
	switch {
	case s.Type.Contains("boolean"):
		return g.IntN(2) == 0
	case s.Type.Contains("integer"):
		return g.integer()
	case s.Format == "date-time":
		return g.time()
	case s.Type.Contains("string"):
		return g.text()
	}
	fraction := pick(g, 0.5, 1e9, 1e-7, math.SmallestNonzeroFloat64, 8.5e18, 1e100, -math.MaxFloat64)
	misfit := pick[any](g, true, []any{}, map[string]any{}, map[string]any{"a": "1e-999999999"})
	return pick[any](g, g.integer(), fraction, misfit, g.quantity(), g.quantity(), g.quantity())
}

// embedded returns what a user could write for a t where the schema checks nothing. It follows one path to one odd
// value, because the first value that is refused would hide all others.
func (g generator) embedded(t reflect.Type) any {
	switch t {
	case reflect.TypeFor[resource.Quantity]():
		return pick[any](g, g.quantity(), g.quantity(), " "+g.quantity()+" ", g.integer(), 1e-300, 1e300)
	case reflect.TypeFor[metav1.Time]():
		return g.time()
	case reflect.TypeFor[intstr.IntOrString]():
		return pick[any](g, g.integer(), g.text())
	}
	switch t.Kind() {
	case reflect.Pointer:
		return g.embedded(t.Elem())
	case reflect.Slice:
		return []any{g.embedded(t.Elem())}
	case reflect.Map:
		return map[string]any{pick(g, "cpu", "memory", "storage"): g.embedded(t.Elem())}
	case reflect.Struct:
		return g.embeddedObject(t)
	case reflect.String:
		return g.text()
	default:
		return pick[any](g, g.integer(), g.integer(), true, 0.5, nil)
	}
}

func (g generator) embeddedObject(t reflect.Type) any {
	fields := slices.Collect(t.Fields())
	// Left to chance, few paths would end at a quantity.
	if towards := slices.DeleteFunc(slices.Clone(fields), missesQuantities); len(towards) > 0 && g.IntN(5) > 0 {
		fields = towards
	}
	f := pick(g, fields...)
	name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	if name == "" {
		return g.embedded(f.Type)
	}
	object := map[string]any{name: g.embedded(f.Type)}
	if t.Name() == "Container" {
		object["name"] = pick(g, "runner", "runner", "dind", "listener")
	}
	return object
}

func missesQuantities(f reflect.StructField) bool {
	return !slices.Contains([]string{
		"Spec", "Containers", "InitContainers", "Overhead", "Resources", "Limits", "Requests", "Volumes", "VolumeSource",
		"EmptyDir", "SizeLimit",
	}, f.Name)
}

// repeated returns a JSON list of about size bytes. Each item is format, with its index in place of "#".
func repeated(format string, size int) string {
	var items []string
	for i := 0; size > 0; i++ {
		items = append(items, strings.ReplaceAll(format, "#", fmt.Sprint(i)))
		size -= len(items[i]) + 1
	}
	return "[" + strings.Join(items, ",") + "]"
}
