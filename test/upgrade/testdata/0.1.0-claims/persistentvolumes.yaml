apiVersion: v1
kind: PersistentVolume
metadata:
  annotations:
    pv.kubernetes.io/provisioned-by: sandbox.bobbin.dev
  creationTimestamp: "2027-01-04T20:39:17Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: pvc-48f28880-c331-4db2-9ec0-d00dbbf37203
  uid: 6060fc23-ac78-4226-bf4b-3a8bbb645e96
spec:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  claimRef:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: devices-workers-0-v2my4yua-scratch
    namespace: team
    uid: 48f28880-c331-4db2-9ec0-d00dbbf37203
  csi:
    driver: sandbox.bobbin.dev
    volumeHandle: pvc-48f28880-c331-4db2-9ec0-d00dbbf37203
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
  lastPhaseTransitionTime: "2027-01-04T20:39:17Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  annotations:
    pv.kubernetes.io/provisioned-by: sandbox.bobbin.dev
  creationTimestamp: "2027-01-04T20:39:17Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: pvc-e5ec86d1-9cd1-4879-9785-6020f7c75cdc
  uid: 53d51466-276d-4e4e-aecc-931ac247b031
spec:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  claimRef:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: devices-workers-2-35elfokh-scratch
    namespace: team
    uid: e5ec86d1-9cd1-4879-9785-6020f7c75cdc
  csi:
    driver: sandbox.bobbin.dev
    volumeHandle: pvc-e5ec86d1-9cd1-4879-9785-6020f7c75cdc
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
  lastPhaseTransitionTime: "2027-01-04T20:39:17Z"
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  annotations:
    pv.kubernetes.io/bound-by-controller: "yes"
  creationTimestamp: "2027-01-04T20:39:11Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: team-data
  uid: a4e0bbc0-7e60-4841-aecb-1bb3ccc11101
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
    uid: 7daea7d8-8b29-44f4-ad35-958a3dbb0941
  hostPath:
    path: /data
    type: ""
  persistentVolumeReclaimPolicy: Retain
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2027-01-04T20:39:11Z"
  phase: Bound
