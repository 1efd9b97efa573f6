package children

import (
	"cmp"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/children/desired"
	"github.com/provider-gha/provider-gha/internal/kube/object"
	"github.com/provider-gha/provider-gha/internal/scaleset/trust"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

// A plan is what must happen to a ScaleSet's children. Making one does no I/O.
type plan struct {
	wanted *desired.Children
	// stale are the children that the spec no longer calls for.
	stale []client.Object
	// kept are such children that stay for now, because a runner of an earlier spec may need them.
	kept []client.Object
}

// newPlan compares what is wanted with what exists. It adds to the wanted Role what old runners still need.
func newPlan(s *view.ScaleSet, wanted *desired.Children, have existing) plan {
	p, all := plan{wanted: wanted}, wanted.All()
	oldRunners := mayHaveOldRunners(wanted.RunnerSet, have)
	for _, o := range have.objects {
		switch {
		case !metav1.IsControlledBy(o, s.Object), o.GetDeletionTimestamp() != nil, find(all, o) != nil:
			continue
		case s.Observing(), oldRunners && supportsRunners(o):
			p.kept = append(p.kept, o)
		default:
			p.stale = append(p.stale, o)
		}
	}
	slices.SortFunc(p.kept, func(a, b client.Object) int { return cmp.Compare(object.Describe(a), object.Describe(b)) })
	for _, o := range wanted.RunnerSupport {
		if role, ok := find(have.objects, o).(*rbacv1.Role); ok && oldRunners {
			desired.KeepModeRights(o.(*rbacv1.Role), role)
		}
	}
	return p
}

// mayHaveOldRunners reports whether any runner may come from another spec than the wanted one.
func mayHaveOldRunners(wanted *v1alpha1.RunnerSet, have existing) bool {
	rs := have.runnerSet
	if wanted == nil || wanted.Spec.Rollout != nil || rs == nil || !rolledOut(rs) {
		return true
	}
	return !have.runnerSetApplied && trust.RunnerSetDigest(rs) != trust.RunnerSetDigest(wanted)
}

// rolledOut reports whether every runner is made from the RunnerSet's present spec.
func rolledOut(rs *v1alpha1.RunnerSet) bool {
	return rs.Spec.Rollout == nil && rs.Status.ObservedGeneration == rs.Generation && rs.Status.Outdated == 0
}

func supportsRunners(o client.Object) bool {
	return slices.ContainsFunc(o.GetOwnerReferences(), func(r metav1.OwnerReference) bool {
		return r.Kind == v1alpha1.RunnerSetGroupVersionKind.Kind
	})
}

// shareWithRunnerSet gives what running jobs need the RunnerSet as a second owner, so that it outlives the ScaleSet.
func (p plan) shareWithRunnerSet(rs *v1alpha1.RunnerSet) {
	if rs.DeletionTimestamp != nil {
		return
	}
	gvk := v1alpha1.RunnerSetGroupVersionKind
	owner := metav1.OwnerReference{APIVersion: gvk.GroupVersion().String(), Kind: gvk.Kind, Name: rs.Name, UID: rs.UID}
	for _, o := range p.wanted.RunnerSupport {
		o.SetOwnerReferences(append(o.GetOwnerReferences(), owner))
	}
}

// Refs returns the entries of spec.resourceRefs for these children.
func Refs(kube client.Client, objects []client.Object) []v1alpha1.ResourceRef {
	var refs []v1alpha1.ResourceRef
	for _, o := range objects {
		gvk, _ := kube.GroupVersionKindFor(o) // Every kind of child is in the scheme.
		refs = append(refs, v1alpha1.ResourceRef{
			APIVersion: gvk.GroupVersion().String(), Kind: gvk.Kind, Namespace: o.GetNamespace(), Name: o.GetName(),
		})
	}
	return refs
}
