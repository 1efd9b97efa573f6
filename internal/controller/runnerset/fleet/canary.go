package fleet

import (
	"cmp"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
)

// A canary passes by taking a job, or by staying connected for a moment. It fails at its first fault, where
// another runner would be left to the kubelet's retries, because it takes up a place that a good runner could have.

// canaryTimeout stands in for a startupTimeout of never, since a trial must end.
const canaryTimeout = 10 * time.Minute

// judgeCanary passes or fails a runner of the candidate. If it is still in service, it becomes the plan's canary.
func (p *planner) judgeCanary(r *runner) {
	p.trial.passed = p.trial.passed || r.job.taken || p.provedConnected(r)
	if !r.available(p.now) || r.state == v1alpha1.RunnerRetiring {
		return
	}
	if !p.trial.passed && r.state != v1alpha1.RunnerLaunching && !r.calls.running {
		why, reason := p.canaryFault(r)
		if why != nil {
			p.trialFailed(why, p.now)
			p.retire(r, reason)
			return
		}
		p.watchCanary(r)
	}
	p.canary = r
}

// provedConnected reports whether GitHub has shown that r is connected, some time after its start.
func (p *planner) provedConnected(r *runner) bool {
	if !r.running(p.now) || r.state != v1alpha1.RunnerIdle || r.lookUps.at.Before(p.settledAt(r)) {
		return false
	}
	if r.lookUps.status != listedOnline && p.connections.trust != statusReliable {
		return p.countedAsIdle(r)
	}
	return r.lookUps.status == listedOnline
}

// settledAt is when a runner that crashes soon after its start would have done so.
func (f *Fleet) settledAt(r *runner) time.Time { return r.runningAt.Add(f.timing.Grace / 2) }

// countedAsIdle reports whether counts that are newer than r's start include every idle runner.
func (p *planner) countedAsIdle(r *runner) bool {
	stats := p.freshCountsOf(r.set)
	if stats == nil || !p.reached(r.runningAt.Add(2*p.timing.Resync)) {
		return false
	}
	idle := 0
	for _, other := range p.runners {
		idle += oneIf(other.set == r.set && other.available(p.now) && other.running(p.now))
	}
	return int(stats.IdleRunners) >= idle
}

// canaryFault returns why a canary with a pod has failed and the reason to retire it, or nil.
func (p *planner) canaryFault(r *runner) (*fault.Error, v1alpha1.RetireReason) {
	why := r.status.startError
	// A pod that waits for a node is normal while an autoscaler adds one.
	if why != nil && why.Reason != v1alpha1.ReasonUnschedulable {
		return why, v1alpha1.RetireFailed
	}
	timeout := cmp.Or(p.in.StartupTimeout, canaryTimeout)
	deadline := r.podAt.Add(timeout)
	p.wakeAt(deadline)
	switch {
	case r.status.gated() || !p.reached(deadline):
		return nil, ""
	case r.status.phase == phaseRunning:
		return neverConnectedError(timeout), v1alpha1.RetireNeverConnected
	}
	return cmp.Or(why, startupTimeoutError(timeout)), v1alpha1.RetireStartupTimeout
}

// watchCanary notes a gate that holds r, and has r looked up on GitHub once it runs.
func (p *planner) watchCanary(r *runner) {
	if r.status.gated() {
		p.trial.obstacle = cmp.Or(p.gateHolding(r), p.trial.obstacle)
	}
	if r.state == v1alpha1.RunnerIdle && r.calls.verifyAt.IsZero() {
		// The look-ups thin out, so that a canary that never connects costs about twenty.
		r.calls.verifyAt = p.now.Add(max(p.timing.Grace/2, p.now.Sub(r.runningAt)/4))
	}
}
