apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: train
  annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: rack}
spec:
  # The first pod that fails restarts the whole JobSet, and a second would end it.
  failurePolicy: {maxRestarts: 1}
  replicatedJobs:
  - name: workers
    replicas: 1
    template:
      spec:
        parallelism: 4
        completions: 4
        backoffLimit: 0
        template:
          metadata:
            labels: {member: "true"}
          spec:
            schedulerName: bobbin
            restartPolicy: Never
            containers:
            - {name: main, image: trainer, command: [train], resources: {requests: {cpu: 1}}}
