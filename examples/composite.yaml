# Runners in team-a for workflows with `runs-on: team-a-small`, started only when there are jobs.
# The listener is embedded in the provider, so there is no pod at all while idle.
apiVersion: platform.gha.crossplane.io/v1alpha1
kind: RunnerScaleSet
metadata:
  name: team-a-small
  namespace: team-a
spec:
  maxRunners: 4
  image: ghcr.io/actions/actions-runner:latest
  env:
    - {name: TZ, value: Europe/Berlin}
  listener:
    mode: Embedded
  writeConnectionSecretToRef:
    name: team-a-small-connection
