package v1alpha1

import (
	"context"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reference"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A RunnerGroupRecord ties a RunnerGroup to a group on GitHub. The external name cannot do that
// alone: anyone who may edit the object can set it, and an id means something in one organisation only.
type RunnerGroupRecord struct {
	// URL is the organisation, normalised.
	// +optional
	URL string `json:"url,omitempty"`
	// Ownership is Created or Adopted if this object manages the group, else Pending or Observed.
	// +optional
	Ownership Ownership `json:"ownership,omitempty"`
	// ID is GitHub's id for the group.
	// +optional
	ID int64 `json:"id,omitempty"`
	// PendingName is the name that a create call asked for, until its outcome is known.
	// +optional
	PendingName string `json:"pendingName,omitempty"`
	// CleanupStartedAt is when deletion stopped waiting for scale sets. Clean-up on GitHub is given up some time after it.
	// +optional
	CleanupStartedAt *metav1.Time `json:"cleanupStartedAt,omitempty"`
}

// A GroupReferent is a RunnerGroup of either scope, as a ScaleSet's reference sees it.
// +kubebuilder:object:generate=false
type GroupReferent interface {
	resource.Managed
	// ObservedName returns the group's name on GitHub, or "" while it is not known to exist.
	ObservedName() string
}

// ObservedName implements GroupReferent.
func (g *RunnerGroup) ObservedName() string { return reference.FromPtrValue(g.Status.AtProvider.Name) }

// GetLastHandledReconcileAt returns the latest crossplane.io/reconcile-requested-at that was acted on.
func (g *RunnerGroup) GetLastHandledReconcileAt() string { return g.Status.LastHandledReconcileAt }

// SetLastHandledReconcileAt records that a crossplane.io/reconcile-requested-at was acted on.
func (g *RunnerGroup) SetLastHandledReconcileAt(token string) {
	g.Status.LastHandledReconcileAt = token
}

// A GroupResolution turns a referenced RunnerGroup into the value of a ScaleSet's runnerGroup.
// +kubebuilder:object:generate=false
type GroupResolution struct {
	// Current is the ScaleSet's runnerGroup so far.
	Current string

	problem error
}

// Extract is a reference.ExtractValueFn. A group that is being deleted keeps its scale sets, but takes no more.
func (r *GroupResolution) Extract(mg resource.Managed) string {
	group, ok := mg.(GroupReferent)
	switch {
	case !ok || group.ObservedName() == "":
		r.problem = fmt.Errorf("RunnerGroup %q is not on GitHub yet: see its conditions if this lasts", mg.GetName())
	case mg.GetDeletionTimestamp() != nil && group.ObservedName() != r.Current:
		r.problem = fmt.Errorf("RunnerGroup %q is being deleted: refer to another, or create it again", mg.GetName())
	default:
		return group.ObservedName()
	}
	return ""
}

// Explain returns the resolver's error, if there is one, in words that say what is awaited.
func (r *GroupResolution) Explain(err error) error {
	if err == nil {
		return nil
	}
	if r.problem != nil {
		err = r.problem
	}
	return fmt.Errorf("cannot fill spec.forProvider.runnerGroup from runnerGroupRef or runnerGroupSelector: %w", err)
}

// ResolveReferences fills runnerGroup from a RunnerGroup in the ScaleSet's own namespace, once that exists on GitHub.
func (s *ScaleSet) ResolveReferences(ctx context.Context, c client.Reader) error {
	p := &s.Spec.ForProvider
	if ref := p.RunnerGroupRef; ref != nil && ref.Namespace != "" && ref.Namespace != s.Namespace {
		return foreignNamespace("runnerGroupRef")
	}
	if selector := p.RunnerGroupSelector; selector != nil && selector.Namespace != "" && selector.Namespace != s.Namespace {
		return foreignNamespace("runnerGroupSelector")
	}
	resolution := GroupResolution{Current: p.RunnerGroup}
	resolved, err := reference.NewAPINamespacedResolver(c, s).Resolve(ctx, reference.NamespacedResolutionRequest{
		CurrentValue: p.RunnerGroup,
		Reference:    p.RunnerGroupRef,
		Selector:     p.RunnerGroupSelector,
		To:           reference.To{Managed: &RunnerGroup{}, List: &RunnerGroupList{}},
		Extract:      resolution.Extract,
		Namespace:    s.Namespace,
	})
	// An optional reference that finds nothing leaves the scale set where it is.
	if err == nil && resolved.ResolvedValue != "" {
		p.RunnerGroup, p.RunnerGroupRef = resolved.ResolvedValue, resolved.ResolvedReference
	}
	return resolution.Explain(err)
}

func foreignNamespace(field string) error {
	return fmt.Errorf("spec.forProvider.%s.namespace names another namespace, which a ScaleSet may not read: remove it, or name the group in runnerGroup", field)
}
