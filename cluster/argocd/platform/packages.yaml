# The packages, as Argo CD manages them. Put this file, config.yaml and cluster/install.yaml in the
# platform's directory of your repository, and set your registry and version.
# The names are those of docs/install.md, so Argo CD takes over what `crossplane xpkg install` made.
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-gha
  annotations:
    argocd.argoproj.io/sync-wave: "1"
    # Uninstalling has an order: see docs/install.md.
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: registry.example.com/provider-gha:v0.1.0
  revisionHistoryLimit: 1
  runtimeConfigRef:
    name: provider-gha
---
apiVersion: pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: configuration-gha
  annotations:
    argocd.argoproj.io/sync-wave: "2"
    # Deleting it deletes every claim and composite in the cluster.
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: registry.example.com/configuration-gha:v0.1.0
  revisionHistoryLimit: 1
