// Package children is the plain controller that keeps a ScaleSet's children as its spec says, sums up their state in
// its Ready condition, and removes them when it is deleted. It never calls GitHub.
package children

import (
	"context"
	"sync"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-gha/provider-gha/internal/controller/ownership"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/kube/apply"
	"github.com/provider-gha/provider-gha/internal/kube/backoff"
	"github.com/provider-gha/provider-gha/internal/kube/object"
	"github.com/provider-gha/provider-gha/internal/kube/policy"
	"github.com/provider-gha/provider-gha/internal/metrics"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

// retry never waits longer than 10 seconds, so that a fault that has cleared is noticed soon.
var retry = backoff.Policy{First: 200 * time.Millisecond, Max: 10 * time.Second}

// Options configure the controller.
type Options struct {
	Admitter *Admitter
	Policies *policy.Watcher
	Metrics  *metrics.Collector
	Cleanup  ownership.Deadline
	// Resync is how often a set's children are built again, because nothing watches the Secrets of its config.
	Resync time.Duration
}

// reconciler serves both scopes. A request without a namespace is for a cluster-scoped ScaleSet.
type reconciler struct {
	Options
	kube    client.Client
	applier *apply.Applier
	status  view.StatusWriter

	mu   sync.Mutex
	sets map[client.ObjectKey]*memory
}

// memory is what one reconcile of a ScaleSet leaves for the next.
type memory struct {
	// written is the resource version of the last status write.
	written  string
	failures int
	gauge    *metrics.Slot
}

// NewReconciler returns the reconciler. The client must have the indexes that Setup adds.
func NewReconciler(kube client.Client, live client.Reader, o Options) reconcile.Reconciler {
	return &reconciler{
		Options: o,
		kube:    kube,
		applier: apply.NewApplier(kube, live),
		status:  view.StatusWriter{Kube: kube, Live: live},
		sets:    map[client.ObjectKey]*memory{},
	}
}

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	stored, err := view.Read(ctx, r.kube, req.NamespacedName)
	if err != nil {
		return reconcile.Result{}, err
	}
	if stored == nil {
		r.forget(req.NamespacedName)
		return reconcile.Result{}, nil
	}
	m := r.memoryOf(req.NamespacedName)
	if object.Older(stored.Object, m.written) {
		return reconcile.Result{}, nil // The cache brings another reconcile when it has caught up.
	}
	revokeErr := r.revokeRules(ctx, stored)
	if awaitsManagedReconciler(stored) {
		if revokeErr != nil {
			return reconcile.Result{}, revokeErr
		}
		return r.next(m, nil), nil
	}

	s := stored.DeepCopy()
	failure := r.act(ctx, s)
	// A failure to revoke is only logged for a paused set, which reports none, and for a deletion, which must end.
	revokeIsReported := !s.Paused() && !s.Deleted()
	if revokeErr != nil && revokeIsReported {
		failure = revokeErr
	}
	// A conflict only shows that the cache was behind, and is not worth reporting.
	if !s.Paused() && !kerrors.IsConflict(failure) {
		s.SetCondition(childrenSynced(s, failure))
	}
	if err := r.report(ctx, stored, s, m); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	if revokeErr != nil && !revokeIsReported {
		return reconcile.Result{}, revokeErr
	}
	return r.next(m, failure), nil
}

// awaitsManagedReconciler reports whether the spec has yet to be compared with GitHub. That comes first, because an
// edit may give the scale set a new id, and the runners should be replaced only once.
func awaitsManagedReconciler(s *view.ScaleSet) bool {
	if s.Paused() || s.Deleted() {
		return false
	}
	synced, current := s.Condition(xpv2.TypeSynced)
	return !current || synced.Reason == xpv2.ReasonReconcilePaused
}

func (r *reconciler) act(ctx context.Context, s *view.ScaleSet) error {
	switch {
	case s.Paused():
		return nil
	case !s.Deleted():
		return r.sync(ctx, s)
	case s.Policy().ShouldDelete():
		return r.tearDown(ctx, s)
	}
	return errLeftToGarbageCollector
}

// report completes the status of s, and writes it over stored if it differs.
func (r *reconciler) report(ctx context.Context, stored, s *view.ScaleSet, m *memory) error {
	have, err := listExisting(ctx, r.kube, s, ownKinds)
	if err != nil {
		return err
	}
	recordVersions(s, have)
	r.recordBounds(ctx, s, have.runnerSet)
	summarise(s, have, r.Admitter.Rights.Err(ctx) != nil)

	ready := s.Status.GetCondition(xpv2.TypeReady).Status == corev1.ConditionTrue
	m.gauge.SetReady(r.identity(ctx, s), ready, s.Observed.Reason)

	written, err := r.status.Update(ctx, stored, func(latest *view.ScaleSet) { copyStatus(s, latest) })
	if err != nil {
		return err
	}
	m.written = written.Object.GetResourceVersion()
	return nil
}

// identity labels the set's gauge. Until GitHub has been reached, the scope is where the spec leads, if anywhere.
func (r *reconciler) identity(ctx context.Context, s *view.ScaleSet) metrics.Identity {
	scope, err := github.ParseScope(s.Observed.URL)
	if err != nil {
		scope = r.Admitter.WantedScope(ctx, s)
	}
	return metrics.Identity{Name: string(s.Base()), Namespace: s.RunnerNamespace, ScaleSet: s.Name(), Scope: scope}
}

// next retries by itself. A returned error would be logged each time, although the status reports it already.
func (r *reconciler) next(m *memory, failure error) reconcile.Result {
	if failure == nil {
		m.failures = 0
		return reconcile.Result{RequeueAfter: wait.Jitter(r.Resync, 0.1)}
	}
	m.failures++
	return reconcile.Result{RequeueAfter: retry.Delay(m.failures)}
}

func (r *reconciler) memoryOf(key client.ObjectKey) *memory {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.sets[key] == nil {
		r.sets[key] = &memory{gauge: r.Metrics.NewSlot()}
	}
	return r.sets[key]
}

func (r *reconciler) forget(key client.ObjectKey) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if m := r.sets[key]; m != nil {
		m.gauge.Clear()
		delete(r.sets, key)
	}
}
