package examples_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/provider-gha/provider-gha/internal/cli/migrate/command"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

// arcRelease has the objects of one release. Its arguments are a namespace, a name and a URL.
const arcRelease = `
apiVersion: v1
kind: ServiceAccount
metadata:
  {namespace: %[1]s, name: %[2]s-gha-rs-kube-mode, annotations: {meta.helm.sh/release-name: %[2]s, example.com/role: %[2]s}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {namespace: %[1]s, name: %[2]s-gha-rs-kube-mode}
rules: [{apiGroups: [""], resources: [pods], verbs: [get, list, create, delete]}]
---
apiVersion: v1
kind: ConfigMap
metadata: {namespace: %[1]s, name: scripts, annotations: {meta.helm.sh/release-name: web}}
---
apiVersion: actions.github.com/v1alpha1
kind: AutoscalingRunnerSet
metadata: {namespace: %[1]s, name: %[2]s, annotations: {meta.helm.sh/release-name: %[2]s}}
spec:
  githubConfigUrl: %[3]s
  githubConfigSecret: github
  maxRunners: 2
  template:
    spec:
      serviceAccountName: %[2]s-gha-rs-kube-mode
      containers:
        - name: runner
          image: example.com/runner:7
          volumeMounts: [{name: work, mountPath: /home/runner/_work}, {name: scripts, mountPath: /scripts}]
      volumes:
        - {name: scripts, configMap: {name: scripts}}
        - name: work
          ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}
`

// The command runs as a user who may only read, in one namespace.
func TestClaimsMigratedFromTheClusterRunJobs(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	h.Must(h.InstallCRDs(t.Context(), "test/examples/testdata/arc-crd.yaml"))
	apply := func(manifest string) {
		objects, err := cluster.Parse(manifest)
		h.Must(err)
		h.Must(h.Apply(t.Context(), objects...))
	}
	apply(fmt.Sprintf(arcRelease, h.Namespace, "web", h.URL()))
	apply(fmt.Sprintf(arcRelease, h.Namespace, "api", h.URL()))
	reader := metav1.ObjectMeta{Namespace: h.Namespace, Name: "reader"}
	h.Create(
		&rbacv1.Role{ObjectMeta: reader, Rules: []rbacv1.PolicyRule{
			{APIGroups: []string{"*"}, Resources: []string{"*"}, Verbs: []string{"get", "list"}},
		}},
		&rbacv1.RoleBinding{
			ObjectMeta: reader, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: reader.Name},
			Subjects: []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: reader.Name}},
		})

	directory := filepath.Join(t.TempDir(), "out")
	var out strings.Builder
	run := func(args ...string) error {
		out.Reset()
		cmd := command.New()
		cmd.SetArgs(append(args, "--kubeconfig", h.Kubeconfig, "--as", reader.Name, "--output-dir", directory))
		cmd.SetOut(&out)
		cmd.SetErr(&out)
		return cmd.ExecuteContext(t.Context())
	}
	err := run()
	if err == nil || !strings.Contains(err.Error(), "name your team's namespace with --namespace") {
		t.Errorf("without the right to list all namespaces: got %v", err)
	}
	h.Eventually("the reader's rights", func(context.Context) error { return run("--namespace", h.Namespace) })
	t.Log(&out)
	const goes = "/web: spec.template.spec.volumes[0].configMap.name: the ConfigMap scripts goes with the release"
	if !strings.Contains(out.String(), goes) || strings.Count(out.String(), "goes with the release") != 1 {
		t.Errorf("want only %q", goes)
	}
	var written strings.Builder
	h.Must(fs.WalkDir(os.DirFS(directory), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(directory, name))
		written.Write(data)
		return err
	}))
	if strings.Contains(written.String()+out.String(), h.Token) {
		t.Error("the folder or a note holds the token")
	}

	resources, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), filepath.Join(directory, "claims"))
	h.Must(err)
	manifest, err := resources.AsYaml()
	h.Must(err)
	apply(string(manifest))
	jobs := h.HoldJobs(1, "web")
	pod := h.WaitRunnerPods(1)[0]
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: h.Namespace, Name: pod.Spec.ServiceAccountName}}
	h.Get(account)
	h.Must(errors.Join(
		harness.Equal("example.com/runner:7", pod.Spec.Containers[0].Image),
		harness.Equal(0, len(pod.Spec.Containers[0].Command)),
		harness.Equal(nil, pod.Spec.SecurityContext.FSGroup),
		harness.Equal("web", pod.Labels["actions.github.com/scale-set-name"]),
		harness.Equal("web", account.Annotations["example.com/role"]),
		harness.Equal(true, strings.Contains(written.String(), "| "+account.Name+" |")),
	))
	h.GitHub.FinishAll()
	h.WaitJobs(githubsim.JobFinished, jobs...)
	h.RunJobs(1, "api")
}
