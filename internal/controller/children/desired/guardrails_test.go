package desired_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/config"
	"github.com/provider-gha/provider-gha/internal/controller/children/desired"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
	"github.com/provider-gha/provider-gha/internal/scaleset/class"
)

const (
	guardrails = `{maxRunners: 10, images: [ghcr.io/acme/*], priorityClasses: [ci], runtimeClasses: [gvisor],
		maxResources: {cpu: 8, memory: 16Gi, nvidia.com/gpu: 0, storage: 10Gi}}`
	// boundedClass has an image and a priority that no set could name itself.
	boundedClass = `template: {spec: {priorityClassName: high,
		containers: [{name: runner, image: admin.io/runner, resources: {limits: {cpu: 4, memory: 4Gi}}}]}}`
	window = `start: "08:00", end: "09:00"`
)

func readClass(t *testing.T, spec string) (*desired.Class, error) {
	t.Helper()
	rc := &v1alpha1.RunnerClass{}
	kubetest.Must(t, yaml.UnmarshalStrict([]byte(`{metadata: {name: large}, spec: {`+spec+`}}`), rc))
	return desired.ReadClass(rc)
}

// limited returns a set under a shared config with these limits. It has no class if that is empty.
func limited(t *testing.T, limits, class, forProvider string) desired.Input {
	t.Helper()
	in := input(t, forProvider)
	in.Config.Ref = config.RefIn("", nil)
	kubetest.Must(t, yaml.UnmarshalStrict([]byte(limits), &in.Config.Limits))
	if class != "" {
		var err error
		in.Class, err = readClass(t, class)
		kubetest.Must(t, err)
	}
	return in
}

func pod(fields string) string { return `template: {spec: {` + fields + `}}` }

func runner(fields string) string { return pod(`containers: [{name: runner, ` + fields + `}]`) }

func sidecar(fields string) string {
	return pod(`containers: [{name: runner}, {name: a, ` + fields + `}]`)
}

func jobPod(fields string) string {
	return `containerMode: {type: KubernetesNoVolume, jobPodTemplate: {spec: {` + fields + `}}}`
}

func TestNoFieldGetsRoundAGuardrail(t *testing.T) {
	const (
		evil   = `image: evil.io/x`
		cpu5   = `resources: {limits: {cpu: 5, memory: 1Gi}}`
		cpu9   = `resources: {requests: {cpu: 9}}`
		volume = `ephemeral: {volumeClaimTemplate: {spec: {resources: {requests: {storage: 6Gi}}}}}`
	)
	// Each set is refused with and without a class, for the given field and limit.
	for forProvider, want := range map[string][2]string{
		`maxRunners: 11`: {"maxRunners is 11", "maxRunners"},
		`minRunners: 11`: {"minRunners is 11", "maxRunners"},
		`maxRunners: 1, schedules: [{` + window + `, maxRunners: 11}]`:                   {"schedules[0].maxRunners", "maxRunners"},
		`schedules: [{` + window + `, maxRunners: 1}, {` + window + `, minRunners: 11}]`: {"schedules[1].minRunners", "maxRunners"},

		runner(evil):  {"template.spec.containers[0].image", "images"},
		sidecar(evil): {"template.spec.containers[1].image", "images"},
		pod(`initContainers: [{name: a, ` + evil + `}]`):                              {"template.spec.initContainers[0].image", "images"},
		pod(`volumes: [{name: a, image: {reference: evil.io/x}}]`):                    {"template.spec.volumes[0].image.reference", "images"},
		`containerMode: {type: DinD, dind: {` + evil + `}}`:                           {"containerMode.dind.image", "images"},
		`containerMode: {type: DinD}, ` + pod(`containers: [{name: dind, `+evil+`}]`): {"template.spec.containers[0].image", "images"},
		jobPod(`containers: [{name: a, ` + evil + `}]`):                               {"containerMode.jobPodTemplate.spec.containers[0].image", "images"},
		jobPod(`initContainers: [{name: a, ` + evil + `}]`):                           {"containerMode.jobPodTemplate.spec.initContainers[0].image", "images"},
		`runnerNamespace: team, listener: {mode: Dedicated, ` + pod(`containers: [{name: a, `+evil+`}]`) + `}`: {
			"listener.template.spec.containers[0].image", "images",
		},

		runner(cpu9): {"template.spec.containers[0].resources.requests.cpu brings a pod's cpu to 9", "maxResources"},
		runner(`resources: {limits: {memory: 17Gi}}`):      {"template.spec.containers[0].resources.limits.memory", "maxResources"},
		runner(`resources: {limits: {nvidia.com/gpu: 1}}`): {"template.spec.containers[0].resources.limits.nvidia.com/gpu", "maxResources"},
		pod(`containers: [{name: runner, ` + cpu5 + `}, {name: a, ` + cpu5 + `}]`): {
			"template.spec.containers[0].resources.limits.cpu brings a pod's cpu to 10", "maxResources",
		},
		pod(`containers: [{name: runner, ` + cpu5 + `}], initContainers: [{name: a, restartPolicy: Always, ` + cpu5 + `}]`): {
			"template.spec.initContainers[0].resources.limits.cpu brings a pod's cpu to 10", "maxResources",
		},
		pod(`initContainers: [{name: a, ` + cpu9 + `}]`): {"template.spec.initContainers[0].resources.requests.cpu", "maxResources"},
		pod(cpu9): {"template.spec.resources.requests.cpu", "maxResources"},
		`containerMode: {type: DinD, dind: {` + cpu9 + `}}`:                    {"containerMode.dind.resources.requests.cpu", "maxResources"},
		jobPod(`containers: [{name: $job, ` + cpu9 + `}]`):                     {"containerMode.jobPodTemplate.spec.containers[0].resources.requests.cpu", "maxResources"},
		pod(`resourceClaims: [{name: gpu}]`):                                   {"template.spec.resourceClaims[0]", "maxResources"},
		pod(`volumes: [{name: a, ` + volume + `}, {name: b, ` + volume + `}]`): {"template.spec.volumes[0].ephemeral", "maxResources"},
		`containerMode: {type: Kubernetes, workVolumeClaim: {resources: {requests: {storage: 11Gi}}}}`: {
			"containerMode.workVolumeClaim.resources.requests.storage", "maxResources",
		},

		pod(`priorityClassName: system-node-critical`):    {"template.spec.priorityClassName", "priorityClasses"},
		jobPod(`priorityClassName: system-node-critical`): {"containerMode.jobPodTemplate.spec.priorityClassName", "priorityClasses"},
		pod(`runtimeClassName: runc`):                     {"template.spec.runtimeClassName", "runtimeClasses"},
		jobPod(`runtimeClassName: runc`):                  {"containerMode.jobPodTemplate.spec.runtimeClassName", "runtimeClasses"},
	} {
		t.Run(want[0], func(t *testing.T) {
			for _, class := range []string{``, boundedClass} {
				_, err := desired.Build(limited(t, guardrails, class, forProvider))
				kubetest.Fault(t, err, v1alpha1.ReasonNotAllowed, "spec.forProvider."+want[0])
				kubetest.Fault(t, err, v1alpha1.ReasonNotAllowed, "limits."+want[1]+` of ClusterProviderConfig "default"`)
				kubetest.Fault(t, err, v1alpha1.ReasonNotAllowed, "ask that config's owner")
			}
		})
	}
}

func TestLimitsBindTheResultOfASetAndItsClass(t *testing.T) {
	const unlimited = "has no resources.limits."
	for name, tc := range map[string]struct{ limits, class, set, saying string }{
		"ClassAlone":    {guardrails, boundedClass, ``, ""},
		"NoClass":       {guardrails, ``, ``, ""},
		"ClassesValues": {guardrails, boundedClass, pod(`priorityClassName: high, containers: [{name: runner, image: admin.io/runner}]`), ""},
		"AtEveryLimit": {guardrails, boundedClass, `maxRunners: 10, ` + pod(`priorityClassName: ci, runtimeClassName: gvisor,
			containers: [{name: runner, image: ghcr.io/acme/x, resources: {requests: {cpu: 8}}}]`), ""},
		"InitsRunAlone":  {guardrails, boundedClass, pod(`initContainers: [{name: a, resources: {limits: {cpu: 8, memory: 1Gi}}}]`), ""},
		"UnusedSettings": {guardrails, ``, `containerMode: {dind: {image: evil.io/x}}`, ""},
		"ClassTooLarge":  {`maxResources: {cpu: 2}`, boundedClass, ``, "spec.forProvider.runnerClassName brings a pod's cpu to 4"},
		"MadeSmaller":    {`maxResources: {cpu: 2}`, boundedClass, runner(`resources: {limits: {cpu: 2}}`), ""},
		"Sum":            {guardrails, boundedClass, sidecar(`resources: {limits: {cpu: 5, memory: 1Gi}}`), "cpu to 9"},
		"ClassesMode":    {`containerModes: [None]`, `containerMode: {type: DinD}`, ``, "limits.containerModes"},
		"ClassesRules": {
			`{}`, `containerMode: {type: Kubernetes, extraRoleRules: [{apiGroups: [apps], resources: [deployments], verbs: [get]}]}`, ``,
			"allowedRoleRules",
		},
		"LimitOfZero":      {guardrails, boundedClass, runner(`resources: {limits: {memory: 0}}`), `container "runner" ` + unlimited + "memory"},
		"LimitRemoved":     {guardrails, boundedClass, runner(`resources: {limits: {cpu: null}}`), `container "runner" ` + unlimited + "cpu"},
		"UnlimitedSidecar": {guardrails, boundedClass, sidecar(`image: ghcr.io/acme/x`), `container "a" ` + unlimited},
		"UnlimitedDaemon":  {guardrails, boundedClass, `containerMode: {type: DinD}`, `container "dind" ` + unlimited},
		"UnboundedClass":   {guardrails, `description: any`, sidecar(`image: ghcr.io/acme/x`), ""},
		"LooserLevel": {
			`{}`, `podSecurity: Restricted`, `podSecurity: Privileged, ` + runner(`securityContext: {privileged: true}`),
			`level Restricted of RunnerClass "large"`,
		},
		"LooserByMode":   {`{}`, `podSecurity: Baseline`, `containerMode: {type: DinD}`, `level Baseline of RunnerClass "large"`},
		"LooserInJobPod": {`{}`, `podSecurity: Baseline`, jobPod(`hostPID: true`), "jobPodTemplate breaks"},
		"LooserByAnnotation": {
			`{}`, `podSecurity: Baseline`, `resourceMeta: {all: {annotations: {container.apparmor.security.beta.kubernetes.io/runner: unconfined}}}`,
			"AppArmor",
		},
		"TighterLevel": {`{}`, `containerMode: {type: DinD}`, `podSecurity: Baseline`, "level Baseline of spec.forProvider.podSecurity"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := desired.Build(limited(t, tc.limits, tc.class, tc.set))
			if tc.saying == "" {
				kubetest.Must(t, err)
			} else {
				kubetest.Fault(t, err, v1alpha1.ReasonNotAllowed, tc.saying)
			}
		})
	}
}

func TestAClaimMayNameOnlyAListedPriorityOrRuntime(t *testing.T) {
	for limit, field := range map[string]string{"priorityClasses": `priorityClassName: a`, "runtimeClasses": `runtimeClassName: a`} {
		asClaim := func(in desired.Input) desired.Input {
			in.Set.Object.SetName("linux.team.claim")
			return in
		}
		build(t, limited(t, `{}`, ``, pod(field)))
		build(t, asClaim(limited(t, limit+`: [a]`, ``, pod(field))))
		build(t, asClaim(limited(t, `{}`, pod(field), ``)))
		_, err := desired.Build(asClaim(limited(t, `{}`, ``, pod(field))))
		kubetest.Fault(t, err, v1alpha1.ReasonNotAllowed, "limits."+limit)
	}
}

func TestAClassesFaultNamesTheClassAndItsField(t *testing.T) {
	for saying, spec := range map[string]string{
		"spec.template.spec.restartPolicy":               pod(`restartPolicy: Always`),
		"spec.containerMode.type DinD breaks":            `podSecurity: Restricted, containerMode: {type: DinD}`,
		"spec.containerMode.jobPodTemplate breaks":       `podSecurity: Baseline, ` + jobPod(`hostPID: true`),
		"spec.containerMode.workVolumeClaim has a value": `containerMode: {workVolumeClaim: {accessModes: 1}}`,
		"spec.containerMode.dind.resources.limits.cpu":   `containerMode: {dind: {resources: {limits: {cpu: "1e999999999"}}}}`,
	} {
		_, err := readClass(t, spec)
		kubetest.Fault(t, err, v1alpha1.ReasonInvalidRunnerClass, `RunnerClass "large": `+saying)
	}
}

func TestTheStatusRecordsWhatRunnersAreMadeFrom(t *testing.T) {
	in := limited(t, `{}`, `containerMode: {type: Kubernetes}, `+runner(`securityContext: {runAsUser: 0}`), runner(`image: mine`))
	in.Namespace = &corev1.Namespace{}
	in.Namespace.Labels = map[string]string{"pod-security.kubernetes.io/enforce": "restricted"}
	c := build(t, in)

	var want, got v1alpha1.ScaleSetObservation
	kubetest.Must(t, yaml.UnmarshalStrict([]byte(`{
		runnerClassName: large, runnerClassRevision: `+class.Revision(in.Class.RunnerClass)+`, containerMode: Kubernetes, podSecurity: Restricted,
		runner: {
			images: [{field: "spec.forProvider.template.spec.containers[0].image", value: mine}], unprivileged: [runner],
			resources: [{name: storage, amount: 1Gi, field: spec.forProvider.runnerClassName}]}}`), &want))
	c.Profile.Record(&got, c.RunnerSet.Spec.Template)
	want.Template = got.Template
	kubetest.Equal(t, want, got)
	kubetest.Equal(t, true, strings.Contains(string(c.RunnerSet.Spec.Template.Raw), `"runAsUser":1001`))
}
