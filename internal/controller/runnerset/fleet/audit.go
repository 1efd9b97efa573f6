package fleet

import (
	"cmp"
	"time"

	"k8s.io/utils/ptr"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/kube/backoff"
)

// An audit looks up each running or gated runner on GitHub. Messages can be lost, so nothing else would show
// that GitHub has forgotten a runner or ended its job.

// auditInterval is how often an audit runs although GitHub's counts give no cause.
const auditInterval = 10 * time.Minute

type auditSchedule struct {
	next time.Time
	// urgent is true while GitHub's counts disagree with the pods, and rounds counts the audits since that began.
	urgent bool
	rounds int
}

// lookUpEvidence is what GitHub's counts and look-ups have shown of one runner.
type lookUpEvidence struct {
	// status is from the latest look-up. at is when a look-up last found the runner registered and without a job.
	status listedStatus
	at     time.Time
	// bad counts the look-ups in a row that spoke against the runner: 0, 1 or 2.
	bad int
	// connected is true once GitHub has called the runner online, or has counted every idle runner.
	connected bool
	// inconclusive is true if the runner is late to connect, but a look-up proved nothing.
	// It is then left alone until an audit, or until a job waits.
	inconclusive bool
}

// confirmedBad reports whether two look-ups in a row spoke against the runner. One alone may be stale.
func (e *lookUpEvidence) confirmedBad() bool { return e.bad == 2 }

// auditSubjects returns the runners that should be registered, and whether there is cause to doubt that they are.
func (p *planner) auditSubjects() (subjects []*runner, doubt bool) {
	own, busy := map[int64]int{}, map[int64]int{}
	for _, r := range p.runners {
		if r.running(p.now) && (r.state == v1alpha1.RunnerIdle || r.state == v1alpha1.RunnerBusy) {
			subjects = append(subjects, r)
			own[r.set]++
			busy[r.set] += oneIf(r.state == v1alpha1.RunnerBusy)
		}
		// GitHub drops a registration that has been offline for a day. It may not count one that has yet to connect.
		if r.status.gated() && r.state == v1alpha1.RunnerPending {
			subjects = append(subjects, r)
		}
	}
	for set := range own {
		if stats := p.freshCountsOf(set); stats != nil {
			doubt = doubt || int(stats.RegisteredRunners) < own[set] || int(stats.RunningJobs) < busy[set]
		}
	}
	return subjects, doubt || p.in.Drain // No message comes during a drain.
}

func (p *planner) scheduleAudit() {
	subjects, doubt := p.auditSubjects()
	a := &p.audit
	switch {
	case len(subjects) == 0:
		*a = auditSchedule{}
		return
	case doubt && !a.urgent:
		*a = auditSchedule{urgent: true, next: p.now.Add(p.timing.Grace / 2)}
	case !doubt && (a.urgent || a.next.IsZero()):
		*a = auditSchedule{next: p.now.Add(p.jitter(auditInterval))}
	}
	if p.reached(a.next) {
		for _, r := range subjects {
			r.calls.verifyAt = cmp.Or(r.calls.verifyAt, p.now)
		}
		wait := auditInterval
		if a.urgent {
			a.rounds++
			wait = p.delay(backoff.Policy{First: p.timing.Grace, Max: 3 * p.timing.Resync}, a.rounds)
		}
		a.next = p.now.Add(wait)
	}
	p.wakeAt(a.next)
}

// verifyDone takes the outcome of a Verify.
func (f *Fleet) verifyDone(r *runner, o Outcome, now time.Time) {
	if o.Err != nil {
		f.queryFailed(r, o.Err, now)
		r.calls.failures++
		r.calls.verifyAt = now.Add(f.delay(retryPolicy, r.calls.failures))
		return
	}
	f.queryAnswered(r)
	r.calls.failures, r.calls.verifyAt = 0, time.Time{}
	if r.status.phase != phaseStarting {
		f.recordStatus(r, o.Online) // Before its start a runner is rightly offline.
	}
	switch {
	case r.state == v1alpha1.RunnerFinishing || r.outOfService():
	case r.job.taken:
		f.auditBusy(r, o, now)
	case ptr.Deref(o.Busy, false):
		f.tookJob(r, now) // The message was lost.
	case o.Found:
		f.auditConnection(r, now)
	default:
		f.recordLookUp(r, true, now)
		if r.lookUps.confirmedBad() {
			f.retire(r, v1alpha1.RetireUnregistered)
		}
	}
}

// recordLookUp counts a look-up for or against r. After a first bad one it arranges for a second.
func (f *Fleet) recordLookUp(r *runner, bad bool, now time.Time) {
	switch {
	case !bad:
		r.lookUps.bad = 0
	case r.lookUps.bad == 1:
		r.lookUps.bad = 2
	default:
		r.lookUps.bad = 1
		r.calls.verifyAt = now.Add(f.timing.Grace)
	}
}

// auditBusy finds a runner whose job has ended with no message. GitHub's counts alone never retire it.
func (f *Fleet) auditBusy(r *runner, o Outcome, now time.Time) {
	if o.SetMissing {
		f.transition(r, v1alpha1.RunnerStranded, "")
		return
	}
	busy := f.busyIn(r.set, now)
	coversAll := func(counts *v1alpha1.Statistics) bool { return counts != nil && int(counts.RunningJobs) >= busy }
	jobRuns := ptr.Deref(o.Busy, false) || coversAll(o.Counts) || coversAll(f.freshCountsOf(r.set))
	// The counts cannot say whose jobs they are, and a runner on a dead node will never exit to settle it.
	lost := !o.Found && (r.status.unreachable || r.slowToStop(now))
	f.recordLookUp(r, lost || !jobRuns, now)
	if r.lookUps.confirmedBad() {
		r.job.doneAt = now
		f.advance(r)
	}
}

func (f *Fleet) busyIn(set int64, now time.Time) (n int) {
	for _, r := range f.runners {
		n += oneIf(r.set == set && r.hasJob(now))
	}
	return n
}
