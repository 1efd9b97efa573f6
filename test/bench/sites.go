package main

import (
	"context"
	"fmt"
	"net/http"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/harness"
)

const (
	largeSite = 1000
	hugeSite  = 10_000
)

var classes = []string{"small", "medium", "large"}

// A footprint is what a site's idle sets cost.
type footprint struct {
	// memory is the highest PSS in MiB.
	memory float64
	// restart runs from SIGTERM until all sets listen again, and stored until all have stored their new session.
	restart, stored time.Duration
	// job is the longest wait for a pod among the first jobs after the restart.
	job time.Duration
}

func (r *rig) siteWithClasses(ctx context.Context) (*harness.Site, error) {
	const template = `{"spec":{"containers":[{"name":"runner","image":"ghcr.io/acme/runner:1",` +
		`"resources":{"requests":{"cpu":"2","memory":"4Gi"}}}]}}`
	for _, name := range classes {
		class := &v1alpha1.RunnerClass{ObjectMeta: metav1.ObjectMeta{Name: name}}
		class.Spec.Template = &runtime.RawExtension{Raw: []byte(template)}
		if err := r.Client.Create(ctx, class); err != nil {
			return nil, err
		}
	}
	return r.site(ctx, "idle")
}

// footprintOf grows a site to n sets, and restarts the provider.
func (r *rig) footprintOf(ctx context.Context, site *harness.Site, n int) (f footprint, err error) {
	var (
		before, after float64
		audit         *cluster.Audit
		stoppedAt     time.Time
	)
	// The sessions are stored while the memory is watched.
	allStored := func(ctx context.Context) error {
		memory, err := r.highestPSS(ctx, 20*time.Second)
		if err != nil {
			return err
		}
		after = max(after, memory)
		storedAt, err := sessionsStoredAt(audit, n)
		f.stored = storedAt.Sub(stoppedAt)
		return err
	}
	err = steps(
		func() error { return r.growTo(ctx, site, n, classes...) },
		func() (err error) { before, err = r.highestPSS(ctx, 5*time.Second); return err },
		func() (err error) { audit, err = r.Audit(); stoppedAt = time.Now(); return err },
		func() (err error) { f.restart, err = r.restart(ctx, site.GitHub, n); return err },
		func() (err error) { f.job, err = slowestOfSomeJobs(ctx, site, n); return err },
		func() error { return cluster.Poll(ctx, patience, allStored) },
		func() error { return r.allReady(ctx) },
	)
	progress("  %d sets: %.0f MiB before a restart of %.1f s, %.0f MiB after; slowest job %.1f s; sessions stored after %.1f s",
		n, before, f.restart.Seconds(), after, f.job.Seconds(), f.stored.Seconds())
	f.memory = max(before, after)
	return f, err
}

// slowestOfSomeJobs runs one job after another, on sets that are spread over the n of a site.
func slowestOfSomeJobs(ctx context.Context, site *harness.Site, n int) (slowest time.Duration, err error) {
	const jobs = 5
	for i := range jobs {
		set := &subject{Site: site, name: setName((i+1)*n/jobs - 1), namespace: site.Namespace}
		took, err := set.cycle(ctx, 1)
		if err != nil {
			return 0, err
		}
		slowest = max(slowest, took)
	}
	return slowest, nil
}

// sessionsStoredAt returns when the last of n idle sets first wrote its Listener's status.
func sessionsStoredAt(audit *cluster.Audit, n int) (last time.Time, err error) {
	writes, err := counted(audit)
	if err != nil {
		return last, err
	}
	stored := map[string]bool{}
	for _, w := range writes {
		if w.Resource == "listeners/status" && w.Code == http.StatusOK && !stored[w.Name] {
			stored[w.Name], last = true, w.Time
		}
	}
	if len(stored) < n {
		return last, fmt.Errorf("only %d of %d sets have stored their session", len(stored), n)
	}
	return last, nil
}

func manySets(ctx context.Context, r *rig) ([]sample, error) {
	site, err := r.siteWithClasses(ctx)
	if err != nil {
		return nil, err
	}
	f, err := r.footprintOf(ctx, site, largeSite)
	return []sample{
		measure{"1,000 idle sets with classes: memory (PSS)", "MiB", atMost(250)}.is(f.memory),
		measure{"1,000 idle sets: SIGTERM until all listen again", "s", atMost(30)}.is(f.restart.Seconds()),
		measure{"1,000 idle sets: a job just after that, worst", "s", nil}.is(f.job.Seconds()),
		measure{"1,000 idle sets: SIGTERM until all sessions are stored", "s", nil}.is(f.stored.Seconds()),
	}, err
}

func mostSets(ctx context.Context, r *rig) ([]sample, error) {
	site, err := r.siteWithClasses(ctx)
	if err != nil {
		return nil, err
	}
	large, err := r.footprintOf(ctx, site, largeSite)
	if err != nil {
		return nil, err
	}
	huge, err := r.footprintOf(ctx, site, hugeSite)
	const factor = hugeSite / largeSite
	return []sample{
		measure{"10,000 idle sets: memory (PSS)", "MiB", nil}.is(huge.memory),
		measure{"10,000 idle sets: SIGTERM until all listen again", "s", nil}.is(huge.restart.Seconds()),
		measure{"10,000 idle sets: a job just after that, worst", "s", nil}.is(huge.job.Seconds()),
		measure{"10,000 idle sets: SIGTERM until all sessions are stored", "s", nil}.is(huge.stored.Seconds()),
		measure{"Memory for each set, 10,000 against 1,000", "×", atMost(1.2)}.is(huge.memory / factor / large.memory),
		measure{"Restart time for each set, 10,000 against 1,000", "×", atMost(1.2)}.
			is(huge.restart.Seconds() / factor / large.restart.Seconds()),
	}, err
}

// idleCalls counts the calls to GitHub for as long as a ScaleSet's polls are apart.
func idleCalls(ctx context.Context, r *rig) ([]sample, error) {
	const (
		sets   = 60
		window = 10 * time.Minute
	)
	site, err := r.site(ctx, "idle")
	if err != nil {
		return nil, err
	}
	// Sets that began together would all have a call just inside the window, or all just outside.
	for i := range sets {
		create := func() error { return r.Client.Create(ctx, site.ScaleSet(setName(i))) }
		if err := steps(create, func() error { return sleep(ctx, 2*time.Second) }); err != nil {
			return nil, err
		}
	}
	if err := sleep(ctx, time.Minute); err != nil {
		return nil, err
	}
	before := callsTo(site.GitHub)
	progress("  calls so far: %v", site.GitHub.Ledger().Calls)
	if err := sleep(ctx, window); err != nil {
		return nil, err
	}
	progress("  calls so far: %v", site.GitHub.Ledger().Calls)
	perHour := float64(callsTo(site.GitHub)-before) / sets / window.Hours()
	return []sample{measure{"Calls to GitHub for an idle set in an hour", "", atMost(110)}.is(perHour)}, r.allReady(ctx)
}
