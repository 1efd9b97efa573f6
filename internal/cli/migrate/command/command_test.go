package command_test

import (
	"strings"
	"testing"

	"github.com/provider-gha/provider-gha/internal/cli/migrate/command"
)

func TestCommandPrintsTheManifestAndTheNotesApart(t *testing.T) {
	var stdout, stderr strings.Builder
	cmd := command.New()
	cmd.SetArgs([]string{"--name", "linux", "-n", "team-a", "-"})
	cmd.SetIn(strings.NewReader("githubConfigUrl: https://github.com/acme\ngithubConfigSecret: github\ncolour: red\n"))
	cmd.SetOut(&stdout)
	cmd.SetErr(&stderr)
	if err := cmd.Execute(); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(stdout.String(), "namespace: team-a") || strings.Contains(stdout.String(), "colour") {
		t.Errorf("got the manifest:\n%s", &stdout)
	}
	if !strings.Contains(stderr.String(), "colour") {
		t.Errorf("the notes do not name the unknown key:\n%s", &stderr)
	}
}
