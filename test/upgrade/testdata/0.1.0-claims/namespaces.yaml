apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2027-01-04T20:39:10Z"
  labels:
    kubernetes.io/metadata.name: team
  name: team
  uid: 6817e593-8468-4762-9ec6-c29e6109c013
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
