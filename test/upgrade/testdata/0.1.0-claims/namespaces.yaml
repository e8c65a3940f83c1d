apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2027-01-04T20:10:53Z"
  labels:
    kubernetes.io/metadata.name: team
  name: team
  uid: 703decec-9338-4280-9549-b34b1056a04f
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
