package migrate

import (
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// A Cluster is what ARC has in a live cluster.
type Cluster struct {
	// Sets are the AutoscalingRunnerSets, and Legacy the objects of ARC's legacy mode.
	Sets, Legacy []unstructured.Unstructured
	Lookup       Lookup
}

// ConvertCluster returns a folder for a cluster's sets. One that cannot be converted keeps no other from it.
func ConvertCluster(cluster Cluster) (Result, error) {
	var result Result
	for _, u := range cluster.Legacy {
		result.Failures = append(result.Failures, fmt.Sprintf("%s: a %s %s", nameOf(u), u.GetKind(), legacyReason))
	}
	var sets converted
	for _, u := range cluster.Sets {
		if u.GetDeletionTimestamp() != nil {
			result.Notes = append(result.Notes, nameOf(u)+": not carried over: it is being deleted")
			continue
		}
		s := source{object: object{origin: nameOf(u), fields: u.Object}, isManifest: true, isLive: true}
		c := convert(s, Options{}, cluster.Lookup)
		err := sets.add(c)
		if err != nil {
			result.Failures = append(result.Failures, strings.Split(err.Error(), "\n")...)
			continue
		}
		if c.params.MaxRunners != nil && *c.params.MaxRunners == 0 {
			c.note(c.at("maxRunners"), "this set takes no jobs; if a cut-over lowered it, put the usual counts in the output")
		}
		result.Notes = append(result.Notes, c.format(c.notes)...)
	}
	if len(sets) == 0 {
		lines := append([]string{"no scale set could be converted"}, append(result.Failures, result.Notes...)...)
		return Result{}, errors.New(strings.Join(lines, "\n"))
	}
	return result.complete(sets, Options{Directory: DefaultDirectory})
}

func nameOf(u unstructured.Unstructured) string { return u.GetNamespace() + "/" + u.GetName() }
