// Package apis holds the provider's Kubernetes API types.
package apis

import (
	"k8s.io/apimachinery/pkg/runtime"

	cluster "github.com/provider-gha/provider-gha/apis/cluster/v1alpha1"
	namespaced "github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// AddToScheme registers every kind of the provider.
func AddToScheme(s *runtime.Scheme) error {
	b := runtime.NewSchemeBuilder(cluster.AddToScheme, namespaced.AddToScheme)
	return b.AddToScheme(s)
}
