# Uninstalling ARC deletes its scale set on GitHub. Follow docs/migrate-from-arc.md to lose no job.
---
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ProviderConfig
metadata:
  name: large
  namespace: team-a
spec:
  allowedRoleRules:
  - apiGroups:
    - ""
    resources:
    - configmaps
    verbs:
    - get
  caBundle:
    configMapKeyRef:
      key: root.crt
      name: company-ca
    runnerMountPath: /usr/local/share/ca-certificates
  credentials:
    secretRef:
      name: github
    source: Secret
  proxy:
    http:
      credentialsSecretRef:
        name: proxy-login
      url: http://proxy.example.com:3128
    https:
      url: https://proxy.example.com:3129
    noProxy:
    - .svc
    - 10.0.0.0/8
  url: https://github.example.com/enterprises/acme
---
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ScaleSet
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "2"
    example.com/owner: platform
  labels:
    a: set
    cost-centre: "4711"
  name: large
  namespace: team-a
spec:
  forProvider:
    containerMode:
      extraRoleRules:
      - apiGroups:
        - ""
        resources:
        - configmaps
        verbs:
        - get
      type: Kubernetes
      workVolumeClaim:
        accessModes:
        - ReadWriteOnce
        resources:
          requests:
            storage: 10Gi
        storageClassName: fast
    labels:
    - x64
    - gpu
    listener:
      metrics:
        buckets:
        - "0.5"
        - "10"
        - "60"
        jobLabels:
        - job_name
        - job_workflow_ref
        - repository
      mode: Dedicated
      template:
        metadata:
          labels:
            a: set
            cost-centre: "4711"
        spec:
          containers:
          - name: listener
            resources:
              limits:
                memory: 64Mi
          nodeSelector:
            pool: system
    maxRunners: 10
    minRunners: 2
    name: large
    resourceMeta:
      listener:
        labels:
          h: listener
      listenerRole:
        labels:
          j: role
      listenerRoleBinding:
        labels:
          k: binding
      listenerSecret:
        labels:
          l: secret
      listenerServiceAccount:
        labels:
          i: account
      runnerRole:
        labels:
          c: role
      runnerRoleBinding:
        labels:
          d: binding
      runnerSecret:
        annotations:
          q: secret
      runnerServiceAccount:
        annotations:
          eks.amazonaws.com/role-arn: arn:aws:iam::111122223333:role/ci
          example.com/owner: platform
        labels:
          cost-centre: "4711"
      runnerSet:
        labels:
          m: set
    runnerGroup: Build machines
    template:
      metadata:
        annotations:
          example.com/scrape: "false"
          p: runner
        labels:
          a: set
          cost-centre: "4711"
          o: runner
          tier: ci
      spec:
        containers:
        - command:
          - /home/runner/run.sh
          image: registry.example.com/runner:1
          name: runner
          readinessProbe:
            tcpSocket:
              port: 8080
        - image: registry.example.com/cache:1
          name: cache
          volumeMounts:
          - mountPath: /certs
            name: github-server-tls-cert
            readOnly: true
        securityContext:
          fsGroup: 1001
        volumes:
        - configMap:
            defaultMode: 493
            name: scripts
          name: scripts
        - configMap:
            items:
            - key: root.crt
              path: root.crt
            name: company-ca
          name: github-server-tls-cert
  providerConfigRef:
    kind: ProviderConfig
    name: large
