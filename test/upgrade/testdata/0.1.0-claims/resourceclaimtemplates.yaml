apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  creationTimestamp: "2027-01-04T20:39:16Z"
  name: gpu
  namespace: team
  uid: 2b400f89-d9cb-4839-b11f-81b133fb9a79
spec:
  metadata: {}
  spec:
    devices:
      requests:
      - exactly:
          allocationMode: ExactCount
          count: 1
          deviceClassName: gpu.sandbox.bobbin.dev
        name: gpu
