package runnerset

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/errors"
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/listener/poll"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/kube/object"
	"github.com/provider-gha/provider-gha/internal/scaleset/scaling"
)

// countsDelay gathers changes of the counts, which come several times for each job, into one write.
const countsDelay = 2 * time.Second

// A statusWriter remembers the latest write, which the cache may not show yet.
type statusWriter struct {
	written *v1alpha1.RunnerSetStatus
	uid     types.UID
	version string
	// dirtyAt is when the counts began to differ from those that are stored.
	dirtyAt time.Time
	// jobsAt is when the set last had a job.
	jobsAt         time.Time
	drainStartedAt *metav1.Time
}

// stored returns the status that the API server holds.
func (w *statusWriter) stored(rs *v1alpha1.RunnerSet) *v1alpha1.RunnerSetStatus {
	if w.written != nil && w.uid == rs.UID && object.Older(rs, w.version) {
		return w.written
	}
	return &rs.Status
}

// startDrain returns when the drain began, which is now if it has not begun before.
func (w *statusWriter) startDrain(rs *v1alpha1.RunnerSet, now time.Time) time.Time {
	// The API keeps whole seconds, and a timeout must not come early.
	roundedUp := &metav1.Time{Time: now.Truncate(time.Second).Add(time.Second)}
	w.drainStartedAt = cmp.Or(w.drainStartedAt, rs.Status.DrainStartedAt, roundedUp)
	return w.drainStartedAt.Time
}

// readyCondition says whether a job could run. halt is why the set starts no runners, if so.
func readyCondition(in fleet.Input, plan fleet.Plan, halt error) xpv2.Condition {
	if halt != nil {
		return fault.Condition(xpv2.TypeReady, halt)
	}
	ready := fault.Condition(xpv2.TypeReady, plan.Blocked)
	switch {
	case plan.Blocked != nil:
	case in.Bounds.Max == 0:
		ready.Message = "maxRunners is 0 now, so jobs stay queued and may need a re-run: " +
			"raise it, or wait for a schedule that does"
	case plan.Waiting != nil:
		ready.Reason, ready.Message = fault.Reason(plan.Waiting), plan.Waiting.Error()
	case plan.Full:
		ready.Reason = v1alpha1.ReasonFull
		ready.Message = fmt.Sprintf("the set is full, so further jobs wait for one to end: maxRunners is %d now", in.Bounds.Max)
	case plan.Replaceable > 0 && plan.Counts.Outdated > 0:
		ready.Message = "outdated runners stay in service until GitHub's registration budget has room for their successors"
	}
	return ready
}

// maxRunners returns the maximum as the status shows it.
func maxRunners(bounds scaling.Bounds) *int32 {
	if bounds.Max == scaling.Unlimited {
		return nil
	}
	return new(int32(bounds.Max))
}

// warn records an event for a fault that the stored status does not have yet.
func (c *reconcileState) warn(stored *v1alpha1.RunnerSetStatus, plan fleet.Plan) {
	conditionType, why := xpv2.TypeReady, plan.Blocked
	if why == nil && fault.Is(plan.Unhealthy, v1alpha1.ReasonBusyMarkRefused) {
		conditionType, why = v1alpha1.TypeRunnersHealthy, plan.Unhealthy
	}
	if why != nil && stored.GetCondition(conditionType).Reason != fault.Reason(why) {
		c.Recorder.Event(c.rs, event.Warning(event.Reason(fault.Reason(why)), why))
	}
}

// reportPlan writes conditions and needed reservations at once, and counts after a delay.
// The fleet may use the reserved names once they are stored.
func (c *reconcileState) reportPlan(ctx context.Context, in fleet.Input, plan fleet.Plan, halt error) error {
	w := &c.set.status
	stored := w.stored(c.rs)
	want := stored.DeepCopy()
	ready := readyCondition(in, plan, halt)
	want.SetConditions(ready, fault.Condition(v1alpha1.TypeRunnersHealthy, plan.Unhealthy))
	want.DrainStartedAt, want.DrainedScaleSetIDs = w.drainStartedAt, c.drained
	if s := c.set.spec; s != nil && s.uid == c.rs.UID {
		want.ObservedGeneration = s.generation
	}
	want.Rollout = c.rollout.status(plan.Rollout, stored.Rollout)
	setProgress(want, stored, plan.Unproven)
	c.setJobNews(want)
	c.setCacheCondition(want)
	urgent := plan.NeedsNames || !equality.Semantic.DeepEqual(want, stored)

	want.RunnerCounts, want.ActiveSchedule, want.ReservedNames = plan.Counts, in.Bounds.Schedule, plan.Reservations
	want.MaxRunners, want.Cache = maxRunners(in.Bounds), c.cache.Status
	want.LastFailure = cmp.Or(plan.LastFailure, want.LastFailure)
	// In a healthy set a runner soon takes the job, and that write carries the count. A stuck set has no such write.
	stuck := plan.Unhealthy != nil || ready.Reason != xpv2.ReasonAvailable && !plan.Full
	if stuck || plan.Queued == 0 || !equality.Semantic.DeepEqual(want, stored) {
		want.Queued = int32(plan.Queued)
	}
	if plan.Queued+int(plan.Counts.Busy) > 0 {
		w.jobsAt = c.now
	}
	if !equality.Semantic.DeepEqual(want, stored) {
		w.dirtyAt = cmp.Or(w.dirtyAt, c.now)
		due := w.dirtyAt.Add(c.gatherFor(want, stored, stuck))
		if !urgent && !c.reached(due) {
			c.wakeAt(due)
			return nil
		}
		c.setJobDetails(want)
		version, err := object.WriteStatus(ctx, c.kube, c.rs, v1alpha1.RunnerSetGroupVersionKind, want)
		if err != nil {
			return errors.Wrap(client.IgnoreNotFound(err), "cannot write the status")
		}
		w.written, w.uid, w.version = want, c.rs.UID, version
		c.announceRollout(stored.Rollout, want.Rollout)
		if halt == nil {
			c.warn(stored, plan)
		}
	}
	w.dirtyAt = time.Time{}

	return c.set.withLock(func() {
		c.markJobsStored()
		c.set.fleet.Reserve(plan.Reservations)
		c.dispatch(c.set)
	})
}

// gatherFor returns how long a change that is not urgent waits for others.
// A set whose counts move without jobs has been edited, and someone is likely to be watching it.
func (c *reconcileState) gatherFor(want, stored *v1alpha1.RunnerSetStatus, stuck bool) time.Duration {
	lag := max(poll.StatusLag(c.Timing.Resync), countsDelay)
	hadJobs := c.now.Sub(c.set.status.jobsAt) < lag
	if hadJobs && !stuck && onlyLiveCountsDiffer(want, stored) {
		return lag
	}
	return countsDelay
}

// onlyLiveCountsDiffer reports whether two statuses differ in nothing that a controller waits for.
func onlyLiveCountsDiffer(a, b *v1alpha1.RunnerSetStatus) bool {
	rest := func(s v1alpha1.RunnerSetStatus) v1alpha1.RunnerSetStatus {
		s.RunnerCounts, s.Queued, s.ReservedNames = v1alpha1.RunnerCounts{Outdated: s.Outdated}, 0, nil
		return s
	}
	return equality.Semantic.DeepEqual(rest(*a), rest(*b))
}

// reportHalt says why the RunnerSet does nothing.
func (c *reconcileState) reportHalt(ctx context.Context, why error) error {
	stored := &c.rs.Status
	if c.set != nil {
		stored = c.set.status.stored(c.rs)
	}
	want := stored.DeepCopy()
	want.SetConditions(fault.Condition(xpv2.TypeReady, why))
	if equality.Semantic.DeepEqual(want, stored) {
		return nil
	}
	_, err := object.WriteStatus(ctx, c.kube, c.rs, v1alpha1.RunnerSetGroupVersionKind, want)
	return errors.Wrap(client.IgnoreNotFound(err), "cannot write the status")
}
