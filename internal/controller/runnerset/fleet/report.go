package fleet

import (
	"fmt"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
)

const (
	// blockAfter is the number of failures in a row after which the set is reported as blocked.
	blockAfter = 3
	// forgetFailuresAfter is how long failed boots are held against a set that has no runner to disprove them.
	forgetFailuresAfter = 5 * time.Minute
)

// report returns the counts and the faults.
func (p *planner) report() Plan {
	plan := Plan{Empty: true}
	var stuck *runner
	for _, r := range p.runners {
		if r.removed(p.now) {
			continue
		}
		plan.Empty = false
		plan.Unanchored = plan.Unanchored || p.lacksAnchor(r) && p.needsMarks(r)
		p.tally(&plan.Counts, r)
		// The oldest is reported, so that the message stays the same.
		if p.stuck(r) && (stuck == nil || r.born.Before(stuck.born)) {
			stuck = r
		}
	}
	if plan.Counts.Pending+plan.Counts.Idle == 0 {
		p.forgetFailures()
	}

	p.wakeAt(p.rateLimitedUntil)
	plan.Blocked = p.blocked()
	plan.Unhealthy = p.unhealthy(plan.Blocked)
	if stuck != nil {
		plan.Unhealthy = stuck.status.startError
		// A pod that waits for a node is normal while an autoscaler adds one.
		if stuck.status.startError.Reason != v1alpha1.ReasonUnschedulable {
			plan.Blocked = stuck.status.startError
		}
	}
	plan.Waiting = p.waiting()
	plan.Full = p.full.on && !p.undelivered.on
	plan.Queued = max(p.unserved, 0)
	plan.Failures, plan.LastFailure = p.booting.failures, p.lastFailure
	return plan
}

// stuck reports whether r's pod is of the present template, and waits because of a fault.
func (p *planner) stuck(r *runner) bool {
	return r.status.startError != nil && r.available(p.now) && p.current(r)
}

// forgetFailures lets old failures lapse in a set that has no runner with which to disprove them.
func (p *planner) forgetFailures() {
	if p.booting.failures > 0 {
		deadline := p.booting.failedAt.Add(forgetFailuresAfter)
		p.wakeAt(deadline)
		if p.reached(deadline) {
			p.booting = stageBackoff{}
		}
	}
	if p.in.Bounds.Min == 0 {
		p.connections.offlineSince = time.Time{}
	}
}

func (p *planner) tally(c *v1alpha1.RunnerCounts, r *runner) {
	c.Current += int32(oneIf(r.holdsSlot(p.now)))
	if r.state != v1alpha1.RunnerLaunching && !r.live(p.now) {
		return
	}
	c.Outdated += int32(oneIf(!p.current(r) && !p.isCanary(r)))
	// A Retiring runner is counted by what it does, since it can take or keep a job until it is deregistered.
	switch {
	case r.job.taken:
		c.Busy++ // Also after its job is said to have ended: until it exits, a deletion waits for it.
	case r.registration == registrationGone || r.status.unreachable:
	case r.status.phase == phaseRunning:
		c.Idle++
	default:
		c.Pending++
	}
}

// blocked returns the fault of the earliest stage that keeps a job from running, or nil.
func (p *planner) blocked() error {
	if !p.reached(p.rateLimitedUntil) {
		return p.rateLimit
	}
	if err := p.registering.errAfter(blockAfter); err != nil {
		return err
	}
	createAfter := probeAfter
	if fault.Is(p.creating.err, v1alpha1.ReasonPodRefused) {
		createAfter = 1
	}
	if err := p.creating.errAfter(createAfter); err != nil {
		return err
	}
	bootAfter := blockAfter
	if !fault.Is(p.booting.err, v1alpha1.ReasonRunnerFailed) {
		bootAfter = 1 // A rejected version and a missed deadline are no accidents.
	}
	if err := p.booting.errAfter(bootAfter); err != nil {
		return err
	}
	if err := p.querying.errAfter(blockAfter); err != nil && p.crowded {
		return fmt.Errorf("maxRunners is reached by runners that cannot be deregistered: %w", err)
	}
	return nil
}

// unhealthy returns why some runner does not start or work as it should, or nil.
func (p *planner) unhealthy(blocked error) error {
	if blocked != nil {
		return blocked
	}
	if err := p.booting.errAfter(probeAfter); err != nil {
		return err
	}
	if err := p.markWarning(); err != nil {
		return err
	}
	if p.undelivered.on {
		return errJobsNotDelivered
	}
	return p.offlineWarning()
}
