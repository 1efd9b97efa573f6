package integration

import (
	"context"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/harness"
)

// An editWatch sees every state of the one object of its kind in the test's namespace, as kstatus rates it.
type editWatch struct {
	*harness.Test
	t      *testing.T
	object client.Object
	gvk    schema.GroupVersionKind
}

// edit changes the object, and follows it until it has the wanted status and a condition with the reason.
// Unless the wanted status is Current, no state on the way may be Current.
func (w editWatch) edit(change func(), want kstatus.Status, reason xpv2.ConditionReason) {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.t.Context(), time.Minute)
	defer cancel()
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(w.gvk)
	// A watch without a version waits for the API server's cache to catch up with etcd, and may give up on that.
	w.Get(w.object)
	since := &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: w.object.GetResourceVersion()}}
	watch, err := w.Client.Watch(ctx, list, since, client.InNamespace(w.Namespace))
	w.Must(err)
	defer watch.Stop()

	w.Update(w.object, change)
	for event := range watch.ResultChan() {
		u, ok := event.Object.(*unstructured.Unstructured)
		if !ok {
			w.t.Fatalf("the watch failed: %v", event.Object)
		}
		if u.GetGeneration() < w.object.GetGeneration() {
			continue
		}
		got, err := kstatus.Compute(u)
		w.Must(err)
		if got.Status == want && hasReason(u, reason) {
			return
		}
		if got.Status == kstatus.CurrentStatus || got.Status == kstatus.FailedStatus {
			w.t.Fatalf("on the way to %s it is %s: %v", reason, got.Status, u.Object["status"])
		}
	}
	w.t.Fatalf("it never became %s with the reason %s", want, reason)
}

func hasReason(u *unstructured.Unstructured, reason xpv2.ConditionReason) bool {
	conditions, _, _ := unstructured.NestedSlice(u.Object, "status", "conditions")
	for _, c := range conditions {
		if c.(map[string]any)["reason"] == string(reason) {
			return true
		}
	}
	return false
}

func TestAnEditOfAScaleSetThatDoesNotWorkIsNeverCurrent(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	s := h.ScaleSet("linux")
	h.Create(s)
	h.WaitReady(s)
	w := editWatch{Test: h, t: t, object: s, gvk: v1alpha1.ScaleSetGroupVersionKind}
	p := &s.Spec.ForProvider

	w.edit(func() { p.Template = rawJSON(`{"spec": {"nodeSelectr": {"a": "b"}}}`) },
		kstatus.FailedStatus, v1alpha1.ReasonInvalidTemplate)
	w.edit(func() { p.Template = rawJSON(`{"spec": {"hostname": "Not A Name"}}`) },
		kstatus.FailedStatus, v1alpha1.ReasonRolloutFailed)
	w.edit(func() { p.Template, p.Listener.Mode = nil, v1alpha1.ListenerDedicated },
		kstatus.CurrentStatus, xpv2.ReasonAvailable)
	w.edit(func() { p.Listener.Template = rawJSON(`{"spec": {"hostname": "Not A Name"}}`) },
		kstatus.InProgressStatus, xpv2.ReasonReconcileError)
	immediate := &v1alpha1.Rollout{Strategy: v1alpha1.RolloutImmediate}
	w.edit(func() { p.Listener, p.MinRunners, p.Rollout = v1alpha1.ListenerSettings{}, new(int32(1)), immediate },
		kstatus.CurrentStatus, xpv2.ReasonAvailable)
	w.edit(func() { p.Template = rawJSON(`{"spec": {"hostname": "Not A Name"}}`) },
		kstatus.InProgressStatus, v1alpha1.ReasonPodRefused)
	w.edit(func() { p.Template, p.Labels = nil, []string{"linux, x64"} }, kstatus.CurrentStatus, xpv2.ReasonAvailable)
	h.Get(s)
	h.Must(harness.Equal(1, len(s.Status.AtProvider.Warnings)))
}

func TestAnEditOfARunnerGroupThatDoesNotWorkIsNeverCurrent(t *testing.T) {
	t.Parallel()
	h := groupTest{env.Test(t, harness.SiteOptions{})}
	g := h.group("deploy")
	h.Create(g)
	h.WaitReady(g)
	w := editWatch{Test: h.Test, t: t, object: g, gvk: v1alpha1.RunnerGroupGroupVersionKind}

	w.edit(func() { g.Spec.ProviderConfigReference.Name = "missing" },
		kstatus.InProgressStatus, v1alpha1.ReasonProviderConfigNotFound)
	w.edit(func() { g.Spec.ProviderConfigReference = h.ClusterConfigRef() }, kstatus.FailedStatus, v1alpha1.ReasonNotAllowed)
	w.edit(func() { g.Spec.ProviderConfigReference = h.ConfigRef() }, kstatus.CurrentStatus, xpv2.ReasonAvailable)
	w.edit(func() { g.Spec.ForProvider.Name = new("Default") }, kstatus.InProgressStatus, xpv2.ReasonReconcileError)
}

func TestARejectedTokenShowsOnTheConfigAndNamesTheSecret(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	h.GitHub.RevokeToken(h.Token)
	s := h.ScaleSet("linux")
	h.Create(s)
	rejected := harness.False(xpv2.TypeReady, v1alpha1.ReasonCredentialsRejected).Saying("Secret " + h.Namespace + "/github")
	h.WaitFor(s, rejected)
	h.WaitFor(h.ProviderConfig(), rejected)

	secret := h.Secret()
	h.GitHub.AddToken(h.Token + "2")
	h.Update(secret, func() { secret.Data[harness.TokenKey] = []byte(h.Token + "2") })
	h.WaitFor(h.ProviderConfig(), harness.True(xpv2.TypeReady).Saying("accepts"))
}
