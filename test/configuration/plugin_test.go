package configuration_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/internal/cli"
	"github.com/provider-gha/provider-gha/internal/cli/doctor"
	"github.com/provider-gha/provider-gha/internal/cli/status"
	"github.com/provider-gha/provider-gha/internal/cli/why"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
	"github.com/provider-gha/provider-gha/test/node"
)

// A plugin runs the commands of kubectl-gha with an admin's kubeconfig, whose namespace is the team's.
type plugin struct {
	team
	kubeconfig string
}

// asTenant is the flag that leaves the plugin only the rights from allow.
const asTenant = "--as=tenant"

func (p plugin) allow(name string, rules ...rbacv1.PolicyRule) {
	meta := metav1.ObjectMeta{Namespace: p.namespace, Name: name}
	p.Create(&rbacv1.Role{ObjectMeta: meta, Rules: rules}, &rbacv1.RoleBinding{
		ObjectMeta: meta, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: name},
		Subjects: []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: "tenant"}},
	})
}

func mayRead(group string, resources ...string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: []string{group}, Resources: resources, Verbs: []string{"get", "list", "watch"}}
}

func (p plugin) run(ctx context.Context, cmd *cobra.Command, out io.Writer, args ...string) error {
	cmd.SetArgs(append(args, "--kubeconfig", p.kubeconfig))
	cmd.SetOut(out)
	cmd.SetErr(out)
	cmd.SilenceErrors, cmd.SilenceUsage = true, true
	return cmd.ExecuteContext(ctx)
}

// lacking returns an error unless the output holds each text. The width of columns plays no part.
func lacking(output string, texts ...string) error {
	for _, text := range texts {
		if !strings.Contains(strings.Join(strings.Fields(output), " "), text) {
			return fmt.Errorf("want %q in:\n%s", text, output)
		}
	}
	return nil
}

// waitSaying runs a command until it prints the texts, and returns its own error.
func (p plugin) waitSaying(command func() *cobra.Command, args []string, texts ...string) (exit error) {
	p.t.Helper()
	var out strings.Builder
	p.Eventually(fmt.Sprint(args), func(ctx context.Context) error {
		out.Reset()
		exit = p.run(ctx, command(), &out, args...)
		return lacking(fmt.Sprintln(&out, exit), texts...)
	})
	p.t.Logf("%s %s\n%s", command().Name(), strings.Join(args, " "), &out)
	return exit
}

// watch runs status --watch until the test ends, and returns a check of its output so far.
func (p plugin) watch() func(texts ...string) {
	file, err := os.Create(filepath.Join(p.t.TempDir(), "watch"))
	p.Must(err)
	ended := make(chan error)
	go func() { ended <- p.run(p.t.Context(), status.Command(), file, asTenant, "--watch") }()
	p.t.Cleanup(func() {
		if err := errors.Join(<-ended, file.Close()); !errors.Is(err, context.Canceled) {
			p.t.Errorf("the watch ended with %v", err)
		}
	})
	return func(texts ...string) {
		p.t.Helper()
		p.Eventually("the watch", func(context.Context) error {
			out, err := os.ReadFile(file.Name())
			return errors.Join(err, lacking(string(out), texts...))
		})
	}
}

func pluginServesATenant(u team) {
	kubeconfig, err := u.WriteKubeconfig(u.Config, u.namespace)
	u.Must(err)
	p := plugin{u, kubeconfig}
	p.allow("runners", mayRead("platform.gha.crossplane.io", "runnerscalesets", "runnerscalesetclaims"),
		mayRead("gha.m.crossplane.io", "scalesets", "listeners", "runnersets"))
	u.Must(p.waitSaying(status.Command, []string{asTenant}, "No sets found in namespace "+u.namespace))
	watched := p.watch()

	u.t.Log("A set that is refused shows, and so does a job that waits although no count of runners changes.")
	u.Node.SetScript(u.namespace, node.Runners(node.Behaviour{Unschedulable: true}))
	u.ask("linux", `minRunners: 1, maxRunners: 1`, nil)
	u.ask("elsewhere", `url: "https://github.example/acme"`, nil)
	watched("elsewhere - False - - - - NotAllowed", "linux - True 0 0 0 1 Unschedulable")
	u.GitHub.Queue(githubsim.JobSpec{Scope: u.Scope, Labels: []string{"linux"}, RunID: 7, Hold: true})
	watched("linux - True 1+ 0 0 1 Unschedulable")
	u.Must(p.waitSaying(status.Command, []string{asTenant, "-A"}, u.namespace+" linux", "outside namespace "+u.namespace))
	u.Must(p.waitSaying(why.Command, []string{asTenant, "linux"}, "wait for a node", "runners' pods: you may not list them"))

	u.t.Log("With the right to read pods, a run's URL leads to its pod.")
	p.allow("pods", mayRead("", "pods"))
	u.Node.SetScript(u.namespace, nil)
	run := u.URL() + "/app/actions/runs/7"
	u.Must(p.waitSaying(why.Command, []string{asTenant, run}, "It is running on pod linux-"))

	u.t.Log("The doctor tells a tenant what it cannot check, and reviews the provider's rights for an admin.")
	exit := p.waitSaying(doctor.Command, []string{asTenant}, "unknown rights", "fault sets Set "+u.namespace+"/elsewhere: NotAllowed")
	u.Must(harness.Equal(true, errors.Is(exit, cli.ExitFailed)))
	bundle := filepath.Join(u.t.TempDir(), "bundle.tar.gz")
	var out bytes.Buffer
	_ = p.run(u.t.Context(), doctor.Command(), &out, "-n", u.namespace, "-o", "json", "--bundle="+bundle) // It has faults.
	var report doctor.Report
	u.Must(json.Unmarshal(out.Bytes(), &report))
	u.Must(harness.Equal(bundle, report.Bundle))
	u.Must(lacking(out.String(), "crossplane-system/provider-gha has the rights", "GitHub accepts the credential"))
}
