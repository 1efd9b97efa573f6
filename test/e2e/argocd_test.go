//go:build e2e

package e2e_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/test/cluster"
)

const (
	argoNamespace = "argocd"
	platformApp   = "platform"
	teamApp       = team

	synced, healthy, progressing, degraded = "Synced", "Healthy", "Progressing", "Degraded"
)

// An application is the part of Argo CD's Application that the test reads. Argo CD's own
// types cannot be imported without its replace directives.
type application struct {
	metav1.ObjectMeta `json:"metadata"`

	Status struct {
		Sync           struct{ Status, Revision string }
		Health         health
		Resources      []resourceStatus
		Conditions     []struct{ Type, Message string }
		OperationState struct {
			Phase, Message, StartedAt string
			RetryCount                int
			SyncResult                struct{ Resources []resourceStatus }
		}
	} `json:"status"`
}

type health struct{ Status, Message string }

type resourceStatus struct {
	Kind, Name, Status, Message string
	RequiresPruning             bool
}

func toApplication(u *unstructured.Unstructured) (app application, err error) {
	data, err := u.MarshalJSON()
	if err != nil {
		return app, err
	}
	err = json.Unmarshal(data, &app)
	return app, err
}

func appObject(name string) *unstructured.Unstructured {
	return object("argoproj.io/v1alpha1", "Application", argoNamespace, name)
}

func object(apiVersion, kind, namespace, name string) *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	u.SetAPIVersion(apiVersion)
	u.SetKind(kind)
	u.SetNamespace(namespace)
	u.SetName(name)
	return u
}

// startArgoCD runs the parts of Argo CD that sync, with its stock settings.
func (w *world) startArgoCD() {
	source := w.tool("argocd-source")
	w.must(w.CreateNamespace(w.Context(), argoNamespace))
	w.sh(`kubectl apply --server-side -f "$M/crds/application-crd.yaml" -f "$M/crds/appproject-crd.yaml"
		kubectl -n argocd apply -f "$M/base/config/argocd-cm.yaml" -f "$M/base/config/argocd-secret.yaml"
		kubectl -n argocd patch secret argocd-secret -p '{"stringData": {"server.secretkey": "unused"}}'`, "M="+source+"/manifests")
	w.awaitKinds("applications.argoproj.io,appprojects.argoproj.io")
	w.must(os.WriteFile(work("bin", "git-verify-wrapper.sh"), []byte(w.read(source+"/hack/git-verify-wrapper.sh")), 0o755))
	kubeconfig, err := w.WriteKubeconfig(w.Config, argoNamespace)
	w.must(err)

	w.start("redis", w.tool("redis-server"), nil, "--bind", "127.0.0.1", "--save", "", "--dir", work())
	run := func(name string, args ...string) *cluster.Process {
		return w.start(name, w.tool("argocd"), []string{
			"ARGOCD_BINARY_NAME=" + name, "ARGOCD_FAKE_IN_CLUSTER=true", "ARGOCD_GPG_ENABLED=false", "KUBECONFIG=" + kubeconfig,
			"HOME=" + work("argocd"), "ARGOCD_PLUGINSOCKFILEPATH=" + work("argocd"),
		}, append(args, "--redis=127.0.0.1:6379", "--redis-compress=none", "--logformat=text")...)
	}
	w.must(os.Mkdir(work("argocd"), 0o700))
	w.must(run("argocd-repo-server").Await(w.Context(), func(ctx context.Context) error {
		_, err := cluster.Get(ctx, "127.0.0.1:8084", "/healthz")
		return err
	}))
	run("argocd-application-controller", "--repo-server=127.0.0.1:8081")
	w.watchApplications()
	w.sh(`git init -q -b main "$REPO"`, "REPO="+work("fleet.git"))
	w.apply(w.shipped("cluster/argocd/projects.yaml"))
}

// shipped returns a file of the checkout with the changes that its comments ask of a user.
func (w *world) shipped(path string) string {
	w.Helper()
	return strings.NewReplacer(
		"https://git.example.com/fleet.git", "file://"+work("fleet.git"),
		"registry.example.com", registryHost,
		"https://github.com/acme", w.github.ConfigURL(scope),
	).Replace(w.read(path))
}

// createApp creates one of the shipped Applications, after the edits.
func (w *world) createApp(name string, edits ...func(*unstructured.Unstructured) error) {
	w.Helper()
	apps, err := cluster.Parse(w.shipped("cluster/argocd/applications.yaml"))
	w.must(err)
	app := apps[slices.IndexFunc(apps, func(u *unstructured.Unstructured) bool { return u.GetName() == name })]
	for _, edit := range edits {
		w.must(edit(app))
	}
	w.must(w.Client.Create(w.Context(), app))
}

func (w *world) patch(o client.Object, patch string) {
	w.Helper()
	w.must(w.Client.Patch(w.Context(), o, client.RawPatch(types.MergePatchType, []byte(patch))))
}

func (w *world) configureArgoCD(patch string) {
	w.Helper()
	w.patch(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: argoNamespace, Name: "argocd-cm"}}, patch)
}

// put writes a file of the Git repository's work tree.
func (w *world) put(path, content string) { w.write(work("fleet.git", path), content) }

// edit replaces text, which must be there, in files of the work tree.
func (w *world) edit(pattern, from, to string) {
	w.Helper()
	files, err := filepath.Glob(work("fleet.git", pattern))
	w.must(err)
	for _, file := range files {
		text := w.read(file)
		if !strings.Contains(text, from) {
			w.Fatalf("%s does not contain %q", file, from)
		}
		w.write(file, strings.ReplaceAll(text, from, to))
	}
}

// commit commits the work tree and tells Argo CD, as a Git webhook would.
func (w *world) commit(message string) {
	w.Helper()
	w.revision = strings.TrimSpace(w.sh(`cd "$REPO"; git add -A
		git -c user.name=e2e -c user.email=e2e@example.com commit -q -m "$MESSAGE"; git rev-parse HEAD`,
		"REPO="+work("fleet.git"), "MESSAGE="+message))
	for _, name := range []string{platformApp, teamApp} {
		w.must(client.IgnoreNotFound(w.requestRefresh(w.Context(), name)))
	}
}

const refreshAnnotation = "argocd.argoproj.io/refresh"

func (w *world) requestRefresh(ctx context.Context, name string) error {
	patch := fmt.Sprintf(`{"metadata": {"annotations": {%q: "normal"}}}`, refreshAnnotation)
	return w.Client.Patch(ctx, appObject(name), client.RawPatch(types.MergePatchType, []byte(patch)))
}

func (w *world) application(ctx context.Context, name string) (application, error) {
	u := appObject(name)
	if err := w.Client.Get(ctx, client.ObjectKeyFromObject(u), u); err != nil {
		return application{}, err
	}
	return toApplication(u)
}

// refreshed returns an Application after Argo CD has compared it anew and rebuilt its tree.
func (w *world) refreshed(ctx context.Context, name string) (app application, err error) {
	if err := w.requestRefresh(ctx, name); err != nil {
		return app, err
	}
	err = cluster.Poll(ctx, patience, func(ctx context.Context) error {
		if app, err = w.application(ctx, name); err == nil && app.Annotations[refreshAnnotation] != "" {
			return errors.New("no refresh yet")
		}
		return err
	})
	return app, err
}

// waitApp waits until an Application is Synced to the last commit and has the given health.
// It asks for no refresh: Argo CD must notice by itself.
func (w *world) waitApp(name, want string) {
	w.Helper()
	w.eventually(fmt.Sprintf("Application %s is Synced and %s", name, want), func(ctx context.Context) error {
		app, err := w.application(ctx, name)
		s := app.Status
		if err == nil && (s.Sync.Status != synced || s.Sync.Revision != w.revision || s.Health.Status != want || s.OperationState.Phase == "Running") {
			return fmt.Errorf("%+v", s)
		}
		return err
	})
}

// A treeNode is a resource as Argo CD's user interface shows it.
type treeNode struct {
	Kind, Namespace, Name string
	UID                   types.UID
	ParentRefs            []struct{ UID types.UID }
	Health                health
}

type tree []treeNode

// tree reads the team's resource tree from where Argo CD's API server would.
func (w *world) tree(ctx context.Context) (tree, error) {
	if _, err := w.refreshed(ctx, teamApp); err != nil {
		return nil, err
	}
	out, err := w.shell(`redis-cli get "$(redis-cli keys "app|resources-tree|$APP|*")"`, "APP="+teamApp)
	if err != nil {
		return nil, err
	}
	var stored struct{ Nodes tree }
	err = json.Unmarshal([]byte(out), &stored)
	return stored.Nodes, err
}

func (t tree) find(uid types.UID) (treeNode, bool) {
	i := slices.IndexFunc(t, func(n treeNode) bool { return n.UID == uid })
	if i < 0 {
		return treeNode{}, false
	}
	return t[i], true
}

// paths returns a line for each way down from a node, such as "ScaleSet > team-a/RunnerSet > team-a/Pod".
func (t tree) paths(uid types.UID) []string {
	n, ok := t.find(uid)
	if !ok {
		return nil
	}
	label := strings.TrimPrefix(n.Namespace+"/"+n.Kind, "/")
	lines := []string{label}
	for _, child := range t {
		for _, parent := range child.ParentRefs {
			if parent.UID == uid {
				for _, line := range t.paths(child.UID) {
					lines = append(lines, label+" > "+line)
				}
			}
		}
	}
	return lines
}
