package config

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// A sweeper deletes the usages that an orphaning deletion has put out of the garbage collector's reach.
type sweeper struct{ kube client.Client }

func setupSweeper(mgr ctrl.Manager, o controller.Options) error {
	return ctrl.NewControllerManagedBy(mgr).Named("providerconfigusage").WithOptions(o).
		For(&v1alpha1.ProviderConfigUsage{}).
		Complete(reconcile.AsReconciler(mgr.GetClient(), sweeper{mgr.GetClient()}))
}

func (s sweeper) Reconcile(ctx context.Context, usage *v1alpha1.ProviderConfigUsage) (reconcile.Result, error) {
	if len(usage.OwnerReferences) > 0 {
		return reconcile.Result{}, nil
	}
	err := client.IgnoreNotFound(s.kube.Delete(ctx, usage, client.Preconditions{ResourceVersion: &usage.ResourceVersion}))
	return errors.SilentlyRequeueOnConflict(reconcile.Result{}, errors.Wrap(err, "cannot delete a usage that has no owner"))
}
