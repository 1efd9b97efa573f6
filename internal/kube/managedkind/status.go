package managedkind

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/lenient"
	"github.com/provider-gha/provider-gha/internal/kube/object"
)

// Status returns a writer that leaves out an update of a managed resource's status if it would change nothing.
//
// Crossplane writes the status after every reconcile. The API server decodes and validates it before it sees that it is
// the same, which would be most of the cost of a poll.
func (c patchingClient) Status() client.SubResourceWriter {
	return statusWriter{SubResourceWriter: c.Client.Status(), kube: c}
}

type statusWriter struct {
	client.SubResourceWriter
	kube patchingClient
}

func (w statusWriter) Update(ctx context.Context, o client.Object, options ...client.SubResourceUpdateOption) error {
	if _, isManaged := o.(resource.Managed); isManaged && len(options) == 0 && w.kube.isStored(ctx, o) {
		return nil
	}
	return w.SubResourceWriter.Update(ctx, o, options...)
}

// isStored reports whether the API server is known to hold o as it is.
func (c patchingClient) isStored(ctx context.Context, o client.Object) bool {
	key := client.ObjectKeyFromObject(o)
	gvk, cached, err := c.newLike(o)
	if err != nil || c.Get(ctx, key, cached) != nil {
		return false
	}
	// A value that could not be read is stored but not in o, and the write is what removes it.
	if lenient.Of(cached).StatusFault != "" || !equality.Semantic.DeepEqual(cached, o) {
		return false
	}
	// If the cache is behind, the write fails with the conflict that brings another reconcile.
	latest := object.Handle(gvk, key)
	return c.live.Get(ctx, key, latest) == nil && latest.ResourceVersion == o.GetResourceVersion()
}
