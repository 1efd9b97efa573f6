package node

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

var errOutOfMemory = errors.New("the container ran out of memory")

// RunOutOfMemory has the kernel kill the main container of a runner's pod, or the first of a job pod.
func (n *Node) RunOutOfMemory(pod types.NamespacedName) error { return n.strike(pod, errOutOfMemory) }

// Preempt does what the scheduler does for a pod of higher priority: it marks the victim, and then deletes it.
func (n *Node) Preempt(ctx context.Context, pod types.NamespacedName) error {
	patch, err := statusPatch("", corev1.PodStatus{Conditions: []corev1.PodCondition{{
		Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue, LastTransitionTime: metav1.Now(),
		Reason: corev1.PodReasonPreemptionByScheduler, Message: "default-scheduler: preempting to accommodate a higher priority pod",
	}}})
	if err != nil {
		return err
	}
	pods := n.kube.CoreV1().Pods(pod.Namespace)
	if _, err := pods.Patch(ctx, pod.Name, types.StrategicMergePatchType, patch, metav1.PatchOptions{}, "status"); err != nil {
		return fmt.Errorf("cannot mark pod %s: %w", pod, err)
	}
	return pods.Delete(ctx, pod.Name, metav1.DeleteOptions{})
}

// runOther runs a pod that is neither a runner nor a listener, until it is deleted or struck.
func (w *worker) runOther() {
	ctx, done := w.interruptible()
	defer done()
	w.report(w.started())
	<-ctx.Done()
	w.reportStrike(context.Cause(ctx))
}

// reportStrike reports the end of a pod that was struck, and returns false for any other cause.
func (w *worker) reportStrike(cause error) bool {
	switch {
	case errors.Is(cause, errPowerLost):
		w.report(w.unreachable())
		<-w.exists.Done()
	case errors.Is(cause, errEvicted):
		// The kubelet holds back the phase, the reason and the condition until it knows that no container runs.
		final := w.evicted()
		early := *final.DeepCopy()
		early.Phase, early.Reason, early.Message = corev1.PodRunning, "", ""
		early.Conditions = early.Conditions[:len(early.Conditions)-1]
		w.report(early)
		w.report(final)
	case errors.Is(cause, errOutOfMemory):
		s := w.exited(exitKilled, "")
		for _, c := range s.ContainerStatuses {
			if c.Name == w.main().Name {
				c.State.Terminated.Reason = "OOMKilled"
			}
		}
		w.report(s)
	case errors.Is(cause, errCrashed):
		w.report(w.exited(exitKilled, ""))
	default:
		return false
	}
	return true
}
