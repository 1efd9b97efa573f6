# Container jobs as pods of their own. Apply cluster/kubernetes-mode.yaml first.
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ScaleSet
metadata:
  name: kubernetes-mode
  namespace: team-a
spec:
  forProvider:
    maxRunners: 10
    containerMode:
      type: Kubernetes
      workVolumeClaim:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
      jobPodTemplate:
        spec:
          containers:
            - name: $job
              resources:
                requests: {cpu: "1", memory: 2Gi}
    template:
      spec:
        # The group of the runner image's user, so that it can write to the volume.
        securityContext: {fsGroup: 1001}
        containers:
          - name: runner
            image: ghcr.io/actions/actions-runner:latest
