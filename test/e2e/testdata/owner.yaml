apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  name: owner
spec:
  maxAttempts: 1
  queue: root.prod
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
          resources: {requests: {cpu: 500m}}
