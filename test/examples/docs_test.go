package examples_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/harness"
	"github.com/provider-gha/provider-gha/test/manual"
)

// yamlOfTheDocs returns each YAML block of the hand-written pages, with its page in its heading.
func yamlOfTheDocs(h *harness.Test) (blocks []manual.Block) {
	docs, err := cluster.Path("docs")
	h.Must(err)
	pages, err := filepath.Glob(filepath.Join(docs, "*.md"))
	h.Must(err)
	for _, page := range pages {
		text, err := os.ReadFile(page)
		h.Must(err)
		for _, b := range manual.Blocks(string(text)) {
			if b.Language == "yaml" {
				b.Heading = filepath.Base(page) + ", " + b.Heading
				blocks = append(blocks, b)
			}
		}
	}
	return blocks
}

// A block is a whole manifest, the spec of a composite, or a part of a ScaleSet's spec. Only the provider
// checks templates and time zones, so such a part must also become Ready.
func TestYAMLOfTheDocsWorks(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	const composite = "apiVersion: platform.gha.crossplane.io/v1alpha1\nkind: RunnerScaleSet\nmetadata: {name: docs}\n"
	var sets []*v1alpha1.ScaleSet
	for i, b := range yamlOfTheDocs(h) {
		set := h.ScaleSet(fmt.Sprint("block-", i))
		var err error
		switch key, _, _ := strings.Cut(b.Text, ":"); key {
		case "apiVersion":
			err = dryRun(t, h, b.Text)
		case "spec":
			err = dryRun(t, h, composite+b.Text)
		case "forProvider":
			sets, err = append(sets, set), yaml.UnmarshalStrict([]byte(b.Text), &set.Spec)
		default:
			sets, err = append(sets, set), yaml.UnmarshalStrict([]byte(b.Text), &set.Spec.ForProvider)
		}
		if err != nil {
			t.Errorf("%s: %v", b.Heading, err)
		}
	}
	if len(sets) == 0 {
		t.Fatal("the docs show no part of a ScaleSet")
	}
	for _, set := range sets {
		h.Create(set)
	}
	for _, set := range sets {
		h.WaitReady(set)
	}
}

func dryRun(t *testing.T, h *harness.Test, manifest string) error {
	objects, err := cluster.Parse(manifest)
	for _, u := range objects {
		u.SetNamespace(h.Namespace)
		if err := h.Client.Create(t.Context(), u, client.DryRunAll, client.FieldValidation(metav1.FieldValidationStrict)); err != nil {
			return err
		}
	}
	return err
}
