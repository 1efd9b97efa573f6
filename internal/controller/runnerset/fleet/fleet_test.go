package fleet_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/github"
)

var errPolicy = kerrors.NewForbidden(corev1.Resource("pods"), "", errors.New("the policy says no"))

// A story starts from a Fleet at rest with its minimum of runners. No job may be killed in it unless it says so.
type story struct {
	min, max, killed int
	tell             func(m *model, first []string)
}

func tellAll(t *testing.T, stories map[string]story) {
	t.Helper()
	for name, s := range stories {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newModel(t, 1, s.min, s.max)
			s.tell(m, m.settle())
			want(m, "killed jobs", s.killed, m.github.killed)
		})
	}
}

func want[T comparable](m *model, what string, want, got T) {
	m.t.Helper()
	if got != want {
		m.t.Fatalf("%s: want %v, got %v: %s", what, want, got, m)
	}
}

func (m *model) has(pods ...string) func() bool {
	return func() bool {
		return !slices.ContainsFunc(pods, func(name string) bool {
			return m.kube.pods[name] == nil || m.kube.pods[name].DeletionTimestamp != nil
		})
	}
}

func (m *model) lacks(pods ...string) func() bool {
	return func() bool {
		return !slices.ContainsFunc(pods, func(name string) bool { return m.kube.pods[name] != nil })
	}
}

func (m *model) blockedBy(reason xpv2.ConditionReason) func() bool {
	return func() bool { return fault.Is(m.plan.Blocked, reason) }
}

func (m *model) healthy() bool { return m.plan.Blocked == nil && m.plan.Unhealthy == nil }

func TestScaling(t *testing.T) {
	t.Parallel()
	tellAll(t, map[string]story{
		"OneRegistrationServesOneJob": {max: 50, tell: func(m *model, _ []string) {
			m.queue(200, 3*time.Second)
			m.within(5*time.Minute, "the jobs to run", m.resting(0))
			want(m, "registrations", 200, m.github.registered)
		}},
		"TheCapHoldsJobsBack": {min: 1, max: 3, tell: func(m *model, _ []string) {
			m.queue(5, forever)
			m.run(time.Minute)
			want(m, "counts", v1alpha1.RunnerCounts{Desired: 3, Current: 3, Busy: 3}, m.plan.Counts)
		}},
		"ALaggingCacheStartsNoRunnerTwice": {max: 10, tell: func(m *model, _ []string) {
			m.kube.lag = 20 * time.Second
			m.hold(4)
			m.run(time.Minute)
			want(m, "registrations", 4, m.github.registered)
		}},
		"ALowerCapSparesJobs": {min: 2, max: 5, tell: func(m *model, _ []string) {
			m.hold(3)
			m.edit(func(in *fleet.Input) { in.Bounds.Min, in.Bounds.Max = 0, 1 })
			m.run(time.Minute)
			want(m, "counts", v1alpha1.RunnerCounts{Desired: 1, Current: 3, Busy: 3}, m.plan.Counts)
		}},
		"RunnersThatHaveNotStartedAreShedFirst": {min: 1, max: 5, tell: func(m *model, first []string) {
			m.script(behaviour{startDelay: time.Hour})
			m.edit(func(in *fleet.Input) { in.Bounds.Min = 3 })
			m.run(5 * time.Second)
			m.edit(func(in *fleet.Input) { in.Bounds.Min = 1 })
			want(m, "the runner that is kept", first[0], m.settle()[0])
		}},
		"ACancelledJobLeavesNoRunner": {max: 2, tell: func(m *model, _ []string) {
			m.script(behaviour{startDelay: forever})
			// The job is cancelled at each step of its runner's launch, and then while the pod waits.
			for d := tick; d < time.Second; d += tick {
				m.queue(1, time.Second)
				m.run(d)
				m.github.queued = nil
				m.run(5 * time.Second)
				want(m, "nothing is left, and the set is healthy", true, m.resting(0)() && m.healthy())
			}
			want(m, "registrations", 9, m.github.registered)
		}},
		"UnknownDemandIsNotZero": {min: 2, max: 5, tell: func(m *model, first []string) {
			m.edit(func(in *fleet.Input) { in.Listening, in.Bounds.Min = false, 0 })
			m.throughout(time.Hour, "the runners stay", m.has(first...))
		}},
		"OnlyAFleetThatAwaitsNoCountsIsAtRest": {min: 1, max: 5, tell: func(m *model, _ []string) {
			atRest := func() bool { return m.plan.AtRest }
			restless := func() bool { return !m.plan.AtRest }
			want(m, "at rest with a new runner", false, atRest())
			m.within(11*time.Minute, "rest", atRest)
			m.hold(1)
			m.throughout(time.Hour, "no rest beside a job", restless)
			m.finishAll()
			m.within(11*time.Minute, "rest after the job", atRest)
			m.edit(func(in *fleet.Input) { in.Candidate = "two" })
			m.run(time.Second)
			want(m, "at rest during a trial", false, atRest())
		}},
		"AnIdleFleetOnlyAudits": {min: 3, max: 5, tell: func(m *model, first []string) {
			m.github.calls = 0
			m.throughout(time.Hour, "the runners stay", m.has(first...))
			if calls := m.github.calls; calls < 3*5 || calls > 3*8 {
				m.t.Errorf("%d calls in an hour: want one for each runner about every ten minutes", calls)
			}
		}},
		"ANewTemplateReplacesOnlyIdleRunners": {min: 2, max: 4, tell: func(m *model, _ []string) {
			m.hold(1)
			m.edit(func(in *fleet.Input) { in.TemplateHash = "two" })
			m.run(10 * time.Second)
			want(m, "counts", v1alpha1.RunnerCounts{Desired: 3, Current: 3, Busy: 1, Idle: 2, Outdated: 1}, m.plan.Counts)
			m.finishAll()
			m.settle()
		}},
		"MaxIdleAgeRenewsIdleRunners": {min: 1, max: 1, tell: func(m *model, first []string) {
			m.edit(func(in *fleet.Input) { in.MaxIdleAge = time.Hour })
			m.throughout(59*time.Minute, "the runner stays", m.has(first...))
			m.within(2*time.Minute, "it to go", m.lacks(first...))
			m.hold(1)
			m.throughout(2*time.Hour, "a busy runner stays", m.has(m.podNames()...))
		}},
		"ANewRunnerSetAdoptsTheRunners": {min: 1, max: 1, tell: func(m *model, first []string) {
			m.edit(func(in *fleet.Input) { in.Owner = "another" })
			m.run(time.Second)
			want(m, "the pod's owner", "another", m.kube.pods[first[0]].OwnerReferences[0].UID)
			want(m, "the Secret's owner", "another", m.kube.secrets[first[0]].OwnerReferences[0].UID)
		}},
	})
}

func TestJobsAreSpared(t *testing.T) {
	t.Parallel()
	tellAll(t, map[string]story{
		"ABusyPodIsMarked": {min: 1, max: 1, tell: func(m *model, first []string) {
			m.hold(1)
			m.run(time.Second)
			want(m, "the busy label", "true", m.kube.pods[first[0]].Labels[v1alpha1.LabelBusy])
			want(m, "the job's id", "job-of-"+first[0], m.kube.pods[first[0]].Annotations[v1alpha1.AnnotationJobID])
		}},
		"AnAuditRevealsAJob": {min: 1, max: 1, tell: func(m *model, first []string) {
			m.github.lossy = 1
			m.hold(1)
			m.within(12*time.Minute, "the busy label", func() bool { return m.kube.pods[first[0]].Labels[v1alpha1.LabelBusy] == "true" })
		}},
		"GitHubsRefusalRevealsAJob": {min: 1, max: 1, tell: func(m *model, first []string) {
			m.github.lossy = 1
			m.hold(1)
			m.edit(func(in *fleet.Input) { in.TemplateHash = "two" })
			m.throughout(time.Hour, "the pod stays", m.has(first...))
			want(m, "busy runners", 1, m.plan.Counts.Busy)
		}},
		"AnEarlyCompletionIsNotBelieved": {min: 1, max: 1, tell: func(m *model, first []string) {
			m.hold(1)
			m.tell(v1alpha1.JobEvent{Runner: first[0], Completed: true})
			m.throughout(time.Hour, "the pod stays", m.has(first...))
			want(m, "busy runners", 1, m.plan.Counts.Busy)
		}},
		"NoLivePodGoesWhileGitHubIsDown": {min: 2, max: 2, tell: func(m *model, first []string) {
			m.github.down = true
			m.edit(func(in *fleet.Input) { in.TemplateHash = "two" })
			m.throughout(time.Hour, "the pods stay", m.has(first...))
			m.github.down = false
			m.within(30*time.Second, "their replacements", m.resting(2))
		}},
		"ADrainWaitsWithoutLimit": {min: 2, max: 3, tell: func(m *model, _ []string) {
			m.hold(1)
			m.drain()
			m.edit(func(in *fleet.Input) { in.GiveUp = true })
			m.run(3 * time.Hour)
			want(m, "counts", v1alpha1.RunnerCounts{Current: 1, Busy: 1}, m.plan.Counts)
			m.finishAll()
			m.within(5*time.Second, "nothing to be left", m.empty)
		}},
		"ADrainTimeoutEndsJobs": {min: 1, max: 3, killed: 2, tell: func(m *model, _ []string) {
			m.hold(2)
			m.drain()
			m.edit(func(in *fleet.Input) { in.Force = true })
			m.within(5*time.Second, "nothing to be left", m.empty)
		}},
		"GivingUpKeepsWhatMayRunAJob": {min: 2, max: 2, tell: func(m *model, first []string) {
			m.github.down = true
			m.drain()
			m.setStatus(m.kube.pods[first[0]], exited(1))
			m.run(5 * time.Minute)
			want(m, "Secrets, which record the registrations", 2, len(m.kube.secrets))
			m.edit(func(in *fleet.Input) { in.GiveUp = true })
			m.throughout(time.Hour, "the running pod stays", m.has(first[1]))
			want(m, "only the dead runner is reported", true, slices.Equal(first[:1], m.abandoned))
			want(m, "Secrets", 1, len(m.kube.secrets))
		}},
	})
}

func TestDeadRunnersAreReplaced(t *testing.T) {
	t.Parallel()
	hang := func(lossy float64, limit time.Duration) story {
		return story{max: 1, tell: func(m *model, _ []string) {
			m.script(behaviour{hangs: true})
			m.hold(1)
			m.run(time.Minute)
			hung := m.podNames()
			m.github.lossy = lossy
			m.finishAll()
			m.throughout(2*time.Minute, "the runner gets time to exit", m.has(hung...))
			m.within(limit, "it to go", m.resting(0))
		}}
	}
	tellAll(t, map[string]story{
		"HangsAfterItsJob":             hang(0, 2*time.Second),
		"HangsAfterAJobThatEndsUnsaid": hang(1, 20*time.Second),
		"AHungRunnerGoesAndABusyOneStays": {max: 2, tell: func(m *model, _ []string) {
			m.script(behaviour{hangs: true})
			m.github.lossy = 1
			m.hold(2)
			hung, busy := m.podNames()[0], m.podNames()[1]
			*m.github.runners[hung].job = m.now
			m.within(3*time.Minute, "the hung runner to go", m.lacks(hung))
			m.throughout(time.Hour, "the busy one stays", m.has(busy))
		}},
		"AnEndedRunnerGoesAlthoughItsSidecarRuns": {min: 1, max: 1, tell: func(m *model, first []string) {
			status := exited(1)
			status.Phase = corev1.PodRunning
			status.ContainerStatuses = append(status.ContainerStatuses, corev1.ContainerStatus{
				Name: "cache", State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}},
			})
			m.setStatus(m.kube.pods[first[0]], status)
			m.within(5*time.Second, "it to go", m.lacks(first...))
			want(m, "the runner that failed", first[0], m.plan.LastFailure.Runner)
			want(m, "one failure is no fault", true, m.healthy())
			m.settle()
		}},
		"GitHubForgetsThem": {min: 2, max: 2, tell: func(m *model, first []string) {
			m.forgetIdle()
			m.queue(1, time.Second)
			m.throughout(grace, "the pods get the benefit of the doubt", m.has(first...))
			m.within(20*time.Second, "the job to start", m.allStarted)
			m.settle()
		}},
		"APodOnADeadNodeStopsCounting": {min: 1, max: 1, tell: func(m *model, first []string) {
			m.kube.pods[first[0]].deadNode = true
			m.disconnect(first[0])
			m.deletePod(first[0])
			m.queue(1, time.Second)
			m.within(35*time.Second, "the job to start", m.allStarted)
			want(m, "the dead pod's Secret is left", false, m.kube.secrets[first[0]] != nil)
		}},
		"DeletedIdlePodsCauseNoBackoff": {min: 1, max: 1, tell: func(m *model, _ []string) {
			for range 10 {
				m.deletePod(m.podNames()[0])
				m.run(2 * time.Second)
				want(m, "a new runner is at rest", true, m.resting(1)() && m.healthy())
			}
		}},
		"ASlowPodIsLeftAlone": {max: 1, tell: func(m *model, _ []string) {
			m.script(behaviour{startDelay: 9*time.Minute + 50*time.Second})
			m.queue(1, time.Second)
			m.within(10*time.Minute, "the job to start", m.allStarted)
			want(m, "registrations", 1, m.github.registered)
		}},
		"LostMessagesAreNoFailures": {max: 2, tell: func(m *model, _ []string) {
			m.github.lossy = 1
			m.queue(10, time.Second)
			m.throughout(2*time.Minute, "the set is healthy", m.healthy)
			want(m, "finished jobs", 10, m.github.finished)
		}},
	})
}

func TestRunnersThatDoNotStart(t *testing.T) {
	t.Parallel()
	unschedulable := &corev1.PodStatus{Conditions: []corev1.PodCondition{
		{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable},
	}}
	initFailed := &corev1.PodStatus{Phase: corev1.PodFailed, InitContainerStatuses: exited(2).ContainerStatuses}
	evicted := &corev1.PodStatus{Phase: corev1.PodFailed, Reason: "Evicted"}
	outOfPods := &corev1.PodStatus{Phase: corev1.PodFailed, Reason: "OutOfpods"}
	const deadline = 10 * time.Minute
	cases := map[string]struct {
		pod    behaviour
		reason xpv2.ConditionReason
		// The set is blocked no sooner than after, and no later than half a minute past it.
		after time.Duration
		// A pod that waits stays until its deadline, so a cure helps only then.
		waits bool
	}{
		"Crashes":         {pod: behaviour{status: exited(1)}, reason: v1alpha1.ReasonRunnerFailed},
		"ExitsWithZero":   {pod: behaviour{status: exited(0)}, reason: v1alpha1.ReasonRunnerFailed},
		"VersionRejected": {pod: behaviour{status: exited(7)}, reason: v1alpha1.ReasonRunnerVersionRejected},
		"InitFails":       {pod: behaviour{status: initFailed}, reason: v1alpha1.ReasonRunnerFailed},
		"OutOfPods":       {pod: behaviour{status: outOfPods}, reason: v1alpha1.ReasonRunnerFailed},
		"CannotPull": {
			pod: behaviour{status: waiting("ErrImagePull")}, reason: v1alpha1.ReasonImagePullFailed, waits: true,
		},
		"BacksOffFromPulling": {
			pod: behaviour{status: waiting("ImagePullBackOff")}, reason: v1alpha1.ReasonImagePullFailed, waits: true,
		},
		"BadImageName": {
			pod: behaviour{status: waiting("InvalidImageName")}, reason: v1alpha1.ReasonImagePullFailed, waits: true,
		},
		"Evicted": {pod: behaviour{status: evicted}, reason: v1alpha1.ReasonRunnerFailed},
		"BadConfig": {
			pod: behaviour{status: waiting("CreateContainerConfigError")}, reason: v1alpha1.ReasonContainerCannotStart, waits: true,
		},
		"Unschedulable": {
			pod: behaviour{status: unschedulable}, reason: v1alpha1.ReasonUnschedulable, after: deadline, waits: true,
		},
		"NeverStarts": {
			pod: behaviour{startDelay: forever}, reason: v1alpha1.ReasonStartupTimeout, after: deadline, waits: true,
		},
		"NeverConnects": {
			pod: behaviour{silent: true}, reason: v1alpha1.ReasonRunnerNeverConnected, after: deadline + grace, waits: true,
		},
	}
	stories := map[string]story{}
	for name, tc := range cases {
		stories[name] = story{max: 5, tell: func(m *model, _ []string) {
			m.script(tc.pod)
			m.queue(5, time.Second)
			m.throughout(tc.after, "jobs could run", func() bool { return m.plan.Blocked == nil })
			m.within(30*time.Second, "the reason", m.blockedBy(tc.reason))

			m.github.registered = 0
			m.throughout(30*time.Minute, "the reason stays", m.blockedBy(tc.reason))
			want(m, "the last failure", tc.reason, m.plan.LastFailure.Reason)
			if n := m.github.registered; n == 0 || n > 30*60/9 {
				m.t.Errorf("%d registrations in half an hour: want at most one in 9 seconds, and some", n)
			}

			m.script(behaviour{})
			limit := 30 * time.Second
			if tc.waits {
				limit += deadline + resync + grace
			}
			m.within(limit, "the jobs to start", m.allStarted)
			m.settle()
			want(m, "healthy", true, m.healthy())
		}}
	}
	stories["ANewTemplateIsTriedAtOnce"] = story{max: 5, tell: func(m *model, _ []string) {
		m.script(behaviour{status: waiting("InvalidImageName")})
		m.queue(5, time.Second)
		m.run(15 * time.Minute)
		m.script(behaviour{})
		m.edit(func(in *fleet.Input) { in.TemplateHash = "two" })
		m.within(5*time.Second, "the jobs to start", m.allStarted)
	}}
	for _, name := range []string{"CannotPull", "BacksOffFromPulling", "BadImageName", "BadConfig", "Unschedulable"} {
		stories[name+"IsNamedAtOnceAndHealsInPlace"] = story{max: 1, tell: func(m *model, _ []string) {
			m.script(cases[name].pod)
			m.queue(1, time.Second)
			m.within(2*time.Second, "the reason", func() bool { return fault.Is(m.plan.Unhealthy, cases[name].reason) })
			m.startRunner(m.kube.pods[m.podNames()[0]])
			m.settle()
			want(m, "healthy", true, m.healthy())
			want(m, "registrations", 1, m.github.registered)
		}}
	}
	stories["FailuresAreForgottenWithoutDemand"] = story{max: 1, tell: func(m *model, _ []string) {
		m.script(behaviour{status: exited(7)})
		m.queue(1, time.Second)
		m.run(time.Minute)
		m.github.queued = nil
		m.throughout(4*time.Minute, "the reason stays", m.blockedBy(v1alpha1.ReasonRunnerVersionRejected))
		m.within(2*time.Minute, "the reason to go", m.healthy)
	}}
	tellAll(t, stories)
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	tellAll(t, map[string]story{
		"RefusedPodsAddNoRegistrations": {max: 3, tell: func(m *model, _ []string) {
			m.kube.refusal = errPolicy
			m.queue(3, time.Second)
			m.within(2*time.Second, "the reason", m.blockedBy(v1alpha1.ReasonPodRefused))
			m.throughout(29*time.Minute, "the reason stays", m.blockedBy(v1alpha1.ReasonPodRefused))
			want(m, "registrations", 3, m.github.registered)
			m.throughout(time.Hour, "registrations do not pile up", func() bool { return len(m.github.runners) <= 3 })
			m.kube.refusal = nil
			m.within(30*time.Second, "the jobs to start", m.allStarted)
			m.settle()
		}},
		"ARefusalShowsWithoutRunners": {max: 3, tell: func(m *model, _ []string) {
			m.kube.refusal = errPolicy
			m.edit(func(in *fleet.Input) { in.TemplateHash = "two" })
			m.within(time.Second, "the reason", m.blockedBy(v1alpha1.ReasonPodRefused))
			m.run(time.Hour)
			m.kube.refusal = nil
			m.within(30*time.Second, "the reason to go", m.healthy)
			want(m, "registrations", 0, m.github.registered)
		}},
		"AnOutageIsProbedSlowly": {max: 20, tell: func(m *model, _ []string) {
			m.queue(20, time.Minute)
			m.step()
			m.github.down = true
			m.within(10*time.Second, "the reason", m.blockedBy(v1alpha1.ReasonGitHubUnreachable))
			m.run(time.Hour)
			m.github.calls = 0
			m.run(time.Minute)
			if m.github.calls > 60 {
				m.t.Errorf("%d calls a minute after an hour's outage: want at most 60", m.github.calls)
			}
			m.github.down = false
			m.within(30*time.Second, "the jobs to start", m.allStarted)
		}},
		"RetriesDoNotGrowWithTheNumberOfRunners": {min: 50, max: 50, tell: func(m *model, _ []string) {
			m.github.down = true
			m.edit(func(in *fleet.Input) { in.Bounds.Min = 0 })
			m.run(time.Minute)
			m.github.calls = 0
			m.run(time.Minute)
			if calls := m.github.calls; calls == 0 || calls > 60/9+1 {
				m.t.Errorf("%d calls in a minute: want one in about ten seconds", calls)
			}
			m.github.down = false
			m.settle()
		}},
		"ARunnerThatCannotBeRemovedSaysWhyJobsWait": {max: 1, tell: func(m *model, _ []string) {
			m.script(behaviour{hangs: true})
			m.hold(1)
			hung := m.podNames()
			m.finishAll()
			m.step()
			m.queue(1, time.Second)
			m.step()
			m.github.down = true
			m.within(3*time.Minute, "the reason", m.blockedBy(v1alpha1.ReasonGitHubUnreachable))
			m.throughout(time.Hour, "the pod stays", m.has(hung...))
			m.github.down = false
			m.within(30*time.Second, "the job to start", m.allStarted)
		}},
		"ARateLimitIsWaitedOut": {max: 5, tell: func(m *model, _ []string) {
			m.github.refusal = &github.Error{RetryAt: m.now.Add(5 * time.Minute)}
			m.queue(5, time.Second)
			m.run(time.Second)
			m.throughout(299*time.Second, "the set is blocked", func() bool { return m.plan.Blocked != nil })
			m.github.refusal = nil
			m.within(5*time.Second, "the jobs to start", m.allStarted)
		}},
	})
}

// TestCrashAtEachStep crashes after each tick of two runners' lives.
func TestCrashAtEachStep(t *testing.T) {
	t.Parallel()
	stories := map[string]story{}
	for d := time.Duration(0); d < 3*time.Second; d += tick {
		stories[d.String()] = story{max: 2, tell: func(m *model, _ []string) {
			m.queue(2, time.Second)
			m.run(d)
			m.restart()
			m.within(30*time.Second, "the jobs to start", m.allStarted)
			m.settle()
			m.within(30*time.Second, "the old names to be released", func() bool {
				return m.plan.Empty && len(m.plan.Reservations) <= 1
			})
			want(m, "finished jobs", 2, m.github.finished)
		}}
	}
	stories["PodAndSecretVanishBetweenProcesses"] = story{min: 1, max: 1, tell: func(m *model, first []string) {
		for range 3 {
			m.restart()
			m.run(time.Minute)
		}
		m.removePod(first[0])
		m.deleteSecret(first[0])
		m.restart()
		m.settle()
	}}
	tellAll(t, stories)
}
