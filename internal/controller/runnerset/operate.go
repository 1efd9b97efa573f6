package runnerset

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/listener/poll"
	"github.com/provider-gha/provider-gha/internal/controller/ownership"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/volumes"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/kube/apply"
	"github.com/provider-gha/provider-gha/internal/kube/backoff"
	"github.com/provider-gha/provider-gha/internal/metrics"
	"github.com/provider-gha/provider-gha/internal/scaleset/scaling"
)

const defaultStartupTimeout = 10 * time.Minute

var errDraining = fault.New(v1alpha1.ReasonDraining,
	"the runners are winding down: running jobs finish, and no new one starts")

// A mode is what a RunnerSet's runners are operated for.
type mode int

const (
	serveJobs mode = iota
	// drainForGood removes every runner once it has no job, and then the RunnerSet.
	drainForGood
)

// operate has the fleet plan, starts the plan's tasks and writes the status.
func (c *reconcileState) operate(ctx context.Context, m mode) error {
	access := c.connect(ctx, c.rs, c.owner)
	listener, err := c.findListener(ctx)
	if err != nil {
		return err
	}
	c.rollout = chooseTemplates(c.set.spec, c.set.status.stored(c.rs), access.lastGoodForbidden)
	in, halt := c.fleetInput(access, listener)
	if !in.Hold && m == serveJobs {
		c.refreshIdentity(ctx)
	}
	in.Identity = c.set.identity.digest
	if m == drainForGood {
		in, halt = c.drainInput(in), errDraining
	}
	settings, err := c.cacheSettings(ctx, m)
	if err != nil {
		return err
	}
	plan, err := c.plan(access, in, listener, settings)
	if err != nil {
		return err
	}

	c.wakeAt(plan.Wake)
	c.set.atRest.Store(plan.AtRest)
	c.set.recordTarget(in, plan.Counts)
	if len(plan.Abandoned) > 0 {
		ownership.ReportLeft(ctx, c.kube, c.Log, c.rs, abandonedError(plan.Abandoned, c.rs.Spec.URL))
	}
	if m == drainForGood && plan.Empty {
		return c.finishDrain(ctx)
	}
	if c.handingOver && !plan.Unanchored {
		return c.removeFinalizer(ctx)
	}
	c.followUp(access, plan, halt)
	return c.reportPlan(ctx, in, plan, halt)
}

// followUp does what a set that stays needs beside its plan.
func (c *reconcileState) followUp(access access, plan fleet.Plan, halt error) {
	c.publishMetrics(access, plan)
	c.watchVersion(access)
	if halt == nil {
		c.logPanic(c.set, c.startRerun(access))
	}
	if halt != nil || !plan.Empty || plan.Blocked != nil || plan.Replaceable > 0 {
		c.wakeAt(c.now.Add(backoff.Jitter(c.Timing.Resync / 2))) // Nothing announces a new credential.
	}
}

// publishMetrics needs a way to GitHub, whose scope is among the labels.
func (c *reconcileState) publishMetrics(access access, plan fleet.Plan) {
	if access.github == nil {
		return
	}
	id := metrics.Identity{
		Name: c.rs.Name, Namespace: c.rs.Namespace, ScaleSet: c.rs.Spec.ScaleSetName, Scope: access.scope,
	}
	c.set.metrics.SetRunners(id, plan.Counts, plan.Failures)
	c.set.jobs.slot.PublishRecords(id, &c.set.jobs.counters)
	c.publishCacheMetrics(id)
}

// fleetInput works out what the fleet should do, and why it must start no runners, if so. The Listener may be nil.
func (c *reconcileState) fleetInput(access access, listener *v1alpha1.Listener) (in fleet.Input, halt error) {
	if c.rs.DeletionTimestamp == nil {
		in.Owner = c.rs.UID
	}
	in.Anchor = len(anchorOf(c.rs)) > 0
	in.Listening = listener != nil && listener.Status.GetCondition(xpv2.TypeReady).Status == corev1.ConditionTrue
	in.Uncounted = uncountedSets(listener)
	in.Listening = in.Listening && !poll.Inherited(listener.Status.ListenerReport)
	in.Hooks, in.PolicyVersion = usesHooks(c.rs), c.set.policyVersion.Load()
	in.HasQuota = c.hasQuota(c.rs.Namespace)
	if c.owner != nil {
		halt = c.owner.Halt()
		if halt == nil {
			halt = access.err
		}
		// A set that has lost the right to its config or to its scale set keeps only the running jobs.
		in.Drain = access.revoked() || fault.Is(halt, v1alpha1.ReasonScaleSetConflict)
	}
	in.Hold = halt != nil
	if s := c.set.spec; s != nil {
		in.ScaleSetID, in.TemplateHash = s.ScaleSetID, c.rollout.serving.Hash
		if c.rollout.candidate != nil {
			in.Candidate, in.CandidateHeld = c.rollout.candidate.Hash, s.Rollout.Held
		}
		in.StartupTimeout, in.MaxIdleAge = s.StartupTimeout.Or(defaultStartupTimeout), s.MaxIdleAge.Or(0)
		in.Bounds = scaling.At(scaling.Capped(s.Scaling, access.maxRunners), c.now)
		c.wakeAt(scaling.NextChange(s.Scaling, c.now))
	}
	return in, halt
}

// uncountedSets returns the scale sets whose counts an earlier process left in the Listener, which may be nil.
func uncountedSets(listener *v1alpha1.Listener) (sets []int64) {
	if listener == nil {
		return nil
	}
	reports := append(slices.Collect(maps.Values(listener.Status.Retiring)), listener.Status.ListenerReport)
	for _, report := range reports {
		if report.Statistics != nil && poll.Inherited(report) {
			sets = append(sets, report.Statistics.ScaleSetID)
		}
	}
	return sets
}

// drainInput changes the input for a final drain. As its deadlines pass, it sets GiveUp and Force.
func (c *reconcileState) drainInput(in fleet.Input) fleet.Input {
	in.Drain, in.Listening = true, false
	started := c.set.status.startDrain(c.rs, c.now)

	giveUpAt := started.Add(c.CleanupTimeout)
	c.wakeAt(giveUpAt)
	in.GiveUp = c.reached(giveUpAt)

	timeout := c.rs.Spec.DrainTimeout
	if c.owner != nil {
		timeout = c.owner.Spec.DrainTimeout // It can still be edited during the deletion.
	}
	if timeout != "" {
		forceAt := started.Add(timeout.Or(0))
		c.wakeAt(forceAt)
		in.Force = c.reached(forceAt)
	}
	return in
}

func (c *reconcileState) newExecutor(access access) *Executor {
	x := &Executor{
		Kube: c.kube, Live: c.live, Workflows: c.workflows,
		GitHub: access.github, GitHubErr: access.err,
		RunnerSet: c.rs, Spec: c.set.spec, throttle: c.set.throttle, keepEvidence: c.set.keepEvidence,
		claimCache: c.set.cache.Claim,
	}
	if c.owner != nil {
		x.ScaleSet = c.owner.Owner()
	}
	return x
}

// plan has the fleet decide, starts its tasks, and notes which retiring scale sets have drained.
func (c *reconcileState) plan(
	access access, in fleet.Input, listener *v1alpha1.Listener, cache volumes.Settings,
) (plan fleet.Plan, err error) {
	var jobless []int64
	if c.owner != nil {
		in.Retiring, jobless = sortRetiringSets(c.owner.Observed.RetiringIDs, in.ScaleSetID, listener)
	}
	s := c.set
	err = s.withLock(func() {
		now := time.Now()
		if listener != nil {
			s.listenerUID = listener.UID
			s.hear(listener, now)
		}
		in.Caches = c.updateCache(cache, access)
		s.executor = c.newExecutor(access)
		plan = s.fleet.Plan(in, now)
		if plan.Replaceable > 0 && access.github != nil {
			// What the budget has no room for is asked for again with the next periodic plan.
			in.Replacements = access.github.BookReplacements(in.ScaleSetID, plan.Replaceable)
		}
		if in.Replacements > 0 {
			plan = s.fleet.Plan(in, now)
		}
		c.recordJobs(plan.Empty && s.status.drainStartedAt != nil)
		if plan.NeedsNames || s.fleet.Waiting(fleet.LaneStart) > 0 {
			s.throttle.announce()
		}
		c.dispatch(s)
		c.drained = drained(jobless, func(set int64) bool { return s.fleet.HasRunnersIn(set, now) })
	})
	return plan, err
}

// findListener returns the Listener that the ScaleSet wrote, or nil.
func (c *reconcileState) findListener(ctx context.Context) (*v1alpha1.Listener, error) {
	s := c.set
	if s.listenerKey.Name != "" {
		// Only its status is read, so an edit of its spec since it was found does not matter.
		known := &v1alpha1.Listener{}
		err := c.kube.Get(ctx, s.listenerKey, known, client.UnsafeDisableDeepCopy)
		if err == nil && known.UID == s.listenerUID {
			return known, nil
		}
	}
	var list v1alpha1.ListenerList
	if err := c.kube.List(ctx, &list, apply.OwnedBy(s.owner.UID), client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("cannot list Listeners: %w", err)
	}
	for i := range list.Items {
		l := &list.Items[i]
		if c.owner != nil && c.trustsListener(c.owner, l) {
			s.listenerKey = client.ObjectKeyFromObject(l)
			return l, nil
		}
	}
	return nil, nil
}

func abandonedError(runners []string, url string) error {
	const named = 10
	list := strings.Join(runners[:min(len(runners), named)], ", ")
	if len(runners) > named {
		list += fmt.Sprintf(" and %d more", len(runners)-named)
	}
	return fmt.Errorf("cannot deregister runners %s from %s; GitHub removes them after a day offline", list, url)
}

// finishDrain deletes a RunnerSet that has no runners left. The deletion brings another reconcile, which lets it go.
func (c *reconcileState) finishDrain(ctx context.Context) error {
	if c.rs.DeletionTimestamp == nil {
		return deleteExactly(ctx, c.kube, c.rs.DeepCopy())
	}
	return c.removeFinalizer(ctx)
}
