package managedkind

import (
	"context"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
)

// A frozenCache reads one version of a RunnerGroup for ever, and writes to the server.
type frozenCache struct {
	client.Client
	group *v1alpha1.RunnerGroup
}

func (c frozenCache) Get(_ context.Context, _ client.ObjectKey, o client.Object, _ ...client.GetOption) error {
	c.group.DeepCopyInto(o.(*v1alpha1.RunnerGroup))
	return nil
}

func TestAStatusIsWrittenUnlessItIsKnownToBeStored(t *testing.T) {
	writes := 0
	count := interceptor.Funcs{
		SubResourceUpdate: func(ctx context.Context, c client.Client, _ string, o client.Object, _ ...client.SubResourceUpdateOption) error {
			writes++
			return c.Status().Update(ctx, o)
		},
	}
	server := newManager(t, count, newGroup()).Client
	cached := kubetest.Read(t, server, newGroup())
	status := patchingClient{Client: frozenCache{server, cached}, live: server}.Status()

	kubetest.Must(t, status.Update(t.Context(), cached.DeepCopy()))
	kubetest.Equal(t, 0, writes)

	changed := cached.DeepCopy()
	changed.SetConditions(xpv2.Available())
	kubetest.Must(t, status.Update(t.Context(), changed))
	kubetest.Equal(t, 1, writes)

	if err := status.Update(t.Context(), cached.DeepCopy()); !kerrors.IsConflict(err) {
		t.Errorf("got %v for the status in a cache that is behind, want a conflict", err)
	}

	*cached, writes = *kubetest.Read(t, server, newGroup()), 0
	cached.StatusFault = "status.atProvider.id must be a whole number"
	kubetest.Must(t, status.Update(t.Context(), cached.DeepCopy()))
	kubetest.Equal(t, 1, writes)
}
