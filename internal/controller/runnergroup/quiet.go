package runnergroup

import (
	"context"

	"k8s.io/apimachinery/pkg/api/equality"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// quiet returns a manager whose client skips a status update that changes nothing.
// The managed reconciler makes one at every poll.
func quiet(mgr ctrl.Manager) ctrl.Manager { return quietManager{mgr} }

type quietManager struct{ ctrl.Manager }

func (m quietManager) GetClient() client.Client { return quietClient{m.Manager.GetClient()} }

type quietClient struct{ client.Client }

func (c quietClient) Status() client.SubResourceWriter {
	return quietStatus{c.Client.Status(), c.Client}
}

type quietStatus struct {
	client.SubResourceWriter
	cache client.Reader
}

func (s quietStatus) Update(ctx context.Context, o client.Object, options ...client.SubResourceUpdateOption) error {
	cached := o.DeepCopyObject().(client.Object)
	if s.cache.Get(ctx, client.ObjectKeyFromObject(o), cached) == nil && equality.Semantic.DeepEqual(o, cached) {
		return nil
	}
	return s.SubResourceWriter.Update(ctx, o, options...)
}
