package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The provider's identity.
const (
	ProviderServiceAccount = "provider-gha"
	UserProvider           = "system:serviceaccount:" + SystemNamespace + ":" + ProviderServiceAccount
)

// The provider's manifests, relative to the root of the checkout.
const (
	ProviderCRDs         = "package/provider/crds"
	InstallRights        = "cluster/install.yaml"
	KubernetesModeRights = "cluster/kubernetes-mode.yaml"
	CacheRights          = "cluster/cache.yaml"
)

// InstallProvider creates the provider's service account with the rights that
// Crossplane would give it for the CRDs in a directory, and grants it the given
// manifests. A later call replaces the roles, as an upgrade does.
func (c *Cluster) InstallProvider(ctx context.Context, crdDir string, manifests ...string) error {
	crds, err := readCRDs(crdDir)
	if err != nil {
		return err
	}
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: SystemNamespace, Name: ProviderServiceAccount}}
	if err := c.Client.Create(ctx, account); client.IgnoreAlreadyExists(err) != nil {
		return err
	}
	// The API server learns of roles and bindings in order, so once the last are in force, these are too.
	if err := c.Grant(ctx, manifests...); err != nil {
		return err
	}
	rules := crossplaneRules(crds)
	subject := rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Namespace: account.Namespace, Name: account.Name}
	if err := c.bind(ctx, metav1.ObjectMeta{Name: "crossplane:provider:provider-gha:system"}, subject, rules); err != nil {
		return err
	}
	return c.awaitRights(ctx, UserProvider, "", rules)
}

// crossplaneRules are those of the system role that Crossplane's RBAC manager
// renders (RenderClusterRoles) for a provider without safe-start.
func crossplaneRules(crds []apiextensionsv1.CustomResourceDefinition) []rbacv1.PolicyRule {
	rules := []rbacv1.PolicyRule{{
		APIGroups: []string{corev1.GroupName, coordinationv1.GroupName},
		Resources: []string{"secrets", "configmaps", "events", "leases"},
		Verbs:     []string{rbacv1.VerbAll},
	}}
	for _, crd := range crds {
		group, plural := []string{crd.Spec.Group}, crd.Spec.Names.Plural
		rules = append(rules,
			rbacv1.PolicyRule{APIGroups: group, Resources: []string{plural, plural + "/status"}, Verbs: []string{"get", "list", "watch", "update", "patch", "create"}},
			rbacv1.PolicyRule{APIGroups: group, Resources: []string{"*/finalizers"}, Verbs: []string{"update"}},
		)
	}
	return rules
}

// Grant applies the RBAC objects of the manifests.
func (c *Cluster) Grant(ctx context.Context, manifests ...string) error {
	objects, err := Read(manifests...)
	if err != nil {
		return err
	}
	return c.Apply(ctx, slices.DeleteFunc(objects, func(u *unstructured.Unstructured) bool {
		return u.GroupVersionKind().Group != rbacv1.GroupName
	})...)
}

// ClientWith returns the client of a new user who holds only the given rules:
// in one namespace, or everywhere if namespace is empty. The rules are in
// force when it returns.
func (c *Cluster) ClientWith(ctx context.Context, namespace string, rules ...rbacv1.PolicyRule) (client.WithWatch, error) {
	user := "user-" + strings.ToLower(rand.Text()[:8])
	subject := rbacv1.Subject{Kind: rbacv1.UserKind, Name: user}
	if err := c.bind(ctx, metav1.ObjectMeta{Namespace: namespace, Name: user}, subject, rules); err != nil {
		return nil, err
	}
	if err := c.awaitRights(ctx, user, namespace, rules); err != nil {
		return nil, err
	}
	cfg := rest.CopyConfig(c.Config)
	cfg.Impersonate.UserName = user
	return c.NewClient(cfg)
}

func (c *Cluster) bind(ctx context.Context, meta metav1.ObjectMeta, subject rbacv1.Subject, rules []rbacv1.PolicyRule) error {
	subjects := []rbacv1.Subject{subject}
	if meta.Namespace == "" {
		return errors.Join(
			c.put(ctx, &rbacv1.ClusterRole{ObjectMeta: meta, Rules: rules}),
			c.put(ctx, &rbacv1.ClusterRoleBinding{ObjectMeta: meta, Subjects: subjects, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: meta.Name}}),
		)
	}
	return errors.Join(
		c.put(ctx, &rbacv1.Role{ObjectMeta: meta, Rules: rules}),
		c.put(ctx, &rbacv1.RoleBinding{ObjectMeta: meta, Subjects: subjects, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: meta.Name}}),
	)
}

// awaitRights waits for the authorizer's cache to show a role and its binding.
// A role arrives whole, so one of its rights stands for all.
func (c *Cluster) awaitRights(ctx context.Context, user, namespace string, rules []rbacv1.PolicyRule) error {
	if len(rules) == 0 || len(rules[0].Resources) == 0 {
		return nil
	}
	want := &authorizationv1.ResourceAttributes{Namespace: namespace, Verb: rules[0].Verbs[0], Group: rules[0].APIGroups[0]}
	want.Resource, want.Subresource, _ = strings.Cut(rules[0].Resources[0], "/")
	if names := rules[0].ResourceNames; len(names) > 0 {
		want.Name = names[0]
	}
	return Poll(ctx, startTimeout, func(ctx context.Context) error {
		review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{User: user, ResourceAttributes: want}}
		if err := c.Client.Create(ctx, review); err != nil || review.Status.Allowed {
			return err
		}
		return fmt.Errorf("%s may not %s %s", user, want.Verb, want.Resource)
	})
}
