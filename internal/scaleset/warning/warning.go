// Package warning finds the settings of a ScaleSet that are valid, and yet have no effect or hardly the meant one.
// It does no I/O.
package warning

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/provider-gha/provider-gha/apis/lenient"
	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

const (
	root = "spec.forProvider."
	// maxWarnings keeps the status small.
	maxWarnings = 10
)

// For returns the warnings about the spec of s, in a fixed order.
func For(s *view.ScaleSet) []string {
	pod := decode[corev1.PodTemplateSpec](s.Spec.Template).Spec
	all := slices.Concat(labels(s), quantities(s, pod), schedules(s.Spec.Scaling), ignored(s, pod), security(s))
	return all[:min(len(all), maxWarnings)]
}

// decode returns what it can read. What it cannot is a fault, which package podspec reports.
func decode[T any](raw *runtime.RawExtension) (out T) {
	if raw != nil && lenient.Check[T](raw.Raw) == nil {
		_ = json.Unmarshal(raw.Raw, &out)
	}
	return out
}

// labels finds a list that was written as one string.
func labels(s *view.ScaleSet) (out []string) {
	if strings.Contains(s.Spec.Name, ",") {
		out = append(out, fmt.Sprintf(root+"name %q is one label, commas included: put the others in labels", s.Spec.Name))
	}
	for i, label := range s.Spec.Labels {
		if strings.Contains(label, ",") {
			out = append(out, fmt.Sprintf(
				root+"labels[%d] %q is one label, commas included: give each its own item in the list", i, label))
		}
	}
	return out
}

// schedules finds a minimum that the maximum overrides. The API server compares only those that stand side by side.
func schedules(s v1alpha1.Scaling) (out []string) {
	for i, w := range s.Schedules {
		if w.MinRunners != nil && w.MaxRunners == nil && s.MaxRunners != nil && *w.MinRunners > *s.MaxRunners {
			out = append(out, fmt.Sprintf(root+"schedules[%d].minRunners is cut to maxRunners, %d: "+
				"give the schedule a maxRunners of its own", i, *s.MaxRunners))
		}
	}
	return out
}

// security finds what Pod Security or a class keeps from working, although the runner starts.
func security(s *view.ScaleSet) (out []string) {
	for _, name := range ptr.Deref(s.Observed.Runner, v1alpha1.RunnerSummary{}).Unprivileged {
		out = append(out, fmt.Sprintf("container %q lacks the privileges that RunnerClass %q gives it, because the set "+
			"names its image: remove that image to get them", name, s.Observed.RunnerClassName))
	}
	if s.Observed.PodSecurity == v1alpha1.PodSecurityRestricted && s.Observed.ContainerMode.UsesHooks() {
		out = append(out, fmt.Sprintf("the container mode %s needs Pod Security Baseline: under Restricted, jobs do not "+
			"run as root, and the namespace may refuse the containers that the hooks add", s.Observed.ContainerMode))
	}
	return out
}

// A setting counts only if nothing else in the spec rules it out.
type setting struct {
	field string
	isSet bool
	// unused completes "has no effect", and is empty if the setting counts.
	unused string
}

func ignored(s *view.ScaleSet, pod corev1.PodSpec) (out []string) {
	for _, setting := range settings(s, pod) {
		if setting.isSet && setting.unused != "" {
			out = append(out, root+setting.field+" has no effect "+setting.unused)
		}
	}
	return out
}

func settings(s *view.ScaleSet, pod corev1.PodSpec) []setting {
	mode := ptr.Deref(s.Spec.ContainerMode, v1alpha1.ContainerMode{})
	if s.Observed.RunnerClassName != "" {
		mode.Type = cmp.Or(mode.Type, s.Observed.ContainerMode)
	}
	meta := ptr.Deref(s.Spec.ResourceMeta, v1alpha1.ResourceMeta{})
	namesAccount := pod.ServiceAccountName != "" && pod.ServiceAccountName != s.Base().RunnerSupport()
	hasWork := slices.ContainsFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == "work" })
	var (
		noDinD     = when(mode.Type != v1alpha1.ContainerModeDinD, "unless containerMode.type is DinD")
		noVolume   = when(mode.Type != v1alpha1.ContainerModeKubernetes, "unless containerMode.type is Kubernetes")
		noHooks    = when(!mode.Type.UsesHooks(), "unless containerMode.type is Kubernetes or KubernetesNoVolume")
		embedded   = when(s.Listener.Mode != v1alpha1.ListenerDedicated, "unless listener.mode is Dedicated")
		ownVolume  = when(hasWork, `while the template has a volume named "work"`)
		ownAccount = when(namesAccount, "while serviceAccountName names an account of your own")
		noRole     = cmp.Or(noHooks, ownAccount)
	)
	return []setting{
		{"containerMode.dind", ptr.Deref(mode.DinD, v1alpha1.DinD{}) != v1alpha1.DinD{}, noDinD},
		{"containerMode.workVolumeClaim", mode.WorkVolumeClaim != nil, cmp.Or(noVolume, ownVolume)},
		{"containerMode.jobPodTemplate", mode.JobPodTemplate != nil, noHooks},
		{"containerMode.extraRoleRules", len(mode.ExtraRoleRules) > 0, noRole},
		{"listener.template", shapesListener(s.Listener.Template), embedded},
		{"resourceMeta.listenerDeployment", !meta.ListenerDeployment.IsZero(), embedded},
		{"resourceMeta.listenerSecret", !meta.ListenerSecret.IsZero(), embedded},
		{"resourceMeta.listenerServiceAccount", !meta.ListenerServiceAccount.IsZero(), embedded},
		{"resourceMeta.listenerRole", !meta.ListenerRole.IsZero(), embedded},
		{"resourceMeta.listenerRoleBinding", !meta.ListenerRoleBinding.IsZero(), embedded},
		{"resourceMeta.runnerServiceAccount", !meta.RunnerServiceAccount.IsZero(), ownAccount},
		{"resourceMeta.runnerRole", !meta.RunnerRole.IsZero(), noRole},
		{"resourceMeta.runnerRoleBinding", !meta.RunnerRoleBinding.IsZero(), noRole},
	}
}

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

// shapesListener leaves out pull Secrets, which a composite passes to its listener in either mode.
func shapesListener(raw *runtime.RawExtension) bool {
	template := decode[corev1.PodTemplateSpec](raw)
	template.Spec.ImagePullSecrets = nil
	return !equality.Semantic.DeepEqual(template, corev1.PodTemplateSpec{})
}
