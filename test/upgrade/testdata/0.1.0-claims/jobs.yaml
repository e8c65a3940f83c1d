apiVersion: batch/v1
kind: Job
metadata:
  creationTimestamp: "2027-01-04T20:39:15Z"
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: b6678ec7-98a1-4180-837c-044d7848fdbd
    batch.kubernetes.io/job-name: delegated-gang-job
    bobbin.dev/queue: root.ml
    controller-uid: b6678ec7-98a1-4180-837c-044d7848fdbd
    job-name: delegated-gang-job
  name: delegated-gang-job
  namespace: team
  uid: b6678ec7-98a1-4180-837c-044d7848fdbd
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 2
  manualSelector: false
  parallelism: 2
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: b6678ec7-98a1-4180-837c-044d7848fdbd
  suspend: false
  template:
    metadata:
      annotations:
        bobbin.dev/min-count: "2"
      labels:
        batch.kubernetes.io/controller-uid: b6678ec7-98a1-4180-837c-044d7848fdbd
        batch.kubernetes.io/job-name: delegated-gang-job
        bobbin.dev/queue: root.ml
        controller-uid: b6678ec7-98a1-4180-837c-044d7848fdbd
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
  startTime: "2027-01-04T20:39:15Z"
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  creationTimestamp: "2027-01-04T20:39:14Z"
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 4172df74-ff84-4a46-9342-aa71145b2e49
    batch.kubernetes.io/job-name: gang-job
    bobbin.dev/queue: root.ml
    controller-uid: 4172df74-ff84-4a46-9342-aa71145b2e49
    job-name: gang-job
  name: gang-job
  namespace: team
  uid: 4172df74-ff84-4a46-9342-aa71145b2e49
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 2
  manualSelector: false
  parallelism: 2
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 4172df74-ff84-4a46-9342-aa71145b2e49
  suspend: false
  template:
    metadata:
      annotations:
        bobbin.dev/min-count: "2"
      labels:
        batch.kubernetes.io/controller-uid: 4172df74-ff84-4a46-9342-aa71145b2e49
        batch.kubernetes.io/job-name: gang-job
        bobbin.dev/queue: root.ml
        controller-uid: 4172df74-ff84-4a46-9342-aa71145b2e49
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
  startTime: "2027-01-04T20:39:14Z"
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  creationTimestamp: "2027-01-04T20:39:18Z"
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 0cf740ff-506a-4682-aef1-534abf1a30a4
    batch.kubernetes.io/job-name: gated-gang
    bobbin.dev/queue: root.capped
    controller-uid: 0cf740ff-506a-4682-aef1-534abf1a30a4
    job-name: gated-gang
  name: gated-gang
  namespace: team
  uid: 0cf740ff-506a-4682-aef1-534abf1a30a4
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 2
  manualSelector: false
  parallelism: 2
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 0cf740ff-506a-4682-aef1-534abf1a30a4
  suspend: false
  template:
    metadata:
      annotations:
        bobbin.dev/min-count: "2"
      labels:
        batch.kubernetes.io/controller-uid: 0cf740ff-506a-4682-aef1-534abf1a30a4
        batch.kubernetes.io/job-name: gated-gang
        bobbin.dev/queue: root.capped
        controller-uid: 0cf740ff-506a-4682-aef1-534abf1a30a4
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
  startTime: "2027-01-04T20:39:18Z"
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  creationTimestamp: "2027-01-04T20:39:13Z"
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: a473aa7c-5468-4c2b-9236-76b68b58c99a
    batch.kubernetes.io/job-name: job
    bobbin.dev/queue: root.ml
    controller-uid: a473aa7c-5468-4c2b-9236-76b68b58c99a
    job-name: job
  name: job
  namespace: team
  uid: a473aa7c-5468-4c2b-9236-76b68b58c99a
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 2
  manualSelector: false
  parallelism: 2
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: a473aa7c-5468-4c2b-9236-76b68b58c99a
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: a473aa7c-5468-4c2b-9236-76b68b58c99a
        batch.kubernetes.io/job-name: job
        bobbin.dev/queue: root.ml
        controller-uid: a473aa7c-5468-4c2b-9236-76b68b58c99a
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
  startTime: "2027-01-04T20:39:13Z"
  terminating: 0
  uncountedTerminatedPods: {}
