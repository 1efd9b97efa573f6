package desired_test

import (
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"sigs.k8s.io/yaml"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/children/desired"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
)

const (
	cachingClass = `cache: {paths: [/a], size: 5Gi, storageClassName: premium, maxAge: 1h, trustedRepositories: [acme/a, other/b]}`
	cacheLimits  = `{maxResources: {storage: 10Gi}, cacheStorageClasses: [fast]}`
)

func TestASetsCacheLiesOverItsClasss(t *testing.T) {
	for forProvider, manifest := range map[string]string{
		``: `{size: 5Gi, storageClassName: premium, maxAge: 1h, trustedRepositories: [acme/a]}`,
		`cache: {size: 6Gi, storageClassName: fast, trustedRepositories: [Acme/C, acme/b, acme/c]},
		 resourceMeta: {all: {labels: {team: a}, annotations: {b: c}}}`: `{size: 6Gi, storageClassName: fast, maxAge: 1h,
		 trustedRepositories: [acme/b, acme/c], labels: {team: a}}`,
		`cache: {disabled: true}`: `null`,
	} {
		var want *v1alpha1.RunnerSetCache
		kubetest.Must(t, yaml.UnmarshalStrict([]byte(manifest), &want))
		kubetest.Equal(t, want, build(t, limited(t, cacheLimits, cachingClass, forProvider)).RunnerSet.Spec.Cache)
	}
}

func TestOnlyASetForOneRepositoryTrustsOneByDefault(t *testing.T) {
	in := input(t, `cache: {paths: [/a]}`)
	kubetest.Equal(t, nil, build(t, in).RunnerSet.Spec.Cache.TrustedRepositories)
	in.Scope.Repository = "App"
	kubetest.Equal(t, []string{"acme/app"}, build(t, in).RunnerSet.Spec.Cache.TrustedRepositories)
}

func TestOnlyACachesPathsChangeTheTemplate(t *testing.T) {
	template := func(forProvider string) string {
		return string(build(t, input(t, forProvider)).RunnerSet.Spec.Template.Raw)
	}
	kubetest.Equal(t, template(``), template(`cache: {disabled: true, paths: [/a]}`))
	kubetest.Equal(t, template(`cache: {paths: [/a, /b]}`), template(`cache: {paths: [/b/, /a, /b], size: 1Gi}`))
}

func TestACacheIsHeldToTheLimits(t *testing.T) {
	const volume = `volumes: [{name: a, ephemeral: {volumeClaimTemplate: {spec: {resources: {requests: {storage: 6Gi}}}}}}]`
	for _, tc := range []struct {
		class, forProvider string
		reason             xpv2.ConditionReason
		saying             string
	}{
		{"", `cache: {paths: [/a], storageClassName: fast}`, "", ""},
		{"", `cache: {paths: [/a]}`, v1alpha1.ReasonNotAllowed, `cache.storageClassName "" is not in limits.cacheStorageClasses`},
		{cachingClass, `cache: {storageClassName: gold}`, v1alpha1.ReasonNotAllowed, `"gold" is not in limits.cacheStorageClasses`},
		{cachingClass, `cache: {size: 11Gi}`, v1alpha1.ReasonNotAllowed, "cache.size brings a pod's storage to 11Gi"},
		{cachingClass, pod(volume), v1alpha1.ReasonNotAllowed, "cache.size brings a pod's storage to 11Gi"},
		{cachingClass, `containerMode: {type: KubernetesNoVolume}`, v1alpha1.ReasonNotAllowed, "set cache.disabled"},
		{cachingClass, `containerMode: {type: KubernetesNoVolume}, cache: {disabled: true}`, "", ""},
		{cachingClass, `cache: {trustedRepositories: [other/b]}`, v1alpha1.ReasonInvalidSpec, `"other/b", whose jobs cannot run in`},
		{"", `cache: {size: 1Gi}`, v1alpha1.ReasonInvalidSpec, "keeps nothing"},
	} {
		_, err := desired.Build(limited(t, cacheLimits, tc.class, tc.forProvider))
		kubetest.Fault(t, err, tc.reason, tc.saying)
	}
}

func TestABadPathIsTheFaultOfItsClass(t *testing.T) {
	_, err := readClass(t, `cache: {paths: [/home/runner]}`)
	kubetest.Fault(t, err, v1alpha1.ReasonInvalidRunnerClass, `spec.cache.paths has "/home/runner"`)
}
