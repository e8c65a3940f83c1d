apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  creationTimestamp: "2027-01-04T20:39:16Z"
  name: first-use
  uid: 6b04bdb2-5152-477e-8d19-1533796e7727
parameters:
  topologyKey: kubernetes.io/hostname
provisioner: sandbox.bobbin.dev
reclaimPolicy: Delete
volumeBindingMode: WaitForFirstConsumer
