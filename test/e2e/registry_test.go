//go:build e2e

package e2e_test

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"golang.org/x/sync/errgroup"

	"github.com/provider-gha/provider-gha/tools/image/scratch"
)

const (
	arch = runtime.GOARCH

	registryUser, registryPassword = "robot", "a password that only the registry knows"

	// These name the versions that tools/crossplane/go.mod pins.
	crossplaneTag, functionTag = "v2.4.3", "v0.11.3"

	// The examples name the first image. containerd pulls all from the local registry.
	runnerRepository = "ghcr.io/actions/actions-runner"
	firstImage       = runnerRepository + ":latest"
	secondImage      = runnerRepository + ":second"
	thirdImage       = runnerRepository + ":third"
	crashingImage    = runnerRepository + ":crashing"
)

func (w *world) startRegistry() {
	listener, err := new(net.ListenConfig).Listen(w.life, "tcp", registryHost)
	w.must(err)
	handler := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	if w.private {
		handler = requireLogin(handler)
		w.write(work("docker", "config.json"), fmt.Sprintf(`{"auths": {%q: {"username": %q, "password": %q}}}`, registryHost, registryUser, registryPassword))
	}
	go http.Serve(listener, handler) //nolint:errcheck // It serves until the test ends.
}

// requireLogin guards our packages. What a cluster would pull from the internet stays public.
func requireLogin(next http.Handler) http.Handler {
	guarded := "/v2" + strings.TrimPrefix(packageRegistry, registryHost) + "/"
	return http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); strings.HasPrefix(r.URL.Path, guarded) && (user != registryUser || password != registryPassword) {
			reply.Header().Set("WWW-Authenticate", `Basic realm="packages"`)
			reply.WriteHeader(http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(reply, r)
	})
}

// pushImages builds what a cluster would pull from the internet.
func (w *world) pushImages() {
	program := func(entrypoint, file string) scratch.Spec {
		return scratch.Spec{Arch: arch, Entrypoint: entrypoint, Files: map[string][]byte{entrypoint: []byte(w.read(file))}}
	}
	images := map[string]scratch.Spec{"pause:latest": program("/pause", "bin/e2e/pause")}
	runner := program("/home/runner/run.sh", "test/e2e/testdata/run.sh")
	// Debian's static BusyBox has its commands built into the shell.
	for path, file := range map[string]string{"/bin/github-act-runner": w.tool("github-act-runner"), "/bin/sh": "bin/e2e/busybox"} {
		runner.Programs, runner.Files[path] = append(runner.Programs, path), []byte(w.read(file))
	}
	for _, image := range []string{firstImage, secondImage, thirdImage} {
		runner.Labels = map[string]string{"name": image}
		images[strings.TrimPrefix(image, "ghcr.io/")] = runner
	}

	crashing := program("/home/runner/run.sh", "test/e2e/testdata/crash.sh")
	crashing.Programs, crashing.Files["/bin/sh"] = []string{"/bin/sh"}, runner.Files["/bin/sh"]
	images[strings.TrimPrefix(crashingImage, "ghcr.io/")] = crashing

	crossplane := program("/usr/local/bin/crossplane", w.tool("crossplane-core"))
	for _, dir := range []string{"crds", "webhookconfigurations"} {
		source := filepath.Join(w.tool("crossplane-source"), "cluster", dir)
		files, err := os.ReadDir(source)
		w.must(err)
		for _, f := range files {
			crossplane.Files["/"+dir+"/"+f.Name()] = []byte(w.read(filepath.Join(source, f.Name())))
		}
	}
	images["crossplane/crossplane:"+crossplaneTag] = crossplane

	if w.released {
		// The last release's Configuration depends on this function.
		function, source := program("/function", w.tool("function-patch-and-transform")), w.tool("function-source")
		function.Files["/package.yaml"] = []byte(w.read(source+"/package/crossplane.yaml") + "\n---\n" +
			w.read(source+"/package/input/pt.fn.crossplane.io_resources.yaml"))
		images["crossplane-contrib/function-patch-and-transform:"+functionTag] = function
	}

	var g errgroup.Group
	for repository, spec := range images {
		tag, err := name.NewTag(registryHost + "/" + repository)
		w.must(err)
		g.Go(func() error {
			image, err := scratch.Build(spec)
			if err != nil {
				return err
			}
			return remote.Write(tag, image, remote.WithContext(w.life))
		})
	}
	w.must(g.Wait())
}
