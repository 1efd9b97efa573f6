# Crossplane pulls the function, a dependency of the Configuration, from the local registry.
apiVersion: pkg.crossplane.io/v1beta1
kind: ImageConfig
metadata:
  name: mirror
spec:
  matchImages: [{prefix: xpkg.crossplane.io}]
  rewriteImage: {prefix: "${REGISTRY}"}
