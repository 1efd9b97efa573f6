package children

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
)

func grants(role *rbacv1.Role, resource string) bool {
	return slices.ContainsFunc(role.Rules, func(r rbacv1.PolicyRule) bool { return slices.Contains(r.Resources, resource) })
}

func (f *fixture) reportOutdatedRunner() {
	f.Helper()
	f.reportRunners(func(rs *v1alpha1.RunnerSet) { rs.Status.ObservedGeneration, rs.Status.Outdated = rs.Generation, 1 })
}

func TestWhatOldRunnersNeedStaysUntilTheLastHasGone(t *testing.T) {
	f := newReadyFixture(t, kubernetesMode)
	before := f.kinds()
	f.editParameters(`containerMode: null`)
	kubetest.Equal(t, []string{"patch RunnerSet"}, f.sync())
	kubetest.Equal(t, nil, f.sync()) // The RunnerSet has not seen its new spec yet.
	f.reportTrial(v1alpha1.RolloutFailed)
	kubetest.Equal(t, nil, f.sync())
	f.reportTrial(v1alpha1.RolloutSucceeded)
	kubetest.Equal(t, []string{"patch RunnerSet"}, f.sync())
	f.reportOutdatedRunner()
	kubetest.Equal(t, nil, f.sync())
	kubetest.Equal(t, before, f.listedKinds())

	f.reportReady()
	kubetest.Equal(t, []string{"delete Role", "delete RoleBinding", "delete ConfigMap"}, f.sync())
	kubetest.Equal(t, f.kinds(), f.listedKinds())
}

func TestOldRunnersKeepTheRightsOfTheirContainerMode(t *testing.T) {
	f := newReadyFixture(t, `containerMode: {type: Kubernetes}`)
	f.editParameters(kubernetesMode)
	f.sync()
	f.reportTrial(v1alpha1.RolloutSucceeded)
	f.sync()
	f.reportOutdatedRunner()
	f.sync()
	kubetest.Equal(t, true, grants(f.role(), "jobs"))

	f.reportReady()
	f.sync()
	kubetest.Equal(t, false, grants(f.role(), "jobs"))
}

func TestWhatOnlyTheListenerNeededGoesAtOnce(t *testing.T) {
	f := newReadyFixture(t, `runnerNamespace: team, listener: {mode: Dedicated}`)
	f.reportOutdatedRunner()
	f.editParameters(`listener: {mode: Embedded}`)
	kubetest.Equal(t, []string{"patch Listener", "delete ServiceAccount", "delete Role", "delete RoleBinding"}, f.sync())
}

func TestAListenerMovesOnlyOnceItsSuccessorExists(t *testing.T) {
	f := newReadyFixture(t, `runnerNamespace: team`)
	f.editParameters(`listener: {namespace: team}`)
	f.kube.Refuse["create Listener"] = errDenied
	f.sync()
	kubetest.Equal(t, "system", f.listener().Namespace)
	f.expectTrusted()

	clear(f.kube.Refuse)
	kubetest.Equal(t, []string{"create Listener", "delete Listener"}, f.sync())
	kubetest.Equal(t, "team", f.listener().Namespace)
	f.expectTrusted()
}

func TestOnlyAControlledObjectIsPruned(t *testing.T) {
	f := newReadyFixture(t, ``)
	s := f.set()
	labelled := &corev1.Secret{ObjectMeta: named("team", "labelled")}
	labelled.Labels = map[string]string{v1alpha1.LabelScaleSetUID: string(s.Object.GetUID())}
	controlled := &corev1.ConfigMap{ObjectMeta: *labelled.ObjectMeta.DeepCopy()}
	controlled.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(s.Object, s.GVK)}
	f.create(labelled, controlled)
	kubetest.Equal(t, []string{"delete ConfigMap"}, f.sync())
}

func TestASetThatTurnsToObservingKeepsAndListsItsChildren(t *testing.T) {
	f := newReadyFixture(t, kubernetesMode)
	before := f.kinds()
	f.editSpec(`managementPolicies: [Observe]`)
	kubetest.Equal(t, nil, f.sync())
	kubetest.Equal(t, before, f.listedKinds())
}
