package configuration_test

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

// A team is a user who holds rights on claims and composites in one namespace, and no other right.
type team struct {
	*harness.Test
	t         *testing.T
	kind      string
	namespace string
	kube      client.Client
}

// TestTenants has a cluster of its own, since these tests need the provider.
func TestTenants(t *testing.T) {
	t.Parallel()
	env := harness.New(t, harness.Options{Crossplane: true})
	for name, test := range map[string]func(team){
		"Limits": limitsReachTheTeam, "Credential": credentialStaysOutOfReach, "Identity": othersScaleSetsStayTheirs,
	} {
		for _, kind := range []string{claimKind, compositeKind} {
			t.Run(name+"/"+kind, func(t *testing.T) {
				t.Parallel()
				h := env.Test(t, harness.SiteOptions{})
				// The Site's own namespace holds a copy of the token.
				test(team{Test: h, t: t, kind: kind}.in("a"))
			})
		}
	}
	t.Run("Plugin", func(t *testing.T) {
		t.Parallel()
		pluginServesATenant(team{Test: env.Test(t, harness.SiteOptions{}), t: t, kind: claimKind}.in("a"))
	})
}

// in returns the team of a new namespace.
func (u team) in(suffix string) team {
	var err error
	u.namespace = u.NewNamespace(suffix)
	u.kube, err = u.ClientWith(u.t.Context(), u.namespace, rbacv1.PolicyRule{
		APIGroups: []string{"platform.gha.crossplane.io"}, Resources: []string{"runnerscalesetclaims", "runnerscalesets"}, Verbs: []string{rbacv1.VerbAll},
	})
	u.Must(err)
	return u
}

func (u team) limit(limits v1alpha1.Limits) {
	c := u.ClusterProviderConfig()
	u.Update(c, func() { c.Spec.Limits = limits })
}

// ask creates a claim or composite that uses the shared config.
func (u team) ask(name, spec string, annotations map[string]string) *unstructured.Unstructured {
	u.t.Helper()
	o := subject{kind: u.kind, namespace: u.namespace}.object(parse(u.t, `{providerConfigRef: {name: `+u.Namespace+`}, `+spec+`}`))
	o.SetName(name)
	o.SetAnnotations(annotations)
	u.Must(u.kube.Create(u.t.Context(), o))
	return o
}

// waitTold waits until the team itself can read the reason.
func (u team) waitTold(o *unstructured.Unstructured, reason xpv2.ConditionReason, saying string) {
	u.t.Helper()
	u.Eventually(string(reason), func(ctx context.Context) error {
		if err := u.kube.Get(ctx, client.ObjectKeyFromObject(o), o); err != nil {
			return err
		}
		got, message, ready := valueAt(o, "status.reason"), fmt.Sprint(valueAt(o, "status.message")), valueAt(o, "condition Ready") == "True"
		if got != string(reason) || !strings.Contains(message, saying) || ready != (reason == xpv2.ReasonAvailable) {
			return fmt.Errorf("the reason is %v, Ready is %t and the message is %q; want it to say %q", got, ready, message, saying)
		}
		return nil
	})
}

func limitsReachTheTeam(u team) {
	u.limit(v1alpha1.Limits{
		Namespaces: []string{u.namespace}, RunnerGroups: []string{"Default"}, RequireNamespacePrefix: true,
		ContainerModes: []v1alpha1.ContainerModeType{v1alpha1.ContainerModeNone},
	})
	name, refusals := `name: `+u.namespace, map[*unstructured.Unstructured]string{}
	for spec, saying := range map[string]string{
		name + `, runnerGroup: release`:                         "limits.runnerGroups",
		name + `, containerMode: {type: DinD}`:                  "limits.containerModes",
		name + `, labels: [x64]`:                                "limits.requireNamespacePrefix",
		name + `, url: "` + u.GitHub.ConfigURL("another") + `"`: "is outside",
	} {
		refusals[u.ask(fmt.Sprint("refused-", len(refusals)), spec, nil)] = saying
	}
	outsider := u.in("b")
	outsider.waitTold(outsider.ask(outsider.namespace, ``, nil), v1alpha1.ReasonNotAllowed, "limits.namespaces")
	for o, saying := range refusals {
		u.waitTold(o, v1alpha1.ReasonNotAllowed, saying)
	}
	u.Must(harness.Equal(0, len(u.GitHub.Ledger().Calls)))
}

func credentialStaysOutOfReach(u team) {
	set := u.ScaleSet("linux")
	set.Namespace = u.namespace
	if err := u.kube.Create(u.t.Context(), set); !kerrors.IsForbidden(err) {
		u.t.Errorf("creating a ScaleSet: got %v, want Forbidden", err)
	}
	o := u.ask("linux", `listener: {mode: Dedicated}, writeConnectionSecretToRef: {name: details}`, nil)
	if u.kind == compositeKind {
		u.waitTold(o, v1alpha1.ReasonNotAllowed, "would copy the credential")
	} else {
		u.waitTold(o, xpv2.ReasonAvailable, "")
		u.HoldJobs(1, "linux")
		u.Must(harness.Equal(u.namespace, u.WaitRunnerPods(1)[0].Namespace))
		details := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: u.namespace, Name: "details"}}
		u.Eventually("the connection details", func(ctx context.Context) error { return u.Refresh(ctx, details) })
		u.Must(harness.Equal(cluster.SystemNamespace, string(details.Data["listenerNamespace"])))
	}
	var secrets corev1.SecretList
	u.Must(u.Client.List(u.t.Context(), &secrets, client.InNamespace(u.namespace)))
	for _, secret := range secrets.Items {
		for key, value := range secret.Data {
			if strings.Contains(string(value), u.Token) {
				u.t.Errorf("key %s of Secret %s holds the shared token", key, secret.Name)
			}
		}
	}
}

func othersScaleSetsStayTheirs(u team) {
	u.limit(v1alpha1.Limits{ForbidAdoption: true})
	outside, err := u.GitHub.AddScaleSet(u.Scope, "", "outside")
	u.Must(err)
	holder := u.in("b")
	holder.waitTold(holder.ask("linux", ``, nil), xpv2.ReasonAvailable, "")

	rival, adopter := u.ask("linux", ``, nil), u.ask("outside", ``, nil)
	importer := u.ask("importer", ``, map[string]string{"crossplane.io/external-name": strconv.Itoa(outside)})
	u.waitTold(rival, v1alpha1.ReasonScaleSetConflict, "choose another name")
	u.waitTold(adopter, v1alpha1.ReasonNotAllowed, "limits.forbidAdoption")
	u.waitTold(importer, xpv2.ReasonAvailable, "") // It has a scale set of its own.
	u.Must(harness.Equal(githubsim.SetCounts{Created: 3, Live: 3}, u.GitHub.Ledger().Sets))
	if left, _ := u.GitHub.ScaleSet(outside); left.Name != "outside" || left.Deleted || left.SessionsOpened > 0 {
		u.t.Errorf("the scale set from outside was touched: %+v", left)
	}
	u.HoldJobs(1, "linux")
	u.Must(harness.Equal(holder.namespace, u.WaitRunnerPods(1)[0].Namespace))
}
