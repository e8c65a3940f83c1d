# Runs until it is stopped. Master and clean-up do not fit on the node together.
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  name: service
spec:
  maxAttempts: 1
  master:
    template:
      spec:
        terminationGracePeriodSeconds: 1
        containers:
        - name: main
          image: localhost/busybox:e2e
          command: [sleep, inf]
          resources: {requests: {cpu: 900m}}
  requests:
  - name: workers
    count: 2
    maxAttempts: 1
    template:
      spec:
        terminationGracePeriodSeconds: 1
        containers:
        - name: main
          image: localhost/busybox:e2e
          command: [sleep, inf]
          resources: {requests: {cpu: 50m}}
  cleanup:
    template:
      spec:
        containers:
        - name: main
          image: localhost/busybox:e2e
          command: [echo, after, $(BOBBIN_OUTCOME)]
          resources: {requests: {cpu: 900m}}
