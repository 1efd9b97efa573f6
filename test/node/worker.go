package node

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/utils/ptr"

	"github.com/provider-gha/provider-gha/test/runner"
)

// retryPause is the time between tries at something that is not there yet.
const retryPause = 250 * time.Millisecond

var (
	errCrashed   = errors.New("the container was killed")
	errEvicted   = errors.New("the pod was evicted")
	errPowerLost = errors.New("the node lost power")
)

// A worker takes one pod through its life.
type worker struct {
	node *Node
	api  typedcorev1.CoreV1Interface
	pod  *corev1.Pod

	// exists ends when the pod object is gone; wanted as soon as it is deleted.
	exists, wanted    context.Context
	vanish, terminate context.CancelFunc
	// ungated ends when the pod has no scheduling gate left.
	ungated context.Context
	ungate  context.CancelFunc

	// These belong to the worker's goroutine.
	bound      bool
	status     corev1.PodStatus
	restarts   int32
	lastExit   corev1.ContainerState
	chosen     Behaviour
	rescripted <-chan struct{}

	// These are guarded by the node's lock.
	record    *Record
	interrupt context.CancelCauseFunc
	listener  Listener
}

func newWorker(ctx context.Context, n *Node, pod *corev1.Pod) *worker {
	w := &worker{node: n, api: n.kube.CoreV1(), pod: pod, bound: pod.Spec.NodeName != "", record: &Record{First: pod, SeenAt: time.Now()}}
	w.exists, w.vanish = context.WithCancel(ctx)
	w.wanted, w.terminate = context.WithCancel(w.exists)
	w.ungated, w.ungate = context.WithCancel(context.Background())
	return w
}

func (w *worker) run() {
	if w.schedule() && w.admit() {
		w.runContainers()
	}
	<-w.wanted.Done()
	for w.behaviour().StuckTerminating {
		if !w.awaitScript(w.exists) {
			return
		}
	}
	if !w.bound || w.exists.Err() != nil {
		return
	}
	if w.status.Phase != corev1.PodSucceeded && w.status.Phase != corev1.PodFailed {
		w.report(w.exited(runner.ExitTerminated, ""))
	}
	w.call(func(ctx context.Context) error {
		return w.api.Pods(w.pod.Namespace).Delete(ctx, w.pod.Name, metav1.DeleteOptions{
			GracePeriodSeconds: ptr.To[int64](0),
			Preconditions:      &metav1.Preconditions{UID: &w.pod.UID},
		})
	})
}

// behaviour asks the namespace's script, unless that script has answered before.
func (w *worker) behaviour() Behaviour {
	w.node.mu.Lock()
	ns := w.node.namespace(w.pod.Namespace)
	script, rescripted, pod := ns.script, ns.rescripted, w.record.Last
	w.node.mu.Unlock()
	if w.rescripted != rescripted {
		w.chosen, w.rescripted = Behaviour{}, rescripted
		if script != nil {
			w.chosen = script(pod)
		}
	}
	return w.chosen
}

// awaitScript reports whether a new script came before ctx ended.
func (w *worker) awaitScript(ctx context.Context) bool {
	select {
	case <-w.rescripted:
		return true
	case <-ctx.Done():
		return false
	}
}

// sleep reports whether d passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// schedule binds the pod once it has no scheduling gate, and reports whether it is still wanted.
func (w *worker) schedule() bool {
	select {
	case <-w.ungated.Done():
	case <-w.wanted.Done():
		return false
	}
	for !w.bound && w.behaviour().Unschedulable {
		w.report(unschedulable())
		if !w.awaitScript(w.wanted) {
			return false
		}
	}
	if !w.bound {
		claimsBound := w.bindClaims()
		if !claimsBound {
			return false
		}
		w.call(func(ctx context.Context) error {
			return w.api.Pods(w.pod.Namespace).Bind(ctx, &corev1.Binding{
				ObjectMeta: metav1.ObjectMeta{Name: w.pod.Name, UID: w.pod.UID},
				Target:     corev1.ObjectReference{Kind: "Node", Name: Name},
			}, metav1.CreateOptions{})
		})
		w.bound = true
	}
	return w.wanted.Err() == nil
}

// admit plays the faults that come before any container, and reports whether the pod got past them.
func (w *worker) admit() bool {
	b := w.behaviour()
	if b.Rejected != "" {
		w.report(rejected(b.Rejected))
		return false
	}
	for ; b.Waiting != ""; b = w.behaviour() {
		w.report(w.waiting(b.Waiting, fmt.Sprintf("Cannot pull image %q", w.main().Image)))
		if !w.awaitScript(w.wanted) {
			return false
		}
	}
	if b.StartDelay > 0 {
		w.report(w.waiting(reasonCreating, ""))
		if !sleep(w.wanted, b.StartDelay) {
			return false
		}
	}
	if b.InitFails && len(w.pod.Spec.InitContainers) == 0 {
		w.fail(errors.New("InitFails needs a pod with an init container"))
		return false
	}
	if b.InitFails {
		w.report(w.initFailed())
	}
	return !b.InitFails
}

// main returns the container that the node really runs.
func (w *worker) main() *corev1.Container {
	for _, name := range []string{runnerContainer, listenerContainer} {
		if c := container(w.pod, name); c != nil {
			return c
		}
	}
	return &w.pod.Spec.Containers[0]
}

func (w *worker) runContainers() {
	env, ok := w.awaitInputs()
	switch {
	case !ok:
	case IsRunner(w.pod):
		w.runRunner(env)
	case IsListener(w.pod):
		w.runListener(env)
	default:
		w.runOther()
	}
}

// interruptible returns the context of one run of a container, which Node.strike ends.
func (w *worker) interruptible() (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(w.wanted)
	w.node.mu.Lock()
	defer w.node.mu.Unlock()
	w.interrupt = cancel
	return ctx, func() {
		w.node.mu.Lock()
		defer w.node.mu.Unlock()
		w.interrupt = nil
		cancel(nil)
	}
}

// runRunner runs the runner once, whatever the pod's restart policy.
func (w *worker) runRunner(env map[string]string) {
	b := w.chosen
	ctx, done := w.interruptible()
	defer done()
	w.report(w.started())

	code, message := 0, ""
	switch {
	case b.Evicted:
	case b.Exit != nil:
		code = *b.Exit
	case b.NeverConnects:
		<-ctx.Done()
	case b.Program != nil:
		code = w.runProgram(ctx, *b.Program, env)
	default:
		w.node.mu.Lock()
		transport := w.node.namespace(w.pod.Namespace).transport
		w.node.mu.Unlock()
		var err error
		code, err = runner.Run(ctx, env[runner.EnvJITConfig], runner.Options{Transport: transport, HangAfterJob: b.HangAfterJob})
		if err != nil {
			message = err.Error()
		}
	}

	if w.reportStrike(context.Cause(ctx)) {
		return
	}
	switch {
	case w.wanted.Err() != nil && (b.NeverConnects || code == runner.ExitTerminated):
		// The deletion reports how the pod ended.
	case b.Evicted:
		w.report(w.evicted())
	case b.SidecarLingers:
		w.report(w.lingering(code, message))
	default:
		w.report(w.exited(code, message))
	}
}

// limited makes one call to the API server, when there is room for it.
func (w *worker) limited(call func(context.Context) error) error {
	select {
	case w.node.calls <- struct{}{}:
		defer func() { <-w.node.calls }()
		// The watch often tells of a deletion before its answer has been read,
		// and client-go logs an error for an answer that is cut short.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(w.exists), time.Minute)
		defer cancel()
		return call(ctx)
	case <-w.exists.Done():
		return w.exists.Err()
	}
}

// call repeats a request until it succeeds or has lost its point.
func (w *worker) call(request func(context.Context) error) {
	for {
		err := w.limited(request)
		switch {
		case err == nil, apierrors.IsNotFound(err), apierrors.IsConflict(err):
			return
		case apierrors.IsInvalid(err), apierrors.IsBadRequest(err):
			// A complaint about the UID means that another pod has the name now.
			if !strings.Contains(err.Error(), "metadata.uid") {
				w.fail(err)
			}
			return
		case !sleep(w.exists, retryPause):
			return
		}
	}
}

// fail records a fault of the node or its script, for Stop to return.
func (w *worker) fail(err error) {
	w.node.mu.Lock()
	defer w.node.mu.Unlock()
	w.node.errs = append(w.node.errs, fmt.Errorf("stand-in node: pod %s/%s: %w", w.pod.Namespace, w.pod.Name, err))
}
