package why

import (
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/cli/inventory"
	"github.com/provider-gha/provider-gha/internal/cli/output"
)

// serving returns the sets that could get the run's jobs. Run ids are unique only within one server.
func (f facts) serving(ref runRef) []inventory.Set {
	return filter(f.sets, func(s inventory.Set) bool { return ref.servedAt(s.URL) })
}

// explainRun explains a run from the cluster alone.
func (f facts) explainRun(ref runRef) []Finding {
	var lost, waiting, running []Finding
	for _, set := range f.serving(ref) {
		lost = append(lost, f.lostOf(set, ref)...)
		waiting = append(waiting, f.waitingOf(set, ref)...)
		running = append(running, f.runningOf(set, ref)...)
	}
	out := slices.Concat(lost, waiting, running)
	if len(out) == 0 {
		return f.guess(ref)
	}
	return out
}

func (f facts) lostOf(set inventory.Set, ref runRef) (out []Finding) {
	for _, job := range lostJobs(set) {
		if ref.is(job.Repository, job.RunID) {
			out = append(out, lostFinding(set, job, f.now))
		}
	}
	return out
}

// activeRun returns the set's counts for the run, which are zero if it has none of its jobs.
func activeRun(set inventory.Set, ref runRef) v1alpha1.ActiveRun {
	if set.RunnerSet != nil {
		for _, run := range set.RunnerSet.Status.Runs {
			if ref.is(run.Repository, run.RunID) {
				return run
			}
		}
	}
	return v1alpha1.ActiveRun{}
}

// podsRunning returns the set's pods that run a job of the run.
func (f facts) podsRunning(set inventory.Set, ref runRef) []*corev1.Pod {
	return filter(f.podsOf(set), func(pod *corev1.Pod) bool {
		id, _ := strconv.ParseInt(pod.Annotations[v1alpha1.AnnotationRunID], 10, 64) // An idle pod has none.
		lost := slices.ContainsFunc(lostJobs(set), func(j v1alpha1.LostJob) bool { return j.Runner == pod.Name })
		return ref.is(pod.Annotations[v1alpha1.AnnotationRepository], id) && pod.Status.Phase == corev1.PodRunning && !lost
	})
}

// waitingJobs leaves out the jobs that have started, since a pod shows that seconds before the status does.
func (f facts) waitingJobs(set inventory.Set, ref runRef) int {
	run := activeRun(set, ref)
	justStarted := max(len(f.podsRunning(set, ref))-int(run.Running), 0)
	return max(int(run.Waiting)-justStarted, 0)
}

func (f facts) waitingOf(set inventory.Set, ref runRef) []Finding {
	n := f.waitingJobs(set, ref)
	if n == 0 {
		return nil
	}
	out := f.obstacles(set)
	if len(out) == 0 {
		out = append(out, handingOver(set))
	}
	out[0].Cause = "The run has " + output.Count(n, "job") + " waiting here. " + out[0].Cause
	return append(out, failedEdits(set)...)
}

func handingOver(set inventory.Set) Finding {
	return Finding{
		Reason: reasonRunnerStarting, Set: set.String(), Cause: "Nothing is wrong with the set." + tally(set),
		Fix: "Wait a moment for a runner to take the job.",
	}
}

func (f facts) runningOf(set inventory.Set, ref runRef) (out []Finding) {
	for _, pod := range f.podsRunning(set, ref) {
		out = append(out, runningFinding(set, pod.Annotations[v1alpha1.AnnotationJobName], pod.Name, pod.Spec.NodeName))
	}
	n := activeRun(set, ref).Running
	if len(out) == 0 && n > 0 {
		out = append(out, Finding{
			Reason: reasonRunning, Set: set.String(), Cause: "The run has " + output.Count(n, "job") + " running here.",
		})
	}
	if len(out) > 0 && f.waitingJobs(set, ref) == 0 {
		out = append(out, failedEdits(set)...)
	}
	return out
}

// guess is for a run that no set knows. GitHub gives no job to a set that does not listen,
// or that has as many as it asked for.
func (f facts) guess(ref runRef) []Finding {
	sets := f.serving(ref)
	first := Finding{
		Reason: reasonNoRecord, Cause: "No set that you can see has a job of this run, or has lost one in the last week.",
		Fix: "If a job is queued, check its runs-on, and that the runner group admits the repository.",
	}
	if len(sets) == 0 {
		first.Cause = fmt.Sprintf("No set that you can see serves %s.", ref.repository)
		first.Fix = "Check --context and --namespace, or create a set for the repository."
	}
	out := []Finding{first}
	for _, set := range sets {
		for _, finding := range filter(f.obstacles(set), func(o Finding) bool { return o.Reason != reasonRunnerStarting }) {
			finding.Cause += " This matters if the job's runs-on is " + output.Some(set.Labels) + "."
			out = append(out, finding)
		}
	}
	return out
}
