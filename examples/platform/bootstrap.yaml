# Apply this file once, by hand. Argo CD takes everything else from Git.
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: runners
  namespace: argocd
spec:
  description: What the platform team owns
  sourceRepos: ["https://git.example.com/runners.git"]
  destinations:
    - {server: "https://kubernetes.default.svc", namespace: argocd}
    - {server: "https://kubernetes.default.svc", namespace: "team-*"}
  clusterResourceWhitelist:
    - {group: "", kind: Namespace}
    - {group: gha.m.crossplane.io, kind: ClusterProviderConfig}
    - {group: gha.m.crossplane.io, kind: RunnerClass}
    - {group: rbac.authorization.k8s.io, kind: ClusterRole}
    - {group: rbac.authorization.k8s.io, kind: ClusterRoleBinding}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: runners
  namespace: argocd
  # No finalizer: deleting this Application leaves every team's runners in place.
spec:
  project: runners
  source: {repoURL: "https://git.example.com/runners.git", targetRevision: main, path: platform}
  destination: {server: "https://kubernetes.default.svc", namespace: argocd}
  syncPolicy:
    automated: {prune: true, selfHeal: true}
