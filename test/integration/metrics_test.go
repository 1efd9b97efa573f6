package integration

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/internal/scaleset/names"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
	"github.com/provider-gha/provider-gha/test/node"
)

const retiredRunners = "gha_retired_runners_total"

// A meteredSet is a ready ScaleSet named linux, and the processes that serve its series.
type meteredSet struct {
	*harness.Test
	set *v1alpha1.ScaleSet
	// listenerPod is nil, and listenerAddress empty, in Embedded mode.
	listenerPod     *corev1.Pod
	listenerAddress string
}

func startMeteredSet(t *testing.T, mode v1alpha1.ListenerMode, edit func(*v1alpha1.ScaleSetParameters)) meteredSet {
	t.Helper()
	h := env.Test(t, harness.SiteOptions{})
	m := meteredSet{Test: h, set: h.ScaleSet("linux")}
	m.set.Spec.ForProvider.Listener.Mode = mode
	edit(&m.set.Spec.ForProvider)
	// The provider keeps its first answer for hours, so the date must be there before any runner.
	m.GitHub.DeprecateVersion(githubsim.RunnerVersion, time.Now().AddDate(0, 0, 60))
	h.Create(m.set)
	h.WaitReady(m.set)
	if mode == v1alpha1.ListenerDedicated {
		var pods corev1.PodList
		h.Must(h.Client.List(t.Context(), &pods, client.InNamespace(h.Namespace), client.HasLabels{v1alpha1.LabelListener}))
		h.Must(harness.Equal(1, len(pods.Items)))
		process, err := h.Node.Listener(client.ObjectKeyFromObject(&pods.Items[0]))
		h.Must(err)
		m.listenerPod, m.listenerAddress = &pods.Items[0], process.MetricsAddress
	}
	return m
}

// scrape returns the set's gha_* families from both processes. A series that both serve counts twice.
func (m meteredSet) scrape(ctx context.Context) (cluster.Metrics, error) {
	own := cluster.Metrics{}
	for _, address := range []string{m.Provider.MetricsAddress, m.listenerAddress} {
		if address == "" {
			continue
		}
		all, err := cluster.Scrape(ctx, address)
		if err != nil {
			return nil, err
		}
		for name, family := range all {
			series := all.Series(name, map[string]string{"namespace": m.Namespace})
			if strings.HasPrefix(name, "gha_") && len(series) > 0 {
				family.Metric = slices.Concat(series, own[name].GetMetric())
				own[name] = family
			}
		}
	}
	return own, nil
}

func (m meteredSet) waitMetrics(what string, check func(cluster.Metrics) error) {
	m.Eventually(what, func(ctx context.Context) error {
		metrics, err := m.scrape(ctx)
		if err != nil {
			return err
		}
		return check(metrics)
	})
}

func documentedMetrics(t *testing.T) []string {
	t.Helper()
	page, err := os.ReadFile("../../docs/metrics.md")
	if err != nil {
		t.Fatal(err)
	}
	var documented []string
	for _, match := range regexp.MustCompile("(?m)^\\| `(gha_\\w+)` \\|").FindAllSubmatch(page, -1) {
		documented = append(documented, string(match[1]))
	}
	return slices.Sorted(slices.Values(documented))
}

func TestMetrics(t *testing.T) {
	t.Parallel()
	for _, mode := range listenerModes {
		t.Run(string(mode), func(t *testing.T) {
			t.Parallel()
			m := startMeteredSet(t, mode, func(p *v1alpha1.ScaleSetParameters) {
				p.MinRunners, p.MaxRunners = new(int32(1)), new(int32(7))
				p.Template = rawJSON(`{"spec": {"containers": [{"name": "runner",
					"resources": {"requests": {"cpu": "500m", "memory": "1Gi"}, "limits": {"nvidia.com/gpu": "2"}}}]}}`)
			})
			// A runner with a short job may be gone when GitHub is asked for its version, and the next try is minutes away.
			m.Eventually("the question for the spare runner's version", func(context.Context) error {
				return atLeast(1, m.GitHub.Ledger().Calls[githubsim.CallGetDeprecation])
			})
			job := githubsim.JobSpec{Scope: m.Scope, Labels: []string{"linux"}, Repository: m.Scope + "/web", Event: "push", Duration: time.Second}
			done := m.GitHub.QueueN(3, job)
			m.WaitJobs(githubsim.JobFinished, done...)
			job.Hold = true
			held := m.GitHub.QueueN(2, job)
			m.WaitJobs(githubsim.JobRunning, held...)

			checkMetricValues(t, m, done, held)
			checkRecordMetrics(m)
			checkMonitoring(t, m)

			m.GitHub.FinishAll()
			m.Delete(m.set)
			m.WaitNothingLeft()
			m.listenerAddress = ""
			m.waitMetrics("the set's series are gone", func(got cluster.Metrics) error {
				return harness.Equal([]string(nil), slices.Sorted(maps.Keys(got)))
			})
		})
	}
}

func checkMetricValues(t *testing.T, m meteredSet, done, held []githubsim.JobID) {
	t.Helper()
	labels := func(extra ...string) map[string]string {
		l := map[string]string{
			"name": string(names.For(m.Namespace, "linux", m.Namespace)), "namespace": m.Namespace,
			"enterprise": "", "organization": m.Scope, "repository": "",
			"actions_github_com_scale_set_name": "linux", "actions_github_com_scale_set_namespace": m.Namespace,
		}
		for pair := range slices.Chunk(extra, 2) {
			l[pair[0]] = pair[1]
		}
		return l
	}
	type sample struct {
		Value  float64
		Labels map[string]string
	}
	set, started := labels(), labels("repository", "web", "event_name", "push")
	ended := labels("repository", "web", "event_name", "push", "job_result", "succeeded")
	want := map[string]sample{
		"gha_assigned_jobs": {2, set}, "gha_running_jobs": {2, set},
		"gha_registered_runners": {3, set}, "gha_busy_runners": {2, set}, "gha_idle_runners": {1, set},
		"gha_min_runners": {1, set}, "gha_max_runners": {7, set}, "gha_desired_runners": {3, set},
		"gha_started_jobs_total": {5, started}, "gha_job_startup_duration_seconds": {5, started},
		"gha_completed_jobs_total": {3, ended}, "gha_job_execution_duration_seconds": {3, ended},
		"gha_controller_pending_ephemeral_runners": {0, set}, "gha_controller_running_ephemeral_runners": {3, set},
		"gha_controller_failed_ephemeral_runners": {0, set}, "gha_controller_running_listeners": {1, set},
		"gha_scale_set_ready": {1, labels("reason", "Available")},
	}
	// The queue time needs a field that github.com leaves out of its messages.
	documented := append(slices.Collect(maps.Keys(want)), "gha_job_queue_duration_seconds", retiredRunners)
	documented = append(documented, recordMetrics...)
	m.Must(harness.Equal(slices.Sorted(slices.Values(documented)), documentedMetrics(t)))

	seconds := map[string]float64{}
	for _, id := range slices.Concat(done, held) {
		job := m.GitHub.Job(id)
		seconds["gha_job_startup_duration_seconds"] += job.StartedAt.Sub(job.AssignedAt).Seconds()
		if !job.EndedAt.IsZero() {
			seconds["gha_job_execution_duration_seconds"] += job.EndedAt.Sub(job.StartedAt).Seconds()
		}
	}

	m.waitMetrics("each metric has its value and labels", func(metrics cluster.Metrics) error {
		got, gotSeconds := map[string]sample{}, map[string]float64{}
		// Which reason a runner gets depends on whether its exit or the news of its job comes first.
		if err := atLeast(len(done), int(metrics.Sum(retiredRunners, nil))); err != nil {
			return fmt.Errorf("%s: %w", retiredRunners, err)
		}
		delete(metrics, retiredRunners)
		maps.DeleteFunc(metrics, isRecordMetric)
		for name, family := range metrics {
			if len(family.GetMetric()) != 1 {
				return fmt.Errorf("%s has %d series", name, len(family.GetMetric()))
			}
			series := family.GetMetric()[0]
			got[name] = sample{metrics.Sum(name, nil), map[string]string{}}
			for _, pair := range series.GetLabel() {
				got[name].Labels[pair.GetName()] = pair.GetValue()
			}
			if h := series.GetHistogram(); h != nil {
				gotSeconds[name] = h.GetSampleSum()
			}
		}
		return errors.Join(harness.Equal(want, got), harness.Equal(seconds, gotSeconds, cmpopts.EquateApprox(0, 0.01)))
	})
}

// Jobs that all differ add no series by default, and no more than maxLabelSets allows when their names are labels.
func TestMetricLabelsAreBounded(t *testing.T) {
	t.Parallel()
	const jobs = 12
	for name, tc := range map[string]struct {
		settings      *v1alpha1.ListenerMetrics
		series, other int
	}{
		"Default": {series: 1},
		"OptIn":   {settings: &v1alpha1.ListenerMetrics{JobLabels: []v1alpha1.JobLabel{"job_name", "job_workflow_ref"}, MaxLabelSets: 3}, series: 4, other: jobs - 3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := startMeteredSet(t, v1alpha1.ListenerEmbedded, func(p *v1alpha1.ScaleSetParameters) { p.Listener.Metrics = tc.settings })
			for i := range jobs {
				m.GitHub.Queue(githubsim.JobSpec{
					Scope: m.Scope, Labels: []string{"linux"}, RunID: int64(i + 1),
					Name: fmt.Sprintf("test \"%d\"\n", i), Workflow: fmt.Sprintf("acme/web/.github/workflows/ci.yaml@refs/pull/%d/merge", i),
				})
			}
			for _, name := range []string{"gha_started_jobs_total", "gha_completed_jobs_total", "gha_job_startup_duration_seconds", "gha_job_execution_duration_seconds"} {
				m.waitMetrics(name+" counts every job in few series", func(got cluster.Metrics) error {
					return harness.Equal(
						map[string]int{"jobs": jobs, "series": tc.series, "other": tc.other},
						map[string]int{"jobs": int(got.Sum(name, nil)), "series": len(got.Series(name, nil)), "other": int(got.Sum(name, map[string]string{"job_name": "other"}))},
					)
				})
			}
		})
	}
}

// The alerts rely on these values.
func TestMetricsShowFaults(t *testing.T) {
	t.Parallel()
	m := startMeteredSet(t, v1alpha1.ListenerEmbedded, func(*v1alpha1.ScaleSetParameters) {})
	m.Script(node.Runners(node.Behaviour{Exit: new(1)}))
	m.Update(m.set, func() { m.set.Spec.ForProvider.MinRunners = new(int32(3)) })
	m.waitMetrics("failed runners are counted", func(got cluster.Metrics) error {
		return atLeast(3, int(got.Sum("gha_controller_failed_ephemeral_runners", nil)))
	})

	m.Delete(m.Secret())
	m.waitMetrics("the set is not ready, in one series with the reason", func(got cluster.Metrics) error {
		const ready = "gha_scale_set_ready"
		return harness.Equal(
			map[string]int{"value": 0, "series": 1, "with the reason": 1},
			map[string]int{
				"value": int(got.Sum(ready, nil)), "series": len(got.Series(ready, nil)),
				"with the reason": len(got.Series(ready, map[string]string{"reason": string(v1alpha1.ReasonSecretNotFound)})),
			},
		)
	})
	m.Create(m.Secret())
}

// What stayed behind in the provider would be counted beside the dedicated listener's series.
func TestMetricsLeaveWithTheListener(t *testing.T) {
	t.Parallel()
	m := startMeteredSet(t, v1alpha1.ListenerEmbedded, func(*v1alpha1.ScaleSetParameters) {})
	m.RunJobs(1, "linux")
	m.waitMetrics("the job is counted", func(got cluster.Metrics) error {
		return harness.Equal(1.0, got.Sum("gha_started_jobs_total", nil))
	})
	m.Update(m.set, func() { m.set.Spec.ForProvider.Listener.Mode = v1alpha1.ListenerDedicated })
	m.waitMetrics("the provider serves only its own series", func(got cluster.Metrics) error {
		maps.DeleteFunc(got, isRecordMetric)
		return harness.Equal([]string{
			"gha_controller_failed_ephemeral_runners", "gha_controller_pending_ephemeral_runners",
			"gha_controller_running_ephemeral_runners", "gha_controller_running_listeners",
			retiredRunners, "gha_scale_set_ready",
		}, slices.Sorted(maps.Keys(got)))
	})
}
