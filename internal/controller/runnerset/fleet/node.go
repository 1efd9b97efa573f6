package fleet

import (
	"time"

	corev1 "k8s.io/api/core/v1"
)

// UnreachableSince returns when Kubernetes lost touch with the node of a running pod, and whether it has.
func UnreachableSince(pod *corev1.Pod) (time.Time, bool) {
	for _, c := range pod.Status.Conditions {
		if pod.Status.Phase == corev1.PodRunning && setByNodeController(c) {
			return c.LastTransitionTime.Time, true
		}
	}
	return time.Time{}, false
}
