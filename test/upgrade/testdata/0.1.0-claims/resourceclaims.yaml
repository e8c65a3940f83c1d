apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  annotations:
    resource.kubernetes.io/pod-claim-name: gpu
  creationTimestamp: "2027-01-04T20:39:16Z"
  finalizers:
  - resource.kubernetes.io/delete-protection
  generateName: devices-workers-0-v2my4yua-gpu-
  name: devices-workers-0-v2my4yua-gpu-9p2gh
  namespace: team
  ownerReferences:
  - apiVersion: v1
    controller: true
    kind: Pod
    name: devices-workers-0-v2my4yua
    uid: a2b21431-8ceb-402c-87b1-9d58fc86e859
  uid: 5e6ae5da-1a76-41e3-8a77-43dc66107b9b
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
    allocationTimestamp: "2027-01-04T20:39:17Z"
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
  - name: devices-workers-0-v2my4yua
    resource: pods
    uid: a2b21431-8ceb-402c-87b1-9d58fc86e859
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  annotations:
    resource.kubernetes.io/pod-claim-name: gpu
  creationTimestamp: "2027-01-04T20:39:16Z"
  generateName: devices-workers-1-6sqg6ufe-gpu-
  name: devices-workers-1-6sqg6ufe-gpu-8v8w2
  namespace: team
  ownerReferences:
  - apiVersion: v1
    controller: true
    kind: Pod
    name: devices-workers-1-6sqg6ufe
    uid: cf8de518-3dc9-487b-bf90-8eebc23a5caa
  uid: 57b3f31c-9d8e-4d1a-abdc-48dca07bb344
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
  creationTimestamp: "2027-01-04T20:39:16Z"
  finalizers:
  - resource.kubernetes.io/delete-protection
  generateName: devices-workers-2-35elfokh-gpu-
  name: devices-workers-2-35elfokh-gpu-2vcxq
  namespace: team
  ownerReferences:
  - apiVersion: v1
    controller: true
    kind: Pod
    name: devices-workers-2-35elfokh
    uid: b346f1bc-0005-42f0-b479-3755d5f4ecc2
  uid: 71fb012f-e1f0-49e5-9cdb-696ac28c710e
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
    allocationTimestamp: "2027-01-04T20:39:17Z"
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
  - name: devices-workers-2-35elfokh
    resource: pods
    uid: b346f1bc-0005-42f0-b479-3755d5f4ecc2
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  annotations:
    resource.kubernetes.io/pod-claim-name: gpu
  creationTimestamp: "2027-01-04T20:39:18Z"
  generateName: gated-gpu-gpu-
  name: gated-gpu-gpu-cw8s5
  namespace: team
  ownerReferences:
  - apiVersion: v1
    controller: true
    kind: Pod
    name: gated-gpu
    uid: ba92ec79-dbb6-4280-b8ef-1ae61e49edb0
  uid: 495edda5-f88b-4896-8f36-b22312883d87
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
  creationTimestamp: "2027-01-04T20:39:18Z"
  generateName: waiting-gpu-gpu-
  name: waiting-gpu-gpu-lrpnq
  namespace: team
  ownerReferences:
  - apiVersion: v1
    controller: true
    kind: Pod
    name: waiting-gpu
    uid: b7968a2a-c381-4e70-9149-b04b8ed33359
  uid: ae118c17-8d3a-4915-8e02-8f973a10ad78
spec:
  devices:
    requests:
    - exactly:
        allocationMode: ExactCount
        count: 1
        deviceClassName: gpu.sandbox.bobbin.dev
      name: gpu
status: {}
