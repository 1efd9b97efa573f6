package poll

import (
	"context"

	"k8s.io/apimachinery/pkg/api/equality"
)

// After a restart every embedded listener has a new session to store, and the API server takes a while over thousands.
// So the loops of idle sets take turns, and poll while they wait. A job then finds its set listening, and its own
// writes have few others ahead of them.

// sessionWriters is enough to keep an API server busy, and leaves most of package inflight's limit to jobs.
const sessionWriters = 16

// Turns holds one value for each loop that is storing its new session.
type Turns chan struct{}

// NewTurns returns the Turns for all loops of a process.
func NewTurns() Turns { return make(Turns, sessionWriters) }

// awaitedTurn returns the channel on which the loop takes its turn. That is nil, and so never ready in a select,
// unless the loop has nothing to store but a new session.
func (l *Loop) awaitedTurn() Turns {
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

// useTurn stores the session, and gives back the turn that the caller has taken.
func (l *Loop) useTurn(ctx context.Context) error {
	defer func() { <-l.options.Turns }()
	return l.report.flush(ctx)
}
