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
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A scenario takes one sample of each of its measures, on a cluster of its own.
type scenario struct {
	name string
	runs int
	run  func(context.Context, *rig) ([]sample, error)
	// budget replaces GitHub's limit on registrations, in the simulator and the provider.
	budget int
}

var scenarios = []scenario{
	{name: "single", runs: 3, run: single},
	{name: "burst", runs: 3, run: burst},
	{name: "idle", runs: 3, run: idle},
	{name: "neighbour", runs: 3, run: neighbour},
	{name: "many-sets", runs: 1, run: manySets},
	{name: "many-jobs", runs: 1, run: manyJobs, budget: 10_000},
	{name: "unrelated", runs: 1, run: unrelated},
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
	return slices.DeleteFunc(slices.Clone(scenarios), func(s scenario) bool { return len(names) > 0 && !slices.Contains(names, s.name) }), nil
}

func run(ctx context.Context, o options, names []string) error {
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	var r report
	if r.Machine, err = describeMachine(); err != nil {
		return err
	}
	// A scenario that fails costs only its own figures.
	var errs []error
	for _, s := range chosen {
		runs := cmp.Or(int(o.runs), s.runs)
		for i := 0; i < runs && ctx.Err() == nil; i++ {
			progress("%s, run %d of %d", s.name, i+1, runs)
			samples, err := r.measure(ctx, s, o, i)
			if err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", s.name, err))
				break
			}
			r.add(s, samples)
		}
	}
	if ctx.Err() != nil {
		errs = []error{errors.New("interrupted")}
	}
	return errors.Join(append(errs, r.publish(o.out), r.missed())...)
}

func (r *report) measure(ctx context.Context, s scenario, o options, run int) (_ []sample, err error) {
	rig, err := startRig(ctx, s, o, run)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rig.stop()) }()
	version, err := rig.Clientset.Discovery().ServerVersion()
	if err != nil {
		return nil, err
	}
	r.Kubernetes = version.GitVersion
	return s.run(rig.life, rig)
}

func (r *report) publish(dir string) error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	fmt.Printf("\n%s\n\n%s", data, r.table())
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "results.json"), append(data, '\n'), 0o644)
}

var began = time.Now()

func progress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "%4.0fs  %s\n", time.Since(began).Seconds(), fmt.Sprintf(format, args...))
}
