package inventory

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"
)

// gatherFor lets one change reach all of a set's objects before it is shown.
const gatherFor = 300 * time.Millisecond

// A watcher keeps a copy of some resources.
type watcher struct {
	changed   chan struct{}
	informers map[Resource]informer

	mu sync.Mutex
	// failures are the resources whose latest watch could not be opened.
	failures map[Resource]error
}

type informer struct {
	cache.Store
	cache.Controller
}

// Watch follows what first could list. It calls show after each change, until ctx ends or show fails.
// While a watch is broken the Snapshot keeps its last objects, and stale says why they may be out of date.
func (r Reader) Watch(ctx context.Context, first Snapshot, show func(s Snapshot, stale error) error) error {
	// The informers would log each retry.
	ctx, cancel := context.WithCancel(klog.NewContext(ctx, klog.Logger{}))
	defer cancel()
	w := &watcher{changed: make(chan struct{}, 1), informers: map[Resource]informer{}, failures: map[Resource]error{}}
	for resource, l := range first {
		if l.Err == nil && !l.Absent {
			w.start(ctx, r, resource, l.Namespace)
		}
	}
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-w.changed:
		}
		time.Sleep(gatherFor)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err := show(w.snapshot(first), w.stale()); err != nil {
			return err
		}
	}
}

func (w *watcher) start(ctx context.Context, r Reader, resource Resource, namespace string) {
	client := r.Client.Resource(resource.GroupVersionResource).Namespace(namespace)
	source := &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			return client.List(ctx, resource.selecting(options))
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			events, err := client.Watch(ctx, resource.selecting(options))
			// A server may refuse to stream the first list, and the informer then lists in the usual way.
			if err == nil || options.SendInitialEvents == nil || !refusesStreaming(err) {
				w.note(resource, err)
			}
			return events, err
		},
	}
	store, controller := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: cache.ToListWatcherWithWatchListSemantics(source, r.Client),
		ObjectType:    &unstructured.Unstructured{},
		Transform:     func(o any) (any, error) { return trimmed(o.(*unstructured.Unstructured)), nil },
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc:    func(any) { w.signal() },
			UpdateFunc: func(any, any) { w.signal() },
			DeleteFunc: func(any) { w.signal() },
		},
	})
	w.informers[resource] = informer{store, controller}
	go controller.RunWithContext(ctx)
}

func refusesStreaming(err error) bool { return kerrors.IsInvalid(err) || kerrors.IsBadRequest(err) }

func (w *watcher) signal() {
	select {
	case w.changed <- struct{}{}:
	default:
	}
}

func (w *watcher) note(resource Resource, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.failures[resource] = err
	w.signal()
}

func (w *watcher) stale() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	for resource, err := range w.failures {
		if err != nil {
			return fmt.Errorf("cannot watch %s: %w", resource.Title, err)
		}
	}
	return nil
}

// snapshot returns first with the objects of each informer that has caught up.
func (w *watcher) snapshot(first Snapshot) Snapshot {
	s := maps.Clone(first)
	for resource, informer := range w.informers {
		if !informer.HasSynced() {
			continue
		}
		l := s[resource]
		l.Items = nil
		for _, item := range informer.List() {
			l.Items = append(l.Items, item.(*unstructured.Unstructured))
		}
		s[resource] = l
	}
	return s
}
