package fleet

import (
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
)

// A pod behind a scheduling gate, such as Kueue's, waits in someone else's queue. It has no deadline there, since a
// new pod would join the end of that queue.

// maxGated is how many pods of a set wait behind a gate at once. Each holds a registration. The set's further jobs
// wait on GitHub, and get pods as the gate lets these through.
const maxGated = 20

func (s *podStatus) gated() bool { return s.gates != "" }

// gatesOf returns the names of a pod's scheduling gates, as a message shows them.
func gatesOf(pod *corev1.Pod) string {
	var names []string
	for _, gate := range pod.Spec.SchedulingGates {
		names = append(names, gate.Name)
	}
	return strings.Join(names, ", ")
}

// startOf returns from when startupTimeout counts for a pod that is found after a restart. Kubernetes does not
// record when a gate lifted, so this is the earliest time by which any is known to have.
func startOf(pod *corev1.Pod, now time.Time) time.Time {
	for _, c := range pod.Status.Conditions {
		switch {
		case c.Type != corev1.PodScheduled:
		case c.Status != corev1.ConditionTrue:
			return now
		case c.LastTransitionTime.After(pod.CreationTimestamp.Time):
			return earlier(c.LastTransitionTime.Time, now)
		}
	}
	// The API server gives every gated pod that condition.
	return pod.CreationTimestamp.Time
}

// watchGates notes whether the set waits for a gate, and returns how many of the missing runners may join the queue.
func (p *planner) watchGates(shortfall int) int {
	var oldest *runner
	queued := 0
	for _, r := range p.runners {
		if !r.available(p.now) || p.isCanary(r) {
			continue
		}
		queued += oneIf(r.status.gated() || !r.pod.seen)
		if r.status.gated() && (oldest == nil || r.born.Before(oldest.born)) {
			oldest = r
		}
	}
	var why error
	if oldest != nil {
		why = p.gateHolding(oldest)
	}
	p.followWait(&p.gateWait, why, 0)

	if !p.usesGates {
		return shortfall
	}
	return min(shortfall, max(maxGated-queued, 0))
}

// gateHolding names the gate of r once it has held r for a while. Kueue gates every pod for a moment,
// also when it has room.
func (p *planner) gateHolding(r *runner) error {
	lasted := r.born.Add(p.timing.Grace / 2)
	p.wakeAt(lasted)
	if !p.reached(lasted) {
		return nil
	}
	return fault.New(v1alpha1.ReasonSchedulingGated,
		"runners wait for the scheduling gate %s to be lifted, and keep their place in its queue", r.status.gates)
}
