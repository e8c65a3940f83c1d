# Takes nearly all of the 1600m that Bobbin's own pods leave.
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  name: borrower
spec:
  maxAttempts: 1
  queue: root.adhoc
  requests:
  - name: workers
    count: 3
    maxAttempts: 1
    template:
      spec:
        terminationGracePeriodSeconds: 1
        containers:
        - name: main
          image: localhost/busybox:e2e
          command: [sleep, inf]
          resources: {requests: {cpu: 500m}}
