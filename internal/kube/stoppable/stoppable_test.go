package stoppable

import (
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// With the library's own queue, this test hangs within a few rounds.
func TestEveryWorkerStops(t *testing.T) {
	const rounds, workers, work = 100, 16, 200
	for name, requests := range map[string]int{"MostlyIdle": 1, "Busy": 100} {
		t.Run(name, func(t *testing.T) {
			for range rounds {
				retries := workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]()
				q, ok := WithQueue(controller.Options{}).NewQueue("", retries).(priorityqueue.PriorityQueue[reconcile.Request])
				if !ok {
					t.Fatal("a controller would ignore the priorities of this queue")
				}
				for i := range requests {
					q.Add(reconcile.Request{NamespacedName: client.ObjectKey{Name: strconv.Itoa(i)}})
				}
				if done := workUntilStopped(q, workers, work); done < work {
					t.Fatalf("the workers stopped after %d requests, before the queue was shut down", done)
				}
			}
		})
	}
}

// workUntilStopped has workers put each request back, and shuts the queue down after so many.
func workUntilStopped(q priorityqueue.PriorityQueue[reconcile.Request], workers int, stopAfter int64) int64 {
	var (
		running sync.WaitGroup
		done    atomic.Int64
	)
	for range workers {
		running.Go(func() {
			for {
				request, _, shutdown := q.GetWithPriority()
				if shutdown {
					return
				}
				if done.Add(1) == stopAfter {
					running.Go(q.ShutDown)
				}
				q.Add(request)
				q.Done(request)
			}
		})
	}
	running.Wait()
	return done.Load()
}
