apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: ray
  annotations: {ray.io/overwrite-container-cmd: "true"}
spec:
  headGroupSpec:
    template:
      metadata:
        labels: {member: "true"}
      spec:
        schedulerName: bobbin
        containers:
        - {name: main, image: trainer, command: [train], resources: {requests: {cpu: 1}}}
  workerGroupSpecs:
  - groupName: workers
    replicas: 3
    template:
      metadata:
        labels: {member: "true"}
      spec:
        schedulerName: bobbin
        containers:
        - {name: main, image: trainer, command: [train], resources: {requests: {cpu: 1}}}
