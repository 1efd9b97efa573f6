// Package progress keeps the conditions Reconciling and Stalled. Flux and Helm read them through kstatus, which never
// looks at Synced, and would otherwise call an object done that is Ready with an earlier spec.
package progress

import (
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
)

// needsEdit are the faults that no retry cures. Flux and Helm give up at once on Stalled, so a fault that another
// object's arrival or departure can cure, such as a missing Secret or a quota, is not among them.
// A failed roll-out is retried, but seldom cured so, and whoever made the edit should hear of it at once.
var needsEdit = []xpv2.ConditionReason{
	v1alpha1.ReasonInvalidSpec,
	v1alpha1.ReasonInvalidTemplate,
	v1alpha1.ReasonInvalidRunnerClass,
	v1alpha1.ReasonNotAllowed,
	v1alpha1.ReasonScopeChanged,
	v1alpha1.ReasonImportMismatch,
	v1alpha1.ReasonLabelsNotSupported,
	v1alpha1.ReasonRolloutFailed,
}

// NeedsEdit returns the reasons that make an object Stalled.
func NeedsEdit() []xpv2.ConditionReason { return slices.Clone(needsEdit) }

// Set records why the spec of this generation does not work yet. If why is nil, it removes both conditions.
// They are absent rather than false, because a release that does not know them would leave them behind.
func Set(status *xpv2.ConditionedStatus, generation int64, why error) {
	if why == nil {
		replace(status, nil)
		return
	}
	c := fault.Condition(v1alpha1.TypeReconciling, why).WithObservedGeneration(generation)
	c.Status = corev1.ConditionTrue
	if slices.Contains(needsEdit, c.Reason) {
		c.Type = v1alpha1.TypeStalled
	}
	if before := status.GetCondition(c.Type); before.Status == corev1.ConditionTrue {
		c.LastTransitionTime = before.LastTransitionTime
	}
	replace(status, &c)
}

// Copy gives to the same condition as from has, or none.
func Copy(from, to *xpv2.ConditionedStatus) { replace(to, find(from)) }

// Unfinished returns what Set has recorded.
func Unfinished(status *xpv2.ConditionedStatus) error {
	c := find(status)
	if c == nil {
		return nil
	}
	return fault.New(c.Reason, "%s", c.Message)
}

func isProgress(c xpv2.Condition) bool {
	return c.Type == v1alpha1.TypeReconciling || c.Type == v1alpha1.TypeStalled
}

func find(status *xpv2.ConditionedStatus) *xpv2.Condition {
	i := slices.IndexFunc(status.Conditions, isProgress)
	if i < 0 {
		return nil
	}
	return &status.Conditions[i]
}

// replace keeps the condition's place in the list, so that a status that says the same needs no write.
func replace(status *xpv2.ConditionedStatus, c *xpv2.Condition) {
	existing := find(status)
	switch {
	case c == nil:
		status.Conditions = slices.DeleteFunc(status.Conditions, isProgress)
	case existing == nil:
		status.Conditions = append(status.Conditions, *c)
	default:
		*existing = *c
	}
}
