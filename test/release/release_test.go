//go:build release

// Package release_test runs `make release` against a registry on loopback, and checks the result as its users would.
// A key of its own stands in for the workflow's identity. Run it with `make release-test`.
package release_test

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"

	"github.com/provider-gha/provider-gha/test/cluster"
)

const (
	version    = "v0.0.1-test.1"
	repository = "acme/provider-gha"
)

// A release is what `make release` has made. Its methods end the test when they fail.
type release struct {
	*testing.T

	// registry has a path, as most do.
	registry string
	// files is the directory of what goes on the release's page.
	files string
	env   []string
}

func TestRelease(t *testing.T) {
	made := makeRelease(t)
	for name, check := range map[string]func(release){
		"ChecksumsAreSignedAndCoverEveryFile": release.checkChecksums,
		"KrewManifestLeadsToEachPlatform":     release.checkKrew,
		"PluginRunsOutsideTheCheckout":        release.checkPlugin,
		"SBOMsListTheDependencies":            release.checkSBOMs,
		"InstallNamesSignedPackages":          release.checkPackages,
		"ApplicationLeadsToInstall":           release.checkApplication,
	} {
		made.run(name, check)
	}
}

// run runs a check as a subtest.
func (r release) run(name string, check func(release)) {
	r.Run(name, func(t *testing.T) {
		sub := r
		sub.T = t
		check(sub)
	})
}

func makeRelease(t *testing.T) release {
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	t.Cleanup(server.Close)
	// Go uses no proxy for loopback, so this one sees only what would have left the machine.
	proxy := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		t.Errorf("a tool tried to reach %s", r.Host)
		reply.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(proxy.Close)

	r := release{T: t, registry: server.Listener.Addr().String() + "/acme"}
	root, err := cluster.Path(".")
	r.must(err)
	cosign, err := cluster.Tool(t.Context(), "cosign")
	r.must(err)
	keys := t.TempDir()
	r.files = filepath.Join(root, "dist", version, "release")
	r.env = append(os.Environ(),
		"HTTPS_PROXY="+proxy.URL, "HTTP_PROXY="+proxy.URL, "NO_PROXY=", "no_proxy=", "DOCKER_CONFIG="+t.TempDir(),
		"PATH="+filepath.Dir(cosign)+":"+os.Getenv("PATH"), "KEYS="+keys, "COSIGN_PASSWORD=", "MAKEFLAGS=",
		"GITHUB_REPOSITORY="+repository, "REGISTRY="+r.registry, "VERSION="+version)

	// Without a trusted root of its own, cosign would fetch Sigstore's to verify.
	r.sh(keys, `cosign generate-key-pair; cosign trusted-root create --out root.json`)
	t.Log(r.sh(root, `make release COSIGN_KEY="$KEYS/cosign.key"`))
	return r
}

func (r release) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r release) try(dir, script string, args ...string) (string, error) {
	cmd := exec.CommandContext(r.Context(), "bash", append([]string{"-euo", "pipefail", "-c", script, "bash"}, args...)...)
	cmd.Dir, cmd.Env = dir, r.env
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (r release) sh(dir, script string, args ...string) string {
	r.Helper()
	out, err := r.try(dir, script, args...)
	if err != nil {
		r.Fatalf("%s %q: %v\n%s", script, args, err, out)
	}
	return out
}

func (r release) read(file string) []byte {
	r.Helper()
	content, err := os.ReadFile(filepath.Join(r.files, file))
	r.must(err)
	return content
}
