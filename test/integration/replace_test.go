package integration

import (
	"context"
	"errors"
	"strconv"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
	"github.com/provider-gha/provider-gha/test/node"
)

func (h faultTest) setLabels(s *v1alpha1.ScaleSet, labels ...string) {
	h.t.Helper()
	h.Update(s, func() { s.Spec.ForProvider.Labels = labels })
}

// waitOnly waits until s is Synced and has the only scale set on GitHub, whose name is the first of the labels.
func (h faultTest) waitOnly(s *v1alpha1.ScaleSet, labels ...string) {
	h.t.Helper()
	listener := &v1alpha1.Listener{ObjectMeta: childMeta(h.Test, s, "")}
	h.Eventually("one scale set", func(ctx context.Context) error {
		err := errors.Join(h.Has(ctx, s, harness.True(xpv2.TypeSynced), harness.True(xpv2.TypeReady)), h.Refresh(ctx, listener))
		remote := h.remote(s)
		return errors.Join(err,
			harness.Equal(1, h.GitHub.Ledger().Sets.Live), harness.Equal(labels[0], remote.Name), harness.Equal(labels, remote.Labels),
			harness.Equal(strconv.Itoa(remote.ID), meta.GetExternalName(s)),
			harness.Equal(0, len(s.Status.AtProvider.RetiringIDs)+len(listener.Status.Retiring)))
	})
}

func (h faultTest) deleteAll(s *v1alpha1.ScaleSet) {
	h.t.Helper()
	h.Delete(s)
	h.WaitNothingLeft()
}

func TestAnEditOfLabelsOrNameReplacesTheScaleSet(t *testing.T) {
	t.Parallel()
	for mode, unknowns := range map[v1alpha1.ListenerMode]githubsim.Unknowns{
		v1alpha1.ListenerEmbedded:  {StrandAtZero: true, RenameMovesLabel: true, DirectCounts: githubsim.CountsZero},
		v1alpha1.ListenerDedicated: {StrandAtZero: true, CapacityEndsWithSession: true, MissingIsNull: true},
	} {
		t.Run(string(mode), func(t *testing.T) {
			h := newFaultTest(t, githubsim.Options{StrandJobs: true, Unknowns: unknowns})
			s := h.sized("linux", 0, 4)
			s.Spec.ForProvider.Listener.Mode = mode
			long := h.HoldJobs(1, h.serve(s).Name)
			old := h.remote(s).ID
			// This job is the old scale set's, and its first runner will not come to anything.
			h.Script(node.Runners(node.Behaviour{Unschedulable: true}))
			waiting := h.GitHub.Queue(githubsim.JobSpec{Scope: h.Scope, Labels: []string{"linux"}, Hold: true})
			h.waitPodsSeen(2)

			h.setLabels(s, "x64")
			h.WaitReady(s)
			h.Delete(h.Node.Seen(h.Namespace)[h.podsSeen()-1].First.DeepCopy())
			h.Script(nil)
			h.RunJobs(2, "x64")
			h.WaitJobs(githubsim.JobRunning, waiting)
			h.Must(harness.Equal(old, h.GitHub.Job(waiting).SetID))
			h.waitBusy(s, 2)

			// The first replacement is still held up by its jobs.
			h.Update(s, func() { s.Spec.ForProvider.Name = "ubuntu" })
			h.RunJobs(2, "ubuntu")
			h.finish(append(long, waiting)...)
			h.waitOnly(s, "ubuntu", "x64")
			h.Must(harness.Equal(3, h.GitHub.Ledger().Sets.Created))
			h.deleteAll(s)
		})
	}
}

func TestAFullSetIsReplacedWithoutTakingItsBacklog(t *testing.T) {
	h := newFaultTest(t, githubsim.Options{})
	s := h.serve(h.sized("linux", 0, 3))
	held := h.HoldJobs(3, "linux")
	backlog := h.GitHub.QueueN(5, githubsim.JobSpec{Scope: h.Scope, Labels: []string{"linux"}})
	old := h.remote(s).ID
	h.setLabels(s, "x64")
	h.Eventually("the hand-over", func(context.Context) error {
		set, _ := h.GitHub.ScaleSet(old)
		return harness.Equal(0, set.Capacity)
	})
	h.Must(atMost("jobs that wait for a runner", 1, h.GitHub.Ledger().Jobs.Assigned))
	h.finish(held...)
	h.WaitJobs(githubsim.JobFinished, backlog...)
	h.waitOnly(s, "linux", "x64")
	h.deleteAll(s)
}

func TestAReplacementThatCannotBeMadeLeavesTheOldScaleSet(t *testing.T) {
	h := newFaultTest(t, githubsim.Options{Unknowns: githubsim.Unknowns{MaxLabels: 1, RenameMovesLabel: true}})
	s := h.sized("linux", 0, 2)
	id := h.remote(h.serve(s)).ID
	h.setLabels(s, "x64")
	h.WaitFor(s, harness.False(xpv2.TypeSynced, "").Saying("at most 1 labels"), harness.True(xpv2.TypeReady),
		harness.False(v1alpha1.TypeGitHubSynced, v1alpha1.ReasonGitHubError))
	h.RunJobs(1, "linux")
	reads := h.calls(githubsim.CallGetSet)
	h.Eventually("more passes", func(context.Context) error { return atLeast(reads+2, h.calls(githubsim.CallGetSet)) })
	h.Must(harness.Equal(2, h.calls(githubsim.CallCreateSet)))

	h.setLabels(s)
	h.waitOnly(s, "linux")
	h.Must(harness.Equal(id, h.remote(s).ID))
}
