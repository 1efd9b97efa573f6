package fleet

import (
	"cmp"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/kube/backoff"
	"github.com/provider-gha/provider-gha/internal/scaleset/scaling"
)

// A candidate template is tried with one runner, the canary, while jobs start on the last good template.
// This file gets the canary started, and canary.go judges it. A canary counts towards the maximum, but not as
// supply, and its failures slow down no other runner.

const (
	// A failed trial is repeated after firstRetryGraces times Timing.Grace, doubling up to lastRetryGraces.
	firstRetryGraces, lastRetryGraces = 2, 90
	// patienceGraces, times Timing.Grace, is how long the first canary may hold up a set in which no job starts.
	patienceGraces = 6
)

var (
	errTrialHeld = fault.New(v1alpha1.ReasonStarting, "it is being tried on other sets of the class first")
	errNoRunners = fault.New(v1alpha1.ReasonStarting, "the set may start no runner now")
	errNoSlot    = fault.New(v1alpha1.ReasonFull, "jobs need all of maxRunners, so it is tried when one ends")
	errNoBudget  = fault.New(v1alpha1.ReasonRateLimited, "it is tried when GitHub's registration budget has room")
)

// A trialStep is what the next canary still needs.
type trialStep int

const (
	// The dry run comes first, so that a pod that is refused costs neither a registration nor a spare runner.
	needsDryRun trialStep = iota
	needsBooking
	needsSlot
)

// A trial is what is known of the candidate template.
type trial struct {
	step    trialStep
	retryAt time.Time
	// attempts counts the failures, and the canaries that went without a result.
	attempts int
	passed   bool
	// failure is the latest. It stands until a canary passes.
	failure error
	// obstacle is the quota or gate that had no room for a canary. One spare runner then gives up its place.
	obstacle error
	// holdsUpSince is when jobs began to need the canary's place. yields counts the canaries that gave it up.
	holdsUpSince time.Time
	yields       int
	wait         wait
}

// isCanary reports whether r is made from the candidate template.
func (f *Fleet) isCanary(r *runner) bool { return f.isCandidate(r.templateHash) }

func (f *Fleet) isCandidate(templateHash string) bool {
	return f.in.Candidate != "" && templateHash == f.in.Candidate
}

// advanceTrial judges the canary, or prepares the next one.
func (p *planner) advanceTrial() {
	if p.in.Candidate == "" {
		return
	}
	for _, r := range p.runners {
		if p.isCanary(r) {
			p.judgeCanary(r)
		}
	}
	var waitsFor error
	switch {
	case p.trial.passed:
	case p.canary == nil:
		waitsFor = p.prepareCanary()
	case p.canary.status.gated():
		waitsFor = p.trial.obstacle
	}
	p.yieldToJobs()
	p.trial.wait.latest = cmp.Or(waitsFor, p.trial.wait.latest)
	p.follow(&p.trial.wait.debounce, waitsFor != nil, p.timing.Grace, 0)
}

// prepareCanary takes the next step towards a canary, and returns what keeps it from starting, if anything.
func (p *planner) prepareCanary() error {
	t := &p.trial
	switch {
	case p.in.CandidateHeld:
		return nil
	case p.in.Hold || p.in.Drain || !p.in.Listening || p.in.Bounds.Max == 0:
		return errNoRunners
	case t.failure != nil && p.jobsNeedEveryPlace():
		return errNoSlot // A template that has failed is not worth a job's wait.
	case t.step == needsDryRun:
		p.wakeAt(t.retryAt)
		p.allowance.canaryDryRun = p.reached(t.retryAt)
		return t.obstacle
	case t.step == needsBooking && p.in.Replacements == 0:
		p.canaryUnbooked = true
		return errNoBudget
	case t.step == needsBooking:
		t.step = needsSlot
		p.in.Replacements--
	}
	p.canaryWanted = true
	return errNoSlot
}

// jobsNeedEveryPlace reports whether a job waits for the maximum, a quota or a gate, or the next one would.
func (p *planner) jobsNeedEveryPlace() bool {
	assigned, running := p.jobCounts()
	return assigned >= p.in.Bounds.Max || assigned > running && p.waiting() != nil
}

// yieldToJobs retires a canary that is slow to connect while jobs wait for its place and none starts.
// Each canary gets twice the time of the one before, so that a slow image is verified in the end.
func (p *planner) yieldToJobs() {
	t := &p.trial
	if p.canary == nil || t.passed || !p.jobsNeedEveryPlace() {
		t.holdsUpSince = time.Time{}
		return
	}
	t.holdsUpSince = cmp.Or(t.holdsUpSince, p.now)
	patience := patienceGraces * p.timing.Grace << min(t.yields, 10)
	if t.failure != nil {
		patience = p.timing.Grace / 5
	}
	deadline := t.holdsUpSince.Add(patience)
	p.wakeAt(deadline)
	if p.reached(deadline) && !p.canary.calls.running {
		p.retire(p.canary, v1alpha1.RetireSurplus)
		p.canary, t.obstacle = nil, nil
		t.yields++
		p.postponeTrial(p.now)
	}
}

// makeRoomForCanary takes the canary's place out of the bounds of the other runners, and out of the free slots.
func (p *planner) makeRoomForCanary(room int) (bounds scaling.Bounds, roomLeft int) {
	bounds = p.in.Bounds
	if p.trial.obstacle != nil && !p.in.CandidateHeld {
		bounds.Min = max(bounds.Min-1, 0)
	}
	if p.canary != nil || p.canaryWanted {
		bounds.Max = max(bounds.Max-1, 0)
	}
	if p.canaryWanted {
		p.allowance.canary = room > 0
		room--
	}
	return bounds, room
}

// postponeTrial has the next canary start afresh, after a wait that grows with each attempt.
func (f *Fleet) postponeTrial(now time.Time) {
	policy := backoff.Policy{First: firstRetryGraces * f.timing.Grace, Max: lastRetryGraces * f.timing.Grace}
	f.trial.step, f.trial.retryAt = needsDryRun, now.Add(f.delay(policy, f.trial.attempts))
}

func (f *Fleet) trialFailed(why error, now time.Time) {
	f.trial.failure, f.trial.obstacle = why, nil
	f.postponeTrial(now)
}

// retryTrialSoon brings the next dry run forward, since the API server's answer may have changed.
func (f *Fleet) retryTrialSoon(now time.Time) {
	f.trial.retryAt = earlier(f.trial.retryAt, now.Add(f.timing.Grace/5))
}

// canaryDryRunTask returns the dry run of the candidate.
func (f *Fleet) canaryDryRunTask(now time.Time) Task {
	f.allowance.canaryDryRun = false
	f.trial.retryAt = now.Add(f.timing.Resync)
	return f.dryRunOf(f.in.Candidate, "")
}

// launchCanary makes a runner of the candidate, and returns its first task.
func (f *Fleet) launchCanary(now time.Time) Task {
	f.allowance.canary = false
	f.trial.attempts++
	f.postponeTrial(now) // In case it goes without a result.
	r := f.newRunner(f.in.ScaleSetID, now)
	// The candidate may have another service account, of which nothing is known yet.
	return f.startTask(r, f.in.Candidate, "", now)
}

// canaryCreateDone takes the API server's answer to the creation of a canary's pod, or to a dry run of it.
func (f *Fleet) canaryCreateDone(t Task, err error, now time.Time) {
	switch {
	case err == nil && t.Action == DryRun:
		f.trial.step = max(f.trial.step, needsBooking)
	case fault.Is(err, v1alpha1.ReasonWaitingForQuota):
		f.trial.obstacle = err
	case fault.Is(err, v1alpha1.ReasonPodRefused):
		f.trial.attempts++
		f.trialFailed(err, now)
	}
}

// trialStatus returns how far the trial has come, or nil if there is none.
func (p *planner) trialStatus() *v1alpha1.RunnerSetRolloutStatus {
	if p.in.Candidate == "" {
		return nil
	}
	t := &p.trial
	status := &v1alpha1.RunnerSetRolloutStatus{TemplateHash: p.in.Candidate, State: v1alpha1.RolloutVerifying}
	switch {
	case t.passed:
		status.State = v1alpha1.RolloutSucceeded
	case p.in.CandidateHeld:
		status.State, status.Message = v1alpha1.RolloutHeld, errTrialHeld.Error()
	case t.failure != nil:
		status.State, status.Reason, status.Message = v1alpha1.RolloutFailed, fault.Reason(t.failure), t.failure.Error()
	case t.wait.on:
		status.State, status.Message = v1alpha1.RolloutWaiting, t.wait.latest.Error()
	}
	return status
}
