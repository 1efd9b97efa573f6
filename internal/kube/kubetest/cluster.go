// Package kubetest is an API server in memory, for unit tests of code that writes children.
// It adds to controller-runtime's fake client what such code relies on: UIDs, generations and a cache's label filter.
package kubetest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/provider-gha/provider-gha/apis"
	cluster "github.com/provider-gha/provider-gha/apis/cluster/v1alpha1"
	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/kube/object"
)

// A Cluster is a client with a user's view of everything. It is not safe for concurrent use.
type Cluster struct {
	client.Client
	// Provider is the provider's client. Like its cache, Get finds built-in objects only if they are labelled.
	Provider client.WithWatch
	// Refuse holds the answers to Provider's calls that fail, by verb and kind, such as "patch Role".
	Refuse map[string]error

	server client.WithWatch
	writes []string
}

// An Index is a field index of one kind.
type Index struct {
	Object  client.Object
	Name    string
	Extract client.IndexerFunc
}

// NewCluster returns an empty Cluster.
func NewCluster(indexes ...Index) *Cluster {
	scheme := runtime.NewScheme()
	groups := runtime.NewSchemeBuilder(
		apis.AddToScheme, appsv1.AddToScheme, corev1.AddToScheme, policyv1.AddToScheme, rbacv1.AddToScheme)
	utilruntime.Must(groups.AddToScheme(scheme))
	b := fake.NewClientBuilder().WithScheme(scheme).WithObjectTracker(newTracker(scheme)).WithReturnManagedFields().
		WithStatusSubresource(&v1alpha1.ScaleSet{}, &cluster.ScaleSet{}, &v1alpha1.Listener{}, &v1alpha1.RunnerSet{},
			&v1alpha1.RunnerClass{}).
		WithInterceptorFuncs(interceptor.Funcs{Delete: deleteIfSameUID})
	for _, index := range indexes {
		b.WithIndex(index.Object, index.Name, index.Extract)
	}
	c := &Cluster{server: b.Build(), Refuse: map[string]error{}}
	c.Client = c.As("kubectl")
	c.Provider = interceptor.NewClient(c.server, c.providerCalls())
	return c
}

// As returns a client that writes as this field manager.
func (c *Cluster) As(manager string) client.Client { return client.WithFieldOwner(c.server, manager) }

// Writes returns the writes that Provider has tried since the last call, such as "create Role".
// Repairing an object takes up to two patches, so patches of one kind in a row count as one.
func (c *Cluster) Writes() []string {
	writes := c.writes
	c.writes = nil
	return writes
}

// Forbidden returns the API server's answer to a user who lacks a right.
func Forbidden(verb, resource string) error {
	return kerrors.NewForbidden(schema.GroupResource{Resource: resource}, "child",
		fmt.Errorf("%s cannot %s resource %q", `User "provider"`, verb, resource))
}

// Conflict returns the API server's answer to a write that is based on an old read.
func Conflict() error {
	return kerrors.NewConflict(schema.GroupResource{}, "child", errors.New("the object has been modified"))
}

func (c *Cluster) providerCalls() interceptor.Funcs {
	type server = client.WithWatch
	provider := c.As("provider-gha")
	return interceptor.Funcs{
		Get: func(ctx context.Context, _ server, key client.ObjectKey, o client.Object, _ ...client.GetOption) error {
			return c.getCached(ctx, key, o)
		},
		List: func(ctx context.Context, _ server, list client.ObjectList, options ...client.ListOption) error {
			gvk, _ := provider.GroupVersionKindFor(list) // List fails on what is not in the scheme.
			if err := c.Refuse["list "+strings.TrimSuffix(gvk.Kind, "List")]; err != nil {
				return err
			}
			return provider.List(ctx, list, options...)
		},
		Create: func(ctx context.Context, _ server, o client.Object, options ...client.CreateOption) error {
			return c.write("create "+object.Kind(o), func() error { return provider.Create(ctx, o, options...) })
		},
		Update: func(ctx context.Context, _ server, o client.Object, options ...client.UpdateOption) error {
			return c.write("update "+object.Kind(o), func() error { return provider.Update(ctx, o, options...) })
		},
		Delete: func(ctx context.Context, _ server, o client.Object, options ...client.DeleteOption) error {
			return c.write("delete "+object.Kind(o), func() error { return provider.Delete(ctx, o, options...) })
		},
		Patch: func(ctx context.Context, _ server, o client.Object, p client.Patch, options ...client.PatchOption) error {
			return c.write("patch "+object.Kind(o), func() error { return provider.Patch(ctx, o, p, options...) })
		},
		Apply: func(ctx context.Context, _ server, o runtime.ApplyConfiguration, options ...client.ApplyOption) error {
			return c.write("patch "+kindOf(o), func() error { return provider.Apply(ctx, o, options...) })
		},
		SubResourceUpdate: func(
			ctx context.Context, _ client.Client, name string, o client.Object, _ ...client.SubResourceUpdateOption,
		) error {
			update := func() error { return provider.SubResource(name).Update(ctx, o) }
			return c.write("update "+object.Kind(o)+"/"+name, update)
		},
	}
}

func (c *Cluster) write(call string, do func() error) error {
	repeatedPatch := strings.HasPrefix(call, "patch ") && len(c.writes) > 0 && c.writes[len(c.writes)-1] == call
	if !repeatedPatch {
		c.writes = append(c.writes, call)
	}
	if err := c.Refuse[call]; err != nil {
		return err
	}
	return do()
}

func (c *Cluster) getCached(ctx context.Context, key client.ObjectKey, o client.Object) error {
	if err := c.Refuse["get "+object.Kind(o)]; err != nil {
		return err
	}
	if err := c.Get(ctx, key, o); err != nil {
		return err
	}
	o.SetManagedFields(nil)
	gvk, _ := c.GroupVersionKindFor(o) // Get has found it in the scheme.
	builtIn := !strings.HasSuffix(gvk.Group, ".crossplane.io")
	if builtIn && o.GetLabels()[v1alpha1.LabelScaleSetUID] == "" {
		return kerrors.NewNotFound(schema.GroupResource{Resource: gvk.Kind}, key.Name)
	}
	return nil
}

func kindOf(o runtime.ApplyConfiguration) string {
	var meta metav1.TypeMeta
	raw, err := json.Marshal(o)
	utilruntime.Must(err)
	utilruntime.Must(json.Unmarshal(raw, &meta))
	return meta.Kind
}

// deleteIfSameUID checks the precondition that the fake client ignores.
func deleteIfSameUID(ctx context.Context, c client.WithWatch, o client.Object, options ...client.DeleteOption) error {
	stored := o.DeepCopyObject().(client.Object)
	if err := c.Get(ctx, client.ObjectKeyFromObject(o), stored); err != nil {
		return err
	}
	wanted := (&client.DeleteOptions{}).ApplyOptions(options).Preconditions
	if wanted != nil && wanted.UID != nil && *wanted.UID != stored.GetUID() {
		return Conflict()
	}
	return c.Delete(ctx, o, options...)
}

// Namespaces reads namespaces for code that would get them from a policy.Watcher.
type Namespaces struct{ client.Reader }

// Namespace returns a namespace, or nil if there is none of that name.
func (n Namespaces) Namespace(ctx context.Context, name string) (*corev1.Namespace, error) {
	ns := &corev1.Namespace{}
	if err := n.Get(ctx, client.ObjectKey{Name: name}, ns); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return ns, nil
}
