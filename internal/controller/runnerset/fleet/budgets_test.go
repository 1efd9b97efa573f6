package fleet_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/fault"
)

// waitsFor is true of a set that is healthy, not Reconciling, and says what it waits for.
func (m *model) waitsFor(reason xpv2.ConditionReason) func() bool {
	return func() bool { return m.healthy() && m.plan.Unproven == nil && fault.Is(m.plan.Waiting, reason) }
}

func (m *model) waitsForNothing() bool { return m.healthy() && m.plan.Waiting == nil }

func TestAFullQuotaIsAWait(t *testing.T) {
	t.Parallel()
	quota := v1alpha1.ReasonWaitingForQuota
	tellAll(t, map[string]story{
		"OneRegistrationWaitsForAllTheJobs": {max: 50, tell: func(m *model, _ []string) {
			m.kube.podQuota = new(2)
			m.queue(50, forever)
			m.within(grace, "the reason", m.waitsFor(quota))
			m.throughout(time.Minute, "the set waits", m.waitsFor(quota))
			m.throughout(35*time.Minute, "the set waits with one spare registration", func() bool {
				return m.waitsFor(quota)() && len(m.github.runners) <= 3
			})
			m.restart()
			m.throughout(grace, "the set is healthy", m.healthy)
			m.throughout(time.Minute, "the set waits", m.waitsFor(quota))
			m.kube.podQuota = nil
			m.within(20*time.Second, "the jobs to start", m.allStarted)
			m.within(2*grace, "the reason to go", m.waitsForNothing)
		}},
		"ABurstRegistersFewInVain": {max: 200, tell: func(m *model, _ []string) {
			m.workers, m.kube.podQuota = 64, new(2)
			m.edit(func(in *fleet.Input) { in.HasQuota = true })
			m.run(time.Second)
			m.queue(200, forever)
			m.run(time.Minute)
			want(m, "registrations are few", true, m.github.registered <= 8)
			m.kube.podQuota = new(200)
			m.within(15*time.Second, "the jobs to start", m.allStarted)
		}},
		"TurnoverWastesNoRegistrationAndFlapsNothing": {max: 50, tell: func(m *model, _ []string) {
			m.kube.podQuota = new(1)
			m.queue(30, time.Minute)
			m.run(50 * time.Second)
			wasted := m.github.registered - 2
			m.throughout(20*time.Minute, "the set waits", m.waitsFor(quota))
			// With a retry every few seconds alone, thirty turnovers would take more than a minute.
			m.within(10*time.Minute, "the jobs to end", m.resting(0))
			want(m, "registrations", 30+wasted, m.github.registered)
		}},
		"OthersFillItBeforeTheFirstRunner": {max: 3, tell: func(m *model, _ []string) {
			m.kube.refusal = exceededQuota(5)
			m.edit(func(in *fleet.Input) { in.TemplateHash, in.Bounds.Min = "two", 3 })
			m.within(grace, "the reason", m.waitsFor(quota))
			m.run(time.Minute)
			m.kube.refusal = nil
			m.within(8*time.Second, "the runners", m.resting(3))
		}},
		"AnIdleSetSaysThatItsNextJobWouldWait": {max: 3, tell: func(m *model, _ []string) {
			m.kube.refusal = exceededQuota(5)
			m.restart()
			m.within(grace, "the reason", m.waitsFor(quota))
			m.kube.refusal = nil
			m.within(time.Minute, "the reason to go", m.waitsForNothing)
			want(m, "registrations", 0, m.github.registered)
		}},
		"ItsOwnIdleRunnersWaitForNothing": {min: 2, max: 3, tell: func(m *model, _ []string) {
			m.kube.podQuota = new(2)
			m.restart()
			m.throughout(20*time.Minute, "nothing is said", m.waitsForNothing)
			m.edit(func(in *fleet.Input) { in.Bounds.Min = 0 })
			m.throughout(2*time.Minute, "nothing is said", m.waitsForNothing)
		}},
	})
}

func TestAGatedPodKeepsItsPlace(t *testing.T) {
	t.Parallel()
	gated := v1alpha1.ReasonSchedulingGated
	queueUp := func(m *model, n int) []string {
		m.kube.gating = true
		for i := range n {
			m.edit(func(in *fleet.Input) { in.Bounds.Min = i + 1 })
			m.run(2 * time.Second)
		}
		m.within(grace, "the reason", m.waitsFor(gated))
		return m.podNames()
	}
	timesOutAfterTheGate := func(restart bool) story {
		return story{max: 1, tell: func(m *model, _ []string) {
			m.script(behaviour{startDelay: forever})
			pods := queueUp(m, 1)
			m.run(15 * time.Minute)
			m.lift(pods...)
			m.run(time.Minute)
			if restart {
				m.restart()
			}
			m.throughout(8*time.Minute+50*time.Second, "the pod stays", m.has(pods...))
			m.within(20*time.Second, "the timeout", m.blockedBy(v1alpha1.ReasonStartupTimeout))
		}}
	}
	tellAll(t, map[string]story{
		"PastTheTimeoutAndAcrossARestart": {max: 2, tell: func(m *model, _ []string) {
			pods := queueUp(m, 2)
			want(m, "the gate is named", true, strings.Contains(m.plan.Waiting.Error(), "example.com/queue"))
			m.throughout(35*time.Minute, "the set waits", m.waitsFor(gated))
			m.restart()
			m.run(time.Second)
			m.throughout(15*time.Minute, "the set waits", m.waitsFor(gated))
			m.lift(pods...)
			want(m, "the same pods run", true, slices.Equal(pods, m.settle()))
			m.throughout(15*time.Minute, "the pods stay", m.has(pods...))
			want(m, "nothing is said", true, m.waitsForNothing())
		}},
		"TheTimeoutStartsWhenItLifts": timesOutAfterTheGate(false),
		"AlsoAcrossARestart":          timesOutAfterTheGate(true),
		"AlsoIfItThenWaitsForANode": {max: 1, tell: func(m *model, _ []string) {
			m.script(behaviour{startDelay: forever})
			pods := queueUp(m, 1)
			m.run(15 * time.Minute)
			p := m.kube.pods[pods[0]]
			p.Spec.SchedulingGates, p.Status.Conditions[0].Reason = nil, corev1.PodReasonUnschedulable
			m.restart()
			m.throughout(9*time.Minute, "the pod stays", m.has(pods...))
			m.within(2*time.Minute, "the pod to go", m.lacks(pods...))
		}},
		"TheYoungestAreShedFirst": {max: 4, tell: func(m *model, _ []string) {
			m.script(behaviour{startDelay: time.Minute})
			pods := queueUp(m, 4)
			m.lift(pods[3])
			m.restart()
			m.edit(func(in *fleet.Input) { in.Bounds.Min = 2 })
			m.run(grace)
			want(m, "the oldest and the admitted are left", true, slices.Equal([]string{pods[0], pods[3]}, m.podNames()))
		}},
		"FewHoldARegistration": {max: 500, tell: func(m *model, _ []string) {
			m.kube.gating = true
			m.queue(100, forever)
			m.run(15 * time.Minute)
			want(m, "registrations", 20, m.github.registered)
			for range 5 {
				m.lift(m.podNames()...)
				m.run(5 * time.Second)
			}
			want(m, "jobs", 100, m.github.started)
			want(m, "registrations", 100, m.github.registered)
		}},
		"OneThatGitHubForgetsIsReplaced": {max: 1, tell: func(m *model, _ []string) {
			pods := queueUp(m, 1)
			m.forgetIdle()
			m.within(11*time.Minute, "the pod to go", m.lacks(pods...))
			m.throughout(time.Minute, "the set is healthy", m.healthy)
			want(m, "registrations", 2, m.github.registered)
		}},
		"APreemptedIdleRunnerIsNoFailure": {min: 1, max: 1, tell: func(m *model, _ []string) {
			for range 5 {
				m.deletePod(m.podNames()[0])
				m.throughout(grace, "the set is healthy", m.healthy)
			}
			want(m, "failures", 0, m.plan.Failures)
		}},
		"AMomentBehindItIsNotReported": {max: 1, tell: func(m *model, _ []string) {
			m.kube.gating = true
			m.queue(1, forever)
			m.throughout(2*time.Second, "nothing is said", m.waitsForNothing)
			m.lift(m.podNames()...)
			m.throughout(time.Minute, "nothing is said", m.waitsForNothing)
		}},
	})
}

func TestOutdatedRunnersWaitForTheBudget(t *testing.T) {
	t.Parallel()
	outdate := func(m *model) {
		m.github.bookable = new(0)
		m.edit(func(in *fleet.Input) { in.TemplateHash = "two" })
		m.run(time.Second)
	}
	tellAll(t, map[string]story{
		"InServiceAndOneByOne": {min: 3, max: 3, tell: func(m *model, first []string) {
			outdate(m)
			m.throughout(15*time.Minute, "the runners stay, and the set is done", func() bool {
				return m.has(first...)() && m.healthy() && m.plan.Unproven == nil && m.plan.Replaceable == 3
			})
			m.hold(1)
			m.run(time.Second)
			want(m, "registrations", 3, m.github.registered)
			m.github.bookable, m.dirty = new(1), true
			m.run(time.Minute)
			want(m, "counts", v1alpha1.RunnerCounts{Desired: 3, Current: 3, Busy: 1, Idle: 2, Outdated: 2}, m.plan.Counts)
		}},
		"OneThatCannotStartHoldsUpNoJob": {max: 1, tell: func(m *model, _ []string) {
			m.script(behaviour{status: waiting("ImagePullBackOff")})
			m.edit(func(in *fleet.Input) { in.Bounds.Min = 1 })
			m.run(grace)
			m.script(behaviour{})
			outdate(m)
			m.queue(1, time.Second)
			m.within(5*time.Second, "the job to start", m.allStarted)
		}},
		"TheyAreTheFirstSurplus": {min: 1, max: 2, tell: func(m *model, first []string) {
			outdate(m)
			m.edit(func(in *fleet.Input) { in.Bounds.Min = 2 })
			m.run(grace)
			m.edit(func(in *fleet.Input) { in.Bounds.Min = 1 })
			m.within(grace, "the outdated runner to go", m.lacks(first...))
		}},
		"ADrainDoesNotWait": {min: 2, max: 2, tell: func(m *model, _ []string) {
			outdate(m)
			m.drain()
			m.within(5*time.Second, "nothing to be left", m.empty)
		}},
	})
}
