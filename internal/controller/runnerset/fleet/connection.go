package fleet

import (
	"cmp"
	"maps"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
)

// This file finds runners whose container runs but that are not connected to GitHub. Neither GitHub's count
// of idle runners nor its status of one is known to be right. So the count only ever spares a runner, and "offline"
// is believed once GitHub has called another runner online, or a job waits that the runner should have taken.

// A listedStatus is what a look-up said of a runner's connection.
type listedStatus int

const (
	listedWithoutStatus listedStatus = iota
	listedOnline
	listedOffline
)

// statusTrust is whether the status in GitHub's look-ups can be believed.
type statusTrust int

const (
	statusUntested statusTrust = iota
	// statusReliable means that GitHub has called a runner online.
	statusReliable
	// statusUnreliable means that GitHub called a runner offline that had a job, and has called none online.
	statusUnreliable
)

// A connectionCheck is what a whole set has learnt about its runners' connections.
type connectionCheck struct {
	trust statusTrust
	// offlineSince is when GitHub began to list late runners as offline, with nothing to confirm that.
	offlineSince time.Time
	// jobWaitsSince has each scale set in which jobs wait although a runner seems idle, and when that began.
	jobWaitsSince map[int64]time.Time
}

// distrustStatus notes that GitHub called a runner offline that had a job.
func (c *connectionCheck) distrustStatus() {
	if c.trust == statusUntested {
		c.trust, c.offlineSince = statusUnreliable, time.Time{}
	}
}

// checkConnections has the idle runners looked up that may not be connected.
func (p *planner) checkConnections() {
	maps.DeleteFunc(p.connections.jobWaitsSince, func(set int64, _ time.Time) bool { return !p.serves(set) })
	p.checkConnectionsIn(p.in.ScaleSetID)
	for _, set := range p.in.Retiring {
		p.checkConnectionsIn(set)
	}
}

func (p *planner) checkConnectionsIn(set int64) {
	waitsSince := p.connections.jobWaitsSince
	stats := p.freshCountsOf(set)
	if stats == nil {
		delete(waitsSince, set)
		return
	}
	var idle []*runner
	for _, r := range p.runners {
		if r.set == set && r.state == v1alpha1.RunnerIdle && r.available(p.now) && !p.isCanary(r) {
			idle = append(idle, r)
		}
	}
	passedOver := false
	if len(idle) > 0 && stats.AssignedJobs > stats.RunningJobs {
		waitsSince[set] = cmp.Or(waitsSince[set], p.now)
		deadline := waitsSince[set].Add(p.timing.Grace / 2)
		p.wakeAt(deadline)
		passedOver = p.reached(deadline)
	} else {
		delete(waitsSince, set)
	}
	for _, r := range idle {
		r.lookUps.connected = r.lookUps.connected || int(stats.IdleRunners) >= len(idle)
		p.checkConnection(r, passedOver)
	}
}

// checkConnection has one idle runner looked up if it is in doubt.
// passedOver is true if a job has waited for a while although runners are idle.
func (p *planner) checkConnection(r *runner, passedOver bool) {
	// While boots fail, a runner that connects and lasts a moment shows that the fault has ended.
	survived := false
	if p.booting.failures > 0 && p.current(r) {
		deadline := r.runningAt.Add(p.timing.Grace / 2)
		p.wakeAt(deadline)
		survived = p.reached(deadline)
	}
	p.wakeAt(r.podAt.Add(p.in.StartupTimeout))
	late := p.pastStartupTimeout(r, p.now)

	doubtful := late && passedOver
	if r.lookUps.connected {
		p.connections.offlineSince = time.Time{}
		if survived {
			p.booting.succeed(r.born)
		}
	} else {
		doubtful = doubtful || survived || late && !r.lookUps.inconclusive
	}
	if doubtful && r.calls.verifyAt.IsZero() && !r.calls.running {
		r.calls.verifyAt = r.lookUps.at.Add(p.lookUpInterval(passedOver))
	}
}

func (f *Fleet) pastStartupTimeout(r *runner, now time.Time) bool {
	return f.in.StartupTimeout > 0 && !r.status.gated() && !now.Before(r.podAt.Add(f.in.StartupTimeout))
}

// lookUpInterval spaces out the look-ups of a runner that stays in doubt.
func (f *Fleet) lookUpInterval(passedOver bool) time.Duration {
	if passedOver {
		return f.timing.Grace
	}
	return f.timing.Resync
}

// recordStatus takes what a look-up said of a runner's connection, which is nil if it said nothing.
func (f *Fleet) recordStatus(r *runner, online *bool) {
	switch {
	case online == nil:
		r.lookUps.status = listedWithoutStatus
	case *online:
		r.lookUps.status, r.lookUps.connected = listedOnline, true
		f.connections.trust = statusReliable
	default:
		r.lookUps.status = listedOffline
		if r.job.taken && !r.status.unreachable {
			f.connections.distrustStatus()
		}
	}
}

// auditConnection judges a runner that a look-up found registered, and that has no job.
func (f *Fleet) auditConnection(r *runner, now time.Time) {
	r.lookUps.at = now
	if !f.pastStartupTimeout(r, now) || r.lookUps.status == listedOnline {
		f.recordLookUp(r, false, now)
		return
	}
	c := &f.connections
	offline := r.lookUps.status == listedOffline
	_, passedOver := c.jobWaitsSince[r.set]
	proven := passedOver || offline && c.trust == statusReliable
	suspected := offline && c.trust == statusUntested && !r.lookUps.connected
	f.recordLookUp(r, proven || suspected, now)
	if !r.lookUps.confirmedBad() {
		r.lookUps.inconclusive = r.lookUps.bad == 0
		return
	}
	f.retireUnconnected(r, proven, now)
}

// retireUnconnected deals with a runner that two look-ups in a row have spoken against.
func (f *Fleet) retireUnconnected(r *runner, proven bool, now time.Time) {
	switch {
	case proven && r.lookUps.connected:
		// It did connect once, so the template is not at fault.
		f.retire(r, v1alpha1.RetireDisconnected)
	case proven:
		f.bootFailed(r, neverConnectedError(f.in.StartupTimeout), now)
		f.retire(r, v1alpha1.RetireNeverConnected)
	default:
		// One replacement may help and costs little. More would go on for ever if the status is always wrong.
		f.connections.offlineSince = cmp.Or(f.connections.offlineSince, now)
		r.lookUps.inconclusive = true
		if r.born.Before(f.connections.offlineSince) {
			f.retire(r, v1alpha1.RetireNeverConnected)
		}
	}
}

func neverConnectedError(timeout time.Duration) *fault.Error {
	return fault.New(v1alpha1.ReasonRunnerNeverConnected, "a runner did not connect to GitHub within %s: "+
		"see its log, and check the network policy, proxy and CA", timeout)
}

// offlineWarning returns the fault of runners that only GitHub's untested status speaks against, or nil.
func (f *Fleet) offlineWarning() error {
	if f.connections.offlineSince.IsZero() {
		return nil
	}
	return fault.New(v1alpha1.ReasonRunnerNeverConnected, "GitHub lists a runner as offline %s after its start, "+
		"and no job has shown yet whether that is true: see its log, and check the network policy, proxy and CA",
		f.in.StartupTimeout)
}
