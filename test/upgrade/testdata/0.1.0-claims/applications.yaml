apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  annotations:
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:10:59Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  name: apart
  namespace: team
  uid: 349a024f-b585-47a4-82ac-93e152d8610d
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
                matchLabels:
                  bobbin.dev/application: apart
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
  - lastTransitionTime: "2027-01-04T20:10:59Z"
    message: 'Pod apart-workers-0-ajy7mffm has not started: Unschedulable: 0/3 nodes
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
  message: 'Pod apart-workers-0-ajy7mffm has not started: Unschedulable: 0/3 nodes
    are available: 1 node(s) didn''t match pod anti-affinity rules, 2 node(s) didn''t
    match Pod''s node affinity/selector.'
  partition: default
  queue: root.ml
  reason: PodPending
  startTime: "2027-01-04T20:10:59Z"
  state: Running
  usage:
    resourceSeconds:
      cpu: 402m
      pods: 402m
    until: "2027-01-04T20:10:59Z"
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
  creationTimestamp: "2027-01-04T20:11:01Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  name: borrower
  namespace: team
  uid: cd14109b-40cc-4a99-91e3-281dfc10e273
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
  - lastTransitionTime: "2027-01-04T20:11:01Z"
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
  startTime: "2027-01-04T20:11:01Z"
  state: Running
  usage:
    resourceSeconds:
      cpu: 811m
      pods: 811m
    until: "2027-01-04T20:11:01Z"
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
  creationTimestamp: "2027-01-04T20:11:00Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  name: cleaning
  namespace: team
  uid: 6bfeb996-4ae5-402d-a226-bf0a940ffdf1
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
  - finishTime: "2027-01-04T20:11:00Z"
    node: general
    number: 1
    pod: cleaning-master-1-mcsaksuk
    reason: Completed
    requested: true
    state: Succeeded
  cleanup:
    deadline: "2027-01-04T20:21:01Z"
    node: general
    pod: cleaning-cleanup-1-mjqumm5x
    state: Running
    try: 1
  conditions:
  - lastTransitionTime: "2027-01-04T20:11:00Z"
    message: ""
    observedGeneration: 1
    reason: NothingPending
    status: "False"
    type: Waiting
  outcome: Succeeded
  partition: default
  queue: root.ml
  reason: Completed
  startTime: "2027-01-04T20:11:00Z"
  state: CleaningUp
  usage:
    resourceSeconds:
      cpu: 212m
      pods: 212m
    until: "2027-01-04T20:11:00Z"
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
  creationTimestamp: "2027-01-04T20:11:01Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 2
  name: cleanup-owed
  namespace: team
  uid: ad27bfe5-413c-4318-afe0-f4d51fe8eee4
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
  - finishTime: "2027-01-04T20:11:01Z"
    message: The application was killed on request.
    node: general
    number: 1
    pod: cleanup-owed-master-1-jyydq2yb
    reason: Killed
    requested: true
    state: Killed
  cleanup:
    node: general
    state: Owed
  conditions:
  - lastTransitionTime: "2027-01-04T20:11:01Z"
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
  startTime: "2027-01-04T20:11:01Z"
  state: Killing
  usage:
    resourceSeconds:
      cpu: 440m
      pods: 440m
    until: "2027-01-04T20:11:01Z"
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
  creationTimestamp: "2027-01-04T20:11:00Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  name: cleanup-waits
  namespace: team
  uid: d6b5d03c-f177-459a-af88-df5c9d749bfc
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
  - finishTime: "2027-01-04T20:11:01Z"
    number: 1
    reason: Completed
    requested: true
    state: Succeeded
  cleanup:
    deadline: "2027-01-04T20:21:02Z"
    state: Running
    try: 1
  conditions:
  - lastTransitionTime: "2027-01-04T20:11:01Z"
    message: 'No node has room for a container of cpu=1: 0 of 3 nodes fit: 1 lacks
      cpu (most free: 0 of the 1 needed), 2 do not match the node selector or affinity.
      Room is held for it on node full as it comes free. It starts when containers
      end or nodes are added.'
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
  heldNodes:
  - full
  outcome: Succeeded
  partition: default
  queue: root.etl
  reason: Completed
  startTime: "2027-01-04T20:11:00Z"
  state: CleaningUp
  usage:
    resourceSeconds:
      cpu: 94m
      pods: 94m
    until: "2027-01-04T20:11:01Z"
  user: alice
---
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  annotations:
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:10:55Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  name: delegated
  namespace: team
  uid: 7eeb70b6-1374-4160-bbb1-49487cf6ad9b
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
    pod: delegated-master-1-kbm45fev
    requested: true
    state: Running
  conditions:
  - lastTransitionTime: "2027-01-04T20:10:55Z"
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
  startTime: "2027-01-04T20:10:55Z"
  state: Running
  usage:
    resourceSeconds:
      cpu: 1261m
      pods: 1261m
    until: "2027-01-04T20:10:55Z"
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
  creationTimestamp: "2027-01-04T20:10:59Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  name: devices
  namespace: team
  uid: b860c730-5517-476c-a2f5-c0dde268cacd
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
  - lastTransitionTime: "2027-01-04T20:10:59Z"
    message: 'Pod devices-workers-1-ej5klg4w has not started: Unschedulable: 0/3 nodes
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
  message: 'Pod devices-workers-1-ej5klg4w has not started: Unschedulable: 0/3 nodes
    are available: 1 cannot allocate all claims, 2 node(s) didn''t match Pod''s node
    affinity/selector.'
  partition: default
  queue: root.ml
  reason: PodPending
  startTime: "2027-01-04T20:11:00Z"
  state: Running
  usage:
    resourceSeconds:
      cpu: 3987m
      example.com/gpu: 3987m
      pods: 3987m
    until: "2027-01-04T20:11:00Z"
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
  creationTimestamp: "2027-01-04T20:10:53Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  name: directed
  namespace: team
  uid: 5f847684-467a-4018-8289-5bd01aa80314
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
  - finishTime: "2027-01-04T20:10:53Z"
    message: 'The master failed. Pod directed-master-1-ouvk7sj5 on node general: container
      main exited with code 1 (Error).'
    node: general
    number: 1
    pod: directed-master-1-ouvk7sj5
    reason: MasterFailed
    requested: true
    state: Failed
  - node: general
    notBefore: "2027-01-04T20:10:54Z"
    number: 2
    pod: directed-master-2-743klmnl
    requested: true
    state: Running
  conditions:
  - lastTransitionTime: "2027-01-04T20:10:55Z"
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
  startTime: "2027-01-04T20:10:53Z"
  state: Running
  usage:
    resourceSeconds:
      cpu: 5434m
      pods: 5434m
    until: "2027-01-04T20:10:55Z"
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
  creationTimestamp: "2027-01-04T20:11:00Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  name: filler
  namespace: team
  uid: 4b97dbcf-1aa4-418f-8f47-f3d60ada03ce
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
  - lastTransitionTime: "2027-01-04T20:11:01Z"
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
  startTime: "2027-01-04T20:11:01Z"
  state: Running
  usage:
    resourceSeconds:
      cpu: 204m
      pods: 204m
    until: "2027-01-04T20:11:01Z"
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
  creationTimestamp: "2027-01-04T20:10:53Z"
  generation: 1
  name: finished
  namespace: team
  uid: 9847fd80-4ef7-4d6c-b00e-1309f67ddd73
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
  - finishTime: "2027-01-04T20:10:53Z"
    number: 1
    reason: Completed
    requested: true
    state: Succeeded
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
  containers:
    failed: 0
    pending: 0
    released: 0
    running: 0
    starting: 0
    succeeded: 1
  finishTime: "2027-01-04T20:10:53Z"
  outcome: Succeeded
  partition: default
  queue: root.etl
  reason: Completed
  startTime: "2027-01-04T20:10:53Z"
  state: Succeeded
  usage:
    resourceSeconds:
      cpu: 43m
      pods: 43m
    until: "2027-01-04T20:10:53Z"
  user: alice
---
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  annotations:
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:10:55Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  name: gang
  namespace: team
  uid: 0c5186b3-c6ab-4b68-ae47-e5c3777f59eb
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
  - lastTransitionTime: "2027-01-04T20:10:55Z"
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
  startTime: "2027-01-04T20:10:55Z"
  state: Running
  usage:
    resourceSeconds:
      cpu: 598m
      pods: 598m
    until: "2027-01-04T20:10:55Z"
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
  creationTimestamp: "2027-01-04T20:11:01Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  name: owner
  namespace: team
  uid: 1c21e0b9-036a-4300-8bb7-e957084a05ce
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
  - lastTransitionTime: "2027-01-04T20:11:01Z"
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
  creationTimestamp: "2027-01-04T20:11:00Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  name: provisioning
  namespace: team
  uid: ccba4560-abe5-4ae8-995d-1ad398633c44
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
  - lastTransitionTime: "2027-01-04T20:11:00Z"
    message: Pod provisioning-workers-0-tt7vqwyt waits for a kube-scheduler to choose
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
  message: Pod provisioning-workers-0-tt7vqwyt waits for a kube-scheduler to choose
    its node. If this lasts, check that the scheduler runs.
  partition: default
  queue: root.ml
  reason: PodPending
  state: Accepted
  usage:
    resourceSeconds:
      cpu: 202m
      pods: 202m
    until: "2027-01-04T20:11:00Z"
  used:
    cpu: "1"
    pods: "1"
  user: alice
