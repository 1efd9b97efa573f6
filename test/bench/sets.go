package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

const (
	// idleWindow holds a poll of every ScaleSet, with its jitter, when polls are a minute apart.
	idleWindow = 66 * time.Second
	// unrelatedObjects is the number of pods, and of Secrets.
	unrelatedObjects = 10_000
	// memoryNoise, in MiB, is how much two starts of one provider differ.
	memoryNoise = 3
)

func setName(i int) string { return "set-" + strconv.Itoa(i) }

// idleSets creates n ScaleSets that share a namespace and a credential, and waits until all is quiet.
func (r *rig) idleSets(ctx context.Context, n int) (*harness.Site, error) {
	site, err := r.site(ctx, "idle")
	if err != nil {
		return nil, err
	}
	return site, steps(func() error { return r.growTo(ctx, site, n, "") }, func() error { return r.settle(ctx) })
}

// growTo adds ScaleSets until a site has n, and all are Ready. They take turns at the classes, of which "" is none.
func (r *rig) growTo(ctx context.Context, site *harness.Site, n int, classes ...string) error {
	live := func() int { return site.GitHub.Ledger().Sessions.Live }
	// Each wait has a deadline, so a huge site grows by one large site at a time.
	for have := live(); have < n; have += largeSite {
		more := min(n-have, largeSite)
		create := func(ctx context.Context, i int) error {
			set := site.ScaleSet(setName(have + i))
			set.Spec.ForProvider.RunnerClassName = classes[i%len(classes)]
			return r.Client.Create(ctx, set)
		}
		progress("  creating sets %d to %d", have+1, have+more)
		if err := each(ctx, more, create); err != nil {
			return err
		}
		if err := until(ctx, "every set to listen", func() bool { return live() == have+more }); err != nil {
			return err
		}
	}
	return cluster.Poll(ctx, patience, r.allReady)
}

func (r *rig) allReady(ctx context.Context) error {
	var sets v1alpha1.ScaleSetList
	if err := r.Client.List(ctx, &sets); err != nil {
		return err
	}
	for _, set := range sets.Items {
		if ready := set.GetCondition(xpv2.TypeReady); ready.Status != corev1.ConditionTrue {
			return fmt.Errorf("ScaleSet %s is not Ready: %s", set.Name, ready.Message)
		}
	}
	return nil
}

// highestPSS watches the provider's memory for a while.
func (r *rig) highestPSS(ctx context.Context, d time.Duration) (highest float64, err error) {
	for end := time.Now().Add(d); err == nil && time.Now().Before(end); {
		var u usage
		err = steps(func() error { return sleep(ctx, time.Second) }, func() (err error) { u, err = r.usage(); return err })
		highest = max(highest, u.pss)
	}
	return highest, err
}

// restart returns the time from SIGTERM until each of the sets has a new session and a poll waiting.
func (r *rig) restart(ctx context.Context, github *githubsim.Server, sets int) (time.Duration, error) {
	opened, stoppedAt := github.Ledger().Sessions.Opened, time.Now()
	r.unwatch()
	if err := r.Provider.Restart(ctx); err != nil {
		return 0, err
	}
	r.watchProvider()
	progress("  the provider is back after %.1f s", time.Since(stoppedAt).Seconds())
	err := until(ctx, "every set to listen again", func() bool {
		l := github.Ledger()
		return l.Sessions.Opened >= opened+sets && l.Sessions.Live == sets && l.Polls >= sets
	})
	return time.Since(stoppedAt), err
}

func idle(ctx context.Context, r *rig) ([]sample, error) {
	site, err := r.idleSets(ctx, 50)
	if err != nil {
		return nil, err
	}
	reads := func() int { return site.GitHub.Ledger().Calls[githubsim.CallGetSet] }
	readsBefore := reads()
	audit, err := r.Audit()
	if err != nil {
		return nil, err
	}
	memory, err := r.highestPSS(ctx, idleWindow)
	if err != nil {
		return nil, err
	}
	writes, err := counted(audit)
	if err != nil {
		return nil, err
	}
	polls := reads() - readsBefore
	if polls == 0 {
		return nil, errors.New("no ScaleSet was polled")
	}
	var pods corev1.PodList
	if err := r.Client.List(ctx, &pods); err != nil {
		return nil, err
	}
	return []sample{
		measure{"50 idle sets: pods, the provider's included", "", atMost(1)}.is(float64(len(r.Providers()) + len(pods.Items))),
		measure{"50 idle sets: memory (PSS)", "MiB", atMost(100)}.is(memory),
		measure{"50 idle sets: writes for each poll of a set", "", atMost(0)}.is(float64(len(writes)) / float64(polls)),
	}, r.allReady(ctx)
}

// unrelated compares two starts of the provider, the second of which finds its namespace full.
func unrelated(ctx context.Context, r *rig) ([]sample, error) {
	site, err := r.idleSets(ctx, 1)
	if err != nil {
		return nil, err
	}
	var before, after float64
	restartInto := func(memory *float64) func() error {
		return func() (err error) {
			if _, err = r.restart(ctx, site.GitHub, 1); err == nil {
				*memory, err = r.highestPSS(ctx, 3*time.Second)
			}
			return err
		}
	}
	fill := func() error {
		return each(ctx, unrelatedObjects, func(ctx context.Context, i int) error { return addUnrelated(ctx, site, i) })
	}
	if err := steps(restartInto(&before), fill, restartInto(&after)); err != nil {
		return nil, err
	}
	progress("  memory: %.1f MiB without them, %.1f MiB with", before, after)
	return []sample{measure{"10,000 unrelated pods and Secrets each: memory added", "MiB", atMost(memoryNoise)}.is(after - before)}, nil
}

func addUnrelated(ctx context.Context, site *harness.Site, i int) error {
	meta := metav1.ObjectMeta{Namespace: site.Namespace, Name: "unrelated-" + strconv.Itoa(i), Labels: map[string]string{"app": "web"}}
	if err := site.Client.Create(ctx, &corev1.Secret{ObjectMeta: meta, Data: map[string][]byte{"key": make([]byte, 1024)}}); err != nil {
		return err
	}
	// The stand-in node leaves another node's pods alone.
	return site.Client.Create(ctx, &corev1.Pod{ObjectMeta: meta, Spec: corev1.PodSpec{NodeName: "elsewhere", Containers: []corev1.Container{{Name: "web", Image: "web"}}}})
}
