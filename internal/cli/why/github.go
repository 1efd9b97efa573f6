package why

import (
	"context"
	"errors"
	"slices"

	gogithub "github.com/google/go-github/v66/github"
)

const (
	perPage = 100
	// maxPages bounds a listing. It is far beyond a run's 256 jobs for each matrix.
	maxPages = 100

	needActions = "the run must exist, and " + envToken + " needs read access to Actions in its repository"
	needGroups  = envToken + " needs read access to the organisation's self-hosted runners"
)

// A remote is what GitHub says of a run.
type remote struct {
	run *gogithub.WorkflowRun
	// jobs are those that the URL stands for: one, an attempt's, or the latest.
	jobs []*gogithub.WorkflowJob
	// groups are nil if no job is queued, or if they could not be read.
	groups []group
	// groupsErr is why they could not be read.
	groupsErr error
}

// A group is a runner group that a set is in.
type group struct {
	*gogithub.RunnerGroup
	// selects is true if the group lists its repositories, and the run's is among them.
	selects bool
}

// ask reads the run and its jobs, and for a queued job the runner groups that inUse accepts.
func (a access) ask(ctx context.Context, ref runRef, inUse func(name string) bool) (*remote, error) {
	if err := a.withheld(ref); err != nil {
		return nil, err
	}
	client, err := a.client()
	if err != nil {
		return nil, err
	}
	r := &remote{}
	r.run, _, err = client.Actions.GetWorkflowRunByID(ctx, ref.repository.Organization, ref.repository.Repository, ref.id)
	if err == nil {
		r.jobs, err = readJobs(ctx, client.Actions, ref)
	}
	if err != nil {
		return nil, a.explain(err, needActions)
	}
	if slices.ContainsFunc(r.jobs, isQueued) {
		r.groups, err = readGroups(ctx, client.Actions, ref, r.run.GetRepository().GetID(), inUse)
		if err != nil {
			r.groupsErr = a.explain(err, needGroups)
		}
	}
	return r, nil
}

func readJobs(ctx context.Context, api *gogithub.ActionsService, ref runRef) ([]*gogithub.WorkflowJob, error) {
	owner, name := ref.repository.Organization, ref.repository.Repository
	if ref.job != 0 {
		job, _, err := api.GetWorkflowJobByID(ctx, owner, name, ref.job)
		if err == nil && job.GetRunID() != ref.id {
			err = errors.New("the job in the URL belongs to another run")
		}
		return []*gogithub.WorkflowJob{job}, err
	}
	return allPages(func(page gogithub.ListOptions) ([]*gogithub.WorkflowJob, *gogithub.Response, error) {
		var (
			jobs  *gogithub.Jobs
			reply *gogithub.Response
			err   error
		)
		if ref.attempt != 0 {
			jobs, reply, err = api.ListWorkflowJobsAttempt(ctx, owner, name, ref.id, ref.attempt, &page)
		} else {
			jobs, reply, err = api.ListWorkflowJobs(ctx, owner, name, ref.id, &gogithub.ListWorkflowJobsOptions{ListOptions: page})
		}
		if jobs == nil {
			return nil, reply, err
		}
		return jobs.Jobs, reply, err
	})
}

func readGroups(
	ctx context.Context, api *gogithub.ActionsService, ref runRef, repositoryID int64, inUse func(string) bool,
) ([]group, error) {
	owner := ref.repository.Organization
	all, err := allPages(func(page gogithub.ListOptions) ([]*gogithub.RunnerGroup, *gogithub.Response, error) {
		groups, reply, err := api.ListOrganizationRunnerGroups(ctx, owner, &gogithub.ListOrgRunnerGroupOptions{ListOptions: page})
		if groups == nil {
			return nil, reply, err
		}
		return groups.RunnerGroups, reply, err
	})
	if err != nil {
		return nil, err
	}
	out := []group{}
	for _, g := range all {
		if !inUse(g.GetName()) {
			continue
		}
		var selected []*gogithub.Repository
		if g.GetVisibility() == "selected" {
			selected, err = readSelected(ctx, api, owner, g.GetID())
		}
		if err != nil {
			return nil, err
		}
		selects := slices.ContainsFunc(selected, func(r *gogithub.Repository) bool { return r.GetID() == repositoryID })
		out = append(out, group{g, selects})
	}
	return out, nil
}

func readSelected(ctx context.Context, api *gogithub.ActionsService, owner string, id int64) ([]*gogithub.Repository, error) {
	return allPages(func(page gogithub.ListOptions) ([]*gogithub.Repository, *gogithub.Response, error) {
		list, reply, err := api.ListRepositoryAccessRunnerGroup(ctx, owner, id, &page)
		if list == nil {
			return nil, reply, err
		}
		return list.Repositories, reply, err
	})
}

func allPages[T any](read func(gogithub.ListOptions) ([]T, *gogithub.Response, error)) ([]T, error) {
	var all []T
	for page := 1; page <= maxPages; page++ {
		items, reply, err := read(gogithub.ListOptions{Page: page, PerPage: perPage})
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
		if reply.NextPage == 0 {
			return all, nil
		}
	}
	return nil, errors.New("the list is too long to read")
}

func isQueued(job *gogithub.WorkflowJob) bool { return job.GetStatus() == "queued" }
