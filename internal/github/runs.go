package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
)

const (
	jobsPerPage = 100
	maxJobPages = 30
)

// ErrRunInProgress is GitHub's refusal to re-run anything of a run that has not ended.
var ErrRunInProgress = errors.New("the workflow run has not ended")

// A Run is a workflow run, as its latest attempt left it.
type Run struct {
	ID                 int64
	Status, Conclusion string
	Event              string
	Attempt            int32  `json:"run_attempt"`
	WorkflowID         int64  `json:"workflow_id"`
	HeadBranch         string `json:"head_branch"`
	HeadSHA            string `json:"head_sha"`
	// Actor started the first attempt. Its type is User or Bot.
	Actor struct{ Type string }
	// HeadRepository tells apart the branches of forks that share a name.
	HeadRepository struct{ ID int64 } `json:"head_repository"`
}

// A RunJob is a job of one attempt of a run. Its ID is not the one in messages.
type RunJob struct {
	ID               int64
	Name, Conclusion string
	Attempt          int32     `json:"run_attempt"`
	Runner           string    `json:"runner_name"`
	StartedAt        time.Time `json:"started_at"`
	CompletedAt      time.Time `json:"completed_at"`
	Steps            []RunStep
}

// A RunStep is a step of a job.
type RunStep struct {
	Conclusion  string
	CompletedAt time.Time `json:"completed_at"`
}

// Serves reports whether a runner in the scope could get a job of the repository, which is given as owner/name.
func (s Scope) Serves(repository string) bool {
	owner, name, _ := strings.Cut(repository, "/")
	if !segmentPattern.MatchString(owner) || !segmentPattern.MatchString(name) {
		return false
	}
	return s.Enterprise != "" || s.Contains(Scope{Server: s.Server, Organization: owner, Repository: name})
}

// repositoryPath returns the path of a repository in the REST API. It refuses one outside the Client's scope.
func (c *Client) repositoryPath(repository string) (string, error) {
	if !c.Scope().Serves(repository) {
		return "", &Error{Status: http.StatusNotFound, fault: fault.New(v1alpha1.ReasonNotAllowed,
			"the job's repository does not belong to %s", c.Scope())}
	}
	return "/repos/" + repository, nil
}

// actionsPath returns a path beneath a repository's Actions API.
func (c *Client) actionsPath(repository, format string, id int64) (string, error) {
	path, err := c.repositoryPath(repository)
	return path + "/actions" + fmt.Sprintf(format, id), err
}

// Run reads a workflow run.
func (c *Client) Run(ctx context.Context, repository string, id int64) (Run, error) {
	path, err := c.actionsPath(repository, "/runs/%d", id)
	if err != nil {
		return Run{}, err
	}
	const action = "read the workflow run"
	run, err := readInBackground[Run](ctx, c, action, path, nil)
	if err == nil && (run.ID != id || run.Attempt < 1) {
		err = replyError(action, reply{status: http.StatusOK})
	}
	return run, explainActionsRefusal(err)
}

// RunJobs lists the jobs of every attempt of a run.
func (c *Client) RunJobs(ctx context.Context, repository string, id int64) ([]RunJob, error) {
	path, err := c.actionsPath(repository, "/runs/%d/jobs", id)
	if err != nil {
		return nil, err
	}
	type listing struct {
		Total *int `json:"total_count"`
		Jobs  []RunJob
	}
	const action = "list the workflow run's jobs"
	var jobs []RunJob
	for page := 1; page <= maxJobPages; page++ {
		query := url.Values{"filter": {"all"}, "per_page": {strconv.Itoa(jobsPerPage)}, "page": {strconv.Itoa(page)}}
		got, err := readInBackground[listing](ctx, c, action, path, query)
		if err != nil {
			return nil, explainActionsRefusal(err)
		}
		jobs = append(jobs, got.Jobs...)
		if got.Total != nil && len(jobs) >= *got.Total {
			return jobs, nil
		}
		if len(got.Jobs) == 0 {
			// A job that is missing here may be one that must not be re-run.
			return nil, replyError(action, reply{status: http.StatusOK})
		}
	}
	return nil, &Error{Status: http.StatusUnprocessableEntity, fault: fault.New(v1alpha1.ReasonGitHubError,
		"the workflow run has more than %d jobs", maxJobPages*jobsPerPage)}
}

// Superseded reports whether the same event has started a later run of the run's workflow on its branch.
func (c *Client) Superseded(ctx context.Context, repository string, run Run) (bool, error) {
	path, err := c.actionsPath(repository, "/workflows/%d/runs", run.WorkflowID)
	if err != nil {
		return false, err
	}
	type listing struct {
		Runs []Run `json:"workflow_runs"`
	}
	query := url.Values{"branch": {run.HeadBranch}, "event": {run.Event}, "per_page": {"20"}}
	newest, err := readInBackground[listing](ctx, c, "list the workflow's runs", path, query)
	for _, other := range newest.Runs {
		if other.ID > run.ID && other.HeadRepository == run.HeadRepository {
			return true, nil
		}
	}
	return false, explainActionsRefusal(err)
}

// RerunJob starts a new attempt with one job and those that depend on it.
func (c *Client) RerunJob(ctx context.Context, repository string, job int64) error {
	return c.rerun(ctx, repository, "/jobs/%d/rerun", job)
}

// RerunFailedJobs starts a new attempt with every job that failed or was cancelled, and those that depend on them.
func (c *Client) RerunFailedJobs(ctx context.Context, repository string, run int64) error {
	return c.rerun(ctx, repository, "/runs/%d/rerun-failed-jobs", run)
}

func (c *Client) rerun(ctx context.Context, repository, format string, id int64) error {
	path, err := c.actionsPath(repository, format, id)
	if err != nil {
		return err
	}
	const action = "re-run the job"
	r, failure := c.callREST(ctx, action, http.MethodPost, path, nil)
	switch {
	case failure != nil:
		return failure
	case r.status == http.StatusCreated:
		return nil
	case r.status == http.StatusForbidden && r.says("already running"):
		return ErrRunInProgress
	}
	return explainActionsRefusal(replyError(action, r))
}

// explainActionsRefusal names the right that these calls need, which is not the one to manage runners.
func explainActionsRefusal(err error) error {
	e, ok := errors.AsType[*Error](err)
	forbidden := fault.Is(err, v1alpha1.ReasonCredentialsRejected) && ok && e.Status == http.StatusForbidden
	if forbidden || ok && e.Status == http.StatusNotFound {
		_, words, _ := strings.Cut(e.fault.Message, ". GitHub says: ")
		e.fault = fault.New(v1alpha1.ReasonCredentialsRejected, "%s", strings.TrimSuffix(fmt.Sprintf(
			"GitHub answered %d: check that the credential has write access to Actions in the repository. GitHub says: %s",
			e.Status, words), ". GitHub says: "))
	}
	return err
}
