package migrate

import (
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	rbacvalidation "k8s.io/component-helpers/auth/rbac/validation"
)

// A Neighbour is an object that an AutoscalingRunnerSet relies on. It has no field for the data of a Secret.
type Neighbour struct {
	Metadata metadata `json:"metadata"`
	// Rules are a Role's.
	Rules []rbacv1.PolicyRule `json:"rules"`

	// inManifest says that the object came in one file with the set.
	inManifest bool
}

// A Lookup returns a ConfigMap, Secret, PersistentVolumeClaim, ServiceAccount or Role, or nil if there is none.
type Lookup func(kind, namespace, name string) (*Neighbour, error)

// installedBy names the Helm release or the Argo CD Application that an object goes with, or is "".
func (m metadata) installedBy() string {
	application, _, _ := strings.Cut(string(m.Annotations["argocd.argoproj.io/tracking-id"]), ":")
	// Argo CD marks its objects with one of the labels unless it is set to use the annotation.
	for _, name := range []scalar{
		m.Annotations["meta.helm.sh/release-name"], scalar(application),
		m.Labels["argocd.argoproj.io/instance"], m.Labels["app.kubernetes.io/instance"],
	} {
		if name != "" {
			return string(name)
		}
	}
	return ""
}

// A reference is a setting that names another object.
type reference struct {
	at         keyPath
	kind, name string
}

// referenceKinds has the kind that a setting names, by the last two keys of its path.
var referenceKinds = map[string]string{
	"configMap.name": "ConfigMap", "configMapRef.name": "ConfigMap", "configMapKeyRef.name": "ConfigMap",
	"secret.secretName": "Secret", "secret.name": "Secret", "secretRef.name": "Secret", "secretKeyRef.name": "Secret",
	"imagePullSecrets.name": "Secret", "http.credentialSecretRef": "Secret", "https.credentialSecretRef": "Secret",
	".githubConfigSecret": "Secret", "persistentVolumeClaim.claimName": "PersistentVolumeClaim",
	"spec.serviceAccountName": "ServiceAccount",
}

// references returns the objects that the settings beneath a key name.
func references(parent string, o object) []reference {
	var found []reference
	for _, key := range slices.Sorted(maps.Keys(o.fields)) {
		at := keyPath("").key(key)
		kind, name := referenceKinds[parent+"."+key], o.text(at)
		if kind != "" && name != "" {
			found = append(found, reference{o.at.join(at), kind, name})
		}
		for _, child := range append(o.children(at), o.child(at)) {
			found = append(found, references(key, child)...)
		}
	}
	return found
}

// keptReferences returns the objects that the output names as the input did, each once.
func (c *converter) keptReferences() []reference {
	settings := object{fields: c.input}
	if c.isManifest {
		settings = settings.child("spec")
	}
	var kept []reference
	for _, ref := range references("", settings) {
		isReplaced := ref.kind == "ServiceAccount" && ref.name != c.serviceAccount() ||
			ref.at == c.at("githubConfigSecret") && ref.name != c.config.Spec.Credentials.SecretRef.Name
		isRepeated := slices.ContainsFunc(kept, func(r reference) bool { return r.kind == ref.kind && r.name == ref.name })
		if !isReplaced && !isRepeated {
			kept = append(kept, ref)
		}
	}
	return kept
}

// noteObjectsOfTheRelease names what the runners need and would lose when ARC's release is uninstalled.
func (c *converter) noteObjectsOfTheRelease() {
	var all []string
	for _, ref := range c.keptReferences() {
		all = append(all, ref.kind+" "+ref.name)
		n := c.neighbour(ref)
		if n == nil || !n.inManifest && (c.installedBy == "" || n.Metadata.installedBy() != c.installedBy) {
			continue
		}
		fix := "copy it under another name, and use that"
		if ref.kind == "ConfigMap" && ref.at.within(c.at("template.spec.volumes")) {
			fix += "; a template for job pods can move to containerMode.jobPodTemplate"
		}
		c.note(ref.at, "the %s %s goes with the release: %s", ref.kind, ref.name, fix)
	}
	if c.inUmbrella && len(all) > 0 {
		c.note("", "if the umbrella chart makes any of these, it goes with the release, so copy it: %s", strings.Join(all, ", "))
	}
}

// neighbour returns the object that a manifest names, or nil if that cannot be had.
func (c *converter) neighbour(ref reference) *Neighbour {
	if !c.isManifest {
		return nil
	}
	n, err := c.lookup(ref.kind, c.arc.NamespaceOverride.trimmed(), ref.name)
	if err != nil {
		c.note(ref.at, "cannot read the %s %s, so check by hand whether it goes with the release: %v", ref.kind, ref.name, err)
		return nil
	}
	return n
}

// addedRules returns the rules of the chart's Role that the provider's own Role would lack.
func addedRules(rules []rbacv1.PolicyRule, hasVolume bool) []rbacv1.PolicyRule {
	manage := []string{"get", "list", "create", "delete"}
	builtIn := []rbacv1.PolicyRule{
		{APIGroups: []string{""}, Resources: []string{"pods", "secrets"}, Verbs: manage},
		{APIGroups: []string{""}, Resources: []string{"pods/exec"}, Verbs: []string{"get", "create"}},
		{APIGroups: []string{""}, Resources: []string{"pods/log"}, Verbs: []string{"get", "list", "watch"}},
	}
	if hasVolume {
		builtIn = append(builtIn, rbacv1.PolicyRule{APIGroups: []string{"batch"}, Resources: []string{"jobs"}, Verbs: manage})
	}
	return slices.DeleteFunc(slices.Clone(rules), func(rule rbacv1.PolicyRule) bool {
		covered, _ := rbacvalidation.Covers(builtIn, []rbacv1.PolicyRule{rule})
		return covered
	})
}
