# A shared credential for teams that do not trust each other. It uses the Secret of cluster-config.yaml.
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata:
  name: teams
spec:
  url: https://github.com/acme
  credentials:
    source: Secret
    secretRef: {namespace: crossplane-system, name: github}
  limits:
    namespaces: ["team-*"]
    runnerGroups: [Default]
    # DinD is privileged, and the Kubernetes modes let a job create pods and read the namespace's Secrets.
    containerModes: [None]
    forbidAdoption: true
    requireNamespacePrefix: true
