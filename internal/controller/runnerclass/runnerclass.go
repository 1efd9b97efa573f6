// Package runnerclass reconciles RunnerClasses: it says whether each is valid, counts the sets that use it, and holds up
// the deletion of one that is in use. Package children brings an edit to those sets.
package runnerclass

import (
	"context"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/errors"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/children/desired"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/kube/object"
	"github.com/provider-gha/provider-gha/internal/kube/progress"
	"github.com/provider-gha/provider-gha/internal/scaleset/class"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

const (
	// gather turns the changes of a class's sets, which all follow an edit at once, into one write.
	gather = 250 * time.Millisecond
	// recheckInvalid is for a field that an upgrade of the cluster can make known.
	recheckInvalid = time.Minute
)

// An Admitter finds what is wrong with a class, as children.Admitter does.
type Admitter interface {
	AdmitClass(ctx context.Context, rc *v1alpha1.RunnerClass) (*desired.Class, error)
}

type reconciler struct {
	kube     client.Client
	admitter Admitter
}

// Setup adds the controller. It needs the indexes that children.Setup adds.
func Setup(mgr ctrl.Manager, o controller.Options, admitter Admitter) error {
	b := ctrl.NewControllerManagedBy(mgr).Named("runnerclass").WithOptions(o).For(&v1alpha1.RunnerClass{})
	for _, kind := range view.Kinds() {
		b.Watches(kind, handler.Funcs{
			CreateFunc: func(_ context.Context, e event.CreateEvent, q queue) { enqueueClassOf(e.Object, q) },
			DeleteFunc: func(_ context.Context, e event.DeleteEvent, q queue) { enqueueClassOf(e.Object, q) },
			UpdateFunc: func(_ context.Context, e event.UpdateEvent, q queue) {
				if useOf(view.Of(e.ObjectOld)) != useOf(view.Of(e.ObjectNew)) {
					enqueueClassOf(e.ObjectOld, q)
					enqueueClassOf(e.ObjectNew, q)
				}
			},
		})
	}
	return b.Complete(reconcile.AsReconciler(mgr.GetClient(), &reconciler{kube: mgr.GetClient(), admitter: admitter}))
}

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

func enqueueClassOf(set client.Object, q queue) {
	if name := useOf(view.Of(set)).class; name != "" {
		q.AddAfter(reconcile.Request{NamespacedName: client.ObjectKey{Name: name}}, gather)
	}
}

// A use is the version of a class that a set's runners are made from.
type use struct{ class, revision string }

func useOf(s *view.ScaleSet) use {
	return use{s.Observed.RunnerClassName, s.Observed.RunnerClassRevision}
}

func (r *reconciler) Reconcile(ctx context.Context, rc *v1alpha1.RunnerClass) (reconcile.Result, error) {
	sets, err := view.List(ctx, r.kube, class.UsersOf(rc.Name), client.UnsafeDisableDeepCopy)
	if err != nil {
		return reconcile.Result{}, err
	}
	_, invalid := r.admitter.AdmitClass(ctx, rc)
	if invalid != nil && !fault.Is(invalid, v1alpha1.ReasonInvalidRunnerClass) {
		return reconcile.Result{}, invalid
	}
	if err := r.update(ctx, rc, statusOf(rc, sets, invalid)); err != nil {
		return errors.SilentlyRequeueOnConflict(reconcile.Result{}, client.IgnoreNotFound(err))
	}
	if invalid != nil {
		return reconcile.Result{RequeueAfter: recheckInvalid}, nil
	}
	return reconcile.Result{}, nil
}

// statusOf returns the status of a class, given the sets that name or use it and why it is invalid, if so.
func statusOf(rc *v1alpha1.RunnerClass, sets []*view.ScaleSet, invalid error) *v1alpha1.RunnerClassStatus {
	status := &v1alpha1.RunnerClassStatus{ConditionedStatus: *rc.Status.ConditionedStatus.DeepCopy()}
	status.ObservedGeneration = rc.Generation
	latest := use{rc.Name, desired.ClassRevision(rc)}
	for _, s := range sets {
		if useOf(s).class == rc.Name {
			status.Sets++
		}
		if useOf(s) == latest {
			status.UpdatedSets++
		}
	}
	notReady := invalid
	if rc.DeletionTimestamp != nil {
		notReady = fault.New(xpv2.ReasonDeleting, "the class is deleted once no set uses it: give them another "+
			"runnerClassName. Until then it serves them as before, and takes no new set")
	}
	status.SetConditions(fault.Condition(xpv2.TypeReady, notReady).WithObservedGeneration(rc.Generation))
	progress.Set(&status.ConditionedStatus, rc.Generation, invalid)
	return status
}

// update makes at most one write. A change of the finalizer brings another reconcile, which writes the status.
func (r *reconciler) update(ctx context.Context, rc *v1alpha1.RunnerClass, status *v1alpha1.RunnerClassStatus) error {
	edited := rc.DeepCopy()
	switch {
	case status.Sets == 0:
		// An unused class has no finalizer, so that it can still be deleted after the provider has been.
		controllerutil.RemoveFinalizer(edited, v1alpha1.FinalizerInUse)
	case rc.DeletionTimestamp == nil:
		controllerutil.AddFinalizer(edited, v1alpha1.FinalizerInUse)
	}
	if len(edited.Finalizers) != len(rc.Finalizers) {
		err := r.kube.Patch(ctx, edited, client.MergeFromWithOptions(rc, client.MergeFromWithOptimisticLock{}))
		return errors.Wrap(err, "cannot change the finalizer")
	}
	if equality.Semantic.DeepEqual(status, &rc.Status) {
		return nil
	}
	_, err := object.WriteStatus(ctx, r.kube, rc, v1alpha1.RunnerClassGroupVersionKind, status)
	return errors.Wrap(err, "cannot write the status")
}
