// Package inventory reads the cluster with whatever rights the user has, and joins what it finds into sets.
package inventory

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	cluster "github.com/provider-gha/provider-gha/apis/cluster/v1alpha1"
	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// A Resource is something to list. Each is named in full, so no discovery is needed.
type Resource struct {
	schema.GroupVersionResource
	// Title is what messages call the objects.
	Title      string
	Namespaced bool
	// Labels and Fields are selectors.
	Labels, Fields string
}

// PlatformGroup is the API group of claims and composites.
const PlatformGroup = "platform.gha.crossplane.io"

var (
	platform     = schema.GroupVersion{Group: PlatformGroup, Version: "v1alpha1"}
	packages     = schema.GroupVersion{Group: "pkg.crossplane.io", Version: "v1"}
	extensions   = schema.GroupVersion{Group: "apiextensions.crossplane.io", Version: "v1"}
	provider     = v1alpha1.SchemeGroupVersion
	providerWide = cluster.SchemeGroupVersion
)

// The resources that the commands read. Secrets are not among them.
var (
	Claims           = namespaced(platform, "runnerscalesetclaims", "claims")
	Composites       = namespaced(platform, "runnerscalesets", "composites")
	ScaleSets        = namespaced(provider, "scalesets", "ScaleSets")
	ClusterScaleSets = clusterScoped(providerWide, "scalesets", "cluster-scoped ScaleSets")
	RunnerSets       = namespaced(provider, "runnersets", "RunnerSets")
	Listeners        = namespaced(provider, "listeners", "Listeners")

	Configs        = namespaced(provider, "providerconfigs", "ProviderConfigs")
	ClusterConfigs = clusterScoped(provider, "clusterproviderconfigs", "ClusterProviderConfigs")
	Classes        = clusterScoped(provider, "runnerclasses", "RunnerClasses")
	Groups         = namespaced(provider, "runnergroups", "RunnerGroups")
	ClusterGroups  = clusterScoped(providerWide, "runnergroups", "cluster-scoped RunnerGroups")

	Providers      = clusterScoped(packages, "providers", "Providers")
	Functions      = clusterScoped(packages, "functions", "Functions")
	Configurations = clusterScoped(packages, "configurations", "Configurations")
	Compositions   = clusterScoped(extensions, "compositions", "Compositions")

	RunnerPods  = Pods("runners' pods", v1alpha1.LabelRunnerSet)
	PodWarnings = events("type=Warning,involvedObject.kind=Pod")
	OwnEvents   = events("involvedObject.apiVersion=" + provider.String())
	// ForcedRollouts are all that is left of those, since a status shows one only for a moment.
	ForcedRollouts = events("involvedObject.kind=RunnerSet,reason=" + string(ReasonRolloutForced))
)

// SetResources returns what Sets reads.
func SetResources() []Resource {
	return []Resource{Claims, Composites, ScaleSets, ClusterScaleSets, RunnerSets}
}

// Pods returns the pods that a label selector matches.
func Pods(title, selector string) Resource {
	r := namespaced(corev1.SchemeGroupVersion, "pods", title)
	r.Labels = selector
	return r
}

func events(selector string) Resource {
	r := namespaced(corev1.SchemeGroupVersion, "events", "events")
	r.Fields = selector
	return r
}

func namespaced(version schema.GroupVersion, resource, title string) Resource {
	return Resource{GroupVersionResource: version.WithResource(resource), Title: title, Namespaced: true}
}

func clusterScoped(version schema.GroupVersion, resource, title string) Resource {
	return Resource{GroupVersionResource: version.WithResource(resource), Title: title}
}
