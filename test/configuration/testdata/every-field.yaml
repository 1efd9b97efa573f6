# Every setting of a claim or composite, and what it must become in the ScaleSet's forProvider.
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
  maxIdleAge: 1h
  startupTimeout: 5m
  drainTimeout: 2h
  disruptionProtection: false
  image: example.com/runner:1
  resources: &resources {requests: {cpu: 500m}, limits: {memory: 1Gi}}
  env: &env [{name: A, value: "100%s $(B)"}, {name: EMPTY}]
  nodeSelector: &selector {kubernetes.io/arch: amd64}
  nodeAffinity: &affinity
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: In, values: [ci]}]}]
  tolerations: &tolerations [{key: ci, operator: Exists}]
  topologySpreadConstraints: &spread [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]
  containerMode:
    type: Kubernetes
    dind: &dind {image: "docker:28-dind", registryMirror: "https://mirror.example.com", resources: *resources}
    workVolume: {size: 10Gi, storageClassName: fast}
  listener: {mode: Dedicated}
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
  maxIdleAge: 1h
  startupTimeout: 5m
  drainTimeout: 2h
  disruptionProtection: false
  containerMode:
    type: Kubernetes
    dind: *dind
    workVolumeClaim: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 10Gi}}}
  listener: {mode: Dedicated}
  template:
    spec:
      containers: [{name: runner, image: "example.com/runner:1", resources: *resources, env: *env}]
      nodeSelector: *selector
      affinity: {nodeAffinity: *affinity}
      tolerations: *tolerations
      topologySpreadConstraints: *spread
