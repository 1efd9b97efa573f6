package github

import (
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
)

const (
	// registrationWindow is the period of GitHub's limit on registrations.
	registrationWindow = 5 * time.Minute
	// longestPause bounds a pause: GitHub's limits reset at least hourly.
	longestPause = time.Hour
)

// retryTime returns when a rate-limited call may be repeated, or the zero time if the reply is no rate limit.
func retryTime(status int, h http.Header, now time.Time) time.Time {
	if status != http.StatusForbidden && status != http.StatusTooManyRequests {
		return time.Time{}
	}
	var wait time.Duration
	if seconds, err := strconv.ParseInt(h.Get("Retry-After"), 10, 32); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		wait = at.Sub(now)
	} else if reset, err := strconv.ParseInt(h.Get("X-RateLimit-Reset"), 10, 64); err == nil && h.Get("X-RateLimit-Remaining") == "0" {
		wait = time.Unix(reset, 0).Sub(now)
	} else if status == http.StatusTooManyRequests {
		wait = time.Minute // What GitHub's documentation asks for when no time is given.
	} else {
		return time.Time{}
	}
	return now.Add(min(max(wait, time.Second), longestPause))
}

// A pause holds back every call of one credential until GitHub's rate limit resets.
type pause struct {
	mu    sync.Mutex
	until time.Time
}

func (p *pause) extend(until time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if until.After(p.until) {
		p.until = until
	}
}

func (p *pause) check(now time.Time) *Error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if now.Before(p.until) {
		return rateLimited(p.until)
	}
	return nil
}

// A budget counts the registrations of one scope in a sliding window. A token bucket would allow
// twice the limit in the window that follows a quiet spell.
type budget struct {
	mu    sync.Mutex
	limit int
	spent []registration
	bySet map[int64]int
}

type registration struct {
	at  time.Time
	set int64
}

// spend takes one registration. The last twentieth of the budget is kept for sets that have used less
// than that, so that one set's burst leaves room for another's single job.
func (b *budget) spend(set int64, now time.Time) *Error {
	b.mu.Lock()
	defer b.mu.Unlock()
	for len(b.spent) > 0 && !now.Before(b.spent[0].at.Add(registrationWindow)) {
		old := b.spent[0].set
		if b.bySet[old]--; b.bySet[old] == 0 {
			delete(b.bySet, old)
		}
		b.spent = b.spent[1:]
	}
	reserve := b.limit / 20
	if len(b.spent) >= b.limit || len(b.spent) >= b.limit-reserve && b.bySet[set] >= reserve {
		return &Error{RetryAt: b.spent[0].at.Add(registrationWindow), fault: fault.New(v1alpha1.ReasonRateLimited,
			"this URL's budget of %d runner registrations in 5 minutes is spent; more runners start as it refills", b.limit)}
	}
	b.spent = append(b.spent, registration{at: now, set: set})
	b.bySet[set]++
	return nil
}
