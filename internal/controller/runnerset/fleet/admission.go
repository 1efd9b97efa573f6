package fleet

import (
	"cmp"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
)

// A set that has nothing to start finds out by dry runs whether the API server would accept a runner.
// Each passes through all the cluster's admission webhooks, so they are made when something has changed,
// and otherwise seldom.

// recheckInterval is how long a policy that the provider cannot watch may go unnoticed.
const recheckInterval = 10 * time.Minute

// An admission is what is known of the API server's consent to new runners.
type admission struct {
	// hash identifies the template of which a pod was last accepted, and recheckAt is when that is too long ago.
	hash      string
	recheckAt time.Time
	// policyDueAt is when a dry run is owed for a change of policy, or zero.
	policyDueAt time.Time
}

// policyChanged asks for a dry run, once the API server's own caches have had a moment to show the change.
func (f *Fleet) policyChanged(now time.Time) {
	f.admission.policyDueAt = cmp.Or(f.admission.policyDueAt, now.Add(f.timing.Grace/5))
	f.roomMayAppear(now)
	if fault.Is(f.trial.failure, v1alpha1.ReasonPodRefused) {
		f.retryTrialSoon(now)
	}
}

// dryRunDue reports whether a job could need a pod that the API server may not accept.
func (p *planner) dryRunDue() bool {
	if !p.in.Listening || p.in.Bounds.Max == 0 {
		return false
	}
	a := &p.admission
	if a.hash != p.in.TemplateHash {
		return true
	}
	due := cmp.Or(a.policyDueAt, a.recheckAt)
	p.wakeAt(due)
	return p.reached(due)
}

// dryRunTask returns the dry run of the present template.
func (f *Fleet) dryRunTask(now time.Time) Task {
	f.allowance.dryRun = false
	if !now.Before(f.admission.policyDueAt) {
		f.admission.policyDueAt = time.Time{}
	}
	return f.dryRunOf(f.in.TemplateHash, f.in.Identity)
}

// dryRunOf borrows the next name, without using it up.
func (f *Fleet) dryRunOf(templateHash, identity string) Task {
	f.launching++
	name := f.base.Runner(f.names.series, f.names.next)
	return Task{Action: DryRun, Name: name, Set: f.in.ScaleSetID, Identity: identity, TemplateHash: templateHash}
}

// dryRunDone takes the outcome of a DryRun.
func (f *Fleet) dryRunDone(t Task, o Outcome, now time.Time) {
	f.usesGates = f.usesGates || o.Gated
	f.createDone(t, o.Err, now)
}
