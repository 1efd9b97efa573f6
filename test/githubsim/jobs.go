package githubsim

import (
	"cmp"
	"container/list"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/actions/scaleset"
)

// A JobID identifies a job. Where jobs are acquired, it is also the runner request id.
type JobID int64

// A JobState is where a job is in its life.
type JobState string

// Job states. The last three are final.
const (
	JobQueued   JobState = "Queued"
	JobAssigned JobState = "Assigned"
	JobRunning  JobState = "Running"
	JobFinished JobState = "Finished"
	// JobKilled means that the job's runner or scale set went away under it.
	// The service may go on counting it as running; see Options.LostJobTimeout.
	JobKilled    JobState = "Killed"
	JobCancelled JobState = "Cancelled"
)

// Results in a JobCompleted message.
const (
	ResultSucceeded = "succeeded"
	ResultFailed    = "failed"
	ResultCanceled  = "canceled"
)

// A JobSpec describes a job to queue. Only Scope and Labels are needed.
type JobSpec struct {
	Scope string `json:"scope"`
	// Labels is the job's runs-on. A set matches if each is one of its labels, in any case.
	Labels []string `json:"labels"`
	// Repository has the form owner/name.
	Repository string `json:"repository"`
	Workflow   string `json:"workflow"`
	Name       string `json:"name"`
	Event      string `json:"event"`
	RunID      int64  `json:"runId"`
	// Ref is what the run is for, by default the ref in Workflow. That is another if the job is in a reusable workflow.
	Ref string `json:"ref"`
	// Fork marks a run for a commit of another repository, and ByBot one that an App or another workflow started.
	Fork  bool `json:"fork"`
	ByBot bool `json:"byBot"`
	// Public marks the job of a public repository.
	Public bool `json:"public"`
	// Steps are what a real runner executes, by default a sleep of Duration. The stand-in ignores them.
	// The control API takes none, since whoever reaches its port could then run commands.
	Steps []Step `json:"-"`
	// Duration is how long the job runs on a stand-in runner, unless Hold is set.
	Duration time.Duration `json:"-"`
	// Hold makes a stand-in runner run the job until Finish or FinishAll.
	Hold bool `json:"hold"`
}

func (spec JobSpec) withDefaults(id JobID) JobSpec {
	repository := scopeName(spec.Scope)
	if enterprise, found := strings.CutPrefix(repository, "enterprises/"); found {
		repository = enterprise
	}
	if !strings.Contains(repository, "/") {
		repository += "/app"
	}
	spec.Labels = slices.Clone(spec.Labels)
	spec.Repository = cmp.Or(spec.Repository, repository)
	spec.Workflow = cmp.Or(spec.Workflow, spec.Repository+"/.github/workflows/ci.yaml@refs/heads/main")
	_, workflowRef, _ := strings.Cut(spec.Workflow, "@")
	spec.Ref = cmp.Or(spec.Ref, workflowRef)
	spec.Name = cmp.Or(spec.Name, "build")
	spec.Event = cmp.Or(spec.Event, "push")
	spec.RunID = cmp.Or(spec.RunID, int64(id))
	return spec
}

// A Job is the ledger's record of a job.
type Job struct {
	ID JobID `json:"id"`
	JobSpec
	State      JobState `json:"state"`
	SetID      int      `json:"setId,omitempty"`
	RunnerID   int      `json:"runnerId,omitempty"`
	RunnerName string   `json:"runnerName,omitempty"`
	Requeues   int      `json:"requeues,omitempty"`
	// Attempt is that of the job's run, and RerunOf the job of an earlier attempt that this one repeats.
	Attempt int   `json:"attempt"`
	RerunOf JobID `json:"rerunOf,omitempty"`

	QueuedAt   time.Time `json:"queuedAt"`
	AssignedAt time.Time `json:"assignedAt,omitzero"`
	StartedAt  time.Time `json:"startedAt,omitzero"`
	EndedAt    time.Time `json:"endedAt,omitzero"`
	// Result is set once the job has ended. A real runner reports it, and uploads the Log.
	Result string `json:"result,omitempty"`
	Log    string `json:"log,omitempty"`
}

type job struct {
	Job
	scope  *scope
	needs  []string // folded, sorted labels
	set    *scaleSet
	runner *registration
	// released ends the job as soon as it starts.
	released bool
	// cancelling is true once a real runner was told to stop, and settled once the service takes the job for over.
	cancelling, settled bool
	// lost is true if its runner went away before it was settled.
	lost bool
	// silenced is true if its runner was killed, and so reported nothing more.
	silenced  bool
	settledAt time.Time

	// in and at are the list that holds the job and its place there.
	in      *list.List
	at      *list.Element
	backlog *backlog
	// timer is the job's one pending transition.
	timer *time.Timer
}

// assignmentID is the job's id in messages, which is new for each assignment.
func (j *job) assignmentID() string {
	return fmt.Sprintf("%08d-0000-4000-8000-%012d", j.Requeues, j.ID)
}

func (s *Server) job(id JobID) *job {
	if id < 1 || int(id) > len(s.jobs) {
		return nil
	}
	return s.jobs[id-1]
}

// Queue queues a job. It waits until a matching set has room for it.
func (s *Server) Queue(spec JobSpec) JobID { return s.QueueN(1, spec)[0] }

// QueueN queues n like jobs at one instant.
func (s *Server) QueueN(n int, spec JobSpec) []JobID {
	needs := make([]string, len(spec.Labels))
	for i, l := range spec.Labels {
		needs[i] = fold(l)
	}
	slices.Sort(needs)

	s.mu.Lock()
	defer s.mu.Unlock()
	ids, now := make([]JobID, n), time.Now()
	for i := range ids {
		ids[i] = s.enqueue(spec, needs, now).ID
	}
	return ids
}

func (s *Server) enqueue(spec JobSpec, needs []string, now time.Time) *job {
	id := JobID(len(s.jobs) + 1)
	j := &job{Job: Job{ID: id, JobSpec: spec.withDefaults(id), State: JobQueued, QueuedAt: now}, scope: s.scope(spec.Scope), needs: needs}
	s.jobs = append(s.jobs, j)
	s.states[JobQueued]++
	s.joinRun(j)
	s.route(j)
	return j
}

func (s *Server) withJob(id JobID, f func(*job)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if j := s.job(id); j != nil && j.EndedAt.IsZero() {
		f(j)
	}
}

// Finish ends a running job. One that has yet to start ends when it does.
func (s *Server) Finish(id JobID) { s.withJob(id, s.release) }

// FinishAll calls Finish for every job queued so far.
func (s *Server) FinishAll() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, j := range s.jobs {
		s.release(j)
	}
}

func (s *Server) release(j *job) {
	j.released = true
	if j.State == JobRunning && !j.runner.real {
		s.end(j, JobFinished)
	}
}

// Cancel cancels a job that has not ended. Its runner, if it has one, exits.
func (s *Server) Cancel(id JobID) {
	s.withJob(id, func(j *job) {
		switch {
		case j.runner == nil || !j.runner.real:
			s.end(j, JobCancelled)
		case !j.cancelling:
			j.cancelling = true
			j.runner.tell(RunnerEvent{Type: runnerJobCancelled})
		}
	})
}

// CompleteEarly makes the service take a running job for over, and drop its registration, while its runner works on.
func (s *Server) CompleteEarly(id JobID) {
	s.withJob(id, func(j *job) {
		if j.State == JobRunning {
			s.settle(j, ResultSucceeded)
		}
	})
}

// AnnounceCompletion sends a job's JobCompleted message while the job goes on.
func (s *Server) AnnounceCompletion(id JobID) {
	s.withJob(id, func(j *job) { s.announce(j, scaleset.MessageTypeJobCompleted, ResultSucceeded) })
}
