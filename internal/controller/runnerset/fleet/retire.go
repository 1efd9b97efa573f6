package fleet

import (
	"errors"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/github"
)

// retire takes a runner out of service. It is the only way out, and a runner keeps its first reason.
//
// Nothing is removed here. The next plan queues a Retire task, whose executor deregisters the runner before it
// deletes the pod. GitHub refuses that while a job runs, so a wrong decision here costs no job.
func (f *Fleet) retire(r *runner, reason v1alpha1.RetireReason) {
	f.transition(r, v1alpha1.RunnerRetiring, reason)
}

// retiresHealthy reports whether a runner that retires for this reason could still take a job.
func retiresHealthy(reason v1alpha1.RetireReason) bool {
	switch reason {
	case v1alpha1.RetireSurplus, v1alpha1.RetireOutdated, v1alpha1.RetireScaleSetChanged,
		v1alpha1.RetireMaxIdleAge, v1alpha1.RetireDraining, v1alpha1.RetireDrainTimeout,
		v1alpha1.RetireCacheOutdated, v1alpha1.RetireCacheUnusable:
		return true
	}
	return false
}

// givesUp reports whether r is to go even if GitHub does not confirm its removal.
func (f *Fleet) givesUp(r *runner, now time.Time) bool {
	cannotRunJob := !r.live(now) || r.status.startError != nil
	return f.in.Force || f.in.GiveUp && cannotRunJob
}

// retireDone takes the outcome of a Retire.
func (f *Fleet) retireDone(r *runner, t Task, o Outcome, now time.Time) {
	refused := errors.Is(o.Err, github.ErrRunnerBusy)
	if o.Deregistered || refused {
		f.queryAnswered(r)
	} else {
		f.queryFailed(r, o.Err, now)
	}
	r.calls.removalTried = true
	f.recordRemovals(r, t, o, refused)

	if o.Deregistered && !o.Found && r.registration == registrationInFlight && !t.GiveUp {
		// The call that registers it may still be on its way, so "not found" needs a second look.
		r.registration = registrationPossible
		r.calls.retireAt = now.Add(f.timing.Grace)
		return
	}
	f.recordRegistration(r, t, o, refused, now)
	if o.Err != nil {
		r.calls.failures++
		r.calls.retireAt = now.Add(f.delay(retryPolicy, r.calls.failures))
	}
}

// recordRemovals notes what a Retire found on GitHub, and what it deleted from the cluster.
func (f *Fleet) recordRemovals(r *runner, t Task, o Outcome, refused bool) {
	if r.state == v1alpha1.RunnerReserved && o.Found {
		f.retire(r, v1alpha1.RetireOrphaned)
	}
	if e := f.exits[r.name]; e != nil && t.Registration.ID == 0 {
		e.registered = o.Found && !refused
	}
	if o.PodDeleted {
		r.pod.recordDelete(t.Pod)
	}
	if o.Cleaned {
		r.secret.recordDelete(t.Secret)
	}
}

// recordRegistration notes what became of the registration that a Retire was to remove.
func (f *Fleet) recordRegistration(r *runner, t Task, o Outcome, refused bool, now time.Time) {
	switch {
	case o.Deregistered:
		r.registration = registrationGone
	case t.GiveUp && o.Cleaned:
		r.registration = registrationGone
		if !t.NameOnly && !refused {
			f.abandoned = append(f.abandoned, r.name)
		}
	case refused && r.live(now):
		// The refusal proves a running job, whatever was heard before.
		r.calls.removalTried = false
		r.job.refusedAt, r.job.doneAt = now, time.Time{}
		f.tookJob(r, now)
	case refused:
		f.expectReport(r, now)
	}
}
