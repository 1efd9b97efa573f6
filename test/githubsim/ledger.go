package githubsim

import (
	"maps"
	"slices"

	"github.com/actions/scaleset"
)

// A Ledger counts what has happened on a Server.
type Ledger struct {
	Jobs          JobCounts          `json:"jobs"`
	Registrations RegistrationCounts `json:"registrations"`
	Sessions      SessionCounts      `json:"sessions"`
	Sets          SetCounts          `json:"sets"`
	// Polls is the number of polls being held now.
	Polls int `json:"polls"`
	// RefusedReruns counts the requests for a re-run whose run had not ended, or had nothing to repeat.
	RefusedReruns int `json:"refusedReruns"`
	// Calls counts the requests that arrived, whatever their outcome.
	Calls map[Call]int `json:"calls"`
}

// JobCounts has the jobs in each state, and how many were ever queued (Total)
// and ever started.
type JobCounts struct {
	Total     int `json:"total"`
	Queued    int `json:"queued"`
	Assigned  int `json:"assigned"`
	Running   int `json:"running"`
	Started   int `json:"started"`
	Finished  int `json:"finished"`
	Killed    int `json:"killed"`
	Cancelled int `json:"cancelled"`
}

// RegistrationCounts counts runner registrations. Refused ones were over
// Options.RegistrationLimit.
type RegistrationCounts struct {
	Made    int `json:"made"`
	Live    int `json:"live"`
	Refused int `json:"refused"`
}

// SessionCounts counts message sessions.
type SessionCounts struct {
	Opened int `json:"opened"`
	Live   int `json:"live"`
}

// SetCounts counts scale sets.
type SetCounts struct {
	Created int `json:"created"`
	Deleted int `json:"deleted"`
	Live    int `json:"live"`
}

// A ScaleSet is the ledger's record of a scale set.
type ScaleSet struct {
	ID            int      `json:"id"`
	Scope         string   `json:"scope"`
	Name          string   `json:"name"`
	Group         string   `json:"group"`
	GroupID       int      `json:"groupId"`
	Labels        []string `json:"labels"`
	DisableUpdate bool     `json:"disableUpdate"`
	Deleted       bool     `json:"deleted"`
	// Capacity is the value sent with the latest poll.
	Capacity int `json:"capacity"`
	// SessionID and SessionOwner are empty without a session.
	SessionID         string `json:"sessionId"`
	SessionOwner      string `json:"sessionOwner"`
	SessionsOpened    int    `json:"sessionsOpened"`
	RegistrationsMade int    `json:"registrationsMade"`
	// The peaks are the most registrations that existed, and that had a
	// runner connected, at one time.
	PeakRegistered int                              `json:"peakRegistered"`
	PeakConnected  int                              `json:"peakConnected"`
	Statistics     scaleset.RunnerScaleSetStatistic `json:"statistics"`
}

// A Runner is a live registration.
type Runner struct {
	ID        int    `json:"id"`
	Name      string `json:"name"`
	Scope     string `json:"scope"`
	SetID     int    `json:"setId"`
	Connected bool   `json:"connected"`
	Busy      bool   `json:"busy"`
}

// Ledger returns the counters. Its cost does not grow with the number of jobs.
func (s *Server) Ledger() Ledger {
	s.mu.Lock()
	defer s.mu.Unlock()
	l := s.counts
	l.Calls = maps.Clone(l.Calls)
	l.Jobs = JobCounts{
		Total: len(s.jobs), Started: l.Jobs.Started,
		Queued: s.states[JobQueued], Assigned: s.states[JobAssigned], Running: s.states[JobRunning],
		Finished: s.states[JobFinished], Killed: s.states[JobKilled], Cancelled: s.states[JobCancelled],
	}
	l.Registrations.Live = len(s.runners)
	l.Sessions.Live = len(s.sessions)
	l.Sets.Created, l.Sets.Live = len(s.sets), len(s.sets)-l.Sets.Deleted
	return l
}

func (j *job) record() Job {
	out := j.Job
	out.Labels = slices.Clone(out.Labels)
	return out
}

// Job returns a job's record, or the zero value for an unknown id.
func (s *Server) Job(id JobID) Job {
	s.mu.Lock()
	defer s.mu.Unlock()
	if j := s.job(id); j != nil {
		return j.record()
	}
	return Job{}
}

// Jobs returns every job ever queued, oldest first.
func (s *Server) Jobs() []Job {
	s.mu.Lock()
	defer s.mu.Unlock()
	out := make([]Job, len(s.jobs))
	for i, j := range s.jobs {
		out[i] = j.record()
	}
	return out
}

func (set *scaleSet) record() ScaleSet {
	out := ScaleSet{
		ID: set.id, Scope: set.scope.name, Name: set.name, Group: set.group.Name, GroupID: set.group.ID,
		DisableUpdate: set.setting.DisableUpdate, Deleted: set.deleted, Capacity: set.capacity,
		SessionsOpened: set.sessionsOpened, RegistrationsMade: set.registrationsMade,
		PeakRegistered: set.peakRegistered, PeakConnected: set.peakConnected, Statistics: *set.statistics(),
	}
	for _, l := range set.labels {
		out.Labels = append(out.Labels, l.Name)
	}
	if set.session != nil {
		out.SessionID, out.SessionOwner = set.session.id.String(), set.session.owner
	}
	return out
}

// ScaleSets returns the live scale sets, oldest first.
func (s *Server) ScaleSets() []ScaleSet {
	s.mu.Lock()
	defer s.mu.Unlock()
	out := []ScaleSet{}
	for _, set := range s.sets {
		if !set.deleted {
			out = append(out, set.record())
		}
	}
	return out
}

// ScaleSet returns a scale set, even a deleted one.
func (s *Server) ScaleSet(id int) (ScaleSet, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if id < 1 || id > len(s.sets) {
		return ScaleSet{}, false
	}
	return s.sets[id-1].record(), true
}

// FindScaleSet returns the live set of that name in the first group with one.
func (s *Server) FindScaleSet(scope, name string) (ScaleSet, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, g := range s.scope(scope).sortedGroups() {
		if set := g.sets[fold(name)]; set != nil {
			return set.record(), true
		}
	}
	return ScaleSet{}, false
}

// Runners returns the live registrations, oldest first.
func (s *Server) Runners() []Runner {
	s.mu.Lock()
	defer s.mu.Unlock()
	out := make([]Runner, 0, len(s.runners))
	for _, reg := range s.runners {
		out = append(out, Runner{
			ID: reg.id, Name: reg.name, Scope: reg.set.scope.name, SetID: reg.set.id,
			Connected: reg.events != nil, Busy: reg.job != nil,
		})
	}
	slices.SortFunc(out, func(a, b Runner) int { return a.ID - b.ID })
	return out
}
