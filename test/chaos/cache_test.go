package chaos

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
	"github.com/provider-gha/provider-gha/test/storage"
)

const mainBranch = "refs/heads/main"

// origins say what a job of the set with a cache is for. Only the first may publish.
var origins = []githubsim.JobSpec{
	{Ref: mainBranch, Event: "push"},
	{Ref: mainBranch, Event: "pull_request_target"},
	{Ref: mainBranch, Event: "issue_comment"},
	{Ref: mainBranch, Event: "workflow_run"},
	{Ref: mainBranch, Event: "workflow_dispatch", ByBot: true},
	{Ref: mainBranch, Event: "push", Fork: true},
	{Ref: mainBranch, Event: "push", Repository: "acme/other"},
	{Ref: "refs/heads/feature", Event: "push"},
	{Ref: "refs/pull/1/merge", Event: "pull_request"},
}

// origin returns a trusted origin for about half of the jobs.
func (s *set) origin(r *rand.Rand) githubsim.JobSpec {
	if !s.cached || r.IntN(2) == 0 {
		return origins[0]
	}
	return pick(r, origins)
}

func cacheSpec() *v1alpha1.Cache {
	return &v1alpha1.Cache{
		Paths: []string{"/home/runner/.cache"}, StorageClassName: storage.Class, TrustedRepositories: []string{"acme/app"},
		MaxWait: "10s",
	}
}

// watchGenerations provisions volumes, and returns a map that gains the runner of each that is published.
func (w *world) watchGenerations() *sync.Map {
	w.sites[0].Must(storage.Provisioner{Kube: w.Clientset, Dir: w.Dir}.Start(w.t.Context()))
	published := &sync.Map{}
	see := func(o any) { published.Store(strings.TrimSuffix(o.(client.Object).GetName(), "-cache"), true) }
	informer := coreinformers.NewFilteredPersistentVolumeClaimInformer(w.Clientset, metav1.NamespaceAll, 0, nil,
		func(o *metav1.ListOptions) { o.LabelSelector = v1alpha1.LabelCache + "=" + v1alpha1.CachePublished })
	_, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{AddFunc: see})
	w.sites[0].Must(err)
	w.inBackground(informer.RunWithContext)
	return published
}

// warmUp waits for a first generation. That proves the watch, and lets the disturbances meet clones.
func (w *world) warmUp() {
	w.t.Helper()
	site := w.cached.site
	id := site.RunJobs(1, w.cached.name)[0]
	site.Eventually("a first generation", func(context.Context) error {
		_, published := w.published.Load(site.GitHub.Job(id).RunnerName)
		return harness.Equal(true, published)
	})
}

// checkGenerations requires that each volume that was published is that of a trusted job that succeeded.
func (w *world) checkGenerations() {
	w.t.Helper()
	jobs, n := w.cached.site.GitHub.Jobs(), 0
	for runner := range w.published.Range {
		n++
		i := slices.IndexFunc(jobs, func(j githubsim.Job) bool { return j.RunnerName == runner })
		if i < 0 {
			w.t.Errorf("the volume of %s was published, and it had no job", runner)
			continue
		}
		j := jobs[i]
		trusted := j.Ref == mainBranch && j.Event == "push" && !j.Fork && j.Repository == "acme/app"
		if !trusted || j.State != githubsim.JobFinished {
			w.t.Errorf("the volume of this job was published: %+v", j)
		}
	}
	w.t.Logf("%d volumes were published", n)
}

// noStrayClaims requires that a set has only its runners' claims and two generations.
func (w *world) noStrayClaims(ctx context.Context, s *set, runners []string) error {
	var claims corev1.PersistentVolumeClaimList
	err := w.Client.List(ctx, &claims, client.InNamespace(s.site.Namespace), client.MatchingLabels{v1alpha1.LabelRunnerSet: s.runnerSet()})
	generations := 0
	for _, c := range claims.Items {
		runner := strings.TrimSuffix(c.Name, "-cache")
		w.mu.Lock()
		// A pod on a dead node keeps its claim for as long as it exists.
		powerless := slices.Contains(w.powerless, client.ObjectKey{Namespace: c.Namespace, Name: runner})
		w.mu.Unlock()
		switch {
		case c.Labels[v1alpha1.LabelCache] == v1alpha1.CachePublished:
			generations++
		case !slices.Contains(runners, runner) && !powerless:
			err = errors.Join(err, fmt.Errorf("claim %s has no runner", c.Name))
		}
	}
	if generations > 2 {
		err = errors.Join(err, fmt.Errorf("it has %d generations", generations))
	}
	return err
}
