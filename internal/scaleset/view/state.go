package view

import (
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	cluster "github.com/provider-gha/provider-gha/apis/cluster/v1alpha1"
	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
)

// Policy says what the management policies allow.
func (s *ScaleSet) Policy() managed.ManagementPoliciesChecker {
	// Cluster-scoped resources still have a deletionPolicy.
	if o, ok := s.Object.(*cluster.ScaleSet); ok {
		return managed.NewLegacyManagementPoliciesResolver(true, o.GetManagementPolicies(), o.GetDeletionPolicy())
	}
	return managed.NewManagementPoliciesResolver(true, s.Object.GetManagementPolicies())
}

// Paused reports whether s and its children must do nothing.
func (s *ScaleSet) Paused() bool {
	return meta.IsPaused(s.Object) || len(s.Object.GetManagementPolicies()) == 0
}

// Observing reports whether the policies rule out a listener and runners.
func (s *ScaleSet) Observing() bool {
	// Every reconcile asks, and Crossplane's resolver builds its table of policies each time.
	if slices.Contains(s.Object.GetManagementPolicies(), xpv2.ManagementActionAll) {
		return false
	}
	policy := s.Policy()
	return !policy.ShouldCreate() && !policy.ShouldUpdate()
}

// Deleted reports whether s is being deleted.
func (s *ScaleSet) Deleted() bool { return meta.WasDeleted(s.Object) }

// Condition returns a condition of s, and whether it describes the present spec.
func (s *ScaleSet) Condition(t xpv2.ConditionType) (c xpv2.Condition, current bool) {
	c = s.Status.GetCondition(t)
	return c, c.Reason != "" && c.ObservedGeneration == s.Object.GetGeneration()
}

// SetCondition sets a condition for the present spec. Its time changes only with its status.
func (s *ScaleSet) SetCondition(c xpv2.Condition) {
	before := s.Status.GetCondition(c.Type)
	if before.Status == c.Status && !before.LastTransitionTime.IsZero() {
		c.LastTransitionTime = before.LastTransitionTime
	}
	s.Status.SetConditions(c.WithObservedGeneration(s.Object.GetGeneration()))
}

// Synced reports whether the present spec of s has been applied.
func (s *ScaleSet) Synced() bool {
	c, current := s.Condition(xpv2.TypeSynced)
	return current && c.Status == corev1.ConditionTrue
}

// OwesCleanup reports whether anything on GitHub may have to go with s.
func (s *ScaleSet) OwesCleanup() bool {
	state := s.Observed.Ownership
	return state.Held() || state == v1alpha1.OwnershipPending || len(s.Observed.RetiringIDs) > 0
}

// Halt returns why the children of s must take no jobs, or nil.
func (s *ScaleSet) Halt() error {
	switch {
	case s.Paused():
		return fault.New(v1alpha1.ReasonPaused,
			"the ScaleSet is paused: remove its crossplane.io/paused annotation, or give it management policies")
	case s.Deleted():
		return fault.New(v1alpha1.ReasonDraining,
			"the ScaleSet is being deleted: running jobs finish, and no new one starts")
	case s.Observing():
		return fault.New(v1alpha1.ReasonObserveOnly,
			"the ScaleSet's management policies allow neither Create nor Update, so it runs no jobs")
	case s.Observed.Ownership == v1alpha1.OwnershipPending:
		return fault.New(v1alpha1.ReasonStarting, "the ScaleSet is registering with GitHub")
	case !s.Observed.Ownership.Held():
		return fault.New(v1alpha1.ReasonScaleSetConflict,
			"the ScaleSet does not hold its scale set on GitHub: see its conditions")
	}
	return nil
}
