package harness

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/test/cluster"
)

var (
	core       = schema.GroupVersion{Version: "v1"}
	apps       = schema.GroupVersion{Group: "apps", Version: "v1"}
	policy     = schema.GroupVersion{Group: "policy", Version: "v1"}
	rbac       = schema.GroupVersion{Group: "rbac.authorization.k8s.io", Version: "v1"}
	namespaced = schema.GroupVersion{Group: "gha.m.crossplane.io", Version: "v1alpha1"}
	clustered  = schema.GroupVersion{Group: "gha.crossplane.io", Version: "v1alpha1"}
	platform   = schema.GroupVersion{Group: "platform.gha.crossplane.io", Version: "v1alpha1"}

	childKinds = []schema.GroupVersionKind{
		namespaced.WithKind("Listener"), namespaced.WithKind("RunnerSet"), namespaced.WithKind("ProviderConfigUsage"),
		core.WithKind("Pod"), core.WithKind("Secret"), core.WithKind("ConfigMap"), core.WithKind("ServiceAccount"),
		core.WithKind("PersistentVolumeClaim"), rbac.WithKind("Role"), rbac.WithKind("RoleBinding"),
		apps.WithKind("Deployment"), apps.WithKind("ReplicaSet"), policy.WithKind("PodDisruptionBudget"),
	}
)

// rootKinds are the kinds that people create.
func (s *Site) rootKinds() []schema.GroupVersionKind {
	kinds := []schema.GroupVersionKind{namespaced.WithKind("ScaleSet"), clustered.WithKind("ScaleSet"), namespaced.WithKind("RunnerGroup"), clustered.WithKind("RunnerGroup")}
	if s.options.Crossplane {
		kinds = append(kinds, platform.WithKind("RunnerScaleSetClaim"), platform.WithKind("XRunnerScaleSet"), platform.WithKind("RunnerScaleSet"))
	}
	return kinds
}

func field(u *unstructured.Unstructured, path ...string) string {
	value, _, _ := unstructured.NestedString(u.Object, path...)
	return value
}

// list returns the Site's objects of the given kinds.
func (s *Site) list(ctx context.Context, kinds ...schema.GroupVersionKind) ([]unstructured.Unstructured, error) {
	var found []unstructured.Unstructured
	for _, kind := range kinds {
		mapping, err := s.Client.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
		if meta.IsNoMatchError(err) {
			continue // A kind that is not installed has no objects.
		} else if err != nil {
			return nil, err
		}
		namespaces := []string{metav1.NamespaceAll}
		if mapping.Scope.Name() == meta.RESTScopeNameNamespace {
			namespaces = append(s.Namespaces(), cluster.SystemNamespace)
		}
		for _, namespace := range namespaces {
			list := &unstructured.UnstructuredList{}
			list.SetGroupVersionKind(kind)
			if err := s.Client.List(ctx, list, client.InNamespace(namespace)); err != nil {
				return nil, err
			}
			found = append(found, slices.DeleteFunc(list.Items, func(u unstructured.Unstructured) bool { return !s.holds(&u) })...)
		}
	}
	return found, nil
}

// holds reports whether the object is in one of the Site's namespaces, names
// one of them or the Site's config, or is the child of a ScaleSet that does.
func (s *Site) holds(u *unstructured.Unstructured) bool {
	names := []string{
		u.GetNamespace(),
		field(u, "spec", "claimRef", "namespace"),
		field(u, "spec", "forProvider", "runnerNamespace"),
		field(u, "spec", "providerConfigRef", "name"),
	}
	for _, value := range u.GetLabels() {
		names = append(names, s.owners.runnerNamespace(types.UID(value)))
	}
	for _, ref := range u.GetOwnerReferences() {
		names = append(names, s.owners.runnerNamespace(ref.UID))
	}
	return slices.ContainsFunc(s.Namespaces(), func(namespace string) bool { return slices.Contains(names, namespace) })
}

// supplied reports whether an object of a built-in kind is the admin's work alone.
func supplied(u *unstructured.Unstructured) bool {
	if strings.HasSuffix(u.GroupVersionKind().Group, ".crossplane.io") || len(u.GetOwnerReferences()) > 0 {
		return false
	}
	return !slices.ContainsFunc(u.GetManagedFields(), func(f metav1.ManagedFieldsEntry) bool {
		return f.Manager != cluster.UserAdmin && f.Subresource == ""
	})
}

func describe(u *unstructured.Unstructured) string {
	return u.GetKind() + " " + path.Join(u.GetNamespace(), u.GetName())
}

// Objects returns the Site's claims, composites and managed resources and all
// that was made for them, including children in the provider's namespace.
// Configs, and plain objects that the admin made, are left out.
func (s *Site) Objects(ctx context.Context) ([]unstructured.Unstructured, error) {
	objects, err := s.list(ctx, append(s.rootKinds(), childKinds...)...)
	return slices.DeleteFunc(objects, func(u unstructured.Unstructured) bool { return supplied(&u) }), err
}

// LeftInCluster returns an error that names each of Objects, if there are any.
func (s *Site) LeftInCluster(ctx context.Context) error {
	objects, err := s.Objects(ctx)
	errs := []error{err}
	for _, o := range objects {
		errs = append(errs, fmt.Errorf("%s is left (finalizers %q)", describe(&o), o.GetFinalizers()))
	}
	return errors.Join(errs...)
}

// LeftOnGitHub returns an error that names each scale set and registration in
// the Site's simulator. Of a shared simulator it looks at Scope and what is beneath it.
func (s *Site) LeftOnGitHub() error {
	ours := func(scope string) bool {
		return s.ownsGitHub || strings.HasPrefix(strings.ToLower(scope)+"/", strings.ToLower(s.Scope)+"/")
	}
	var errs []error
	for _, set := range s.GitHub.ScaleSets() {
		if ours(set.Scope) {
			errs = append(errs, fmt.Errorf("scale set %q is left on GitHub (session %q)", set.Name, set.SessionID))
		}
	}
	for _, r := range s.GitHub.Runners() {
		if ours(r.Scope) {
			errs = append(errs, fmt.Errorf("runner %q is left on GitHub", r.Name))
		}
	}
	return errors.Join(errs...)
}

// Leftovers is LeftInCluster and LeftOnGitHub together.
func (s *Site) Leftovers(ctx context.Context) error {
	return errors.Join(s.LeftInCluster(ctx), s.LeftOnGitHub())
}
