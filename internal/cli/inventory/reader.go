package inventory

import (
	"context"
	"sync"

	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

const pageSize = 500

// A Reader lists objects in one namespace, or in all.
type Reader struct {
	Config *rest.Config
	Client dynamic.Interface
	// Namespace is the one from the flag or the kubeconfig.
	Namespace string
	// All asks for every namespace. Where that is forbidden, Namespace alone is read.
	All bool
}

// Where names the namespaces that are read, for the end of a sentence.
func (r Reader) Where() string {
	if r.All {
		return "in any namespace that you can see"
	}
	return "in namespace " + r.Namespace
}

// Read lists the resources side by side. What cannot be listed is noted in its Listing.
func (r Reader) Read(ctx context.Context, resources ...Resource) Snapshot {
	listings := make([]Listing, len(resources))
	var wg sync.WaitGroup
	for i, resource := range resources {
		wg.Go(func() { listings[i] = r.list(ctx, resource) })
	}
	wg.Wait()
	s := Snapshot{}
	for i, resource := range resources {
		s[resource] = listings[i]
	}
	return s
}

func (r Reader) list(ctx context.Context, resource Resource) Listing {
	if !resource.Namespaced {
		return r.listIn(ctx, resource, "")
	}
	if r.All {
		everywhere := r.listIn(ctx, resource, "")
		if !kerrors.IsForbidden(everywhere.Err) {
			return everywhere
		}
	}
	l := r.listIn(ctx, resource, r.Namespace)
	l.Narrowed = r.All
	return l
}

func (r Reader) listIn(ctx context.Context, resource Resource, namespace string) Listing {
	l := Listing{Namespace: namespace}
	options := resource.selecting(metav1.ListOptions{Limit: pageSize})
	for {
		page, err := r.Client.Resource(resource.GroupVersionResource).Namespace(namespace).List(ctx, options)
		if kerrors.IsNotFound(err) {
			return Listing{Namespace: namespace, Absent: true}
		}
		if err != nil {
			return Listing{Namespace: namespace, Err: err}
		}
		for i := range page.Items {
			l.Items = append(l.Items, trimmed(&page.Items[i]))
		}
		options.Continue = page.GetContinue()
		if options.Continue == "" {
			return l
		}
	}
}

func (r Resource) selecting(options metav1.ListOptions) metav1.ListOptions {
	options.LabelSelector, options.FieldSelector = r.Labels, r.Fields
	return options
}

// trimmed drops the largest parts of an object, which no command reads.
func trimmed(o *unstructured.Unstructured) *unstructured.Unstructured {
	o.SetManagedFields(nil)
	unstructured.RemoveNestedField(o.Object, "spec", "template")
	unstructured.RemoveNestedField(o.Object, "spec", "rollout", "lastGoodTemplate")
	unstructured.RemoveNestedField(o.Object, "spec", "forProvider", "template")
	return o
}
