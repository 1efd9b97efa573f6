package migrate

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	jsonpatch "github.com/evanphx/json-patch/v5"
	kjson "sigs.k8s.io/json"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/cli/output"
)

// The two Kustomize directories of a folder. Each has all sets, so a user applies one of them.
const (
	scaleSetsDirectory = "scalesets"
	claimsDirectory    = "claims"
)

const kustomizationHeader = "# Each patch gives one set a temporary name, so that it can run beside ARC's.\n" +
	"# Remove a set's patch once its ARC release is uninstalled.\n"

//go:embed readme.tmpl
var readmeText string

var readme = template.Must(template.New("README").Funcs(template.FuncMap{"line": output.Line}).Parse(readmeText))

// A Folder is the content of each file, by its path with slashes.
type Folder map[string][]byte

type kustomization struct {
	APIVersion string   `json:"apiVersion"`
	Kind       string   `json:"kind"`
	Resources  []string `json:"resources"`
	Patches    []patch  `json:"patches"`
}

type patch struct {
	Path string `json:"path"`
}

// A sharer is a row of the README's table of claims.
type sharer struct{ Class, Set, Account string }

// buildFolder returns the files for the sets. The README repeats the notes, so that they reach the reviewer.
func buildFolder(sets []*converter, result Result) (Folder, error) {
	for _, c := range sets {
		if c.set.Namespace == "" {
			return nil, fmt.Errorf("%s: a folder needs the namespace of each set: pass --namespace", place(c.origin, c.root))
		}
	}
	f, classes := Folder{}, findClasses(sets)
	err := f.addDirectory(scaleSetsDirectory, sets, nil)
	if len(classes) > 0 {
		err = errors.Join(err, f.addDirectory(claimsDirectory, sets, classes))
	}

	var sharers []sharer
	for _, rc := range classes {
		for _, c := range rc.members {
			account := c.serviceAccount()
			if account == "" {
				account = accountOf(c.set.Namespace, c.set.Name+".composite")
			}
			sharers = append(sharers, sharer{rc.Name, c.set.Namespace + "/" + c.set.Name, account})
		}
	}
	var text bytes.Buffer
	err = errors.Join(err, readme.Execute(&text, struct {
		Notes, Failures []string
		Sharers         []sharer
	}{slices.Concat(result.Notes, commonNotes), result.Failures, sharers}))
	f["README.md"] = text.Bytes()
	return f, err
}

// addDirectory adds a Kustomize directory, in which the members of the classes are claims and the rest ScaleSets.
func (f Folder) addDirectory(directory string, sets []*converter, classes []*class) error {
	k := kustomization{APIVersion: "kustomize.config.k8s.io/v1beta1", Kind: "Kustomization"}
	var errs []error
	add := func(name, header string, objects ...any) {
		out := bytes.NewBufferString(header)
		for _, o := range objects {
			errs = append(errs, write(out, o))
		}
		f[path.Join(directory, name)] = out.Bytes()
	}

	classOf := map[*converter]string{}
	for _, rc := range classes {
		name := "classes/" + rc.Name + ".yaml"
		add(name, "", &rc.RunnerClass)
		k.Resources = append(k.Resources, name)
		for _, c := range rc.members {
			classOf[c] = rc.Name
		}
	}
	for _, c := range sets {
		form := func(set *v1alpha1.ScaleSet) any {
			if classOf[c] == "" {
				return set
			}
			return asClaim(set, classOf[c])
		}
		// No Kubernetes name has an underscore, so no two sets share a file, and none has a name that Windows reserves.
		name := c.set.Namespace + "_" + c.set.Name + ".yaml"
		add("sets/"+name, header, &c.config, form(&c.set))
		change, err := patchBetween(form(&c.set), form(besideARC(&c.set)))
		errs = append(errs, err)
		add("cut-over/"+name, "", change)
		k.Resources, k.Patches = append(k.Resources, "sets/"+name), append(k.Patches, patch{"cut-over/" + name})
	}
	add("kustomization.yaml", kustomizationHeader, k)
	return errors.Join(errs...)
}

// patchBetween returns the Kustomize patch that turns one object into another.
func patchBetween(from, to any) (fields map[string]any, err error) {
	data, err := jsonpatch.CreateMergePatch([]byte(compactJSON(from)), []byte(compactJSON(to)))
	if err != nil {
		return nil, err
	}
	target, err := toMap(to)
	err = errors.Join(err, kjson.UnmarshalCaseSensitivePreserveInts(data, &fields))
	if err != nil {
		return nil, err
	}
	o := object{fields: target}
	fields["apiVersion"], fields["kind"] = o.text("apiVersion"), o.kind()
	fields["metadata"] = map[string]any{"name": o.text("metadata.name"), "namespace": o.text("metadata.namespace")}
	return fields, nil
}

// hasClaims reports whether the folder offers classes and claims.
func (f Folder) hasClaims() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(f)), func(name string) bool {
		return strings.HasPrefix(name, claimsDirectory+"/")
	})
}

// save writes the files into a directory that is new or empty, so that it overwrites no one's edits.
func (f Folder) save(directory string) error {
	entries, _ := os.ReadDir(directory) // Any fault but its absence comes up again below.
	if len(entries) > 0 {
		return fmt.Errorf("%s is not empty: remove it, or name another folder with --output-dir", directory)
	}
	for name, content := range f {
		file := filepath.Join(directory, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return fmt.Errorf("cannot write the folder: %w", err)
		}
		if err := os.WriteFile(file, content, 0o644); err != nil {
			return fmt.Errorf("cannot write the folder: %w", err)
		}
	}
	return nil
}
