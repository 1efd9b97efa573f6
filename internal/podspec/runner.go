package podspec

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/fault"
	"github.com/provider-gha/provider-gha/internal/github"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
)

// RunnerContainer is the container that gets the registration.
const RunnerContainer = "runner"

const (
	templatePath = "spec.forProvider.template"

	runnerRepository     = "ghcr.io/actions/actions-runner"
	defaultRunnerImage   = runnerRepository + ":latest"
	defaultRunnerCommand = defaultHome + "/run.sh"
	defaultCAMountPath   = "/usr/local/share/ca-certificates"

	// caVolume differs from ARC's name, which hand-written templates use for a bundle of their own.
	caVolume = "gha-ca"
	caFile   = "github-server-ca.crt"

	annotationNetwork = v1alpha1.KeyPrefix + "network"
)

// Identity says which scale set a pod works for.
type Identity struct {
	// Name is the name on GitHub, and Namespace the runners'.
	Name, Namespace string
	Scope           github.Scope
}

// labels are ARC's, which network policies and dashboards select.
func (id Identity) labels(component string) map[string]string {
	name := names.LabelValue(id.Name)
	labels := map[string]string{
		"app.kubernetes.io/component":            component,
		"app.kubernetes.io/part-of":              "gha-runner-scale-set",
		"app.kubernetes.io/name":                 name,
		"app.kubernetes.io/instance":             name,
		"app.kubernetes.io/managed-by":           "provider-gha",
		"actions.github.com/scale-set-name":      name,
		"actions.github.com/scale-set-namespace": id.Namespace,
	}
	scope := map[string]string{
		"enterprise": id.Scope.Enterprise, "organization": id.Scope.Organization, "repository": id.Scope.Repository,
	}
	for key, value := range scope {
		if value != "" {
			labels["actions.github.com/"+key] = names.LabelValue(value)
		}
	}
	return labels
}

// Runner is all that shapes a runner's pod.
type Runner struct {
	Identity
	Base     names.Base
	Group    string
	Template *runtime.RawExtension
	Mode     v1alpha1.ContainerMode
	Cache    Cache
	// Protect extends the protection of busy runners to their job pods.
	Protect bool
	// Security applies to the runner's own pod. Its SecureJobPod does the same for Mode's job pod template.
	Security Security

	Network github.Network
	// NetworkDigest changes with Network, so that idle runners are replaced.
	NetworkDigest string
	CAMountPath   string
}

// A Rendered is a runner's complete pod template.
type Rendered struct {
	// Known is the part that our types can hold.
	Known corev1.PodTemplateSpec
	// JSON is all of it, for the RunnerSet.
	JSON []byte
	// Unknown are the user's settings with fields that our types lack. An API server must accept them before
	// the result is used.
	Unknown []UnknownFields
}

// Render returns the complete pod template, with any fields in the user's spec that our types lack.
func (r Runner) Render() (Rendered, error) {
	t, unknown, err := decodeTemplate(templatePath, r.Template)
	if err != nil {
		return Rendered{}, err
	}
	// HookTemplate passes the job pod's spec on as it was written.
	unknownInJobPod, err := r.unknownInJobPod()
	if err != nil {
		return Rendered{}, err
	}
	unknownInWorkVolume, err := r.unknownInWorkVolume()
	if err != nil {
		return Rendered{}, err
	}
	unknownInPod := unknown
	if !hasVolume(&t.Spec, workMount.Name) {
		unknownInPod = slices.Concat(unknown, unknownInWorkVolume)
	}

	if err := r.complete(&t); err != nil {
		// The error may only follow from a misspelt field, such as "nam" for a container's name.
		if len(unknown) > 0 {
			return Rendered{}, fault.New(v1alpha1.ReasonInvalidTemplate, "%v; see also its %v", err, unknown[0].problems[0])
		}
		return Rendered{}, err
	}
	cause := templatePath
	if r.Mode.Type == v1alpha1.ContainerModeDinD {
		cause = modePath + ".type DinD"
	}
	if err := r.Security.secure(cause, &t); err != nil {
		return Rendered{}, err
	}
	data, err := r.marshal(&t, unknownInPod)
	return Rendered{Known: t, JSON: data, Unknown: slices.Concat(unknown, unknownInJobPod, unknownInWorkVolume)}, err
}

// marshal returns a complete template as JSON, with the fields that our types could not hold put back.
func (r Runner) marshal(t *corev1.PodTemplateSpec, unknown []UnknownFields) ([]byte, error) {
	if len(unknown) == 0 {
		return json.Marshal(t)
	}
	built := toObject(t)
	for _, u := range unknown {
		written := parseObject(u.Spec)
		if r.Mode.Type == v1alpha1.ContainerModeDinD {
			written = withDinDAsSidecar(written)
		}
		keepUnknownFields(specOf(built), written)
	}
	return json.Marshal(built)
}

// Build is Render for a caller with no API server to ask. It refuses every field that our types lack.
func (r Runner) Build() (corev1.PodTemplateSpec, error) {
	rendered, err := r.Render()
	if len(rendered.Unknown) > 0 {
		return rendered.Known, rendered.Unknown[0].refusal()
	}
	return rendered.Known, err
}

// complete adds the provider's defaults, the container mode and the network to a user's template.
// Any change in its result replaces the idle runners of every set at the next upgrade: see TestBuiltTemplatesNeverChange.
func (r Runner) complete(t *corev1.PodTemplateSpec) error {
	err := completeRunner(&t.Spec)
	if err != nil {
		return err
	}
	t.Spec.ServiceAccountName = cmp.Or(t.Spec.ServiceAccountName, t.Spec.DeprecatedServiceAccount, r.Base.RunnerSupport())
	switch {
	case r.Mode.Type == v1alpha1.ContainerModeDinD:
		err = r.addDinD(&t.Spec)
	case r.Mode.Type.UsesHooks():
		err = r.addHooks(t)
	}
	if err != nil {
		return err
	}
	if err := r.addCache(&t.Spec); err != nil {
		return err
	}

	runner := find(t.Spec.Containers, RunnerContainer)
	directory := cmp.Or(r.CAMountPath, defaultCAMountPath)
	r.addNetwork(&t.Spec, runner, directory)
	if r.Network.CA != "" {
		// The user may have mounted our bundle elsewhere, or one of their own in its place.
		ours := location{volume: caVolume, path: "/" + github.KeyCA}
		bundle := path.Join(directory, caFile)
		if mountAt(runner, bundle) == nil {
			bundle = cmp.Or(ours.pathIn(runner), bundle)
		}
		addEnv(runner,
			corev1.EnvVar{Name: "NODE_EXTRA_CA_CERTS", Value: bundle},
			corev1.EnvVar{Name: "RUNNER_UPDATE_CA_CERTS", Value: "1"},
		)
	}

	addKeys(&t.Labels, r.labels("runner"))
	addKeys(&t.Labels, map[string]string{"actions-ephemeral-runner": "True"})
	addKeys(&t.Annotations, map[string]string{
		"actions.github.com/runner-scale-set-name": r.Name,
		"actions.github.com/runner-group-name":     r.Group,
		// Argo CD rates a running pod that never restarts as Progressing.
		"argocd.argoproj.io/ignore-restart-policy":   "true",
		"argocd.argoproj.io/ignore-resource-updates": "true",
	})
	if r.Network != (github.Network{}) {
		t.Annotations[annotationNetwork] = r.NetworkDigest
	}
	return nil
}

func completeRunner(pod *corev1.PodSpec) error {
	pod.RestartPolicy = cmp.Or(pod.RestartPolicy, corev1.RestartPolicyNever)
	if pod.RestartPolicy != corev1.RestartPolicyNever {
		return invalid(templatePath+".spec.restartPolicy", "is %s, but a runner's registration works only once: "+
			"remove it, and failed runners are replaced", pod.RestartPolicy)
	}
	if find(pod.Containers, RunnerContainer) == nil {
		other := slices.IndexFunc(pod.Containers, func(c corev1.Container) bool { return c.Name != dindContainer })
		if other >= 0 {
			return invalid(templatePath+".spec.containers", "has no container named %q: rename %q, or add one",
				RunnerContainer, pod.Containers[other].Name)
		}
		pod.Containers = slices.Insert(pod.Containers, 0, corev1.Container{Name: RunnerContainer})
	}
	runner := find(pod.Containers, RunnerContainer)
	runner.Image = cmp.Or(runner.Image, defaultRunnerImage)
	// An empty list, unlike an absent one, asks for the image's own entry point.
	if runner.Command == nil && len(runner.Args) == 0 {
		runner.Command = []string{defaultRunnerCommand}
	}
	return nil
}

// addNetwork gives c the proxy's variables, and the CA as a file in directory.
func (r Runner) addNetwork(pod *corev1.PodSpec, c *corev1.Container, directory string) {
	for _, key := range slices.Sorted(maps.Keys(r.Network.ProxyData())) {
		addEnv(c, fromSecret(key, r.Base.Proxy(), key))
	}
	if r.Network.CA != "" {
		addVolume(pod, caVolume, fromConfigMap(r.Base.CA()))
		addMounts(c, corev1.VolumeMount{
			Name: caVolume, MountPath: path.Join(directory, caFile), SubPath: github.KeyCA, ReadOnly: true,
		})
	}
}
