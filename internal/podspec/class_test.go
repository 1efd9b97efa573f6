package podspec_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/podspec"
)

// settings reads the fields template and containerMode.
func settings(t *testing.T, fields string) podspec.Settings {
	t.Helper()
	s := parse[struct {
		Template      *runtime.RawExtension
		ContainerMode v1alpha1.ContainerMode
	}](t, "{"+fields+"}")
	return podspec.Settings{Template: s.Template, Mode: s.ContainerMode}
}

func inherit(t *testing.T, class, set string) podspec.Inherited {
	t.Helper()
	got, err := podspec.Inherit(settings(t, class), settings(t, set))
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func expectSettings(t *testing.T, want string, got podspec.Settings) {
	t.Helper()
	asText := func(s podspec.Settings) string {
		text, err := yaml.Marshal(s)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	if diff := cmp.Diff(asText(settings(t, want)), asText(got)); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}

func podWith(fields string) string { return `template: {spec: {` + fields + `}}` }

func runnerWith(fields string) string { return podWith(`containers: [{name: runner, ` + fields + `}]`) }

func TestASetsSettingsWinOverItsClasses(t *testing.T) {
	for name, tc := range map[string]struct{ class, set, want string }{
		"Neither":   {``, ``, ``},
		"ClassOnly": {runnerWith(`image: a, command: []`), ``, runnerWith(`image: a, command: []`)},
		"SetOnly":   {``, runnerWith(`image: b`), runnerWith(`image: b`)},
		"Maps": {
			`template: {metadata: {labels: {a: class, b: class}}, spec: {nodeSelector: {pool: ci}}}`,
			`template: {metadata: {labels: {b: set}}, spec: {nodeSelector: {arch: arm64}}}`,
			`template: {metadata: {labels: {a: class, b: set}}, spec: {nodeSelector: {pool: ci, arch: arm64}}}`,
		},
		"ListsWithoutKeys": {podWith(`tolerations: [{key: a}]`), podWith(`tolerations: [{key: b}]`), podWith(`tolerations: [{key: b}]`)},
		"Sidecar": {
			runnerWith(`image: a`), podWith(`containers: [{name: proxy, image: p}]`),
			podWith(`containers: [{name: proxy, image: p}, {name: runner, image: a}]`),
		},
		"Directive": {
			podWith(`containers: [{name: runner}, {name: proxy, image: p}]`), podWith(`containers: [{name: proxy, $patch: delete}]`),
			runnerWith(``),
		},
		"VariableKeepsOneSource": {
			runnerWith(`env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: k}}}, {name: B, value: b}]`),
			runnerWith(`env: [{name: A, value: a}]`), runnerWith(`env: [{name: A, value: a}, {name: B, value: b}]`),
		},
		"VolumeKeepsOneSource": {
			podWith(`volumes: [{name: v, emptyDir: {}}]`), podWith(`volumes: [{name: v, configMap: {name: c}}]`),
			podWith(`volumes: [{name: v, configMap: {name: c}}]`),
		},
		"ProbeKeepsOneHandler": {
			runnerWith(`livenessProbe: {exec: {command: [a]}}`), runnerWith(`livenessProbe: {tcpSocket: {port: 1}}`),
			runnerWith(`livenessProbe: {tcpSocket: {port: 1}}`),
		},
		"RequestGivesWayToALowerLimit": {
			runnerWith(`resources: {requests: {cpu: 4, memory: 1Gi}}`), runnerWith(`resources: {limits: {cpu: 0.5}}`),
			runnerWith(`resources: {requests: {cpu: 500m, memory: 1Gi}, limits: {cpu: 0.5}}`),
		},
		"LimitGivesWayToAHigherRequest": {
			runnerWith(`resources: {limits: {cpu: 4, memory: 1Gi}}`), runnerWith(`resources: {requests: {cpu: 8}}`),
			runnerWith(`resources: {requests: {cpu: 8}, limits: {cpu: "8", memory: 1Gi}}`),
		},
		"FieldsNewerThanOurTypes": {
			podWith(`future: {a: 1, inner: {list: [1]}}, futures: [{x: 1}]`), podWith(`future: {inner: {list: [2]}}, futures: [{x: 2}]`),
			podWith(`future: {a: 1, inner: {list: [2]}}, futures: [{x: 2}]`),
		},
		"DinD": {
			`containerMode: {type: DinD, dind: {image: d, resources: {requests: {cpu: 1}}}}`,
			`containerMode: {dind: {registryMirror: m, resources: {requests: {memory: 1Gi}}}}`,
			`containerMode: {type: DinD, dind: {image: d, registryMirror: m, resources: {requests: {cpu: 1, memory: 1Gi}}}}`,
		},
		"ModeOverTheClassesTemplate": {
			podWith(`containers: [{name: dind, image: d, resources: {requests: {cpu: 1}}}]`),
			`containerMode: {type: DinD, dind: {image: e, resources: {requests: {cpu: 2}}}}`,
			`containerMode: {type: DinD, dind: {image: e, resources: {requests: {cpu: 2}}}}, ` +
				podWith(`containers: [{name: dind, image: e, resources: {requests: {cpu: "2"}}}]`),
		},
		"NoMoreDinD": {
			`containerMode: {type: DinD}, ` + podWith(`containers: [{name: runner}, {name: dind, args: [--mtu=1400]}]`),
			`containerMode: {type: None}`, `containerMode: {type: None}, ` + runnerWith(``),
		},
		"WorkVolume": {
			`containerMode: {type: Kubernetes, workVolumeClaim: {storageClassName: fast}}, ` + podWith(`volumes: [{name: work, emptyDir: {}}]`),
			`containerMode: {workVolumeClaim: {resources: {requests: {storage: 5Gi}}}}`,
			`containerMode: {type: Kubernetes, workVolumeClaim: {storageClassName: fast, resources: {requests: {storage: 5Gi}}}}, ` +
				podWith(`volumes: []`),
		},
		"JobPods": {
			`containerMode: {type: Kubernetes, extraRoleRules: [{verbs: [get]}], jobPodTemplate: {spec: {priorityClassName: p}}}`,
			`containerMode: {jobPodTemplate: {spec: {nodeSelector: {}}}}`,
			`containerMode: {type: Kubernetes, extraRoleRules: [{verbs: [get]}], jobPodTemplate: {spec: {priorityClassName: p, nodeSelector: {}}}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := inherit(t, tc.class, tc.set)
			expectSettings(t, tc.want, got.Settings)
			expect(t, `[]`, got.Unprivileged)
		})
	}
}

func TestATemplateThatCannotBeMergedIsRefused(t *testing.T) {
	var many strings.Builder
	for i := range 1001 {
		fmt.Fprintf(&many, "{name: V%d},", i)
	}
	for saying, set := range map[string]string{
		"more than 1000 items":  runnerWith(`env: [` + many.String() + `]`),
		"merge key: name":       podWith(`containers: [{image: b}]`),
		"value of the wrong":    runnerWith(`resources: {limits: {cpu: "1e999999999"}}`),
		"unknown patch type: x": podWith(`containers: [{name: runner, $patch: x}]`),
	} {
		_, err := podspec.Inherit(settings(t, runnerWith(`image: a`)), settings(t, set))
		expectRefusal(t, err, saying)
	}
}

const privilegedClass = `template: {
	metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/runner: unconfined}},
	spec: {
		hostNetwork: true, hostPID: true, hostIPC: true, shareProcessNamespace: true, hostUsers: false,
		securityContext: {runAsUser: 0, fsGroup: 5, sysctls: [{name: a, value: b}], seccompProfile: {type: Unconfined}},
		volumes: [{name: node, hostPath: {path: /}}, {name: work, hostPath: {path: /mnt}}, {name: key, secret: {secretName: s}}],
		containers: [
			{name: runner, image: trusted, ports: [{containerPort: 1, hostPort: 1}], volumeDevices: [{name: d, devicePath: /d}],
				volumeMounts: [{name: node, mountPath: /node}, {name: key, mountPath: /key}],
				securityContext: {privileged: true, allowPrivilegeEscalation: true, runAsGroup: 0, runAsNonRoot: false,
					procMount: Unmasked, seLinuxOptions: {type: spc_t}, appArmorProfile: {type: Unconfined},
					capabilities: {add: [SYS_ADMIN], drop: [NET_RAW]}, readOnlyRootFilesystem: true}},
			{name: agent, image: agent, securityContext: {privileged: true}, volumeMounts: [{name: node, mountPath: /node}]}]}}`

func TestAnotherImageGetsNoneOfTheClassesPrivileges(t *testing.T) {
	got := inherit(t, privilegedClass, runnerWith(`image: mine`))
	expect(t, `[runner]`, got.Unprivileged)
	expectSettings(t, `template: {metadata: {annotations: {}}, spec: {
		hostUsers: false, securityContext: {fsGroup: 5},
		volumes: [{name: node, hostPath: {path: /}}, {name: work, emptyDir: {}}, {name: key, secret: {secretName: s}}],
		containers: [
			{name: runner, image: mine, ports: [{containerPort: 1}], volumeMounts: [{name: key, mountPath: /key}],
				securityContext: {capabilities: {drop: [NET_RAW]}, readOnlyRootFilesystem: true}},
			{name: agent, image: agent, securityContext: {privileged: true}, volumeMounts: [{name: node, mountPath: /node}]}]}}`,
		got.Settings)
}

func TestWhichContainersStayPrivileged(t *testing.T) {
	const (
		root = `securityContext: {privileged: true}`
		dind = `containerMode: {type: DinD}`
	)
	for name, tc := range map[string]struct{ class, set, privileged, unprivileged string }{
		"NoImage":     {privilegedClass, runnerWith(`env: [{name: A}]`), `[runner, agent]`, ``},
		"SameImage":   {privilegedClass, runnerWith(`image: trusted`), `[runner, agent]`, ``},
		"OthersImage": {privilegedClass, runnerWith(`image: agent`), `[agent]`, `[runner]`},
		"Sidecar":     {privilegedClass, podWith(`containers: [{name: runner}, {name: agent, image: mine}]`), `[runner]`, `[agent]`},
		"NamedTwice": {
			privilegedClass, podWith(`containers: [{name: runner, image: mine}, {name: runner}]`), `[agent]`, `[runner]`,
		},
		"DefaultImage":     {runnerWith(root), runnerWith(`image: mine`), ``, `[runner]`},
		"SetsOwn":          {runnerWith(root), runnerWith(`image: mine, ` + root), `[runner]`, `[runner]`},
		"RunnerBesideDinD": {dind, runnerWith(`image: mine`), `[dind]`, ``},
		"Daemon":           {dind, `containerMode: {dind: {image: mine}}`, ``, `[dind]`},
		"DaemonInTemplate": {dind, podWith(`initContainers: [{name: dind, image: mine}]`), ``, `[dind]`},
		"DaemonOverTemplate": {
			dind + `, ` + podWith(`initContainers: [{name: dind, image: d, `+root+`}]`), `containerMode: {dind: {image: mine}}`, ``, `[dind]`,
		},
		"SetsOwnMode": {dind, `containerMode: {type: DinD, dind: {image: mine}}`, `[dind]`, ``},
		"Copier": {
			dind + `, ` + podWith(`initContainers: [{name: init-dind-externals, `+root+`}]`), runnerWith(`image: mine`),
			`[dind]`, `[init-dind-externals]`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := inherit(t, tc.class, tc.set)
			pod := build(t, podspec.Runner{Template: got.Template, Mode: got.Mode}).Spec
			var privileged []string
			for _, c := range append(pod.InitContainers, pod.Containers...) {
				if context := c.SecurityContext; context != nil && context.Privileged != nil && *context.Privileged {
					privileged = append(privileged, c.Name)
				}
			}
			expect(t, tc.privileged, privileged)
			expect(t, tc.unprivileged, got.Unprivileged)
		})
	}
}

func TestAJobPodsSidecarWithAnotherImageIsUnprivileged(t *testing.T) {
	jobPod := func(sidecar string) string {
		return `containerMode: {type: Kubernetes, jobPodTemplate: {spec: {containers: [{name: agent, ` + sidecar + `}]}}}`
	}
	got := inherit(t, jobPod(`image: a, securityContext: {privileged: true}`), jobPod(`image: mine`))
	expectSettings(t, jobPod(`image: mine, securityContext: {}`), got.Settings)
}
