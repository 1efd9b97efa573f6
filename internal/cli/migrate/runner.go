package migrate

import (
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/podspec"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
)

const (
	officialImage = "ghcr.io/actions/actions-runner"
	maxRoleRules  = 50
)

var chartModes = map[string]v1alpha1.ContainerModeType{
	"dind":                v1alpha1.ContainerModeDinD,
	"kubernetes":          v1alpha1.ContainerModeKubernetes,
	"kubernetes-novolume": v1alpha1.ContainerModeKubernetesNoVolume,
}

func (c *converter) runner() *container {
	return findContainer(&c.arc.Template, podspec.RunnerContainer)
}

func (c *converter) runnerPath() keyPath {
	return c.at("template.spec.containers").index(containerIndex(&c.arc.Template, podspec.RunnerContainer))
}

func (c *converter) mode() v1alpha1.ContainerModeType {
	if c.params.ContainerMode == nil {
		return v1alpha1.ContainerModeNone
	}
	return c.params.ContainerMode.Type
}

func (c *converter) convertContainerMode() {
	if c.isManifest {
		c.replaceChartAccount()
		return
	}
	at := c.at("containerMode.type")
	chartMode := c.text(at, c.arc.ContainerMode.Type, noLimit)
	if mode, ok := chartModes[chartMode]; ok {
		c.setMode(mode, at)
	} else {
		c.drop(at, "ARC knows only dind, kubernetes and kubernetes-novolume, and took this for no mode")
	}

	at = c.at("containerMode.kubernetesModeWorkVolumeClaim")
	if c.mode() == v1alpha1.ContainerModeKubernetes {
		c.params.ContainerMode.WorkVolumeClaim = c.embed(at, c.fields(at, c.arc.ContainerMode.WorkVolumeClaim))
	} else {
		c.drop(at, "it has an effect only in the kubernetes mode")
	}
	c.convertRoleRules(c.at("containerMode.kubernetesModeAdditionalRoleRules"), c.arc.ContainerMode.RoleRules)
}

func (c *converter) setMode(mode v1alpha1.ContainerModeType, cause keyPath) {
	c.params.ContainerMode = &v1alpha1.ContainerMode{Type: mode}
	if c.hasRole() {
		c.note(cause, "apply cluster/kubernetes-mode.yaml once, so that the provider may create the runners' Role")
	}
}

// hasRole reports whether the provider will make a Role for the runners.
func (c *converter) hasRole() bool { return c.mode().UsesHooks() && c.serviceAccount() == "" }

func (c *converter) convertRoleRules(at keyPath, rules []rbacv1.PolicyRule) {
	if !c.hasRole() {
		c.drop(at, "the runners get a Role only in the Kubernetes modes, and only without a serviceAccountName")
		return
	}
	if len(rules) == 0 {
		return
	}
	c.limitEntries(at, len(rules), maxRoleRules)
	for i, rule := range rules {
		if len(rule.Verbs) == 0 {
			c.fail(at.index(i), "must be a Role's rule, with verbs")
		}
		words := slices.Concat(rule.Verbs, rule.APIGroups, rule.Resources, rule.ResourceNames, rule.NonResourceURLs)
		if slices.ContainsFunc(words, c.holdsCredential) {
			c.fail(at.index(i), "holds a credential, which does not belong here")
		}
	}
	c.params.ContainerMode.ExtraRoleRules = rules
	c.config.Spec.AllowedRoleRules = rules
	c.note(at, "add the output's extraRoleRules to the ClusterRole in cluster/kubernetes-mode.yaml too: "+
		"the provider can grant only what it holds")
}

func (c *converter) convertRunnerTemplate() {
	at, t := c.at("template"), &c.arc.Template
	c.keepWhatARCRan()
	spec, runner := podSpec(t), containerIndex(t, podspec.RunnerContainer)
	if runner < 0 && len(spec.Containers) > 0 {
		c.fail(at.field("spec.containers"), "has no container named runner: give the runner's container that name")
	}
	if ptr.Deref(spec.RestartPolicy, "") != corev1.RestartPolicyNever {
		c.drop(at.field("spec.restartPolicy"), "a runner's registration serves once, so its pod never restarts")
		spec.RestartPolicy = nil
	}

	fields := c.templateFields(at, *t)
	if runsEntryPoint(c.runner()) {
		// An empty command asks the provider for the image's entry point. The JSON encoder leaves it out.
		command := keyPath("spec.containers").index(runner).field("command")
		if err := fieldpath.Pave(fields).SetValue(string(command), []any{}); err != nil {
			c.fail(at, "cannot be encoded: %v", err)
		}
	}
	c.params.Template = c.embed(at, fields)

	mode := ptr.Deref(c.params.ContainerMode, v1alpha1.ContainerMode{})
	pod, err := podspec.Runner{Template: c.params.Template, Mode: mode}.Build()
	c.failIfRefused(at, err)
	if !c.failed() {
		c.comparePods(pod.Spec)
	}
}

// keepWhatARCRan edits the template where the provider would make another pod of it than ARC did.
func (c *converter) keepWhatARCRan() {
	t := &c.arc.Template
	dind := containerIndex(t, "dind")
	if dind >= 0 && c.mode() == v1alpha1.ContainerModeDinD {
		c.note(c.at("template.spec.containers").index(dind), "not carried over: ARC ignored this container in the mode dind; "+
			"if you want its settings, add it to the output, where it merges over the default daemon")
		t.Spec.Containers = slices.Delete(t.Spec.Containers, dind, dind+1)
	}
	// The provider sets fsGroup in a pod that has no security context. That would change the owner of every volume.
	if c.mode() == v1alpha1.ContainerModeKubernetes && podSpec(t).SecurityContext == nil {
		t.WithSpec(podSpec(t).WithSecurityContext(corev1ac.PodSecurityContext()))
	}
	// The provider's label holds the name on GitHub, and ARC's the name of its own object.
	name := c.arcName()
	if name != names.LabelValue(c.params.Name) && len(validation.IsValidLabelValue(name)) == 0 {
		addPodMetadata(t, map[string]string{labelScaleSetName: name}, nil)
	}
}

// runsEntryPoint reports whether the runner must keep its image's own entry point, which is what ARC ran.
// By default the provider runs the script of the official image.
func runsEntryPoint(runner *container) bool {
	if runner.Command != nil {
		return len(runner.Command) == 0
	}
	image := ptr.Deref(runner.Image, "")
	return image != "" && !strings.HasPrefix(image, officialImage) && len(runner.Args) == 0
}
