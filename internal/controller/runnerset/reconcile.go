package runnerset

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/errors"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/volumes"
	"github.com/provider-gha/provider-gha/internal/podspec"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
	"github.com/provider-gha/provider-gha/internal/scaleset/trust"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

// This file decides whether a RunnerSet serves, drains, or does nothing. operate.go does the first two.

// A reconcileState is what one call of Reconcile knows.
type reconcileState struct {
	*reconciler
	// rs is the cache's own copy, and must not be changed.
	rs  *v1alpha1.RunnerSet
	set *set
	// owner is nil once the ScaleSet is gone.
	owner *view.ScaleSet
	now   time.Time
	// wake is when to reconcile again if nothing happens before, or zero.
	wake time.Time
	// handingOver is true if the RunnerSet is being deleted, and its ScaleSet can make another that adopts the runners.
	handingOver bool
	// drained are the retiring scale sets that can be deleted.
	drained []int64
	jobs    jobStatus
	cache   volumes.Report
	// rollout is empty while the set has no spec.
	rollout rollout
}

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	c := &reconcileState{reconciler: r, rs: &v1alpha1.RunnerSet{}, now: time.Now()}
	err := r.kube.Get(ctx, req.NamespacedName, c.rs, client.UnsafeDisableDeepCopy)
	switch {
	case kerrors.IsNotFound(err):
		err = r.vanished(ctx, req.NamespacedName)
	case err == nil:
		err = c.run(ctx)
	}
	if err != nil || c.wake.IsZero() {
		return errors.SilentlyRequeueOnConflict(reconcile.Result{}, err)
	}
	return reconcile.Result{RequeueAfter: max(time.Until(c.wake), time.Millisecond)}, nil
}

// vanished forgets a RunnerSet that is gone, unless its ScaleSet is about to make it again.
func (r *reconciler) vanished(ctx context.Context, key client.ObjectKey) error {
	s := r.find(key)
	if s == nil {
		return nil
	}
	s.pause()
	owner, err := view.Get(ctx, r.kube, s.owner)
	if err == nil && (owner == nil || owner.Deleted() || s.status.drainStartedAt != nil) {
		r.forget(key)
	}
	return err
}

// reached reports whether t has come.
func (c *reconcileState) reached(t time.Time) bool { return !t.After(c.now) }

// wakeAt asks for another reconcile at t, unless t has come.
func (c *reconcileState) wakeAt(t time.Time) {
	if t.After(c.now) && (c.wake.IsZero() || t.Before(c.wake)) {
		c.wake = t
	}
}

func (c *reconcileState) run(ctx context.Context) (err error) {
	c.owner, err = c.findOwner(ctx)
	if err != nil {
		return err
	}
	if !expected(c.rs, c.owner) {
		return c.disregard(ctx)
	}
	if c.restored() {
		return c.finishDrain(ctx)
	}
	c.set, err = c.open(ctx, c.rs)
	if err != nil {
		return err
	}
	c.set.orphaned = c.owner == nil
	switch {
	case c.owner == nil || c.owner.Deleted() && !c.owner.Paused():
		return c.operate(ctx, drainForGood)
	case c.rs.DeletionTimestamp != nil && !c.owner.Paused():
		return c.serveDeleted(ctx)
	}
	return c.serve(ctx)
}

// findOwner returns the RunnerSet's ScaleSet, or nil if that is gone.
func (c *reconcileState) findOwner(ctx context.Context) (*view.ScaleSet, error) {
	owner, err := view.Get(ctx, c.kube, c.rs.Spec.ScaleSetRef)
	if owner != nil || err != nil || !expected(c.rs, nil) {
		return owner, err
	}
	if s := c.find(client.ObjectKeyFromObject(c.rs)); s != nil && s.orphaned {
		return nil, nil
	}
	return view.Get(ctx, c.live, c.rs.Spec.ScaleSetRef) // A drain must not rest on a stale cache.
}

// expected reports whether rs is the RunnerSet of owner, or was that of a ScaleSet that is gone. Its name
// ties it to its namespace, and the names of its runners to it.
func expected(rs *v1alpha1.RunnerSet, owner *view.ScaleSet) bool {
	ref := rs.Spec.ScaleSetRef
	named := rs.Name == string(names.For(ref.Namespace, ref.Name, rs.Namespace))
	if !named || rs.Labels[v1alpha1.LabelScaleSetUID] != string(ref.UID) {
		return false
	}
	if owner == nil {
		return controllerutil.ContainsFinalizer(rs, v1alpha1.FinalizerDrain)
	}
	return owner.RunnerNamespace == rs.Namespace
}

// restored reports whether the RunnerSet comes from a backup. The runners that it would drain may be another
// cluster's, so it goes without a call to GitHub. One that merely outlives its ScaleSet is owned by its namespace.
func (c *reconcileState) restored() bool {
	known := c.find(client.ObjectKeyFromObject(c.rs))
	served := known != nil && known.owner == c.rs.Spec.ScaleSetRef
	return c.owner == nil && len(c.rs.OwnerReferences) == 0 && !served
}

// disregard deals with a RunnerSet that no ScaleSet asked for.
func (c *reconcileState) disregard(ctx context.Context) error {
	if s := c.find(client.ObjectKeyFromObject(c.rs)); s != nil {
		s.pause()
	}
	if c.rs.DeletionTimestamp != nil {
		return c.removeFinalizer(ctx)
	}
	return c.reportHalt(ctx, trust.ErrNotExpected)
}

// serveDeleted deals with a RunnerSet that is being deleted while its ScaleSet is not.
func (c *reconcileState) serveDeleted(ctx context.Context) error {
	// The wait lets the deletion of the ScaleSet arrive, if both are deleted at once.
	settled := c.rs.DeletionTimestamp.Add(c.Timing.Grace / 2)
	if !c.reached(settled) {
		c.wakeAt(settled)
		return c.serve(ctx)
	}
	var namespace corev1.Namespace
	if err := c.live.Get(ctx, client.ObjectKey{Name: c.rs.Namespace}, &namespace); err != nil {
		return fmt.Errorf("cannot read the namespace: %w", err)
	}
	switch {
	case namespace.DeletionTimestamp != nil:
		return c.operate(ctx, drainForGood)
	case c.owner.Observing():
		return c.removeFinalizer(ctx)
	}
	// A ScaleSet whose spec is refused makes no successor, so this one serves on.
	c.handingOver = c.owner.Synced()
	return c.serve(ctx)
}

// serve runs the runners of a ScaleSet that is there to stay, if it allows that and has written the spec.
func (c *reconcileState) serve(ctx context.Context) error {
	if c.owner.Paused() || c.owner.Observing() {
		c.set.pause()
		return c.reportHalt(ctx, c.owner.Halt())
	}
	if err := c.loadSpec(); err != nil {
		c.set.pause()
		return c.reportHalt(ctx, err)
	}
	if c.set.spec != nil {
		return c.operate(ctx, serveJobs)
	}
	c.set.pause()
	if c.handingOver {
		return c.removeFinalizer(ctx)
	}
	// The ScaleSet may have just written the spec, and be about to record that.
	c.set.unverifiedSince = cmp.Or(c.set.unverifiedSince, c.now)
	c.wakeAt(c.set.unverifiedSince.Add(trust.RecordDelay))
	if !c.wake.IsZero() {
		return nil
	}
	return c.reportHalt(ctx, trust.ErrEdited)
}

// loadSpec puts the RunnerSet's spec in force if its ScaleSet wrote it. Otherwise the earlier one stays, if any.
func (c *reconcileState) loadSpec() error {
	loaded := c.set.spec
	if loaded != nil && loaded.uid == c.rs.UID && loaded.generation == c.rs.Generation {
		return nil
	}
	if !c.trustsRunnerSet(c.owner, c.rs) {
		return nil
	}
	spec := &Spec{RunnerSetSpec: c.rs.Spec, uid: c.rs.UID, generation: c.rs.Generation}
	var err error
	spec.Pods, err = podspec.ReadTemplate(spec.Template)
	if err == nil && spec.Rollout != nil {
		spec.LastGood, err = podspec.ReadTemplate(spec.Rollout.LastGoodTemplate)
	}
	if err != nil {
		return err
	}
	c.set.spec = spec
	return nil
}

func (c *reconcileState) removeFinalizer(ctx context.Context) error {
	if !controllerutil.ContainsFinalizer(c.rs, v1alpha1.FinalizerDrain) {
		return nil
	}
	rs := c.rs.DeepCopy()
	controllerutil.RemoveFinalizer(rs, v1alpha1.FinalizerDrain)
	err := c.kube.Patch(ctx, rs, client.MergeFromWithOptions(c.rs, client.MergeFromWithOptimisticLock{}))
	return errors.Wrap(client.IgnoreNotFound(err), "cannot remove the finalizer")
}
