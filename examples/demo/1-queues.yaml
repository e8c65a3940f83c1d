# Two teams. Each may borrow what the other leaves idle, up to its maxCapacity.
apiVersion: bobbin.dev/v1alpha1
kind: Queue
metadata:
  name: root.analytics
spec:
  capacity: 60%
---
apiVersion: bobbin.dev/v1alpha1
kind: Queue
metadata:
  name: root.research
spec:
  capacity: 40%
  maxCapacity: 50%
