package output_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"

	"github.com/provider-gha/provider-gha/internal/cli/output"
)

// hostile clears the screen, sets the title, overwrites and forges a line, and reverses the text's direction.
const hostile = "a\x1b[2J\x1b]0;title\a\u009b31m\rb\nc\td\x7f\u202e\u2028\U000e0001 größe 日本"

func unprintable(r rune) bool { return !unicode.IsPrint(r) && r != '\n' }

func TestTextCannotDriveTheTerminal(t *testing.T) {
	var lines, row strings.Builder
	if err := output.Lines(&lines, hostile+"\xff"); err != nil {
		t.Fatal(err)
	}
	if err := output.Row(&row, hostile, hostile); err != nil {
		t.Fatal(err)
	}
	for _, got := range []string{lines.String(), strings.Replace(row.String(), "\t", " ", 1)} {
		kept := strings.Contains(got, "größe 日本")
		if strings.ContainsFunc(got, unprintable) || strings.Count(got, "\n") != 1 || !kept || strings.Contains(got, "\xff") {
			t.Errorf("got %q", got)
		}
	}
}

func TestJSONIsPrintableAndLosesNothing(t *testing.T) {
	var out strings.Builder
	if err := output.JSON(&out, hostile); err != nil {
		t.Fatal(err)
	}
	var back string
	err := json.Unmarshal([]byte(out.String()), &back)
	if err != nil || back != hostile || strings.ContainsFunc(out.String(), unprintable) {
		t.Errorf("got %q, which reads back as %q, %v", out.String(), back, err)
	}
}
