apiVersion: v1
kind: PersistentVolume
metadata:
  annotations:
    pv.kubernetes.io/provisioned-by: sandbox.bobbin.dev
  creationTimestamp: "2027-01-04T20:10:59Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: pvc-b27eebe9-eaf3-4c8a-bb99-3ba995d24ab2
  uid: 0edb5a7e-575d-4d09-a60d-8caeeeaaa684
spec:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  claimRef:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: devices-workers-2-7tavpd7e-scratch
    namespace: team
    uid: b27eebe9-eaf3-4c8a-bb99-3ba995d24ab2
  csi:
    driver: sandbox.bobbin.dev
    volumeHandle: pvc-b27eebe9-eaf3-4c8a-bb99-3ba995d24ab2
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values:
          - general
  persistentVolumeReclaimPolicy: Delete
  storageClassName: first-use
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2027-01-04T20:10:59Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  annotations:
    pv.kubernetes.io/provisioned-by: sandbox.bobbin.dev
  creationTimestamp: "2027-01-04T20:10:59Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: pvc-f5c088e8-958d-4939-a47e-9faec86a70d1
  uid: 782c4905-2d12-4ffd-9c26-1c4a8a9b4bfe
spec:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  claimRef:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: devices-workers-0-efhdyb7k-scratch
    namespace: team
    uid: f5c088e8-958d-4939-a47e-9faec86a70d1
  csi:
    driver: sandbox.bobbin.dev
    volumeHandle: pvc-f5c088e8-958d-4939-a47e-9faec86a70d1
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values:
          - general
  persistentVolumeReclaimPolicy: Delete
  storageClassName: first-use
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2027-01-04T20:10:59Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  annotations:
    pv.kubernetes.io/bound-by-controller: "yes"
  creationTimestamp: "2027-01-04T20:10:53Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: team-data
  uid: fd2efd89-2741-41f6-a427-dab9ee0ef898
spec:
  accessModes:
  - ReadWriteMany
  capacity:
    storage: 1Gi
  claimRef:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: data
    namespace: team
    resourceVersion: "338"
    uid: 0c7332e5-1573-4abc-a5d6-4914b15a23a3
  hostPath:
    path: /data
    type: ""
  persistentVolumeReclaimPolicy: Retain
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2027-01-04T20:10:53Z"
  phase: Bound
