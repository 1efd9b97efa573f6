apiVersion: meta.pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-gha
  annotations:
    meta.crossplane.io/maintainer: The provider-gha authors
    meta.crossplane.io/source: github.com/provider-gha/provider-gha
    meta.crossplane.io/license: Apache-2.0
    meta.crossplane.io/description: Runs GitHub Actions runner scale sets on Kubernetes.
    meta.crossplane.io/readme: |
      A ScaleSet registers a runner scale set with GitHub and owns its listener, RBAC and runner pods.
      A package cannot carry RBAC: apply cluster/install.yaml from the source repository first,
      and install with `--runtime-config provider-gha`.
    friendly-name.meta.crossplane.io: Provider GitHub Actions runners
# No safe-start capability: an activation policy that named only ScaleSet would leave its children undefined.
spec:
  crossplane:
    version: ">=v2.0.0-0"
