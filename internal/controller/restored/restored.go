// Package restored deals with the listeners and runners that a restore brings back without their ScaleSet.
// It never calls GitHub, since the cluster that the backup came from may still run.
// The other children do no harm, and wait until package apply puts new ones in their place.
package restored

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/kube/apply"
	"github.com/provider-gha/provider-gha/internal/kube/object"
	"github.com/provider-gha/provider-gha/internal/kube/stoppable"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

const (
	// recheck is how often a restored runner looks in the cache for a RunnerSet that can take it.
	recheck = 2 * time.Second
	// listenerRecheck is how often a listener looks in the cache for its ScaleSet.
	listenerRecheck = 30 * time.Second
)

// Setup adds a controller for each kind. It needs the index of ScaleSets that children.Setup adds.
func Setup(mgr ctrl.Manager) error {
	for _, kind := range []client.Object{&v1alpha1.Listener{}, &appsv1.Deployment{}, &corev1.Secret{}, &corev1.Pod{}} {
		candidates := predicate.NewPredicateFuncs(func(o client.Object) bool { return isListener(o) || isRunner(o) })
		err := ctrl.NewControllerManagedBy(mgr).Named("restored-"+strings.ToLower(object.Kind(kind))).
			For(kind, builder.WithPredicates(candidates)).
			WithOptions(stoppable.WithQueue(controller.Options{})).
			Complete(newReconciler(mgr.GetClient(), kind))
		if err != nil {
			return err
		}
	}
	return nil
}

type reconciler struct {
	kube    client.Client
	applier *apply.Applier
	kind    client.Object
}

func newReconciler(kube client.Client, kind client.Object) reconciler {
	return reconciler{kube: kube, applier: apply.NewApplier(kube, kube), kind: kind}
}

func (r reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	o := r.kind.DeepCopyObject().(client.Object)
	if err := r.kube.Get(ctx, req.NamespacedName, o); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	gone, err := apply.ScaleSetIsGone(ctx, r.kube, o)
	switch {
	case err != nil:
		return reconcile.Result{}, err
	case !gone && isListener(o):
		// The garbage collector can miss a pod around an outage of the API server, and no event would tell of that.
		return reconcile.Result{RequeueAfter: listenerRecheck}, nil
	case !gone:
		return reconcile.Result{}, nil
	case isListener(o):
		// It would hold the session against the restored ScaleSet, or take it from the live cluster.
		return reconcile.Result{}, r.applier.Delete(ctx, o)
	case isRunner(o):
		return r.handOver(ctx, o)
	}
	return reconcile.Result{}, nil
}

// isListener reports whether o is a Listener or part of a dedicated one, and may have been restored.
func isListener(o client.Object) bool {
	ownerless := len(o.GetOwnerReferences()) == 0
	switch o := o.(type) {
	case *v1alpha1.Listener:
		return ownerless
	case *corev1.Pod:
		// A restored ReplicaSet becomes its owner at once.
		listener := names.Base(o.Labels[v1alpha1.LabelListener])
		return listener != "" && strings.HasPrefix(o.Name, string(listener)) && o.Status.Phase == corev1.PodRunning
	case *corev1.Secret:
		// A connection Secret can have any name.
		ownerless = ownerless && o.Type != resource.SecretTypeConnection
	}
	return ownerless && !isRunner(o) && strings.HasSuffix(o.GetName(), names.Base("").ListenerSupport())
}

// isRunner reports whether o is a runner's pod or Secret that has no owner.
func isRunner(o client.Object) bool {
	set := names.Base(o.GetLabels()[v1alpha1.LabelRunnerSet])
	return set != "" && set.HasRunner(o.GetName()) && len(o.GetOwnerReferences()) == 0
}

// handOver gives a runner to the RunnerSet of its name, once that one's ScaleSet holds the scale set. Its fleet then
// keeps or deregisters it like any other. Until then a pod is left to run, since it may have taken a job.
func (r reconciler) handOver(ctx context.Context, o client.Object) (reconcile.Result, error) {
	if pod, ok := o.(*corev1.Pod); ok && fleet.Ended(pod) {
		return reconcile.Result{}, r.applier.Delete(ctx, pod)
	}
	heir, err := r.heirOf(ctx, o)
	if err != nil {
		return reconcile.Result{}, err
	}
	if heir == nil {
		return reconcile.Result{RequeueAfter: recheck}, nil
	}
	patch := client.MergeFromWithOptions(o.DeepCopyObject().(client.Object), client.MergeFromWithOptimisticLock{})
	o.GetLabels()[v1alpha1.LabelScaleSetUID] = string(heir.Object.GetUID())
	if err := client.IgnoreNotFound(r.kube.Patch(ctx, o, patch)); err != nil {
		return reconcile.Result{}, fmt.Errorf("cannot take over the restored %s: %w", object.Describe(o), err)
	}
	return reconcile.Result{}, nil
}

// heirOf returns the ScaleSet whose runners have names like this one's, or nil if none takes jobs.
func (r reconciler) heirOf(ctx context.Context, runner client.Object) (*view.ScaleSet, error) {
	key := client.ObjectKey{Namespace: runner.GetNamespace(), Name: runner.GetLabels()[v1alpha1.LabelRunnerSet]}
	rs := &v1alpha1.RunnerSet{}
	if err := r.kube.Get(ctx, key, rs, client.UnsafeDisableDeepCopy); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	s, err := view.Get(ctx, r.kube, rs.Spec.ScaleSetRef)
	if s == nil {
		return nil, err
	}
	takesJobs := s.Halt() == nil
	if !takesJobs || s.RunnerSetKey() != key {
		return nil, nil
	}
	return s, nil
}
