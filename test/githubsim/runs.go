package githubsim

import (
	"cmp"
	"hash/crc32"
	"net/http"
	"slices"
	"strings"
	"time"
)

// This file has the REST API for workflow runs. Jobs with one repository and RunID are one run, and none needs another.

// restIDsPerJob leaves room for a job's id in each attempt. GitHub allows 50 re-runs.
const restIDsPerJob = 100

type runKey struct {
	repository string
	id         int64
}

// A run has the jobs of each attempt. An attempt also lists the jobs that it did not repeat.
type run struct{ attempts [][]*job }

func (r *run) current() []*job { return r.attempts[len(r.attempts)-1] }

func (r *run) ended() bool {
	return !slices.ContainsFunc(r.current(), func(j *job) bool { return !j.settled })
}

// joinRun adds a job to the latest attempt of its run.
func (s *Server) joinRun(j *job) {
	key := runKey{fold(j.Repository), j.RunID}
	r := s.runs[key]
	if r == nil {
		r = &run{attempts: make([][]*job, 1)}
		s.runs[key] = r
		s.moveRef(j)
	}
	r.attempts[len(r.attempts)-1] = append(r.current(), j)
	j.Attempt = len(r.attempts)
}

// Fail ends a running job with a step that fails by itself.
func (s *Server) Fail(id JobID) {
	s.withJob(id, func(j *job) {
		if j.State == JobRunning {
			j.Result = ResultFailed
			s.end(j, JobFinished)
		}
	})
}

// conclusion is empty until the service takes the job for over. A job whose runner was stopped or killed has failed.
func (j *job) conclusion() string {
	switch {
	case !j.settled:
		return ""
	case j.State == JobCancelled:
		return "cancelled"
	case j.State == JobKilled || j.Result == ResultFailed:
		return "failure"
	}
	return "success"
}

type restRun struct {
	ID             int64             `json:"id"`
	Attempt        int               `json:"run_attempt"`
	Status         string            `json:"status"`
	Conclusion     *string           `json:"conclusion"`
	Event          string            `json:"event"`
	WorkflowID     uint32            `json:"workflow_id"`
	HeadBranch     string            `json:"head_branch"`
	Path           string            `json:"path"`
	Repository     restRepository    `json:"repository"`
	HeadRepository restRepository    `json:"head_repository"`
	HeadSHA        string            `json:"head_sha"`
	Actor          map[string]string `json:"actor"`
}

type restRepository struct {
	ID      int64 `json:"id"`
	Private bool  `json:"private"`
}

// RepositoryID returns the id of the repository owner/name.
func RepositoryID(name string) int64 { return int64(crc32.ChecksumIEEE([]byte(fold(name)))) }

func (r *run) rest() restRun {
	first := r.attempts[0][0]
	file, _, _ := strings.Cut(first.Workflow, "@")
	repository := restRepository{ID: RepositoryID(first.Repository), Private: !first.Public}
	out := restRun{
		ID: first.RunID, Attempt: len(r.attempts), Status: "in_progress", Event: first.Event,
		WorkflowID: crc32.ChecksumIEEE([]byte(file)), Path: strings.TrimPrefix(file, first.Repository+"/"),
		// A tag is shown as if it were a branch.
		HeadBranch: strings.TrimPrefix(strings.TrimPrefix(first.Ref, "refs/heads/"), "refs/tags/"), HeadSHA: first.commit(),
		Repository: repository, HeadRepository: repository, Actor: map[string]string{"type": "User"},
	}
	if first.Fork {
		out.HeadRepository.ID = RepositoryID("fork of " + first.Repository)
	}
	if first.ByBot {
		out.Actor["type"] = "Bot"
	}
	if !r.ended() {
		return out
	}
	out.Status = "completed"
	for _, conclusion := range []string{"success", "failure", "cancelled"} {
		if slices.ContainsFunc(r.current(), func(j *job) bool { return j.conclusion() == conclusion }) {
			out.Conclusion = &conclusion
		}
	}
	return out
}

// An outcome is how far a job or a step has come.
type outcome struct {
	Status      string     `json:"status"`
	Conclusion  *string    `json:"conclusion"`
	CompletedAt *time.Time `json:"completed_at"`
}

func completed(conclusion string, at time.Time) outcome {
	return outcome{Status: "completed", Conclusion: &conclusion, CompletedAt: new(at.UTC().Truncate(time.Second))}
}

type restJob struct {
	outcome
	ID        int64     `json:"id"`
	RunID     int64     `json:"run_id"`
	Attempt   int       `json:"run_attempt"`
	Name      string    `json:"name"`
	Labels    []string  `json:"labels"`
	Runner    *string   `json:"runner_name"`
	StartedAt time.Time `json:"started_at"`
	Steps     []outcome `json:"steps"`
}

// rest shows a job with one step, which never ends if its runner was killed.
func (j *job) rest(attempt int) restJob {
	out := restJob{
		outcome: outcome{Status: "queued"}, ID: int64(j.ID)*restIDsPerJob + int64(attempt),
		RunID: j.RunID, Attempt: attempt, Name: j.Name, Labels: j.Labels, Steps: []outcome{},
		StartedAt: cmp.Or(j.StartedAt, j.QueuedAt).UTC().Truncate(time.Second),
	}
	if j.RunnerName != "" {
		out.Status, out.Runner, out.Steps = "in_progress", new(j.RunnerName), []outcome{{Status: "in_progress"}}
	}
	if j.settled {
		out.outcome = completed(j.conclusion(), j.settledAt)
	}
	if j.settled && j.RunnerName != "" && !j.silenced {
		out.Steps[0] = completed(j.conclusion(), cmp.Or(j.EndedAt, j.settledAt))
	}
	return out
}

func (s *Server) withRun(handle func(*request, *run) reply) func(*request) reply {
	return func(r *request) reply {
		found := s.runs[runKey{r.scope.name, int64(r.intValue("run"))}]
		if found == nil {
			return notFound()
		}
		return handle(r, found)
	}
}

func getRun(_ *request, found *run) reply { return ok(found.rest()) }

func (s *Server) listRunJobs(r *request, found *run) reply {
	var jobs []restJob
	for i, attempt := range found.attempts {
		if r.URL.Query().Get("filter") != "all" {
			jobs = nil
		}
		for _, j := range attempt {
			jobs = append(jobs, j.rest(i+1))
		}
	}
	return s.pageOfJobs(r, jobs)
}

func (s *Server) listAttemptJobs(r *request, found *run) reply {
	attempt := r.intValue("attempt")
	if attempt < 1 || attempt > len(found.attempts) {
		return notFound()
	}
	var jobs []restJob
	for _, j := range found.attempts[attempt-1] {
		jobs = append(jobs, j.rest(attempt))
	}
	return s.pageOfJobs(r, jobs)
}

func (s *Server) pageOfJobs(r *request, jobs []restJob) reply {
	page, header := paginate(s.url, r, jobs)
	listing := map[string]any{"total_count": len(jobs), "jobs": append([]restJob{}, page...)}
	return reply{status: http.StatusOK, header: header, value: listing}
}

// restJobOf returns the job that the path names, or nil, and the attempt in its id.
func (s *Server) restJobOf(r *request) (j *job, attempt int) {
	j = s.job(JobID(r.intValue("job") / restIDsPerJob))
	if j == nil || fold(j.Repository) != r.scope.name {
		return nil, 0
	}
	return j, r.intValue("job") % restIDsPerJob
}

func (s *Server) getJob(r *request) reply {
	j, attempt := s.restJobOf(r)
	if j == nil {
		return notFound()
	}
	return ok(j.rest(attempt))
}

// listWorkflowRuns lists the newest first.
func (s *Server) listWorkflowRuns(r *request) reply {
	var runs []restRun
	query := r.URL.Query()
	for key, found := range s.runs {
		got := found.rest()
		matches := cmp.Or(query.Get("branch"), got.HeadBranch) == got.HeadBranch && cmp.Or(query.Get("event"), got.Event) == got.Event
		if matches && key.repository == r.scope.name && int(got.WorkflowID) == r.intValue("workflow") {
			runs = append(runs, got)
		}
	}
	slices.SortFunc(runs, func(a, b restRun) int { return cmp.Compare(b.ID, a.ID) })
	page, header := paginate(s.url, r, runs)
	listing := map[string]any{"total_count": len(runs), "workflow_runs": append([]restRun{}, page...)}
	return reply{status: http.StatusOK, header: header, value: listing}
}

func (s *Server) rerunFailedJobs(_ *request, found *run) reply {
	if !found.ended() {
		return s.refuseRerun("This workflow is already running")
	}
	failed := func(j *job) bool { return j.conclusion() != "success" }
	if !slices.ContainsFunc(found.current(), failed) {
		return s.refuseRerun("This workflow run cannot be retried")
	}
	return s.rerun(found, failed)
}

func (s *Server) rerunJob(r *request) reply {
	j, attempt := s.restJobOf(r)
	if j == nil {
		return notFound()
	}
	found := s.runs[runKey{r.scope.name, j.RunID}]
	switch {
	case !found.ended():
		return s.refuseRerun("The workflow run containing this job is already running")
	case attempt != len(found.attempts):
		return s.refuseRerun("Only jobs from the current attempt can be re-run")
	}
	return s.rerun(found, func(other *job) bool { return other == j })
}

func (s *Server) refuseRerun(why string) reply {
	s.counts.RefusedReruns++
	return restError(http.StatusForbidden, why)
}

// rerun starts an attempt in which the chosen jobs are queued anew.
func (s *Server) rerun(r *run, chosen func(*job) bool) reply {
	before := r.current()
	r.attempts = append(r.attempts, slices.DeleteFunc(slices.Clone(before), chosen))
	for _, j := range before {
		if chosen(j) {
			s.enqueue(j.JobSpec, j.needs, time.Now()).RerunOf = j.ID
		}
	}
	return reply{status: http.StatusCreated, value: struct{}{}}
}
