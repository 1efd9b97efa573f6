# Stands in for ARC's CRD: the same names, and no schema.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: autoscalingrunnersets.actions.github.com}
spec:
  group: actions.github.com
  scope: Namespaced
  names: {kind: AutoscalingRunnerSet, plural: autoscalingrunnersets}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
