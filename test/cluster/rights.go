package cluster

import (
	"context"
	"slices"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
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
)

// InstallProvider creates the provider's service account with the rights that
// Crossplane would give it, and grants it the given manifests.
func (c *Cluster) InstallProvider(ctx context.Context, manifests ...string) error {
	objects, err := Read(ProviderCRDs)
	if err != nil {
		return err
	}
	crds, err := ofKind[apiextensionsv1.CustomResourceDefinition]("CustomResourceDefinition", objects)
	if err != nil {
		return err
	}
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: SystemNamespace, Name: ProviderServiceAccount}}
	if err := c.Client.Create(ctx, account); err != nil {
		return err
	}
	rules := crossplaneRules(crds)
	subject := rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Namespace: account.Namespace, Name: account.Name}
	if err := c.bind(ctx, metav1.ObjectMeta{Name: "crossplane:provider:provider-gha:system"}, subject, rules); err != nil {
		return err
	}
	if err := c.Grant(ctx, manifests...); err != nil {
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
