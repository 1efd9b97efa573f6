package runnerset

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/volumes"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/kube/object"
	"github.com/provider-gha/provider-gha/internal/metrics"
	"github.com/provider-gha/provider-gha/internal/podspec"
)

// This file joins package volumes, which keeps a set's cache, to the controller.

// A setCache is a set's memory of its cache.
type setCache struct {
	*volumes.Keeper
	slot *metrics.Slot
}

func (r *reconciler) newCache(s *set, rs *v1alpha1.RunnerSet) setCache {
	background := func(work func(context.Context)) {
		go func() {
			err := fault.Contain(func() error {
				work(r.tasks)
				return nil
			})
			if err != nil {
				s.panicked.Store(true)
				r.logPanic(s, err)
			}
			s.replan(r.queue)
		}()
	}
	keeper := volumes.New(volumes.Options{
		Kube: r.kube, Live: r.live, RunnerSet: s.key, ScaleSet: s.owner.UID, Timing: r.Timing,
		Clock: clock.RealClock{}, Log: s.log, Counters: &metrics.Cache{}, Background: background,
	}, rs.Status.Cache)
	// An earlier process may have seen an exposure on which it was not allowed to act.
	if why := rs.Status.GetCondition(xpv2.TypeReady).Reason; why == v1alpha1.ReasonPaused || why == v1alpha1.ReasonObserveOnly {
		keeper.Expose()
	}
	return setCache{keeper, r.Metrics.NewSlot()}
}

func (c *reconcileState) cacheSettings(ctx context.Context, m mode) (settings volumes.Settings, err error) {
	if m != serveJobs || c.set.spec.Cache == nil {
		return settings, nil
	}
	settings.Spec, settings.Reset = c.set.spec.Cache, c.owner.Object.GetAnnotations()[v1alpha1.AnnotationCacheReset]
	settings.User, settings.StartupTimeout = c.rollout.serving.RunnerUser(), c.set.spec.StartupTimeout.Or(defaultStartupTimeout)
	settings.ExposedTo, err = c.findPodCreator(ctx)
	return settings, err
}

// updateCache notes the keeper's report, and returns the part for the fleet. The caller holds the set's lock,
// so that both have seen the same pods.
func (c *reconcileState) updateCache(settings volumes.Settings, access access) fleet.Caches {
	var gh volumes.GitHub
	if access.rest != nil && access.err == nil {
		gh = access.rest
	}
	c.cache = c.set.cache.Update(settings, gh)
	c.wakeAt(c.cache.Wake)
	return c.cache.Runners
}

// findPodCreator names a RunnerSet of the namespace whose jobs can create pods, or returns "".
func (c *reconcileState) findPodCreator(ctx context.Context) (string, error) {
	var (
		sets  v1alpha1.RunnerSetList
		roles rbacv1.RoleList
		found []string
	)
	options := []client.ListOption{client.InNamespace(c.rs.Namespace), client.UnsafeDisableDeepCopy}
	if err := errors.Join(c.kube.List(ctx, &sets, options...), c.kube.List(ctx, &roles, options...)); err != nil {
		return "", fmt.Errorf("cannot list the namespace's other sets: %w", err)
	}
	// The Role outlasts a change of mode while jobs of the earlier one run.
	hasRole := map[string]bool{}
	for _, role := range roles.Items {
		if createsPods(role) {
			hasRole[role.Labels[v1alpha1.LabelScaleSetUID]] = true
		}
	}
	for i := range sets.Items {
		rs := &sets.Items[i]
		if hasRole[rs.Labels[v1alpha1.LabelScaleSetUID]] || usesHooks(rs) {
			found = append(found, rs.Name)
		}
	}
	if len(found) == 0 {
		return "", nil
	}
	return slices.Min(found), nil
}

func createsPods(role rbacv1.Role) bool {
	return slices.ContainsFunc(role.Rules, func(rule rbacv1.PolicyRule) bool {
		return slices.Contains(rule.Resources, "pods") && slices.Contains(rule.Verbs, "create")
	})
}

// exposedCaches tells the caches in a RunnerSet's namespace if its jobs can create pods, and returns their sets.
// A set that is paused meanwhile would not find out by itself.
func (r *reconciler) exposedCaches(_ context.Context, o client.Object) (requests []reconcile.Request) {
	if !usesHooks(o.(*v1alpha1.RunnerSet)) {
		return nil
	}
	for _, s := range r.setsIn(o.GetNamespace()) {
		due := s.cache.Expose()
		if due {
			requests = append(requests, reconcile.Request{NamespacedName: s.key})
		}
	}
	return requests
}

func (c *reconcileState) publishCacheMetrics(id metrics.Identity) {
	if c.cache.Status == nil {
		c.set.cache.slot.Clear()
		return
	}
	var publishedAt time.Time
	if g := c.cache.Status.Generation; g != nil {
		publishedAt = g.PublishedAt.Time
	}
	c.set.cache.slot.PublishCache(id, c.set.cache.Counters, publishedAt)
}

// setCacheCondition leaves the stored condition alone while a cache has yet to be looked at.
func (c *reconcileState) setCacheCondition(status *v1alpha1.RunnerSetStatus) {
	condition := c.cache.Condition
	if condition.Type == "" && c.set.spec != nil && c.set.spec.Cache != nil {
		return
	}
	condition.Type = v1alpha1.TypeCacheReady
	object.SetOrRemoveCondition(&status.ConditionedStatus, condition)
}

// withCache returns the template for one runner, once its cache volume has been asked for.
func (x *Executor) withCache(ctx context.Context, t fleet.Task) *podspec.Template {
	pods := x.Spec.templateOf(t)
	switch {
	case x.claimCache == nil || !pods.HasCache():
		return pods
	case t.Canary:
		// A fault of the template must not be taken for one of the volume, nor the other way round.
		return pods.WithCache(podspec.CacheVolume{Source: v1alpha1.CacheSourceNone})
	}
	return pods.WithCache(x.claimCache(ctx, x.meta(t, v1alpha1.Metadata{})))
}

// A claimFunc makes the cache volume of the runner with this metadata.
type claimFunc func(context.Context, metav1.ObjectMeta) podspec.CacheVolume
