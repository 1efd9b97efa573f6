// Package status is `kubectl gha status`.
package status

import (
	"context"
	"errors"
	"io"
	"reflect"
	"time"

	"github.com/spf13/cobra"

	"github.com/provider-gha/provider-gha/internal/cli"
	"github.com/provider-gha/provider-gha/internal/cli/inventory"
	"github.com/provider-gha/provider-gha/internal/cli/output"
)

// Command returns the status command.
func Command() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status [SET]",
		Short: "Show each set's jobs and runners, and what is wrong",
		Long: `Shows each set under the name of its claim, composite or ScaleSet.

QUEUED is the jobs that GitHub has given to the set and that have no runner yet. A "+" means that the set is at
its maximum, where GitHub holds further jobs back and does not say how many.

A second table shows each cache: the age of its latest generation, how many jobs started on one or empty, and the
latest job whose volume was not published. With --watch, only -o json has these.`,
		Example: "  kubectl gha status -n team-a\n  kubectl gha status -A --watch",
		Args:    cobra.MaximumNArgs(1),
	}
	watch := cmd.Flags().BoolP("watch", "w", false, "Keep running, and print each set again when it changes")
	format := output.AddFormat(cmd, output.FormatJSON, output.FormatWide)
	flags := inventory.AddFlags(cmd)
	cmd.ValidArgsFunction = flags.CompleteSets
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		reader, err := flags.Reader()
		if err != nil {
			return err
		}
		p := &printer{
			out: cmd.OutOrStdout(), notes: cmd.ErrOrStderr(), json: format.String() == output.FormatJSON,
			table: newTable(cmd.OutOrStdout(), flags.All, format.String() == output.FormatWide),
		}
		if len(args) > 0 {
			p.only = args[0]
		}
		return run(cmd.Context(), reader, p, *watch)
	}
	return cmd
}

func run(ctx context.Context, reader inventory.Reader, p *printer, watch bool) error {
	first := reader.Read(ctx, inventory.SetResources()...)
	if err := first.Unusable(); err != nil {
		return err
	}
	if err := p.show(first, nil); err != nil {
		return err
	}
	empty := len(p.last.Sets) == 0
	if empty && p.only != "" && !watch {
		return errors.New("no set of that name was found " + reader.Where())
	}
	if !p.json && !watch {
		if err := printCaches(p.out, p.last.Sets, reader.All, time.Now()); err != nil {
			return err
		}
	}
	if !p.json {
		if empty {
			p.note("No sets found " + reader.Where() + ".")
		}
		for _, unseen := range first.Unseen() {
			p.note("Not seen: " + unseen + ".")
		}
	}
	switch {
	case watch:
		return reader.Watch(ctx, first, p.show)
	case first.Failed():
		return cli.ExitUnfinished
	}
	return nil
}

// A Report is what -o json prints.
type Report struct {
	Sets   []inventory.Set `json:"sets"`
	Unseen []string        `json:"unseen,omitempty"`
}

// A printer prints what has changed since its last call.
type printer struct {
	out, notes io.Writer
	json       bool
	table      *table
	// only is the name of the set that was asked for, if any.
	only string

	last  *Report
	stale bool
}

func (p *printer) show(s inventory.Snapshot, stale error) error {
	switch {
	case stale != nil && !p.stale:
		p.note("The output may be out of date: " + stale.Error())
	case stale == nil && p.stale:
		p.note("Watching again.")
	}
	p.stale = stale != nil

	report := &Report{Sets: []inventory.Set{}, Unseen: s.Unseen()}
	for _, set := range s.Sets() {
		if p.only == "" || set.Called(p.only) {
			set.RunnerSet = nil // It changes in ways that are not shown.
			report.Sets = append(report.Sets, set)
		}
	}
	if reflect.DeepEqual(report, p.last) {
		return nil
	}
	p.last = report
	if p.json {
		return output.JSON(p.out, report)
	}
	return p.table.print(report.Sets)
}

func (p *printer) note(text string) {
	_ = output.Lines(p.notes, text) // There is nowhere else to say that standard error is closed.
}
