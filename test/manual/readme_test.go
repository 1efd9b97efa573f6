package manual_test

import (
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/provider-gha/provider-gha/test/manual"
)

// blocks returns the text of a page's fenced blocks under the headings.
func blocks(t *testing.T, file string, headings ...string) (text string) {
	t.Helper()
	page, err := os.ReadFile("../../" + file)
	if err != nil {
		t.Fatal(err)
	}
	for _, b := range manual.Blocks(string(page)) {
		if slices.Contains(headings, b.Heading) {
			text += b.Text
		}
	}
	if text == "" {
		t.Fatalf("%s has no block under %q", file, headings)
	}
	return text
}

// The end-to-end test runs the commands of docs/install.md, so this makes them the README's too.
func TestReadmeInstallsAsTheManualDoes(t *testing.T) {
	want := blocks(t, "docs/install.md", "Before you start", "Publish the packages", "Install the plugin",
		"Install the packages", "Connect to GitHub", "Ask for runners", "Check the install")
	if diff := cmp.Diff(want, blocks(t, "README.md", "Install")); diff != "" {
		t.Errorf("-docs/install.md, +README.md:\n%s", diff)
	}
}
