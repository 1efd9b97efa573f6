// Package metrics serves each scale set's series under ARC's names, and drops them with the set.
package metrics

import (
	"maps"
	"slices"
	"sync"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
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

// values returns the values of identityLabels, and then the extra ones.
func (id Identity) values(extra ...string) []string {
	return append([]string{
		id.Name, id.Namespace, id.Scope.Enterprise, id.Scope.Organization, id.Scope.Repository,
		id.ScaleSet, id.Namespace,
	}, extra...)
}

// A group is the metrics that one writer publishes for a scale set.
type group int

const (
	groupDemand group = iota
	groupRunners
	groupListening
	groupReady
	groupJobs
	groupRecords
	groupCache
)

// A key names one scale set's series of one group.
type key struct {
	group           group
	namespace, name string
}

// A Collector gathers the series of all scale sets. It describes none in advance, because each set
// chooses its own job labels and buckets.
type Collector struct {
	// mu guards the Collector and its Slots, so that no scrape sees a set's series half replaced.
	mu      sync.Mutex
	retired *prometheus.CounterVec
	// own has all other series, which each set keeps for itself.
	own map[key]ownSeries
	// writers holds the Slot that last wrote each key. Only that one may remove the series.
	writers map[key]*Slot
}

type ownSeries interface {
	collect(out chan<- prometheus.Metric)
}

// NewCollector returns an empty Collector.
func NewCollector() *Collector {
	return &Collector{retired: newRetiredCounter(), own: map[key]ownSeries{}, writers: map[key]*Slot{}}
}

// Describe implements prometheus.Collector.
func (*Collector) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (c *Collector) Collect(out chan<- prometheus.Metric) {
	for _, series := range c.collectShared(out) {
		series.collect(out)
	}
}

// collectShared sends the series of the shared vector. It returns the sets' own, which do not need the lock.
func (c *Collector) collectShared(out chan<- prometheus.Metric) []ownSeries {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.retired.Collect(out)
	return slices.Collect(maps.Values(c.own))
}

// remove deletes a key's series, whatever their other labels are. The caller holds the lock.
func (c *Collector) remove(k key) {
	if c.writers[k] == nil {
		return
	}
	if k.group == groupRunners {
		c.retired.DeletePartialMatch(prometheus.Labels{"namespace": k.namespace, "name": k.name})
	}
	delete(c.own, k)
	delete(c.writers, k)
}

// A Slot is one writer's place in a Collector. It holds one group of one scale set's series at a time.
type Slot struct {
	collector *Collector
	key       key
	labels    []string
	// unpublished counts the runners that retired before SetRunners named their scale set.
	unpublished map[v1alpha1.RetireReason]int
}

// NewSlot returns an empty Slot.
func (c *Collector) NewSlot() *Slot {
	return &Slot{collector: c, unpublished: map[v1alpha1.RetireReason]int{}}
}

// Clear removes the slot's series, unless a successor has taken them over.
func (s *Slot) Clear() {
	s.collector.mu.Lock()
	defer s.collector.mu.Unlock()
	s.clear()
}

// The methods below need the Collector's lock.

func (s *Slot) writes() bool { return s.collector.writers[s.key] == s }

func (s *Slot) clear() {
	if s.writes() {
		s.collector.remove(s.key)
	}
}

// takeOver makes s the writer of a set's group. It removes the series of another writer, or with other labels.
func (s *Slot) takeOver(g group, id Identity, labels []string) {
	k := key{g, id.Namespace, id.Name}
	if s.writes() && s.key == k && slices.Equal(s.labels, labels) {
		return
	}
	s.clear()
	s.collector.remove(k)
	s.key, s.labels = k, labels
	s.collector.writers[k] = s
}
