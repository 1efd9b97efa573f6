apiVersion: v1
kind: Namespace
metadata:
  name: {{ required "team must name the team's folder" .Values.team }}
  labels:
    pod-security.kubernetes.io/enforce: restricted
  annotations:
    # Deleting it would delete the team's Secrets, which are not in Git.
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: runners
  namespace: {{ .Values.team }}
spec:
  hard: {{ toJson .Values.quota }}
