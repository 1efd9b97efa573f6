package children

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/config"
	"github.com/provider-gha/provider-gha/internal/controller/children/desired"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/kube/object"
	"github.com/provider-gha/provider-gha/internal/scaleset/scaling"
	"github.com/provider-gha/provider-gha/internal/scaleset/trust"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

// errNotRegistered is no fault of the children: the managed reconciler says what keeps it from GitHub.
var errNotRegistered = fault.New(v1alpha1.ReasonStarting, "the children follow the spec once GitHub has accepted it")

// sync makes the children what the spec says, and records in the status of s what it has written.
func (r *reconciler) sync(ctx context.Context, s *view.ScaleSet) error {
	if err := s.Policy().Validate(); err != nil {
		return err
	}
	target, err := r.Admitter.Resolve(ctx, s)
	if err != nil {
		return err
	}
	wanted, err := r.Admitter.Admit(ctx, s, target)
	if err != nil {
		return err
	}
	if !accepted(s, target) {
		return errNotRegistered
	}
	have, err := listExisting(ctx, r.kube, s, allKinds)
	if err != nil {
		return err
	}
	wanted.Bind(s.Observed)
	wanted.KeepLastGood(have.runnerSet)
	if wanted.RunnerSet != nil && have.runnerSet != nil {
		have.runnerSetApplied = r.applier.UpToDate(wanted.RunnerSet, have.runnerSet)
	}
	p := newPlan(s, wanted, have)
	if err := r.saveRefs(ctx, s, Refs(r.kube, append(wanted.All(), p.kept...))); err != nil {
		return err
	}
	if !s.Observing() {
		if err := r.carryOut(ctx, s, p, have.runnerSet); err != nil {
			return err
		}
	}
	if target.Stale != nil || s.Observing() {
		return target.Stale
	}
	return rolloutFailure(s, have.runnerSet)
}

// accepted reports whether the managed reconciler has found the scale set where the spec leads.
// A later fault on GitHub does not undo that, so the children are kept in order while GitHub is not.
func accepted(s *view.ScaleSet, target *Target) bool {
	if s.Observing() {
		return s.Observed.ID != 0
	}
	unresolvedGroup := s.RefersToGroup && s.Spec.RunnerGroup == "" && !s.Synced()
	return s.Observed.Ownership.Held() && !target.Switches(s) && !unresolvedGroup
}

// saveRefs lists the children in the spec. It patches a copy, so that s keeps the generation that was acted on.
func (r *reconciler) saveRefs(ctx context.Context, s *view.ScaleSet, refs []v1alpha1.ResourceRef) error {
	if slices.Equal(*s.Refs, refs) {
		return nil
	}
	listed := s.DeepCopy()
	*listed.Refs = refs
	patch := client.MergeFromWithOptions(s.Object, client.MergeFromWithOptimisticLock{})
	if err := r.kube.Patch(ctx, listed.Object, patch); err != nil {
		return fmt.Errorf("cannot list the children in the spec: %w", err)
	}
	return nil
}

// carryOut works in an order in which a failure leaves the old spec in force: what runners need comes before their
// RunnerSet changes, and the Listener, which brings jobs, comes last.
func (r *reconciler) carryOut(ctx context.Context, s *view.ScaleSet, p plan, rs *v1alpha1.RunnerSet) (err error) {
	// A new RunnerSet must come first, because its UID goes into what runners need.
	isNew := rs == nil
	if isNew {
		if rs, err = r.applyRunnerSet(ctx, s, p.wanted); err != nil {
			return err
		}
	}
	p.shareWithRunnerSet(rs)
	for _, o := range slices.Concat(p.wanted.RunnerSupport, p.wanted.ListenerSupport) {
		if _, err := r.applier.Apply(ctx, o); err != nil {
			return err
		}
	}
	if !isNew {
		if _, err := r.applyRunnerSet(ctx, s, p.wanted); err != nil {
			return err
		}
	}
	if err := r.applyListener(ctx, s, p.wanted.Listener); err != nil {
		return err
	}
	if err := r.deleteAll(ctx, p.stale); err != nil {
		return err
	}
	return r.deleteRestored(ctx, s, p.wanted)
}

// applyRunnerSet records the new spec only once it is stored. Until then the old one is obeyed, also after a restart.
func (r *reconciler) applyRunnerSet(
	ctx context.Context, s *view.ScaleSet, wanted *desired.Children,
) (*v1alpha1.RunnerSet, error) {
	want := wanted.RunnerSet
	applied, err := r.applier.Apply(ctx, want)
	if err != nil {
		return nil, err
	}
	stored := applied.(*v1alpha1.RunnerSet)
	if !trust.AdmittedRunnerSet(want, stored) {
		return stored, notAsWritten(stored)
	}
	trust.RecordRunnerSet(s, stored)
	wanted.Profile.Record(s.Observed, stored.Spec.Template)
	return stored, nil
}

func (r *reconciler) applyListener(ctx context.Context, s *view.ScaleSet, want *v1alpha1.Listener) error {
	applied, err := r.applier.Apply(ctx, want)
	if err != nil {
		return err
	}
	stored := applied.(*v1alpha1.Listener)
	if !trust.AdmittedListener(want, stored) {
		return notAsWritten(stored)
	}
	trust.RecordListener(s, stored)
	return nil
}

// notAsWritten explains a child that has another spec than was applied. One that is being deleted is left as it is.
func notAsWritten(stored client.Object) error {
	if stored.GetDeletionTimestamp() != nil {
		return nil
	}
	return fault.New(v1alpha1.ReasonChildConflict, "the spec of %s was changed while it was written, in more than its "+
		"pod template and metadata, so it is not obeyed: exempt that kind from the mutating webhook or policy", object.Describe(stored))
}

func (r *reconciler) deleteAll(ctx context.Context, objects []client.Object) error {
	for _, o := range objects {
		if err := r.applier.Delete(ctx, o); err != nil {
			return err
		}
	}
	return nil
}

// recordVersions adds the UID and generation to the record of a child that is known only by its digest.
// It needs no accepted spec, so that a set whose spec is refused is also safe from a later change of the digest.
func recordVersions(s *view.ScaleSet, have existing) {
	if rs := have.runnerSet; rs != nil && s.Observed.RunnerSetVersion.UID == "" && trust.RunnerSet(s, rs) {
		trust.RecordRunnerSet(s, rs)
	}
	for _, l := range have.listeners {
		if s.Observed.ListenerVersion.UID == "" && trust.Listener(s, l) {
			trust.RecordListener(s, l)
		}
	}
}

// recordBounds shows the minimum and maximum in force. The config's limit binds them even while the spec is refused.
func (r *reconciler) recordBounds(ctx context.Context, s *view.ScaleSet, rs *v1alpha1.RunnerSet) {
	if rs == nil || !trust.RunnerSet(s, rs) {
		return
	}
	// A config that cannot be read is reported when the spec is admitted.
	cfg, _ := r.Admitter.Configs.Resolve(ctx, config.RefIn(s.Object.GetNamespace(), s.Observed.ProviderConfigRef))
	if cfg == nil {
		return
	}
	bounds := scaling.Capped(rs.Spec.Scaling, cfg.Limits.MaxRunners)
	s.Observed.MinRunners, s.Observed.MaxRunners = new(ptr.Deref(bounds.MinRunners, 0)), bounds.MaxRunners
}
