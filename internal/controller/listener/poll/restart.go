package poll

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/provider-gha/provider-gha/internal/kube/inflight"
)

// After a restart every embedded listener has a new session to store, and the API server takes a while over thousands.
// So the loops of idle sets take turns, and poll while they wait. A job then finds its set listening, and its own
// writes have few others ahead of them.

// sessionWriters is enough to keep an API server busy, and leaves most of package inflight's limit to jobs.
const sessionWriters = 16

// NewTurns returns the Options.Turns for all loops of a process.
func NewTurns() inflight.Slots { return make(inflight.Slots, sessionWriters) }

// awaitedTurn returns the channel on which the loop takes its turn. That is nil, and so never ready in a select,
// unless the loop has nothing to store but a new session.
func (l *Loop) awaitedTurn() inflight.Slots {
	replacing := len(l.in.Listener.Spec.RetiringScaleSetIDs) > 0
	if l.linked() && !replacing && l.report.lacksOnlyAnIdleSession() {
		return l.options.Turns
	}
	return nil
}

// lacksOnlyAnIdleSession is false for a set with jobs, since no runner starts on counts that an earlier process stored.
func (r *report) lacksOnlyAnIdleSession() bool {
	if r.want.Session.ID == r.stored.Session.ID || r.want.Statistics == nil {
		return false
	}
	rest := r.want
	rest.Session.ID, rest.CountedBy = r.stored.Session.ID, r.stored.CountedBy
	return r.want.Statistics.AssignedJobs == 0 && len(r.offered) == 0 && equality.Semantic.DeepEqual(rest, r.stored)
}

// tryTurn stores the session if a turn is free. Otherwise the wait for one goes on beside the poll.
func (l *Loop) tryTurn(ctx context.Context) error {
	select {
	case l.options.Turns <- struct{}{}:
		return l.useTurn(ctx)
	default:
		l.report.writeAt = time.Time{} // The counts are those that are stored.
		return nil
	}
}

// useTurn stores the session, and gives back the turn that the caller has taken.
func (l *Loop) useTurn(ctx context.Context) error {
	release := l.options.Turns.Hold()
	defer release()
	return l.report.flush(ctx)
}
