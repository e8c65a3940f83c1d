apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: train}
spec:
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      template:
        metadata:
          labels: {member: "true"}
        spec:
          schedulerName: bobbin
          containers:
          - {name: main, image: trainer, command: [train], resources: {requests: {cpu: 1}}}
    Worker:
      replicas: 3
      template:
        metadata:
          labels: {member: "true"}
        spec:
          schedulerName: bobbin
          containers:
          - {name: main, image: trainer, command: [train], resources: {requests: {cpu: 1}}}
