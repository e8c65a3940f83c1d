apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix://{{.Socket}}
tlsCertFile: {{.CertFile}}
tlsPrivateKeyFile: {{.KeyFile}}
authentication:
  x509: {clientCAFile: {{.ClientCAFile}}}
authorization: {mode: AlwaysAllow}
clusterDNS: [{{.NodeIP}}]
clusterDomain: cluster.local
resolvConf: ""
staticPodPath: {{.StaticPodDir}}
volumePluginDir: {{.Dir}}/volume-plugins
# The node is a guest on this machine: it manages its pods' cgroups and nothing else.
cgroupDriver: cgroupfs
cgroupsPerQOS: false
enforceNodeAllocatable: []
makeIPTablesUtilChains: false
localStorageCapacityIsolation: false
failSwapOn: false
oomScoreAdj: 0
evictionHard: {memory.available: 100Mi}
imageGCHighThresholdPercent: 100
# Tests get the same node on any machine with two cores or more.
systemReserved: {cpu: "{{.SpareCPUs}}"}
