# Roles for the teams that use runners. This file binds them to nobody.
#
# Each rule names its resources, because a wildcard would include `status`, and the provider trusts a ScaleSet's status.
#
# Bind this one with a RoleBinding in the team's namespace. It gives no right on Secrets and none to create pods.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: provider-gha-tenant
rules:
  - apiGroups: [platform.gha.crossplane.io]
    resources: [runnerscalesets, runnerscalesetclaims]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [gha.m.crossplane.io]
    resources: [scalesets, listeners, runnersets, runnergroups]
    verbs: [get, list, watch]
  # These say why a runner waits.
  - apiGroups: [""]
    resources: [pods, events, resourcequotas]
    verbs: [get, list, watch]
---
# Bind this one with a ClusterRoleBinding, since classes have no namespace. It shows each class's whole template.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: provider-gha-classes
rules:
  - apiGroups: [gha.m.crossplane.io]
    resources: [runnerclasses]
    verbs: [get, list, watch]
---
# Kubernetes adds this one to its own roles view, edit and admin. None of these kinds holds a credential.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: provider-gha-view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [platform.gha.crossplane.io]
    resources: [runnerscalesets, runnerscalesetclaims, xrunnerscalesets]
    verbs: [get, list, watch]
  - apiGroups: [gha.m.crossplane.io]
    resources:
      - scalesets
      - listeners
      - runnersets
      - runnergroups
      - runnerclasses
      - providerconfigs
      - clusterproviderconfigs
      - providerconfigusages
    verbs: [get, list, watch]
  - apiGroups: [gha.crossplane.io]
    resources: [scalesets, runnergroups]
    verbs: [get, list, watch]
