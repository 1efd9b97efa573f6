// Package metrics serves each scale set's series under ARC's names, and drops them with the set.
package metrics

import (
	"maps"
	"slices"
	"sync"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/provider-gha/provider-gha/internal/github"
)

// Identity labels every series of one scale set.
type Identity struct {
	// Name and Namespace are the RunnerSet's.
	Name, Namespace string
	// ScaleSet is the name on GitHub.
	ScaleSet string
	Scope    github.Scope
}

// ARC's scraper copies the last two from the listener's pod. One process serves many sets, so it emits them itself.
var identityLabels = []string{
	"name", "namespace", "enterprise", "organization", "repository",
	"actions_github_com_scale_set_name", "actions_github_com_scale_set_namespace",
}

func (id Identity) values(extra ...string) []string {
	return append([]string{id.Name, id.Namespace, id.Scope.Enterprise, id.Scope.Organization, id.Scope.Repository, id.ScaleSet, id.Namespace}, extra...)
}

func describe(name, help string, extra ...string) *prometheus.Desc {
	return prometheus.NewDesc(name, help, slices.Concat(identityLabels, extra), nil)
}

// A Collector gathers the series of all scale sets. It describes none in advance, because each set
// chooses its own job labels and buckets.
type Collector struct {
	mu      sync.Mutex
	sources map[key]source
}

// A key admits one source for each kind and scale set, since a repeated series would fail the whole scrape.
type key struct{ kind, namespace, name string }

type source interface {
	collect(chan<- prometheus.Metric)
}

// NewCollector returns an empty Collector.
func NewCollector() *Collector { return &Collector{sources: map[key]source{}} }

// Describe implements prometheus.Collector.
func (*Collector) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (c *Collector) Collect(out chan<- prometheus.Metric) {
	c.mu.Lock()
	sources := slices.Collect(maps.Values(c.sources))
	c.mu.Unlock()
	for _, s := range sources {
		s.collect(out)
	}
}

// A Slot is one writer's place in a Collector.
type Slot struct {
	collector *Collector
	key       key
	source    source
}

// NewSlot returns an empty Slot.
func (c *Collector) NewSlot() *Slot { return &Slot{collector: c} }

func (s *Slot) put(kind string, id Identity, src source) {
	s.collector.mu.Lock()
	defer s.collector.mu.Unlock()
	s.clear()
	s.key, s.source = key{kind, id.Namespace, id.Name}, src
	s.collector.sources[s.key] = src
}

// Clear removes the slot's series.
func (s *Slot) Clear() {
	s.collector.mu.Lock()
	defer s.collector.mu.Unlock()
	s.clear()
}

func (s *Slot) clear() {
	if s.collector.sources[s.key] == s.source { // A successor may have taken over.
		delete(s.collector.sources, s.key)
	}
}
