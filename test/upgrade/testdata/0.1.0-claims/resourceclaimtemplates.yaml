apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  creationTimestamp: "2027-01-04T20:10:59Z"
  name: gpu
  namespace: team
  uid: 6da6b10c-13f2-457b-8c2d-b1f786349f63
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
