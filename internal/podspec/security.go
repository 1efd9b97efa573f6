package podspec

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	psa "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
)

const (
	// runnerUID is the official image's user. The image gives it by name, which the kubelet cannot tell from root.
	runnerUID = 1001
	// annotationUIDRange is on each namespace of OpenShift, which refuses a user outside that range.
	annotationUIDRange = "openshift.io/sa.scc.uid-range"
)

var standards = sync.OnceValue(func() policy.Evaluator {
	evaluator, _ := policy.NewEvaluator(policy.DefaultChecks(), nil) // Kubernetes' own checks are valid.
	return evaluator
})

// Security is the Pod Security that a runner's pods must meet. The zero value asks for nothing.
type Security struct {
	// Required is the level of the set or its class, and Source says which. A pod that breaks it is refused.
	Required v1alpha1.PodSecurityLevel
	Source   string
	// Namespace is the runners' namespace, or nil. The API server enforces its level, since it may have exemptions.
	Namespace *corev1.Namespace
}

// Level returns the stricter of the required level and the namespace's, or "" if neither asks for anything.
func (s Security) Level() v1alpha1.PodSecurityLevel {
	if s.Namespace == nil {
		return Stricter(s.Required, "")
	}
	enforced := map[string]v1alpha1.PodSecurityLevel{
		string(psa.LevelBaseline):   v1alpha1.PodSecurityBaseline,
		string(psa.LevelRestricted): v1alpha1.PodSecurityRestricted,
	}
	return Stricter(s.Required, enforced[s.Namespace.Labels[psa.EnforceLevelLabel]])
}

// Stricter returns the stricter of two levels, or "" if both allow everything.
func Stricter(a, b v1alpha1.PodSecurityLevel) v1alpha1.PodSecurityLevel {
	for _, level := range []v1alpha1.PodSecurityLevel{v1alpha1.PodSecurityRestricted, v1alpha1.PodSecurityBaseline} {
		if a == level || b == level {
			return level
		}
	}
	return ""
}

// secure fills in what Restricted needs and t leaves out, and refuses a pod that still breaks the required level.
// A pod that meets the level as it was written stays as it is, and so does one that cannot be made to meet it.
func (s Security) secure(path string, t *corev1.PodTemplateSpec) error {
	const restricted = v1alpha1.PodSecurityRestricted
	candidate := t
	if s.Level() == restricted && violations(restricted, t) != "" {
		candidate = t.DeepCopy()
		s.restrict(&candidate.Spec)
		if violations(restricted, candidate) == "" {
			*t = *candidate
		}
	}
	if broken := violations(s.Required, candidate); broken != "" {
		return fault.New(v1alpha1.ReasonNotAllowed, "%s breaks the Pod Security level %s of %s: %.600s. "+
			"Remove those settings, or ask for a looser level there", path, s.Required, s.Source, broken)
	}
	return nil
}

// violations returns how t breaks a level, in the API server's words, or "".
func violations(level v1alpha1.PodSecurityLevel, t *corev1.PodTemplateSpec) string {
	if level == "" {
		return ""
	}
	standard := psa.LevelVersion{Level: psa.Level(strings.ToLower(string(level))), Version: psa.LatestVersion()}
	result := policy.AggregateCheckResults(standards().EvaluatePod(standard, &t.ObjectMeta, &t.Spec))
	return result.ForbiddenDetail()
}

func (s Security) restrict(pod *corev1.PodSpec) {
	pod.SecurityContext = cmp.Or(pod.SecurityContext, &corev1.PodSecurityContext{})
	context := pod.SecurityContext
	context.RunAsNonRoot = cmp.Or(context.RunAsNonRoot, new(true))
	if pod.OS != nil && pod.OS.Name == corev1.Windows {
		return // The API server refuses the other fields for Windows.
	}
	context.SeccompProfile = cmp.Or(context.SeccompProfile, &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault})
	if s.Namespace == nil || s.Namespace.Annotations[annotationUIDRange] == "" {
		context.RunAsUser = cmp.Or(context.RunAsUser, new(int64(runnerUID)))
	}
	for _, containers := range [][]corev1.Container{pod.InitContainers, pod.Containers} {
		for i := range containers {
			restrictContainer(&containers[i])
		}
	}
}

func restrictContainer(c *corev1.Container) {
	c.SecurityContext = cmp.Or(c.SecurityContext, &corev1.SecurityContext{})
	context := c.SecurityContext
	context.AllowPrivilegeEscalation = cmp.Or(context.AllowPrivilegeEscalation, new(false))
	context.Capabilities = cmp.Or(context.Capabilities, &corev1.Capabilities{})
	if !slices.Contains(context.Capabilities.Drop, "ALL") {
		context.Capabilities.Drop = append(context.Capabilities.Drop, "ALL")
	}
}

// SecureJobPod returns a job pod template, which may be nil, with the security contexts that the level needs.
// The hooks add containers of their own, such as a workflow's services, which no template can reach.
func (s Security) SecureJobPod(raw *runtime.RawExtension) (*runtime.RawExtension, error) {
	t, _, err := decodeTemplate(jobPodPath, raw)
	if err != nil {
		return nil, err
	}
	addJobContainer(&t.Spec)
	meetsLevel := violations(s.Level(), &t) == ""
	if err := s.secure(jobPodPath, &t); err != nil || meetsLevel || violations(s.Level(), &t) != "" {
		return raw, err
	}
	// The hooks copy every key that they find, even an empty one, so only the contexts are added to what was written.
	type container struct {
		Name            string                  `json:"name"`
		SecurityContext *corev1.SecurityContext `json:"securityContext,omitempty"`
	}
	var patch struct {
		Spec struct {
			SecurityContext *corev1.PodSecurityContext `json:"securityContext"`
			InitContainers  []container                `json:"initContainers,omitempty"`
			Containers      []container                `json:"containers"`
		} `json:"spec"`
	}
	patch.Spec.SecurityContext = t.Spec.SecurityContext
	for _, c := range t.Spec.InitContainers {
		patch.Spec.InitContainers = append(patch.Spec.InitContainers, container{c.Name, c.SecurityContext})
	}
	for _, c := range t.Spec.Containers {
		patch.Spec.Containers = append(patch.Spec.Containers, container{c.Name, c.SecurityContext})
	}
	data, _ := json.Marshal(patch) // These types always marshal.
	return overlayTemplate(jobPodPath, parseTemplate(raw), &runtime.RawExtension{Raw: data})
}
