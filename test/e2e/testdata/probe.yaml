apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  name: probe
spec:
  maxAttempts: 1
  requests:
  - name: workers
    count: 1
    maxAttempts: 1
    template:
      spec:
        containers:
        - name: main
          image: localhost/busybox:e2e
          command: ["true"]
          resources: {requests: {cpu: 10m}}
