package metrics

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/scaleset/scaling"
)

// gaugeDescs has each group's gauges, in the order in which its setter below lists their values.
var gaugeDescs = map[group][]*prometheus.Desc{
	groupDemand: {
		describe("gha_assigned_jobs", "Jobs that wait for a runner or run on one."),
		describe("gha_running_jobs", "Jobs that run."),
		describe("gha_registered_runners", "Runners that GitHub knows."),
		describe("gha_busy_runners", "Runners that have a job."),
		describe("gha_idle_runners", "Connected runners without a job."),
		describe("gha_min_runners", "Spare runners wanted now."),
		describe("gha_max_runners", "The cap on runners now."),
		describe("gha_desired_runners", "Runners wanted now."),
	},
	groupRunners: {
		describe("gha_controller_pending_ephemeral_runners", "Runners that are starting."),
		describe("gha_controller_running_ephemeral_runners", "Runners that run, idle or busy."),
		describe("gha_controller_failed_ephemeral_runners", "Runners that failed in a row before they took a job."),
	},
	groupListening: {describe("gha_controller_running_listeners", "1 if the scale set's listener receives jobs, else 0.")},
	groupReady:     {describe("gha_scale_set_ready", "1 if a job could run now, else 0.", "reason")},
}

// gauges are one set's values of a group, and are never changed. They become series only during a scrape,
// since a GaugeVec would hold a kilobyte for each.
type gauges struct {
	group  group
	labels []string
	values []int
}

func (g gauges) collect(out chan<- prometheus.Metric) {
	for i, desc := range gaugeDescs[g.group] {
		// A label that is not UTF-8 costs only its own series.
		if m, err := prometheus.NewConstMetric(desc, prometheus.GaugeValue, float64(g.values[i]), g.labels...); err == nil {
			out <- m
		}
	}
}

// SetDemand publishes GitHub's counts and the bounds in force.
func (s *Slot) SetDemand(id Identity, stats v1alpha1.Statistics, b scaling.Bounds) {
	s.set(groupDemand, id, id.values(),
		int(stats.AssignedJobs), int(stats.RunningJobs),
		int(stats.RegisteredRunners), int(stats.BusyRunners), int(stats.IdleRunners),
		b.Min, b.Max, b.Target(int(stats.AssignedJobs)),
	)
}

// SetRunners publishes a RunnerSet's counts.
func (s *Slot) SetRunners(id Identity, c v1alpha1.RunnerCounts, failed int) {
	s.set(groupRunners, id, id.values(), int(c.Pending), int(c.Idle+c.Busy), failed)
}

// SetListening publishes whether a Listener is ready.
func (s *Slot) SetListening(id Identity, listening bool) {
	s.set(groupListening, id, id.values(), oneIf(listening))
}

// SetReady publishes whether a ScaleSet is ready, and why.
func (s *Slot) SetReady(id Identity, ready bool, reason string) {
	s.set(groupReady, id, id.values(reason), oneIf(ready))
}

func (s *Slot) set(g group, id Identity, labels []string, values ...int) {
	s.collector.mu.Lock()
	defer s.collector.mu.Unlock()
	s.takeOver(g, id, labels)
	s.collector.own[s.key] = gauges{g, s.labels, values}
	s.publishRetired()
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}
