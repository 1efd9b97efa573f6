# The sets of TestFaults.
apiVersion: platform.gha.crossplane.io/v1alpha1
kind: RunnerScaleSetClaim
metadata: {name: spare, namespace: team-a}
spec:
  minRunners: 1
  maxRunners: 3
  image: ghcr.io/actions/actions-runner:latest
  listener: {mode: Dedicated}
---
apiVersion: platform.gha.crossplane.io/v1alpha1
kind: RunnerScaleSet
metadata: {name: zero, namespace: team-a}
spec:
  maxRunners: 3
  image: ghcr.io/actions/actions-runner:latest
---
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ScaleSet
metadata: {name: fragile, namespace: team-a}
spec:
  forProvider:
    maxRunners: 3
    # The limit leaves room for a second re-run, which must not come.
    rerunLostJobs: {maxAttempts: 3}
    disruptionProtection: false
    template:
      metadata:
        labels: {example.com/set: fragile}
      spec:
        containers:
          - name: runner
            image: ghcr.io/actions/actions-runner:latest
            resources:
              limits: {memory: 128Mi}
            volumeMounts:
              - {name: scratch, mountPath: /scratch}
        volumes:
          - name: scratch
            emptyDir: {sizeLimit: 1Mi}
