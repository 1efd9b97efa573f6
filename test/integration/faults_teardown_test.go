package integration

import (
	"context"
	"net/http"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
	"github.com/provider-gha/provider-gha/test/node"
)

func TestAnyOrderOfDeletionFinishes(t *testing.T) {
	t.Parallel()
	orders := []string{"Set,Secret,Account", "Set,Account,Secret", "Secret,Set,Account", "Secret,Account,Set", "Account,Set,Secret", "Account,Secret,Set"}
	for _, order := range orders {
		for _, propagation := range []metav1.DeletionPropagation{metav1.DeletePropagationForeground, metav1.DeletePropagationBackground} {
			t.Run(order+","+string(propagation), func(t *testing.T) {
				h := newFaultTest(t, githubsim.Options{})
				account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: h.Namespace, Name: "builder"}}
				h.Create(account)
				s := h.sized("linux", 1, 2)
				s.Spec.ForProvider.Template = rawJSON(`{"spec":{"serviceAccountName":"builder"}}`)
				held := h.HoldJobs(1, h.serve(s).Name)

				objects := map[string]client.Object{"Set": s, "Secret": h.Secret(), "Account": account}
				for name := range strings.SplitSeq(order, ",") {
					o := objects[name]
					if h.Get(o); o != s && len(o.GetFinalizers()) > 0 {
						t.Errorf("the user's %s has finalizers %q", name, o.GetFinalizers())
					}
					if h.Delete(o, client.PropagationPolicy(propagation)); o != s {
						h.WaitGone(o)
					}
				}
				h.WaitFor(s, harness.False(xpv2.TypeReady, xpv2.ReasonDeleting).Saying("running jobs"))
				h.finish(held...)
				h.WaitGone(s)
				h.WaitNothingLeft()
			})
		}
	}
}

func TestPrunedServiceAccountsComeBack(t *testing.T) {
	h := newFaultTest(t, githubsim.Options{})
	s := h.sized("linux", 0, 2)
	s.Spec.ForProvider.Listener.Mode = v1alpha1.ListenerDedicated
	held := h.HoldJobs(1, h.serve(s).Name)
	base := view.Of(s).Base()
	for _, name := range []string{base.RunnerSupport(), base.ListenerSupport()} {
		account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: h.Namespace, Name: name}}
		h.Get(account)
		before := account.UID
		h.Delete(account)
		h.Eventually("a new "+name, func(ctx context.Context) error {
			if err := h.Refresh(ctx, account); err != nil {
				return err
			}
			return harness.Equal(false, account.UID == before)
		})
	}
	// The listener's token died with its account, but the API server remembers a good token for a while.
	h.Eventually("a listener pod with a token of the new account", func(context.Context) error {
		listeners := 0
		for _, r := range h.Node.Seen(h.Namespace) {
			if node.IsListener(r.First) {
				listeners++
			}
		}
		return atLeast(2, listeners)
	})
	h.RunJobs(1, "linux")
	h.finish(held...)
	h.waitHealthy(s)
	h.end(s)
}

func TestDeletedNamespaceGoes(t *testing.T) {
	t.Parallel()
	for _, mode := range listenerModes {
		t.Run(string(mode), func(t *testing.T) {
			h := newFaultTest(t, githubsim.Options{})
			s := h.sized("linux", 2, 2)
			s.Spec.ForProvider.Listener.Mode = mode
			h.serve(s)
			namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: h.Namespace}}
			h.Delete(namespace)
			h.WaitGone(namespace)
			h.WaitNothingLeft()
		})
	}
}

// Without GitHub's word an idle runner may have a job, so it stays behind its ScaleSet until GitHub answers.
func TestTeardownWithoutGitHubEndsByItsDeadline(t *testing.T) {
	t.Parallel()
	for name, cutOff := range map[string]func(faultTest){
		"Unauthorised": func(h faultTest) { h.inject(githubsim.Status(http.StatusUnauthorized)) },
		"Hanging":      func(h faultTest) { h.inject(githubsim.Hang()) },
	} {
		t.Run(name, func(t *testing.T) {
			h := newFaultTest(t, githubsim.Options{})
			s := h.serve(h.sized("linux", 2, 2))
			pods := h.WaitRunnerPods(2)
			cutOff(h)
			h.Delete(s)
			h.WaitGone(s)
			h.WaitEvent("LeftOnGitHub", `scale set "linux"`)
			h.Must(h.untouched(pods...)(t.Context()))

			// One runner ends by itself, and is given up. The other is removed once GitHub is back.
			h.Must(h.Node.Crash(client.ObjectKeyFromObject(&pods[0])))
			h.WaitEvent("LeftOnGitHub", pods[0].Name)
			h.Must(h.untouched(pods[1])(t.Context()))
			h.GitHub.ClearFaults()
			h.WaitGone(h.runnerSet(s))
			h.Eventually("nothing to be left in the cluster", h.LeftInCluster)
			for _, r := range h.GitHub.Runners() {
				h.Must(harness.Equal(pods[0].Name, r.Name))
			}
		})
	}
}

func TestPodOnADeadNodeHoldsNoSlotAndNoDeletion(t *testing.T) {
	h := newFaultTest(t, githubsim.Options{})
	h.Script(node.NextRunners(1, node.Behaviour{StuckTerminating: true, NeverConnects: true}))
	s := h.sized("linux", 1, 1)
	h.Create(s)
	stuck := &h.WaitRunnerPods(1)[0]
	h.Delete(stuck, client.GracePeriodSeconds(2))
	h.RunJobs(1, "linux")

	h.Delete(s, client.PropagationPolicy(metav1.DeletePropagationForeground))
	h.WaitGone(s)
	h.Must(h.LeftOnGitHub())
	h.Get(stuck)
	h.Script(nil)
	h.WaitNothingLeft()
}

func TestPruningByTrackingMarkFindsNothing(t *testing.T) {
	h := newFaultTest(t, githubsim.Options{})
	const label, annotation = "app.kubernetes.io/instance", "argocd.argoproj.io/tracking-id"
	manifest, err := cluster.Parse(`
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ScaleSet
metadata:
  name: linux
  namespace: ` + h.Namespace + `
  labels: {` + label + `: team}
  annotations: {` + annotation + `: "team:gha.m.crossplane.io/ScaleSet:team/linux"}
spec:
  providerConfigRef: {kind: ProviderConfig, name: ` + h.Namespace + `}
  writeConnectionSecretToRef: {name: details}
  forProvider:
    labels: [x64, Large]
    minRunners: 1
    maxRunners: 3
    listener: {mode: Dedicated}
    containerMode: {type: KubernetesNoVolume}
    template: {spec: {containers: [{name: runner, image: "runner:1"}]}}`)
	h.Must(err)
	apply := func(ctx context.Context) error { return h.Apply(ctx, manifest[0].DeepCopy()) }
	h.Must(apply(t.Context()))
	s := h.ScaleSet("linux")
	h.WaitReady(s)
	held, generation := h.HoldJobs(1, "linux"), s.Generation

	for range 3 {
		h.Must(apply(t.Context()))
		h.RunJobs(1, "linux")
		objects, err := h.Objects(t.Context())
		h.Must(err)
		for _, o := range objects {
			tracked := o.GetLabels()[label] == "team" || o.GetAnnotations()[annotation] != ""
			if o.GetUID() != s.UID && (tracked || metav1.GetControllerOf(&o) == nil) {
				t.Errorf("%s %s is tracked or has no owner, so it could be pruned", o.GetKind(), o.GetName())
			}
		}
	}
	live := manifest[0].DeepCopy()
	h.Get(live)
	for _, field := range [][]string{
		{"metadata", "labels"}, {"metadata", "annotations", annotation}, {"spec", "providerConfigRef"}, {"spec", "writeConnectionSecretToRef"},
		{"spec", "forProvider", "labels"}, {"spec", "forProvider", "minRunners"}, {"spec", "forProvider", "maxRunners"},
		{"spec", "forProvider", "listener"}, {"spec", "forProvider", "containerMode"}, {"spec", "forProvider", "template"},
	} {
		want, _, _ := unstructured.NestedFieldNoCopy(manifest[0].Object, field...)
		got, _, _ := unstructured.NestedFieldNoCopy(live.Object, field...)
		h.Must(harness.Equal(want, got))
	}
	h.Must(harness.Equal(generation, live.GetGeneration()))
	h.Must(harness.Equal(1, h.remote(s).SessionsOpened))
	h.Must(h.Has(t.Context(), s, harness.True(xpv2.TypeReady)))
	h.finish(held...)
	h.Delete(s, client.PropagationPolicy(metav1.DeletePropagationForeground))
	h.WaitGone(s)
	h.WaitNothingLeft()
}
