# Uninstalling ARC deletes its scale set on GitHub. Follow docs/migrate-from-arc.md to lose no job.
---
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ProviderConfig
metadata:
  name: jobs
  namespace: team-a
spec:
  caBundle:
    configMapKeyRef:
      key: ca.crt
      name: company-ca
    runnerMountPath: /certs
  credentials:
    secretRef:
      name: jobs-github
    source: Secret
  url: https://github.example.com/acme
---
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ScaleSet
metadata:
  labels:
    team: a
  name: jobs
  namespace: team-a
spec:
  forProvider:
    containerMode:
      type: Kubernetes
    labels:
    - x64
    maxRunners: 5
    name: jobs
    resourceMeta:
      runnerSet:
        labels:
          tier: ci
    template:
      metadata:
        labels:
          team: a
      spec:
        containers:
        - command:
          - /home/runner/run.sh
          env:
          - name: ACTIONS_RUNNER_CONTAINER_HOOKS
            value: /home/runner/k8s/index.js
          image: ghcr.io/actions/actions-runner:latest
          name: runner
          volumeMounts:
          - mountPath: /home/runner/_work
            name: work
        restartPolicy: Never
        securityContext: {}
        volumes:
        - ephemeral:
            volumeClaimTemplate:
              spec:
                accessModes:
                - ReadWriteOnce
                resources:
                  requests:
                    storage: 1Gi
          name: work
  providerConfigRef:
    kind: ProviderConfig
    name: jobs
---
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ProviderConfig
metadata:
  name: plain-runners
  namespace: team-b
spec:
  credentials:
    secretRef:
      name: github
    source: Secret
  url: https://github.com/acme/web
---
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ScaleSet
metadata:
  name: plain-runners
  namespace: team-b
spec:
  forProvider:
    name: Plain_Runners
    template:
      metadata:
        labels:
          actions.github.com/scale-set-name: plain
      spec:
        containers:
        - command:
          - /home/runner/run.sh
          image: ghcr.io/actions/actions-runner:latest
          name: runner
  providerConfigRef:
    kind: ProviderConfig
    name: plain-runners
