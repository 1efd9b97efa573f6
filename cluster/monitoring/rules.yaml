# For the Prometheus Operator. Add the labels that your Prometheus selects rules by.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: provider-gha
  namespace: crossplane-system
spec:
  groups:
    - name: provider-gha
      rules:
        - alert: GHAProviderDown
          expr: absent(up{job="provider-gha"} == 1)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No replica of provider-gha answers, so no runner starts.
        - alert: GHAReconcileErrors
          expr: sum by (controller) (rate(controller_runtime_reconcile_errors_total{job="provider-gha"}[10m])) > 0.1
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: The controller {{ $labels.controller }} keeps failing. See the provider's log.
        # The reason is left out of the result, since a fault that changes its reason is still one fault.
        - alert: GHAScaleSetNotReady
          expr: max by (namespace, name) (gha_scale_set_ready{reason!~"Paused|ReconcilePaused|Draining|Deleting|ObserveOnly"}) == 0
          for: 10m
          labels: {severity: critical}
          annotations:
            summary: "{{ $labels.namespace }}/{{ $labels.name }} cannot run jobs. `kubectl get gha -A -o wide` says why."
        - alert: GHARunnersFailing
          expr: max by (namespace, name) (gha_controller_failed_ephemeral_runners) >= 3
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: Runners of {{ $labels.namespace }}/{{ $labels.name }} fail before they take a job. See the RunnerSet's status.lastFailure.
        - alert: GHARunnerVersionExpiring
          expr: min by (namespace, name, version) (gha_runner_version_days_left) < 14
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: Runner {{ $labels.version }} of {{ $labels.namespace }}/{{ $labels.name }} has under 14 days left on GitHub. Use a newer image.
        # Jobs wait, there is room for more runners, and yet no job starts.
        - alert: GHAJobsStuck
          expr: |
            max by (namespace, name) (gha_assigned_jobs) > max by (namespace, name) (gha_running_jobs)
            and max by (namespace, name) (gha_running_jobs) < max by (namespace, name) (gha_max_runners)
            unless sum by (namespace, name) (increase(gha_started_jobs_total[5m])) > 0
          for: 15m
          labels: {severity: critical}
          annotations:
            summary: Jobs wait for {{ $labels.namespace }}/{{ $labels.name }}, and none starts. See its runner pods.
        - alert: GHAScaleSetFull
          expr: max by (namespace, name) (gha_busy_runners) >= (max by (namespace, name) (gha_max_runners) > 0)
          for: 30m
          labels: {severity: info}
          annotations:
            summary: All runners that {{ $labels.namespace }}/{{ $labels.name }} may have are busy. Consider a higher maxRunners.
        # GitHub hides the wait before it assigns a job, and assigns none to a full set. So the time spent full stands in
        # for that wait. It also restarts an assignment after five minutes, so a threshold that high would never be met.
        - alert: GHASlowQueue
          expr: |
            histogram_quantile(0.95, sum by (namespace, name, le) (rate(gha_job_startup_duration_seconds_bucket[15m]))) > 180
            or avg_over_time((
              max by (namespace, name) (gha_assigned_jobs) >= bool (max by (namespace, name) (gha_max_runners) > 0)
            )[15m:1m]) > 0.8
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: Jobs wait for {{ $labels.namespace }}/{{ $labels.name }}, whose runners are slow to start or nearly always all taken.
