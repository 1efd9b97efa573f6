# Uninstalling ARC deletes its scale set on GitHub. Follow docs/migrate-from-arc.md to lose no job.
---
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ProviderConfig
metadata:
  name: web-builds
  namespace: team-a
spec:
  credentials:
    secretRef:
      name: web-builds-github
    source: Secret
  url: https://github.com/Acme/web
---
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ScaleSet
metadata:
  name: web-builds
  namespace: team-a
spec:
  forProvider:
    containerMode:
      type: DinD
    maxRunners: 20
    minRunners: 1
    name: Web_Builds
    template:
      metadata:
        labels:
          actions.github.com/scale-set-name: Web-Builds
      spec:
        automountServiceAccountToken: false
        containers:
        - command:
          - /home/runner/run.sh
          env:
          - name: NODE_VERSION
            value: "20.10"
          image: ghcr.io/actions/actions-runner:2.330.0
          name: runner
          resources:
            requests:
              cpu: "2"
              memory: 4Gi
        terminationGracePeriodSeconds: 120
  providerConfigRef:
    kind: ProviderConfig
    name: web-builds
