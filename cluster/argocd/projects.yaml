# Argo CD shows a resource only if the project may also deploy it. Set sourceRepos.
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: platform
  namespace: argocd
spec:
  sourceRepos: ["https://git.example.com/fleet.git"]
  destinations:
    - {server: "https://kubernetes.default.svc", namespace: crossplane-system}
  clusterResourceWhitelist:
    - {group: pkg.crossplane.io, kind: "*"}
    - {group: gha.m.crossplane.io, kind: ClusterProviderConfig}
    - {group: gha.m.crossplane.io, kind: RunnerClass}
    - {group: rbac.authorization.k8s.io, kind: "*"}
---
# For a repository that the team controls. A RunnerScaleSet shows its whole tree; a claim shows only itself.
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: team-a
  namespace: argocd
spec:
  sourceRepos: ["https://git.example.com/fleet.git"]
  destinations:
    - {server: "https://kubernetes.default.svc", namespace: team-a}
---
# Shows a claim's whole tree. Only for a repository that the cluster's admins control:
# whoever commits there can deploy to crossplane-system, where the shared credential is.
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: team-a-full-tree
  namespace: argocd
spec:
  sourceRepos: ["https://git.example.com/fleet.git"]
  destinations:
    - {server: "https://kubernetes.default.svc", namespace: team-a}
    - {server: "https://kubernetes.default.svc", namespace: crossplane-system}
  clusterResourceWhitelist:
    - {group: platform.gha.crossplane.io, kind: XRunnerScaleSet}
    - {group: gha.crossplane.io, kind: ScaleSet}
