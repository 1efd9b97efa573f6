// Package runnerset reconciles RunnerSets. It feeds each one's fleet with what the cluster and the Listener show,
// carries out the fleet's tasks, and logs and counts its decisions. Package fleet makes every decision about a runner.
package runnerset

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	kevent "sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/kube/policy"
	"github.com/provider-gha/provider-gha/internal/metrics"
	"github.com/provider-gha/provider-gha/internal/scaleset/credential"
	"github.com/provider-gha/provider-gha/internal/scaleset/trust"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

// runnerIndex finds a RunnerSet's pods and Secrets by its name.
const runnerIndex = "runner-set"

// Options configure the controller.
type Options struct {
	Controller controller.Options
	Connector  credential.Connector
	Link       *Link
	Policies   *policy.Watcher
	Metrics    *metrics.Collector
	Recorder   event.Recorder
	Log        logging.Logger
	Timing     fleet.Timing
	// CleanupTimeout is how long a drain tries to deregister runners that cannot be running a job.
	CleanupTimeout time.Duration
	// Lapsed reports whether another replica may lead by now.
	Lapsed func() bool
}

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

type reconciler struct {
	Options
	kube      client.Client
	live      client.Reader
	workflows client.Reader

	connect  connectFunc
	hasQuota func(namespace string) bool
	// These report whether a child has the spec that its ScaleSet wrote.
	trustsRunnerSet func(*view.ScaleSet, *v1alpha1.RunnerSet) bool
	trustsListener  func(*view.ScaleSet, *v1alpha1.Listener) bool

	// tasks ends the workers.
	tasks    context.Context
	queue    queue
	launches recentLaunches

	mu   sync.RWMutex
	sets map[client.ObjectKey]*set
}

// Setup adds the controller to a running manager. Its tasks end with ctx.
func Setup(ctx context.Context, mgr ctrl.Manager, o Options) error {
	workflows, err := watchWorkflows(ctx, mgr)
	if err != nil {
		return err
	}
	r := &reconciler{
		Options: o, kube: mgr.GetClient(), live: mgr.GetAPIReader(), workflows: workflowReader{workflows},
		connect: connectThrough(o.Connector), trustsRunnerSet: trust.RunnerSet, trustsListener: trust.Listener,
		hasQuota: o.Policies.HasQuota, tasks: ctx, sets: map[client.ObjectKey]*set{},
	}
	// A source is the only way to get hold of the queue, through which the workers and the Link ask for a new plan.
	keepQueue := source.Func(func(_ context.Context, q queue) error {
		r.queue = q
		o.Link.controller.Store(r)
		return nil
	})
	b := ctrl.NewControllerManagedBy(mgr).Named("runnerset").WithOptions(o.Controller).
		For(&v1alpha1.RunnerSet{}).
		Watches(&v1alpha1.RunnerSet{}, handler.EnqueueRequestsFromMapFunc(r.exposedCaches)).
		Watches(&v1alpha1.Listener{}, everyState(r.seeListener)).
		Watches(&corev1.ServiceAccount{}, handler.EnqueueRequestsFromMapFunc(r.setsOfAccount)).
		WatchesRawSource(keepQueue).
		WatchesRawSource(source.Kind[client.Object](workflows, &corev1.Pod{}, everyState(r.seeJobPod))).
		WatchesRawSource(o.Policies.Namespaces(r.seePolicy)).
		WatchesRawSource(o.Policies.Quotas(r.seePolicy))
	for _, kind := range []client.Object{&corev1.Pod{}, &corev1.Secret{}} {
		if err := mgr.GetFieldIndexer().IndexField(ctx, kind, runnerIndex, byLabel(v1alpha1.LabelRunnerSet)); err != nil {
			return fmt.Errorf("cannot index runners: %w", err)
		}
		b = b.Watches(kind, everyState(r.seeRunner))
	}
	for _, kind := range view.Kinds() {
		b = b.Watches(kind, handler.EnqueueRequestsFromMapFunc(runnerSetOf))
	}
	if err := b.Complete(r); err != nil {
		return err
	}
	return setupOrphans(mgr)
}

func runnerSetOf(_ context.Context, scaleSet client.Object) []reconcile.Request {
	s := view.Of(scaleSet)
	return []reconcile.Request{{NamespacedName: client.ObjectKey{Namespace: s.RunnerNamespace, Name: string(s.Base())}}}
}

func byLabel(key string) client.IndexerFunc {
	return func(o client.Object) []string {
		if value := o.GetLabels()[key]; value != "" {
			return []string{value}
		}
		return nil
	}
}

// everyState passes on every state of an object, where a reconciler would see only the latest.
// One goroutine calls it for all sets, so it must never wait for one.
func everyState(see func(o client.Object, gone bool, q queue)) handler.EventHandler {
	return handler.Funcs{
		CreateFunc: func(_ context.Context, e kevent.CreateEvent, q queue) { see(e.Object, false, q) },
		UpdateFunc: func(_ context.Context, e kevent.UpdateEvent, q queue) { see(e.ObjectNew, false, q) },
		DeleteFunc: func(_ context.Context, e kevent.DeleteEvent, q queue) { see(e.Object, true, q) },
	}
}

func (r *reconciler) seeRunner(o client.Object, gone bool, q queue) {
	s := r.find(client.ObjectKey{Namespace: o.GetNamespace(), Name: o.GetLabels()[v1alpha1.LabelRunnerSet]})
	if s == nil {
		return
	}
	s.inbox.add(watchEvent{object: o, gone: gone, at: time.Now()})
	s.replan(q)
}

func (r *reconciler) seeListener(o client.Object, _ bool, q queue) {
	l := o.(*v1alpha1.Listener)
	key := runnerSetKey(l)
	if s := r.find(key); s != nil {
		s.inbox.add(watchEvent{object: l, at: time.Now()})
		q.Add(reconcile.Request{NamespacedName: key})
	}
}

// seePolicy tells each set of a namespace that its labels or quotas have changed, so that an idle set need not keep
// asking whether its pods would be accepted.
func (r *reconciler) seePolicy(_ context.Context, namespace string, q queue) {
	for _, s := range r.setsIn(namespace) {
		s.policyVersion.Add(1)
		s.replan(q)
	}
}
