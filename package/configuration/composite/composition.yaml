apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: runnerscalesets.platform.gha.crossplane.io
spec:
  compositeTypeRef:
    apiVersion: platform.gha.crossplane.io/v1alpha1
    kind: RunnerScaleSet
  mode: Pipeline
  pipeline:
    - step: scale-set
      functionRef:
        name: crossplane-contrib-function-patch-and-transform
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: scale-set
            base:
              apiVersion: gha.m.crossplane.io/v1alpha1
              kind: ScaleSet
              metadata:
                annotations:
                  argocd.argoproj.io/ignore-resource-updates: "true"
              spec:
                providerConfigRef: {kind: ClusterProviderConfig, name: default}
                forProvider:
                  template:
                    spec:
                      containers: [{name: runner}]
            patches:
              # Children are named after the ScaleSet. With a name that Crossplane makes up, a composite that is
              # created again would get another service account, which no cloud role trusts.
              - fromFieldPath: metadata.name
                toFieldPath: metadata.name
                transforms:
                  - {type: string, string: {type: Format, fmt: "%s.composite"}}
              # The default name on GitHub; spec.name overrides it below.
              - {fromFieldPath: metadata.name, toFieldPath: spec.forProvider.name}
              - {fromFieldPath: spec.providerConfigRef.kind, toFieldPath: spec.providerConfigRef.kind}
              - fromFieldPath: metadata.uid
                toFieldPath: spec.writeConnectionSecretToRef.name
                transforms:
                  - {type: string, string: {type: Format, fmt: "%s-scale-set"}}
              - {fromFieldPath: spec.providerConfigRef.name, toFieldPath: spec.providerConfigRef.name}

              - {fromFieldPath: spec.name, toFieldPath: spec.forProvider.name}
              - {fromFieldPath: spec.url, toFieldPath: spec.forProvider.url}
              - {fromFieldPath: spec.labels, toFieldPath: spec.forProvider.labels}
              - {fromFieldPath: spec.runnerGroup, toFieldPath: spec.forProvider.runnerGroup}
              - {fromFieldPath: spec.minRunners, toFieldPath: spec.forProvider.minRunners}
              - {fromFieldPath: spec.maxRunners, toFieldPath: spec.forProvider.maxRunners}
              - {fromFieldPath: spec.spareRunnersPercent, toFieldPath: spec.forProvider.spareRunnersPercent}
              - {fromFieldPath: spec.schedules, toFieldPath: spec.forProvider.schedules}
              - {fromFieldPath: spec.maxIdleAge, toFieldPath: spec.forProvider.maxIdleAge}
              - {fromFieldPath: spec.startupTimeout, toFieldPath: spec.forProvider.startupTimeout}
              - {fromFieldPath: spec.drainTimeout, toFieldPath: spec.forProvider.drainTimeout}
              - {fromFieldPath: spec.disruptionProtection, toFieldPath: spec.forProvider.disruptionProtection}
              - {fromFieldPath: spec.listener.mode, toFieldPath: spec.forProvider.listener.mode}
              - {fromFieldPath: spec.listener.metrics, toFieldPath: spec.forProvider.listener.metrics}
              - {fromFieldPath: spec.resourceMeta.runnerSet, toFieldPath: spec.forProvider.resourceMeta.runnerSet}
              - {fromFieldPath: spec.resourceMeta.runnerSecret, toFieldPath: spec.forProvider.resourceMeta.runnerSecret}
              - {fromFieldPath: spec.resourceMeta.runnerServiceAccount, toFieldPath: spec.forProvider.resourceMeta.runnerServiceAccount}
              - {fromFieldPath: spec.resourceMeta.runnerRole, toFieldPath: spec.forProvider.resourceMeta.runnerRole}
              - {fromFieldPath: spec.resourceMeta.runnerRoleBinding, toFieldPath: spec.forProvider.resourceMeta.runnerRoleBinding}
              - {fromFieldPath: spec.resourceMeta.runnerPod, toFieldPath: spec.forProvider.template.metadata}
              - {fromFieldPath: spec.containerMode.type, toFieldPath: spec.forProvider.containerMode.type}
              - {fromFieldPath: spec.containerMode.dind, toFieldPath: spec.forProvider.containerMode.dind}
              - {fromFieldPath: spec.containerMode.workVolume.size, toFieldPath: spec.forProvider.containerMode.workVolumeClaim.resources.requests.storage}
              - {fromFieldPath: spec.containerMode.workVolume.storageClassName, toFieldPath: spec.forProvider.containerMode.workVolumeClaim.storageClassName}
              # A constant that is set only when there is a work volume.
              - fromFieldPath: spec.containerMode.workVolume.size
                toFieldPath: spec.forProvider.containerMode.workVolumeClaim.accessModes
                transforms:
                  - type: match
                    match:
                      patterns: [{type: regexp, regexp: ".", result: [ReadWriteOnce]}]
              - {fromFieldPath: spec.image, toFieldPath: "spec.forProvider.template.spec.containers[0].image"}
              - {fromFieldPath: spec.resources, toFieldPath: "spec.forProvider.template.spec.containers[0].resources"}
              - {fromFieldPath: spec.env, toFieldPath: "spec.forProvider.template.spec.containers[0].env"}
              - {fromFieldPath: spec.serviceAccountName, toFieldPath: spec.forProvider.template.spec.serviceAccountName}
              - {fromFieldPath: spec.imagePullSecrets, toFieldPath: spec.forProvider.template.spec.imagePullSecrets}
              # A dedicated listener shares the runners' namespace, where the provider's own pull Secret is not.
              - {fromFieldPath: spec.imagePullSecrets, toFieldPath: spec.forProvider.listener.template.spec.imagePullSecrets}
              - {fromFieldPath: spec.nodeSelector, toFieldPath: spec.forProvider.template.spec.nodeSelector}
              - {fromFieldPath: spec.tolerations, toFieldPath: spec.forProvider.template.spec.tolerations}
              - {fromFieldPath: spec.topologySpreadConstraints, toFieldPath: spec.forProvider.template.spec.topologySpreadConstraints}
              - {fromFieldPath: spec.nodeAffinity, toFieldPath: spec.forProvider.template.spec.affinity.nodeAffinity}

              - {type: ToCompositeFieldPath, fromFieldPath: status.atProvider.reason, toFieldPath: status.reason}
              - {type: ToCompositeFieldPath, fromFieldPath: status.atProvider.message, toFieldPath: status.message}
              - {type: ToCompositeFieldPath, fromFieldPath: status.atProvider.id, toFieldPath: status.scaleSetId}
              - {type: ToCompositeFieldPath, fromFieldPath: status.atProvider.name, toFieldPath: status.runsOn}
              - {type: ToCompositeFieldPath, fromFieldPath: status.atProvider.labels, toFieldPath: status.labels}
              - {type: ToCompositeFieldPath, fromFieldPath: status.atProvider.url, toFieldPath: status.url}
              - {type: ToCompositeFieldPath, fromFieldPath: status.atProvider.runnerGroup, toFieldPath: status.runnerGroup}
              - {type: ToCompositeFieldPath, fromFieldPath: metadata.name, toFieldPath: status.scaleSetName}
            # The default check ignores Synced, so a change that GitHub refused would look fine.
            readinessChecks:
              - {type: MatchCondition, matchCondition: {type: Ready, status: "True"}}
              - {type: MatchCondition, matchCondition: {type: Synced, status: "True"}}
            connectionDetails:
              - {name: scaleSetId, type: FromConnectionSecretKey, fromConnectionSecretKey: scaleSetId}
              - {name: runsOn, type: FromConnectionSecretKey, fromConnectionSecretKey: runsOn}
              - {name: labels, type: FromConnectionSecretKey, fromConnectionSecretKey: labels}
              - {name: url, type: FromConnectionSecretKey, fromConnectionSecretKey: url}
              - {name: runnerGroup, type: FromConnectionSecretKey, fromConnectionSecretKey: runnerGroup}
              - {name: runnerSet, type: FromConnectionSecretKey, fromConnectionSecretKey: runnerSet}
              - {name: runnerNamespace, type: FromConnectionSecretKey, fromConnectionSecretKey: runnerNamespace}
              - {name: runnerServiceAccount, type: FromConnectionSecretKey, fromConnectionSecretKey: runnerServiceAccount}
              - {name: runnerRole, type: FromConnectionSecretKey, fromConnectionSecretKey: runnerRole}
              - {name: listener, type: FromConnectionSecretKey, fromConnectionSecretKey: listener}
              - {name: listenerNamespace, type: FromConnectionSecretKey, fromConnectionSecretKey: listenerNamespace}
              - {name: listenerServiceAccount, type: FromConnectionSecretKey, fromConnectionSecretKey: listenerServiceAccount}
              - {name: listenerRole, type: FromConnectionSecretKey, fromConnectionSecretKey: listenerRole}
