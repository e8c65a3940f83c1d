apiVersion: bobbin.dev/v1alpha1
kind: Queue
metadata:
  name: root.analytics
spec:
  capacity: 50%
