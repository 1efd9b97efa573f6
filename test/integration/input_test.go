package integration

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

func TestAPIServerRefuses(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	refuses := func(name, fix string, err error) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), fix) {
			t.Errorf("%s: want an error that says %q, got %v", name, fix, err)
		}
	}
	type parameters = v1alpha1.ScaleSetParameters
	for name, tc := range map[string]struct {
		edit func(*parameters)
		fix  string
	}{
		"MinAboveMax":      {func(p *parameters) { p.MinRunners, p.MaxRunners = ptr.To[int32](3), ptr.To[int32](2) }, "lower minRunners or raise maxRunners"},
		"NegativeMin":      {func(p *parameters) { p.MinRunners = ptr.To[int32](-1) }, "minRunners in body should be greater than or equal to 0"},
		"URLWithoutScheme": {func(p *parameters) { p.URL = "github.com/acme" }, "url must look like https://github.com/ORG"},
		"URLTooDeep":       {func(p *parameters) { p.URL = "https://github.com/acme/web/settings" }, "url must look like"},
		"URLWithQuery":     {func(p *parameters) { p.URL = "https://github.com/acme?tab=x" }, "url must look like"},
		"LongName":         {func(p *parameters) { p.Name = strings.Repeat("n", 256) }, "255"},
		"PaddedName":       {func(p *parameters) { p.Name = "linux " }, "white space: remove it"},
		"TooManyLabels":    {func(p *parameters) { p.Labels = slices.Repeat([]string{"l"}, 101) }, "at most 100"},
		"UnknownMode":      {func(p *parameters) { p.ContainerMode = &v1alpha1.ContainerMode{Type: "dind"} }, `"DinD"`},
		"DurationInDays":   {func(p *parameters) { p.DrainTimeout = "2d" }, "such as 90s, 10m or 1h30m"},
		"BadScheduleTime": {func(p *parameters) {
			p.Schedules = []v1alpha1.Schedule{{Start: "9am", End: "17:00", MinRunners: ptr.To[int32](1)}}
		}, `start must be a time from "00:00"`},
	} {
		s := h.ScaleSet("linux")
		tc.edit(&s.Spec.ForProvider)
		refuses(name, tc.fix, h.Client.Create(t.Context(), s, client.DryRunAll))
	}

	plain := h.ProviderConfig()
	plain.Name, plain.Spec.AllowHTTP = "plain", false
	refuses("PlainHTTP", "set allowHTTP: true", h.Client.Create(t.Context(), plain))
	homeless := h.ClusterProviderConfig()
	homeless.Name, homeless.Spec.Credentials.SecretRef.Namespace = h.Namespace+"-homeless", ""
	refuses("SecretWithoutNamespace", "name the Secret's namespace", h.Client.Create(t.Context(), homeless))

	s, pc := h.ClusterScaleSet("linux"), h.ProviderConfig()
	h.Create(s)
	for name, tc := range map[string]struct {
		object client.Object
		patch  string
		fix    string
	}{
		"AddedURL":        {s, `{"forProvider":{"url":"https://github.com/acme"}}`, "create a new ScaleSet for the other URL"},
		"RunnerNamespace": {s, `{"forProvider":{"runnerNamespace":"other"}}`, "create a new ScaleSet for the other namespace"},
		"ConfigURL":       {pc, `{"url":"https://github.com/acme"}`, "create a new provider config"},
	} {
		refuses(name, tc.fix, h.Client.Patch(t.Context(), tc.object, client.RawPatch("application/merge-patch+json", []byte(`{"spec":`+tc.patch+`}`))))
	}
}

// TestBadInputIsNamedAndHeals breaks one thing, and then repairs only that.
func TestBadInputIsNamedAndHeals(t *testing.T) {
	t.Parallel()
	type breakage func(*harness.Test, *v1alpha1.ScaleSet) (repair func())
	spec := func(edit func(*v1alpha1.ScaleSetParameters)) breakage {
		return func(h *harness.Test, s *v1alpha1.ScaleSet) func() {
			edit(&s.Spec.ForProvider)
			return func() { h.Update(s, func() { s.Spec.ForProvider = v1alpha1.ScaleSetParameters{} }) }
		}
	}
	template := func(text string) breakage {
		return spec(func(p *v1alpha1.ScaleSetParameters) { p.Template = rawJSON(text) })
	}
	credential := func(data map[string][]byte) breakage {
		return func(h *harness.Test, _ *v1alpha1.ScaleSet) func() {
			secret := h.Secret()
			h.Update(secret, func() { secret.Data = data })
			return func() { h.Update(secret, func() { secret.Data = h.Secret().Data }) }
		}
	}
	cases := map[string]struct {
		breakage breakage
		reason   xpv2.ConditionReason
		saying   string
	}{
		"MissingConfig": {func(h *harness.Test, _ *v1alpha1.ScaleSet) func() {
			h.Delete(h.ProviderConfig())
			return func() { h.Create(h.ProviderConfig()) }
		}, v1alpha1.ReasonProviderConfigNotFound, "correct spec.providerConfigRef"},
		"MissingSecret": {func(h *harness.Test, _ *v1alpha1.ScaleSet) func() {
			h.Delete(h.Secret())
			return func() { h.Create(h.Secret()) }
		}, v1alpha1.ReasonSecretNotFound, "spec.credentials.secretRef"},
		"RejectedToken": {credential(map[string][]byte{harness.TokenKey: []byte("ghp_revoked")}), v1alpha1.ReasonCredentialsRejected, "401"},
		"UnknownGroup": {func(h *harness.Test, s *v1alpha1.ScaleSet) func() {
			s.Spec.ForProvider.RunnerGroup = "gpu"
			return func() { h.GitHub.AddGroup(h.Scope, "gpu") }
		}, v1alpha1.ReasonRunnerGroupNotFound, `"gpu"`},
		"TakenSecretName": {func(h *harness.Test, s *v1alpha1.ScaleSet) func() {
			s.Spec.WriteConnectionSecretToReference = &xpv2.LocalSecretReference{Name: "mine"}
			mine := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: h.Namespace, Name: "mine"}}
			h.Create(mine)
			return func() { h.Delete(mine) }
		}, v1alpha1.ReasonChildConflict, "mine exists"},
		"MisspeltField": {template(`{"spec":{"containers":[{"name":"runner","imgae":"x"}]}}`), v1alpha1.ReasonInvalidTemplate, `"spec.containers[0].imgae"`},
		"MisspeltListenerField": {spec(func(p *v1alpha1.ScaleSetParameters) {
			p.Listener = v1alpha1.ListenerSettings{Mode: v1alpha1.ListenerDedicated, Template: rawJSON(`{"spec":{"tolerashuns":[]}}`)}
		}), v1alpha1.ReasonInvalidTemplate, `"spec.tolerashuns"`},
		"HugeTemplate": {template(fmt.Sprintf(`{"spec":{"containers":[{"name":"runner","args":[%q]}]}}`, strings.Repeat("x", 300<<10))),
			v1alpha1.ReasonInvalidTemplate, "the limit is 256 KiB"},
		"InvalidPod": {template(`{"spec":{"containers":[{"name":"runner","volumeMounts":[{"name":"cache","mountPath":"/c"}]}]}}`), v1alpha1.ReasonPodRefused, `Not found: "cache"`},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := env.Test(t, harness.SiteOptions{})
			s := h.ScaleSet("linux")
			repair := tc.breakage(h, s)
			h.Create(s)
			h.Eventually("the status names the cause", func(ctx context.Context) error {
				return errors.Join(h.Refresh(ctx, s), harness.Equal(string(tc.reason), s.Status.AtProvider.Reason))
			})
			if got := s.Status.AtProvider.Message; !strings.Contains(got, tc.saying) {
				t.Errorf("want a message that says %q, got %q", tc.saying, got)
			}
			if tc.reason != v1alpha1.ReasonChildConflict { // Jobs run without the connection Secret.
				h.WaitFor(s, harness.False(xpv2.TypeReady, tc.reason).Saying(tc.saying))
			}
			repair()
			h.WaitReady(s)
			h.RunJobs(1, "linux")
		})
	}
}

func TestMissingNamespacesAreNamedAndHeal(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	s := h.ClusterScaleSet("linux")
	s.Spec.ForProvider.RunnerNamespace, s.Spec.ForProvider.Listener.Namespace = h.Namespace+"-runners", h.Namespace+"-listeners"
	h.Create(s)
	for _, missing := range [][2]string{{"runners", "runnerNamespace"}, {"listeners", "listener.namespace"}} {
		h.WaitFor(s, harness.False(xpv2.TypeReady, v1alpha1.ReasonNamespaceNotFound).Saying(missing[1]))
		h.Must(harness.Equal(0, h.GitHub.Ledger().Sets.Created))
		h.NewNamespace(missing[0])
	}
	h.WaitReady(s)
	h.RunJobs(1, "linux")
}

func TestRefusedEditLeavesTheOldSpecInForce(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	s := h.ScaleSet("linux")
	h.Create(s)
	h.WaitReady(s)
	h.Update(s, func() { s.Spec.ForProvider.Template = rawJSON(`{"spec":{"nodeSelecter":{}}}`) })
	h.WaitFor(s, harness.False(xpv2.TypeSynced, "").Saying("nodeSelecter"), harness.True(xpv2.TypeReady))
	h.RunJobs(1, "linux")

	elsewhere := h.ProviderConfig()
	elsewhere.Name, elsewhere.Spec.URL = "elsewhere", h.URL()+"/web"
	h.Create(elsewhere)
	h.Update(s, func() { s.Spec.ForProvider.Template, s.Spec.ProviderConfigReference.Name = nil, elsewhere.Name })
	h.WaitFor(s, harness.False(xpv2.TypeSynced, "").Saying("cannot move"),
		harness.False(v1alpha1.TypeGitHubSynced, v1alpha1.ReasonScopeChanged))
	h.RunJobs(1, "linux")
	h.Delete(s)
	h.WaitNothingLeft()
}

// TestInputAsPeopleWriteIt runs a job for each way to spell a scope and a credential.
func TestInputAsPeopleWriteIt(t *testing.T) {
	t.Parallel()
	app := func(id func(githubsim.App) string, key func(githubsim.App) string, end string) func(*harness.Test) map[string]string {
		return func(h *harness.Test) map[string]string {
			a, err := h.GitHub.NewApp()
			h.Must(err)
			return map[string]string{
				"github_app_id": id(a) + end, "github_app_installation_id": strconv.FormatInt(a.InstallationID, 10) + end,
				"github_app_private_key": strings.ReplaceAll(key(a), "\n", end),
			}
		}
	}
	token := func(h *harness.Test) map[string]string { return map[string]string{harness.TokenKey: h.Token + "\r\n"} }
	cases := map[string]struct {
		scope, path string
		credential  func(*harness.Test) map[string]string
		acquire     bool
	}{
		"OrganisationSettingsURL": {"acme", "/orgs/ACME/", token, false},
		"CloneURL":                {"acme/web", "/Acme/web.git", app(func(a githubsim.App) string { return a.ClientID }, githubsim.App.PKCS8, "\r\n"), false},
		"EnterpriseServer":        {"enterprises/big", "/Enterprises/big/", token, true},
		"AppID":                   {"acme", "/acme", app(func(a githubsim.App) string { return strconv.FormatInt(a.ID, 10) }, githubsim.App.PKCS1, "\n"), true},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := env.Test(t, harness.SiteOptions{Scope: tc.scope, Simulator: githubsim.Options{RequireAcquire: tc.acquire, ByteOrderMark: true}})
			secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: h.Namespace, Name: "typed"}, StringData: tc.credential(h)}
			server := h.ProviderConfig()
			server.Name, server.Spec.URL, server.Spec.Credentials.SecretRef.Name = "server", h.GitHub.URL()+"/", secret.Name
			s := h.ScaleSet("linux")
			s.Spec.ProviderConfigReference.Name, s.Spec.ForProvider.URL = server.Name, h.GitHub.URL()+tc.path
			h.Create(secret, server, s)
			h.WaitReady(s)
			h.Must(harness.Equal(h.URL(), s.Status.AtProvider.URL))
			h.RunJobs(2, "linux")
		})
	}
}

func TestUsersTextStaysText(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	const name, label, group = `C# & C++ 100% (größer)`, `a&b=c;d/../?`, `R&D #1 +50%`
	h.GitHub.AddGroup(h.Scope, group)
	// A query that lost its escaping would find this one.
	_, err := h.GitHub.AddScaleSet(h.Scope, group, "C")
	h.Must(err)
	s := h.ScaleSet("odd")
	s.Spec.ForProvider.Name, s.Spec.ForProvider.Labels, s.Spec.ForProvider.RunnerGroup = name, []string{label}, group
	h.Create(s)
	h.WaitReady(s)
	remote := onGitHub(h, s)
	h.Must(harness.Equal([]any{name, group, []string{name, label}}, []any{remote.Name, remote.Group, remote.Labels}))
	h.RunJobs(1, label)
}

func TestLabelsThatTheServerDropsAreNamed(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{Simulator: githubsim.Options{DropExtraLabels: true}})
	s := h.ScaleSet("linux")
	s.Spec.ForProvider.Labels = []string{"x64"}
	h.Create(s)
	h.WaitFor(s, harness.False(xpv2.TypeSynced, "").Saying("remove spec.forProvider.labels"))
	h.RunJobs(1, "linux")
}

// Argo CD calls an object OutOfSync if a value in Git is missing from it, or is spelt differently.
func TestTheSpecStaysAsItWasWritten(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	objects, err := cluster.Parse(fmt.Sprintf(`
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ScaleSet
metadata: {namespace: %s, name: linux}
spec:
  providerConfigRef: {kind: ProviderConfig, name: %s}
  forProvider:
    labels: []
    spareRunnersPercent: 0
    resourceMeta: {runnerSet: {labels: {}}}
    containerMode: {type: DinD, dind: {resources: {limits: {cpu: "0.5", memory: 1024Mi}}}}`,
		h.Namespace, h.ProviderConfig().Name))
	h.Must(err)
	s := objects[0]
	h.Create(s)
	written, _, _ := unstructured.NestedMap(s.Object, "spec", "forProvider")
	h.WaitReady(s)
	stored, _, _ := unstructured.NestedMap(s.Object, "spec", "forProvider")
	h.Must(harness.Equal(written, stored))
}
