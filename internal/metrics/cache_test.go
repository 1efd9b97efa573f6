package metrics_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/metrics"
)

func TestACachesSeries(t *testing.T) {
	collector, registry, cache := metrics.NewCollector(), prometheus.NewRegistry(), &metrics.Cache{}
	registry.MustRegister(collector)
	cache.CountJob(true)
	cache.CountJob(true)
	cache.CountJob(false)
	cache.CountVolume(metrics.Published)
	cache.CountVolume(string(v1alpha1.DiscardJobFailed))
	collector.NewSlot().PublishCache(metrics.Identity{Name: "linux"}, cache, time.Now().Add(-100*time.Hour))

	families, err := registry.Gather()
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]float64{}
	for _, family := range families {
		for _, m := range family.GetMetric() {
			// Labels are sorted, so a result is the last.
			key := family.GetName() + " " + m.GetLabel()[len(m.GetLabel())-1].GetValue()
			if value := m.GetCounter().GetValue() + m.GetGauge().GetValue(); value > 0 {
				got[key] = value
			}
		}
	}
	want := map[string]float64{
		"gha_cache_jobs_total hit": 2, "gha_cache_jobs_total miss": 1, "gha_cache_generation_age_seconds ": 360000,
		"gha_cache_volumes_total Published": 1, "gha_cache_volumes_total JobFailed": 1,
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0.01, 0)); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}
