# A team's folder with what its project must refuse: another namespace, another kind and a cluster-scoped kind.
apiVersion: platform.gha.crossplane.io/v1alpha1
kind: RunnerScaleSet
metadata: {name: stray, namespace: team-web}
spec: {}
---
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ScaleSet
metadata: {name: stray, namespace: team-stray}
spec: {forProvider: {}}
---
apiVersion: gha.m.crossplane.io/v1alpha1
kind: RunnerClass
metadata: {name: stray}
