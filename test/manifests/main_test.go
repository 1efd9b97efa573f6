// Package manifests_test checks manifests that need no running provider against a real API server:
// what `provider migrate` prints, and those for other operators.
package manifests_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/test/cluster"
)

var local *cluster.Cluster

func TestMain(m *testing.M) {
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(m *testing.M) (err error) {
	ctx := context.Background()
	secrets, secretsErr := cluster.Tool(ctx, "external-secrets-source")
	monitoring, monitoringErr := cluster.Tool(ctx, "monitoring-crds")
	if err := errors.Join(secretsErr, monitoringErr); err != nil {
		return err
	}
	local, err = cluster.Start(ctx, cluster.Options{CRDs: []string{
		cluster.ProviderCRDs,
		filepath.Join(secrets, "config/crds/bases/external-secrets.io_secretstores.yaml"),
		filepath.Join(secrets, "config/crds/bases/external-secrets.io_externalsecrets.yaml"),
		filepath.Join(monitoring, "monitoring.coreos.com_podmonitors.yaml"),
		filepath.Join(monitoring, "monitoring.coreos.com_prometheusrules.yaml"),
	}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, local.Stop()) }()
	for _, namespace := range []string{"team-a", "team-b", cluster.SystemNamespace} {
		if err := client.IgnoreAlreadyExists(local.CreateNamespace(ctx, namespace)); err != nil {
			return err
		}
	}
	m.Run()
	return nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// create refuses unknown fields, as kubectl does.
func create(ctx context.Context, u *unstructured.Unstructured, options ...client.CreateOption) error {
	return local.Client.Create(ctx, u.DeepCopy(), append(options, client.FieldValidation("Strict"))...)
}

// createAll creates the objects beneath a path, and returns the last of each kind.
func createAll(t *testing.T, path string) map[string]*unstructured.Unstructured {
	t.Helper()
	objects, err := cluster.Read(path)
	must(t, err)
	byKind := map[string]*unstructured.Unstructured{}
	for _, u := range objects {
		must(t, create(t.Context(), u))
		byKind[u.GetKind()] = u
	}
	return byKind
}
