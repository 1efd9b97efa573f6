package doctor

import (
	"fmt"
	"io"
	"slices"

	"github.com/provider-gha/provider-gha/internal/cli/inventory"
	"github.com/provider-gha/provider-gha/internal/cli/output"
)

// A Verdict is the outcome of a check.
type Verdict string

// The verdicts.
const (
	OK      Verdict = "ok"
	Warning Verdict = "warning"
	Fault   Verdict = "fault"
	// Unknown means that the user could not see what the check needs.
	Unknown Verdict = "unknown"
)

// A Result is what one check found of one object, or of all.
type Result struct {
	Check   string  `json:"check"`
	Verdict Verdict `json:"verdict"`
	// Summary and Fix go into the bundle, so they hold nothing from the cluster but names, reasons and counts.
	Summary string `json:"summary"`
	Fix     string `json:"fix,omitempty"`
	// Detail is a message from the cluster.
	Detail string `json:"detail,omitempty"`
}

// A Report is what the command prints.
type Report struct {
	Results []Result `json:"results"`
	Unseen  []string `json:"unseen,omitempty"`
	// Bundle is the path of the archive, if one was written.
	Bundle string `json:"bundle,omitempty"`
}

// judge runs the checks, each before those whose faults it would cause.
func judge(f facts) Report {
	r := Report{Unseen: f.Unseen()}
	for _, check := range []struct {
		name string
		run  func() []Result
	}{
		{"install", f.checkInstall}, {"rights", f.checkRights}, {"function", f.checkFunction},
		{"configs", f.checkConfigs}, {"credentials", f.checkCredentials}, {"classes", f.checkClasses},
		{"groups", f.checkGroups}, {"sets", f.checkSets},
	} {
		for _, result := range check.run() {
			result.Check = check.name
			r.Results = append(r.Results, result)
		}
		if f.Snapshot[inventory.RunnerSets].Absent {
			break // Without the provider there is nothing else to check.
		}
	}
	return r
}

func (r Report) count(v Verdict) int {
	return len(slices.DeleteFunc(slices.Clone(r.Results), func(result Result) bool { return result.Verdict != v }))
}

func (r Report) print(w io.Writer) error {
	const layout = "%-8s %-12s %s"
	var lines []string
	for _, result := range r.Results {
		lines = append(lines, fmt.Sprintf(layout, result.Verdict, result.Check, result.Summary))
		if result.Detail != "" {
			lines = append(lines, fmt.Sprintf(layout, "", "", "Detail: "+result.Detail))
		}
		if result.Fix != "" {
			lines = append(lines, fmt.Sprintf(layout, "", "", "Fix: "+result.Fix))
		}
	}
	lines = append(lines, "")
	for _, unseen := range r.Unseen {
		lines = append(lines, "Not seen: "+unseen+".")
	}
	lines = append(lines, fmt.Sprintf("%s, %s, %d unknown.",
		output.Count(r.count(Fault), "fault"), output.Count(r.count(Warning), "warning"), r.count(Unknown)))
	if r.Bundle != "" {
		lines = append(lines, "Wrote "+r.Bundle+". It holds the names of your objects, repositories and nodes: read it before you share it.")
	}
	return output.Lines(w, lines...)
}

func passed(format string, args ...any) []Result {
	return []Result{{Verdict: OK, Summary: fmt.Sprintf(format, args...)}}
}

func unseen(what string) []Result {
	return []Result{{Verdict: Unknown, Summary: "Cannot see " + what + "."}}
}

// orPassed returns the results, or a single good one if there are none.
func orPassed(results []Result, format string, args ...any) []Result {
	if len(results) > 0 {
		return results
	}
	return passed(format, args...)
}
