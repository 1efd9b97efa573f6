package migrate_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/provider-gha/provider-gha/internal/cli/migrate"
)

var update = flag.Bool("update", false, "rewrite testdata/want")

const base = "githubConfigUrl: https://github.com/acme\ngithubConfigSecret: github\nrunnerScaleSetName: linux\n"

// convert names the files 1.yaml, 2.yaml and so on.
func convert(o migrate.Options, contents ...string) (migrate.Result, error) {
	var files []migrate.File
	for i, content := range contents {
		files = append(files, migrate.File{Name: fmt.Sprintf("%d.yaml", i+1), Content: strings.NewReader(content)})
	}
	return migrate.Convert(files, o)
}

func mustConvert(t testing.TB, o migrate.Options, contents ...string) migrate.Result {
	t.Helper()
	result, err := convert(o, contents...)
	must(t, err)
	return result
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func samples(t testing.TB) []string {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.yaml")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	return paths
}

func documents(r migrate.Result) []string { return strings.Split(string(r.Manifest), "\n---\n")[1:] }

// wantNotes requires one note with each part, in order. It leaves out the one about the account, which nearly all have.
func wantNotes(t *testing.T, result migrate.Result, parts []string) {
	t.Helper()
	notes := slices.DeleteFunc(slices.Clone(result.Notes), func(note string) bool {
		return strings.Contains(note, "the runners' service account was")
	})
	if len(notes) != len(parts) {
		t.Fatalf("want %d notes, got:\n%s", len(parts), strings.Join(notes, "\n"))
	}
	for i, part := range parts {
		if !strings.Contains(notes[i], part) {
			t.Errorf("note %q lacks %q", notes[i], part)
		}
	}
}

func TestSamples(t *testing.T) {
	for _, path := range samples(t) {
		name := filepath.Base(path)
		t.Run(name, func(t *testing.T) {
			result, err := migrate.Convert(
				[]migrate.File{{Name: name, Content: strings.NewReader(readFile(t, path))}}, migrate.Options{},
			)
			must(t, err)
			stem := filepath.Join("testdata", "want", strings.TrimSuffix(name, ".yaml"))
			notes := strings.Join(append(result.Notes, ""), "\n")
			for file, got := range map[string]string{stem + ".yaml": string(result.Manifest), stem + ".txt": notes} {
				if *update {
					must(t, os.WriteFile(file, []byte(got), 0o644))
				}
				if diff := cmp.Diff(readFile(t, file), got); diff != "" {
					t.Errorf("%s: -want, +got:\n%s", file, diff)
				}
			}
		})
	}
}

// Each value must show in the output or be named in a note.
func TestNothingIsDroppedSilently(t *testing.T) {
	input := readFile(t, "testdata/every-value.yaml")
	whole := mustConvert(t, migrate.Options{}, input)
	var values map[string]any
	must(t, yaml.Unmarshal([]byte(input), &values))

	var dropped []string
	for _, note := range whole.Notes {
		if m := regexp.MustCompile(`^\S+ (\S+): not carried over`).FindStringSubmatch(note); m != nil && m[1] != "listenerMetrics" {
			dropped = append(dropped, m[1])
		}
	}
	paths := leaves("", values)
	if len(paths) < 70 {
		t.Fatalf("found only %d values", len(paths))
	}
next:
	for _, path := range paths {
		for _, prefix := range dropped {
			if strings.HasPrefix(path, prefix) {
				continue next
			}
		}
		var changed map[string]any
		must(t, yaml.Unmarshal([]byte(input), &changed))
		must(t, fieldpath.Pave(changed).DeleteField(path))
		data, err := yaml.Marshal(changed)
		must(t, err)
		without, err := convert(migrate.Options{}, string(data))
		if err == nil && string(without.Manifest) == string(whole.Manifest) {
			t.Errorf("%s has no effect and no note", path)
		}
	}
}

func leaves(path string, v any) []string {
	var paths []string
	switch v := v.(type) {
	case map[string]any:
		for key, child := range v {
			step := "." + key
			if strings.Contains(key, ".") {
				step = "[" + key + "]"
			}
			paths = append(paths, leaves(path+step, child)...)
		}
	case []any:
		for i, child := range v {
			paths = append(paths, leaves(fmt.Sprintf("%s[%d]", path, i), child)...)
		}
	default:
		paths = []string{strings.TrimPrefix(path, ".")}
	}
	return paths
}

func TestSettings(t *testing.T) {
	const (
		params = "set.spec.forProvider."
		runner = params + "template.spec.containers[0]."
		arc    = "apiVersion: actions.github.com/v1alpha1\nkind: AutoscalingRunnerSet\n" +
			"spec:\n  githubConfigUrl: https://github.com/acme\n  githubConfigSecret: github\n"
	)
	cases := map[string]struct {
		reason  string
		options migrate.Options
		files   []string
		// want holds YAML by field path, where "null" is absence. notes holds a part of each note.
		want  map[string]string
		notes []string
	}{
		"LaterFilesWin": {
			reason: "As in Helm, maps merge, lists replace and null removes.",
			files: []string{
				base + "minRunners: 1\nmaxRunners: 5\nscaleSetLabels: [a, b]\ntemplate: {spec: {nodeSelector: {x: '1', z: '2'}}}",
				"minRunners: null\nmaxRunners: 0\nscaleSetLabels: [c]\ntemplate: {spec: {nodeSelector: {z: null, w: '3'}}}",
			},
			want: map[string]string{
				params + "minRunners": "null", params + "maxRunners": "0", params + "labels": "[c]",
				params + "template.spec.nodeSelector": "{x: '1', w: '3'}",
			},
		},
		"ReleaseName": {
			reason:  "Without runnerScaleSetName, --name is also what workflows ask for.",
			options: migrate.Options{Name: "release", Namespace: "ci"},
			files:   []string{base, "runnerScaleSetName: ''"},
			want: map[string]string{
				"set.metadata": "{name: release, namespace: ci}", "config.metadata": "{name: release, namespace: ci}",
				params + "name": "release",
			},
		},
		"NameKeepsRunsOn": {
			reason:  "--name must not change what workflows ask for.",
			options: migrate.Options{Name: "other"},
			files:   []string{base},
			want: map[string]string{
				"set.metadata.name": "other", "set.spec.providerConfigRef.name": "other", params + "name": "linux",
			},
		},
		"AccentedName": {
			files: []string{base, "runnerScaleSetName: Café_Große 2"},
			want:  map[string]string{"set.metadata.name": "cafe-gro-e-2", params + "name": "Café_Große 2"},
		},
		"LongName": {
			files: []string{base, "runnerScaleSetName: " + strings.Repeat("a", 200)},
			want:  map[string]string{"set.metadata.name": strings.Repeat("a", 54) + "-HASH"},
		},
		"OtherNamespace": {
			options: migrate.Options{Namespace: "ci"},
			files:   []string{base + "namespaceOverride: arc"},
			want:    map[string]string{"set.metadata.namespace": "ci"},
			notes:   []string{"1.yaml: namespaceOverride: not carried over: --namespace wins"},
		},
		"PlainHTTP": {
			files: []string{base, "githubConfigUrl: http://GHES:8080/Acme/web.git"},
			want:  map[string]string{"config.spec.url": "http://ghes:8080/Acme/web", "config.spec.allowHTTP": "true"},
			notes: []string{"1.yaml, 2.yaml: githubConfigUrl: http:// sends"},
		},
		"NoCredential": {
			files: []string{base, "githubConfigSecret: {github_token: ''}"},
			want:  map[string]string{"config.spec.credentials.secretRef.name": "linux-github"},
			notes: []string{"create the Secret linux-github"},
		},
		"VaultEntry": {
			files: []string{base, "githubConfigSecret: GitHub-App\nkeyVault: {type: azure_key_vault}"},
			want:  map[string]string{"config.spec.credentials.secretRef.name": "github-app"},
			notes: []string{"docs/external-secrets.md"},
		},
		"LooseProxy": {
			files: []string{
				base + "proxy: {http: {url: 'proxy:3128/'}, https: {url: 'socks5://proxy:1080'}, noProxy: 'a, b,'}",
			},
			want:  map[string]string{"config.spec.proxy": "{http: {url: 'http://proxy:3128'}, noProxy: [a, b]}"},
			notes: []string{"proxy.https: not carried over: only http", "proxy.noProxy: ARC's chart ignored this"},
		},
		"UnmountedCA": {
			files: []string{base + "githubServerTLS: {certificateFrom: {configMapKeyRef: {name: ca, key: ca.crt}}}"},
			want:  map[string]string{"config.spec.caBundle": "{configMapKeyRef: {name: ca, key: ca.crt}}"},
			notes: []string{"they now get it"},
		},
		"NamedCAFile": {
			reason: "The provider gives the file another name, and the template relies on ARC's.",
			files: []string{base + "githubServerTLS: {certificateFrom: {configMapKeyRef: {name: ca, key: root.pem}}, " +
				"runnerMountPath: /certs/}\n" +
				"template: {spec: {containers: [{name: runner, env: [{name: GIT_SSL_CAINFO, value: /certs/root.pem}]}]}}"},
			want: map[string]string{
				runner + "volumeMounts":          "[{name: github-server-tls-cert, mountPath: /certs/root.pem, subPath: root.pem}]",
				params + "template.spec.volumes": "[{name: github-server-tls-cert, configMap: {name: ca, items: [{key: root.pem, path: root.pem}]}}]",
			},
		},
		"WhatTheProviderRefuses": {
			files: []string{
				base + "template: {metadata: {name: pod}, spec: {restartPolicy: OnFailure, hostname: h}}\n" +
					"listenerTemplate: {spec: {serviceAccountName: mine, hostname: h}}",
			},
			want: map[string]string{
				params + "template.spec": "{hostname: h}", params + "template.metadata.name": "null",
				params + "listener": "{mode: Dedicated, template: {spec: {hostname: h}}}",
			},
			notes: []string{
				"the listener is Dedicated", "serviceAccountName: not carried",
				"template.metadata.name: not carried", "template.spec.restartPolicy: not carried",
			},
		},
		"UnknownKeys": {
			files: []string{
				base + "maxrunners: 5\nproxy:\n  noproxy: [a]\ntemplate:\n  spec:\n    nodeselector: {a: b}\n    hostname: h",
			},
			want: map[string]string{params + "maxRunners": "null", params + "template": "{spec: {hostname: h}}"},
			notes: []string{
				"1.yaml: maxrunners: not carried", "1.yaml: proxy.noproxy: not carried",
				"1.yaml: template.spec.nodeselector: not carried",
			},
		},
		"InvisibleCharacter": {
			reason: "Files that were joined with cat keep their byte order marks.",
			files:  []string{base + "\uFEFFmaxRunners: 5"},
			notes:  []string{`"\ufeffmaxRunners": not carried`},
		},
		"UnknownNames": {
			files: []string{
				base + "resourceMeta: {runer: {labels: {a: b}}}\nlistenerMetrics: {gauges: {up: {labels: [a]}}}\na.b: c",
			},
			notes: []string{
				"a.b: not carried", "leaving metrics out", "gauges.up: not carried", "resourceMeta.runer: not carried",
			},
		},
		"MergeBelowKey": {
			reason: "Unlike YAML's specification, Helm lets << override the keys above it, and that is what ARC ran with.",
			files:  []string{base + "maxRunners: 5\n<<: [{maxRunners: 1}, {maxRunners: 2, minRunners: 1}]\nminRunners: 0"},
			want:   map[string]string{params + "maxRunners": "1", params + "minRunners": "0"},
		},
		"UnquotedValues": {
			reason: "The chart quotes these itself.",
			files:  []string{base + "runnerGroup: 2024\nlabels: {cost-centre: 4711, spot: true}"},
			want: map[string]string{
				params + "runnerGroup": "'2024'", "set.metadata.labels": "{cost-centre: '4711', spot: 'true'}",
			},
		},
		"EmptyButMeaningful": {
			files: []string{
				base + "template: {spec: {automountServiceAccountToken: false, volumes: [{name: v, emptyDir: {}}]}}",
			},
			want: map[string]string{
				params + "template": "{spec: {automountServiceAccountToken: false, volumes: [{name: v, emptyDir: {}}]}}",
			},
		},
		"TypedList": {
			files: []string{
				"kind: AutoscalingRunnerSetList\nitems: [{metadata: {name: x}, spec: {githubConfigUrl: 'https://github.com/acme'}}]",
			},
			want:  map[string]string{"set.metadata.name": "x"},
			notes: []string{"1.yaml: items[0].spec.githubConfigSecret: no credential is given"},
		},
		"UnknownMode": {
			reason: "ARC took it for no mode, and a privileged sidecar must not appear by surprise.",
			files:  []string{base + "containerMode: {type: DinD, kubernetesModeWorkVolumeClaim: {storageClassName: x}}"},
			want:   map[string]string{params + "containerMode": "null"},
			notes:  []string{"kubernetesModeWorkVolumeClaim: not carried", "containerMode.type: not carried"},
		},
		"OwnDinD": {
			files: []string{base + "containerMode: {type: dind}\ntemplate: {spec: {containers: [{name: dind, image: d}]}}"},
			want:  map[string]string{params + "template": "null"},
			notes: []string{"startup probe", "containers[0]: not carried over: ARC ignored this container"},
		},
		"QuotedCount": {
			reason: "The chart takes only a number for a count, so ARC ran without this cap.",
			files:  []string{base + `maxRunners: "5"`},
			want:   map[string]string{params + "maxRunners": "5"},
			notes:  []string{"maxRunners: ARC's chart ignored this because it is text, and it now takes effect"},
		},
		"AnotherRelease": {
			reason: "Two releases' files merge into one set, which their owner may not expect.",
			files:  []string{base, strings.Replace(base, "linux", "gpu", 1)},
			want:   map[string]string{params + "name": "gpu"},
			notes:  []string{"2.yaml: these values override those before them"},
		},
		"SetBesideTheValues": {
			files: []string{base + "gpu: {runnerScaleSetName: gpu}"},
			notes: []string{"gpu: not carried over", "gpu: this looks like a second scale set"},
		},
		"Placeholders": {
			reason: "A script's variables and a credential's placeholder never reach the output as something else.",
			files: []string{base, "runnerGroup: $GROUP\ngithubConfigSecret: {github_token: '${TOKEN}'}\n" +
				"template: {spec: {containers: [{name: runner, image: 'r:${TAG}', args: ['echo ${HOME}']}]}}"},
			notes: []string{
				"githubConfigSecret: not carried over", "runnerGroup: looks like a placeholder",
				"containers[0].image: looks like a placeholder",
			},
		},
		"CutOver": {
			options: migrate.Options{CutOver: true},
			files:   []string{base + "scaleSetLabels: [x64]"},
			want: map[string]string{
				"set.metadata.name": "linux", params + "name": "linux-cutover", params + "labels": "[x64, linux]",
				params + "template.metadata.labels[actions.github.com/scale-set-name]": "linux",
			},
		},
		"OwnServiceAccount": {
			files: []string{
				base + "containerMode: {type: kubernetes-novolume, kubernetesModeAdditionalRoleRules: [{verbs: [get]}]}\n" +
					"template: {spec: {serviceAccountName: mine}}",
			},
			want: map[string]string{
				params + "containerMode":                    "{type: KubernetesNoVolume}",
				params + "template.spec.serviceAccountName": "mine",
			},
			notes: []string{"kubernetesModeAdditionalRoleRules: not carried", "HOOK_TEMPLATE"},
		},
		"EarlierChart": {
			files: []string{
				base + "containerMode: {type: kubernetes, kubernetesModeServiceAccount: {annotations: {role: ci}}}",
			},
			want:  map[string]string{params + "resourceMeta": "{runnerServiceAccount: {annotations: {role: ci}}}"},
			notes: []string{"kubernetes-mode.yaml", "HOOK_TEMPLATE", "the pod's volumes[work] was"},
		},
		"EntryPoint": {
			files: []string{base + "template: {spec: {containers: [{name: runner, image: mine}]}}"},
			want:  map[string]string{runner + "image": "mine", runner + "command": "[]"},
		},
		"TrackingLabel": {
			reason: "On a pod, Argo CD's label would have it pruned.",
			files: []string{
				base + "labels: {argocd.argoproj.io/instance: app, team: a}\ntemplate: {metadata: {labels: {team: b}}}",
			},
			want:  map[string]string{"set.metadata.labels": "{team: a}", params + "template.metadata.labels": "{team: b}"},
			notes: []string{`labels["argocd.argoproj.io/instance"]: not carried`},
		},
		"TextStaysText": {
			files: []string{
				base + `template: {spec: {containers: [{name: runner, args: ["1.10", "on", "0755", 2001-01-01, "", "a\x7f: #b"]}]}}`,
			},
			want: map[string]string{runner + "args": `["1.10", "on", "0755", "2001-01-01", "", "a\x7f: #b"]`},
		},
		"RenderedChart": {
			reason: "What `helm get manifest` prints has other objects beside the set.",
			files: []string{"apiVersion: v1\nkind: Secret\ndata: {github_token: eA==}\n---\n" + arc +
				"  template: {spec: {serviceAccountName: x-gha-rs-kube-mode}}\n" +
				"metadata: {name: x, labels: {app.kubernetes.io/name: mine}}"},
			want: map[string]string{params + "containerMode.type": "KubernetesNoVolume", params + "template": "null"},
			notes: []string{
				`"Secret" is no AutoscalingRunnerSet`, "app.kubernetes.io/name",
				"env[ACTIONS_RUNNER_CONTAINER_HOOKS] was unset", "env[ACTIONS_RUNNER_IMAGE] was unset",
				"env[ACTIONS_RUNNER_POD_NAME] was unset", "env[ACTIONS_RUNNER_REQUIRE_JOB_CONTAINER] was unset", "HOOK_TEMPLATE",
				"any annotations on the ServiceAccount", "kubernetes-mode.yaml", "any rules added to the Role",
			},
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			result := mustConvert(t, tc.options, tc.files...)
			objects := map[string]any{}
			for i, key := range []string{"config", "set"} {
				var object map[string]any
				document := regexp.MustCompile(`(a{54})-[a-z2-7]{8}`).ReplaceAllString(documents(result)[i], "$1-HASH")
				must(t, yaml.Unmarshal([]byte(document), &object))
				objects[key] = object
			}
			for path, text := range tc.want {
				var want any
				must(t, yaml.Unmarshal([]byte(text), &want))
				got, _ := fieldpath.Pave(objects).GetValue(path) // Absence is a value here.
				if diff := cmp.Diff(want, got); diff != "" {
					t.Errorf("%s\n%s: -want, +got:\n%s", tc.reason, path, diff)
				}
			}
			wantNotes(t, result, tc.notes)
		})
	}
}

func TestCredentialsAreNeverPrinted(t *testing.T) {
	const secret = "s3cr3tvalue"
	env := func(variable string) string {
		return "template: {spec: {containers: [{name: runner, env: [" + variable + "]}]}}"
	}
	cases := map[string]struct{ input, want string }{
		"Token": {"githubConfigSecret: {github_token: " + secret + "}", "name: linux-github"},
		"AliasedToken": {
			"githubConfigSecret: {github_token: &t " + secret + "}\n" + env("{name: X, value: *t}"), "name: linux-env",
		},
		"TokenAsName":   {"githubConfigSecret: ghp_" + secret, "looks like a credential"},
		"StrayToken":    {"github_token: " + secret, "github_token: not carried over"},
		"TokenAsKey":    {"ghp_" + secret + ": x", "REDACTED: not carried over"},
		"TokenAsAlias":  {"githubConfigSecret: {github_token: *" + secret + "}", "2.yaml: not valid YAML: unknown anchor"},
		"TokenInAKey":   {"a: {{b: " + secret + "}}", "invalid map key"},
		"TokenWithATag": {"a: !!int " + secret, "cannot decode"},
		"PastedKey":     {"-----BEGIN PRIVATE KEY----- " + secret, "document separator"},
		"TokenInARule": {
			"containerMode: {type: kubernetes, kubernetesModeAdditionalRoleRules: [{verbs: [ghp_" + secret + "]}]}",
			"holds a credential",
		},
		"UserInURL":     {"githubConfigUrl: https://" + secret + "@github.com/acme", "must look like"},
		"ProxyPassword": {"proxy: {https: {url: 'http://me:a/b@" + secret + "@proxy:3128'}}", "url: http://proxy:3128"},
		"Variable":      {env("{name: NPM_TOKEN, value: " + secret + "}"), "key: NPM_TOKEN"},
		"ProxyVariable": {env("{name: https_proxy, value: 'http://me:" + secret + "@proxy'}"), "key: https_proxy"},
		"Argument": {
			"template: {spec: {containers: [{name: runner, args: [--token=ghp_" + secret + "]}]}}", "--token=REDACTED",
		},
		"Annotation": {
			`annotations: {key: "-----BEGIN PRIVATE KEY-----\n` + secret + `\n-----END PRIVATE KEY-----"}`,
			"key: REDACTED",
		},
		"Listener": {
			"listenerTemplate: {spec: {containers: [{name: side, env: [{name: PASSWORD, value: " + secret + "}]}]}}",
			"key: PASSWORD",
		},
		"WrongType": {"maxRunners: " + secret, "must be a whole number"},
		"NoCredential": {
			env("{name: USE_TOKEN, value: 'true'}, {name: P, value: 'http://$(U):$(PASS)@proxy'}"),
			"http://$(U):$(PASS)@proxy",
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			result, err := convert(migrate.Options{}, base, tc.input)
			all := fmt.Sprint(string(result.Manifest), result.Notes, err)
			if strings.Contains(all, secret) || !strings.Contains(all, tc.want) {
				t.Errorf("want %q and no credential, got:\n%s", tc.want, all)
			}
		})
	}
}
