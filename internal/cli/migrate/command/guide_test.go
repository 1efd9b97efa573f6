package command_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/provider-gha/provider-gha/internal/cli/migrate/command"
	"github.com/provider-gha/provider-gha/test/manual"
)

func TestTheGuidesFirstExample(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/migrate-from-arc.md")
	if err != nil {
		t.Fatal(err)
	}
	// Each of the first blocks is a command and what it prints: the values, the conversion and the result.
	blocks := manual.Blocks(string(page))
	_, values, _ := strings.Cut(blocks[0].Text, "\n")
	commandLine, notes, _ := strings.Cut(blocks[1].Text, "\n")
	_, manifest, _ := strings.Cut(blocks[2].Text, "\n")
	arguments, _, _ := strings.Cut(strings.TrimPrefix(commandLine, "$ kubectl gha migrate "), ">")

	t.Chdir(t.TempDir())
	if err := os.WriteFile("values.yaml", []byte(values), 0o644); err != nil {
		t.Fatal(err)
	}
	var stdout, stderr strings.Builder
	cmd := command.New()
	cmd.SetArgs(strings.Fields(arguments))
	cmd.SetOut(&stdout)
	cmd.SetErr(&stderr)
	if err := cmd.Execute(); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{notes, manifest}, []string{stderr.String(), stdout.String()}); diff != "" {
		t.Errorf("-the guide, +printed:\n%s", diff)
	}
}
