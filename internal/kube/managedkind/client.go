package managedkind

import (
	"context"
	"errors"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// NewClient makes the manager's client, which sends the update of a managed resource as a patch of what has changed.
//
// Crossplane updates the whole object to add its finalizer, and again before it creates. That would drop "labels: []"
// and rewrite "cpu: 0.5" as "500m", and Argo CD would call the spec OutOfSync.
func NewClient(cfg *rest.Config, o client.Options) (client.Client, error) {
	cached, err := client.New(cfg, o)
	if err != nil {
		return nil, err
	}
	o.Cache = nil
	live, err := client.New(cfg, o)
	return patchingClient{Client: cached, live: live}, err
}

type patchingClient struct {
	client.Client
	live client.Reader
}

// Update fails on a conflict, as any update does.
func (c patchingClient) Update(ctx context.Context, o client.Object, options ...client.UpdateOption) error {
	if _, isManaged := o.(resource.Managed); !isManaged || len(options) > 0 {
		return c.Client.Update(ctx, o, options...)
	}
	gvk, stored, err := c.newLike(o)
	if err != nil {
		return err
	}
	if err := c.live.Get(ctx, client.ObjectKeyFromObject(o), stored); err != nil {
		return err
	}
	if stored.GetResourceVersion() != o.GetResourceVersion() {
		kind := schema.GroupResource{Group: gvk.Group, Resource: gvk.Kind}
		return kerrors.NewConflict(kind, o.GetName(), errors.New("the object has been modified"))
	}
	// The cache holds no managed fields, and their absence is no change.
	stored.SetManagedFields(o.GetManagedFields())
	stored.GetObjectKind().SetGroupVersionKind(o.GetObjectKind().GroupVersionKind())
	return c.Patch(ctx, o, client.MergeFromWithOptions(stored, client.MergeFromWithOptimisticLock{}))
}

// newLike returns the kind of o, and an empty object of that kind.
func (c patchingClient) newLike(o client.Object) (schema.GroupVersionKind, client.Object, error) {
	gvk, err := c.GroupVersionKindFor(o)
	if err != nil {
		return gvk, nil, err
	}
	empty, err := c.Scheme().New(gvk)
	if err != nil {
		return gvk, nil, err
	}
	return gvk, empty.(client.Object), nil
}
