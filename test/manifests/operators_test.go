package manifests_test

import (
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestExternalSecretsExample(t *testing.T) {
	objects := createAll(t, "examples/external-secrets")
	field := func(kind string, path ...string) string {
		value, _, _ := unstructured.NestedString(objects[kind].Object, path...)
		return value
	}
	for name, link := range map[string][2]string{
		"login":  {field("Secret", "metadata", "name"), field("SecretStore", "spec", "provider", "azurekv", "authSecretRef", "clientCertificate", "name")},
		"store":  {field("SecretStore", "metadata", "name"), field("ExternalSecret", "spec", "secretStoreRef", "name")},
		"target": {field("ExternalSecret", "spec", "target", "name"), field("ProviderConfig", "spec", "credentials", "secretRef", "name")},
	} {
		if link[0] == "" || link[0] != link[1] {
			t.Errorf("the %s is named %q, and referred to as %q", name, link[0], link[1])
		}
	}
}

func TestMonitoringIsAccepted(t *testing.T) {
	objects := createAll(t, "cluster/monitoring")
	for _, kind := range []string{"PodMonitor", "PrometheusRule", "ConfigMap"} {
		if objects[kind] == nil {
			t.Errorf("there is no %s", kind)
		}
	}
}
