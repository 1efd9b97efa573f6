package fleet_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
	"github.com/provider-gha/provider-gha/internal/scaleset/scaling"
)

const (
	base   = names.Base("linux-abcdefgh")
	tick   = 100 * time.Millisecond
	grace  = 10 * time.Second
	resync = 20 * time.Second
)

// A model is a Fleet amid a GitHub, a cluster and a controller that run on a made-up clock. It plans only
// after an event or at the time that the last Plan asked for, and fails the test when a rule is broken.
type model struct {
	t      *testing.T
	seed   uint64
	random *rand.Rand
	now    time.Time
	trace  []string

	in     fleet.Input
	github gitHub
	kube   cluster
	// runnerSetUID is in.Owner, and stays when that is empty because the RunnerSet is being deleted.
	runnerSetUID types.UID
	// stored is what the RunnerSet's status holds.
	stored []v1alpha1.NameRange

	process
	processes int
	// workers replaces the usual number in each lane, if set.
	workers   int
	abandoned []string
	decisions []fleet.Decision
}

// A process is all that a crash loses.
type process struct {
	fleet *fleet.Fleet
	plan  fleet.Plan
	dirty bool
	tasks []*running
	// These are on their way to the Fleet, each in order.
	podEvents, secretEvents, reports []event
}

type event struct {
	at      time.Time
	deliver func()
}

func newModel(t *testing.T, seed uint64, minRunners, maxRunners int) *model {
	t.Helper()
	m := &model{
		t: t, seed: seed, random: rand.New(rand.NewPCG(seed, 0)), now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC),
		in: fleet.Input{
			ScaleSetID: 1, TemplateHash: "one", Bounds: scaling.Bounds{Min: minRunners, Max: maxRunners},
			StartupTimeout: 10 * time.Minute, Owner: "runner-set", Anchor: true, Listening: true,
		},
		runnerSetUID: "runner-set",
		github:       gitHub{runners: map[string]*registration{}},
		kube:         cluster{pods: map[string]*pod{}, secrets: map[string]*corev1.Secret{}, creations: map[string]int{}},
	}
	t.Cleanup(func() {
		m.abort()
		if t.Failed() {
			for _, line := range m.trace[max(0, len(m.trace)-150):] {
				t.Log(line)
			}
		}
	})
	m.restart()
	return m
}

func (m *model) note(format string, args ...any) {
	m.trace = append(m.trace, m.now.Format("15:04:05.0 ")+fmt.Sprintf(format, args...))
}

func (m *model) broken(format string, args ...any) {
	m.t.Helper()
	m.note("BROKEN: "+format, args...)
	m.t.Errorf(format, args...)
}

func (m *model) chance(p float64) bool { return p > 0 && m.random.Float64() < p }

func (m *model) upTo(d time.Duration) time.Duration {
	return time.Duration(m.random.Int64N(int64(d) + 1))
}

// edit changes the Fleet's input.
func (m *model) edit(change func(*fleet.Input)) {
	change(&m.in)
	m.runnerSetUID = cmp.Or(m.in.Owner, m.runnerSetUID)
	m.dirty = true
	m.note("input %+v", m.in)
}

// restart replaces the process with one that knows only what the cluster holds.
func (m *model) restart() {
	m.abort()
	m.land(true)
	m.processes++
	m.note("process %d starts", m.processes)
	series := fmt.Sprintf("p%03d%02d", m.seed%1000, m.processes) // It seeds the Fleet's jitter.
	m.process = process{fleet: fleet.New(base, series, fleet.Timing{Grace: grace, Resync: resync}), dirty: true}
	for _, name := range m.podNames() {
		m.fleet.SeePod(m.kube.pods[name].DeepCopy(), m.now)
	}
	for _, name := range slices.Sorted(maps.Keys(m.kube.secrets)) {
		m.fleet.SeeSecret(m.kube.secrets[name])
	}
	m.fleet.Recover(m.stored, m.now)
	m.hear(m.github.reported)
	if old := m.github.retiring; old != nil {
		m.fleet.HearRetiring(&old.reported, m.now)
	}
}

func (m *model) hear(report v1alpha1.ListenerReport) { m.fleet.Hear(&report, m.now) }

func (m *model) send(queue *[]event, lag time.Duration, deliver func()) {
	*queue = append(*queue, event{m.now.Add(m.upTo(lag)), deliver})
}

func (m *model) step() {
	m.t.Helper()
	m.now = m.now.Add(tick)
	m.land(false)
	m.stepPods()
	m.stepGitHub()
	m.stepTasks()
	for _, queue := range []*[]event{&m.podEvents, &m.secretEvents, &m.reports} {
		for len(*queue) > 0 && !(*queue)[0].at.After(m.now) {
			(*queue)[0].deliver()
			*queue, m.dirty = (*queue)[1:], true
		}
	}
	if m.dirty || !m.plan.Wake.IsZero() && !m.plan.Wake.After(m.now) {
		m.reconcile()
	}
	m.dispatch()
	m.checkDecisions()
	m.checkRecords()
	if m.t.Failed() {
		m.t.FailNow()
	}
}

func (m *model) reconcile() {
	m.plan, m.dirty = m.fleet.Plan(m.in, m.now), false
	m.abandoned = append(m.abandoned, m.plan.Abandoned...)
	in := m.in
	in.Replacements = m.book(m.plan.Replaceable)
	if in.Replacements > 0 {
		m.plan = m.fleet.Plan(in, m.now)
	}
	if m.kube.down || m.chance(m.kube.flaky) {
		m.dirty = true
		return
	}
	if m.plan.Rollout != nil && m.plan.Rollout.State == v1alpha1.RolloutSucceeded {
		m.promote()
	}
	// The controller is in no hurry to store reservations that nothing waits for.
	if m.plan.NeedsNames || m.chance(0.5) {
		m.stored = m.plan.Reservations
		m.fleet.Reserve(m.stored)
	}
}

// transitions lists where each state can lead, besides Retiring. The empty state is that of an unknown runner.
var transitions = map[v1alpha1.RunnerState][]v1alpha1.RunnerState{
	"":                       {v1alpha1.RunnerLaunching, v1alpha1.RunnerPending, v1alpha1.RunnerIdle, v1alpha1.RunnerBusy},
	v1alpha1.RunnerReserved:  {v1alpha1.RunnerPending, v1alpha1.RunnerIdle, v1alpha1.RunnerBusy, v1alpha1.RunnerFinishing},
	v1alpha1.RunnerLaunching: {v1alpha1.RunnerPending, v1alpha1.RunnerIdle, v1alpha1.RunnerBusy, v1alpha1.RunnerFinishing},
	v1alpha1.RunnerPending:   {v1alpha1.RunnerIdle, v1alpha1.RunnerBusy, v1alpha1.RunnerFinishing},
	v1alpha1.RunnerIdle:      {v1alpha1.RunnerPending, v1alpha1.RunnerBusy, v1alpha1.RunnerFinishing},
	v1alpha1.RunnerBusy:      {v1alpha1.RunnerStranded, v1alpha1.RunnerFinishing},
	v1alpha1.RunnerStranded:  {v1alpha1.RunnerFinishing},
	v1alpha1.RunnerRetiring:  {v1alpha1.RunnerBusy, v1alpha1.RunnerFinishing},
}

// checkDecisions requires that each change of state is a listed one, and that only a retirement has a reason.
func (m *model) checkDecisions() {
	for _, d := range m.fleet.TakeDecisions() {
		m.note("%+v", d)
		m.decisions = append(m.decisions, d)
		allowed := d.Reason == "" && slices.Contains(transitions[d.From], d.To)
		if d.To == v1alpha1.RunnerRetiring {
			allowed = d.From != v1alpha1.RunnerRetiring && slices.Contains(v1alpha1.RetireReasons(), d.Reason)
		}
		if !allowed {
			m.broken("there is no such transition as %+v", d)
		}
	}
}

// checkRecords requires that the next process could find every registration.
func (m *model) checkRecords() {
	for name, r := range m.github.runners {
		if m.kube.pods[name] == nil && m.kube.secrets[name] == nil && !m.reserved(r) && !m.in.GiveUp && !m.in.Force {
			m.broken("%s is registered, and is neither in the cluster nor within %v", name, m.stored)
		}
	}
}

func (m *model) reserved(r *registration) bool {
	return slices.ContainsFunc(m.stored, func(names v1alpha1.NameRange) bool {
		return names.Series == r.series && names.From <= r.number && r.number < names.To
	})
}

func (m *model) run(d time.Duration) {
	m.t.Helper()
	for end := m.now.Add(d); m.now.Before(end); {
		m.step()
	}
}

// within runs until the condition holds.
func (m *model) within(limit time.Duration, what string, holds func() bool) {
	m.t.Helper()
	start := m.now
	for !holds() {
		if m.now.Sub(start) >= limit {
			m.t.Fatalf("after %s, still waiting for %s: %s", limit, what, m)
		}
		m.step()
	}
}

// throughout requires that the condition holds for d.
func (m *model) throughout(d time.Duration, what string, holds func() bool) {
	m.t.Helper()
	for start := m.now; m.now.Sub(start) < d; m.step() {
		if !holds() {
			m.t.Fatalf("after %s, it is no longer so that %s: %s", m.now.Sub(start), what, m)
		}
	}
}

// resting reports whether there is no job, and nothing but n connected runners with their pods.
func (m *model) resting(n int) func() bool {
	return func() bool {
		// Without a true status, only a waiting job can show that a runner is not connected.
		blind := m.github.noStatus || m.github.wrongStatus
		for name, r := range m.github.runners {
			p := m.kube.pods[name]
			idle := (r.connected || blind) && r.job == nil
			if !idle || p == nil || p.Labels[v1alpha1.LabelRevision] != m.in.TemplateHash {
				return false
			}
		}
		for name := range m.kube.secrets {
			if m.kube.pods[name] == nil {
				return false
			}
		}
		counts := v1alpha1.RunnerCounts{Desired: int32(n), Current: int32(n), Idle: int32(n)}
		return m.allStarted() && len(m.github.runners) == n && len(m.kube.pods) == n && m.plan.Counts == counts
	}
}

// settle waits for the Fleet to come to rest at its minimum, and returns the runners' names.
func (m *model) settle() []string {
	m.t.Helper()
	m.within(time.Minute, "the minimum of runners", m.resting(m.in.Bounds.Min))
	return m.podNames()
}

func (m *model) podNames() []string { return slices.Sorted(maps.Keys(m.kube.pods)) }

func (m *model) String() string {
	return fmt.Sprintf("%d jobs queued, pods %q, Secrets %q, registrations %q, plan %+v", len(m.github.queued),
		m.podNames(), slices.Sorted(maps.Keys(m.kube.secrets)), slices.Sorted(maps.Keys(m.github.runners)), m.plan)
}
