package integration

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
)

// runMigrate pipes input through the real command.
func runMigrate(t *testing.T, input string, args ...string) (stdout, stderr string, err error) {
	t.Helper()
	binary, err := cluster.ProviderBinary()
	if err != nil {
		t.Fatal(err)
	}
	var out, notes bytes.Buffer
	cmd := exec.CommandContext(t.Context(), binary, append([]string{"migrate"}, append(args, "-")...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &out, &notes
	err = cmd.Run()
	return out.String(), notes.String(), err
}

func applyMigrated(t *testing.T, h *harness.Test, manifest, name string) *v1alpha1.ScaleSet {
	t.Helper()
	objects, err := cluster.Parse(manifest)
	h.Must(err)
	h.Must(h.Apply(t.Context(), objects...))
	set := &v1alpha1.ScaleSet{ObjectMeta: metav1.ObjectMeta{Namespace: h.Namespace, Name: name}}
	h.WaitReady(set)
	return set
}

func TestMigratedSetRunsAJob(t *testing.T) {
	t.Parallel()
	for name, input := range map[string]string{
		"Values": `
githubConfigUrl: %s
githubConfigSecret: {github_token: %s}
runnerScaleSetName: Web_Builds
maxRunners: "2"
labels: {team: web}
containerMode: {type: dind}
githubServerTLS:
  certificateFrom: {configMapKeyRef: {name: ca, key: root.pem}}
  runnerMountPath: /certs
listenerTemplate:
  spec:
    containers: [{name: listener, image: arc, resources: {limits: {cpu: 1}}}]
`,
		"Manifest": `
apiVersion: actions.github.com/v1alpha1
kind: AutoscalingRunnerSet
metadata:
  name: web-builds
  labels: {team: web}
  annotations: {actions.github.com/cleanup-github-secret-name: web-builds-gha-rs-github-secret}
spec:
  githubConfigUrl: %s
  githubConfigSecret: web-builds-gha-rs-github-secret # holds %s
  runnerScaleSetName: Web_Builds
  githubServerTLS:
    certificateFrom: {configMapKeyRef: {name: ca, key: root.pem}}
  template:
    spec:
      serviceAccountName: web-builds-gha-rs-kube-mode
      containers:
        - name: runner
          image: ghcr.io/actions/actions-runner:latest
          volumeMounts: [{name: github-server-tls-cert, mountPath: /certs/root.pem, subPath: root.pem}]
      volumes: [{name: github-server-tls-cert, configMap: {name: ca}}]
`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := env.Test(t, harness.SiteOptions{Simulator: githubsim.Options{TLS: true}})
			manifest, notes, err := runMigrate(t, fmt.Sprintf(input, h.URL(), h.Token), "--namespace", h.Namespace)
			if err != nil || strings.Contains(manifest+notes, h.Token) || !strings.Contains(notes, "web-builds-github") {
				t.Fatalf("want no token, and a note that names its Secret, got %v:\n%s%s", err, notes, manifest)
			}
			h.Create(
				&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: h.Namespace, Name: "web-builds-github"}, StringData: map[string]string{harness.TokenKey: h.Token}},
				&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: h.Namespace, Name: "ca"}, Data: map[string]string{"root.pem": string(h.GitHub.CAPEM())}},
			)
			applyMigrated(t, h, manifest, "web-builds")

			jobs := h.HoldJobs(1, "Web_Builds")
			h.Must(harness.Equal("web", h.WaitRunnerPods(1)[0].Labels["team"]))
			h.GitHub.FinishAll()
			h.WaitJobs(githubsim.JobFinished, jobs...)
		})
	}
}

func TestMigrateRefusesABrokenFile(t *testing.T) {
	t.Parallel()
	manifest, message, err := runMigrate(t, "a: b\nc: d: e\n")
	var exit *exec.ExitError
	if !errors.As(err, &exit) || exit.ExitCode() != 1 || manifest != "" || !strings.Contains(message, "stdin: not valid YAML: line 2") {
		t.Errorf("want status 1, the line and no output, got %v, %q and %q", err, message, manifest)
	}
}
