# The GitHub credential stays in Azure Key Vault, and the External Secrets Operator keeps a Secret in step with it.
# It logs in as ARC does: as an application with a certificate.
apiVersion: v1
kind: Secret
metadata:
  name: azure-login
  namespace: team-a
stringData:
  clientId: REPLACE_WITH_THE_CLIENT_ID
  certificate: |
    REPLACE_WITH_THE_PEM_CERTIFICATE_AND_ITS_KEY
---
apiVersion: external-secrets.io/v1
kind: SecretStore
metadata:
  name: azure-key-vault
  namespace: team-a
spec:
  provider:
    azurekv:
      vaultUrl: https://acme.vault.azure.net
      tenantId: REPLACE_WITH_THE_TENANT_ID
      authType: ServicePrincipal
      authSecretRef:
        clientId: {name: azure-login, key: clientId}
        clientCertificate: {name: azure-login, key: certificate}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: github-from-vault
  namespace: team-a
spec:
  refreshInterval: 5m
  secretStoreRef: {kind: SecretStore, name: azure-key-vault}
  target:
    name: github-from-vault
  dataFrom:
    # The vault's entry is JSON with the key github_token, or with the github_app_* keys.
    - extract: {key: github-credential}
---
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ProviderConfig
metadata:
  name: from-vault
  namespace: team-a
spec:
  url: https://github.com/acme
  credentials:
    source: Secret
    secretRef: {name: github-from-vault}
