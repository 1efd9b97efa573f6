package doctor

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/provider-gha/provider-gha/internal/cli/inventory"
	fixture "github.com/provider-gha/provider-gha/internal/cli/inventory/inventorytest"
)

// planted is an object with a secret wherever any of the bundle's kinds has room for one.
const planted = `
kind: Planted
metadata:
  name: acme-provider-gha
  namespace: team-a
  labels: {pkg.crossplane.io/revision: r1, key: SECRET, SECRET: key}
  annotations: {kubectl.kubernetes.io/last-applied-configuration: SECRET, gha.crossplane.io/job-name: SECRET}
message: SECRET
spec:
  package: acme/provider-gha:v1
  url: https://user:SECRET@github.com/acme
  maxRunners: {unexpected: SECRET}
  rollout: SECRET
  description: SECRET
  image: SECRET
  env: &env [{name: SECRET, value: SECRET}]
  proxy: {https: {url: "http://SECRET@proxy"}}
  containers: &containers [{name: runner, env: *env, args: [SECRET], command: [SECRET], image: SECRET}]
  template: &template {metadata: {annotations: {a: SECRET}}, spec: {containers: *containers}}
  containerMode: &mode {type: DinD, jobPodTemplate: *template, dind: {registryMirror: SECRET}}
  forProvider:
    minRunners: 41
    template: *template
    containerMode: *mode
    listener: {template: *template}
    resourceMeta: {all: {annotations: {a: SECRET}}}
    fieldOfANewerRelease: SECRET
status:
  currentRevision: r1
  reason: NotAllowed
  message: SECRET
  warnings: [SECRET]
  labels: [ghp_SECRET]
  conditions: [{type: Ready, status: "False", reason: InvalidTemplate, message: SECRET}, {type: Installed, message: SECRET}]
  atProvider: {reason: InvalidTemplate, message: SECRET, warnings: [SECRET]}
  session: {id: SECRET, message: SECRET}
  lastFailure: {message: SECRET}
  lostJobs: [{cause: Evicted, message: SECRET, jobName: SECRET, rerun: {state: Failed, message: SECRET}}]
  containerStatuses: [{name: runner, state: {terminated: {reason: OOMKilled, message: SECRET}, waiting: {message: SECRET}}}]
`

func unpack(t *testing.T, path string) map[string]string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for archive := tar.NewReader(unzipped); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		content, readErr := io.ReadAll(archive)
		if err != nil || readErr != nil {
			t.Fatal(err, readErr)
		}
		files[strings.TrimSuffix(filepath.Base(header.Name), ".json")] = string(content)
	}
}

func TestTheBundleHoldsNoPlantedSecret(t *testing.T) {
	objects := fixture.Objects{}
	for _, p := range parts {
		objects[p.resource] = []string{planted}
	}
	objects[inventory.Providers] = append(objects[inventory.Providers], `{metadata: {name: SECRET}, spec: {package: other}}`)
	objects[packagePods] = append(objects[packagePods], podOf("SECRET", "True"))
	f := facts{Snapshot: objects.Snapshot(t)}
	f.Snapshot[inventory.Groups] = fixture.Forbidden
	report := judge(f)
	var shown strings.Builder
	if err := report.print(&shown); err != nil || !strings.Contains(shown.String(), "SECRET") {
		t.Fatalf("the report on the screen should quote the messages: %v\n%s", err, &shown)
	}

	path := filepath.Join(t.TempDir(), "bundle.tar.gz")
	if err := saveBundle(path, bundleFiles(f, report, about{}), time.Now()); err != nil {
		t.Fatal(err)
	}
	files := unpack(t, path)
	for name, content := range files {
		if strings.Contains(content, "SECRET") {
			t.Errorf("%s holds a secret:\n%s", name, content)
		}
	}
	for name, want := range map[string]string{
		"claims": `"reason": "NotAllowed"`, "scalesets": `"minRunners": 41`, "runnersets": `"cause": "Evicted"`,
		"runner-pods": `"reason": "OOMKilled"`, "package-pods": `"name": "runner"`, "providers": "provider-gha:v1",
		"runnerclasses": `"type": "DinD"`, "providerconfigs": "github.com/acme", "doctor": `"runnergroups"`,
	} {
		if !strings.Contains(files[name], want) {
			t.Errorf("%s lacks %s:\n%s", name, want, files[name])
		}
	}
}

func TestTheBundleReplacesNoFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes")
	if err := os.WriteFile(path, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := saveBundle(path, nil, time.Now())
	content, _ := os.ReadFile(path)
	if !errors.Is(err, os.ErrExist) || string(content) != "mine" {
		t.Errorf("got %v, and the file holds %q", err, content)
	}
}
