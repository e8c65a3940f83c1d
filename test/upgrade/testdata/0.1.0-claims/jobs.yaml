apiVersion: batch/v1
kind: Job
metadata:
  creationTimestamp: "2027-01-04T20:10:56Z"
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: eca9d5a9-d20b-4b25-b058-52d0bb91a111
    batch.kubernetes.io/job-name: delegated-gang-job
    bobbin.dev/queue: root.ml
    controller-uid: eca9d5a9-d20b-4b25-b058-52d0bb91a111
    job-name: delegated-gang-job
  name: delegated-gang-job
  namespace: team
  uid: eca9d5a9-d20b-4b25-b058-52d0bb91a111
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 2
  manualSelector: false
  parallelism: 2
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: eca9d5a9-d20b-4b25-b058-52d0bb91a111
  suspend: false
  template:
    metadata:
      annotations:
        bobbin.dev/min-count: "2"
      labels:
        batch.kubernetes.io/controller-uid: eca9d5a9-d20b-4b25-b058-52d0bb91a111
        batch.kubernetes.io/job-name: delegated-gang-job
        bobbin.dev/queue: root.ml
        controller-uid: eca9d5a9-d20b-4b25-b058-52d0bb91a111
        job-name: delegated-gang-job
    spec:
      containers:
      - command:
        - sh
        - -c
        - sleep 3600
        image: busybox
        imagePullPolicy: Always
        name: main
        resources:
          requests:
            cpu: "1"
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        kubernetes.io/hostname: general
      restartPolicy: Never
      schedulerName: bobbin
      securityContext: {}
      terminationGracePeriodSeconds: 3600
      volumes:
      - name: data
        persistentVolumeClaim:
          claimName: data
status:
  active: 2
  ready: 2
  startTime: "2027-01-04T20:10:56Z"
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  creationTimestamp: "2027-01-04T20:10:55Z"
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: a6738120-c630-4d6c-8736-2fbbf4c976f5
    batch.kubernetes.io/job-name: gang-job
    bobbin.dev/queue: root.ml
    controller-uid: a6738120-c630-4d6c-8736-2fbbf4c976f5
    job-name: gang-job
  name: gang-job
  namespace: team
  uid: a6738120-c630-4d6c-8736-2fbbf4c976f5
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 2
  manualSelector: false
  parallelism: 2
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: a6738120-c630-4d6c-8736-2fbbf4c976f5
  suspend: false
  template:
    metadata:
      annotations:
        bobbin.dev/min-count: "2"
      labels:
        batch.kubernetes.io/controller-uid: a6738120-c630-4d6c-8736-2fbbf4c976f5
        batch.kubernetes.io/job-name: gang-job
        bobbin.dev/queue: root.ml
        controller-uid: a6738120-c630-4d6c-8736-2fbbf4c976f5
        job-name: gang-job
    spec:
      containers:
      - command:
        - sh
        - -c
        - sleep 3600
        image: busybox
        imagePullPolicy: Always
        name: main
        resources:
          requests:
            cpu: "1"
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        kubernetes.io/hostname: general
      restartPolicy: Never
      schedulerName: bobbin
      securityContext: {}
      terminationGracePeriodSeconds: 3600
status:
  active: 2
  ready: 2
  startTime: "2027-01-04T20:10:55Z"
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  creationTimestamp: "2027-01-04T20:11:00Z"
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 042262f3-9e43-4cf7-9265-f409e631d7ab
    batch.kubernetes.io/job-name: gated-gang
    bobbin.dev/queue: root.capped
    controller-uid: 042262f3-9e43-4cf7-9265-f409e631d7ab
    job-name: gated-gang
  name: gated-gang
  namespace: team
  uid: 042262f3-9e43-4cf7-9265-f409e631d7ab
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 2
  manualSelector: false
  parallelism: 2
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 042262f3-9e43-4cf7-9265-f409e631d7ab
  suspend: false
  template:
    metadata:
      annotations:
        bobbin.dev/min-count: "2"
      labels:
        batch.kubernetes.io/controller-uid: 042262f3-9e43-4cf7-9265-f409e631d7ab
        batch.kubernetes.io/job-name: gated-gang
        bobbin.dev/queue: root.capped
        controller-uid: 042262f3-9e43-4cf7-9265-f409e631d7ab
        job-name: gated-gang
    spec:
      containers:
      - command:
        - sh
        - -c
        - sleep 3600
        image: busybox
        imagePullPolicy: Always
        name: main
        resources:
          requests:
            cpu: 500m
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        kubernetes.io/hostname: general
      restartPolicy: Never
      schedulerName: bobbin
      securityContext: {}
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
              volumeMode: Filesystem
        name: scratch
status:
  active: 2
  ready: 0
  startTime: "2027-01-04T20:11:00Z"
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  creationTimestamp: "2027-01-04T20:10:58Z"
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: e2d08894-4a78-4c7e-bdcc-ad6728b83226
    batch.kubernetes.io/job-name: job
    bobbin.dev/queue: root.ml
    controller-uid: e2d08894-4a78-4c7e-bdcc-ad6728b83226
    job-name: job
  name: job
  namespace: team
  uid: e2d08894-4a78-4c7e-bdcc-ad6728b83226
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 2
  manualSelector: false
  parallelism: 2
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: e2d08894-4a78-4c7e-bdcc-ad6728b83226
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: e2d08894-4a78-4c7e-bdcc-ad6728b83226
        batch.kubernetes.io/job-name: job
        bobbin.dev/queue: root.ml
        controller-uid: e2d08894-4a78-4c7e-bdcc-ad6728b83226
        job-name: job
    spec:
      containers:
      - command:
        - sh
        - -c
        - sleep 3600
        image: busybox
        imagePullPolicy: Always
        name: main
        resources:
          requests:
            cpu: "1"
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        kubernetes.io/hostname: general
      restartPolicy: Never
      schedulerName: bobbin
      securityContext: {}
      terminationGracePeriodSeconds: 3600
status:
  active: 2
  ready: 2
  startTime: "2027-01-04T20:10:58Z"
  terminating: 0
  uncountedTerminatedPods: {}
