package runnerset

import (
	"context"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// An API server that is short of CPU answers everyone more slowly the more calls it has in hand, and its
// watches fall behind. So a burst gives way while another set starts runners.
const (
	// sharedCreates is how many creates a set then makes at once.
	sharedCreates = 8
	// sharedFor is how long a set counts as starting after its last sign of that.
	sharedFor = time.Second
	// longestWait keeps a slow admission webhook from being met only a few calls at a time.
	longestWait = time.Second
)

// traffic knows the two sets that last started runners, which is enough to tell any set whether it is alone.
type traffic struct {
	mu           sync.Mutex
	last, before start
}

type start struct {
	set client.ObjectKey
	at  time.Time
}

// note records that a set starts runners, and reports whether another does too.
func (t *traffic) note(set client.ObjectKey, now time.Time) (shared bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.last.set != set {
		t.before = t.last
	}
	t.last = start{set, now}
	return now.Sub(t.before.at) < sharedFor
}

// turns paces one set's creates.
type turns struct {
	set     client.ObjectKey
	traffic *traffic
	taken   chan struct{}
}

func newTurns(set client.ObjectKey, t *traffic) *turns {
	return &turns{set: set, traffic: t, taken: make(chan struct{}, sharedCreates)}
}

// announce tells other sets to give way, before this one has anything to create.
func (t *turns) announce() { t.traffic.note(t.set, time.Now()) }

// take waits until the set may create an object. The caller calls done once it has.
func (t *turns) take(ctx context.Context) (done func()) {
	if !t.traffic.note(t.set, time.Now()) {
		return func() {}
	}
	select {
	case t.taken <- struct{}{}:
		return func() { <-t.taken }
	case <-time.After(longestWait):
	case <-ctx.Done():
	}
	return func() {}
}
