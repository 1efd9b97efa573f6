package githubsim

import (
	"errors"
	"net/http"
	"strings"
	"time"
)

// RunnerPath is where a runner connects over HTTP: a POST with its JIT
// config's secret as the bearer token. The reply is a stream of RunnerEvent,
// and the runner counts as connected while it lasts. ErrJITConfigRefused is
// 401 and ErrRunnerOutdated is 426.
const RunnerPath = "/_runner/connect"

// Why a runner cannot connect.
var (
	ErrJITConfigRefused = errors.New("the JIT config has been used, or its registration was removed")
	ErrRunnerOutdated   = errors.New("the runner's version is no longer supported")
)

// A RunnerEventType says what happened to a runner.
type RunnerEventType string

// A runner gets RunnerJobStarted and then RunnerJobEnded, or RunnerRemoved.
const (
	RunnerJobStarted RunnerEventType = "JobStarted"
	RunnerJobEnded   RunnerEventType = "JobEnded"
	RunnerRemoved    RunnerEventType = "Removed"

	// runnerJobCancelled asks a real runner to stop its job.
	runnerJobCancelled RunnerEventType = "JobCancelled"
)

// A RunnerEvent is news for a connected runner.
type RunnerEvent struct {
	Type   RunnerEventType `json:"type"`
	Job    string          `json:"job,omitempty"`
	Result string          `json:"result,omitempty"`
}

// A RunnerConn is a connected runner.
type RunnerConn struct {
	// Events is never closed.
	Events <-chan RunnerEvent

	server *Server
	reg    *registration
}

// RefuseRunners makes runners that connect fail with ErrRunnerOutdated.
func (s *Server) RefuseRunners(refuse bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refuseRunners = refuse
}

// ConnectRunner brings a registration online, given its JIT config's secret.
// Each secret works once. Faults do not apply.
func (s *Server) ConnectRunner(secret string) (*RunnerConn, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.connect(secret, false)
}

func (s *Server) connect(secret string, isReal bool) (*RunnerConn, error) {
	reg := s.unused[secret]
	if reg == nil {
		return nil, ErrJITConfigRefused
	}
	if s.refuseRunners {
		return nil, ErrRunnerOutdated
	}
	delete(s.unused, secret)
	set := reg.set
	reg.real = isReal
	reg.events = make(chan RunnerEvent, 3) // All that a runner ever gets.
	reg.idleAt = set.idle.PushBack(reg)
	set.peakConnected = max(set.peakConnected, set.idle.Len()+set.running-set.lost)
	s.dispatch(set)
	return &RunnerConn{Events: reg.events, server: s, reg: reg}, nil
}

// Close disconnects the runner without a word. That kills its job, if it has one;
// an idle runner's registration stays, offline.
func (c *RunnerConn) Close() { c.leave(c.server.opts.LostJobTimeout, true) }

// Terminate is Close for a runner that got SIGTERM, and so has the time to report.
func (c *RunnerConn) Terminate() { c.leave(c.server.opts.TerminatedJobTimeout, false) }

func (c *RunnerConn) leave(noticedAfter time.Duration, silent bool) {
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	if c.reg.work != nil {
		c.reg.work.silenced = silent
	}
	c.server.disconnect(c.reg, noticedAfter)
}

func (s *Server) disconnect(reg *registration, noticedAfter time.Duration) {
	reg.events = nil
	reg.leaveIdle()
	if reg.work != nil {
		s.lose(reg.work, noticedAfter)
	}
}

func (s *Server) serveRunner(w http.ResponseWriter, r *http.Request) {
	neverSilence(r.Context())
	c, err := s.ConnectRunner(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
	if errors.Is(err, ErrRunnerOutdated) {
		http.Error(w, err.Error(), http.StatusUpgradeRequired)
		return
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusUnauthorized)
		return
	}
	defer c.Close()

	// Blank lines find a peer that vanished without closing its connection.
	heartbeat := time.NewTicker(time.Second)
	defer heartbeat.Stop()
	for line := []byte(nil); ; {
		if _, err := w.Write(append(line, '\n')); err != nil || http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case e := <-c.Events:
			line = mustJSON(e)
		case <-heartbeat.C:
			line = nil
		case <-r.Context().Done():
			return
		}
	}
}
