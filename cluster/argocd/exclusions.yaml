# An entry for resource.exclusions in argocd-cm, needed only with label tracking under a custom key.
# Crossplane copies that label from a claim to its composite, which Argo CD would then prune.
- apiGroups: [platform.gha.crossplane.io]
  kinds: [XRunnerScaleSet]
