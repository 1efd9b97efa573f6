# Every setting of a claim or composite, and what it must become in the ScaleSet's forProvider.
# A new setting of the ScaleSet goes here, or into the list withheld in tools/xrd/settings.go.
spec:
  name: on-github
  url: https://github.com/acme/web
  labels: [x64, big]
  runnerGroup: builders
  minRunners: 1
  maxRunners: 9
  spareRunnersPercent: 20
  schedules: &schedules
    - {name: office, days: [Monday], start: "08:00", end: "18:00", timeZone: Europe/Berlin, minRunners: 2, maxRunners: 3}
  rollout: {strategy: Immediate}
  rerunLostJobs: {maxAttempts: 2, outOfMemory: true}
  cache:
    {disabled: true, paths: [/a], docker: true, size: 1Gi, storageClassName: fast, trustedRepositories: [a/b], maxAge: 1h, maxWait: 1m}
  maxIdleAge: 1h
  startupTimeout: 5m
  drainTimeout: 2h
  disruptionProtection: false
  runnerClassName: large
  podSecurity: Baseline
  image: example.com/runner:1
  imagePullSecrets: &pull [{name: registry}]
  resources: &resources {requests: {cpu: 500m}, limits: {memory: 1Gi}}
  env: &env
    - {name: A, value: "100%s $(B)"}
    - {name: EMPTY}
    - {name: TOKEN, valueFrom: {secretKeyRef: {name: gha-runner-npm, key: token}}}
    - {name: REGION, valueFrom: {configMapKeyRef: {name: gha-runner-settings, key: region}}}
  envFrom: &envFrom [{secretRef: {name: gha-runner-npm}, prefix: NPM_}, {configMapRef: {name: gha-runner-settings}}]
  files:
    - {mountPath: /home/runner/.npmrc, secretRef: {name: gha-runner-npm}, key: npmrc}
    - {mountPath: /opt/hooks, configMapRef: {name: gha-runner-hooks}, executable: true}
  priorityClassName: ci-high
  runtimeClassName: gvisor
  nodeSelector: &selector {kubernetes.io/arch: amd64}
  nodeAffinity: &affinity
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: In, values: [ci]}]}]
  tolerations: &tolerations [{key: ci, operator: Exists}]
  topologySpreadConstraints: &spread [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]
  containerMode:
    type: Kubernetes
    dind: &dind {image: "docker:28-dind", registryMirror: "https://mirror.example.com", resources: *resources}
    workVolume: {size: 10Gi, storageClassName: fast, omitFSGroup: true}
  listener: &listener {mode: Dedicated, metrics: {jobLabels: [job_name], buckets: ["0.5", "60"], maxLabelSets: 20}}
  serviceAccountName: gha-runner-deploy
  resourceMeta:
    all: &all {labels: {for: all}, annotations: {of: all}}
    runnerPod: &pod {labels: {azure.workload.identity/use: "true"}, annotations: {for: pod}}
    runnerSet: &set {labels: {for: set}, annotations: {of: set}}
    runnerSecret: &secret {labels: {for: secret}, annotations: {of: secret}}
    runnerServiceAccount: &account
      labels: {for: account}
      annotations: {eks.amazonaws.com/role-arn: "arn:aws:iam::1:role/ci"}
    runnerRole: &role {labels: {for: role}, annotations: {of: role}}
    runnerRoleBinding: &binding {labels: {for: binding}, annotations: {of: binding}}
  providerConfigRef: {name: other}
forProvider:
  name: on-github
  url: https://github.com/acme/web
  labels: [x64, big]
  runnerGroup: builders
  minRunners: 1
  maxRunners: 9
  spareRunnersPercent: 20
  schedules: *schedules
  rollout: {strategy: Immediate}
  rerunLostJobs: {maxAttempts: 2, outOfMemory: true}
  cache:
    {disabled: true, paths: [/a], docker: true, size: 1Gi, storageClassName: fast, trustedRepositories: [a/b], maxAge: 1h, maxWait: 1m}
  maxIdleAge: 1h
  startupTimeout: 5m
  drainTimeout: 2h
  disruptionProtection: false
  runnerClassName: large
  podSecurity: Baseline
  containerMode:
    type: Kubernetes
    dind: *dind
    workVolumeClaim: {storageClassName: fast, resources: {requests: {storage: 10Gi}}}
  listener: *listener
  resourceMeta: {all: *all, runnerSet: *set, runnerSecret: *secret, runnerServiceAccount: *account, runnerRole: *role, runnerRoleBinding: *binding}
  template:
    metadata: *pod
    spec:
      serviceAccountName: gha-runner-deploy
      securityContext: {}
      containers:
        - name: runner
          image: example.com/runner:1
          resources: *resources
          env: *env
          envFrom: *envFrom
          volumeMounts:
            - {name: gha-file-b2jamylc, mountPath: /home/runner/.npmrc, subPath: npmrc, readOnly: true}
            - {name: gha-file-qs3n55oi, mountPath: /opt/hooks, readOnly: true}
      volumes:
        - {name: gha-file-b2jamylc, secret: {secretName: gha-runner-npm, items: [{key: npmrc, path: npmrc}]}}
        - {name: gha-file-qs3n55oi, configMap: {name: gha-runner-hooks, defaultMode: 0755}}
      priorityClassName: ci-high
      runtimeClassName: gvisor
      imagePullSecrets: *pull
      nodeSelector: *selector
      affinity: {nodeAffinity: *affinity}
      tolerations: *tolerations
      topologySpreadConstraints: *spread
