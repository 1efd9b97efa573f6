# The cluster-scoped kind owns children in any namespace: here the runners are in team-a,
# and the listener, with its copy of the credential, is in crossplane-system.
apiVersion: gha.crossplane.io/v1alpha1
kind: ScaleSet
metadata:
  name: shared
spec:
  forProvider:
    runnerNamespace: team-a
    labels: [x64]
    maxRunners: 20
    listener:
      mode: Dedicated
      namespace: crossplane-system
  writeConnectionSecretToRef:
    name: shared-connection
    namespace: team-a
