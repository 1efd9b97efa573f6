package why

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/provider-gha/provider-gha/internal/cli/inventory"
	"github.com/provider-gha/provider-gha/internal/cli/output"
)

// An Answer is what the command prints.
type Answer struct {
	Findings []Finding `json:"findings"`
	// Unseen is what could not be read, and might have changed the answer.
	Unseen []string `json:"unseen,omitempty"`
}

// A Finding is one cause.
type Finding struct {
	// Reason is a set's reason, a lost job's cause, or one of those below.
	Reason string `json:"reason"`
	// Set is the set as namespace/name, if the finding has one.
	Set  string   `json:"set,omitempty"`
	Jobs []string `json:"jobs,omitempty"`
	Pod  string   `json:"pod,omitempty"`
	Node string   `json:"node,omitempty"`
	// Time is when a job was lost.
	Time time.Time `json:"time,omitzero"`

	Cause string `json:"cause"`
	// Detail is what the provider, Kubernetes or GitHub says.
	Detail string `json:"detail,omitempty"`
	Rerun  string `json:"rerun,omitempty"`
	Fix    string `json:"fix,omitempty"`
}

// The reasons that only this command gives.
const (
	reasonAvailable       = "Available"
	reasonWarning         = "Warning"
	reasonRunning         = "Running"
	reasonEnded           = "Ended"
	reasonRunnerStarting  = "RunnerStarting"
	reasonWaitingOnGitHub = "WaitingOnGitHub"
	reasonNotOffered      = "NotOffered"
	reasonNoSetHasLabels  = "NoSetHasLabels"
	reasonGroupExcludes   = "GroupExcludes"
	reasonNoRecord        = "NoRecord"
)

// facts are what was read of the cluster. Everything that takes them is a pure function.
type facts struct {
	sets []inventory.Set
	pods []*corev1.Pod
	// warnings are the events of pods, and forced those of roll-outs that had no way back.
	warnings, forced []*corev1.Event
	// now is in the zone in which times are shown.
	now time.Time
}

// merged joins findings that differ only in their jobs, as those of a matrix do.
func merged(findings []Finding) []Finding {
	var out []Finding
	for _, f := range findings {
		i := slices.IndexFunc(out, func(o Finding) bool {
			return o.Set == f.Set && o.Pod == f.Pod && o.Cause == f.Cause && o.Detail == f.Detail
		})
		if i < 0 {
			out = append(out, f)
			continue
		}
		out[i].Jobs = slices.Concat(out[i].Jobs, f.Jobs)
	}
	return out
}

// mostFindings keeps the text to a screen. JSON has them all.
const mostFindings = 10

func (a Answer) print(w io.Writer) error {
	var lines []string
	for _, f := range a.Findings[:min(len(a.Findings), mostFindings)] {
		lines = append(append(lines, f.lines()...), "")
	}
	if len(a.Findings) > mostFindings {
		lines = append(lines, fmt.Sprintf("-o json has %d more.", len(a.Findings)-mostFindings))
	}
	for _, unseen := range a.Unseen {
		lines = append(lines, "Not seen: "+unseen+".")
	}
	if lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return output.Lines(w, lines...)
}

func (f Finding) lines() []string {
	var about []string
	var jobs []string
	for _, job := range f.Jobs {
		jobs = append(jobs, `"`+job+`"`)
	}
	switch {
	case len(jobs) == 1:
		about = append(about, "job "+jobs[0])
	case len(jobs) > 1:
		about = append(about, "jobs "+output.Some(jobs))
	}
	if f.Set != "" {
		about = append(about, "set "+f.Set)
	}
	lines := []string{strings.TrimSuffix(f.Reason+": "+strings.Join(about, ", "), ": ")}
	for _, part := range [][2]string{{"Cause:", f.Cause}, {"Detail:", f.Detail}, {"Re-run:", f.Rerun}, {"Fix:", f.Fix}} {
		if part[1] != "" {
			lines = append(lines, fmt.Sprintf("  %-7s %s", part[0], part[1]))
		}
	}
	return lines
}
