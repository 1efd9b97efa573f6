package runnerset

import (
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/podspec"
)

func templateWithImage(t *testing.T, image string) *podspec.Template {
	t.Helper()
	raw := `{"spec":{"containers":[{"name":"runner","image":"` + image + `"}]}}`
	template, err := podspec.ReadTemplate(runtime.RawExtension{Raw: []byte(raw)})
	if err != nil {
		t.Fatal(err)
	}
	return template
}

func TestWhichTemplateJobsStartOn(t *testing.T) {
	t.Parallel()
	old, edited := templateWithImage(t, "old"), templateWithImage(t, "edited")
	trial := func(hash string, state v1alpha1.RolloutState) v1alpha1.RunnerSetStatus {
		return v1alpha1.RunnerSetStatus{Rollout: &v1alpha1.RunnerSetRolloutStatus{TemplateHash: hash, State: state}}
	}
	saying := func(c xpv2.ConditionType, reason xpv2.ConditionReason, image string) v1alpha1.RunnerSetStatus {
		status := v1alpha1.RunnerSetStatus{RunnerVersion: &v1alpha1.RunnerVersion{Image: image}}
		status.SetConditions(xpv2.Condition{Type: c, Reason: reason})
		return status
	}
	version := v1alpha1.TypeRunnerVersionExpiring
	cases := map[string]struct {
		stored    v1alpha1.RunnerSetStatus
		forbidden bool
		// ended is empty if jobs start on the old template.
		ended v1alpha1.RolloutState
	}{
		"Untried":              {},
		"Failed":               {stored: trial(edited.Hash, v1alpha1.RolloutFailed)},
		"AnotherEditSucceeded": {stored: trial(old.Hash, v1alpha1.RolloutSucceeded)},
		"Succeeded":            {stored: trial(edited.Hash, v1alpha1.RolloutSucceeded), ended: v1alpha1.RolloutSucceeded},
		"ForcedEarlier":        {stored: trial(edited.Hash, v1alpha1.RolloutForced), ended: v1alpha1.RolloutForced},
		"OldIsForbidden":       {stored: trial(edited.Hash, v1alpha1.RolloutFailed), forbidden: true, ended: v1alpha1.RolloutForced},
		"OldIsRejected":        {stored: saying(xpv2.TypeReady, v1alpha1.ReasonRunnerVersionRejected, ""), ended: v1alpha1.RolloutForced},
		"OldHasExpired":        {stored: saying(version, v1alpha1.ReasonRunnerVersionExpired, "old"), ended: v1alpha1.RolloutForced},
		"OldWillExpire":        {stored: saying(version, v1alpha1.ReasonRunnerVersionExpiring, "old")},
		"AnotherHasExpired":    {stored: saying(version, v1alpha1.ReasonRunnerVersionExpired, "older")},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := chooseTemplates(&Spec{Pods: edited, LastGood: old}, &c.stored, c.forbidden)
			if c.ended == "" {
				if got != (rollout{serving: old, candidate: edited}) {
					t.Fatalf("want the edit on trial, got %+v", got)
				}
				return
			}
			if got.serving != edited || got.candidate != nil || got.status(nil, nil).State != c.ended {
				t.Fatalf("want the edit in service as %s, got %+v", c.ended, got)
			}
		})
	}
}

func TestATrialOfTheSameTemplateEndsAtOnce(t *testing.T) {
	t.Parallel()
	same := templateWithImage(t, "same")
	got := chooseTemplates(&Spec{Pods: same, LastGood: same}, &v1alpha1.RunnerSetStatus{}, false)
	if status := got.status(nil, nil); got.candidate != nil || status == nil || !status.State.Ended() {
		t.Fatalf("want a trial that has ended, got %+v", got)
	}
}

func TestAFailedTrialStaysSoAcrossARestart(t *testing.T) {
	t.Parallel()
	stored := &v1alpha1.RunnerSetRolloutStatus{TemplateHash: "a", State: v1alpha1.RolloutFailed}
	for planned, want := range map[v1alpha1.RunnerSetRolloutStatus]v1alpha1.RolloutState{
		{TemplateHash: "a", State: v1alpha1.RolloutVerifying}: v1alpha1.RolloutFailed,
		{TemplateHash: "a", State: v1alpha1.RolloutWaiting}:   v1alpha1.RolloutFailed,
		{TemplateHash: "a", State: v1alpha1.RolloutSucceeded}: v1alpha1.RolloutSucceeded,
		{TemplateHash: "b", State: v1alpha1.RolloutVerifying}: v1alpha1.RolloutVerifying,
	} {
		if got := (rollout{}).status(&planned, stored); got.State != want {
			t.Errorf("after %+v: want %s, got %s", planned, want, got.State)
		}
	}
}
