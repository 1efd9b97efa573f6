# Opt-in for `cache`. Without these rights a set's runners start empty, and its CacheReady condition says so.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: provider-gha-cache
rules:
  # A claim for each runner. A patch makes one the next generation.
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [list, create, patch, delete]
  # A generation's volume says in which zone it can be cloned.
  - apiGroups: [""]
    resources: [persistentvolumes]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: provider-gha-cache
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: provider-gha-cache
subjects:
  - kind: ServiceAccount
    name: provider-gha
    namespace: crossplane-system
