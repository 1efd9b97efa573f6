//go:build e2e

package e2e_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
	"github.com/provider-gha/provider-gha/test/storage"
	"github.com/provider-gha/provider-gha/tools/image/scratch"
)

// TestCache gives a claim in a restricted namespace the class of examples/runnerclass/warm.yaml.
func TestCache(t *testing.T) {
	play(t, site{namespace: "crossplane-system", volumes: true}, []step{
		{"Boot", (*world).boot},
		{"Install", (*world).installWithCache},
		{"SeededTools", (*world).useSeeds},
		{"ColdAndWarmBuild", (*world).buildTwice},
		{"PullRequestPlantsAFile", (*world).plantFile},
		{"Reset", (*world).resetCache},
		{"FullVolume", (*world).fillCache},
		{"Deletion", (*world).deleteCache},
	})
}

func (w *world) installWithCache() {
	w.pushGoImages()
	w.must(storage.Provisioner{Kube: w.Clientset, Dir: work("volumes"), Sized: true}.Start(w.life))
	w.follow("Install the packages", oldVersion)
	w.connect(oldVersion)
	// The packages of the next version must not be compiled beside the build that is timed.
	w.must(w.published[newVersion]())
	w.sh(`kubectl create namespace team-a
		kubectl label namespace team-a pod-security.kubernetes.io/enforce=restricted
		kubectl apply -f cluster/cache.yaml -f examples/runnerclass/warm.yaml
		kubectl wait xrd --all --for condition=Established --timeout 4m`)
	w.eventually("The claim is accepted", func(context.Context) error {
		_, err := w.shell(`kubectl apply -f test/e2e/testdata/cached.yaml`)
		return err
	})
	w.waitSpare(v1alpha1.CacheSourceEmpty)
}

// pushGoImages builds a runner's image that has the Go toolchain of this checkout, and an image with seeds.
func (w *world) pushGoImages() {
	shell := []byte(w.read("bin/e2e/busybox"))
	runner := scratch.Spec{Arch: arch, Entrypoint: "/home/runner/run.sh", Programs: []string{"/bin/sh", "/bin/github-act-runner"}}
	runner.Files = map[string][]byte{
		runner.Entrypoint: []byte(w.read("test/e2e/testdata/run.sh")),
		"/bin/sh":         shell, "/bin/github-act-runner": []byte(w.read(w.tool("github-act-runner"))),
	}
	goRoot := strings.TrimSpace(w.sh("go env GOROOT"))
	needed := regexp.MustCompile(`^(VERSION|bin/go|pkg/include/.*|pkg/tool/.*/(asm|compile|link)|src/.*)$`)
	unneeded := regexp.MustCompile(`^src/cmd/|/testdata/|_test\.go$`)
	w.must(fs.WalkDir(os.DirFS(goRoot), ".", func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || !needed.MatchString(path) || unneeded.MatchString(path) {
			return err
		}
		runner.Files["/go/"+path] = []byte(w.read(filepath.Join(goRoot, path)))
		if path == "bin/go" || strings.HasPrefix(path, "pkg/tool/") {
			runner.Programs = append(runner.Programs, "/go/"+path)
		}
		return nil
	}))
	seed := scratch.Spec{Arch: arch, Entrypoint: "/bin/sh", Files: map[string][]byte{
		"/bin/sh": shell, "/seed/tools/node/22.0.0/x64.complete": nil, "/seed/actions/actions_checkout/abc.tar.gz": nil,
	}}
	for repository, spec := range map[string]scratch.Spec{"acme/go-runner:1": runner, "acme/runner-seed:1": seed} {
		tag, err := name.NewTag(registryHost + "/" + repository)
		w.must(err)
		image, err := scratch.Build(spec)
		w.must(err)
		w.must(remote.Write(tag, image, remote.WithContext(w.life)))
	}
}

// runCached runs a script in the cache's directory. The job must succeed, and print these lines.
func (w *world) runCached(spec githubsim.JobSpec, script string, lines ...string) githubsim.Job {
	w.Helper()
	spec.Scope, spec.Labels = scope, []string{"cached"}
	spec.Steps = []githubsim.Step{{Name: "Work", Run: "cd /home/runner/.cache\n" + script}}
	id := w.github.Queue(spec)
	w.waitJobs(githubsim.JobFinished, []githubsim.JobID{id})
	w.reported(id, githubsim.ResultSucceeded, lines...)
	return w.github.Job(id)
}

var (
	onMain      = githubsim.JobSpec{}
	pullRequest = githubsim.JobSpec{Event: "pull_request", Workflow: "acme/app/.github/workflows/ci.yaml@refs/pull/1/merge", Fork: true}
)

// waitSpare waits until the set's only runner is connected, and has a volume from this source.
func (w *world) waitSpare(source string) {
	w.Helper()
	w.eventually("The spare runner's volume is from "+source, func(ctx context.Context) error {
		pods, err := w.pods(ctx, client.InNamespace(team))
		var sources []string
		for _, pod := range pods {
			sources = append(sources, pod.Annotations[v1alpha1.AnnotationCacheSource])
		}
		runners := w.github.Runners()
		return errors.Join(err, harness.Equal([]string{source}, sources), harness.Equal(true, len(runners) == 1 && runners[0].Connected))
	})
}

// waitStatus waits until kubectl gha status prints something that matches.
func (w *world) waitStatus(pattern string) {
	w.Helper()
	var out string
	w.eventually("The plugin shows "+pattern, func(context.Context) (err error) {
		out, err = w.shell(`bin/e2e/kubectl-gha status -n team-a`)
		if err == nil && !regexp.MustCompile(pattern).MatchString(out) {
			return fmt.Errorf("it shows:\n%s", out)
		}
		return err
	})
	w.Log("\n" + out)
}

func (w *world) useSeeds() {
	// Only GitHub's runner is known to follow the class's two variables.
	w.runCached(pullRequest, `ls /opt/hostedtoolcache/node/22.0.0 /opt/action-archives/actions_checkout`,
		"x64.complete", "abc.tar.gz")
	w.waitSpare(v1alpha1.CacheSourceEmpty)
}

// goBuild builds a program that uses net/http, and prints the seconds that took and how many packages it compiled.
const goBuild = `export GOROOT=/go GOCACHE=$PWD/go-build GOPATH=/home/runner/go CGO_ENABLED=0 GOTOOLCHAIN=local
echo "files: $(echo *)"
echo built > by-main
mkdir /tmp/app && cd /tmp/app
echo 'module app' > go.mod
echo 'package main; import "net/http"; func main() { println(http.StatusText(200)) }' > main.go
start=$(cut -d' ' -f1 /proc/uptime)
/go/bin/go build -v -o app . 2> compiled || { cat compiled; exit 1; }
echo "took $(awk "{ print \$1 - $start }" /proc/uptime)s for $(wc -l < compiled) packages"
./app`

var buildFigures = regexp.MustCompile(`took (\S+s) for (\d+) packages`)

// buildTwice judges the gain by the packages that were compiled, since times vary with the machine's load.
func (w *world) buildTwice() {
	build := func(files string) (took time.Duration, packages int) {
		job := w.runCached(onMain, goBuild, "OK", "files: "+files)
		figures := buildFigures.FindStringSubmatch(job.Log)
		took, err := time.ParseDuration(figures[1])
		w.must(err)
		_, err = fmt.Sscan(figures[2], &packages)
		w.must(err)
		w.waitSpare(job.RunnerName + "-cache")
		return took, packages
	}
	cold, coldPackages := build("*")
	warm, warmPackages := build("by-main go-build")
	w.Logf("The build took %s cold, for %d packages, and %s warm, for %d", cold, coldPackages, warm, warmPackages)
	if coldPackages < 100 || warmPackages > 1 {
		w.Errorf("the warm build should have compiled none of the standard library, and the cold one all that it needs")
	}
}

func (w *world) plantFile() {
	const plant = `echo "main says $(cat by-main)"; echo planted > planted; echo changed > by-main`
	w.runCached(pullRequest, plant, "main says built")
	w.runCached(githubsim.JobSpec{Event: "pull_request_target"}, plant, "main says built")
	w.waitStatus(`cached +\d+\w+ +3 +2 +UntrustedEvent, .*"pull_request_target"`)

	// The second of these starts on a generation that was published after both pull requests.
	for range 2 {
		job := w.runCached(onMain, `echo "files: $(echo *)"; echo "main says $(cat by-main)"`, "files: by-main go-build", "main says built")
		w.waitSpare(job.RunnerName + "-cache")
	}
}

func (w *world) resetCache() {
	w.Log(w.sh(`bin/e2e/kubectl-gha reset-cache cached -n team-a`))
	w.waitSpare(v1alpha1.CacheSourceEmpty)
	w.waitStatus(`cached +empty`)
}

func (w *world) fillCache() {
	w.runCached(onMain, `echo "files: $(echo *)"; dd if=/dev/zero of=ballast bs=1M count=380`, "files: *")
	w.waitStatus(`Warning: the cache was 90% full`)
	w.waitSpare(v1alpha1.CacheSourceEmpty)
	job := w.runCached(onMain, `echo "files: $(echo *)"`, "files: *")
	w.waitSpare(job.RunnerName + "-cache")
}

func (w *world) deleteCache() {
	w.sh(`kubectl delete -f test/e2e/testdata/cached.yaml --wait=false`)
	w.eventually("No claim, volume or directory is left", func(ctx context.Context) error {
		var (
			claims  corev1.PersistentVolumeClaimList
			volumes corev1.PersistentVolumeList
		)
		dirs, err := os.ReadDir(work("volumes"))
		return errors.Join(err, w.Client.List(ctx, &claims), w.Client.List(ctx, &volumes),
			harness.Equal(0, len(claims.Items)+len(volumes.Items)+len(dirs)))
	})
}
