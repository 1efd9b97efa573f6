package node

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

const (
	reasonCreating     = "ContainerCreating"
	reasonInitializing = "PodInitializing"
	reasonConfigError  = "CreateContainerConfigError"

	exitKilled = 137
)

// report patches the status, as the kubelet does: an update would undo labels
// that were set since the pod was read.
func (w *worker) report(status corev1.PodStatus) {
	for i := range status.Conditions {
		c := &status.Conditions[i]
		c.LastTransitionTime = cmp.Or(c.LastTransitionTime, metav1.Now())
		for _, old := range w.status.Conditions {
			if old.Type == c.Type && old.Status == c.Status {
				c.LastTransitionTime = old.LastTransitionTime
			}
		}
	}
	if w.bound {
		status.StartTime = w.status.StartTime
		if status.StartTime == nil {
			status.StartTime = ptr.To(metav1.Now())
		}
	}
	w.status = status
	patch, err := statusPatch(w.pod.UID, status)
	if err != nil {
		w.fail(err)
		return
	}
	w.call(func(ctx context.Context) error {
		_, err := w.api.Pods(w.pod.Namespace).Patch(ctx, w.pod.Name, types.StrategicMergePatchType, patch, metav1.PatchOptions{}, "status")
		return err
	})
}

func statusPatch(uid types.UID, status corev1.PodStatus) ([]byte, error) {
	// Conditions are merged field by field, so an empty reason must be sent to clear the last one.
	type condition struct {
		corev1.PodCondition
		Reason  string `json:"reason"`
		Message string `json:"message"`
	}
	var patch struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Status   struct {
			corev1.PodStatus
			Conditions []condition `json:"conditions,omitempty"`
		} `json:"status"`
	}
	patch.Metadata.UID, patch.Status.PodStatus = uid, status
	for _, c := range status.Conditions {
		patch.Status.Conditions = append(patch.Status.Conditions, condition{PodCondition: c, Reason: c.Reason, Message: c.Message})
	}
	return json.Marshal(patch)
}

func unschedulable() corev1.PodStatus {
	return corev1.PodStatus{Phase: corev1.PodPending, Conditions: []corev1.PodCondition{{
		Type:    corev1.PodScheduled,
		Status:  corev1.ConditionFalse,
		Reason:  corev1.PodReasonUnschedulable,
		Message: "0/1 nodes are available: 1 Insufficient cpu.",
	}}}
}

func rejected(reason string) corev1.PodStatus {
	return corev1.PodStatus{Phase: corev1.PodFailed, Reason: reason, Message: "Pod was rejected: Node didn't have enough resource"}
}

func (w *worker) waiting(reason, message string) corev1.PodStatus {
	return w.compose(corev1.PodPending, waitingState(reason, message), waitingState(reasonCreating, ""))
}

func (w *worker) started() corev1.PodStatus {
	return w.compose(corev1.PodRunning, runningState(), runningState())
}

func (w *worker) lingering(code int, message string) corev1.PodStatus {
	return w.compose(corev1.PodRunning, w.terminatedState(code, message), runningState())
}

func (w *worker) exited(code int, message string) corev1.PodStatus {
	phase := corev1.PodSucceeded
	if code != 0 {
		phase = corev1.PodFailed
	}
	return w.compose(phase, w.terminatedState(code, message), w.terminatedState(0, ""))
}

func (w *worker) evicted() corev1.PodStatus {
	began := metav1.Now()
	s := w.exited(exitKilled, "")
	s.Reason, s.Message = "Evicted", "The node was low on resource: memory."
	s.Conditions = append(s.Conditions, corev1.PodCondition{
		Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue, Reason: corev1.PodReasonTerminationByKubelet, Message: s.Message,
		LastTransitionTime: began,
	})
	return s
}

// unreachable is what the node controller makes of the last status: it changes the Ready condition, and nothing else.
func (w *worker) unreachable() corev1.PodStatus {
	s := *w.status.DeepCopy()
	for i := range s.Conditions {
		if s.Conditions[i].Type == corev1.PodReady {
			s.Conditions[i].Status, s.Conditions[i].LastTransitionTime = corev1.ConditionFalse, metav1.Now()
		}
	}
	return s
}

func (w *worker) initFailed() corev1.PodStatus {
	notYet := waitingState(reasonInitializing, "")
	s := w.compose(corev1.PodFailed, notYet, notYet)
	for i, c := range w.pod.Spec.InitContainers {
		s.InitContainerStatuses[i] = containerStatus(c, notYet)
	}
	s.InitContainerStatuses[0].State = w.terminatedState(1, "")
	s.Conditions[0].Status, s.Conditions[0].Reason = corev1.ConditionFalse, "ContainersNotInitialized"
	return s
}

func (w *worker) crashLooping() corev1.PodStatus {
	return w.compose(corev1.PodRunning, waitingState("CrashLoopBackOff", "back-off restarting failed container"), runningState())
}

// compose builds a status from the state of the main container and of the others.
func (w *worker) compose(phase corev1.PodPhase, main, others corev1.ContainerState) corev1.PodStatus {
	s := corev1.PodStatus{Phase: phase}
	for _, c := range w.pod.Spec.InitContainers {
		sidecar := ptr.Deref(c.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways
		status := containerStatus(c, w.terminatedState(0, ""))
		status.Ready = !sidecar
		if sidecar && others.Terminated == nil {
			status = containerStatus(c, runningState())
		}
		s.InitContainerStatuses = append(s.InitContainerStatuses, status)
	}
	for _, c := range w.pod.Spec.Containers {
		status := containerStatus(c, others)
		if c.Name == w.main().Name {
			status = containerStatus(c, main)
			status.RestartCount, status.LastTerminationState = w.restarts, w.lastExit
		}
		s.ContainerStatuses = append(s.ContainerStatuses, status)
	}

	ready, reason := corev1.ConditionTrue, ""
	if slices.ContainsFunc(s.ContainerStatuses, func(c corev1.ContainerStatus) bool { return !c.Ready }) {
		ready, reason = corev1.ConditionFalse, "ContainersNotReady"
	}
	s.Conditions = []corev1.PodCondition{
		{Type: corev1.PodInitialized, Status: corev1.ConditionTrue},
		{Type: corev1.ContainersReady, Status: ready, Reason: reason},
		{Type: corev1.PodReady, Status: ready, Reason: reason},
	}
	return s
}

func containerStatus(c corev1.Container, state corev1.ContainerState) corev1.ContainerStatus {
	running := state.Running != nil
	return corev1.ContainerStatus{Name: c.Name, Image: c.Image, State: state, Ready: running, Started: &running}
}

func waitingState(reason, message string) corev1.ContainerState {
	return corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}
}

func runningState() corev1.ContainerState {
	return corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.Now()}}
}

func (w *worker) terminatedState(code int, message string) corev1.ContainerState {
	t := &corev1.ContainerStateTerminated{
		ExitCode:   int32(code),
		Reason:     "Error",
		Message:    message,
		StartedAt:  metav1.Now(),
		FinishedAt: metav1.Now(),
	}
	if code == 0 {
		t.Reason = "Completed"
	}
	for _, c := range w.status.ContainerStatuses {
		if c.Name == w.main().Name && c.State.Running != nil {
			t.StartedAt = c.State.Running.StartedAt
		}
	}
	return corev1.ContainerState{Terminated: t}
}
