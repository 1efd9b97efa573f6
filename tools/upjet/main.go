// Command upjet generates the RunnerGroup types of both scopes from the Go schema of
// terraform-provider-github's github_actions_runner_group. Its argument is the apis directory.
//
// It calls upjet's generators one by one. The whole pipeline wants a schema dump from the Terraform
// binary, and packages of its own for the types and their controller.
package main

import (
	"fmt"
	"go/format"
	"go/types"
	"os"
	"path/filepath"
	"regexp"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/pipeline"
	"github.com/crossplane/upjet/v2/pkg/pipeline/templates"
	upjettypes "github.com/crossplane/upjet/v2/pkg/types"
	"github.com/muvaf/typewriter/pkg/wrapper"
)

const apisPath = "github.com/provider-gha/provider-gha/apis"

// A scope is one of the two API packages.
type scope struct {
	dir, group string
	crd        upjettypes.CRDScope
	// record is how the package names RunnerGroupRecord, and imports is what that needs.
	record, imports string
}

var scopes = []scope{
	{dir: "namespaced", group: "gha.m.crossplane.io", crd: upjettypes.CRDScopeNamespaced, record: "RunnerGroupRecord"},
	{
		dir: "cluster", group: "gha.crossplane.io", crd: upjettypes.CRDScopeCluster,
		record: "namespaced.RunnerGroupRecord", imports: `namespaced "` + apisPath + `/namespaced/v1alpha1"`,
	},
}

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: upjet APIS-DIRECTORY")
		os.Exit(2)
	}
	for _, s := range scopes {
		if err := generate(os.Args[1], s); err != nil {
			fmt.Fprintf(os.Stderr, "cannot generate the %s RunnerGroup: %v\n", s.dir, err)
			os.Exit(1)
		}
	}
}

func generate(apis string, s scope) error {
	resource, err := documentedResource()
	if err != nil {
		return err
	}
	pkg := types.NewPackage(apisPath+"/"+s.dir+"/"+resource.Version, resource.Version)
	kind, parameters, err := generateKind(pkg, s, resource)
	if err != nil {
		return err
	}
	methods, err := wrapper.NewFile(pkg.Path(), pkg.Name(), templates.TerraformedTemplate,
		wrapper.WithGenStatement(pipeline.GenStatement), wrapper.WithHeaderPath(os.DevNull),
	).Wrap(map[string]any{
		"APIVersion":      resource.Version,
		"CRD":             map[string]string{"Kind": resource.Kind, "ParametersTypeName": parameters},
		"Terraform":       map[string]any{"ResourceType": resource.Name, "ResourceSchema": resource.TerraformResource},
		"Sensitive":       map[string]any{"Fields": resource.Sensitive.GetFieldPaths()},
		"LateInitializer": map[string][]string{"IgnoredFields": nil, "ConditionalIgnoredFields": nil},
	})
	if err != nil {
		return err
	}
	dir := filepath.Join(apis, s.dir, resource.Version)
	if err := write(filepath.Join(dir, "zz_runnergroup_types.go"), kind, kindEdits(s)); err != nil {
		return err
	}
	return write(filepath.Join(dir, "zz_runnergroup_terraformed.go"), methods, methodEdits)
}

// generateKind returns the source of the types, and the name of the type of forProvider.
func generateKind(pkg *types.Package, s scope, resource *config.Resource) ([]byte, string, error) {
	dir, err := os.MkdirTemp("", "upjet")
	if err != nil {
		return nil, "", err
	}
	defer os.RemoveAll(dir)
	generator := pipeline.NewCRDGenerator(pkg, "", "", "gha", s.group, resource.Version, s.crd)
	generator.LocalDirectoryPath, generator.LicenseHeaderPath = dir, os.DevNull
	parameters, err := generator.Generate(resource)
	if err != nil {
		return nil, "", err
	}
	source, err := os.ReadFile(filepath.Join(dir, "zz_runnergroup_types.go"))
	return source, parameters, err
}

// An edit changes what upjet offers no setting for. It must match, so that a new upjet cannot undo it unseen.
type edit struct {
	pattern string
	change  func(match string) string
}

func to(text string) func(string) string { return func(string) string { return text } }

func write(path string, source []byte, edits []edit) error {
	text := string(source)
	for _, e := range edits {
		pattern := regexp.MustCompile(e.pattern)
		if !pattern.MatchString(text) {
			return fmt.Errorf("upjet's %s has nothing that matches %s", filepath.Base(path), pattern)
		}
		text = pattern.ReplaceAllStringFunc(text, e.change)
	}
	formatted, err := format.Source([]byte(text))
	if err != nil {
		return fmt.Errorf("cannot format %s: %w", path, err)
	}
	return os.WriteFile(path, formatted, 0o644)
}
