// Package inflight bounds the calls that the provider has waiting at the API server.
//
// API Priority and Fairness treats all of a service account's calls as one flow. When a thousand sets start at
// once, their calls would fill that flow's queues, and the renewal of the leader's lease would be refused too.
package inflight

import (
	"net/http"
	"sync"
	"time"
)

const (
	// maxInFlight is more than one set's burst needs, and well below what the API server queues for a flow.
	maxInFlight = 128
	// slowCall is how long a call counts towards the limit. Without it, one tenant's hung admission webhook
	// could take all slots and hold up every other tenant.
	slowCall = time.Second
)

// Slots holds one value for each call that counts towards a limit. A caller takes a slot by sending one.
type Slots chan struct{}

// Hold keeps the slot that the caller has taken until release is called, or the call has become a slow one.
func (s Slots) Hold() (release func()) {
	free := sync.OnceFunc(func() { <-s })
	timer := time.AfterFunc(slowCall, free)
	return func() {
		timer.Stop()
		free()
	}
}

type limiter struct {
	next  http.RoundTripper
	slots Slots
}

// NewLimit returns a wrapper for transports. All that it wraps share one limit.
func NewLimit() func(http.RoundTripper) http.RoundTripper {
	slots := make(Slots, maxInFlight)
	return func(next http.RoundTripper) http.RoundTripper { return limiter{next, slots} }
}

// RoundTrip returns with the reply's headers, so an open watch holds no slot.
func (l limiter) RoundTrip(req *http.Request) (*http.Response, error) {
	select {
	case l.slots <- struct{}{}:
	case <-req.Context().Done():
		if req.Body != nil {
			_ = req.Body.Close() // A RoundTripper must, whatever happens.
		}
		return nil, req.Context().Err()
	}
	release := l.slots.Hold()
	defer release()
	return l.next.RoundTrip(req)
}

// WrappedRoundTripper lets client-go reach the transport beneath, to close its connections.
func (l limiter) WrappedRoundTripper() http.RoundTripper { return l.next }
