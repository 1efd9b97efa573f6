package configuration_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	tenantRoles = "cluster/tenants.yaml"

	reading = "get list watch"
	writing = "create update patch delete"
)

// A right is what a user may do with some resources, in a namespace or else in the whole cluster.
// The user must be refused every other verb there.
type right struct{ namespace, group, resources, verbs string }

func (r right) check(ctx context.Context, user string) error {
	var wrong []error
	for resource := range strings.FieldsSeq(r.resources) {
		for verb := range strings.FieldsSeq(reading + " " + writing) {
			asked := authorizationv1.ResourceAttributes{Namespace: r.namespace, Group: r.group, Verb: verb}
			asked.Resource, asked.Subresource, _ = strings.Cut(resource, "/")
			review := &authorizationv1.SubjectAccessReview{}
			review.Spec.User, review.Spec.ResourceAttributes = user, &asked
			if err := local.Client.Create(ctx, review); err != nil {
				return err
			}
			if allowed := review.Status.Allowed; allowed != strings.Contains(r.verbs, verb) {
				wrong = append(wrong, fmt.Errorf("%s %s.%s in %q: allowed is %t", verb, resource, r.group, r.namespace, allowed))
			}
		}
	}
	return errors.Join(wrong...)
}

func TestWhatTheShippedRolesAllow(t *testing.T) {
	t.Parallel()
	const (
		own, other = "roles", "default"

		platform, namespaced, clusterScoped = "platform.gha.crossplane.io", "gha.m.crossplane.io", "gha.crossplane.io"

		claims   = "runnerscalesets runnerscalesetclaims"
		children = "scalesets listeners runnersets runnergroups"
		statuses = "scalesets/status listeners/status runnersets/status runnergroups/status"
	)
	must(t, local.CreateNamespace(t.Context(), own))
	must(t, local.Grant(t.Context(), tenantRoles))

	for user, tc := range map[string]struct {
		inNamespace, everywhere string
		rights                  []right
	}{
		"tenant": {inNamespace: "provider-gha-tenant", everywhere: "provider-gha-classes", rights: []right{
			{own, platform, claims, reading + " " + writing},
			{"", namespaced, "runnerclasses", reading},
			{own, namespaced, children, reading},
			{own, "", "pods events resourcequotas", reading},
			{own, platform, "runnerscalesets/status runnerscalesetclaims/status", ""},
			{own, namespaced, statuses + " providerconfigs", ""},
			{own, "", "secrets configmaps serviceaccounts namespaces pods/exec pods/log", ""},
			{other, platform, claims, ""},
			{other, namespaced, "runnersets", ""},
			{"", platform, "xrunnerscalesets", ""},
			{"", namespaced, "clusterproviderconfigs", ""},
			{"", clusterScoped, "scalesets", ""},
		}},
		"editor": {inNamespace: "edit", rights: []right{
			{own, platform, claims, reading},
			{own, namespaced, "scalesets providerconfigs", reading},
			{own, namespaced, "scalesets/status", ""},
		}},
		"auditor": {everywhere: "view", rights: []right{
			{"", platform, claims + " xrunnerscalesets", reading},
			{"", namespaced, children + " runnerclasses providerconfigs clusterproviderconfigs", reading},
			{"", clusterScoped, "scalesets runnergroups", reading},
			{"", "", "secrets", ""},
		}},
	} {
		subjects := []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: user}}
		if tc.inNamespace != "" {
			must(t, local.Client.Create(t.Context(), &rbacv1.RoleBinding{
				ObjectMeta: metav1.ObjectMeta{Namespace: own, Name: user},
				RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: tc.inNamespace}, Subjects: subjects,
			}))
		}
		if tc.everywhere != "" {
			must(t, local.Client.Create(t.Context(), &rbacv1.ClusterRoleBinding{
				ObjectMeta: metav1.ObjectMeta{Name: user},
				RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: tc.everywhere}, Subjects: subjects,
			}))
		}
		// What is allowed comes first, and shows that the bindings are in force when the refusals are checked.
		for _, r := range tc.rights {
			subject{T: t}.eventually(func(ctx context.Context) error { return r.check(ctx, user) })
		}
	}
}
