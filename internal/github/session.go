package github

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/actions/scaleset"
	"github.com/google/uuid"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
)

// A Session receives a scale set's messages. Its calls may run side by side, but not beside Use.
type Session struct {
	// ID is GitHub's id for the session.
	ID string
	// Statistics are the counts at its opening, or nil.
	Statistics *v1alpha1.Statistics
	// Offers is the number of jobs that waited to be acquired then.
	Offers int

	set    int64
	client *Client
	// service is the address at which the session was opened. With it, Acquire needs no admin token.
	service *url.URL
	queue   atomic.Pointer[queue]
	// queuePause is the session's own, so that no limit on other calls keeps jobs from arriving.
	queuePause pause
}

// OpenSession opens the scale set's one session. If another is open, the reason is SessionConflict.
func (c *Client) OpenSession(ctx context.Context, set int64, owner string) (*Session, error) {
	a, failure := c.authorise(ctx)
	if failure != nil {
		return nil, failure
	}
	// A session whose opening was cut short could be neither used nor closed, and would block the next.
	// So the call has a longer deadline, and goes on for a while after ctx has ended.
	op := c.operation("open a message session")
	op.timeout *= 3
	ctx, cancel := withGrace(ctx, c.options.Timeout)
	defer cancel()

	r, failure := c.call(ctx, op, serviceCall{
		method: http.MethodPost,
		path:   scaleSetPath(set) + "/sessions",
		body:   encode(scaleset.RunnerScaleSetSession{OwnerName: owner}),
		set:    set,
	})
	if failure != nil && failure.Status == http.StatusConflict {
		failure.fault = sessionConflict(set)
	}
	if failure != nil {
		return nil, c.explainNotFound(ctx, failure, set)
	}
	var opened scaleset.RunnerScaleSetSession
	err := json.Unmarshal(r.body, &opened)
	q := queueOf(opened)
	if err != nil || q == nil {
		if opened.SessionID != uuid.Nil {
			_ = c.CloseSession(ctx, set, opened.SessionID.String()) // It is useless, but would block the next one.
		}
		return nil, c.explainNotFound(ctx, replyError(op.action, r), set)
	}
	s := &Session{
		ID:         opened.SessionID.String(),
		Statistics: statistics(set, opened.Statistics),
		Offers:     offers(opened.Statistics),
		set:        set,
		client:     c,
		service:    a.service,
	}
	s.queue.Store(q)
	return s, nil
}

// withGrace returns a context that ends the given time after its parent does.
func withGrace(parent context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	stop := context.AfterFunc(parent, func() { time.AfterFunc(grace, cancel) })
	return ctx, func() {
		stop()
		cancel()
	}
}

func sessionConflict(set int64) *fault.Error {
	return fault.New(v1alpha1.ReasonSessionConflict,
		"another listener holds the session of scale set %d. A crashed one's session expires by itself; "+
			"if this lasts, stop the other cluster or ARC installation, or change the name or runner group", set)
}

// CloseSession closes a session by id, so also one that a crashed process left. One that is gone is no error.
func (c *Client) CloseSession(ctx context.Context, set int64, id string) error {
	if uuid.Validate(id) != nil {
		return nil // The id came from a Listener's status. Anything but a UUID could name another path.
	}
	_, failure := c.call(ctx, c.operation("close the message session"), serviceCall{
		method: http.MethodDelete, path: sessionPath(set, id), set: set, success: http.StatusNoContent,
	})
	if failure == nil || failure.Status == http.StatusNotFound || failure.Status == http.StatusBadRequest {
		return nil
	}
	return failure
}

// Close closes the session.
func (s *Session) Close(ctx context.Context) error { return s.client.CloseSession(ctx, s.set, s.ID) }

// Use makes the session continue with another credential or network in the same scope.
func (s *Session) Use(c *Client) { s.client = c }

// refreshCall asks for the session's counts and a new queue token.
func (s *Session) refreshCall() serviceCall {
	return serviceCall{method: http.MethodPatch, path: sessionPath(s.set, s.ID), set: s.set}
}

// Refresh returns the session's present counts, or nil if GitHub gives none, and how many jobs wait to be
// acquired. It may run beside a Poll.
func (s *Session) Refresh(ctx context.Context) (*v1alpha1.Statistics, int, error) {
	op := s.client.operation("refresh the message session")
	r, failure := s.client.call(ctx, op, s.refreshCall())
	if failure != nil && strings.Contains(failure.exception, "Session") {
		return nil, 0, ErrSessionLost
	}
	if failure != nil {
		return nil, 0, s.client.explainNotFound(ctx, failure, s.set)
	}
	// The reply's new queue token is not needed: sendWithQueueToken gets one when the old one is refused.
	var refreshed struct {
		Statistics *scaleset.RunnerScaleSetStatistic
	}
	if err := json.Unmarshal(r.body, &refreshed); err != nil {
		return nil, 0, replyError(op.action, r)
	}
	return statistics(s.set, refreshed.Statistics), offers(refreshed.Statistics), nil
}

// Offered returns the request ids of all jobs that wait to be acquired.
func (s *Session) Offered(ctx context.Context) (ids []int64, err error) {
	op := s.client.operation("list the offered jobs")
	r, failure := s.client.call(ctx, op, serviceCall{
		method: http.MethodGet, path: scaleSetPath(s.set) + "/acquirablejobs", set: s.set,
	})
	if r.status == http.StatusNoContent {
		return nil, nil
	}
	if failure != nil {
		return nil, failure
	}
	var jobs list[struct{ RunnerRequestID int64 }]
	if err := json.Unmarshal(r.body, &jobs); err != nil {
		return nil, replyError(op.action, r)
	}
	for _, j := range jobs.Value {
		ids = append(ids, j.RunnerRequestID)
	}
	return ids, nil
}

// RefuseJobs tells GitHub that a scale set with no listener has no capacity, which only a poll can do.
func (c *Client) RefuseJobs(ctx context.Context, set int64, owner string) error {
	began := time.Now()
	s, err := c.OpenSession(ctx, set, owner)
	if err != nil {
		return err
	}
	// GitHub holds a poll for 50 seconds, so it is cancelled once it must have arrived: after as long as
	// the opening took, and a second more.
	pollCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	cut := time.AfterFunc(time.Since(began)+time.Second, cancel)
	defer cut.Stop()
	_, err = s.Poll(pollCtx, 0, 0)
	if pollCtx.Err() != nil {
		err = ctx.Err()
	}
	return errors.Join(err, s.Close(context.WithoutCancel(ctx)))
}
