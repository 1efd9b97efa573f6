# Container jobs through a privileged Docker sidecar. The namespace must allow privileged pods.
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ScaleSet
metadata:
  name: dind
  namespace: team-a
spec:
  forProvider:
    maxRunners: 10
    containerMode:
      type: DinD
      dind:
        image: docker:28-dind
        registryMirror: https://mirror.example.com
        resources:
          requests: {cpu: "1", memory: 2Gi}
