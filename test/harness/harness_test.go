package harness_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/harness"
)

var env *harness.Env

func TestMain(m *testing.M) {
	os.Exit(harness.Main(m, &env, harness.Options{Crossplane: true, NoProvider: true, Withhold: []string{cluster.InstallRights}}))
}

func asProvider(t *testing.T, h *harness.Test) client.Client {
	t.Helper()
	cfg, err := h.ServiceAccountConfig(t.Context(), cluster.SystemNamespace, cluster.ProviderServiceAccount)
	h.Must(err)
	cfg.UserAgent = "provider"
	kube, err := h.NewClient(cfg)
	h.Must(err)
	return kube
}

func TestRights(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	provider := asProvider(t, h)
	h.Must(provider.List(t.Context(), &v1alpha1.RunnerSetList{}))
	listPods := func(ctx context.Context) error { return provider.List(ctx, &corev1.PodList{}) }
	if err := listPods(t.Context()); !apierrors.IsForbidden(err) {
		t.Fatalf("Crossplane gives no right to pods: want Forbidden, got %v", err)
	}
	h.Must(h.Grant(t.Context(), cluster.InstallRights))
	h.Eventually("the right to pods", listPods)
}

func TestLeftovers(t *testing.T) {
	t.Parallel()
	h, other := env.Test(t, harness.SiteOptions{}), env.Test(t, harness.SiteOptions{})
	h.Must(h.Leftovers(t.Context()))

	set := h.ClusterScaleSet("linux")
	h.Create(set)
	stray := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: cluster.SystemNamespace, Name: set.Name, Labels: map[string]string{"set": string(set.UID)}}}
	h.Must(asProvider(t, h).Create(t.Context(), stray))
	h.Delete(set)
	id, err := h.GitHub.AddScaleSet(h.Scope, "", "linux")
	h.Must(err)

	want := []string{"Secret crossplane-system/" + stray.Name + " is left (finalizers [])", `scale set "linux" is left on GitHub (session "")`}
	h.Eventually("the strays to be named", func(ctx context.Context) error {
		return harness.Equal(want, strings.Split(fmt.Sprint(h.Leftovers(ctx)), "\n"))
	})
	if dump := h.Dump(t.Context()); !strings.Contains(dump, stray.Name) {
		t.Errorf("the dump lacks Secret %s:\n%s", stray.Name, dump)
	}
	other.Must(other.Leftovers(t.Context()))

	h.Delete(stray)
	h.GitHub.DeleteScaleSet(id)
	h.Must(h.Leftovers(t.Context()))
}

func TestClaimIsComposed(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	claim, err := cluster.Parse(`{apiVersion: platform.gha.crossplane.io/v1alpha1, kind: RunnerScaleSetClaim, metadata: {name: linux}, spec: {}}`)
	h.Must(err)
	claim[0].SetNamespace(h.Namespace)
	h.Must(h.Apply(t.Context(), claim...))
	h.Eventually("a composite and its ScaleSet", func(ctx context.Context) error {
		objects, err := h.Objects(ctx)
		if err != nil {
			return err
		}
		kinds := map[string]int{}
		for _, o := range objects {
			kinds[o.GetKind()]++
		}
		return harness.Equal([]int{1, 1}, []int{kinds["XRunnerScaleSet"], kinds["ScaleSet"]})
	})
	h.Delete(claim[0], client.PropagationPolicy(metav1.DeletePropagationForeground))
	h.WaitNothingLeft()
}
