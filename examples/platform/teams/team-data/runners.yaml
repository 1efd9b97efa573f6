# For `runs-on: team-data`
apiVersion: platform.gha.crossplane.io/v1alpha1
kind: RunnerScaleSetClaim
metadata:
  name: team-data
spec:
  runnerClassName: large
  maxRunners: 10
