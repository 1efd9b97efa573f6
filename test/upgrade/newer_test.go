//go:build upgrade

package upgrade

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/harness"
)

// This is what docs/install.md says of a ScaleSet with a field that the older version lacks. The field is made
// up, so that the test serves whichever fields the working tree has.
func TestRollBackDropsANewerField(t *testing.T) {
	release := lastRelease(t)
	w := newWorld(t, workingTree)
	objects, err := cluster.Parse(fmt.Sprintf(`{
		apiVersion: gha.m.crossplane.io/v1alpha1, kind: ScaleSet, metadata: {name: linux, namespace: %s},
		spec: {providerConfigRef: {kind: ProviderConfig, name: %[1]s}, forProvider: {minRunners: 1, newer: wanted}}
	}`, w.Namespace))
	w.Must(err)
	manifest, set := objects[0], objects[0].DeepCopy()
	newer := func(want string) func(context.Context) error {
		return func(ctx context.Context) error {
			err := w.Refresh(ctx, set)
			return errors.Join(err, harness.Equal(want, text(set, "spec", "forProvider", "newer")))
		}
	}

	w.addNewerField(manifest)
	w.Must(w.Apply(t.Context(), manifest))
	w.start(workingTree)
	w.WaitReady(set)
	first := w.holdJobs()
	w.settle()
	w.Must(newer("wanted")(t.Context()))

	rolledBack := w.moveTo(release)
	w.Must(newer("")(t.Context()))
	if err := w.Apply(t.Context(), manifest); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("applying the manifest again must fail and name the field; the error is %v", err)
	}

	// The object has been written meanwhile, so the field does not come back with its schema.
	w.Must(w.provider.Stop())
	w.Must(w.Install(t.Context(), workingTree.source))
	w.addNewerField(manifest)
	w.Must(newer("")(t.Context()))
	w.Must(w.Apply(t.Context(), manifest))
	w.Must(newer("wanted")(t.Context()))
	w.start(workingTree)
	w.end(first, rolledBack)
}

// addNewerField gives the namespaced ScaleSet spec.forProvider.newer, and waits until a manifest may use it.
func (w *world) addNewerField(manifest *unstructured.Unstructured) {
	w.t.Helper()
	crd := &apiextensionsv1.CustomResourceDefinition{ObjectMeta: metav1.ObjectMeta{Name: "scalesets.gha.m.crossplane.io"}}
	w.Update(crd, func() {
		spec := crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"]
		spec.Properties["forProvider"].Properties["newer"] = apiextensionsv1.JSONSchemaProps{Type: "string"}
	})
	w.Eventually("the newer field", func(ctx context.Context) error {
		trial := client.ApplyConfigurationFromUnstructured(manifest.DeepCopy())
		return w.Client.Apply(ctx, trial, client.FieldOwner(cluster.UserAdmin), client.DryRunAll)
	})
}
