# For the Prometheus Operator. Add the labels that your Prometheus selects PodMonitors by.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: provider-gha
  namespace: crossplane-system
spec:
  # cluster/install.yaml gives the provider's pod this label.
  selector:
    matchLabels:
      app.kubernetes.io/name: provider-gha
  podMetricsEndpoints:
    - port: metrics
      # A series' namespace is its runners', not that of the pod which serves it.
      honorLabels: true
      relabelings:
        - {action: replace, targetLabel: job, replacement: provider-gha}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: provider-gha-listeners
  namespace: crossplane-system
spec:
  namespaceSelector:
    any: true
  selector:
    matchExpressions:
      - {key: gha.crossplane.io/listener, operator: Exists}
  podMetricsEndpoints:
    - port: metrics
      honorLabels: true
      relabelings:
        - {action: replace, targetLabel: job, replacement: provider-gha-listeners}
