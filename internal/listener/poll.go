package listener

import (
	"context"
	"errors"
	"time"

	"k8s.io/utils/ptr"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/backoff"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/scaling"
)

const (
	// shortestPoll keeps a server that answers empty polls at once from causing a hot loop.
	shortestPoll = 250 * time.Millisecond
	// heldPoll is how long a poll must go without failing before it is taken to be held by GitHub.
	heldPoll     = time.Second
	acquireBatch = 100
	// hopelessPolls is how many polls in a row may fail, while GitHub answers other calls, before the session is replaced.
	hopelessPolls = 6
)

// A session is a message session and the loop's place in it.
type session struct {
	*github.Session
	set int64
	// after is the latest message handled, and newest the highest id seen.
	after, newest  int
	unacknowledged bool
	// countAt is when the counts are next read directly.
	countAt time.Time
	// acquired is the jobs won that the counts do not show yet.
	acquired   int
	acquireErr error
	// recallAt is the earliest time at which offers are next listed.
	recallAt time.Time
	// failedPolls counts the polls that failed in a row.
	failedPolls int
}

func (s *session) acknowledge(ctx context.Context) {
	if s.unacknowledged {
		// Polls skip the message anyway, and a repeat in a later session is harmless.
		_ = s.Acknowledge(ctx, s.after)
		s.unacknowledged = false
	}
}

// refuseJobs tells GitHub that there is no capacity, which only a poll can do.
func (s *session) refuseJobs(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, heldPoll)
	defer cancel()
	_, _ = s.Poll(ctx, s.after, 0)
}

func (l *Loop) capacity() int { return scaling.At(l.in.Listener.Spec.Scaling, time.Now()).Max }

// acquire takes offered jobs while there is room for them; the rest stay open to other scale sets.
// A failure is reported, but does not keep the loop from polling.
func (l *Loop) acquire(ctx context.Context) error {
	s := l.session
	s.acquireErr = nil
	for {
		room := l.capacity() - s.acquired - int(ptr.Deref(l.report.want.Statistics, v1alpha1.Statistics{}).AssignedJobs)
		if room > 0 && l.missesOffers() {
			l.recall(ctx)
		}
		n := min(room, len(l.report.offered), acquireBatch)
		if n <= 0 {
			return nil
		}
		won, err := s.Acquire(ctx, l.report.offered[:n])
		if errors.Is(err, github.ErrSessionLost) {
			return err
		}
		if err != nil {
			s.acquireErr = err
			l.note(err)
			return l.publish(ctx)
		}
		s.acquired, s.Offers = s.acquired+won, s.Offers-won
		l.report.offered = l.report.offered[n:]
	}
}

// missesOffers reports whether GitHub counts offers that no message has named, and it is time to ask for them.
func (l *Loop) missesOffers() bool {
	return len(l.report.offered) == 0 && l.session.Offers > 0 && !time.Now().Before(l.session.recallAt)
}

// recall lists the offers, since a job whose one message was lost would stay queued for ever.
func (l *Loop) recall(ctx context.Context) {
	s := l.session
	s.Offers, s.recallAt = 0, time.Now().Add(l.options.Resync/2)
	ids, err := s.Offered(ctx)
	if err != nil {
		l.options.Log.Debug("Cannot list the offered jobs", "error", err)
	}
	l.report.offer(ids)
}

type pollResult struct {
	message *github.Message
	err     error
}

// poll waits for a message. It returns early, with no error, if the poll should be made anew.
func (l *Loop) poll(ctx context.Context) error {
	s, started, capacity, client := l.session, time.Now(), l.capacity(), l.in.Client
	if l.failures > 0 {
		s.countAt = started.Add(heldPoll)
	}
	pollCtx, cancel := context.WithCancel(ctx)
	result, finished := make(chan pollResult, 1), make(chan struct{})
	go func(after int) {
		defer close(finished)
		var r pollResult
		r.err = fault.Contain(func() (err error) {
			r.message, err = s.Poll(pollCtx, after, capacity)
			return err
		})
		result <- r
	}(s.after)
	defer func() { cancel(); <-finished }()

	timer := time.NewTimer(0)
	defer timer.Stop()
	for l.in.Client == client && l.in.Listener.Spec.ScaleSetID == s.set && l.capacity() == capacity {
		timer.Reset(time.Until(l.nextLook()))
		select {
		case r := <-result:
			return l.handle(ctx, r, started)
		case <-l.changed:
			l.refresh()
		case <-timer.C:
			if again, err := l.look(ctx); again || err != nil {
				return err
			}
		}
		if err := l.publish(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (l *Loop) nextLook() time.Time {
	if next := scaling.NextChange(l.in.Listener.Spec.Scaling, time.Now()); !next.IsZero() && next.Before(l.session.countAt) {
		return next
	}
	return l.session.countAt
}

// look reads the counts directly if they are due: messages are only hints, and may be wrong or never
// come. It reports whether to poll again, as when new demand suggests that the connection is dead.
func (l *Loop) look(ctx context.Context) (again bool, err error) {
	s := l.session
	if time.Now().Before(s.countAt) {
		return false, nil
	}
	set, err := l.in.Client.ScaleSet(ctx, s.set)
	if err != nil {
		return false, err
	}
	if set == nil {
		return false, github.ScaleSetMissing(s.set)
	}
	before := ptr.Deref(l.report.want.Statistics, v1alpha1.Statistics{})
	l.count(set.Statistics)
	s.Offers, s.countAt = set.Offers, time.Now().Add(backoff.Jitter(l.options.Resync))
	l.healthy()
	now := ptr.Deref(set.Statistics, before)
	return now.AssignedJobs != before.AssignedJobs || now.RunningJobs != before.RunningJobs ||
		(len(l.report.offered) > 0 || l.missesOffers()) && int(now.AssignedJobs) < l.capacity(), nil
}

func (l *Loop) handle(ctx context.Context, r pollResult, started time.Time) error {
	s, m := l.session, r.message
	if r.err != nil {
		// Not every dead session says so.
		if s.failedPolls++; s.failedPolls >= hopelessPolls {
			if _, err := l.in.Client.ScaleSet(ctx, s.set); err == nil {
				l.closeSession(ctx)
			}
		}
		return r.err
	}
	s.failedPolls = 0
	l.healthy()
	if m == nil {
		backoff.Sleep(ctx, shortestPoll-time.Since(started))
		return nil
	}
	if m.ID > s.newest {
		l.count(m.Statistics)
		s.Offers = m.Offers
	} else {
		l.count(nil) // The counts of a repeated or overtaken message are old.
		if m.ID == s.after {
			backoff.Sleep(ctx, shortestPoll-time.Since(started))
		}
	}
	s.after, s.newest, s.unacknowledged = m.ID, max(s.newest, m.ID), true
	l.report.offer(m.Offered)
	for _, job := range m.Started {
		if l.report.started(job) {
			l.meters.jobs(l.in).Started(job)
		}
	}
	for _, job := range m.Completed {
		if l.report.completed(job) {
			l.meters.jobs(l.in).Completed(job)
		}
	}
	return nil
}

// count takes GitHub's counts. Where there are none, the old ones stand until a direct read.
func (l *Loop) count(stats *v1alpha1.Statistics) {
	s := l.session
	if stats == nil {
		s.countAt = time.Now()
		return
	}
	l.report.want.Statistics = stats
	s.acquired, s.countAt = 0, time.Now().Add(backoff.Jitter(l.options.Resync))
}
