package github

import (
	"slices"
	"sync"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
)

// registrationWindow is the period of GitHub's limit on registrations.
const registrationWindow = 5 * time.Minute

// A Share is the part of a scope's registration budget that the sets of one namespace may use together.
type Share struct {
	Namespace string
	// Percent is 0 for no limit. Config names the provider config that sets it.
	Percent int
	Config  string
}

// of returns how many of so many registrations the share allows. That is at least one, so that jobs still run.
func (s Share) of(limit int) int {
	if s.Percent == 0 {
		return limit
	}
	return max(limit*s.Percent/100, 1)
}

// A budget counts the registrations of one scope in a sliding window. A token bucket would allow
// twice the limit in the window that follows a quiet spell.
type budget struct {
	mu    sync.Mutex
	limit int
	// spent is in the order of time.
	spent []*registration
}

type registration struct {
	at        time.Time
	set       int64
	namespace string
	// replaces is true for the successor of an outdated runner, and booked until that is registered.
	replaces, booked bool
}

// A usage sums up some of a budget's registrations.
type usage struct {
	total, replacements int
	// refillAt is when the oldest of them leaves the window.
	refillAt time.Time
}

func (u *usage) add(r *registration) {
	if u.total == 0 {
		u.refillAt = r.at.Add(registrationWindow)
	}
	u.total++
	if r.replaces {
		u.replacements++
	}
}

// roomForReplacements returns how many more replacements a limit allows. They get a third of it, and none of its
// last quarter, because jobs need it more.
func (u usage) roomForReplacements(limit int) int {
	return min(max(limit/3, 1)-u.replacements, limit-limit/4-u.total)
}

// used forgets what has left the window, and sums up the rest. The caller holds the lock.
func (b *budget) used(set int64, namespace string, now time.Time) (all, bySet, byNamespace usage) {
	for len(b.spent) > 0 && !now.Before(b.spent[0].at.Add(registrationWindow)) {
		b.spent = b.spent[1:]
	}
	for _, r := range b.spent {
		all.add(r)
		if r.set == set {
			bySet.add(r)
		}
		if r.namespace == namespace {
			byNamespace.add(r)
		}
	}
	return all, bySet, byNamespace
}

// spend takes one registration, and first of all one that the set has booked. The last twentieth of the budget
// is kept for sets that have used less than that, so that one set's burst leaves room for another's single job.
func (b *budget) spend(set int64, share Share, now time.Time) (*registration, *Error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	all, bySet, byNamespace := b.used(set, share.Namespace, now)
	booking := slices.IndexFunc(b.spent, func(r *registration) bool { return r.booked && r.set == set })
	reserve, left := b.limit/20, b.limit-all.total
	switch {
	case booking >= 0:
		// GitHub's window starts with the call, so ours does too.
		b.spent = slices.Delete(b.spent, booking, booking+1)
	case share.Percent > 0 && byNamespace.total >= share.of(b.limit):
		return nil, &Error{RetryAt: byNamespace.refillAt, fault: fault.New(v1alpha1.ReasonRateLimited,
			"namespace %q has used its %d runner registrations in 5 minutes, which is %d%% of this URL's budget; "+
				"more runners start as it refills, or ask the owner of %s to raise limits.registrationSharePercent",
			share.Namespace, share.of(b.limit), share.Percent, share.Config)}
	case left <= 0 || left <= reserve && bySet.total >= reserve:
		return nil, &Error{RetryAt: all.refillAt, fault: fault.New(v1alpha1.ReasonRateLimited,
			"this URL's budget of %d runner registrations in 5 minutes is spent; more runners start as it refills",
			b.limit)}
	}
	r := &registration{at: now, set: set, namespace: share.Namespace, replaces: booking >= 0}
	b.spent = append(b.spent, r)
	return r, nil
}

// refund gives back what spend took, so that an outage does not leave the budget empty. A booking stays booked.
func (b *budget) refund(r *registration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if r.replaces {
		r.booked = true
		return
	}
	b.spent = slices.DeleteFunc(b.spent, func(other *registration) bool { return other == r })
}

// book sets registrations aside for up to n of a set's replacements, and returns for how many.
// One that is not used leaves the window like any other.
func (b *budget) book(set int64, share Share, n int, now time.Time) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	all, _, byNamespace := b.used(set, share.Namespace, now)
	n = max(min(n, all.roomForReplacements(b.limit), byNamespace.roomForReplacements(share.of(b.limit))), 0)
	for range n {
		b.spent = append(b.spent, &registration{at: now, set: set, namespace: share.Namespace, replaces: true, booked: true})
	}
	return n
}
