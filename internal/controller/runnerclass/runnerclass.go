// Package runnerclass reconciles RunnerClasses: it says whether each is valid, counts the sets that use it, chooses those
// that try an edit first, and holds up the deletion of one that is in use. Package children brings an edit to the sets.
package runnerclass

import (
	"cmp"
	"context"
	"slices"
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
	// recheck is for what no event announces: a field that an upgrade of the cluster makes known, or the end of patience.
	recheck = 30 * time.Second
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

// A use is all that a class's status depends on in one of its sets.
type use struct {
	class, revision, verified string
	rollout                   v1alpha1.RolloutState
	halted                    bool
	failure                   string
}

func useOf(s *view.ScaleSet) use {
	seen := s.Observed
	u := use{class: seen.RunnerClassName, revision: seen.RunnerClassRevision, verified: seen.VerifiedClassRevision}
	if seen.Rollout != nil {
		u.rollout, u.halted = seen.Rollout.State, s.Halt() != nil
		u.failure = s.Status.GetCondition(v1alpha1.TypeChildrenSynced).Message
	}
	return u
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
	status := statusOf(rc, sets, invalid, time.Now())
	if err := r.update(ctx, rc, status); err != nil {
		return errors.SilentlyRequeueOnConflict(reconcile.Result{}, client.IgnoreNotFound(err))
	}
	if invalid != nil || status.Rollout != nil {
		return reconcile.Result{RequeueAfter: recheck}, nil
	}
	return reconcile.Result{}, nil
}

// statusOf returns the status of a class, given the sets that name or use it and why it is invalid, if so.
func statusOf(rc *v1alpha1.RunnerClass, sets []*view.ScaleSet, invalid error, now time.Time) *v1alpha1.RunnerClassStatus {
	r := rollout{revision: class.Revision(rc), now: now}
	r.users = slices.DeleteFunc(sets, func(s *view.ScaleSet) bool { return s.Observed.RunnerClassName != rc.Name })
	status := rc.Status.DeepCopy()
	status.ObservedGeneration, status.Sets, status.UpdatedSets = rc.Generation, int32(len(r.users)), 0
	for _, s := range r.users {
		if s.Observed.RunnerClassRevision == r.revision && s.Observed.Rollout == nil {
			status.UpdatedSets++
		}
	}
	if r.verified() {
		status.VerifiedRevision = r.revision
	}
	status.Rollout = nil
	if status.VerifiedRevision != r.revision {
		status.Rollout = r.choose(rc.Status.Rollout)
	}

	notReady, unfinished := invalid, cmp.Or(invalid, r.unfinished(status.Rollout))
	if rc.DeletionTimestamp != nil {
		notReady = fault.New(xpv2.ReasonDeleting, "the class is deleted once no set uses it: give them another "+
			"runnerClassName. Until then it serves them as before, and takes no new set")
	}
	notSynced := unfinished
	if fault.Is(unfinished, v1alpha1.ReasonStarting) {
		notSynced = nil
	}
	status.SetConditions(
		fault.Condition(xpv2.TypeReady, notReady).WithObservedGeneration(rc.Generation),
		fault.Condition(xpv2.TypeSynced, notSynced).WithObservedGeneration(rc.Generation),
	)
	progress.Set(&status.ConditionedStatus, rc.Generation, unfinished)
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
