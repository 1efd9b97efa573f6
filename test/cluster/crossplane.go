package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpextv1 "github.com/crossplane/crossplane/apis/v2/apiextensions/v1"
	pkgmetav1 "github.com/crossplane/crossplane/apis/v2/pkg/meta/v1"
	pkgv1 "github.com/crossplane/crossplane/apis/v2/pkg/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// ConfigurationPackage holds the XRDs and Compositions, relative to the root of the checkout.
const ConfigurationPackage = "package/configuration"

// ownFunction is the name in the checkout's Compositions, before `make xpkg` puts the registry's path in front.
const ownFunction = "function-gha"

func addCrossplaneTypes(s *runtime.Scheme) error {
	return errors.Join(xpextv1.AddToScheme(s), pkgv1.AddToScheme(s))
}

func (c *Cluster) startCrossplane(ctx context.Context) error {
	source, err := Tool(ctx, "crossplane-source")
	if err != nil {
		return err
	}
	if err := c.InstallCRDs(ctx, filepath.Join(source, "cluster", "crds")); err != nil {
		return err
	}
	if err := c.applyConfiguration(ctx, cmp.Or(c.options.Configuration, ConfigurationPackage)); err != nil {
		return err
	}
	kubeconfig, err := c.WriteKubeconfig(c.ConfigFor(UserCrossplane), SystemNamespace)
	if err != nil {
		return err
	}
	// Crossplane can neither turn off its metrics and probes nor bind them to
	// one interface. Port 0 lets the kernel choose.
	c.crossplane, err = c.runTool(ctx, "crossplane-core", []string{"KUBECONFIG=" + kubeconfig},
		"core", "start",
		"--enable-webhooks=false",
		"--package-runtime=External",
		"--tls-client-certs-dir="+c.file(certDir),
		"--xpkg-cache-dir="+c.file("xpkg"),
		"--metrics-port=0",
		"--health-probe-port=0",
		// A test edits a composite faster than a person would. After 100 events Crossplane would look at it only
		// twice a minute. The real node in test/e2e keeps that default.
		"--circuit-breaker-burst=10000",
	)
	if err != nil {
		return err
	}
	return c.crossplane.Await(ctx, c.composing)
}

// InstallConfiguration applies the XRDs and Compositions in a directory or file, as an installation or upgrade
// of a package does. The cluster needs Options.Crossplane.
func (c *Cluster) InstallConfiguration(ctx context.Context, dir string) error {
	if err := c.applyConfiguration(ctx, dir); err != nil {
		return err
	}
	return c.crossplane.Await(ctx, c.composing)
}

func (c *Cluster) applyConfiguration(ctx context.Context, dir string) error {
	objects, err := Read(dir)
	if err != nil {
		return err
	}
	objects = slices.DeleteFunc(objects, func(u *unstructured.Unstructured) bool {
		return u.GroupVersionKind().Group == pkgmetav1.Group
	})
	compositions, err := ofKind[xpextv1.Composition](xpextv1.CompositionKind, objects)
	if err != nil {
		return err
	}
	for _, comp := range compositions {
		for _, step := range comp.Spec.Pipeline {
			if err := c.startFunction(ctx, step.FunctionRef.Name); err != nil {
				return err
			}
		}
	}
	return c.Apply(ctx, objects...)
}

// startFunction runs a function, unless it runs already, and registers it in the package manager's stead.
func (c *Cluster) startFunction(ctx context.Context, name string) error {
	err := c.Client.Get(ctx, client.ObjectKey{Name: name}, &pkgv1.FunctionRevision{})
	if !apierrors.IsNotFound(err) {
		return err
	}
	address, err := FreeAddress()
	if err != nil {
		return err
	}
	if err := c.runFunction(ctx, name, address); err != nil {
		return err
	}
	revision := &pkgv1.FunctionRevision{ObjectMeta: metav1.ObjectMeta{
		Name:        name,
		Labels:      map[string]string{pkgv1.LabelParentPackage: name},
		Annotations: map[string]string{meta.AnnotationKeyReconciliationPaused: "true"},
	}}
	revision.Spec.DesiredState = pkgv1.PackageRevisionActive
	revision.Spec.Package = "local.invalid/" + name + ":local"
	revision.Spec.Revision = 1
	if err := c.Client.Create(ctx, revision); err != nil {
		return err
	}
	// A Crossplane that runs already notes the pause in the same status, so an update could conflict.
	patch := client.MergeFrom(revision.DeepCopy())
	revision.Status.Endpoint = address
	revision.Status.Capabilities = []string{pkgmetav1.FunctionCapabilityComposition}
	return c.Client.Status().Patch(ctx, revision, patch)
}

// runFunction starts the checkout's own function, or one that tools/get builds. The name of such a one ends with
// what tools/get calls the program, such as function-patch-and-transform.
func (c *Cluster) runFunction(ctx context.Context, name, address string) error {
	if name != ownFunction {
		tool := name[max(0, strings.Index(name, "function-")):]
		_, err := c.runTool(ctx, tool, nil, "--address="+address, "--tls-certs-dir="+c.file(certDir))
		return err
	}
	binary, err := ProviderBinary()
	if err != nil {
		return err
	}
	// Crossplane's Deployment of a function names the certificates in the same way.
	p, err := c.Run(Command{
		Name: name,
		Path: binary,
		Args: []string{"function", "--address=" + address, "--metrics-bind-address=0"},
		Env:  []string{"TLS_SERVER_CERTS_DIR=" + c.file(certDir)},
	})
	if err != nil {
		return err
	}
	return p.Await(ctx, func(ctx context.Context) error {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if err != nil {
			return err
		}
		return conn.Close()
	})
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
