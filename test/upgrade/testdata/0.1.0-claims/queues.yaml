apiVersion: bobbin.dev/v1alpha1
kind: Queue
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"bobbin.dev/v1alpha1","kind":"Queue","metadata":{"annotations":{},"name":"root"},"spec":{"cluster":{"deviceClasses":{"gpu.sandbox.bobbin.dev":"example.com/gpu"},"preemptionNoticeSeconds":90}}}
  creationTimestamp: "2027-01-04T20:39:10Z"
  generation: 1
  name: root
  uid: 18f3bd92-cf2c-4eb9-a0d4-1793c6fe8abb
spec:
  cluster:
    deviceClasses:
      gpu.sandbox.bobbin.dev: example.com/gpu
    preemptionNoticeSeconds: 90
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:10Z"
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
  creationTimestamp: "2027-01-04T20:39:10Z"
  generation: 1
  name: root.borrower
  uid: 53196892-31e9-429f-941c-4c7b0c4ac436
spec:
  capacity: 0%
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:11Z"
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
  creationTimestamp: "2027-01-04T20:39:10Z"
  generation: 1
  name: root.capped
  uid: 00831993-25fc-41a6-9a8f-e60b0006d5bc
spec:
  capacity: 1%
  resources:
    cpu:
      maxCapacity: 1
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:11Z"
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
  creationTimestamp: "2027-01-04T20:39:10Z"
  generation: 1
  name: root.etl
  uid: 83c2f405-cbb0-476c-a2fe-d3346b9d3597
spec:
  capacity: 40%
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:11Z"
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
  creationTimestamp: "2027-01-04T20:39:10Z"
  generation: 1
  name: root.ml
  uid: 250470a7-94df-465a-b3f9-7fa1a1733d46
spec:
  capacity: 40%
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:11Z"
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
  creationTimestamp: "2027-01-04T20:39:10Z"
  generation: 1
  name: root.owner
  uid: caf2494f-d4ef-4460-8ea0-d0a36f8493c7
spec:
  capacity: 10%
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:11Z"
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
