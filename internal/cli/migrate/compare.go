package migrate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// The provider fits a pod's parts to each other where the chart does not. So that none of that goes unsaid, the pod
// that the provider would build is compared with the one that the chart makes of the same template.

const hookTemplateVariable = "ACTIONS_RUNNER_CONTAINER_HOOK_TEMPLATE"

// explained are the differences that have notes of their own.
var explained = []keyPath{
	"serviceAccountName",
	"containers[runner].env[" + hookTemplateVariable + "]", "containers[runner].volumeMounts[/etc/runner-hooks]",
	"volumes[gha-hook-template]",
	"initContainers[dind].startupProbe",
	"initContainers[init-dind-externals].resources", "initContainers[init-dind-externals].imagePullPolicy",
}

// comparePods notes how the provider's pod differs from ARC's.
func (c *converter) comparePods(ours corev1.PodSpec) {
	var written corev1.PodTemplateSpec
	if c.params.Template != nil {
		_ = json.Unmarshal(c.params.Template.Raw, &written) // The provider has just built a pod from it.
	}
	chartMode := v1alpha1.ContainerMode{}
	if !c.isManifest && c.params.ContainerMode != nil {
		chartMode = *c.params.ContainerMode
	}
	was, now := flatten(chartPod(written.Spec, chartMode)), flatten(ours)
	all := maps.Clone(was)
	maps.Copy(all, now)
	for _, at := range slices.Sorted(maps.Keys(all)) {
		if was[at] != now[at] && !slices.ContainsFunc(explained, at.within) {
			c.note(c.at("template"), "the pod's %s was %.200s and is now %.200s; if that is wrong, set it in the template",
				at, cmp.Or(was[at], "unset"), cmp.Or(now[at], "unset"))
		}
	}
	c.noteModeDifferences()
	c.noteProxyVariables()
}

func (c *converter) runnerSets(variable string) bool {
	return slices.ContainsFunc(c.runner().Env, func(v envVar) bool { return ptr.Deref(v.Name, "") == variable })
}

// noteProxyVariables names the template's variables that ARC's controller overrode.
func (c *converter) noteProxyVariables() {
	proxy := ptr.Deref(c.config.Spec.Proxy, v1alpha1.Proxy{})
	for _, v := range []struct {
		name         string
		isConfigured bool
	}{{"http_proxy", proxy.HTTP != nil}, {"https_proxy", proxy.HTTPS != nil}, {"no_proxy", proxy.NoProxy != nil}} {
		if v.isConfigured && c.runnerSets(v.name) {
			c.note(c.at("proxy"), "this won over the runner's variable %s, and now the variable wins; "+
				"remove the variable to keep what ran", v.name)
		}
	}
}

func (c *converter) noteModeDifferences() {
	at := c.atEither("containerMode.type", c.at("template"))
	if c.mode().UsesHooks() && !c.runnerSets(hookTemplateVariable) {
		c.note(at, "the provider now sets %s, so that job pods follow the runner's scheduling and outlast a drain; "+
			"if envFrom or the image sets it, set it under env, or move that template to containerMode.jobPodTemplate",
			hookTemplateVariable)
	}
	if c.mode() != v1alpha1.ContainerModeDinD {
		return
	}
	c.note(at, "Docker's startup probe now runs every 2 s for the same 2 minutes, and init-dind-externals gets the "+
		"runner's resources and pull policy; to change either, list dind or init-dind-externals under initContainers")
	if c.config.Spec.Proxy != nil {
		c.note(c.at("proxy"), "the Docker daemon now uses the proxy too, so internal registries belong in noProxy")
	}
	if c.config.Spec.CABundle != nil {
		c.note(c.at("githubServerTLS"), "the Docker daemon now trusts this bundle too; "+
			"if it must not, spell the daemon out in the template and remove containerMode")
	}
}

// listKeys has the key that identifies an entry of each list whose order plays no part in the comparison.
var listKeys = map[string]string{
	"containers": "name", "initContainers": "name", "volumes": "name", "env": "name", "volumeMounts": "mountPath",
}

// flatten returns the JSON of each field of a pod and of its containers, and of each variable, mount and volume.
func flatten(pod corev1.PodSpec) map[keyPath]string {
	flat := map[keyPath]string{}
	var add func(at keyPath, fields map[string]any)
	add = func(at keyPath, fields map[string]any) {
		for key, value := range fields {
			if listKeys[key] == "" {
				flat[at.field(key)] = compactJSON(value)
				continue
			}
			for _, entry := range (object{fields: fields}).children(keyPath(key)) {
				entryAt := keyPath(fmt.Sprintf("%s[%s]", at.field(key), entry.fields[listKeys[key]]))
				if key == "containers" || key == "initContainers" {
					add(entryAt, entry.fields)
				} else {
					flat[entryAt] = compactJSON(entry.fields)
				}
			}
		}
	}
	fields, _ := toMap(pod) // A pod always marshals.
	add("", fields)
	return flat
}

func compactJSON(value any) string {
	data, _ := json.Marshal(value) // What came from JSON goes back to it.
	return string(data)
}
