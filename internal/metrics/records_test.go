package metrics

import (
	"fmt"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
)

func TestUsageOfManyRepositoriesIsBoundedAndAddsUp(t *testing.T) {
	collector, records := NewCollector(), &Records{}
	collector.NewSlot().PublishRecords(Identity{Name: "linux"}, records)
	for _, odd := range []string{"", "acme", "/web", "acme/other", "acme/\xff"} {
		records.AddUsage(odd, false, 1, 0, 0)
	}
	for i := range 995 {
		records.AddUsage(fmt.Sprint("acme/repo", i), false, 1, 0, 0)
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(collector)
	families, err := registry.Gather() // It fails if two series have the same labels.
	if err != nil {
		t.Fatal(err)
	}
	var series, cores float64
	for _, family := range families {
		if family.GetName() == "gha_requested_cpu_core_seconds_total" {
			for _, m := range family.GetMetric() {
				series, cores = series+1, cores+m.GetCounter().GetValue()
			}
		}
	}
	if series != maxRepositories+1 || cores != 1000 {
		t.Errorf("got %v core seconds in %v series", cores, series)
	}
}
