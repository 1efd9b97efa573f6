# GitHub Enterprise Server with a private CA, behind a proxy. Both are set on the provider config,
# and reach the provider, the dedicated listener and the runner pods.
apiVersion: v1
kind: Secret
metadata:
  name: ghes
  namespace: team-a
stringData:
  github_token: REPLACE_WITH_A_TOKEN
---
apiVersion: v1
kind: Secret
metadata:
  name: proxy
  namespace: team-a
stringData:
  username: runners
  password: REPLACE_WITH_THE_PASSWORD
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: company-ca
  namespace: team-a
data:
  ca.crt: REPLACE_WITH_PEM_CERTIFICATES
---
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ProviderConfig
metadata:
  name: ghes
  namespace: team-a
spec:
  url: https://github.example.com/acme
  credentials:
    source: Secret
    secretRef: {name: ghes}
  proxy:
    https:
      url: http://proxy.example.com:3128
      credentialsSecretRef: {name: proxy}
    noProxy: [.svc, .cluster.local, 10.0.0.0/8]
  caBundle:
    configMapKeyRef: {name: company-ca, key: ca.crt}
---
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ScaleSet
metadata:
  name: proxy-and-ca
  namespace: team-a
spec:
  providerConfigRef: {kind: ProviderConfig, name: ghes}
  forProvider:
    maxRunners: 10
    listener:
      mode: Dedicated
