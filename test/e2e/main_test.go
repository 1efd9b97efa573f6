//go:build e2e

// Package e2e_test installs the packages on a real node and drives them through Argo CD.
// Only GitHub is a stand-in, and github-act-runner is the runner. Run it with `make e2e`.
package e2e_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
)

// The sandbox script gives the node these addresses.
const (
	nodeIP       = "10.244.0.1"
	apiAddress   = "10.96.0.1:443"
	registryHost = nodeIP + ":5000"
	gateHost     = nodeIP + ":8080"
)

// Most registries have a path, which changes the name that Crossplane expects of a dependency.
const (
	packageRegistry   = registryHost + "/acme"
	providerName      = "acme-provider-gha"
	functionName      = "acme-function-gha"
	configurationName = "acme-configuration-gha"
)

const (
	oldVersion, newVersion = "v0.1.0", "v0.2.0"

	team  = "team-a"
	scope = "acme"
	token = "a-token-that-only-the-simulator-knows"

	// patience bounds a wait. It is no speed goal, and leaves room for a busy machine.
	patience = 4 * time.Minute

	// envHold names a variable that, if set, keeps a failed run's cluster up until Ctrl-C.
	envHold = "PROVIDER_GHA_E2E_HOLD"
)

// A site is what differs from one user's cluster to the next.
type site struct {
	// namespace is Crossplane's.
	namespace string
	// private says that pulling the packages takes a login.
	private bool
	// released says that the old version is the last release. Otherwise both versions are the working tree.
	released bool
	// volumes says that the cluster binds claims to volumes.
	volumes bool
	// evicts says that the kubelet evicts a pod whose volume outgrows its limit.
	evicts bool
}

// A world is all that runs in the sandbox. Its methods end the current step when they fail.
type world struct {
	*testing.T
	*cluster.Cluster
	site

	// life ends with the whole test, where T's context ends with a step.
	life   context.Context
	root   string
	github *githubsim.Server
	seen   *history

	// faults are the test's failures so far.
	faults []string

	// cancelled and killed count the jobs that the test has ended so itself.
	cancelled, killed int

	// exampleJob runs in a team of examples/platform, from one step to a later one.
	exampleJob githubsim.JobID

	// revision is the last commit of the Git repository.
	revision string

	// Packages are built while other steps run. Each of these waits for its version.
	published map[string]func() error
	// pluginInstalled waits for kubectl-gha likewise.
	pluginInstalled func() error
}

func newWorld(t *testing.T, s site) *world {
	root, err := cluster.Path(".")
	w := &world{T: t, site: s, life: t.Context(), root: root}
	w.must(err)
	return w
}

type step struct {
	name string
	run  func(*world)
}

func TestRealNode(t *testing.T) {
	play(t, site{namespace: cluster.SystemNamespace}, []step{
		{"Boot", (*world).boot},
		{"InstallByTheManual", (*world).install},
		{"PlatformTakesOver", (*world).takeOver},
		{"UnseenObjectsAreNotHealthy", (*world).unseen},
		{"ExampleIsApplied", (*world).applyExample},
		{"Ownership", (*world).ownership},
		{"ExampleGetsTeams", (*world).onboard},
		{"Workflows", (*world).workflows},
		{"ExampleRunsAJob", (*world).offboard},
		{"NodeDrain", (*world).drainNode},
		{"ExampleIsRemoved", (*world).removeExample},
		{"TemplateChange", (*world).changeTemplate},
		{"Upgrade", (*world).upgrade},
		{"RollBack", (*world).rollBack},
		{"BrokenCredential", (*world).breakCredential},
		{"PruneClaim", (*world).pruneClaim},
		{"DeleteApplication", (*world).deleteApplication},
		{"DefaultLabelTracking", (*world).defaultLabel},
		{"CustomLabelTracking", (*world).customLabel},
		{"UpgradeAndUninstallByTheManual", (*world).uninstall},
		{"InstallWithoutRights", (*world).withoutRights},
	})
}

// play runs one story: each step starts from where the last one ended. A sandbox has room for one.
func play(t *testing.T, s site, steps []step) {
	if os.Getenv("PROVIDER_GHA_SANDBOX") == "" {
		t.Fatal("this test starts a kubelet, and must do so in its sandbox: run `make e2e`")
	}
	w := newWorld(t, s)
	defer w.repeatFaults()
	defer w.finish()
	for _, step := range steps {
		ok := t.Run(step.name, func(t *testing.T) {
			w.T = t
			step.run(w)
			w.noHarmDone()
		})
		w.T = t
		if !ok {
			return
		}
	}
}

func (w *world) finish() {
	if w.Cluster == nil {
		return
	}
	if w.Failed() {
		w.dump()
		if os.Getenv(envHold) != "" {
			w.Logf("Holding the cluster. Enter the network namespace of this process and use %s", w.Kubeconfig)
			<-w.life.Done()
		}
	}
	w.must(w.Stop())
}

// repeatFaults comes last, because the dump is long and CI may show only the end of the output.
func (w *world) repeatFaults() {
	for _, fault := range w.faults {
		w.Log("Failed:", fault)
	}
}

func (w *world) Errorf(format string, args ...any) {
	w.Helper()
	w.faults = append(w.faults, fmt.Sprintf(format, args...))
	w.T.Errorf(format, args...)
}

func (w *world) Fatalf(format string, args ...any) {
	w.Helper()
	w.Errorf(format, args...)
	w.FailNow()
}

// dump prints the state of things, and copies the logs out of the sandbox.
func (w *world) dump() {
	out, _ := w.shell(`rm -rf "$KUBECACHEDIR"; kubectl get pods -A -o wide; kubectl get pkg; kubectl get applications -A
		kubectl get gha -A -o wide; kubectl get events -A --field-selector type=Warning | tail -30; true`)
	w.Log("\n" + out)
	if w.github != nil {
		w.Logf("GitHub: %+v", w.github.Ledger())
	}
	logs := filepath.Join(w.root, "bin", "e2e", "logs")
	w.must(errors.Join(os.RemoveAll(logs), os.CopyFS(logs, os.DirFS(w.LogDir())), os.CopyFS(logs, os.DirFS(work("pods")))))
	w.Log("The logs are in", logs)
}

// work returns a path in the directory that the sandbox removes.
func work(elem ...string) string { return filepath.Join(append([]string{os.TempDir()}, elem...)...) }

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatalf("%v", err)
	}
}

func (w *world) eventually(what string, check func(context.Context) error) {
	w.Helper()
	start := time.Now()
	if err := cluster.Poll(w.Context(), patience, check); err != nil {
		w.Fatalf("%s: %v", what, err)
	}
	w.Logf("%s (%.0f s)", what, time.Since(start).Seconds())
}

func (w *world) tool(name string) string {
	w.Helper()
	path, err := cluster.Tool(w.Context(), name)
	w.must(err)
	return path
}

func (w *world) start(name, path string, env []string, args ...string) *cluster.Process {
	w.Helper()
	p, err := w.Cluster.Run(cluster.Command{Name: name, Path: path, Args: args, Env: env})
	w.must(err)
	return p
}

// shell runs a script in the root of the checkout, as the cluster's admin.
func (w *world) shell(script string, env ...string) (string, error) {
	cmd := exec.CommandContext(w.life, "bash", "-uo", "pipefail", "-c", script)
	cmd.Dir, cmd.Env = w.root, append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s\n%w:\n%s", script, err, out)
	}
	return string(out), err
}

func (w *world) sh(script string, env ...string) string {
	w.Helper()
	out, err := w.shell("set -e\n"+script, env...)
	w.must(err)
	return out
}

// awaitKinds waits until new CRDs are served. kubectl wait fails on one that has no conditions yet.
func (w *world) awaitKinds(kinds string) {
	w.Helper()
	w.eventually(kinds, func(context.Context) error {
		_, err := w.shell(`kubectl get -A "$KINDS"`, "KINDS="+kinds)
		return err
	})
}

func (w *world) read(path string) string {
	w.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(w.root, path)
	}
	data, err := os.ReadFile(path)
	w.must(err)
	return string(data)
}

func (w *world) write(path, content string) {
	w.Helper()
	w.must(os.MkdirAll(filepath.Dir(path), 0o755))
	w.must(os.WriteFile(path, []byte(content), 0o644))
}

// testdata returns a file of testdata/ with its variables filled in.
func (w *world) testdata(name string) string {
	w.Helper()
	return strings.NewReplacer(
		"${WORK}", work(), "${NODE}", nodeIP, "${REGISTRY}", registryHost, "${GITHUB_URL}", w.github.ConfigURL(scope),
		"${EVICTS}", fmt.Sprint(w.evicts),
	).Replace(w.read("test/e2e/testdata/" + name))
}

func (w *world) apply(manifest string) {
	w.Helper()
	objects, err := cluster.Parse(manifest)
	w.must(err)
	w.must(w.Apply(w.Context(), objects...))
}
