package fleet

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// cacheSurge is how many successors start at once. A busy default branch outdates every idle runner every few minutes,
// and this keeps their registrations few.
const cacheSurge = 4

// Caches names the runners that should go because of their cache volumes.
type Caches struct {
	// Unusable runners go at once, unless they have a job.
	Unusable sets.Set[string]
	// Outdated runners work, so each stays until its successor is there.
	Outdated sets.Set[string]
}

// refreshCaches retires the idle runners with an outdated cache whose successors are ready. It takes the runners without
// a job, how many of them are beyond the target, and how far that is below the maximum. It returns those that stay,
// and how many successors to keep.
func (p *planner) refreshCaches(jobless []*runner, excess, room int) (staying []*runner, successors int) {
	var outdated []*runner
	starting := 0
	for _, r := range jobless {
		switch {
		case !p.readyForJobs(r):
			starting++
		case p.in.Caches.Outdated.Has(r.name):
			outdated = append(outdated, r)
		}
	}
	going := min(max(excess-starting, 0), len(outdated))
	// At the maximum there is no room for a successor, so one runner goes while the others cover for it.
	settled := starting == 0 && excess == 0 && p.unserved <= 0
	if room <= 0 && settled && len(jobless) > 1 && !p.in.Hold {
		going = min(1, len(outdated))
	}
	for _, r := range outdated[:going] {
		p.retire(r, v1alpha1.RetireCacheOutdated)
	}
	staying = slices.DeleteFunc(jobless, func(r *runner) bool { return r.state == v1alpha1.RunnerRetiring })
	return staying, min(len(outdated)-going, cacheSurge, max(room, 0))
}

// readyForJobs reports whether r runs, and has connected or has had the time to.
func (p *planner) readyForJobs(r *runner) bool {
	if r.state != v1alpha1.RunnerIdle {
		return false
	}
	if r.lookUps.connected {
		return true
	}
	connectedBy := r.runningAt.Add(p.timing.Grace)
	p.wakeAt(connectedBy)
	return p.reached(connectedBy)
}
