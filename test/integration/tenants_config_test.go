package integration

import (
	"context"
	"fmt"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

func TestTenantIsHeldToTheSharedConfigsLimits(t *testing.T) {
	u := newTenant(t)
	ns := u.Namespace
	u.GitHub.AddGroup(u.Scope, "teams")
	u.GitHub.AddGroup(u.Scope, "release")
	u.NewNamespace("b")
	u.share(`limits: {namespaces: ["` + ns + `", "` + ns + `-*b"], runnerGroups: [teams], containerModes: [None, KubernetesNoVolume], requireNamespacePrefix: true}`)
	elsewhere := githubsim.New(t, githubsim.Options{})
	allowed := `name: ` + ns + `-linux, runnerGroup: teams`

	for i, tc := range []struct{ forProvider, saying string }{
		{`name: ` + ns, `"Default" is not in limits.runnerGroups`},
		{`name: ` + ns + `, runnerGroup: release`, `"release" is not in limits.runnerGroups`},
		{allowed + `, containerMode: {type: DinD}`, "DinD is not in limits.containerModes"},
		{`name: linux, runnerGroup: teams`, `change "linux" to "` + ns + `-linux"`},
		{allowed + `, labels: [x64]`, `change "x64"`},
		{allowed + `, labels: [` + ns + `-b-linux]`, "starts with the name of another namespace"},
		{allowed + `, url: "` + u.GitHub.ConfigURL("acme-2") + `"`, "is outside"},
		{allowed + `, url: "` + elsewhere.ConfigURL(u.Scope) + `"`, "is outside"},
		{allowed + `, listener: {mode: Dedicated}`, "would copy the credential"},
		{allowed + `, containerMode: {type: KubernetesNoVolume, extraRoleRules: [{apiGroups: [apps], resources: [deployments], verbs: [create]}]}`, "allowedRoleRules"},
	} {
		s := u.ask(fmt.Sprint("refused-", i), `{`+tc.forProvider+`}`)
		u.WaitFor(s, harness.False(xpv2.TypeReady, v1alpha1.ReasonNotAllowed).Saying(tc.saying))
		u.Must(harness.Equal(nil, listed(s)))
	}
	outsider := u.tenant(u.NewNamespace("c"))
	s := outsider.ask(outsider.namespace, `runnerGroup: teams`)
	u.WaitFor(s, harness.False(xpv2.TypeReady, v1alpha1.ReasonNotAllowed).Saying("limits.namespaces"))
	u.Must(harness.Equal([]int{0, 0}, []int{len(u.GitHub.Ledger().Calls), len(elsewhere.Ledger().Calls)}))

	// What is refused at creation is refused as an edit.
	s = u.ask("allowed", `{`+allowed+`, labels: ["`+ns+`-100%b-no-namespace"]}`)
	u.WaitReady(s)
	unchanged := u.untouched(onGitHub(u.Test, s).ID)
	u.patch(s, `spec: {forProvider: {runnerGroup: release, labels: [x64]}}`)
	u.waitRefused(s, v1alpha1.ReasonNotAllowed, "limits.runnerGroups")
	u.RunJobs(1, ns+"-linux")
	u.Must(unchanged(t.Context()))
}

func TestTighterLimitStopsNewJobsAndEndsNone(t *testing.T) {
	t.Parallel()
	for limit, value := range map[string]string{"namespaces": "[other]", "runnerGroups": "[other]", "containerModes": "[DinD]", "requireNamespacePrefix": "true"} {
		t.Run(limit, func(t *testing.T) {
			u := newTenant(t)
			s := u.ask("linux", `minRunners: 1`)
			held := u.HoldJobs(1, "linux")[0]
			u.WaitRunnerPods(2)

			u.share(`limits: {` + limit + `: ` + value + `}`)
			u.WaitFor(s, harness.False(xpv2.TypeReady, v1alpha1.ReasonNotAllowed).Saying("limits."+limit))
			u.WaitRunnerPods(1)
			u.Eventually("the session's end", func(context.Context) error { return harness.Equal(0, u.GitHub.Ledger().Sessions.Live) })
			u.WaitJobs(githubsim.JobRunning, held)

			// The tenant can still clean up.
			u.GitHub.Finish(held)
			u.remove(s)
			u.WaitNothingLeft()
		})
	}
}

func TestTenantCannotStepOutsideItsNamespace(t *testing.T) {
	h := newSpecTest(t, harness.SiteOptions{})
	u := h.tenant(h.NewNamespace("b"))
	if err := u.kube.Create(t.Context(), h.ClusterScaleSet("linux")); !kerrors.IsForbidden(err) {
		t.Errorf("creating a cluster-scoped ScaleSet: got %v, want Forbidden", err)
	}

	// The Site's ProviderConfig is in the other namespace.
	s := u.ask("linux", `{}`, func(s *v1alpha1.ScaleSet) { s.Spec.ProviderConfigReference = h.ConfigRef() })
	h.WaitFor(s, harness.False(xpv2.TypeReady, v1alpha1.ReasonProviderConfigNotFound))
	for field, patch := range map[string]string{
		"spec.forProvider.proxy":                    `{"forProvider": {"proxy": {}}}`,
		"spec.forProvider.caBundle":                 `{"forProvider": {"caBundle": {}}}`,
		"spec.forProvider.runnerNamespace":          `{"forProvider": {"runnerNamespace": "a"}}`,
		"spec.writeConnectionSecretToRef.namespace": `{"writeConnectionSecretToRef": {"name": "a", "namespace": "a"}}`,
		"spec.forProvider.listener.namespace":       `{"forProvider": {"listener": {"namespace": "a"}}}`,
	} {
		err := u.kube.Patch(t.Context(), s, client.RawPatch(types.MergePatchType, []byte(`{"spec": `+patch+`}`)), client.FieldValidation(metav1.FieldValidationStrict))
		if err == nil || !strings.Contains(err.Error(), "unknown field") || !strings.Contains(err.Error(), field) {
			t.Errorf("%s: got %v, want an unknown field", patch, err)
		}
	}

	// Nor does the right to write a ProviderConfig reach another namespace's Secrets.
	config := h.ProviderConfig()
	config.Namespace, config.Spec.Credentials.SecretRef.Namespace = u.namespace, h.Namespace
	h.Must(h.tenant(u.namespace, "providerconfigs").kube.Create(t.Context(), config))
	h.WaitFor(s, harness.False(xpv2.TypeReady, v1alpha1.ReasonNotAllowed).Saying("reads only its own namespace"))
	h.Must(harness.Equal(0, len(h.GitHub.Ledger().Calls)))
}

func TestSharedCredentialsNeverReachATenantsNamespace(t *testing.T) {
	u := newTenant(t)
	u.guardSharedToken()
	p, login := u.proxied()
	u.share(`proxy: {http: ` + login + `}`)

	// A dedicated listener on the tenant's own config is no way in: neither by keeping it, nor in the moment of giving it up.
	s := u.ask("linux", `listener: {mode: Dedicated}`, func(s *v1alpha1.ScaleSet) {
		s.Spec.ProviderConfigReference, s.Spec.WriteConnectionSecretToReference = u.ConfigRef(), &xpv2.LocalSecretReference{Name: "details"}
	})
	u.WaitReady(s)
	u.patch(s, `spec: {providerConfigRef: {kind: ClusterProviderConfig}}`)
	u.waitRefused(s, v1alpha1.ReasonNotAllowed, "would copy the credential")
	u.RunJobs(1, "linux")
	u.patch(s, `spec: {forProvider: {listener: {mode: Embedded}}}`)
	u.WaitGone(&appsv1.Deployment{ObjectMeta: childMeta(u.Test, s, "-listener")})
	u.WaitGone(&corev1.Secret{ObjectMeta: childMeta(u.Test, s, "-listener")})
	u.WaitReady(s)

	pod := u.busyPod(u.HoldJobs(1, "linux")[0])
	u.Must(harness.Equal(p.URL().String(), u.secretVariable(pod.Spec.Containers[0], "http_proxy")))
}

// The provider creates pods as itself, so the namespace's own admission rules are what bounds a template.
func TestPodSecurityBindsATenantsTemplate(t *testing.T) {
	u := newTenant(t)
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: u.Namespace}}
	u.Update(namespace, func() { namespace.Labels["pod-security.kubernetes.io/enforce"] = "baseline" })
	s := u.ask("linux", `containerMode: {type: DinD}`)
	u.WaitFor(s, harness.False(xpv2.TypeReady, v1alpha1.ReasonPodRefused).Saying("privileged"))
	u.patch(s, `spec: {forProvider: {containerMode: null}}`)
	u.WaitReady(s)
	u.RunJobs(1, "linux")
}
