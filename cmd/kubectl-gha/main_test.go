package main

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/provider-gha/provider-gha/test/githubsim"
)

const token = "s3cret-of-the-test"

func goTool(t *testing.T, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

// The API types bring in upjet's JSON helper, which is no part of Terraform.
func TestLinksNoControllerAndNoTerraform(t *testing.T) {
	packages := goTool(t, "list", "-deps", ".")
	if !strings.Contains(packages, "/internal/github\n") {
		t.Errorf("the plugin does not use the provider's client:\n%s", packages)
	}
	forbidden := regexp.MustCompile(
		`(?m)^.*(terraform|/(internal|pkg)/controller|/pkg/manager|/pkg/reconciler|provider-gha/test/).*$`)
	for _, name := range forbidden.FindAllString(packages, -1) {
		t.Errorf("the plugin links %s", name)
	}
}

func TestTheBinary(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "kubectl-gha")
	goTool(t, "build", "-ldflags", "-s -w", "-o", binary, ".")
	command := func(t *testing.T, sim *githubsim.Server, args ...string) (*exec.Cmd, *strings.Builder) {
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
		t.Cleanup(cancel)
		sim.AddToken(token, "acme")
		args = append([]string{"check", "--allow-http", "--url", sim.ConfigURL("acme")}, args...)
		cmd, out := exec.CommandContext(ctx, binary, args...), &strings.Builder{}
		cmd.Env, cmd.Stdout, cmd.Stderr = []string{"GITHUB_TOKEN=" + token}, out, out
		return cmd, out
	}
	require := func(t *testing.T, sim *githubsim.Server, cmd *exec.Cmd, out string, code int, text string) {
		t.Helper()
		if cmd.ProcessState.ExitCode() != code || !strings.Contains(out, text) || strings.Contains(out, token) {
			t.Errorf("want exit code %d, %q and no secret; got %v:\n%s", code, text, cmd.ProcessState, out)
		}
		l := sim.Ledger()
		if l.Sets.Live+l.Registrations.Live+l.Sessions.Live > 0 {
			t.Errorf("left behind: %+v", l)
		}
	}

	for _, c := range []struct {
		args    []string
		refused githubsim.Call
		code    int
		text    string
	}{
		{nil, "", 0, "The provider would work here"},
		{nil, githubsim.CallJIT, 1, "would NOT work"},
		{[]string{"--print-workflow"}, "", 0, "workflow_dispatch"},
		{[]string{"--allow-http=false"}, "", 2, "or --allow-http"},
		{[]string{"--token=" + token}, "", 2, "unknown flag: --token: see kubectl gha check --help"},
		{[]string{token}, "", 2, "takes no arguments"},
		{[]string{"--workflow", "--wait=1ms"}, "", 3, "gh workflow run gha-check.yaml -f label=gha-check-"},
	} {
		t.Run(c.text, func(t *testing.T) {
			t.Parallel()
			sim := githubsim.New(t, githubsim.Options{PollHold: 200 * time.Millisecond})
			sim.Inject(githubsim.Fault{Calls: []githubsim.Call{c.refused}, Effect: githubsim.Status(http.StatusForbidden)})
			cmd, out := command(t, sim, c.args...)
			_ = cmd.Run() // The exit code tells.
			require(t, sim, cmd, out.String(), c.code, c.text)
		})
	}

	t.Run("Completion", func(t *testing.T) {
		t.Parallel()
		completer := filepath.Join(t.TempDir(), "kubectl_complete-gha")
		if err := os.Symlink(binary, completer); err != nil {
			t.Fatal(err)
		}
		kubeconfig := filepath.Join(t.TempDir(), "config")
		if err := os.WriteFile(kubeconfig, []byte(`contexts: [{name: staging, context: {}}]`), 0o600); err != nil {
			t.Fatal(err)
		}
		for line, want := range map[string]string{
			"do":                "doctor\t",
			"status --wat":      "--watch\t",
			"status -o ":        "json\nwide\n:4\n",
			"doctor --context ": "staging\n:4\n",
		} {
			cmd := exec.CommandContext(t.Context(), completer, strings.Split(line, " ")...)
			cmd.Env = []string{"KUBECONFIG=" + kubeconfig}
			out, err := cmd.Output()
			if err != nil || !strings.HasPrefix(string(out), want) {
				t.Errorf("%q: got %q, %v; want %q", line, out, err, want)
			}
		}
	})

	for _, c := range []struct {
		name   string
		signal os.Signal
		text   string
	}{
		{"Ctrl-C", os.Interrupt, "The check was interrupted"},
		{"SIGTERM", syscall.SIGTERM, "The check was interrupted"},
		{"Ctrl-C in a pipeline", os.Interrupt, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			sim := githubsim.New(t, githubsim.Options{})
			cmd, out := command(t, sim)
			if c.text == "" {
				cmd.Stdout = brokenPipe(t)
				cmd.Stderr = cmd.Stdout
			}
			err := cmd.Start()
			if err != nil {
				t.Fatal(err)
			}
			for deadline := time.Now().Add(time.Minute); sim.Ledger().Polls == 0 && time.Now().Before(deadline); {
				time.Sleep(5 * time.Millisecond)
			}
			_ = cmd.Process.Signal(c.signal)
			_ = cmd.Wait() // The exit code tells.
			require(t, sim, cmd, out.String(), 130, c.text)
		})
	}
}

// brokenPipe returns a pipe whose reader has gone.
func brokenPipe(t *testing.T) *os.File {
	t.Helper()
	read, write, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	_ = read.Close()
	t.Cleanup(func() { _ = write.Close() })
	return write
}
