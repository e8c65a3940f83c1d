apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    pv.kubernetes.io/bind-completed: "yes"
  creationTimestamp: "2027-01-04T20:39:11Z"
  finalizers:
  - kubernetes.io/pvc-protection
  name: data
  namespace: team
  uid: 7daea7d8-8b29-44f4-ad35-958a3dbb0941
spec:
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 1Gi
  volumeMode: Filesystem
  volumeName: team-data
status:
  accessModes:
  - ReadWriteMany
  capacity:
    storage: 1Gi
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    message: A pod is currently referencing this PVC
    reason: PodUsingPVC
    status: "False"
    type: Unused
  phase: Bound
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    pv.kubernetes.io/bind-completed: "yes"
    pv.kubernetes.io/bound-by-controller: "yes"
    volume.beta.kubernetes.io/storage-provisioner: sandbox.bobbin.dev
    volume.kubernetes.io/selected-node: general
    volume.kubernetes.io/storage-provisioner: sandbox.bobbin.dev
  creationTimestamp: "2027-01-04T20:39:16Z"
  finalizers:
  - kubernetes.io/pvc-protection
  name: devices-workers-0-v2my4yua-scratch
  namespace: team
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Pod
    name: devices-workers-0-v2my4yua
    uid: a2b21431-8ceb-402c-87b1-9d58fc86e859
  uid: 48f28880-c331-4db2-9ec0-d00dbbf37203
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: first-use
  volumeMode: Filesystem
  volumeName: pvc-48f28880-c331-4db2-9ec0-d00dbbf37203
status:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:17Z"
    message: A pod is currently referencing this PVC
    reason: PodUsingPVC
    status: "False"
    type: Unused
  phase: Bound
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  creationTimestamp: "2027-01-04T20:39:16Z"
  finalizers:
  - kubernetes.io/pvc-protection
  name: devices-workers-1-6sqg6ufe-scratch
  namespace: team
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Pod
    name: devices-workers-1-6sqg6ufe
    uid: cf8de518-3dc9-487b-bf90-8eebc23a5caa
  uid: 5f560ba8-404f-4ffb-8953-b4f5c51d91c5
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: first-use
  volumeMode: Filesystem
status:
  phase: Pending
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    pv.kubernetes.io/bind-completed: "yes"
    pv.kubernetes.io/bound-by-controller: "yes"
    volume.beta.kubernetes.io/storage-provisioner: sandbox.bobbin.dev
    volume.kubernetes.io/selected-node: general
    volume.kubernetes.io/storage-provisioner: sandbox.bobbin.dev
  creationTimestamp: "2027-01-04T20:39:16Z"
  finalizers:
  - kubernetes.io/pvc-protection
  name: devices-workers-2-35elfokh-scratch
  namespace: team
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Pod
    name: devices-workers-2-35elfokh
    uid: b346f1bc-0005-42f0-b479-3755d5f4ecc2
  uid: e5ec86d1-9cd1-4879-9785-6020f7c75cdc
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: first-use
  volumeMode: Filesystem
  volumeName: pvc-e5ec86d1-9cd1-4879-9785-6020f7c75cdc
status:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:17Z"
    message: A pod is currently referencing this PVC
    reason: PodUsingPVC
    status: "False"
    type: Unused
  phase: Bound
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  creationTimestamp: "2027-01-04T20:39:18Z"
  finalizers:
  - kubernetes.io/pvc-protection
  name: gated-gang-f2p99-scratch
  namespace: team
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Pod
    name: gated-gang-f2p99
    uid: 5a5a6a22-8612-48d6-8b8e-b656e26e7611
  uid: afeebdf3-b218-4ca9-ba17-989977b7cd1a
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: first-use
  volumeMode: Filesystem
status:
  phase: Pending
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  creationTimestamp: "2027-01-04T20:39:18Z"
  finalizers:
  - kubernetes.io/pvc-protection
  name: gated-gang-tgt29-scratch
  namespace: team
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Pod
    name: gated-gang-tgt29
    uid: 618012b7-2030-4423-b4cc-d2131f128032
  uid: 92d5ea2e-291c-4198-bb6e-56e42bc59dcd
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: first-use
  volumeMode: Filesystem
status:
  phase: Pending
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  creationTimestamp: "2027-01-04T20:39:18Z"
  finalizers:
  - kubernetes.io/pvc-protection
  name: gated-volume-scratch
  namespace: team
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Pod
    name: gated-volume
    uid: 0087e778-f5f5-4a02-a278-f54e570bc54c
  uid: dfda8f55-c721-4628-a816-c33517d8e291
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: first-use
  volumeMode: Filesystem
status:
  phase: Pending
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    volume.beta.kubernetes.io/storage-provisioner: sandbox.bobbin.dev
    volume.kubernetes.io/selected-node: general
    volume.kubernetes.io/storage-provisioner: sandbox.bobbin.dev
  creationTimestamp: "2027-01-04T20:39:18Z"
  finalizers:
  - kubernetes.io/pvc-protection
  name: late
  namespace: team
  uid: b09d3f69-53b6-408a-8b1b-d9989f236a81
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: first-use
  volumeMode: Filesystem
status:
  phase: Pending
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    volume.beta.kubernetes.io/storage-provisioner: sandbox.bobbin.dev
    volume.kubernetes.io/selected-node: general
    volume.kubernetes.io/storage-provisioner: sandbox.bobbin.dev
  creationTimestamp: "2027-01-04T20:39:18Z"
  finalizers:
  - kubernetes.io/pvc-protection
  name: waiting-volume-scratch
  namespace: team
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Pod
    name: waiting-volume
    uid: c688ba9d-0dd2-4c64-8453-f2faad2b2997
  uid: 89a3465d-c3c7-43f1-b018-0508a3183746
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: first-use
  volumeMode: Filesystem
status:
  phase: Pending
