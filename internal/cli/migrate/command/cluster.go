package command

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"

	"github.com/provider-gha/provider-gha/internal/cli/inventory"
	"github.com/provider-gha/provider-gha/internal/cli/migrate"
)

var (
	arcSets = schema.GroupVersionResource{Group: "actions.github.com", Version: "v1alpha1", Resource: "autoscalingrunnersets"}
	legacy  = schema.GroupVersion{Group: "actions.summerwind.dev", Version: "v1alpha1"}

	// coreResources are those of which only the metadata is read, so that no Secret's data leaves the cluster.
	coreResources = map[string]string{
		"ConfigMap": "configmaps", "Secret": "secrets",
		"PersistentVolumeClaim": "persistentvolumeclaims", "ServiceAccount": "serviceaccounts",
	}
)

// readCluster lists ARC's objects in one namespace, or in all for "".
func readCluster(ctx context.Context, reader inventory.Reader, namespace string) (migrate.Cluster, error) {
	var cluster migrate.Cluster
	sets, err := reader.Client.Resource(arcSets).Namespace(namespace).List(ctx, metav1.ListOptions{})
	switch {
	case err == nil:
		cluster.Sets = sets.Items
	case kerrors.IsForbidden(err):
		return cluster, fmt.Errorf("you may not list AutoscalingRunnerSets %s: name your team's namespace with --namespace, "+
			"or pass a FILE", where(namespace))
	case !kerrors.IsNotFound(err):
		return cluster, fmt.Errorf("cannot read the cluster: %w; to convert a file, name it", err)
	}

	for _, resource := range []string{"runnerdeployments", "runnersets"} {
		// Most clusters lack these kinds, and most users the right to list them. They are only named, never converted.
		list, err := reader.Client.Resource(legacy.WithResource(resource)).Namespace(namespace).List(ctx, metav1.ListOptions{})
		if err == nil {
			cluster.Legacy = append(cluster.Legacy, list.Items...)
		}
	}
	if len(cluster.Sets)+len(cluster.Legacy) == 0 {
		return cluster, fmt.Errorf("found no AutoscalingRunnerSet %s: check --context and --namespace, or pass a FILE",
			where(namespace))
	}

	metadataClient, err := metadata.NewForConfig(reader.Config)
	if err != nil {
		return cluster, fmt.Errorf("cannot use the kubeconfig: %w", err)
	}
	cluster.Lookup = lookupIn(ctx, reader.Client, metadataClient)
	return cluster, nil
}

func where(namespace string) string {
	if namespace == "" {
		return "in the whole cluster"
	}
	return "in namespace " + namespace
}

func lookupIn(ctx context.Context, whole dynamic.Interface, partial metadata.Interface) migrate.Lookup {
	get := func(kind, namespace, name string) (any, error) {
		if kind == "Role" {
			roles := rbacv1.SchemeGroupVersion.WithResource("roles")
			return whole.Resource(roles).Namespace(namespace).Get(ctx, name, metav1.GetOptions{})
		}
		resource := corev1.SchemeGroupVersion.WithResource(coreResources[kind])
		return partial.Resource(resource).Namespace(namespace).Get(ctx, name, metav1.GetOptions{})
	}
	return func(kind, namespace, name string) (*migrate.Neighbour, error) {
		object, err := get(kind, namespace, name)
		switch {
		case kerrors.IsNotFound(err):
			return nil, nil
		case kerrors.IsForbidden(err):
			return nil, errors.New("you may not get it")
		case err != nil:
			return nil, err
		}
		data, err := json.Marshal(object)
		if err != nil {
			return nil, err
		}
		n := &migrate.Neighbour{}
		return n, json.Unmarshal(data, n)
	}
}
