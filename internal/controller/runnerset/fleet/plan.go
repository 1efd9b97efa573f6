package fleet

import (
	"cmp"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/scaleset/scaling"
)

// Input is what is wanted of a Fleet.
type Input struct {
	ScaleSetID int64
	// Retiring are replaced scale sets. They get runners for the jobs that they have, and no spare ones.
	Retiring []int64
	// TemplateHash identifies the pod template on which jobs start.
	TemplateHash string
	// Candidate identifies a template that is to be tried beside it, if any. CandidateHeld postpones that.
	Candidate     string
	CandidateHeld bool
	// Identity is a digest of the runners' service account, or empty if that is not known.
	Identity string
	// Hooks is true if the template runs jobs through the container hooks.
	Hooks bool
	// PolicyVersion changes when the namespace may have begun to refuse pods.
	PolicyVersion int64
	// HasQuota is true if the namespace has a ResourceQuota, full or not.
	HasQuota bool
	Bounds   scaling.Bounds
	// StartupTimeout and MaxIdleAge are zero for never.
	StartupTimeout, MaxIdleAge time.Duration
	// Owner is the UID of the RunnerSet, or empty if it is being deleted.
	Owner types.UID
	// Anchor is true if pods can be anchored: given their namespace as an owner, so that the garbage collector
	// spares them when their other owners are deleted.
	Anchor bool
	// Listening is true while the Listener's counts are up to date.
	Listening bool
	// Uncounted are the scale sets whose counts were left by an earlier process. No runner starts for those.
	Uncounted []int64
	// Replacements is how many registrations are booked, for a canary and for the successors of outdated runners.
	Replacements int
	Caches       Caches

	// Hold forbids new runners. Drain also removes those that have no job.
	Hold, Drain bool
	// GiveUp drops registrations that cannot be removed, once their pod cannot be running a job.
	GiveUp bool
	// Force ends running jobs.
	Force bool
}

// A Plan is a Fleet's state, once its tasks have been chosen.
type Plan struct {
	Counts v1alpha1.RunnerCounts
	// Blocked is why a job could not run now, and Unhealthy why some runner does not start.
	Blocked, Unhealthy error
	// Waiting is the quota or scheduling gate that runners wait for. It is no fault.
	Waiting error
	// Replaceable counts the outdated runners that stay in service until Input.Replacements lets them go,
	// and a canary that waits for the same.
	Replaceable int
	// Rollout is how far the trial of Input.Candidate has come, or nil.
	Rollout *v1alpha1.RunnerSetRolloutStatus
	// Full is true while GitHub has as many jobs for the set as its maximum allows.
	Full bool
	// Queued counts the jobs of the present scale set that wait for a runner.
	Queued int
	// Failures counts the runners in a row that failed before they took a job.
	Failures    int
	LastFailure *v1alpha1.RunnerFailure
	// Unproven is why the present template is not known to work yet.
	Unproven error

	// Reservations belong in the status. If NeedsNames is true, launches wait until they are stored, or soon will.
	Reservations []v1alpha1.NameRange
	NeedsNames   bool

	// AtRest is true while new counts from GitHub are not expected to differ, and nothing waits for them.
	AtRest bool
	// Empty is true if nothing of any runner is left.
	Empty bool
	// Unanchored is true if a pod that needs its namespace as an owner still lacks it.
	Unanchored bool
	// Abandoned are the runners whose registration was given up since the last Plan.
	Abandoned []string
	// Wake is when to plan again if nothing happens before, or zero.
	Wake time.Time
}

// A planner is one run of Plan.
type planner struct {
	*Fleet
	now, wake time.Time
	// crowded is true if demand goes unmet because runners that wait to be removed fill the maximum.
	crowded bool
	// unserved counts the jobs of the present scale set that no runner is known to have or to have had.
	unserved int
	// canary is the runner that tries the candidate. Without one, the next may wait for a booking or want a slot.
	canary                       *runner
	canaryUnbooked, canaryWanted bool
}

// reached reports whether t has come.
func (p *planner) reached(t time.Time) bool { return !p.now.Before(t) }

// wakeAt asks for another plan at t, unless t has come.
func (p *planner) wakeAt(t time.Time) {
	if t.After(p.now) && (p.wake.IsZero() || t.Before(p.wake)) {
		p.wake = t
	}
}

// Plan replaces the Fleet's waiting tasks with those that in calls for.
func (f *Fleet) Plan(in Input, now time.Time) Plan {
	if in.TemplateHash != f.in.TemplateHash || in.ScaleSetID != f.in.ScaleSetID {
		// The edit may have cured the failures, so it is tried at once.
		f.registering, f.creating, f.booting = stageBackoff{}, stageBackoff{}, stageBackoff{}
		f.connections.offlineSince, f.quota.retryAt = time.Time{}, time.Time{}
	}
	if in.Candidate != f.in.Candidate {
		f.trial = trial{}
	}
	if in.PolicyVersion != f.in.PolicyVersion {
		f.policyChanged(now)
	}
	f.in = in
	f.usedHooks = f.usedHooks || in.Hooks
	f.Pause()
	f.forgetRemoved(now)

	p := &planner{Fleet: f, now: now}
	p.expireExits()
	for _, r := range f.runners {
		// A pod of an older release records no identity, and is taken to have the first that is seen.
		if !f.isCanary(r) {
			r.identity = cmp.Or(r.identity, in.Identity)
		}
		if !r.removed(now) {
			p.checkLiveness(r)
		}
	}
	p.checkConnections()
	p.advanceTrial()
	p.scheduleAudit()
	target, shortfall := p.balance()
	replaceable := p.replaceOutdated()
	p.watchDemand()
	p.watchQuota(shortfall)
	shortfall = p.watchGates(shortfall)
	p.fillQueues()
	p.allowLaunches(shortfall)

	plan := p.report()
	plan.Counts.Desired = int32(target + oneIf(p.canary != nil || p.canaryWanted))
	plan.Reservations = f.reservations(f.allowance.launches())
	plan.NeedsNames = f.names.tooFewFor(f.allowance.launches())
	plan.Abandoned, f.abandoned = f.abandoned, nil
	plan.Replaceable = replaceable + oneIf(p.canaryUnbooked)
	plan.Rollout = p.trialStatus()
	plan.Unproven = p.unproven(replaceable > 0)
	plan.AtRest = p.atRest(plan.Counts)
	plan.Wake = p.wake
	return plan
}

// Pause drops the waiting tasks.
func (f *Fleet) Pause() {
	f.queues, f.allowance = [Lanes][]*runner{}, launchAllowance{}
}
