//go:build release

package release_test

import (
	"archive/tar"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/provider-gha/provider-gha/test/cluster"
)

func (r release) checkPackages() {
	objects, err := cluster.Parse(string(r.read("install.yaml")))
	r.must(err)
	var kinds []string
	for _, o := range objects {
		kinds = append(kinds, o.GetKind())
		reference, isPackage, _ := unstructured.NestedString(o.Object, "spec", "package")
		if !isPackage {
			continue
		}
		short := strings.ToLower(o.GetKind()) + "-gha"
		same(r, "the name", "acme-"+short, o.GetName())
		same(r, "the package", r.registry+"/"+short+":"+version, reference)
		r.sh(r.files, `cosign verify `+withKey+` "$1"`, reference)
		if o.GetKind() != "Configuration" {
			r.checkPrograms(reference)
		}
	}
	// The Configuration comes last, or Crossplane could install its dependencies without their runtime configs.
	same(r, "the kinds", []string{
		"DeploymentRuntimeConfig", "DeploymentRuntimeConfig", "ClusterRole", "ClusterRoleBinding",
		"Provider", "Function", "Configuration",
	}, kinds)
}

// checkPrograms pulls a package as a node of each architecture would.
func (r release) checkPrograms(reference string) {
	for _, arch := range []string{"amd64", "arm64"} {
		r.run(filepath.Base(reference)+"/"+arch, func(r release) {
			image := r.pull(reference, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: arch}))
			program := filepath.Join(r.TempDir(), "provider")
			r.must(os.WriteFile(program, r.fileOf(image, "usr/local/bin/provider"), 0o600))
			same(r, "the program's platform", "linux/"+arch, r.platformOf(program))
		})
	}
}

func (r release) checkApplication() {
	var app struct {
		Spec struct {
			Source struct{ RepoURL, TargetRevision string }
		}
	}
	r.must(yaml.Unmarshal(r.read("application.yaml"), &app))
	reference := strings.TrimPrefix(app.Spec.Source.RepoURL, "oci://") + ":" + app.Spec.Source.TargetRevision
	r.sh(r.files, `cosign verify `+withKey+` "$1"`, reference)
	same(r, "install.yaml", string(r.read("install.yaml")), string(r.fileOf(r.pull(reference), "install.yaml")))
}

func (r release) pull(reference string, options ...remote.Option) v1.Image {
	r.Helper()
	tag, err := name.NewTag(reference)
	r.must(err)
	image, err := remote.Image(tag, append(options, remote.WithContext(r.Context()))...)
	r.must(err)
	return image
}

func (r release) fileOf(image v1.Image, path string) []byte {
	r.Helper()
	files := mutate.Extract(image)
	defer files.Close()
	archive := tar.NewReader(files)
	for {
		header, err := archive.Next()
		if err != nil {
			r.Fatalf("looking for %s: %v", path, err)
		}
		if header.Name == path {
			content, err := io.ReadAll(archive)
			r.must(err)
			return content
		}
	}
}
