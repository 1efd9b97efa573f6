package github

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v4"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/backoff"
	"github.com/provider-gha/provider-gha/internal/fault"
)

// The pace of token exchanges after one has failed.
var (
	outageBackoff    = backoff.Policy{First: 250 * time.Millisecond, Max: 5 * time.Second}
	rejectionBackoff = backoff.Policy{First: time.Second, Max: 10 * time.Second}
)

// access is the result of the token exchange: the service's address and an admin token for it.
type access struct {
	URL   string `json:"url"`
	Token string `json:"token"`
}

// tokenCache holds one scope's access. One exchange runs at a time, and its failure is remembered too.
type tokenCache struct {
	mu       sync.Mutex
	access   access
	renewAt  time.Time
	running  chan struct{}
	failure  *Error
	failures int
	retryAt  time.Time
}

// authorise returns valid access, exchanging the credential for it if need be.
func (c *Client) authorise(ctx context.Context) (access, error) {
	t := &c.tokens
	t.mu.Lock()
	now := c.options.Clock.Now()
	if now.Before(t.renewAt) || now.Before(t.retryAt) {
		defer t.mu.Unlock()
		return t.result()
	}
	if t.running == nil {
		t.running = make(chan struct{})
		// Others wait for the exchange too, so it outlives this caller.
		go c.renew(context.WithoutCancel(ctx))
	}
	running := t.running
	t.mu.Unlock()

	select {
	case <-running:
	case <-ctx.Done():
		err := transportError(ctx.Err())
		err.Uncertain = false
		return access{}, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.result()
}

func (t *tokenCache) result() (access, error) {
	if t.failure != nil {
		return access{}, t.failure
	}
	return t.access, nil
}

func (c *Client) renew(ctx context.Context) {
	a, expiry, failure := c.exchange(ctx)

	t := &c.tokens
	t.mu.Lock()
	defer t.mu.Unlock()
	close(t.running)
	t.running, t.failure = nil, nil
	now := c.options.Clock.Now()
	if failure == nil {
		life := max(expiry.Sub(now), 2*time.Second)
		t.access, t.renewAt = a, now.Add(life-min(life/2, time.Minute))
		return
	}
	// The call that wanted the token was never made, whatever became of the exchange.
	t.fail(&Error{fault: failure.fault, RetryAt: failure.RetryAt}, now)
}

func (t *tokenCache) fail(failure *Error, now time.Time) {
	t.failure, t.renewAt = failure, time.Time{}
	t.failures++
	policy := outageBackoff
	if fault.Is(failure, v1alpha1.ReasonCredentialsRejected) {
		policy = rejectionBackoff
	}
	t.retryAt = now.Add(policy.Delay(t.failures))
}

// rejected drops a token that the service refused. If new tokens keep being refused, exchanges slow down.
func (t *tokenCache) rejected(token string, why *Error, now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case t.access.Token != token || t.renewAt.IsZero():
	case t.failures == 0:
		t.failures, t.renewAt = 1, time.Time{}
	default:
		t.fail(&Error{fault: why.fault}, now)
	}
}

func (t *tokenCache) accepted() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.failures = 0
}

// exchange lets the library turn the credential into access. The library does so only on its way to a
// service call, and keeps the result to itself; so the reply is read in passing and that call is stopped.
func (c *Client) exchange(ctx context.Context) (access, time.Time, *Error) {
	c.account.exchanges <- struct{}{}
	defer func() { <-c.account.exchanges }()
	if err := c.account.pause.check(c.options.Clock.Now()); err != nil {
		return access{}, time.Time{}, err
	}
	_ = c.account.rate.Wait(ctx) // It fails only when ctx ends, and ctx never does.
	ctx, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()

	var a access
	x := &call{}
	x.roundTrip = func(req *http.Request) (*http.Response, error) {
		if strings.HasPrefix(x.last.authorization, "RemoteAuth ") && x.last.status < http.StatusMultipleChoices {
			return nil, errors.Join(json.Unmarshal(x.last.body, &a), errors.ErrUnsupported)
		}
		return c.send(req, &x.last)
	}
	failure := x.run(ctx, "get a token", func(ctx context.Context) error {
		library, err := newLibraryClient(c.settings.Scope, c.settings.Credentials, 0)
		if err == nil {
			_, err = library.GetRunner(ctx, 0)
		}
		return err
	})
	var claims jwt.RegisteredClaims
	if _, _, err := jwt.NewParser().ParseUnverified(a.Token, &claims); err == nil && claims.ExpiresAt != nil {
		return a, claims.ExpiresAt.Time, nil
	}
	switch {
	case failure == nil:
		failure = replyError("get a token", x.last)
	case failure.Status == http.StatusNotFound:
		failure.fault = fault.New(v1alpha1.ReasonCredentialsRejected,
			"GitHub answered 404 Not Found for %s: check the URL, that the credential may manage its runners, and an App's installation id", c.settings.Scope)
	}
	return access{}, time.Time{}, failure
}
