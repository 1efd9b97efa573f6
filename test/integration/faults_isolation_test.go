package integration

import (
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

func TestHangingRemovalsHoldUpNoJob(t *testing.T) {
	h := newFaultTest(t, githubsim.Options{})
	a, b := h.serve(h.sized("a", 3, 5)), h.serve(h.sized("b", 0, 5))
	rule := h.GitHub.Inject(githubsim.Fault{Calls: []githubsim.Call{githubsim.CallRemoveRunner}, SetID: h.remote(a).ID, Effect: githubsim.Hang()})
	h.Update(a, func() { *a.Spec.ForProvider.MinRunners = 0 })
	h.waitHits(rule, 3)
	h.RunJobs(3, "b")
	h.WaitRunnerPods(3)
	h.waitHits(rule, 4) // The calls have a deadline, and are made again.
	h.RunJobs(5, "a")
	rule.Clear()
	h.waitSettled(0)
	h.end(a, b)
}

// The sick tenant's fault lasts for the whole of the other's life, from creation to deletion.
func TestOneTenantsGitHubHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		effect githubsim.Effect
		reason xpv2.ConditionReason
	}{
		"Hangs":   {githubsim.Hang(), v1alpha1.ReasonGitHubUnreachable},
		"Garbles": {githubsim.MalformedBody(), v1alpha1.ReasonGitHubError},
	} {
		t.Run(name, func(t *testing.T) {
			sick := newFaultTest(t, githubsim.Options{})
			working, fresh := sick.serve(sick.sized("working", 0, 5)), sick.sized("fresh", 0, 5)
			sick.inject(tc.effect)
			sick.GitHub.ExpireAdminTokens()
			sick.Create(fresh)
			jobs := []githubsim.JobID{sick.queue("working"), sick.queue("fresh")}

			well := faultTestOn(t, env, harness.SiteOptions{})
			s := well.serve(well.sized("working", 0, 5))
			well.RunJobs(2, "working")
			well.end(s)
			sick.waitNotReady(working, tc.reason)
			sick.waitNotReady(fresh, tc.reason)

			sick.GitHub.ClearFaults()
			sick.WaitJobs(githubsim.JobFinished, jobs...)
			sick.waitHealthy(working)
			sick.waitHealthy(fresh)
			sick.end(working, fresh)
		})
	}
}

func TestRegistrationsWithoutAnAnswerAreRemoved(t *testing.T) {
	h := newFaultTest(t, githubsim.Options{})
	s := h.serve(h.sized("linux", 0, 3))
	rule := h.inject(githubsim.LoseReply(), githubsim.CallJIT)
	jobs := h.GitHub.QueueN(3, githubsim.JobSpec{Scope: h.Scope, Labels: []string{"linux"}})
	h.waitNotReady(s, v1alpha1.ReasonGitHubUnreachable)
	rule.Clear()
	h.WaitJobs(githubsim.JobFinished, jobs...)
	h.waitSettled(0)
	h.Must(atMost("runners at once", 3, h.remote(s).PeakRegistered))
	h.end(s)
}
