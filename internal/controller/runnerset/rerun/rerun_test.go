package rerun

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
)

// A rig is a Worker with the real client, and a simulated run whose one job has lost its runner.
type rig struct {
	t      *testing.T
	sim    *githubsim.Server
	client *github.Client
	set    int64
	// job is in memory, and stored what a crash would leave.
	job, stored v1alpha1.LostJob
	flushErr    error
}

var spec = githubsim.JobSpec{Scope: "acme", Labels: []string{"linux"}, Repository: "acme/web", RunID: 7, Hold: true}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, sim: githubsim.New(t, githubsim.Options{TerminatedJobTimeout: githubsim.Instant, PollHold: time.Millisecond})}
	r.sim.AddToken("token")
	scope, err := github.ParseScope(r.sim.ConfigURL("acme"))
	kubetest.Must(t, err)
	r.client = github.NewPool(github.Options{}).Client(github.Settings{Scope: scope, Credentials: github.Credentials{Token: "token"}})
	set, err := r.sim.AddScaleSet("acme", "", "linux")
	kubetest.Must(t, err)
	r.set = int64(set)
	session, err := r.client.OpenSession(t.Context(), r.set, "test")
	kubetest.Must(t, err)
	_, err = session.Poll(t.Context(), 0, 1000) // This gives the set its capacity.
	kubetest.Must(t, err)

	r.sim.Queue(spec)
	name, conn := r.connect()
	r.job = v1alpha1.LostJob{
		Repository: spec.Repository, RunID: spec.RunID, Runner: name, Time: metav1.Now(), Cause: v1alpha1.LossEvicted,
		Rerun: v1alpha1.Rerun{State: v1alpha1.RerunWaiting},
	}
	r.stored = r.job
	conn.Terminate()
	kubetest.Must(t, cluster.Poll(t.Context(), time.Minute, func(context.Context) error {
		if len(r.sim.Runners()) > 0 {
			return errors.New("the job has not ended")
		}
		return nil
	}))
	return r
}

// connect starts a runner, which takes a job that waits.
func (r *rig) connect() (string, *githubsim.RunnerConn) {
	name := names.Base("linux").Runner(names.NewSeries(), 0)
	registration, err := r.client.Register(r.t.Context(), r.set, name, "")
	kubetest.Must(r.t, err)
	config, err := githubsim.DecodeJITConfig(registration.JITConfig)
	kubetest.Must(r.t, err)
	conn, err := r.sim.ConnectRunner(config.Secret)
	kubetest.Must(r.t, err)
	return name, conn
}

func (r *rig) Set(_ string, rerun v1alpha1.Rerun) bool {
	r.job.Rerun = rerun
	return true
}

func (r *rig) Flush(context.Context) error {
	if r.flushErr == nil {
		r.stored = r.job
	}
	return r.flushErr
}

// expect takes a step, and checks the job's state and how many jobs GitHub has repeated so far.
func (r *rig) expect(state v1alpha1.RerunState, saying string, repeated int) {
	r.t.Helper()
	w := Worker{
		GitHub: r.client, List: r, Base: "linux", Timing: fleet.Timing{Grace: 10 * time.Second},
		Policy: Policy{Settings: &v1alpha1.RerunLostJobs{MaxAttempts: 5}, Allowed: true},
	}
	for key, open := range OpenByRun([]v1alpha1.LostJob{r.job}) {
		w.Step(r.t.Context(), key, open)
	}
	got := len(slices.DeleteFunc(r.sim.Jobs(), func(j githubsim.Job) bool { return j.RerunOf == 0 }))
	if r.job.Rerun.State != state || !strings.Contains(r.job.Rerun.Message, saying) || got != repeated {
		r.t.Fatalf("got %+v and %d repeated jobs, want %s, %q and %d", r.job.Rerun, got, state, saying, repeated)
	}
}

func (r *rig) spoil(call githubsim.Call, effect githubsim.Effect) {
	r.sim.Inject(githubsim.Fault{Calls: []githubsim.Call{call}, Count: 1, Effect: effect})
}

// failLatest lets the newest job start, and fail by itself.
func (r *rig) failLatest() {
	r.connect()
	r.sim.Fail(githubsim.JobID(len(r.sim.Jobs())))
}

func TestWorker(t *testing.T) {
	const waiting, requesting, started = v1alpha1.RerunWaiting, v1alpha1.RerunRequesting, v1alpha1.RerunStarted
	for name, story := range map[string]func(*rig){
		"WaitsForTheRunAndSparesItsHonestFailure": func(r *rig) {
			sibling := spec
			sibling.Name = "lint"
			r.sim.Queue(sibling)
			r.expect(waiting, "has not ended", 0)
			r.failLatest()
			r.expect(started, "attempt 2", 1)
			kubetest.Equal(r.t, githubsim.JobID(1), r.sim.Job(3).RerunOf)
		},
		"ReadsEveryPageOfJobs": func(r *rig) {
			sibling := spec
			sibling.Name = "lint"
			for _, id := range r.sim.QueueN(120, sibling)[:119] {
				r.connect()
				r.sim.Finish(id)
			}
			r.failLatest()
			r.expect(started, "attempt 2", 1)
		},
		"CrashAfterTheRequest": func(r *rig) {
			r.expect(started, "attempt 2", 1)
			r.job = r.stored
			kubetest.Equal(r.t, requesting, r.job.Rerun.State)
			r.failLatest()
			r.expect(started, "attempt 2", 1)
		},
		"StatusRestoredFromBeforeTheRequest": func(r *rig) {
			before := r.job
			r.expect(started, "attempt 2", 1)
			r.failLatest()
			r.job = before
			r.expect(v1alpha1.RerunSkipped, "re-run already", 1)
		},
		"ReplyIsLost": func(r *rig) {
			r.spoil(githubsim.CallRerunFailedJobs, githubsim.LoseReply())
			r.expect(requesting, "", 1)
			r.expect(started, "attempt 2", 1)
		},
		"RequestIsLost": func(r *rig) {
			r.spoil(githubsim.CallRerunFailedJobs, githubsim.Status(http.StatusBadGateway))
			r.expect(requesting, "", 0)
			r.expect(requesting, "", 0)
			r.job.Rerun.RequestedAt = metav1.NewTime(time.Now().Add(-121 * time.Second))
			r.expect(waiting, "no effect", 0)
			r.expect(started, "attempt 2", 1)
		},
		"IntentCannotBeStored": func(r *rig) {
			r.flushErr = errors.New("no leader")
			r.expect(waiting, "", 0)
		},
		"SomeoneElseIsFaster": func(r *rig) {
			r.spoil(githubsim.CallRerunFailedJobs, githubsim.Refusal(http.StatusForbidden, "This workflow is already running"))
			r.expect(waiting, "has not ended", 0)
		},
		"RightIsMissing": func(r *rig) {
			r.spoil(githubsim.CallRerunFailedJobs, githubsim.Refusal(http.StatusForbidden, "Resource not accessible by integration"))
			r.expect(v1alpha1.RerunFailed, "write access to Actions in the repository. GitHub says: Resource not", 0)
		},
		"GitHubIsDown": func(r *rig) {
			r.spoil(githubsim.CallListRunJobs, githubsim.Status(http.StatusServiceUnavailable))
			r.expect(waiting, "503", 0)
			r.expect(started, "attempt 2", 1)
		},
		"RateLimited": func(r *rig) {
			r.spoil(githubsim.CallRerunFailedJobs, githubsim.RateLimited(time.Now().Add(time.Hour)))
			r.expect(waiting, "rate-limiting", 0)
		},
		"NewerPush": func(r *rig) {
			newer := spec
			newer.RunID++
			r.sim.Queue(newer)
			r.expect(v1alpha1.RerunSkipped, "newer run", 0)
		},
		"NewerPushToAnotherBranch": func(r *rig) {
			newer := spec
			newer.RunID, newer.Workflow = 8, "acme/web/.github/workflows/ci.yaml@refs/heads/other"
			r.sim.Queue(newer)
			r.expect(started, "attempt 2", 1)
		},
		"RunNeverEnds": func(r *rig) {
			r.job.Time = metav1.NewTime(time.Now().Add(-25 * time.Hour))
			r.expect(v1alpha1.RerunSkipped, "within a day", 0)
		},
		"EntryNamesAnotherSetsRunner": func(r *rig) {
			r.job.Runner = "other-series0"
			r.expect(v1alpha1.RerunSkipped, "not one of this set's", 0)
		},
		"EntryNamesARepositoryOutsideTheScope": func(r *rig) {
			for _, repository := range []string{"other/web", "acme/web/../api", "acme/..", "acme/web?x=", "acme"} {
				r.job = r.stored
				r.job.Repository = repository
				r.expect(v1alpha1.RerunFailed, "does not belong to", 0)
			}
			kubetest.Equal(r.t, 0, r.sim.Ledger().Calls[githubsim.CallGetRun])
		},
	} {
		t.Run(name, func(t *testing.T) { story(newRig(t)) })
	}
}
