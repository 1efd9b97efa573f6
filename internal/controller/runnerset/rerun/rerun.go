// Package rerun asks GitHub to run lost jobs again. decide.go says which, and this file makes the calls.
//
// No loss is re-run twice. The intent is stored before the request, and a request is repeated only once the
// run's attempt number has shown that the first had no effect. Even without the stored intent, a job that has
// been re-run is no longer the latest of its name in GitHub's record, and so is not chosen.
package rerun

import (
	"context"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
)

const (
	// patience is how long after a loss its run may take to end.
	patience = 24 * time.Hour
	// These are multiples of Timing.Grace. A request is sent within the first of its intent's time, or never.
	// By the second, GitHub has carried it out or never will.
	sendGraces, settleGraces = 3, 12
)

// GitHub is what a Worker needs of a *github.Client.
type GitHub interface {
	Run(ctx context.Context, repository string, id int64) (github.Run, error)
	RunJobs(ctx context.Context, repository string, id int64) ([]github.RunJob, error)
	Superseded(ctx context.Context, repository string, run github.Run) (bool, error)
	RerunJob(ctx context.Context, repository string, job int64) error
	RerunFailedJobs(ctx context.Context, repository string, run int64) error
}

// A List is a set's lost jobs.
type List interface {
	// Set changes the re-run of a runner's job. It returns false if the job has left the list.
	Set(runner string, r v1alpha1.Rerun) bool
	// Flush returns nil once the list is stored, if this process still leads.
	Flush(ctx context.Context) error
}

// A Worker deals with the lost jobs of one set.
type Worker struct {
	GitHub GitHub
	List   List
	Policy Policy
	// Base starts the name of each of the set's runners.
	Base   names.Base
	Timing fleet.Timing
}

// A RunKey names a workflow run.
type RunKey struct {
	Repository string
	ID         int64
}

// OpenByRun returns the jobs whose re-run is still open.
func OpenByRun(jobs []v1alpha1.LostJob) map[RunKey][]v1alpha1.LostJob {
	open := map[RunKey][]v1alpha1.LostJob{}
	for _, job := range jobs {
		if job.Rerun.State.Open() {
			key := RunKey{job.Repository, job.RunID}
			open[key] = append(open[key], job)
		}
	}
	return open
}

// Interval is the pause between two looks at a run. It grows with the time since the run's latest loss.
func Interval(jobs []v1alpha1.LostJob, t fleet.Timing, now time.Time) time.Duration {
	age := now.Sub(jobs[len(jobs)-1].Time.Time)
	return min(max(age/4, t.Resync/4), 15*t.Resync)
}

// Step takes the open jobs of one run as far as they can go now.
func (w Worker) Step(ctx context.Context, key RunKey, open []v1alpha1.LostJob) {
	open = w.screen(open)
	if len(open) == 0 || key.ID == 0 {
		return
	}
	err := w.step(ctx, key, open)
	if err == nil || ctx.Err() != nil {
		return
	}
	for _, job := range open {
		if job.Rerun.State == v1alpha1.RerunWaiting {
			w.List.Set(job.Runner, afterFailure(err))
		}
	}
}

// screen closes the jobs that need no word from GitHub, and returns the others.
func (w Worker) screen(open []v1alpha1.LostJob) (rest []v1alpha1.LostJob) {
	for _, job := range open {
		forbidden := w.Policy.forbids(job)
		switch {
		case !w.Base.HasRunner(job.Runner):
			w.skip(job.Runner, "the runner is not one of this set's")
		case time.Since(job.Time.Time) > patience:
			w.skip(job.Runner, "GitHub has not shown the end of the run within a day")
		case forbidden != "":
			w.skip(job.Runner, forbidden)
		default:
			rest = append(rest, job)
		}
	}
	return rest
}

func (w Worker) skip(runner, why string) {
	w.List.Set(runner, v1alpha1.Rerun{State: v1alpha1.RerunSkipped, Message: why})
}

func afterFailure(err error) v1alpha1.Rerun {
	if github.Denied(err) {
		return v1alpha1.Rerun{State: v1alpha1.RerunFailed, Message: err.Error()}
	}
	return v1alpha1.Rerun{State: v1alpha1.RerunWaiting, Message: err.Error()}
}

// step returns an error only if it has changed no job that is Waiting.
func (w Worker) step(ctx context.Context, key RunKey, open []v1alpha1.LostJob) error {
	asked := time.Now()
	run, err := w.GitHub.Run(ctx, key.Repository, key.ID)
	if err != nil {
		return err
	}
	if w.settleRequests(open, run, asked) {
		return nil
	}
	if run.Status != "completed" {
		return github.ErrRunInProgress
	}
	jobs, err := w.GitHub.RunJobs(ctx, key.Repository, key.ID)
	if err != nil {
		return err
	}
	c := choose(w.Policy, open, run, jobs)
	if len(c.chosen) > 0 {
		superseded, err := w.GitHub.Superseded(ctx, key.Repository, run)
		if err != nil {
			return err
		}
		if superseded {
			// An old commit must not be deployed over a new one, or cancel its run through a concurrency group.
			for _, job := range open {
				w.skip(job.Runner, "the workflow has a newer run on this branch")
			}
			return nil
		}
	}
	for runner, why := range c.skipped {
		w.skip(runner, why)
	}
	if len(c.chosen) > 0 {
		w.request(ctx, key, run.Attempt+1, c)
	}
	return nil
}

// settleRequests finds out what came of requests that got no clear answer, from a run that was read at the given time.
// It reports whether there were any, in which case nothing new is asked for in this step.
func (w Worker) settleRequests(open []v1alpha1.LostJob, run github.Run, readAt time.Time) (found bool) {
	for _, job := range open {
		if job.Rerun.State != v1alpha1.RerunRequesting {
			continue
		}
		found = true
		switch {
		case run.Attempt >= job.Rerun.Attempt:
			w.List.Set(job.Runner, started(job.Rerun))
		case readAt.Sub(job.Rerun.RequestedAt.Time) > settleGraces*w.Timing.Grace:
			w.List.Set(job.Runner, v1alpha1.Rerun{State: v1alpha1.RerunWaiting, Message: "the last request had no effect"})
		}
	}
	return found
}

func started(r v1alpha1.Rerun) v1alpha1.Rerun {
	r.State, r.Message = v1alpha1.RerunStarted, fmt.Sprintf("GitHub started attempt %d of the run", r.Attempt)
	return r
}

func (w Worker) request(ctx context.Context, key RunKey, attempt int32, c choice) {
	// The deadline also binds a process that was frozen while its successor took over.
	ctx, cancel := context.WithTimeout(ctx, sendGraces*w.Timing.Grace)
	defer cancel()
	setAll := func(r v1alpha1.Rerun) (all bool) {
		all = true
		for _, runner := range c.chosen {
			all = w.List.Set(runner, r) && all
		}
		return all
	}
	intent := v1alpha1.Rerun{State: v1alpha1.RerunRequesting, Attempt: attempt, RequestedAt: metav1.Now().Rfc3339Copy()}
	if !setAll(intent) || w.List.Flush(ctx) != nil {
		setAll(v1alpha1.Rerun{State: v1alpha1.RerunWaiting})
		return
	}

	var err error
	if c.job != 0 {
		err = w.GitHub.RerunJob(ctx, key.Repository, c.job)
	} else {
		err = w.GitHub.RerunFailedJobs(ctx, key.Repository, key.ID)
	}
	switch {
	case err == nil:
		setAll(started(intent))
	case errors.Is(err, github.ErrRunInProgress) || !github.Uncertain(err):
		setAll(afterFailure(err))
	}
}
