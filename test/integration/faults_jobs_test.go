package integration

import (
	"context"
	"testing"
	"time"

	"github.com/actions/scaleset"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
	"github.com/provider-gha/provider-gha/test/node"
)

func TestRunnerThatOnlyLooksIdleKeepsItsJob(t *testing.T) {
	t.Parallel()
	lower := func(h faultTest, s *v1alpha1.ScaleSet) {
		h.Update(s, func() {
			s.Spec.ForProvider.MinRunners, s.Spec.ForProvider.MaxRunners = ptr.To[int32](0), ptr.To[int32](0)
		})
	}
	for name, tempt := range map[string]func(faultTest, *v1alpha1.ScaleSet){
		"LowerCap": lower,
		"Deletion": func(h faultTest, s *v1alpha1.ScaleSet) { h.Delete(s) },
	} {
		t.Run(name, func(t *testing.T) {
			h := newFaultTest(t, githubsim.Options{})
			s := h.serve(h.sized("linux", 1, 1))
			h.GitHub.DelayMessages(time.Hour, scaleset.MessageTypeJobStarted)
			held := h.HoldJobs(1, "linux")
			tempt(h, s)
			h.Eventually("an attempt to remove the runner", func(context.Context) error { return atLeast(1, h.calls(githubsim.CallRemoveRunner)) })
			h.Consistently(pastGrace, "the pod", h.untouched(*h.podOf(held[0])))

			h.GitHub.ClearFaults()
			h.finish(held...)
			h.WaitGone(h.podOf(held[0]))
			h.Must(client.IgnoreNotFound(h.Client.Delete(t.Context(), s)))
			h.WaitGone(s)
			h.WaitNothingLeft()
		})
	}
}

func TestCancelledJobLeavesNoRunner(t *testing.T) {
	t.Parallel()
	stages := map[string]func(faultTest) githubsim.JobID{
		"BeforeThePod": func(h faultTest) githubsim.JobID {
			rule := h.inject(githubsim.Hang(), githubsim.CallJIT)
			defer h.waitHits(rule, 1)
			return h.queue("linux")
		},
		"WhileRunning": func(h faultTest) githubsim.JobID { return h.HoldJobs(1, "linux")[0] },
	}
	for name, reach := range stages {
		t.Run(name, func(t *testing.T) {
			h := newFaultTest(t, githubsim.Options{PollHold: time.Second})
			s := h.serve(h.sized("linux", 0, 2))
			job := reach(h)
			h.GitHub.DelayMessages(time.Hour) // Only the counts then tell of the cancellation.
			h.GitHub.Cancel(job)
			h.GitHub.ClearFaults()
			h.Eventually("the registration", func(context.Context) error { return atLeast(1, h.GitHub.Ledger().Registrations.Made) })
			h.waitSettled(0)
			h.waitRunnerSet(s, "no runners", func(status v1alpha1.RunnerSetStatus) error {
				return harness.Equal(v1alpha1.RunnerCounts{}, status.RunnerCounts)
			})
			h.waitHealthy(s)
			h.end(s)
		})
	}
}

func TestJobStartsAtZeroRunnersWhateverTheMessagesSay(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(faultTest){
		"ZeroedCounts": func(h faultTest) { h.inject(githubsim.ZeroStatistics()) },
		"NoCounts":     func(h faultTest) { h.inject(githubsim.OmitStatistics()) },
		"Reordered": func(h faultTest) {
			h.GitHub.DelayMessages(2*time.Second, scaleset.MessageTypeJobAssigned, scaleset.MessageTypeJobStarted)
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newFaultTest(t, githubsim.Options{PollHold: time.Second})
			s := h.serve(h.sized("linux", 0, 10))
			spoil(h)
			held := h.HoldJobs(3, "linux")
			h.waitRunnerSet(s, "the true demand", func(status v1alpha1.RunnerSetStatus) error {
				return harness.Equal([]int32{3, 3}, []int32{status.Desired, status.Current})
			})
			h.finish(held...)
			h.waitSettled(0)
			h.waitRunnerSet(s, "no runners", func(status v1alpha1.RunnerSetStatus) error {
				return harness.Equal(v1alpha1.RunnerCounts{}, status.RunnerCounts)
			})
			h.waitHealthy(s)
			h.end(s)
		})
	}
}

func TestNoOtherEditReplacesTheScaleSet(t *testing.T) {
	h := newFaultTest(t, githubsim.Options{StrandJobs: true})
	h.GitHub.AddGroup(h.Scope, "Builders")
	s := h.sized("linux", 0, 2)
	s.Spec.ForProvider.Labels = []string{"x64"}
	held := h.HoldJobs(1, h.serve(s).Name)
	h.Script(node.Runners(node.Behaviour{Unschedulable: true}))
	waiting := h.queue("x64")
	h.WaitJobs(githubsim.JobAssigned, waiting)
	id := s.Status.AtProvider.ID

	p := &s.Spec.ForProvider
	for _, edit := range []func(){
		func() { p.Name, p.Labels = "Linux", []string{"X64"} },
		func() { p.RunnerGroup = "Builders" },
		func() { p.MinRunners, p.MaxRunners, p.SpareRunnersPercent = ptr.To[int32](1), ptr.To[int32](3), 10 },
		func() {
			p.Schedules = []v1alpha1.Schedule{{Start: "01:00", End: "02:00", MinRunners: ptr.To[int32](2)}}
		},
		func() {
			p.RunnerLifetime = v1alpha1.RunnerLifetime{MaxIdleAge: "1h", StartupTimeout: "20m", DrainTimeout: "1h", DisruptionProtection: ptr.To(false)}
		},
		func() { p.Template = templateWithImage("runner:new") },
		func() { p.ContainerMode = &v1alpha1.ContainerMode{Type: v1alpha1.ContainerModeKubernetesNoVolume} },
		func() {
			p.ResourceMeta = &v1alpha1.ResourceMeta{RunnerSet: v1alpha1.Metadata{Labels: map[string]string{"team": "a"}}}
		},
		func() { p.Listener.Mode = v1alpha1.ListenerDedicated },
		func() { p.Listener.Mode = v1alpha1.ListenerEmbedded },
		func() { s.Spec.ProviderConfigReference = h.ClusterConfigRef() },
	} {
		h.Update(s, edit)
		h.WaitReady(s)
		h.Must(harness.Equal(id, s.Status.AtProvider.ID))
	}
	remote := h.remote(s)
	h.Must(harness.Equal([]string{"Linux", "Builders"}, []string{remote.Name, remote.Group}))
	h.Script(nil)
	h.finish(append(held, waiting)...)
	h.RunJobs(1, "x64")
	h.Must(harness.Equal(githubsim.SetCounts{Created: 1, Live: 1}, h.GitHub.Ledger().Sets))
	h.end(s)
}

func TestBusyRunnerOutlivesItsScaleSetOnGitHub(t *testing.T) {
	h := newFaultTest(t, githubsim.Options{})
	s := h.serve(h.sized("linux", 1, 2))
	held := h.HoldJobs(1, "linux")
	h.waitBusy(s, 1)
	h.GitHub.DeleteScaleSet(h.remote(s).ID)
	h.RunJobs(1, "linux")
	h.Consistently(2*pastGrace, "the busy pod", h.untouched(*h.podOf(held[0])))
	h.finish(held...)
	h.waitHealthy(s)
	h.Must(harness.Equal(githubsim.SetCounts{Created: 2, Deleted: 1, Live: 1}, h.GitHub.Ledger().Sets))
	h.Must(harness.Equal(h.GitHub.ScaleSets()[0].ID, h.remote(s).ID))
	h.Delete(s)
	h.WaitGone(s)
	h.WaitNothingLeft()
}
