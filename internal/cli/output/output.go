// Package output prints text that others wrote, in a form that cannot drive a terminal.
package output

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/spf13/cobra"
)

// Line returns text as one line of printable characters. A table's cell is one too.
func Line(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case !unicode.IsPrint(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Lines writes each line as Line returns it.
func Lines(w io.Writer, lines ...string) error {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(Line(line) + "\n")
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// Row writes the cells with tabs between them, for a tabwriter.
func Row(w io.Writer, cells ...string) error {
	safe := make([]string, len(cells))
	for i, cell := range cells {
		safe[i] = Line(cell)
	}
	_, err := io.WriteString(w, strings.Join(safe, "\t")+"\n")
	return err
}

// JSON writes value with every unprintable character escaped. encoding/json leaves some, such as U+009B, as they are.
func JSON(w io.Writer, value any) error {
	var plain, safe bytes.Buffer
	encoder := json.NewEncoder(&plain)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	for _, r := range plain.String() {
		if r == '\n' || unicode.IsPrint(r) {
			safe.WriteRune(r)
			continue
		}
		for _, unit := range utf16.Encode([]rune{r}) {
			fmt.Fprintf(&safe, `\u%04x`, unit)
		}
	}
	_, err := safe.WriteTo(w)
	return err
}

// Count returns "1 job" or "2 jobs".
func Count[N int | int32](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if strings.HasSuffix(noun, "s") {
		noun += "e"
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Some joins the first few items, and counts the rest.
func Some(items []string) string {
	const most = 5
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}

// The values of --output. Without the flag the output is for people.
const (
	FormatJSON = "json"
	FormatWide = "wide"
)

// A Format is the value of --output.
type Format struct {
	value   string
	allowed []string
}

// AddFormat gives cmd the flag --output, with these values.
func AddFormat(cmd *cobra.Command, allowed ...string) *Format {
	f := &Format{allowed: allowed}
	cmd.Flags().VarP(f, "output", "o", "Output format: "+strings.Join(allowed, " or "))
	complete := cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("output", complete))
	return f
}

func (f *Format) String() string { return f.value }

// Type implements pflag.Value.
func (*Format) Type() string { return "string" }

// Set implements pflag.Value.
func (f *Format) Set(value string) error {
	if !slices.Contains(f.allowed, value) {
		return fmt.Errorf("it must be %s", strings.Join(f.allowed, " or "))
	}
	f.value = value
	return nil
}
