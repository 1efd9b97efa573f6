package fleet_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/fault"
)

var seeds = flag.Uint64("seeds", 40, "how many random histories TestRandomHistories plays")

// TestRandomHistories plays random events, failures and crashes. The model checks its rules at each step;
// once the faults end, queued jobs must start, the Fleet must come to rest, and a drain must leave nothing.
//
// To replay seed 512 alone: go test -run 'TestRandomHistories/^512$' -seeds 513
func TestRandomHistories(t *testing.T) {
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			playHistory(t, seed)
		})
	}
}

// TestASeedReplaysExactly compares every call, decision and time of two runs, so that a failed seed can be debugged.
func TestASeedReplaysExactly(t *testing.T) {
	t.Parallel()
	var previous []string
	for seed := range uint64(10) {
		first, second := playHistory(t, seed), playHistory(t, seed)
		if !slices.Equal(first, second) {
			t.Fatalf("seed %d, -first +second:\n%s", seed, cmp.Diff(first, second))
		}
		if slices.Equal(first, previous) {
			t.Fatalf("seeds %d and %d give one history", seed-1, seed)
		}
		previous = first
	}
}

// playHistory returns the trace of one random history.
func playHistory(t *testing.T, seed uint64) []string {
	m := newModel(t, seed, int(seed%3), 2+int(seed%5))
	m.edit(func(in *fleet.Input) { in.StartupTimeout = time.Minute })
	g := &m.github
	g.zeroReads, g.zeroIdle, g.noStatus, g.wrongStatus = m.chance(0.5), m.chance(0.5), m.chance(0.3), m.chance(0.3)
	for range 60 {
		mishaps[m.random.IntN(len(mishaps))](m)
		m.run(m.upTo(4 * time.Second))
	}

	if seed%4 != 0 {
		m.heal()
		m.within(10*time.Minute, "every job to run", m.allStarted)
		m.removeDeadNodes()
		m.endTrial()
		// Only the next audit may find a runner that hangs after its job, and it then gets two minutes to exit.
		m.within(15*time.Minute, "the minimum of runners", m.resting(m.in.Bounds.Min))
		m.queue(m.in.Bounds.Max, 10*time.Second)
		m.within(30*time.Second, "new jobs to start", m.allStarted)
		m.within(3*time.Minute, "a healthy set at rest", func() bool {
			// Until a job disproves a wrong status, only the count of idle runners can.
			misled := g.wrongStatus && g.zeroIdle && m.plan.Blocked == nil &&
				fault.Is(m.plan.Unhealthy, v1alpha1.ReasonRunnerNeverConnected)
			return m.resting(m.in.Bounds.Min)() && (m.healthy() || misled)
		})
	}
	// Every fourth drain begins amid the faults.
	m.drain()
	m.run(m.upTo(10 * time.Second))
	m.heal()
	m.removeDeadNodes()
	m.within(5*time.Minute, "nothing to be left", m.empty)
	return m.trace
}

// endTrial requires the right result of a trial, and takes back a bad edit.
func (m *model) endTrial() {
	_, bad := badTemplates[m.in.Candidate]
	// If neither GitHub's status nor its counts are right, only a job shows that a runner is connected.
	blind := (m.github.noStatus || m.github.wrongStatus) && m.github.zeroIdle
	switch {
	case bad:
		m.within(20*time.Minute, "the trial to fail", m.trialIs(v1alpha1.RolloutFailed))
	case !blind:
		m.within(30*time.Minute, "the trial to succeed", func() bool { return m.in.Candidate == "" })
	}
	m.try("")
}

func (m *model) heal() {
	m.note("the faults end")
	m.github.down, m.github.flaky, m.github.lossy, m.github.lag = false, 0, 0, 0
	m.kube.down, m.kube.flaky, m.kube.lag, m.kube.refusal, m.kube.script = false, 0, 0, nil, nil
	m.kube.podQuota, m.kube.gating, m.github.bookable = nil, false, nil
	m.lift(m.podNames()...)
	m.edit(func(in *fleet.Input) { in.Hold, in.Listening, in.CandidateHeld = in.Drain, !in.Drain, false })
}

func (m *model) drain() {
	m.github.queued = nil
	if old := m.github.retiring; old != nil {
		old.queued = nil
	}
	m.edit(func(in *fleet.Input) { in.Hold, in.Drain, in.Listening = true, true, false })
}

func (m *model) empty() bool {
	return m.plan.Empty && m.fleet.Size()+len(m.kube.pods)+len(m.kube.secrets)+len(m.kube.late)+len(m.github.runners) == 0
}

func pick[T any](m *model, from ...T) T { return from[m.random.IntN(len(from))] }

func onRunner(do func(m *model, name string)) func(*model) {
	return func(m *model) {
		if names := m.podNames(); len(names) > 0 {
			do(m, pick(m, names...))
		}
	}
}

func queueJobs(m *model) { m.queue(1+m.random.IntN(4), m.upTo(pick(m, time.Second, 20*time.Second))) }

// tryTemplate starts the trial of a template that works, or of one that never can.
func tryTemplate(m *model) {
	name := pick(m, slices.Concat([]string{"0", "1", "2"}, slices.Sorted(maps.Keys(badTemplates)))...)
	if name != m.in.TemplateHash {
		m.try(name)
	}
}

// mishaps that set a fault more often clear it, so that work gets done in between.
var mishaps = []func(*model){
	queueJobs, queueJobs, queueJobs, queueJobs, queueJobs,
	func(m *model) { m.github.queued = nil },
	(*model).restart,
	(*model).heal,
	func(m *model) { m.github.down = m.chance(0.3) },
	func(m *model) { m.github.flaky = pick(m, 0, 0.2, 0.6) },
	func(m *model) { m.github.lossy = pick(m, 0, 0.5, 1) },
	func(m *model) { m.github.lag = pick(m, 0, time.Second, 8*time.Second) },
	func(m *model) { m.kube.down = m.chance(0.3) },
	func(m *model) { m.kube.flaky = pick(m, 0, 0.2, 0.6) },
	func(m *model) { m.kube.lag = pick(m, 0, time.Second, 8*time.Second) },
	func(m *model) { m.kube.refusal = pick[error](m, nil, nil, errPolicy) },
	func(m *model) { m.kube.podQuota = pick(m, nil, new(1), new(3)) },
	func(m *model) { m.edit(func(in *fleet.Input) { in.HasQuota = m.chance(0.5) }) },
	func(m *model) { m.kube.gating = m.chance(0.4) },
	onRunner(func(m *model, name string) { m.lift(name) }),
	func(m *model) { m.github.bookable, m.dirty = pick(m, nil, new(0), new(1)), true },
	func(m *model) {
		m.kube.script = func() behaviour {
			return pick(m, behaviour{}, behaviour{}, behaviour{startDelay: 5 * time.Second},
				behaviour{hangs: true}, behaviour{silent: true},
				behaviour{status: exited(0)}, behaviour{status: exited(1)}, behaviour{status: waiting("ImagePullBackOff")})
		}
	},
	func(m *model) {
		m.edit(func(in *fleet.Input) { in.TemplateHash, in.Candidate = fmt.Sprint(m.random.IntN(3)), "" })
	},
	tryTemplate, tryTemplate,
	func(m *model) { m.edit(func(in *fleet.Input) { in.CandidateHeld = m.chance(0.3) }) },
	func(m *model) { m.edit(func(in *fleet.Input) { in.Bounds.Min = m.random.IntN(in.Bounds.Max + 1) }) },
	func(m *model) { m.edit(func(in *fleet.Input) { in.Listening = m.chance(0.7) }) },
	func(m *model) { m.edit(func(in *fleet.Input) { in.Hold = m.chance(0.3) }) },
	func(m *model) { m.edit(func(in *fleet.Input) { in.Owner = types.UID(fmt.Sprint(m.random.Int())) }) },
	onRunner((*model).deletePod),
	onRunner((*model).removePod),
	onRunner((*model).losePower),
	onRunner((*model).deleteSecret),
	onRunner(func(m *model, name string) {
		m.setStatus(m.kube.pods[name], &corev1.PodStatus{Phase: corev1.PodFailed, Reason: "Evicted"})
		m.kube.pods[name].started = true
	}),
	onRunner(func(m *model, name string) {
		if r := m.github.runners[name]; r != nil && r.job != nil {
			m.note("the job of %s is said to have ended", name)
			m.tell(v1alpha1.JobEvent{Runner: name, Completed: true})
		}
	}),
	(*model).forgetIdle,
	func(m *model) {
		if m.github.retiring == nil {
			m.replace()
		}
	},
}

// forgetIdle drops the registrations that have no job, and tells nobody.
func (m *model) forgetIdle() {
	m.note("GitHub forgets its idle runners among %q", slices.Sorted(maps.Keys(m.github.runners)))
	maps.DeleteFunc(m.github.runners, func(_ string, r *registration) bool { return r.job == nil })
}
