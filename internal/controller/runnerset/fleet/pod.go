package fleet

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/podspec"
)

// exitVersionRejected is the runner's exit code when GitHub refuses its version.
const exitVersionRejected = 7

type phase int

const (
	phaseStarting phase = iota
	phaseRunning
	// phaseEnded means that no runner process runs in the pod, or ever will.
	phaseEnded
)

// podStatus is what matters of a runner's pod.
type podStatus struct {
	phase phase
	// startError is why the pod does not start, or why it failed.
	startError *fault.Error
	// cacheFailed is true if the pod failed in the check of its cache volume.
	cacheFailed bool
	// gates names the scheduling gates that hold the pod, if any.
	gates string
	// deadline is set once the pod is being deleted, to the end of its grace period.
	deadline time.Time
	// unreachable is true if Kubernetes has lost touch with the pod's node. The rest of the status is then out of date.
	unreachable bool
	// labelled is true if the pod has the busy label, and described if it has its job's annotations.
	labelled, described bool
	// anchored is true if its namespace is among its owners.
	anchored bool
}

func (s *podStatus) terminating() bool { return !s.deadline.IsZero() }

// SeePod takes a pod's latest state.
func (f *Fleet) SeePod(pod *corev1.Pod, now time.Time) {
	r := f.runnerOf(pod)
	if r == nil {
		return
	}
	// Of a pod that is found after a restart, this process has seen neither the start nor the end.
	watched := r.pod.seen || r.number >= 0
	before, wasGated := r.status.phase, r.status.gated()

	r.pod.see(pod)
	r.status = readPod(pod)
	r.set, r.templateHash = scaleSetID(pod), pod.Labels[v1alpha1.LabelRevision]
	r.identity = cmp.Or(pod.Annotations[v1alpha1.AnnotationIdentity], r.identity)
	r.jitConfig = ""
	if r.status.terminating() {
		r.stopBy = cmp.Or(r.stopBy, now.Add(f.timing.Grace))
	}
	r.job.taken = r.job.taken || r.status.labelled
	if r.podAt.IsZero() || wasGated {
		r.podAt = now
		if !watched {
			r.podAt = startOf(pod, now)
		}
	}
	if r.status.gated() && !f.usesGates {
		// What the last plan allowed may be more than should wait behind a gate.
		f.usesGates, f.allowance.runners = true, 0
	}
	if r.status.phase == phaseRunning && r.runningAt.IsZero() {
		r.runningAt = now
	}
	f.advance(r)
	if r.status.phase == phaseEnded && before != phaseEnded && watched {
		f.containerEnded(r, now)
		f.roomMayAppear(now)
	}
}

// SeeSecret takes a runner's Secret.
func (f *Fleet) SeeSecret(secret *corev1.Secret) {
	r := f.runnerOf(secret)
	if r == nil {
		return
	}
	r.secret.see(secret)
	if r.state == "" || r.state == v1alpha1.RunnerReserved {
		f.advance(r)
	}
}

// PodGone notes a pod's deletion.
func (f *Fleet) PodGone(name string, now time.Time) {
	f.roomMayAppear(now)
	if r, ok := f.byName[name]; ok {
		r.pod.gone = true
	}
}

// SecretGone notes a Secret's deletion.
func (f *Fleet) SecretGone(name string, now time.Time) {
	f.roomMayAppear(now)
	if r, ok := f.byName[name]; ok {
		r.secret.gone = true
	}
}

// runnerOf returns the runner that a pod or Secret belongs to, or nil if no runner of this set could have its name.
// It adds a runner that is not known yet, to which the caller gives its first state.
func (f *Fleet) runnerOf(o metav1.Object) *runner {
	r, known := f.byName[o.GetName()]
	switch {
	case !known && f.base.HasRunner(o.GetName()):
		return f.add(&runner{name: o.GetName(), number: -1, born: o.GetCreationTimestamp().Time})
	case known && r.state == v1alpha1.RunnerReserved && (r.calls.running || r.calls.removalTried):
		// The object comes too late, since its registration may have been removed.
		f.retire(r, v1alpha1.RetireOrphaned)
	}
	return r
}

func readPod(pod *corev1.Pod) podStatus {
	s := podStatus{
		gates:     gatesOf(pod),
		labelled:  pod.Labels[v1alpha1.LabelBusy] == "true",
		described: pod.Annotations[v1alpha1.AnnotationJobID] != "",
		anchored:  slices.ContainsFunc(pod.OwnerReferences, isNamespace),
	}
	if pod.DeletionTimestamp != nil {
		s.deadline = pod.DeletionTimestamp.Time
	}
	// The container's end counts, not the pod's: a sidecar may run on, or fail afterwards.
	container := runnerContainerState(pod)
	switch {
	case container.Terminated != nil:
		s.phase, s.startError = phaseEnded, exitFault(container.Terminated, pod.Status.Reason)
	case pod.Status.Phase == corev1.PodSucceeded:
		s.phase = phaseEnded
	case pod.Status.Phase == corev1.PodFailed:
		s.phase, s.startError = phaseEnded, podFault(pod)
		s.cacheFailed, _ = podspec.CacheCheckFailed(pod)
	case container.Running != nil:
		s.phase, s.unreachable = phaseRunning, slices.ContainsFunc(pod.Status.Conditions, setByNodeController)
	default:
		s.startError = waitingFault(pod)
	}
	return s
}

// setByNodeController reports whether c is the Ready condition of a pod whose node has stopped reporting.
// The kubelet gives a reason whenever it calls a pod unready, as for a probe or a readiness gate.
// The node controller gives none.
func setByNodeController(c corev1.PodCondition) bool {
	byKubelet := slices.Contains(kubeletUnreadyReasons, c.Reason)
	return c.Type == corev1.PodReady && c.Status != corev1.ConditionTrue && !byKubelet
}

var kubeletUnreadyReasons = []string{
	"ContainersNotReady", "ReadinessGatesNotReady", "UnknownContainerStatuses", "PodCompleted", "PodFailed",
}

func isNamespace(o metav1.OwnerReference) bool { return o.Kind == "Namespace" }

func runnerContainerState(pod *corev1.Pod) corev1.ContainerState {
	for _, c := range pod.Status.ContainerStatuses {
		if c.Name == podspec.RunnerContainer {
			return c.State
		}
	}
	return corev1.ContainerState{}
}

// Ended reports whether no runner process runs in the pod, or ever will.
func Ended(pod *corev1.Pod) bool { return readPod(pod).phase == phaseEnded }

func exitFault(t *corev1.ContainerStateTerminated, podReason string) *fault.Error {
	switch t.ExitCode {
	case 0:
		return nil
	case exitVersionRejected:
		return fault.New(v1alpha1.ReasonRunnerVersionRejected,
			"GitHub rejects the runner's version: use a newer runner image")
	}
	return fault.New(v1alpha1.ReasonRunnerFailed,
		"the runner exited with code %d (%s) before it took a job: check its image, command and resources",
		t.ExitCode, cmp.Or(podReason, t.Reason, "Error"))
}

func podFault(pod *corev1.Pod) *fault.Error {
	for _, c := range pod.Status.InitContainerStatuses {
		t := c.State.Terminated
		if t != nil && t.ExitCode != 0 && pod.Status.Reason == "" {
			return fault.New(v1alpha1.ReasonRunnerFailed,
				"init container %q exited with code %d: check its image and command", c.Name, t.ExitCode)
		}
	}
	return fault.New(v1alpha1.ReasonRunnerFailed,
		"the node ended a runner pod before it took a job (%s): check the node's resources and the pod's requests",
		cmp.Or(pod.Status.Reason, "Failed"))
}

var startFailures = []string{
	"CreateContainerConfigError", "CreateContainerError", "RunContainerError", "CrashLoopBackOff",
}

func waitingFault(pod *corev1.Pod) *fault.Error {
	for _, c := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		waiting := c.State.Waiting
		switch {
		case podspec.CannotPull(c):
			return fault.New(v1alpha1.ReasonImagePullFailed, "cannot pull image %q of container %q: "+
				"correct the image, or add imagePullSecrets; the pod's events have the registry's answer",
				c.Image, c.Name)
		case waiting != nil && slices.Contains(startFailures, waiting.Reason):
			return fault.New(v1alpha1.ReasonContainerCannotStart,
				"container %q cannot start (%s): correct the template, or create what it refers to",
				c.Name, withoutPodName(pod, stableMessage(waiting)))
		}
	}
	for _, c := range pod.Status.Conditions {
		unscheduled := c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse
		if unscheduled && c.Reason == corev1.PodReasonUnschedulable {
			return fault.New(v1alpha1.ReasonUnschedulable, "no node has room for a runner: add nodes, "+
				"or relax the template's requests and constraints. The scheduler says: %s",
				withoutPodName(pod, c.Message))
		}
	}
	return nil
}

// stableMessage returns the kubelet's message if that stays the same from one attempt to the next, else its reason.
func stableMessage(w *corev1.ContainerStateWaiting) string {
	if w.Reason == "CreateContainerConfigError" && w.Message != "" {
		return w.Message
	}
	return w.Reason
}

// withoutPodName keeps a condition's message the same from one runner to the next.
func withoutPodName(pod *corev1.Pod, message string) string {
	return strings.NewReplacer(pod.Name, "RUNNER", string(pod.UID), "UID").Replace(message)
}

// scaleSetID returns the scale set in which a pod's runner was registered.
// It is 0 if the annotation is missing, and the runner is then replaced.
func scaleSetID(pod *corev1.Pod) int64 {
	id, _ := strconv.ParseInt(pod.Annotations[v1alpha1.AnnotationScaleSetID], 10, 64)
	return id
}
