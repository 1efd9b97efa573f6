package manual_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/provider-gha/provider-gha/test/manual"
)

func TestCommands(t *testing.T) {
	const page = "# A\n```sh\nbefore\n```\n## B\n```sh\n# a comment\none\n```\ntext\n```yaml\nkey: value\n```\n```sh\ntwo\n```\n## C\ntext\n"
	got, err := manual.Commands(page, "B")
	if diff := cmp.Diff("# a comment\none\ntwo\n", got); diff != "" || err != nil {
		t.Errorf("error %v; -want, +got:\n%s", err, diff)
	}
	if got, err := manual.Commands(page, "C"); err == nil {
		t.Errorf("a section without commands gave %q", got)
	}
}

func TestBlocksLoseTheIndentationOfTheirList(t *testing.T) {
	const page = "# A\n1. Step\n\n   ```yaml\n   a:\n     b: c\n   ```\n"
	want := []manual.Block{{Heading: "A", Language: "yaml", Text: "a:\n  b: c\n"}}
	if diff := cmp.Diff(want, manual.Blocks(page)); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}

func TestExchanges(t *testing.T) {
	const page = "# A\n```console\n$ one\n$ two\ncosts $ 2\n\nin all\n```\n```sh\n$ no\n```\n# B\n```console\n$ other\n```\n"
	want := []manual.Exchange{{Command: "one"}, {Command: "two", Output: "costs $ 2\n\nin all"}}
	if diff := cmp.Diff(want, manual.Exchanges(page, "A")); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}
