//go:build release

package release_test

import (
	"archive/zip"
	"crypto/sha256"
	"debug/buildinfo"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

// withKey are the flags with which cosign verifies what the test's key has signed.
const withKey = `--key "$KEYS/cosign.pub" --trusted-root "$KEYS/root.json" --insecure-ignore-tlog`

var platforms = []string{"darwin/amd64", "darwin/arm64", "linux/amd64", "linux/arm64", "windows/amd64"}

func same[T any](r release, what string, want, got T) {
	r.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		r.Errorf("%s: -want, +got:\n%s", what, diff)
	}
}

func (r release) checkChecksums() {
	const verify = `cosign verify-blob ` + withKey + ` --bundle checksums.txt.sigstore.json "$1"`
	r.sh(r.files, verify, "checksums.txt")
	out, err := r.try(r.files, verify, "install.yaml")
	if err == nil {
		r.Errorf("the signature also fits another file: %s", out)
	}

	checked := r.sh(r.files, `sha256sum --check checksums.txt`)
	r.Log("\n" + checked)
	files, err := os.ReadDir(r.files)
	r.must(err)
	for _, f := range files {
		if !strings.HasPrefix(f.Name(), "checksums.txt") && !strings.Contains(checked, f.Name()+": OK") {
			r.Errorf("%s has no checksum", f.Name())
		}
	}
}

// A krewPlugin is the part of krew's manifest that it installs from.
type krewPlugin struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		Version   string
		Platforms []struct {
			URI, SHA256, Bin string
			Selector         metav1.LabelSelector
		}
	}
}

func (r release) checkKrew() {
	var plugin krewPlugin
	r.must(yaml.Unmarshal(r.read("gha.yaml"), &plugin))
	same(r, "name and version", "gha "+version, plugin.Name+" "+plugin.Spec.Version)
	var offered []string
	for _, p := range plugin.Spec.Platforms {
		platform := p.Selector.MatchLabels["os"] + "/" + p.Selector.MatchLabels["arch"]
		offered = append(offered, platform)
		page, archive := path.Split(p.URI)
		same(r, "the page of "+archive, "https://github.com/"+repository+"/releases/download/"+version+"/", page)
		same(r, "the checksum of "+archive, fmt.Sprintf("%x", sha256.Sum256(r.read(archive))), p.SHA256)

		dir := r.unpack(archive)
		same(r, "the platform of "+archive, platform, r.platformOf(filepath.Join(dir, p.Bin)))
		// krew's index takes no plugin without one.
		r.sh(dir, `test -s LICENSE`)
	}
	slices.Sort(offered)
	same(r, "the platforms", platforms, offered)
}

// unpack returns a new directory with the archive's files.
func (r release) unpack(archive string) string {
	r.Helper()
	dir, file := r.TempDir(), filepath.Join(r.files, archive)
	if filepath.Ext(archive) != ".zip" {
		r.sh(dir, `tar -xzf "$1"`, file)
		return dir
	}
	zipped, err := zip.OpenReader(file)
	r.must(err)
	defer zipped.Close()
	r.must(os.CopyFS(dir, zipped))
	return dir
}

func (r release) platformOf(program string) string {
	r.Helper()
	info, err := buildinfo.ReadFile(program)
	r.must(err)
	settings := map[string]string{}
	for _, s := range info.Settings {
		settings[s.Key] = s.Value
	}
	return settings["GOOS"] + "/" + settings["GOARCH"]
}

func (r release) checkPlugin() {
	dir := r.unpack("kubectl-gha_" + version + "_linux_" + runtime.GOARCH + ".tar.gz")
	same(r, "the version", "kubectl gha version "+version, r.sh(dir, `./kubectl-gha --version`))
	r.sh(dir, `./kubectl-gha check --print-workflow | grep runs-on`)
}

func (r release) checkSBOMs() {
	subjects := []string{"provider-gha-amd64", "provider-gha-arm64", "function-gha-amd64", "function-gha-arm64"}
	for _, platform := range platforms {
		archive := "kubectl-gha_" + version + "_" + strings.ReplaceAll(platform, "/", "_")
		if strings.HasPrefix(platform, "windows/") {
			subjects = append(subjects, archive+".zip")
		} else {
			subjects = append(subjects, archive+".tar.gz")
		}
	}
	for _, subject := range subjects {
		r.run(subject, func(r release) {
			type module struct{ Name string }
			var sbom struct{ Packages []module }
			r.must(json.Unmarshal(r.read(subject+".spdx.json"), &sbom))
			if !slices.Contains(sbom.Packages, module{"k8s.io/client-go"}) {
				r.Errorf("it lacks client-go: %v", sbom.Packages)
			}
		})
	}
}
