package why

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	gogithub "github.com/google/go-github/v66/github"

	"github.com/provider-gha/provider-gha/internal/cli/inventory"
	"github.com/provider-gha/provider-gha/internal/cli/output"
	"github.com/provider-gha/provider-gha/internal/github"
)

var hostedLabel = regexp.MustCompile(`(?i)^(ubuntu|windows|macos)-(latest|slim|\d)`)

// explainQueued follows a queued job's way to a runner: labels, the runner group, and then the set itself.
func (f facts) explainQueued(ref runRef, r *remote, job *gogithub.WorkflowJob) []Finding {
	matching := filter(f.serving(ref), func(s inventory.Set) bool { return matches(s, job.Labels) })
	if len(matching) == 0 {
		return []Finding{f.noSetHas(ref, job.Labels)}
	}
	var excluded, admitted []Finding
	for _, set := range matching {
		exclusion, shutOut := excludes(ref, r, set)
		if shutOut {
			excluded = append(excluded, exclusion)
			continue
		}
		obstacles := f.obstacles(set)
		switch {
		case len(obstacles) > 0:
			admitted = append(admitted, obstacles...)
		case activeRun(set, ref).Waiting > 0 || set.Counts != nil && set.Counts.Queued > 0:
			admitted = append(admitted, handingOver(set))
		default:
			admitted = append(admitted, notOffered(set, r.run))
		}
		admitted = append(admitted, failedEdits(set)...)
	}
	return append(admitted, excluded...)
}

// matches reports whether the set has all the labels, or may have them as far as the user can see.
func matches(set inventory.Set, labels []string) bool {
	if !set.AllLabelsKnown {
		return slices.ContainsFunc(labels, set.HasLabel)
	}
	return !slices.ContainsFunc(labels, func(label string) bool { return !set.HasLabel(label) })
}

func (f facts) noSetHas(ref runRef, labels []string) Finding {
	out := Finding{
		Reason: reasonNoSetHasLabels,
		Cause: fmt.Sprintf("No set that you can see serves %s with all of the labels [%s].",
			ref.fullName(), strings.Join(labels, ", ")),
		Fix: "Put a set's name in runs-on, or add the labels to a set. A set has only the labels that it was given.",
	}
	if len(labels) == 1 && hostedLabel.MatchString(labels[0]) {
		out.Fix = "GitHub's own runners have this label. To run the job in the cluster, put a set's name in runs-on."
	}
	// The sets that come closest are named first.
	sets := f.serving(ref)
	shared := func(s inventory.Set) int { return len(filter(labels, s.HasLabel)) }
	slices.SortStableFunc(sets, func(a, b inventory.Set) int { return shared(b) - shared(a) })
	var offers []string
	for _, set := range sets {
		offers = append(offers, fmt.Sprintf("%s has [%s]", set, strings.Join(set.Labels, ", ")))
	}
	for _, set := range f.sets {
		if !ref.servedAt(set.URL) && matches(set, labels) {
			offers = slices.Insert(offers, 0, fmt.Sprintf("%s has them, but serves only %s", set, set.URL))
		}
	}
	out.Detail = output.Some(offers)
	return out
}

func notOffered(set inventory.Set, run *gogithub.WorkflowRun) Finding {
	out := Finding{
		Reason: reasonNotOffered, Set: set.String(),
		Cause: "The set has the labels and is ready, but GitHub has not given it the job.",
		Fix:   "If this lasts, check that the runner group admits the repository, then cancel the run and re-run it.",
	}
	if isPublic(run) {
		out.Detail = "the repository is public, and a runner group refuses those unless its settings allow them"
	}
	return out
}

func isPublic(run *gogithub.WorkflowRun) bool {
	repository := run.GetRepository()
	return repository != nil && repository.Private != nil && !*repository.Private
}

// groupOf returns the name of the set's runner group, or nothing if it has none that is known.
func groupOf(set inventory.Set) string {
	scope, err := github.ParseScope(set.URL)
	if err != nil || scope.Repository != "" || !set.AllLabelsKnown {
		return ""
	}
	return cmp.Or(set.RunnerGroup, github.DefaultGroup.Name)
}

// excludes reports whether the set's runner group keeps the run from it.
func excludes(ref runRef, r *remote, set inventory.Set) (Finding, bool) {
	name := groupOf(set)
	if name == "" || r.groups == nil {
		return Finding{}, false
	}
	scope, _ := github.ParseScope(set.URL) // groupOf has parsed it.
	ofEnterprise := scope.Enterprise != ""
	i := slices.IndexFunc(r.groups, func(g group) bool {
		return strings.EqualFold(g.GetName(), name) && g.GetInherited() == ofEnterprise
	})
	var cause, fix string
	switch {
	case i >= 0:
		cause, fix = r.groups[i].refusal(ref, r.run)
	case ofEnterprise:
		cause, fix = "is not shared with "+ref.repository.Organization, "Have an enterprise owner give the organisation access"
	}
	return Finding{
		Reason: reasonGroupExcludes, Set: set.String(),
		Cause: fmt.Sprintf("The set's runner group %s %s.", name, cause),
		Fix:   fix + " in the group's settings or its RunnerGroup, or move the set to another group.",
	}, cause != ""
}

// refusal returns why the group refuses the run, and the start of the fix. Both are empty if it admits it.
func (g group) refusal(ref runRef, run *gogithub.WorkflowRun) (cause, fix string) {
	switch {
	case isPublic(run) && !g.GetAllowsPublicRepositories():
		return "refuses public repositories, and " + ref.fullName() + " is one", "Allow public repositories"
	case g.GetVisibility() == "selected" && !g.selects:
		return "admits only selected repositories, and " + ref.fullName() + " is not one", "Add the repository"
	case g.GetRestrictedToWorkflows() && !g.listsWorkflow(ref, run):
		return "admits only the workflows " + output.Some(g.SelectedWorkflows), "Add the workflow"
	}
	return "", ""
}

// listsWorkflow compares files alone. A branch, a tag and a commit can name the same version.
func (g group) listsWorkflow(ref runRef, run *gogithub.WorkflowRun) bool {
	used := []string{ref.fullName() + "/" + run.GetPath()}
	for _, called := range run.ReferencedWorkflows {
		used = append(used, called.GetPath())
	}
	file := func(workflow string) string {
		path, _, _ := strings.Cut(workflow, "@")
		return strings.ToLower(path)
	}
	return slices.ContainsFunc(g.SelectedWorkflows, func(selected string) bool {
		return slices.ContainsFunc(used, func(workflow string) bool { return file(workflow) == file(selected) })
	})
}
