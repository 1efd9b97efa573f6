# Installs the chart in tenant/ once for each folder in teams/.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: teams
  namespace: argocd
  annotations:
    # Deleting it would delete every team's runners.
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - git:
        repoURL: https://git.example.com/runners.git
        revision: main
        # The folder names the namespace, so the prefix keeps a team out of one such as kube-system.
        directories: [{path: "teams/team-*"}]
  template:
    metadata:
      name: "tenant-{{ .path.basename }}"
    spec:
      project: runners
      source:
        repoURL: https://git.example.com/runners.git
        targetRevision: main
        path: tenant
        helm:
          releaseName: tenant
          parameters:
            - {name: team, value: "{{ .path.basename }}", forceString: true}
          valueFiles: ["overrides/{{ .path.basename }}.yaml"]
          ignoreMissingValueFiles: true
      destination: {server: "https://kubernetes.default.svc", namespace: "{{ .path.basename }}"}
      syncPolicy:
        automated: {prune: true, selfHeal: true}
