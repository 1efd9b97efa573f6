package records

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/resource"
	"k8s.io/utils/ptr"
)

// Requests are what a pod asked the scheduler for or, in a Report, that multiplied by seconds.
type Requests struct{ Cores, Bytes, GPUs float64 }

// An Account is whom requests are booked to. Idle time has no repository.
type Account struct {
	Repository string
	Idle       bool
}

// TrimSpec returns all that a Ledger reads of a pod's spec: its node, and its requests summed in one container.
func TrimSpec(pod *corev1.Pod) corev1.PodSpec {
	spec := corev1.PodSpec{NodeName: pod.Spec.NodeName, SchedulingGates: pod.Spec.SchedulingGates}
	requests := sumRequests(pod)
	if len(requests) > 0 {
		spec.Containers = []corev1.Container{{Resources: corev1.ResourceRequirements{Requests: requests}}}
	}
	return spec
}

// sumRequests sums as the scheduler does. It returns nothing for a pod with a quantity such as 1e999999999,
// which would take for ever to add to another, and which no node has room for.
func sumRequests(pod *corev1.Pod) corev1.ResourceList {
	lists := []corev1.ResourceList{pod.Spec.Overhead, ptr.Deref(pod.Spec.Resources, corev1.ResourceRequirements{}).Requests}
	for _, c := range slices.Concat(pod.Spec.Containers, pod.Spec.InitContainers) {
		lists = append(lists, c.Resources.Requests)
	}
	for _, list := range lists {
		for _, quantity := range list {
			size := quantity.AsApproximateFloat64()
			if math.IsNaN(size) || size > math.MaxInt64 {
				return nil
			}
		}
	}
	return resource.PodRequests(pod, resource.PodResourcesOptions{})
}

func requestsOf(pod *corev1.Pod) (r Requests) {
	for name, quantity := range sumRequests(pod) {
		switch {
		case name == corev1.ResourceCPU:
			r.Cores = quantity.AsApproximateFloat64()
		case name == corev1.ResourceMemory:
			r.Bytes = quantity.AsApproximateFloat64()
		case isGPU(string(name)):
			r.GPUs += quantity.AsApproximateFloat64()
		}
	}
	return r
}

// isGPU knows the names of the device plugins of NVIDIA, AMD and Intel. A share or slice of a GPU counts as one.
func isGPU(name string) bool {
	return strings.HasSuffix(name, "/gpu") || name == "nvidia.com/gpu.shared" || strings.HasPrefix(name, "nvidia.com/mig-") ||
		name == "gpu.intel.com/i915" || name == "gpu.intel.com/xe"
}

// book counts the time for which a runner's pods have held a node since the last booking.
// GitHub tells of a job's start late and a counter cannot go back, so a runner without a known job is booked late.
func (a *advance) book(r *runner) {
	until := a.now
	if r.job.Repository == "" && !a.in.Final {
		until = a.now.Add(-a.resync)
	}
	busy := Account{Repository: r.job.Repository}
	if r.taken {
		a.bookPod(&r.own, Account{Idle: true}, earlier(until, cmp.Or(r.job.StartedAt.Time, r.busyAt)))
		a.bookPod(&r.own, busy, until)
	} else {
		a.bookPod(&r.own, Account{Idle: true}, until)
	}
	for _, p := range r.jobPods {
		a.bookPod(p, busy, until)
	}
}

func (a *advance) bookPod(p *pod, account Account, until time.Time) {
	until = earlier(until, cmp.Or(p.endedAt, until))
	if p.bookedUntil.IsZero() || !until.After(p.bookedUntil) {
		return
	}
	seconds := until.Sub(p.bookedUntil).Seconds()
	p.bookedUntil = until
	if a.Usage == nil {
		a.Usage = map[Account]Requests{}
	}
	sum := a.Usage[account]
	a.Usage[account] = Requests{
		Cores: sum.Cores + p.requests.Cores*seconds,
		Bytes: sum.Bytes + p.requests.Bytes*seconds,
		GPUs:  sum.GPUs + p.requests.GPUs*seconds,
	}
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
