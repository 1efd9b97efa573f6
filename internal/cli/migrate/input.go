package migrate

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	kjson "sigs.k8s.io/json"

	"github.com/provider-gha/provider-gha/apis/lenient"
)

const (
	arcKind     = "AutoscalingRunnerSet"
	legacyGroup = "actions.summerwind.dev"

	clusterAdvice = "to convert what runs now, run `kubectl gha migrate` with no file"
	legacyReason  = "belongs to ARC's legacy mode, which migrate does not convert: " +
		"write a ScaleSet (docs/migrate-from-arc.md#legacy-runnerdeployments)"
)

// An object is a map in the input, with its place there.
type object struct {
	origin string
	at     keyPath
	fields map[string]any
}

func (o object) place() string { return place(o.origin, o.at) }

// get returns the value at a path, or nil.
func (o object) get(at keyPath) any {
	value, _ := fieldpath.Pave(o.fields).GetValue(string(at)) // A path that leads nowhere gives nil.
	return value
}

// text returns the text at a path, or "".
func (o object) text(at keyPath) string {
	text, _ := o.get(at).(string)
	return text
}

// child returns the map at a path. It is empty if there is none.
func (o object) child(at keyPath) object {
	fields, _ := o.get(at).(map[string]any)
	return object{o.origin, o.at.join(at), fields}
}

// children returns the maps in the list at a path.
func (o object) children(at keyPath) []object {
	items, _ := o.get(at).([]any)
	var children []object
	for i, item := range items {
		fields, isMap := item.(map[string]any)
		if isMap {
			children = append(children, object{o.origin, o.at.join(at.index(i)), fields})
		}
	}
	return children
}

func (o object) kind() string { return o.text("kind") }

func (o object) group() string {
	group, _, _ := strings.Cut(o.text("apiVersion"), "/")
	return group
}

// decodeObject returns the fields of an object that a T has. Its error quotes no value.
func decodeObject[T any](o object) (out T, err error) {
	data, err := json.Marshal(o.fields)
	if err != nil {
		return out, fmt.Errorf("%s: cannot be encoded: %w", o.place(), err)
	}
	bad := lenient.Check[T](data)
	if bad != nil {
		at := o.at.join(keyPath(strings.TrimPrefix(bad.Path, ".")))
		return out, fmt.Errorf("%s: %s", place(o.origin, at), bad.Advice)
	}
	err = kjson.UnmarshalCaseSensitivePreserveInts(data, &out)
	return out, err
}

// A valuesFile is a file that holds Helm values. A release may name it, or else it stands for itself.
type valuesFile struct {
	name      string
	documents []object
	named     bool
}

// A skipped is a part of the input that gives no scale set.
type skipped struct{ place, reason string }

// An input is the documents of all files, sorted by what they are.
type input struct {
	manifests []object
	// installers are the objects that install a Helm chart, such as a HelmRelease.
	installers []object
	values     []*valuesFile
	// charts are Chart.yaml files, which name an umbrella chart's dependencies.
	charts []object
	// others are all other Kubernetes objects, and read the places of those that turned out to matter.
	others []object
	read   map[string]bool

	skipped []skipped
	notes   []string
}

func readInput(files []File) (*input, error) {
	in := &input{read: map[string]bool{}}
	for _, f := range files {
		documents, err := readDocuments(f)
		if err != nil {
			return nil, err
		}
		in.values = append(in.values, &valuesFile{name: f.Name})
		for _, d := range documents {
			if err := in.add(d.origin, "", d.value); err != nil {
				return nil, err
			}
		}
	}
	return in, nil
}

func (in *input) add(origin string, at keyPath, value any) error {
	switch value := value.(type) {
	case nil:
		return nil
	case map[string]any:
		return in.addObject(object{origin, at, value})
	case []any:
		for i, item := range value {
			if err := in.add(origin, at.index(i), item); err != nil {
				return err
			}
		}
		return nil
	}
	return fmt.Errorf("%s: must be a map of keys and values; if it is Terraform or a script, %s",
		place(origin, at), renderAdvice)
}

func (in *input) addObject(o object) error {
	switch {
	case o.kind() == arcKind:
		in.manifests = append(in.manifests, o)
	case o.kind() == "List":
		return in.add(o.origin, o.at.field("items"), o.fields["items"])
	case o.kind() == arcKind+"List":
		// The API server leaves the kind out of a typed list's items.
		in.manifests = append(in.manifests, o.children("items")...)
	case installerOf(o) != nil:
		in.installers = append(in.installers, o)
	case o.kind() != "" && o.fields["apiVersion"] != nil:
		in.others = append(in.others, o)
	case o.text("apiVersion") != "" && o.text("name") != "":
		in.charts = append(in.charts, o)
	default:
		file := in.values[len(in.values)-1]
		file.documents = append(file.documents, o)
	}
	return nil
}

// file returns the values file that a path names, or nil. The path starts at the installer's directory. With fromRoot
// it starts at the root of a repository, which may be checked out anywhere.
func (in *input) file(installer object, name string, fromRoot bool) *valuesFile {
	beside := absolute(filepath.Join(filepath.Dir(installer.origin), name))
	var found []*valuesFile
	for _, f := range in.values {
		given := absolute(f.name)
		if fromRoot && strings.HasSuffix(given, path.Join("/", name)) || !fromRoot && given == beside {
			found = append(found, f)
		}
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

func absolute(file string) string {
	whole, _ := filepath.Abs(file) // Without a working directory no relative path could have been opened.
	return filepath.ToSlash(whole)
}

// find returns one of the other objects. Files often leave the namespace to Kustomize, so none matches any.
func (in *input) find(kind, namespace, name string) (object, bool) {
	for _, o := range in.others {
		own := o.text("metadata.namespace")
		if o.kind() == kind && o.text("metadata.name") == name && (own == namespace || own == "" || namespace == "") {
			in.read[o.place()] = true
			return o, true
		}
	}
	return object{}, false
}

// neighbour is the Lookup of files. What comes with an AutoscalingRunnerSet is what `helm get manifest` prints.
func (in *input) neighbour(kind, namespace, name string) (*Neighbour, error) {
	o, found := in.find(kind, namespace, name)
	if !found {
		return nil, nil
	}
	n, err := decodeObject[Neighbour](o)
	n.inManifest = true
	return &n, err
}

func (in *input) skip(o object, format string, args ...any) {
	in.skipped = append(in.skipped, skipped{o.place(), redactPatterns(fmt.Sprintf(format, args...))})
}

// skipUnread explains each of the other objects that played no part.
func (in *input) skipUnread() {
	for _, o := range in.others {
		switch {
		case in.read[o.place()]:
		case o.group() == legacyGroup:
			in.skip(o, "a %.63s %s", o.kind(), legacyReason)
		case o.kind() == "ApplicationSet":
			in.skip(o, "an ApplicationSet is a template: pass the Applications that it makes "+
				"(`kubectl get applications -A -o yaml`)")
		default:
			in.skip(o, "this %.63q is no %s, HelmRelease or Application", o.kind(), arcKind)
		}
	}
}

func (in *input) skippedNotes() []string {
	var notes []string
	for _, s := range in.skipped {
		notes = append(notes, s.place+": not carried over: "+s.reason)
	}
	return notes
}

// nothingFound says why the input gives no scale set.
func (in *input) nothingFound() error {
	var lines []string
	for _, s := range in.skipped[:min(len(in.skipped), maxErrors)] {
		lines = append(lines, s.place+": "+s.reason)
	}
	if len(lines) == 0 {
		var names []string
		for _, f := range in.values {
			names = append(names, f.name)
		}
		lines = []string{fmt.Sprintf("%s: found neither values nor an %s", strings.Join(names, ", "), arcKind)}
	}
	// The cluster of someone who has only the legacy mode would not help.
	isLegacy := func(line string) bool { return strings.HasSuffix(line, legacyReason) }
	if !slices.ContainsFunc(lines, isLegacy) {
		lines = append(lines, "pass the values of the "+chartName+" chart; or, "+clusterAdvice)
	}
	return errors.New(strings.Join(lines, "\n"))
}
