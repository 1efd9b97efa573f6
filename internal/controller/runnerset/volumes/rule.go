package volumes

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/github"
)

// This file is the rule for publishing. A volume must pass each function in turn. They are apart so that GitHub is
// asked no more than a refusal needs.

// A refusal says why a volume is not published.
type refusal struct {
	reason  v1alpha1.DiscardReason
	message string
}

func refuse(reason v1alpha1.DiscardReason, format string, args ...any) *refusal {
	return &refusal{reason, fmt.Sprintf(format, args...)}
}

// judgeMessage looks at what the listener and the pod said of a job. That can rule a job out, but proves nothing.
func judgeMessage(job v1alpha1.JobEvent, exitedCleanly bool, trusted []string) *refusal {
	switch {
	case !slices.Contains(trusted, strings.ToLower(job.Repository)):
		return refuse(v1alpha1.DiscardUntrustedRepository, "%.140q is not in cache.trustedRepositories", job.Repository)
	case strings.Contains(job.WorkflowRef, "@refs/pull/"):
		return refuse(v1alpha1.DiscardUntrustedEvent, "the run was for a pull request")
	case job.Result != "" && job.Result != "succeeded":
		return refuse(v1alpha1.DiscardJobFailed, "the job's result was %.30q", job.Result)
	case !exitedCleanly:
		return refuse(v1alpha1.DiscardJobFailed, "the runner did not exit by itself after its job")
	}
	return nil
}

// judgeRun lets pass a run that claims to be for the default branch of the repository itself.
func judgeRun(run github.Run, repository github.Repository) *refusal {
	switch {
	case !slices.Contains([]string{"push", "schedule", "workflow_dispatch"}, run.Event):
		return refuse(v1alpha1.DiscardUntrustedEvent, "the run's event was %.50q", run.Event)
	case run.Event == "workflow_dispatch" && run.Actor.Type != "User":
		// This is how the workflow of a comment or a pull request starts another, and hands it code to build.
		return refuse(v1alpha1.DiscardUntrustedEvent, "the run was dispatched by an App or by another workflow")
	case run.HeadRepository.ID != repository.ID:
		return refuse(v1alpha1.DiscardNotDefaultBranch, "the run was for a fork")
	case run.HeadBranch != repository.DefaultBranch:
		return refuse(v1alpha1.DiscardNotDefaultBranch, "the run was for %.100q, and the default branch is %.100q",
			run.HeadBranch, repository.DefaultBranch)
	}
	return nil
}

// judgeJob finds the runner's job in its run, and returns how long that took. It returns neither a time nor a refusal
// while GitHub does not show its end.
func judgeJob(runner string, jobs []github.RunJob) (took time.Duration, no *refusal) {
	// A later attempt lists the jobs that it did not repeat once more.
	for _, job := range jobs {
		switch {
		case job.Runner != runner:
		case job.Conclusion == "":
			return 0, nil
		case job.Conclusion != "success":
			return 0, refuse(v1alpha1.DiscardJobFailed, "the job's conclusion was %.30q", job.Conclusion)
		case job.StartedAt.IsZero():
			took = time.Second
		default:
			took = max(job.CompletedAt.Sub(job.StartedAt), time.Second)
		}
	}
	return took, nil
}

// A branch is what GitHub shows of the default branch.
type branch struct {
	// tips are commits that it points at or has pointed at.
	tips []string
	// shadowed is true if a tag has its name.
	shadowed bool
}

// judgeCommit tells the branch from a tag of its name, which a run does not. The tag may have been deleted since, so the
// branch itself must have been at the run's commit. An ancestor is not enough: a merge brings commits that nobody read.
func judgeCommit(run github.Run, workflowRef string, b branch) *refusal {
	switch {
	case b.shadowed || strings.HasSuffix(workflowRef, "@refs/tags/"+run.HeadBranch):
		return refuse(v1alpha1.DiscardNotDefaultBranch,
			"the run may have been for a tag with the default branch's name: delete the tag %.100q", run.HeadBranch)
	case run.HeadSHA == "" || !slices.Contains(b.tips, run.HeadSHA):
		return refuse(v1alpha1.DiscardNotDefaultBranch, "no recent push or merge left the default branch at the run's commit")
	}
	return nil
}
