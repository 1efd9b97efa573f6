package poll

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
)

// notAdvertised is a session's capacity until a poll is known to have reached GitHub.
const notAdvertised = -1

// A session is a message session and the loop's place in it.
type session struct {
	queue      Queue
	scaleSetID int64

	// lastMessageID is the message handled last. It is below highestMessageID if GitHub has sent an old one again.
	lastMessageID, highestMessageID int
	// unacknowledged is true until that message's acknowledgement is sent, and acknowledging until it is waited for.
	unacknowledged, acknowledging bool
	// repeatsUntilAcknowledged is true once GitHub has sent a message again while its acknowledgement was under way.
	repeatsUntilAcknowledged bool
	// gotMessage is true if the latest poll brought a message.
	gotMessage bool
	// failedPolls counts the polls that failed in a row.
	failedPolls int
	// advertised is the capacity of the latest poll that is known to have reached GitHub.
	advertised int

	// recountAt is when the counts are next asked for. countedAt is when they came, or zero if they are in doubt.
	recountAt, countedAt time.Time
	// roundTrip is how long the latest call other than a poll took, or 0 before the first.
	roundTrip time.Duration
	// drained is true once a retiring scale set has no job and can get none.
	drained bool

	// offers is GitHub's count of the jobs that wait to be acquired.
	offers int
	// acquired counts the jobs that were won since the latest counts, which therefore lack them.
	acquired      int
	acquireFailed bool
	// listOffersAt is the earliest time at which the offered jobs are next listed.
	listOffersAt time.Time
}

// ensureSession gives the loop a session on the right scale set, with the latest credential.
func (l *Loop) ensureSession(ctx context.Context) error {
	if l.session != nil && l.session.scaleSetID != l.scaleSetID() {
		l.closeSession(ctx)
	}
	if l.session == nil {
		return l.openSession(ctx)
	}
	l.session.queue.Use(l.in.GitHub)
	return nil
}

func (l *Loop) openSession(ctx context.Context) error {
	gh, id := l.in.GitHub, l.scaleSetID()
	opened, err := gh.OpenSession(ctx, id, l.options.Owner)
	if fault.Is(err, v1alpha1.ReasonSessionConflict) && l.lastSessionID != "" {
		// The session in the way may be our own, left open by a crash.
		if err := gh.CloseSession(ctx, id, l.lastSessionID); err != nil {
			return err
		}
		l.lastSessionID = ""
		opened, err = gh.OpenSession(ctx, id, l.options.Owner)
	}
	if err != nil {
		return err
	}
	l.options.Log.Debug("Opened a message session", "scaleSet", id)

	previous := l.report.want.Statistics
	if previous != nil && previous.ScaleSetID != id {
		l.retiring.lastSessionID = l.lastSessionID
	}
	l.session = &session{queue: opened.Queue, scaleSetID: id, offers: opened.Offers, advertised: notAdvertised}
	l.lastSessionID = opened.ID
	l.report.setSession(opened.ID, id)
	l.takeCounts(opened.Statistics)
	// A session that is lost as often as it is opened must not look healthy in between.
	if l.failures <= toleratedFailures {
		l.report.setState(l.options.Mode, nil)
	}
	return nil
}

func (l *Loop) closeSession(ctx context.Context) {
	if l.session == nil {
		return
	}
	if err := l.session.queue.Close(context.WithoutCancel(ctx)); err != nil {
		l.options.Log.Info("Cannot close the message session; it will expire", "error", err)
	}
	l.session = nil
}

// acknowledge makes one attempt for each message. Later polls skip the message even if that fails, and it does
// no harm if a later session gets it again.
//
// The call runs beside the next poll, which saves a job that is queued meanwhile a round trip. The caller must
// call wait before it changes the session's credential or acknowledges again.
func (s *session) acknowledge(ctx context.Context) (wait func()) {
	if !s.unacknowledged {
		return func() {}
	}
	s.unacknowledged, s.acknowledging = false, true
	id, began := s.lastMessageID, time.Now()
	var call errgroup.Group
	var took time.Duration
	call.Go(func() error {
		err := fault.Contain(func() error { return s.queue.Acknowledge(ctx, id) })
		took = time.Since(began)
		return err
	})
	wait = sync.OnceFunc(func() {
		if call.Wait() == nil {
			s.roundTrip = took
		}
		s.acknowledging = false
	})
	if s.repeatsUntilAcknowledged {
		wait()
	}
	return wait
}
