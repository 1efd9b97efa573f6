package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A measure is one line of the table.
type measure struct {
	Name string `json:"name"`
	Unit string `json:"unit,omitempty"`
	// Target is nil for a figure that is only reported.
	Target *target `json:"target,omitempty"`
}

// A target is an upper bound, in the measure's unit or as a multiple of the floor.
type target struct {
	AtMost     float64 `json:"atMost"`
	TimesFloor bool    `json:"timesFloor,omitempty"`
}

func atMost(limit float64) *target      { return &target{AtMost: limit} }
func timesFloor(factor float64) *target { return &target{AtMost: factor, TimesFloor: true} }

// A sample is what one run found. Its floor is nil where there is none.
type sample struct {
	measure
	provider float64
	floor    *float64
}

func (m measure) is(provider float64) sample { return sample{measure: m, provider: provider} }

func (m measure) against(floor, provider float64) sample {
	return sample{measure: m, provider: provider, floor: &floor}
}

// A series is one measure over all runs.
type series struct {
	Median float64   `json:"median"`
	Runs   []float64 `json:"runs"`
}

func (s *series) add(value float64) {
	s.Runs = append(s.Runs, math.Round(value*1000)/1000)
	s.Median = median(s.Runs)
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

// percentile goes by the nearest rank.
func percentile(values []float64, p int) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return sorted[(len(sorted)*p+99)/100-1]
}

const (
	met    = "met"
	missed = "MISSED"
)

type row struct {
	Scenario string `json:"scenario"`
	measure
	Floor    series `json:"floor,omitzero"`
	Provider series `json:"provider"`
	Result   string `json:"result,omitempty"`
}

func (r *row) judge() string {
	switch t := r.Target; {
	case t == nil:
		return ""
	case t.TimesFloor && r.Provider.Median <= t.AtMost*r.Floor.Median, !t.TimesFloor && r.Provider.Median <= t.AtMost:
		return met
	}
	return missed
}

type report struct {
	Machine    string `json:"machine"`
	Kubernetes string `json:"kubernetes"`
	// Notes name each departure from the default flags.
	Notes []string `json:"notes,omitempty"`
	Rows  []*row   `json:"rows"`

	mu sync.Mutex // It guards the rest while runs share the machine.
}

func (r *report) add(s scenario, samples []sample) {
	note := fmt.Sprintf("In %s the registration budget is raised to %d, in the provider and the simulator.", s.name, s.budget)
	if s.budget != 0 && !slices.Contains(r.Notes, note) {
		r.Notes = append(r.Notes, note)
	}
	for _, sample := range samples {
		i := slices.IndexFunc(r.Rows, func(have *row) bool { return have.Scenario == s.name && have.Name == sample.Name })
		if i < 0 {
			i, r.Rows = len(r.Rows), append(r.Rows, &row{Scenario: s.name, measure: sample.measure})
		}
		row := r.Rows[i]
		row.Provider.add(sample.provider)
		if sample.floor != nil {
			row.Floor.add(*sample.floor)
		}
		row.Result = row.judge()
	}
}

func (r *report) missed() error {
	var names []string
	for _, row := range r.Rows {
		if row.Result == missed {
			names = append(names, row.Name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	return fmt.Errorf("missed targets:\n  %s", strings.Join(names, "\n  "))
}

// table is Markdown, so that it can go into docs/performance.md as it is.
func (r *report) table() string {
	lines := [][]string{{"Scenario", "Measure", "Floor", "Provider", "Target", "Result"}}
	for _, row := range r.Rows {
		lines = append(lines, row.cells())
	}
	widths := make([]int, len(lines[0]))
	for _, line := range lines {
		for i, cell := range line {
			widths[i] = max(widths[i], len([]rune(cell)))
		}
	}
	var rule []string
	for _, width := range widths {
		rule = append(rule, strings.Repeat("-", width))
	}
	var b strings.Builder
	for _, line := range slices.Insert(lines, 1, rule) {
		for i, cell := range line {
			fmt.Fprintf(&b, "| %-*s ", widths[i], cell)
		}
		b.WriteString("|\n")
	}
	fmt.Fprintf(&b, "\n%s; Kubernetes %s.\nGitHub (%d ms a call) and the node are simulated.\n", r.Machine, r.Kubernetes, githubLatency.Milliseconds())
	for _, note := range r.Notes {
		b.WriteString(note + "\n")
	}
	return b.String()
}

func (r *row) cells() []string {
	floor, provider, goal := "", figure(r.Provider.Median, r.Unit), ""
	if len(r.Floor.Runs) > 0 {
		floor = figure(r.Floor.Median, r.Unit)
	}
	switch t := r.Target; {
	case t == nil:
	case t.TimesFloor:
		provider += fmt.Sprintf(" (%.2f ×)", r.Provider.Median/r.Floor.Median)
		goal = figure(t.AtMost, "× floor")
	default:
		goal = figure(t.AtMost, r.Unit)
	}
	return []string{r.Scenario, r.Name, floor, provider, goal, r.Result}
}

// figure rounds to about three digits.
func figure(value float64, unit string) string {
	scale := 100.0
	for size := math.Abs(value); size >= 10 && scale > 1; size /= 10 {
		scale /= 10
	}
	return strings.TrimSpace(strconv.FormatFloat(math.Round(value*scale)/scale, 'f', -1, 64) + " " + unit)
}
