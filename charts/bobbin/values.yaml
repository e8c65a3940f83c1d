# A cluster has one Bobbin, so its objects have fixed names. Only the namespace is the release's.

image:
  # The default is the name in the archive that `make dist` writes.
  repository: localhost/bobbin
  # When empty, the chart's appVersion.
  tag: ""
  # When set, such as sha256:..., it decides which image runs.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

operator:
  # One replica leads. The others keep their caches warm, and all serve the webhook.
  replicas: 2
  # No memory limit: the need grows with the cluster's pods, and too low a limit stops scheduling.
  resources:
    requests: {cpu: 100m, memory: 256Mi}
  # debug, info or error.
  logLevel: info
  # Further flags, such as --node-lost-after=5m. `bobbin --help` lists them.
  extraArgs: []
  nodeSelector: {kubernetes.io/os: linux}
  tolerations: []
  affinity: {}
  podLabels: {}
  podAnnotations: {}

# The stock kube-scheduler that places the few pods that Bobbin cannot judge, such as those with an in-tree disk.
delegate:
  image:
    repository: registry.k8s.io/kube-scheduler
    # When empty, the cluster's version. Plain `helm template` does not know that, and takes the oldest supported.
    tag: ""
    digest: ""
    pullPolicy: IfNotPresent
  replicas: 2
  resources:
    requests: {cpu: 100m, memory: 256Mi}
  extraArgs: []
  nodeSelector: {kubernetes.io/os: linux}
  tolerations: []
  affinity: {}
  podLabels: {}
  podAnnotations: {}

# For the operator and the delegate.
priorityClass:
  name: bobbin
  # When false, the class must exist already.
  create: true

crds:
  # When false, apply config/crd yourself. Uninstalling keeps them either way.
  install: true

rbac:
  # Who may read Queues, which are cluster-scoped and so out of a RoleBinding's reach.
  # For everyone: [{kind: Group, name: system:authenticated}]
  queueViewers: []
  # Who may edit Queues and act on any application.
  administrators: []
  # Who may scrape the metrics, such as [{kind: ServiceAccount, namespace: monitoring, name: prometheus}].
  metricsReaders: []

monitoring:
  # These two need the Prometheus Operator's CRDs.
  serviceMonitor:
    enabled: false
    interval: 30s
    labels: {}
  alerts:
    enabled: false
    labels: {}
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard:
    enabled: false
    labels: {grafana_dashboard: "1"}
