package poll

import (
	"cmp"
	"context"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// An embedded listener hands its report straight to the RunnerSet controller, so no job waits for a write.
// The status then needs only what a crash would lose:
//
//   - A new session brings the counts again. They are stored late, for people to read.
//   - A job's start is safe once its pod is marked busy.
//   - The end of a job that succeeded is recorded at once, and needs nothing more.
//
// Everything else is stored before its message is acknowledged.

const (
	// maxAwaitedMarks is how many starts are waited for. For more, one write is quicker.
	maxAwaitedMarks = 4
	markWait        = 250 * time.Millisecond
	// maxStatusLag leaves a second of the 15 by which a count in a status may lag.
	maxStatusLag = 14 * time.Second
	// lastWriteTimeout is short, since the session stays open meanwhile.
	lastWriteTimeout = 2 * time.Second
)

// Runners is the RunnerSet controller, as an embedded listener sees it.
type Runners interface {
	// Report hands over a report, which nobody changes afterwards. It takes the place of the one in the status.
	Report(l *v1alpha1.Listener, report *v1alpha1.ListenerReport)
	// Withdraw makes the status count again, unless another loop has reported since.
	Withdraw(l *v1alpha1.Listener, report *v1alpha1.ListenerReport)
	// AwaitMarks reports whether the pods of these runners are marked busy before ctx ends.
	AwaitMarks(ctx context.Context, l *v1alpha1.Listener, runners []string) bool
	// AtRest reports whether the set's runners are as GitHub last counted them, and nothing waits for new counts.
	AtRest(l *v1alpha1.Listener) bool
}

// StatusLag returns how long counts that nothing waits for are gathered before they are written.
func StatusLag(resync time.Duration) time.Duration { return min(resync/10*7, maxStatusLag) }

// linked reports whether the loop's report reaches the RunnerSet controller without a write.
func (l *Loop) linked() bool { return l.options.Runners != nil && l.isMain() }

// handOver gives the RunnerSet controller the report, if that has news.
func (l *Loop) handOver() {
	r := l.report
	if l.handed != nil && !r.hasMessage && ptr.Equal(l.handed.Statistics, r.want.Statistics) {
		return
	}
	report := r.want
	report.Jobs, report.OfferedJobs = slices.Clone(report.Jobs), nil
	report.WaitingJobs = r.waiting.first(keptJobs, report.Statistics)
	l.handed, r.hasMessage = &report, false
	l.options.Runners.Report(l.in.Listener, l.handed)
}

// writeCanWait reports whether a linked loop may leave the status as it is for now.
func (l *Loop) writeCanWait(ctx context.Context) bool {
	r := l.report
	// The loops of a replacement learn of each other from the status.
	if len(l.in.Listener.Spec.RetiringScaleSetIDs) > 0 || r.crashWouldLose() {
		return false
	}
	if !l.startsAreMarked(ctx) {
		r.hasUnsafeEvent = true
		return false
	}
	r.starts = nil
	if ptr.Equal(r.want.Statistics, r.stored.Statistics) {
		r.writeAt = time.Time{}
		return true
	}
	r.writeAt = cmp.Or(r.writeAt, time.Now().Add(StatusLag(l.options.Resync)))
	return time.Now().Before(r.writeAt)
}

// crashWouldLose reports whether the status lacks anything that neither a new session nor the pods would tell.
func (r *report) crashWouldLose() bool {
	return r.hasUnsafeEvent ||
		r.want.Session != r.stored.Session ||
		r.want.CountedBy != r.stored.CountedBy ||
		r.stored.Statistics == nil ||
		!slices.Equal(r.offersToStore(), r.stored.OfferedJobs)
}

func (l *Loop) startsAreMarked(ctx context.Context) bool {
	starts := l.report.starts
	if len(starts) == 0 {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, markWait)
	defer cancel()
	return len(starts) <= maxAwaitedMarks && l.options.Runners.AwaitMarks(ctx, l.in.Listener, starts)
}

// unlink stores what was put off, and withdraws the report.
func (l *Loop) unlink(ctx context.Context) {
	if l.handed == nil {
		return
	}
	defer l.options.Runners.Withdraw(l.in.Listener, l.handed)
	if l.awaitedTurn() != nil {
		return // All that is left to store is a session that is about to be closed.
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastWriteTimeout)
	defer cancel()
	l.report.want.Session = l.report.stored.Session // The controller may have written why the loop is stopped.
	_ = l.report.flush(ctx)                         // A failure costs no more than a crash.
}

// mayPutOffRecount reports whether an idle set can go on with the counts that it has.
func (l *Loop) mayPutOffRecount() bool {
	s := l.session
	pollsWork := l.failures == 0 && s.advertised != notAdvertised
	hasOffers := len(l.report.offered) > 0 || s.offers > 0
	recent := time.Since(s.countedAt) < l.options.IdleResync
	// The RunnerSet controller cannot call a set at rest until its session is stored.
	idle := l.awaitedTurn() != nil || l.linked() && l.options.Runners.AtRest(l.in.Listener)
	return idle && recent && pollsWork && !hasOffers
}
