# The credential that all teams share, and the most that one of them may ask for. The Secret stays out of Git.
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata:
  name: default
spec:
  url: https://github.com/acme
  credentials:
    source: Secret
    secretRef: {namespace: crossplane-system, name: github}
  defaultRunnerClassName: small
  limits:
    namespaces: ["team-*"]
    # No team can take another's runs-on name, and with it that team's jobs.
    requireNamespacePrefix: true
    runnerGroups: [Default]
    runnerClasses: [small, medium, large]
    # DinD is privileged, and the Kubernetes modes let a job create pods and read the namespace's Secrets.
    containerModes: [None]
    # What a team may name in place of its class's image
    images: ["ghcr.io/acme/*"]
    # These two bind each set. The quota in tenant/values.yaml binds all sets of a team together.
    maxRunners: 20
    maxResources: {cpu: 8, memory: 32Gi}
    registrationSharePercent: 25
