package fleet_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
)

// life returns the states that a runner has been in, each Retiring with its reason.
func (m *model) life(name string) (states []string) {
	for _, d := range m.decisions {
		switch {
		case d.Runner != name:
		case d.Reason != "":
			states = append(states, string(d.To)+":"+string(d.Reason))
		default:
			states = append(states, string(d.To))
		}
	}
	return states
}

func (m *model) wantLife(name string, states ...string) {
	m.t.Helper()
	if diff := cmp.Diff(states, m.life(name)); diff != "" {
		m.t.Errorf("the states of %s, -want +got:\n%s", name, diff)
	}
}

func TestEachReasonIsGivenWhenItApplies(t *testing.T) {
	t.Parallel()
	// Each story begins with one idle runner, whose pod it is given.
	type cause struct {
		from  v1alpha1.RunnerState
		cause func(m *model, p *pod)
	}
	edit := func(change func(*fleet.Input)) func(*model, *pod) {
		return func(m *model, _ *pod) { m.edit(change) }
	}
	another := func(m *model) { m.edit(func(in *fleet.Input) { in.Bounds.Min, in.Bounds.Max = 2, 2 }) }
	anotherThat := func(b behaviour) func(*model, *pod) {
		return func(m *model, _ *pod) {
			m.script(b)
			another(m)
		}
	}
	busy := func(m *model) {
		m.hold(1)
		m.run(time.Second)
	}
	causes := map[v1alpha1.RetireReason]cause{
		v1alpha1.RetireJobFinished: {v1alpha1.RunnerFinishing, func(m *model, _ *pod) { m.queue(1, time.Second) }},
		v1alpha1.RetireExited:      {v1alpha1.RunnerIdle, func(m *model, p *pod) { m.setStatus(p, exited(0)) }},
		v1alpha1.RetireJobInterrupted: {v1alpha1.RunnerBusy, func(m *model, p *pod) {
			busy(m)
			m.github.lossy = 1
			m.setStatus(p, exited(137))
		}},
		v1alpha1.RetireHung: {v1alpha1.RunnerFinishing, func(m *model, p *pod) {
			p.hangs = true
			m.queue(1, time.Second)
		}},
		v1alpha1.RetireSurplus:         {v1alpha1.RunnerIdle, edit(func(in *fleet.Input) { in.Bounds.Min = 0 })},
		v1alpha1.RetireOutdated:        {v1alpha1.RunnerIdle, edit(func(in *fleet.Input) { in.TemplateHash = "two" })},
		v1alpha1.RetireScaleSetChanged: {v1alpha1.RunnerIdle, edit(func(in *fleet.Input) { in.ScaleSetID = 2 })},
		v1alpha1.RetireMaxIdleAge:      {v1alpha1.RunnerIdle, edit(func(in *fleet.Input) { in.MaxIdleAge = time.Minute })},
		v1alpha1.RetireDraining:        {v1alpha1.RunnerIdle, func(m *model, _ *pod) { m.drain() }},
		v1alpha1.RetireDrainTimeout: {v1alpha1.RunnerBusy, func(m *model, _ *pod) {
			busy(m)
			m.drain()
			m.edit(func(in *fleet.Input) { in.Force = true })
		}},
		v1alpha1.RetireCacheOutdated: {v1alpha1.RunnerIdle, func(m *model, p *pod) {
			m.edit(func(in *fleet.Input) { in.Bounds.Max, in.Caches.Outdated = 2, sets.New(p.Name) })
		}},
		v1alpha1.RetireCacheUnusable: {v1alpha1.RunnerIdle, func(m *model, p *pod) {
			m.edit(func(in *fleet.Input) { in.Caches.Unusable = sets.New(p.Name) })
		}},
		v1alpha1.RetireRegistrationFailed: {v1alpha1.RunnerLaunching, func(m *model, _ *pod) {
			m.github.refusal = errUnreachable
			another(m)
		}},
		v1alpha1.RetireNameTaken: {v1alpha1.RunnerLaunching, func(m *model, p *pod) {
			next := p.Name[:len(p.Name)-1] + "1"
			m.kube.secrets[next] = &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: next, UID: "another's"}}
			another(m)
		}},
		v1alpha1.RetirePodNotCreated: {v1alpha1.RunnerLaunching, func(m *model, _ *pod) {
			m.kube.refusal = errPolicy
			another(m)
		}},
		v1alpha1.RetireStartupTimeout: {v1alpha1.RunnerPending, anotherThat(behaviour{startDelay: forever})},
		v1alpha1.RetireFailed:         {v1alpha1.RunnerPending, anotherThat(behaviour{status: exited(1)})},
		v1alpha1.RetireNeverConnected: {v1alpha1.RunnerIdle, anotherThat(behaviour{silent: true})},
		v1alpha1.RetireDisconnected: {v1alpha1.RunnerIdle, func(m *model, p *pod) {
			m.disconnect(p.Name)
			m.queue(1, time.Second)
		}},
		v1alpha1.RetireNodeUnreachable: {v1alpha1.RunnerIdle, func(m *model, p *pod) { m.losePower(p.Name) }},
		v1alpha1.RetireUnregistered:    {v1alpha1.RunnerIdle, func(m *model, _ *pod) { m.forgetIdle() }},
		v1alpha1.RetirePodDeleted:      {v1alpha1.RunnerIdle, func(m *model, p *pod) { m.deletePod(p.Name) }},
		v1alpha1.RetireSecretDeleted: {v1alpha1.RunnerPending, func(m *model, p *pod) {
			anotherThat(behaviour{startDelay: time.Minute})(m, p)
			m.run(5 * time.Second)
			m.deleteSecret(m.podNames()[1])
		}},
		v1alpha1.RetireOrphaned: {v1alpha1.RunnerReserved, func(m *model, p *pod) {
			m.removePod(p.Name)
			m.deleteSecret(p.Name)
			m.restart()
		}},
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(v1alpha1.RetireReasons())), slices.Sorted(maps.Keys(causes))); diff != "" {
		t.Errorf("-the reasons +those tested:\n%s", diff)
	}
	for reason, tc := range causes {
		t.Run(string(reason), func(t *testing.T) {
			t.Parallel()
			m := newModel(t, 1, 1, 1)
			tc.cause(m, m.kube.pods[m.settle()[0]])
			retires := func(d fleet.Decision) bool { return d.To == v1alpha1.RunnerRetiring }
			m.within(time.Hour, "a runner to retire", func() bool { return slices.ContainsFunc(m.decisions, retires) })
			first := m.decisions[slices.IndexFunc(m.decisions, retires)]
			want(m, "the reason", reason, first.Reason)
			want(m, "the state before", tc.from, first.From)
		})
	}
}

func TestLives(t *testing.T) {
	t.Parallel()
	tellAll(t, map[string]story{
		"OneJob": {min: 1, max: 1, tell: func(m *model, first []string) {
			m.queue(1, 5*time.Second)
			m.run(time.Minute)
			m.wantLife(first[0], "Launching", "Pending", "Idle", "Busy", "Finishing", "Retiring:JobFinished")
		}},
		"LateNewsOfAJobRetiresNoRunnerTwice": {min: 1, max: 1, tell: func(m *model, first []string) {
			m.github.lossy = 1
			m.queue(1, time.Second)
			m.within(time.Minute, "the runner to retire", func() bool { return len(m.life(first[0])) == 4 })
			m.hear(v1alpha1.ListenerReport{Jobs: []v1alpha1.JobEvent{{Runner: first[0], Completed: true}}})
			m.run(time.Minute)
			m.wantLife(first[0], "Launching", "Pending", "Idle", "Retiring:Exited")
		}},
		"ARefusalReturnsARunnerToService": {min: 1, max: 1, tell: func(m *model, first []string) {
			m.github.lossy = 1
			m.hold(1)
			m.edit(func(in *fleet.Input) { in.TemplateHash = "two" })
			m.run(time.Minute)
			m.wantLife(first[0], "Launching", "Pending", "Idle", "Retiring:Outdated", "Busy")
		}},
		"ARunnerWhoseScaleSetIsGoneKeepsItsJobAndFreesItsSlot": {min: 1, max: 1, tell: func(m *model, first []string) {
			m.hold(1)
			m.github.noStatus, m.github.setDeleted = true, true
			m.throughout(time.Hour, "the pod stays", m.has(first...))
			m.wantLife(first[0], "Launching", "Pending", "Idle", "Busy", "Stranded")
			want(m, "runners that count towards the maximum", 0, m.plan.Counts.Current)
		}},
	})
}
