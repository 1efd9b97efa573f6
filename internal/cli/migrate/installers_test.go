package migrate_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/cli/migrate"
)

type file struct{ name, text string }

func convertFiles(o migrate.Options, files ...file) (migrate.Result, error) {
	var inputs []migrate.File
	for _, f := range files {
		inputs = append(inputs, migrate.File{Name: f.name, Content: strings.NewReader(f.text)})
	}
	return migrate.Convert(inputs, o)
}

func scaleSets(t *testing.T, result migrate.Result) (sets []*v1alpha1.ScaleSet) {
	t.Helper()
	for _, document := range documents(result) {
		if strings.Contains(document, "\nkind: ScaleSet\n") {
			set := &v1alpha1.ScaleSet{}
			must(t, yaml.Unmarshal([]byte(document), set))
			sets = append(sets, set)
		}
	}
	return sets
}

const (
	// reach is the part of a flow map that every set needs.
	reach = "githubConfigUrl: 'https://github.com/acme', githubConfigSecret: github"

	flux = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: web, namespace: flux}\nspec:\n"
	argo = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: web, namespace: argocd}\nspec:\n" +
		"  destination: {namespace: ci}\n"
	fluxChart = "  chart: {spec: {chart: gha-runner-scale-set}}\n"
	argoChart = "  source:\n    chart: gha-runner-scale-set\n    helm:\n"

	copyIt = "if the umbrella chart makes any of these, it goes with the release, so copy it: Secret github"
)

var installerCases = map[string]struct {
	options migrate.Options
	files   []file
	// sets holds "NAMESPACE/RUNS-ON MIN-MAX" for each set, and notes a part of each note.
	sets, notes []string
	// shows is a part of the manifest, and refusal one of the error.
	shows, refusal string
}{
	"Flux": {
		files: []file{{"hr.yaml", flux + fluxChart + "  values: {" + reach + ", maxRunners: 3}"}},
		sets:  []string{"flux/web 0-3"},
	},
	"FluxPutsTheTargetNamespaceInTheName": {
		files: []file{{"hr.yaml", flux + "  targetNamespace: &ns ci\n  values: {" + reach + ", runnerGroup: *ns}"}},
		sets:  []string{"ci/ci-web 0-0"}, shows: "runnerGroup: ci",
	},
	"FluxReleaseName": {
		files: []file{{"hr.yaml", flux + "  targetNamespace: ci\n  releaseName: own\n  values: {" + reach + "}"}},
		sets:  []string{"ci/own 0-0"},
	},
	"FluxValuesFrom": {
		files: []file{
			{"hr.yaml", flux + "  values: {minRunners: 2, maxRunners: 3}\n  valuesFrom:\n" +
				"  - {kind: Secret, name: cap, valuesKey: max, targetPath: maxRunners}\n  - {kind: ConfigMap, name: base}"},
			{"cm.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: base}\n" +
				"data: {values.yaml: \"{" + reach + ", minRunners: 1}\"}"},
			{"secret.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: cap, namespace: flux}\n" +
				"data: {max: " + base64.StdEncoding.EncodeToString([]byte("9")) + "}"},
		},
		sets:  []string{"flux/web 2-9"},
		notes: []string{"spec.valuesFrom[0]: the output may show these values of a Secret"},
	},
	"FluxCredentialAndPostRenderer": {
		files: []file{{"hr.yaml", flux + "  values: {githubConfigUrl: 'https://github.com/acme'}\n" +
			"  valuesFrom: [{kind: Secret, name: app, valuesKey: pat, targetPath: githubConfigSecret.github_token}]\n" +
			"  postRenderers: [{kustomize: {images: [{name: a}]}}]"}},
		sets: []string{"flux/web 0-0"},
		notes: []string{
			"spec.valuesFrom[0]: not carried over: the credential in the key pat of the Secret app",
			"spec.postRenderers: not carried over", "create the Secret web-github",
		},
	},
	"FluxLacksItsConfigMap": {
		files:   []file{{"hr.yaml", flux + fluxChart + "  valuesFrom: [{kind: ConfigMap, name: base}]"}},
		refusal: "hr.yaml: spec.valuesFrom[0]: not carried over: the values in the key values.yaml of the ConfigMap base: pass",
	},
	"FluxBesideTheController": {
		files: []file{{"all.yaml", flux + "  chart: {spec: {chart: gha-runner-scale-set-controller}}\n---\n" +
			flux + "  values: {" + reach + "}"}},
		sets: []string{"flux/web 0-0"}, notes: []string{"(document 1): not carried over: this installs ARC's controller"},
	},
	"FluxWithAPlaceholderForAName": {
		files:   []file{{"hr.yaml", flux + "  releaseName: web-${CLUSTER}\n  values: {" + reach + "}"}},
		refusal: "the release's name looks like a placeholder",
	},
	"FluxWithoutAName": {
		files:   []file{{"hr.yaml", strings.Replace(flux, "name: web, ", "", 1) + "  targetNamespace: ci\n  values: {" + reach + "}"}},
		refusal: "pass that name as --name",
	},
	"FluxInAnotherNamespace": {
		options: migrate.Options{Namespace: "ci"},
		files:   []file{{"hr.yaml", flux + "  values: {" + reach + "}"}},
		sets:    []string{"ci/web 0-0"}, notes: []string{"--namespace wins"},
	},
	"ConfigMap": {
		files: []file{{"cm.yaml", "apiVersion: v1\nkind: ConfigMap\ndata:\n  prod.yaml: \"{" + reach + ", runnerScaleSetName: a}\""}},
		sets:  []string{"/a 0-0"},
	},

	"ArgoCDParameters": {
		files: []file{{"app.yaml", argo + argoChart + "      values: \"{" + reach + ", minRunners: 1, maxRunners: 2}\"\n" +
			"      parameters:\n      - {name: maxRunners, value: '7'}\n" +
			`      - {name: 'template.metadata.annotations.example\.com/zones', value: 'a,b'}`}},
		sets: []string{"ci/web 1-7"}, shows: "example.com/zones: a,b",
	},
	"ArgoCDValuesObjectReplacesValues": {
		files: []file{{"app.yaml", argo + argoChart + "      releaseName: own\n      values: 'minRunners: 1'\n" +
			"      valuesObject: {" + reach + ", maxRunners: 2}"}},
		sets: []string{"ci/own 0-2"}, notes: []string{"helm.values: not carried over: Argo CD ignores it"},
	},
	"ArgoCDFileOfAnotherSource": {
		files: []file{
			{"repo/apps/app.yaml", argo + "  sources:\n  - {repoURL: git, ref: git}\n" +
				"  - {chart: gha-runner-scale-set, helm: {valueFiles: [$git/web/values.yaml, $git/web/prod.yaml], values: 'minRunners: 2'}}"},
			{"repo/web/values.yaml", "{" + reach + ", minRunners: 1, maxRunners: 4}"},
		},
		sets: []string{"ci/web 2-4"}, notes: []string{"valueFiles[1]: not carried over: the values in web/prod.yaml"},
	},
	"ArgoCDUmbrellaInGit": {
		files: []file{
			{"app.yaml", argo + "  source: {repoURL: git, path: charts/runners, helm: {valueFiles: [prod.yaml]}}"},
			{"charts/runners/prod.yaml", "arc: {maxRunners: 8}"},
			{"charts/runners/values.yaml", "arc: {" + reach + ", maxRunners: 1}"},
		},
		sets: []string{"ci/web 0-8"}, notes: []string{copyIt},
	},
	"ArgoCDLacksItsChart": {
		files:   []file{{"app.yaml", argo + "  source: {repoURL: git, path: charts/runners}"}},
		refusal: "the values in charts/runners/values.yaml: pass that file too",
	},
	"ArgoCDBrokenValues": {
		files:   []file{{"app.yaml", argo + argoChart + "      values: 'a: b: c'"}},
		refusal: "app.yaml: spec.source.helm.values: not valid YAML",
	},
	"ArgoCDBrokenParameter": {
		files:   []file{{"app.yaml", argo + argoChart + "      parameters: [{name: 'a[x]', value: b}]"}},
		refusal: "app.yaml: spec.source.helm.parameters[0]: Helm cannot set this",
	},
	"ApplicationSet": {
		files:   []file{{"set.yaml", "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\n"}},
		refusal: "pass the Applications that it makes",
	},
	"StrayValues": {
		files:   []file{{"hr.yaml", flux + "  values: {" + reach + "}"}, {"values.yaml", "maxRunners: 1"}},
		refusal: "values.yaml: values cannot be mixed with the scale set in hr.yaml",
	},

	"Kustomize": {
		files: []file{
			{"a/kustomization.yaml", "namespace: ci\nhelmCharts:\n- {name: gha-runner-scale-set, releaseName: web, " +
				"valuesFile: values.yaml, valuesInline: {minRunners: 2}, additionalValuesFiles: [../big.yaml]}\npatches: [{path: p}]"},
			{"a/values.yaml", "{" + reach + ", minRunners: 1, maxRunners: 3}"}, {"big.yaml", "maxRunners: 9"},
		},
		sets: []string{"ci/web 2-9"}, notes: []string{"patches: not carried over: pass the output of `kubectl kustomize"},
	},
	"KustomizeTakesNoOtherDirectorysFile": {
		files: []file{
			{"a/kustomization.yaml", "helmCharts: [{name: gha-runner-scale-set, releaseName: web, valuesFile: values.yaml}]"},
			{"b/values.yaml", "{" + reach + "}"},
		},
		refusal: "valuesFile: not carried over: the values in values.yaml",
	},
	"KustomizeWithoutCharts": {
		files:   []file{{"k.yaml", "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: [hr.yaml]"}},
		refusal: "pass the output of `kubectl kustomize`",
	},
	"Helmfile": {
		files: []file{
			{"helmfile.yaml", "releases:\n" +
				"- {name: a, namespace: ci, chart: arc/gha-runner-scale-set, values: [base.yaml, {minRunners: 1}], " +
				"set: [{name: maxRunners, value: 4}], secrets: [s.yaml]}\n" +
				"- {name: b, namespace: ci, chart: arc/gha-runner-scale-set, values: [base.yaml]}\n" +
				"- {name: c, chart: arc/gha-runner-scale-set, installed: false}"},
			{"base.yaml", "{" + reach + ", maxRunners: 2}"},
		},
		sets: []string{"ci/a 1-4", "ci/b 0-2"}, notes: []string{"installed is false", "releases[0].secrets: not carried over"},
	},
	"Fleet": {
		files: []file{{"fleet.yaml", "defaultNamespace: ci\ntargetCustomizations: [{name: prod}]\n" +
			"helm: {chart: 'oci://ghcr.io/x/gha-runner-scale-set', releaseName: web, values: {" + reach + "}}"}},
		sets: []string{"ci/web 0-0"}, notes: []string{"targetCustomizations: not carried over"},
	},
	"K3s": {
		files: []file{{"chart.yaml", "apiVersion: helm.cattle.io/v1\nkind: HelmChart\nmetadata: {name: web, namespace: kube-system}\n" +
			"spec: {targetNamespace: ci, valuesContent: \"{" + reach + "}\", set: {maxRunners: 6}}"}},
		sets: []string{"ci/web 0-6"},
	},
	"ProviderHelm": {
		files: []file{{"r.yaml", "apiVersion: helm.crossplane.io/v1beta1\nkind: Release\n" +
			"metadata: {name: x, annotations: {crossplane.io/external-name: web}}\n" +
			"spec: {forProvider: {namespace: ci, values: {" + reach + "}, " +
			"set: [{name: maxRunners, value: '6'}, {name: minRunners, valueFrom: {secretKeyRef: {name: s}}}]}}"}},
		sets: []string{"ci/web 0-6"}, notes: []string{"set[1]: not carried over"},
	},

	"UmbrellaWithSeveralSets": {
		options: migrate.Options{Name: "release"},
		files: []file{{"values.yaml", "common: &common {" + reach + "}\ngha-runner-scale-set: {<<: *common, maxRunners: 1}\n" +
			"arm: {<<: *common, enabled: true, runnerScaleSetName: arm}\nold: {<<: *common, enabled: false}\ncache: {size: 1}"}},
		sets: []string{"/arm 0-0", "/release 0-1"},
		notes: []string{
			"old: not carried over: enabled is false", "cache: not carried over", "common: not carried over",
			"this release has 2 scale sets", "arm: " + copyIt, "gha-runner-scale-set: " + copyIt,
		},
	},
	"UmbrellaWithItsChartFile": {
		files: []file{
			{"Chart.yaml", "apiVersion: v2\nname: runners\ndependencies:\n" +
				"- {name: gha-runner-scale-set, alias: arm, condition: 'unset,use.arm'}\n" +
				"- {name: gha-runner-scale-set, alias: x64, condition: use.x64}"},
			{"values.yaml", "use: {arm: false, x64: true}\narm: {" + reach + ", runnerScaleSetName: arm}\n" +
				"x64: {" + reach + ", runnerScaleSetName: x64, enabled: false}"},
		},
		sets: []string{"/x64 0-0"}, notes: []string{"arm: not carried over: its condition", "use: not carried over", copyIt},
	},
	"UmbrellaLacksADefault": {
		files:   []file{{"values.yaml", "arm: {" + reach + ", runnerScaleSetName: arm}\nx64: {runnerScaleSetName: x64}"}},
		refusal: "values.yaml: x64: githubConfigUrl is missing",
	},
}

func TestValuesInsideOtherThings(t *testing.T) {
	for name, tc := range installerCases {
		t.Run(name, func(t *testing.T) {
			result, err := convertFiles(tc.options, tc.files...)
			if tc.refusal != "" {
				if err == nil || !strings.Contains(err.Error(), tc.refusal) {
					t.Errorf("want an error with %q, got %v", tc.refusal, err)
				}
				return
			}
			must(t, err)
			var sets []string
			for _, set := range scaleSets(t, result) {
				p := set.Spec.ForProvider
				sets = append(sets, fmt.Sprintf("%s/%s %d-%d", set.Namespace, p.Name, ptr.Deref(p.MinRunners, 0), ptr.Deref(p.MaxRunners, 0)))
			}
			if diff := cmp.Diff(tc.sets, sets); diff != "" {
				t.Errorf("-want, +got:\n%s", diff)
			}
			if !strings.Contains(string(result.Manifest), tc.shows) {
				t.Errorf("want %q in:\n%s", tc.shows, result.Manifest)
			}
			wantNotes(t, result, tc.notes)
		})
	}
}

func TestCredentialsInsideOtherThingsAreNeverPrinted(t *testing.T) {
	const secret = "s3cr3tvalue"
	const url = "githubConfigUrl: 'https://github.com/acme'"
	for name, text := range map[string]string{
		"Parameter": argo + argoChart + "      valuesObject: {" + url + "}\n" +
			"      parameters: [{name: githubConfigSecret.github_token, value: " + secret + "}]",
		"BrokenParameter": argo + argoChart + "      parameters: [{name: 'a[x]', value: " + secret + "}]",
		"Secret": flux + "  valuesFrom: [{kind: Secret, name: s}]\n---\napiVersion: v1\nkind: Secret\nmetadata: {name: s}\n" +
			"stringData: {values.yaml: \"{" + url + ", githubConfigSecret: {github_token: " + secret + "}}\"}",
		"Variable": flux + "  values: {" + url + ", template: {spec: {containers: [{name: runner, env: [{name: X}]}]}}}\n" +
			"  valuesFrom: [{kind: Secret, name: s, valuesKey: x, targetPath: 'template.spec.containers[0].env[0].value'}]\n" +
			"---\napiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData: {x: " + secret + "}",
		"Umbrella": "a: {" + url + ", runnerScaleSetName: a, githubConfigSecret: {github_token: " + secret + "}}\nb: " + secret,
	} {
		result, err := convertFiles(migrate.Options{}, file{name, text})
		all := fmt.Sprint(string(result.Manifest), result.Notes, err)
		if strings.Contains(all, secret) || (err != nil) != (name == "BrokenParameter") {
			t.Errorf("%s: %s", name, all)
		}
	}
}
