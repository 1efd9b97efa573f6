# Uninstalling ARC deletes its scale set on GitHub. Follow docs/migrate-from-arc.md to lose no job.
---
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ProviderConfig
metadata:
  name: deploy
  namespace: team-a
spec:
  allowedRoleRules:
  - apiGroups:
    - ""
    resources:
    - configmaps
    verbs:
    - get
  credentials:
    secretRef:
      name: github
    source: Secret
  url: https://github.com/acme
---
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ScaleSet
metadata:
  name: deploy
  namespace: team-a
spec:
  forProvider:
    containerMode:
      extraRoleRules:
      - apiGroups:
        - ""
        resources:
        - configmaps
        verbs:
        - get
      type: KubernetesNoVolume
    name: deploy
    resourceMeta:
      runnerServiceAccount:
        annotations:
          iam.gke.io/gcp-service-account: ci@example.com
    template:
      spec:
        containers:
        - command:
          - /home/runner/run.sh
          env:
          - name: ACTIONS_RUNNER_CONTAINER_HOOKS
            value: /home/runner/k8s-novolume/index.js
          - name: ACTIONS_RUNNER_CONTAINER_HOOK_TEMPLATE
            value: /job-pods/template.yaml
          - name: ACTIONS_RUNNER_IMAGE
            value: registry.example.com/runner:4
          - name: ACTIONS_RUNNER_POD_NAME
            valueFrom:
              fieldRef:
                fieldPath: metadata.name
          - name: ACTIONS_RUNNER_REQUIRE_JOB_CONTAINER
            value: "true"
          image: registry.example.com/runner:4
          name: runner
          volumeMounts:
          - mountPath: /job-pods
            name: job-pods
        imagePullSecrets:
        - name: registry
        volumes:
        - configMap:
            name: job-pods
          name: job-pods
  providerConfigRef:
    kind: ProviderConfig
    name: deploy
