# The credential's Secret stays out of Git.
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata:
  name: default
  annotations:
    # In a new cluster this kind exists only once the provider is installed.
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  url: https://github.com/acme
  credentials:
    source: Secret
    secretRef: {namespace: crossplane-system, name: github}
