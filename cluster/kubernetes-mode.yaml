# Opt-in for the container modes Kubernetes and KubernetesNoVolume. Their runners start job pods and run
# commands in them, and the provider can grant a Role only if it holds the same rights, in every namespace.
# To allow containerMode.extraRoleRules, add those rules here and to the provider config's allowedRoleRules.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: provider-gha-kubernetes-mode
rules:
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [get, create]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get, list, watch]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, create, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: provider-gha-kubernetes-mode
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: provider-gha-kubernetes-mode
subjects:
  - kind: ServiceAccount
    name: provider-gha
    namespace: crossplane-system
