# A release's application.yaml is this file with its registry and version.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: provider-gha
  namespace: argocd
  # No finalizer: deleting this Application leaves the provider, and its rights, in place.
spec:
  project: default
  # This artifact holds install.yaml. Argo CD reads OCI sources from version 3.1.
  source:
    repoURL: oci://registry.example.com/acme/install-gha
    targetRevision: v0.1.0
    path: .
  destination: {server: "https://kubernetes.default.svc", namespace: crossplane-system}
  syncPolicy:
    automated: {prune: true, selfHeal: true}
