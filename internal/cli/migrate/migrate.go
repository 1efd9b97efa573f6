// Package migrate turns ARC's runner scale sets into ScaleSets and their ProviderConfigs. No output, error or note
// repeats a credential from the input.
//
//	read.go, input.go          files become documents, sorted by what they are
//	installers.go, release.go  a HelmRelease, an Application or the like becomes a release's values
//	source.go                  values and manifests become one source for each scale set
//	load.go, convert.go        a source is decoded into ARC's settings (arc.go), and converted
//	compare.go, neighbours.go  what will differ from ARC becomes notes
//	folder.go, claims.go       the result becomes a folder for Git
package migrate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	yaml "go.yaml.in/yaml/v2"
	"k8s.io/apimachinery/pkg/util/validation"
	kjson "sigs.k8s.io/json"
)

const header = "# Uninstalling ARC deletes its scale set on GitHub. Follow docs/migrate-from-arc.md to lose no job.\n"

// A File is one input. Its name appears in errors and notes.
type File struct {
	Name    string
	Content io.Reader
}

// Options override what the input says.
type Options struct {
	// Name names the objects. For values without runnerScaleSetName it is also the Helm release's name.
	Name string
	// Namespace is the objects' namespace.
	Namespace string
	// CutOver gives each set of the manifest a temporary name, under which it can run beside ARC's.
	CutOver bool
	// Directory asks for a folder in place of a manifest, and is where Run saves it.
	Directory string
}

// A Result is a finished migration.
type Result struct {
	// Manifest is a ProviderConfig and a ScaleSet for each scale set, as YAML. A result has it or a Folder.
	Manifest []byte
	Folder   Folder
	// Sets is the number of scale sets.
	Sets int
	// Notes name each setting that was not carried over or needs a step by hand, with its file and key path.
	Notes []string
	// Failures name the sets of a cluster that could not be converted.
	Failures []string
}

// Convert converts every scale set in the files.
func Convert(files []File, o Options) (Result, error) {
	if err := o.validate(); err != nil {
		return Result{}, err
	}
	in, err := readInput(files)
	if err != nil {
		return Result{}, err
	}
	sources, err := in.sources()
	if err != nil {
		return Result{}, err
	}
	sources, o, err = o.nameRelease(sources)
	if err != nil {
		return Result{}, err
	}

	var sets converted
	var notes []string
	for _, s := range sources {
		c := convert(s, o, in.neighbour)
		if err := sets.add(c); err != nil {
			return Result{}, s.withGaps(err)
		}
		notes = append(notes, c.format(c.notes)...)
	}
	in.skipUnread()
	if len(sets) == 0 {
		return Result{}, in.nothingFound()
	}
	return Result{Notes: slices.Concat(in.skippedNotes(), in.notes, notes)}.complete(sets, o)
}

// nameRelease takes --name for the name of the release alone, if that has several sets.
func (o Options) nameRelease(sources []source) ([]source, Options, error) {
	if o.Name == "" || len(sources) < 2 {
		return sources, o, nil
	}
	named := slices.Clone(sources)
	for i, s := range sources {
		if !s.inUmbrella || s.releaseName != "" || s.origin != sources[0].origin {
			return nil, o, fmt.Errorf("--name fits one scale set, and the input has %d: leave it out, or migrate them one by one",
				len(sources))
		}
		named[i].releaseName = o.Name
	}
	o.Name = ""
	return named, o, nil
}

// converted are the sets so far.
type converted []*converter

// add takes one more set, unless it has errors or another's name.
func (all *converted) add(c *converter) error {
	if err := c.err(); err != nil {
		return err
	}
	for _, other := range *all {
		if other.set.Namespace == c.set.Namespace && other.set.Name == c.set.Name {
			return fmt.Errorf("%s: this scale set gets the same name and namespace as the one in %s: "+
				"migrate it apart, with --name", place(c.origin, c.root), place(other.origin, other.root))
		}
	}
	*all = append(*all, c)
	return nil
}

// complete adds the manifest or the folder to a result that has its notes.
func (r Result) complete(sets converted, o Options) (_ Result, err error) {
	r.Sets = len(sets)
	if o.Directory != "" {
		r.Folder, err = buildFolder(sets, r)
		return r, err
	}
	out := bytes.NewBufferString(header)
	for _, c := range sets {
		set := &c.set
		if o.CutOver {
			set = besideARC(set)
		}
		if err := errors.Join(write(out, &c.config), write(out, set)); err != nil {
			return Result{}, fmt.Errorf("cannot encode the result: %w", err)
		}
	}
	r.Manifest = out.Bytes()
	return r, nil
}

func (o Options) validate() error {
	if o.Name != "" && objectName(o.Name) != o.Name {
		return fmt.Errorf("--name must be a Kubernetes name of at most %d characters, such as %s",
			maxNameLength, objectName(o.Name))
	}
	problems := validation.IsDNS1123Label(o.Namespace)
	if o.Namespace != "" && len(problems) > 0 {
		return fmt.Errorf("--namespace is not the name of a namespace: %s", strings.Join(problems, "; "))
	}
	return nil
}

// write appends a YAML document. It does not use sigs.k8s.io/yaml, which parses JSON as YAML and so fails on
// some characters that JSON allows.
func write(out *bytes.Buffer, object any) error {
	fields, err := toMap(object)
	if err != nil {
		return err
	}
	data, err := yaml.Marshal(fields)
	if err != nil {
		return err
	}
	out.WriteString("---\n")
	out.Write(data)
	return nil
}

// toMap returns the JSON form of a struct.
func toMap(object any) (map[string]any, error) {
	data, err := json.Marshal(object)
	if err != nil {
		return nil, err
	}
	var fields map[string]any
	err = kjson.UnmarshalCaseSensitivePreserveInts(data, &fields)
	return fields, err
}
