# Health checks for claims and composites, as a patch for a Flux Kustomization. Flux 2.5 or later reads them.
# ScaleSets, RunnerGroups, RunnerClasses and provider configs need none.
#
#   kubectl -n flux-system patch kustomizations.kustomize.toolkit.fluxcd.io NAME --type merge --patch-file cluster/flux/health.yaml
spec:
  wait: true
  healthCheckExprs:
    - apiVersion: platform.gha.crossplane.io/v1alpha1
      kind: RunnerScaleSet
      # Crossplane records the generation in each condition, and not in status.observedGeneration.
      inProgress: &unseen >-
        !status.?conditions.orValue([]).exists(c,
        c.type == 'Ready' && c.?observedGeneration.orValue(0) == metadata.generation)
      failed: >-
        status.reason in
        ['InvalidSpec', 'InvalidTemplate', 'InvalidRunnerClass', 'NotAllowed', 'ScopeChanged', 'ImportMismatch',
        'LabelsNotSupported', 'RolloutFailed']
      current: &ready >-
        ['Ready', 'Synced'].all(t, status.conditions.exists(c, c.type == t && c.status == 'True'))
    # A claim has no `failed`: just after the edit that cures a fault, it still shows that fault.
    - apiVersion: platform.gha.crossplane.io/v1alpha1
      kind: RunnerScaleSetClaim
      inProgress: *unseen
      current: *ready
