package integration

import (
	"fmt"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
	"github.com/provider-gha/provider-gha/test/node"
	"github.com/provider-gha/provider-gha/test/runner"
)

func TestFailedRunnersHoldNoSlot(t *testing.T) {
	h := newFaultTest(t, githubsim.Options{})
	h.Script(node.Runners(node.Behaviour{Exit: ptr.To(runner.ExitFailed), SidecarLingers: true}))
	s := h.sized("linux", 1, 1)
	s.Spec.ForProvider.Template = rawJSON(`{"spec":{
				"initContainers":[{"name":"prepare","image":"busybox"}],"containers":[{"name":"runner"},{"name":"cache","image":"busybox"}]}}`)
	h.Create(s)
	h.WaitFor(s, harness.False(xpv2.TypeReady, v1alpha1.ReasonRunnerFailed).Saying("code 1"))
	job := h.queue("linux")

	h.Script(nil)
	h.WaitJobs(githubsim.JobFinished, job)
	h.waitHealthy(s)
	h.waitSettled(1)
	h.waitLastFailure(s, v1alpha1.ReasonRunnerFailed, "code 1")
	h.Must(atMost("runners at once", 1, h.remote(s).PeakRegistered))

	// Success has reset the count: one more failure is bad luck again.
	h.waitIdle(s, 1)
	pod := &h.WaitRunnerPods(1)[0]
	h.Must(h.Node.Evict(client.ObjectKeyFromObject(pod)))
	h.waitRunnerSet(s, "this pod's failure", func(status v1alpha1.RunnerSetStatus) error {
		return harness.Equal(pod.Name, ptr.Deref(status.LastFailure, v1alpha1.RunnerFailure{}).Runner)
	})
	// The kubelet tells of an eviction only after the container's end.
	h.waitLastFailure(s, v1alpha1.ReasonRunnerFailed, "code 137")
	h.Must(h.Has(t.Context(), h.runnerSet(s), harness.True(xpv2.TypeReady)))
	h.end(s)
}

func TestStuckPodSaysWhyBeforeItsDeadline(t *testing.T) {
	h := newFaultTest(t, githubsim.Options{})
	s := h.serve(h.sized("linux", 0, 1))
	h.Script(node.Runners(node.Behaviour{Unschedulable: true}))
	job := h.queue("linux")
	// The set stays Ready, since an autoscaler may be adding a node.
	h.WaitFor(s, harness.True(xpv2.TypeReady), harness.False(v1alpha1.TypeRunnersHealthy, v1alpha1.ReasonUnschedulable))

	h.Script(nil)
	h.WaitJobs(githubsim.JobFinished, job)
	h.waitHealthy(s)
	h.Must(harness.Equal(1, h.podsSeen()))
	h.end(s)
}

func TestStuckPodIsReplacedAtItsDeadline(t *testing.T) {
	h := newFaultTest(t, githubsim.Options{})
	s := h.sized("linux", 0, 1)
	s.Spec.ForProvider.StartupTimeout = "4s"
	h.serve(s)
	h.Script(node.Runners(node.Behaviour{NeverConnects: true}))
	job := h.queue("linux")
	h.waitLastFailure(s, v1alpha1.ReasonRunnerNeverConnected, "")
	h.waitNotReady(s, v1alpha1.ReasonRunnerNeverConnected)
	h.waitPodsSeen(2)
	h.WaitGone(h.Node.Seen(h.Namespace)[0].First.DeepCopy())

	h.Script(nil)
	h.WaitJobs(githubsim.JobFinished, job)
	h.waitHealthy(s)
	h.Must(atMost("runners at once", 1, h.remote(s).PeakRegistered))
	h.end(s)
}

func TestLongNamesRunJobs(t *testing.T) {
	h := newFaultTest(t, githubsim.Options{})
	var sets []*v1alpha1.ScaleSet
	for i, name := range []string{longName(40, 'a'), longName(45, 'a'), longName(63, 'a'), longName(63, 'b'), longName(253, 'a'), longName(253, 'b')} {
		s := h.sized(name, 0, 2)
		if i == 5 {
			s.Spec.ForProvider.Listener.Mode = v1alpha1.ListenerDedicated
		}
		h.Create(s)
		sets = append(sets, s)
	}
	var held []githubsim.JobID
	for _, s := range sets {
		h.WaitReady(s)
		held = append(held, h.HoldJobs(2, s.Name)...)
	}
	objects, err := h.Objects(t.Context())
	h.Must(err)
	count := map[string]int{}
	for _, o := range objects {
		count[o.GetKind()]++
		if o.GetKind() != "ScaleSet" {
			h.Must(atMost(fmt.Sprintf("length of %s %s", o.GetKind(), o.GetName()), 63, len(o.GetName())))
		}
	}
	h.Must(harness.Equal([]int{len(sets), len(sets)}, []int{count["Listener"], count["RunnerSet"]}))
	for _, id := range held {
		h.Must(atMost("length of a runner pod's name", 54, len(h.podOf(id).Name)))
	}
	h.finish(held...)
	h.end(sets...)
}

func longName(length int, last rune) string { return strings.Repeat("n", length-1) + string(last) }
