package doctor

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"time"

	pkgv1 "github.com/crossplane/crossplane/apis/v2/pkg/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/provider-gha/provider-gha/internal/cli/inventory"
	"github.com/provider-gha/provider-gha/internal/cli/output"
)

// about is the bundle's account of itself.
type about struct {
	Time       time.Time `json:"time"`
	Plugin     string    `json:"plugin"`
	Kubernetes string    `json:"kubernetes,omitempty"`
	// Incomplete names the files whose objects could not be listed, or only in one namespace.
	Incomplete []string `json:"incomplete,omitempty"`
	Results    []Result `json:"results"`
}

// bundleFiles returns each file's content by its name.
func bundleFiles(f facts, report Report, a about) map[string]any {
	files := map[string]any{}
	for _, p := range parts {
		listing := f.Snapshot[p.resource]
		if listing.Err != nil || listing.Narrowed {
			a.Incomplete = append(a.Incomplete, p.file)
		}
		allowed := parseFields(everyObject + " " + p.fields)
		objects := []any{}
		for _, o := range f.own(p.resource) {
			objects = append(objects, allowed.keep(o.Object))
		}
		files[p.file] = objects
	}
	for _, result := range report.Results {
		result.Detail = ""
		a.Results = append(a.Results, result)
	}
	files["doctor"] = a
	return files
}

// own returns a resource's objects, without the packages of other projects and their pods.
func (f facts) own(resource inventory.Resource) []*unstructured.Unstructured {
	sources := map[inventory.Resource]string{
		inventory.Providers: providerName, inventory.Functions: functionName, inventory.Configurations: configurationName,
	}
	items := slices.Clone(f.Snapshot[resource].Items)
	var packages []*pkg
	switch {
	case sources[resource] != "":
		packages = f.packages(resource, sources[resource])
	case resource == packagePods:
		packages = slices.Concat(f.packages(inventory.Providers, providerName), f.packages(inventory.Functions, functionName))
	default:
		return items
	}
	return slices.DeleteFunc(items, func(o *unstructured.Unstructured) bool {
		return !slices.ContainsFunc(packages, func(p *pkg) bool {
			return p.Name == o.GetName() || resource == packagePods && p.Status.CurrentRevision == o.GetLabels()[pkgv1.LabelRevision]
		})
	})
}

func writeArchive(w io.Writer, files map[string]any, now time.Time) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		var text bytes.Buffer
		if err := output.JSON(&text, files[name]); err != nil {
			return err
		}
		content := scrub(text.Bytes())
		header := &tar.Header{Name: "gha-bundle/" + name + ".json", Mode: 0o644, Size: int64(len(content)), ModTime: now}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(content); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

// saveBundle never replaces a file, and leaves none behind if it fails.
func saveBundle(path string, files map[string]any, now time.Time) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return fmt.Errorf("cannot write the bundle: %w; name a new file with --bundle=FILE", err)
	}
	if err := errors.Join(writeArchive(file, files, now), file.Close()); err != nil {
		return fmt.Errorf("cannot write the bundle: %w", errors.Join(err, os.Remove(path)))
	}
	return nil
}
