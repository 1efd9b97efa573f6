package runnergroup

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A store is the client that the managed reconciler gets. Left alone, that reconciler writes the status
// at every poll, and takes over a connection Secret that has no owner.
type store struct {
	client.Client
	live client.Reader
}

type storeManager struct{ ctrl.Manager }

func (m storeManager) GetClient() client.Client {
	return store{m.Manager.GetClient(), m.GetAPIReader()}
}

// Get reads the connection Secret from the API server, since the cache holds only the Secrets of scale sets.
func (s store) Get(ctx context.Context, key client.ObjectKey, o client.Object, options ...client.GetOption) error {
	secret, ok := o.(*corev1.Secret)
	if !ok {
		return s.Client.Get(ctx, key, o, options...)
	}
	found := &corev1.Secret{}
	if err := s.live.Get(ctx, key, found, options...); err != nil {
		return err
	}
	if metav1.GetControllerOf(found) == nil {
		return fmt.Errorf("someone else's Secret is named %q: choose another name in spec.writeConnectionSecretToRef", key.Name)
	}
	found.DeepCopyInto(secret)
	return nil
}

func (s store) Status() client.SubResourceWriter { return changesOnly{s.Client.Status(), s.Client} }

type changesOnly struct {
	client.SubResourceWriter
	cache client.Reader
}

func (w changesOnly) Update(ctx context.Context, o client.Object, options ...client.SubResourceUpdateOption) error {
	cached := o.DeepCopyObject().(client.Object)
	if w.cache.Get(ctx, client.ObjectKeyFromObject(o), cached) == nil && equality.Semantic.DeepEqual(o, cached) {
		return nil
	}
	return w.SubResourceWriter.Update(ctx, o, options...)
}
