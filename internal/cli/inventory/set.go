package inventory

import (
	"cmp"
	"slices"
	"strings"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
)

// A Set is all that the user can see of one scale set.
type Set struct {
	// Namespace is that of the runners.
	Namespace string `json:"namespace"`
	// Name and Kind are those of the object that the team wrote.
	Name  string `json:"name"`
	Kind  string `json:"kind"`
	Class string `json:"class,omitempty"`

	URL         string `json:"url,omitempty"`
	RunnerGroup string `json:"runnerGroup,omitempty"`
	// Labels are the runs-on labels on GitHub, or those in the spec of a set that is not registered.
	Labels []string `json:"labels,omitempty"`

	// Ready is true if jobs can run, perhaps after a wait or on an earlier spec.
	Ready bool `json:"ready"`
	// Counts are nil if there is no RunnerSet to be seen.
	Counts     *Counts `json:"counts,omitempty"`
	MinRunners *int32  `json:"minRunners,omitempty"`
	MaxRunners *int32  `json:"maxRunners,omitempty"`

	// Cache is nil for a set without one.
	Cache *v1alpha1.CacheStatus `json:"cache,omitempty"`
	// Rollout is the trial of an edit. It is nil if there is none, or no RunnerSet to be seen.
	Rollout *v1alpha1.RunnerSetRolloutStatus `json:"rollout,omitempty"`
	// Problems are the faults and the waits, with the set's own summary first.
	Problems []Problem `json:"problems,omitempty"`
	Warnings []string  `json:"warnings,omitempty"`

	// Written is the resource of the object that the team wrote.
	Written Resource `json:"-"`
	// Base starts the names of the set's children.
	Base      names.Base          `json:"-"`
	RunnerSet *v1alpha1.RunnerSet `json:"-"`
	// AllLabelsKnown is false if only the RunnerSet was seen, which knows just the first label.
	AllLabelsKnown bool `json:"-"`
}

// Counts are a set's jobs and runners.
type Counts struct {
	// Queued is the jobs that GitHub has given to the set, and that have no runner yet.
	Queued   int32 `json:"queued"`
	Busy     int32 `json:"busy"`
	Idle     int32 `json:"idle"`
	Starting int32 `json:"starting"`
}

// String returns the set's namespace and name.
func (s Set) String() string { return s.Namespace + "/" + s.Name }

// Called reports whether name is the set's, with or without its namespace, or one of its labels.
func (s Set) Called(name string) bool {
	return name == s.Name || name == s.String() || s.HasLabel(name)
}

// HasLabel reports whether the set has a runs-on label. Like GitHub, it ignores case.
func (s Set) HasLabel(label string) bool {
	return slices.ContainsFunc(s.Labels, func(have string) bool { return strings.EqualFold(have, label) })
}

// Full reports whether GitHub may hold back jobs for the set, which no count shows.
func (s Set) Full() bool {
	return s.Counts != nil && s.MaxRunners != nil && s.Counts.Queued+s.Counts.Busy >= *s.MaxRunners
}

// describe takes each fact from the object that is nearest to its source.
func (p *parts) describe(id identity) Set {
	s := Set{Namespace: id.runnerNamespace, Base: id.base(), RunnerSet: p.runnerSet}
	s.Kind, s.Name = id.written()
	s.Written = id.resource()
	switch {
	case p.scaleSet != nil:
		s.fill(p.scaleSet.spec, p.scaleSet.observed)
	case p.request != nil:
		s.fill(p.request.Spec, p.request.Status.observation())
	}
	if p.request != nil {
		// A request's warnings name the fields that the team wrote.
		s.Warnings = p.request.Status.Warnings
	}
	if p.runnerSet != nil {
		s.count(p.runnerSet)
	}
	s.Ready, s.Problems = p.ready(), p.problems()
	return s
}

func (s *Set) fill(spec v1alpha1.CommonParameters, at v1alpha1.ScaleSetObservation) {
	s.Class = cmp.Or(at.RunnerClassName, spec.RunnerClassName)
	s.URL, s.RunnerGroup = cmp.Or(at.URL, spec.URL), cmp.Or(at.RunnerGroup, spec.RunnerGroup)
	s.MinRunners, s.MaxRunners = cmp.Or(at.MinRunners, spec.MinRunners), cmp.Or(at.MaxRunners, spec.MaxRunners)
	s.Warnings, s.AllLabelsKnown = at.Warnings, true

	name, labels := at.Name, at.Labels
	if name == "" {
		name, labels = cmp.Or(spec.Name, s.Name), spec.Labels
	}
	s.Labels = append([]string{name}, slices.DeleteFunc(slices.Clone(labels), func(l string) bool { return l == name })...)
}

func (s *Set) count(rs *v1alpha1.RunnerSet) {
	status := rs.Status
	s.Counts = &Counts{Queued: status.Queued, Busy: status.Busy, Idle: status.Idle, Starting: status.Pending}
	s.MinRunners, s.MaxRunners = rs.Spec.MinRunners, cmp.Or(status.MaxRunners, rs.Spec.MaxRunners)
	s.URL, s.Rollout, s.Cache = cmp.Or(s.URL, rs.Spec.URL), status.Rollout, status.Cache
	if s.Labels == nil && rs.Spec.ScaleSetName != "" {
		s.Labels = []string{rs.Spec.ScaleSetName}
	}
}

// observation undoes the composition function's copy of the ScaleSet's status.
func (r requestStatus) observation() v1alpha1.ScaleSetObservation {
	return v1alpha1.ScaleSetObservation{
		URL: r.URL, Name: r.RunsOn, Labels: r.Labels, RunnerGroup: r.RunnerGroup,
		RunnerClassName: r.RunnerClassName, MinRunners: r.MinRunners, MaxRunners: r.MaxRunners,
	}
}
