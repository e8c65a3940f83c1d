# A queue at fault, running and pending containers, and a pod that is refused.
apiVersion: bobbin.dev/v1alpha1
kind: Queue
metadata:
  name: root.absent.child
---
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  name: running
spec:
  master:
    template: &template
      spec:
        containers:
        - name: main
          image: busybox
          command: [sleep, "3600"]
          resources: {requests: {cpu: 100m}}
  requests:
  - {name: workers, count: 2, template: *template}
---
apiVersion: v1
kind: Namespace
metadata:
  name: limited
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: one-pod
  namespace: limited
spec:
  hard: {pods: 1}
---
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  name: refused
  namespace: limited
spec:
  requests:
  - name: workers
    count: 2
    template:
      spec:
        containers:
        - name: main
          image: busybox
          command: [sleep, "3600"]
          resources: {requests: {cpu: 100m}}
