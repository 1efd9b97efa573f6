// Package policy watches what decides which pods a namespace admits: its labels and its quotas.
//
// Nothing waits for these watches, because a provider can be upgraded before its ClusterRole is. Without the right to
// them they keep trying, and their users rely on timers and on direct reads.
package policy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

// A Queue is a controller's work queue.
type Queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// A Handler is told of the namespace whose policy has changed. It must not wait.
type Handler func(ctx context.Context, namespace string, q Queue)

// A Watcher caches namespaces and quotas.
type Watcher struct {
	kube               corev1client.CoreV1Interface
	namespaces, quotas toolscache.SharedIndexInformer
}

// NewWatcher returns a Watcher, which must be added to a manager.
func NewWatcher(kube corev1client.CoreV1Interface, log logging.Logger) (*Watcher, error) {
	namespaces, err := newInformer(kube, "namespaces", &corev1.Namespace{}, log)
	if err != nil {
		return nil, err
	}
	quotas, err := newInformer(kube, "resourcequotas", &corev1.ResourceQuota{}, log)
	return &Watcher{kube: kube, namespaces: namespaces, quotas: quotas}, err
}

func newInformer(
	kube corev1client.CoreV1Interface, resource string, kind runtime.Object, log logging.Logger,
) (toolscache.SharedIndexInformer, error) {
	all := toolscache.NewListWatchFromClient(kube.RESTClient(), resource, metav1.NamespaceAll, fields.Everything())
	byNamespace := toolscache.Indexers{toolscache.NamespaceIndex: toolscache.MetaNamespaceIndexFunc}
	informer := toolscache.NewSharedIndexInformer(all, kind, 0, byNamespace)
	quietly := func(ctx context.Context, reflector *toolscache.Reflector, err error) {
		if kerrors.IsForbidden(err) {
			log.Debug("Cannot watch for changes of policy; apply cluster/install.yaml", "resource", resource)
			return
		}
		toolscache.DefaultWatchErrorHandler(ctx, reflector, err)
	}
	return informer, errors.Join(informer.SetTransform(keepPolicy), informer.SetWatchErrorHandlerWithContext(quietly))
}

// Start runs the watches until ctx ends.
func (w *Watcher) Start(ctx context.Context) error {
	var running sync.WaitGroup
	running.Go(func() { w.namespaces.RunWithContext(ctx) })
	running.Go(func() { w.quotas.RunWithContext(ctx) })
	running.Wait()
	return nil
}

// Namespace returns a namespace, or nil if there is none of that name. The result must not be changed.
func (w *Watcher) Namespace(ctx context.Context, name string) (*corev1.Namespace, error) {
	if cached, found, _ := w.namespaces.GetStore().GetByKey(name); found {
		return cached.(*corev1.Namespace), nil
	}
	live, err := w.kube.Namespaces().Get(ctx, name, metav1.GetOptions{})
	switch {
	case kerrors.IsNotFound(err):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("cannot read namespace %q: %w", name, err)
	}
	return live, nil
}

// HasQuota reports whether the cache shows a ResourceQuota in a namespace.
func (w *Watcher) HasQuota(namespace string) bool {
	keys, _ := w.quotas.GetIndexer().IndexKeys(toolscache.NamespaceIndex, namespace) // The index exists.
	return len(keys) > 0
}

// Namespaces is a controller's source of the namespaces that are new, or whose labels have changed.
func (w *Watcher) Namespaces(changed Handler) source.Source { return sourceOf(w.namespaces, changed) }

// Quotas is a controller's source of the namespaces that have a new quota, or one whose limits have changed.
func (w *Watcher) Quotas(changed Handler) source.Source { return sourceOf(w.quotas, changed) }

func sourceOf(informer toolscache.SharedInformer, changed Handler) source.Source {
	return source.Func(func(ctx context.Context, q Queue) error {
		_, err := informer.AddEventHandler(toolscache.ResourceEventHandlerDetailedFuncs{
			AddFunc: func(o any, atStart bool) {
				if !atStart {
					changed(ctx, governedNamespace(o), q)
				}
			},
			UpdateFunc: func(before, after any) {
				if !samePolicy(before, after) {
					changed(ctx, governedNamespace(after), q)
				}
			},
		})
		return err
	})
}

// keepPolicy drops all of a namespace or quota that has no say in admission.
// A quota's usage goes too, since every pod changes it.
func keepPolicy(in any) (any, error) {
	switch o := in.(type) {
	case *corev1.Namespace:
		o.ManagedFields = nil
		delete(o.Annotations, corev1.LastAppliedConfigAnnotation)
	case *corev1.ResourceQuota:
		o.ManagedFields, o.Annotations, o.Status.Used = nil, nil, nil
	}
	return in, nil
}

// samePolicy reports whether two versions of a namespace or quota admit the same pods.
func samePolicy(before, after any) bool {
	switch a := before.(type) {
	case *corev1.Namespace:
		b, ok := after.(*corev1.Namespace)
		return ok && maps.Equal(a.Labels, b.Labels)
	case *corev1.ResourceQuota:
		// Admission goes by the limits in the status.
		b, ok := after.(*corev1.ResourceQuota)
		return ok && equality.Semantic.DeepEqual(a.Status.Hard, b.Status.Hard)
	}
	return true
}

func governedNamespace(in any) string {
	switch o := in.(type) {
	case *corev1.Namespace:
		return o.Name
	case *corev1.ResourceQuota:
		return o.Namespace
	}
	return ""
}
