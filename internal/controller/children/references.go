package children

import (
	"context"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/podspec"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

// checkReferences keeps a claim or composite from the provider's own objects. Its schema allows only names that start
// with gha-runner, but so do the names of the children of a set called gha-runner-x, and one of those holds a credential.
//
// Each object must exist. A pod would otherwise wait for it, and get it the moment that the provider made it.
func (a *Admitter) checkReferences(ctx context.Context, s *view.ScaleSet) error {
	if !s.Composed() {
		return nil
	}
	for _, ref := range podspec.References(s.Spec.Template) {
		if ref.Kind == podspec.KindServiceAccount && ref.Name == s.Base().RunnerSupport() {
			continue // The set would get this account anyway.
		}
		o := map[string]client.Object{
			podspec.KindSecret:         &corev1.Secret{},
			podspec.KindConfigMap:      &corev1.ConfigMap{},
			podspec.KindServiceAccount: &corev1.ServiceAccount{},
		}[ref.Kind]
		err := a.Live.Get(ctx, client.ObjectKey{Namespace: s.RunnerNamespace, Name: ref.Name}, o)
		switch {
		case kerrors.IsNotFound(err):
			return fault.New(v1alpha1.ReasonReferenceNotFound, "%s names %s %q, which does not exist in namespace %q: "+
				"create it, or correct the name", ref.Field, ref.Kind, ref.Name, s.RunnerNamespace)
		case err != nil:
			return fmt.Errorf("cannot read %s %q: %w", ref.Kind, ref.Name, err)
		case isManaged(o):
			return fault.New(v1alpha1.ReasonNotAllowed, "%s names %s %q, which the provider or Crossplane made and "+
				"which no claim or composite may use: name one of your own", ref.Field, ref.Kind, ref.Name)
		}
	}
	return nil
}

// isManaged reports whether o is a scale set's descendant, or a copy of connection details.
func isManaged(o client.Object) bool {
	secret, isSecret := o.(*corev1.Secret)
	return o.GetLabels()[v1alpha1.LabelScaleSetUID] != "" || isSecret && secret.Type == resource.SecretTypeConnection
}
