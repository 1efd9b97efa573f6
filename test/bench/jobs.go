package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	singleJobs = 15
	burstJobs  = 500
	hugeJobs   = 5000
	// gap lets the last writes of one side end before the other is timed.
	gap = 100 * time.Millisecond
)

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// A pair is the floor and the provider on one cluster.
type pair struct {
	floor, provider *subject
	// order is both, as they take their turns in this run.
	order []*subject
}

// turns alternates between runs, so that neither side always finds the warmer cluster.
func (r *rig) turns(floor, provider *subject) []*subject {
	if r.run%2 == 0 {
		return []*subject{floor, provider}
	}
	return []*subject{provider, floor}
}

// pair warms both sides, and with them the API server, with a few jobs.
func (r *rig) pair(ctx context.Context, warmUp int) (p pair, err error) {
	if p.floor, err = r.floorSubject(ctx, floorName); err != nil {
		return p, err
	}
	if p.provider, err = r.providerSubject(ctx, "provider"); err != nil {
		return p, err
	}
	p.order = r.turns(p.floor, p.provider)
	for _, s := range p.order {
		if _, err := s.cycle(ctx, warmUp); err != nil {
			return p, err
		}
	}
	return p, nil
}

// single runs one job at a time, on each side in turn.
func single(ctx context.Context, r *rig) ([]sample, error) {
	p, err := r.pair(ctx, 1)
	if err != nil {
		return nil, err
	}
	waits := map[*subject][]float64{}
	for _, s := range slices.Repeat(p.order, singleJobs) {
		if err := sleep(ctx, gap); err != nil {
			return nil, err
		}
		took, err := s.cycle(ctx, 1)
		if err != nil {
			return nil, err
		}
		waits[s] = append(waits[s], milliseconds(took))
	}
	if err := r.settleFully(ctx); err != nil {
		return nil, err
	}
	// Writes are counted for a job that lasts, and has none before or after it to share a write with.
	costs := map[*subject]cost{}
	for _, s := range p.order {
		if costs[s], err = r.runJobs(ctx, s, 1); err != nil {
			return nil, err
		}
	}
	return []sample{
		measure{"One job, queued to Pod created, p50", "ms", timesFloor(1.15)}.against(median(waits[p.floor]), median(waits[p.provider])),
		measure{"Writes for a single job", "", atMost(10)}.against(costs[p.floor].writes, costs[p.provider].writes),
	}, nil
}

// A cost is what some jobs took that were queued at once, and later ended at once.
type cost struct {
	up, down time.Duration
	// unprotected is the longest time from a job's start until its pod was marked busy.
	unprotected time.Duration
	pods        float64
	// These are for each job. CPU time, in ms, and the growth of peak memory, in KiB, are the provider's.
	writes, cpu, memory float64
}

// runJobs expects a settled cluster, and leaves one.
func (r *rig) runJobs(ctx context.Context, s *subject, n int) (c cost, err error) {
	before, err := r.usage()
	if err != nil {
		return c, err
	}
	audit, err := r.Audit()
	if err != nil {
		return c, err
	}
	pods := s.podsSeen()
	what := fmt.Sprintf("%s, %d at once", s.name, n)
	phase := func(name string, took *time.Duration, f func() (time.Duration, error)) func() error {
		return func() (err error) {
			times := readCPUTimes()
			if *took, err = f(); err == nil {
				progress("  %s: %s in %.2f s, with %s", what, name, took.Seconds(), times.since())
			}
			return err
		}
	}
	writes, err := r.writesDuring(ctx, what, func() error {
		return steps(
			phase("up", &c.up, func() (time.Duration, error) { return s.start(ctx, n) }),
			func() error { return s.awaitRunning(ctx) },
			// Ending sooner would spare the provider the writes that mark a pod as busy.
			func() error { return r.awaitQuiet(ctx, markQuiet) },
			phase("down", &c.down, func() (time.Duration, error) { return s.end(ctx) }),
		)
	})
	if err != nil {
		return c, err
	}
	all, err := counted(audit)
	if err != nil {
		return c, err
	}
	c.unprotected = s.slowestMark(all)
	after, err := r.usage()
	jobs := float64(n)
	c.pods, c.writes = float64(s.podsSeen()-pods), float64(writes)/jobs
	c.cpu, c.memory = milliseconds(after.cpu-before.cpu)/jobs, (after.peakResident-before.resident)*1024/jobs
	return c, err
}

func burst(ctx context.Context, r *rig) ([]sample, error) {
	p, err := r.pair(ctx, floorWorkers)
	if err != nil {
		return nil, err
	}
	if err := r.settleFully(ctx); err != nil {
		return nil, err
	}
	costs := map[*subject]cost{}
	for _, s := range p.order {
		if costs[s], err = r.runJobs(ctx, s, burstJobs); err != nil {
			return nil, err
		}
	}
	floor, provider := costs[p.floor], costs[p.provider]
	return []sample{
		measure{"500 jobs at once, until all Pods exist", "s", timesFloor(1.5)}.against(floor.up.Seconds(), provider.up.Seconds()),
		measure{"All 500 end, until no Pod is left", "s", timesFloor(1.5)}.against(floor.down.Seconds(), provider.down.Seconds()),
		measure{"A job's start until its Pod is protected, worst", "s", atMost(6)}.is(provider.unprotected.Seconds()),
		measure{"Writes for each job in the burst", "", atMost(5.5)}.against(floor.writes, provider.writes),
		measure{"Pods started for 500 jobs", "", atMost(505)}.against(floor.pods, provider.pods),
		measure{"Provider's CPU time for each job", "ms", nil}.is(provider.cpu),
	}, nil
}

// neighbour queues one job after another on a second set, with the same credential and scope, while a burst lasts.
func neighbour(ctx context.Context, r *rig) ([]sample, error) {
	loud, err := r.providerSubject(ctx, "loud")
	if err != nil {
		return nil, err
	}
	other := &subject{Site: loud.Site, name: "other", namespace: "other"}
	set := loud.ClusterScaleSet(other.name)
	set.Spec.ForProvider.RunnerNamespace = other.namespace
	if err := steps(func() error { return loud.AddNamespace(ctx, other.namespace) }, func() error { return other.create(ctx, set) }); err != nil {
		return nil, err
	}
	var (
		waits []float64
		up    time.Duration
	)
	g, ctx := errgroup.WithContext(ctx)
	g.Go(func() (err error) { up, err = loud.start(ctx, burstJobs); return err })
	g.Go(func() error {
		err := until(ctx, "the burst to begin", func() bool { return loud.podsSeen() > 0 })
		for err == nil && (len(waits) == 0 || loud.podsSeen() < burstJobs) {
			var took time.Duration
			took, err = other.start(ctx, 1)
			waits = append(waits, milliseconds(took))
		}
		return err
	})
	if err := g.Wait(); err != nil {
		return nil, err
	}
	progress("  waits in ms: %.0f", waits)
	return []sample{
		measure{"One job during another set's burst, worst", "ms", atMost(500)}.is(slices.Max(waits)),
		measure{"That burst, until all 500 Pods exist", "s", nil}.is(up.Seconds()),
	}, nil
}

// manyJobs compares a huge burst with the usual one. Each gets a new provider process, for its peak memory.
func manyJobs(ctx context.Context, r *rig) ([]sample, error) {
	s, err := r.providerSubject(ctx, "provider")
	if err != nil {
		return nil, err
	}
	costs := map[int]cost{}
	for _, n := range []int{burstJobs, hugeJobs} {
		err := steps(
			func() error { _, err := s.cycle(ctx, parallel); return err },
			func() error { return r.settle(ctx) },
			func() error { _, err := r.restart(ctx, s.GitHub, 1); return err },
			func() error { return r.settleFully(ctx) },
			func() (err error) { costs[n], err = r.runJobs(ctx, s, n); return err },
		)
		if err != nil {
			return nil, err
		}
	}
	usual, huge := costs[burstJobs], costs[hugeJobs]
	const factor = hugeJobs / burstJobs
	progress("  memory for each job: %.1f KiB of %d, %.1f KiB of %d", usual.memory, burstJobs, huge.memory, hugeJobs)
	return []sample{
		measure{"5,000 jobs at once, until all Pods exist", "s", nil}.is(huge.up.Seconds()),
		measure{"All 5,000 end, until no Pod is left", "s", nil}.is(huge.down.Seconds()),
		measure{"Peak memory for each of 5,000 jobs", "KiB", nil}.is(huge.memory),
		measure{"Time to start each job, 5,000 against 500", "×", atMost(1.5)}.is(huge.up.Seconds() / factor / usual.up.Seconds()),
		measure{"Time to end each job, 5,000 against 500", "×", atMost(1.5)}.is(huge.down.Seconds() / factor / usual.down.Seconds()),
		measure{"CPU time for each job, 5,000 against 500", "×", atMost(1.5)}.is(huge.cpu / usual.cpu),
		measure{"Memory for each job, 5,000 against 500", "×", atMost(1.5)}.is(huge.memory / usual.memory),
	}, nil
}
