apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  creationTimestamp: "2027-01-04T20:10:59Z"
  name: first-use
  uid: 5856c71e-045b-446e-9e6c-cca0633d23b3
parameters:
  topologyKey: kubernetes.io/hostname
provisioner: sandbox.bobbin.dev
reclaimPolicy: Delete
volumeBindingMode: WaitForFirstConsumer
