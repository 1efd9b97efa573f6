package poll

import (
	"context"
	"time"

	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/kube/backoff"
	"github.com/provider-gha/provider-gha/internal/scaleset/scaling"
)

const (
	// minPollInterval keeps a server that answers empty polls at once from causing a hot loop.
	minPollInterval = 250 * time.Millisecond
	// recoveryCheck is how soon after a failure a poll that is still open is followed by a recount. GitHub holds a
	// good poll for up to a minute, and the status should not show the failure for that long.
	recoveryCheck = time.Second
	// maxShortPoll leaves two of the six seconds within which a pod that has a job is to be marked busy.
	maxShortPoll = 4 * time.Second
	// maxFailedPolls is how many polls in a row may fail, while GitHub answers other calls, before the session
	// is replaced. Not every dead session says that it is dead.
	maxFailedPolls = 6
)

// A longPoll is one request for a message, which runs in the background.
type longPoll struct {
	github   GitHub
	capacity int
	started  time.Time
	// timeUp fires when a short poll is to be given up. It is nil for a poll that GitHub may hold as long as it likes.
	timeUp <-chan time.Time
	// allowsRoundTrip is true if timeUp leaves the request the time to reach GitHub.
	allowsRoundTrip bool

	result chan pollResult
	// stop cancels the request, and waits until it has ended.
	stop func()
}

type pollResult struct {
	message *github.Message
	err     error
}

// poll waits for a message, and meanwhile follows new input and recounts. It returns early, with no error,
// if the poll should be made anew.
func (l *Loop) poll(ctx context.Context) error {
	l.advanceRecount()
	p := l.startPoll(ctx)
	defer p.stop()

	for !l.outdated(p) {
		nextBounds := scaling.NextChange(l.in.Listener.Spec.Scaling, time.Now())
		wakeAt := earliest(earliest(l.session.recountAt, nextBounds), l.report.writeAt)
		select {
		case r := <-p.result:
			return l.handleResult(ctx, p, r)
		case <-p.timeUp:
			l.session.gotMessage = false
			if p.allowsRoundTrip {
				l.recordAdvertised(p.capacity)
			}
			return nil
		case l.awaitedTurn() <- struct{}{}:
			if err := l.useTurn(ctx); err != nil {
				return err
			}
		case <-l.updated:
			l.takeInput()
			l.syncRetiringLoops(ctx)
		case <-time.After(time.Until(wakeAt)):
			pollAgain, err := l.recountIfDue(ctx)
			if pollAgain || err != nil {
				return err
			}
		}
		if err := l.publish(ctx); err != nil {
			return err
		}
	}
	return nil
}

// outdated reports whether p is no longer the poll that the loop would make.
func (l *Loop) outdated(p *longPoll) bool {
	return p.github != l.in.GitHub ||
		p.capacity != l.capacity() ||
		l.session.scaleSetID != l.scaleSetID() ||
		p.timeUp == nil && l.replacementWaits()
}

// advanceRecount brings the next recount forward where the poll that is about to start needs it.
func (l *Loop) advanceRecount() {
	s := l.session
	if l.failures > 0 {
		s.recountAt = earliest(s.recountAt, time.Now().Add(recoveryCheck))
	}
	if l.replacementWaits() && s.roundTrip == 0 {
		s.recountAt = time.Now() // The recount measures the round trip.
	}
}

// wantsShortPoll reports whether the next poll is to be given up after a few seconds.
//
// GitHub does not wake a poll when a job starts. It tells the next poll, and until then the job's pod can be
// evicted. So polls are short while a job waits for a runner, and after any message, which a start may follow.
func (l *Loop) wantsShortPoll() bool {
	counts := l.counts()
	return counts.AssignedJobs > counts.RunningJobs || l.session.gotMessage || l.replacementWaits()
}

func (l *Loop) startPoll(ctx context.Context) *longPoll {
	s := l.session
	p := &longPoll{github: l.in.GitHub, capacity: l.capacity(), started: time.Now(), result: make(chan pollResult, 1)}
	if l.wantsShortPoll() {
		// A slow GitHub must get the time to answer, or every short poll would be given up in vain.
		p.timeUp = time.After(min(l.options.Resync/5, maxShortPoll) + s.roundTrip)
		p.allowsRoundTrip = s.roundTrip > 0
	}

	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	p.stop = func() {
		cancel()
		<-ended
	}
	after := s.lastMessageID
	go func() {
		defer close(ended)
		var r pollResult
		r.err = fault.Contain(func() (err error) {
			r.message, err = s.queue.Poll(ctx, after, p.capacity)
			return err
		})
		p.result <- r
	}()
	return p
}

// earliest returns the earlier of two times, of which the second may be zero for never.
func earliest(a, b time.Time) time.Time {
	if !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func (l *Loop) handleResult(ctx context.Context, p *longPoll, r pollResult) error {
	if r.err != nil {
		l.handleFailedPoll(ctx)
		return r.err
	}
	s, m := l.session, r.message
	s.failedPolls = 0
	s.gotMessage = m != nil
	l.recordAdvertised(p.capacity)

	repeated := m != nil && m.ID <= s.highestMessageID && m.ID == s.lastMessageID
	if repeated && s.acknowledging {
		// The poll has overtaken the acknowledgement. From now on polls wait for it.
		s.repeatsUntilAcknowledged = true
		return nil
	}
	if m == nil || repeated {
		backoff.Sleep(ctx, minPollInterval-time.Since(p.started))
	}
	if m != nil {
		l.handleMessage(m)
	}
	// This comes last because it reports whether the scale set is drained, which the message may disprove.
	l.recordSuccess()
	return nil
}

func (l *Loop) handleFailedPoll(ctx context.Context) {
	s := l.session
	s.failedPolls++
	if s.failedPolls < maxFailedPolls {
		return
	}
	// If GitHub answers another call, the fault lies with the session.
	_, err := l.in.GitHub.ScaleSet(ctx, s.scaleSetID)
	if err == nil {
		l.closeSession(ctx)
	}
}

func (l *Loop) handleMessage(m *github.Message) {
	s := l.session
	if m.ID > s.highestMessageID {
		s.highestMessageID = m.ID
		s.offers = m.Offers
		l.takeCounts(m.Statistics)
	} else {
		l.takeCounts(nil) // The counts of a repeated or overtaken message are old.
	}
	s.lastMessageID = m.ID
	s.unacknowledged = true

	l.report.hasMessage = true
	l.report.addOffers(m.Offered)
	l.report.waiting.update(m)
	for _, job := range m.Started {
		isNew := l.report.addStart(job)
		if isNew {
			l.metrics.countStart(l.in, job)
		}
	}
	for _, job := range m.Completed {
		isNew := l.report.addCompletion(job)
		if isNew {
			l.metrics.countCompletion(l.in, job)
		}
	}
}
