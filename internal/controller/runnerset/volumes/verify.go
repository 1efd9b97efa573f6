package volumes

import (
	"context"
	"slices"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/github"
)

// GitHub is what a Keeper needs of a *github.Client.
type GitHub interface {
	Run(ctx context.Context, repository string, id int64) (github.Run, error)
	RunJobs(ctx context.Context, repository string, id int64) ([]github.RunJob, error)
	Repository(ctx context.Context, repository string) (github.Repository, error)
	BranchTip(ctx context.Context, repository, branch string) (string, error)
	FormerTips(ctx context.Context, repository, branch string) ([]string, error)
	HasTag(ctx context.Context, repository, tag string) (bool, error)
}

var errCannotRead = fault.New(v1alpha1.ReasonCredentialsRejected, "no job can fill the cache, because GitHub does not "+
	"show its run and branch: give the credential read access to Actions and Contents in the trusted repositories")

// A verdict is the rule's answer. The zero value means that GitHub must be asked again.
type verdict struct {
	// took is how long a job that passed the rule ran.
	took time.Duration
	no   *refusal
}

// verify asks GitHub about a job, and applies the rule.
func verify(ctx context.Context, gh GitHub, job v1alpha1.JobEvent) (verdict, error) {
	run, err := gh.Run(ctx, job.Repository, job.RunID)
	if err != nil {
		return verdict{}, err
	}
	repository, err := gh.Repository(ctx, job.Repository)
	if err != nil {
		return verdict{}, err
	}
	if no := judgeRun(run, repository); no != nil {
		return verdict{no: no}, nil
	}
	jobs, err := gh.RunJobs(ctx, job.Repository, job.RunID)
	if err != nil {
		return verdict{}, err
	}
	took, no := judgeJob(job.Runner, jobs)
	if took == 0 {
		return verdict{no: no}, nil
	}
	b, err := readBranch(ctx, gh, job.Repository, run)
	if err != nil {
		return verdict{}, err
	}
	if no := judgeCommit(run, job.WorkflowRef, b); no != nil {
		return verdict{no: no}, nil
	}
	return verdict{took: took}, nil
}

func readBranch(ctx context.Context, gh GitHub, repository string, run github.Run) (b branch, err error) {
	tip, err := gh.BranchTip(ctx, repository, run.HeadBranch)
	if err != nil {
		return b, err
	}
	b.tips = []string{tip}
	b.shadowed, err = gh.HasTag(ctx, repository, run.HeadBranch)
	if err != nil || tip == run.HeadSHA {
		return b, err
	}
	former, err := gh.FormerTips(ctx, repository, run.HeadBranch)
	b.tips = slices.Concat(b.tips, former)
	return b, err
}
