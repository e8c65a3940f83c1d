apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  annotations:
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:39:16Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  name: apart
  namespace: team
  uid: b7d45647-d527-4320-b956-a8e7e06346fb
spec:
  queue: root.ml
  requests:
  - count: 2
    name: workers
    template:
      metadata: {}
      spec:
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
            - labelSelector:
                matchExpressions:
                - key: bobbin.dev/application
                  operator: In
                  values:
                  - apart
                  - waiting-apart
                  - gated-apart
              topologyKey: kubernetes.io/hostname
        containers:
        - command:
          - sh
          - -c
          - sleep 3600
          image: busybox
          name: main
          resources:
            requests:
              cpu: "1"
        nodeSelector:
          kubernetes.io/hostname: general
        restartPolicy: Never
        terminationGracePeriodSeconds: 3600
status:
  attempt: 1
  attempts:
  - number: 1
    requested: true
    state: Running
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:17Z"
    message: 'Pod apart-workers-0-qks3rf3x has not started: Unschedulable: 0/3 nodes
      are available: 1 node(s) didn''t match pod anti-affinity rules, 2 node(s) didn''t
      match Pod''s node affinity/selector.'
    observedGeneration: 1
    reason: PodPending
    status: "True"
    type: Waiting
  containers:
    failed: 0
    pending: 0
    released: 0
    running: 1
    starting: 1
    succeeded: 0
  message: 'Pod apart-workers-0-qks3rf3x has not started: Unschedulable: 0/3 nodes
    are available: 1 node(s) didn''t match pod anti-affinity rules, 2 node(s) didn''t
    match Pod''s node affinity/selector.'
  partition: default
  queue: root.ml
  reason: PodPending
  startTime: "2027-01-04T20:39:17Z"
  state: Running
  usage:
    resourceSeconds:
      cpu: 399m
      pods: 399m
    until: "2027-01-04T20:39:17Z"
  used:
    cpu: "2"
    pods: "2"
  user: alice
---
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  annotations:
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:39:18Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  name: borrower
  namespace: team
  uid: 874a4fd3-c304-4508-942f-fc086688c473
spec:
  queue: root.borrower
  requests:
  - count: 4
    name: workers
    template:
      metadata: {}
      spec:
        containers:
        - command:
          - sh
          - -c
          - sleep 3600
          image: busybox
          name: main
          resources:
            requests:
              cpu: "1"
        nodeSelector:
          kubernetes.io/hostname: contested
        restartPolicy: Never
        terminationGracePeriodSeconds: 3600
status:
  attempt: 1
  attempts:
  - number: 1
    requested: true
    state: Running
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:19Z"
    message: ""
    observedGeneration: 1
    reason: NothingPending
    status: "False"
    type: Waiting
  containers:
    failed: 0
    pending: 0
    released: 0
    running: 4
    starting: 0
    succeeded: 0
  partition: default
  queue: root.borrower
  startTime: "2027-01-04T20:39:19Z"
  state: Running
  usage:
    resourceSeconds:
      cpu: 838m
      pods: 838m
    until: "2027-01-04T20:39:19Z"
  used:
    cpu: "4"
    pods: "4"
  user: alice
---
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  annotations:
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:39:18Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  name: cleaning
  namespace: team
  uid: 05679de5-5665-40d8-8373-94e344ee0525
spec:
  cleanup:
    template:
      metadata: {}
      spec:
        containers:
        - command:
          - sh
          - -c
          - sleep 3600
          image: busybox
          name: main
          resources:
            requests:
              cpu: "1"
        nodeSelector:
          kubernetes.io/hostname: general
        restartPolicy: Never
        terminationGracePeriodSeconds: 3600
  master:
    template:
      metadata: {}
      spec:
        containers:
        - command:
          - sh
          - -c
          - sleep 3600
          image: busybox
          name: main
          resources:
            requests:
              cpu: "1"
        nodeSelector:
          kubernetes.io/hostname: general
        restartPolicy: Never
        terminationGracePeriodSeconds: 3600
  queue: root.ml
status:
  attempt: 1
  attempts:
  - finishTime: "2027-01-04T20:39:18Z"
    node: general
    number: 1
    pod: cleaning-master-1-jmjc7bfd
    reason: Completed
    requested: true
    state: Succeeded
  cleanup:
    deadline: "2027-01-04T20:49:19Z"
    node: general
    pod: cleaning-cleanup-1-rrnkh357
    state: Running
    try: 1
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:18Z"
    message: ""
    observedGeneration: 1
    reason: NothingPending
    status: "False"
    type: Waiting
  outcome: Succeeded
  partition: default
  queue: root.ml
  reason: Completed
  startTime: "2027-01-04T20:39:18Z"
  state: CleaningUp
  usage:
    resourceSeconds:
      cpu: 200m
      pods: 200m
    until: "2027-01-04T20:39:18Z"
  used:
    cpu: "1"
    pods: "1"
  user: alice
---
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  annotations:
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:39:18Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 2
  name: cleanup-owed
  namespace: team
  uid: 1f9897de-c405-4f27-9b81-c9d0ee79df3d
spec:
  cleanup:
    template:
      metadata: {}
      spec:
        containers:
        - command:
          - sh
          - -c
          - sleep 3600
          image: busybox
          name: main
          resources:
            requests:
              cpu: "1"
        nodeSelector:
          kubernetes.io/hostname: general
        restartPolicy: Never
        terminationGracePeriodSeconds: 3600
  desiredState: Killed
  master:
    template:
      metadata: {}
      spec:
        containers:
        - command:
          - sh
          - -c
          - sleep 3600
          image: busybox
          name: main
          resources:
            requests:
              cpu: "1"
        nodeSelector:
          kubernetes.io/hostname: general
        restartPolicy: Never
        terminationGracePeriodSeconds: 3600
  queue: root.etl
  requests:
  - count: 1
    name: workers
    template:
      metadata: {}
      spec:
        containers:
        - command:
          - sh
          - -c
          - sleep 3600
          image: busybox
          name: main
          resources:
            requests:
              cpu: "1"
        nodeSelector:
          kubernetes.io/hostname: general
        restartPolicy: Never
        terminationGracePeriodSeconds: 3600
status:
  attempt: 1
  attempts:
  - finishTime: "2027-01-04T20:39:18Z"
    message: The application was killed on request.
    node: general
    number: 1
    pod: cleanup-owed-master-1-tun7rgvp
    reason: Killed
    requested: true
    state: Killed
  cleanup:
    node: general
    state: Owed
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:18Z"
    message: ""
    observedGeneration: 2
    reason: NothingPending
    status: "False"
    type: Waiting
  containers:
    failed: 0
    pending: 0
    released: 0
    running: 1
    starting: 0
    succeeded: 0
  heldNodes:
  - general
  message: The application was killed on request.
  outcome: Killed
  partition: default
  queue: root.etl
  reason: Killed
  startTime: "2027-01-04T20:39:18Z"
  state: Killing
  usage:
    resourceSeconds:
      cpu: 394m
      pods: 394m
    until: "2027-01-04T20:39:18Z"
  used:
    cpu: "2"
    pods: "2"
  user: alice
---
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  annotations:
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:39:18Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  name: cleanup-waits
  namespace: team
  uid: 849e94a8-4212-42c6-8342-a1e2e3e0c055
spec:
  cleanup:
    template:
      metadata: {}
      spec:
        containers:
        - command:
          - sh
          - -c
          - sleep 3600
          image: busybox
          name: main
          resources:
            requests:
              cpu: "1"
        nodeSelector:
          kubernetes.io/hostname: full
        restartPolicy: Never
        terminationGracePeriodSeconds: 3600
  queue: root.etl
  requests:
  - count: 1
    name: workers
    template:
      metadata: {}
      spec:
        containers:
        - command:
          - sh
          - -c
          - sleep 3600
          image: busybox
          name: main
          resources:
            requests:
              cpu: "1"
        nodeSelector:
          kubernetes.io/hostname: general
        restartPolicy: Never
        terminationGracePeriodSeconds: 3600
status:
  attempt: 1
  attempts:
  - finishTime: "2027-01-04T20:39:18Z"
    number: 1
    reason: Completed
    requested: true
    state: Succeeded
  cleanup:
    deadline: "2027-01-04T20:49:19Z"
    state: Running
    try: 1
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:18Z"
    message: 'No node has room for a container of cpu=1: 0 of 3 nodes fit: 1 lacks
      cpu (most free: 0 of the 1 needed), 2 do not match the node selector or affinity.
      It starts when containers end or nodes are added.'
    observedGeneration: 1
    reason: NoRoom
    status: "True"
    type: Waiting
  containers:
    failed: 0
    pending: 0
    released: 0
    running: 0
    starting: 0
    succeeded: 1
  outcome: Succeeded
  partition: default
  queue: root.etl
  reason: Completed
  startTime: "2027-01-04T20:39:18Z"
  state: CleaningUp
  usage:
    resourceSeconds:
      cpu: 51m
      pods: 51m
    until: "2027-01-04T20:39:23Z"
  user: alice
---
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  annotations:
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:39:13Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  name: delegated
  namespace: team
  uid: 9ca4ac0d-2e70-4ffd-a1df-be631155b0b1
spec:
  cleanup:
    template:
      metadata: {}
      spec:
        containers:
        - command:
          - sh
          - -c
          - sleep 3600
          image: busybox
          name: main
          resources:
            requests:
              cpu: "1"
        nodeSelector:
          kubernetes.io/hostname: general
        restartPolicy: Never
        terminationGracePeriodSeconds: 3600
        volumes:
        - name: data
          persistentVolumeClaim:
            claimName: data
  master:
    template:
      metadata: {}
      spec:
        containers:
        - command:
          - sh
          - -c
          - sleep 3600
          image: busybox
          name: main
          resources:
            requests:
              cpu: "1"
        nodeSelector:
          kubernetes.io/hostname: general
        restartPolicy: Never
        terminationGracePeriodSeconds: 3600
        volumes:
        - name: data
          persistentVolumeClaim:
            claimName: data
  queue: root.ml
  requests:
  - count: 2
    minCount: 2
    name: workers
    template:
      metadata: {}
      spec:
        containers:
        - command:
          - sh
          - -c
          - sleep 3600
          image: busybox
          name: main
          resources:
            requests:
              cpu: "1"
        nodeSelector:
          kubernetes.io/hostname: general
        restartPolicy: Never
        terminationGracePeriodSeconds: 3600
        volumes:
        - name: data
          persistentVolumeClaim:
            claimName: data
status:
  attempt: 1
  attempts:
  - node: general
    number: 1
    pod: delegated-master-1-bjwg5hkj
    requested: true
    state: Running
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:13Z"
    message: ""
    observedGeneration: 1
    reason: NothingPending
    status: "False"
    type: Waiting
  containers:
    failed: 0
    pending: 0
    released: 0
    running: 2
    starting: 0
    succeeded: 0
  partition: default
  queue: root.ml
  startTime: "2027-01-04T20:39:13Z"
  state: Running
  usage:
    resourceSeconds:
      cpu: 647m
      pods: 647m
    until: "2027-01-04T20:39:13Z"
  used:
    cpu: "3"
    pods: "3"
  user: alice
---
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  annotations:
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:39:16Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  name: devices
  namespace: team
  uid: acedf017-8811-45e2-8db2-da02de116fc5
spec:
  queue: root.ml
  requests:
  - count: 3
    name: workers
    template:
      metadata: {}
      spec:
        containers:
        - command:
          - sh
          - -c
          - sleep 3600
          image: busybox
          name: main
          resources:
            requests:
              cpu: "1"
        nodeSelector:
          kubernetes.io/hostname: general
        resourceClaims:
        - name: gpu
          resourceClaimTemplateName: gpu
        restartPolicy: Never
        terminationGracePeriodSeconds: 3600
        volumes:
        - ephemeral:
            volumeClaimTemplate:
              metadata: {}
              spec:
                accessModes:
                - ReadWriteOnce
                resources:
                  requests:
                    storage: 1Gi
                storageClassName: first-use
          name: scratch
status:
  attempt: 1
  attempts:
  - number: 1
    requested: true
    state: Running
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:17Z"
    message: 'Pod devices-workers-1-6sqg6ufe has not started: Unschedulable: 0/3 nodes
      are available: 1 cannot allocate all claims, 2 node(s) didn''t match Pod''s
      node affinity/selector.'
    observedGeneration: 1
    reason: PodPending
    status: "True"
    type: Waiting
  containers:
    failed: 0
    pending: 0
    released: 0
    running: 2
    starting: 1
    succeeded: 0
  message: 'Pod devices-workers-1-6sqg6ufe has not started: Unschedulable: 0/3 nodes
    are available: 1 cannot allocate all claims, 2 node(s) didn''t match Pod''s node
    affinity/selector.'
  partition: default
  queue: root.ml
  reason: PodPending
  startTime: "2027-01-04T20:39:18Z"
  state: Running
  usage:
    resourceSeconds:
      cpu: 3876m
      example.com/gpu: 3876m
      pods: 3876m
    until: "2027-01-04T20:39:18Z"
  used:
    cpu: "3"
    example.com/gpu: "3"
    pods: "3"
  user: alice
---
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  annotations:
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:39:11Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  name: directed
  namespace: team
  uid: 5978cc74-48bd-4b7c-8562-285c10460cfc
spec:
  cleanup:
    template:
      metadata: {}
      spec:
        containers:
        - command:
          - sh
          - -c
          - sleep 3600
          image: busybox
          name: main
          resources:
            requests:
              cpu: "1"
        nodeSelector:
          kubernetes.io/hostname: general
        restartPolicy: Never
        terminationGracePeriodSeconds: 3600
  master:
    template:
      metadata: {}
      spec:
        containers:
        - command:
          - sh
          - -c
          - sleep 3600
          image: busybox
          name: main
          resources:
            requests:
              cpu: "1"
        nodeSelector:
          kubernetes.io/hostname: general
        restartPolicy: Never
        terminationGracePeriodSeconds: 3600
  queue: root.etl
  requests:
  - count: 2
    name: workers
    template:
      metadata: {}
      spec:
        containers:
        - command:
          - sh
          - -c
          - sleep 3600
          image: busybox
          name: main
          resources:
            requests:
              cpu: "1"
        nodeSelector:
          kubernetes.io/hostname: general
        restartPolicy: Never
        terminationGracePeriodSeconds: 3600
status:
  attempt: 2
  attempts:
  - finishTime: "2027-01-04T20:39:11Z"
    message: 'The master failed. Pod directed-master-1-jnr7lvne on node general: container
      main exited with code 1 (Error).'
    node: general
    number: 1
    pod: directed-master-1-jnr7lvne
    reason: MasterFailed
    requested: true
    state: Failed
  - node: general
    notBefore: "2027-01-04T20:39:12Z"
    number: 2
    pod: directed-master-2-2qhngkcw
    requested: true
    state: Running
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:13Z"
    message: ""
    observedGeneration: 1
    reason: NothingPending
    status: "False"
    type: Waiting
  containers:
    failed: 0
    pending: 0
    released: 0
    running: 4
    starting: 0
    succeeded: 1
  partition: default
  queue: root.etl
  startTime: "2027-01-04T20:39:11Z"
  state: Running
  usage:
    resourceSeconds:
      cpu: 5383m
      pods: 5383m
    until: "2027-01-04T20:39:13Z"
  used:
    cpu: "5"
    pods: "5"
  user: alice
---
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  annotations:
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:39:18Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  name: filler
  namespace: team
  uid: 28fc0869-9e94-411f-8e4b-4fdedc597080
spec:
  queue: root.etl
  requests:
  - count: 1
    name: workers
    template:
      metadata: {}
      spec:
        containers:
        - command:
          - sh
          - -c
          - sleep 3600
          image: busybox
          name: main
          resources:
            requests:
              cpu: "1"
        nodeSelector:
          kubernetes.io/hostname: full
        restartPolicy: Never
        terminationGracePeriodSeconds: 3600
status:
  attempt: 1
  attempts:
  - number: 1
    requested: true
    state: Running
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:18Z"
    message: ""
    observedGeneration: 1
    reason: NothingPending
    status: "False"
    type: Waiting
  containers:
    failed: 0
    pending: 0
    released: 0
    running: 1
    starting: 0
    succeeded: 0
  partition: default
  queue: root.etl
  startTime: "2027-01-04T20:39:18Z"
  state: Running
  usage:
    resourceSeconds:
      cpu: 214m
      pods: 214m
    until: "2027-01-04T20:39:18Z"
  used:
    cpu: "1"
    pods: "1"
  user: alice
---
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  annotations:
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:39:11Z"
  generation: 1
  name: finished
  namespace: team
  uid: afc06fc7-dfe1-46b2-a20e-79be06a702fa
spec:
  queue: root.etl
  requests:
  - count: 1
    name: workers
    template:
      metadata: {}
      spec:
        containers:
        - command:
          - sh
          - -c
          - sleep 3600
          image: busybox
          name: main
          resources:
            requests:
              cpu: "1"
        nodeSelector:
          kubernetes.io/hostname: general
        restartPolicy: Never
        terminationGracePeriodSeconds: 3600
status:
  attempt: 1
  attempts:
  - finishTime: "2027-01-04T20:39:11Z"
    number: 1
    reason: Completed
    requested: true
    state: Succeeded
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
  containers:
    failed: 0
    pending: 0
    released: 0
    running: 0
    starting: 0
    succeeded: 1
  finishTime: "2027-01-04T20:39:11Z"
  outcome: Succeeded
  partition: default
  queue: root.etl
  reason: Completed
  startTime: "2027-01-04T20:39:11Z"
  state: Succeeded
  usage:
    resourceSeconds:
      cpu: 42m
      pods: 42m
    until: "2027-01-04T20:39:11Z"
  user: alice
---
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  annotations:
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:39:13Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  name: gang
  namespace: team
  uid: b556dff3-61a9-4f16-bfee-5e0e2e7eb4bd
spec:
  queue: root.ml
  requests:
  - count: 3
    minCount: 3
    name: workers
    onFailure: RestartApplication
    template:
      metadata: {}
      spec:
        containers:
        - command:
          - sh
          - -c
          - sleep 3600
          image: busybox
          name: main
          resources:
            requests:
              cpu: "1"
        nodeSelector:
          kubernetes.io/hostname: general
        restartPolicy: Never
        terminationGracePeriodSeconds: 3600
status:
  attempt: 1
  attempts:
  - number: 1
    requested: true
    state: Running
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:13Z"
    message: ""
    observedGeneration: 1
    reason: NothingPending
    status: "False"
    type: Waiting
  containers:
    failed: 0
    pending: 0
    released: 0
    running: 3
    starting: 0
    succeeded: 0
  partition: default
  queue: root.ml
  startTime: "2027-01-04T20:39:13Z"
  state: Running
  usage:
    resourceSeconds:
      cpu: 600m
      pods: 600m
    until: "2027-01-04T20:39:13Z"
  used:
    cpu: "3"
    pods: "3"
  user: alice
---
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  annotations:
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:39:18Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  name: owner
  namespace: team
  uid: 84497c87-3a7c-4bfe-8957-c3c75123e369
spec:
  queue: root.owner
  requests:
  - count: 2
    name: workers
    template:
      metadata: {}
      spec:
        containers:
        - command:
          - sh
          - -c
          - sleep 3600
          image: busybox
          name: main
          resources:
            requests:
              cpu: "1"
        nodeSelector:
          kubernetes.io/hostname: contested
        restartPolicy: Never
        terminationGracePeriodSeconds: 3600
status:
  attempt: 1
  attempts:
  - number: 1
    requested: true
    state: Scheduled
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:19Z"
    message: Room is being taken back for 2 containers, starting on node contested.
    observedGeneration: 1
    reason: Preempting
    status: "True"
    type: Waiting
  containers:
    failed: 0
    pending: 2
    released: 0
    running: 0
    starting: 0
    succeeded: 0
  heldNodes:
  - contested
  message: Room is being taken back for 2 containers, starting on node contested.
  partition: default
  queue: root.owner
  reason: Preempting
  state: Accepted
  user: alice
---
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  annotations:
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:39:18Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  name: provisioning
  namespace: team
  uid: 36a2e7cd-24fd-4cf8-8d9c-f8be1cd3eacb
spec:
  queue: root.ml
  requests:
  - count: 1
    name: workers
    template:
      metadata: {}
      spec:
        containers:
        - command:
          - sh
          - -c
          - sleep 3600
          image: busybox
          name: main
          resources:
            requests:
              cpu: "1"
        nodeSelector:
          kubernetes.io/hostname: general
        restartPolicy: Never
        terminationGracePeriodSeconds: 3600
        volumes:
        - name: late
          persistentVolumeClaim:
            claimName: late
status:
  attempt: 1
  attempts:
  - number: 1
    requested: true
    state: Allocated
  conditions:
  - lastTransitionTime: "2027-01-04T20:39:18Z"
    message: Pod provisioning-workers-0-5x6gsyep waits for a kube-scheduler to choose
      its node. If this lasts, check that the scheduler runs.
    observedGeneration: 1
    reason: PodPending
    status: "True"
    type: Waiting
  containers:
    failed: 0
    pending: 0
    released: 0
    running: 0
    starting: 1
    succeeded: 0
  message: Pod provisioning-workers-0-5x6gsyep waits for a kube-scheduler to choose
    its node. If this lasts, check that the scheduler runs.
  partition: default
  queue: root.ml
  reason: PodPending
  state: Accepted
  usage:
    resourceSeconds:
      cpu: 213m
      pods: 213m
    until: "2027-01-04T20:39:18Z"
  used:
    cpu: "1"
    pods: "1"
  user: alice
