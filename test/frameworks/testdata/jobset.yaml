apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: train
spec:
  # The first pod that fails restarts the whole JobSet, and a second would end it.
  failurePolicy: {maxRestarts: 1}
  replicatedJobs:
  - name: servers
    replicas: 2
    template:
      spec:
        parallelism: 1
        completions: 1
        backoffLimit: 0
        template:
          metadata:
            labels: {member: "true"}
          spec:
            schedulerName: bobbin
            restartPolicy: Never
            containers:
            - {name: main, image: trainer, command: [train], resources: {requests: {cpu: 1}}}
  - name: workers
    replicas: 1
    template:
      spec:
        parallelism: 2
        completions: 2
        backoffLimit: 0
        template:
          metadata:
            labels: {member: "true"}
          spec:
            schedulerName: bobbin
            restartPolicy: Never
            containers:
            - {name: main, image: trainer, command: [train], resources: {requests: {cpu: 1}}}
