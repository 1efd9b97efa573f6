// Package fleet decides what to do with one RunnerSet's runners. It does no I/O and reads no clock: it is
// told what was seen, hands out tasks, and is told how they went. The same calls always give the same answers.
//
// Each runner is in one [v1alpha1.RunnerState] (state.go), and each stage of its life has a file:
//
//	names.go       its name is reserved
//	launch.go      it is registered, and its Secret and pod are created
//	quota.go       it waits for room in a ResourceQuota
//	gate.go        its pod waits behind a scheduling gate
//	pod.go         its pod starts, runs and ends
//	connection.go  it connects to GitHub, or fails to
//	job.go         it takes a job and finishes it
//	mark.go        its pod is marked as busy
//	liveness.go    it must go for a reason of its own, such as its exit or a deadline
//	rollout.go     it is started to try a new template
//	canary.go      it shows whether that template works
//	outdated.go    it must go because there is a new template
//	cache.go       it must go because the cache has a new generation
//	balance.go     it must go because the set has too many
//	audit.go       it must go because GitHub has forgotten it
//	retire.go      it leaves service, for one [v1alpha1.RetireReason]
//
// Nothing here needs to survive a restart. A runner's pod and Secret are its record, and names that have
// neither yet are reserved in the RunnerSet's status before they are registered.
package fleet

import (
	"crypto/sha256"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
)

// Timing holds the waits that depend on how fast GitHub is.
type Timing struct {
	// Grace is how long GitHub's view and the cluster's may differ before that means anything.
	Grace time.Duration
	// Resync is how old GitHub's counts can be.
	Resync time.Duration
}

// A Fleet is the runners of one RunnerSet. It is not safe for concurrent use.
type Fleet struct {
	base   names.Base
	timing Timing
	random *rand.Rand
	// in is the input of the latest plan.
	in Input

	// runners are in the order in which they became known, so that no decision depends on a map's order.
	runners []*runner
	byName  map[string]*runner
	names   nameAllocator

	// stats are GitHub's latest counts, and retiringStats those of scale sets that the present one replaced.
	stats         *v1alpha1.Statistics
	retiringStats map[int64]*v1alpha1.Statistics
	// exits and unreported, both by runner name, are runners that have gone while GitHub may still count their jobs.
	exits      map[string]*cleanExit
	unreported map[string]unreportedJob
	// surplusSince is when each scale set began to have more runners than it needs.
	surplusSince map[int64]time.Time

	// A launch can fail at GitHub (registering), at the API server (creating) or on the node (booting).
	registering, creating, booting stageBackoff
	// querying backs off the removals and look-ups on GitHub.
	querying stageBackoff
	// rateLimit is reported until rateLimitedUntil, so that a budget that refills bit by bit does not flap the condition.
	rateLimit        error
	rateLimitedUntil time.Time
	admission        admission
	lastFailure      *v1alpha1.RunnerFailure
	markFailure      markFailure
	// usedHooks stays true after a change of mode, since runners of the old one may be left.
	usedHooks bool
	// usesGates is true once a pod has had a scheduling gate.
	usesGates bool
	quota     quotaEvidence
	trial     trial

	audit       auditSchedule
	connections connectionCheck
	// full and undelivered are what has lasted long enough to be reported of the demand.
	full, undelivered   debounce
	quotaWait, gateWait wait

	// queues and allowance are the work that the latest plan chose.
	queues    [Lanes][]*runner
	allowance launchAllowance
	// launching counts the Start and DryRun tasks that have not been answered yet.
	launching int

	// These wait for the controller to collect them.
	decisions []Decision
	abandoned []string
}

// New returns an empty Fleet that names its runners in the given series.
// The series also seeds the jitter of its timers, which therefore differs between processes and can be replayed.
func New(base names.Base, series string, t Timing) *Fleet {
	return &Fleet{
		base:          base,
		timing:        t,
		random:        rand.New(rand.NewChaCha8(sha256.Sum256([]byte(series)))),
		byName:        map[string]*runner{},
		names:         nameAllocator{series: series},
		retiringStats: map[int64]*v1alpha1.Statistics{},
		exits:         map[string]*cleanExit{},
		unreported:    map[string]unreportedJob{},
		surplusSince:  map[int64]time.Time{},
		connections:   connectionCheck{jobWaitsSince: map[int64]time.Time{}},
	}
}

// Size is the number of names that the Fleet knows.
func (f *Fleet) Size() int { return len(f.runners) }

// HasRunnersIn reports whether anything is left of a runner of that scale set.
func (f *Fleet) HasRunnersIn(set int64, now time.Time) bool {
	return slices.ContainsFunc(f.runners, func(r *runner) bool { return r.set == set && !r.removed(now) })
}

func (f *Fleet) add(r *runner) *runner {
	f.runners = append(f.runners, r)
	f.byName[r.name] = r
	return r
}

// forgetRemoved drops the runners that are removed, once the cache has shown that too.
func (f *Fleet) forgetRemoved(now time.Time) {
	kept := f.runners[:0]
	for _, r := range f.runners {
		if r.removed(now) && !r.pod.exists() && !r.secret.exists() {
			delete(f.byName, r.name)
			continue
		}
		kept = append(kept, r)
	}
	clear(f.runners[len(kept):])
	f.runners = kept
}

// serves reports whether a scale set still gets runners.
func (f *Fleet) serves(set int64) bool {
	return set == f.in.ScaleSetID || slices.Contains(f.in.Retiring, set)
}

// current reports whether r is as a runner started now would be.
func (f *Fleet) current(r *runner) bool {
	// A runner that is certain to have no pod yet will get one from the present template.
	podless := r.state == v1alpha1.RunnerLaunching && !r.calls.running && !r.pod.tried
	sameIdentity := r.identity == f.in.Identity || r.identity == "" || f.in.Identity == ""
	return f.serves(r.set) && (r.templateHash == f.in.TemplateHash && sameIdentity || podless)
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}
