package children

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/config"
	"github.com/provider-gha/provider-gha/internal/controller/children/desired"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/kube/apply"
	"github.com/provider-gha/provider-gha/internal/podspec/fieldcheck"
	"github.com/provider-gha/provider-gha/internal/scaleset/class"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

// Rights reports which right the provider lacks to run jobs, or nil.
type Rights interface {
	Err(ctx context.Context) error
}

// Namespaces returns a namespace, or nil if there is none of that name. What it returns may be a moment old.
type Namespaces interface {
	Namespace(ctx context.Context, name string) (*corev1.Namespace, error)
}

// An Admitter finds all that is wrong with a ScaleSet's spec, before anything changes on GitHub or in the cluster.
// Both of a ScaleSet's controllers ask it, so that neither acts on a spec which the other refuses.
type Admitter struct {
	Kube, Live client.Reader
	Configs    *config.Resolver
	Rights     Rights
	Fields     *fieldcheck.Checker
	Namespaces Namespaces
	// ProviderNamespace is where the listener of a cluster-scoped ScaleSet goes by default.
	ProviderNamespace string
}

// A Target is the place on GitHub that a ScaleSet's spec leads to.
type Target struct {
	Config   *config.Config
	Settings github.Settings
	// Stale is why Config is the last one that could be read, or nil. A set that is registered carries on with it.
	Stale error
}

// Switches reports whether the spec of s names another provider config than the one that its children use.
func (t *Target) Switches(s *view.ScaleSet) bool {
	applied := s.Observed.ProviderConfigRef
	return applied != nil && *applied != t.Config.Reference()
}

// Resolve follows the spec's provider config and URL.
func (a *Admitter) Resolve(ctx context.Context, s *view.ScaleSet) (*Target, error) {
	if err := a.Rights.Err(ctx); err != nil {
		return nil, err
	}
	cfg, stale := a.Configs.Resolve(ctx, config.RefOf(s.Object))
	if cfg == nil || stale != nil && !s.Observed.Ownership.Held() {
		return nil, stale
	}
	if err := cfg.CheckNamespace(s.RunnerNamespace); err != nil {
		return nil, err
	}
	settings, err := cfg.For(s.Spec.URL)
	if err != nil {
		return nil, err
	}
	if s.OwesCleanup() && s.Observed.URL != settings.Scope.String() {
		return nil, fault.New(v1alpha1.ReasonScopeChanged, "%s leads to %s, but the scale set lives in %s and cannot move: "+
			"restore spec.providerConfigRef, or create a new ScaleSet", cfg.Ref, settings.Scope, s.Observed.URL)
	}
	return &Target{Config: cfg, Settings: settings, Stale: stale}, nil
}

// WantedScope returns the scope that the spec names, without reading a Secret. It is empty if that cannot be told.
func (a *Admitter) WantedScope(ctx context.Context, s *view.ScaleSet) github.Scope {
	scope, err := github.ParseScope(s.Spec.URL)
	if s.Spec.URL == "" {
		scope, err = a.Configs.Scope(ctx, config.RefOf(s.Object))
	}
	if err != nil {
		return github.Scope{}
	}
	return scope
}

// Admit checks the rest of the spec, and returns the children that it calls for.
func (a *Admitter) Admit(ctx context.Context, s *view.ScaleSet, target *Target) (*desired.Children, error) {
	in := desired.Input{Set: s, Config: target.Config, Scope: target.Settings.Scope, ProviderNamespace: a.ProviderNamespace}
	var err error
	if in.Class, err = a.class(ctx, s, target.Config); err != nil {
		return nil, err
	}
	if in.Namespace, err = a.Namespaces.Namespace(ctx, s.RunnerNamespace); err != nil {
		return nil, err
	}
	wanted, err := desired.Build(in)
	if err != nil {
		return nil, err
	}
	if err := a.checkNewLabels(ctx, s, target); err != nil {
		return nil, err
	}
	if s.Observing() {
		wanted.ConnectionOnly()
		return wanted, nil
	}
	owner, err := a.namespaceOwner(ctx, s)
	if err != nil {
		return nil, err
	}
	if err := a.Fields.Check(ctx, s.RunnerNamespace, wanted.UnknownFields); err != nil {
		return nil, err
	}
	if err := a.checkReferences(ctx, s); err != nil {
		return nil, err
	}
	if err := a.checkCacheNeighbours(ctx, s, wanted.RunnerSet); err != nil {
		return nil, err
	}
	wanted.RunnerSet.OwnerReferences = append(wanted.RunnerSet.OwnerReferences, owner)
	return wanted, a.checkListenerNamespace(ctx, s, wanted.Listener)
}

// class returns the class that the spec calls for, or nil.
func (a *Admitter) class(ctx context.Context, s *view.ScaleSet, cfg *config.Config) (*desired.Class, error) {
	rc, err := class.Wanted(ctx, a.Kube, s, cfg)
	if rc == nil {
		return nil, err
	}
	return a.AdmitClass(ctx, rc)
}

// AdmitClass finds what is wrong with a class by itself.
func (a *Admitter) AdmitClass(ctx context.Context, rc *v1alpha1.RunnerClass) (*desired.Class, error) {
	read, err := desired.ReadClass(rc)
	if err != nil {
		return nil, err
	}
	if err := a.Fields.Check(ctx, a.ProviderNamespace, read.UnknownFields); err != nil {
		return nil, desired.ClassFault(rc, err)
	}
	return read, nil
}

// checkNewLabels keeps namespace "team" from taking a label whose prefix belongs to namespace "team-a".
func (a *Admitter) checkNewLabels(ctx context.Context, s *view.ScaleSet, target *Target) error {
	registered := s.Observed.Ownership.Held() && !target.Switches(s)
	for _, label := range s.Labels() {
		if registered && view.HasLabel(s.Observed.Labels, label) {
			continue
		}
		if err := target.Config.CheckPrefixOwner(ctx, a.Live, s.RunnerNamespace, label); err != nil {
			return err
		}
	}
	return nil
}

// namespaceOwner returns the RunnerSet's second owner. With it, a foreground deletion of the ScaleSet only
// drops a reference, where it would otherwise delete the RunnerSet and every busy runner.
func (a *Admitter) namespaceOwner(ctx context.Context, s *view.ScaleSet) (metav1.OwnerReference, error) {
	rs, err := RunnerSet(ctx, a.Kube, s)
	if err != nil {
		return metav1.OwnerReference{}, err
	}
	// A new reference needs the UID as it is now. One that exists is reused, to spare an idle set the read.
	if rs != nil && rs.DeletionTimestamp == nil {
		for _, owner := range rs.OwnerReferences {
			if owner.Kind == "Namespace" && owner.Name == rs.Namespace {
				return owner, nil
			}
		}
	}
	ns, err := a.namespace(ctx, s.RunnerNamespace, "runnerNamespace")
	if err != nil {
		return metav1.OwnerReference{}, err
	}
	return metav1.OwnerReference{APIVersion: "v1", Kind: "Namespace", Name: ns.Name, UID: ns.UID}, nil
}

func (a *Admitter) checkListenerNamespace(ctx context.Context, s *view.ScaleSet, wanted *v1alpha1.Listener) error {
	if wanted.Namespace == s.RunnerNamespace {
		return nil
	}
	existing, err := apply.Cached(ctx, a.Kube, wanted)
	if existing != nil || err != nil {
		return err
	}
	_, err = a.namespace(ctx, wanted.Namespace, "listener.namespace")
	return err
}

func (a *Admitter) namespace(ctx context.Context, name, field string) (*corev1.Namespace, error) {
	ns := &corev1.Namespace{}
	err := a.Live.Get(ctx, client.ObjectKey{Name: name}, ns)
	switch {
	case kerrors.IsNotFound(err):
		return nil, fault.New(v1alpha1.ReasonNamespaceNotFound,
			"namespace %q (spec.forProvider.%s) does not exist: create it", name, field)
	case err != nil:
		return nil, fmt.Errorf("cannot read namespace %q: %w", name, err)
	case ns.DeletionTimestamp != nil:
		return nil, fault.New(v1alpha1.ReasonNamespaceNotFound,
			"namespace %q (spec.forProvider.%s) is being deleted: create it again once it is gone", name, field)
	}
	return ns, nil
}
