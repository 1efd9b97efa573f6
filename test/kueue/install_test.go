//go:build kueue

package kueue

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/harness"
)

// These are the names under which Kueue looks for its own objects.
const (
	kueueNamespace = "kueue-system"
	webhookService = "kueue-webhook-service"
	webhookSecret  = "kueue-webhook-server-cert"
)

// configuration keeps Kueue on loopback and to plain pods. All that decides about admission is at its default.
const configuration = `
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
namespace: kueue-system
webhook: {host: 127.0.0.1, port: %d, certDir: %q}
health: {healthProbeBindAddress: %q}
metrics: {bindAddress: "0"}
leaderElection: {leaderElect: false}
featureGates: {VisibilityOnDemand: false}
integrations: {frameworks: [pod]}
`

// startKueue runs Kueue as a local process, with its own CRDs, webhooks and certificates.
func startKueue(ctx context.Context, h *harness.Test) *cluster.Process {
	source, err := cluster.Tool(ctx, "kueue-source")
	h.Must(err)
	binary, err := cluster.Tool(ctx, "kueue")
	h.Must(err)
	var webhooks, health string
	h.Must(cluster.FreeAddresses(&webhooks, &health))
	_, portText, err := net.SplitHostPort(webhooks)
	h.Must(err)
	port, err := strconv.ParseInt(portText, 10, 32)
	h.Must(err)

	h.Must(h.CreateNamespace(ctx, kueueNamespace))
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: kueueNamespace, Name: webhookSecret}}
	// Kueue's certificate is for its Service, so that is how the API server must call it.
	h.Create(secret, &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: kueueNamespace, Name: webhookService},
		Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeExternalName, ExternalName: "localhost"},
	})
	installCRDs(ctx, h, filepath.Join(source, "config/components/crd/bases"), int32(port))
	installWebhooks(h, filepath.Join(source, "config/components/webhook/manifests.yaml"), int32(port))

	certs, config := filepath.Join(h.Dir, "kueue-certs"), filepath.Join(h.Dir, "kueue.yaml")
	h.Must(os.Mkdir(certs, 0o700))
	h.Must(os.WriteFile(config, fmt.Appendf(nil, configuration, port, certs, health), 0o600))
	kueue, err := h.Run(cluster.Command{
		Name: "kueue", Path: binary, Args: []string{"--config=" + config}, Env: []string{"KUBECONFIG=" + h.Kubeconfig},
	})
	h.Must(err)

	// Kueue puts its certificate in the Secret, and waits for a kubelet to mount that.
	h.Must(kueue.Await(ctx, func(ctx context.Context) error {
		return errors.Join(h.Refresh(ctx, secret), harness.Equal(true, len(secret.Data[corev1.TLSCertKey]) > 0))
	}))
	for _, key := range []string{corev1.TLSPrivateKeyKey, corev1.TLSCertKey} {
		h.Must(os.WriteFile(filepath.Join(certs, key), secret.Data[key], 0o600))
	}
	h.Must(kueue.Await(ctx, func(ctx context.Context) error {
		_, err := cluster.Get(ctx, health, "/readyz")
		return err
	}))
	return kueue
}

func decode[T any](h *harness.Test, u *unstructured.Unstructured) *T {
	out := new(T)
	h.Must(runtime.DefaultUnstructuredConverter.FromUnstructured(u.Object, out))
	return out
}

// installCRDs gives the kinds with two versions the conversion webhook, into which Kueue injects its CA.
func installCRDs(ctx context.Context, h *harness.Test, dir string, port int32) {
	objects, err := cluster.Read(dir)
	h.Must(err)
	for _, u := range objects {
		crd := decode[apiextensionsv1.CustomResourceDefinition](h, u)
		converted := []string{"localqueues", "clusterqueues", "cohorts", "workloads", "multikueueclusters"}
		if slices.Contains(converted, crd.Spec.Names.Plural) {
			crd.Spec.Conversion = &apiextensionsv1.CustomResourceConversion{
				Strategy: apiextensionsv1.WebhookConverter,
				Webhook: &apiextensionsv1.WebhookConversion{
					ConversionReviewVersions: []string{"v1"},
					ClientConfig: &apiextensionsv1.WebhookClientConfig{Service: &apiextensionsv1.ServiceReference{
						Namespace: kueueNamespace, Name: webhookService, Path: new("/convert"), Port: &port,
					}},
				},
			}
		}
		h.Must(h.Client.Create(ctx, crd))
		h.WaitFor(crd, harness.True(apiextensionsv1.Established))
	}
}

// installWebhooks registers the webhooks for pods and for Kueue's own kinds.
func installWebhooks(h *harness.Test, file string, port int32) {
	objects, err := cluster.Read(file)
	h.Must(err)
	// dropped points a webhook at the local process, and reports whether it is for an integration that is off.
	dropped := func(c admissionv1.WebhookClientConfig) bool {
		s := c.Service
		s.Namespace, s.Name, s.Port = kueueNamespace, webhookService, &port
		return !strings.Contains(*s.Path, "-kueue-x-k8s-io-") && !strings.HasSuffix(*s.Path, "--v1-pod")
	}
	for _, u := range objects {
		var config client.Object
		if u.GetKind() == "MutatingWebhookConfiguration" {
			c := decode[admissionv1.MutatingWebhookConfiguration](h, u)
			c.Webhooks = slices.DeleteFunc(c.Webhooks, func(w admissionv1.MutatingWebhook) bool { return dropped(w.ClientConfig) })
			config = c
		} else {
			c := decode[admissionv1.ValidatingWebhookConfiguration](h, u)
			c.Webhooks = slices.DeleteFunc(c.Webhooks, func(w admissionv1.ValidatingWebhook) bool { return dropped(w.ClientConfig) })
			config = c
		}
		config.SetName("kueue-" + config.GetName())
		h.Create(config)
	}
}
