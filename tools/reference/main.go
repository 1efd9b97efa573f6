// Command reference writes a page for each kind in the CRDs and XRDs, and an index, to docs/reference.
// It runs in the root of the checkout.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	xpv1 "github.com/crossplane/crossplane/apis/v2/apiextensions/v1"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"
)

const outputDirectory = "docs/reference"

// A variant is one API of a page: a kind in one scope, or a claim.
type variant struct {
	metav1.TypeMeta
	resource   string
	namespaced bool
	// composite is the kind that a claim creates.
	composite string
	// composed is set if Crossplane adds fields of its own.
	composed bool
	schema   extv1.JSONSchemaProps
}

type example struct {
	path, text string
	kinds      []metav1.TypeMeta
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "reference:", err)
		os.Exit(1)
	}
}

func run() error {
	pages, err := generate(os.DirFS("."))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(outputDirectory, 0o755); err != nil {
		return err
	}
	for name, text := range pages {
		if err := os.WriteFile(path.Join(outputDirectory, name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// generate returns the pages by file name.
func generate(root fs.FS) (map[string]string, error) {
	crds, crdErr := readAll(root, "package/provider/crds/*.yaml", fromCRD)
	xrds, xrdErr := readAll(root, "package/configuration/*/definition.yaml", fromXRD)
	examples, exampleErr := readExamples(root)
	if err := errors.Join(crdErr, xrdErr, exampleErr); err != nil {
		return nil, err
	}
	byKind := map[string][]variant{}
	for _, v := range slices.Concat(crds, xrds) {
		if v.namespaced {
			byKind[v.Kind] = slices.Insert(byKind[v.Kind], 0, v)
		} else {
			byKind[v.Kind] = append(byKind[v.Kind], v)
		}
	}
	pages := map[string]string{"README.md": index(byKind)}
	for kind, variants := range byKind {
		pages[fileName(kind)] = page(variants, examples)
	}
	return pages, nil
}

func fileName(kind string) string { return strings.ToLower(kind) + ".md" }

func readAll[T any](root fs.FS, pattern string, convert func(T) (variant, error)) ([]variant, error) {
	files, err := fs.Glob(root, pattern)
	if err != nil || len(files) == 0 {
		return nil, fmt.Errorf("no file matches %s: run this in the root of the checkout", pattern)
	}
	variants := make([]variant, len(files))
	for i, file := range files {
		var definition T
		data, err := fs.ReadFile(root, file)
		if err == nil {
			err = yaml.Unmarshal(data, &definition)
		}
		if err == nil {
			variants[i], err = convert(definition)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", file, err)
		}
	}
	return variants, nil
}

var errVersions = errors.New("it must have one version, with a schema")

func fromCRD(crd extv1.CustomResourceDefinition) (variant, error) {
	s := crd.Spec
	if len(s.Versions) != 1 || s.Versions[0].Schema == nil {
		return variant{}, errVersions
	}
	return variant{
		TypeMeta:   metav1.TypeMeta{APIVersion: s.Group + "/" + s.Versions[0].Name, Kind: s.Names.Kind},
		resource:   s.Names.Plural + "." + s.Group,
		namespaced: s.Scope == extv1.NamespaceScoped,
		schema:     *s.Versions[0].Schema.OpenAPIV3Schema,
	}, nil
}

// fromXRD returns the kind that users write: the claim if there is one.
func fromXRD(xrd xpv1.CompositeResourceDefinition) (variant, error) {
	s := xrd.Spec
	if len(s.Versions) != 1 || s.Versions[0].Schema == nil {
		return variant{}, errVersions
	}
	names := cmp.Or(s.ClaimNames, &s.Names)
	v := variant{
		TypeMeta:   metav1.TypeMeta{APIVersion: s.Group + "/" + s.Versions[0].Name, Kind: names.Kind},
		resource:   names.Plural + "." + s.Group,
		namespaced: s.ClaimNames != nil || s.Scope == nil || *s.Scope == xpv1.CompositeResourceScopeNamespaced,
		composed:   true,
	}
	if s.ClaimNames != nil {
		v.composite = s.Names.Kind
	}
	return v, yaml.Unmarshal(s.Versions[0].Schema.OpenAPIV3Schema.Raw, &v.schema)
}

func readExamples(root fs.FS) ([]example, error) {
	var examples []example
	err := fs.WalkDir(root, "examples", func(file string, _ fs.DirEntry, err error) error {
		// These are Helm's templates, which are not YAML until they are rendered.
		if file == "examples/platform/tenant" {
			return fs.SkipDir
		}
		if err != nil || path.Ext(file) != ".yaml" {
			return err
		}
		data, err := fs.ReadFile(root, file)
		if err != nil {
			return err
		}
		e := example{path: file, text: string(data)}
		for decoder := kyaml.NewYAMLToJSONDecoder(strings.NewReader(e.text)); ; {
			var kind metav1.TypeMeta
			if err := decoder.Decode(&kind); errors.Is(err, io.EOF) {
				examples = append(examples, e)
				return nil
			} else if err != nil {
				return fmt.Errorf("cannot read %s: %w", file, err)
			}
			e.kinds = append(e.kinds, kind)
		}
	})
	return examples, err
}
