apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 9a6ffd9e-2b08-4265-9d06-826feaade134/0/0/0
  creationTimestamp: "2027-01-04T20:10:59Z"
  generation: 1
  labels:
    bobbin.dev/application: apart
    bobbin.dev/application-uid: 349a024f-b585-47a4-82ac-93e152d8610d
    bobbin.dev/role: worker
  name: apart-workers-0-ajy7mffm
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: apart
    uid: 349a024f-b585-47a4-82ac-93e152d8610d
  uid: f251a340-a57d-4a82-9e66-f01cd57ef396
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
    env:
    - name: BOBBIN_APPLICATION
      value: apart
    - name: BOBBIN_ATTEMPT
      value: "1"
    - name: BOBBIN_REQUEST
      value: workers
    - name: BOBBIN_INDEX
      value: "0"
    - name: BOBBIN_COUNT
      value: "2"
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-2fmc9
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin-delegate
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-2fmc9
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:59Z"
    message: '0/3 nodes are available: 1 node(s) didn''t match pod anti-affinity rules,
      2 node(s) didn''t match Pod''s node affinity/selector.'
    observedGeneration: 1
    reason: Unschedulable
    status: "False"
    type: PodScheduled
  phase: Pending
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 9a6ffd9e-2b08-4265-9d06-826feaade134/1/0/0
  creationTimestamp: "2027-01-04T20:10:59Z"
  generation: 1
  labels:
    bobbin.dev/application: apart
    bobbin.dev/application-uid: 349a024f-b585-47a4-82ac-93e152d8610d
    bobbin.dev/role: worker
  name: apart-workers-1-dnrwqija
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: apart
    uid: 349a024f-b585-47a4-82ac-93e152d8610d
  uid: 1aaaf780-17a6-46b0-a36b-615c9fc0a94e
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
    env:
    - name: BOBBIN_APPLICATION
      value: apart
    - name: BOBBIN_ATTEMPT
      value: "1"
    - name: BOBBIN_REQUEST
      value: workers
    - name: BOBBIN_INDEX
      value: "1"
    - name: BOBBIN_COUNT
      value: "2"
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-k4kdk
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin-delegate
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-k4kdk
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:59Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:59Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:59Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:59Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:59Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://1aaaf780-17a6-46b0-a36b-615c9fc0a94e-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:10:59Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:10:59Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: c3c9b95e-9f8a-4012-a51f-a59b4a58a1f4/0/0/0
  creationTimestamp: "2027-01-04T20:11:01Z"
  generation: 1
  labels:
    bobbin.dev/application: borrower
    bobbin.dev/application-uid: cd14109b-40cc-4a99-91e3-281dfc10e273
    bobbin.dev/role: worker
  name: borrower-workers-0-7fauac3q
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: borrower
    uid: cd14109b-40cc-4a99-91e3-281dfc10e273
  uid: bd782a41-cd34-41ac-b26d-85a00498bcb8
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: borrower
    - name: BOBBIN_ATTEMPT
      value: "1"
    - name: BOBBIN_REQUEST
      value: workers
    - name: BOBBIN_INDEX
      value: "0"
    - name: BOBBIN_COUNT
      value: "4"
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-cgcj4
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: contested
  nodeSelector:
    kubernetes.io/hostname: contested
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-cgcj4
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://bd782a41-cd34-41ac-b26d-85a00498bcb8-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:11:01Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:11:01Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: c3c9b95e-9f8a-4012-a51f-a59b4a58a1f4/1/0/0
  creationTimestamp: "2027-01-04T20:11:01Z"
  generation: 1
  labels:
    bobbin.dev/application: borrower
    bobbin.dev/application-uid: cd14109b-40cc-4a99-91e3-281dfc10e273
    bobbin.dev/role: worker
  name: borrower-workers-1-2elt2ecf
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: borrower
    uid: cd14109b-40cc-4a99-91e3-281dfc10e273
  uid: 3c9713dc-a22b-491e-996c-216f1e35a99a
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: borrower
    - name: BOBBIN_ATTEMPT
      value: "1"
    - name: BOBBIN_REQUEST
      value: workers
    - name: BOBBIN_INDEX
      value: "1"
    - name: BOBBIN_COUNT
      value: "4"
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-x7jcf
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: contested
  nodeSelector:
    kubernetes.io/hostname: contested
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-x7jcf
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://3c9713dc-a22b-491e-996c-216f1e35a99a-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:11:01Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:11:01Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: c3c9b95e-9f8a-4012-a51f-a59b4a58a1f4/2/0/0
    bobbin.dev/preempt-at: "2027-01-04T20:12:32Z"
  creationTimestamp: "2027-01-04T20:11:01Z"
  generation: 1
  labels:
    bobbin.dev/application: borrower
    bobbin.dev/application-uid: cd14109b-40cc-4a99-91e3-281dfc10e273
    bobbin.dev/role: worker
  name: borrower-workers-2-2wtri6gt
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: borrower
    uid: cd14109b-40cc-4a99-91e3-281dfc10e273
  uid: fc93eb82-8e76-4893-8d5b-b76b34b1bcd4
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: borrower
    - name: BOBBIN_ATTEMPT
      value: "1"
    - name: BOBBIN_REQUEST
      value: workers
    - name: BOBBIN_INDEX
      value: "2"
    - name: BOBBIN_COUNT
      value: "4"
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-5xj5g
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: contested
  nodeSelector:
    kubernetes.io/hostname: contested
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-5xj5g
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://fc93eb82-8e76-4893-8d5b-b76b34b1bcd4-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:11:01Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:11:01Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: c3c9b95e-9f8a-4012-a51f-a59b4a58a1f4/3/0/0
    bobbin.dev/preempt-at: "2027-01-04T20:12:32Z"
  creationTimestamp: "2027-01-04T20:11:01Z"
  generation: 1
  labels:
    bobbin.dev/application: borrower
    bobbin.dev/application-uid: cd14109b-40cc-4a99-91e3-281dfc10e273
    bobbin.dev/role: worker
  name: borrower-workers-3-of7wsqms
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: borrower
    uid: cd14109b-40cc-4a99-91e3-281dfc10e273
  uid: 64e3bdab-320b-4dac-a7b9-4fe02da32e60
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: borrower
    - name: BOBBIN_ATTEMPT
      value: "1"
    - name: BOBBIN_REQUEST
      value: workers
    - name: BOBBIN_INDEX
      value: "3"
    - name: BOBBIN_COUNT
      value: "4"
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-nfh2r
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: contested
  nodeSelector:
    kubernetes.io/hostname: contested
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-nfh2r
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://64e3bdab-320b-4dac-a7b9-4fe02da32e60-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:11:01Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:11:01Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 6bfeb996-4ae5-402d-a226-bf0a940ffdf1.cleanup.1/0/0/0
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:11:00Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  labels:
    bobbin.dev/application: cleaning
    bobbin.dev/application-uid: 6bfeb996-4ae5-402d-a226-bf0a940ffdf1
    bobbin.dev/role: cleanup
  name: cleaning-cleanup-1-mjqumm5x
  namespace: team
  uid: ce29e3e2-b809-4bfa-bc1a-1abb85b32936
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: cleaning
    - name: BOBBIN_ATTEMPT
      value: "1"
    - name: BOBBIN_NAMESPACE
      value: team
    - name: BOBBIN_APPLICATION_UID
      value: 6bfeb996-4ae5-402d-a226-bf0a940ffdf1
    - name: BOBBIN_OUTCOME
      value: Succeeded
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-b6bbw
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-b6bbw
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://ce29e3e2-b809-4bfa-bc1a-1abb85b32936-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:11:00Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:11:00Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 6bfeb996-4ae5-402d-a226-bf0a940ffdf1.master.1/0/0/0
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:11:00Z"
  generation: 1
  labels:
    bobbin.dev/application: cleaning
    bobbin.dev/application-uid: 6bfeb996-4ae5-402d-a226-bf0a940ffdf1
    bobbin.dev/role: master
  name: cleaning-master-1-mcsaksuk
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: cleaning
    uid: 6bfeb996-4ae5-402d-a226-bf0a940ffdf1
  uid: 68ae3436-1dd6-436f-966a-50261918a760
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: cleaning
    - name: BOBBIN_ATTEMPT
      value: "1"
    - name: BOBBIN_NAMESPACE
      value: team
    - name: BOBBIN_APPLICATION_UID
      value: 6bfeb996-4ae5-402d-a226-bf0a940ffdf1
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-zfj6k
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-zfj6k
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    status: "False"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    reason: PodCompleted
    status: "False"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    reason: PodCompleted
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://68ae3436-1dd6-436f-966a-50261918a760-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: false
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: false
    state:
      terminated:
        exitCode: 0
        finishedAt: "2027-01-04T20:11:00Z"
        reason: Completed
        startedAt: "2027-01-04T20:11:00Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Succeeded
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:11:00Z"
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2027-01-04T20:11:01Z"
  generation: 1
  labels:
    bobbin.dev/application: cleanup-owed
    bobbin.dev/application-uid: ad27bfe5-413c-4318-afe0-f4d51fe8eee4
    bobbin.dev/role: placeholder
  name: cleanup-owed-placeholder-r47fv7ub
  namespace: team
  uid: 3eced7b4-d83f-44b1-9bf2-152cfcf71950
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
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-hk66f
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: default-scheduler
  schedulingGates:
  - name: bobbin.dev/placeholder
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-hk66f
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    message: Scheduling is blocked due to non-empty scheduling gates
    reason: SchedulingGated
    status: "False"
    type: PodScheduled
  nominatedNodeName: general
  phase: Pending
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: be523431-bc10-422c-93b0-66e346b72d33/0/0/0
  creationTimestamp: "2027-01-04T20:11:01Z"
  deletionGracePeriodSeconds: 3600
  deletionTimestamp: "2027-01-04T21:11:01Z"
  generation: 2
  labels:
    bobbin.dev/application: cleanup-owed
    bobbin.dev/application-uid: ad27bfe5-413c-4318-afe0-f4d51fe8eee4
    bobbin.dev/role: worker
  name: cleanup-owed-workers-0-unywzqu7
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: cleanup-owed
    uid: ad27bfe5-413c-4318-afe0-f4d51fe8eee4
  uid: 3b5f1059-77af-4a9f-acb2-2f00b4a83c3d
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: cleanup-owed
    - name: BOBBIN_ATTEMPT
      value: "1"
    - name: BOBBIN_REQUEST
      value: workers
    - name: BOBBIN_INDEX
      value: "0"
    - name: BOBBIN_COUNT
      value: "1"
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-nqxrw
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-nqxrw
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://3b5f1059-77af-4a9f-acb2-2f00b4a83c3d-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:11:01Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 2
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:11:01Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 66937f6b-ce57-4515-b961-9ae4d6ce1bb7/0/0/0
  creationTimestamp: "2027-01-04T20:11:00Z"
  generation: 1
  labels:
    bobbin.dev/application: cleanup-waits
    bobbin.dev/application-uid: d6b5d03c-f177-459a-af88-df5c9d749bfc
    bobbin.dev/role: worker
  name: cleanup-waits-workers-0-otu3ygta
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: cleanup-waits
    uid: d6b5d03c-f177-459a-af88-df5c9d749bfc
  uid: 2a0bad7b-119a-4407-b33d-9e91284db722
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: cleanup-waits
    - name: BOBBIN_ATTEMPT
      value: "1"
    - name: BOBBIN_REQUEST
      value: workers
    - name: BOBBIN_INDEX
      value: "0"
    - name: BOBBIN_COUNT
      value: "1"
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-m9xbj
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-m9xbj
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    status: "False"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    reason: PodCompleted
    status: "False"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:01Z"
    reason: PodCompleted
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://2a0bad7b-119a-4407-b33d-9e91284db722-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: false
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: false
    state:
      terminated:
        exitCode: 0
        finishedAt: "2027-01-04T20:11:01Z"
        reason: Completed
        startedAt: "2027-01-04T20:11:00Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Succeeded
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:11:00Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/granted-queue: root.ml
    bobbin.dev/min-count: "2"
    bobbin.dev/rerouted: "true"
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:10:56Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: delegated-gang-job-
  generation: 2
  labels:
    batch.kubernetes.io/controller-uid: eca9d5a9-d20b-4b25-b058-52d0bb91a111
    batch.kubernetes.io/job-name: delegated-gang-job
    bobbin.dev/queue: root.ml
    controller-uid: eca9d5a9-d20b-4b25-b058-52d0bb91a111
    job-name: delegated-gang-job
  name: delegated-gang-job-bfwr6
  namespace: team
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: delegated-gang-job
    uid: eca9d5a9-d20b-4b25-b058-52d0bb91a111
  uid: f1684f90-2dfd-4d8c-87a4-65070c31e322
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
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-c6fv5
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin-delegate
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: kube-api-access-c6fv5
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:57Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:57Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:57Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:57Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:57Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://f1684f90-2dfd-4d8c-87a4-65070c31e322-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:10:57Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 2
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:10:57Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/granted-queue: root.ml
    bobbin.dev/min-count: "2"
    bobbin.dev/rerouted: "true"
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:10:57Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: delegated-gang-job-
  generation: 2
  labels:
    batch.kubernetes.io/controller-uid: eca9d5a9-d20b-4b25-b058-52d0bb91a111
    batch.kubernetes.io/job-name: delegated-gang-job
    bobbin.dev/queue: root.ml
    controller-uid: eca9d5a9-d20b-4b25-b058-52d0bb91a111
    job-name: delegated-gang-job
  name: delegated-gang-job-c7zdj
  namespace: team
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: delegated-gang-job
    uid: eca9d5a9-d20b-4b25-b058-52d0bb91a111
  uid: 6c38256f-a875-4519-9614-0b030997a75f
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
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-mshws
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin-delegate
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: kube-api-access-mshws
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:57Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:57Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:57Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:57Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:57Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://6c38256f-a875-4519-9614-0b030997a75f-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:10:57Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 2
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:10:57Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 7eeb70b6-1374-4160-bbb1-49487cf6ad9b.master.1/0/0/0
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:10:55Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  labels:
    bobbin.dev/application: delegated
    bobbin.dev/application-uid: 7eeb70b6-1374-4160-bbb1-49487cf6ad9b
    bobbin.dev/role: master
  name: delegated-master-1-kbm45fev
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: delegated
    uid: 7eeb70b6-1374-4160-bbb1-49487cf6ad9b
  uid: baedacf0-cf22-4b3b-8532-fc6ca04027d3
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: delegated
    - name: BOBBIN_ATTEMPT
      value: "1"
    - name: BOBBIN_NAMESPACE
      value: team
    - name: BOBBIN_APPLICATION_UID
      value: 7eeb70b6-1374-4160-bbb1-49487cf6ad9b
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-4wlvn
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin-delegate
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: kube-api-access-4wlvn
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://baedacf0-cf22-4b3b-8532-fc6ca04027d3-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:10:55Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:10:55Z"
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2027-01-04T20:10:55Z"
  generation: 1
  labels:
    bobbin.dev/application: delegated
    bobbin.dev/application-uid: 7eeb70b6-1374-4160-bbb1-49487cf6ad9b
    bobbin.dev/role: placeholder
  name: delegated-placeholder-dpuvppst
  namespace: team
  uid: b031418d-eda0-479e-9776-0159e01670d6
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
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-fpq2d
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: default-scheduler
  schedulingGates:
  - name: bobbin.dev/placeholder
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-fpq2d
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    message: Scheduling is blocked due to non-empty scheduling gates
    reason: SchedulingGated
    status: "False"
    type: PodScheduled
  nominatedNodeName: general
  phase: Pending
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 1707e062-66fa-411b-9a2a-b24174130df4/0/0/0
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:10:55Z"
  generation: 1
  labels:
    bobbin.dev/application: delegated
    bobbin.dev/application-uid: 7eeb70b6-1374-4160-bbb1-49487cf6ad9b
    bobbin.dev/gang: 7eeb70b6-1374-4160-bbb1-49487cf6ad9b
    bobbin.dev/role: worker
  name: delegated-workers-0-tfzx2e4v
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: delegated
    uid: 7eeb70b6-1374-4160-bbb1-49487cf6ad9b
  uid: e67eb93b-581f-4978-a635-01412e8c2deb
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: delegated
    - name: BOBBIN_ATTEMPT
      value: "1"
    - name: BOBBIN_REQUEST
      value: workers
    - name: BOBBIN_INDEX
      value: "0"
    - name: BOBBIN_COUNT
      value: "2"
    - name: BOBBIN_LEADER_HOST
      value: workers-0.delegated-dpuvppst
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-hz5bm
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: workers-0
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin-delegate
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  subdomain: delegated-dpuvppst
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: kube-api-access-hz5bm
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://e67eb93b-581f-4978-a635-01412e8c2deb-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:10:55Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:10:55Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 1707e062-66fa-411b-9a2a-b24174130df4/1/0/0
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:10:55Z"
  generation: 1
  labels:
    bobbin.dev/application: delegated
    bobbin.dev/application-uid: 7eeb70b6-1374-4160-bbb1-49487cf6ad9b
    bobbin.dev/gang: 7eeb70b6-1374-4160-bbb1-49487cf6ad9b
    bobbin.dev/role: worker
  name: delegated-workers-1-af3cwl44
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: delegated
    uid: 7eeb70b6-1374-4160-bbb1-49487cf6ad9b
  uid: a901276b-b0d8-4728-9367-e90b99b103e4
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: delegated
    - name: BOBBIN_ATTEMPT
      value: "1"
    - name: BOBBIN_REQUEST
      value: workers
    - name: BOBBIN_INDEX
      value: "1"
    - name: BOBBIN_COUNT
      value: "2"
    - name: BOBBIN_LEADER_HOST
      value: workers-0.delegated-dpuvppst
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-2qtz9
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: workers-1
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin-delegate
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  subdomain: delegated-dpuvppst
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: kube-api-access-2qtz9
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://a901276b-b0d8-4728-9367-e90b99b103e4-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:10:55Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:10:55Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: b0dac610-5d8f-4c43-aff6-d68338259402/0/0/0
    bobbin.dev/devices: '{"example.com/gpu":"1"}'
  creationTimestamp: "2027-01-04T20:10:59Z"
  generation: 1
  labels:
    bobbin.dev/application: devices
    bobbin.dev/application-uid: b860c730-5517-476c-a2f5-c0dde268cacd
    bobbin.dev/role: worker
  name: devices-workers-0-efhdyb7k
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: devices
    uid: b860c730-5517-476c-a2f5-c0dde268cacd
  uid: ca9fc857-a464-463f-8c40-658aa349eaaf
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: devices
    - name: BOBBIN_ATTEMPT
      value: "1"
    - name: BOBBIN_REQUEST
      value: workers
    - name: BOBBIN_INDEX
      value: "0"
    - name: BOBBIN_COUNT
      value: "3"
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-pcj8k
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  resourceClaims:
  - name: gpu
    resourceClaimTemplateName: gpu
  restartPolicy: Never
  schedulerName: bobbin-delegate
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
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
  - name: kube-api-access-pcj8k
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://ca9fc857-a464-463f-8c40-658aa349eaaf-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:11:00Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  resourceClaimStatuses:
  - name: gpu
    resourceClaimName: devices-workers-0-efhdyb7k-gpu-7nfzd
  startTime: "2027-01-04T20:11:00Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: b0dac610-5d8f-4c43-aff6-d68338259402/1/0/0
    bobbin.dev/devices: '{"example.com/gpu":"1"}'
  creationTimestamp: "2027-01-04T20:10:59Z"
  generation: 1
  labels:
    bobbin.dev/application: devices
    bobbin.dev/application-uid: b860c730-5517-476c-a2f5-c0dde268cacd
    bobbin.dev/role: worker
  name: devices-workers-1-ej5klg4w
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: devices
    uid: b860c730-5517-476c-a2f5-c0dde268cacd
  uid: 52ac8a55-6e8f-48da-a6e4-d8059ddee1c5
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: devices
    - name: BOBBIN_ATTEMPT
      value: "1"
    - name: BOBBIN_REQUEST
      value: workers
    - name: BOBBIN_INDEX
      value: "1"
    - name: BOBBIN_COUNT
      value: "3"
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-q6md4
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  resourceClaims:
  - name: gpu
    resourceClaimTemplateName: gpu
  restartPolicy: Never
  schedulerName: bobbin-delegate
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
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
  - name: kube-api-access-q6md4
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:59Z"
    message: '0/3 nodes are available: 1 cannot allocate all claims, 2 node(s) didn''t
      match Pod''s node affinity/selector.'
    observedGeneration: 1
    reason: Unschedulable
    status: "False"
    type: PodScheduled
  phase: Pending
  qosClass: Burstable
  resourceClaimStatuses:
  - name: gpu
    resourceClaimName: devices-workers-1-ej5klg4w-gpu-cbsgv
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: b0dac610-5d8f-4c43-aff6-d68338259402/2/0/0
    bobbin.dev/devices: '{"example.com/gpu":"1"}'
  creationTimestamp: "2027-01-04T20:10:59Z"
  generation: 1
  labels:
    bobbin.dev/application: devices
    bobbin.dev/application-uid: b860c730-5517-476c-a2f5-c0dde268cacd
    bobbin.dev/role: worker
  name: devices-workers-2-7tavpd7e
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: devices
    uid: b860c730-5517-476c-a2f5-c0dde268cacd
  uid: 005ab654-44cc-4f7b-ad02-2e3cdde05783
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: devices
    - name: BOBBIN_ATTEMPT
      value: "1"
    - name: BOBBIN_REQUEST
      value: workers
    - name: BOBBIN_INDEX
      value: "2"
    - name: BOBBIN_COUNT
      value: "3"
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-xjnp8
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  resourceClaims:
  - name: gpu
    resourceClaimTemplateName: gpu
  restartPolicy: Never
  schedulerName: bobbin-delegate
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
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
  - name: kube-api-access-xjnp8
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://005ab654-44cc-4f7b-ad02-2e3cdde05783-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:11:00Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  resourceClaimStatuses:
  - name: gpu
    resourceClaimName: devices-workers-2-7tavpd7e-gpu-9jmfp
  startTime: "2027-01-04T20:11:00Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 2ed3fb8a-309d-41c5-bb41-dc4e95d29f25/0/0/0
  creationTimestamp: "2027-01-04T20:10:54Z"
  generation: 1
  labels:
    bobbin.dev/application: directed
    bobbin.dev/application-uid: 5f847684-467a-4018-8289-5bd01aa80314
    bobbin.dev/role: worker
  name: directed-maps-0-rgths2s7
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: directed
    uid: 5f847684-467a-4018-8289-5bd01aa80314
  uid: af47769b-161d-4746-b2fe-2ad799bec668
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: directed
    - name: BOBBIN_ATTEMPT
      value: "2"
    - name: BOBBIN_REQUEST
      value: workers
    - name: BOBBIN_INDEX
      value: "0"
    - name: BOBBIN_COUNT
      value: "3"
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-gj6tk
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-gj6tk
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "False"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    reason: PodCompleted
    status: "False"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    reason: PodCompleted
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://af47769b-161d-4746-b2fe-2ad799bec668-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: false
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: false
    state:
      terminated:
        exitCode: 0
        finishedAt: "2027-01-04T20:10:54Z"
        reason: Completed
        startedAt: "2027-01-04T20:10:54Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Succeeded
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:10:54Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 2ed3fb8a-309d-41c5-bb41-dc4e95d29f25/1/1/1
  creationTimestamp: "2027-01-04T20:10:55Z"
  generation: 1
  labels:
    bobbin.dev/application: directed
    bobbin.dev/application-uid: 5f847684-467a-4018-8289-5bd01aa80314
    bobbin.dev/role: worker
  name: directed-maps-1-snkzd47w
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: directed
    uid: 5f847684-467a-4018-8289-5bd01aa80314
  uid: 98b8d7a6-778b-4c87-b14c-695cc57a7ffc
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: directed
    - name: BOBBIN_ATTEMPT
      value: "2"
    - name: BOBBIN_REQUEST
      value: workers
    - name: BOBBIN_INDEX
      value: "1"
    - name: BOBBIN_COUNT
      value: "3"
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-jk59v
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-jk59v
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://98b8d7a6-778b-4c87-b14c-695cc57a7ffc-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:10:55Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:10:55Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 2ed3fb8a-309d-41c5-bb41-dc4e95d29f25/1/0/0
  creationTimestamp: "2027-01-04T20:10:54Z"
  generation: 1
  labels:
    bobbin.dev/application: directed
    bobbin.dev/application-uid: 5f847684-467a-4018-8289-5bd01aa80314
    bobbin.dev/role: worker
  name: directed-maps-1-srqb4ly4
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: directed
    uid: 5f847684-467a-4018-8289-5bd01aa80314
  uid: 526a4e2f-cbd6-4c64-ae67-06a0f05b297b
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: directed
    - name: BOBBIN_ATTEMPT
      value: "2"
    - name: BOBBIN_REQUEST
      value: workers
    - name: BOBBIN_INDEX
      value: "1"
    - name: BOBBIN_COUNT
      value: "3"
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-mgjjx
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-mgjjx
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "False"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    reason: PodFailed
    status: "False"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    reason: PodFailed
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://526a4e2f-cbd6-4c64-ae67-06a0f05b297b-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: false
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: false
    state:
      terminated:
        exitCode: 1
        finishedAt: "2027-01-04T20:10:54Z"
        reason: Error
        startedAt: "2027-01-04T20:10:54Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Failed
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:10:54Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 2ed3fb8a-309d-41c5-bb41-dc4e95d29f25/2/0/0
  creationTimestamp: "2027-01-04T20:10:54Z"
  generation: 1
  labels:
    bobbin.dev/application: directed
    bobbin.dev/application-uid: 5f847684-467a-4018-8289-5bd01aa80314
    bobbin.dev/role: worker
  name: directed-maps-2-cp6pfprf
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: directed
    uid: 5f847684-467a-4018-8289-5bd01aa80314
  uid: cc21440b-7604-4186-8953-8d24ce1ffc06
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: directed
    - name: BOBBIN_ATTEMPT
      value: "2"
    - name: BOBBIN_REQUEST
      value: workers
    - name: BOBBIN_INDEX
      value: "2"
    - name: BOBBIN_COUNT
      value: "3"
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-8k4b7
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-8k4b7
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://cc21440b-7604-4186-8953-8d24ce1ffc06-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:10:54Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:10:54Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 5f847684-467a-4018-8289-5bd01aa80314.master.1/0/0/0
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:10:53Z"
  generation: 1
  labels:
    bobbin.dev/application: directed
    bobbin.dev/application-uid: 5f847684-467a-4018-8289-5bd01aa80314
    bobbin.dev/role: master
  name: directed-master-1-ouvk7sj5
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: directed
    uid: 5f847684-467a-4018-8289-5bd01aa80314
  uid: 72f3af4b-57bc-46d8-8e95-493e7c0e56b7
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: directed
    - name: BOBBIN_ATTEMPT
      value: "1"
    - name: BOBBIN_NAMESPACE
      value: team
    - name: BOBBIN_APPLICATION_UID
      value: 5f847684-467a-4018-8289-5bd01aa80314
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-5kgjd
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-5kgjd
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:53Z"
    status: "False"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:53Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:53Z"
    reason: PodFailed
    status: "False"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:53Z"
    reason: PodFailed
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:53Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://72f3af4b-57bc-46d8-8e95-493e7c0e56b7-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: false
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: false
    state:
      terminated:
        exitCode: 1
        finishedAt: "2027-01-04T20:10:53Z"
        reason: Error
        startedAt: "2027-01-04T20:10:53Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Failed
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:10:53Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 5f847684-467a-4018-8289-5bd01aa80314.master.2/0/0/0
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:10:54Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  labels:
    bobbin.dev/application: directed
    bobbin.dev/application-uid: 5f847684-467a-4018-8289-5bd01aa80314
    bobbin.dev/role: master
  name: directed-master-2-743klmnl
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: directed
    uid: 5f847684-467a-4018-8289-5bd01aa80314
  uid: 4d7b86b2-27b7-4c1f-8552-64df3b712f00
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: directed
    - name: BOBBIN_ATTEMPT
      value: "2"
    - name: BOBBIN_NAMESPACE
      value: team
    - name: BOBBIN_APPLICATION_UID
      value: 5f847684-467a-4018-8289-5bd01aa80314
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-62f2w
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-62f2w
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://4d7b86b2-27b7-4c1f-8552-64df3b712f00-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:10:54Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:10:54Z"
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2027-01-04T20:10:54Z"
  generation: 1
  labels:
    bobbin.dev/application: directed
    bobbin.dev/application-uid: 5f847684-467a-4018-8289-5bd01aa80314
    bobbin.dev/role: placeholder
  name: directed-placeholder-gqufdghx
  namespace: team
  uid: 76b84a9b-e93e-449e-9ff2-836c31d25227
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
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-vqn2m
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: default-scheduler
  schedulingGates:
  - name: bobbin.dev/placeholder
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-vqn2m
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    message: Scheduling is blocked due to non-empty scheduling gates
    reason: SchedulingGated
    status: "False"
    type: PodScheduled
  nominatedNodeName: general
  phase: Pending
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 0060fe33-92d7-41f9-ad11-a19769b8c98e/0/0/0
  creationTimestamp: "2027-01-04T20:10:54Z"
  generation: 1
  labels:
    bobbin.dev/application: directed
    bobbin.dev/application-uid: 5f847684-467a-4018-8289-5bd01aa80314
    bobbin.dev/role: worker
  name: directed-workers-0-4aavnbon
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: directed
    uid: 5f847684-467a-4018-8289-5bd01aa80314
  uid: 253fbe33-5871-4125-afa9-ddaadc656d48
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: directed
    - name: BOBBIN_ATTEMPT
      value: "2"
    - name: BOBBIN_REQUEST
      value: workers
    - name: BOBBIN_INDEX
      value: "0"
    - name: BOBBIN_COUNT
      value: "2"
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-6qwx4
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-6qwx4
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://253fbe33-5871-4125-afa9-ddaadc656d48-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:10:54Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:10:54Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 0060fe33-92d7-41f9-ad11-a19769b8c98e/1/0/0
  creationTimestamp: "2027-01-04T20:10:54Z"
  generation: 1
  labels:
    bobbin.dev/application: directed
    bobbin.dev/application-uid: 5f847684-467a-4018-8289-5bd01aa80314
    bobbin.dev/role: worker
  name: directed-workers-1-aor4tidj
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: directed
    uid: 5f847684-467a-4018-8289-5bd01aa80314
  uid: a74c2361-a847-43b1-aab5-a2999d65eccb
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: directed
    - name: BOBBIN_ATTEMPT
      value: "2"
    - name: BOBBIN_REQUEST
      value: workers
    - name: BOBBIN_INDEX
      value: "1"
    - name: BOBBIN_COUNT
      value: "2"
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-6n4jm
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-6n4jm
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:54Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://a74c2361-a847-43b1-aab5-a2999d65eccb-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:10:54Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:10:54Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 36935710-5723-4ff9-b772-14d428ad852e/0/0/0
  creationTimestamp: "2027-01-04T20:11:00Z"
  generation: 1
  labels:
    bobbin.dev/application: filler
    bobbin.dev/application-uid: 4b97dbcf-1aa4-418f-8f47-f3d60ada03ce
    bobbin.dev/role: worker
  name: filler-workers-0-mpqhxrzn
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: filler
    uid: 4b97dbcf-1aa4-418f-8f47-f3d60ada03ce
  uid: 995dafde-fa90-4aa8-8200-538806e2b556
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: filler
    - name: BOBBIN_ATTEMPT
      value: "1"
    - name: BOBBIN_REQUEST
      value: workers
    - name: BOBBIN_INDEX
      value: "0"
    - name: BOBBIN_COUNT
      value: "1"
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-hkrpc
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: full
  nodeSelector:
    kubernetes.io/hostname: full
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-hkrpc
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://995dafde-fa90-4aa8-8200-538806e2b556-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:11:00Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:11:00Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: f9e8046f-9cb3-4d5c-9269-6a22e767089d/0/0/0
  creationTimestamp: "2027-01-04T20:10:53Z"
  generation: 1
  labels:
    bobbin.dev/application: finished
    bobbin.dev/application-uid: 9847fd80-4ef7-4d6c-b00e-1309f67ddd73
    bobbin.dev/role: worker
  name: finished-workers-0-nnk7isbl
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: finished
    uid: 9847fd80-4ef7-4d6c-b00e-1309f67ddd73
  uid: 59eb1b59-0af9-4ca8-8007-67691bce1b02
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: finished
    - name: BOBBIN_ATTEMPT
      value: "1"
    - name: BOBBIN_REQUEST
      value: workers
    - name: BOBBIN_INDEX
      value: "0"
    - name: BOBBIN_COUNT
      value: "1"
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-kmlbn
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-kmlbn
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:53Z"
    status: "False"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:53Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:53Z"
    reason: PodCompleted
    status: "False"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:53Z"
    reason: PodCompleted
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:53Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://59eb1b59-0af9-4ca8-8007-67691bce1b02-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: false
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: false
    state:
      terminated:
        exitCode: 0
        finishedAt: "2027-01-04T20:10:53Z"
        reason: Completed
        startedAt: "2027-01-04T20:10:53Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Succeeded
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:10:53Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/granted-queue: root.ml
    bobbin.dev/min-count: "2"
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:10:55Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: gang-job-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: a6738120-c630-4d6c-8736-2fbbf4c976f5
    batch.kubernetes.io/job-name: gang-job
    bobbin.dev/queue: root.ml
    controller-uid: a6738120-c630-4d6c-8736-2fbbf4c976f5
    job-name: gang-job
  name: gang-job-jkbnl
  namespace: team
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: gang-job
    uid: a6738120-c630-4d6c-8736-2fbbf4c976f5
  uid: ee93a958-5170-48f0-9bcf-c79682c3a43d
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
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-bxbz8
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-bxbz8
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://ee93a958-5170-48f0-9bcf-c79682c3a43d-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:10:55Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:10:55Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/granted-queue: root.ml
    bobbin.dev/min-count: "2"
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:10:55Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: gang-job-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: a6738120-c630-4d6c-8736-2fbbf4c976f5
    batch.kubernetes.io/job-name: gang-job
    bobbin.dev/queue: root.ml
    controller-uid: a6738120-c630-4d6c-8736-2fbbf4c976f5
    job-name: gang-job
  name: gang-job-rwg9z
  namespace: team
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: gang-job
    uid: a6738120-c630-4d6c-8736-2fbbf4c976f5
  uid: 6e989214-0aff-4461-87c6-1ccabe9b578a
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
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-pd56n
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-pd56n
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://6e989214-0aff-4461-87c6-1ccabe9b578a-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:10:55Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:10:55Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: b86b67a6-81dd-4d5c-83a1-dd5a6f3039a8/0/0/0
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:10:55Z"
  generation: 1
  labels:
    bobbin.dev/application: gang
    bobbin.dev/application-uid: 0c5186b3-c6ab-4b68-ae47-e5c3777f59eb
    bobbin.dev/gang: 0c5186b3-c6ab-4b68-ae47-e5c3777f59eb
    bobbin.dev/role: worker
  name: gang-workers-0-nrlj6ybg
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: gang
    uid: 0c5186b3-c6ab-4b68-ae47-e5c3777f59eb
  uid: 7a193bab-46ee-4a7c-bc26-63aaf481cdd2
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: gang
    - name: BOBBIN_ATTEMPT
      value: "1"
    - name: BOBBIN_REQUEST
      value: workers
    - name: BOBBIN_INDEX
      value: "0"
    - name: BOBBIN_COUNT
      value: "3"
    - name: BOBBIN_LEADER_HOST
      value: workers-0.gang-4n3s2ala
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-p4l8z
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: workers-0
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  subdomain: gang-4n3s2ala
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-p4l8z
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://7a193bab-46ee-4a7c-bc26-63aaf481cdd2-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:10:55Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:10:55Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: b86b67a6-81dd-4d5c-83a1-dd5a6f3039a8/1/0/0
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:10:55Z"
  generation: 1
  labels:
    bobbin.dev/application: gang
    bobbin.dev/application-uid: 0c5186b3-c6ab-4b68-ae47-e5c3777f59eb
    bobbin.dev/gang: 0c5186b3-c6ab-4b68-ae47-e5c3777f59eb
    bobbin.dev/role: worker
  name: gang-workers-1-jxen6gr6
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: gang
    uid: 0c5186b3-c6ab-4b68-ae47-e5c3777f59eb
  uid: ffc09bc9-8167-41f5-8e91-07acdc8f0a82
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: gang
    - name: BOBBIN_ATTEMPT
      value: "1"
    - name: BOBBIN_REQUEST
      value: workers
    - name: BOBBIN_INDEX
      value: "1"
    - name: BOBBIN_COUNT
      value: "3"
    - name: BOBBIN_LEADER_HOST
      value: workers-0.gang-4n3s2ala
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-xrgj7
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: workers-1
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  subdomain: gang-4n3s2ala
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-xrgj7
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://ffc09bc9-8167-41f5-8e91-07acdc8f0a82-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:10:55Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:10:55Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: b86b67a6-81dd-4d5c-83a1-dd5a6f3039a8/2/0/0
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:10:55Z"
  generation: 1
  labels:
    bobbin.dev/application: gang
    bobbin.dev/application-uid: 0c5186b3-c6ab-4b68-ae47-e5c3777f59eb
    bobbin.dev/gang: 0c5186b3-c6ab-4b68-ae47-e5c3777f59eb
    bobbin.dev/role: worker
  name: gang-workers-2-wnvuui4s
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: gang
    uid: 0c5186b3-c6ab-4b68-ae47-e5c3777f59eb
  uid: 60f2c9e9-b5a9-4e9a-917e-d6dd4faf927e
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: gang
    - name: BOBBIN_ATTEMPT
      value: "1"
    - name: BOBBIN_REQUEST
      value: workers
    - name: BOBBIN_INDEX
      value: "2"
    - name: BOBBIN_COUNT
      value: "3"
    - name: BOBBIN_LEADER_HOST
      value: workers-0.gang-4n3s2ala
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-smcsz
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: workers-2
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  subdomain: gang-4n3s2ala
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-smcsz
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://60f2c9e9-b5a9-4e9a-917e-d6dd4faf927e-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:10:55Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:10:55Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/rerouted: "true"
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:10:55Z"
  generation: 1
  labels:
    bobbin.dev/queue: root.capped
  name: gated
  namespace: team
  uid: d020df06-4148-45d8-b3c1-103500b53116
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
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-vnq4z
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin-delegate
  schedulingGates:
  - name: bobbin.dev/quota
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: kube-api-access-vnq4z
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: "2027-01-04T20:10:56Z"
    lastTransitionTime: "2027-01-04T20:10:56Z"
    message: Queue root.capped holds 1 of its limit of 1 cpu, and the next container
      needs 1. User "alice" holds 1 of that. It is first in line in queue root.capped.
      It starts when room is freed there, or maxCapacity is raised.
    reason: QueueLimit
    status: "False"
    type: PodScheduled
  phase: Pending
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/rerouted: "true"
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:11:00Z"
  generation: 1
  labels:
    bobbin.dev/queue: root.capped
  name: gated-apart
  namespace: team
  uid: fbcbf870-e49f-4cbf-9ea1-3ec9bda4c6b3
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
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-cctf4
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin-delegate
  schedulingGates:
  - name: bobbin.dev/quota
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-cctf4
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: "2027-01-04T20:11:00Z"
    lastTransitionTime: "2027-01-04T20:11:00Z"
    message: Queue root.capped holds 1 of its limit of 1 cpu, and the next container
      needs 1. User "alice" holds 1 of that. It is behind 1 request in queue root.capped.
      It starts when room is freed there, or maxCapacity is raised.
    reason: QueueLimit
    status: "False"
    type: PodScheduled
  phase: Pending
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/min-count: "2"
    bobbin.dev/rerouted: "true"
  creationTimestamp: "2027-01-04T20:11:00Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: gated-gang-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 042262f3-9e43-4cf7-9265-f409e631d7ab
    batch.kubernetes.io/job-name: gated-gang
    bobbin.dev/queue: root.capped
    controller-uid: 042262f3-9e43-4cf7-9265-f409e631d7ab
    job-name: gated-gang
  name: gated-gang-4p8h7
  namespace: team
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: gated-gang
    uid: 042262f3-9e43-4cf7-9265-f409e631d7ab
  uid: 38926a55-d95c-4d1c-b0d1-3417aa23b0ba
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
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-jzhr2
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin-delegate
  schedulingGates:
  - name: bobbin.dev/quota
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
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
  - name: kube-api-access-jzhr2
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: "2027-01-04T20:11:00Z"
    lastTransitionTime: "2027-01-04T20:11:00Z"
    message: Queue root.capped holds 1 of its limit of 1 cpu, and the gang of 2 needs
      1. User "alice" holds 1 of that. It is behind 4 requests in queue root.capped.
      It starts when room is freed there, or maxCapacity is raised.
    reason: QueueLimit
    status: "False"
    type: PodScheduled
  phase: Pending
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/min-count: "2"
    bobbin.dev/rerouted: "true"
  creationTimestamp: "2027-01-04T20:11:00Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: gated-gang-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 042262f3-9e43-4cf7-9265-f409e631d7ab
    batch.kubernetes.io/job-name: gated-gang
    bobbin.dev/queue: root.capped
    controller-uid: 042262f3-9e43-4cf7-9265-f409e631d7ab
    job-name: gated-gang
  name: gated-gang-5lq6c
  namespace: team
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: gated-gang
    uid: 042262f3-9e43-4cf7-9265-f409e631d7ab
  uid: 61351383-e762-4dc6-8a3c-7fe41f320e84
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
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-m284v
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin-delegate
  schedulingGates:
  - name: bobbin.dev/quota
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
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
  - name: kube-api-access-m284v
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: "2027-01-04T20:11:00Z"
    lastTransitionTime: "2027-01-04T20:11:00Z"
    message: Queue root.capped holds 1 of its limit of 1 cpu, and the gang of 2 needs
      1. User "alice" holds 1 of that. It is behind 4 requests in queue root.capped.
      It starts when room is freed there, or maxCapacity is raised.
    reason: QueueLimit
    status: "False"
    type: PodScheduled
  phase: Pending
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/rerouted: "true"
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:11:00Z"
  generation: 1
  labels:
    bobbin.dev/queue: root.capped
  name: gated-gpu
  namespace: team
  uid: 836b79b5-b925-4b56-85b5-0fc1a83cb095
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
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-9ccfd
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  resourceClaims:
  - name: gpu
    resourceClaimTemplateName: gpu
  restartPolicy: Never
  schedulerName: bobbin-delegate
  schedulingGates:
  - name: bobbin.dev/quota
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-9ccfd
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: "2027-01-04T20:11:00Z"
    lastTransitionTime: "2027-01-04T20:11:00Z"
    message: Queue root.capped holds 1 of its limit of 1 cpu, and the next container
      needs 1. User "alice" holds 1 of that. It is behind 2 requests in queue root.capped.
      It starts when room is freed there, or maxCapacity is raised.
    reason: QueueLimit
    status: "False"
    type: PodScheduled
  phase: Pending
  qosClass: Burstable
  resourceClaimStatuses:
  - name: gpu
    resourceClaimName: gated-gpu-gpu-vcdw7
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/rerouted: "true"
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:11:00Z"
  generation: 1
  labels:
    bobbin.dev/queue: root.capped
  name: gated-volume
  namespace: team
  uid: c3043b72-0890-496a-8a13-96fa1efe11fc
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
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-wnlj6
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin-delegate
  schedulingGates:
  - name: bobbin.dev/quota
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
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
  - name: kube-api-access-wnlj6
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: "2027-01-04T20:11:00Z"
    lastTransitionTime: "2027-01-04T20:11:00Z"
    message: Queue root.capped holds 1 of its limit of 1 cpu, and the next container
      needs 1. User "alice" holds 1 of that. It is behind 3 requests in queue root.capped.
      It starts when room is freed there, or maxCapacity is raised.
    reason: QueueLimit
    status: "False"
    type: PodScheduled
  phase: Pending
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/granted-queue: root.ml
  creationTimestamp: "2027-01-04T20:10:58Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: job-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: e2d08894-4a78-4c7e-bdcc-ad6728b83226
    batch.kubernetes.io/job-name: job
    bobbin.dev/queue: root.ml
    controller-uid: e2d08894-4a78-4c7e-bdcc-ad6728b83226
    job-name: job
  name: job-ntlkp
  namespace: team
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: job
    uid: e2d08894-4a78-4c7e-bdcc-ad6728b83226
  uid: 0c07eeb6-70da-4b42-9e23-bb349b22666c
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
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-fdwk6
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-fdwk6
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:58Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:58Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:58Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:58Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:58Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://0c07eeb6-70da-4b42-9e23-bb349b22666c-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:10:58Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:10:58Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/granted-queue: root.ml
  creationTimestamp: "2027-01-04T20:10:58Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: job-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: e2d08894-4a78-4c7e-bdcc-ad6728b83226
    batch.kubernetes.io/job-name: job
    bobbin.dev/queue: root.ml
    controller-uid: e2d08894-4a78-4c7e-bdcc-ad6728b83226
    job-name: job
  name: job-xjrtp
  namespace: team
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: job
    uid: e2d08894-4a78-4c7e-bdcc-ad6728b83226
  uid: b9690da1-1172-4558-8a7b-36442d606364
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
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-mfddn
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-mfddn
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:58Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:58Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:58Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:58Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:58Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://b9690da1-1172-4558-8a7b-36442d606364-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:10:58Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:10:58Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 174600c4-9cb7-44a2-a327-e65c646e1179/0/0/0
  creationTimestamp: "2027-01-04T20:11:00Z"
  generation: 1
  labels:
    bobbin.dev/application: provisioning
    bobbin.dev/application-uid: ccba4560-abe5-4ae8-995d-1ad398633c44
    bobbin.dev/role: worker
  name: provisioning-workers-0-tt7vqwyt
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: provisioning
    uid: ccba4560-abe5-4ae8-995d-1ad398633c44
  uid: ecba3eda-276c-4c56-a345-8e36ec827bae
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 3600
    env:
    - name: BOBBIN_APPLICATION
      value: provisioning
    - name: BOBBIN_ATTEMPT
      value: "1"
    - name: BOBBIN_REQUEST
      value: workers
    - name: BOBBIN_INDEX
      value: "0"
    - name: BOBBIN_COUNT
      value: "1"
    image: busybox
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-qwnkn
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin-delegate
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: late
    persistentVolumeClaim:
      claimName: late
  - name: kube-api-access-qwnkn
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  nominatedNodeName: general
  phase: Pending
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/granted-queue: root.etl
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/user: alice
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:10:55Z"
  generation: 1
  labels:
    bobbin.dev/queue: root.etl
    spark-app-selector: spark-1
    spark-role: driver
  name: spark-driver
  namespace: team
  uid: 3a9ac317-5aa9-43d4-bf37-f9670b883c3f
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
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-56x8s
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-56x8s
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://3a9ac317-5aa9-43d4-bf37-f9670b883c3f-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:10:55Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:10:55Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/granted-queue: root.etl
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:10:55Z"
  generation: 1
  labels:
    bobbin.dev/queue: root.etl
    spark-app-selector: spark-1
    spark-role: executor
  name: spark-executor
  namespace: team
  uid: 6a0bb70a-7fe0-4c08-8aed-0bcdb536b9e1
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
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-lnbkw
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-lnbkw
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://6a0bb70a-7fe0-4c08-8aed-0bcdb536b9e1-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:10:55Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:10:55Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/granted-queue: root.ml
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/rerouted: "true"
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:11:00Z"
  generation: 2
  labels:
    bobbin.dev/queue: root.ml
  name: waiting-apart
  namespace: team
  uid: 1982af3c-cce4-4dd6-b928-eafe1744b1e1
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
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-8t899
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin-delegate
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-8t899
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    message: '0/3 nodes are available: 1 node(s) didn''t match pod anti-affinity rules,
      2 node(s) didn''t match Pod''s node affinity/selector.'
    observedGeneration: 2
    reason: Unschedulable
    status: "False"
    type: PodScheduled
  phase: Pending
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/devices: '{"example.com/gpu":"1"}'
    bobbin.dev/granted-queue: root.ml
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/rerouted: "true"
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:11:00Z"
  generation: 2
  labels:
    bobbin.dev/queue: root.ml
  name: waiting-gpu
  namespace: team
  uid: 6f8f7c23-3201-4b0c-886c-1f4e7bd47a9f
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
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-498kf
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  resourceClaims:
  - name: gpu
    resourceClaimTemplateName: gpu
  restartPolicy: Never
  schedulerName: bobbin-delegate
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-498kf
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    message: '0/3 nodes are available: 1 cannot allocate all claims, 2 node(s) didn''t
      match Pod''s node affinity/selector.'
    observedGeneration: 2
    reason: Unschedulable
    status: "False"
    type: PodScheduled
  phase: Pending
  qosClass: Burstable
  resourceClaimStatuses:
  - name: gpu
    resourceClaimName: waiting-gpu-gpu-qsbcs
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/granted-queue: root.ml
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/rerouted: "true"
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:11:00Z"
  generation: 2
  labels:
    bobbin.dev/queue: root.ml
  name: waiting-volume
  namespace: team
  uid: 785a952f-d32d-41c5-8a08-3325577aecc6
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
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-hzcxv
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin-delegate
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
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
  - name: kube-api-access-hzcxv
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:11:00Z"
    message: Scheduling is blocked due to non-empty scheduling gates
    reason: SchedulingGated
    status: "False"
    type: PodScheduled
  nominatedNodeName: general
  phase: Pending
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/granted-queue: root.capped
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/rerouted: "true"
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:10:55Z"
  generation: 2
  labels:
    bobbin.dev/queue: root.capped
  name: within-limit
  namespace: team
  uid: 77d385eb-65e4-49be-8574-3442854d133d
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
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-qg42q
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: general
  nodeSelector:
    kubernetes.io/hostname: general
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: bobbin-delegate
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 3600
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: kube-api-access-qg42q
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:10:55Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://77d385eb-65e4-49be-8574-3442854d133d-main-0
    image: busybox
    imageID: ""
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: "1"
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-04T20:10:55Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 2
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:10:55Z"
