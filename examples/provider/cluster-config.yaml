# One credential for every team. Resources use the config named default unless they name another.
apiVersion: v1
kind: Secret
metadata:
  name: github
  namespace: crossplane-system
stringData:
  github_token: REPLACE_WITH_A_TOKEN
---
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata:
  name: default
spec:
  url: https://github.com/acme
  credentials:
    source: Secret
    secretRef: {namespace: crossplane-system, name: github}
