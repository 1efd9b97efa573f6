# In the shape of `helm get manifest`, for a release with objects of its own.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: deploy-gha-rs-kube-mode
  namespace: team-a
  labels: {app.kubernetes.io/managed-by: Helm}
  annotations: {iam.gke.io/gcp-service-account: ci@example.com}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: deploy-gha-rs-kube-mode, namespace: team-a}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [get, list, create, delete]}
  - {apiGroups: [""], resources: [pods/exec], verbs: [get, create]}
  - {apiGroups: [""], resources: [configmaps], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: deploy-gha-rs-kube-mode, namespace: team-a}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: job-pods, namespace: team-a}
---
apiVersion: v1
kind: Secret
metadata: {name: registry, namespace: team-a}
---
apiVersion: actions.github.com/v1alpha1
kind: AutoscalingRunnerSet
metadata: {name: deploy, namespace: team-a}
spec:
  githubConfigUrl: https://github.com/acme
  githubConfigSecret: github
  template:
    spec:
      serviceAccountName: deploy-gha-rs-kube-mode
      imagePullSecrets: [{name: registry}]
      containers:
        - name: runner
          image: registry.example.com/runner:4
          command: [/home/runner/run.sh]
          env:
            - {name: ACTIONS_RUNNER_CONTAINER_HOOKS, value: /home/runner/k8s-novolume/index.js}
            - {name: ACTIONS_RUNNER_CONTAINER_HOOK_TEMPLATE, value: /job-pods/template.yaml}
            - {name: ACTIONS_RUNNER_IMAGE, value: "registry.example.com/runner:4"}
            - {name: ACTIONS_RUNNER_POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: ACTIONS_RUNNER_REQUIRE_JOB_CONTAINER, value: "true"}
          volumeMounts: [{name: job-pods, mountPath: /job-pods}]
      volumes: [{name: job-pods, configMap: {name: job-pods}}]
