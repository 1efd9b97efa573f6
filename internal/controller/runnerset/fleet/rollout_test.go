package fleet_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
)

var unschedulable = &corev1.PodStatus{Conditions: []corev1.PodCondition{
	{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable},
}}

// badTemplates never give a connected runner. Each is named after the reason that its trial must give.
var badTemplates = map[string]template{
	"PodRefused":            {refusal: errPolicy},
	"ImagePullFailed":       {behaviour: behaviour{status: waiting("ErrImagePull")}},
	"ContainerCannotStart":  {behaviour: behaviour{status: waiting("CreateContainerConfigError")}},
	"RunnerFailed":          {behaviour: behaviour{status: exited(1)}},
	"RunnerFailed-0":        {behaviour: behaviour{status: exited(0)}},
	"RunnerVersionRejected": {behaviour: behaviour{status: exited(7)}},
	"RunnerNeverConnected":  {behaviour: behaviour{silent: true}},
	"StartupTimeout":        {behaviour: behaviour{startDelay: forever}},
	"Unschedulable":         {behaviour: behaviour{status: unschedulable}},
}

// try puts a template on trial.
func (m *model) try(hash string) {
	m.kube.templates = maps.Clone(badTemplates)
	m.edit(func(in *fleet.Input) { in.Candidate = hash })
}

// promote does what the controller does once a trial has succeeded.
func (m *model) promote() {
	if _, bad := badTemplates[m.in.Candidate]; bad {
		m.broken("the template %s has passed its trial", m.in.Candidate)
	}
	m.edit(func(in *fleet.Input) { in.TemplateHash, in.Candidate = in.Candidate, "" })
}

func (m *model) trialIs(state v1alpha1.RolloutState) func() bool {
	return func() bool {
		return m.plan.Rollout != nil && m.plan.Rollout.TemplateHash == m.in.Candidate && m.plan.Rollout.State == state
	}
}

func (m *model) serves(hash string) func() bool {
	return func() bool { return m.in.TemplateHash == hash }
}

// podsOf counts the pods of a template.
func (m *model) podsOf(hash string) (n int) {
	for _, p := range m.kube.pods {
		if p.Labels[v1alpha1.LabelRevision] == hash {
			n++
		}
	}
	return n
}

func TestABadTemplateCostsNoGoodRunner(t *testing.T) {
	t.Parallel()
	stories := map[string]story{}
	for name := range badTemplates {
		stories[name] = story{min: 3, max: 10, tell: func(m *model, first []string) {
			m.try(name)
			keepsAll := func() bool { return m.has(first...)() && m.healthy() && m.podsOf(name) <= 1 }
			m.throughout(11*time.Minute, "the good runners stay", keepsAll)
			want(m, "the trial has failed", true, m.trialIs(v1alpha1.RolloutFailed)())
			want(m, "the reason", xpv2.ConditionReason(strings.TrimSuffix(name, "-0")), m.plan.Rollout.Reason)

			m.queue(20, 5*time.Second)
			m.within(30*time.Second, "the jobs to start", m.allStarted)
			m.run(time.Minute)
			before := m.github.registered
			m.throughout(2*time.Hour, "the failure stands", m.trialIs(v1alpha1.RolloutFailed))
			want(m, "retries are few", true, m.github.registered-before <= 14)

			m.try("")
			m.settle()
		}}
	}
	tellAll(t, stories)
}

func TestAGoodTemplateIsTriedFirst(t *testing.T) {
	t.Parallel()
	rollsOut := func(m *model, limit time.Duration) {
		m.t.Helper()
		m.within(limit, "the trial to succeed", m.serves("two"))
		m.within(2*time.Minute, "the minimum of new runners", m.resting(m.in.Bounds.Min))
	}
	tellAll(t, map[string]story{
		"BesideTheSpares": {min: 3, max: 10, tell: func(m *model, first []string) {
			m.try("two")
			m.kube.templates["two"] = template{behaviour: behaviour{startDelay: time.Minute}}
			m.run(time.Second)
			m.throughout(time.Minute, "the spares stay", func() bool { return m.has(first...)() && m.plan.Unproven != nil })
			rollsOut(m, grace)
			want(m, "registrations", 6, m.github.registered)
		}},
		"InOneSparesPlaceAtTheCap": {min: 3, max: 3, tell: func(m *model, _ []string) {
			m.try("two")
			m.throughout(6*time.Second, "two spares stay", func() bool { return m.podsOf("one") >= 2 })
			rollsOut(m, grace)
		}},
		"ByAProbeAtZeroRunners": {max: 3, tell: func(m *model, _ []string) {
			m.try("two")
			rollsOut(m, grace)
			want(m, "registrations", 1, m.github.registered)
		}},
		"ByTheCountsIfGitHubGivesNoStatus": {min: 1, max: 3, tell: func(m *model, _ []string) {
			m.github.noStatus = true
			m.try("two")
			m.throughout(2*resync, "the counts may be older than the canary", m.serves("one"))
			rollsOut(m, 2*grace)
		}},
		"ByAJobIfNothingElseTells": {max: 3, tell: func(m *model, _ []string) {
			m.github.noStatus, m.github.zeroIdle = true, true
			m.try("two")
			m.throughout(5*time.Minute, "nothing is proved", m.serves("one"))
			m.queue(1, time.Second)
			rollsOut(m, grace)
		}},
		"AcrossARestartWithTheSameCanary": {max: 3, tell: func(m *model, _ []string) {
			m.try("two")
			m.run(3 * time.Second)
			m.restart()
			rollsOut(m, grace)
			want(m, "registrations", 1, m.github.registered)
		}},
		"InTheNextFreeSlotOfAFullSet": {max: 2, tell: func(m *model, _ []string) {
			m.queue(50, time.Minute)
			m.run(5 * time.Second)
			m.try("two")
			m.within(2*grace, "the wait to be reported", m.trialIs(v1alpha1.RolloutWaiting))
			m.within(time.Minute, "the trial to succeed", m.serves("two"))
		}},
		"InOneSparesPlaceUnderAFullQuota": {min: 3, max: 10, tell: func(m *model, _ []string) {
			m.kube.podQuota = new(3)
			m.try("two")
			m.throughout(grace, "two spares stay", func() bool { return m.podsOf("one") >= 2 })
			rollsOut(m, grace)
		}},
		"BehindAGateForAsLongAsThatTakes": {min: 2, max: 10, tell: func(m *model, _ []string) {
			m.kube.gating = true
			m.try("two")
			m.run(2 * grace)
			m.throughout(time.Hour, "the trial waits", m.trialIs(v1alpha1.RolloutWaiting))
			want(m, "spares beside the canary", 1, m.podsOf("one"))
			m.kube.gating = false
			m.lift(m.podNames()...)
			rollsOut(m, grace)
		}},
		"OnlyWithRoomInTheRegistrationBudget": {min: 1, max: 1, tell: func(m *model, first []string) {
			m.github.bookable = new(0)
			m.try("two")
			m.throughout(time.Minute, "the spare stays", m.has(first...))
			want(m, "the trial waits", true, m.trialIs(v1alpha1.RolloutWaiting)())
			m.github.bookable, m.dirty = nil, true
			rollsOut(m, grace)
		}},
		"OnlyOnceItIsNoLongerHeld": {min: 1, max: 1, tell: func(m *model, first []string) {
			m.edit(func(in *fleet.Input) { in.CandidateHeld = true })
			m.try("two")
			m.run(time.Second)
			m.throughout(time.Hour, "the spare stays", func() bool { return m.has(first...)() && m.trialIs(v1alpha1.RolloutHeld)() })
			m.edit(func(in *fleet.Input) { in.CandidateHeld = false })
			rollsOut(m, grace)
		}},
		"AgainOnceItsImageExists": {min: 1, max: 3, tell: func(m *model, _ []string) {
			m.try("two")
			m.kube.templates["two"] = badTemplates["ImagePullFailed"]
			m.within(grace, "the failure", m.trialIs(v1alpha1.RolloutFailed))
			delete(m.kube.templates, "two")
			rollsOut(m, 3*grace)
		}},
		"AgainAtOnceAfterAChangeOfPolicy": {min: 1, max: 3, tell: func(m *model, _ []string) {
			m.try("two")
			m.kube.templates["two"] = badTemplates["PodRefused"]
			m.run(time.Hour)
			want(m, "registrations", 1, m.github.registered)
			delete(m.kube.templates, "two")
			m.edit(func(in *fleet.Input) { in.PolicyVersion++ })
			rollsOut(m, grace)
		}},
	})
}

func TestJobsStartDuringATrial(t *testing.T) {
	t.Parallel()
	tellAll(t, map[string]story{
		"FromZeroAndAcrossARestart": {max: 3, tell: func(m *model, _ []string) {
			m.try("RunnerNeverConnected")
			for range 3 {
				m.run(4 * time.Minute)
				m.restart()
				m.queue(2, time.Second)
				m.within(2*time.Second, "the jobs to start", m.allStarted)
			}
		}},
		"InTheOnlySlotThoughTheCanaryHangs": {min: 1, max: 1, tell: func(m *model, _ []string) {
			m.try("StartupTimeout")
			m.run(grace)
			m.queue(1, time.Second)
			m.within(7*grace, "the job to start", m.allStarted)
			m.within(11*time.Minute, "the failure", m.trialIs(v1alpha1.RolloutFailed))
			m.within(time.Minute, "a second try", func() bool { return m.podsOf("StartupTimeout") == 1 && m.podsOf("one") == 0 })
			m.queue(1, time.Second)
			m.within(grace, "the job to start", m.allStarted)
		}},
		"InEverySlotOnceItHasFailed": {max: 2, tell: func(m *model, _ []string) {
			m.try("RunnerFailed")
			m.within(grace, "the failure", m.trialIs(v1alpha1.RolloutFailed))
			m.queue(100, time.Minute)
			m.run(grace)
			m.throughout(30*time.Minute, "no canary starts", func() bool { return m.podsOf("RunnerFailed") == 0 })
		}},
		"AndASlowImageIsVerifiedInTheEnd": {max: 1, tell: func(m *model, _ []string) {
			m.queue(100, 30*time.Second)
			m.try("two")
			m.kube.templates["two"] = template{behaviour: behaviour{startDelay: 3 * time.Minute}}
			m.within(10*time.Minute, "the trial to succeed", m.serves("two"))
			want(m, "jobs ran meanwhile", true, m.github.finished >= 2)
		}},
	})
}

func TestACanarysFailureIsLogged(t *testing.T) {
	t.Parallel()
	m := newModel(t, 1, 0, 1)
	m.try("ImagePullFailed")
	m.run(grace)
	i := slices.IndexFunc(m.decisions, func(d fleet.Decision) bool { return d.To == v1alpha1.RunnerLaunching })
	m.wantLife(m.decisions[i].Runner, "Launching", "Pending", "Retiring:Failed")
}
