package metrics

import (
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// Published is the result of a job's volume that was not discarded.
const Published = "Published"

var (
	cacheJobsDesc    = describe("gha_cache_jobs_total", "Jobs that started on a clone of the cache, or empty.", "result")
	cacheVolumesDesc = describe("gha_cache_volumes_total", "Jobs' volumes that were published, or why not.", "result")
	cacheAgeDesc     = describe("gha_cache_generation_age_seconds", "Time since the latest generation was published.")
)

// A Cache holds the series of one set's cache. Its zero value is ready, and safe for concurrent use.
type Cache struct {
	mu           sync.Mutex
	id           Identity
	hits, misses float64
	volumes      map[string]float64
	publishedAt  time.Time
}

// PublishCache serves c in the slot. The time is that of the latest generation, or zero if there is none.
func (s *Slot) PublishCache(id Identity, c *Cache, publishedAt time.Time) {
	c.mu.Lock()
	c.id, c.publishedAt = id, publishedAt
	c.mu.Unlock()

	s.collector.mu.Lock()
	defer s.collector.mu.Unlock()
	s.takeOver(groupCache, id, nil)
	s.collector.own[s.key] = c
}

// CountJob counts a job that has started.
func (c *Cache) CountJob(hit bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if hit {
		c.hits++
	} else {
		c.misses++
	}
}

// CountVolume counts a job's volume. The result is Published or a v1alpha1.DiscardReason.
func (c *Cache) CountVolume(result string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.volumes == nil {
		c.volumes = map[string]float64{}
	}
	c.volumes[result]++
}

func (c *Cache) collect(out chan<- prometheus.Metric) {
	for _, m := range c.series() {
		out <- m
	}
}

func (c *Cache) series() (all []prometheus.Metric) {
	c.mu.Lock()
	defer c.mu.Unlock()
	add := func(desc *prometheus.Desc, kind prometheus.ValueType, value float64, extra ...string) {
		// A label that is not UTF-8 costs only its own series.
		if m, err := prometheus.NewConstMetric(desc, kind, value, c.id.values(extra...)...); err == nil {
			all = append(all, m)
		}
	}
	add(cacheJobsDesc, prometheus.CounterValue, c.hits, "hit")
	add(cacheJobsDesc, prometheus.CounterValue, c.misses, "miss")
	add(cacheVolumesDesc, prometheus.CounterValue, c.volumes[Published], Published)
	for _, reason := range v1alpha1.DiscardReasons() {
		add(cacheVolumesDesc, prometheus.CounterValue, c.volumes[string(reason)], string(reason))
	}
	if !c.publishedAt.IsZero() {
		add(cacheAgeDesc, prometheus.GaugeValue, time.Since(c.publishedAt).Seconds())
	}
	return all
}
