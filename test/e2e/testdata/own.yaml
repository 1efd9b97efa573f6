# A composite whose dedicated listener shares its namespace, which takes the team's own config.
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ProviderConfig
metadata:
  name: own
  namespace: team-a
spec:
  url: ${GITHUB_URL}
  credentials:
    source: Secret
    secretRef: {name: github}
  caBundle:
    secretKeyRef: {name: github, key: ca.crt}
---
apiVersion: platform.gha.crossplane.io/v1alpha1
kind: RunnerScaleSet
metadata:
  name: team-a-own
  namespace: team-a
spec:
  providerConfigRef: {kind: ProviderConfig, name: own}
  maxRunners: 2
  image: ghcr.io/actions/actions-runner:latest
  listener:
    mode: Dedicated
