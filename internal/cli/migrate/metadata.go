package migrate

import (
	"maps"
	"slices"
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// toolPrefixes start the keys that ARC, Helm, kubectl, Argo CD and Flux put on an object for their own use.
var toolPrefixes = []string{
	"actions.github.com/", "runner-scale-set-id", "runner-spec-hash", "helm.sh/chart", "meta.helm.sh/",
	"app.kubernetes.io/name", "app.kubernetes.io/instance", "app.kubernetes.io/version",
	"app.kubernetes.io/managed-by", "app.kubernetes.io/part-of", "app.kubernetes.io/component",
	"kubectl.kubernetes.io/last-applied-configuration", "argocd.argoproj.io/tracking-id", "argocd.argoproj.io/instance",
	"argocd.argoproj.io/installation-id", "helm.toolkit.fluxcd.io/name", "kustomize.toolkit.fluxcd.io/name",
}

func hasPrefix(key string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// chartObjects are the keys of the chart's resourceMeta.
var chartObjects = []string{
	"autoscalingRunnerSet", "githubConfigSecret", "managerRole", "managerRoleBinding",
	"kubernetesModeRole", "kubernetesModeRoleBinding", "kubernetesModeServiceAccount", "noPermissionServiceAccount",
	"autoscalingListener", "listenerServiceAccount", "listenerRole", "listenerRoleBinding", "listenerConfigSecret",
	"ephemeralRunnerSet", "ephemeralRunner", "ephemeralRunnerConfigSecret",
}

// A metadataAt is labels and annotations, with their place in the input.
type metadataAt struct {
	metadata
	at keyPath
}

// topMetadata returns the values' labels and annotations, or the AutoscalingRunnerSet's own.
func (c *converter) topMetadata() metadataAt {
	if c.isManifest {
		return metadataAt{c.arc.metadata, "metadata"}
	}
	return metadataAt{c.arc.metadata, c.settingsPath}
}

// metadataOf returns what ARC put on one of the chartObjects.
func (c *converter) metadataOf(object string) metadataAt {
	inManifest := c.at(object + "Metadata")
	if object == "autoscalingListener" {
		inManifest = c.at(object)
	}
	return metadataAt{c.arc.ResourceMeta[object], c.atEither("resourceMeta."+object, inManifest)}
}

func (c *converter) convertMetadata() {
	for object := range c.arc.ResourceMeta {
		if !slices.Contains(chartObjects, object) {
			c.dropUnknown(c.at("resourceMeta").key(object))
		}
	}
	own := c.scaleSetMetadata()
	c.set.Labels, c.set.Annotations = own.Labels, own.Annotations
	if apivalidation.ValidateAnnotationsSize(own.Annotations) != nil {
		c.fail("", "the annotations are larger than %d KiB: shorten them", apivalidation.TotalAnnotationSizeLimitB>>10)
	}

	// ARC gave pods the labels of the set, and all the metadata of their EphemeralRunner.
	runner := c.mergeMetadata(c.metadataOf("ephemeralRunner"))
	addPodMetadata(&c.arc.Template, runner.Labels, runner.Annotations)
	addPodMetadata(&c.arc.Template, own.Labels, nil)

	meta := v1alpha1.ResourceMeta{
		Listener:               c.mergeMetadata(c.metadataOf("autoscalingListener")),
		ListenerServiceAccount: c.listenerMetadata("listenerServiceAccount"),
		ListenerRole:           c.listenerMetadata("listenerRole"),
		ListenerRoleBinding:    c.listenerMetadata("listenerRoleBinding"),
		ListenerSecret:         c.listenerMetadata("listenerConfigSecret"),
		RunnerSet:              c.mergeMetadata(c.metadataOf("ephemeralRunnerSet")),
		RunnerSecret:           c.mergeMetadata(c.metadataOf("ephemeralRunnerConfigSecret")),
		RunnerServiceAccount:   c.accountMetadata,
	}
	if !c.isManifest {
		c.convertChartObjects(&meta)
	}
	all := []v1alpha1.Metadata{
		meta.Listener, meta.ListenerServiceAccount, meta.ListenerRole, meta.ListenerRoleBinding, meta.ListenerSecret,
		meta.RunnerSet, meta.RunnerSecret, meta.RunnerServiceAccount, meta.RunnerRole, meta.RunnerRoleBinding,
	}
	if slices.ContainsFunc(all, func(m v1alpha1.Metadata) bool { return !m.IsZero() }) {
		c.params.ResourceMeta = &meta
	}
}

// scaleSetMetadata returns what was on the AutoscalingRunnerSet, less the keys of tools.
func (c *converter) scaleSetMetadata() v1alpha1.Metadata {
	sources := []metadataAt{c.topMetadata()}
	if !c.isManifest {
		sources = append(sources, c.metadataOf("autoscalingRunnerSet"))
	}
	renderedByChart := c.arc.Annotations["actions.github.com/values-hash"] != ""
	removeToolKeys := func(at keyPath, entries map[string]scalar) {
		for key := range entries {
			if !hasPrefix(key, toolPrefixes...) {
				continue
			}
			// Only a key that a person wrote is worth a note.
			if !c.isManifest || hasPrefix(key, "app.kubernetes.io/") && !renderedByChart {
				c.drop(at.key(key), "the key belongs to ARC or to a deployment tool")
			}
			delete(entries, key)
		}
	}
	for _, m := range sources {
		removeToolKeys(m.at.field("labels"), m.Labels)
		removeToolKeys(m.at.field("annotations"), m.Annotations)
	}
	return c.mergeMetadata(sources...)
}

// listenerMetadata returns the metadata of an object that only a dedicated listener has.
func (c *converter) listenerMetadata(object string) v1alpha1.Metadata {
	source := c.metadataOf(object)
	m := c.mergeMetadata(source)
	if !m.IsZero() && !c.has(c.at("listenerTemplate")) {
		c.note(source.at, "this has an effect only once forProvider.listener.mode is Dedicated")
	}
	return m
}

// convertChartObjects carries the metadata of the objects that the chart itself made.
func (c *converter) convertChartObjects(meta *v1alpha1.ResourceMeta) {
	c.drop(c.metadataOf("githubConfigSecret").at, "you create the credential's Secret yourself")
	c.drop(c.metadataOf("managerRole").at, "the provider needs no Role in the runners' namespace")
	c.drop(c.metadataOf("managerRoleBinding").at, "the provider needs no Role in the runners' namespace")

	role, binding := c.metadataOf("kubernetesModeRole"), c.metadataOf("kubernetesModeRoleBinding")
	if c.hasRole() {
		meta.RunnerRole = c.mergeMetadata(role)
		meta.RunnerRoleBinding = c.mergeMetadata(binding)
	} else {
		c.drop(role.at, "these runners get no Role")
		c.drop(binding.at, "these runners get no Role")
	}

	kubernetesMode := []metadataAt{
		{c.arc.ContainerMode.ServiceAccount, c.at("containerMode.kubernetesModeServiceAccount")},
		c.metadataOf("kubernetesModeServiceAccount"),
	}
	noPermission := []metadataAt{c.metadataOf("noPermissionServiceAccount")}
	var unused []metadataAt
	switch {
	case c.serviceAccount() != "":
		unused = slices.Concat(kubernetesMode, noPermission)
	case c.mode().UsesHooks():
		meta.RunnerServiceAccount = c.serviceAccountMetadata(kubernetesMode)
		unused = noPermission
	default:
		meta.RunnerServiceAccount = c.serviceAccountMetadata(noPermission)
		unused = kubernetesMode
	}
	for _, m := range unused {
		c.drop(m.at, "these runners do not use that service account")
	}
}

func (c *converter) serviceAccountMetadata(own []metadataAt) v1alpha1.Metadata {
	sources := append([]metadataAt{c.topMetadata()}, own...)
	m := c.mergeMetadata(sources...)
	// What tells a deployment tool how to treat its own objects does not apply to a child.
	for key := range c.arc.Annotations {
		if hasPrefix(key, "argocd.argoproj.io/", "helm.sh/") {
			delete(m.Annotations, key)
		}
	}
	return m
}

// mergeMetadata checks and merges labels and annotations. Later sources win.
func (c *converter) mergeMetadata(sources ...metadataAt) v1alpha1.Metadata {
	m := v1alpha1.Metadata{Labels: map[string]string{}, Annotations: map[string]string{}}
	for _, source := range sources {
		at := source.at.field("labels")
		for _, key := range c.usableKeys(at, source.Labels, func(key string) string { return key }) {
			m.Labels[key] = c.text(at.key(key), source.Labels[key], noLimit)
			if len(validation.IsValidLabelValue(m.Labels[key])) > 0 {
				c.fail(at.key(key), "must be a label value: at most 63 letters, digits, hyphens, underscores and dots")
			}
		}
		at = source.at.field("annotations")
		// The API server checks an annotation's key in lower case.
		for _, key := range c.usableKeys(at, source.Annotations, strings.ToLower) {
			m.Annotations[key] = c.redactText(at.key(key), string(source.Annotations[key]))
		}
	}
	return m
}

// usableKeys returns the keys that are valid once they are normalised and are not reserved, and reports the others.
func (c *converter) usableKeys(at keyPath, entries map[string]scalar, normalise func(string) string) []string {
	var keys []string
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		switch {
		case hasPrefix(key, v1alpha1.KeyPrefix, "crossplane.io/"):
			c.note(at.key(key), "not carried over: the key belongs to Crossplane")
		case len(validation.IsQualifiedName(normalise(key))) > 0 || c.holdsCredential(key):
			c.fail(at.key(key), "is not a valid key for a label or an annotation")
		default:
			keys = append(keys, key)
		}
	}
	return keys
}
