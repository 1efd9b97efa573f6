package records

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

const (
	keepLostFor  = 7 * 24 * time.Hour
	maxTextBytes = 512
)

// A LostList is a RunnerSet's lost jobs, oldest first. It knows whether the status has caught up with it.
type LostList struct {
	jobs []v1alpha1.LostJob
	// revision counts the changes, and stored is the last revision that is in the status.
	revision, stored int
}

func (l *LostList) index(runner string) int {
	return slices.IndexFunc(l.jobs, func(job v1alpha1.LostJob) bool { return job.Runner == runner })
}

// Has reports whether a runner's job is in the list.
func (l *LostList) Has(runner string) bool { return l.index(runner) >= 0 }

// Jobs returns the jobs of the last week, and the revision to pass to MarkStored.
func (l *LostList) Jobs(now time.Time) (jobs []v1alpha1.LostJob, revision int) {
	return Recent(l.jobs, now), l.revision
}

// Recent returns a copy of the jobs that are young enough to be listed.
func Recent(jobs []v1alpha1.LostJob, now time.Time) (recent []v1alpha1.LostJob) {
	for _, job := range jobs {
		if now.Sub(job.Time.Time) < keepLostFor {
			recent = append(recent, job)
		}
	}
	return recent
}

// MarkStored notes that the status holds what Jobs returned.
func (l *LostList) MarkStored(revision int) { l.stored = revision }

// Stored reports whether the status holds every change so far.
func (l *LostList) Stored() bool { return l.stored == l.revision }

// SetRerun changes the re-run of a runner's job. It returns the job as it was, and false if it has left the list.
func (l *LostList) SetRerun(runner string, rerun v1alpha1.Rerun) (before v1alpha1.LostJob, ok bool) {
	i := l.index(runner)
	if i < 0 {
		return before, false
	}
	before = l.jobs[i]
	after := before
	after.Rerun = rerun
	l.replace(i, after)
	return before, true
}

// add makes room by dropping the oldest job, but spares those that still wait for a re-run if it can.
func (l *LostList) add(job v1alpha1.LostJob, now time.Time) {
	l.jobs = Recent(l.jobs, now)
	if len(l.jobs) >= v1alpha1.MaxLostJobs {
		i := max(slices.IndexFunc(l.jobs, func(old v1alpha1.LostJob) bool { return !old.Rerun.State.Open() }), 0)
		l.jobs = slices.Delete(l.jobs, i, i+1)
	}
	l.jobs = append(l.jobs, job)
	l.revision++
}

// describe fills in what GitHub told only after the loss.
func (l *LostList) describe(runner string, event v1alpha1.JobEvent) {
	i := l.index(runner)
	if i < 0 {
		return
	}
	job := l.jobs[i]
	job.Repository, job.RunID = cmp.Or(job.Repository, event.Repository), cmp.Or(job.RunID, event.RunID)
	job.WorkflowRef, job.JobName = cmp.Or(job.WorkflowRef, event.WorkflowRef), cmp.Or(job.JobName, event.JobName)
	l.replace(i, job)
}

func (l *LostList) replace(i int, job v1alpha1.LostJob) {
	if l.jobs[i] != job {
		l.jobs[i] = job
		l.revision++
	}
}

func (l *LostList) remove(runner string) bool {
	i := l.index(runner)
	if i >= 0 {
		l.jobs = slices.Delete(l.jobs, i, i+1)
		l.revision++
	}
	return i >= 0
}

func clip(s string) string { return strings.ToValidUTF8(s[:min(len(s), maxTextBytes)], "") }
