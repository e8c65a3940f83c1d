apiVersion: bobbin.dev/v1alpha1
kind: Queue
metadata:
  name: root
spec:
  cluster: {preemptionNoticeSeconds: 1}
---
apiVersion: bobbin.dev/v1alpha1
kind: Queue
metadata:
  name: root.analytics
spec:
  capacity: 50%
---
apiVersion: bobbin.dev/v1alpha1
kind: Queue
metadata:
  name: root.prod
spec:
  capacity: 50%
