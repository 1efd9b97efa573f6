# The three packages. A release's install.yaml is cluster/install.yaml followed by this file.
# To keep them in Git, put both and config.yaml in the platform's directory, and set your registry and version.
#
# Each name must be the package's path in its registry, with hyphens for slashes. `crossplane xpkg install`
# gives that name, so Argo CD takes over what it made. Under any other, an upgrade installs a second provider.
#
# No sync waves: Argo CD rates a Provider that is starting Degraded, and would fail the sync at that wave.
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: acme-provider-gha
  labels: {app.kubernetes.io/part-of: provider-gha}
  annotations:
    # Uninstalling has an order: see docs/install.md.
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: registry.example.com/acme/provider-gha:v0.1.0
  revisionHistoryLimit: 1
  runtimeConfigRef:
    name: provider-gha
---
# The Configuration needs the Function of its own version, and Crossplane does not upgrade a dependency.
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: acme-function-gha
  labels: {app.kubernetes.io/part-of: provider-gha}
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: registry.example.com/acme/function-gha:v0.1.0
  revisionHistoryLimit: 1
  runtimeConfigRef:
    name: function-gha
---
apiVersion: pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: acme-configuration-gha
  labels: {app.kubernetes.io/part-of: provider-gha}
  annotations:
    # Deleting it deletes every claim and composite in the cluster.
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: registry.example.com/acme/configuration-gha:v0.1.0
  revisionHistoryLimit: 1
