# A group for two repositories, and a scale set in it. Apply or delete them together, in any order.
# The ClusterProviderConfig is in config.yaml.
apiVersion: gha.m.crossplane.io/v1alpha1
kind: RunnerGroup
metadata:
  name: team-a-deploy
  namespace: team-a
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: groups}
  forProvider:
    visibility: selected
    selectedRepositoryIds: [1296269, 1296270]
    restrictedToWorkflows: true
    selectedWorkflows:
      - acme/web/.github/workflows/deploy.yaml@refs/heads/main
---
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ScaleSet
metadata:
  name: team-a-deploy
  namespace: team-a
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: groups}
  forProvider:
    runnerGroupRef:
      name: team-a-deploy
      # Move the scale set if this reference is changed.
      policy: {resolve: Always}
