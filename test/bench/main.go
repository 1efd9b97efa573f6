// Command bench measures the built provider on the local cluster, beside the least that any program could
// do there. docs/performance.md describes the method. It exits with 1 if a target is missed.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/provider-gha/provider-gha/test/cluster"
)

// A scenario takes one sample of each of its measures, on a cluster of its own.
type scenario struct {
	name string
	runs int
	run  func(context.Context, *rig) ([]sample, error)
	// budget replaces GitHub's limit on registrations, in the simulator and the provider.
	budget int
	// flags are passed to the provider.
	flags []string
	// together is how many runs may share the machine, which only one that takes no times can allow.
	together int
	// slow scenarios run only if they are named.
	slow bool
}

var scenarios = []scenario{
	{name: "single", runs: 3, run: single},
	{name: "warm", runs: 3, run: warm},
	{name: "busy", runs: 3, run: busy},
	{name: "burst", runs: 3, run: burst},
	{name: "idle", runs: 3, run: idle, together: 3, flags: []string{"--poll=1m"}},
	{name: "neighbour", runs: 3, run: neighbour},
	{name: "many-sets", runs: 1, run: manySets},
	{name: "many-jobs", runs: 1, run: manyJobs, budget: 10_000},
	{name: "unrelated", runs: 1, run: unrelated},
	{name: "idle-calls", runs: 1, run: idleCalls, slow: true},
	{name: "most-sets", runs: 1, run: mostSets, slow: true},
}

type options struct {
	out     string
	runs    uint
	profile bool
}

func main() {
	var o options
	flag.StringVar(&o.out, "out", "bin/bench", "directory for results.json and profiles")
	flag.UintVar(&o.runs, "runs", 0, "runs of each scenario; by default 3, and 1 of the largest")
	flag.BoolVar(&o.profile, "profile", false, "save profiles of the provider and the API server, which disturbs the figures")
	flag.Parse()
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	if err := run(ctx, o, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func choose(names []string) ([]scenario, error) {
	var known []string
	for _, s := range scenarios {
		known = append(known, s.name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no scenario %q: choose from %s", name, strings.Join(known, ", "))
		}
	}
	unwanted := func(s scenario) bool { return (len(names) > 0 || s.slow) && !slices.Contains(names, s.name) }
	return slices.DeleteFunc(slices.Clone(scenarios), unwanted), nil
}

func run(ctx context.Context, o options, names []string) error {
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(o.out, 0o755); err != nil {
		return err
	}
	var r report
	if r.Machine, err = describeMachine(); err != nil {
		return err
	}
	// A scenario that fails costs only its own figures.
	var errs []error
	for _, s := range chosen {
		if err := r.repeat(ctx, s, o); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", s.name, err))
		}
	}
	if ctx.Err() != nil {
		errs = []error{errors.New("interrupted")}
	}
	return errors.Join(append(errs, r.publish(o.out), r.missed())...)
}

func (r *report) repeat(ctx context.Context, s scenario, o options) error {
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(max(s.together, 1))
	runs := cmp.Or(int(o.runs), s.runs)
	for i := range runs {
		g.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			progress("%s, run %d of %d", s.name, i+1, runs)
			return r.measure(ctx, s, o, i)
		})
	}
	return g.Wait()
}

func (r *report) measure(ctx context.Context, s scenario, o options, run int) (err error) {
	binary, err := ownBinary(ctx, o.out)
	if err != nil {
		return err
	}
	defer os.RemoveAll(filepath.Dir(binary))
	rig, err := startRig(ctx, s, o, binary, run)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rig.stop()) }()
	version, err := rig.Clientset.Discovery().ServerVersion()
	if err != nil {
		return err
	}
	samples, err := s.run(rig.life, rig)
	if err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Kubernetes = version.GitVersion
	r.add(s, samples)
	return nil
}

// ownBinary copies the provider into a new directory. Processes of one file would share its pages, and
// each would be charged only a part of them.
func ownBinary(ctx context.Context, parent string) (string, error) {
	original, err := cluster.ProviderBinary()
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(parent, "run-")
	if err != nil {
		return "", err
	}
	// A file that this process wrote could still be open in a child that is starting, and refuse to run.
	binary := filepath.Join(dir, "provider")
	if out, err := exec.CommandContext(ctx, "cp", original, binary).CombinedOutput(); err != nil {
		return "", errors.Join(fmt.Errorf("cannot copy the provider: %w: %s", err, out), os.RemoveAll(dir))
	}
	return binary, nil
}

func (r *report) publish(dir string) error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	fmt.Printf("\n%s\n\n%s", data, r.table())
	return os.WriteFile(filepath.Join(dir, "results.json"), append(data, '\n'), 0o644)
}

var began = time.Now()

func progress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "%4.0fs  %s\n", time.Since(began).Seconds(), fmt.Sprintf(format, args...))
}
