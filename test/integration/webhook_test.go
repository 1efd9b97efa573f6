package integration

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"errors"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

// mutateChildren stamps each write in the namespace, changes budgets and Secrets, and moves RunnerSets' images to a
// mirror. It returns the count of the writes.
func (h faultTest) mutateChildren() *atomic.Int64 {
	writes := &atomic.Int64{}
	server := httptest.NewTLSServer(&admission.Webhook{
		Handler: admission.HandlerFunc(func(_ context.Context, r admission.Request) admission.Response {
			writes.Add(1)
			raw := string(r.Object.Raw)
			if r.Kind.Kind == "RunnerSet" {
				raw = strings.ReplaceAll(raw, "ghcr.io/", "mirror.example.com/")
			}
			u := &unstructured.Unstructured{}
			err := errors.Join(u.UnmarshalJSON([]byte(raw)),
				unstructured.SetNestedField(u.Object, time.Now().String(), "metadata", "annotations", "stamp"))
			switch r.Kind.Kind {
			case "PodDisruptionBudget":
				err = errors.Join(err, unstructured.SetNestedField(u.Object, "AlwaysAllow", "spec", "unhealthyPodEvictionPolicy"))
			case "Secret":
				err = errors.Join(err, unstructured.SetNestedField(u.Object, "eWVz", "data", "scanned"))
			}
			changed, marshalErr := json.Marshal(u)
			if err := errors.Join(err, marshalErr); err != nil {
				return admission.Denied(err.Error())
			}
			return admission.PatchResponseFromRaw(r.Object.Raw, changed)
		}),
	})
	h.t.Cleanup(server.Close)
	config := &admissionv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: h.Namespace},
		Webhooks: []admissionv1.MutatingWebhook{{
			Name: "children.example.com", AdmissionReviewVersions: []string{"v1"},
			SideEffects:       new(admissionv1.SideEffectClassNone),
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: h.Namespace}},
			ClientConfig: admissionv1.WebhookClientConfig{
				URL:      &server.URL,
				CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}),
			},
			Rules: []admissionv1.RuleWithOperations{{
				Operations: []admissionv1.OperationType{admissionv1.Create, admissionv1.Update},
				Rule: admissionv1.Rule{APIGroups: []string{"*"}, APIVersions: []string{"*"}, Resources: []string{
					"scalesets", "runnersets", "listeners", "providerconfigusages", "poddisruptionbudgets",
					"secrets", "serviceaccounts",
				}},
			}},
		}},
	}
	h.Create(config)
	h.t.Cleanup(func() { h.Must(h.Client.Delete(context.Background(), config)) })
	h.Eventually("the webhook", func(ctx context.Context) error {
		probe := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: h.Namespace, Name: "probe"}}
		return errors.Join(h.Client.Create(ctx, probe, client.DryRunAll), atLeast(1, int(writes.Load())))
	})
	return writes
}

func TestWebhookCausesNoLoopAndStopsNoSet(t *testing.T) {
	h := newFaultTest(t, githubsim.Options{})
	writes := h.mutateChildren()
	s := h.sized("linux", 1, 2)
	s.Spec.WriteConnectionSecretToReference = &xpv2.LocalSecretReference{Name: "details"}
	h.serve(s)
	image := func() string { return h.WaitRunnerPods(1)[0].Spec.Containers[0].Image }
	h.Must(harness.Equal("mirror.example.com/actions/actions-runner:latest", image()))

	// A user's edits are still undone.
	rs := &v1alpha1.RunnerSet{ObjectMeta: childMeta(h.Test, s, "")}
	budget := &policyv1.PodDisruptionBudget{ObjectMeta: childMeta(h.Test, s, "-busy")}
	h.Update(budget, func() { budget.Spec.MinAvailable = nil })
	h.Eventually("the budget's repair", func(ctx context.Context) error {
		return errors.Join(h.Refresh(ctx, budget), harness.Equal(true, budget.Spec.MinAvailable != nil))
	})
	h.Update(rs, func() { rs.Spec.Template = *templateWithImage("edited") })
	// A repair takes several writes. The ScaleSet records the RunnerSet's version once all of them are done.
	h.Eventually("the RunnerSet's repair", func(ctx context.Context) error {
		return errors.Join(h.Refresh(ctx, rs), h.Refresh(ctx, s),
			harness.Equal(false, strings.Contains(string(rs.Spec.Template.Raw), "edited")),
			harness.Equal(rs.Generation, s.Status.AtProvider.RunnerSetVersion.Generation),
			harness.Equal(rs.Generation, rs.Status.ObservedGeneration))
	})
	h.WaitReady(s)

	// Dry runs of the repaired template may still be on their way. A loop would never leave a quiet spell.
	var written int64
	var reads int
	var quietSince time.Time
	h.Eventually("a spell without writes", func(context.Context) error {
		if now := writes.Load(); now != written {
			written, reads, quietSince = now, h.calls(githubsim.CallGetSet), time.Now()
		}
		return harness.Equal(true, time.Since(quietSince) >= pastGrace)
	})
	// The set is polled every few seconds.
	h.Must(atMost("reads of the scale set", reads+5, h.calls(githubsim.CallGetSet)))
	h.Must(harness.Equal(1, h.GitHub.Ledger().Registrations.Made))
	h.RunJobs(1, "linux")
	h.end(s)
}
