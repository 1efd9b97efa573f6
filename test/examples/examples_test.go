package examples_test

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
	"github.com/provider-gha/provider-gha/test/proxy"
)

// elsewhere are the directories of examples/ that other packages apply, with what they need.
var elsewhere = []string{
	"composition",      // test/configuration
	"external-secrets", // test/manifests
	"kueue",            // test/kueue
	"platform",         // test/e2e
	"runnergroup",      // test/integration
}

// users use the example configs that no example ScaleSet does.
const users = `
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ScaleSet
metadata: {name: team-a-limited, namespace: team-a}
spec: {providerConfigRef: {kind: ClusterProviderConfig, name: teams}, forProvider: {}}
---
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ScaleSet
metadata: {name: app, namespace: team-a}
spec: {providerConfigRef: {kind: ProviderConfig, name: team-a}, forProvider: {}}
`

func readExamples(h *harness.Test) string {
	root, err := cluster.Path("examples")
	h.Must(err)
	var all strings.Builder
	h.Must(filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err == nil && slices.Contains(elsewhere, d.Name()) {
			return fs.SkipDir
		}
		if err != nil || d.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		all.WriteString("---\n" + string(data))
		return err
	}))
	return all.String()
}

// fillIn replaces what a reader of the examples would: servers and credentials.
func fillIn(t *testing.T, h *harness.Test, manifest string) string {
	app, err := h.GitHub.NewApp()
	h.Must(err)
	quote := func(s string) string {
		quoted, err := json.Marshal(s)
		h.Must(err)
		return string(quoted)
	}
	manifest = strings.NewReplacer(
		"https://github.com", h.GitHub.URL(),
		"https://github.example.com", h.GitHub.URL(),
		"http://proxy.example.com:3128", proxy.New(t, proxy.Options{Username: "runners", Password: "sesame"}).URL().String(),
		"REPLACE_WITH_THE_PASSWORD", "sesame",
		"REPLACE_WITH_A_TOKEN", h.Token,
		"REPLACE_WITH_THE_PEM_KEY", quote(app.PKCS1()),
		"REPLACE_WITH_PEM_CERTIFICATES", quote(string(githubsim.New(t, githubsim.Options{TLS: true}).CAPEM())),
		`"123456"`, quote(strconv.FormatInt(app.ID, 10)),
		`"7890123"`, quote(strconv.FormatInt(app.InstallationID, 10)),
	).Replace(manifest)
	if _, rest, found := strings.Cut(manifest, "REPLACE_"); found {
		t.Fatalf("the test has no value for REPLACE_%s", strings.Fields(rest)[0])
	}
	return manifest
}

func TestEveryExampleRunsAJob(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	h.Must(h.AddNamespace(t.Context(), "team-a"))
	manifest := readExamples(h)

	asWritten, err := cluster.Parse(manifest)
	h.Must(err)
	for _, u := range asWritten {
		if err := h.Client.Create(t.Context(), u, client.DryRunAll, client.FieldValidation(metav1.FieldValidationStrict)); err != nil {
			t.Errorf("%s %s does not apply as written: %v", u.GetKind(), u.GetName(), err)
		}
	}

	objects, err := cluster.Parse(fillIn(t, h, manifest) + "---" + users)
	h.Must(err)
	scopes := map[string]string{}
	for _, u := range objects {
		if strings.HasSuffix(u.GetKind(), "ProviderConfig") {
			scope, local := strings.CutPrefix(text(u, "spec", "url"), h.GitHub.URL()+"/")
			if !local {
				t.Fatalf("%s %s would reach %s", u.GetKind(), u.GetName(), scope)
			}
			scopes[u.GetName()] = scope
			h.Must(unstructured.SetNestedField(u.Object, true, "spec", "allowHTTP"))
		}
	}
	h.Must(h.Apply(t.Context(), objects...))

	var jobs []githubsim.JobID
	for _, u := range objects {
		if strings.Contains(u.GetKind(), "ScaleSet") {
			h.WaitReady(u)
			scope := scopes[cmp.Or(text(u, "spec", "providerConfigRef", "name"), "default")]
			runsOn := cmp.Or(text(u, "spec", "forProvider", "name"), text(u, "spec", "name"), u.GetName())
			jobs = append(jobs, h.GitHub.Queue(githubsim.JobSpec{Scope: scope, Labels: []string{runsOn}}))
		}
	}
	h.WaitJobs(githubsim.JobFinished, jobs...)
	if want := len(h.GitHub.ScaleSets()); len(jobs) != want || want == 0 {
		t.Errorf("ran %d jobs on %d scale sets", len(jobs), want)
	}
}

func text(u *unstructured.Unstructured, path ...string) string {
	value, _, _ := unstructured.NestedString(u.Object, path...) // What is absent reads as empty.
	return value
}
