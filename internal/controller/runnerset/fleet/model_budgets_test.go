package fleet_test

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func exceededQuota(pods int) error {
	return kerrors.NewForbidden(corev1.Resource("pods"), "runner",
		fmt.Errorf("exceeded quota: team, requested: pods=1, used: pods=%[1]d, limited: pods=%[1]d", pods))
}

// quotaRefusal returns the quota's answer to one more pod.
func (m *model) quotaRefusal() error {
	if m.kube.podQuota == nil {
		return nil
	}
	counted := slices.DeleteFunc(m.podNames(), func(name string) bool { return m.kube.pods[name].ended })
	if len(counted) < *m.kube.podQuota {
		return nil
	}
	return exceededQuota(*m.kube.podQuota)
}

// gate does to a new pod what Kueue's webhook and the API server do.
func (m *model) gate(p *corev1.Pod) {
	if m.kube.gating {
		p.Spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: "example.com/queue"}}
		p.Status.Conditions = []corev1.PodCondition{
			{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonSchedulingGated},
		}
	}
}

// lift removes the gates of pods, which are then scheduled at once.
func (m *model) lift(names ...string) {
	for _, name := range names {
		p := m.kube.pods[name]
		if len(p.Spec.SchedulingGates) == 0 {
			continue
		}
		m.note("the gate of %s lifts", name)
		p.Spec.SchedulingGates = nil
		p.Status.Conditions = []corev1.PodCondition{
			{Type: corev1.PodScheduled, Status: corev1.ConditionTrue, LastTransitionTime: metav1.NewTime(m.now)},
		}
		m.podChanged(p)
	}
}

// book returns for how many of n replacements the registration budget has room.
func (m *model) book(n int) int {
	if left := m.github.bookable; left != nil {
		n = min(n, *left)
		*left -= n
	}
	return n
}
