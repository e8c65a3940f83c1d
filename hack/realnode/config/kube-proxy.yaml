apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
mode: nftables
clientConnection: {kubeconfig: {{.Kubeconfig}}}
clusterCIDR: {{.PodRange}}
oomScoreAdj: 0
conntrack: {maxPerCore: 0} # The table's size belongs to the whole machine.
