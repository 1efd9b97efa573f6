package integration

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/actions/scaleset"
	"github.com/actions/scaleset/listener"

	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
	"github.com/provider-gha/provider-gha/test/runner"
)

// An arcRelease stands in for a release of ARC's chart. It has GitHub's listener library, as ARC does, and none of the
// provider's code. Like ARC it keeps min(assigned jobs, maxRunners) runners, starts its listener again when maxRunners
// changes, and deletes its scale set when it is uninstalled.
type arcRelease struct {
	h      *harness.Test
	t      *testing.T
	client *scaleset.Client
	id     int

	maxRunners   int
	stopListener func()
	runners      atomic.Int32
	running      sync.WaitGroup
}

func installARC(t *testing.T, h *harness.Test, name string, maxRunners int) *arcRelease {
	t.Helper()
	client, err := scaleset.NewClientWithPersonalAccessToken(
		scaleset.NewClientWithPersonalAccessTokenConfig{GitHubConfigURL: h.URL(), PersonalAccessToken: h.Token})
	h.Must(err)
	set, err := client.CreateRunnerScaleSet(t.Context(), &scaleset.RunnerScaleSet{
		Name: name, RunnerGroupID: 1, Labels: []scaleset.Label{{Name: name}},
	})
	h.Must(err)
	a := &arcRelease{h: h, t: t, client: client, id: set.ID, stopListener: func() {}}
	t.Cleanup(func() {
		a.stopListener()
		a.running.Wait()
	})
	a.setMaxRunners(maxRunners)
	return a
}

// setMaxRunners returns once GitHub has heard of the new count.
func (a *arcRelease) setMaxRunners(n int) {
	a.t.Helper()
	a.stopListener()
	a.maxRunners = n
	session, err := a.client.MessageSessionClient(a.t.Context(), a.id, "arc")
	a.h.Must(err)
	l, err := listener.New(session, listener.Config{ScaleSetID: a.id, MaxRunners: n})
	a.h.Must(err)

	ctx, cancel := context.WithCancel(a.t.Context())
	ended := make(chan error, 1)
	go func() { ended <- l.Run(ctx, a) }()
	a.stopListener = sync.OnceFunc(func() {
		cancel()
		err := errors.Join(<-ended, session.Close(context.WithoutCancel(ctx)))
		if !errors.Is(err, context.Canceled) {
			a.t.Errorf("ARC's listener: %v", err)
		}
	})
	a.h.Eventually("ARC's first poll", func(context.Context) error { return harness.Equal(n, a.onGitHub().Capacity) })
}

func (a *arcRelease) onGitHub() githubsim.ScaleSet {
	set, _ := a.h.GitHub.ScaleSet(a.id)
	return set
}

// waitEmpty waits for what the guide asks for: ARC has no assigned job, and so no busy runner.
func (a *arcRelease) waitEmpty() {
	a.t.Helper()
	a.h.Eventually("ARC to have no job", func(context.Context) error {
		return harness.Equal(0, a.onGitHub().Statistics.TotalAssignedJobs)
	})
}

func (a *arcRelease) uninstall() {
	a.t.Helper()
	a.stopListener()
	a.h.Must(a.client.DeleteRunnerScaleSet(a.t.Context(), a.id))
}

func (*arcRelease) HandleJobStarted(context.Context, *scaleset.JobStarted) error     { return nil }
func (*arcRelease) HandleJobCompleted(context.Context, *scaleset.JobCompleted) error { return nil }

func (a *arcRelease) HandleDesiredRunnerCount(ctx context.Context, assigned int) (int, error) {
	want := min(assigned, a.maxRunners)
	for int(a.runners.Load()) < want {
		config, err := a.client.GenerateJitRunnerConfig(ctx, &scaleset.RunnerScaleSetJitRunnerSetting{Name: rand.Text()}, a.id)
		if err != nil {
			return 0, err
		}
		a.runners.Add(1)
		a.running.Go(func() {
			defer a.runners.Add(-1)
			// The simulator's ledger tells what became of the runner's job.
			_, _ = runner.Run(a.t.Context(), config.EncodedJITConfig, runner.Options{Transport: runner.InProcess(a.h.GitHub)})
		})
	}
	return want, nil
}
