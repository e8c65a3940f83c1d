apiVersion: batch/v1
kind: Job
metadata:
  name: plain
spec:
  template:
    spec:
      schedulerName: bobbin
      restartPolicy: Never
      containers:
      - name: main
        image: localhost/busybox:e2e
        command: ["true"]
        resources: {requests: {cpu: 10m}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: spread
spec:
  template:
    spec:
      schedulerName: bobbin
      restartPolicy: Never
      topologySpreadConstraints:
      - {topologyKey: kubernetes.io/hostname, maxSkew: 1, whenUnsatisfiable: DoNotSchedule}
      containers:
      - name: main
        image: localhost/busybox:e2e
        command: ["true"]
        resources: {requests: {cpu: 10m}}
