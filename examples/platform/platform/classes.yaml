# The sizes on offer. Teams see them with `kubectl get runnerclasses`.
#
# Pin the image to a version to roll out updates yourself. GitHub stops giving jobs to a runner that is too old.
apiVersion: gha.m.crossplane.io/v1alpha1
kind: RunnerClass
metadata:
  name: small
spec:
  description: Half a core and 2 GiB, for linters and scripts. The default.
  podSecurity: Restricted
  template:
    spec:
      containers:
        - name: runner
          image: ghcr.io/actions/actions-runner:latest
          resources:
            requests: {cpu: 0.5, memory: 2Gi}
            limits: {cpu: 2, memory: 2Gi}
---
apiVersion: gha.m.crossplane.io/v1alpha1
kind: RunnerClass
metadata:
  name: medium
spec:
  description: 2 cores and 8 GiB, for most builds and tests
  podSecurity: Restricted
  template:
    spec:
      containers:
        - name: runner
          image: ghcr.io/actions/actions-runner:latest
          resources:
            requests: {cpu: 2, memory: 8Gi}
            limits: {cpu: 4, memory: 8Gi}
---
apiVersion: gha.m.crossplane.io/v1alpha1
kind: RunnerClass
metadata:
  name: large
spec:
  description: 8 cores and 32 GiB on the build nodes. Ask the platform team for access.
  namespaces: [team-data, "team-data-*"]
  podSecurity: Restricted
  template:
    spec:
      nodeSelector: {pool: build}
      tolerations:
        - {key: pool, value: build, effect: NoSchedule}
      containers:
        - name: runner
          image: ghcr.io/actions/actions-runner:latest
          resources:
            requests: {cpu: 8, memory: 32Gi}
            limits: {cpu: 8, memory: 32Gi}
