# For `runs-on: team-web`, in the default class
apiVersion: platform.gha.crossplane.io/v1alpha1
kind: RunnerScaleSet
metadata:
  name: team-web
spec: {}
---
apiVersion: platform.gha.crossplane.io/v1alpha1
kind: RunnerScaleSet
metadata:
  name: team-web-builds
spec:
  runnerClassName: medium
  maxRunners: 10
