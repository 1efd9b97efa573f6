package inventory

import (
	"cmp"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cluster "github.com/provider-gha/provider-gha/apis/cluster/v1alpha1"
	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/function/api"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
)

// The kinds of object that a team writes to get a set.
const (
	KindClaim     = "RunnerScaleSetClaim"
	KindComposite = "RunnerScaleSet"
	KindScaleSet  = "ScaleSet"
)

// A request is a claim or a composite.
type request struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec   v1alpha1.CommonParameters `json:"spec"`
	Status requestStatus             `json:"status"`
}

type requestStatus struct {
	xpv2.ConditionedStatus
	api.Status
}

// A scaleSet is a ScaleSet of either scope. The controllers' view of one would link Crossplane's reconciler.
type scaleSet struct {
	metav1.ObjectMeta
	spec       v1alpha1.CommonParameters
	conditions xpv2.ConditionedStatus
	observed   v1alpha1.ScaleSetObservation
}

// An identity is a ScaleSet's namespace and name, and the namespace of its runners. Each object of a set reveals it.
type identity struct{ namespace, name, runnerNamespace string }

// parts are the objects of one set that the user can see. Any of them may be missing.
type parts struct {
	request   *request
	scaleSet  *scaleSet
	runnerSet *v1alpha1.RunnerSet
}

// Sets joins claims, composites, ScaleSets and RunnerSets. The sets are sorted by namespace and name.
func (s Snapshot) Sets() []Set {
	found := map[identity]*parts{}
	at := func(id identity) *parts {
		found[id] = cmp.Or(found[id], &parts{})
		return found[id]
	}
	for _, r := range Decode[request](s, Claims) {
		at(identity{"", r.Name + "." + r.Namespace + ".claim", r.Namespace}).request = r
	}
	for _, r := range Decode[request](s, Composites) {
		at(identity{r.Namespace, r.Name + ".composite", r.Namespace}).request = r
	}
	for _, o := range Decode[v1alpha1.ScaleSet](s, ScaleSets) {
		at(identity{o.Namespace, o.Name, o.Namespace}).scaleSet = &scaleSet{
			o.ObjectMeta, o.Spec.ForProvider.CommonParameters, o.Status.ConditionedStatus, o.Status.AtProvider,
		}
	}
	scope := s[RunnerSets].Namespace
	for _, o := range Decode[cluster.ScaleSet](s, ClusterScaleSets) {
		p := o.Spec.ForProvider
		if scope == "" || scope == p.RunnerNamespace {
			at(identity{"", o.Name, p.RunnerNamespace}).scaleSet = &scaleSet{
				o.ObjectMeta, p.CommonParameters, o.Status.ConditionedStatus, o.Status.AtProvider,
			}
		}
	}
	for _, o := range Decode[v1alpha1.RunnerSet](s, RunnerSets) {
		id := identity{o.Spec.ScaleSetRef.Namespace, o.Spec.ScaleSetRef.Name, o.Namespace}
		// One with another name was written by hand, and does nothing.
		if o.Name == string(id.base()) {
			at(id).runnerSet = o
		}
	}

	sets := make([]Set, 0, len(found))
	for id, p := range found {
		sets = append(sets, p.describe(id))
	}
	slices.SortFunc(sets, func(a, b Set) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Base, b.Base))
	})
	return sets
}

func (id identity) base() names.Base { return names.For(id.namespace, id.name, id.runnerNamespace) }

// written returns the kind and the name of the object that the team wrote.
func (id identity) written() (kind, name string) {
	name, isClaim := strings.CutSuffix(id.name, "."+id.runnerNamespace+".claim")
	if isClaim && id.namespace == "" {
		return KindClaim, name
	}
	name, isComposite := strings.CutSuffix(id.name, ".composite")
	if isComposite && id.namespace != "" {
		return KindComposite, name
	}
	return KindScaleSet, id.name
}

// resource returns the resource of the object that the team wrote.
func (id identity) resource() Resource {
	kind, _ := id.written()
	switch {
	case kind == KindClaim:
		return Claims
	case kind == KindComposite:
		return Composites
	case id.namespace == "":
		return ClusterScaleSets
	}
	return ScaleSets
}
