package integration

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
	"github.com/provider-gha/provider-gha/test/proxy"
)

func TestRunnerGroupHonoursProxyAndCA(t *testing.T) {
	t.Parallel()
	through := proxy.New(t, proxy.Options{Username: "ci", Password: "pr0xy-secret"})
	h := groupTest{env.Test(t, harness.SiteOptions{Simulator: githubsim.Options{TLS: true}})}
	c := h.ProviderConfig()
	h.Update(c, func() { c.Spec.Proxy = &v1alpha1.Proxy{HTTPS: &v1alpha1.ProxyServer{URL: through.URL().String()}} })
	g := h.group("ci")
	h.Create(g)
	h.waitRefused(g, v1alpha1.ReasonGitHubUnreachable, "the proxy rejected")

	h.Create(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: h.Namespace, Name: "network"},
		StringData: map[string]string{"username": "ci", "password": "pr0xy-secret", "ca": string(h.GitHub.CAPEM())},
	})
	network := v1alpha1.ObjectRef{Name: "network"}
	h.Update(c, func() { c.Spec.Proxy.HTTPS.CredentialsSecretRef = &network })
	h.waitRefused(g, v1alpha1.ReasonGitHubUnreachable, "caBundle")
	h.Must(harness.Equal(0, h.calls(githubsim.CallListGroups)))

	before := len(through.Requests())
	h.Update(c, func() {
		c.Spec.CABundle = &v1alpha1.CABundle{SecretKeyRef: &v1alpha1.KeyRef{ObjectRef: network, Key: "ca"}}
	})
	h.WaitReady(g)
	h.Must(h.hasGroups(plainGroup(2, "ci")))
	if requests := through.Requests(); len(requests) == before || requests[len(requests)-1].Status != http.StatusOK {
		t.Errorf("the group was not created through the proxy, which saw %v", requests)
	}
	h.Must(h.Leaked(t.Context(), "pr0xy-secret"))
}

// These cases need a provider of their own: its flags, its environment and its death.
func TestRunnerGroupWithItsOwnProvider(t *testing.T) {
	t.Parallel()
	decoy, bin := githubsim.New(t, githubsim.Options{}), t.TempDir()
	const ambient = "ghp_from_the_environment"
	gh, ran := filepath.Join(bin, "gh"), filepath.Join(bin, "ran")
	if err := os.WriteFile(gh, fmt.Appendf(nil, "#!/bin/sh\n: > '%s'\necho %s\n", ran, ambient), 0o755); err != nil {
		t.Fatal(err)
	}
	own := harness.New(t, harness.Options{Audit: true, Provider: cluster.ProviderOptions{
		NoLeaderElection: true,
		Args:             []string{"--poll=100ms", "--github-cleanup-timeout=2s"},
		Env: []string{
			"GITHUB_TOKEN=" + ambient, "GITHUB_OWNER=other", "GITHUB_ORGANIZATION=other",
			"GITHUB_BASE_URL=" + decoy.URL() + "/", "GH_PATH=" + gh, "PATH=" + bin,
		},
	}})

	t.Run("IgnoresTheEnvironment", func(t *testing.T) {
		h := groupTest{own.Test(t, harness.SiteOptions{})}
		h.GitHub.AddToken(ambient)
		secret, g := h.Secret(), h.group("ci")
		h.Update(secret, func() { secret.Data = map[string][]byte{harness.TokenKey: nil} })
		h.Create(g)
		h.waitRefused(g, v1alpha1.ReasonInvalidCredentials, "no credential")
		h.GitHub.RevokeToken(ambient)
		h.Update(secret, func() { secret.Data = h.Secret().Data })
		h.WaitReady(g)
		h.Must(h.hasGroups(plainGroup(2, "ci")))
		h.Must(harness.Equal(0, len(decoy.Ledger().Calls)))
		if _, err := os.Stat(ran); !os.IsNotExist(err) {
			t.Errorf("the provider ran gh (%v)", err)
		}
	})

	t.Run("PollsChangeNothing", func(t *testing.T) {
		h := groupTest{own.Test(t, harness.SiteOptions{})}
		g := h.group("ci")
		h.Create(g)
		h.WaitReady(g)
		polls := func(n int) {
			want := h.calls(githubsim.CallReadGroup) + n
			h.Eventually("more polls", func(context.Context) error {
				return atLeast(want, h.calls(githubsim.CallReadGroup))
			})
		}
		polls(2)
		audit, err := h.Audit()
		h.Must(err)
		h.Get(g)
		version, lists := g.ResourceVersion, h.calls(githubsim.CallListGroups)
		polls(4)
		writes, err := audit.Writes()
		h.Must(err)
		writes = writes.Where(func(w cluster.Write) bool { return w.Namespace == h.Namespace && w.Name == g.Name })
		if len(writes) > 0 {
			t.Errorf("an idle RunnerGroup was written: %v", writes)
		}
		h.Get(g)
		h.Must(harness.Equal(version, g.ResourceVersion))
		h.Must(harness.Equal(lists, h.calls(githubsim.CallListGroups, githubsim.CallUpdateGroup)))

		h.GitHub.EditGroup(h.Scope, 2, func(g *githubsim.Group) { g.AllowsPublicRepositories = true })
		h.waitGroups(plainGroup(2, "ci"))
	})

	t.Run("SurvivesAKillInCreate", func(t *testing.T) {
		h := groupTest{own.Test(t, harness.SiteOptions{})}
		h.share(v1alpha1.Limits{ForbidAdoption: true})
		// The Terraform provider reads the group that it has just created, before it gives up the id.
		held := h.GitHub.Inject(githubsim.Fault{Calls: []githubsim.Call{githubsim.CallReadGroup}, Effect: githubsim.Hang()})
		g := h.tenantGroup("ci")
		h.Create(g)
		h.waitGroups(plainGroup(2, "ci"))
		own.Provider.Kill()
		held.Clear()
		h.Must(own.Provider.Start(t.Context()))
		h.waitExternalName(g, 2)
		h.Delete(g)
		h.WaitGone(g)
		h.Must(h.hasGroups())
	})

	t.Run("GivesUpOnAGroupInOtherUse", func(t *testing.T) {
		h := groupTest{own.Test(t, harness.SiteOptions{})}
		g := h.group("ci")
		h.Create(g)
		h.WaitReady(g)
		_, err := h.GitHub.AddScaleSet(h.Scope, "ci", "from-another-cluster")
		h.Must(err)
		start := time.Now()
		h.Delete(g)
		h.WaitGone(g)
		if waited := time.Since(start); waited < time.Second {
			t.Errorf("gave up after %s, before the clean-up timeout", waited)
		}
		h.WaitEvent("LeftOnGitHub", "contains runner scale sets")
		h.Must(h.hasGroups(plainGroup(2, "ci")))
	})

	t.Run("WaitsForJobsBeyondTheTimeout", func(t *testing.T) {
		h := groupTest{own.Test(t, harness.SiteOptions{})}
		g, set := h.group("ci"), h.ScaleSet("linux")
		set.Spec.ForProvider.RunnerGroupRef = &xpv2.NamespacedReference{Name: g.Name}
		h.Create(g, set)
		h.WaitReady(set)
		jobs := h.HoldJobs(1, "linux")
		h.Delete(g)
		h.Delete(set)
		draining := harness.False(xpv2.TypeReady, v1alpha1.ReasonDraining).Saying("ScaleSet " + h.Namespace + "/linux")
		h.WaitFor(g, draining)
		h.Consistently(4*time.Second, "the group waits", func(ctx context.Context) error { return h.Has(ctx, g, draining) })
		h.GitHub.Finish(jobs[0])
		h.WaitNothingLeft()
		h.Must(h.hasGroups())
	})
}
