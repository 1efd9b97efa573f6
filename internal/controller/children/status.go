package children

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/kube/object"
	"github.com/provider-gha/provider-gha/internal/kube/progress"
	"github.com/provider-gha/provider-gha/internal/scaleset/trust"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
	"github.com/provider-gha/provider-gha/internal/scaleset/warning"
)

// childrenSynced returns the condition for the outcome of a sync or a teardown.
func childrenSynced(s *view.ScaleSet, err error) xpv2.Condition {
	c := fault.Condition(v1alpha1.TypeChildrenSynced, err)
	switch {
	case errors.Is(err, errNotRegistered):
		c.Status = corev1.ConditionUnknown
	case err == nil && s.Deleted():
		c.Reason = v1alpha1.ReasonDrained
	}
	return c
}

// Failure returns why the children of s are not as its present spec says, or nil.
func Failure(s *view.ScaleSet) error {
	c, current := s.Condition(v1alpha1.TypeChildrenSynced)
	if !current || c.Status != corev1.ConditionFalse {
		return nil
	}
	return faultOf(c)
}

func faultOf(c xpv2.Condition) error { return fault.New(c.Reason, "%s", c.Message) }

// summarise sets Ready, RunnersHealthy and the reason and message that sum up all conditions.
// Ready means that a job could run now.
func summarise(s *view.ScaleSet, have existing, lacksRights bool) {
	failure := syncFailure(s)
	ready := readiness(s, have, failure, lacksRights)
	s.SetCondition(ready)
	if have.runnerSet != nil && s.Halt() == nil {
		if healthy := have.runnerSet.Status.GetCondition(v1alpha1.TypeRunnersHealthy); healthy.Reason != "" {
			s.SetCondition(healthy)
		}
	}
	if have.runnerSet != nil {
		expiring := have.runnerSet.Status.GetCondition(v1alpha1.TypeRunnerVersionExpiring)
		object.SetOrRemoveCondition(&s.Status.ConditionedStatus, expiring)
	}
	s.Status.SetObservedGeneration(s.Object.GetGeneration())
	progress.Set(&s.Status.ConditionedStatus, s.Object.GetGeneration(), unfinished(s, have, ready, failure))

	summary := ready
	if failure != nil {
		summary = fault.Condition(xpv2.TypeReady, failure)
	}
	s.Observed.Reason = string(summary.Reason)
	s.Observed.Message = cmp.Or(summary.Message, "A job could run now.")
	s.Observed.Warnings = warnings(s, have, summary)
	// The message is what kubectl and Argo CD show. A fault needs it for itself.
	if summary.Status == corev1.ConditionTrue && len(s.Observed.Warnings) > 0 {
		s.Observed.Message = strings.TrimSuffix(s.Observed.Message, ".") + ". Warning: " + s.Observed.Warnings[0]
	}
}

// warnings returns what the children report beyond the summary, and then what is odd about the spec.
func warnings(s *view.ScaleSet, have existing, summary xpv2.Condition) []string {
	var reported []string
	if have.runnerSet != nil && s.Halt() == nil {
		reported = append(reported, have.runnerSet.Status.GetCondition(v1alpha1.TypeRunnersHealthy).Message)
		reported = append(reported, rolloutWarning(s, have.runnerSet))
		reported = append(reported, cacheWarning(have.runnerSet.Status.GetCondition(v1alpha1.TypeCacheReady)))
		reported = append(reported, s.Status.GetCondition(v1alpha1.TypeRunnerVersionExpiring).Message)
	}
	for _, l := range have.listeners {
		if ready := l.Status.GetCondition(xpv2.TypeReady); ready.Status == corev1.ConditionTrue && trust.Listener(s, l) {
			reported = append(reported, ready.Message)
		}
	}
	var out []string
	for _, message := range append(reported, warning.For(s)...) {
		if message != "" && message != summary.Message {
			out = append(out, message)
		}
	}
	return out
}

// syncFailure returns why the present spec of s is not applied, or nil.
// Synced has the same message, but Crossplane gives it one reason for every failure.
func syncFailure(s *view.ScaleSet) error {
	if s.Paused() {
		return nil
	}
	onGitHub, checked := s.Condition(v1alpha1.TypeGitHubSynced)
	if checked && onGitHub.Status != corev1.ConditionTrue {
		return faultOf(onGitHub)
	}
	if err := Failure(s); err != nil {
		return err
	}
	// The managed reconciler has stopped before it came to look at GitHub.
	synced, current := s.Condition(xpv2.TypeSynced)
	if !checked && current && synced.Reason == xpv2.ReasonReconcileError {
		return faultOf(synced)
	}
	return nil
}

func readiness(s *view.ScaleSet, have existing, failure error, lacksRights bool) xpv2.Condition {
	switch {
	case s.Paused():
		return fault.Condition(xpv2.TypeReady, s.Halt())
	case s.Deleted() && fault.Is(failure, xpv2.ReasonDeleting):
		return fault.Condition(xpv2.TypeReady, failure)
	case s.Deleted():
		return xpv2.Deleting().WithMessage("waiting for the children and the scale set on GitHub to go")
	case failure != nil && (s.Halt() != nil || lacksRights || stopsJobs(s)):
		return fault.Condition(xpv2.TypeReady, failure)
	case s.Observing():
		observing := xpv2.Available().WithMessage("the scale set exists, and this ScaleSet only observes it")
		observing.Reason = v1alpha1.ReasonObserveOnly
		return observing
	case s.Halt() != nil:
		return starting()
	}
	ready := childReadiness(s, have)
	if ready.Status != corev1.ConditionTrue && failure != nil {
		return fault.Condition(xpv2.TypeReady, failure)
	}
	return ready
}

// stopsJobs reports whether a fault on GitHub keeps runners from starting. A spec that is refused does not:
// the children carry on with the last one that was accepted.
func stopsJobs(s *view.ScaleSet) bool {
	c, current := s.Condition(v1alpha1.TypeGitHubSynced)
	return current && c.Status == corev1.ConditionFalse && slices.Contains([]xpv2.ConditionReason{
		v1alpha1.ReasonCredentialsRejected,
		v1alpha1.ReasonAccessBlocked,
		v1alpha1.ReasonGitHubUnreachable,
		v1alpha1.ReasonScaleSetNotFound,
		v1alpha1.ReasonRateLimited,
	}, c.Reason)
}

// childReadiness is the Listener's Ready condition until that is true, and then the RunnerSet's.
func childReadiness(s *view.ScaleSet, have existing) xpv2.Condition {
	if have.runnerSet == nil {
		return starting()
	}
	ready := starting()
	for _, l := range have.listeners {
		if trust.Listener(s, l) {
			ready = l.Status.GetCondition(xpv2.TypeReady)
			break
		}
		// While a Listener moves, the old one counts until the cache shows the new one.
		if ready.Status != corev1.ConditionTrue {
			ready = l.Status.GetCondition(xpv2.TypeReady)
		}
	}
	if ready.Status == corev1.ConditionTrue {
		ready = have.runnerSet.Status.GetCondition(xpv2.TypeReady)
	}
	if ready.Status == corev1.ConditionUnknown {
		return starting()
	}
	return ready
}

func starting() xpv2.Condition {
	why := fault.New(v1alpha1.ReasonStarting, "the listener and the runner set are starting")
	return fault.Condition(xpv2.TypeReady, why)
}

// copyStatus copies the part of a ScaleSet's status that this controller writes. The rest is the managed reconciler's.
func copyStatus(from, to *view.ScaleSet) {
	for _, t := range []xpv2.ConditionType{xpv2.TypeReady, v1alpha1.TypeRunnersHealthy, v1alpha1.TypeChildrenSynced} {
		if c := from.Status.GetCondition(t); c.Reason != "" {
			to.Status.SetConditions(c)
		}
	}
	object.SetOrRemoveCondition(&to.Status.ConditionedStatus, from.Status.GetCondition(v1alpha1.TypeRunnerVersionExpiring))
	progress.Copy(&from.Status.ConditionedStatus, &to.Status.ConditionedStatus)
	to.Status.ObservedGeneration = from.Status.ObservedGeneration
	src, dst := from.Observed, to.Observed
	dst.ListenerVersion, dst.ListenerRevision = src.ListenerVersion, src.ListenerRevision
	dst.RunnerSetVersion, dst.RunnerSetRevision = src.RunnerSetVersion, src.RunnerSetRevision
	dst.ContainerMode, dst.PodSecurity, dst.Runner = src.ContainerMode, src.PodSecurity, src.Runner
	dst.RunnerClassName, dst.RunnerClassRevision = src.RunnerClassName, src.RunnerClassRevision
	dst.Template, dst.Rollout, dst.VerifiedClassRevision = src.Template, src.Rollout, src.VerifiedClassRevision
	dst.MinRunners, dst.MaxRunners = src.MinRunners, src.MaxRunners
	dst.CleanupStartedAt = src.CleanupStartedAt
	dst.Reason, dst.Message, dst.Warnings = src.Reason, src.Message, src.Warnings
}
