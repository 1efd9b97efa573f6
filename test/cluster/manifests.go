package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/internal/kube/backoff"
)

// Read returns the objects in YAML files, or in all YAML files beneath
// directories. Paths are relative to the root of the checkout.
func Read(paths ...string) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	for _, path := range paths {
		root, err := Path(path)
		if err != nil {
			return nil, err
		}
		err = filepath.WalkDir(root, func(file string, d fs.DirEntry, err error) error {
			if err != nil || d.IsDir() || (file != root && filepath.Ext(file) != ".yaml") {
				return err
			}
			found, err := readFile(file)
			objects = append(objects, found...)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return objects, nil
}

func readFile(file string) ([]*unstructured.Unstructured, error) {
	data, err := os.ReadFile(filepath.Clean(file))
	if err != nil {
		return nil, err
	}
	objects, err := Parse(string(data))
	if err != nil {
		return nil, fmt.Errorf("cannot parse %s: %w", file, err)
	}
	return objects, nil
}

// Parse returns the objects in a stream of YAML documents.
func Parse(manifest string) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(manifest))
	for {
		var u *unstructured.Unstructured
		switch err := decoder.Decode(&u); {
		case errors.Is(err, io.EOF):
			return objects, nil
		case err != nil:
			return nil, err
		case u != nil:
			objects = append(objects, u)
		}
	}
}

// ofKind converts the objects of one kind to their type.
func ofKind[T any](kind string, objects []*unstructured.Unstructured) ([]T, error) {
	var typed []T
	for _, u := range objects {
		if u.GetKind() != kind {
			continue
		}
		var t T
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(u.Object, &t); err != nil {
			return nil, fmt.Errorf("cannot read %s %s: %w", kind, u.GetName(), err)
		}
		typed = append(typed, t)
	}
	return typed, nil
}

// Apply applies objects in order, as kubectl apply --server-side --force-conflicts does.
func (c *Cluster) Apply(ctx context.Context, objects ...*unstructured.Unstructured) error {
	for _, u := range objects {
		// The copy keeps the server's answer out of u, which can then be applied again.
		err := c.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(u.DeepCopy()), client.FieldOwner(UserAdmin), client.ForceOwnership)
		if err != nil {
			return fmt.Errorf("cannot apply %s %s: %w", u.GetKind(), u.GetName(), err)
		}
	}
	return nil
}

func readCRDs(paths ...string) ([]apiextensionsv1.CustomResourceDefinition, error) {
	objects, err := Read(paths...)
	if err != nil {
		return nil, err
	}
	return ofKind[apiextensionsv1.CustomResourceDefinition]("CustomResourceDefinition", objects)
}

// put creates an object, or replaces the one of that name.
func (c *Cluster) put(ctx context.Context, o client.Object) error {
	err := c.Client.Create(ctx, o)
	if !apierrors.IsAlreadyExists(err) {
		return err
	}
	return backoff.OnConflict(func() error {
		stored := o.DeepCopyObject().(client.Object)
		if err := c.Client.Get(ctx, client.ObjectKeyFromObject(o), stored); err != nil {
			return err
		}
		o.SetResourceVersion(stored.GetResourceVersion())
		return c.Client.Update(ctx, o)
	})
}

// InstallCRDs creates or replaces the CRDs in files or directories, and waits until their kinds are served.
func (c *Cluster) InstallCRDs(ctx context.Context, paths ...string) error {
	crds, err := readCRDs(paths...)
	if err != nil {
		return err
	}
	var g errgroup.Group
	names := make([]string, len(crds))
	for i, crd := range crds {
		names[i] = crd.Name
		g.Go(func() error { return c.put(ctx, &crd) })
	}
	if err := g.Wait(); err != nil {
		return err
	}
	return Poll(ctx, startTimeout, func(context.Context) error { return c.serves(names) })
}

// serves checks that discovery, where the garbage collector looks, lists the named CRDs.
func (c *Cluster) serves(crds []string) error {
	_, lists, err := c.Clientset.Discovery().ServerGroupsAndResources()
	if err != nil {
		return err
	}
	missing := sets.New(crds...)
	for _, list := range lists {
		group, _, _ := strings.Cut(list.GroupVersion, "/")
		for _, r := range list.APIResources {
			missing.Delete(r.Name + "." + group)
		}
	}
	if missing.Len() > 0 {
		return fmt.Errorf("the API server does not serve %s", strings.Join(sets.List(missing), ", "))
	}
	return nil
}
