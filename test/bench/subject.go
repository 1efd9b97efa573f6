package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
	"github.com/provider-gha/provider-gha/test/node"
)

// A subject is a scale set that turns jobs into pods: the provider's or the floor's. Both are timed by
// this one code, from the simulator's ledger and the node's watch.
type subject struct {
	*harness.Site
	// name is the runs-on label, and namespace holds only this set's pods.
	name, namespace string
	// queued tells the floor of new jobs. The provider must find out by itself.
	queued func(label string, n int)
	// spare is how many runners it keeps beyond its jobs.
	spare int
}

// providerSubject returns an idle ScaleSet with an empty forProvider.
func (r *rig) providerSubject(ctx context.Context, name string) (*subject, error) {
	site, err := r.site(ctx, name)
	if err != nil {
		return nil, err
	}
	s := &subject{Site: site, name: name, namespace: name}
	return s, s.create(ctx, site.ScaleSet(name))
}

func (s *subject) create(ctx context.Context, set client.Object) error {
	if err := s.Client.Create(ctx, set); err != nil {
		return err
	}
	return cluster.Poll(ctx, patience, func(ctx context.Context) error { return s.Has(ctx, set, harness.True("Ready")) })
}

// start queues n jobs that run until they are told to end, and returns how long it took until n more pods existed.
func (s *subject) start(ctx context.Context, n int) (time.Duration, error) {
	before, _ := s.Node.Count(s.namespace)
	queuedAt := time.Now()
	s.GitHub.QueueN(n, githubsim.JobSpec{Scope: s.Scope, Labels: []string{s.name}, Hold: true})
	if s.queued != nil {
		s.queued(s.name, n)
	}
	if err := until(ctx, fmt.Sprintf("%d pods of %s", n, s.name), func() bool { return s.podsSeen() >= before+n }); err != nil {
		return 0, err
	}
	return s.Node.Seen(s.namespace)[before+n-1].SeenAt.Sub(queuedAt), nil
}

func (s *subject) podsSeen() int {
	seen, _ := s.Node.Count(s.namespace)
	return seen
}

func (s *subject) awaitRunning(ctx context.Context) error {
	return until(ctx, "the jobs of "+s.name+" to start", func() bool {
		jobs := s.GitHub.Ledger().Jobs
		return jobs.Started == jobs.Total
	})
}

// end ends all jobs, and returns how long it took until no pod was left.
func (s *subject) end(ctx context.Context) (time.Duration, error) {
	endedAt := time.Now()
	s.GitHub.FinishAll()
	err := until(ctx, "the pods of "+s.name+" to go", func() bool {
		_, present := s.Node.Count(s.namespace)
		return present == s.spare
	})
	if err != nil {
		return 0, err
	}
	if jobs := s.GitHub.Ledger().Jobs; jobs.Finished != jobs.Total {
		return 0, fmt.Errorf("not all jobs of %s finished: %+v", s.name, jobs)
	}
	last := slices.MaxFunc(s.Node.Seen(s.namespace), func(a, b node.Record) int { return a.GoneAt.Compare(b.GoneAt) })
	return last.GoneAt.Sub(endedAt), nil
}

// slowestMark returns the longest time from a job's start until the patch that marks its pod as busy.
func (s *subject) slowestMark(writes cluster.Writes) (slowest time.Duration) {
	startedAt := map[string]time.Time{}
	for _, job := range s.GitHub.Jobs() {
		startedAt[job.RunnerName] = job.StartedAt
	}
	for _, w := range writes {
		if at, started := startedAt[w.Name]; started && w.Verb == "patch" && w.Resource == "pods" {
			slowest = max(slowest, w.Time.Sub(at))
			delete(startedAt, w.Name)
		}
	}
	return slowest
}

// cycle runs n jobs to their end without a pause, and returns what start does.
func (s *subject) cycle(ctx context.Context, n int) (took time.Duration, err error) {
	err = steps(
		func() (err error) { took, err = s.start(ctx, n); return err },
		func() error { return s.awaitRunning(ctx) },
		func() error { _, err := s.end(ctx); return err },
	)
	return took, err
}
