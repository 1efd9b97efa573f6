package integration

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

const (
	arcMaxRunners = 3
	// jobInterval is short enough that jobs arrive during each step, and not only between them.
	jobInterval = 400 * time.Millisecond
	// maxWaitingJobs keeps a slow machine from building a backlog that it cannot clear.
	maxWaitingJobs = 6
)

// A cutOver takes the steps of docs/migrate-from-arc.md while jobs for the label linux keep arriving.
type cutOver struct {
	faultTest
	arc *arcRelease
	set *v1alpha1.ScaleSet

	stopJobs func()
}

func startCutOver(t *testing.T) *cutOver {
	// The simulator gives the worst answer to each open question about a job that finds no set with room.
	h := env.Test(t, harness.SiteOptions{Simulator: githubsim.Options{
		StrandJobs: true, AssignmentTimeout: 10 * time.Second, PollHold: time.Second,
		Unknowns: githubsim.Unknowns{StrandAtZero: true},
	}})
	c := &cutOver{faultTest: faultTest{h, t}, arc: installARC(t, h, "linux", arcMaxRunners)}
	// This job is on ARC from before the first step until after ARC was told to stop.
	h.HoldJobs(1, "linux")

	ctx, cancel := context.WithCancel(t.Context())
	var traffic sync.WaitGroup
	traffic.Go(func() {
		ticker := time.NewTicker(jobInterval)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
			}
			jobs := h.GitHub.Ledger().Jobs
			if jobs.Queued+jobs.Assigned < maxWaitingJobs {
				h.GitHub.Queue(githubsim.JobSpec{Scope: h.Scope, Labels: []string{"linux"}, Duration: 2 * jobInterval})
			}
		}
	})
	c.stopJobs = func() {
		cancel()
		traffic.Wait()
	}
	t.Cleanup(c.stopJobs)
	return c
}

// apply converts ARC's values with the real command, applies the result, and waits until its scale set listens.
func (c *cutOver) apply(name string, flags ...string) {
	c.t.Helper()
	values := fmt.Sprintf("githubConfigUrl: %s\ngithubConfigSecret: %s\nmaxRunners: 20\n", c.URL(), c.Secret().Name)
	manifest, notes, err := runMigrate(c.t, values, append(flags, "--name", "linux", "--namespace", c.Namespace)...)
	if err != nil {
		c.t.Fatal(err, notes)
	}
	c.set = applyMigrated(c.t, c.Test, manifest, "linux")
	c.Eventually("the scale set "+name+" to listen", func(ctx context.Context) error {
		err := c.Refresh(ctx, c.set)
		remote := onGitHub(c.Test, c.set)
		return errors.Join(err, harness.Equal(name, remote.Name), atLeast(1, remote.Capacity))
	})
}

// waitServedBy waits until a job that is queued from now on has finished in a scale set.
func (c *cutOver) waitServedBy(id int) {
	c.t.Helper()
	before := c.GitHub.Ledger().Jobs.Total
	c.Eventually(fmt.Sprint("a job on the scale set ", id), func(context.Context) error {
		return harness.Equal(true, slices.ContainsFunc(c.GitHub.Jobs()[before:], func(job githubsim.Job) bool {
			return job.SetID == id && job.State == githubsim.JobFinished
		}))
	})
}

// stopARC is the steps 1 to 3.
func (c *cutOver) stopARC() {
	c.t.Helper()
	c.waitServedBy(c.arc.id)
	c.apply("linux-cutover", "--cut-over")
	c.arc.setMaxRunners(0)
	c.waitServedBy(int(c.set.Status.AtProvider.ID))
	c.GitHub.FinishAll()
	c.arc.waitEmpty()
}

// finish is the steps 4 and 5, which a job outlasts.
func (c *cutOver) finish() {
	c.t.Helper()
	held := c.HoldJobs(1, "linux")
	c.arc.uninstall()
	c.apply("linux")
	c.waitServedBy(int(c.set.Status.AtProvider.ID))
	c.WaitJobs(githubsim.JobRunning, held...)
	c.GitHub.FinishAll()
	c.waitOnly(c.set, "linux")
}

// leave hands the jobs back, once ARC takes them again. A deletion alone would not wait for the jobs that GitHub has
// given to the set and that have no runner yet. The replacement that follows an edit of the labels does.
func (c *cutOver) leave(held []githubsim.JobID) {
	c.t.Helper()
	old := int(c.set.Status.AtProvider.ID)
	c.Update(c.set, func() { c.set.Spec.ForProvider.Labels = nil })
	c.Eventually("the set to take no more jobs", func(context.Context) error {
		remote, _ := c.GitHub.ScaleSet(old)
		return harness.Equal(0, remote.Capacity)
	})
	c.waitServedBy(c.arc.id)
	c.WaitJobs(githubsim.JobRunning, held...)
	c.GitHub.FinishAll()
	c.Eventually("the replaced scale set to go", func(ctx context.Context) error {
		return errors.Join(c.Refresh(ctx, c.set), harness.Equal(0, len(c.set.Status.AtProvider.RetiringIDs)))
	})
	c.Delete(c.set)
	c.WaitGone(c.set)
	c.waitServedBy(c.arc.id)
}

// requireEveryJobFinished also requires that one scale set is left, with the name that it had at the start.
func (c *cutOver) requireEveryJobFinished() {
	c.t.Helper()
	c.stopJobs()
	var all []githubsim.JobID
	for _, job := range c.GitHub.Jobs() {
		all = append(all, job.ID)
	}
	c.WaitJobs(githubsim.JobFinished, all...)
	c.Eventually("one scale set", func(context.Context) error {
		left, _ := c.GitHub.FindScaleSet(c.Scope, "linux")
		return errors.Join(harness.Equal(1, c.GitHub.Ledger().Sets.Live), harness.Equal([]string{"linux"}, left.Labels))
	})
	c.t.Logf("all %d jobs finished", len(all))
}

func TestCutOverAndItsWayBackLoseNoJob(t *testing.T) {
	t.Parallel()
	for name, steps := range map[string]func(*cutOver){
		"BackBeforeARCIsUninstalled": func(c *cutOver) {
			held := c.HoldJobs(1, "linux")
			c.arc.setMaxRunners(arcMaxRunners)
			c.leave(held)
		},
		"ToTheEndAndBack": func(c *cutOver) {
			c.finish()
			c.apply("linux-cutover", "--cut-over")
			held := c.HoldJobs(1, "linux")
			c.arc = installARC(c.t, c.Test, "linux", arcMaxRunners)
			c.leave(held)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := startCutOver(t)
			c.stopARC()
			steps(c)
			c.requireEveryJobFinished()
		})
	}
}
