package view_test

import (
	"errors"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	cluster "github.com/provider-gha/provider-gha/apis/cluster/v1alpha1"
	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

func decode(t *testing.T, o client.Object, spec string) *view.ScaleSet {
	t.Helper()
	kubetest.Must(t, yaml.Unmarshal([]byte(`{metadata: {name: linux}, spec: {`+spec+`}}`), o))
	return view.Of(o)
}

func namespaced(t *testing.T, spec string) *view.ScaleSet {
	t.Helper()
	return decode(t, &v1alpha1.ScaleSet{ObjectMeta: metav1.ObjectMeta{Namespace: "team"}}, spec)
}

func clusterScoped(t *testing.T, spec string) *view.ScaleSet {
	t.Helper()
	return decode(t, &cluster.ScaleSet{}, spec)
}

func TestANamespacedSetKeepsEverythingInItsNamespace(t *testing.T) {
	s := namespaced(t, `writeConnectionSecretToRef: {name: details}, forProvider: {runnerGroupRef: {name: g}}`)
	kubetest.Equal(t, "ScaleSet team/linux", s.String())
	base := names.For("team", "linux", "team")
	kubetest.Equal(t, client.ObjectKey{Namespace: "team", Name: string(base)}, s.RunnerSetKey())
	kubetest.Equal(t, "team", s.ListenerNamespace)
	kubetest.Equal(t, &client.ObjectKey{Namespace: "team", Name: "details"}, s.Connection)
	kubetest.Equal(t, true, s.RefersToGroup)
	owner := metav1.OwnerReference{APIVersion: "gha.m.crossplane.io/v1alpha1", Kind: "ScaleSet", Name: "linux"}
	kubetest.Equal(t, owner, s.Owner())
}

func TestAClusterScopedSetNamesEachNamespace(t *testing.T) {
	s := clusterScoped(t, `writeConnectionSecretToRef: {namespace: a, name: details},
		forProvider: {runnerNamespace: b, listener: {namespace: c}, runnerGroupSelector: {}}`)
	kubetest.Equal(t, "ScaleSet linux", s.String())
	kubetest.Equal(t, client.ObjectKey{Namespace: "b", Name: string(names.For("", "linux", "b"))}, s.RunnerSetKey())
	kubetest.Equal(t, "c", s.ListenerNamespace)
	kubetest.Equal(t, &client.ObjectKey{Namespace: "a", Name: "details"}, s.Connection)
	kubetest.Equal(t, true, s.RefersToGroup)
	owner := metav1.OwnerReference{APIVersion: "gha.crossplane.io/v1alpha1", Kind: "ScaleSet", Name: "linux"}
	kubetest.Equal(t, owner, s.Owner())
}

func TestAViewWritesIntoItsObjectAndACopyDoesNot(t *testing.T) {
	for _, s := range []*view.ScaleSet{namespaced(t, ``), clusterScoped(t, ``)} {
		before := s.DeepCopy()
		s.Spec.Name, s.Listener.Mode, s.Observed.ID = "other", v1alpha1.ListenerDedicated, 7
		*s.Refs = []v1alpha1.ResourceRef{{Name: "child"}}
		s.Status.SetConditions(xpv2.Available())
		kubetest.Equal(t, s, view.Of(s.Object))
		kubetest.Equal(t, 0, before.Observed.ID)
	}
}

func TestUnsetFieldsHaveTheirDefaults(t *testing.T) {
	for spec, want := range map[string][]string{
		``:                        {"linux", "Default"},
		`name: a, runnerGroup: b`: {"a", "b"},
	} {
		s := namespaced(t, `forProvider: {`+spec+`}`)
		kubetest.Equal(t, want, []string{s.Name(), s.Group()})
	}
}

func TestLabelsStartWithTheNameAndHoldNoneTwice(t *testing.T) {
	s := namespaced(t, `forProvider: {labels: [" x64", LINUX, X64, " ", a b]}`)
	kubetest.Equal(t, []string{"linux", "x64", "a b"}, s.Labels())
}

func TestEachManagedKindIsTheSchemes(t *testing.T) {
	c := kubetest.NewCluster()
	kubetest.Equal(t, len(view.Kinds()), len(view.ManagedKinds()))
	for _, kind := range view.ManagedKinds() {
		object, err := c.GroupVersionKindFor(kind.Object)
		kubetest.Must(t, err)
		list, err := c.GroupVersionKindFor(kind.List)
		kubetest.Must(t, err)
		kubetest.Equal(t, kind.GVK, object)
		kubetest.Equal(t, kind.GVK.GroupVersion().WithKind("ScaleSetList"), list)
	}
}

func TestASetIsFoundOnlyUnderItsOwnUID(t *testing.T) {
	var indexes []kubetest.Index
	for _, o := range view.Kinds() {
		indexes = append(indexes, kubetest.Index{Object: o, Name: view.UIDIndex, Extract: view.IndexUID})
	}
	c, sets := kubetest.NewCluster(indexes...), []*view.ScaleSet{namespaced(t, ``), clusterScoped(t, ``)}
	get := func(ref v1alpha1.ScaleSetRef) *view.ScaleSet {
		s, err := view.Get(t.Context(), c, ref)
		kubetest.Must(t, err)
		return s
	}
	for _, s := range sets {
		kubetest.Equal(t, nil, get(s.Ref()))
		kubetest.Must(t, c.Create(t.Context(), s.Object))
		kubetest.Equal(t, s.Ref(), get(s.Ref()).Ref())

		predecessor := s.Ref()
		predecessor.UID = "earlier"
		kubetest.Equal(t, nil, get(predecessor))

		listed, err := view.List(t.Context(), c, view.WithUID(string(s.Ref().UID)))
		if err != nil || len(listed) != 1 || listed[0].Ref() != s.Ref() {
			t.Errorf("got %v and %v, want only %s", listed, err, s)
		}
	}
}

// Children of a set that is gone drain, so a read that fails must not look like that.
func TestAFailedReadIsAnError(t *testing.T) {
	c, broken := kubetest.NewCluster(), errors.New("the cache has not started")
	c.Refuse["get ScaleSet"], c.Refuse["list ScaleSet"] = broken, broken
	_, err := view.Get(t.Context(), c.Provider, namespaced(t, ``).Ref())
	kubetest.Equal(t, true, errors.Is(err, broken))
	_, err = view.List(t.Context(), c.Provider)
	kubetest.Equal(t, true, errors.Is(err, broken))
}
