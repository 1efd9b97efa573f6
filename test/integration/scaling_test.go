package integration

import (
	"context"
	"errors"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

func TestSpareRunnersAndCap(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	s := h.ScaleSet("linux")
	s.Spec.ForProvider.MinRunners, s.Spec.ForProvider.MaxRunners = ptr.To[int32](2), ptr.To[int32](4)
	h.Create(s)
	runnerSet := &v1alpha1.RunnerSet{ObjectMeta: childMeta(h, s, "")}
	waitCounts := func(want v1alpha1.RunnerCounts) {
		t.Helper()
		h.Eventually("the counts are right", func(ctx context.Context) error {
			return errors.Join(h.Refresh(ctx, runnerSet), harness.Equal(want, runnerSet.Status.RunnerCounts))
		})
		h.WaitRunnerPods(int(want.Current))
	}
	waitCounts(v1alpha1.RunnerCounts{Desired: 2, Current: 2, Idle: 2})
	held := h.HoldJobs(1, "linux")
	waitCounts(v1alpha1.RunnerCounts{Desired: 3, Current: 3, Idle: 2, Busy: 1})
	held = append(held, h.GitHub.QueueN(6, githubsim.JobSpec{Scope: h.Scope, Labels: []string{"linux"}, Hold: true})...)
	waitCounts(v1alpha1.RunnerCounts{Desired: 4, Current: 4, Busy: 4})

	// A lower cap ends no job, and a cap of zero says why jobs wait.
	h.Update(s, func() { s.Spec.ForProvider.MinRunners, s.Spec.ForProvider.MaxRunners = nil, ptr.To[int32](0) })
	h.WaitFor(s, harness.True(xpv2.TypeReady).Saying("maxRunners is 0"))
	waitCounts(v1alpha1.RunnerCounts{Current: 4, Busy: 4})

	h.Update(s, func() { s.Spec.ForProvider.MaxRunners = ptr.To[int32](4) })
	h.GitHub.FinishAll()
	h.WaitJobs(githubsim.JobFinished, held...)
	waitCounts(v1alpha1.RunnerCounts{})
	h.Must(harness.Equal([]int{4, 0}, []int{onGitHub(h, s).PeakRegistered, len(h.GitHub.Runners())}))
}

func TestDrainTimeoutEndsJobs(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	s := h.ScaleSet("linux")
	h.Create(s)
	held := h.HoldJobs(1, "linux")
	h.Delete(s, client.PropagationPolicy(metav1.DeletePropagationForeground))
	h.WaitFor(s, harness.False(xpv2.TypeReady, xpv2.ReasonDeleting).Saying("drainTimeout"))
	h.WaitJobs(githubsim.JobRunning, held...)

	h.Update(s, func() { s.Spec.ForProvider.DrainTimeout = "1s" })
	h.WaitJobs(githubsim.JobKilled, held...)
	h.WaitNothingLeft()
}

// `kubectl delete gha --all` deletes the children just before their ScaleSet.
func TestDeletingEverythingAtOnceKillsNoJob(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	s := h.ScaleSet("linux")
	s.Spec.ForProvider.MinRunners = ptr.To[int32](1)
	h.Create(s)
	held := h.HoldJobs(1, "linux")
	for _, o := range []client.Object{&v1alpha1.Listener{ObjectMeta: childMeta(h, s, "")}, h.ProviderConfig(), &v1alpha1.RunnerSet{ObjectMeta: childMeta(h, s, "")}, s} {
		h.Delete(o)
	}
	h.WaitFor(s, harness.False(xpv2.TypeReady, xpv2.ReasonDeleting).Saying("running jobs"))
	h.WaitRunnerPods(1)
	h.GitHub.FinishAll()
	h.WaitJobs(githubsim.JobFinished, held...)
	h.WaitNothingLeft()
}
