package class

import (
	"context"
	"encoding/json"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
)

// Revision changes with each edit of a class that can change a pod. A new description is none.
func Revision(rc *v1alpha1.RunnerClass) string {
	return RevisionOf(rc.Spec.Template, rc.Spec.ContainerMode, rc.Spec.PodSecurity, rc.Spec.Cache)
}

// RevisionOf is the digest of the settings that a class and a set have in common.
func RevisionOf(
	template *runtime.RawExtension, mode *v1alpha1.ContainerMode, level v1alpha1.PodSecurityLevel, cache *v1alpha1.Cache,
) string {
	spec := v1alpha1.RunnerClassSpec{Template: template, ContainerMode: mode, PodSecurity: level}
	if cache != nil {
		spec.Cache = &v1alpha1.Cache{Disabled: cache.Disabled, Paths: cache.Paths, Docker: cache.Docker}
	}
	// What came from JSON goes back to it, and the API server keeps a template's keys sorted.
	data, _ := json.Marshal(spec)
	return names.Hash(string(data))
}

// Withdrawn reports whether an edit under the strategy Immediate has replaced this revision of a class.
func Withdrawn(ctx context.Context, kube client.Reader, name, revision string) bool {
	class, _ := get(ctx, kube, name) // A class that cannot be read shuts nobody out.
	return class != nil && class.Spec.Rollout.IsImmediate() && Revision(class) != revision
}
