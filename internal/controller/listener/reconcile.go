package listener

import (
	"context"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/errors"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/listener/poll"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/kube/backoff"
	"github.com/provider-gha/provider-gha/internal/scaleset/credential"
	"github.com/provider-gha/provider-gha/internal/scaleset/scaling"
	"github.com/provider-gha/provider-gha/internal/scaleset/trust"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

// retryInterval is how soon a Listener is reconciled again while something is wrong with it.
const retryInterval = 3 * time.Second

var errNotVerifiedYet = errors.New("the ScaleSet has yet to record that it wrote this spec")

// A reconcileState is one reconcile of one Listener.
type reconcileState struct {
	*reconciler
	// listener is the cache's own, and must not be changed. Its spec may have been edited: obey entry.spec.
	listener *v1alpha1.Listener
	entry    *entry
	// halted is true if the Listener was stopped on purpose.
	halted bool
	// blocked is true while the set can start no runner.
	blocked bool
	// retry is true if a write failed that does not keep jobs from running.
	retry bool
	// oldPod is true while a dedicated listener's pod may be of an earlier spec.
	oldPod bool
	// warning names a fault that leaves the Listener Ready. It is added to that condition's message.
	warning string
}

// Reconcile makes a Listener listen if it should, and reports in its Ready condition whether it does.
func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	l := &v1alpha1.Listener{}
	err := r.kube.Get(ctx, req.NamespacedName, l, client.UnsafeDisableDeepCopy)
	if client.IgnoreNotFound(err) != nil {
		return reconcile.Result{}, err
	}
	if err != nil || l.DeletionTimestamp != nil {
		r.registry.forget(req.NamespacedName)
		return reconcile.Result{}, nil
	}

	s := &reconcileState{reconciler: r, listener: l, entry: r.registry.entryFor(l)}
	notReady := s.listen(ctx)
	if errors.Is(notReady, errNotVerifiedYet) || kerrors.IsConflict(notReady) {
		return reconcile.Result{RequeueAfter: time.Second}, nil
	}
	s.setGauge(notReady == nil)
	if err := s.writeStatus(ctx, notReady); err != nil {
		return errors.SilentlyRequeueOnConflict(reconcile.Result{}, err)
	}
	// No event announces a new credential, so even a healthy Listener has a timer.
	wait := r.Loop.Resync
	if notReady != nil || s.retry {
		wait = min(wait, retryInterval)
	}
	return reconcile.Result{RequeueAfter: backoff.Jitter(wait)}, nil
}

// listen starts, updates or stops the listener. It returns why no jobs are received, or nil.
func (s *reconcileState) listen(ctx context.Context) error {
	l, e := s.listener, s.entry
	owner, err := view.Get(ctx, s.kube, l.Spec.ScaleSetRef)
	if err != nil {
		return err
	}
	if owner == nil || l.Name != string(owner.Base()) {
		return s.halt(ctx, trust.ErrNotExpected)
	}
	if err := s.verifySpec(owner); err != nil {
		return err
	}

	access, accessErr := s.Connector.Connect(ctx, owner)
	if access != nil {
		e.github = s.via(access.Client)
	}
	// A halt clears the mode in the status, so a session without one has been closed already.
	if l.Status.Session.Mode != "" {
		e.sessionID = l.Status.Session.ID
	}

	s.blocked = s.isBlocked(ctx, owner)
	haltReason := owner.Halt()
	switch {
	case haltReason != nil:
		return s.halt(ctx, haltReason)
	case access == nil:
		return accessErr // A listener that runs carries on with the credential that it has.
	case accessErr != nil:
		return s.halt(ctx, accessErr) // The provider config no longer admits the ScaleSet.
	case e.spec.Mode == v1alpha1.ListenerDedicated:
		return s.runDedicated(ctx, owner, access)
	}
	return s.runEmbedded(ctx, access)
}

// isBlocked asks the RunnerSet, since the ScaleSet's Ready condition may name another fault. A change of either changes
// the ScaleSet's status, which brings a reconcile.
func (s *reconcileState) isBlocked(ctx context.Context, owner *view.ScaleSet) bool {
	rs := &v1alpha1.RunnerSet{}
	err := s.kube.Get(ctx, owner.RunnerSetKey(), rs, client.UnsafeDisableDeepCopy)
	return err == nil && fault.OfRunnerPod(rs.Status.GetCondition(xpv2.TypeReady).Reason)
}

// verifySpec copies the Listener's spec to the entry if the ScaleSet wrote it. After an edit by anyone else the
// entry keeps the earlier spec. It returns an error if there is no spec to obey.
func (s *reconcileState) verifySpec(owner *view.ScaleSet) error {
	l, e := s.listener, s.entry
	if e.spec != nil && e.spec.ScaleSetRef != l.Spec.ScaleSetRef {
		return trust.ErrEdited
	}
	if e.generation != l.Generation && trust.Listener(owner, l) {
		e.spec, e.generation = l.Spec.DeepCopy(), l.Generation
	}
	if e.spec != nil {
		return nil
	}
	if e.unverifiedSince.IsZero() {
		e.unverifiedSince = time.Now()
	}
	if time.Since(e.unverifiedSince) < trust.RecordDelay {
		return errNotVerifiedYet
	}
	return trust.ErrEdited
}

// halt stops the listener of either mode. It returns reason, or the error that kept it from doing so.
func (s *reconcileState) halt(ctx context.Context, reason error) error {
	s.halted = true
	s.registry.closeSession(s.entry)
	var err error
	// Nothing may be deleted while a ScaleSet is paused, and one that is registering again will soon need the pod.
	if fault.Is(reason, v1alpha1.ReasonPaused) || fault.Is(reason, v1alpha1.ReasonStarting) {
		err = s.scale(ctx, 0)
	} else {
		err = s.deleteDedicated(ctx)
	}
	if err != nil {
		return err
	}
	return reason
}

// specInForce returns the verified spec, with no more runners than the provider config allows now.
func (s *reconcileState) specInForce(access *credential.Access) v1alpha1.ListenerSpec {
	spec := *s.entry.spec
	spec.Scaling = scaling.Capped(spec.Scaling, access.Config.Limits.MaxRunners)
	return spec
}

func (s *reconcileState) runEmbedded(ctx context.Context, access *credential.Access) error {
	if err := s.deleteDedicated(ctx); err != nil {
		return err
	}
	verified := *s.listener
	verified.Spec = s.specInForce(access)
	s.registry.runLoop(s.entry, poll.Input{Listener: &verified, GitHub: s.entry.github, Blocked: s.blocked})
	return whyNotListening(s.listener.Status.Session, v1alpha1.ListenerEmbedded)
}
