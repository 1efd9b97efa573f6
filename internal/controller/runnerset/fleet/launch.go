package fleet

import (
	"errors"
	"math"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/github"
)

// probeAfter is the number of failed boots in a row after which one runner is tried at a time.
const probeAfter = 2

// firstWindow is how many runners a burst starts with under a quota that has refused none.
const firstWindow = 4

// ErrNameTaken is the outcome of a Start whose pod or Secret would replace someone else's.
var ErrNameTaken = fault.New(v1alpha1.ReasonChildConflict,
	"something else creates pods or Secrets with the names of this set's runners: stop it")

// A launchAllowance is what may be started before the next plan.
type launchAllowance struct {
	// runners is how many new runners may be launched.
	runners int
	// retiringSets names a retiring scale set for each of the first of them. The rest join the present one.
	retiringSets []int64
	// dryRun is true if a dry run of a pod is wanted.
	dryRun bool
	// canary and canaryDryRun are true if a runner of the candidate template may start, or a dry run of one.
	canary, canaryDryRun bool
}

// launches returns how many names the allowance can use up.
func (a launchAllowance) launches() int { return a.runners + oneIf(a.canary) }

// allowLaunches lets as many of the missing runners start as the back-offs permit.
func (p *planner) allowLaunches(shortfall int) {
	if shortfall <= 0 && p.launching == 0 {
		p.registering = stageBackoff{}
	}
	if p.in.Hold || p.in.Drain {
		p.queues[LaneStart] = nil
		return
	}
	if !p.reached(p.creating.until) || !p.reached(p.quota.retryAt) {
		p.wakeAt(p.creating.until)
		p.wakeAt(p.quota.retryAt)
		p.queues[LaneStart] = nil
		return
	}
	if shortfall > 0 {
		p.wakeAt(p.registering.until)
		p.wakeAt(p.booting.until)
		if p.reached(p.registering.until) && p.reached(p.booting.until) {
			p.allowance.runners = shortfall
		}
	}
	// The queue holds the runners that are registered already, and wait for another try at their pods.
	registered := len(p.queues[LaneStart])
	free := max(p.launchWindow()-p.launching, 0)
	// A registered runner comes before a new one.
	p.queues[LaneStart] = p.queues[LaneStart][:min(registered, free)]
	p.allowance.runners = min(p.allowance.runners, max(free-registered, 0))
	// With nothing to start, a dry run tells whether a pod would be accepted.
	p.allowance.dryRun = p.dryRunDue() && shortfall <= 0 && registered+p.launching == 0
}

// launchWindow returns how many launches may be under way at once. Under a quota that grows as pods are accepted,
// so that few registrations are made in vain and a quota with room still fills quickly.
func (f *Fleet) launchWindow() int {
	switch {
	case f.probing():
		return 1
	case f.in.HasQuota && f.quota.met, f.quota.err != nil:
		return 1 + f.quota.accepted/2 // Room for one runner then costs no spare registration.
	case f.in.HasQuota:
		return firstWindow + f.quota.accepted
	}
	return math.MaxInt
}

// probing reports whether launches fail so that only one should be tried at a time.
func (f *Fleet) probing() bool {
	return f.registering.failures > 0 || f.creating.failures > 0 || f.booting.failures >= probeAfter
}

// launch makes a new runner, and returns its first task.
func (f *Fleet) launch(now time.Time) Task {
	f.allowance.runners--
	set := f.in.ScaleSetID
	if sets := f.allowance.retiringSets; len(sets) > 0 {
		set, f.allowance.retiringSets = sets[0], sets[1:]
	}
	r := f.newRunner(set, now)

	if f.booting.failures >= probeAfter {
		// A pod can take long to fail. The next probe must wait as if this one had failed already.
		f.booting.probes++
		attempts := max(f.booting.failures+1, probeAfter+f.booting.probes)
		f.booting.until = now.Add(f.delay(retryPolicy, attempts))
	}
	return f.startTask(r, f.in.TemplateHash, f.in.Identity, now)
}

// newRunner adds a runner under the next name.
func (f *Fleet) newRunner(set int64, now time.Time) *runner {
	number := f.names.next
	f.names.next++
	r := f.add(&runner{name: f.base.Runner(f.names.series, number), number: number, born: now, set: set})
	f.transition(r, v1alpha1.RunnerLaunching, "")
	return r
}

func (f *Fleet) startTask(r *runner, templateHash, identity string, now time.Time) Task {
	f.launching++
	r.templateHash, r.identity = templateHash, identity
	return f.task(Start, r, now)
}

// startDone takes the outcome of a Start. A runner whose pod was not created stays Launching, and is tried again.
func (f *Fleet) startDone(r *runner, t Task, o Outcome, now time.Time) {
	if o.Err != nil && o.Registration == (github.Registration{}) {
		f.registrationFailed(r, o.Err, now)
		return
	}
	if r.registration == registrationPossible {
		f.registering = stageBackoff{}
	}
	r.registration, r.id, r.jitConfig = registrationMade, o.Registration.ID, o.Registration.JITConfig
	r.secret.recordCreate(o.Secret)
	r.pod.recordCreate(o.Pod)
	switch {
	case o.Err == nil:
		r.jitConfig = ""
		if r.podAt.IsZero() {
			r.podAt = now
		}
		f.advance(r)
	case errors.Is(o.Err, ErrNameTaken):
		f.retire(r, v1alpha1.RetireNameTaken)
	case f.isCanary(r):
		f.retire(r, v1alpha1.RetirePodNotCreated) // Its retries would compete with those of runners that jobs need.
	}
	f.createDone(t, o.Err, now)
}

func (f *Fleet) registrationFailed(r *runner, err error, now time.Time) {
	f.retire(r, v1alpha1.RetireRegistrationFailed)
	r.registration = registrationGone
	if github.Uncertain(err) {
		r.registration = registrationInFlight
	}
	f.allowance.runners = 0
	f.backOff(&f.registering, err, r.born, now)
	if at := github.RetryAt(err); !at.IsZero() {
		f.registering.until = now.Add(min(at.Sub(now), retryPolicy.Max))
		f.rateLimit, f.rateLimitedUntil = err, f.registering.until.Add(f.timing.Grace/5)
	}
}

// createDone takes the API server's answer to the creation of a pod, or to a dry run of it.
func (f *Fleet) createDone(t Task, err error, now time.Time) {
	switch {
	case f.isCandidate(t.TemplateHash):
		f.canaryCreateDone(t, err, now)
	case t.TemplateHash != f.in.TemplateHash:
		// The answer is about a template that has been replaced since.
	case err == nil:
		f.creating = stageBackoff{}
		f.admission.hash, f.admission.recheckAt = t.TemplateHash, now.Add(f.jitter(recheckInterval))
		f.quotaAccepted()
	case fault.Is(err, v1alpha1.ReasonWaitingForQuota):
		// The pod is acceptable. Nothing announces the room that others free, so an idle set asks again soon.
		f.creating = stageBackoff{}
		f.admission.hash, f.admission.recheckAt = t.TemplateHash, now.Add(2*f.timing.Resync)
		f.quotaRefused(t, err, now)
		f.allowance.runners, f.queues[LaneStart] = 0, nil
	default:
		f.backOff(&f.creating, err, now, now)
		f.admission.hash = ""
		f.allowance.runners, f.queues[LaneStart] = 0, nil
	}
}
