package harness

import (
	"context"
	"errors"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/tools/cache"

	"github.com/provider-gha/provider-gha/test/cluster"
)

// owners holds the runner namespace of each cluster-scoped ScaleSet. That
// tells whose its children are, also after it has gone.
type owners struct {
	mu         sync.Mutex
	namespaces map[types.UID]string
}

func (o *owners) record(obj any) {
	if u, ok := obj.(*unstructured.Unstructured); ok {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.namespaces[u.GetUID()] = field(u, "spec", "forProvider", "runnerNamespace")
	}
}

// runnerNamespace is empty for the UID of any other object.
func (o *owners) runnerNamespace(uid types.UID) string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.namespaces[uid]
}

// trackClusterSets fills owners until Stop. It waits for the first list, which
// would miss a set that came and went before it.
func (e *Env) trackClusterSets(ctx context.Context) error {
	kube, err := dynamic.NewForConfig(e.Config)
	if err != nil {
		return err
	}
	informer := dynamicinformer.NewFilteredDynamicInformer(kube, clustered.WithResource("scalesets"), metav1.NamespaceAll, 0, nil, nil).Informer()
	_, err = informer.AddEventHandler(cache.ResourceEventHandlerFuncs{AddFunc: e.owners.record, UpdateFunc: func(_, obj any) { e.owners.record(obj) }})
	if err != nil {
		return err
	}
	e.background.Go(func() { informer.RunWithContext(e.life) })
	return cluster.Poll(ctx, Timeout, func(context.Context) error {
		if !informer.HasSynced() {
			return errors.New("the cluster-scoped ScaleSets have not been listed")
		}
		return nil
	})
}
