# Nothing may connect to a runner. A runner may use the cluster's DNS, and HTTPS on the internet.
# Add a rule for a proxy, a registry or a GitHub Enterprise Server with a private address, and for IPv6.
# The cluster's network plugin must enforce policies, or this has no effect.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: runners
  namespace: {{ .Values.team }}
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: kube-system}
          podSelector:
            matchLabels: {k8s-app: kube-dns}
      ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: {{ toJson .Values.privateRanges }}
      ports:
        - {port: 443, protocol: TCP}
