package githubsim

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/actions/scaleset"
)

const maxBatch = 50

// A jobMessage has the fields of all four job messages.
type jobMessage struct {
	scaleset.JobMessageBase
	AcquireJobURL string `json:"acquireJobUrl,omitempty"`
	RunnerID      int    `json:"runnerId,omitempty"`
	RunnerName    string `json:"runnerName,omitempty"`
	Result        string `json:"result,omitempty"`
}

type message struct {
	id         int
	body       string
	duplicated bool
}

type envelope struct {
	MessageID   int                               `json:"messageId"`
	MessageType string                            `json:"messageType"`
	Statistics  *scaleset.RunnerScaleSetStatistic `json:"statistics,omitempty"`
	Body        string                            `json:"body"`
}

func (s *Server) jobMessage(j *job, kind scaleset.MessageType, result string) jobMessage {
	owner, repository, _ := strings.Cut(j.Repository, "/")
	m := jobMessage{
		JobMessageBase: scaleset.JobMessageBase{
			JobMessageType:  scaleset.JobMessageType{MessageType: kind},
			RunnerRequestID: int64(j.ID), JobID: fmt.Sprintf("00000000-0000-4000-8000-%012d", j.ID),
			OwnerName: owner, RepositoryName: repository, JobWorkflowRef: j.Workflow, JobDisplayName: j.Name,
			WorkflowRunID: j.RunID, EventName: j.Event, RequestLabels: j.Labels,
			QueueTime: j.QueuedAt, ScaleSetAssignTime: j.AssignedAt, RunnerAssignTime: j.StartedAt,
		},
		RunnerID: j.RunnerID, RunnerName: j.RunnerName, Result: result,
	}
	if kind == scaleset.MessageTypeJobAvailable {
		m.AcquireJobURL = s.setURL(j.set) + "/acquirejobs"
	}
	if kind == scaleset.MessageTypeJobCompleted {
		m.FinishTime = time.Now()
	}
	return m
}

// announce queues a job message for the session of the job's set, if any.
func (s *Server) announce(j *job, kind scaleset.MessageType, result string) {
	if j.set == nil || j.set.session == nil {
		return
	}
	ses, m := j.set.session, s.jobMessage(j, kind, result)
	push := func() {
		ses.pending = append(ses.pending, m)
		ses.wake()
	}
	if d := s.messageDelays[kind]; d > 0 {
		s.after(d, push)
		return
	}
	push()
}

// DelayMessages holds back new job messages of the given types, or of all
// types, by d. Zero ends the delay.
func (s *Server) DelayMessages(d time.Duration, types ...scaleset.MessageType) {
	if len(types) == 0 {
		types = []scaleset.MessageType{
			scaleset.MessageTypeJobAvailable, scaleset.MessageTypeJobAssigned,
			scaleset.MessageTypeJobStarted, scaleset.MessageTypeJobCompleted,
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range types {
		s.messageDelays[t] = d
	}
}

func (ses *session) search(id int) (int, bool) {
	return slices.BinarySearchFunc(ses.unacked, id, func(m *message, id int) int { return m.id - id })
}

func (ses *session) add(m *message) {
	ses.lastMessage++
	m.id = ses.lastMessage
	ses.unacked = append(ses.unacked, m)
}

func (ses *session) remove(id int) {
	if i, found := ses.search(id); found {
		ses.unacked = slices.Delete(ses.unacked, i, i+1)
	}
}

// next returns the oldest unacknowledged message after the given id, batching
// pending job messages as needed.
func (ses *session) next(after int) *message {
	for {
		if i, _ := ses.search(after + 1); i < len(ses.unacked) {
			return ses.unacked[i]
		}
		n := min(len(ses.pending), maxBatch)
		if n == 0 {
			ses.pending = nil
			return nil
		}
		ses.add(&message{body: string(mustJSON(ses.pending[:n]))})
		ses.pending = ses.pending[n:]
	}
}

// deliver returns the next message as the fault rules leave it.
func (s *Server) deliver(r *request, ses *session, after int) (envelope, bool) {
	m := ses.next(after)
	for ; m != nil && s.strikes(r, effectDropMessage); m = ses.next(after) {
		ses.remove(m.id)
	}
	if m == nil {
		return envelope{}, false
	}
	if !m.duplicated && s.strikes(r, effectDuplicateMessage) {
		m.duplicated = true
		ses.add(&message{body: m.body, duplicated: true})
	}
	out := envelope{MessageID: m.id, MessageType: "RunnerScaleSetJobMessages", Statistics: ses.set.statistics(), Body: m.body}
	if s.strikes(r, effectZeroStatistics) {
		out.Statistics = &scaleset.RunnerScaleSetStatistic{}
	}
	if s.strikes(r, effectOmitStatistics) {
		out.Statistics = nil
	}
	return out, true
}

func (s *Server) poll(r *request) reply {
	capacity, err := strconv.Atoi(r.Header.Get(scaleset.HeaderScaleSetMaxCapacity))
	if err != nil || capacity < 0 {
		return badArgument("The %s header must be a number, zero or more.", scaleset.HeaderScaleSetMaxCapacity)
	}
	if r.Context().Err() != nil {
		return reply{drop: true}
	}
	ses := r.token.session
	s.setCapacity(ses.set, capacity)
	ses.polls++
	s.counts.Polls++
	defer func() {
		ses.polls--
		s.counts.Polls--
		s.touch(ses)
	}()
	return s.hold(r, ses)
}

// hold waits for a message. It releases the lock while it does.
func (s *Server) hold(r *request, ses *session) reply {
	after, _ := strconv.Atoi(r.URL.Query().Get("lastMessageId"))
	timer := time.NewTimer(s.opts.PollHold)
	defer timer.Stop()
	releases, timedOut := ses.releases, false
	for {
		if s.outage || r.Context().Err() != nil {
			return reply{drop: true}
		}
		if !r.token.valid() {
			return unauthorized(queueToken)
		}
		if m, found := s.deliver(r, ses, after); found {
			return ok(m)
		}
		if timedOut || releases != ses.releases {
			return reply{status: http.StatusAccepted}
		}
		changed := ses.changed
		s.mu.Unlock()
		select {
		case <-changed:
		case <-r.Context().Done():
		case <-timer.C:
			timedOut = true
		}
		s.mu.Lock()
	}
}

// ack accepts a repeated acknowledgement; GitHub's answer to one is unknown.
func (s *Server) ack(r *request) reply {
	r.token.session.remove(r.intValue("message"))
	s.touch(r.token.session)
	return noContent()
}

func (s *Server) acquire(r *request) reply {
	if r.token.session.set != r.set {
		return unauthorized(queueToken)
	}
	var ids []JobID
	if err := json.Unmarshal(r.body, &ids); err != nil {
		return badArgument("The body must be a list of request ids.")
	}
	var won []JobID
	for _, id := range ids {
		if j := s.job(id); j != nil && j.in == &r.set.available {
			s.assign(j, r.set)
			won = append(won, id)
		}
	}
	return okList(won)
}

func (s *Server) acquirable(r *request) reply {
	jobs := r.set.availableJobs()
	if len(jobs) == 0 {
		return noContent()
	}
	out := make([]jobMessage, len(jobs))
	for i, j := range jobs {
		out[i] = s.jobMessage(j, scaleset.MessageTypeJobAvailable, "")
	}
	return okList(out)
}
