package inventory_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/provider-gha/provider-gha/internal/cli/inventory"
	fixture "github.com/provider-gha/provider-gha/internal/cli/inventory/inventorytest"
)

func brief(s inventory.Set) string {
	text := fmt.Sprintf("%s %s ready=%t %v", s.Kind, s, s.Ready, s.Labels)
	if s.Class != "" {
		text += " class=" + s.Class
	}
	if s.Counts != nil {
		text += fmt.Sprintf(" %v", *s.Counts)
	}
	for _, p := range s.Problems {
		text += fmt.Sprintf(" %s(%s)", p.Reason, p.Message)
	}
	return text
}

func TestSets(t *testing.T) {
	const claimed = `{metadata: {name: linux.team-a.claim}, spec: {forProvider: {runnerNamespace: team-a}}, status: {
  conditions: [{type: Ready, status: "True", reason: Available}, {type: Synced, status: "False", reason: ReconcileError}],
  atProvider: {name: linux, labels: [linux, x64], runnerClassName: large, reason: InvalidSpec, message: spec.forProvider.x}}}`
	for name, tc := range map[string]struct {
		objects fixture.Objects
		want    []string
	}{
		"ATenantsClaim": {
			fixture.Objects{
				inventory.Claims:     {fixture.Claim("linux", `reason: Available, runsOn: ci, labels: [ci, x64]`)},
				inventory.RunnerSets: {fixture.RunnerSet("linux", `queued: 1, busy: 2, idle: 3, pending: 4`)},
			},
			[]string{"RunnerScaleSetClaim team-a/linux ready=true [ci x64] {1 2 3 4}"},
		},
		"ATenantSeesTheConfigsDefaultClass": {
			fixture.Objects{inventory.Claims: {fixture.Claim("linux", `reason: Starting, runnerClassName: small`)}},
			[]string{"RunnerScaleSetClaim team-a/linux ready=false [linux] class=small Starting()"},
		},
		"AFailedEditShowsBeforeTheClaimHasHeard": {
			fixture.Objects{
				inventory.Claims:     {fixture.Claim("linux", `reason: Available`)},
				inventory.RunnerSets: {fixture.RunnerSet("linux", `rollout: {state: Failed, message: image}`)},
			},
			[]string{"RunnerScaleSetClaim team-a/linux ready=true [linux] {0 0 0 0} RolloutFailed(image)"},
		},
		"StartingHidesNoCause": {
			fixture.Objects{
				inventory.Claims: {fixture.Claim("linux", `reason: Starting`)},
				inventory.RunnerSets: {fixture.RunnerSet("linux", `conditions: [{type: Ready, status: "True", reason: Available},
  {type: RunnersHealthy, status: "False", reason: Unschedulable}]`)},
			},
			[]string{"RunnerScaleSetClaim team-a/linux ready=true [linux] {0 0 0 0} Unschedulable()"},
		},
		"ARefusedClaimHasNoRunnerSet": {
			fixture.Objects{inventory.Claims: {`{metadata: {name: gpu, namespace: team-a}, spec: {runnerClassName: huge, labels: [cuda]},
  status: {reason: NotAllowed, message: ask}}`}},
			[]string{"RunnerScaleSetClaim team-a/gpu ready=false [gpu cuda] class=huge NotAllowed(ask)"},
		},
		"AnAdminSeesOneSetInTheTeamsWords": {
			fixture.Objects{
				inventory.Claims:           {fixture.Claim("linux", `reason: InvalidSpec, message: spec.x`)},
				inventory.ClusterScaleSets: {claimed},
				inventory.RunnerSets:       {fixture.RunnerSet("linux", ``)},
			},
			[]string{"RunnerScaleSetClaim team-a/linux ready=true [linux x64] class=large {0 0 0 0} InvalidSpec(spec.x)"},
		},
		"AClaimThatLagsGivesWay": {
			fixture.Objects{inventory.Claims: {fixture.Claim("linux", `reason: Available`)}, inventory.ClusterScaleSets: {claimed}},
			[]string{"RunnerScaleSetClaim team-a/linux ready=true [linux x64] class=large InvalidSpec(spec.forProvider.x)"},
		},
		"AFailedEditHidesNoWait": {
			fixture.Objects{
				inventory.Claims: {fixture.Claim("linux", `reason: RolloutFailed, message: image`)},
				inventory.RunnerSets: {fixture.RunnerSet("linux", `conditions: [{type: Ready, status: "True", reason: WaitingForQuota, message: cpu},
  {type: RunnersHealthy, status: "False", reason: Unschedulable}, {type: Reconciling, status: "True", reason: Starting},
  {type: RunnerVersionExpiring, status: "True", reason: RunnerVersionExpiring}]`)},
			},
			[]string{"RunnerScaleSetClaim team-a/linux ready=true [linux] {0 0 0 0} " +
				"RolloutFailed(image) WaitingForQuota(cpu) Unschedulable() RunnerVersionExpiring()"},
		},
		"ADeadListenerBehindAReadyRunnerSet": {
			fixture.Objects{inventory.Claims: {fixture.Claim("linux", `reason: SessionConflict`)}, inventory.RunnerSets: {fixture.RunnerSet("linux", ``)}},
			[]string{"RunnerScaleSetClaim team-a/linux ready=false [linux] {0 0 0 0} SessionConflict()"},
		},
		"ADeletedClaimStillDrains": {
			fixture.Objects{inventory.RunnerSets: {fixture.RunnerSet("linux", `busy: 1, conditions: [{type: Ready, status: "False", reason: Draining}]`)}},
			[]string{"RunnerScaleSetClaim team-a/linux ready=false [linux] {0 1 0 0} Draining()"},
		},
		"ACompositeWithoutItsFunction": {
			fixture.Objects{inventory.Composites: {`{metadata: {name: linux, namespace: team-a},
  status: {conditions: [{type: Synced, status: "False", reason: ReconcileError, message: no function}]}}`}},
			[]string{"RunnerScaleSet team-a/linux ready=false [linux] NotComposed(no function) " +
				"Pending(Crossplane has not reported on the set yet)"},
		},
		"ScaleSetsAreSortedAndAnOddValueHarmsNone": {
			fixture.Objects{inventory.ScaleSets: {
				`{metadata: {name: a, namespace: team-b}, spec: {forProvider: {maxRunners: many}}}`,
				`{metadata: {name: b.composite, namespace: team-a}}`,
			}},
			[]string{"RunnerScaleSet team-a/b ready=false [b]", "ScaleSet team-b/a ready=false [a]"},
		},
		"AHandWrittenRunnerSetSpeaksForNoSet": {
			fixture.Objects{inventory.RunnerSets: {strings.Replace(fixture.RunnerSet("linux", `busy: 9`), fixture.Base("linux"), "mine", 1)}},
			nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, set := range tc.objects.Snapshot(t).Sets() {
				got = append(got, brief(set))
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("-want, +got:\n%s", diff)
			}
		})
	}
}

func TestAClusterScopedSetShowsInItsRunnersNamespaceOnly(t *testing.T) {
	s := fixture.Objects{inventory.ClusterScaleSets: {`{metadata: {name: a}, spec: {forProvider: {runnerNamespace: team-a}}}`}}.Snapshot(t)
	for namespace, want := range map[string]int{"": 1, "team-a": 1, "team-b": 0} {
		s[inventory.RunnerSets] = inventory.Listing{Namespace: namespace}
		if len(s.Sets()) != want {
			t.Errorf("in namespace %q: got %v", namespace, s.Sets())
		}
	}
}

func TestWhatWasNotSeenIsNamed(t *testing.T) {
	s := inventory.Snapshot{
		inventory.ClusterScaleSets: fixture.Forbidden, inventory.RunnerPods: fixture.Forbidden,
		inventory.RunnerSets: {Namespace: "team-a", Narrowed: true},
		inventory.Claims:     {Absent: true},
		inventory.ScaleSets:  {Err: errors.New("timeout")},
	}
	want := []string{
		"RunnerSets outside namespace team-a: you may not list them in all namespaces",
		"ScaleSets: timeout",
		"cluster-scoped ScaleSets, runners' pods: you may not list them",
	}
	if diff := cmp.Diff(want, s.Unseen()); diff != "" || !s.Failed() || s.Unusable() != nil {
		t.Errorf("failed: %t, unusable: %v; -want, +got:\n%s", s.Failed(), s.Unusable(), diff)
	}
}

func TestNothingToReadIsAnError(t *testing.T) {
	for want, listing := range map[string]inventory.Listing{
		"in namespace team-a: name your team's": fixture.Forbidden,
		"cannot read the cluster: refused":      {Err: errors.New("refused")},
		"is not installed":                      {Absent: true},
	} {
		s := inventory.Snapshot{}
		for _, resource := range inventory.SetResources() {
			s[resource] = listing
		}
		if err := s.Unusable(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
