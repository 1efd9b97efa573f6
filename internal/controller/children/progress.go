package children

import (
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/children/desired"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/kube/progress"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

var (
	errNotApplied     = fault.New(v1alpha1.ReasonStarting, "the spec is being applied")
	errListenerBehind = fault.New(v1alpha1.ReasonStarting, "the listener is taking up the spec")
	errRunnersBehind  = fault.New(v1alpha1.ReasonStarting, "the runner set is taking up the spec")
	errTrialFailed    = fault.New(v1alpha1.ReasonStarting, "the trial of the new template has failed")
)

// unfinished returns why the present spec of s is not known to work, or nil. Ready cannot say that, since it is also
// true while jobs run with an earlier spec.
func unfinished(s *view.ScaleSet, have existing, ready xpv2.Condition, failure error) error {
	if s.Paused() || s.Deleted() {
		return nil
	}
	if err := s.Policy().Validate(); err != nil {
		return fault.New(v1alpha1.ReasonInvalidSpec, "%v", err)
	}
	children, current := s.Condition(v1alpha1.TypeChildrenSynced)
	applied := current && children.Status == corev1.ConditionTrue
	switch {
	case failure != nil:
		return failure
	case ready.Status != corev1.ConditionTrue:
		return nil // Ready says why. A child's fault may be of an earlier spec, so it must not make the set Stalled.
	case !applied || !s.Synced():
		return errNotApplied
	case s.Observing():
		return nil
	}
	return childrenBehind(s, have)
}

// childrenBehind returns which child's Ready condition is not about the spec that was last written to it, or nil.
func childrenBehind(s *view.ScaleSet, have existing) error {
	rs, written := have.runnerSet, s.Observed.RunnerSetVersion
	if rs == nil || rs.UID != written.UID || rs.Status.ObservedGeneration < written.Generation {
		return errRunnersBehind
	}
	// The RunnerSet's report can be read before the sync that turns it into the ScaleSet's failure.
	if desired.Trial(s, rs).State == v1alpha1.RolloutFailed && s.Observed.Rollout.State != v1alpha1.RolloutHeld {
		return errTrialFailed
	}
	if err := progress.Unfinished(&rs.Status.ConditionedStatus); err != nil {
		return err
	}
	if !slices.ContainsFunc(have.listeners, func(l *v1alpha1.Listener) bool { return follows(l, s) }) {
		return errListenerBehind
	}
	return nil
}

func follows(l *v1alpha1.Listener, s *view.ScaleSet) bool {
	written := s.Observed.ListenerVersion
	observed := l.Status.GetCondition(xpv2.TypeReady).ObservedGeneration
	// Release 25c8779 recorded no generation, and an upgrade is no edit.
	return l.UID == written.UID && (observed == 0 || observed >= written.Generation)
}
