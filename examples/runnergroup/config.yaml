# A shared config serves RunnerGroups only if it says so. It uses the Secret of ../provider/cluster-config.yaml.
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata:
  name: groups
spec:
  url: https://github.com/acme
  credentials:
    source: Secret
    secretRef: {namespace: crossplane-system, name: github}
  allowRunnerGroupManagement: true
  limits:
    # Without these, a team could take over any group of the organisation, or join it.
    forbidAdoption: true
    runnerGroups: [team-a-deploy, GPU runners]
