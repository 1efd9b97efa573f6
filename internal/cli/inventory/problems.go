package inventory

import (
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// A Problem is a fault of a set, or something that its jobs wait for.
type Problem struct {
	Reason  xpv2.ConditionReason `json:"reason"`
	Message string               `json:"message,omitempty"`
}

// Reasons that no condition of the provider's has.
const (
	// ReasonPending is the default of a status that nothing has written yet.
	ReasonPending xpv2.ConditionReason = "Pending"
	// ReasonNotComposed means that Crossplane cannot turn a claim or composite into its ScaleSet.
	ReasonNotComposed xpv2.ConditionReason = "NotComposed"
	// ReasonRollingOut means that an edit is on trial, or waits for its turn.
	ReasonRollingOut xpv2.ConditionReason = "RollingOut"
	// ReasonRolloutForced means that an edit is in use untried, since the last good template may not be.
	ReasonRolloutForced xpv2.ConditionReason = "RolloutForced"
)

// listenerFaults stop jobs while the RunnerSet stays Ready. A tenant sees them only as its claim's reason.
var listenerFaults = []xpv2.ConditionReason{
	v1alpha1.ReasonCredentialsRejected, v1alpha1.ReasonAccessBlocked, v1alpha1.ReasonGitHubUnreachable,
	v1alpha1.ReasonRateLimited, v1alpha1.ReasonScaleSetNotFound, v1alpha1.ReasonScaleSetConflict,
	v1alpha1.ReasonSessionConflict, v1alpha1.ReasonListenerUnavailable, v1alpha1.ReasonMissingRights,
	v1alpha1.ReasonPaused,
}

func isTrue(c xpv2.Condition) bool { return c.Status == corev1.ConditionTrue }

// ready reports whether jobs can run. A claim's own Ready is no guide, since a refused edit makes it false too.
func (p *parts) ready() bool {
	switch {
	case p.scaleSet != nil:
		return isTrue(p.scaleSet.conditions.GetCondition(xpv2.TypeReady))
	case p.runnerSet == nil:
		return isTrue(p.request.Status.GetCondition(xpv2.TypeReady))
	}
	return isTrue(p.runnerSet.Status.GetCondition(xpv2.TypeReady)) && !slices.Contains(listenerFaults, p.summary().Reason)
}

// summary returns the set's own reason and message, which are empty if only its RunnerSet was seen.
func (p *parts) summary() Problem {
	var own Problem
	if p.scaleSet != nil {
		own = Problem{xpv2.ConditionReason(p.scaleSet.observed.Reason), p.scaleSet.observed.Message}
		if own.Reason == "" {
			own = problemOf(p.scaleSet.conditions.GetCondition(xpv2.TypeReady))
		}
	}
	if p.request == nil {
		return own
	}
	// A request's message names the fields that the team wrote, but it can lag behind the ScaleSet's.
	copied := Problem{xpv2.ConditionReason(p.request.Status.Reason), p.request.Status.Message}
	switch {
	case p.request.DeletionTimestamp != nil && p.scaleSet == nil:
		return Problem{xpv2.ReasonDeleting, "the set is being deleted"}
	case p.scaleSet == nil && copied.Reason == "":
		return Problem{ReasonPending, "Crossplane has not reported on the set yet"}
	case p.scaleSet == nil || copied.Reason == own.Reason:
		return copied
	}
	return own
}

// problems returns the summary, and then what it hides: a set with a failed edit can also be full, or lack a node.
func (p *parts) problems() []Problem {
	var all []Problem
	if p.request != nil {
		synced := p.request.Status.GetCondition(xpv2.TypeSynced)
		if synced.Reason == xpv2.ReasonReconcileError {
			all = append(all, Problem{ReasonNotComposed, synced.Message})
		}
	}
	if !p.outdated(p.summary()) {
		all = append(all, p.summary())
	}
	if p.scaleSet != nil {
		all = append(all, conditionProblems(p.scaleSet.conditions)...)
	}
	if p.runnerSet != nil {
		all = append(all, conditionProblems(p.runnerSet.Status.ConditionedStatus)...)
		all = append(all, rolloutProblem(p.runnerSet.Status.Rollout))
	}

	var out []Problem
	for _, problem := range all {
		repeated := slices.ContainsFunc(out, func(o Problem) bool { return o.Reason == problem.Reason })
		if !repeated && problem.Reason != "" && problem.Reason != xpv2.ReasonAvailable {
			out = append(out, problem)
		}
	}
	// A claim says Starting until its spec is known to work. Any other problem tells more of why it is not.
	if len(out) > 1 && p.ready() {
		out = slices.DeleteFunc(out, func(o Problem) bool { return o.Reason == v1alpha1.ReasonStarting })
	}
	return out
}

// outdated reports whether a summary tells of a failed edit that the RunnerSet has left behind.
// A claim's status can lag by a minute after several edits.
func (p *parts) outdated(summary Problem) bool {
	if summary.Reason != v1alpha1.ReasonRolloutFailed || p.runnerSet == nil {
		return false
	}
	trial := p.runnerSet.Status.Rollout
	return trial == nil || trial.State != v1alpha1.RolloutFailed || !strings.Contains(summary.Message, string(trial.Reason))
}

// rolloutProblem returns the zero value if there is no trial, or if it has succeeded.
func rolloutProblem(trial *v1alpha1.RunnerSetRolloutStatus) Problem {
	switch {
	case trial == nil || trial.State == v1alpha1.RolloutSucceeded:
		return Problem{}
	case trial.State == v1alpha1.RolloutFailed:
		return Problem{v1alpha1.ReasonRolloutFailed, trial.Message}
	case trial.State == v1alpha1.RolloutForced:
		return Problem{ReasonRolloutForced, trial.Message}
	}
	return Problem{ReasonRollingOut, trial.Message}
}

func conditionProblems(status xpv2.ConditionedStatus) []Problem {
	// A true Ready has a reason too while jobs wait.
	out := []Problem{problemOf(status.GetCondition(xpv2.TypeReady))}
	for _, c := range status.Conditions {
		// Synced repeats the summary under a reason that says nothing. A cache stops no job, and its faults are warnings.
		failed := c.Status == corev1.ConditionFalse && c.Type != xpv2.TypeSynced && c.Type != v1alpha1.TypeCacheReady
		if c.Type == v1alpha1.TypeRunnerVersionExpiring {
			failed = isTrue(c)
		}
		if failed {
			out = append(out, problemOf(c))
		}
	}
	return out
}

func problemOf(c xpv2.Condition) Problem { return Problem{c.Reason, c.Message} }
