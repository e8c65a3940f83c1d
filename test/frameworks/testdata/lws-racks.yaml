apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: serve}
spec:
  replicas: 1
  leaderWorkerTemplate:
    size: 4
    workerTemplate:
      metadata:
        labels: {member: "true"}
        annotations: {bobbin.dev/required-topology: rack}
      spec:
        schedulerName: bobbin
        containers:
        - {name: main, image: trainer, command: [train], resources: {requests: {cpu: 1}}}
