apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  name: backfill
  annotations: {simulate.bobbin.dev/duration: 1h}
spec:
  queue: root.batch
  requests:
  - name: workers
    count: 8
    template:
      spec:
        containers:
        - {name: main, image: etl, resources: {requests: {cpu: 1}}}
---
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  name: query
  annotations: {simulate.bobbin.dev/arrival: 10m}
spec:
  queue: root.adhoc
  requests:
  - name: workers
    count: 4
    template:
      metadata:
        annotations: {simulate.bobbin.dev/duration: 2m}
      spec:
        containers:
        - {name: main, image: sql, resources: {limits: {cpu: 1}}}
