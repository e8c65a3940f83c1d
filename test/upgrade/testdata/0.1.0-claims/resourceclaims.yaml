apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  annotations:
    resource.kubernetes.io/pod-claim-name: gpu
  creationTimestamp: "2027-01-04T20:10:59Z"
  finalizers:
  - resource.kubernetes.io/delete-protection
  generateName: devices-workers-0-efhdyb7k-gpu-
  name: devices-workers-0-efhdyb7k-gpu-7nfzd
  namespace: team
  ownerReferences:
  - apiVersion: v1
    controller: true
    kind: Pod
    name: devices-workers-0-efhdyb7k
    uid: ca9fc857-a464-463f-8c40-658aa349eaaf
  uid: c1258e55-0304-4250-8092-0d7e005166d6
spec:
  devices:
    requests:
    - exactly:
        allocationMode: ExactCount
        count: 1
        deviceClassName: gpu.sandbox.bobbin.dev
      name: gpu
status:
  allocation:
    allocationTimestamp: "2027-01-04T20:10:59Z"
    devices:
      results:
      - device: gpu-1
        driver: gpu.sandbox.bobbin.dev
        pool: general
        request: gpu
    nodeSelector:
      nodeSelectorTerms:
      - matchFields:
        - key: metadata.name
          operator: In
          values:
          - general
  reservedFor:
  - name: devices-workers-0-efhdyb7k
    resource: pods
    uid: ca9fc857-a464-463f-8c40-658aa349eaaf
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  annotations:
    resource.kubernetes.io/pod-claim-name: gpu
  creationTimestamp: "2027-01-04T20:10:59Z"
  generateName: devices-workers-1-ej5klg4w-gpu-
  name: devices-workers-1-ej5klg4w-gpu-cbsgv
  namespace: team
  ownerReferences:
  - apiVersion: v1
    controller: true
    kind: Pod
    name: devices-workers-1-ej5klg4w
    uid: 52ac8a55-6e8f-48da-a6e4-d8059ddee1c5
  uid: 568fdb03-f4c0-4b08-9685-edb912c03763
spec:
  devices:
    requests:
    - exactly:
        allocationMode: ExactCount
        count: 1
        deviceClassName: gpu.sandbox.bobbin.dev
      name: gpu
status: {}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  annotations:
    resource.kubernetes.io/pod-claim-name: gpu
  creationTimestamp: "2027-01-04T20:10:59Z"
  finalizers:
  - resource.kubernetes.io/delete-protection
  generateName: devices-workers-2-7tavpd7e-gpu-
  name: devices-workers-2-7tavpd7e-gpu-9jmfp
  namespace: team
  ownerReferences:
  - apiVersion: v1
    controller: true
    kind: Pod
    name: devices-workers-2-7tavpd7e
    uid: 005ab654-44cc-4f7b-ad02-2e3cdde05783
  uid: 2c69011e-0e1b-474b-939a-ae53d5613d2b
spec:
  devices:
    requests:
    - exactly:
        allocationMode: ExactCount
        count: 1
        deviceClassName: gpu.sandbox.bobbin.dev
      name: gpu
status:
  allocation:
    allocationTimestamp: "2027-01-04T20:10:59Z"
    devices:
      results:
      - device: gpu-0
        driver: gpu.sandbox.bobbin.dev
        pool: general
        request: gpu
    nodeSelector:
      nodeSelectorTerms:
      - matchFields:
        - key: metadata.name
          operator: In
          values:
          - general
  reservedFor:
  - name: devices-workers-2-7tavpd7e
    resource: pods
    uid: 005ab654-44cc-4f7b-ad02-2e3cdde05783
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  annotations:
    resource.kubernetes.io/pod-claim-name: gpu
  creationTimestamp: "2027-01-04T20:11:00Z"
  generateName: gated-gpu-gpu-
  name: gated-gpu-gpu-vcdw7
  namespace: team
  ownerReferences:
  - apiVersion: v1
    controller: true
    kind: Pod
    name: gated-gpu
    uid: 836b79b5-b925-4b56-85b5-0fc1a83cb095
  uid: c70498d1-2d66-4433-9ded-ea4dd4c7de4a
spec:
  devices:
    requests:
    - exactly:
        allocationMode: ExactCount
        count: 1
        deviceClassName: gpu.sandbox.bobbin.dev
      name: gpu
status: {}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  annotations:
    resource.kubernetes.io/pod-claim-name: gpu
  creationTimestamp: "2027-01-04T20:11:00Z"
  generateName: waiting-gpu-gpu-
  name: waiting-gpu-gpu-qsbcs
  namespace: team
  ownerReferences:
  - apiVersion: v1
    controller: true
    kind: Pod
    name: waiting-gpu
    uid: 6f8f7c23-3201-4b0c-886c-1f4e7bd47a9f
  uid: 9d2cf919-b82e-43a0-be15-2793722c3427
spec:
  devices:
    requests:
    - exactly:
        allocationMode: ExactCount
        count: 1
        deviceClassName: gpu.sandbox.bobbin.dev
      name: gpu
status: {}
