# Runners in team-a for workflows with `runs-on: team-a-linux`.
# The dedicated listener runs in the provider's namespace, out of the team's reach.
apiVersion: platform.gha.crossplane.io/v1alpha1
kind: RunnerScaleSetClaim
metadata:
  name: team-a-linux
  namespace: team-a
spec:
  minRunners: 1
  maxRunners: 4
  image: ghcr.io/actions/actions-runner:latest
  resources:
    requests: {cpu: 100m, memory: 256Mi}
  listener:
    mode: Dedicated
  writeConnectionSecretToRef:
    name: team-a-linux-connection
