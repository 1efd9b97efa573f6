package children

import (
	"errors"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
)

const withExtraRule = `containerMode: {
  type: Kubernetes, extraRoleRules: [{apiGroups: [""], resources: [configmaps], verbs: [get]}]}`

func TestATenantCannotKeepARuleThatTheConfigNoLongerAllows(t *testing.T) {
	for name, stall := range map[string]func(*fixture){
		"RefusedSpec":       func(*fixture) {},
		"Pause":             (*fixture).pause,
		"UnsupportedPolicy": func(f *fixture) { f.editSpec(`managementPolicies: [Create]`) },
		"ObserveOnly":       func(f *fixture) { f.editSpec(`managementPolicies: [Observe]`) },
		"BrokenReference":   func(f *fixture) { f.editParameters(`runnerGroupRef: {name: missing}`) },
		"Deletion":          (*fixture).deleteSet,
		"NoRightToPatch":    func(f *fixture) { f.kube.Refuse["patch Role"] = kubetest.Forbidden("patch", "roles") },
		"AMoreLenientConfig": func(f *fixture) {
			f.create(providerConfig("other"))
			f.editSpec(`providerConfigRef: {kind: ClusterProviderConfig, name: other}`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newReadyFixture(t, withExtraRule)
			rules := f.role().Rules
			stall(f)
			f.reconcile()
			kubetest.Equal(t, true, grants(f.role(), "configmaps"))

			f.editConfig(`allowedRoleRules: null`)
			f.reconcile()
			kubetest.Equal(t, rules[:len(rules)-1], f.role().Rules)
		})
	}
}

func TestATenantCannotKeepTheRightsOfAModeThatItHasLeft(t *testing.T) {
	f := newReadyFixture(t, kubernetesMode)
	f.editParameters(`containerMode: {type: None}`)
	f.sync()
	f.reportTrial(v1alpha1.RolloutFailed)
	f.pause()
	f.editConfig(`limits: {containerModes: [None]}`)
	f.reconcile()
	kubetest.Equal(t, true, grants(f.role(), "pods"))

	f.reportTrial(v1alpha1.RolloutForced)
	f.reportOutdatedRunner()
	f.reconcile()
	kubetest.Equal(t, true, grants(f.role(), "pods"))

	f.reportReady()
	f.reconcile()
	kubetest.Equal(t, 0, len(f.role().Rules))
}

func TestNoRuleIsRevokedBecauseTheConfigCannotBeRead(t *testing.T) {
	f := newReadyFixture(t, withExtraRule)
	f.delete(providerConfig("default"))
	f.restart()
	kubetest.Equal(t, nil, f.sync())
}

func TestAFailureToRevokeIsReported(t *testing.T) {
	f := newReadyFixture(t, withExtraRule)
	f.kube.Refuse["update Role"] = errDenied
	f.editConfig(`allowedRoleRules: null`)
	f.sync()
	kubetest.Fault(t, Failure(f.set()), xpv2.ReasonReconcileError, "cannot take rules that are no longer allowed from Role")
}

func TestAFailureToRevokeFromAPausedSetIsLogged(t *testing.T) {
	f := newReadyFixture(t, withExtraRule)
	f.kube.Refuse["update Role"] = errDenied
	f.editConfig(`allowedRoleRules: null`)
	f.pause()
	_, err := f.reconciler.Reconcile(t.Context(), reconcile.Request{NamespacedName: f.key})
	kubetest.Equal(t, true, errors.Is(err, errDenied))
}

func TestAFailureToRevokeHoldsUpNoDeletion(t *testing.T) {
	f := newReadyFixture(t, withExtraRule)
	f.kube.Refuse["update Role"] = errDenied
	f.editConfig(`allowedRoleRules: null`)
	f.deleteSet()
	for range 2 {
		_, err := f.reconciler.Reconcile(t.Context(), reconcile.Request{NamespacedName: f.key})
		kubetest.Equal(t, true, errors.Is(err, errDenied))
		f.clock.Step(2 * cleanupTimeout)
	}
	f.expectDrained()
}
