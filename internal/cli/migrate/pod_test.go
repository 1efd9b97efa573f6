package migrate_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/cli/migrate"
	"github.com/provider-gha/provider-gha/internal/podspec"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
)

// podOf returns the pod that the provider builds for a set.
func podOf(t *testing.T, set *v1alpha1.ScaleSet) corev1.PodTemplateSpec {
	t.Helper()
	p := set.Spec.ForProvider
	pod, err := podspec.Runner{
		Identity: podspec.Identity{Name: p.Name, Namespace: set.Namespace}, Base: names.For(set.Namespace, set.Name, set.Namespace),
		Template: p.Template, Mode: ptr.Deref(p.ContainerMode, v1alpha1.ContainerMode{}), Protect: true,
	}.Build()
	must(t, err)
	return pod
}

// Each way in which our pod could differ from ARC's is removed, or else printed.
func TestDifferencesFromARCsPod(t *testing.T) {
	const (
		dind       = base + "containerMode: {type: dind}\n"
		noVolume   = base + "containerMode: {type: kubernetes-novolume}\n"
		kubernetes = base + "containerMode: {type: kubernetes, kubernetesModeWorkVolumeClaim: " +
			"{accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}\n"
		ca = "githubServerTLS: {certificateFrom: {configMapKeyRef: {name: ca, key: root.pem}}, runnerMountPath: /certs}\n"

		probe, role, hook = "Docker's startup probe", "kubernetes-mode.yaml", "sets ACTIONS_RUNNER_CONTAINER_HOOK_TEMPLATE"
	)
	runner := func(fields string) string {
		return "template: {spec: {containers: [{name: runner, image: r, command: [/home/runner/run.sh], " + fields + "}]}}\n"
	}
	cases := map[string]struct {
		values string
		// pod holds YAML by field path, where "null" is absence.
		pod   map[string]string
		notes []string
	}{
		"Plain":   {values: base, pod: map[string]string{"spec.securityContext": "null", "spec.volumes": "null"}},
		"FSGroup": {values: kubernetes, pod: map[string]string{"spec.securityContext": "{}"}, notes: []string{role, hook}},
		"OwnFSGroup": {
			values: kubernetes + "template: {spec: {securityContext: {fsGroup: 7}}}",
			pod:    map[string]string{"spec.securityContext": "{fsGroup: 7}"}, notes: []string{role, hook},
		},
		"HookTemplateFromElsewhere": {
			values: noVolume + runner("envFrom: [{secretRef: {name: s}}]"), notes: []string{role, hook},
		},
		"OwnHookTemplate": {
			values: noVolume + runner("env: [{name: ACTIONS_RUNNER_CONTAINER_HOOK_TEMPLATE, value: /t.yaml}]"),
			pod:    map[string]string{"spec.containers[0].env[0].value": "/t.yaml", "spec.volumes": "null"}, notes: []string{role},
		},
		"NameLabel": {
			values: base + "runnerScaleSetName: big_linux",
			pod: map[string]string{
				"metadata.labels[actions.github.com/scale-set-name]": "big-linux", "metadata.labels[app.kubernetes.io/name]": "big_linux",
			},
		},
		"IgnoredDaemon": {
			values: dind + "template: {spec: {containers: [{name: dind, image: other}, {name: runner, image: r}]}}",
			pod: map[string]string{
				"spec.initContainers[1].image": "docker:dind", "spec.containers[0].command": "null", "spec.containers[1]": "null",
			},
			notes: []string{probe, "ARC ignored this container"},
		},
		"SocketElsewhere": {
			values: dind + runner("env: [{name: DOCKER_HOST, value: 'unix:///sock/docker.sock'}], "+
				"volumeMounts: [{name: dind-sock, mountPath: /sock, readOnly: true}]"),
			pod:   map[string]string{"spec.initContainers[1].volumeMounts[1]": "{name: dind-sock, mountPath: /var/run}"},
			notes: []string{probe},
		},
		"SocketThatARCDidNotServe": {
			values: dind + runner("env: [{name: DOCKER_HOST, value: 'unix:///var/run/other.sock'}]"),
			notes:  []string{probe, "the pod's initContainers[dind].args was"},
		},
		"WorkFolderElsewhere": {
			values: dind + runner("workingDir: /jobs"),
			notes: []string{
				probe, "containers[runner].volumeMounts[/home/runner/_work] was {", "containers[runner].volumeMounts[/jobs] was unset",
				"initContainers[dind].volumeMounts[/home/runner/_work] was {", "initContainers[dind].volumeMounts[/jobs] was unset",
			},
		},
		"SharedWorkClaim": {
			values: kubernetes + "template: {spec: {volumes: [{name: work, persistentVolumeClaim: {claimName: c}}]}}",
			notes:  []string{role, hook, "env[ACTIONS_RUNNER_CLAIM_NAME] was unset"},
		},
		"OfficialImageWithoutCommand": {
			values: base + "template: {spec: {containers: [{name: runner, image: 'ghcr.io/actions/actions-runner:2'}]}}",
			notes:  []string{`containers[runner].command was unset and is now ["/home/runner/run.sh"]`},
		},
		"OwnProxyVariable": {
			values: base + "proxy: {noProxy: [.svc]}\n" + runner("env: [{name: no_proxy, value: a}, {name: http_proxy, value: b}]"),
			notes:  []string{"this won over the runner's variable no_proxy, and now the variable wins"},
		},
		"ProxyAndCAReachTheDaemon": {
			values: dind + ca + "proxy: {http: {url: 'http://proxy:3128'}}",
			notes: []string{
				probe, "was the file /certs/root.pem and is now github-server-ca.crt", "the Docker daemon now trusts",
				"the Docker daemon now uses the proxy too, so internal registries belong in noProxy",
			},
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			result := mustConvert(t, migrate.Options{}, tc.values)
			var pod map[string]any
			data, err := json.Marshal(podOf(t, scaleSets(t, result)[0]))
			must(t, err)
			must(t, json.Unmarshal(data, &pod))
			for path, text := range tc.pod {
				var want any
				must(t, yaml.Unmarshal([]byte(text), &want))
				got, _ := fieldpath.Pave(pod).GetValue(path) // Absence is a value here.
				if diff := cmp.Diff(want, got); diff != "" {
					t.Errorf("%s: -want, +got:\n%s", path, diff)
				}
			}
			wantNotes(t, result, tc.notes)
		})
	}
}

func TestBothNamesOfTheAccountArePrinted(t *testing.T) {
	for values, was := range map[string]string{
		base + "runnerScaleSetName: big_linux":              "big-linux-gha-rs-no-permission",
		base + "containerMode: {type: kubernetes-novolume}": "linux-gha-rs-kube-mode",
	} {
		result := mustConvert(t, migrate.Options{Namespace: "ci"}, values)
		want := "was " + was + " and is now " + podOf(t, scaleSets(t, result)[0]).Spec.ServiceAccountName + ";"
		if !slices.ContainsFunc(result.Notes, func(note string) bool { return strings.Contains(note, want) }) {
			t.Errorf("want %q in %q", want, result.Notes)
		}
	}
	own := mustConvert(t, migrate.Options{}, base+"template: {spec: {serviceAccountName: mine}}")
	if own.Notes != nil {
		t.Errorf("the user's own account keeps its name, but got %q", own.Notes)
	}
}

func TestObjectsOfTheRelease(t *testing.T) {
	result := mustConvert(t, migrate.Options{}, readFile(t, "testdata/helm-manifest.yaml"))
	p := scaleSets(t, result)[0].Spec.ForProvider
	want := v1alpha1.Metadata{Annotations: map[string]string{"iam.gke.io/gcp-service-account": "ci@example.com"}}
	if diff := cmp.Diff(want, p.ResourceMeta.RunnerServiceAccount); diff != "" {
		t.Errorf("the account's metadata: -want, +got:\n%s", diff)
	}
	rules := p.ContainerMode.ExtraRoleRules
	if len(rules) != 1 || rules[0].Resources[0] != "configmaps" {
		t.Errorf("want only the added rule, got %v", rules)
	}
	wantNotes(t, result, []string{
		`"RoleBinding" is no AutoscalingRunnerSet`, "the Secret registry goes with the release",
		"kubernetes-mode.yaml once", "add the output's extraRoleRules",
		"volumes[0].configMap.name: the ConfigMap job-pods goes with the release",
	})
}
