# Argo CD applies the team's folder with its own rights, so this project is what confines that folder.
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: {{ .Values.team }}
  namespace: argocd
spec:
  sourceRepos: [{{ quote .Values.repoURL }}]
  destinations:
    - server: https://kubernetes.default.svc
      namespace: {{ .Values.team }}
  # With no clusterResourceWhitelist, no cluster-scoped kind is allowed.
  namespaceResourceWhitelist:
    - {group: platform.gha.crossplane.io, kind: RunnerScaleSet}
    - {group: platform.gha.crossplane.io, kind: RunnerScaleSetClaim}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: {{ .Values.team }}
  namespace: argocd
  annotations:
    # It is made last and deleted first, so no runner is ever without the quota and the network policy.
    argocd.argoproj.io/sync-wave: "1"
  # Deleting it deletes the team's scale sets, once their jobs have ended.
  finalizers: [resources-finalizer.argocd.argoproj.io]
spec:
  project: {{ .Values.team }}
  source:
    repoURL: {{ quote .Values.repoURL }}
    targetRevision: main
    path: teams/{{ .Values.team }}
    directory: {recurse: true}
  destination:
    server: https://kubernetes.default.svc
    namespace: {{ .Values.team }}
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    # Argo CD neither takes a new commit nor deletes the Application while it retries, by default for five minutes.
    retry: {limit: 4, backoff: {duration: 5s, factor: 1}}
