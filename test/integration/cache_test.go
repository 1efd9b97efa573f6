package integration

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
	"github.com/provider-gha/provider-gha/test/storage"
)

// A cachedSet is a set with a cache, for the repository acme/app.
type cachedSet struct {
	*harness.Test
	set     *v1alpha1.ScaleSet
	runners *v1alpha1.RunnerSet
}

func newCachedSet(t *testing.T, storageClass string, spare int32) cachedSet {
	h := env.Test(t, harness.SiteOptions{Scope: "acme/app"})
	s := h.ScaleSet("linux")
	s.Spec.ForProvider.MinRunners = &spare
	s.Spec.ForProvider.Cache = &v1alpha1.Cache{Paths: []string{"/home/runner/.cache"}, StorageClassName: storageClass}
	h.Create(s)
	c := cachedSet{h, s, &v1alpha1.RunnerSet{ObjectMeta: metav1.ObjectMeta{Namespace: h.Namespace, Name: string(view.Of(s).Base())}}}
	h.WaitFor(c.runners, harness.False(v1alpha1.TypeCacheReady, v1alpha1.ReasonCacheEmpty))
	return c
}

// run runs a job, and returns its runner's name.
func (c cachedSet) run(spec githubsim.JobSpec) string {
	spec.Scope, spec.Labels = c.Scope, []string{"linux"}
	id := c.GitHub.Queue(spec)
	c.WaitJobs(githubsim.JobFinished, id)
	return c.GitHub.Job(id).RunnerName
}

func (c cachedSet) waitCache(what string, holds func(v1alpha1.CacheStatus) bool) {
	c.Eventually(what, func(ctx context.Context) error {
		err := c.Refresh(ctx, c.runners)
		if got := c.runners.Status.Cache; err == nil && (got == nil || !holds(*got)) {
			return fmt.Errorf("the cache is %+v", got)
		}
		return err
	})
}

// publish runs a trusted job, and returns the generation that it leaves.
func (c cachedSet) publish() string {
	name := c.run(githubsim.JobSpec{}) + "-cache"
	c.waitCache("a generation", func(s v1alpha1.CacheStatus) bool { return s.Generation != nil && s.Generation.ClaimName == name })
	return name
}

// waitSpare waits until the only runner has a volume from this source, and there are this many claims.
func (c cachedSet) waitSpare(source string, claims int) {
	c.Eventually("a runner with a volume from "+source, func(ctx context.Context) error {
		pods, err := c.RunnerPods(ctx)
		var sources []string
		for _, pod := range pods {
			sources = append(sources, string(pod.Status.Phase)+" "+pod.Annotations[v1alpha1.AnnotationCacheSource])
		}
		var list corev1.PersistentVolumeClaimList
		return errors.Join(err, c.Client.List(ctx, &list, client.InNamespace(c.Namespace)),
			harness.Equal([]string{"Running " + source}, sources), harness.Equal(claims, len(list.Items)))
	})
}

func TestCache(t *testing.T) {
	t.Parallel()
	if err := (storage.Provisioner{Kube: env.Clientset, Dir: env.Dir}).Start(t.Context()); err != nil {
		t.Fatal(err)
	}

	t.Run("Generations", func(t *testing.T) {
		t.Parallel()
		c := newCachedSet(t, storage.Class, 1)
		generation := c.publish()
		c.waitSpare(generation, 2)
		c.WaitFor(c.runners, harness.True(v1alpha1.TypeCacheReady))

		untrusted := c.run(githubsim.JobSpec{Event: "pull_request_target"})
		c.waitCache("a discard", func(s v1alpha1.CacheStatus) bool {
			return s.LastDiscard != nil && s.LastDiscard.Runner == untrusted && s.Hits == 1 && s.Misses == 1
		})
		c.waitSpare(generation, 2)
		metrics, err := c.Provider.Metrics(t.Context())
		c.Must(err)
		count := func(name, result string) float64 {
			return metrics.Sum(name, map[string]string{"namespace": c.Namespace, "result": result})
		}
		c.Must(harness.Equal([]float64{1, 1, 1}, []float64{
			count("gha_cache_jobs_total", "hit"), count("gha_cache_volumes_total", "Published"), count("gha_cache_volumes_total", "UntrustedEvent"),
		}))

		c.Update(c.set, func() { metav1.SetMetaDataAnnotation(&c.set.ObjectMeta, v1alpha1.AnnotationCacheReset, "1") })
		c.waitSpare(v1alpha1.CacheSourceEmpty, 1)
		c.Delete(c.set, client.PropagationPolicy(metav1.DeletePropagationForeground))
		c.WaitNothingLeft()
	})

	t.Run("BadInput", func(t *testing.T) {
		t.Parallel()
		h := env.Test(t, harness.SiteOptions{})
		for saying, caches := range map[string][]v1alpha1.Cache{
			"must be an absolute path": {{Paths: []string{"~/.cache"}}, {Paths: []string{"/a/../b"}}, {Paths: []string{"/"}}, {Paths: []string{"/a "}}},
			"such as 20Gi":             {{Size: "20"}, {Size: "20GB"}, {Size: "0Gi"}, {Size: "500m"}},
			"as owner/name":            {{TrustedRepositories: []string{"acme/*"}}, {TrustedRepositories: []string{"https://github.com/acme/app"}}},
			"must be a duration":       {{MaxAge: "7d"}},
			"maxWait must be above 0":  {{MaxWait: "0s"}},
		} {
			for _, cache := range caches {
				s := h.ScaleSet("linux")
				s.Spec.ForProvider.Cache = &cache
				if err := h.Client.Create(t.Context(), s, client.DryRunAll); !strings.Contains(fmt.Sprint(err), saying) {
					t.Errorf("%+v: got %v, want %q", cache, err, saying)
				}
			}
		}
	})

	t.Run("KubernetesMode", func(t *testing.T) {
		t.Parallel()
		c := newCachedSet(t, storage.Class, 1)
		c.publish()
		other := c.ScaleSet("pods")
		other.Spec.ForProvider.ContainerMode = &v1alpha1.ContainerMode{Type: v1alpha1.ContainerModeKubernetesNoVolume}
		c.Create(other)
		c.WaitFor(c.set, harness.False(v1alpha1.TypeChildrenSynced, v1alpha1.ReasonNotAllowed).Saying(`with set "pods"`))
		c.waitSpare(v1alpha1.CacheSourceNone, 0)
		c.run(githubsim.JobSpec{})
	})

	t.Run("NoClones", func(t *testing.T) {
		t.Parallel()
		c := newCachedSet(t, storage.NoClonesClass, 0)
		c.publish()
		c.Update(c.set, func() { c.set.Spec.ForProvider.Cache.MaxWait = "2s" })
		c.run(githubsim.JobSpec{})
		c.WaitFor(c.runners, harness.False(v1alpha1.TypeCacheReady, v1alpha1.ReasonVolumeTimeout))
		c.Eventually("the ScaleSet to warn", func(ctx context.Context) error {
			err := c.Has(ctx, c.set, harness.True("Ready"), harness.True(v1alpha1.TypeRunnersHealthy))
			warned := slices.Contains(c.set.Status.AtProvider.Warnings, c.runners.Status.GetCondition(v1alpha1.TypeCacheReady).Message)
			return errors.Join(err, harness.Equal(true, warned))
		})
	})
}
