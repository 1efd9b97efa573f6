package trust_test

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
	"github.com/provider-gha/provider-gha/internal/scaleset/trust"
)

func load[T any](t *testing.T, path string) *T {
	t.Helper()
	raw, err := os.ReadFile(path)
	kubetest.Must(t, err)
	o := new(T)
	kubetest.Must(t, yaml.Unmarshal(raw, o))
	return o
}

// Clusters hold these digests. Release 25c8779 computed them from the same files, and obeys no child without them.
func TestDigestsAreThoseOfTheFirstRelease(t *testing.T) {
	listener := func(file string) string { return trust.ListenerDigest(load[v1alpha1.Listener](t, "testdata/"+file)) }
	runnerSet := func(file string) string { return trust.RunnerSetDigest(load[v1alpha1.RunnerSet](t, "testdata/"+file)) }
	kubetest.Equal(t, "395dddeea376d04a3902eaf50213a6c0", listener("listener.yaml"))
	kubetest.Equal(t, "4bd4658ba3d2709596cd98fe7ebe71cc", listener("listener-sparse.yaml"))
	kubetest.Equal(t, "c3785ac75a33be84907d611c9f51a74f", runnerSet("runnerset.yaml"))
	kubetest.Equal(t, "b83adaa3705a8757b28c9e2cb5e6d510", runnerSet("runnerset-sparse.yaml"))
}

// A new field of a child's spec fails this test until it is set here.
func TestDigestsCoverEveryField(t *testing.T) {
	l, rs := load[v1alpha1.Listener](t, "testdata/listener.yaml"), load[v1alpha1.RunnerSet](t, "testdata/runnerset.yaml")
	l.Spec.RetiringScaleSetIDs = []int64{5, 6}
	rs.Spec.Rollout = &v1alpha1.RunnerSetRollout{LastGoodTemplate: rs.Spec.Template, Held: true}
	rs.Spec.Cache = &v1alpha1.RunnerSetCache{
		Size: resource.MustParse("1Gi"), StorageClassName: "fast", TrustedRepositories: []string{"acme/app"},
		MaxAge: "1h", MaxWait: "1m", Labels: map[string]string{"team": "a"},
	}

	kubetest.Equal(t, nil, unsetFields("ListenerSpec", reflect.ValueOf(l.Spec)))
	kubetest.Equal(t, nil, unsetFields("RunnerSetSpec", reflect.ValueOf(rs.Spec)))
	kubetest.Equal(t, "2f7ec6bebca22d918497ad56c56ec9fe", trust.ListenerDigest(l))
	kubetest.Equal(t, "793884599140134e87b1d6359c1e3247", trust.RunnerSetDigest(rs))
}

// unsetFields returns the path of each field beneath v that has its zero value.
func unsetFields(path string, v reflect.Value) (unset []string) {
	switch {
	case v.IsZero():
		return []string{path}
	case v.Type() == reflect.TypeFor[runtime.RawExtension](), v.Type() == reflect.TypeFor[resource.Quantity]():
		return nil
	case v.Kind() == reflect.Pointer:
		return unsetFields(path, v.Elem())
	case v.Kind() == reflect.Slice:
		return unsetFields(path+"[0]", v.Index(0))
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			unset = append(unset, unsetFields(path+"."+field.Name, value)...)
		}
	}
	return unset
}

// schema is the part of an OpenAPI schema that leads to its defaults.
type schema struct {
	Default    *runtime.RawExtension
	Properties map[string]schema
	Items      *schema
}

func (s schema) defaults(path string) (paths []string) {
	if s.Default != nil {
		paths = append(paths, path)
	}
	if s.Items != nil {
		paths = append(paths, s.Items.defaults(path+"[]")...)
	}
	for name, property := range s.Properties {
		paths = append(paths, property.defaults(path+"."+name)...)
	}
	return paths
}

// The API server would add a default to what the provider wrote, and the digests of the two would differ.
func TestNoFieldOfAChildsSpecHasADefault(t *testing.T) {
	type crd struct {
		Spec struct {
			Versions []struct {
				Schema struct{ OpenAPIV3Schema schema }
			}
		}
	}
	for _, plural := range []string{"listeners", "runnersets"} {
		definition := load[crd](t, "../../../package/provider/crds/"+v1alpha1.Group+"_"+plural+".yaml")
		kubetest.Equal(t, []string{".status"}, definition.Spec.Versions[0].Schema.OpenAPIV3Schema.defaults(""))
	}
}

func TestADigestIgnoresOnlyHowTheAPIServerSpellsATemplate(t *testing.T) {
	digest := func(namespace, template string) string {
		return trust.RunnerSetDigest(&v1alpha1.RunnerSet{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "linux"},
			Spec:       v1alpha1.RunnerSetSpec{Template: runtime.RawExtension{Raw: []byte(template)}},
		})
	}
	const (
		written = `{"metadata":{},"spec":{"priority":9007199254740993,"hostname":"a"}}`
		stored  = `{"spec": {"hostname":"\u0061","priority":9007199254740993},"metadata":{"creationTimestamp":null}}`
	)
	for name, tc := range map[string]struct {
		digest string
		same   bool
	}{
		"AsStored":        {digest("team", stored), true},
		"AnotherNumber":   {digest("team", strings.Replace(written, "993", "992", 1)), false},
		"CopiedElsewhere": {digest("other", written), false},
	} {
		if same := tc.digest == digest("team", written); same != tc.same {
			t.Errorf("%s: the digest is the same: %t, want %t", name, same, tc.same)
		}
	}
}
