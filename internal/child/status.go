package child

import (
	"context"
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// OwnerIndex is the cache index that Of uses.
const OwnerIndex = "scale-set-uid"

// IndexOwner indexes all but runners, which are many and have an index of their own.
func IndexOwner(o client.Object) []string {
	if uid := o.GetLabels()[v1alpha1.LabelScaleSetUID]; uid != "" && o.GetLabels()[v1alpha1.LabelRunnerSet] == "" {
		return []string{uid}
	}
	return nil
}

// Of selects the objects that bear a ScaleSet's UID.
func Of(scaleSet types.UID) client.ListOption {
	return client.MatchingFields{OwnerIndex: string(scaleSet)}
}

// Older reports whether o is from before the given resource version.
func Older(o client.Object, version string) bool {
	order, err := resourceversion.CompareResourceVersion(o.GetResourceVersion(), version)
	return err == nil && order < 0
}

type operation[T any] struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value T      `json:"value"`
}

// WriteStatus replaces the status of an object whose status has one writer, and returns the new resource
// version. Unlike an update it does not fail when the spec has changed, which would lose what was learnt.
func WriteStatus[T any](ctx context.Context, kube client.StatusClient, o client.Object, gvk schema.GroupVersionKind, status T) (string, error) {
	patch, err := json.Marshal([]any{operation[types.UID]{"test", "/metadata/uid", o.GetUID()}, operation[T]{"add", "/status", status}})
	if err != nil {
		return "", err
	}
	reply := Handle(gvk, client.ObjectKeyFromObject(o))
	err = kube.Status().Patch(ctx, reply, client.RawPatch(types.JSONPatchType, patch))
	return reply.ResourceVersion, err
}

// Handle stands for an object in a call whose reply need not be decoded whole.
func Handle(gvk schema.GroupVersionKind, key client.ObjectKey) *metav1.PartialObjectMetadata {
	o := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
	o.SetGroupVersionKind(gvk)
	return o
}
