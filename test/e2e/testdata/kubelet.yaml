apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
address: ${NODE}
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
clusterDNS: ["${NODE}"]
clusterDomain: cluster.local
resolvConf: ""
podLogsDir: ${WORK}/pods
volumePluginDir: ${WORK}/volume-plugins
# A changed Secret reaches a pod's volume within seconds, not a minute.
syncFrequency: 5s
serializeImagePulls: false
registryPullQPS: 0

# The node shares its machine, and must neither manage nor judge it.
cgroupDriver: cgroupfs
cgroupsPerQOS: false
enforceNodeAllocatable: []
oomScoreAdj: 0
failSwapOn: false
makeIPTablesUtilChains: false
localStorageCapacityIsolation: ${EVICTS}
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: "0%"}
