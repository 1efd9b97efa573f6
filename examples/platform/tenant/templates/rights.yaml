# The roles are in platform/roles.yaml.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: provider-gha-tenant
  namespace: {{ .Values.team }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: provider-gha-tenant}
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: {{ .Values.group | default .Values.team | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: provider-gha-classes-{{ .Values.team }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: provider-gha-classes}
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: {{ .Values.group | default .Values.team | quote }}
