package inventory

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// A Listing is the outcome of listing one Resource.
type Listing struct {
	Items []*unstructured.Unstructured
	// Namespace is where it was listed. It is empty for the whole cluster.
	Namespace string
	// Narrowed is true if all namespaces were asked for, and that was forbidden.
	Narrowed bool
	// Absent is true if the cluster has no such kind.
	Absent bool
	// Err is why nothing could be listed.
	Err error
}

// A Snapshot is what was read of the cluster.
type Snapshot map[Resource]Listing

// Decode returns the objects of a resource as their type.
func Decode[T any](s Snapshot, resource Resource) []*T {
	var out []*T
	for _, item := range s[resource].Items {
		o := new(T)
		// The object came from JSON. A value of another type than its field's is skipped, and the rest is kept.
		data, _ := json.Marshal(item.Object)
		_ = json.Unmarshal(data, o)
		out = append(out, o)
	}
	return out
}

// Sees reports whether the resource was listed in a namespace. An empty one stands for the whole cluster.
func (s Snapshot) Sees(resource Resource, namespace string) bool {
	l, read := s[resource]
	return read && l.Err == nil && (l.Namespace == "" || l.Namespace == namespace)
}

// Failed reports whether a listing failed for another reason than the user's rights.
func (s Snapshot) Failed() bool {
	for _, l := range s {
		if l.Err != nil && !kerrors.IsForbidden(l.Err) {
			return true
		}
	}
	return false
}

// Unreadable returns an error if the user could list no kind of set at all.
func (s Snapshot) Unreadable() error {
	if slices.ContainsFunc(SetResources(), func(r Resource) bool { return s[r].Err == nil }) {
		return nil
	}
	l := s[RunnerSets]
	if kerrors.IsForbidden(l.Err) {
		return fmt.Errorf("you may list no claims, composites, ScaleSets or RunnerSets in namespace %s: "+
			"name your team's with --namespace, or ask for the tenant's Role", l.Namespace)
	}
	return fmt.Errorf("cannot read the cluster: %w", l.Err)
}

// Unusable is like Unreadable, and also returns an error if the provider is not installed.
func (s Snapshot) Unusable() error {
	if s[RunnerSets].Absent {
		return errors.New("provider-gha is not installed in this cluster: check --context, or run kubectl gha doctor")
	}
	return s.Unreadable()
}

// Unseen says what could not be listed, with a sentence for each cause.
func (s Snapshot) Unseen() []string {
	titles := map[string][]string{}
	for resource, l := range s {
		cause := l.gap()
		if cause != "" && !slices.Contains(titles[cause], resource.Title) {
			titles[cause] = append(titles[cause], resource.Title)
		}
	}
	var out []string
	for _, cause := range slices.Sorted(maps.Keys(titles)) {
		slices.Sort(titles[cause])
		out = append(out, strings.Join(titles[cause], ", ")+cause)
	}
	return out
}

// gap returns the end of a sentence about what the listing lacks, or nothing.
func (l Listing) gap() string {
	switch {
	case kerrors.IsForbidden(l.Err):
		return ": you may not list them"
	case l.Err != nil:
		return ": " + l.Err.Error()
	case l.Narrowed:
		return " outside namespace " + l.Namespace + ": you may not list them in all namespaces"
	}
	return ""
}
