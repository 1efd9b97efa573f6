package fleet

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/scaleset/scaling"
)

// A supply is the runners of one scale set.
type supply struct {
	// available runners could take a job, and the removable among them are not retiring yet.
	available int
	removable []*runner
	// refused are the busy runners whose job GitHub has just confirmed by refusing their removal.
	busy, refused int
	// exited are runners that have just exited, and whose job is still in the counts.
	exited int
}

// balance retires surplus runners, and returns the target and how many runners it lacks.
// The jobs of retiring scale sets come first, since they have waited longest.
func (p *planner) balance() (target, shortfall int) {
	p.forgetStaleCounts()
	if p.in.Drain {
		return 0, 0
	}
	room, stuck := p.room()
	bounds, room := p.makeRoomForCanary(room)
	for _, set := range p.in.Retiring {
		wanted, lacking := p.balanceSet(set, p.supplyOf(set), scaling.Bounds{Max: bounds.Max})
		n := max(min(lacking, room, maxReservation), 0)
		p.allowance.retiringSets = append(p.allowance.retiringSets, slices.Repeat([]int64{set}, n)...)
		target += wanted
		bounds.Max -= wanted
		shortfall += n
		room -= n
	}
	if p.countsOf(p.in.ScaleSetID) == nil {
		return target, shortfall
	}
	s := p.supplyOf(p.in.ScaleSetID)
	wanted, lacking := p.balanceSet(p.in.ScaleSetID, s, bounds)
	p.crowded = lacking > 0 && room <= 0 && s.available == 0 && stuck > 0
	return target + wanted, shortfall + max(min(lacking, room), 0)
}

func (p *planner) forgetStaleCounts() {
	// A report can come before the input names its scale set, and is not repeated.
	// So the counts of unknown scale sets are kept while they are few.
	if len(p.retiringStats) > 2*v1alpha1.MaxRetiringScaleSets {
		maps.DeleteFunc(p.retiringStats, func(set int64, _ *v1alpha1.Statistics) bool {
			return !slices.Contains(p.in.Retiring, set)
		})
	}
	for name, job := range p.unreported {
		p.wakeAt(job.until)
		if p.reached(job.until) {
			delete(p.unreported, name)
		}
	}
}

// room returns how many more runners the maximum allows, and how many slots are held by runners whose removal fails.
func (p *planner) room() (free, stuck int) {
	free = p.in.Bounds.Max
	for _, r := range p.runners {
		if r.holdsSlot(p.now) {
			free--
			stuck += oneIf(r.state == v1alpha1.RunnerRetiring && r.calls.failures > 0 && !r.available(p.now))
		}
	}
	return free, stuck
}

func (p *planner) supplyOf(set int64) (s supply) {
	for _, r := range p.runners {
		switch {
		case r.set != set, p.isCanary(r) && !r.job.taken:
		case r.available(p.now):
			s.available++
			if r.state != v1alpha1.RunnerRetiring {
				s.removable = append(s.removable, r)
			}
		case r.hasJob(p.now):
			s.busy++
			confirmedUntil := r.job.refusedAt.Add(p.timing.Grace)
			p.wakeAt(confirmedUntil)
			s.refused += oneIf(!p.reached(confirmedUntil))
		}
	}
	for _, e := range p.exits {
		s.exited += oneIf(e.set == set && (e.explained || !p.isCandidate(e.templateHash)))
	}
	return s
}

// balanceSet retires one scale set's surplus, and returns how many runners it should have and how many it lacks.
func (p *planner) balanceSet(set int64, s supply, bounds scaling.Bounds) (target, lacking int) {
	stats := ptr.Deref(p.countsOf(set), v1alpha1.Statistics{})
	// A runner that hangs after its job serves no demand, whatever was last heard of it.
	busy := min(s.busy, int(stats.RunningJobs)+s.refused)
	ended := p.matchUnreportedJobs(set, int(stats.RunningJobs)-busy-s.exited)

	if !p.in.Listening {
		// A job that was running at the last count has had its runner, and GitHub gives it no second one.
		ended = max(ended, int(stats.RunningJobs)-busy-s.exited)
	}
	demand := int(stats.AssignedJobs) - ended
	uncounted := slices.Contains(p.in.Uncounted, set)
	if uncounted {
		demand = busy
	}
	if set == p.in.ScaleSetID {
		p.unserved = demand - busy - s.exited
	}

	target = bounds.Target(demand)
	keep := target
	if uncounted || !p.in.Listening && set == p.in.ScaleSetID {
		keep = bounds.Max // Demand is unknown, which is not zero.
	}
	successors := 0
	if len(p.in.Caches.Outdated) > 0 && set == p.in.ScaleSetID {
		s.removable, successors = p.refreshCaches(s.removable, len(s.removable)+busy-target, bounds.Max-target)
	}
	p.retireSurplus(set, s.removable, len(s.removable)+busy-max(keep, target+successors))
	return target, target + successors - s.available - busy - s.exited
}

// matchUnreportedJobs takes the number of running jobs that no live runner is known to have, and returns how many
// of them belong to runners that have gone. It forgets the other such runners, whose jobs have left the counts.
func (p *planner) matchUnreportedJobs(set int64, unexplained int) int {
	var gone []string
	for name, job := range p.unreported {
		if job.set == set && p.exits[name] == nil {
			gone = append(gone, name)
		}
	}
	matched := max(min(len(gone), unexplained), 0)
	if matched < len(gone) {
		slices.Sort(gone)
		for _, name := range gone[:len(gone)-matched] {
			delete(p.unreported, name)
		}
	}
	return matched
}

// retireSurplus retires the surplus once it has lasted a moment, those first that are furthest from taking a job.
// Among equals the outdated go first, and then the youngest, which are the last in a gate's queue.
func (p *planner) retireSurplus(set int64, removable []*runner, surplus int) {
	if surplus <= 0 {
		delete(p.surplusSince, set)
		return
	}
	p.surplusSince[set] = cmp.Or(p.surplusSince[set], p.now)
	deadline := p.surplusSince[set].Add(p.timing.Grace / 5)
	if !p.reached(deadline) {
		p.wakeAt(deadline)
		return
	}
	delete(p.surplusSince, set)

	// A launch that is under way cannot be called back.
	removable = slices.DeleteFunc(removable, func(r *runner) bool {
		return r.state == v1alpha1.RunnerLaunching && r.calls.running
	})
	// Runners that were born in one instant are known in the order of their launch.
	slices.Reverse(removable)
	slices.SortStableFunc(removable, func(a, b *runner) int {
		return cmp.Or(
			cmp.Compare(readiness(a), readiness(b)),
			cmp.Compare(oneIf(p.current(a)), oneIf(p.current(b))),
			b.born.Compare(a.born))
	})
	for _, r := range removable[:min(surplus, len(removable))] {
		p.retire(r, v1alpha1.RetireSurplus)
	}
}

// readiness orders runners by how close they are to taking a job.
func readiness(r *runner) int {
	switch {
	case r.state == v1alpha1.RunnerLaunching:
		return 0
	case r.status.gated():
		return 1
	case r.state == v1alpha1.RunnerPending:
		return 2
	}
	return 3
}
