package children

import (
	"context"
	"fmt"

	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	kevent "sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/config"
	"github.com/provider-gha/provider-gha/internal/kube/apply"
	"github.com/provider-gha/provider-gha/internal/kube/policy"
	"github.com/provider-gha/provider-gha/internal/kube/rights"
	"github.com/provider-gha/provider-gha/internal/scaleset/class"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

// indexes are those of ScaleSets.
var indexes = map[string]client.IndexerFunc{
	view.UIDIndex:             view.IndexUID,
	view.RunnerNamespaceIndex: view.IndexRunnerNamespace,
	class.UserIndex:           class.IndexUsers,
}

// Setup adds the controller. It watches most kinds of children only once the gate has found the rights to do so.
func Setup(ctx context.Context, mgr ctrl.Manager, queue controller.Options, gate *rights.Gate, o Options) error {
	b := ctrl.NewControllerManagedBy(mgr).Named("children").WithOptions(queue)
	for _, scaleSet := range view.Kinds() {
		for name, index := range indexes {
			if err := mgr.GetFieldIndexer().IndexField(ctx, scaleSet, name, index); err != nil {
				return fmt.Errorf("cannot index ScaleSets: %w", err)
			}
		}
		b.Watches(scaleSet, &handler.EnqueueRequestForObject{})
	}
	users := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, pc client.Object) []reconcile.Request {
		return requests(ctx, mgr.GetClient(), config.UsersOf(pc))
	})
	for _, pc := range []client.Object{&v1alpha1.ProviderConfig{}, &v1alpha1.ClusterProviderConfig{}} {
		b.Watches(pc, users, builder.WithPredicates(predicate.GenerationChangedPredicate{}))
	}
	classUsers := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, rc client.Object) []reconcile.Request {
		return requests(ctx, mgr.GetClient(), class.UsersOf(rc.GetName()))
	})
	b.Watches(&v1alpha1.RunnerClass{}, classUsers, builder.WithPredicates(predicate.Funcs{UpdateFunc: classChanged}))
	b.WatchesRawSource(o.Policies.Namespaces(func(ctx context.Context, namespace string, q policy.Queue) {
		for _, request := range requests(ctx, mgr.GetClient(), view.WithRunnersIn(namespace)) {
			q.Add(request)
		}
	}))
	c, err := b.Build(NewReconciler(mgr.GetClient(), mgr.GetAPIReader(), o))
	if err != nil {
		return err
	}
	gate.OnOpen(func(ctx context.Context) error { return watch(ctx, mgr, c, supportKinds) })
	return watch(ctx, mgr, c, ownKinds)
}

// watch finds a child's ScaleSet by the UID in its label, since the owner reference can be dropped.
func watch(ctx context.Context, mgr ctrl.Manager, c controller.Controller, kinds []kind) error {
	owner := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, child client.Object) []reconcile.Request {
		if uids := apply.IndexOwner(child); uids != nil {
			return requests(ctx, mgr.GetClient(), view.WithUID(uids[0]))
		}
		return nil
	})
	matters := predicate.Funcs{
		// The first list of children would bring a second reconcile for every ScaleSet.
		CreateFunc: func(e kevent.CreateEvent) bool { return !e.IsInInitialList },
		UpdateFunc: func(e kevent.UpdateEvent) bool { return changed(e.ObjectOld, e.ObjectNew) },
	}
	for _, k := range kinds {
		if err := mgr.GetFieldIndexer().IndexField(ctx, k.object, apply.OwnerIndex, apply.IndexOwner); err != nil {
			return fmt.Errorf("cannot index %T: %w", k.object, err)
		}
		if err := c.Watch(source.Kind(mgr.GetCache(), k.object, owner, matters)); err != nil {
			return fmt.Errorf("cannot watch %T: %w", k.object, err)
		}
	}
	return nil
}

func requests(ctx context.Context, kube client.Reader, selector client.ListOption) []reconcile.Request {
	sets, _ := view.List(ctx, kube, selector, client.UnsafeDisableDeepCopy) // A set that is missed has its resync.
	out := make([]reconcile.Request, len(sets))
	for i, s := range sets {
		out[i].NamespacedName = client.ObjectKeyFromObject(s.Object)
	}
	return out
}

// classChanged reports whether a class was edited, or lets other sets try an edit.
func classChanged(e kevent.UpdateEvent) bool {
	before, after := e.ObjectOld.(*v1alpha1.RunnerClass), e.ObjectNew.(*v1alpha1.RunnerClass)
	return before.Generation != after.Generation ||
		before.Status.VerifiedRevision != after.Status.VerifiedRevision ||
		!equality.Semantic.DeepEqual(before.Status.Rollout, after.Status.Rollout)
}

// changed reports whether an update of a child concerns its ScaleSet. Live counts do not, and change with every job.
func changed(before, after client.Object) bool {
	if !sameMetadata(before, after) {
		return true
	}
	switch after := after.(type) {
	case *v1alpha1.Listener:
		return !before.(*v1alpha1.Listener).Status.Equal(&after.Status.ConditionedStatus)
	case *v1alpha1.RunnerSet:
		before := before.(*v1alpha1.RunnerSet)
		return !before.Status.Equal(&after.Status.ConditionedStatus) ||
			before.Status.ObservedGeneration != after.Status.ObservedGeneration ||
			rolledOut(before) != rolledOut(after) ||
			!ptr.Equal(before.Status.Rollout, after.Status.Rollout) ||
			hasJobs(before) != hasJobs(after)
	case *policyv1.PodDisruptionBudget:
		return false
	}
	// The other kinds have no status, and no generation that would show an edit.
	return before.GetResourceVersion() != after.GetResourceVersion()
}

func sameMetadata(a, b client.Object) bool {
	same := equality.Semantic.DeepEqual
	return a.GetGeneration() == b.GetGeneration() &&
		same(a.GetLabels(), b.GetLabels()) &&
		same(a.GetAnnotations(), b.GetAnnotations()) &&
		same(a.GetOwnerReferences(), b.GetOwnerReferences()) &&
		same(a.GetFinalizers(), b.GetFinalizers())
}
