// Package view gives the controllers one view of a ScaleSet of either scope.
package view

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cluster "github.com/provider-gha/provider-gha/apis/cluster/v1alpha1"
	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/kube/managedkind"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
)

// A ScaleSet is a view of either kind. Its pointers lead into Object.
type ScaleSet struct {
	Object resource.Managed
	GVK    schema.GroupVersionKind

	Spec     *v1alpha1.CommonParameters
	Listener *v1alpha1.ListenerSettings
	Refs     *[]v1alpha1.ResourceRef
	Status   *xpv2.ManagedResourceStatus
	Observed *v1alpha1.ScaleSetObservation

	RunnerNamespace string
	// ListenerNamespace is empty where the provider's own is meant.
	ListenerNamespace string
	// Connection is the connection Secret, if one is wanted.
	Connection *client.ObjectKey
	// RefersToGroup is true if a reference or a selector names a RunnerGroup.
	RefersToGroup bool
}

// Of returns the view of o, which must be a ScaleSet.
func Of(o client.Object) *ScaleSet {
	switch o := o.(type) {
	case *v1alpha1.ScaleSet:
		p := &o.Spec.ForProvider
		s := &ScaleSet{
			Object: o, GVK: v1alpha1.ScaleSetGroupVersionKind,
			Spec: &p.CommonParameters, Listener: &p.Listener, Refs: &o.Spec.ResourceRefs,
			Status: &o.Status.ManagedResourceStatus, Observed: &o.Status.AtProvider,
			RunnerNamespace: o.Namespace, ListenerNamespace: o.Namespace,
			RefersToGroup: p.RunnerGroupRef != nil || p.RunnerGroupSelector != nil,
		}
		if ref := o.Spec.WriteConnectionSecretToReference; ref != nil {
			s.Connection = &client.ObjectKey{Namespace: o.Namespace, Name: ref.Name}
		}
		return s
	case *cluster.ScaleSet:
		p := &o.Spec.ForProvider
		s := &ScaleSet{
			Object: o, GVK: cluster.ScaleSetGroupVersionKind,
			Spec: &p.CommonParameters, Listener: &p.Listener.ListenerSettings, Refs: &o.Spec.ResourceRefs,
			Status: &o.Status.ManagedResourceStatus, Observed: &o.Status.AtProvider,
			RunnerNamespace: p.RunnerNamespace, ListenerNamespace: p.Listener.Namespace,
			RefersToGroup: p.RunnerGroupRef != nil || p.RunnerGroupSelector != nil,
		}
		if ref := o.Spec.WriteConnectionSecretToReference; ref != nil {
			s.Connection = &client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}
		}
		return s
	}
	panic(fmt.Sprintf("%T is not a ScaleSet", o))
}

// Kinds returns an empty object of each kind of ScaleSet.
func Kinds() []client.Object { return []client.Object{&v1alpha1.ScaleSet{}, &cluster.ScaleSet{}} }

// ManagedKinds returns both kinds, for setting up their controllers.
func ManagedKinds() []managedkind.Kind {
	return []managedkind.Kind{
		{GVK: v1alpha1.ScaleSetGroupVersionKind, Object: &v1alpha1.ScaleSet{}, List: &v1alpha1.ScaleSetList{}},
		{GVK: cluster.ScaleSetGroupVersionKind, Object: &cluster.ScaleSet{}, List: &cluster.ScaleSetList{}},
	}
}

// Read returns the ScaleSet with this key, or nil if there is none. A key without a namespace is cluster-scoped.
func Read(ctx context.Context, kube client.Reader, key client.ObjectKey) (*ScaleSet, error) {
	var o client.Object = &v1alpha1.ScaleSet{}
	if key.Namespace == "" {
		o = &cluster.ScaleSet{}
	}
	if err := kube.Get(ctx, key, o); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return Of(o), nil
}

// Get returns the ScaleSet that ref names, or nil if it is gone.
func Get(ctx context.Context, kube client.Reader, ref v1alpha1.ScaleSetRef) (*ScaleSet, error) {
	s, err := Read(ctx, kube, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name})
	if s == nil || s.Object.GetUID() != ref.UID {
		return nil, err
	}
	return s, nil
}

// UIDIndex is the cache index that WithUID uses.
const UIDIndex = "uid"

// IndexUID fills UIDIndex.
func IndexUID(o client.Object) []string { return []string{string(o.GetUID())} }

// WithUID selects the ScaleSet with this UID.
func WithUID(uid string) client.ListOption { return client.MatchingFields{UIDIndex: uid} }

// RunnerNamespaceIndex is the cache index that WithRunnersIn uses.
const RunnerNamespaceIndex = "runner-namespace"

// IndexRunnerNamespace fills RunnerNamespaceIndex.
func IndexRunnerNamespace(o client.Object) []string { return []string{Of(o).RunnerNamespace} }

// WithRunnersIn selects the ScaleSets whose runners are in a namespace.
func WithRunnersIn(namespace string) client.ListOption {
	return client.MatchingFields{RunnerNamespaceIndex: namespace}
}

// List returns the ScaleSets of both scopes that match the options.
func List(ctx context.Context, kube client.Reader, options ...client.ListOption) ([]*ScaleSet, error) {
	var out []*ScaleSet
	for _, list := range []resource.ManagedList{&v1alpha1.ScaleSetList{}, &cluster.ScaleSetList{}} {
		if err := kube.List(ctx, list, options...); err != nil {
			return nil, fmt.Errorf("cannot list ScaleSets: %w", err)
		}
		for _, o := range list.GetItems() {
			out = append(out, Of(o))
		}
	}
	return out, nil
}

// Ref is how children name s.
func (s *ScaleSet) Ref() v1alpha1.ScaleSetRef {
	return v1alpha1.ScaleSetRef{Namespace: s.Object.GetNamespace(), Name: s.Object.GetName(), UID: s.Object.GetUID()}
}

// Composed reports whether s stands for a claim or a composite, whose author may not be allowed to create pods.
func (s *ScaleSet) Composed() bool {
	name := s.Object.GetName()
	return strings.HasSuffix(name, ".claim") || strings.HasSuffix(name, ".composite")
}

// Base is the start of the names of s's children.
func (s *ScaleSet) Base() names.Base {
	return names.For(s.Object.GetNamespace(), s.Object.GetName(), s.RunnerNamespace)
}

// RunnerSetKey names the RunnerSet of s.
func (s *ScaleSet) RunnerSetKey() client.ObjectKey {
	return client.ObjectKey{Namespace: s.RunnerNamespace, Name: string(s.Base())}
}

// Name is the wanted name on GitHub.
func (s *ScaleSet) Name() string { return cmp.Or(s.Spec.Name, s.Object.GetName()) }

// Group is the name of the wanted runner group.
func (s *ScaleSet) Group() string { return cmp.Or(s.Spec.RunnerGroup, github.DefaultGroup.Name) }

// Labels returns the wanted runs-on labels: the name first, and none twice.
func (s *ScaleSet) Labels() []string {
	labels := []string{s.Name()}
	for _, label := range s.Spec.Labels {
		label = strings.TrimSpace(label)
		if label != "" && !HasLabel(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels
}

// HasLabel reports whether labels include label. Like GitHub, it ignores case.
func HasLabel(labels []string, label string) bool {
	return slices.ContainsFunc(labels, func(have string) bool { return strings.EqualFold(have, label) })
}

// Owner returns a reference to s that neither controls nor blocks.
func (s *ScaleSet) Owner() metav1.OwnerReference {
	return metav1.OwnerReference{
		APIVersion: s.GVK.GroupVersion().String(), Kind: s.GVK.Kind, Name: s.Object.GetName(), UID: s.Object.GetUID(),
	}
}

// DeepCopy returns the view of a copy of the ScaleSet.
func (s *ScaleSet) DeepCopy() *ScaleSet { return Of(s.Object.DeepCopyObject().(client.Object)) }

func (s *ScaleSet) String() string {
	if ns := s.Object.GetNamespace(); ns != "" {
		return fmt.Sprintf("ScaleSet %s/%s", ns, s.Object.GetName())
	}
	return "ScaleSet " + s.Object.GetName()
}
