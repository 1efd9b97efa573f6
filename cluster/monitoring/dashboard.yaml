# The label is the one by which the sidecar of Grafana's Helm chart finds dashboards.
apiVersion: v1
kind: ConfigMap
metadata:
  name: provider-gha-dashboard
  namespace: crossplane-system
  labels:
    grafana_dashboard: "1"
data:
  provider-gha.json: |
    {
      "uid": "provider-gha",
      "title": "GitHub Actions runners",
      "tags": ["provider-gha"],
      "schemaVersion": 39,
      "refresh": "30s",
      "time": {"from": "now-6h", "to": "now"},
      "templating": {
        "list": [
          {"name": "datasource", "label": "Data source", "type": "datasource", "query": "prometheus"},
          {"name": "namespace", "label": "Namespace", "type": "query", "datasource": {"type": "prometheus", "uid": "${datasource}"}, "query": "label_values(gha_scale_set_ready, namespace)", "refresh": 2, "sort": 1, "multi": true, "includeAll": true, "allValue": ".*", "current": {"text": "All", "value": "$__all"}},
          {"name": "scale_set", "label": "Scale set", "type": "query", "datasource": {"type": "prometheus", "uid": "${datasource}"}, "query": "label_values(gha_scale_set_ready{namespace=~\"$namespace\"}, actions_github_com_scale_set_name)", "refresh": 2, "sort": 1, "multi": true, "includeAll": true, "allValue": ".*", "current": {"text": "All", "value": "$__all"}}
        ]
      },
      "panels": [
        {
          "id": 1, "type": "stat", "title": "Scale sets not ready",
          "gridPos": {"x": 0, "y": 0, "w": 6, "h": 4},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "none", "color": {"mode": "fixed", "fixedColor": "text"}}, "overrides": []},
          "targets": [
            {"refId": "A", "legendFormat": "not ready", "expr": "sum(1 - max by (namespace, name) (gha_scale_set_ready{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\"}))"}
          ]
        },
        {
          "id": 2, "type": "stat", "title": "Listeners receiving jobs",
          "gridPos": {"x": 6, "y": 0, "w": 6, "h": 4},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "none", "color": {"mode": "fixed", "fixedColor": "text"}}, "overrides": []},
          "targets": [
            {"refId": "A", "legendFormat": "listeners", "expr": "sum(max by (namespace, name) (gha_controller_running_listeners{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\"}))"}
          ]
        },
        {
          "id": 3, "type": "stat", "title": "Jobs waiting",
          "gridPos": {"x": 12, "y": 0, "w": 6, "h": 4},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "none", "color": {"mode": "fixed", "fixedColor": "text"}}, "overrides": []},
          "targets": [
            {"refId": "A", "legendFormat": "waiting", "expr": "sum(max by (namespace, name) (gha_assigned_jobs{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\"})) - sum(max by (namespace, name) (gha_running_jobs{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\"}))"}
          ]
        },
        {
          "id": 4, "type": "stat", "title": "Jobs running",
          "gridPos": {"x": 18, "y": 0, "w": 6, "h": 4},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "none", "color": {"mode": "fixed", "fixedColor": "text"}}, "overrides": []},
          "targets": [
            {"refId": "A", "legendFormat": "running", "expr": "sum(max by (namespace, name) (gha_running_jobs{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\"}))"}
          ]
        },
        {
          "id": 5, "type": "timeseries", "title": "Assigned jobs",
          "gridPos": {"x": 0, "y": 4, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "none", "min": 0}, "overrides": []},
          "targets": [
            {"refId": "A", "legendFormat": "{{namespace}}/{{actions_github_com_scale_set_name}}", "expr": "max by (namespace, actions_github_com_scale_set_name) (gha_assigned_jobs{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\"})"}
          ]
        },
        {
          "id": 6, "type": "timeseries", "title": "Runners on GitHub",
          "gridPos": {"x": 8, "y": 4, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "none", "min": 0}, "overrides": []},
          "targets": [
            {"refId": "A", "legendFormat": "desired", "expr": "sum(max by (namespace, name) (gha_desired_runners{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\"}))"},
            {"refId": "B", "legendFormat": "registered", "expr": "sum(max by (namespace, name) (gha_registered_runners{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\"}))"},
            {"refId": "C", "legendFormat": "busy", "expr": "sum(max by (namespace, name) (gha_busy_runners{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\"}))"},
            {"refId": "D", "legendFormat": "idle", "expr": "sum(max by (namespace, name) (gha_idle_runners{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\"}))"}
          ]
        },
        {
          "id": 7, "type": "timeseries", "title": "Runner pods",
          "gridPos": {"x": 16, "y": 4, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "none", "min": 0}, "overrides": []},
          "targets": [
            {"refId": "A", "legendFormat": "starting", "expr": "sum(max by (namespace, name) (gha_controller_pending_ephemeral_runners{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\"}))"},
            {"refId": "B", "legendFormat": "running", "expr": "sum(max by (namespace, name) (gha_controller_running_ephemeral_runners{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\"}))"},
            {"refId": "C", "legendFormat": "failed in a row", "expr": "sum(max by (namespace, name) (gha_controller_failed_ephemeral_runners{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\"}))"}
          ]
        },
        {
          "id": 8, "type": "timeseries", "title": "Time spent full",
          "description": "GitHub assigns no job to a full set, and does not say how long jobs wait for that.",
          "gridPos": {"x": 0, "y": 12, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "percentunit", "min": 0, "max": 1}, "overrides": []},
          "targets": [
            {"refId": "A", "legendFormat": "{{namespace}}/{{name}}", "expr": "avg_over_time((max by (namespace, name) (gha_assigned_jobs{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\"}) >= bool (max by (namespace, name) (gha_max_runners) > 0))[$__rate_interval:15s])"}
          ]
        },
        {
          "id": 9, "type": "timeseries", "title": "Start-up time",
          "gridPos": {"x": 8, "y": 12, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "s", "min": 0}, "overrides": []},
          "targets": [
            {"refId": "A", "legendFormat": "median", "expr": "histogram_quantile(0.5, sum by (le) (rate(gha_job_startup_duration_seconds_bucket{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\"}[$__rate_interval])))"},
            {"refId": "B", "legendFormat": "95th percentile", "expr": "histogram_quantile(0.95, sum by (le) (rate(gha_job_startup_duration_seconds_bucket{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\"}[$__rate_interval])))"}
          ]
        },
        {
          "id": 10, "type": "timeseries", "title": "Execution time",
          "gridPos": {"x": 16, "y": 12, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "s", "min": 0}, "overrides": []},
          "targets": [
            {"refId": "A", "legendFormat": "median", "expr": "histogram_quantile(0.5, sum by (le) (rate(gha_job_execution_duration_seconds_bucket{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\"}[$__rate_interval])))"},
            {"refId": "B", "legendFormat": "95th percentile", "expr": "histogram_quantile(0.95, sum by (le) (rate(gha_job_execution_duration_seconds_bucket{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\"}[$__rate_interval])))"}
          ]
        },
        {
          "id": 11, "type": "timeseries", "title": "Jobs started a minute, top ten repositories",
          "gridPos": {"x": 0, "y": 20, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "none", "min": 0}, "overrides": []},
          "targets": [
            {"refId": "A", "legendFormat": "{{organization}}/{{repository}}", "expr": "topk(10, 60 * sum by (organization, repository) (rate(gha_started_jobs_total{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\"}[$__rate_interval])))"}
          ]
        },
        {
          "id": 12, "type": "timeseries", "title": "Jobs ended a minute",
          "gridPos": {"x": 8, "y": 20, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "none", "min": 0}, "overrides": []},
          "targets": [
            {"refId": "A", "legendFormat": "{{job_result}}", "expr": "60 * sum by (job_result) (rate(gha_completed_jobs_total{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\"}[$__rate_interval]))"}
          ]
        },
        {
          "id": 13, "type": "timeseries", "title": "Share of maxRunners in use",
          "gridPos": {"x": 16, "y": 20, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "percentunit", "min": 0}, "overrides": []},
          "targets": [
            {"refId": "A", "legendFormat": "{{namespace}}/{{actions_github_com_scale_set_name}}", "expr": "max by (namespace, actions_github_com_scale_set_name) (gha_busy_runners{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\"}) / (max by (namespace, actions_github_com_scale_set_name) (gha_max_runners{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\"}) > 0)"}
          ]
        },
        {
          "id": 14, "type": "timeseries", "title": "Readiness",
          "gridPos": {"x": 0, "y": 28, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "none", "min": 0}, "overrides": []},
          "targets": [
            {"refId": "A", "legendFormat": "{{namespace}}/{{actions_github_com_scale_set_name}}: {{reason}}", "expr": "max by (namespace, actions_github_com_scale_set_name, reason) (gha_scale_set_ready{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\"})"}
          ]
        },
        {
          "id": 15, "type": "timeseries", "title": "Provider: reconcile errors",
          "gridPos": {"x": 8, "y": 28, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "ops", "min": 0}, "overrides": []},
          "targets": [
            {"refId": "A", "legendFormat": "{{controller}}", "expr": "sum by (controller) (rate(controller_runtime_reconcile_errors_total{job=\"provider-gha\"}[$__rate_interval]))"}
          ]
        },
        {
          "id": 16, "type": "timeseries", "title": "Provider: work queues",
          "gridPos": {"x": 16, "y": 28, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "none", "min": 0}, "overrides": []},
          "targets": [
            {"refId": "A", "legendFormat": "{{controller}}", "expr": "sum by (controller) (workqueue_depth{job=\"provider-gha\"})"}
          ]
        },
        {
          "id": 17, "type": "timeseries", "title": "Jobs lost in the last hour",
          "gridPos": {"x": 0, "y": 36, "w": 12, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "none", "min": 0}, "overrides": []},
          "targets": [
            {"refId": "A", "legendFormat": "{{cause}}", "expr": "sum by (cause) (increase(gha_lost_jobs_total{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\"}[1h]))"}
          ]
        },
        {
          "id": 18, "type": "timeseries", "title": "Requested cores",
          "gridPos": {"x": 12, "y": 36, "w": 12, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "none", "min": 0}, "overrides": []},
          "targets": [
            {"refId": "A", "legendFormat": "{{namespace}}: {{state}}", "expr": "sum by (namespace, state) (rate(gha_requested_cpu_core_seconds_total{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\"}[$__rate_interval]))"}
          ]
        },
        {
          "id": 19, "type": "table", "title": "Showback: requested by jobs",
          "gridPos": {"x": 0, "y": 44, "w": 14, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "none", "decimals": 1}, "overrides": []},
          "transformations": [{"id": "merge", "options": {}}, {"id": "organize", "options": {"excludeByName": {"Time": true}, "renameByName": {"actions_github_com_scale_set_name": "scale set", "Value #A": "Core hours", "Value #B": "GiB hours", "Value #C": "GPU hours"}}}],
          "targets": [
            {"refId": "A", "format": "table", "instant": true, "expr": "sum by (namespace, actions_github_com_scale_set_name, repository) (increase(gha_requested_cpu_core_seconds_total{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\", state=\"busy\"}[$__range])) / 3600"},
            {"refId": "B", "format": "table", "instant": true, "expr": "sum by (namespace, actions_github_com_scale_set_name, repository) (increase(gha_requested_memory_byte_seconds_total{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\", state=\"busy\"}[$__range])) / 3600 / 2^30"},
            {"refId": "C", "format": "table", "instant": true, "expr": "sum by (namespace, actions_github_com_scale_set_name, repository) (increase(gha_requested_gpu_seconds_total{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\", state=\"busy\"}[$__range])) / 3600"}
          ]
        },
        {
          "id": 20, "type": "table", "title": "Showback: requested while idle",
          "gridPos": {"x": 14, "y": 44, "w": 10, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "none", "decimals": 1}, "overrides": []},
          "transformations": [{"id": "merge", "options": {}}, {"id": "organize", "options": {"excludeByName": {"Time": true}, "renameByName": {"actions_github_com_scale_set_name": "scale set", "Value #A": "Core hours", "Value #B": "GiB hours", "Value #C": "GPU hours"}}}],
          "targets": [
            {"refId": "A", "format": "table", "instant": true, "expr": "sum by (namespace, actions_github_com_scale_set_name) (increase(gha_requested_cpu_core_seconds_total{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\", state=\"idle\"}[$__range])) / 3600"},
            {"refId": "B", "format": "table", "instant": true, "expr": "sum by (namespace, actions_github_com_scale_set_name) (increase(gha_requested_memory_byte_seconds_total{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\", state=\"idle\"}[$__range])) / 3600 / 2^30"},
            {"refId": "C", "format": "table", "instant": true, "expr": "sum by (namespace, actions_github_com_scale_set_name) (increase(gha_requested_gpu_seconds_total{namespace=~\"$namespace\", actions_github_com_scale_set_name=~\"$scale_set\", state=\"idle\"}[$__range])) / 3600"}
          ]
        }
      ]
    }
