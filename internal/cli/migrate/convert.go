package migrate

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"golang.org/x/text/unicode/norm"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
)

const (
	// A config's name is also a label value, on its usages.
	maxNameLength = validation.LabelValueMaxLength

	maxGitHubNameLength = 255
	maxLabels           = 100
)

var (
	accent    = regexp.MustCompile(`\p{Mn}`)
	notInName = regexp.MustCompile(`[^a-z0-9]+`)
	notInKey  = regexp.MustCompile(`[^-._a-zA-Z0-9]`)
)

// A converter builds the objects for one scale set.
type converter struct {
	*report
	// arc holds ARC's settings. Its templates are edited on their way to the output.
	arc values
	// settingsPath leads to the map that has githubConfigUrl.
	settingsPath keyPath
	isManifest   bool
	manifestName scalar
	// releaseName, releaseNamespace and inUmbrella are the source's.
	releaseName, releaseNamespace string
	inUmbrella                    bool

	// lookup finds a manifest's neighbours, and installedBy names the release that the manifest belongs to.
	lookup      Lookup
	installedBy string
	// chartAccount is the service account that a manifest had from the chart, and accountMetadata what people put on it.
	chartAccount    string
	accountMetadata v1alpha1.Metadata

	config v1alpha1.ProviderConfig
	set    v1alpha1.ScaleSet
	params *v1alpha1.ScaleSetParameters

	// movedVariables are the values of the variables that moved to a Secret, by their key there.
	movedVariables map[string]string
}

func convert(s source, o Options, lookup Lookup) *converter {
	c := &converter{
		report:     &report{origin: s.origin, root: s.at},
		isManifest: s.isManifest, releaseName: s.releaseName, releaseNamespace: s.namespace, inUmbrella: s.inUmbrella,
		lookup: lookup, movedVariables: map[string]string{},
	}
	c.params = &c.set.Spec.ForProvider
	for _, credential := range s.credentials {
		c.keepSecret(credential)
	}
	c.load(s)
	if !c.failed() {
		c.convertSettings(o)
	}
	if !s.isLive {
		c.reportPlaceholders()
	}
	return c
}

func (c *converter) convertSettings(o Options) {
	c.keepSecret(string(c.arc.Secret.keys["github_token"]))
	c.keepSecret(string(c.arc.Secret.keys["github_app_private_key"]))

	c.convertURL()
	if c.failed() {
		return // Without a URL these are hardly a scale set's values, and further errors would hide that.
	}
	c.convertIdentity(o)
	c.convertCredentials()
	c.convertProxy()
	// This comes before any variable is removed, so that its notes have the indexes of the input.
	c.moveSecretVariables(c.at("listenerTemplate"), &c.arc.ListenerTemplate)
	c.moveSecretVariables(c.at("template"), &c.arc.Template)
	c.convertCA()
	c.convertScaleSet()
	c.convertContainerMode()
	c.convertMetadata()
	c.convertMetrics()
	c.convertListenerTemplate()
	c.convertRunnerTemplate()
	c.noteNewAccount()
	c.noteObjectsOfTheRelease()

	if !c.isManifest {
		c.drop(c.at("controllerServiceAccount"), "the provider needs no Role in the runners' namespace")
		c.drop(c.at("nameOverride"), "children are named after the ScaleSet")
		c.drop(c.at("fullnameOverride"), "children are named after the ScaleSet")
	}
}

// at returns the path of one of ARC's settings.
func (c *converter) at(setting string) keyPath { return c.settingsPath.field(setting) }

// atEither returns the path of a setting that values and an AutoscalingRunnerSet keep in different places.
func (c *converter) atEither(inValues string, inManifest keyPath) keyPath {
	if c.isManifest {
		return inManifest
	}
	return c.at(inValues)
}

func (c *converter) convertIdentity(o Options) {
	scaleSetName := c.text(c.at("runnerScaleSetName"), c.arc.ScaleSetName, maxGitHubNameLength)
	manifestName := c.text("metadata.name", c.manifestName, maxGitHubNameLength)
	runsOn := cmp.Or(scaleSetName, manifestName, c.releaseName, o.Name)
	isReleaseName := scaleSetName == "" && runsOn == c.releaseName
	switch {
	case runsOn == "" && c.isManifest:
		c.fail("metadata", "name is missing: set it")
	case runsOn == "":
		c.fail(c.settingsPath,
			"runnerScaleSetName is not set, so workflows use the Helm release's name in runs-on: pass that name as --name")
	case isReleaseName && (len(runsOn) > maxGitHubNameLength || templateSyntax.MatchString(runsOn) || c.holdsCredential(runsOn)):
		c.fail("", "the release's name %s, or set runnerScaleSetName", placeholderAdvice)
	}
	name := cmp.Or(o.Name, objectName(runsOn))
	namespace := c.namespace(o)

	c.config.SetGroupVersionKind(v1alpha1.SchemeGroupVersion.WithKind(v1alpha1.ProviderConfigKind))
	c.config.Name, c.config.Namespace = name, namespace
	c.set.SetGroupVersionKind(v1alpha1.ScaleSetGroupVersionKind)
	c.set.Name, c.set.Namespace = name, namespace
	c.set.Spec.ProviderConfigReference = &xpv2.ProviderConfigReference{Kind: v1alpha1.ProviderConfigKind, Name: name}
	c.params.Name = runsOn
}

func (c *converter) namespace(o Options) string {
	at := c.atEither("namespaceOverride", "metadata.namespace")
	namespace := c.text(at, c.arc.NamespaceOverride, validation.DNS1123LabelMaxLength)
	if namespace != "" && len(validation.IsDNS1123Label(namespace)) > 0 {
		c.fail(at, "must be the name of a namespace: lower-case letters, digits and hyphens")
	}
	const moved = "not carried over: --namespace wins; copy the Secrets and ConfigMaps that the output refers to into %s"
	isValid := len(validation.IsDNS1123Label(c.releaseNamespace)) == 0
	switch {
	case namespace != "":
	case isValid:
		at, namespace = "", c.releaseNamespace
	case c.releaseNamespace != "" && o.Namespace == "":
		c.fail("", "the release's namespace is not a valid name, and may be a placeholder: pass --namespace")
	}
	if o.Namespace != "" && namespace != "" && namespace != o.Namespace {
		c.note(at, moved, o.Namespace)
	}
	return cmp.Or(o.Namespace, namespace)
}

// arcName returns the name of ARC's AutoscalingRunnerSet, which the chart makes of the scale set's.
func (c *converter) arcName() string {
	return cmp.Or(c.manifestName.trimmed(), strings.ReplaceAll(c.params.Name, "_", "-"))
}

// objectName returns name if Kubernetes accepts it, else the nearest that it does.
func objectName(name string) string {
	name = norm.NFKD.String(name)
	valid := strings.ToLower(accent.ReplaceAllString(name, ""))
	if len(validation.IsDNS1123Subdomain(valid)) > 0 {
		valid = strings.Trim(notInName.ReplaceAllString(valid, "-"), "-")
	}
	if valid != "" && len(valid) <= maxNameLength {
		return valid
	}
	hash := names.Hash(name)
	prefix := strings.TrimRight(valid[:min(len(valid), maxNameLength-len(hash)-1)], "-.")
	return cmp.Or(prefix, "runners") + "-" + hash
}

func (c *converter) convertScaleSet() {
	p := c.params
	p.RunnerGroup = c.text(c.at("runnerGroup"), c.arc.RunnerGroup, maxGitHubNameLength)

	at := c.atEither("scaleSetLabels", "spec.runnerScaleSetLabels")
	c.limitEntries(at, len(c.arc.ScaleSetLabels), maxLabels)
	for i, item := range c.arc.ScaleSetLabels[:min(len(c.arc.ScaleSetLabels), maxLabels)] {
		label := c.text(at.index(i), item, maxGitHubNameLength)
		if label == "" {
			c.fail(at.index(i), "must be a label of 1 to %d characters", maxGitHubNameLength)
		}
		if !slices.Contains(p.Labels, label) {
			p.Labels = append(p.Labels, label)
		}
	}

	p.MinRunners = c.count(c.at("minRunners"), c.arc.MinRunners)
	p.MaxRunners = c.count(c.at("maxRunners"), c.arc.MaxRunners)
	if p.MinRunners != nil && p.MaxRunners != nil && *p.MinRunners > *p.MaxRunners {
		c.fail(c.at("minRunners"), "must not exceed maxRunners")
	}
}
