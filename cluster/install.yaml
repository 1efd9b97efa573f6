# What a Crossplane package cannot carry. A release's install.yaml includes this file.
# With `crossplane xpkg install`, apply it first, and then install with `--runtime-config provider-gha`.
# If Crossplane is not in crossplane-system, change the binding's namespace.
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-gha
spec:
  # The default name changes with each revision, which would break the binding below on upgrade.
  serviceAccountTemplate:
    metadata:
      name: provider-gha
  deploymentTemplate:
    spec:
      # One replica leads, and holds every embedded listener. The other takes over if its node dies.
      replicas: 2
      # The Deployment is Available, and so the Provider healthy, while one of them runs.
      strategy:
        type: RollingUpdate
        rollingUpdate: {maxUnavailable: 1}
      selector: {}
      template:
        metadata:
          labels:
            app.kubernetes.io/name: provider-gha
        spec:
          # This is only a preference, so both replicas also run on a single node.
          topologySpreadConstraints:
            - topologyKey: kubernetes.io/hostname
              maxSkew: 1
              whenUnsatisfiable: ScheduleAnyway
              labelSelector:
                matchLabels: {app.kubernetes.io/name: provider-gha}
              # The pods of a version that is being replaced do not count.
              matchLabelKeys: [pod-template-hash]
          # No user or group is named, so the image's applies, or the one that OpenShift assigns.
          securityContext:
            runAsNonRoot: true
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: package-runtime
              securityContext:
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
              # Without requests the provider would be the first pod that a node full of runners starves or evicts.
              resources:
                requests: {cpu: 100m, memory: 128Mi}
              ports:
                - {name: health, containerPort: 8081}
              livenessProbe:
                httpGet: {path: /healthz, port: health}
                timeoutSeconds: 5 # A node that is short of CPU is no reason for a restart.
              readinessProbe:
                httpGet: {path: /readyz, port: health}
                periodSeconds: 2
---
# For the composition function. Crossplane's default pod passes neither Pod Security `restricted` nor OpenShift.
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: function-gha
spec:
  deploymentTemplate:
    spec:
      selector: {}
      template:
        spec:
          # No user or group is named, so the image's applies, or the one that OpenShift assigns.
          securityContext:
            runAsNonRoot: true
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: package-runtime
              securityContext:
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
---
# Crossplane itself grants the provider its own kinds (without delete), Secrets, ConfigMaps, Events and Leases.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: provider-gha
rules:
  # Runners. `get` also serves to read the provider's own image, which dedicated listeners run.
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, create, patch, delete]
  # A RunnerSet's second owner is its Namespace, which keeps busy runners out of a foreground deletion.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get]
  # A change of a namespace's Pod Security labels or quotas has its sets check that runners are still accepted.
  - apiGroups: [""]
    resources: [namespaces, resourcequotas]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [serviceaccounts]
    verbs: [get, list, watch, create, update, patch, delete]
  # Kubernetes lets the provider grant only rights that it holds itself.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles, rolebindings]
    verbs: [get, list, watch, create, update, patch, delete]
  # Dedicated listeners.
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, list, watch, create, update, patch, delete]
  # Busy runners survive node drains.
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [gha.m.crossplane.io]
    resources: [listeners, runnersets, providerconfigusages]
    verbs: [delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: provider-gha
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: provider-gha
subjects:
  - kind: ServiceAccount
    name: provider-gha
    namespace: crossplane-system
