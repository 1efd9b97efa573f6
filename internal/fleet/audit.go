package fleet

import (
	"cmp"
	"slices"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/backoff"
	"github.com/provider-gha/provider-gha/internal/fault"
)

// auditInterval is how often registrations are looked up although GitHub's counts give no cause.
const auditInterval = 10 * time.Minute

// trustedGuesses is how often the search for silent runners passes over those that were seen to connect.
const trustedGuesses = 2

// An audit compares running pods with GitHub's registrations, since messages can be lost.
type audit struct {
	next time.Time
	// rounds counts the audits since the counts began to disagree.
	rounds   int
	doubting bool
}

// auditees returns the runners that should be registered, and whether GitHub's counts cast doubt on that.
func (p *pass) auditees() (subjects []*runner, doubt bool) {
	busy := 0
	for _, r := range p.runners {
		if r.running(p.now) && !r.retiring && r.doneAt.IsZero() && !r.stranded {
			subjects = append(subjects, r)
			busy += count(r.busy)
		}
	}
	if stats := p.demand(); stats != nil && p.in.Listening {
		doubt = int(stats.RegisteredRunners) < len(subjects) || int(stats.RunningJobs) < busy
	}
	return subjects, doubt || p.in.Drain // No message comes during a drain.
}

func (p *pass) scheduleAudit() {
	subjects, doubt := p.auditees()
	a := &p.audit
	if len(subjects) == 0 {
		*a = audit{}
		return
	}
	switch {
	case doubt && !a.doubting:
		*a = audit{doubting: true, next: p.now.Add(p.timing.Grace / 2)}
	case !doubt && (a.doubting || a.next.IsZero()):
		*a = audit{next: p.now.Add(backoff.Jitter(auditInterval))}
	}
	if !p.due(a.next) {
		return
	}
	for _, r := range subjects {
		r.verifyAt = cmp.Or(r.verifyAt, p.now)
	}
	wait := auditInterval
	if a.doubting {
		a.rounds++
		wait = backoff.Policy{First: p.timing.Grace, Max: 3 * p.timing.Resync}.Delay(a.rounds)
	}
	a.next = p.now.Add(wait)
	p.due(a.next)
}

// verified takes the result of a look-up. A runner is given up on the second bad result in a row.
func (f *Fleet) verified(r *runner, o Outcome, now time.Time) {
	if o.Err != nil {
		r.failures++
		r.verifyAt = now.Add(pace.Delay(r.failures))
		return
	}
	r.failures, r.verifyAt = 0, time.Time{}
	bad := !o.Found
	if r.busy {
		// A job may outlive its registration, so GitHub must also count too few jobs.
		r.stranded = o.SetMissing
		bad = o.Counts != nil && (o.Counts.RunningJobs == 0 || !o.Found && int(o.Counts.RunningJobs) < f.busyIn(r.set, now))
	}
	switch {
	case bad && r.suspect:
		r.retiring, r.broken, r.doneAt = true, true, now
	case bad:
		r.verifyAt = now.Add(f.timing.Grace)
	}
	r.suspect = bad && !r.suspect
}

func (f *Fleet) busyIn(set int64, now time.Time) (n int) {
	for _, r := range f.runners {
		n += count(r.set == set && r.hasJob(now))
	}
	return n
}

// findSilent retires runners that run but never connected. GitHub does not say which they are, only how
// many are idle; a wrong guess costs an idle runner, and the next guess follows.
func (p *pass) findSilent() {
	stats := p.demand()
	var idle, late []*runner
	for _, r := range p.runners {
		if r.available(p.now) && r.state.phase == phaseRunning && !r.retiring {
			idle = append(idle, r)
		}
	}
	if stats == nil || !p.in.Listening {
		p.silentSince = time.Time{}
		return
	}
	for _, r := range idle {
		p.credit(r, int(stats.IdleRunners) >= len(idle))
		if p.in.StartupTimeout > 0 && p.due(r.podAt.Add(p.in.StartupTimeout)) {
			late = append(late, r)
		}
	}
	p.retireSilent(late, len(late)-int(stats.IdleRunners))
}

// credit takes an idle runner for connected if GitHub counts them all. Once it has lasted, that disproves earlier failures.
func (p *pass) credit(r *runner, allCounted bool) {
	if allCounted && !r.connected {
		r.connected, p.guesses = true, 0
	}
	if p.booting.failures > 0 && r.connected && p.current(r) && p.due(r.runningAt.Add(p.timing.Grace/2)) {
		p.booting.clearBy(r.born)
	}
}

func (p *pass) retireSilent(late []*runner, silent int) {
	if !p.lasted(silent > 0, &p.silentSince, p.timing.Resync+p.timing.Grace) {
		return
	}
	p.silentSince = time.Time{}
	// The oldest goes first, so that no replacement shields it. One that seemed connected is spared only
	// at first: it may have lost its connection.
	p.guesses++
	spared := func(r *runner) int { return count(r.connected && p.guesses <= trustedGuesses) }
	slices.SortFunc(late, func(a, b *runner) int { return cmp.Or(cmp.Compare(spared(a), spared(b)), a.born.Compare(b.born)) })
	for _, r := range late[:silent] {
		r.retiring, r.broken = true, true
		if !r.connected {
			p.failed(r, fault.New(v1alpha1.ReasonRunnerNeverConnected,
				"a runner did not connect to GitHub within %s: see its log, and check the network policy, proxy and CA", p.in.StartupTimeout), p.now)
		}
	}
}
