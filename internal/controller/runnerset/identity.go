package runnerset

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

// A cloud's webhook copies the role from the service account into a pod once, at its creation, and the pod's token
// is bound to the account's UID. So a runner without a job is replaced when either changes.

// accountTimeout keeps a slow read of an account from holding up the set's runners.
const accountTimeout = 2 * time.Second

// bookkeepingPrefixes start the keys that tools change at each apply or release, and that carry no identity.
var bookkeepingPrefixes = []string{
	v1alpha1.KeyPrefix, "kubectl.kubernetes.io/", "app.kubernetes.io/", "argocd.argoproj.io/",
	"helm.sh/", "meta.helm.sh/", "kustomize.toolkit.fluxcd.io/", "helm.toolkit.fluxcd.io/", "velero.io/",
}

// An identity is what was last read of the runners' service account.
type identity struct {
	account, digest string
	// readAt is when the API server was last asked for an account that is not in the cache.
	readAt time.Time
}

// identityOf returns a digest of what a pod may take from its service account.
func identityOf(account *corev1.ServiceAccount) string {
	parts := []string{string(account.UID)}
	for _, m := range []map[string]string{account.Labels, account.Annotations} {
		for _, key := range slices.Sorted(maps.Keys(m)) {
			if !isBookkeeping(key) {
				parts = append(parts, key, m[key])
			}
		}
		parts = append(parts, "")
	}
	return names.Hash(parts...)
}

func isBookkeeping(key string) bool {
	return slices.ContainsFunc(bookkeepingPrefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// refreshIdentity reads the runners' service account. If that fails the last digest stands, since no runner should
// go while the account that its replacement needs is missing.
func (c *reconcileState) refreshIdentity(ctx context.Context) {
	id := &c.set.identity
	key := client.ObjectKey{Namespace: c.rs.Namespace, Name: c.rollout.serving.ServiceAccount()}
	if id.account != key.Name {
		*id = identity{account: key.Name}
	}
	if key.Name == "" {
		return
	}
	var account corev1.ServiceAccount
	err := c.kube.Get(ctx, key, &account)
	if err != nil && c.reached(id.readAt.Add(c.Timing.Resync)) {
		// An account of the user's own is not cached.
		ctx, cancel := context.WithTimeout(ctx, accountTimeout)
		defer cancel()
		id.readAt = c.now
		err = c.live.Get(ctx, key, &account)
	}
	if err == nil {
		id.digest = identityOf(&account)
	}
}

// setsOfAccount returns the RunnerSet of the ScaleSet that made a service account.
func (r *reconciler) setsOfAccount(ctx context.Context, account client.Object) (requests []reconcile.Request) {
	uid := account.GetLabels()[v1alpha1.LabelScaleSetUID]
	owners, _ := view.List(ctx, r.kube, view.WithUID(uid), client.UnsafeDisableDeepCopy) // The cache fails only at shutdown.
	for _, owner := range owners {
		requests = append(requests, reconcile.Request{NamespacedName: owner.RunnerSetKey()})
	}
	return requests
}
