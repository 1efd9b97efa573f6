// Package runnergroup reconciles RunnerGroups of both scopes with Crossplane's managed reconciler.
//
// Upjet and the Terraform provider read, compare and write the group on GitHub (remote.go). This package decides
// which group an object stands for (identity.go), whether it may act on it (limits.go, conflicts.go), and when the
// group can be deleted (delete.go).
package runnergroup

import (
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	cluster "github.com/provider-gha/provider-gha/apis/cluster/v1alpha1"
	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/config"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/kube/managedkind"
	"github.com/provider-gha/provider-gha/internal/kube/stoppable"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

const (
	// pollFactor stretches the poll interval. A poll costs two calls of the credential's hourly REST
	// quota, which its scale sets need for their tokens.
	pollFactor = 5
	// creationGrace is how long a new group may be missing before it is created again. It can be short,
	// because GitHub refuses a second group of the same name.
	creationGrace = 5 * time.Second
)

var (
	namespacedKind = managedkind.Kind{
		GVK: v1alpha1.RunnerGroupGroupVersionKind, Object: &v1alpha1.RunnerGroup{}, List: &v1alpha1.RunnerGroupList{},
	}
	clusterKind = managedkind.Kind{
		GVK: cluster.RunnerGroupGroupVersionKind, Object: &cluster.RunnerGroup{}, List: &cluster.RunnerGroupList{},
	}
	kinds = []managedkind.Kind{namespacedKind, clusterKind}
)

// Options are what the controllers need from the rest of the provider.
type Options struct {
	controller.Options

	Resolver *config.Resolver
	Usages   *config.Usages
	Pool     *github.Pool
	Recorder event.Recorder
	Clock    clock.PassiveClock
	// CleanupTimeout is how long a deletion keeps trying GitHub.
	CleanupTimeout time.Duration
	// CacheSyncTimeout is how long the controllers wait for the right to watch.
	CacheSyncTimeout time.Duration
}

// Setup adds a controller for each scope. The manager's cache must index both kinds by config.UserIndex.
func Setup(mgr ctrl.Manager, o Options) error {
	mgr, err := withUncachedSecrets(mgr)
	if err != nil {
		return err
	}
	mgr = managerWithClient{Manager: mgr, kube: progressClient{mgr.GetClient()}}
	c := newConnector(mgr.GetClient(), mgr.GetAPIReader(), o)
	for _, kind := range kinds {
		if err := setupKind(mgr, kind, c, o); err != nil {
			return fmt.Errorf("cannot set up the controller of %s: %w", kind.GVK.GroupKind(), err)
		}
	}
	return nil
}

func setupKind(mgr ctrl.Manager, kind managedkind.Kind, c *connector, o Options) error {
	reconciler, err := newReconciler(mgr, kind, c, o)
	if err != nil {
		return err
	}
	// Crossplane's retries slow to one a minute, which spares the REST quota during a lasting fault.
	queue := stoppable.WithQueue(o.ForControllerRuntime())
	queue.CacheSyncTimeout = o.CacheSyncTimeout

	needsReconcile := predicate.Or(resource.DesiredStateChanged(), predicate.Funcs{UpdateFunc: awaitsConfirmation})
	b := ctrl.NewControllerManagedBy(mgr).
		Named(kind.ControllerName()).
		WithOptions(queue).
		For(kind.NewObject(), builder.WithPredicates(needsReconcile))
	groups := groupFinder{cache: mgr.GetClient(), kind: kind, log: o.Logger}
	for _, pc := range []client.Object{&v1alpha1.ProviderConfig{}, &v1alpha1.ClusterProviderConfig{}} {
		b.Watches(pc, handler.EnqueueRequestsFromMapFunc(groups.usingConfig),
			builder.WithPredicates(predicate.GenerationChangedPredicate{}))
	}
	for _, set := range view.Kinds() {
		b.Watches(set, handler.EnqueueRequestsFromMapFunc(groups.waitingForScaleSet))
	}
	return b.Complete(ratelimiter.NewReconciler(kind.ControllerName(), reconciler, o.GlobalRateLimiter))
}

func newReconciler(mgr ctrl.Manager, kind managedkind.Kind, c *connector, o Options) (*managed.Reconciler, error) {
	return kind.NewReconciler(mgr, o.Options, o.Recorder,
		managed.WithExternalConnector(c),
		managed.WithCreationGracePeriod(creationGrace),
		managed.WithPollInterval(pollFactor*o.PollInterval),
		managed.WithPollJitterHook(o.PollInterval/2),
	)
}
