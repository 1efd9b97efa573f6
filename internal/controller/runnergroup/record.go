package runnergroup

import (
	"context"
	"fmt"
	"strconv"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
)

// claim saves the record, unless another RunnerGroup has the group. Claims are rare, so they take
// turns and read the API server, where a cache could show two RunnerGroups the same group as free.
func (s *shared) claim(ctx context.Context, g group, record v1alpha1.RunnerGroupRecord, name string) error {
	if record.Ownership == v1alpha1.OwnershipObserved {
		return s.saveRecord(ctx, g, record)
	}
	s.claims.Lock()
	defer s.claims.Unlock()
	others, err := listGroups(ctx, s.live)
	if err != nil {
		return err
	}
	for _, other := range others {
		if other.object.GetUID() != g.object.GetUID() && contests(other, record.URL, record.ID, name) {
			return fault.New(v1alpha1.ReasonRunnerGroupConflict, "%s already manages runner group %q: choose another name, or set managementPolicies to [Observe]", other, name)
		}
	}
	return s.saveRecord(ctx, g, record)
}

// saveRecord writes at once, since the managed reconciler drops a status that is set during Create.
// It writes a copy, which keeps the reply from undoing g's other changes.
func (s *shared) saveRecord(ctx context.Context, g group, record v1alpha1.RunnerGroupRecord) error {
	saved := g.copy()
	*saved.record = record
	if err := s.kube.Status().Update(ctx, saved.object); err != nil {
		return fmt.Errorf("cannot record the runner group: %w", err)
	}
	*g.record = record
	g.object.SetResourceVersion(saved.object.GetResourceVersion())
	return nil
}

// setExternalName writes the annotation itself, since the managed reconciler does so only under some policies.
func (s *shared) setExternalName(ctx context.Context, g group, id int64) error {
	name := strconv.FormatInt(id, 10)
	if meta.GetExternalName(g.object) == name {
		return nil
	}
	saved := g.copy()
	meta.SetExternalName(saved.object, name)
	if err := s.kube.Update(ctx, saved.object); err != nil {
		return fmt.Errorf("cannot set the external name: %w", err)
	}
	meta.SetExternalName(g.object, name)
	g.object.SetResourceVersion(saved.object.GetResourceVersion())
	return nil
}
