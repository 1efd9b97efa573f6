package doctor

import (
	"os"
	"path/filepath"
	"testing"

	"k8s.io/kube-openapi/pkg/validation/spec"
	"sigs.k8s.io/yaml"
)

// shippedSchemas returns the schemas of the CRDs and XRDs by resource, such as runnersets.gha.m.crossplane.io.
func shippedSchemas(t *testing.T) map[string]spec.Schema {
	t.Helper()
	crds, _ := filepath.Glob("../../../package/provider/crds/*.yaml") // The patterns are well formed.
	xrds, _ := filepath.Glob("../../../package/configuration/*/definition.yaml")
	schemas := map[string]spec.Schema{}
	for _, file := range append(crds, xrds...) {
		var definition struct {
			Spec struct {
				Group             string
				Names, ClaimNames struct{ Plural string }
				Versions          []struct {
					Schema struct{ OpenAPIV3Schema spec.Schema }
				}
			}
		}
		data, err := os.ReadFile(file)
		if err == nil {
			err = yaml.Unmarshal(data, &definition)
		}
		if err != nil {
			t.Fatal(err)
		}
		d := definition.Spec
		for _, plural := range []string{d.Names.Plural, d.ClaimNames.Plural} {
			schemas[plural+"."+d.Group] = d.Versions[0].Schema.OpenAPIV3Schema
		}
	}
	return schemas
}

// findPaths notes for each path of the tree whether it ends at a plain value of this schema, or of an earlier one.
func findPaths(found map[string]bool, path string, tree fieldTree, schema spec.Schema) {
	if schema.Items != nil {
		schema = *schema.Items.Schema
	}
	if len(tree) == 0 {
		plain := len(schema.Type) > 0 && !schema.Type.Contains("object") || len(schema.Extensions) > 0 && len(schema.Type) == 0
		found[path] = found[path] || plain
	}
	for name, below := range tree {
		field := schema.Properties[name]
		if schema.AdditionalProperties != nil {
			field = *schema.AdditionalProperties.Schema
		}
		findPaths(found, path+"."+name, below, field)
	}
}

// A path that is misspelt, or that the API has lost, would leave its field out of every bundle without a word.
func TestEachAllowedFieldIsInTheAPI(t *testing.T) {
	schemas := shippedSchemas(t)
	// Kinds that share a list need not each have all of it.
	found := map[string]map[string]bool{}
	for _, p := range parts {
		schema, ours := schemas[p.resource.GroupResource().String()]
		if !ours {
			continue
		}
		tree := parseFields(p.fields)
		delete(tree["status"], "conditions") // Crossplane adds those to an XRD's schema.
		if found[p.fields] == nil {
			found[p.fields] = map[string]bool{}
		}
		findPaths(found[p.fields], "", tree, schema)
	}
	for _, fields := range []string{requestFields, scaleSetFields, runnerSetFields, listenerFields, configFields, classFields} {
		if len(found[fields]) == 0 {
			t.Errorf("no schema was found for %s", fields)
		}
		for path, exists := range found[fields] {
			if !exists {
				t.Errorf("the API has no plain value at %s", path)
			}
		}
	}
}
