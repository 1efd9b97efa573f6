package why

import (
	"fmt"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/cli/inventory"
	"github.com/provider-gha/provider-gha/internal/cli/output"
	"github.com/provider-gha/provider-gha/internal/fault"
)

// recentLosses is how many lost jobs are shown for a set.
const recentLosses = 3

// setsCalled returns the sets of that name, or failing that those with that label.
func (f facts) setsCalled(name string) []inventory.Set {
	called := filter(f.sets, func(s inventory.Set) bool { return s.Called(name) })
	exact := filter(called, func(s inventory.Set) bool { return s.Name == name })
	if len(exact) > 0 {
		return exact
	}
	return called
}

// explainSet says what keeps the set's jobs from running, and which it lost last.
func (f facts) explainSet(set inventory.Set) []Finding {
	out := append(f.obstacles(set), notices(set)...)
	if len(out) == 0 {
		out = append(out, Finding{Reason: reasonAvailable, Set: set.String(), Cause: "A job could run now." + tally(set)})
	}
	for _, warning := range set.Warnings {
		if !slices.ContainsFunc(out, func(o Finding) bool { return repeats(warning, o.Detail) }) {
			out = append(out, Finding{Reason: reasonWarning, Set: set.String(), Cause: warning})
		}
	}
	lost := lostJobs(set)
	for _, job := range slices.Backward(lost[max(0, len(lost)-recentLosses):]) {
		finding := lostFinding(set, job, f.now)
		if job.RunID != 0 {
			finding.Cause += fmt.Sprintf(" It ran a job of run %d of %s.", job.RunID, job.Repository)
		}
		out = append(out, finding)
	}
	return out
}

// repeats reports whether a warning has a problem's message. It goes by the first clause, since a claim's copy
// names other fields in the fix.
func repeats(warning, message string) bool {
	clause, _, _ := strings.Cut(message, ": ")
	return clause != "" && strings.Contains(warning, clause)
}

func tally(set inventory.Set) string {
	if set.Counts == nil {
		return ""
	}
	c := set.Counts
	return fmt.Sprintf(" Queued: %d, busy: %d, idle: %d.", c.Queued, c.Busy, c.Idle)
}

// notices returns the set's problems that delay no job.
func notices(set inventory.Set) []Finding {
	return problemFindings(set, func(p inventory.Problem) bool { return !set.DelaysJobs(p) })
}

// failedEdits tells whoever wonders why a job lacks their change that it ran without.
func failedEdits(set inventory.Set) []Finding { return problemFindings(set, set.LeavesEditOut) }

func problemFindings(set inventory.Set, keep func(inventory.Problem) bool) (out []Finding) {
	for _, p := range filter(set.Problems, keep) {
		out = append(out, problemFinding(set, p))
	}
	return out
}

// obstacles returns the problems that delay the set's jobs, and the waits that come and go too fast to get a condition.
func (f facts) obstacles(set inventory.Set) []Finding {
	out := append(problemFindings(set, set.DelaysJobs), f.noWayBack(set)...)
	switch {
	case set.Full() && *set.MaxRunners == 0:
		out = append(out, Finding{
			Reason: string(v1alpha1.ReasonFull), Set: set.String(), Cause: "maxRunners is 0 now, so the set takes no jobs.",
			Fix: "Raise it, or wait for a schedule that does. A job that was queued meanwhile may need a re-run.",
		})
	case set.Full() && set.Counts.Queued == 0 && !has(set, v1alpha1.ReasonFull):
		message := fmt.Sprintf("maxRunners is %d now", *set.MaxRunners)
		out = append(out, problemFinding(set, inventory.Problem{Reason: v1alpha1.ReasonFull, Message: message}))
	case set.Ready && startingForJobs(set) && !slices.ContainsFunc(set.Problems, holdsUpPods):
		out = append(out, f.starting(set))
	}
	return out
}

func startsNoRunner(set inventory.Set) bool {
	return slices.ContainsFunc(set.Problems, func(p inventory.Problem) bool { return fault.OfRunnerPod(p.Reason) })
}

// noWayBack says why a set whose runners fail has not stayed on its last good template, if an event still tells.
func (f facts) noWayBack(set inventory.Set) []Finding {
	if set.RunnerSet == nil || set.Rollout != nil || !startsNoRunner(set) {
		return nil
	}
	events := filter(f.forced, func(e *corev1.Event) bool {
		return e.InvolvedObject.Namespace == set.Namespace && e.InvolvedObject.Name == set.RunnerSet.Name
	})
	if len(events) == 0 {
		return nil
	}
	last := latest(events)
	detail := "at " + clock(last.LastTimestamp.Time, f.now) + ": " + last.Message
	return []Finding{problemFinding(set, inventory.Problem{Reason: inventory.ReasonRolloutForced, Message: detail})}
}

func latest(events []*corev1.Event) *corev1.Event {
	return slices.MaxFunc(events, func(a, b *corev1.Event) int { return a.LastTimestamp.Compare(b.LastTimestamp.Time) })
}

// startingForJobs reports whether runners are starting, other than the one that tries an edit.
func startingForJobs(set inventory.Set) bool {
	onTrial := set.Rollout != nil && !set.Rollout.State.Ended()
	return set.Counts != nil && set.Counts.Starting > 0 && (!onTrial || set.Counts.Queued > 0)
}

func has(set inventory.Set, reason xpv2.ConditionReason) bool {
	return slices.ContainsFunc(set.Problems, func(p inventory.Problem) bool { return p.Reason == reason })
}

// holdsUpPods reports whether the problem already says why a pod is pending.
func holdsUpPods(p inventory.Problem) bool {
	return slices.Contains([]xpv2.ConditionReason{
		v1alpha1.ReasonWaitingForQuota, v1alpha1.ReasonSchedulingGated, v1alpha1.ReasonUnschedulable,
	}, p.Reason)
}

func problemFinding(set inventory.Set, p inventory.Problem) Finding {
	advice := set.AdviceFor(p)
	return Finding{Reason: string(p.Reason), Set: set.String(), Cause: advice.Cause, Detail: p.Message, Fix: advice.Fix}
}

// starting describes the runners that have yet to start, by the oldest of their pods.
func (f facts) starting(set inventory.Set) Finding {
	out := Finding{
		Reason: reasonRunnerStarting, Set: set.String(), Fix: "Wait. minRunners keeps runners ready ahead of jobs.",
		Cause: "The set is starting " + output.Count(set.Counts.Starting, "runner") + ".",
	}
	pending := filter(f.podsOf(set), func(p *corev1.Pod) bool {
		return p.Status.Phase == corev1.PodPending && !triesEdit(set, p)
	})
	if len(pending) == 0 {
		return out
	}
	pod := slices.MinFunc(pending, func(a, b *corev1.Pod) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
	out.Pod, out.Node = pod.Name, pod.Spec.NodeName
	out.Detail = fmt.Sprintf("pod %s has been pending since %s", pod.Name, clock(pod.CreationTimestamp.Time, f.now))
	warnings := filter(f.warnings, func(e *corev1.Event) bool { return e.InvolvedObject.UID == pod.UID })
	if len(warnings) > 0 {
		last := latest(warnings)
		out.Detail += ": " + last.Reason + ": " + last.Message
		out.Fix = "If this lasts, correct what the pod's event names."
	}
	return out
}

// triesEdit reports whether the pod has a template that is on trial. No job waits for such a pod.
func triesEdit(set inventory.Set, pod *corev1.Pod) bool {
	trial := set.Rollout
	return trial != nil && !trial.State.Ended() && pod.Labels[v1alpha1.LabelRevision] == trial.TemplateHash
}

// podsOf returns the set's runner pods, without its job pods.
func (f facts) podsOf(set inventory.Set) []*corev1.Pod {
	return filter(f.pods, func(p *corev1.Pod) bool { return p.Namespace == set.Namespace && set.Base.HasRunner(p.Name) })
}

func runningFinding(set inventory.Set, job, pod, node string) Finding {
	place := strings.TrimSuffix(pod+" on node "+node, " on node ")
	return Finding{
		Reason: reasonRunning, Set: set.String(), Jobs: named(job), Pod: pod, Node: node,
		Cause: "It is running on pod " + place + ".",
	}
}

func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(v T) bool { return !keep(v) })
}
