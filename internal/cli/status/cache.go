package status

import (
	"fmt"
	"io"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"
	"k8s.io/cli-runtime/pkg/printers"

	"github.com/provider-gha/provider-gha/internal/cli/inventory"
	"github.com/provider-gha/provider-gha/internal/cli/output"
)

// printCaches prints a second table, of the sets that have a cache.
func printCaches(out io.Writer, sets []inventory.Set, allNamespaces bool, now time.Time) error {
	rows := [][]string{{}, {"CACHE", "AGE", "HITS", "MISSES", "LAST NOT PUBLISHED"}}
	for _, s := range sets {
		if s.Cache == nil {
			continue
		}
		name, age, discard := s.Name, "empty", none
		if allNamespaces {
			name = s.String()
		}
		if g := s.Cache.Generation; g != nil {
			age = duration.HumanDuration(now.Sub(g.PublishedAt.Time))
		}
		if d := s.Cache.LastDiscard; d != nil {
			discard = fmt.Sprintf("%s, %s ago: %s", d.Reason, duration.HumanDuration(now.Sub(d.Time.Time)), d.Message)
		}
		hits, misses := strconv.FormatInt(s.Cache.Hits, 10), strconv.FormatInt(s.Cache.Misses, 10)
		rows = append(rows, []string{name, age, hits, misses, discard})
	}
	if len(rows) == 2 {
		return nil
	}
	w := printers.GetNewTabWriter(out)
	for _, row := range rows {
		if err := output.Row(w, row...); err != nil {
			return err
		}
	}
	return w.Flush()
}
