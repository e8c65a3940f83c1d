apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata:
  creationTimestamp: "2027-01-04T20:10:59Z"
  generation: 1
  name: gpu.sandbox.bobbin.dev
  uid: aa489dfe-dec5-4040-b77b-b3c28f6ef0dd
spec:
  selectors:
  - cel:
      expression: device.driver == "gpu.sandbox.bobbin.dev"
