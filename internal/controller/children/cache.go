package children

import (
	"context"
	"fmt"
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

// checkCacheNeighbours refuses a cache in a namespace where jobs can create pods, and so mount any volume.
// A cache that is in force already is emptied by the RunnerSet's controller.
func (a *Admitter) checkCacheNeighbours(ctx context.Context, s *view.ScaleSet, wanted *v1alpha1.RunnerSet) error {
	if wanted.Spec.Cache == nil {
		return nil
	}
	sets, err := view.List(ctx, a.Kube, view.WithRunnersIn(s.RunnerNamespace), client.UnsafeDisableDeepCopy)
	if err != nil {
		return fmt.Errorf("cannot list the namespace's ScaleSets: %w", err)
	}
	var neighbours []string
	for _, other := range sets {
		if other.Ref() != s.Ref() && other.Observed.ContainerMode.UsesHooks() {
			neighbours = append(neighbours, other.Name())
		}
	}
	if len(neighbours) == 0 {
		return nil
	}
	return fault.New(v1alpha1.ReasonNotAllowed, "spec.forProvider.cache cannot share namespace %q with set %q, which has "+
		"a Kubernetes container mode, so that its jobs could change the cache: move one of the two, or set cache.disabled",
		s.RunnerNamespace, slices.Min(neighbours))
}

// cacheWarning returns the message of a RunnerSet's CacheReady, unless the cache merely awaits its first job.
func cacheWarning(c xpv2.Condition) string {
	if c.Status != corev1.ConditionFalse || c.Reason == v1alpha1.ReasonCacheEmpty {
		return ""
	}
	return c.Message
}
