# A claim with the class of examples/runnerclass/warm.yaml, and a volume that is small enough to fill.
apiVersion: platform.gha.crossplane.io/v1alpha1
kind: RunnerScaleSetClaim
metadata:
  name: cached
  namespace: team-a
spec:
  runnerClassName: warm
  minRunners: 1
  maxRunners: 3
  image: ghcr.io/acme/go-runner:1
  cache:
    size: 400Mi
    storageClassName: stand-in
    trustedRepositories: [acme/app]
