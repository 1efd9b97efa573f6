package poll

import (
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/github"
)

// keptWaiting bounds the waiting jobs in memory.
const keptWaiting = 2000

func repositoryOf(job github.Job) string {
	return clip(strings.Trim(job.Owner+"/"+job.Repository, "/"))
}

// jobEvent describes a job for its record, which the provider writes in either listener mode.
func jobEvent(job github.Job) v1alpha1.JobEvent {
	e := v1alpha1.JobEvent{
		Runner: clip(job.Runner), Repository: repositoryOf(job), WorkflowRef: clip(job.WorkflowRef),
		JobName: clip(job.Name), JobID: clip(job.ID), RunID: job.RunID, Result: clip(job.Result),
		QueueMillis:    millis(job.Queued, job.Started),
		StartupMillis:  millis(job.Assigned, job.Started),
		DurationMillis: millis(job.Started, job.Finished),
	}
	// The API server would refuse the whole status for a year that it does not allow. It keeps whole seconds.
	if year := job.Started.Year(); year > 2000 && year < 2999 {
		e.StartedAt = metav1.NewTime(job.Started.Truncate(time.Second))
	}
	return e
}

// millis is 0 only if GitHub left out one of the times.
func millis(from, to time.Time) int64 {
	if from.IsZero() || to.IsZero() {
		return 0
	}
	return max(to.Sub(from).Milliseconds(), 1)
}

// waitingJobs are the jobs that were assigned and have neither started nor ended, oldest first.
type waitingJobs []v1alpha1.WaitingJob

func (w *waitingJobs) update(m *github.Message) {
	remove := func(job github.Job) {
		*w = slices.DeleteFunc(*w, func(have v1alpha1.WaitingJob) bool { return have.JobID == clip(job.ID) })
	}
	for _, job := range m.Assigned {
		remove(job)
		*w = lastN(append(*w, v1alpha1.WaitingJob{JobID: clip(job.ID), RunID: job.RunID, Repository: repositoryOf(job)}), keptWaiting)
	}
	for _, job := range slices.Concat(m.Started, m.Completed) {
		remove(job)
	}
}

// first returns a copy of the oldest n. Messages get lost, so it forgets the jobs for which the counts have no room.
func (w *waitingJobs) first(n int, counts *v1alpha1.Statistics) []v1alpha1.WaitingJob {
	if counts != nil {
		*w = lastN(*w, int(max(counts.AssignedJobs, 0)))
	}
	return slices.Clone((*w)[:min(len(*w), n)])
}
