# A team's own GitHub App. A namespaced ScaleSet or composite needs this kind for a dedicated listener.
apiVersion: v1
kind: Secret
metadata:
  name: github-app
  namespace: team-a
stringData:
  github_app_id: "123456"
  github_app_installation_id: "7890123"
  github_app_private_key: REPLACE_WITH_THE_PEM_KEY
---
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ProviderConfig
metadata:
  name: team-a
  namespace: team-a
spec:
  url: https://github.com/acme/web
  credentials:
    source: Secret
    secretRef: {name: github-app}
