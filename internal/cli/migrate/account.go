package migrate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
)

// The chart's two service accounts are named NAME-gha-rs- and one of these.
const (
	noPermissionAccount = "no-permission"
	kubeModeAccount     = "kube-mode"
)

// serviceAccount returns the account that the runners' template names, or "".
func (c *converter) serviceAccount() string {
	spec := podSpec(&c.arc.Template)
	return cmp.Or(ptr.Deref(spec.ServiceAccountName, ""), ptr.Deref(spec.DeprecatedServiceAccount, ""))
}

// accountOf returns the name of the service account that the provider makes for a ScaleSet.
func accountOf(namespace, scaleSet string) string {
	return names.For(namespace, scaleSet, namespace).RunnerSupport()
}

// noteNewAccount gives both names of the runners' account, unless that is the user's own.
func (c *converter) noteNewAccount() {
	if c.serviceAccount() != "" {
		return
	}
	suffix := noPermissionAccount
	if c.mode().UsesHooks() {
		suffix = kubeModeAccount
	}
	was, now := c.chartAccount, "gets a new name, which --namespace would show here"
	switch {
	case was == "" && c.isManifest:
		was = "default"
	case was == "":
		was = c.arcName() + "-gha-rs-" + suffix
	}
	if c.set.Namespace != "" {
		now = "is now " + accountOf(c.set.Namespace, c.set.Name)
	}
	c.note("", "the runners' service account was %s and %s; "+
		"add that to the RoleBindings, SCCs and cloud or Vault roles that name the old one", was, now)
}

// replaceChartAccount takes the account that goes with the Helm release out of a manifest. The rest of the mode
// is already spelt out in the template, which wins over what our mode would add.
func (c *converter) replaceChartAccount() {
	at, spec, name := c.at("template.spec.serviceAccountName"), podSpec(&c.arc.Template), c.serviceAccount()
	madeByChart := func(suffix, annotation string) bool {
		recorded := c.arc.Annotations["actions.github.com/cleanup-"+annotation+"-service-account-name"]
		return name != "" && (strings.HasSuffix(name, "-gha-rs-"+suffix) || name == string(recorded))
	}
	usesHooks := madeByChart(kubeModeAccount, "kubernetes-mode")
	if !usesHooks && !madeByChart(noPermissionAccount, noPermissionAccount) {
		return
	}
	c.chartAccount, spec.ServiceAccountName, spec.DeprecatedServiceAccount = name, nil, nil
	c.carryAccountMetadata(reference{at, "ServiceAccount", name})
	if !usesHooks {
		return
	}

	mode := v1alpha1.ContainerModeKubernetes
	hooks := envValue(c.runner(), "ACTIONS_RUNNER_CONTAINER_HOOKS")
	if strings.Contains(hooks, "novolume") || !slices.ContainsFunc(spec.Volumes, volumeNamed("work")) {
		mode = v1alpha1.ContainerModeKubernetesNoVolume
	}
	c.setMode(mode, at)
	role := c.neighbour(reference{at, "Role", name})
	if role == nil {
		c.note(at, "not carried over: any rules added to the Role %s; they belong in containerMode.extraRoleRules", name)
		return
	}
	c.convertRoleRules(at, addedRules(role.Rules, mode == v1alpha1.ContainerModeKubernetes))
}

// carryAccountMetadata keeps what people put on the chart's account, such as the annotation for a cloud role.
func (c *converter) carryAccountMetadata(ref reference) {
	account := c.neighbour(ref)
	if account == nil {
		c.note(ref.at, "not carried over: any annotations on the ServiceAccount %s; "+
			"they belong in resourceMeta.runnerServiceAccount", ref.name)
		return
	}
	isOfATool := func(key string, _ scalar) bool {
		return hasPrefix(key, toolPrefixes...) || hasPrefix(key, "argocd.argoproj.io/", "helm.sh/", "openshift.io/")
	}
	own := metadata{maps.Clone(account.Metadata.Labels), maps.Clone(account.Metadata.Annotations)}
	maps.DeleteFunc(own.Labels, isOfATool)
	maps.DeleteFunc(own.Annotations, isOfATool)
	c.accountMetadata = c.mergeMetadata(metadataAt{own, ref.at})
}
