# A new team's one file, in the default class. Argo CD must call it Synced with its numbers as they are.
apiVersion: platform.gha.crossplane.io/v1alpha1
kind: RunnerScaleSetClaim
metadata:
  name: team-mobile
spec:
  resources:
    requests: {cpu: 0.1, memory: 1e8}
  env:
    - name: NPM_TOKEN
      valueFrom:
        secretKeyRef: {name: gha-runner-npm, key: token}
  files:
    - {mountPath: /etc/npmrc, secretRef: {name: gha-runner-npm}, key: npmrc}
