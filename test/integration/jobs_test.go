package integration

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp/cmpopts"
	dto "github.com/prometheus/client_model/go"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
	"github.com/provider-gha/provider-gha/test/harness"
	"github.com/provider-gha/provider-gha/test/node"
)

var recordMetrics = []string{
	"gha_lost_jobs_total", "gha_lost_job_reruns_total", "gha_runner_version_days_left",
	"gha_requested_cpu_core_seconds_total", "gha_requested_memory_byte_seconds_total", "gha_requested_gpu_seconds_total",
}

func isRecordMetric(name string, _ *dto.MetricFamily) bool {
	return slices.Contains(recordMetrics, name)
}

// checkRecordMetrics expects jobs of the repository web, on runners that request half a core, 1 GiB and two GPUs.
func checkRecordMetrics(m meteredSet) {
	m.waitMetrics("usage is counted, and the runners' version known", func(got cluster.Metrics) error {
		busy := map[string]string{"state": "busy", "organization": m.Scope, "repository": "web"}
		cores := got.Sum("gha_requested_cpu_core_seconds_total", busy)
		return errors.Join(atLeast(1, int(cores)), harness.Equal([]float64{2 << 30, 4, 60}, []float64{
			got.Sum("gha_requested_memory_byte_seconds_total", busy) / cores,
			got.Sum("gha_requested_gpu_seconds_total", busy) / cores,
			got.Sum("gha_runner_version_days_left", map[string]string{"version": githubsim.RunnerVersion}),
		}, cmpopts.EquateApprox(0.01, 0)))
	})
}

func TestLostJobs(t *testing.T) {
	t.Parallel()
	for _, mode := range listenerModes {
		t.Run(string(mode), func(t *testing.T) {
			t.Parallel()
			checkLostJobs(t, mode)
		})
	}
}

func checkLostJobs(t *testing.T, mode v1alpha1.ListenerMode) {
	h := env.Test(t, harness.SiteOptions{Simulator: githubsim.Options{LostJobTimeout: time.Second}})
	s, config := h.ScaleSet("linux"), h.ProviderConfig()
	s.Spec.ForProvider.Listener.Mode, s.Spec.ForProvider.RerunLostJobs = mode, &v1alpha1.RerunLostJobs{}
	h.Create(s)
	h.WaitFor(s, harness.False("Ready", v1alpha1.ReasonNotAllowed).Saying("allowReruns"))
	h.Update(config, func() { config.Spec.AllowReruns = true })
	h.WaitReady(s)

	// Each job is named after its fate, and is a workflow of its own.
	jobs := map[string]githubsim.JobID{}
	for _, name := range []string{"succeeds", "fails", "oom", "evicted", "preempted", "deleted", "powerless", "job-pod"} {
		jobs[name] = h.GitHub.Queue(githubsim.JobSpec{Scope: h.Scope, Labels: []string{"linux"}, Name: name, Workflow: name, Hold: true})
	}
	h.WaitJobs(githubsim.JobRunning, slices.Collect(maps.Values(jobs))...)
	podOf := func(job string) client.ObjectKey {
		return client.ObjectKey{Namespace: h.Namespace, Name: h.GitHub.Job(jobs[job]).RunnerName}
	}
	jobPod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: h.Namespace, Name: podOf("job-pod").Name + "-workflow", Labels: map[string]string{"runner-pod": podOf("job-pod").Name},
		},
		Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "job", Image: "node"}}},
	}
	h.Create(jobPod)
	h.WaitFor(jobPod, harness.True("Ready"))
	runners := &v1alpha1.RunnerSet{ObjectMeta: childMeta(h, s, "")}
	h.Eventually("the status to show each run", func(ctx context.Context) error {
		err := h.Refresh(ctx, runners)
		running := slices.DeleteFunc(runners.Status.Runs, func(r v1alpha1.ActiveRun) bool { return r.Running != 1 || r.Waiting != 0 })
		return errors.Join(err, harness.Equal(len(jobs), len(running)))
	})

	h.GitHub.Finish(jobs["succeeds"])
	h.GitHub.Fail(jobs["fails"])
	h.Must(errors.Join(h.Node.RunOutOfMemory(podOf("oom")), h.Node.Evict(podOf("evicted")), h.Node.LosePower(podOf("powerless"))))
	h.Must(h.Node.Preempt(t.Context(), podOf("preempted")))
	h.Delete(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: h.Namespace, Name: podOf("deleted").Name}})
	h.Must(h.Node.RunOutOfMemory(client.ObjectKeyFromObject(jobPod)))
	h.WaitFor(jobPod, harness.False("Ready", "ContainersNotReady"))
	h.GitHub.Fail(jobs["job-pod"])

	h.Eventually("each loss to be listed and decided", func(ctx context.Context) error {
		err := h.Refresh(ctx, runners)
		got := map[string]string{}
		for _, job := range runners.Status.LostJobs {
			got[job.JobName] = fmt.Sprint(job.Cause, " ", job.JobPod, " ", job.Node, " ", job.Rerun.State)
		}
		return errors.Join(err, harness.Equal(map[string]string{
			"oom": "OutOfMemory  stand-in Skipped", "job-pod": "OutOfMemory " + jobPod.Name + " stand-in Skipped",
			"evicted": "Evicted  stand-in Started", "preempted": "Preempted  stand-in Started",
			"deleted": "Deleted  stand-in Started", "powerless": "NodeLost  stand-in Started",
		}, got))
	})
	var repeated []string
	for _, job := range h.GitHub.Jobs()[len(jobs):] {
		repeated = append(repeated, job.Name)
	}
	h.Must(harness.Equal([]string{"deleted", "evicted", "powerless", "preempted"}, slices.Sorted(slices.Values(repeated))))
	h.WaitGone(jobPod)
	h.WaitEvent("JobLost", "on node "+node.Name+" (Evicted). The node was low on resource: memory.")
	h.WaitEvent("RerunStarted", `Job "evicted" of run`)
	meteredSet{Test: h}.waitMetrics("losses and re-runs are counted", func(got cluster.Metrics) error {
		return harness.Equal([]float64{6, 2, 4}, []float64{
			got.Sum("gha_lost_jobs_total", nil), got.Sum("gha_lost_jobs_total", map[string]string{"cause": "OutOfMemory"}),
			got.Sum("gha_lost_job_reruns_total", map[string]string{"state": "Started"}),
		})
	})
	h.Eventually("one log line for each job", func(context.Context) error {
		var errs []error
		for job := range jobs {
			result := map[string]string{"succeeds": "succeeded", "fails": "failed"}[job]
			if result == "" {
				result = "lost"
			}
			errs = append(errs, hasOneRecord(h, podOf(job).Name, result))
		}
		return errors.Join(errs...)
	})
}

func hasOneRecord(h *harness.Test, runner, result string) error {
	logs, err := h.Logs()
	var records []string
	for _, log := range logs {
		for line := range strings.Lines(log) {
			if strings.Contains(line, "A job ended") && strings.Contains(line, `"`+runner+`"`) {
				records = append(records, line)
			}
		}
	}
	if len(records) != 1 {
		return errors.Join(err, fmt.Errorf("runner %s has the records %q", runner, records))
	}
	for _, part := range []string{result, "acme/app", node.Name, "startupSeconds"} {
		if !strings.Contains(records[0], `"`+part+`"`) {
			return fmt.Errorf("%s lacks %q", records[0], part)
		}
	}
	return nil
}

func TestAnExpiringRunnerVersionIsAWarning(t *testing.T) {
	t.Parallel()
	h := env.Test(t, harness.SiteOptions{})
	expires := time.Now().UTC().AddDate(0, 0, 10)
	h.GitHub.DeprecateVersion("2.336.0", expires)
	image := func(tag string) string {
		return `{"spec": {"containers": [{"name": "runner", "image": "runner:` + tag + `"}]}}`
	}
	s := h.ScaleSet("linux")
	s.Spec.ForProvider.Template = rawJSON(image("2.336.0"))
	h.Create(s)
	warning := "GitHub stops accepting runner version 2.336.0 on " + expires.Format(time.DateOnly)
	h.WaitFor(s, harness.True("Ready"), harness.True(v1alpha1.TypeRunnerVersionExpiring).Saying(warning))
	h.Must(harness.Equal([]string{warning + `: replace image "runner:2.336.0" with a newer one`}, s.Status.AtProvider.Warnings))

	// The simulator answers 404 for this one.
	h.Update(s, func() { s.Spec.ForProvider.Template = rawJSON(image("2.337.0")) })
	h.Eventually("the warning to go", func(ctx context.Context) error {
		err := h.Refresh(ctx, s)
		left := string(s.GetCondition(v1alpha1.TypeRunnerVersionExpiring).Reason) + strings.Join(s.Status.AtProvider.Warnings, "")
		return errors.Join(err, harness.Equal("", left), harness.Equal(2, countCalls(h, githubsim.CallGetDeprecation)))
	})
}
