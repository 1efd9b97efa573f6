package integration

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp/cmpopts"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	clusterv1alpha1 "github.com/provider-gha/provider-gha/apis/cluster/v1alpha1"
	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

// groupTest adds what the tests of runner groups share.
type groupTest struct{ *harness.Test }

// group returns a RunnerGroup, not yet created, that uses the ProviderConfig.
func (h groupTest) group(name string) *v1alpha1.RunnerGroup {
	g := &v1alpha1.RunnerGroup{ObjectMeta: metav1.ObjectMeta{Namespace: h.Namespace, Name: name}}
	g.Spec.ProviderConfigReference = h.ConfigRef()
	g.Spec.ForProvider.Visibility = new("all")
	return g
}

// tenantGroup is group with the ClusterProviderConfig.
func (h groupTest) tenantGroup(name string) *v1alpha1.RunnerGroup {
	g := h.group(name)
	g.Spec.ProviderConfigReference = h.ClusterConfigRef()
	return g
}

func (h groupTest) clusterGroup(name string) *clusterv1alpha1.RunnerGroup {
	g := &clusterv1alpha1.RunnerGroup{ObjectMeta: metav1.ObjectMeta{Name: h.Namespace + "-" + name}}
	g.Spec.ProviderConfigReference = &xpv2.Reference{Name: h.Namespace}
	g.Spec.ForProvider.Name, g.Spec.ForProvider.Visibility = &name, new("all")
	return g
}

// share lets RunnerGroups use the ClusterProviderConfig, within limits.
func (h groupTest) share(limits v1alpha1.Limits) {
	c := h.ClusterProviderConfig()
	h.Update(c, func() { c.Spec.AllowRunnerGroupManagement, c.Spec.Limits = true, limits })
}

// poll has the provider look at g now, and waits until it has.
func (h groupTest) poll(g *v1alpha1.RunnerGroup) {
	token := rand.Text()
	h.Update(g, func() { meta.AddAnnotations(g, map[string]string{meta.AnnotationKeyReconcileRequestedAt: token}) })
	h.Eventually("the requested pass", func(ctx context.Context) error {
		return errors.Join(h.Refresh(ctx, g), harness.Equal(token, g.Status.LastHandledReconcileAt))
	})
}

// waitGroups waits until GitHub has exactly these groups beside the default one.
func (h groupTest) waitGroups(want ...githubsim.Group) {
	h.Eventually("the groups on GitHub", func(context.Context) error { return h.hasGroups(want...) })
}

func (h groupTest) hasGroups(want ...githubsim.Group) error {
	return harness.Equal(want, h.GitHub.Groups(h.Scope)[1:], cmpopts.EquateEmpty(), cmpopts.SortSlices(func(a, b int64) bool { return a < b }))
}

func (h groupTest) waitExternalName(o resource.Managed, id int) {
	h.Eventually("the external name", func(ctx context.Context) error {
		if err := h.Has(ctx, o, harness.True(xpv2.TypeReady), harness.True(xpv2.TypeSynced)); err != nil {
			return err
		}
		return harness.Equal(strconv.Itoa(id), meta.GetExternalName(o))
	})
}

func (h groupTest) waitRefused(o resource.Managed, reason xpv2.ConditionReason, text string) {
	h.WaitFor(o, harness.False(xpv2.TypeReady, reason).Saying(text), harness.False(xpv2.TypeSynced, xpv2.ReasonReconcileError))
}

func (h groupTest) calls(kinds ...githubsim.Call) int { return countCalls(h.Test, kinds...) }

func (h groupTest) waitSetIn(set, group string) {
	h.Eventually("the scale set's group", func(context.Context) error {
		found, ok := h.GitHub.FindScaleSet(h.Scope, set)
		if !ok {
			return fmt.Errorf("GitHub has no scale set %q", set)
		}
		return harness.Equal(group, found.Group)
	})
}

func observeOnly[T resource.Managed](o T) T {
	o.SetManagementPolicies(xpv2.ManagementPolicies{xpv2.ManagementActionObserve})
	return o
}

func plainGroup(id int, name string) githubsim.Group {
	return githubsim.Group{ID: id, Name: name, Visibility: "all"}
}

func pointers[T any](values ...T) []*T {
	out := make([]*T, len(values))
	for i := range values {
		out[i] = &values[i]
	}
	return out
}
