apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    pv.kubernetes.io/bind-completed: "yes"
  creationTimestamp: "2027-01-04T20:10:53Z"
  finalizers:
  - kubernetes.io/pvc-protection
  name: data
  namespace: team
  uid: 0c7332e5-1573-4abc-a5d6-4914b15a23a3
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
    lastTransitionTime: "2027-01-04T20:10:55Z"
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
  creationTimestamp: "2027-01-04T20:10:59Z"
  finalizers:
  - kubernetes.io/pvc-protection
  name: devices-workers-0-efhdyb7k-scratch
  namespace: team
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Pod
    name: devices-workers-0-efhdyb7k
    uid: ca9fc857-a464-463f-8c40-658aa349eaaf
  uid: f5c088e8-958d-4939-a47e-9faec86a70d1
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: first-use
  volumeMode: Filesystem
  volumeName: pvc-f5c088e8-958d-4939-a47e-9faec86a70d1
status:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:59Z"
    message: A pod is currently referencing this PVC
    reason: PodUsingPVC
    status: "False"
    type: Unused
  phase: Bound
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  creationTimestamp: "2027-01-04T20:10:59Z"
  finalizers:
  - kubernetes.io/pvc-protection
  name: devices-workers-1-ej5klg4w-scratch
  namespace: team
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Pod
    name: devices-workers-1-ej5klg4w
    uid: 52ac8a55-6e8f-48da-a6e4-d8059ddee1c5
  uid: bd1ceed4-4908-4570-92b1-3f2d6c560dee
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
  creationTimestamp: "2027-01-04T20:10:59Z"
  finalizers:
  - kubernetes.io/pvc-protection
  name: devices-workers-2-7tavpd7e-scratch
  namespace: team
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Pod
    name: devices-workers-2-7tavpd7e
    uid: 005ab654-44cc-4f7b-ad02-2e3cdde05783
  uid: b27eebe9-eaf3-4c8a-bb99-3ba995d24ab2
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: first-use
  volumeMode: Filesystem
  volumeName: pvc-b27eebe9-eaf3-4c8a-bb99-3ba995d24ab2
status:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:59Z"
    message: A pod is currently referencing this PVC
    reason: PodUsingPVC
    status: "False"
    type: Unused
  phase: Bound
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  creationTimestamp: "2027-01-04T20:11:00Z"
  finalizers:
  - kubernetes.io/pvc-protection
  name: gated-gang-4p8h7-scratch
  namespace: team
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Pod
    name: gated-gang-4p8h7
    uid: 38926a55-d95c-4d1c-b0d1-3417aa23b0ba
  uid: 461a7457-8e6f-497f-b31f-7a9938631333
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
  creationTimestamp: "2027-01-04T20:11:00Z"
  finalizers:
  - kubernetes.io/pvc-protection
  name: gated-gang-5lq6c-scratch
  namespace: team
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Pod
    name: gated-gang-5lq6c
    uid: 61351383-e762-4dc6-8a3c-7fe41f320e84
  uid: 5df8a379-1c4a-42f1-a8f5-d1b3ca36e794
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
  creationTimestamp: "2027-01-04T20:11:00Z"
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
    uid: c3043b72-0890-496a-8a13-96fa1efe11fc
  uid: 79ca5890-4b17-4ed0-9c50-c27fdb2adef8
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
  creationTimestamp: "2027-01-04T20:11:00Z"
  finalizers:
  - kubernetes.io/pvc-protection
  name: late
  namespace: team
  uid: f4168e80-4ca1-47dd-b3d7-5dac3438c9bd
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
  creationTimestamp: "2027-01-04T20:11:00Z"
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
    uid: 785a952f-d32d-41c5-8a08-3325577aecc6
  uid: fca959ed-ac84-4908-ab96-d8e0cbaed341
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
