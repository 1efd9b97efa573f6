package fleet

import (
	"slices"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/kube/backoff"
)

// A full ResourceQuota is no fault. A runner is registered before its pod is refused, so a set that has met one
// keeps one registration, offers its pod again and again, and makes few registrations ahead of the answers.

// quotaRetryPolicy bounds how long room that others free goes unnoticed. A retry costs no call to GitHub.
var quotaRetryPolicy = backoff.Policy{First: 500 * time.Millisecond, Max: 5 * time.Second}

// surplusRegistrationGraces, times Timing.Grace, is how long all but one of the refused runners stay registered.
const surplusRegistrationGraces = 3

// quotaEvidence is what the API server's answers have shown of the namespace's quotas.
type quotaEvidence struct {
	// met is true once a quota has refused a runner, and full if that was the latest answer.
	met, full bool
	// err is the latest refusal. It stays until the set has all its runners, since a set that gets room for one
	// runner at a time is still waiting.
	err error
	// accepted counts the pods that were created since the last refusal, or since the set last lacked none.
	accepted int
	// refusals counts those in a row, and retryAt is when the next pod may be offered.
	refusals int
	retryAt  time.Time
}

// quotaRefused notes that a quota had no room for a runner, or for a dry run.
func (f *Fleet) quotaRefused(t Task, err error, now time.Time) {
	q := &f.quota
	q.met, q.full, q.err, q.accepted = true, true, err, 0
	// Launches that are refused together count as one.
	if t.Action == Start && !now.Before(q.retryAt) {
		q.refusals++
		q.retryAt = now.Add(f.delay(quotaRetryPolicy, q.refusals))
	}
}

// quotaAccepted notes that the quotas had room for a runner, or for a dry run.
func (f *Fleet) quotaAccepted() {
	q := &f.quota
	q.full, q.refusals, q.retryAt = false, 0, time.Time{}
	q.accepted++
}

// roomMayAppear has a full quota tried again soon. Its controller needs a moment to count what has gone.
func (f *Fleet) roomMayAppear(now time.Time) {
	if fault.Is(f.trial.obstacle, v1alpha1.ReasonWaitingForQuota) {
		f.retryTrialSoon(now)
	}
	if !f.quota.full {
		return
	}
	soon := now.Add(quotaRetryPolicy.First / 2)
	f.quota.refusals = 0
	f.quota.retryAt = earlier(f.quota.retryAt, soon)
	f.admission.recheckAt = earlier(f.admission.recheckAt, now.Add(f.timing.Grace/5))
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

// watchQuota gives up the registrations that a burst made in vain, and notes whether the set waits for a quota.
func (p *planner) watchQuota(shortfall int) {
	q := &p.quota
	launching := 0
	for _, r := range p.runners {
		if r.state != v1alpha1.RunnerLaunching {
			continue
		}
		launching++
		if q.full && launching > 1 && !r.calls.running {
			deadline := r.born.Add(surplusRegistrationGraces * p.timing.Grace)
			p.wakeAt(deadline)
			if p.reached(deadline) {
				p.retire(r, v1alpha1.RetirePodNotCreated)
			}
		}
	}
	lacking := shortfall > 0 || launching > 0
	if !lacking {
		q.accepted = 0
		if !q.full {
			q.err = nil
		}
	}
	// A set that lacks no runner waits for nothing while its own pods may be what fills the quota.
	var why error
	if lacking || !slices.ContainsFunc(p.runners, func(r *runner) bool { return r.pod.exists() }) {
		why = q.err
	}
	p.followWait(&p.quotaWait, why, p.timing.Grace/2)
}
