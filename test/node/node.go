// Package node stands in for the scheduler and a kubelet. It runs the stand-in
// runner for a container named runner, and the provider's own binary for one
// named listener. Any other container runs until its pod is deleted.
package node

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"

	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/runner"
)

// Name is the name of the Node object. A pod that names another node is left alone.
const Name = "stand-in"

const (
	runnerContainer   = "runner"
	listenerContainer = "listener"

	// parallelCalls bounds the calls to the API server that are in flight.
	parallelCalls = 32
)

// A Record is the history of one pod. Its pods must not be changed.
type Record struct {
	// First and Last are the earliest and the latest state that the node saw.
	First, Last *corev1.Pod

	// GoneAt is zero while the pod exists.
	SeenAt, GoneAt time.Time
}

// A Node runs the pods of a cluster, as cluster.UserNode.
type Node struct {
	cluster *cluster.Cluster
	kube    kubernetes.Interface
	calls   chan struct{}
	cancel  context.CancelFunc
	running sync.WaitGroup

	mu         sync.Mutex
	namespaces map[string]*namespace
	errs       []error
}

type namespace struct {
	script    Script
	transport runner.Transport
	records   []*Record
	workers   map[string]*worker

	// rescripted is closed and replaced by SetScript.
	rescripted chan struct{}
}

// Start registers the node. The context bounds only the start-up; call Stop to end it.
func Start(ctx context.Context, c *cluster.Cluster) (*Node, error) {
	cfg := c.ConfigFor(cluster.UserNode)
	cfg.ContentType = runtime.ContentTypeProtobuf
	kube, err := kubernetes.NewForConfig(cfg)
	if err != nil {
		return nil, err
	}
	object := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: Name},
		Status:     corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}},
	}
	if _, err := kube.CoreV1().Nodes().Create(ctx, object, metav1.CreateOptions{}); err != nil {
		return nil, fmt.Errorf("cannot register the node: %w", err)
	}

	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	n := &Node{cluster: c, kube: kube, calls: make(chan struct{}, parallelCalls), cancel: cancel, namespaces: map[string]*namespace{}}
	informer := coreinformers.NewPodInformer(kube, metav1.NamespaceAll, 0, nil)
	_, err = informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(obj any) { n.observe(life, obj) },
		UpdateFunc: func(_, obj any) { n.observe(life, obj) },
		DeleteFunc: n.forget,
	})
	if err != nil {
		return nil, errors.Join(err, n.Stop())
	}
	n.running.Go(func() { informer.RunWithContext(life) })
	if err := cluster.Poll(ctx, time.Minute, func(context.Context) error {
		if !informer.HasSynced() {
			return errors.New("the node has not listed the pods")
		}
		return nil
	}); err != nil {
		return nil, errors.Join(err, n.Stop())
	}
	return n, nil
}

// Stop ends all containers and leaves their pods as they are. Its error holds
// whatever the node was asked to do and could not.
func (n *Node) Stop() error {
	n.cancel()
	n.running.Wait()
	n.mu.Lock()
	defer n.mu.Unlock()
	return errors.Join(n.errs...)
}

// namespace must be called with the lock held.
func (n *Node) namespace(name string) *namespace {
	if n.namespaces[name] == nil {
		n.namespaces[name] = &namespace{workers: map[string]*worker{}, rescripted: make(chan struct{})}
	}
	return n.namespaces[name]
}

func (n *Node) observe(ctx context.Context, obj any) {
	pod, ok := obj.(*corev1.Pod)
	if !ok {
		return
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	ns := n.namespace(pod.Namespace)
	w := ns.workers[pod.Name]
	if w == nil || w.pod.UID != pod.UID {
		// After a gap in the watch, a replaced pod arrives as an update.
		ns.remove(pod.Name)
		w = newWorker(ctx, n, pod)
		ns.workers[pod.Name] = w
		ns.records = append(ns.records, w.record)
		if pod.Spec.NodeName == "" || pod.Spec.NodeName == Name {
			n.running.Go(w.run)
		}
	}
	w.record.Last = pod
	if pod.DeletionTimestamp != nil {
		w.terminate()
	}
	if len(pod.Spec.SchedulingGates) == 0 {
		w.ungate()
	}
}

func (n *Node) forget(obj any) {
	if tombstone, ok := obj.(cache.DeletedFinalStateUnknown); ok {
		obj = tombstone.Obj
	}
	if pod, ok := obj.(*corev1.Pod); ok {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.namespace(pod.Namespace).remove(pod.Name)
	}
}

func (ns *namespace) remove(name string) {
	if w := ns.workers[name]; w != nil {
		w.record.GoneAt = time.Now()
		w.vanish()
		delete(ns.workers, name)
	}
}

// SetScript decides what happens to the pods of a namespace from now on. Nil makes them healthy.
func (n *Node) SetScript(namespace string, s Script) {
	n.mu.Lock()
	defer n.mu.Unlock()
	ns := n.namespace(namespace)
	close(ns.rescripted)
	ns.script, ns.rescripted = s, make(chan struct{})
}

// SetTransport says how new runners in a namespace reach GitHub. By default
// they use HTTP and the address in their JIT config.
func (n *Node) SetTransport(namespace string, t runner.Transport) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.namespace(namespace).transport = t
}

// Seen returns a Record of each pod that the namespace has had, oldest first.
func (n *Node) Seen(namespace string) []Record {
	n.mu.Lock()
	defer n.mu.Unlock()
	records := make([]Record, len(n.namespace(namespace).records))
	for i, r := range n.namespace(namespace).records {
		records[i] = *r
	}
	return records
}

// Count returns how many pods the namespace has had, and how many it has now.
func (n *Node) Count(namespace string) (seen, present int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	ns := n.namespace(namespace)
	return len(ns.records), len(ns.workers)
}

// Crash kills a pod's runner or listener, with no reason but the exit code. A listener is restarted.
func (n *Node) Crash(pod types.NamespacedName) error { return n.strike(pod, errCrashed) }

// Evict ends a runner's pod or a job pod as a kubelet under pressure would, busy or not.
func (n *Node) Evict(pod types.NamespacedName) error { return n.strike(pod, errEvicted) }

// LosePower plays the death of a runner pod's node. The runner stops, and the pod stays Running with Ready false.
// Nothing confirms its deletion, so it goes only when it is deleted with a grace period of 0.
func (n *Node) LosePower(pod types.NamespacedName) error { return n.strike(pod, errPowerLost) }

func (n *Node) strike(pod types.NamespacedName, cause error) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	w := n.namespace(pod.Namespace).workers[pod.Name]
	if w == nil || w.interrupt == nil {
		return fmt.Errorf("pod %s runs no container", pod)
	}
	w.interrupt(cause)
	return nil
}

// Listener returns the current process of a listener pod.
func (n *Node) Listener(pod types.NamespacedName) (Listener, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	w := n.namespace(pod.Namespace).workers[pod.Name]
	if w == nil || w.listener.Process == nil {
		return Listener{}, fmt.Errorf("pod %s has started no listener", pod)
	}
	return w.listener, nil
}
