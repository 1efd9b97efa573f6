package cluster

import (
	"context"
	"strings"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
)

// Metrics are the families of one scrape, by name.
type Metrics map[string]*dto.MetricFamily

// Scrape reads the Prometheus metrics served at address.
func Scrape(ctx context.Context, address string) (Metrics, error) {
	body, err := Get(ctx, address, "/metrics")
	if err != nil {
		return nil, err
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	return parser.TextToMetricFamilies(strings.NewReader(body))
}

// Series returns the series of a family that have all the given labels.
func (m Metrics) Series(name string, labels map[string]string) []*dto.Metric {
	var found []*dto.Metric
	for _, series := range m[name].GetMetric() {
		matches := 0
		for _, l := range series.GetLabel() {
			if want, ok := labels[l.GetName()]; ok && want == l.GetValue() {
				matches++
			}
		}
		if matches == len(labels) {
			found = append(found, series)
		}
	}
	return found
}

// Sum adds up the values of those series. A histogram counts as its number of observations.
func (m Metrics) Sum(name string, labels map[string]string) float64 {
	var sum float64
	for _, s := range m.Series(name, labels) {
		sum += s.GetGauge().GetValue() + s.GetCounter().GetValue() + float64(s.GetHistogram().GetSampleCount())
	}
	return sum
}
