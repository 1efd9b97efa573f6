# Runs jobs with `runs-on: minimal` through the ClusterProviderConfig named default.
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ScaleSet
metadata:
  name: minimal
  namespace: team-a
spec:
  forProvider: {}
