package volumes

import (
	"cmp"
	"context"
	"errors"
	"testing"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
)

const (
	repository = "acme/app"
	mainRef    = "refs/heads/main"
)

// A service is the simulator and the real client.
type service struct {
	t      *testing.T
	sim    *githubsim.Server
	client *github.Client
	set    int64
}

func newService(t *testing.T) service {
	s := service{t: t, sim: githubsim.New(t, githubsim.Options{PollHold: time.Millisecond}.Brisk())}
	s.sim.AddToken("token")
	scope, err := github.ParseScope(s.sim.ConfigURL("acme"))
	kubetest.Must(t, err)
	s.client = github.NewPool(github.Options{}).Client(github.Settings{Scope: scope, Credentials: github.Credentials{Token: "token"}})
	set, err := s.sim.AddScaleSet("acme", "", "linux")
	kubetest.Must(t, err)
	s.set = int64(set)
	session, err := s.client.OpenSession(t.Context(), s.set, "test")
	kubetest.Must(t, err)
	_, err = session.Poll(t.Context(), 0, 1000) // This gives the set its capacity.
	kubetest.Must(t, err)
	return s
}

// start has a runner take a job.
func (s service) start(spec githubsim.JobSpec) githubsim.Job {
	spec.Scope, spec.Labels, spec.Hold = "acme", []string{"linux"}, true
	id := s.sim.Queue(spec)
	registration, err := s.client.Register(s.t.Context(), s.set, "runner", "")
	kubetest.Must(s.t, err)
	config, err := githubsim.DecodeJITConfig(registration.JITConfig)
	kubetest.Must(s.t, err)
	_, err = s.sim.ConnectRunner(config.Secret)
	kubetest.Must(s.t, err)
	kubetest.Must(s.t, cluster.Poll(s.t.Context(), time.Minute, func(context.Context) error {
		if s.sim.Job(id).State != githubsim.JobRunning {
			return errors.New("the job has not started")
		}
		return nil
	}))
	return s.sim.Job(id)
}

// push starts another run, which moves its ref.
func (s service) push(ref string) {
	s.sim.Queue(githubsim.JobSpec{Scope: "acme", Labels: []string{"other"}, Ref: ref})
}

func TestOnlyTheDefaultBranchPassesTheRule(t *testing.T) {
	const (
		passes    = "passes"
		undecided = "undecided"
		tag       = "refs/tags/main"
	)
	type spec = githubsim.JobSpec
	type step = func(service, githubsim.JobID)
	then := func(after func(service)) step {
		return func(s service, id githubsim.JobID) {
			s.sim.Finish(id)
			after(s)
		}
	}
	// Each message says that the job succeeded, in a workflow at the default branch, unless the case names another.
	for name, tc := range map[string]struct {
		spec spec
		end  step
		want v1alpha1.DiscardReason
	}{
		"Push":             {want: passes},
		"Schedule":         {spec: spec{Event: "schedule"}, want: passes},
		"Dispatch":         {spec: spec{Event: "workflow_dispatch"}, want: passes},
		"PushByAMergeBot":  {spec: spec{ByBot: true}, want: passes},
		"BranchHasMovedOn": {end: then(func(s service) { s.push(mainRef) }), want: passes},
		"SharedWorkflow":   {spec: spec{Workflow: "acme/ci/build.yaml@refs/tags/v1", Ref: mainRef}, want: passes},

		"PullRequest":       {spec: spec{Event: "pull_request"}, want: v1alpha1.DiscardUntrustedEvent},
		"PullRequestTarget": {spec: spec{Event: "pull_request_target"}, want: v1alpha1.DiscardUntrustedEvent},
		"Comment":           {spec: spec{Event: "issue_comment"}, want: v1alpha1.DiscardUntrustedEvent},
		"TriggeredRun":      {spec: spec{Event: "workflow_run"}, want: v1alpha1.DiscardUntrustedEvent},
		"MergeQueue":        {spec: spec{Event: "merge_group"}, want: v1alpha1.DiscardUntrustedEvent},
		"DispatchByARun":    {spec: spec{Event: "workflow_dispatch", ByBot: true}, want: v1alpha1.DiscardUntrustedEvent},

		"Fork":          {spec: spec{Fork: true}, want: v1alpha1.DiscardNotDefaultBranch},
		"OtherBranch":   {spec: spec{Ref: "refs/heads/feature"}, want: v1alpha1.DiscardNotDefaultBranch},
		"OtherCase":     {spec: spec{Ref: "refs/heads/Main"}, want: v1alpha1.DiscardNotDefaultBranch},
		"Tag":           {spec: spec{Ref: tag}, want: v1alpha1.DiscardNotDefaultBranch},
		"DeletedTag":    {spec{Ref: tag}, then(func(s service) { s.sim.DeleteRef(repository, tag) }), v1alpha1.DiscardNotDefaultBranch},
		"PerhapsATag":   {end: then(func(s service) { s.push(tag) }), want: v1alpha1.DiscardNotDefaultBranch},
		"TagInAMessage": {spec: spec{Workflow: "acme/app/ci.yaml@" + tag, Ref: mainRef}, want: v1alpha1.DiscardNotDefaultBranch},

		"Failed":       {end: func(s service, id githubsim.JobID) { s.sim.Fail(id) }, want: v1alpha1.DiscardJobFailed},
		"Cancelled":    {end: func(s service, id githubsim.JobID) { s.sim.Cancel(id) }, want: v1alpha1.DiscardJobFailed},
		"StillRunning": {end: func(service, githubsim.JobID) {}, want: undecided},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newService(t)
			s.push(mainRef)
			job := s.start(tc.spec)
			if tc.end == nil {
				tc.end = then(func(service) {})
			}
			tc.end(s, job.ID)
			message := v1alpha1.JobEvent{Runner: job.RunnerName, Repository: job.Repository, RunID: job.RunID, WorkflowRef: job.Workflow}
			v, err := verify(t.Context(), s.client, message)
			kubetest.Must(t, err)
			got := cmp.Or(v.no, &refusal{reason: undecided}).reason
			if v.took > 0 {
				got = passes
			}
			kubetest.Equal(t, tc.want, got)
		})
	}
}

func TestATrustedRunDoesNotVouchForAnotherRunner(t *testing.T) {
	s := newService(t)
	job := s.start(githubsim.JobSpec{})
	s.sim.Finish(job.ID)
	v, err := verify(t.Context(), s.client, v1alpha1.JobEvent{Runner: "another", Repository: repository, RunID: job.RunID})
	kubetest.Must(t, err)
	kubetest.Equal(t, true, v == verdict{})
}

func TestNoJobPassesWhileACallFails(t *testing.T) {
	s := newService(t)
	job := s.start(githubsim.JobSpec{})
	s.sim.Finish(job.ID)
	s.push(mainRef)
	for _, call := range []githubsim.Call{
		githubsim.CallGetRun, githubsim.CallGetRepository, githubsim.CallListRunJobs, githubsim.CallGetRef, githubsim.CallListActivity,
	} {
		rule := s.sim.Inject(githubsim.Fault{Calls: []githubsim.Call{call}, Effect: githubsim.Status(403)})
		v, err := verify(t.Context(), s.client, v1alpha1.JobEvent{Runner: job.RunnerName, Repository: repository, RunID: job.RunID})
		if !github.Denied(err) || v.took > 0 {
			t.Errorf("without %s: got %+v and %v", call, v, err)
		}
		rule.Clear()
	}
}
