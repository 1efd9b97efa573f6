package children

import (
	"errors"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
	"github.com/provider-gha/provider-gha/internal/podspec"
	"github.com/provider-gha/provider-gha/internal/scaleset/class"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

func (f *fixture) imageIn(template runtime.RawExtension) string {
	f.Helper()
	var t corev1.PodTemplate
	f.decode(`{"template": `+string(template.Raw)+`}`, &t)
	return t.Template.Spec.Containers[0].Image
}

// expectImages syncs, and requires the image of the RunnerSet's template and of its last good one, which is "" for none.
func (f *fixture) expectImages(template, lastGood string) {
	f.Helper()
	f.sync()
	spec := f.runnerSet().Spec
	got := [2]string{f.imageIn(spec.Template)}
	if spec.Rollout != nil {
		got[1] = f.imageIn(spec.Rollout.LastGoodTemplate)
	}
	kubetest.Equal(f.T, [2]string{template, lastGood}, got)
	kubetest.Equal(f.T, lastGood != "", f.set().Observed.Rollout != nil)
	kubetest.Equal(f.T, 0, len(f.sync()))
}

// reportTrial does what the RunnerSet's controller does with the template that is on trial.
func (f *fixture) reportTrial(state v1alpha1.RolloutState) {
	f.Helper()
	f.reportRunners(func(rs *v1alpha1.RunnerSet) {
		rs.Status.ObservedGeneration = rs.Generation
		rs.Status.Rollout = &v1alpha1.RunnerSetRolloutStatus{
			TemplateHash: podspec.Hash(rs.Spec.Template), State: state, Reason: v1alpha1.ReasonImagePullFailed, Message: "the details",
		}
	})
}

func TestTheLastGoodTemplateStaysUntilANewOneHasConnected(t *testing.T) {
	f := newReadyFixture(t, withImage("good"))
	f.editParameters(withImage("typo"))
	f.expectImages("typo", "good")
	f.expectSynced()

	f.reportTrial(v1alpha1.RolloutFailed)
	f.expectImages("typo", "good")
	f.expectFailure(v1alpha1.ReasonRolloutFailed,
		"the edit of spec.containers[0].image failed, so jobs start on the last good template (ImagePullFailed): the details")
	f.expect(xpv2.TypeReady, corev1.ConditionTrue, xpv2.ReasonAvailable, "")
	f.expect(v1alpha1.TypeStalled, corev1.ConditionTrue, v1alpha1.ReasonRolloutFailed, "the details")

	// The failure is not held against the next edit, and the failed template never becomes the last good one.
	f.restart()
	f.editParameters(withImage("better"))
	f.expectImages("better", "good")
	f.expectSynced()
	f.reportTrial(v1alpha1.RolloutSucceeded)
	f.expectImages("better", "")

	f.editParameters(withImage("typo"))
	f.expectImages("typo", "better")
	f.editParameters(withImage("better"))
	f.expectImages("better", "")
}

func TestAFailedTrialIsUnfinishedBeforeTheNextSync(t *testing.T) {
	f := newReadyFixture(t, withImage("good"))
	f.editParameters(withImage("typo"))
	f.sync()
	f.reportTrial(v1alpha1.RolloutFailed)
	kubetest.Equal(t, true, errors.Is(childrenBehind(f.set(), existing{runnerSet: f.runnerSet()}), errTrialFailed))
}

func TestAnEditThatOvertakesASuccessFallsBackToIt(t *testing.T) {
	f := newReadyFixture(t, withImage("one"))
	f.editParameters(withImage("two"))
	f.sync()
	f.reportTrial(v1alpha1.RolloutSucceeded)
	f.editParameters(withImage("three"))
	f.expectImages("three", "two")
}

func TestWhenAnEditHasNothingToFallBackTo(t *testing.T) {
	for name, prepare := range map[string]func(*fixture){
		"Immediate": func(f *fixture) { f.editParameters(`rollout: {strategy: Immediate}`) },
		"ImmediateClass": func(f *fixture) {
			f.class("urgent", `rollout: {strategy: Immediate}`)
			f.editParameters(`runnerClassName: urgent, rollout: {strategy: Verified}`)
		},
		"OldTemplateFails": func(f *fixture) {
			f.reportRunners(func(rs *v1alpha1.RunnerSet) {
				rs.Status.SetConditions(fault.Condition(xpv2.TypeReady, fault.New(v1alpha1.ReasonImagePullFailed, "no")))
			})
		},
		"NamespaceRefusesIt": func(f *fixture) {
			f.patch(namespace("team"), `metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}`)
		},
		"SomeoneElseWroteIt": func(f *fixture) { f.patch(f.runnerSet(), `spec: {`+withImage("planted")+`}`) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newReadyFixture(t, withImage("old"))
			prepare(f)
			f.editParameters(withImage("new"))
			f.expectImages("new", "")
		})
	}
}

func TestOneStuckPodDoesNotCostATemplateItsPlaceAsTheLastGoodOne(t *testing.T) {
	f := newReadyFixture(t, withImage("old"))
	f.reportRunners(func(rs *v1alpha1.RunnerSet) {
		rs.Status.Busy = 1
		rs.Status.SetConditions(fault.Condition(xpv2.TypeReady, fault.New(v1alpha1.ReasonImagePullFailed, "on one node")))
	})
	f.editParameters(withImage("new"))
	f.expectImages("new", "old")
}

func TestTheLastGoodTemplateIsFoundWithoutTheLatestRecord(t *testing.T) {
	t.Run("CrashBetweenTheWrites", func(t *testing.T) {
		f := newReadyFixture(t, withImage("good"))
		before := *f.set().Observed
		f.editParameters(withImage("typo"))
		f.sync()
		f.editStatus(func(s *view.ScaleSet) { *s.Observed = before })
		f.restart()
		f.expectImages("typo", "good")
	})
	t.Run("Upgrade", func(t *testing.T) {
		f := newReadyFixture(t, withImage("good"))
		forget := func(s *view.ScaleSet) { s.Observed.Template, s.Observed.Runner = v1alpha1.TemplateRecord{}, nil }
		f.editStatus(forget)
		kubetest.Equal(t, 0, len(f.sync()))
		f.editStatus(forget)
		f.editParameters(withImage("typo"))
		f.expectImages("typo", "good")
	})
}

func TestWhatTheLastGoodTemplateNeedsStays(t *testing.T) {
	f := newReadyFixture(t, kubernetesMode)
	f.editParameters(`containerMode: {type: None}`)
	f.sync()
	f.reportTrial(v1alpha1.RolloutFailed)
	f.sync()
	kubetest.Equal(t, true, len(f.role().Rules) > 0)
}

func TestASetWaitsForItsTurnAtAClassesEdit(t *testing.T) {
	edited := func(t *testing.T) (*fixture, *v1alpha1.RunnerClass) {
		t.Helper()
		f := newFixture(t, `runnerClassName: large`)
		large := f.class("large", withImage("one"))
		f.sync()
		f.reportReady()
		f.patch(large, `spec: {`+withImage("two")+`}`)
		f.expectImages("two", "one")
		kubetest.Equal(t, true, f.runnerSet().Spec.Rollout.Held)
		return f, large
	}
	t.Run("Held", func(t *testing.T) {
		f, _ := edited(t)
		f.reportTrial(v1alpha1.RolloutHeld)
		f.sync()
		f.expectSynced()
		kubetest.Equal(t, true, strings.HasPrefix(f.set().Observed.Warnings[0],
			`the edit of RunnerClass "large", which changes spec.containers[0].image, is untried here`))
	})
	for name, release := range map[string]func(*fixture, *v1alpha1.RunnerClass){
		"Chosen": func(f *fixture, rc *v1alpha1.RunnerClass) {
			rc.Status.Rollout = &v1alpha1.ClassRollout{Revision: class.Revision(rc), Sets: []v1alpha1.ScaleSetRef{f.set().Ref()}}
		},
		"AnotherSucceeded": func(_ *fixture, rc *v1alpha1.RunnerClass) { rc.Status.VerifiedRevision = class.Revision(rc) },
		"OwnEdit": func(f *fixture, _ *v1alpha1.RunnerClass) {
			f.editParameters(`template: {spec: {nodeSelector: {pool: ci}}}`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			f, large := edited(t)
			kubetest.EditStatus(t, f.kube, large, func(rc *v1alpha1.RunnerClass) { release(f, rc) })
			f.expectImages("two", "one")
			kubetest.Equal(t, false, f.runnerSet().Spec.Rollout.Held)
			f.reportTrial(v1alpha1.RolloutSucceeded)
			f.expectImages("two", "")
			kubetest.Equal(t, class.Revision(large), f.set().Observed.VerifiedClassRevision)
		})
	}
}
