apiVersion: bobbin.dev/v1alpha1
kind: ContainerAllocation
metadata:
  creationTimestamp: "2027-01-04T20:39:16Z"
  generation: 1
  labels:
    bobbin.dev/application: apart
  name: apart.workers
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: apart
    uid: b7d45647-d527-4320-b956-a8e7e06346fb
  uid: 1def84a8-04b9-402d-9265-675fc8e87291
spec:
  application:
    attempt: 1
    name: apart
    uid: b7d45647-d527-4320-b956-a8e7e06346fb
  count: 2
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:17Z"
    message: 'Pod apart-workers-0-qks3rf3x has not started: Unschedulable: 0/3 nodes
      are available: 1 node(s) didn''t match pod anti-affinity rules, 2 node(s) didn''t
      match Pod''s node affinity/selector.'
    observedGeneration: 1
    reason: PodPending
    status: "True"
    type: Waiting
  failed: 0
  indexes:
    running: "1"
  observedGeneration: 1
  pending: 0
  released: 0
  running: 1
  size:
    cpu: "1"
    pods: "1"
  starting: 1
  succeeded: 0
---
apiVersion: bobbin.dev/v1alpha1
kind: ContainerAllocation
metadata:
  creationTimestamp: "2027-01-04T20:39:18Z"
  generation: 1
  labels:
    bobbin.dev/application: borrower
  name: borrower.workers
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: borrower
    uid: 874a4fd3-c304-4508-942f-fc086688c473
  uid: 81f4a1eb-2962-46ee-b7e0-0a557bfb0a89
spec:
  application:
    attempt: 1
    name: borrower
    uid: 874a4fd3-c304-4508-942f-fc086688c473
  count: 4
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:19Z"
    message: ""
    observedGeneration: 1
    reason: NothingPending
    status: "False"
    type: Waiting
  failed: 0
  indexes:
    running: 0-3
  observedGeneration: 1
  pending: 0
  preemption:
    deadline: "2027-01-04T20:40:50Z"
    indexes: 2-3
  released: 0
  running: 4
  size:
    cpu: "1"
    pods: "1"
  starting: 0
  succeeded: 0
---
apiVersion: bobbin.dev/v1alpha1
kind: ContainerAllocation
metadata:
  creationTimestamp: "2027-01-04T20:39:18Z"
  generation: 1
  labels:
    bobbin.dev/application: cleanup-owed
  name: cleanup-owed.workers
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: cleanup-owed
    uid: 1f9897de-c405-4f27-9b81-c9d0ee79df3d
  uid: 7f3f3c25-3cad-43f1-92f9-487ec7695d0b
spec:
  application:
    attempt: 1
    name: cleanup-owed
    uid: 1f9897de-c405-4f27-9b81-c9d0ee79df3d
  count: 1
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:18Z"
    message: Application cleanup-owed has ended as Killed.
    observedGeneration: 1
    reason: ApplicationEnded
    status: "True"
    type: Waiting
  failed: 0
  indexes:
    running: "0"
  observedGeneration: 1
  pending: 0
  recentExits:
  - cause: Released
    index: 0
    node: general
    pod: cleanup-owed-workers-0-epvmgg4u
    time: "2027-01-04T20:39:18Z"
  released: 0
  running: 1
  size:
    cpu: "1"
    pods: "1"
  starting: 0
  succeeded: 0
---
apiVersion: bobbin.dev/v1alpha1
kind: ContainerAllocation
metadata:
  creationTimestamp: "2027-01-04T20:39:18Z"
  generation: 1
  labels:
    bobbin.dev/application: cleanup-waits
  name: cleanup-waits.workers
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: cleanup-waits
    uid: 849e94a8-4212-42c6-8342-a1e2e3e0c055
  uid: 6f2e76f2-3f31-46a7-83b1-c718b079b95d
spec:
  application:
    attempt: 1
    name: cleanup-waits
    uid: 849e94a8-4212-42c6-8342-a1e2e3e0c055
  count: 1
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:18Z"
    message: ""
    observedGeneration: 1
    reason: NothingPending
    status: "False"
    type: Waiting
  - lastTransitionTime: "2027-01-04T20:39:18Z"
    message: ""
    observedGeneration: 1
    reason: Completed
    status: "True"
    type: Done
  - lastTransitionTime: "2027-01-04T20:39:18Z"
    message: ""
    observedGeneration: 1
    reason: Completed
    status: "True"
    type: Succeeded
  failed: 0
  indexes:
    succeeded: "0"
  observedGeneration: 1
  pending: 0
  released: 0
  running: 0
  size:
    cpu: "1"
    pods: "1"
  starting: 0
  succeeded: 1
---
apiVersion: bobbin.dev/v1alpha1
kind: ContainerAllocation
metadata:
  creationTimestamp: "2027-01-04T20:39:13Z"
  generation: 1
  labels:
    bobbin.dev/application: delegated
  name: delegated.workers
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: delegated
    uid: 9ca4ac0d-2e70-4ffd-a1df-be631155b0b1
  uid: 93bedbf7-541b-4b47-b1c9-4e4cf27582a7
spec:
  application:
    attempt: 1
    name: delegated
    uid: 9ca4ac0d-2e70-4ffd-a1df-be631155b0b1
  count: 2
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:13Z"
    message: ""
    observedGeneration: 1
    reason: NothingPending
    status: "False"
    type: Waiting
  failed: 0
  gangStarted: true
  headroom:
    cpu: "33"
    ephemeral-storage: 300Gi
    memory: 192Gi
    pods: "294"
  indexes:
    running: 0-1
  observedGeneration: 1
  pending: 0
  released: 0
  running: 2
  size:
    cpu: "1"
    pods: "1"
  starting: 0
  succeeded: 0
---
apiVersion: bobbin.dev/v1alpha1
kind: ContainerAllocation
metadata:
  creationTimestamp: "2027-01-04T20:39:16Z"
  generation: 1
  labels:
    bobbin.dev/application: devices
  name: devices.workers
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: devices
    uid: acedf017-8811-45e2-8db2-da02de116fc5
  uid: 6e673ed1-acbd-4a4f-a97c-955b49502f61
spec:
  application:
    attempt: 1
    name: devices
    uid: acedf017-8811-45e2-8db2-da02de116fc5
  count: 3
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:17Z"
    message: 'Pod devices-workers-1-6sqg6ufe has not started: Unschedulable: 0/3 nodes
      are available: 1 cannot allocate all claims, 2 node(s) didn''t match Pod''s
      node affinity/selector.'
    observedGeneration: 1
    reason: PodPending
    status: "True"
    type: Waiting
  failed: 0
  indexes:
    running: 0,2
  observedGeneration: 1
  pending: 0
  released: 0
  running: 2
  size:
    cpu: "1"
    pods: "1"
  starting: 1
  succeeded: 0
---
apiVersion: bobbin.dev/v1alpha1
kind: ContainerAllocation
metadata:
  creationTimestamp: "2027-01-04T20:39:11Z"
  generation: 1
  name: directed.maps
  namespace: team
  uid: fd53fa41-572d-4fa7-9046-1c9fb9845a92
spec:
  application:
    attempt: 2
    name: directed
    uid: 5978cc74-48bd-4b7c-8562-285c10460cfc
  count: 3
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:13Z"
    message: ""
    observedGeneration: 1
    reason: NothingPending
    status: "False"
    type: Waiting
  failed: 0
  headroom:
    cpu: "33"
    ephemeral-storage: 300Gi
    memory: 192Gi
    pods: "294"
  indexes:
    running: 1-2
    succeeded: "0"
  observedGeneration: 1
  pending: 0
  recentExits:
  - cause: Failed
    code: 1
    index: 1
    message: container main exited with code 1 (Error)
    node: general
    pod: directed-maps-1-du4t4wiu
    time: "2027-01-04T20:39:12Z"
  released: 0
  retries:
  - failures: 1
    indexes: "1"
  running: 2
  size:
    cpu: "1"
    pods: "1"
  starting: 0
  succeeded: 1
---
apiVersion: bobbin.dev/v1alpha1
kind: ContainerAllocation
metadata:
  creationTimestamp: "2027-01-04T20:39:12Z"
  generation: 1
  labels:
    bobbin.dev/application: directed
  name: directed.workers
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: directed
    uid: 5978cc74-48bd-4b7c-8562-285c10460cfc
  uid: e0935b01-e09a-46e4-b14b-e1bcfc1d9760
spec:
  application:
    attempt: 2
    name: directed
    uid: 5978cc74-48bd-4b7c-8562-285c10460cfc
  count: 2
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:12Z"
    message: ""
    observedGeneration: 1
    reason: NothingPending
    status: "False"
    type: Waiting
  failed: 0
  headroom:
    cpu: "33"
    ephemeral-storage: 300Gi
    memory: 192Gi
    pods: "294"
  indexes:
    running: 0-1
  observedGeneration: 1
  pending: 0
  released: 0
  running: 2
  size:
    cpu: "1"
    pods: "1"
  starting: 0
  succeeded: 0
---
apiVersion: bobbin.dev/v1alpha1
kind: ContainerAllocation
metadata:
  creationTimestamp: "2027-01-04T20:39:18Z"
  generation: 1
  labels:
    bobbin.dev/application: filler
  name: filler.workers
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: filler
    uid: 28fc0869-9e94-411f-8e4b-4fdedc597080
  uid: 8ccaee3d-4617-43e2-9bfc-47784fb0bf49
spec:
  application:
    attempt: 1
    name: filler
    uid: 28fc0869-9e94-411f-8e4b-4fdedc597080
  count: 1
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:18Z"
    message: ""
    observedGeneration: 1
    reason: NothingPending
    status: "False"
    type: Waiting
  failed: 0
  indexes:
    running: "0"
  observedGeneration: 1
  pending: 0
  released: 0
  running: 1
  size:
    cpu: "1"
    pods: "1"
  starting: 0
  succeeded: 0
---
apiVersion: bobbin.dev/v1alpha1
kind: ContainerAllocation
metadata:
  creationTimestamp: "2027-01-04T20:39:11Z"
  generation: 1
  labels:
    bobbin.dev/application: finished
  name: finished.workers
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: finished
    uid: afc06fc7-dfe1-46b2-a20e-79be06a702fa
  uid: 96bfeaa1-9658-417b-b3b3-5175da8a6160
spec:
  application:
    attempt: 1
    name: finished
    uid: afc06fc7-dfe1-46b2-a20e-79be06a702fa
  count: 1
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:11Z"
    message: ""
    observedGeneration: 1
    reason: NothingPending
    status: "False"
    type: Waiting
  - lastTransitionTime: "2027-01-04T20:39:11Z"
    message: ""
    observedGeneration: 1
    reason: Completed
    status: "True"
    type: Done
  - lastTransitionTime: "2027-01-04T20:39:11Z"
    message: ""
    observedGeneration: 1
    reason: Completed
    status: "True"
    type: Succeeded
  failed: 0
  indexes:
    succeeded: "0"
  observedGeneration: 1
  pending: 0
  released: 0
  running: 0
  size:
    cpu: "1"
    pods: "1"
  starting: 0
  succeeded: 1
---
apiVersion: bobbin.dev/v1alpha1
kind: ContainerAllocation
metadata:
  creationTimestamp: "2027-01-04T20:39:13Z"
  generation: 1
  labels:
    bobbin.dev/application: gang
  name: gang.workers
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: gang
    uid: b556dff3-61a9-4f16-bfee-5e0e2e7eb4bd
  uid: 279308cc-ac43-4389-9ce7-4e1880259c43
spec:
  application:
    attempt: 1
    name: gang
    uid: b556dff3-61a9-4f16-bfee-5e0e2e7eb4bd
  count: 3
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:13Z"
    message: ""
    observedGeneration: 1
    reason: NothingPending
    status: "False"
    type: Waiting
  failed: 0
  gangStarted: true
  indexes:
    running: 0-2
  observedGeneration: 1
  pending: 0
  released: 0
  running: 3
  size:
    cpu: "1"
    pods: "1"
  starting: 0
  succeeded: 0
---
apiVersion: bobbin.dev/v1alpha1
kind: ContainerAllocation
metadata:
  creationTimestamp: "2027-01-04T20:39:18Z"
  generation: 1
  labels:
    bobbin.dev/application: owner
  name: owner.workers
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: owner
    uid: 84497c87-3a7c-4bfe-8957-c3c75123e369
  uid: a8f1836f-b743-4f4d-826e-1a56b39851a3
spec:
  application:
    attempt: 1
    name: owner
    uid: 84497c87-3a7c-4bfe-8957-c3c75123e369
  count: 2
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:19Z"
    message: Room is being taken back for 2 containers, starting on node contested.
    observedGeneration: 1
    reason: Preempting
    status: "True"
    type: Waiting
  failed: 0
  observedGeneration: 1
  pending: 2
  released: 0
  running: 0
  size:
    cpu: "1"
    pods: "1"
  starting: 0
  succeeded: 0
---
apiVersion: bobbin.dev/v1alpha1
kind: ContainerAllocation
metadata:
  creationTimestamp: "2027-01-04T20:39:18Z"
  generation: 1
  labels:
    bobbin.dev/application: provisioning
  name: provisioning.workers
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: provisioning
    uid: 36a2e7cd-24fd-4cf8-8d9c-f8be1cd3eacb
  uid: 85cf9652-2e2c-4fe0-8051-75e7dc111514
spec:
  application:
    attempt: 1
    name: provisioning
    uid: 36a2e7cd-24fd-4cf8-8d9c-f8be1cd3eacb
  count: 1
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:18Z"
    message: Pod provisioning-workers-0-5x6gsyep waits for a kube-scheduler to choose
      its node. If this lasts, check that the scheduler runs.
    observedGeneration: 1
    reason: PodPending
    status: "True"
    type: Waiting
  failed: 0
  observedGeneration: 1
  pending: 0
  released: 0
  running: 0
  size:
    cpu: "1"
    pods: "1"
  starting: 1
  succeeded: 0
