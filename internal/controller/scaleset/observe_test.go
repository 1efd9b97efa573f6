package scaleset

import (
	"net/http"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/githubsim"
)

// wantNoChangeOnGitHub expects that no call has been made that could change a scale set.
func (f *fixture) wantNoChangeOnGitHub() {
	f.t.Helper()
	f.wantCalls(0, githubsim.CallCreateSet, githubsim.CallUpdateSet, githubsim.CallDeleteSet, githubsim.CallPoll)
}

func TestScaleSetWithoutAListenerIsAdopted(t *testing.T) {
	f, s := newFixture(t), newSet("linux")
	id := f.addScaleSet("linux")
	equal(t, "the id", id, f.register(s))
	f.wantOwnership(s, v1alpha1.OwnershipAdopted)
	f.wantEvents(1, "Adopted")
	equal(t, "the sessions", githubsim.SessionCounts{Opened: 1, Live: 0}, f.github.Ledger().Sessions)
	f.wantNoChangeOnGitHub()
}

func TestAdoptedScaleSetWithOtherLabelsIsReplaced(t *testing.T) {
	f, s := newFixture(t), newSet("linux")
	old := f.addScaleSet("linux", "theirs")
	id := f.register(s)
	equal(t, "the labels", []string{"linux"}, f.onGitHub(id).Labels)
	f.wantRetiring(s, old)
}

func TestFailedProbeAdoptsNothing(t *testing.T) {
	f, s := newFixture(t), newSet("linux")
	id := f.addScaleSet("linux")
	f.injectOnce(githubsim.CallCreateSession, githubsim.Status(http.StatusServiceUnavailable))
	f.create(s)
	f.wantFault(s, v1alpha1.ReasonGitHubUnreachable, "503")
	f.wantOwnership(s, "")
	equal(t, "the id", id, f.converge(s))
}

func TestProbeClosesItsSessionDespiteAFailure(t *testing.T) {
	f := newFixture(t)
	f.addScaleSet("linux")
	f.injectOnce(githubsim.CallDeleteSession, githubsim.Status(http.StatusServiceUnavailable))
	f.register(newSet("linux"))
	equal(t, "the open sessions", 0, f.github.Ledger().Sessions.Live)
}

func TestScaleSetThatHadAListenerIsTakenOnlyByImport(t *testing.T) {
	f, s := newFixture(t), newSet("linux")
	id := f.addScaleSet("linux")
	stop := f.listen(id)
	f.create(s)
	f.wantLastingConflict(s, "crossplane.io/external-name")

	// Its listener may merely be restarting.
	stop()
	f.restart()
	f.wantFault(s, v1alpha1.ReasonScaleSetConflict, "crossplane.io/external-name")
	f.wantOwnership(s, v1alpha1.OwnershipConflict)
	f.wantCalls(3, githubsim.CallCreateSession)

	f.edit(s, func() { withExternalName(s, id) })
	equal(t, "the id", id, f.converge(s))
	f.wantOwnership(s, v1alpha1.OwnershipAdopted)
}

func TestSetInConflictLeavesTheScaleSetWhenItGoes(t *testing.T) {
	f, s := newFixture(t), newSet("linux")
	stop := f.listen(f.addScaleSet("linux"))
	f.create(s)
	f.wantFault(s, v1alpha1.ReasonScaleSetConflict, "")
	stop()
	f.remove(s)
	f.wantNoChangeOnGitHub()
}

func TestImportedScaleSetIsHeldAndDeleted(t *testing.T) {
	f := newFixture(t)
	id := f.addScaleSet("linux")
	stop := f.listen(id)
	s := withExternalName(newSet("linux"), id)
	equal(t, "the id", id, f.register(s))
	f.wantOwnership(s, v1alpha1.OwnershipAdopted)
	f.wantNoChangeOnGitHub()

	stop()
	f.remove(s)
	f.wantScaleSets()
}

func TestImportTakesAnIDAndNotAName(t *testing.T) {
	f, s := newFixture(t), newSet("linux")
	f.addScaleSet("linux")
	meta.SetExternalName(s, "linux")
	f.create(s)
	f.wantFault(s, v1alpha1.ReasonInvalidSpec, "id in digits")
	f.wantNoChangeOnGitHub()
}

func TestImportNeitherRenamesNorMoves(t *testing.T) {
	for name, theirs := range map[string]githubsim.ScaleSet{
		"AnotherName":  {Name: "windows"},
		"AnotherGroup": {Name: "linux", Group: "Release"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.github.AddGroup(org, "Release")
			id, err := f.github.AddScaleSet(org, theirs.Group, theirs.Name)
			f.must(err)
			s := withExternalName(newSet("linux"), id)
			f.create(s)
			f.wantFault(s, v1alpha1.ReasonImportMismatch, "set name and runnerGroup to match")
			f.remove(s)
			f.wantNoChangeOnGitHub()
		})
	}
}

func TestForbiddenAdoptionLeavesTheScaleSetAlone(t *testing.T) {
	f := newFixture(t)
	f.setLimits(v1alpha1.Limits{ForbidAdoption: true})
	id := f.addScaleSet("linux")
	for _, s := range []*v1alpha1.ScaleSet{newSet("linux"), withExternalName(newSet("linux"), id)} {
		f.create(s)
		f.wantFault(s, v1alpha1.ReasonNotAllowed, "limits.forbidAdoption")
		f.remove(s)
	}
	observer := withPolicies(withExternalName(newSet("linux"), id), mayObserve, mayDelete)
	f.create(observer)
	f.wantSynced(observer)
	f.remove(observer)

	f.wantNoChangeOnGitHub()
	f.wantCalls(0, githubsim.CallCreateSession)
}

func TestMoveToASharedConfigCountsAsAnAdoption(t *testing.T) {
	f, s := newFixture(t), newSet("linux")
	f.setLimits(v1alpha1.Limits{ForbidAdoption: true})
	own := f.addOwnConfig(org)
	s.Spec.ProviderConfigReference = own
	id := f.register(s)

	shared := &xpv2.ProviderConfigReference{Kind: v1alpha1.ClusterProviderConfigKind, Name: "default"}
	f.edit(s, func() { s.Spec.ProviderConfigReference = shared.DeepCopy() })
	f.wantFault(s, v1alpha1.ReasonNotAllowed, "limits.forbidAdoption")
	equal(t, "the kind of config in force", v1alpha1.ProviderConfigKind, s.Status.AtProvider.ProviderConfigRef.Kind)

	f.setLimits(v1alpha1.Limits{})
	equal(t, "the id", id, f.converge(s))
	equal(t, "the config in force", shared, s.Status.AtProvider.ProviderConfigRef)
}

func TestConfigThatDoesNotWorkIsNotPutInForce(t *testing.T) {
	f, s := newFixture(t), newSet("linux")
	f.register(s)
	f.reportChildren(s, nil)
	f.edit(s, func() { s.Spec.ProviderConfigReference = f.addOwnConfig(org) })
	f.inject(githubsim.CallGetSet, githubsim.Status(http.StatusServiceUnavailable))
	f.wantFault(s, v1alpha1.ReasonGitHubUnreachable, "")
	equal(t, "the config in force", "default", s.Status.AtProvider.ProviderConfigRef.Name)
}

func TestSetCannotMoveToAnotherOrganisation(t *testing.T) {
	f, s := newFixture(t), newSet("linux")
	id := f.register(s)
	f.edit(s, func() { s.Spec.ProviderConfigReference = f.addOwnConfig("globex") })
	f.wantFault(s, v1alpha1.ReasonScopeChanged, "cannot move")
	f.wantScaleSets(id)
	f.remove(s)
	f.wantScaleSets()
}

func TestObserverReportsWhatGitHubHasAndTouchesNothing(t *testing.T) {
	f, s := newFixture(t), withPolicies(newSet("linux"), mayObserve)
	f.create(s)
	f.wantFault(s, v1alpha1.ReasonScaleSetNotFound, "do not allow Create")

	id := f.addScaleSet("linux", "arm64")
	f.wantSynced(s)
	f.wantOwnership(s, v1alpha1.OwnershipObserved)
	equal(t, "the id", int64(id), s.Status.AtProvider.ID)
	equal(t, "the labels", []string{"linux", "arm64"}, s.Status.AtProvider.Labels)
	equal(t, "the external name, which would later read as an import", "", meta.GetExternalName(s))

	f.must(f.kube.Delete(t.Context(), s))
	f.wantGone(s)
	f.wantNoChangeOnGitHub()
	f.wantCalls(0, githubsim.CallCreateSession)
}

func TestObserverSeesNothingOutsideTheLimits(t *testing.T) {
	for name, limits := range map[string]v1alpha1.Limits{
		"Group":  {RunnerGroups: []string{"Default"}},
		"Prefix": {RequireNamespacePrefix: true},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.setLimits(limits)
			f.github.AddGroup(org, "Release")
			id, err := f.github.AddScaleSet(org, "Release", "secret")
			f.must(err)
			s := withPolicies(withExternalName(newSet("team-linux"), id), mayObserve)
			f.create(s)
			f.wantFault(s, v1alpha1.ReasonNotAllowed, "")
			equal(t, "the status", v1alpha1.ScaleSetObservation{}, s.Status.AtProvider)
		})
	}
}

func TestObserverDeletesOnlyWhatItImported(t *testing.T) {
	f := newFixture(t)
	id := f.addScaleSet("linux")
	byName := withPolicies(newSet("linux"), mayObserve, mayDelete)
	f.create(byName)
	f.wantSynced(byName)
	f.remove(byName)
	f.wantScaleSets(id)

	byID := withPolicies(withExternalName(newSet("linux"), id), mayObserve, mayDelete)
	f.register(byID)
	f.remove(byID)
	f.wantScaleSets()
}

func TestHolderThatOnlyObservesForAWhileKeepsItsScaleSet(t *testing.T) {
	f, s := newFixture(t), newSet("linux")
	f.register(s)
	f.edit(s, func() { withPolicies(s, mayObserve) })
	f.wantSynced(s)
	f.wantOwnership(s, v1alpha1.OwnershipCreated)
}

func TestPolicyWithoutCreateRegistersNothing(t *testing.T) {
	f, s := newFixture(t), withPolicies(newSet("linux"), mayObserve, mayUpdate)
	f.create(s)
	f.wantFault(s, v1alpha1.ReasonScaleSetNotFound, "do not allow Create")
	equal(t, "the id", f.addScaleSet("linux"), f.converge(s))
	f.wantNoChangeOnGitHub()
}

func TestPolicyWithoutUpdateIgnoresEdits(t *testing.T) {
	f, s := newFixture(t), withPolicies(newSet("linux"), mayObserve, mayCreate, mayDelete)
	f.github.AddGroup(org, "Large")
	id := f.register(s)
	f.edit(s, func() { s.Spec.ForProvider.Labels, s.Spec.ForProvider.RunnerGroup = []string{"x64"}, "Large" })
	equal(t, "the id", id, f.converge(s))
	f.wantCalls(0, githubsim.CallUpdateSet)
}
