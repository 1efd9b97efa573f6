package integration

import (
	"context"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
	"github.com/provider-gha/provider-gha/test/node"
)

func TestCrashedListenerTakesItsSessionBack(t *testing.T) {
	h := newFaultTest(t, githubsim.Options{SessionTimeout: time.Hour})
	s := h.sized("linux", 0, 2)
	s.Spec.ForProvider.Listener.Mode = v1alpha1.ListenerDedicated
	held := h.HoldJobs(1, h.serve(s).Name)
	listener := h.Node.Seen(h.Namespace)[0].First
	h.Must(h.Node.Crash(client.ObjectKeyFromObject(listener)))
	h.RunJobs(1, "linux")
	h.waitHealthy(s)
	h.Must(harness.Equal(2, h.remote(s).SessionsOpened))
	h.finish(held...)
	h.end(s)
}

func TestSilentConnectionsAreReplaced(t *testing.T) {
	t.Parallel()
	for _, mode := range listenerModes {
		t.Run(string(mode), func(t *testing.T) {
			h := newFaultTest(t, githubsim.Options{})
			s := h.sized("linux", 0, 8)
			s.Spec.ForProvider.Listener.Mode = mode
			h.serve(s)
			h.RunJobs(8, "linux") // This leaves many connections open.
			h.waitSettled(0)
			h.GitHub.SilenceConnections()
			h.RunJobs(2, "linux")
			h.waitSettled(0)
			h.waitHealthy(s)
			h.Must(harness.Equal(1, h.remote(s).SessionsOpened))
			h.end(s)
		})
	}
}

// checkRivalry lets other ask for a scale set that h holds, in the same group and then in another.
func checkRivalry(h, other faultTest) {
	h.t.Helper()
	winner := h.serve(h.sized("linux", 1, 2))
	held := h.HoldJobs(1, "linux")
	pods, session := h.WaitRunnerPods(2), h.remote(winner).SessionID

	loser := other.sized("linux", 1, 5)
	other.Create(loser)
	other.waitNotReady(loser, v1alpha1.ReasonScaleSetConflict)
	h.Consistently(pastGrace, "the loser's restraint", func(context.Context) error {
		return atMost("attempts to open a session", 2, h.calls(githubsim.CallCreateSession))
	})
	other.Delete(loser)
	other.WaitGone(loser)
	other.Eventually("nothing to be left of the loser", other.LeftInCluster)
	h.Must(harness.Equal(0, other.podsSeen()))
	h.Must(h.untouched(pods...)(h.t.Context()))
	h.Must(harness.Equal(session, h.remote(winner).SessionID))

	h.GitHub.AddGroup(h.Scope, "Other")
	twin := other.sized("linux", 0, 5)
	twin.Spec.ForProvider.RunnerGroup, twin.Spec.ForProvider.Labels = "Other", []string{"twin"}
	other.serve(twin)
	other.podOf(other.RunJobs(1, "twin")[0])
	other.Delete(twin)
	other.WaitGone(twin)
	h.podOf(h.RunJobs(1, "linux")[0])
	h.finish(held...)
	h.end(winner)
}

func TestListenerOnADeadNodeBlocksNoRollout(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	h.Script(func(pod *corev1.Pod) node.Behaviour {
		return node.Behaviour{StuckTerminating: node.IsListener(pod) && pod.Labels["rolled"] == ""}
	})
	defer h.Script(nil)
	s := h.ScaleSet("linux")
	s.Spec.ForProvider.Listener.Mode = v1alpha1.ListenerDedicated
	h.Create(s)
	h.WaitReady(s)
	opened := h.GitHub.Ledger().Sessions.Opened
	h.Update(s, func() { s.Spec.ForProvider.Listener.Template = rawJSON(`{"metadata":{"labels":{"rolled":"yes"}}}`) })
	h.Eventually("a new listener has the session", func(context.Context) error {
		return atLeast(opened+1, h.GitHub.Ledger().Sessions.Opened)
	})
	h.RunJobs(1, "linux")
}
