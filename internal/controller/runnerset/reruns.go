package runnerset

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/rerun"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
)

var errNotLeading = errors.New("another replica may lead by now")

// startRerun has a worker look at one workflow run with lost jobs, if one is due. Its end brings another reconcile,
// so each run is judged by the latest spec and config.
func (c *reconcileState) startRerun(access access) error {
	if len(c.jobs.lost) == 0 || access.rest == nil {
		return nil
	}
	s, book := c.set, c.set.jobs
	worker := rerun.Worker{
		GitHub: access.rest, List: lostJobs{c.reconciler, s, c.rs}, Base: names.Base(c.rs.Name), Timing: c.Timing,
		Policy: rerun.Policy{Settings: c.owner.Spec.RerunLostJobs, Allowed: access.allowsReruns},
	}
	return s.withLock(func() {
		if book.rerunning {
			return
		}
		jobs, _ := book.ledger.Lost.Jobs(c.now)
		open := rerun.OpenByRun(jobs)
		key, due := c.nextRun(open)
		if !due {
			return
		}
		book.rerunning = true
		go func() {
			err := fault.Contain(func() error {
				worker.Step(c.tasks, key, open[key])
				return nil
			})
			c.logPanic(s, errors.Join(err, s.withLock(func() { book.rerunning, book.lookedAt[key] = false, time.Now() })))
			s.replan(c.queue)
		}()
	})
}

// nextRun returns the run that has been due for longest, and whether there is one. The caller holds the set's lock.
func (c *reconcileState) nextRun(open map[rerun.RunKey][]v1alpha1.LostJob) (next rerun.RunKey, due bool) {
	lookedAt := c.set.jobs.lookedAt
	maps.DeleteFunc(lookedAt, func(key rerun.RunKey, _ time.Time) bool { return open[key] == nil })
	earliest := c.now
	for key, jobs := range open {
		at := lookedAt[key].Add(rerun.Interval(jobs, c.Timing, c.now))
		c.wakeAt(at)
		if !at.After(earliest) {
			next, due, earliest = key, true, at
		}
	}
	return next, due
}

// lostJobs is a set's list of lost jobs, as a rerun.Worker needs it.
type lostJobs struct {
	*reconciler
	set *set
	rs  *v1alpha1.RunnerSet
}

func (l lostJobs) Set(runner string, r v1alpha1.Rerun) (listed bool) {
	var before v1alpha1.LostJob
	l.logPanic(l.set, l.set.withLock(func() { before, listed = l.set.jobs.ledger.Lost.SetRerun(runner, r) }))
	l.set.replan(l.queue)
	if listed && before.Rerun.State.Open() && !r.State.Open() {
		l.announce(before, r)
	}
	return listed
}

func (l lostJobs) announce(job v1alpha1.LostJob, r v1alpha1.Rerun) {
	l.set.jobs.counters.CountRerun(r.State)
	l.set.log.Info("Decided on a lost job's re-run",
		"repository", job.Repository, "runId", job.RunID, "runner", job.Runner, "state", r.State, "detail", r.Message)
	reason := event.Reason("Rerun" + r.State)
	if r.State == v1alpha1.RerunStarted {
		l.Recorder.Event(l.rs, event.Normal(reason, fmt.Sprintf("%s is re-run: %s", describeJob(job), r.Message)))
		return
	}
	l.Recorder.Event(l.rs, event.Warning(reason, fmt.Errorf("%s is not re-run: %s", describeJob(job), r.Message)))
}

func (l lostJobs) Flush(ctx context.Context) error {
	if err := l.set.awaitStored(ctx); err != nil {
		return err
	}
	if l.Lapsed() {
		return errNotLeading
	}
	return ctx.Err()
}
