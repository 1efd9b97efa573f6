package github

import (
	"net/http"
	"strconv"
	"sync"
	"time"
)

// longestPause bounds a pause: GitHub's limits reset at least hourly.
const longestPause = time.Hour

// retryTime returns when a rate-limited call may be repeated, or the zero time if the reply is no rate limit.
func retryTime(r reply, h http.Header, now time.Time) time.Time {
	if r.status != http.StatusForbidden && r.status != http.StatusTooManyRequests {
		return time.Time{}
	}
	seconds, secondsErr := strconv.ParseInt(h.Get("Retry-After"), 10, 32)
	date, dateErr := http.ParseTime(h.Get("Retry-After"))
	reset, resetErr := strconv.ParseInt(h.Get("X-RateLimit-Reset"), 10, 64)
	var wait time.Duration
	switch {
	case secondsErr == nil:
		wait = time.Duration(seconds) * time.Second
	case dateErr == nil:
		wait = date.Sub(now)
	case resetErr == nil && h.Get("X-RateLimit-Remaining") == "0":
		wait = time.Unix(reset, 0).Sub(now)
	case r.status == http.StatusTooManyRequests || r.says("rate limit"):
		wait = time.Minute // What GitHub's documentation asks for when no time is given.
	default:
		return time.Time{}
	}
	return now.Add(min(max(wait, time.Second), longestPause))
}

// A pause holds back the calls that one of GitHub's rate limits applies to, until that limit resets.
type pause struct {
	mu    sync.Mutex
	cause *Error
}

// extend pauses calls until cause.RetryAt, unless they are paused for longer already.
func (p *pause) extend(cause *Error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cause == nil || cause.RetryAt.After(p.cause.RetryAt) {
		p.cause = cause
	}
}

// check returns the rate limit's error while the pause lasts.
func (p *pause) check(now time.Time) *Error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cause == nil || !now.Before(p.cause.RetryAt) {
		return nil
	}
	return &Error{fault: p.cause.fault, RetryAt: p.cause.RetryAt}
}

// pauses holds a pause for each kind of call to the Actions service. Only the limit on registrations is
// published, so any other is taken to apply to the kind of call that met it.
type pauses struct {
	mu       sync.Mutex
	byAction map[string]*pause
}

func (p *pauses) of(action string) *pause {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byAction == nil {
		p.byAction = map[string]*pause{}
	}
	if p.byAction[action] == nil {
		p.byAction[action] = &pause{}
	}
	return p.byAction[action]
}
