apiVersion: v1
kind: Pod
metadata:
  name: hidden
  namespace: nowhere
spec:
  terminationGracePeriodSeconds: 1
  containers:
  - name: main
    image: localhost/busybox:e2e
    command: [sleep, inf]
    resources: {requests: {cpu: 1}}
