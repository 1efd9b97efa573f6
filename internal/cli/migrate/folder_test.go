package migrate_test

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"

	"github.com/provider-gha/provider-gha/internal/cli/migrate"
)

// arcSet returns an AutoscalingRunnerSet of the Helm release of its name.
func arcSet(namespace, name, image, more string) string {
	return fmt.Sprintf(`apiVersion: actions.github.com/v1alpha1
kind: AutoscalingRunnerSet
metadata: {namespace: %s, name: %s, labels: {team: %[1]s}, annotations: {meta.helm.sh/release-name: %[2]s}}
spec:
  githubConfigUrl: https://github.com/acme
  githubConfigSecret: github
  template:
    spec:
      securityContext: {}
      containers: [{name: runner, image: %[3]s}]
      volumes: [{name: tmp, emptyDir: {}}]
  %s
`, namespace, name, image, more)
}

// kustomize builds a directory as `kubectl apply -k` does, and returns its objects by kind, namespace and name.
func kustomize(t *testing.T, directory string) map[string]map[string]any {
	t.Helper()
	resources, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), directory)
	must(t, err)
	text, err := resources.AsYaml()
	must(t, err)
	return objectsByName(t, strings.Split(string(text), "\n---\n"))
}

func objectsByName(t *testing.T, documents []string) map[string]map[string]any {
	t.Helper()
	objects := map[string]map[string]any{}
	for _, document := range documents {
		var u unstructured.Unstructured
		must(t, yaml.Unmarshal([]byte(document), &u))
		objects[u.GetKind()+" "+u.GetNamespace()+"/"+u.GetName()] = u.Object
	}
	return objects
}

func TestFolder(t *testing.T) {
	input := strings.Join([]string{
		arcSet("a", "linux", "small", "maxRunners: 3"), arcSet("b", "linux", "small", "runnerScaleSetLabels: [x64]"),
		arcSet("b", "gpu", "large", ""), arcSet("c", "own-listener", "small", "listenerTemplate: {spec: {hostname: h}}"),
	}, "---\n")
	directory := filepath.Join(t.TempDir(), "out")
	result := mustConvert(t, migrate.Options{Directory: directory}, input)
	must(t, result.Deliver(directory, io.Discard, io.Discard))

	t.Run("StartsBesideARC", func(t *testing.T) {
		want := objectsByName(t, documents(mustConvert(t, migrate.Options{CutOver: true}, input)))
		if diff := cmp.Diff(want, kustomize(t, filepath.Join(directory, "scalesets"))); diff != "" {
			t.Errorf("-printed, +built:\n%s", diff)
		}
	})

	t.Run("OffersAClassToTheSetsThatShareATemplate", func(t *testing.T) {
		objects := kustomize(t, filepath.Join(directory, "claims"))
		want := []string{
			"ProviderConfig a/linux", "ProviderConfig b/gpu", "ProviderConfig b/linux", "ProviderConfig c/own-listener",
			"RunnerClass /arc-linux", "RunnerScaleSet a/linux", "RunnerScaleSet b/linux", "ScaleSet b/gpu", "ScaleSet c/own-listener",
		}
		if diff := cmp.Diff(want, slices.Sorted(maps.Keys(objects))); diff != "" {
			t.Fatalf("-want, +got:\n%s", diff)
		}
		for name, text := range map[string]string{
			"RunnerClass /arc-linux": `{description: The runner that ARC had for a/linux, namespaces: [a, b], template: {spec: {
				securityContext: {}, containers: [{name: runner, image: small, command: []}], volumes: [{name: tmp, emptyDir: {}}]}}}`,
			"RunnerScaleSet b/linux": `{name: linux-cutover, labels: [x64, linux], runnerClassName: arc-linux,
				providerConfigRef: {kind: ProviderConfig, name: linux}, resourceMeta: {runnerPod: {labels: {team: b,
				actions.github.com/scale-set-name: linux, app.kubernetes.io/name: linux, app.kubernetes.io/instance: linux}}}}`,
		} {
			var spec any
			must(t, yaml.Unmarshal([]byte(text), &spec))
			if diff := cmp.Diff(spec, objects[name]["spec"]); diff != "" {
				t.Errorf("%s: -want, +got:\n%s", name, diff)
			}
		}
	})

	t.Run("OverwritesNothing", func(t *testing.T) {
		readme := filepath.Join(directory, "README.md")
		must(t, os.WriteFile(readme, []byte("mine"), 0o644))
		err := result.Deliver(directory, io.Discard, io.Discard)
		if err == nil || !strings.Contains(err.Error(), "is not empty") || readFile(t, readme) != "mine" {
			t.Errorf("got %v, and the README is %q", err, readFile(t, readme))
		}
	})
}

func TestClusterWithSetsThatCannotBeConverted(t *testing.T) {
	parse := func(text string) (u unstructured.Unstructured) {
		must(t, yaml.Unmarshal([]byte(text), &u))
		return u
	}
	result, err := migrate.ConvertCluster(migrate.Cluster{
		Sets: []unstructured.Unstructured{
			parse(arcSet("a", "broken", "r", "minRunners: -1")), parse(arcSet("a", "same", "r", "maxRunners: 0")),
			parse(arcSet("a", "other", "r", "")), parse(arcSet("closed", "linux", "r", "")),
		},
		Legacy: []unstructured.Unstructured{parse("{kind: RunnerDeployment, metadata: {namespace: a, name: old}}")},
		Lookup: func(_, namespace, _ string) (*migrate.Neighbour, error) {
			if namespace == "closed" {
				return nil, errors.New("you may not get it")
			}
			n := &migrate.Neighbour{}
			return n, yaml.Unmarshal([]byte("metadata: {annotations: {meta.helm.sh/release-name: same}}"), n)
		},
	})
	must(t, err)
	wantNotes(t, result, []string{
		"a/same: spec.githubConfigSecret: the Secret github goes with the release", "a/same: spec.maxRunners: this set takes no jobs",
		"closed/linux: spec.githubConfigSecret: cannot read the Secret github",
	})
	readme := string(result.Folder["README.md"])
	for _, part := range []string{
		"a/broken: spec.minRunners: must be", "a/old: a RunnerDeployment belongs to ARC's legacy mode", result.Notes[0],
	} {
		if !strings.Contains(readme, part) {
			t.Errorf("want %q in:\n%s", part, readme)
		}
	}
	if result.Sets != 3 || result.Folder["scalesets/sets/a_broken.yaml"] != nil {
		t.Errorf("want the three sound sets, got %v", slices.Sorted(maps.Keys(result.Folder)))
	}
}
