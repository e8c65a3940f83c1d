apiVersion: bobbin.dev/v1alpha1
kind: Queue
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"bobbin.dev/v1alpha1","kind":"Queue","metadata":{"annotations":{},"name":"root"},"spec":{"cluster":{"deviceClasses":{"gpu.sandbox.bobbin.dev":"example.com/gpu"},"preemptionNoticeSeconds":90}}}
  creationTimestamp: "2027-01-04T20:10:53Z"
  generation: 1
  name: root
  uid: e67e5c9d-f1cf-4355-99dd-fd616beb22d0
spec:
  cluster:
    deviceClasses:
      gpu.sandbox.bobbin.dev: example.com/gpu
    preemptionNoticeSeconds: 90
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:10:53Z"
    message: ""
    observedGeneration: 1
    reason: Applied
    status: "True"
    type: Valid
  guaranteed:
    cpu: "69"
    ephemeral-storage: 300Gi
    memory: 192Gi
    pods: "330"
  limit:
    cpu: "69"
    ephemeral-storage: 300Gi
    memory: 192Gi
    pods: "330"
  masterUsed:
    cpu: "4"
    pods: "4"
  pending:
    cpu: "8"
    example.com/gpu: "1"
    pods: "9"
  runningApplications: 19
  state: Running
  used:
    cpu: "37"
    example.com/gpu: "4"
    pods: "37"
  waitingApplications: 6
---
apiVersion: bobbin.dev/v1alpha1
kind: Queue
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"bobbin.dev/v1alpha1","kind":"Queue","metadata":{"annotations":{},"name":"root.borrower"},"spec":{"capacity":"0%"}}
  creationTimestamp: "2027-01-04T20:10:53Z"
  generation: 1
  name: root.borrower
  uid: 1fbe8a1c-18fa-4334-bc45-0945352c6caf
spec:
  capacity: 0%
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:10:53Z"
    message: ""
    observedGeneration: 1
    reason: Applied
    status: "True"
    type: Valid
  limit:
    cpu: "69"
    ephemeral-storage: 300Gi
    memory: 192Gi
    pods: "330"
  runningApplications: 1
  state: Running
  used:
    cpu: "4"
    pods: "4"
  users:
  - used:
      cpu: "4"
      pods: "4"
    user: alice
  waitingApplications: 0
---
apiVersion: bobbin.dev/v1alpha1
kind: Queue
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"bobbin.dev/v1alpha1","kind":"Queue","metadata":{"annotations":{},"name":"root.capped"},"spec":{"capacity":"1%","resources":{"cpu":{"maxCapacity":1}}}}
  creationTimestamp: "2027-01-04T20:10:53Z"
  generation: 1
  name: root.capped
  uid: 244c0a5c-db25-41fe-bf13-d39ac6aea0ca
spec:
  capacity: 1%
  resources:
    cpu:
      maxCapacity: 1
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:10:53Z"
    message: ""
    observedGeneration: 1
    reason: Applied
    status: "True"
    type: Valid
  guaranteed:
    cpu: 690m
    ephemeral-storage: 3Gi
    memory: "2061584302"
    pods: "3"
  limit:
    cpu: "1"
    ephemeral-storage: 300Gi
    memory: 192Gi
    pods: "330"
  pending:
    cpu: "5"
    example.com/gpu: "1"
    pods: "6"
  runningApplications: 1
  state: Running
  used:
    cpu: "1"
    pods: "1"
  users:
  - used:
      cpu: "1"
      pods: "1"
    user: alice
  waitingApplications: 5
---
apiVersion: bobbin.dev/v1alpha1
kind: Queue
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"bobbin.dev/v1alpha1","kind":"Queue","metadata":{"annotations":{},"name":"root.etl"},"spec":{"capacity":"40%"}}
  creationTimestamp: "2027-01-04T20:10:53Z"
  generation: 1
  name: root.etl
  uid: 5761fc4d-5ae7-410d-991a-630be2e99421
spec:
  capacity: 40%
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:10:53Z"
    message: ""
    observedGeneration: 1
    reason: Applied
    status: "True"
    type: Valid
  guaranteed:
    cpu: 27600m
    ephemeral-storage: 120Gi
    memory: "82463372083"
    pods: "132"
  limit:
    cpu: "69"
    ephemeral-storage: 300Gi
    memory: 192Gi
    pods: "330"
  masterUsed:
    cpu: "3"
    pods: "3"
  pending:
    cpu: "1"
    pods: "1"
  runningApplications: 5
  state: Running
  used:
    cpu: "10"
    pods: "10"
  users:
  - used:
      cpu: "10"
      pods: "10"
    user: alice
  waitingApplications: 0
---
apiVersion: bobbin.dev/v1alpha1
kind: Queue
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"bobbin.dev/v1alpha1","kind":"Queue","metadata":{"annotations":{},"name":"root.ml"},"spec":{"capacity":"40%"}}
  creationTimestamp: "2027-01-04T20:10:53Z"
  generation: 1
  name: root.ml
  uid: 0e06eae3-0e2e-494d-9f2b-adbe6f8e5368
spec:
  capacity: 40%
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:10:53Z"
    message: ""
    observedGeneration: 1
    reason: Applied
    status: "True"
    type: Valid
  guaranteed:
    cpu: 27600m
    ephemeral-storage: 120Gi
    memory: "82463372083"
    pods: "132"
  limit:
    cpu: "69"
    ephemeral-storage: 300Gi
    memory: 192Gi
    pods: "330"
  masterUsed:
    cpu: "1"
    pods: "1"
  runningApplications: 12
  state: Running
  used:
    cpu: "22"
    example.com/gpu: "4"
    pods: "22"
  users:
  - used:
      cpu: "16"
      example.com/gpu: "4"
      pods: "16"
    user: alice
  - used:
      cpu: "6"
      pods: "6"
    user: team
  waitingApplications: 0
---
apiVersion: bobbin.dev/v1alpha1
kind: Queue
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"bobbin.dev/v1alpha1","kind":"Queue","metadata":{"annotations":{},"name":"root.owner"},"spec":{"capacity":"10%"}}
  creationTimestamp: "2027-01-04T20:10:53Z"
  generation: 1
  name: root.owner
  uid: 6be395ee-d136-4756-b0ac-3390c13872c8
spec:
  capacity: 10%
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:10:53Z"
    message: ""
    observedGeneration: 1
    reason: Applied
    status: "True"
    type: Valid
  guaranteed:
    cpu: 6900m
    ephemeral-storage: 30Gi
    memory: "20615843020"
    pods: "33"
  limit:
    cpu: "69"
    ephemeral-storage: 300Gi
    memory: 192Gi
    pods: "330"
  pending:
    cpu: "2"
    pods: "2"
  runningApplications: 0
  state: Running
  waitingApplications: 1
