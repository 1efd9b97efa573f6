package why

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/cli/inventory"
)

// A loss words one cause. happened follows the pod's name, and where comes before the node's.
type loss struct{ happened, where, fix string }

var losses = map[v1alpha1.LossCause]loss{
	v1alpha1.LossOutOfMemory: {"was OOM-killed", "on",
		"Raise the memory request and limit, use a larger class, or make the job use less."},
	v1alpha1.LossEvicted: {"was evicted", "from",
		"If the node ran short of memory or disk, request what the job uses. Against drains, keep disruptionProtection on."},
	v1alpha1.LossPreempted: {"was preempted", "on", "Give the runners a higher priority class, or add nodes."},
	v1alpha1.LossNodeLost: {"was lost", "with",
		"Ask an admin what happened to the node. Keep long jobs off spot nodes."},
	v1alpha1.LossDeleted: {"was deleted", "on",
		"The API server's audit log says who deleted it. A set's drainTimeout deletes pods too."},
	v1alpha1.LossCrashed: {"crashed", "on", "See the job's log for its last step, and check the runner's image."},
}

func lostJobs(set inventory.Set) []v1alpha1.LostJob {
	if set.RunnerSet == nil {
		return nil
	}
	return set.RunnerSet.Status.LostJobs
}

func lostFinding(set inventory.Set, job v1alpha1.LostJob, now time.Time) Finding {
	words := cmp.Or(losses[job.Cause], loss{happened: "was lost", where: "on"})
	f := Finding{
		Reason: string(job.Cause), Set: set.String(), Jobs: named(job.JobName),
		Pod: cmp.Or(job.JobPod, job.Runner), Node: job.Node, Time: job.Time.UTC(),
		Detail: strings.TrimSpace(job.Message), Rerun: rerun(job), Fix: words.fix,
	}
	f.Cause = fmt.Sprintf("Pod %s %s at %s", f.Pod, words.happened, clock(job.Time.Time, now))
	if job.Node != "" {
		f.Cause += " " + words.where + " node " + job.Node
	}
	f.Cause += "."
	return f
}

func rerun(job v1alpha1.LostJob) string {
	r := job.Rerun
	switch r.State {
	case "":
		if job.Cause == v1alpha1.LossCrashed || job.Cause == v1alpha1.LossOutOfMemory {
			return "Not by the provider."
		}
		return "Not by the provider, since the set lacked rerunLostJobs. Re-run it on GitHub."
	case v1alpha1.RerunStarted:
		return fmt.Sprintf("Yes, as attempt %d.", r.Attempt)
	case v1alpha1.RerunWaiting:
		return sentence("Not yet", r.Message)
	case v1alpha1.RerunRequesting:
		return sentence("It is being requested", r.Message)
	}
	return sentence("No", r.Message)
}

func sentence(start, rest string) string {
	return strings.TrimRight(start+": "+rest, ":. ") + "."
}

// clock returns a time of today as 14:02 and its zone, and any other with its date.
func clock(t, now time.Time) string {
	t = t.In(now.Location())
	if t.Format(time.DateOnly) == now.Format(time.DateOnly) {
		return t.Format("15:04 MST")
	}
	return t.Format("15:04 MST on 2 Jan")
}

func named(job string) []string {
	if job == "" {
		return nil
	}
	return []string{job}
}
