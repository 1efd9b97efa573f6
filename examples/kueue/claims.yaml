# Each team's runners join the LocalQueue in its namespace. They keep no idle runner, which would hold what it borrowed.
apiVersion: platform.gha.crossplane.io/v1alpha1
kind: RunnerScaleSetClaim
metadata:
  name: team-a-linux
  namespace: team-a
spec:
  maxRunners: 20
  resources:
    requests: {cpu: "1", memory: 4Gi}
  resourceMeta:
    runnerPod:
      labels: {kueue.x-k8s.io/queue-name: runners}
---
apiVersion: platform.gha.crossplane.io/v1alpha1
kind: RunnerScaleSetClaim
metadata:
  name: team-b-linux
  namespace: team-b
spec:
  maxRunners: 20
  resources:
    requests: {cpu: "1", memory: 4Gi}
  resourceMeta:
    runnerPod:
      labels: {kueue.x-k8s.io/queue-name: runners}
