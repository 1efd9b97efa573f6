package runnerset

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/kube/stoppable"
)

// setupOrphans deletes runner pods that outlived both their RunnerSet and their ScaleSet, once they have ended.
// Their namespace is their last owner, so the garbage collector never would.
func setupOrphans(mgr ctrl.Manager) error {
	kube := mgr.GetClient()
	ended := predicate.NewPredicateFuncs(func(o client.Object) bool { return endedOrphan(o.(*corev1.Pod)) })
	return ctrl.NewControllerManagedBy(mgr).Named("orphaned-runner").For(&corev1.Pod{}, builder.WithPredicates(ended)).
		WithOptions(stoppable.WithQueue(controller.Options{})).
		Complete(reconcile.AsReconciler(kube, orphans{kube}))
}

type orphans struct{ kube Writer }

func (o orphans) Reconcile(ctx context.Context, pod *corev1.Pod) (reconcile.Result, error) {
	if !endedOrphan(pod) {
		return reconcile.Result{}, nil
	}
	return reconcile.Result{}, deleteExactly(ctx, o.kube, pod)
}

func endedOrphan(pod *corev1.Pod) bool {
	owners := pod.OwnerReferences
	orphaned := len(owners) == 1 && owners[0].Kind == "Namespace"
	return pod.Labels[v1alpha1.LabelRunnerSet] != "" && orphaned && fleet.Ended(pod)
}
