package desired

import (
	"cmp"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/podspec"
)

const (
	cachePath        = "spec.forProvider.cache"
	defaultCacheSize = "10Gi"
)

// inheritCache lays a set's cache over its class's. Either may be nil, and so is the result if there is no cache.
func inheritCache(class, set *v1alpha1.Cache) *v1alpha1.Cache {
	top := cmp.Or(set, class)
	if top == nil || top.Disabled {
		return nil
	}
	c, given := *top, ptr.Deref(class, v1alpha1.Cache{})
	c.Docker = cmp.Or(c.Docker, given.Docker)
	c.Size = cmp.Or(c.Size, given.Size, defaultCacheSize)
	c.StorageClassName = cmp.Or(c.StorageClassName, given.StorageClassName)
	c.MaxAge, c.MaxWait = cmp.Or(c.MaxAge, given.MaxAge), cmp.Or(c.MaxWait, given.MaxWait)
	if len(c.Paths) == 0 {
		c.Paths = given.Paths
	}
	if len(c.TrustedRepositories) == 0 {
		c.TrustedRepositories = given.TrustedRepositories
	}
	return &c
}

func (in Input) classCache() *v1alpha1.Cache {
	if in.Class == nil {
		return nil
	}
	return in.Class.Spec.Cache
}

// cacheMounts returns what a cache, which may be nil, adds to the pod.
func cacheMounts(c *v1alpha1.Cache) podspec.Cache {
	if c == nil || c.Disabled {
		return podspec.Cache{}
	}
	return podspec.Cache{Paths: normalised(c.Paths, path.Clean), Docker: ptr.Deref(c.Docker, false)}
}

// normalised returns a list in a form that neither its order nor its spelling changes.
func normalised(list []string, normalise func(string) string) (out []string) {
	for _, item := range list {
		out = append(out, normalise(item))
	}
	slices.Sort(out)
	return slices.Compact(out)
}

func (b builder) checkCache() error {
	if b.cache == nil {
		return nil
	}
	if b.mode.Type.UsesHooks() {
		return fault.New(v1alpha1.ReasonNotAllowed, "%s cannot be used with container mode %s, whose jobs could mount "+
			"and change it: use another mode, or set cache.disabled", cachePath, b.mode.Type)
	}
	if len(b.cache.Paths) == 0 && !ptr.Deref(b.cache.Docker, false) {
		return fault.New(v1alpha1.ReasonInvalidSpec, "%s keeps nothing: set its paths, or docker", cachePath)
	}
	if _, err := resource.ParseQuantity(b.cache.Size); err != nil {
		return fault.New(v1alpha1.ReasonInvalidSpec, "%s.size must be a number with a unit, such as 20Gi", cachePath)
	}
	// A class may list the repositories of many sets.
	for _, repository := range ptr.Deref(b.Set.Spec.Cache, v1alpha1.Cache{}).TrustedRepositories {
		if !b.Scope.Serves(repository) {
			return fault.New(v1alpha1.ReasonInvalidSpec, "%s.trustedRepositories has %q, whose jobs cannot run in %s: "+
				"correct or remove it", cachePath, repository, b.Scope)
		}
	}
	return nil
}

// runnerSetCache needs checkCache to have passed.
func (b builder) runnerSetCache() *v1alpha1.RunnerSetCache {
	if b.cache == nil {
		return nil
	}
	trusted := b.cache.TrustedRepositories
	if len(trusted) == 0 && b.Scope.Repository != "" {
		trusted = []string{b.Scope.Organization + "/" + b.Scope.Repository}
	}
	outside := func(repository string) bool { return !b.Scope.Serves(repository) }
	return &v1alpha1.RunnerSetCache{
		Size:                resource.MustParse(b.cache.Size),
		StorageClassName:    b.cache.StorageClassName,
		TrustedRepositories: slices.DeleteFunc(normalised(trusted, strings.ToLower), outside),
		MaxAge:              b.cache.MaxAge,
		MaxWait:             b.cache.MaxWait,
		// Annotations stay off, since one of them chooses a claim's storage class.
		Labels: b.meta.All.Labels,
	}
}

// summariseCache adds the cache to what the config's limits look at.
func (b builder) summariseCache(s *v1alpha1.RunnerSummary) {
	if b.cache == nil {
		return
	}
	given := ptr.Deref(b.classCache(), v1alpha1.Cache{}).StorageClassName
	if given == "" || given != b.cache.StorageClassName {
		s.CacheStorageClass = &v1alpha1.Setting{Field: cachePath + ".storageClassName", Value: b.cache.StorageClassName}
	}
	total := resource.MustParse(b.cache.Size)
	i := slices.IndexFunc(s.Resources, func(use v1alpha1.ResourceUse) bool { return use.Name == corev1.ResourceStorage })
	if i >= 0 {
		total.Add(*s.Resources[i].Amount)
	}
	use := v1alpha1.ResourceUse{Name: corev1.ResourceStorage, Amount: &total, Field: cachePath + ".size"}
	s.Resources = append(s.Resources, use)
}
