package runnerclass

import (
	"context"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/controller/children/desired"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
	"github.com/provider-gha/provider-gha/internal/scaleset/class"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

type offlineAdmitter struct{}

func (offlineAdmitter) AdmitClass(_ context.Context, rc *v1alpha1.RunnerClass) (*desired.Class, error) {
	return desired.ReadClass(rc)
}

func TestAClassCountsItsSetsAndOutlastsThem(t *testing.T) {
	var indexes []kubetest.Index
	for _, kind := range view.Kinds() {
		indexes = append(indexes, kubetest.Index{Object: kind, Name: class.UserIndex, Extract: class.IndexUsers})
	}
	kube := kubetest.NewCluster(indexes...)
	r := &reconciler{kube: kube.Provider, admitter: offlineAdmitter{}}
	rc := &v1alpha1.RunnerClass{ObjectMeta: metav1.ObjectMeta{Name: "large"}}
	rc.Spec.Description = "8 cores"
	kubetest.Must(t, kube.Create(t.Context(), rc))
	reconcile := func() {
		t.Helper()
		_, err := r.Reconcile(t.Context(), kubetest.Read(t, kube, rc))
		kubetest.Must(t, err)
	}
	expect := func(reason xpv2.ConditionReason, sets, updated int32, finalizers int) {
		t.Helper()
		reconcile()
		reconcile()
		got := kubetest.Read(t, kube, rc)
		kubetest.Equal(t, reason, got.Status.GetCondition(xpv2.TypeReady).Reason)
		kubetest.Equal(t, []int32{sets, updated}, []int32{got.Status.Sets, got.Status.UpdatedSets})
		kubetest.Equal(t, finalizers, len(got.Finalizers))
		kube.Writes()
		reconcile()
		kubetest.Equal(t, 0, len(kube.Writes()))
	}
	set := func(name string, inForce use) client.Object {
		s := &v1alpha1.ScaleSet{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: name}}
		s.Spec.ForProvider.RunnerClassName = rc.Name
		kubetest.Must(t, kube.Create(t.Context(), s))
		kubetest.EditStatus(t, kube, s, func(s *v1alpha1.ScaleSet) {
			s.Status.AtProvider.RunnerClassName, s.Status.AtProvider.RunnerClassRevision = inForce.class, inForce.revision
		})
		return s
	}

	// A set that only names the class is no user, or a tenant who is refused it could keep it from being deleted.
	set("refused", use{})
	expect(xpv2.ReasonAvailable, 0, 0, 0)
	user := set("user", use{class: rc.Name, revision: class.Revision(rc)})
	expect(xpv2.ReasonAvailable, 1, 1, 1)
	kubetest.Edit(t, kube, rc, func(rc *v1alpha1.RunnerClass) { rc.Spec.Description = "eight cores" })
	expect(xpv2.ReasonAvailable, 1, 1, 1)
	kubetest.Edit(t, kube, rc, func(rc *v1alpha1.RunnerClass) {
		rc.Spec.Template = &runtime.RawExtension{Raw: []byte(`{"spec":{"restartPolicy":"Always"}}`)}
	})
	expect(v1alpha1.ReasonInvalidRunnerClass, 1, 0, 1)
	kubetest.Must(t, kube.Delete(t.Context(), rc))
	expect(xpv2.ReasonDeleting, 1, 0, 1)

	kubetest.Must(t, kube.Delete(t.Context(), user))
	reconcile()
	kubetest.Equal(t, true, kerrors.IsNotFound(kube.Get(t.Context(), client.ObjectKeyFromObject(rc), rc)))
}
