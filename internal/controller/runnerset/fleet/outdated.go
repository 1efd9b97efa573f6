package fleet

import (
	"cmp"
	"slices"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// One edit of a class can outdate the idle runners of a thousand sets, which is more than GitHub lets anyone register
// at once. So an outdated runner stays in service until its successor's registration has been booked.

// replaceOutdated retires as many outdated runners as the input allows, and returns how many are left to wait.
func (p *planner) replaceOutdated() int {
	var waiting []*runner
	for _, r := range p.runners {
		switch {
		case !p.replaceable(r):
		case p.unserved > 0 && !r.lookUps.connected:
			// It may never take the job that waits, so its successor's registration is that job's.
			p.retire(r, v1alpha1.RetireOutdated)
		default:
			waiting = append(waiting, r)
		}
	}
	slices.SortStableFunc(waiting, func(a, b *runner) int { return cmp.Compare(readiness(a), readiness(b)) })
	n := min(p.in.Replacements, len(waiting))
	for _, r := range waiting[:n] {
		p.retire(r, v1alpha1.RetireOutdated)
	}
	return len(waiting) - n
}

// replaceable reports whether r is outdated, has a pod and no job, and could get a successor.
func (p *planner) replaceable(r *runner) bool {
	jobless := r.state == v1alpha1.RunnerPending || r.state == v1alpha1.RunnerIdle
	return jobless && !r.calls.running && !p.current(r) && !p.isCanary(r) && !p.in.Hold
}
