package github

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/time/rate"
)

// Reads that no job waits for may use about a third of a credential's 5,000 REST calls an hour.
const (
	backgroundInterval = 2 * time.Second
	backgroundBurst    = 20
)

func newBackgroundRate(s Scope) *rate.Limiter {
	if !s.Hosted() {
		return rate.NewLimiter(rate.Inf, 0) // Enterprise Server has no limits by default.
	}
	return rate.NewLimiter(rate.Every(backgroundInterval), backgroundBurst)
}

// readInBackground waits for its turn, and decodes a reply of the REST API.
// A burst of such reads would otherwise meet a secondary limit, which stops the token exchange too.
func readInBackground[T any](ctx context.Context, c *Client, action, path string, query url.Values) (T, error) {
	var value T
	if err := c.account.backgroundRate.Wait(ctx); err != nil {
		return value, err
	}
	r, failure := c.callREST(ctx, action, http.MethodGet, path, query)
	if failure != nil {
		return value, failure
	}
	if r.status != http.StatusOK || r.isNull() || json.Unmarshal(r.body, &value) != nil {
		return value, replyError(action, r)
	}
	return value, nil
}

// callREST sends a request without a body. It fails only if there is no reply.
func (c *Client) callREST(ctx context.Context, action, method, path string, query url.Values) (reply, *Error) {
	req := c.exchangeRequest(ctx, path, "application/json", nil)
	req.Method, req.URL.RawQuery = method, query.Encode()
	req.Header.Set("Accept", "application/vnd.github+json")
	req.Header.Set("User-Agent", RESTUserAgent())
	return c.sendREST(operation{action: action, timeout: c.options.Timeout, pause: &c.account.restPause}, req)
}

// Denied reports whether the REST API refused a call in a way that trying again will not change.
// It answers 404 for what a credential may not see, and redirects for a repository that has moved.
func Denied(err error) bool {
	e, ok := errors.AsType[*Error](err)
	if !ok || !e.RetryAt.IsZero() {
		return false
	}
	switch e.Status {
	case http.StatusMovedPermanently, http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound,
		http.StatusGone, http.StatusUnprocessableEntity:
		return true
	}
	return false
}
