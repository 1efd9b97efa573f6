# Two teams share 4 spot and 2 on-demand cores through Kueue. Each is sure of half, and may borrow what the other
# leaves unused. Nothing is preempted, so what was borrowed comes back as jobs end.
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata:
  name: spot
spec:
  # Kueue adds these to an admitted pod's nodeSelector.
  nodeLabels: {karpenter.sh/capacity-type: spot}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata:
  name: on-demand
spec:
  nodeLabels: {karpenter.sh/capacity-type: on-demand}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata:
  name: team-a
spec:
  cohortName: ci
  namespaceSelector:
    matchLabels: {kubernetes.io/metadata.name: team-a}
  # Kueue preempts by deleting pods, which ends their jobs.
  preemption:
    reclaimWithinCohort: Never
    withinClusterQueue: Never
  # Borrowed spot comes before the team's own on-demand.
  flavorFungibility:
    whenCanBorrow: MayStopSearch
  resourceGroups:
    - coveredResources: [cpu, memory]
      flavors:
        - name: spot
          resources:
            - {name: cpu, nominalQuota: 2}
            - {name: memory, nominalQuota: 8Gi}
        - name: on-demand
          resources:
            - {name: cpu, nominalQuota: 1}
            - {name: memory, nominalQuota: 4Gi}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata:
  name: runners
  namespace: team-a
spec:
  clusterQueue: team-a
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata:
  name: team-b
spec:
  cohortName: ci
  namespaceSelector:
    matchLabels: {kubernetes.io/metadata.name: team-b}
  # Kueue preempts by deleting pods, which ends their jobs.
  preemption:
    reclaimWithinCohort: Never
    withinClusterQueue: Never
  # Borrowed spot comes before the team's own on-demand.
  flavorFungibility:
    whenCanBorrow: MayStopSearch
  resourceGroups:
    - coveredResources: [cpu, memory]
      flavors:
        - name: spot
          resources:
            - {name: cpu, nominalQuota: 2}
            - {name: memory, nominalQuota: 8Gi}
        - name: on-demand
          resources:
            - {name: cpu, nominalQuota: 1}
            - {name: memory, nominalQuota: 4Gi}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata:
  name: runners
  namespace: team-b
spec:
  clusterQueue: team-b
