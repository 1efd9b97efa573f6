package fleet

import (
	"cmp"
	"slices"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
)

// This file decides what the conditions say of GitHub's demand. Each change of them is written to the ScaleSet
// and reruns its Composition, so only what lasts is reported.

// undeliveredGraces, times Timing.Grace, is how long jobs may wait beside an idle runner before that is reported.
const undeliveredGraces = 6

var errJobsNotDelivered = fault.New(v1alpha1.ReasonJobsNotDelivered,
	"GitHub counts jobs for this scale set that it gives to no idle runner, so runners wait for nothing: "+
		"cancel the workflow runs that are stuck in the queue, or if there are none, "+
		"change the name or labels to get a new scale set")

// A debounce follows a fact once that has lasted.
type debounce struct {
	on bool
	// differsSince is when the fact began to differ from on, or zero.
	differsSince time.Time
}

// follow switches d on once the fact has held for rise, and off once it has not for fall.
func (p *planner) follow(d *debounce, fact bool, rise, fall time.Duration) {
	if fact == d.on {
		d.differsSince = time.Time{}
		return
	}
	if d.differsSince.IsZero() {
		d.differsSince = p.now
	}
	deadline := d.differsSince.Add(rise)
	if d.on {
		deadline = d.differsSince.Add(fall)
	}
	p.wakeAt(deadline)
	if p.reached(deadline) {
		*d = debounce{on: fact}
	}
}

// A wait is something other than a fault that keeps runners from starting, once it has lasted.
type wait struct {
	debounce
	// latest says what the runners last waited for.
	latest error
}

// followWait takes what runners wait for now, which may be nil. A wait outlasts the turnover of a runner.
func (p *planner) followWait(w *wait, why error, rise time.Duration) {
	w.latest = cmp.Or(why, w.latest)
	p.follow(&w.debounce, why != nil, rise, p.timing.Grace)
}

// waiting returns what runners wait for, or nil.
func (f *Fleet) waiting() error {
	switch {
	case f.quotaWait.on:
		return f.quotaWait.latest
	case f.gateWait.on:
		return f.gateWait.latest
	}
	return nil
}

// watchDemand notes whether the set is full, and whether GitHub counts jobs that it does not hand out.
func (p *planner) watchDemand() {
	grace := p.timing.Grace
	// Assigned jobs stay level while one runner gives way to the next, which busy runners do not.
	assigned, _ := p.jobCounts()
	p.follow(&p.full, p.in.Bounds.Max > 0 && assigned >= p.in.Bounds.Max, grace, 2*grace)

	undelivered := p.in.Listening && p.unserved > 0 && slices.ContainsFunc(p.runners, p.awaitsJob)
	p.follow(&p.undelivered, undelivered, undeliveredGraces*grace, grace)
}

// jobCounts sums GitHub's counts over the scale sets that are served.
func (f *Fleet) jobCounts() (assigned, running int) {
	for _, set := range append([]int64{f.in.ScaleSetID}, f.in.Retiring...) {
		if stats := f.countsOf(set); stats != nil {
			assigned += int(stats.AssignedJobs)
			running += int(stats.RunningJobs)
		}
	}
	return assigned, running
}

// awaitsJob reports whether GitHub could give r a job of the present scale set at once.
func (p *planner) awaitsJob(r *runner) bool {
	return r.set == p.in.ScaleSetID && r.state == v1alpha1.RunnerIdle && r.lookUps.connected && r.available(p.now)
}

// jobDelivered notes that a runner has got a job. In a busy set some job is always on its way to some idle runner,
// so only a wait without any delivery starts a warning.
func (f *Fleet) jobDelivered() {
	f.trial.holdsUpSince = time.Time{}
	if !f.undelivered.on {
		f.undelivered.differsSince = time.Time{}
	}
}

// atRest reports whether the set has no job, and GitHub's counts agree with its runners.
func (p *planner) atRest(counts v1alpha1.RunnerCounts) bool {
	in, stats := p.in, p.freshCountsOf(p.in.ScaleSetID)
	if stats == nil || in.Hold || in.Drain || in.Candidate != "" || len(in.Retiring) > 0 {
		return false
	}
	unsettled := func(r *runner) bool {
		// Counts that are older than a runner may agree only because they count the one before it.
		counted := r.state == v1alpha1.RunnerIdle && p.reached(r.runningAt.Add(2*p.timing.Resync))
		return !counted && !r.removed(p.now)
	}
	agreed := v1alpha1.Statistics{ScaleSetID: in.ScaleSetID, RegisteredRunners: counts.Idle, IdleRunners: counts.Idle}
	return *stats == agreed && !slices.ContainsFunc(p.runners, unsettled)
}
