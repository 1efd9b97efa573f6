package cluster

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpextv1 "github.com/crossplane/crossplane/apis/v2/apiextensions/v1"
	pkgmetav1 "github.com/crossplane/crossplane/apis/v2/pkg/meta/v1"
	pkgv1 "github.com/crossplane/crossplane/apis/v2/pkg/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
)

const configurationDir = "package/configuration"

func addCrossplaneTypes(s *runtime.Scheme) error {
	return errors.Join(xpextv1.AddToScheme(s), pkgv1.AddToScheme(s))
}

func (c *Cluster) startCrossplane(ctx context.Context) error {
	objects, err := Read(configurationDir)
	if err != nil {
		return err
	}
	objects = slices.DeleteFunc(objects, func(u *unstructured.Unstructured) bool {
		return u.GroupVersionKind().Group == pkgmetav1.Group
	})
	source, err := Tool(ctx, "crossplane-source")
	if err != nil {
		return err
	}
	if err := c.installCRDs(ctx, filepath.Join(source, "cluster", "crds")); err != nil {
		return err
	}
	if err := c.startFunction(ctx, objects); err != nil {
		return err
	}
	if err := c.Apply(ctx, objects...); err != nil {
		return err
	}
	kubeconfig, err := c.WriteKubeconfig(c.ConfigFor(UserCrossplane), SystemNamespace)
	if err != nil {
		return err
	}
	// Crossplane can neither turn off its metrics and probes nor bind them to
	// one interface. Port 0 lets the kernel choose.
	p, err := c.runTool(ctx, "crossplane-core", []string{"KUBECONFIG=" + kubeconfig},
		"core", "start",
		"--enable-webhooks=false",
		"--package-runtime=External",
		"--tls-client-certs-dir="+c.file(certDir),
		"--xpkg-cache-dir="+c.file("xpkg"),
		"--metrics-port=0",
		"--health-probe-port=0",
	)
	if err != nil {
		return err
	}
	return p.Await(ctx, c.composing)
}

// startFunction runs function-patch-and-transform and registers it, in the
// package manager's stead, under the name that the Compositions call it by.
func (c *Cluster) startFunction(ctx context.Context, objects []*unstructured.Unstructured) error {
	compositions, err := ofKind[xpextv1.Composition](xpextv1.CompositionKind, objects)
	if err != nil {
		return err
	}
	names := sets.New[string]()
	for _, comp := range compositions {
		for _, step := range comp.Spec.Pipeline {
			names.Insert(step.FunctionRef.Name)
		}
	}
	if names.Len() != 1 {
		return fmt.Errorf("the local cluster runs one function, but the Compositions in %s call %q", configurationDir, sets.List(names))
	}
	address, err := FreeAddress()
	if err != nil {
		return err
	}
	if _, err := c.runTool(ctx, "function-patch-and-transform", nil, "--address="+address, "--tls-certs-dir="+c.file(certDir)); err != nil {
		return err
	}
	name := sets.List(names)[0]
	revision := &pkgv1.FunctionRevision{ObjectMeta: metav1.ObjectMeta{
		Name:        name,
		Labels:      map[string]string{pkgv1.LabelParentPackage: name},
		Annotations: map[string]string{meta.AnnotationKeyReconciliationPaused: "true"},
	}}
	revision.Spec.DesiredState = pkgv1.PackageRevisionActive
	revision.Spec.Package = "local.invalid/function-patch-and-transform:local"
	revision.Spec.Revision = 1
	if err := c.Client.Create(ctx, revision); err != nil {
		return err
	}
	revision.Status.Endpoint = address
	revision.Status.Capabilities = []string{pkgmetav1.FunctionCapabilityComposition}
	return c.Client.Status().Update(ctx, revision)
}

// composing checks that Crossplane serves and watches the kinds of every XRD.
func (c *Cluster) composing(ctx context.Context) error {
	xrds := &xpextv1.CompositeResourceDefinitionList{}
	if err := c.Client.List(ctx, xrds); err != nil {
		return err
	}
	var crds []string
	for _, xrd := range xrds.Items {
		crds = append(crds, xrd.Name)
		if got := xrd.Status.GetCondition(xpextv1.TypeEstablished); got.Status != corev1.ConditionTrue {
			return fmt.Errorf("XRD %s is not established: %s", xrd.Name, got.Message)
		}
		if !xrd.OffersClaim() {
			continue
		}
		crds = append(crds, xrd.Spec.ClaimNames.Plural+"."+xrd.Spec.Group)
		if got := xrd.Status.GetCondition(xpextv1.TypeOffered); got.Status != corev1.ConditionTrue {
			return fmt.Errorf("XRD %s does not offer its claim: %s", xrd.Name, got.Message)
		}
	}
	return c.serves(crds)
}
