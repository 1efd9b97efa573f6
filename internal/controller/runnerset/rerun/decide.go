package rerun

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/github"
)

const (
	// sameMoment allows for times that are cut to whole seconds.
	sameMoment = 2 * time.Second
	// failFastWithin is how long GitHub lets a cancelled job wind down.
	failFastWithin = 5 * time.Minute

	failure   = "failure"
	cancelled = "cancelled"
)

// A Policy is what a set and its provider config say of re-runs.
type Policy struct {
	// Settings is nil if the set has no rerunLostJobs.
	Settings *v1alpha1.RerunLostJobs
	// Allowed is the config's consent.
	Allowed bool
}

// forbids returns why a job is not re-run, whatever GitHub would say of it, or "".
func (p Policy) forbids(job v1alpha1.LostJob) string {
	switch {
	case p.Settings == nil:
		return "the set no longer has rerunLostJobs"
	case !p.Allowed:
		return "the provider config does not have allowReruns"
	}
	switch job.Cause {
	case v1alpha1.LossEvicted, v1alpha1.LossPreempted, v1alpha1.LossNodeLost, v1alpha1.LossDeleted:
		return ""
	case v1alpha1.LossOutOfMemory:
		if p.Settings.OutOfMemory {
			return ""
		}
		return "it would probably run out of memory again: give it more, or set rerunLostJobs.outOfMemory"
	}
	return "nothing shows that the cluster ended the runner"
}

// A choice is what to do about the lost jobs of a run that has ended.
// Jobs that are neither skipped nor chosen wait for the end of the next attempt.
type choice struct {
	// skipped has a reason for each runner whose job is never re-run.
	skipped map[string]string
	// chosen are the runners whose jobs the request re-runs.
	chosen []string
	// job is the one job to re-run, or 0 for all that failed.
	job int64
}

// choose believes of a lost job only its runner's name, its time and its cause. The rest must be in GitHub's own record.
func choose(p Policy, lost []v1alpha1.LostJob, run github.Run, all []github.RunJob) choice {
	c := choice{skipped: map[string]string{}}
	jobs := latest(all)
	var ours []github.RunJob
	for _, loss := range lost {
		i := slices.IndexFunc(jobs, func(job github.RunJob) bool { return job.Runner == loss.Runner })
		if i < 0 {
			c.skipped[loss.Runner] = "the run has no job on this runner that has not been re-run already"
			continue
		}
		why := cmp.Or(notLost(loss, jobs[i]), runForbids(p, run))
		if why != "" {
			c.skipped[loss.Runner] = why
			continue
		}
		ours = append(ours, jobs[i])
	}

	onlyOurs := true
	for _, job := range jobs {
		switch {
		case slices.ContainsFunc(ours, func(our github.RunJob) bool { return our.ID == job.ID }):
		case job.Conclusion == cancelled && !cancelledWith(job, jobs):
			for _, our := range ours {
				c.skipped[our.Runner] = "another job of the run was cancelled, perhaps by a person"
			}
			return c
		case job.Conclusion == cancelled:
			onlyOurs = onlyOurs && cancelledWith(job, ours)
		case !slices.Contains([]string{"success", "skipped", "neutral"}, job.Conclusion):
			onlyOurs = false
		}
	}
	if !onlyOurs && len(ours) > 0 {
		// GitHub re-runs all failed jobs or one, and the other failures must stand.
		ours, c.job = ours[:1], ours[0].ID
	}
	for _, our := range ours {
		c.chosen = append(c.chosen, our.Runner)
	}
	return c
}

// latest returns each job as its last attempt left it.
// GitHub lists the jobs that an attempt did not repeat under that attempt too, but has at times left them out.
func latest(all []github.RunJob) []github.RunJob {
	last := map[string]int32{}
	for _, job := range all {
		last[job.Name] = max(last[job.Name], job.Attempt)
	}
	return slices.DeleteFunc(slices.Clone(all), func(job github.RunJob) bool { return job.Attempt < last[job.Name] })
}

// notLost returns why a job's end was not the loss's doing, or "".
func notLost(loss v1alpha1.LostJob, job github.RunJob) string {
	before := loss.Time.Add(-sameMoment)
	// A runner on a dead node reports nothing, so there any failed step is the job's own.
	silent := loss.Cause == v1alpha1.LossNodeLost && loss.JobPod == ""
	failedByItself := func(step github.RunStep) bool {
		return step.Conclusion == failure && (silent || step.CompletedAt.Before(before))
	}
	switch {
	case job.Conclusion == cancelled:
		return "the job was cancelled"
	case job.Conclusion != failure:
		return "the job did not fail"
	case job.CompletedAt.Before(before) || slices.ContainsFunc(job.Steps, failedByItself):
		return "the job had failed before its pod was lost"
	}
	return ""
}

// runForbids takes the count of re-runs from GitHub, where neither a crash nor a tenant can reset it.
func runForbids(p Policy, run github.Run) string {
	limit := cmp.Or(p.Settings.MaxAttempts, 1)
	switch {
	case run.Conclusion == cancelled:
		return "the run was cancelled"
	case run.Conclusion != failure:
		return "the run did not fail"
	case run.Attempt > limit:
		return fmt.Sprintf("the run is at attempt %d, and rerunLostJobs.maxAttempts is %d", run.Attempt, limit)
	}
	return ""
}

// cancelledWith reports whether a matrix's fail-fast explains a cancelled job: one of the given jobs is of
// the same matrix, and failed just before.
func cancelledWith(job github.RunJob, others []github.RunJob) bool {
	matrix, _, inMatrix := strings.Cut(job.Name, " (")
	return inMatrix && slices.ContainsFunc(others, func(other github.RunJob) bool {
		delay := job.CompletedAt.Sub(other.CompletedAt)
		sibling := strings.HasPrefix(other.Name, matrix+" (")
		return sibling && other.Conclusion == failure && delay >= -sameMoment && delay <= failFastWithin
	})
}
