package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/provider-gha/provider-gha/test/githubsim"
)

const (
	busySets      = 100
	jobsPerSecond = 10
	busyFor       = time.Minute
	jobDuration   = 10 * time.Second
)

// An arrival is a job for one set, some time after the start.
type arrival struct {
	at    time.Duration
	label string
}

// arrivals are a Poisson process, which is the same for the same seed.
func arrivals(seed uint64) (out []arrival) {
	random := rand.New(rand.NewPCG(seed, 0))
	for at := time.Duration(0); at < busyFor; at += time.Duration(random.ExpFloat64() / jobsPerSecond * float64(time.Second)) {
		out = append(out, arrival{at, setName(random.IntN(busySets))})
	}
	return out
}

// A day is what a stream of jobs took.
type day struct {
	// waits are the times from each job's queueing until a runner had it, in ms.
	waits []float64
	// These are for each job. The CPU time, in ms, is the provider's.
	writes, calls, cpu float64
}

// busy gives the same arrivals to the floor, the provider and the last release.
func busy(ctx context.Context, r *rig) ([]sample, error) {
	jobs := arrivals(uint64(r.run))
	days := map[*subject]day{}
	labels := make([]string, busySets)
	for i := range labels {
		labels[i] = setName(i)
	}
	floor, err := r.floorSubject(ctx, labels...)
	if err != nil {
		return nil, err
	}
	provider, err := r.busySubject(ctx, "provider")
	if err != nil {
		return nil, err
	}
	for _, s := range r.turns(floor, provider) {
		if days[s], err = r.runDay(ctx, s, jobs); err != nil {
			return nil, err
		}
	}
	release, err := r.releasesDay(ctx, jobs)
	if err != nil {
		return nil, err
	}
	bare, ours := days[floor], days[provider]
	return []sample{
		measure{"Wait for a runner, p50", "ms", timesFloor(1.3)}.against(median(bare.waits), median(ours.waits)),
		measure{"Wait for a runner, p99", "ms", timesFloor(2)}.against(percentile(bare.waits, 99), percentile(ours.waits, 99)),
		measure{"Writes for each job", "", atMost(6)}.against(bare.writes, ours.writes),
		measure{"Calls to GitHub for each job", "", nil}.against(bare.calls, ours.calls),
		measure{"Provider's CPU time for each job", "ms", nil}.is(ours.cpu),
		measure{"That CPU time, against the last release's", "×", atMost(0.5)}.is(ours.cpu / release.cpu),
	}, nil
}

func (r *rig) busySubject(ctx context.Context, name string) (*subject, error) {
	site, err := r.idleSets(ctx, busySets)
	if err != nil {
		return nil, err
	}
	return &subject{Site: site, name: name, namespace: site.Namespace}, nil
}

// releasesDay runs the jobs on a cluster of its own, which has the last release's CRDs and provider.
func (r *rig) releasesDay(ctx context.Context, jobs []arrival) (d day, err error) {
	old, err := startRelease(ctx)
	if err != nil {
		return d, err
	}
	defer func() { err = errors.Join(err, old.stop()) }()
	s, err := old.busySubject(old.life, "release")
	if err != nil {
		return d, err
	}
	return old.runDay(old.life, s, jobs)
}

// runDay warms each set with a short job, and then runs the jobs.
func (r *rig) runDay(ctx context.Context, s *subject, jobs []arrival) (d day, err error) {
	warmUp := make([]arrival, busySets)
	for i := range warmUp {
		warmUp[i] = arrival{time.Duration(i) * 10 * time.Millisecond, setName(i)}
	}
	if _, err := s.play(ctx, warmUp, time.Second); err != nil {
		return d, err
	}
	if err := r.settleFully(ctx); err != nil {
		return d, err
	}
	before, err := r.usage()
	if err != nil {
		return d, err
	}
	var after usage
	calls, times := callsTo(s.GitHub), readCPUTimes()
	writes, err := r.writesDuring(ctx, s.name, func() (err error) {
		if d.waits, err = s.play(ctx, jobs, jobDuration); err != nil {
			return err
		}
		calls = callsTo(s.GitHub) - calls
		progress("  %s: %d jobs waited %.0f ms at p50 and %.0f ms at p99, with %s",
			s.name, len(jobs), median(d.waits), percentile(d.waits, 99), times.since())
		after, err = r.usage()
		return err
	})
	n := float64(len(jobs))
	d.writes, d.calls, d.cpu = float64(writes)/n, float64(calls)/n, milliseconds(after.cpu-before.cpu)/n
	return d, err
}

func callsTo(github *githubsim.Server) (sum int) {
	for _, n := range github.Ledger().Calls {
		sum += n
	}
	return sum
}

// play queues each job at its time. It returns their waits in ms, once all have ended and their pods have gone.
func (s *subject) play(ctx context.Context, jobs []arrival, duration time.Duration) (waits []float64, err error) {
	var ids []githubsim.JobID
	start := time.Now()
	for _, job := range jobs {
		if err := sleep(ctx, job.at-time.Since(start)); err != nil {
			return nil, err
		}
		ids = append(ids, s.GitHub.Queue(githubsim.JobSpec{Scope: s.Scope, Labels: []string{job.label}, Duration: duration}))
		if s.queued != nil {
			s.queued(job.label, 1)
		}
	}
	err = until(ctx, fmt.Sprintf("the jobs of %s to end", s.name), func() bool {
		_, present := s.Node.Count(s.namespace)
		counts := s.GitHub.Ledger().Jobs
		return present == 0 && counts.Finished == counts.Total
	})
	for _, id := range ids {
		job := s.GitHub.Job(id)
		waits = append(waits, milliseconds(job.StartedAt.Sub(job.QueuedAt)))
	}
	return waits, err
}
