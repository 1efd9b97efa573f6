package harness

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/node"
)

// dumpLines bounds each list in a Dump.
const dumpLines = 40

// Dump describes the Site for someone who must find out what went wrong.
func (s *Site) Dump(ctx context.Context) string {
	var b strings.Builder
	section := func(title string, lines []string, err error) {
		if err != nil {
			lines = append(lines, err.Error())
		}
		if len(lines) > 0 {
			shown := lines[max(0, len(lines)-dumpLines):]
			fmt.Fprintf(&b, "--- %s (%d of %d)\n%s\n", title, len(shown), len(lines), strings.Join(shown, "\n"))
		}
	}

	objects, err := s.Objects(ctx)
	var ours, others []string
	for _, o := range objects {
		if strings.HasSuffix(o.GroupVersionKind().Group, ".crossplane.io") {
			ours = append(ours, summarise(&o))
		} else {
			others = append(others, summarise(&o))
		}
	}
	section("resources", ours, err)
	section("children", others, nil)

	events, err := s.Events(ctx)
	var lines []string
	for _, e := range events {
		lines = append(lines, fmt.Sprintf("%s %s %s/%s x%d: %s", e.Type, e.Reason, e.InvolvedObject.Kind, e.InvolvedObject.Name, max(1, e.Count), e.Message))
	}
	section("events", lines, err)

	lines = []string{fmt.Sprintf("%+v", s.GitHub.Ledger())}
	for _, set := range s.GitHub.ScaleSets() {
		lines = append(lines, fmt.Sprintf("%+v", set))
	}
	section("GitHub", lines, nil)
	s.dumpLogs(section)
	return b.String()
}

func (s *Site) dumpLogs(section func(title string, lines []string, err error)) {
	logs, err := s.Logs()
	section("logs", nil, err)
	for _, file := range slices.Sorted(maps.Keys(logs)) {
		section(file, s.relevant(file, logs[file]), nil)
	}
	for _, p := range s.Providers() {
		if !p.Process().Running() {
			log, err := p.Log()
			section(fmt.Sprintf("a replica that exited with code %d", p.Process().ExitCode()), strings.Split(lastWords(log), "\n"), err)
		}
	}
}

// lastWords returns the start of a log's panic, or else its end.
func lastWords(log string) string {
	if i := strings.LastIndex(log, "\npanic: "); i >= 0 {
		lines := strings.SplitN(log[i+1:], "\n", dumpLines+1)
		return strings.Join(lines[:len(lines)-1], "\n")
	}
	return cluster.Tail(log, dumpLines)
}

// relevant returns the lines of a log that are about the Site.
func (s *Site) relevant(file, log string) []string {
	namespaces := s.Namespaces()
	whole := slices.ContainsFunc(namespaces, func(ns string) bool { return strings.HasPrefix(file, node.ListenerLogPrefix(ns)) })
	var lines []string
	for line := range strings.Lines(log) {
		if whole || slices.ContainsFunc(namespaces, func(ns string) bool { return strings.Contains(line, ns) }) {
			lines = append(lines, strings.TrimSuffix(line, "\n"))
		}
	}
	return lines
}

func summarise(u *unstructured.Unstructured) string {
	text := describe(u)
	if u.GetDeletionTimestamp() != nil {
		text += fmt.Sprintf(" (deleted, finalizers %q)", u.GetFinalizers())
	}
	if u.GetKind() == "Pod" {
		return text + summarisePod(u)
	}
	if status, ok := u.Object["status"]; ok && strings.HasSuffix(u.GroupVersionKind().Group, ".crossplane.io") {
		out, err := yaml.Marshal(status)
		if err != nil {
			return text + ": " + err.Error()
		}
		text += fmt.Sprintf(", generation %d\n    %s", u.GetGeneration(), strings.ReplaceAll(strings.TrimSpace(string(out)), "\n", "\n    "))
	}
	return text
}

func summarisePod(u *unstructured.Unstructured) string {
	var pod corev1.Pod
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(u.Object, &pod); err != nil {
		return ": " + err.Error()
	}
	text := strings.TrimRight(fmt.Sprintf(": %s %s", pod.Status.Phase, pod.Status.Reason), " ")
	for _, c := range pod.Status.ContainerStatuses {
		if w := c.State.Waiting; w != nil {
			text += fmt.Sprintf("; %s waits: %s %s", c.Name, w.Reason, w.Message)
		}
		if t := c.State.Terminated; t != nil {
			text += fmt.Sprintf("; %s exited with %d %s", c.Name, t.ExitCode, t.Message)
		}
		if c.RestartCount > 0 {
			text += fmt.Sprintf("; %s restarted %d times", c.Name, c.RestartCount)
		}
	}
	return text
}
