package manual_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/provider-gha/provider-gha/test/manual"
)

func commands(t *testing.T, file string, headings ...string) string {
	t.Helper()
	page, err := os.ReadFile("../../" + file)
	if err != nil {
		t.Fatal(err)
	}
	var all strings.Builder
	for _, heading := range headings {
		script, err := manual.Commands(string(page), heading)
		if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		all.WriteString(script)
	}
	return all.String()
}

// The end-to-end test runs the commands of docs/install.md, so this makes them the README's too.
func TestReadmeInstallsAsTheManualDoes(t *testing.T) {
	want := commands(t, "docs/install.md",
		"Install, upgrade and uninstall", "Publish the packages", "Install the packages", "Connect to GitHub", "Ask for runners")
	if diff := cmp.Diff(want, commands(t, "README.md", "Install")); diff != "" {
		t.Errorf("-docs/install.md, +README.md:\n%s", diff)
	}
}
