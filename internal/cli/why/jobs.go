package why

import (
	"cmp"
	"fmt"
	"slices"

	gogithub "github.com/google/go-github/v66/github"

	"github.com/provider-gha/provider-gha/internal/cli/inventory"
)

const (
	statusCompleted = "completed"
	heldByGitHub    = "See the run's page: it names the approval, environment or concurrency group that it waits for."
)

// explainJobs explains a run job by job, with what GitHub says of each. What needs attention comes first.
func (f facts) explainJobs(ref runRef, r *remote) []Finding {
	var lost, queued, others []Finding
	// The latest attempt's jobs do not show what an earlier one lost.
	wholeRun := ref.job == 0 && ref.attempt == 0
	if wholeRun {
		for _, set := range f.serving(ref) {
			lost = append(lost, f.lostOf(set, ref)...)
		}
	}
	for _, job := range r.jobs {
		loss, wasLost := f.lossOf(job)
		switch {
		case wasLost:
			lost = filter(lost, func(o Finding) bool { return o.Pod != loss.Pod })
			lost = append(lost, loss)
		case isQueued(job):
			queued = append(queued, forJob(job, f.explainQueued(ref, r, job))...)
		default:
			others = append(others, f.explainUnqueued(job)...)
		}
	}
	if len(r.jobs) == 0 {
		others = append(others, withoutJobs(r.run))
	}
	// Jobs that ended well are of interest only if there is nothing else to say.
	notable := slices.Concat(lost, queued, filter(others, func(o Finding) bool { return o.Reason != reasonEnded || o.Fix != "" }))
	if len(notable) == 0 || len(notable) == len(lost) {
		return merged(slices.Concat(lost, others))
	}
	return merged(notable)
}

func forJob(job *gogithub.WorkflowJob, findings []Finding) []Finding {
	for i := range findings {
		findings[i].Jobs = named(job.GetName())
	}
	return findings
}

// setOf returns the set whose runner took the job.
func (f facts) setOf(job *gogithub.WorkflowJob) (inventory.Set, bool) {
	i := slices.IndexFunc(f.sets, func(s inventory.Set) bool { return s.Base.HasRunner(job.GetRunnerName()) })
	if i < 0 {
		return inventory.Set{}, false
	}
	return f.sets[i], true
}

// lossOf goes by the runner's name, which the record has even if GitHub never told the provider of the job.
func (f facts) lossOf(job *gogithub.WorkflowJob) (Finding, bool) {
	set, _ := f.setOf(job)
	for _, lost := range lostJobs(set) {
		if lost.Runner == job.GetRunnerName() {
			lost.JobName = job.GetName()
			return lostFinding(set, lost, f.now), true
		}
	}
	return Finding{}, false
}

func (f facts) explainUnqueued(job *gogithub.WorkflowJob) []Finding {
	set, ours := f.setOf(job)
	runner := job.GetRunnerName()
	out := Finding{Jobs: named(job.GetName())}
	switch {
	case job.GetStatus() == statusCompleted:
		return f.explainEnded(job)
	case job.GetStatus() != "in_progress":
		out.Reason, out.Fix = reasonWaitingOnGitHub, heldByGitHub
		out.Cause = "GitHub holds it as " + job.GetStatus() + ", and has not asked for a runner."
	case ours:
		var node string
		for _, pod := range f.podsOf(set) {
			if pod.Name == runner {
				node = pod.Spec.NodeName
			}
		}
		return append([]Finding{runningFinding(set, job.GetName(), runner, node)}, failedEdits(set)...)
	default:
		out.Reason, out.Cause = reasonRunning, "It is running on a runner of no set that you can see."
	}
	return []Finding{out}
}

func (f facts) explainEnded(job *gogithub.WorkflowJob) []Finding {
	out := Finding{Reason: reasonEnded, Jobs: named(job.GetName()), Cause: "It ended with the result " + job.GetConclusion() + "."}
	set, ours := f.setOf(job)
	if ours {
		out.Set = set.String()
	}
	switch {
	case job.GetConclusion() == "success" || job.GetConclusion() == "skipped":
	case job.GetRunnerName() == "":
		out.Cause += " No runner had taken it."
		out.Fix = "See the run's page. If it was queued for long, re-run it and ask again while it waits."
	case ours:
		out.Cause += " The set has no record of losing it."
		out.Fix = "See the job's log. Records of lost jobs last a week, and a set keeps 50."
	default:
		out.Cause += " Its runner belongs to no set that you can see."
		out.Fix = "See the job's log."
	}
	return append([]Finding{out}, failedEdits(set)...)
}

func withoutJobs(run *gogithub.WorkflowRun) Finding {
	state := cmp.Or(run.GetConclusion(), run.GetStatus())
	if run.GetStatus() == statusCompleted && state != "action_required" {
		return Finding{
			Reason: reasonEnded, Cause: fmt.Sprintf("The run ended with the result %s before it had a job.", state),
			Fix: "See the run's page for the error, which is usually in the workflow file.",
		}
	}
	return Finding{
		Reason: reasonWaitingOnGitHub, Cause: "GitHub holds the run as " + state + ", and has not asked for a runner.",
		Fix: heldByGitHub,
	}
}
