package fleet_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/runnerset/fleet"
	"github.com/provider-gha/provider-gha/internal/fault"
)

func (m *model) warnsOf(reason xpv2.ConditionReason) func() bool {
	return func() bool { return m.plan.Blocked == nil && fault.Is(m.plan.Unhealthy, reason) }
}

func TestARunnerOnADeadNodeHoldsNoPlace(t *testing.T) {
	t.Parallel()
	busyRunnerDies := func(lossy float64, limit time.Duration) story {
		return story{min: 1, max: 1, tell: func(m *model, first []string) {
			m.hold(1)
			m.run(time.Second)
			m.losePower(first[0])
			m.queue(1, time.Second)
			m.throughout(9*time.Minute, "the pod stays while GitHub counts its job", m.has(first...))
			want(m, "registrations", 1, m.github.registered)
			m.github.lossy = lossy
			m.finishAll()
			m.within(limit, "the next job to start", m.allStarted)
		}}
	}
	tellAll(t, map[string]story{
		"IdleOnesAreReplaced": {min: 2, max: 2, tell: func(m *model, first []string) {
			m.losePower(first[0])
			m.losePower(first[1])
			m.queue(2, forever)
			m.within(5*time.Second, "the jobs to start", m.allStarted)
			want(m, "the set is healthy", true, m.healthy())
		}},
		"AlsoAfterARestart": {min: 1, max: 1, tell: func(m *model, first []string) {
			m.losePower(first[0])
			m.run(5 * time.Second)
			m.restart()
			m.queue(1, forever)
			m.run(5 * time.Second)
			want(m, "counts", v1alpha1.RunnerCounts{Desired: 1, Current: 1, Busy: 1}, m.plan.Counts)
		}},
		"ABusyOneGoesOnceGitHubEndsItsJob": busyRunnerDies(0, 5*time.Second),
		"AlsoIfThatIsNeverTold":            busyRunnerDies(1, 30*time.Second),
		"ATerminatingOneDoesNotUseItsGracePeriod": {min: 1, max: 1, tell: func(m *model, first []string) {
			p := m.kube.pods[first[0]]
			p.deadNode, p.grace = true, forever
			m.disconnect(p.Name)
			m.deletePod(p.Name)
			m.queue(1, time.Second)
			m.within(grace+2*time.Second, "the job to start", m.allStarted)
		}},
		"AJobOnANodeThatIsOnlyCutOffRunsOn": {min: 1, max: 1, tell: func(m *model, first []string) {
			m.github.lossy = 1
			m.hold(1)
			m.losePower(first[0])
			m.throughout(time.Hour, "the pod stays", m.has(first...))
		}},
		"ItHoldsItsPlaceWhileItIsRegistered": {min: 1, max: 1, tell: func(m *model, first []string) {
			m.github.down = true
			m.losePower(first[0])
			m.throughout(time.Hour, "the pod stays", m.has(first...))
			want(m, "counts", v1alpha1.RunnerCounts{Desired: 1, Current: 1}, m.plan.Counts)
		}},
		"NorDoesItHoldUpADeletion": {min: 1, max: 1, tell: func(m *model, first []string) {
			m.losePower(first[0])
			m.drain()
			m.within(5*time.Second, "the drain to end", func() bool { return m.plan.Empty })
		}},
		"AFailedProbeOrGateIsNoDeadNode": {min: 2, max: 2, tell: func(m *model, first []string) {
			for i, reason := range []string{"ContainersNotReady", "ReadinessGatesNotReady"} {
				p := m.kube.pods[first[i]]
				p.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionFalse, Reason: reason}}
				m.podChanged(p)
			}
			m.throughout(time.Minute, "the pods stay", m.has(first...))
		}},
	})
}

func TestARefusedBusyMarkIsReportedAndRetried(t *testing.T) {
	t.Parallel()
	refused := v1alpha1.ReasonBusyMarkRefused
	tellAll(t, map[string]story{
		"TheLabelAndTheAnchorGoAlone": {min: 1, max: 1, tell: func(m *model, first []string) {
			m.kube.refusesPatch = func(change metav1.ObjectMeta) bool { return len(change.Annotations) > 0 }
			m.hold(1)
			m.run(time.Second)
			p := m.kube.pods[first[0]]
			want(m, "the busy label", "true", p.Labels[v1alpha1.LabelBusy])
			want(m, "the last owner", "Namespace", p.OwnerReferences[len(p.OwnerReferences)-1].Kind)
			want(m, "the message names the pod", false, strings.Contains(m.plan.Unhealthy.Error(), p.Name))
			m.throughout(20*time.Minute, "it is reported", m.warnsOf(refused))
			// The back-off allows about a dozen attempts in that time, each of up to three patches.
			want(m, "patches are few", true, m.kube.patches < 40)
			m.kube.refusesPatch = nil
			m.within(6*time.Minute, "the warning to end", m.healthy)
			want(m, "the job's id", "job-of-"+p.Name, p.Annotations[v1alpha1.AnnotationJobID])
		}},
		"ARefusedLabelIsTriedAgainSoon": {min: 1, max: 1, tell: func(m *model, first []string) {
			m.kube.refusesPatch = func(metav1.ObjectMeta) bool { return true }
			m.hold(1)
			m.run(10 * time.Minute)
			want(m, "the risk is named", true, strings.Contains(m.plan.Unhealthy.Error(), "a node drain can end its job"))
			m.kube.refusesPatch = nil
			m.within(15*time.Second, "the warning to end", m.healthy)
			want(m, "the busy label", "true", m.kube.pods[first[0]].Labels[v1alpha1.LabelBusy])
		}},
		"TheWarningOutlastsTheJobForAWhile": {min: 1, max: 1, tell: func(m *model, _ []string) {
			m.kube.refusesPatch = func(metav1.ObjectMeta) bool { return true }
			m.queue(1, 5*time.Second)
			m.run(3 * time.Second)
			m.throughout(4*time.Minute, "it is reported", m.warnsOf(refused))
			m.within(2*time.Minute, "the warning to end", m.healthy)
		}},
	})
}

func TestAnIdleSetNoticesThatPodsAreRefused(t *testing.T) {
	t.Parallel()
	overQuota := exceededQuota(0)
	refuse := func(m *model, err error) {
		m.run(time.Second)
		m.kube.refusal = err
		m.edit(func(in *fleet.Input) { in.PolicyVersion++ })
	}
	refused := v1alpha1.ReasonPodRefused
	tellAll(t, map[string]story{
		"SoonAfterAChangeOfPolicy": {max: 1, tell: func(m *model, _ []string) {
			refuse(m, overQuota)
			m.within(5*time.Second, "the refusal", m.blockedBy(refused))
			m.kube.refusal = nil
			m.within(15*time.Second, "its end", m.healthy)
		}},
		"OtherwiseAtOneDryRunInTenMinutes": {max: 1, tell: func(m *model, _ []string) {
			m.run(time.Hour)
			want(m, "dry runs are few", true, m.kube.dryRuns <= 9)
			m.kube.refusal = overQuota
			m.within(10*time.Minute, "the refusal", m.blockedBy(refused))
		}},
		"AnyOtherRefusalCountsBesideRunnersToo": {min: 1, max: 2, tell: func(m *model, _ []string) {
			refuse(m, kerrors.NewForbidden(corev1.Resource("pods"), "", errors.New("violates PodSecurity")))
			m.within(5*time.Second, "the refusal", m.blockedBy(refused))
		}},
	})
}

func TestWhatIsSaidOfDemand(t *testing.T) {
	t.Parallel()
	phantoms := func(running int32) story {
		return story{max: 5, tell: func(m *model, _ []string) {
			m.run(time.Second)
			counts := v1alpha1.Statistics{ScaleSetID: 1, AssignedJobs: 5, RunningJobs: running, RegisteredRunners: 5, IdleRunners: 5}
			m.hear(v1alpha1.ListenerReport{Statistics: &counts})
			m.github.frozen, m.dirty = true, true
			m.throughout(5*grace, "the set is healthy", m.healthy)
			m.within(2*grace, "the warning", m.warnsOf(v1alpha1.ReasonJobsNotDelivered))
			want(m, "full", false, m.plan.Full)
			m.github.frozen, m.github.reported.Statistics = false, nil
			m.within(2*grace, "its end", m.healthy)
		}}
	}
	tellAll(t, map[string]story{
		"AFullSetStaysSoWhileItsRunnersTurnOver": {max: 3, tell: func(m *model, _ []string) {
			m.queue(200, 3*time.Second)
			m.run(grace + time.Second)
			m.throughout(3*time.Minute, "the set is full and healthy", func() bool { return m.plan.Full && m.healthy() })
			m.github.queued = nil
			m.within(3*grace, "it to have room", func() bool { return !m.plan.Full })
		}},
		"AMomentAtTheMaximumIsNotReported": {max: 1, tell: func(m *model, _ []string) {
			m.queue(1, grace/2)
			m.throughout(time.Minute, "the set is not full", func() bool { return !m.plan.Full })
		}},
		"WaitingJobsThatDoNotExist": phantoms(0),
		"RunningJobsThatDoNotExist": phantoms(5),
	})
}

func TestDemandThatEndedUnheardStartsNoRunner(t *testing.T) {
	t.Parallel()
	tellAll(t, map[string]story{
		"WhileTheProviderWasDown": {max: 5, tell: func(m *model, _ []string) {
			m.queue(8, forever)
			m.run(5 * time.Second)
			m.github.queued = nil
			for _, name := range m.podNames() {
				m.deregister(name)
			}
			m.edit(func(in *fleet.Input) { in.Listening, in.Uncounted = false, []int64{1} })
			m.restart()
			m.run(5 * time.Minute)
			m.edit(func(in *fleet.Input) { in.Listening, in.Uncounted = true, nil })
			m.settle()
			want(m, "registrations", 5, m.github.registered)
		}},
		"WhileTheListenerWasDown": {max: 5, tell: func(m *model, _ []string) {
			m.hold(5)
			m.run(time.Second)
			m.edit(func(in *fleet.Input) { in.Listening = false })
			m.finishAll()
			m.run(5 * time.Minute)
			want(m, "registrations", 5, m.github.registered)
		}},
		"SpareRunnersNeedNoCounts": {min: 2, max: 5, tell: func(m *model, first []string) {
			m.edit(func(in *fleet.Input) { in.Listening, in.Uncounted = false, []int64{1} })
			m.deletePod(first[0])
			m.within(5*time.Second, "its replacement", func() bool { return m.github.registered == 3 })
		}},
	})
}

func TestANewIdentityReachesRunnersWithoutAJob(t *testing.T) {
	t.Parallel()
	become := func(m *model, identity string) { m.edit(func(in *fleet.Input) { in.Identity = identity }) }
	tellAll(t, map[string]story{
		"APodThatRecordsNoneStaysUntilAChange": {min: 2, max: 2, tell: func(m *model, first []string) {
			become(m, "reader")
			m.restart()
			m.throughout(time.Minute, "the pods stay", m.has(first...))
			m.hold(1)
			become(m, "writer")
			m.run(5 * time.Second)
			want(m, "counts", v1alpha1.RunnerCounts{Desired: 2, Current: 2, Busy: 1, Idle: 1, Outdated: 1}, m.plan.Counts)
		}},
		"AChangeWhileTheProviderWasDownCounts": {max: 1, tell: func(m *model, _ []string) {
			m.edit(func(in *fleet.Input) { in.Identity, in.Bounds.Min = "reader", 1 })
			first := m.settle()
			m.restart()
			m.throughout(time.Minute, "the pod stays", m.has(first...))
			become(m, "writer")
			m.restart()
			m.within(5*time.Second, "the pod to go", m.lacks(first...))
		}},
	})
}
