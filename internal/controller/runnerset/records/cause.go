package records

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/podspec"
)

// kueueTarget is the condition that Kueue gives a pod before it deletes it.
const kueueTarget corev1.PodConditionType = "TerminationTarget"

// A harm is something that happened to a pod and can cost a job. The zero value is none.
type harm struct {
	cause   v1alpha1.LossCause
	message string
	// at is when it began, by the cluster's clocks. It is zero if the pod does not say.
	at time.Time
	// toldLate is true for what the kubelet reports only after the containers have stopped.
	toldLate bool
}

// follows reports whether the harm began after a container's end. The API keeps whole seconds, and within one
// a deletion is taken to be the clean-up after an orderly exit.
func (h harm) follows(exit *corev1.ContainerStateTerminated) bool {
	orderly := exit.ExitCode == 0 && h.cause == v1alpha1.LossDeleted
	return h.at.After(exit.FinishedAt.Time) || orderly && h.at.Equal(exit.FinishedAt.Time)
}

// runnerHarm returns what has happened to a runner's pod.
func runnerHarm(pod *corev1.Pod) harm {
	exit := runnerExit(pod)
	during := func(h harm) harm {
		if exit != nil && h.follows(exit) {
			return harm{}
		}
		return h
	}
	var ownKill harm
	if exit != nil && exit.ExitCode != 0 {
		ownKill = killOf(podspec.RunnerContainer, exit)
	}
	return cmp.Or(during(byKubelet(pod)), ownKill, nodeLoss(pod), during(byControlPlane(pod)), during(deletion(pod)),
		during(anyKill(pod)), crash(pod, exit))
}

// jobPodHarm returns what has happened to a job pod. The hooks delete it, and so kill its containers,
// at the end of every job. So a plain deletion or exit code says nothing.
func jobPodHarm(pod *corev1.Pod) harm {
	return cmp.Or(byKubelet(pod), nodeLoss(pod), byControlPlane(pod), anyKill(pod))
}

func runnerExit(pod *corev1.Pod) *corev1.ContainerStateTerminated {
	for _, c := range pod.Status.ContainerStatuses {
		if c.Name == podspec.RunnerContainer {
			return c.State.Terminated
		}
	}
	return nil
}

func trueCondition(pod *corev1.Pod, t corev1.PodConditionType) corev1.PodCondition {
	for _, c := range pod.Status.Conditions {
		if c.Type == t && c.Status == corev1.ConditionTrue {
			return c
		}
	}
	return corev1.PodCondition{}
}

// byKubelet finds an eviction for pressure or for a full volume, a node's orderly shutdown, and a preemption
// for a critical pod.
func byKubelet(pod *corev1.Pod) harm {
	target := trueCondition(pod, corev1.DisruptionTarget)
	h := harm{message: cmp.Or(pod.Status.Message, target.Message), at: target.LastTransitionTime.Time, toldLate: true}
	switch {
	case pod.Status.Reason == "Preempting":
		h.cause = v1alpha1.LossPreempted
	case pod.Status.Reason == "Evicted", target.Reason == corev1.PodReasonTerminationByKubelet:
		h.cause = v1alpha1.LossEvicted
	case pod.Status.Reason == "DeadlineExceeded":
		h.cause = v1alpha1.LossCrashed // The template asked for it.
	default:
		return harm{}
	}
	return h
}

func nodeLoss(pod *corev1.Pod) harm {
	since, unreachable := fleet.UnreachableSince(pod)
	if unreachable {
		return harm{cause: v1alpha1.LossNodeLost, message: "The node stopped answering.", at: since}
	}
	target := trueCondition(pod, corev1.DisruptionTarget)
	if target.Reason == "DeletionByPodGC" {
		return harm{cause: v1alpha1.LossNodeLost, message: target.Message, at: target.LastTransitionTime.Time}
	}
	return harm{}
}

// byControlPlane finds a drain, a taint and a preemption. The condition alone is only an intent, which may be dropped.
func byControlPlane(pod *corev1.Pod) harm {
	target := cmp.Or(trueCondition(pod, corev1.DisruptionTarget), trueCondition(pod, kueueTarget))
	h := deletion(pod)
	if h.cause == "" || target.Type == "" {
		return harm{}
	}
	h.cause, h.message = v1alpha1.LossEvicted, target.Message
	if strings.Contains(target.Reason, "Preempt") {
		h.cause = v1alpha1.LossPreempted
	}
	return h
}

var deleted = harm{cause: v1alpha1.LossDeleted, message: "The pod was deleted."}

func deletion(pod *corev1.Pod) harm {
	if pod.DeletionTimestamp == nil {
		return harm{}
	}
	h := deleted
	h.at = pod.DeletionTimestamp.Add(-time.Duration(ptr.Deref(pod.DeletionGracePeriodSeconds, 0)) * time.Second)
	return h
}

// anyKill looks at every container, since a job also dies with its Docker daemon or a service.
func anyKill(pod *corev1.Pod) harm {
	for _, c := range slices.Concat(pod.Status.ContainerStatuses, pod.Status.InitContainerStatuses) {
		h := cmp.Or(killOf(c.Name, c.State.Terminated), killOf(c.Name, c.LastTerminationState.Terminated))
		if h.cause != "" {
			return h
		}
	}
	return harm{}
}

func killOf(container string, exit *corev1.ContainerStateTerminated) harm {
	if exit == nil {
		return harm{}
	}
	h := harm{at: exit.FinishedAt.Time, toldLate: true}
	switch exit.Reason {
	case "OOMKilled":
		h.cause, h.message = v1alpha1.LossOutOfMemory, fmt.Sprintf("Container %s ran out of memory.", container)
	case "Unknown": // This is how containerd reports the containers that ran before the node restarted.
		h.cause, h.message = v1alpha1.LossNodeLost, "The node or its container runtime restarted."
	default:
		return harm{}
	}
	return h
}

func crash(pod *corev1.Pod, exit *corev1.ContainerStateTerminated) harm {
	switch {
	case exit != nil && exit.ExitCode != 0:
		message := fmt.Sprintf("The runner exited with code %d.", exit.ExitCode)
		return harm{cause: v1alpha1.LossCrashed, message: message, at: exit.FinishedAt.Time}
	case exit == nil && pod.Status.Phase == corev1.PodFailed:
		return harm{cause: v1alpha1.LossCrashed, message: cmp.Or(pod.Status.Message, "The pod failed.")}
	}
	return harm{}
}
