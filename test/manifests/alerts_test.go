package manifests_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	promv1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"

	"github.com/provider-gha/provider-gha/test/prometheus"
)

const historyMinutes = 40

// history holds each series' first value and its growth a minute. A set is named after what is wrong with it.
var history = map[string][2]int{
	`controller_runtime_reconcile_errors_total{job="provider-gha",controller="failing"}`: {0, 60},
	`controller_runtime_reconcile_errors_total{job="provider-gha",controller="fine"}`:    {0, 1},

	`gha_scale_set_ready{name="fine",reason="Available"}`:     {1},
	`gha_scale_set_ready{name="draining",reason="Draining"}`:  {0},
	`gha_scale_set_ready{name="broken",reason="RateLimited"}`: {0},

	`gha_controller_failed_ephemeral_runners{name="fine"}`:    {1},
	`gha_controller_failed_ephemeral_runners{name="failing"}`: {3},

	`gha_runner_version_days_left{name="fine",version="2.337.0"}`:    {20},
	`gha_runner_version_days_left{name="old",version="2.336.0"}`:     {13},
	`gha_runner_version_days_left{name="expired",version="2.335.0"}`: {-2},

	`gha_assigned_jobs{name="fine"}`:      {3},
	`gha_running_jobs{name="fine"}`:       {2},
	`gha_busy_runners{name="fine"}`:       {2},
	`gha_max_runners{name="fine"}`:        {5},
	`gha_started_jobs_total{name="fine"}`: {0, 1},

	`gha_assigned_jobs{name="stuck"}`: {3},
	`gha_running_jobs{name="stuck"}`:  {0},
	`gha_max_runners{name="stuck"}`:   {5},

	`gha_assigned_jobs{name="full"}`: {9},
	`gha_running_jobs{name="full"}`:  {5},
	`gha_busy_runners{name="full"}`:  {5},
	`gha_max_runners{name="full"}`:   {5},

	`gha_assigned_jobs{name="switched-off"}`: {0},
	`gha_busy_runners{name="switched-off"}`:  {0},
	`gha_max_runners{name="switched-off"}`:   {0},

	`gha_job_startup_duration_seconds_bucket{name="fine",le="180"}`:  {0, 10},
	`gha_job_startup_duration_seconds_bucket{name="fine",le="+Inf"}`: {0, 10},
	`gha_job_startup_duration_seconds_bucket{name="slow",le="180"}`:  {0, 9},
	`gha_job_startup_duration_seconds_bucket{name="slow",le="300"}`:  {0, 10},
	`gha_job_startup_duration_seconds_bucket{name="slow",le="+Inf"}`: {0, 10},
}

// An alert fires for the series that its expression yields throughout its `for`.
func TestAlertsFireForFaultsOnly(t *testing.T) {
	end := time.Now().Truncate(time.Minute)
	target := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for minute := range historyMinutes + 1 {
			at := end.Add(time.Duration(minute-historyMinutes) * time.Minute).UnixMilli()
			for series, v := range history {
				fmt.Fprintln(w, series, v[0]+minute*v[1], at)
			}
		}
	}))
	defer target.Close()
	server := prometheus.Start(t, local, prometheus.Job{Name: "history", Address: target.Listener.Addr().String(), HonorLabels: true})

	alerts, err := server.AlertRules(t.Context())
	must(t, err)
	var firing []string
	for _, alert := range alerts {
		span := time.Duration(alert.Duration) * time.Second
		value, _, err := server.QueryRange(t.Context(), alert.Query, promv1.Range{Start: end.Add(-span), End: end, Step: time.Minute})
		must(t, err)
		for _, series := range value.(model.Matrix) {
			if len(series.Values) > int(span.Minutes()) {
				firing = append(firing, fmt.Sprint(alert.Name, " ", cmp.Or(series.Metric["name"], series.Metric["controller"], "-")))
			}
		}
	}
	slices.Sort(firing)
	want := []string{
		"GHAJobsStuck stuck", "GHAProviderDown -", "GHAReconcileErrors failing",
		"GHARunnerVersionExpiring expired", "GHARunnerVersionExpiring old", "GHARunnersFailing failing",
		"GHAScaleSetFull full", "GHAScaleSetNotReady broken", "GHASlowQueue full", "GHASlowQueue slow",
	}
	if diff := gocmp.Diff(want, firing); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}
