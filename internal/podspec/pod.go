package podspec

import (
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/version"
)

// KeyJITConfig is the registration's key in a runner's Secret.
const KeyJITConfig = "jitToken"

const (
	annotationSafeToEvict  = "cluster-autoscaler.kubernetes.io/safe-to-evict"
	annotationDoNotDisrupt = "karpenter.sh/do-not-disrupt"
)

// Pod returns one runner's pod from a built template. Its Secret has the same name.
func Pod(t *corev1.PodTemplateSpec, meta metav1.ObjectMeta, protect bool) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: *meta.DeepCopy(), Spec: *t.Spec.DeepCopy()}
	addKeys(&pod.Labels, t.Labels)
	maps.Copy(pod.Annotations, t.Annotations)
	if protect {
		// Cluster Autoscaler would otherwise keep a node for an idle runner's emptyDir.
		addKeys(&pod.Annotations, map[string]string{annotationSafeToEvict: "true"})
	}
	runner := find(pod.Spec.Containers, RunnerContainer)
	jit := fromSecret("ACTIONS_RUNNER_INPUT_JITCONFIG", meta.Name, KeyJITConfig)
	runner.Env = append(slices.DeleteFunc(runner.Env, func(e corev1.EnvVar) bool { return e.Name == jit.Name }), jit)
	addEnv(runner,
		corev1.EnvVar{Name: "GITHUB_ACTIONS_RUNNER_EXTRA_USER_AGENT", Value: "provider-gha/" + version.Version},
		corev1.EnvVar{Name: "ACTIONS_RUNNER_RETURN_VERSION_DEPRECATED_EXIT_CODE", Value: "1"},
	)
	return pod
}

// WorkFolder returns the work folder that GitHub is told, or "" for its default.
func WorkFolder(t *corev1.PodTemplateSpec) string {
	return find(t.Spec.Containers, RunnerContainer).WorkingDir
}

// CannotPull reports whether a container waits for an image that the node cannot get. The kubelet
// alternates between reasons and messages for that, so a condition must repeat neither.
func CannotPull(c corev1.ContainerStatus) bool {
	reasons := []string{"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull", "ImageInspectError", "RegistryUnavailable"}
	return c.State.Waiting != nil && slices.Contains(reasons, c.State.Waiting.Reason)
}

// BusyMarks returns what a pod gains when it takes a job. The job is empty if only its existence is known.
func BusyMarks(job v1alpha1.JobEvent, protect bool) v1alpha1.Metadata {
	m := v1alpha1.Metadata{
		Labels: map[string]string{v1alpha1.LabelBusy: "true"},
		Annotations: map[string]string{
			v1alpha1.AnnotationRepository:  job.Repository,
			v1alpha1.AnnotationWorkflowRef: job.WorkflowRef,
			v1alpha1.AnnotationJobName:     job.JobName,
			v1alpha1.AnnotationJobID:       job.JobID,
		},
	}
	maps.DeleteFunc(m.Annotations, func(_, value string) bool { return value == "" })
	if job.RunID != 0 {
		m.Annotations[v1alpha1.AnnotationRunID] = strconv.FormatInt(job.RunID, 10)
	}
	if protect {
		m.Annotations[annotationSafeToEvict] = "false"
		m.Annotations[annotationDoNotDisrupt] = "true"
	}
	return m
}
