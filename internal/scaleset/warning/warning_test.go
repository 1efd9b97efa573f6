package warning

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/kube/kubetest"
	"github.com/provider-gha/provider-gha/internal/scaleset/view"
)

func TestAWarningNamesTheFieldThatMisleads(t *testing.T) {
	const (
		meta       = `{labels: {a: b}}`
		ownAccount = `template: {spec: {serviceAccountName: mine}}, `
		window     = `start: "08:00", end: "09:00"`
	)
	runner := func(resources string) string {
		return `template: {spec: {containers: [{name: runner, resources: ` + resources + `}]}}`
	}
	// Each case has the settings, and the field that the one warning names, if there is one.
	cases := map[string][2]string{
		"Empty":          {``, ""},
		"ListAsLabel":    {`labels: [gpu, "linux, x64"]`, "labels[1]"},
		"ListAsName":     {`name: "linux,x64"`, "name"},
		"Millibytes":     {runner(`{limits: {memory: 512m}}`), "template.spec.containers[0].resources.limits.memory"},
		"Bytes":          {runner(`{requests: {memory: 512}}`), "template.spec.containers[0].resources.requests.memory"},
		"MegaCPUs":       {runner(`{requests: {cpu: 500M}}`), "template.spec.containers[0].resources.requests.cpu"},
		"RightUnits":     {runner(`{requests: {cpu: 500m, memory: 0.1Gi, ephemeral-storage: 0}}`), ""},
		"Undecodable":    {runner(`{requests: {memory: 1e999999999}}`), ""},
		"DinDMemory":     {`containerMode: {type: DinD, dind: {resources: {limits: {memory: 1m}}}}`, "containerMode.dind.resources.limits.memory"},
		"DinDUnused":     {`containerMode: {dind: {image: docker}}`, "containerMode.dind"},
		"DinDUsed":       {`containerMode: {type: DinD, dind: {image: docker}}`, ""},
		"VolumeUnused":   {`containerMode: {type: KubernetesNoVolume, workVolumeClaim: {}}`, "containerMode.workVolumeClaim"},
		"VolumeUsed":     {`containerMode: {type: Kubernetes, workVolumeClaim: {}, jobPodTemplate: {}}`, ""},
		"VolumeShadowed": {`template: {spec: {volumes: [{name: work}]}}, containerMode: {type: Kubernetes, workVolumeClaim: {}}`, "containerMode.workVolumeClaim"},
		"NoJobPods":      {`containerMode: {type: DinD, jobPodTemplate: {}}`, "containerMode.jobPodTemplate"},
		"RulesNoRole":    {ownAccount + `containerMode: {type: Kubernetes, extraRoleRules: [{verbs: [get]}]}`, "containerMode.extraRoleRules"},
		"Embedded":       {`listener: {template: {spec: {nodeSelector: {a: b}}}}`, "listener.template"},
		"PullSecrets":    {`listener: {template: {spec: {imagePullSecrets: [{name: a}]}}}`, ""},
		"NoDeployment":   {`resourceMeta: {listener: ` + meta + `, listenerDeployment: ` + meta + `}`, "resourceMeta.listenerDeployment"},
		"Dedicated":      {`listener: {mode: Dedicated}, resourceMeta: {listenerDeployment: ` + meta + `}`, ""},
		"NoRole":         {`resourceMeta: {runnerRole: ` + meta + `}`, "resourceMeta.runnerRole"},
		"NoAccount":      {ownAccount + `resourceMeta: {runnerServiceAccount: ` + meta + `}`, "resourceMeta.runnerServiceAccount"},
		"MinimumCut":     {`maxRunners: 2, schedules: [{` + window + `, minRunners: 3}]`, "schedules[0].minRunners"},
		"MaximumRaised":  {`maxRunners: 2, schedules: [{` + window + `, minRunners: 3, maxRunners: 3}]`, ""},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			set := &v1alpha1.ScaleSet{}
			kubetest.Must(t, yaml.UnmarshalStrict([]byte("{"+tc[0]+"}"), &set.Spec.ForProvider))
			var fields []string
			for _, warning := range For(view.Of(set)) {
				fields = append(fields, strings.TrimPrefix(strings.Fields(warning)[0], root))
			}
			kubetest.Equal(t, tc[1], strings.Join(fields, " "))
		})
	}
}

func TestWarningsAreBounded(t *testing.T) {
	set := &v1alpha1.ScaleSet{}
	set.Spec.ForProvider.Labels = strings.Fields(strings.Repeat("a,b ", 100))
	kubetest.Equal(t, maxWarnings, len(For(view.Of(set))))
}

func TestWarningsKnowOfTheClassAndOfPodSecurity(t *testing.T) {
	for observed, want := range map[string]string{
		`containerMode: DinD`:                          "containerMode.dind has no effect",
		`containerMode: DinD, runnerClassName: docker`: "",
		`containerMode: DinD, runnerClassName: docker, runner: {unprivileged: [dind]}`: `container "dind" lacks the privileges`,
		`containerMode: Kubernetes, podSecurity: Restricted`:                           "needs Pod Security Baseline",
	} {
		set := &v1alpha1.ScaleSet{}
		kubetest.Must(t, yaml.UnmarshalStrict([]byte(
			`{spec: {forProvider: {containerMode: {dind: {image: a}}}}, status: {atProvider: {`+observed+`}}}`), set))
		got := strings.Join(For(view.Of(set)), "\n")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", observed, got, want)
		}
	}
}
