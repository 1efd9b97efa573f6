package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// A RunnerSummary is what a provider config's limits look at in a set's pods.
type RunnerSummary struct {
	// Images are those that the set names, and its class does not.
	// +optional
	// +listType=atomic
	Images []Setting `json:"images,omitempty"`
	// PriorityClasses are those that the set names, and its class does not.
	// +optional
	// +listType=atomic
	PriorityClasses []Setting `json:"priorityClasses,omitempty"`
	// RuntimeClasses are those that the set names, and its class does not.
	// +optional
	// +listType=atomic
	RuntimeClasses []Setting `json:"runtimeClasses,omitempty"`
	// CacheStorageClass is that of the set's cache, unless its class chose it. An empty value is the cluster's default.
	// +optional
	CacheStorageClass *Setting `json:"cacheStorageClass,omitempty"`
	// ResourceClaims are those that the set adds to its pods.
	// +optional
	// +listType=atomic
	ResourceClaims []Setting `json:"resourceClaims,omitempty"`
	// Resources are the most that one pod has of each resource, as a request or as a limit.
	// +optional
	// +listType=atomic
	Resources []ResourceUse `json:"resources,omitempty"`
	// Unprivileged are the containers that lack their class's privileges, because the set names their image.
	// +optional
	// +listType=atomic
	Unprivileged []string `json:"unprivileged,omitempty"`
}

// A Setting is a value in a ScaleSet's spec.
type Setting struct {
	// Field is its path.
	Field string `json:"field"`
	// Value is the value.
	Value string `json:"value"`
}

// A ResourceUse is how much of a resource one pod has.
type ResourceUse struct {
	// Name is the resource's name.
	Name corev1.ResourceName `json:"name"`
	// Amount is the sum over the pod. It is absent if the class limits the whole pod, and the set has lifted that limit.
	// +optional
	Amount *resource.Quantity `json:"amount,omitempty"`
	// Field is the path of the set's setting that adds most to it.
	Field string `json:"field"`
}
