// Package stoppable has a work queue that lets its workers go, however busy it is when the process stops.
//
// The priority queue of controller-runtime 0.23 can deadlock if it is shut down while it hands out an item. The leader
// would then keep its lease for the whole grace period, with its sessions closed. Version 0.25.3 has the fix, and no
// need of this package: https://github.com/kubernetes-sigs/controller-runtime/issues/3538
package stoppable

import (
	"sync/atomic"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// WithQueue returns the options with such a queue. Every controller needs it.
func WithQueue(o controller.Options) controller.Options {
	o.NewQueue = newQueue
	return o
}

// A queue never shuts down the one that it wraps, which ends with the process.
type queue struct {
	priorityqueue.PriorityQueue[reconcile.Request]
	stopping atomic.Bool
}

func newQueue(
	name string, retries workqueue.TypedRateLimiter[reconcile.Request],
) workqueue.TypedRateLimitingInterface[reconcile.Request] {
	withRetries := func(o *priorityqueue.Opts[reconcile.Request]) { o.RateLimiter = retries }
	return &queue{PriorityQueue: priorityqueue.New(name, withRetries)}
}

// ShutDown adds a request that wakes a worker.
func (q *queue) ShutDown() {
	q.stopping.Store(true)
	q.Add(reconcile.Request{})
}

// GetWithPriority is what a controller's workers call.
func (q *queue) GetWithPriority() (_ reconcile.Request, priority int, shutdown bool) {
	request, priority, _ := q.PriorityQueue.GetWithPriority()
	if !q.stopping.Load() {
		return request, priority, false
	}
	// The request goes back to wake the next worker.
	q.Done(request)
	q.Add(request)
	return reconcile.Request{}, 0, true
}
