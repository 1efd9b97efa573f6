package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

const (
	githubLatency = 50 * time.Millisecond
	// parallel is how many calls the set-up makes at once.
	parallel = 32
	// patience bounds each wait.
	patience = 10 * time.Minute
	// quiet outlasts any write that the provider puts off, but for the live counts. longQuiet outlasts those too.
	quiet     = 2500 * time.Millisecond
	longQuiet = 15 * time.Second
	// markQuiet outlasts the short poll, after which the provider hears of the last jobs' starts.
	markQuiet = 5 * time.Second
)

// A rig is the cluster and provider of one run.
type rig struct {
	*harness.Env
	// run counts from 0.
	run    int
	budget int

	sites      []*harness.Site
	life       context.Context // Background work outlives the calls that start it.
	cancel     context.CancelCauseFunc
	unwatch    context.CancelFunc
	background sync.WaitGroup
}

func startRig(ctx context.Context, s scenario, o options, binary string, run int) (_ *rig, err error) {
	r := &rig{run: run, budget: cmp.Or(s.budget, githubsim.GitHubRegistrationLimit)}
	flags := slices.Clone(s.flags)
	if s.budget != 0 {
		flags = append(flags, "--registration-budget="+strconv.Itoa(s.budget))
	}
	profiles, pprof := filepath.Join(o.out, "profiles", fmt.Sprintf("%s-%d", s.name, run+1)), ""
	if o.profile {
		if err := errors.Join(os.RemoveAll(profiles), os.MkdirAll(profiles, 0o755), cluster.FreeAddresses(&pprof)); err != nil {
			return nil, err
		}
		flags = append(flags, "--pprof-bind-address="+pprof)
	}
	if err := r.start(ctx, "", cluster.ProviderOptions{Binary: binary, Args: flags}); err != nil {
		return nil, err
	}
	if o.profile {
		r.profile(profiles, pprof)
	}
	return r, nil
}

// startRelease returns a rig with the last release.
func startRelease(ctx context.Context) (*rig, error) {
	source, sourceErr := cluster.Tool(ctx, "release-source")
	binary, binaryErr := cluster.Tool(ctx, "release-provider")
	if err := errors.Join(sourceErr, binaryErr); err != nil {
		return nil, err
	}
	r := &rig{budget: githubsim.GitHubRegistrationLimit}
	return r, r.start(ctx, source, cluster.ProviderOptions{Binary: binary})
}

// start takes the tree whose CRDs and rights are installed, which is empty for the checkout.
func (r *rig) start(ctx context.Context, source string, provider cluster.ProviderOptions) (err error) {
	r.Env, err = harness.Start(ctx, harness.Options{Audit: true, DefaultLease: true, Source: source, Provider: provider})
	if err != nil {
		return err
	}
	r.life, r.cancel = context.WithCancelCause(ctx)
	r.watchProvider()
	return nil
}

// watchProvider ends the run if the provider's present process exits, other than by a restart.
func (r *rig) watchProvider() {
	process := r.Provider.Process()
	ctx, cancel := context.WithCancel(r.life)
	r.unwatch = cancel
	r.background.Go(func() {
		select {
		case <-ctx.Done():
		case <-process.Done():
			if ctx.Err() == nil {
				log, err := process.Log()
				r.cancel(errors.Join(fmt.Errorf("the provider exited with code %d:\n%s", process.ExitCode(), cluster.Tail(log, 30)), err))
			}
		}
	})
}

func (r *rig) stop() error {
	r.cancel(nil)
	r.background.Wait()
	err := r.Stop()
	for _, s := range r.sites {
		s.GitHub.Close()
	}
	return err
}

// site returns a new namespace with a GitHub of its own.
func (r *rig) site(ctx context.Context, name string) (*harness.Site, error) {
	s, err := r.NewSite(ctx, name, harness.SiteOptions{Simulator: githubsim.Options{Latency: githubLatency, RegistrationLimit: r.budget}})
	if err == nil {
		r.sites = append(r.sites, s)
	}
	return s, err
}

func (r *rig) usage() (usage, error) { return usageOf(r.Provider.Process().PID()) }

// counted keeps the writes of the provider, and of the floor, which borrows its service account.
func counted(a *cluster.Audit) (cluster.Writes, error) {
	writes, err := a.Writes()
	return writes.Where(func(w cluster.Write) bool { return w.User == cluster.UserProvider && w.Resource != "leases" }), err
}

// settle waits until the cluster has no work left that could disturb a measurement of time.
func (r *rig) settle(ctx context.Context) error { return r.awaitQuiet(ctx, quiet) }

// settleFully also waits for the live counts, which would disturb a count of writes.
func (r *rig) settleFully(ctx context.Context) error { return r.awaitQuiet(ctx, longQuiet) }

// awaitQuiet waits until there has been no counted write for a while.
func (r *rig) awaitQuiet(ctx context.Context, quiet time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for last := time.Now(); time.Since(last) < quiet; {
		audit, err := r.Audit()
		if err != nil {
			return err
		}
		if err := sleep(ctx, quiet-time.Since(last)); err != nil {
			return fmt.Errorf("waiting for the writes to end: %w", err)
		}
		writes, err := counted(audit)
		if err != nil {
			return err
		}
		if len(writes) > 0 {
			last = writes[len(writes)-1].Time
		}
	}
	return nil
}

// writesDuring counts what f causes, including writes that come after it has returned.
func (r *rig) writesDuring(ctx context.Context, what string, f func() error) (int, error) {
	audit, err := r.Audit()
	if err != nil {
		return 0, err
	}
	if err := f(); err != nil {
		return 0, err
	}
	if err := r.settleFully(ctx); err != nil {
		return 0, err
	}
	writes, err := counted(audit)
	progress("  %s: %d writes%s", what, len(writes), breakDown(writes))
	return len(writes), err
}

func breakDown(writes cluster.Writes) string {
	counts := map[string]int{}
	for kind, n := range writes.Count() {
		counts[kind.Verb+" "+kind.Resource] += n
	}
	var b strings.Builder
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprintf(&b, ", %d %s", counts[kind], kind)
	}
	return b.String()
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// until waits for a condition that is cheap to check.
func until(ctx context.Context, what string, holds func() bool) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for !holds() {
		if err := sleep(ctx, 20*time.Millisecond); err != nil {
			return fmt.Errorf("waiting for %s: %w", what, err)
		}
	}
	return nil
}

// each calls f for 0 to n-1, in parallel.
func each(ctx context.Context, n int, f func(context.Context, int) error) error {
	g, group := errgroup.WithContext(ctx)
	g.SetLimit(parallel)
	for i := 0; i < n && group.Err() == nil; i++ {
		g.Go(func() error { return f(group, i) })
	}
	return cmp.Or(g.Wait(), ctx.Err())
}

// steps runs functions in order, up to the first that fails.
func steps(fs ...func() error) error {
	for _, f := range fs {
		if err := f(); err != nil {
			return err
		}
	}
	return nil
}
