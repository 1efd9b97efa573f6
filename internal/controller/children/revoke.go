package children

import (
	"context"
	"fmt"

	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/config"
	"github.com/provider-gha/provider-gha/internal/controller/children/desired"
	"github.com/provider-gha/provider-gha/internal/kube/apply"
	"github.com/provider-gha/provider-gha/internal/kube/object"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

// revokeRules takes from the runners' Role what the config in force no longer allows. It runs whatever state the
// ScaleSet is in, because a tenant can keep all else from being applied: with a pause, a reference that does not
// resolve, or a spec that is refused.
func (r *reconciler) revokeRules(ctx context.Context, s *view.ScaleSet) error {
	applied := s.Observed.ProviderConfigRef
	if applied == nil || r.Admitter.Rights.Err(ctx) != nil {
		return nil
	}
	key := client.ObjectKey{Namespace: s.RunnerNamespace, Name: s.Base().RunnerSupport()}
	identity := apply.Meta(s.Object.GetUID(), key, v1alpha1.Metadata{})
	role, err := apply.Cached(ctx, r.kube, &rbacv1.Role{ObjectMeta: identity})
	if role == nil {
		return err
	}
	// A config that cannot be read is reported when the spec is admitted.
	cfg, _ := r.Admitter.Configs.Resolve(ctx, config.RefIn(s.Object.GetNamespace(), applied))
	if cfg == nil {
		return nil
	}
	allowed := desired.AllowedRules(role.Rules, cfg)
	if !desired.AllowsHooks(cfg) && r.hasLeftHooks(ctx, s) {
		allowed = nil
	}
	if len(allowed) == len(role.Rules) {
		return nil
	}
	// This is an update, so that it also works for a provider that lacks the right to patch.
	role.Rules = allowed
	if err := r.kube.Update(ctx, role); err != nil {
		return fmt.Errorf("cannot take rules that are no longer allowed from %s: %w", object.Describe(role), err)
	}
	return nil
}

// hasLeftHooks reports whether s has left the Kubernetes modes, and no runner of such a mode is left or can start.
func (r *reconciler) hasLeftHooks(ctx context.Context, s *view.ScaleSet) bool {
	rs, _ := RunnerSet(ctx, r.kube, s) // The sync reports one that cannot be read.
	if rs == nil || s.Observed.ContainerMode.UsesHooks() {
		return false
	}
	onTrial := rs.Spec.Rollout != nil && !desired.Trial(s, rs).State.Ended()
	return !onTrial && rs.Status.ObservedGeneration == rs.Generation && rs.Status.Outdated == 0
}
