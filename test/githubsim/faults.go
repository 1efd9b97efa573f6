package githubsim

import (
	"context"
	"slices"
	"time"
)

// A Fault says which calls get an Effect. Empty fields match every call.
// Runners and the control API are never affected.
type Fault struct {
	Calls []Call
	Scope string
	// SetID matches calls about that set, its session or its runners.
	SetID int
	// Credential is a personal access token or an App's ClientID. It also
	// matches the tokens obtained with it.
	Credential string
	// Count is how many times the fault strikes. Zero means until cleared.
	Count int
	// Probability is the chance that it strikes a call. Zero means always.
	Probability float64
	Effect      Effect
}

func (f Fault) matches(r *request) bool {
	return (len(f.Calls) == 0 || slices.Contains(f.Calls, r.call)) && f.Effect.suits(r.call) && f.matchesTarget(r)
}

func (f Fault) matchesTarget(r *request) bool {
	return (f.Scope == "" || r.scope != nil && r.scope.name == scopeName(f.Scope)) &&
		(f.SetID == 0 || f.SetID == r.setID) &&
		(f.Credential == "" || r.credential != nil && r.credential.name == f.Credential)
}

// A Rule is an injected Fault.
type Rule struct {
	server  *Server
	fault   Fault
	hits    int
	cleared chan struct{}
}

// Inject adds a fault for calls that arrive from now on; ReleasePolls brings
// held polls under it. Every matching Delay and Hang applies, and of the rules
// that decide the reply, the oldest.
func (s *Server) Inject(f Fault) *Rule {
	s.mu.Lock()
	defer s.mu.Unlock()
	rule := &Rule{server: s, fault: f, cleared: make(chan struct{})}
	s.rules = append(s.rules, rule)
	return rule
}

// Hits returns how many times the rule has struck.
func (r *Rule) Hits() int {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	return r.hits
}

// Clear removes the rule. Calls that it holds go ahead.
func (r *Rule) Clear() {
	s := r.server
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.Index(s.rules, r); i >= 0 {
		s.rules = slices.Delete(s.rules, i, i+1)
		close(r.cleared)
	}
}

// ClearFaults removes all rules and message delays, and ends an outage.
func (s *Server) ClearFaults() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.rules {
		close(r.cleared)
	}
	s.rules = nil
	clear(s.messageDelays)
	s.setOutage(false)
}

// SetLatency changes the time that is added to every call.
func (s *Server) SetLatency(d time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latency = d
}

// SetOutage starts or ends an outage. During one, every call and held poll is
// dropped and no job starts. Running jobs carry on.
func (s *Server) SetOutage(down bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.setOutage(down)
}

func (s *Server) setOutage(down bool) {
	if s.outage == down {
		return
	}
	s.outage = down
	s.wakePolls()
	for _, set := range s.sets {
		s.dispatch(set)
	}
}

// strike decides whether the rule applies to a call, and counts it if so.
func (r *Rule) strike(req *request) bool {
	f := r.fault
	if f.Count > 0 && r.hits >= f.Count || !f.matches(req) {
		return false
	}
	if f.Probability > 0 && r.server.random.Float64() >= f.Probability {
		return false
	}
	r.hits++
	return true
}

// wait holds a call and reports whether its sender is still there.
func (r *Rule) wait(ctx context.Context) bool {
	var done <-chan time.Time
	if r.fault.Effect.kind == effectDelay {
		done = time.After(r.fault.Effect.delay)
	}
	select {
	case <-done:
	case <-r.cleared:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// pickFaults sets a call's effect and returns the rules that hold it up.
func (s *Server) pickFaults(r *request) []*Rule {
	var waits []*Rule
	for _, rule := range s.rules {
		switch e := rule.fault.Effect; {
		case e.kind == effectDelay || e.kind == effectHang:
			if rule.strike(r) {
				waits = append(waits, rule)
			}
		case e.decidesReply() && r.effect.kind == effectNone && rule.strike(r):
			r.effect = e
		}
	}
	return waits
}

// strikes reports whether a message fault applies to a delivery.
func (s *Server) strikes(r *request, kind effectKind) bool {
	return slices.ContainsFunc(s.rules, func(rule *Rule) bool { return rule.fault.Effect.kind == kind && rule.strike(r) })
}
