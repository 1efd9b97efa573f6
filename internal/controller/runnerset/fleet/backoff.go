package fleet

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/kube/backoff"
)

// retryPolicy is short enough that queued jobs start within half a minute of a fault's end.
var retryPolicy = backoff.Policy{First: 500 * time.Millisecond, Max: 12 * time.Second}

// delay is policy.Delay with the Fleet's own source of jitter, so that a history can be replayed.
func (f *Fleet) delay(policy backoff.Policy, failures int) time.Duration {
	d := policy.First
	for i := 1; i < failures && d < policy.Max; i++ {
		d *= 2
	}
	return f.jitter(min(d, policy.Max))
}

// jitter shortens d by up to a quarter.
func (f *Fleet) jitter(d time.Duration) time.Duration {
	return d - time.Duration(f.random.Int64N(int64(d/4)+1))
}

// A stageBackoff slows a whole set down while one stage of its runners' lives keeps failing.
type stageBackoff struct {
	// err is the latest failure, which came at failedAt.
	err      error
	failedAt time.Time
	failures int
	// until is when the stage may be tried again.
	until time.Time
	// firstBorn is when the first runner that failed was born.
	firstBorn time.Time
	// probes counts the runners that were launched one at a time to see whether the fault has ended.
	probes int
}

// backOff records the failure of a runner that was born at the given time.
// Failures during a wait do not lengthen it, so runners that fail together count as one failure.
func (f *Fleet) backOff(b *stageBackoff, err error, born, now time.Time) {
	b.err, b.failedAt = err, now
	if b.failures == 0 {
		b.firstBorn = born
	}
	if !now.Before(b.until) {
		b.failures++
		b.until = now.Add(f.delay(retryPolicy, b.failures))
	}
}

// succeed ends the back-off, unless the runner that succeeded is older than the failures and so proves nothing.
func (b *stageBackoff) succeed(born time.Time) {
	// A birth that was read from the cluster is rounded down to the second.
	if !born.Before(b.firstBorn.Add(-time.Second)) {
		*b = stageBackoff{}
	}
}

// errAfter returns the latest failure once there have been n in a row.
func (b *stageBackoff) errAfter(n int) error {
	if b.failures < n {
		return nil
	}
	return b.err
}

// bootFailed notes that r will never take a job, which slows down launches from the present template.
func (f *Fleet) bootFailed(r *runner, why *fault.Error, now time.Time) {
	switch {
	case f.isCanary(r):
		f.trialFailed(why, now)
	case f.current(r):
		f.recordBootFailure(r.name, r.born, why, now)
	}
}

func (f *Fleet) recordBootFailure(name string, born time.Time, why *fault.Error, now time.Time) {
	f.lastFailure = &v1alpha1.RunnerFailure{
		Runner: name, Reason: why.Reason, Message: why.Message, Time: metav1.NewTime(now.Truncate(time.Second)),
	}
	if f.booting.failures >= probeAfter && born.After(f.booting.failedAt) {
		f.booting.until = now // A probe's failure always counts.
	}
	f.backOff(&f.booting, why, born, now)
}

// queryAnswered notes that GitHub answered a removal or look-up of r, which ends the back-off for all runners.
func (f *Fleet) queryAnswered(r *runner) {
	r.calls.unansweredAt = time.Time{}
	f.querying = stageBackoff{}
}

// queryFailed notes that GitHub did not answer a removal or look-up of r.
func (f *Fleet) queryFailed(r *runner, err error, now time.Time) {
	if !r.calls.unansweredAt.IsZero() {
		f.querying.until = now // A retry's failure always counts.
	}
	r.calls.unansweredAt = now
	f.backOff(&f.querying, err, r.born, now)
}
