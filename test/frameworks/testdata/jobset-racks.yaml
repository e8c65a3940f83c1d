apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: train
spec:
  failurePolicy: {maxRestarts: 1}
  replicatedJobs:
  - name: workers
    replicas: 2
    template:
      spec:
        parallelism: 2
        completions: 2
        template:
          metadata:
            labels: {member: "true"}
            # Without a size, each Job is a slice.
            annotations:
              kueue.x-k8s.io/podset-required-topology: block
              kueue.x-k8s.io/podset-slice-required-topology: rack
          spec:
            schedulerName: bobbin
            restartPolicy: Never
            containers:
            - {name: main, image: trainer, command: [train], resources: {requests: {cpu: 1}}}
