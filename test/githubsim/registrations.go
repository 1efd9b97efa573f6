package githubsim

import (
	"container/list"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"time"

	"github.com/actions/scaleset"
)

type registration struct {
	id     int
	name   string
	set    *scaleSet
	secret string
	// events is set while a runner is connected.
	events chan RunnerEvent
	idleAt *list.Element
	job    *job
}

func (reg *registration) reference() *scaleset.RunnerReference {
	return &scaleset.RunnerReference{ID: reg.id, Name: reg.name, RunnerScaleSetID: reg.set.id}
}

func (reg *registration) tell(e RunnerEvent) {
	if reg.events != nil {
		reg.events <- e
	}
}

func (reg *registration) leaveIdle() {
	if reg.idleAt != nil {
		reg.set.idle.Remove(reg.idleAt)
		reg.idleAt = nil
	}
}

func (s *Server) deregister(reg *registration) {
	reg.leaveIdle()
	delete(s.runners, reg.id)
	delete(s.unused, reg.secret)
	delete(reg.set.runners, reg.id)
	delete(reg.set.scope.runners, fold(reg.name))
}

// ForgetRegistrations drops the registrations without a job of one set, or of
// all sets for id zero, and returns their number. Their runners are not told
// and wait for ever.
func (s *Server) ForgetRegistrations(setID int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	n := 0
	for _, reg := range s.runners {
		if reg.job == nil && (setID == 0 || reg.set.id == setID) {
			s.deregister(reg)
			n++
		}
	}
	return n
}

// spendRegistration takes one registration from a scope's budget, or returns
// how long it is until there is one.
func (s *Server) spendRegistration(sc *scope) time.Duration {
	if s.opts.RegistrationLimit == 0 {
		return 0
	}
	now := time.Now()
	for len(sc.registered) > 0 && now.Sub(sc.registered[0]) >= registrationWindow {
		sc.registered = sc.registered[1:]
	}
	if len(sc.registered) >= s.opts.RegistrationLimit {
		return registrationWindow - now.Sub(sc.registered[0])
	}
	sc.registered = append(sc.registered, now)
	return 0
}

func (s *Server) generateJIT(r *request) reply {
	var in scaleset.RunnerScaleSetJitRunnerSetting
	if err := json.Unmarshal(r.body, &in); err != nil || in.Name == "" || len(in.Name) > 64 {
		return badArgument("A runner needs a name of 1 to 64 characters.")
	}
	if r.scope.runners[fold(in.Name)] != nil {
		return exception(http.StatusConflict, "AgentExistsException", "A runner with the name %s already exists.", in.Name)
	}
	if wait := s.spendRegistration(r.scope); wait > 0 {
		s.counts.Registrations.Refused++
		return TooManyRequests(wait).reply
	}
	set := r.set
	s.counts.Registrations.Made++
	reg := &registration{id: s.counts.Registrations.Made, name: in.Name, set: set, secret: rand.Text()}
	s.runners[reg.id], s.unused[reg.secret], set.runners[reg.id], r.scope.runners[fold(reg.name)] = reg, reg, reg, reg
	set.registrationsMade++
	set.peakRegistered = max(set.peakRegistered, len(set.runners))
	config := mustJSON(JITConfig{URL: s.url, CA: string(s.caPEM), Name: reg.name, Secret: reg.secret})
	return ok(scaleset.RunnerScaleSetJitRunnerConfig{Runner: reg.reference(), EncodedJITConfig: base64.StdEncoding.EncodeToString(config)})
}

// runnerOf returns the runner of the caller's scope that a request names.
func (s *Server) runnerOf(r *request) *registration {
	if r.call == CallFindRunner && r.scope != nil {
		return r.scope.runners[fold(r.URL.Query().Get("agentName"))]
	}
	if reg := s.runners[r.intValue("runner")]; reg != nil && reg.set.scope == r.scope {
		return reg
	}
	return nil
}

func (s *Server) findRunner(r *request) reply {
	var found []*scaleset.RunnerReference
	if r.URL.Query().Get("agentName") == "" {
		for _, reg := range r.scope.runners {
			found = append(found, reg.reference())
		}
	} else if reg := s.runnerOf(r); reg != nil {
		found = append(found, reg.reference())
	}
	return okList(found)
}

func (s *Server) getRunner(r *request) reply {
	reg := s.runnerOf(r)
	if reg == nil {
		return exception(http.StatusNotFound, "AgentNotFoundException", "No runner found with identifier %s.", r.PathValue("runner"))
	}
	return ok(reg.reference())
}

// removeRunner succeeds for a runner that is gone or in another scope.
func (s *Server) removeRunner(r *request) reply {
	reg := s.runnerOf(r)
	if reg == nil {
		return noContent()
	}
	if reg.job != nil {
		return exception(http.StatusBadRequest, "JobStillRunningException", "Runner %s is still running a job.", reg.name)
	}
	s.deregister(reg)
	reg.tell(RunnerEvent{Type: RunnerRemoved})
	return noContent()
}
