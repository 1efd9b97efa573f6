package migrate_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/cli/migrate"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = base + `# Café
maxRunners: 5
template:
  spec:
    hostNetwork: true
    securityContext: {runAsUser: 1001}
    containers:
      - name: runner
        args:
          - |
            one
            two
        resources: {requests: {cpu: 2}, limits: {cpu: 2}}
`
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	must(t, err)
	utf16BE, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String("---\r\n" + clean + "---\r\n")
	must(t, err)
	asJSON, err := yaml.YAMLToJSON([]byte(clean))
	must(t, err)
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }

	want := mustConvert(t, migrate.Options{}, clean)
	for name, input := range map[string]string{
		"BOM":            "\uFEFF" + clean,
		"CRLF":           replace("\n", "\r\n"),
		"CR":             replace("\n", "\r"),
		"UTF16":          utf16,
		"UTF16BigEndian": utf16BE,
		"JSON":           string(asJSON),
		"Quoted":         replace("cpu: 2", `cpu: "2"`),
		"OtherSpelling":  replace(": 5", ": 5.0", "1001", "1.001e+03", "true", "Yes"),
		"Documents":      "---\n# Nothing\n---\n" + replace("template:", "...\n---\ntemplate:") + "---\n",
		"Anchors":        replace("{requests: {cpu: 2}, limits: {cpu: 2}}", "{requests: &cpu {cpu: 2}, limits: {<<: *cpu}}"),
		"HelmGetValues":  "USER-SUPPLIED VALUES:\n" + clean,
		"EmptySettings":  clean + "proxy: {}\nrunnerGroup: ''\ncontainerMode:\nlistenerTemplate: {}\nglobal: {}\n",
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(want, mustConvert(t, migrate.Options{}, input)); diff != "" {
				t.Errorf("-clean, +got:\n%s", diff)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	const set = "apiVersion: actions.github.com/v1alpha1\nkind: AutoscalingRunnerSet\n" +
		"metadata: {name: a}\nspec: {githubConfigUrl: 'https://github.com/acme'}\n"
	var bomb strings.Builder
	bomb.WriteString("a0: &a0 [x, x, x, x, x, x, x, x]\n")
	for i := range 12 {
		fmt.Fprintf(&bomb, "a%d: &a%d [%s]\n", i+1, i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 8))
	}
	cases := map[string]struct {
		options     migrate.Options
		input, want string
	}{
		"Indentation": {
			input: base + "template:\n  spec:\n    a: b\n   e: f\n",
			want:  "1.yaml: not valid YAML: line 6: did not find expected key",
		},
		"OpenQuote":     {input: base + "runnerGroup: \"a\nmaxRunners: 1\n", want: "found unexpected end of stream"},
		"LaterDocument": {input: base + "---\nc: *d\n", want: "1.yaml (document 2): not valid YAML: unknown anchor referenced"},
		"Tab": {
			input: base + "proxy:\n\thttp: {}\n",
			want:  "line 5: found character that cannot start any token, such as a tab",
		},
		"NotUTF8": {
			input: base + "runnerGroup: caf\xe9 au lait\n",
			want:  "1.yaml: not valid YAML: invalid trailing UTF-8 octet",
		},
		"Template": {input: base + "runnerGroup: {{ .Values.group }}\n", want: "not valid YAML: invalid map key"},
		"Cycle":    {input: base + "a: &a [*a]\n", want: "anchor value contains itself"},
		"QuotedInAPod": {
			input: base + "template: {spec: {hostNetwork: 'true'}}\n",
			want:  "template.spec.hostNetwork: must be true or false, without quotes",
		},
		"QuotedNumber": {input: base + "template: {spec: {priority: '5'}}\n", want: "(its quotes make it text)"},
		"NumberInAPod": {
			input: base + "template: {spec: {containers: [{args: [1.10]}]}}\n",
			want:  "containers[0].args[0]: must be text",
		},
		"AliasBomb":    {input: bomb.String(), want: "excessive aliasing"},
		"Empty":        {input: "# Nothing\n", want: "1.yaml: found neither values nor"},
		"EmptyList":    {input: "apiVersion: v1\nkind: List\nitems: []\n", want: "1.yaml: found neither values nor"},
		"OnlyAHeading": {input: "USER-SUPPLIED VALUES:\n", want: "1.yaml: found neither values nor"},
		"Prose":        {input: "hello\n", want: "1.yaml: must be a map"},
		"OtherKind": {
			input: "apiVersion: apps/v1\nkind: Deployment\n",
			want:  `1.yaml: this "Deployment" is no AutoscalingRunnerSet`,
		},
		"Legacy": {
			input: "apiVersion: actions.summerwind.dev/v1alpha1\nkind: RunnerDeployment\n",
			want:  "1.yaml: a RunnerDeployment belongs to ARC's legacy mode, which migrate does not convert: write a ScaleSet",
		},
		"HelmTemplate":      {input: "{{- if .Values.on }}\n" + base + "{{- end }}\n", want: "render it first"},
		"TerraformTemplate": {input: base + "%{ if big ~}\nmaxRunners: 9\n%{ endif ~}\n", want: "render it first"},
		"Terraform":         {input: "resource \"helm_release\" \"a\" {\n  name = \"a\"\n}\n", want: "helm get values"},
		"PlaceholderInURL": {
			input: "githubConfigUrl: ${URL}\n", want: "1.yaml: githubConfigUrl: looks like a placeholder: render the file first",
		},
		"PlaceholderInCount": {input: base + "maxRunners: '{{ max }}'\n", want: "maxRunners: looks like a placeholder"},
		"Encrypted": {
			input: "githubConfigUrl: ENC[AES256_GCM,data:eA==,type:str]\n", want: "githubConfigUrl: looks like a placeholder",
		},
		"FolderWithoutNamespace": {options: migrate.Options{Directory: "out"}, input: base, want: "pass --namespace"},
		"Experimental":           {input: "auth: {url: 'https://github.com/acme'}\n", want: "helm get manifest"},
		"Mixed":                  {input: set + "---\n" + base, want: "1.yaml: values cannot be mixed"},
		"SameName": {
			input: set + "---\n" + set,
			want:  "(document 2): this scale set gets the same name and namespace as the one in 1.yaml (document 1)",
		},
		"NameForMany":  {options: migrate.Options{Name: "x"}, input: set + "---\n" + set, want: "--name fits one scale set"},
		"BadName":      {options: migrate.Options{Name: "My_Set"}, input: base, want: "such as my-set"},
		"BadNamespace": {options: migrate.Options{Namespace: "a.b"}, input: base, want: "--namespace is not"},
		"NoURL":        {input: "replicaCount: 1\n", want: "1.yaml: githubConfigUrl is missing"},
		"ServerURL": {
			input: "githubConfigUrl: https://github.com\n", want: "1.yaml: githubConfigUrl: must name an organisation",
		},
		"NoName":   {input: "githubConfigUrl: https://github.com/acme\n", want: "pass that name as --name"},
		"Fraction": {input: base + "maxRunners: 1.5\n", want: "1.yaml: maxRunners: must be a whole number"},
		"MinAboveMax": {
			input: base + "minRunners: 2\nmaxRunners: 1\n", want: "1.yaml: minRunners: must not exceed maxRunners",
		},
		"LabelsAsText": {input: base + "scaleSetLabels: a, b\n", want: "1.yaml: scaleSetLabels: must be a list"},
		"NoRunner": {
			input: base + "template: {spec: {containers: [{name: main}]}}\n",
			want:  "template.spec.containers: has no container named runner",
		},
		"PodLabel": {
			input: base + "template: {metadata: {labels: {a: b c}}}\n",
			want:  "1.yaml: template: the provider would refuse it",
		},
		"SlowQuantity": {
			input: base + "template:\n  spec:\n    overhead:\n      cpu: '1e-999999999'\n",
			want:  "overhead.cpu: must be a quantity",
		},
		"Quantity": {
			input: base + "template:\n  spec:\n    overhead:\n      memory: 4GB\n",
			want:  "1.yaml: template.spec.overhead.memory: must be a quantity",
		},
		"HugeTemplate": {
			input: base + "template: {spec: {hostname: " + strings.Repeat("a", 256<<10) + "}}\n",
			want:  "1.yaml: template: is larger than 256 KiB",
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			result, err := convert(tc.options, tc.input)
			if err == nil || !strings.Contains(err.Error(), tc.want) || result.Manifest != nil {
				t.Errorf("want only an error with %q, got %v and:\n%s", tc.want, err, result.Manifest)
			}
		})
	}
}

// endless counts what is read from it.
type endless struct{ read int }

func (e *endless) Read(p []byte) (int, error) {
	e.read += len(p)
	return copy(p, bytes.Repeat([]byte("#"), len(p))), nil
}

func TestSizeLimit(t *testing.T) {
	mustConvert(t, migrate.Options{}, base+strings.Repeat("#", migrate.MaxFileSize-len(base)))

	input := &endless{}
	_, err := migrate.Convert([]migrate.File{{Name: "big", Content: input}}, migrate.Options{})
	if err == nil || !strings.Contains(err.Error(), "big is larger than 4 MiB") || input.read > migrate.MaxFileSize+1 {
		t.Errorf("got %v after reading %d bytes", err, input.read)
	}
}

// FuzzConvert requires an error that names the file, or else objects that decode strictly.
func FuzzConvert(f *testing.F) {
	for _, path := range samples(f) {
		f.Add(readFile(f, path), "")
	}
	f.Add(
		base,
		"a: &a {b: 1}\nlabels: {<<: *a}\nproxy: {http: {url: 'u:p@h'}}\n"+
			"template: {spec: {containers: [{name: runner, env: [{name: PAT, value: xyz}]}]}}",
	)
	for _, tc := range installerCases {
		f.Add(tc.files[0].text, "")
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		result, err := convert(migrate.Options{}, first, second)
		if err != nil {
			if !strings.Contains(err.Error(), ".yaml") {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		if diff := cmp.Diff(result, mustConvert(t, migrate.Options{}, first, second)); diff != "" {
			t.Fatalf("two runs differ:\n%s", diff)
		}
		for i, docs := 0, documents(result); i < len(docs); i += 2 {
			// The kinds themselves would overlook an unknown field, and leave out a value that does not fit.
			type strictConfig v1alpha1.ProviderConfig
			type strictSet v1alpha1.ScaleSet
			var set strictSet
			must(t, yaml.UnmarshalStrict([]byte(docs[i]), &strictConfig{}))
			must(t, yaml.UnmarshalStrict([]byte(docs[i+1]), &set))
			if problems := validation.IsDNS1123Subdomain(set.Name); problems != nil {
				t.Fatalf("name %q: %v", set.Name, problems)
			}
			if template := set.Spec.ForProvider.Template; template != nil {
				if strict, err := kjson.UnmarshalStrict(template.Raw, &corev1.PodTemplateSpec{}); err != nil || strict != nil {
					t.Fatalf("template %s: %v %v", template.Raw, strict, err)
				}
			}
		}
	})
}
