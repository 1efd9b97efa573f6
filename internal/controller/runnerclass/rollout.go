package runnerclass

import (
	"cmp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

// An edit of a class is tried on a few sets first, so that a bad one costs three runners and not one in every set.
// Each of the others still verifies it for itself afterwards.

const (
	firstSets = 3
	// patience is how long a set may have no room for a trial before another takes its turn.
	patience = time.Minute
)

// A rollout is the sets that have a class in force, at one moment.
type rollout struct {
	revision string
	users    []*view.ScaleSet
	now      time.Time
}

// verified reports whether some set has had a connected runner of this revision.
func (r rollout) verified() bool {
	return slices.ContainsFunc(r.users, func(s *view.ScaleSet) bool { return s.Observed.VerifiedClassRevision == r.revision })
}

// candidates returns the sets that have this revision on trial and nothing else, in a fixed order.
func (r rollout) candidates() []*view.ScaleSet {
	sets := slices.DeleteFunc(slices.Clone(r.users), func(s *view.ScaleSet) bool {
		trial := s.Observed.Rollout
		return trial == nil || !trial.OfClass || s.Observed.RunnerClassRevision != r.revision || s.Halt() != nil
	})
	slices.SortFunc(sets, func(a, b *view.ScaleSet) int { return cmp.Compare(a.String(), b.String()) })
	return sets
}

// choose returns the sets that try the edit first, given the earlier choice, which may be nil.
// It returns nil if no set waits for the edit.
func (r rollout) choose(before *v1alpha1.ClassRollout) *v1alpha1.ClassRollout {
	if before == nil || before.Revision != r.revision {
		before = &v1alpha1.ClassRollout{}
	}
	candidates := r.candidates()
	impatient := !r.now.Before(before.ChosenAt.Add(patience))
	var kept, stuck []*view.ScaleSet
	next := 0
	for i, s := range candidates {
		switch {
		case !slices.Contains(before.Sets, s.Ref()):
		case impatient && hasNoRoom(s):
			stuck, next = append(stuck, s), i+1
		default:
			kept = append(kept, s)
		}
	}
	// The turn goes round, so that sets with no room cannot keep it among themselves.
	others := slices.DeleteFunc(slices.Concat(candidates[next:], candidates[:next]), func(s *view.ScaleSet) bool {
		return slices.Contains(before.Sets, s.Ref())
	})
	chosen := r.fill(kept, slices.Concat(others, stuck))
	if len(chosen) == 0 {
		return nil
	}
	after := &v1alpha1.ClassRollout{Revision: r.revision, ChosenAt: metav1.NewTime(r.now.Truncate(time.Second))}
	for _, s := range candidates {
		if slices.Contains(chosen, s) {
			after.Sets = append(after.Sets, s.Ref())
		}
	}
	if slices.Equal(after.Sets, before.Sets) {
		return before
	}
	return after
}

func hasNoRoom(s *view.ScaleSet) bool { return s.Observed.Rollout.State == v1alpha1.RolloutWaiting }

// fill adds sets to those that are chosen, and spreads them over namespaces, so that one tenant cannot take every turn.
func (r rollout) fill(chosen, from []*view.ScaleSet) []*view.ScaleSet {
	chosenIn := map[string]int{}
	for _, s := range r.users {
		chosenIn[s.RunnerNamespace] = 0
	}
	for _, s := range chosen {
		chosenIn[s.RunnerNamespace]++
	}
	for _, s := range from {
		if len(chosen) < firstSets && chosenIn[s.RunnerNamespace]*len(chosenIn) < firstSets {
			chosen = append(chosen, s)
			chosenIn[s.RunnerNamespace]++
		}
	}
	return chosen
}

// unfinished returns why the edit is not known to work, or nil if no set tries it.
func (r rollout) unfinished(first *v1alpha1.ClassRollout) error {
	if first == nil {
		return nil
	}
	var names []string
	var failed []*view.ScaleSet
	for _, s := range r.candidates() {
		if !slices.Contains(first.Sets, s.Ref()) {
			continue
		}
		names = append(names, s.String())
		if s.Observed.Rollout.State == v1alpha1.RolloutFailed {
			failed = append(failed, s)
		}
	}
	list := strings.Join(names, ", ")
	if len(failed) < len(first.Sets) {
		return fault.New(v1alpha1.ReasonStarting, "the edit is being tried on %s", list)
	}
	why := failed[0].Status.GetCondition(v1alpha1.TypeChildrenSynced).Message
	return fault.New(v1alpha1.ReasonRolloutFailed, "the edit has failed on %s, so every set stays on its last good "+
		"template. The first says: %s", list, why)
}
