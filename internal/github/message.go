package github

import (
	"encoding/json"
	"time"

	"github.com/actions/scaleset"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// A Message is a batch of job events, with the counts at its delivery.
type Message struct {
	ID         int
	Statistics *v1alpha1.Statistics
	// Offers is the number of jobs that wait to be acquired, whichever message offered them.
	Offers int
	// Offered are the request ids of jobs that are assigned only once they are acquired.
	Offered                      []int64
	Assigned, Started, Completed []Job
}

// A Job is what a message says of a job. Runner is empty if it never had one.
type Job struct {
	RequestID, RunID             int64
	ID, Name, WorkflowRef, Event string
	Owner, Repository            string
	Runner, Result               string

	// Queued is zero on github.com, which does not say how long a job waited before it was assigned.
	Queued, Assigned, Started, Finished time.Time
}

// decodeMessage reads the reply to a poll. A message whose events cannot be read is still returned, with its id and
// counts. If it were not acknowledged, it would come again for ever and block all that follow.
func decodeMessage(set int64, body []byte) (*Message, bool) {
	var envelope struct {
		MessageID  int
		Statistics *scaleset.RunnerScaleSetStatistic
	}
	if err := json.Unmarshal(body, &envelope); err != nil {
		return nil, false
	}
	events, readable := decodeEvents(body)
	if !readable && envelope.MessageID <= 0 {
		return nil, false
	}
	m := &Message{
		ID:         envelope.MessageID,
		Statistics: statistics(set, envelope.Statistics),
		Offers:     offers(envelope.Statistics),
	}
	for _, event := range events {
		m.add(event)
	}
	return m, true
}

// decodeEvents returns a message's job events. They are a JSON array, which the message holds as a string.
func decodeEvents(body []byte) (events []json.RawMessage, readable bool) {
	var content struct{ MessageType, Body string }
	err := json.Unmarshal(body, &content)
	if err != nil || content.MessageType != "RunnerScaleSetJobMessages" {
		return nil, false
	}
	if content.Body == "" {
		return nil, true
	}
	err = json.Unmarshal([]byte(content.Body), &events)
	return events, err == nil
}

// add takes in one job event. It skips one that cannot be read, or whose type the provider has no use for.
func (m *Message) add(raw json.RawMessage) {
	var event scaleset.JobCompleted // Its fields include all that are needed of the other events.
	if err := json.Unmarshal(raw, &event); err != nil {
		return
	}
	switch event.MessageType {
	case scaleset.MessageTypeJobAvailable:
		m.Offered = append(m.Offered, event.RunnerRequestID)
	case scaleset.MessageTypeJobAssigned:
		m.Assigned = append(m.Assigned, job(event.JobMessageBase, "", ""))
	case scaleset.MessageTypeJobStarted:
		m.Started = append(m.Started, job(event.JobMessageBase, event.RunnerName, ""))
	case scaleset.MessageTypeJobCompleted:
		m.Completed = append(m.Completed, job(event.JobMessageBase, event.RunnerName, event.Result))
	}
}

func job(j scaleset.JobMessageBase, runner, result string) Job {
	return Job{
		RequestID: j.RunnerRequestID, RunID: j.WorkflowRunID,
		ID: j.JobID, Name: j.JobDisplayName, WorkflowRef: j.JobWorkflowRef, Event: j.EventName,
		Owner: j.OwnerName, Repository: j.RepositoryName,
		Runner: runner, Result: result,
		Queued: j.QueueTime, Assigned: j.ScaleSetAssignTime, Started: j.RunnerAssignTime, Finished: j.FinishTime,
	}
}
