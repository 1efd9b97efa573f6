# One Application for the platform and one for a team. Set repoURL, and apply projects.yaml first.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: platform
  namespace: argocd
  # No finalizer: deleting this Application leaves the provider, and its rights, in place.
spec:
  project: platform
  source: {repoURL: "https://git.example.com/fleet.git", targetRevision: main, path: platform}
  destination: {server: "https://kubernetes.default.svc", namespace: crossplane-system}
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    # In a new cluster the provider config cannot be applied until the provider has been pulled.
    retry: {limit: 20, backoff: {duration: 5s, factor: 2, maxDuration: 30s}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: team-a
  namespace: argocd
  # Deleting this Application deletes its scale sets, once their jobs have ended.
  finalizers: [resources-finalizer.argocd.argoproj.io]
spec:
  project: team-a-full-tree
  source: {repoURL: "https://git.example.com/fleet.git", targetRevision: main, path: team-a}
  destination: {server: "https://kubernetes.default.svc", namespace: team-a}
  syncPolicy:
    automated: {prune: true, selfHeal: true}
