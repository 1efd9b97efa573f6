package status

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/cli-runtime/pkg/printers"

	"github.com/provider-gha/provider-gha/internal/cli/inventory"
	"github.com/provider-gha/provider-gha/internal/cli/output"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
)

const (
	// none fills a cell whose value is unset or unknown.
	none = "-"
	// narrowStatus is how many characters of the last column are shown without -o wide.
	narrowStatus = 100
)

type column struct {
	title string
	cell  func(inventory.Set) string
}

func columns(allNamespaces, wide bool) []column {
	var out []column
	if allNamespaces {
		out = append(out, column{"NAMESPACE", func(s inventory.Set) string { return s.Namespace }})
	}
	out = append(out,
		column{"NAME", func(s inventory.Set) string { return s.Name }},
		column{"CLASS", func(s inventory.Set) string { return s.Class }},
		column{"READY", func(s inventory.Set) string { return map[bool]string{true: "True", false: "False"}[s.Ready] }},
		column{"QUEUED", queued},
		column{"BUSY", count(func(c *inventory.Counts) int32 { return c.Busy })},
		column{"IDLE", count(func(c *inventory.Counts) int32 { return c.Idle })},
		column{"MAX", func(s inventory.Set) string { return number(s.MaxRunners) }},
	)
	if !wide {
		return append(out, column{"STATUS", briefStatus})
	}
	return append(out,
		column{"MIN", func(s inventory.Set) string { return number(s.MinRunners) }},
		column{"STARTING", count(func(c *inventory.Counts) int32 { return c.Starting })},
		column{"KIND", func(s inventory.Set) string { return s.Kind }},
		column{"RUNS-ON", func(s inventory.Set) string { return strings.Join(s.Labels, ",") }},
		column{"STATUS", fullStatus},
	)
}

func number(n *int32) string {
	if n == nil {
		return ""
	}
	return strconv.Itoa(int(*n))
}

func count(pick func(*inventory.Counts) int32) func(inventory.Set) string {
	return func(s inventory.Set) string {
		if s.Counts == nil {
			return ""
		}
		return strconv.Itoa(int(pick(s.Counts)))
	}
}

func queued(s inventory.Set) string {
	n := count(func(c *inventory.Counts) int32 { return c.Queued })(s)
	if s.Full() {
		return n + "+"
	}
	return n
}

// briefStatus names every problem, and explains the first as far as there is room.
func briefStatus(s inventory.Set) string {
	text := fullStatus(s)
	if len(s.Problems) > 1 {
		var reasons []string
		for _, p := range s.Problems {
			reasons = append(reasons, string(p.Reason))
		}
		text = strings.Join(reasons, ", ") + ": " + s.Problems[0].Message
	}
	runes := []rune(text)
	if len(runes) > narrowStatus {
		return string(runes[:narrowStatus]) + "..."
	}
	return text
}

func fullStatus(s inventory.Set) string {
	var parts []string
	for _, p := range s.Problems {
		parts = append(parts, strings.TrimSuffix(string(p.Reason)+": "+p.Message, ": "))
	}
	if len(parts) == 0 && len(s.Warnings) > 0 {
		return "Warning: " + strings.Join(s.Warnings, "; ")
	}
	return cmp.Or(strings.Join(parts, "; "), "Available")
}

// A table prints a row only if it differs from the last one of its set, as kubectl get --watch does.
type table struct {
	// writer keeps the columns' widths from one call to the next.
	writer interface {
		io.Writer
		Flush() error
	}
	columns []column
	headed  bool
	shown   map[names.Base]inventory.Set
}

func newTable(w io.Writer, allNamespaces, wide bool) *table {
	return &table{writer: printers.GetNewTabWriter(w), columns: columns(allNamespaces, wide)}
}

func (t *table) print(sets []inventory.Set) error {
	var rows [][]string
	before := t.shown
	t.shown = map[names.Base]inventory.Set{}
	for _, set := range sets {
		last, known := before[set.Base]
		if !known || !slices.Equal(t.row(last), t.row(set)) {
			rows = append(rows, t.row(set))
		}
		t.shown[set.Base] = set
		delete(before, set.Base)
	}
	for _, base := range slices.Sorted(maps.Keys(before)) {
		gone := before[base]
		gone.Ready, gone.Counts, gone.Problems = false, nil, []inventory.Problem{{Reason: "Deleted"}}
		rows = append(rows, t.row(gone))
	}
	if len(rows) > 0 && !t.headed {
		rows, t.headed = slices.Insert(rows, 0, t.titles()), true
	}
	for _, row := range rows {
		if err := output.Row(t.writer, row...); err != nil {
			return err
		}
	}
	return t.writer.Flush()
}

func (t *table) titles() (out []string) {
	for _, c := range t.columns {
		out = append(out, c.title)
	}
	return out
}

func (t *table) row(s inventory.Set) (out []string) {
	for _, c := range t.columns {
		out = append(out, cmp.Or(c.cell(s), none))
	}
	return out
}
