package integration

import (
	"context"
	"errors"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/utils/ptr"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

// TestProviderOnItsOwnCluster covers what needs the provider's rights or all its writes to be the test's own.
func TestProviderOnItsOwnCluster(t *testing.T) {
	t.Parallel()
	own := harness.New(t, harness.Options{
		Audit: true, Withhold: []string{cluster.InstallRights, cluster.KubernetesModeRights},
		Provider: cluster.ProviderOptions{Args: []string{"--poll=1s", "--resync-interval=1s"}},
	})
	h := own.Test(t, harness.SiteOptions{})
	s := h.ScaleSet("linux")
	s.Spec.ForProvider.MinRunners, s.Spec.ForProvider.Listener.Mode = ptr.To[int32](1), v1alpha1.ListenerDedicated
	s.Spec.ForProvider.ContainerMode = &v1alpha1.ContainerMode{Type: v1alpha1.ContainerModeKubernetesNoVolume}
	s.Spec.WriteConnectionSecretToReference = &xpv2.LocalSecretReference{Name: "details"}
	plain := h.ClusterScaleSet("plain")
	h.Create(s, plain)

	t.Log("Each missing right is named with its fix, and the provider recovers in the same process.")
	h.WaitFor(s, harness.False(xpv2.TypeReady, v1alpha1.ReasonMissingRights).Saying("to get pods in all namespaces: apply cluster/install.yaml"))
	h.Must(own.Grant(t.Context(), cluster.InstallRights))
	h.WaitReady(plain)
	h.WaitFor(s, harness.False(xpv2.TypeReady, v1alpha1.ReasonMissingRights).Saying("apply cluster/kubernetes-mode.yaml"))
	h.Must(own.Grant(t.Context(), cluster.KubernetesModeRights))
	h.WaitReady(s)
	h.RunJobs(1, "linux")
	h.Must(harness.Equal(true, own.Provider.Process().Running()))

	t.Log("Idle sets are polled, and nothing is written.")
	h.WaitRunnerPods(1)
	h.Eventually("polls pass without a write", func(context.Context) error {
		audit, err := own.Audit()
		if err != nil {
			return err
		}
		reads := func() int { return countCalls(h, githubsim.CallGetSet) }
		readsBefore := reads()
		h.Eventually("both sets have been polled a few times", func(context.Context) error {
			return atLeast(readsBefore+8, reads())
		})
		writes, err := audit.Writes()
		writes = writes.Where(func(w cluster.Write) bool {
			ours := w.User == cluster.UserProvider || strings.HasSuffix(w.User, "-listener")
			return ours && w.Resource != "leases"
		})
		return errors.Join(err, harness.Equal(nil, writes))
	})
}
