apiVersion: bobbin.dev/v1alpha1
kind: ContainerAllocation
metadata:
  creationTimestamp: "2027-01-04T20:10:59Z"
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
    uid: 349a024f-b585-47a4-82ac-93e152d8610d
  uid: 9a6ffd9e-2b08-4265-9d06-826feaade134
spec:
  application:
    attempt: 1
    name: apart
    uid: 349a024f-b585-47a4-82ac-93e152d8610d
  count: 2
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:10:59Z"
    message: 'Pod apart-workers-0-ajy7mffm has not started: Unschedulable: 0/3 nodes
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
  creationTimestamp: "2027-01-04T20:11:01Z"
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
    uid: cd14109b-40cc-4a99-91e3-281dfc10e273
  uid: c3c9b95e-9f8a-4012-a51f-a59b4a58a1f4
spec:
  application:
    attempt: 1
    name: borrower
    uid: cd14109b-40cc-4a99-91e3-281dfc10e273
  count: 4
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:11:01Z"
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
    deadline: "2027-01-04T20:12:32Z"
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
  creationTimestamp: "2027-01-04T20:11:01Z"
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
    uid: ad27bfe5-413c-4318-afe0-f4d51fe8eee4
  uid: be523431-bc10-422c-93b0-66e346b72d33
spec:
  application:
    attempt: 1
    name: cleanup-owed
    uid: ad27bfe5-413c-4318-afe0-f4d51fe8eee4
  count: 1
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:11:01Z"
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
    pod: cleanup-owed-workers-0-unywzqu7
    time: "2027-01-04T20:11:01Z"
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
  creationTimestamp: "2027-01-04T20:11:00Z"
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
    uid: d6b5d03c-f177-459a-af88-df5c9d749bfc
  uid: 66937f6b-ce57-4515-b961-9ae4d6ce1bb7
spec:
  application:
    attempt: 1
    name: cleanup-waits
    uid: d6b5d03c-f177-459a-af88-df5c9d749bfc
  count: 1
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:11:01Z"
    message: ""
    observedGeneration: 1
    reason: NothingPending
    status: "False"
    type: Waiting
  - lastTransitionTime: "2027-01-04T20:11:01Z"
    message: ""
    observedGeneration: 1
    reason: Completed
    status: "True"
    type: Done
  - lastTransitionTime: "2027-01-04T20:11:01Z"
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
  creationTimestamp: "2027-01-04T20:10:55Z"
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
    uid: 7eeb70b6-1374-4160-bbb1-49487cf6ad9b
  uid: 1707e062-66fa-411b-9a2a-b24174130df4
spec:
  application:
    attempt: 1
    name: delegated
    uid: 7eeb70b6-1374-4160-bbb1-49487cf6ad9b
  count: 2
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:10:55Z"
    message: ""
    observedGeneration: 1
    reason: NothingPending
    status: "False"
    type: Waiting
  failed: 0
  gangStarted: true
  headroom:
    cpu: "46"
    ephemeral-storage: 300Gi
    memory: 192Gi
    pods: "307"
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
  creationTimestamp: "2027-01-04T20:10:59Z"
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
    uid: b860c730-5517-476c-a2f5-c0dde268cacd
  uid: b0dac610-5d8f-4c43-aff6-d68338259402
spec:
  application:
    attempt: 1
    name: devices
    uid: b860c730-5517-476c-a2f5-c0dde268cacd
  count: 3
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:10:59Z"
    message: 'Pod devices-workers-1-ej5klg4w has not started: Unschedulable: 0/3 nodes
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
  creationTimestamp: "2027-01-04T20:10:54Z"
  generation: 1
  name: directed.maps
  namespace: team
  uid: 2ed3fb8a-309d-41c5-bb41-dc4e95d29f25
spec:
  application:
    attempt: 2
    name: directed
    uid: 5f847684-467a-4018-8289-5bd01aa80314
  count: 3
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:10:55Z"
    message: ""
    observedGeneration: 1
    reason: NothingPending
    status: "False"
    type: Waiting
  failed: 0
  headroom:
    cpu: "46"
    ephemeral-storage: 300Gi
    memory: 192Gi
    pods: "307"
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
    pod: directed-maps-1-srqb4ly4
    time: "2027-01-04T20:10:54Z"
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
  creationTimestamp: "2027-01-04T20:10:54Z"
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
    uid: 5f847684-467a-4018-8289-5bd01aa80314
  uid: 0060fe33-92d7-41f9-ad11-a19769b8c98e
spec:
  application:
    attempt: 2
    name: directed
    uid: 5f847684-467a-4018-8289-5bd01aa80314
  count: 2
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:10:54Z"
    message: ""
    observedGeneration: 1
    reason: NothingPending
    status: "False"
    type: Waiting
  failed: 0
  headroom:
    cpu: "46"
    ephemeral-storage: 300Gi
    memory: 192Gi
    pods: "307"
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
  creationTimestamp: "2027-01-04T20:11:00Z"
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
    uid: 4b97dbcf-1aa4-418f-8f47-f3d60ada03ce
  uid: 36935710-5723-4ff9-b772-14d428ad852e
spec:
  application:
    attempt: 1
    name: filler
    uid: 4b97dbcf-1aa4-418f-8f47-f3d60ada03ce
  count: 1
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:11:01Z"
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
  creationTimestamp: "2027-01-04T20:10:53Z"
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
    uid: 9847fd80-4ef7-4d6c-b00e-1309f67ddd73
  uid: f9e8046f-9cb3-4d5c-9269-6a22e767089d
spec:
  application:
    attempt: 1
    name: finished
    uid: 9847fd80-4ef7-4d6c-b00e-1309f67ddd73
  count: 1
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:10:53Z"
    message: ""
    observedGeneration: 1
    reason: NothingPending
    status: "False"
    type: Waiting
  - lastTransitionTime: "2027-01-04T20:10:53Z"
    message: ""
    observedGeneration: 1
    reason: Completed
    status: "True"
    type: Done
  - lastTransitionTime: "2027-01-04T20:10:53Z"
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
  creationTimestamp: "2027-01-04T20:10:55Z"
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
    uid: 0c5186b3-c6ab-4b68-ae47-e5c3777f59eb
  uid: b86b67a6-81dd-4d5c-83a1-dd5a6f3039a8
spec:
  application:
    attempt: 1
    name: gang
    uid: 0c5186b3-c6ab-4b68-ae47-e5c3777f59eb
  count: 3
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:10:55Z"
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
  creationTimestamp: "2027-01-04T20:11:01Z"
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
    uid: 1c21e0b9-036a-4300-8bb7-e957084a05ce
  uid: 0fb4b337-1e5a-4ec6-9171-974e450cee5d
spec:
  application:
    attempt: 1
    name: owner
    uid: 1c21e0b9-036a-4300-8bb7-e957084a05ce
  count: 2
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:11:01Z"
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
  creationTimestamp: "2027-01-04T20:11:00Z"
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
    uid: ccba4560-abe5-4ae8-995d-1ad398633c44
  uid: 174600c4-9cb7-44a2-a327-e65c646e1179
spec:
  application:
    attempt: 1
    name: provisioning
    uid: ccba4560-abe5-4ae8-995d-1ad398633c44
  count: 1
  request: workers
status:
  conditions:
  - lastTransitionTime: "2027-01-04T20:11:00Z"
    message: Pod provisioning-workers-0-tt7vqwyt waits for a kube-scheduler to choose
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
