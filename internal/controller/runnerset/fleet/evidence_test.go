package fleet_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/fault"
)

// renew replaces the runners, so that the new ones meet the GitHub and the script of the story.
func (m *model) renew() []string {
	m.t.Helper()
	m.edit(func(in *fleet.Input) { in.TemplateHash = "two" })
	m.run(10 * time.Second)
	m.github.registered = 0
	return m.podNames()
}

func TestNoRunnerIsCondemnedOnACount(t *testing.T) {
	t.Parallel()
	stays := func(spoil func(*gitHub)) story {
		return story{min: 2, max: 4, tell: func(m *model, _ []string) {
			spoil(&m.github)
			warm := m.renew()
			m.throughout(3*time.Hour, "the runners stay, and are healthy", func() bool { return m.has(warm...)() && m.healthy() })
		}}
	}
	silent := func(spoil func(*gitHub)) story {
		return story{min: 1, max: 1, tell: func(m *model, _ []string) {
			spoil(&m.github)
			m.script(behaviour{silent: true})
			m.renew()
			m.run(time.Hour)
			m.script(behaviour{})
			m.queue(1, time.Second)
			m.within(30*time.Second, "the job to start", m.allStarted)
		}}
	}
	tellAll(t, map[string]story{
		"TheIdleCountIsZero":    stays(func(g *gitHub) { g.zeroIdle = true }),
		"AndThereIsNoStatus":    stays(func(g *gitHub) { g.zeroIdle, g.noStatus = true, true }),
		"OnlyTheStatusIsWrong":  stays(func(g *gitHub) { g.wrongStatus = true }),
		"AWaitingJobExposesOne": silent(func(g *gitHub) { g.noStatus = true }),
		"AlsoIfAllIsWrong":      silent(func(g *gitHub) { g.zeroIdle, g.wrongStatus = true, true }),
		"BothAreWrong": {min: 2, max: 4, tell: func(m *model, _ []string) {
			m.github.zeroIdle, m.github.wrongStatus = true, true
			m.renew()
			m.throughout(3*time.Hour, "jobs could run", func() bool { return m.plan.Blocked == nil })
			want(m, "replacements", 2, m.github.registered)
			want(m, "the warning", v1alpha1.ReasonRunnerNeverConnected, fault.Reason(m.plan.Unhealthy))
			m.queue(1, time.Second)
			warm := m.settle()
			m.throughout(3*time.Hour, "the runners stay, and are healthy", func() bool { return m.has(warm...)() && m.healthy() })
		}},
		"OnlyTheSilentOneGoes": {min: 1, max: 3, tell: func(m *model, _ []string) {
			m.github.zeroIdle = true
			healthy := m.renew()
			m.script(behaviour{silent: true})
			m.edit(func(in *fleet.Input) { in.Bounds.Min = 2 })
			m.run(time.Minute)
			m.script(behaviour{})
			m.within(11*time.Minute, "two connected runners", m.resting(2))
			want(m, "the healthy one is among them", true, m.has(healthy...)())
			m.within(30*time.Second, "the failure to be disproved", m.healthy)
		}},
		"ZerosInADirectReadEndNoJob": {max: 1, tell: func(m *model, _ []string) {
			m.github.zeroReads = true
			m.hold(1)
			m.run(time.Second)
			m.drain()
			m.throughout(time.Hour, "the runner is busy", func() bool { return m.plan.Counts.Busy == 1 })
		}},
	})
}

func TestWhatGitHubReportsLate(t *testing.T) {
	t.Parallel()
	tellAll(t, map[string]story{
		"AWorkerOutlivesItsRegistration": {max: 1, tell: func(m *model, _ []string) {
			m.hold(1)
			busy := m.podNames()
			delete(m.github.runners, busy[0])
			m.tell(v1alpha1.JobEvent{Runner: busy[0], Completed: true})
			m.throughout(2*time.Minute, "the pod stays", m.has(busy...))
		}},
		"AWorkerOutlivesItsRegistrationInADrain": {max: 1, tell: func(m *model, _ []string) {
			m.hold(1)
			m.run(time.Second)
			busy := m.podNames()
			delete(m.github.runners, busy[0])
			m.tell(v1alpha1.JobEvent{Runner: busy[0], Completed: true})
			m.drain()
			m.throughout(time.Minute, "the pod stays", m.has(busy...))
		}},
		"AWorkerOutlivesItsJob": {max: 1, tell: func(m *model, _ []string) {
			m.hold(1)
			busy := m.podNames()
			m.github.runners[busy[0]].job = nil // GitHub would now let the runner be removed.
			m.tell(v1alpha1.JobEvent{Runner: busy[0], Completed: true})
			m.throughout(2*time.Minute, "the pod stays", m.has(busy...))
		}},
		"ALateCompletionStartsNoRunner": {max: 5, tell: func(m *model, _ []string) {
			m.hold(1)
			m.run(time.Second)
			m.github.down = true // No report comes, as when the message waits for the next poll.
			m.finishAll()
			m.throughout(55*time.Second, "nothing is wanted", func() bool {
				return m.plan.Counts.Pending == 0 && m.plan.Blocked == nil
			})
			m.github.down = false
			m.settle()
			want(m, "registrations", 1, m.github.registered)
		}},
		"AnOldRunnerIsNamed": {max: 1, tell: func(m *model, _ []string) {
			m.script(behaviour{status: exited(0)})
			m.queue(1, time.Second)
			m.within(time.Minute, "the reason", m.blockedBy(v1alpha1.ReasonRunnerFailed))
			want(m, "the message names the version", true, strings.Contains(m.plan.Blocked.Error(), "2.333.0"))
		}},
		"ImpossibleCountsAreClamped": {min: 1, max: 2, tell: func(m *model, _ []string) {
			for _, n := range []int32{-1, math.MinInt32, math.MaxInt32} {
				m.hear(v1alpha1.ListenerReport{Statistics: &v1alpha1.Statistics{
					ScaleSetID: 1, AssignedJobs: n, RunningJobs: -n, RegisteredRunners: n, BusyRunners: n, IdleRunners: n,
				}})
				m.dirty = true
				m.run(15 * time.Minute)
			}
			m.queue(1, time.Second)
			m.within(30*time.Second, "the job to start", m.allStarted)
		}},
	})
}

func TestARetiringScaleSet(t *testing.T) {
	t.Parallel()
	vacant := func(m *model) func() bool { return func() bool { return !m.fleet.HasRunnersIn(1, m.now) } }
	tellAll(t, map[string]story{
		"ItsWaitingJobsGetRunners": {max: 5, tell: func(m *model, _ []string) {
			m.queue(3, time.Second)
			m.replace()
			m.within(5*time.Second, "the jobs to start", m.allStarted)
			m.within(10*time.Second, "it to be vacant", vacant(m))
			want(m, "registrations", 3, m.github.registered)
		}},
		"ItsLongJobHoldsUpNoOther": {min: 1, max: 3, tell: func(m *model, _ []string) {
			m.hold(1)
			m.replace()
			m.queue(4, time.Second)
			m.within(30*time.Second, "the new jobs to start", m.allStarted)
			m.throughout(time.Hour, "it is not vacant", func() bool { return !vacant(m)() })
			m.finishAll()
			m.within(10*time.Second, "it to be vacant", vacant(m))
		}},
		"ItsRunnerOnADeadNodeGoesWithoutAMessage": {min: 1, max: 1, tell: func(m *model, first []string) {
			m.hold(1)
			m.replace()
			m.run(time.Minute)
			m.losePower(first[0])
			m.github.lossy = 1
			m.finishAll()
			m.within(30*time.Second, "it to be vacant", vacant(m))
		}},
		"ItsJobExposesARunnerThatNeverConnects": {max: 1, tell: func(m *model, _ []string) {
			m.github.noStatus = true
			m.script(behaviour{silent: true})
			m.queue(1, time.Second)
			m.replace()
			m.run(time.Minute)
			m.script(behaviour{})
			m.within(11*time.Minute, "the job to start", m.allStarted)
		}},
		"SpareRunnersMakeRoomForItsJob": {min: 2, max: 2, tell: func(m *model, _ []string) {
			m.replace()
			m.run(time.Minute)
			m.github.retiring.queued = []time.Duration{time.Second}
			m.within(10*time.Second, "the job to start", m.allStarted)
		}},
	})
}

func TestPodsAreAnchored(t *testing.T) {
	t.Parallel()
	anchored := func(m *model) (n int) {
		for _, p := range m.kube.pods {
			if slices.ContainsFunc(p.OwnerReferences, isAnchor) {
				n++
			}
		}
		return n
	}
	tellAll(t, map[string]story{
		"BusyOnesAlwaysAndIdleOnesBetweenRunnerSets": {min: 1, max: 2, tell: func(m *model, _ []string) {
			m.hold(1)
			m.run(5 * time.Second)
			want(m, "anchored pods", 1, anchored(m))
			m.edit(func(in *fleet.Input) { in.Owner = "" })
			m.step()
			want(m, "the RunnerSet must wait", true, m.plan.Unanchored)
			m.within(time.Second, "it to be free to go", func() bool { return !m.plan.Unanchored })
			want(m, "anchored pods", 2, anchored(m))
			m.edit(func(in *fleet.Input) { in.Owner = "next" })
			m.run(5 * time.Second)
			want(m, "anchored pods", 1, anchored(m))
		}},
	})
}
