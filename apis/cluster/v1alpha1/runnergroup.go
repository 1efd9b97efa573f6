package v1alpha1

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reference"
	"sigs.k8s.io/controller-runtime/pkg/client"

	namespaced "github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// ObservedName implements namespaced.GroupReferent.
func (g *RunnerGroup) ObservedName() string { return reference.FromPtrValue(g.Status.AtProvider.Name) }

// GetLastHandledReconcileAt returns the latest crossplane.io/reconcile-requested-at that was acted on.
func (g *RunnerGroup) GetLastHandledReconcileAt() string { return g.Status.LastHandledReconcileAt }

// SetLastHandledReconcileAt records that a crossplane.io/reconcile-requested-at was acted on.
func (g *RunnerGroup) SetLastHandledReconcileAt(token string) {
	g.Status.LastHandledReconcileAt = token
}

// ResolveReferences fills runnerGroup from a cluster-scoped RunnerGroup, once that exists on GitHub.
func (s *ScaleSet) ResolveReferences(ctx context.Context, c client.Reader) error {
	p := &s.Spec.ForProvider
	resolution := namespaced.GroupResolution{Current: p.RunnerGroup}
	resolved, err := reference.NewAPIResolver(c, s).Resolve(ctx, reference.ResolutionRequest{
		CurrentValue: p.RunnerGroup,
		Reference:    p.RunnerGroupRef,
		Selector:     p.RunnerGroupSelector,
		To:           reference.To{Managed: &RunnerGroup{}, List: &RunnerGroupList{}},
		Extract:      resolution.Extract,
	})
	// An optional reference that finds nothing leaves the scale set where it is.
	if err == nil && resolved.ResolvedValue != "" {
		p.RunnerGroup, p.RunnerGroupRef = resolved.ResolvedValue, resolved.ResolvedReference
	}
	return resolution.Explain(err)
}
