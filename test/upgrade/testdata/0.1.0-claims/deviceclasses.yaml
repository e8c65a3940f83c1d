apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata:
  creationTimestamp: "2027-01-04T20:39:16Z"
  generation: 1
  name: gpu.sandbox.bobbin.dev
  uid: 055b8ebd-8dec-4f55-b858-bb1268a8096d
spec:
  selectors:
  - cel:
      expression: device.driver == "gpu.sandbox.bobbin.dev"
