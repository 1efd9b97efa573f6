package fleet

import (
	"cmp"
	"slices"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
)

const (
	// holdRegistration is how long a registration waits for the API server to accept its pod.
	holdRegistration = 30 * time.Minute
	// cacheLag is how long a pod that was created may stay out of the cache.
	cacheLag = time.Minute
	// lingerGraces, times Timing.Grace, is how long a runner may go on running after GitHub has ended its job.
	// Its worker may still be busy then, and no refusal protects it any more.
	lingerGraces = 12
)

// An expiry says that a runner must retire at some time, unless its state changes first.
// The zero time means at once, and an empty reason never.
type expiry struct {
	reason v1alpha1.RetireReason
	at     time.Time
}

// checkLiveness retires r if it must go for a reason of its own.
func (p *planner) checkLiveness(r *runner) {
	p.wakeAt(r.status.deadline)
	p.wakeAt(r.stopBy)
	if r.calls.running || r.outOfService() {
		return
	}
	e := p.expiryOf(r, p.now)
	if e.reason == "" {
		return
	}
	if !p.reached(e.at) {
		p.wakeAt(e.at)
		return
	}
	if e.reason == v1alpha1.RetireStartupTimeout {
		p.bootFailed(r, cmp.Or(r.status.startError, startupTimeoutError(p.in.StartupTimeout)), p.now)
	}
	if r.job.open() && r.state != v1alpha1.RunnerLaunching {
		p.expectReport(r, p.now)
	}
	p.retire(r, e.reason)
}

// expiryOf returns when and why a runner that is in service must go.
func (f *Fleet) expiryOf(r *runner, now time.Time) expiry {
	switch {
	case r.state == v1alpha1.RunnerLaunching:
		return f.launchExpiry(r)
	case f.in.Caches.Unusable.Has(r.name) && !r.job.taken && r.status.phase != phaseEnded:
		return expiry{reason: v1alpha1.RetireCacheUnusable}
	case !r.live(now):
		return expiry{reason: r.endReason()}
	case f.in.Force:
		return expiry{reason: v1alpha1.RetireDrainTimeout}
	case r.registration == registrationGone:
		return expiry{reason: v1alpha1.RetireUnregistered}
	case r.state == v1alpha1.RunnerFinishing:
		return f.finishingExpiry(r)
	case r.job.taken:
		return expiry{}
	}
	return f.joblessExpiry(r, now)
}

// finishingExpiry is the expiry of a live runner whose job has ended.
// If the job does still run, GitHub will refuse the runner's removal.
func (f *Fleet) finishingExpiry(r *runner) expiry {
	switch {
	case r.status.unreachable:
		return expiry{reason: v1alpha1.RetireNodeUnreachable}
	case r.status.terminating():
		return expiry{v1alpha1.RetirePodDeleted, r.stopBy}
	}
	return expiry{v1alpha1.RetireHung, r.job.doneAt.Add(lingerGraces * f.timing.Grace)}
}

func (f *Fleet) launchExpiry(r *runner) expiry {
	if reason := f.unwantedReason(r); reason != "" {
		return expiry{reason: reason}
	}
	if !f.current(r) {
		return expiry{reason: v1alpha1.RetireOutdated}
	}
	if r.secret.gone {
		return expiry{reason: v1alpha1.RetireSecretDeleted}
	}
	return expiry{v1alpha1.RetirePodNotCreated, r.born.Add(holdRegistration)}
}

// joblessExpiry is the expiry of a live runner that is Pending or Idle.
// One that is only outdated is left to outdated.go.
func (f *Fleet) joblessExpiry(r *runner, now time.Time) expiry {
	if reason := f.unwantedReason(r); reason != "" {
		return expiry{reason: reason}
	}
	switch {
	case r.pod.deleted:
		return expiry{reason: v1alpha1.RetirePodDeleted}
	case r.status.unreachable:
		return expiry{reason: v1alpha1.RetireNodeUnreachable}
	case r.state == v1alpha1.RunnerIdle:
		return expiryAfter(v1alpha1.RetireMaxIdleAge, r.runningAt, f.in.MaxIdleAge)
	case !r.secret.exists():
		return expiry{reason: v1alpha1.RetireSecretDeleted}
	case r.status.gated():
		return expiry{}
	}
	timeout := expiryAfter(v1alpha1.RetireStartupTimeout, r.podAt, f.in.StartupTimeout)
	if r.pod.seen {
		return timeout
	}
	// A pod that never shows in the cache was deleted before the watch could report it.
	unseen := expiryAfter(v1alpha1.RetirePodDeleted, r.podAt, cacheLag)
	if timeout.reason != "" && timeout.at.Before(unseen.at) && now.Before(unseen.at) {
		return timeout
	}
	return unseen
}

// expiryAfter returns the expiry for a limit, of which zero means never.
func expiryAfter(reason v1alpha1.RetireReason, start time.Time, limit time.Duration) expiry {
	if limit <= 0 {
		return expiry{}
	}
	return expiry{reason, start.Add(limit)}
}

// unwantedReason returns why the set has no more use for a runner without a job, or "".
func (f *Fleet) unwantedReason(r *runner) v1alpha1.RetireReason {
	switch {
	case f.in.Drain:
		return v1alpha1.RetireDraining
	case !f.serves(r.set):
		return v1alpha1.RetireScaleSetChanged
	}
	return ""
}

// endReason returns why a runner is no longer live.
func (r *runner) endReason() v1alpha1.RetireReason {
	switch {
	case r.pod.uid == "":
		return v1alpha1.RetireOrphaned
	case r.state == v1alpha1.RunnerFinishing:
		return v1alpha1.RetireJobFinished
	case r.status.cacheFailed:
		return v1alpha1.RetireCacheUnusable
	case r.status.phase != phaseEnded || r.status.terminating():
		return v1alpha1.RetirePodDeleted
	case r.status.startError == nil && r.job.taken:
		return v1alpha1.RetireJobFinished
	case r.status.startError == nil:
		return v1alpha1.RetireExited
	case r.job.taken:
		return v1alpha1.RetireJobInterrupted
	}
	return v1alpha1.RetireFailed
}

func startupTimeoutError(timeout time.Duration) *fault.Error {
	return fault.New(v1alpha1.ReasonStartupTimeout, "a runner's pod did not start within %s: "+
		"see its events for a volume or sidecar that hangs, or raise startupTimeout", timeout)
}

// A cleanExit is a runner that exited with code 0 before any message said that its job had ended.
type cleanExit struct {
	at, born     time.Time
	set          int64
	templateHash string
	// explained is true if the runner had a job, or if nobody was listening who could have said so.
	explained bool
	// registered is true if GitHub still knew the runner afterwards. It forgets one that has run a job.
	registered bool
}

// containerEnded records what the end of a runner's container says about the set. The next plan retires the runner.
func (f *Fleet) containerEnded(r *runner, now time.Time) {
	switch {
	case r.job.reportedDone || r.state == v1alpha1.RunnerRetiring || r.pod.deleted:
		// The end was expected.
	case r.status.cacheFailed:
		// Its successor starts without that volume, and need not wait.
	case r.status.startError == nil:
		explained := r.job.taken || !f.in.Listening || !f.current(r) && !f.isCanary(r)
		f.exits[r.name] = &cleanExit{at: now, born: r.born, set: r.set, templateHash: r.templateHash, explained: explained}
	case !r.job.taken:
		f.bootFailed(r, r.status.startError, now)
	}
}

var errExitedWithoutJob = fault.New(v1alpha1.ReasonRunnerFailed,
	"the runner exited with code 0 without taking a job: check that its command starts the runner, "+
		"that it can reach GitHub, and that its image is current, since a runner before 2.333.0 also exits so "+
		"when GitHub rejects its version")

// expireExits counts a clean exit that no message explains as a failure, because the runner's launcher exits
// with 0 after most fatal errors. Messages get lost, so GitHub must also have kept its registration.
func (p *planner) expireExits() {
	var failed []string
	for name, e := range p.exits {
		deadline := e.at.Add(p.timing.Grace / 2)
		switch {
		case !p.reached(deadline):
			p.wakeAt(deadline)
		case !e.explained && e.registered && p.in.Listening:
			failed = append(failed, name)
		default:
			delete(p.exits, name)
		}
	}
	slices.Sort(failed)
	for _, name := range failed {
		switch e := p.exits[name]; {
		case p.isCandidate(e.templateHash):
			p.trialFailed(errExitedWithoutJob, p.now)
		case e.templateHash == p.in.TemplateHash:
			p.recordBootFailure(name, e.born, errExitedWithoutJob, p.now)
		}
		delete(p.exits, name)
	}
}
