# An admin's group for every private repository, and a cluster-scoped scale set that selects it by label.
# The ClusterProviderConfig is in config.yaml.
apiVersion: gha.crossplane.io/v1alpha1
kind: RunnerGroup
metadata:
  name: gpu
  labels: {hardware: gpu}
spec:
  providerConfigRef: {name: groups}
  forProvider:
    name: GPU runners
    visibility: all
---
apiVersion: gha.crossplane.io/v1alpha1
kind: ScaleSet
metadata:
  name: gpu
spec:
  providerConfigRef: {name: groups}
  forProvider:
    runnerNamespace: team-a
    runnerGroupSelector:
      matchLabels: {hardware: gpu}
