package desired

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/config"
)

var (
	manageVerbs = []string{"get", "list", "create", "delete"}
	// hookRules are what the container hooks need in both Kubernetes modes.
	hookRules = []rbacv1.PolicyRule{
		{APIGroups: []string{""}, Resources: []string{"pods", "secrets"}, Verbs: manageVerbs},
		{APIGroups: []string{""}, Resources: []string{"pods/exec"}, Verbs: []string{"get", "create"}},
		{APIGroups: []string{""}, Resources: []string{"pods/log"}, Verbs: []string{"get", "list", "watch"}},
	}
	// jobsRule is what they also need in the mode with a work volume.
	jobsRule = rbacv1.PolicyRule{APIGroups: []string{"batch"}, Resources: []string{"jobs"}, Verbs: manageVerbs}
)

func runnerRules(mode v1alpha1.ContainerMode) []rbacv1.PolicyRule {
	rules := slices.Clone(hookRules)
	if mode.Type == v1alpha1.ContainerModeKubernetes {
		rules = append(rules, jobsRule)
	}
	return append(rules, mode.ExtraRoleRules...)
}

// KeepModeRights adds to want the rights in got that runners of an earlier container mode still need.
func KeepModeRights(want, got *rbacv1.Role) {
	if hasRule(got.Rules, jobsRule) && !hasRule(want.Rules, jobsRule) {
		// The rule keeps its place, so that the Role needs no write.
		want.Rules = slices.Insert(want.Rules, len(hookRules), jobsRule)
	}
}

// AllowedRules returns the rules of a runners' Role that the hooks need or that cfg allows.
func AllowedRules(rules []rbacv1.PolicyRule, cfg *config.Config) []rbacv1.PolicyRule {
	builtIn := append(slices.Clone(hookRules), jobsRule)
	return slices.DeleteFunc(slices.Clone(rules), func(rule rbacv1.PolicyRule) bool {
		return !hasRule(builtIn, rule) && cfg.CheckRoleRules([]rbacv1.PolicyRule{rule}) != nil
	})
}

// AllowsHooks reports whether cfg allows a container mode whose runners need a Role.
func AllowsHooks(cfg *config.Config) bool {
	return cfg.CheckContainerMode(v1alpha1.ContainerModeKubernetes) == nil ||
		cfg.CheckContainerMode(v1alpha1.ContainerModeKubernetesNoVolume) == nil
}

func hasRule(rules []rbacv1.PolicyRule, rule rbacv1.PolicyRule) bool {
	return slices.ContainsFunc(rules, func(r rbacv1.PolicyRule) bool { return equality.Semantic.DeepEqual(r, rule) })
}

// binding binds the Role and the ServiceAccount that share its name.
func binding(meta metav1.ObjectMeta) *rbacv1.RoleBinding {
	return &rbacv1.RoleBinding{
		ObjectMeta: meta,
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: meta.Name},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: meta.Namespace, Name: meta.Name}},
	}
}
