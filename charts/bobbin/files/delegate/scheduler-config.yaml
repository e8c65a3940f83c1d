apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
leaderElection:
  leaderElect: true
  resourceNamespace: bobbin-system
  resourceName: bobbin-delegate
clientConnection:
  qps: 500
  burst: 1000
enableProfiling: false
# The search does not resume when the extender refuses a whole sample.
percentageOfNodesToScore: 100
profiles:
- schedulerName: bobbin-delegate
  plugins:
    multiPoint:
      # Only Bobbin knows which queue owes room.
      disabled:
      - name: DefaultPreemption
  pluginConfig:
  # Only pods with preferences of their own are scored. Among equals they are packed.
  - name: NodeResourcesFit
    args:
      scoringStrategy: {type: MostAllocated}
extenders:
- urlPrefix: https://bobbin-extender.bobbin-system.svc
  # The scheduling loop waits for each call, so filter also does the work of prioritize.
  filterVerb: filter
  bindVerb: bind
  nodeCacheCapable: true
  # Were it true, a refused bind would be ignored and the pod bound outside its queue.
  ignorable: false
  httpTimeout: 10s
  enableHTTPS: true
  tlsConfig:
    caFile: /etc/bobbin/certs/ca.crt
    certFile: /etc/bobbin/certs/tls.crt
    keyFile: /etc/bobbin/certs/tls.key
