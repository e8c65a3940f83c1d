apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 1def84a8-04b9-402d-9265-675fc8e87291/0/0/0
  creationTimestamp: "2027-01-04T20:39:16Z"
  generation: 1
  labels:
    bobbin.dev/application: apart
    bobbin.dev/application-uid: b7d45647-d527-4320-b956-a8e7e06346fb
    bobbin.dev/role: worker
  name: apart-workers-0-qks3rf3x
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: apart
    uid: b7d45647-d527-4320-b956-a8e7e06346fb
  uid: 717ffd85-e22b-4e7a-b2f0-5c28c9b9c497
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
      name: kube-api-access-8wnzn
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
  - name: kube-api-access-8wnzn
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
    lastTransitionTime: "2027-01-04T20:39:16Z"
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
    bobbin.dev/container: 1def84a8-04b9-402d-9265-675fc8e87291/1/0/0
  creationTimestamp: "2027-01-04T20:39:16Z"
  generation: 1
  labels:
    bobbin.dev/application: apart
    bobbin.dev/application-uid: b7d45647-d527-4320-b956-a8e7e06346fb
    bobbin.dev/role: worker
  name: apart-workers-1-c5ux4lrk
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: apart
    uid: b7d45647-d527-4320-b956-a8e7e06346fb
  uid: fbf62f00-e358-43c1-af75-ca549515ff8a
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
      name: kube-api-access-njqx2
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
  - name: kube-api-access-njqx2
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
    lastTransitionTime: "2027-01-04T20:39:16Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:16Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:16Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:16Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:16Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://fbf62f00-e358-43c1-af75-ca549515ff8a-main-0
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
        startedAt: "2027-01-04T20:39:16Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:16Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 81f4a1eb-2962-46ee-b7e0-0a557bfb0a89/0/0/0
  creationTimestamp: "2027-01-04T20:39:18Z"
  generation: 1
  labels:
    bobbin.dev/application: borrower
    bobbin.dev/application-uid: 874a4fd3-c304-4508-942f-fc086688c473
    bobbin.dev/role: worker
  name: borrower-workers-0-yafqapsa
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: borrower
    uid: 874a4fd3-c304-4508-942f-fc086688c473
  uid: b9a0871f-ca7b-41d7-9457-16a5cd0e7778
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
      name: kube-api-access-pwd76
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
  - name: kube-api-access-pwd76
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
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://b9a0871f-ca7b-41d7-9457-16a5cd0e7778-main-0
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
        startedAt: "2027-01-04T20:39:18Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:18Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 81f4a1eb-2962-46ee-b7e0-0a557bfb0a89/1/0/0
  creationTimestamp: "2027-01-04T20:39:18Z"
  generation: 1
  labels:
    bobbin.dev/application: borrower
    bobbin.dev/application-uid: 874a4fd3-c304-4508-942f-fc086688c473
    bobbin.dev/role: worker
  name: borrower-workers-1-bl47carj
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: borrower
    uid: 874a4fd3-c304-4508-942f-fc086688c473
  uid: 35c94c29-828b-48cf-8baf-5416083827f0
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
      name: kube-api-access-vgzln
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
  - name: kube-api-access-vgzln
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
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://35c94c29-828b-48cf-8baf-5416083827f0-main-0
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
        startedAt: "2027-01-04T20:39:18Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:18Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 81f4a1eb-2962-46ee-b7e0-0a557bfb0a89/2/0/0
    bobbin.dev/preempt-at: "2027-01-04T20:40:50Z"
  creationTimestamp: "2027-01-04T20:39:18Z"
  generation: 1
  labels:
    bobbin.dev/application: borrower
    bobbin.dev/application-uid: 874a4fd3-c304-4508-942f-fc086688c473
    bobbin.dev/role: worker
  name: borrower-workers-2-w4zwre6l
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: borrower
    uid: 874a4fd3-c304-4508-942f-fc086688c473
  uid: 1f3d3de5-cb17-4f3f-a27b-d9fa039390e2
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
      name: kube-api-access-jk8nq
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
  - name: kube-api-access-jk8nq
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
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://1f3d3de5-cb17-4f3f-a27b-d9fa039390e2-main-0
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
        startedAt: "2027-01-04T20:39:18Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:18Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 81f4a1eb-2962-46ee-b7e0-0a557bfb0a89/3/0/0
    bobbin.dev/preempt-at: "2027-01-04T20:40:50Z"
  creationTimestamp: "2027-01-04T20:39:18Z"
  generation: 1
  labels:
    bobbin.dev/application: borrower
    bobbin.dev/application-uid: 874a4fd3-c304-4508-942f-fc086688c473
    bobbin.dev/role: worker
  name: borrower-workers-3-os2jhzjf
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: borrower
    uid: 874a4fd3-c304-4508-942f-fc086688c473
  uid: fc354d3c-78ef-478f-b37c-edaad2572228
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
      name: kube-api-access-mqq5k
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
  - name: kube-api-access-mqq5k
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
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://fc354d3c-78ef-478f-b37c-edaad2572228-main-0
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
        startedAt: "2027-01-04T20:39:18Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:18Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 05679de5-5665-40d8-8373-94e344ee0525.cleanup.1/0/0/0
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:39:18Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  labels:
    bobbin.dev/application: cleaning
    bobbin.dev/application-uid: 05679de5-5665-40d8-8373-94e344ee0525
    bobbin.dev/role: cleanup
  name: cleaning-cleanup-1-rrnkh357
  namespace: team
  uid: 4e999fcb-4f9d-4ed9-a39e-db604decfeae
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
      value: 05679de5-5665-40d8-8373-94e344ee0525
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
      name: kube-api-access-x8hhp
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
  - name: kube-api-access-x8hhp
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
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://4e999fcb-4f9d-4ed9-a39e-db604decfeae-main-0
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
        startedAt: "2027-01-04T20:39:18Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:18Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 05679de5-5665-40d8-8373-94e344ee0525.master.1/0/0/0
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:39:18Z"
  generation: 1
  labels:
    bobbin.dev/application: cleaning
    bobbin.dev/application-uid: 05679de5-5665-40d8-8373-94e344ee0525
    bobbin.dev/role: master
  name: cleaning-master-1-jmjc7bfd
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: cleaning
    uid: 05679de5-5665-40d8-8373-94e344ee0525
  uid: 75b7d229-aaf6-4868-91ab-97e42b26725f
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
      value: 05679de5-5665-40d8-8373-94e344ee0525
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
      name: kube-api-access-jh5lk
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
  - name: kube-api-access-jh5lk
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
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "False"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    reason: PodCompleted
    status: "False"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    reason: PodCompleted
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://75b7d229-aaf6-4868-91ab-97e42b26725f-main-0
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
        finishedAt: "2027-01-04T20:39:18Z"
        reason: Completed
        startedAt: "2027-01-04T20:39:18Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Succeeded
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:18Z"
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2027-01-04T20:39:18Z"
  generation: 1
  labels:
    bobbin.dev/application: cleanup-owed
    bobbin.dev/application-uid: 1f9897de-c405-4f27-9b81-c9d0ee79df3d
    bobbin.dev/role: placeholder
  name: cleanup-owed-placeholder-vpemc43s
  namespace: team
  uid: e98b3a88-7e93-41e7-b022-77fba39d6479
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
      name: kube-api-access-nqzsc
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
  - name: kube-api-access-nqzsc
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
    lastTransitionTime: "2027-01-04T20:39:18Z"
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
    bobbin.dev/container: 7f3f3c25-3cad-43f1-92f9-487ec7695d0b/0/0/0
  creationTimestamp: "2027-01-04T20:39:18Z"
  deletionGracePeriodSeconds: 3600
  deletionTimestamp: "2027-01-04T21:39:18Z"
  generation: 2
  labels:
    bobbin.dev/application: cleanup-owed
    bobbin.dev/application-uid: 1f9897de-c405-4f27-9b81-c9d0ee79df3d
    bobbin.dev/role: worker
  name: cleanup-owed-workers-0-epvmgg4u
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: cleanup-owed
    uid: 1f9897de-c405-4f27-9b81-c9d0ee79df3d
  uid: 8dde0aad-52ca-491b-86f3-d50b19af95a9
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
      name: kube-api-access-77797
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
  - name: kube-api-access-77797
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
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://8dde0aad-52ca-491b-86f3-d50b19af95a9-main-0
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
        startedAt: "2027-01-04T20:39:18Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 2
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:18Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 849e94a8-4212-42c6-8342-a1e2e3e0c055.cleanup.1/0/0/0
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:39:23Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  labels:
    bobbin.dev/application: cleanup-waits
    bobbin.dev/application-uid: 849e94a8-4212-42c6-8342-a1e2e3e0c055
    bobbin.dev/role: cleanup
  name: cleanup-waits-cleanup-1-fyb66wsg
  namespace: team
  uid: 0e35b473-5dce-4ad3-b358-4cfbc8fea18e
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
    - name: BOBBIN_NAMESPACE
      value: team
    - name: BOBBIN_APPLICATION_UID
      value: 849e94a8-4212-42c6-8342-a1e2e3e0c055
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
      name: kube-api-access-wc8xp
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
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
  - name: kube-api-access-wc8xp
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
  - lastProbeTime: "2027-01-04T20:39:23Z"
    lastTransitionTime: "2027-01-04T20:39:23Z"
    message: 'No node has room for a container of cpu=1: 0 of 3 nodes fit: 1 lacks
      cpu (most free: 0 of the 1 needed), 2 do not match the node selector or affinity.
      It starts when containers end or nodes are added.'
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
    bobbin.dev/container: 6f2e76f2-3f31-46a7-83b1-c718b079b95d/0/0/0
  creationTimestamp: "2027-01-04T20:39:18Z"
  generation: 1
  labels:
    bobbin.dev/application: cleanup-waits
    bobbin.dev/application-uid: 849e94a8-4212-42c6-8342-a1e2e3e0c055
    bobbin.dev/role: worker
  name: cleanup-waits-workers-0-xayzpyqp
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: cleanup-waits
    uid: 849e94a8-4212-42c6-8342-a1e2e3e0c055
  uid: 9a328359-40db-4ba6-aa42-e412f8afbf3f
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
      name: kube-api-access-jqlxp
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
  - name: kube-api-access-jqlxp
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
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "False"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    reason: PodCompleted
    status: "False"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    reason: PodCompleted
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://9a328359-40db-4ba6-aa42-e412f8afbf3f-main-0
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
        finishedAt: "2027-01-04T20:39:18Z"
        reason: Completed
        startedAt: "2027-01-04T20:39:18Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Succeeded
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:18Z"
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
  creationTimestamp: "2027-01-04T20:39:15Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: delegated-gang-job-
  generation: 2
  labels:
    batch.kubernetes.io/controller-uid: b6678ec7-98a1-4180-837c-044d7848fdbd
    batch.kubernetes.io/job-name: delegated-gang-job
    bobbin.dev/queue: root.ml
    controller-uid: b6678ec7-98a1-4180-837c-044d7848fdbd
    job-name: delegated-gang-job
  name: delegated-gang-job-q4prg
  namespace: team
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: delegated-gang-job
    uid: b6678ec7-98a1-4180-837c-044d7848fdbd
  uid: 842f20b8-b5f9-4687-9407-ef73302bc610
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
      name: kube-api-access-9zd7m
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
  - name: kube-api-access-9zd7m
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
    lastTransitionTime: "2027-01-04T20:39:15Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:15Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:15Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:15Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:15Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://842f20b8-b5f9-4687-9407-ef73302bc610-main-0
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
        startedAt: "2027-01-04T20:39:15Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 2
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:15Z"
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
  creationTimestamp: "2027-01-04T20:39:15Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: delegated-gang-job-
  generation: 2
  labels:
    batch.kubernetes.io/controller-uid: b6678ec7-98a1-4180-837c-044d7848fdbd
    batch.kubernetes.io/job-name: delegated-gang-job
    bobbin.dev/queue: root.ml
    controller-uid: b6678ec7-98a1-4180-837c-044d7848fdbd
    job-name: delegated-gang-job
  name: delegated-gang-job-txllp
  namespace: team
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: delegated-gang-job
    uid: b6678ec7-98a1-4180-837c-044d7848fdbd
  uid: 15044c74-78ea-40d5-892c-b206cd8d5230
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
      name: kube-api-access-bljfb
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
  - name: kube-api-access-bljfb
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
    lastTransitionTime: "2027-01-04T20:39:15Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:15Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:15Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:15Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:15Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://15044c74-78ea-40d5-892c-b206cd8d5230-main-0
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
        startedAt: "2027-01-04T20:39:15Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 2
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:15Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 9ca4ac0d-2e70-4ffd-a1df-be631155b0b1.master.1/0/0/0
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:39:13Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  labels:
    bobbin.dev/application: delegated
    bobbin.dev/application-uid: 9ca4ac0d-2e70-4ffd-a1df-be631155b0b1
    bobbin.dev/role: master
  name: delegated-master-1-bjwg5hkj
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: delegated
    uid: 9ca4ac0d-2e70-4ffd-a1df-be631155b0b1
  uid: 8d1de916-2873-44a7-9245-290a032a84d1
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
      value: 9ca4ac0d-2e70-4ffd-a1df-be631155b0b1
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
      name: kube-api-access-pfd5r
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
  - name: kube-api-access-pfd5r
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
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://8d1de916-2873-44a7-9245-290a032a84d1-main-0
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
        startedAt: "2027-01-04T20:39:13Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:13Z"
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2027-01-04T20:39:13Z"
  generation: 1
  labels:
    bobbin.dev/application: delegated
    bobbin.dev/application-uid: 9ca4ac0d-2e70-4ffd-a1df-be631155b0b1
    bobbin.dev/role: placeholder
  name: delegated-placeholder-6gygzs2l
  namespace: team
  uid: 9d192ad4-b292-4cb8-ac10-6bd848d4321a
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
      name: kube-api-access-8kqnk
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
  - name: kube-api-access-8kqnk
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
    lastTransitionTime: "2027-01-04T20:39:13Z"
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
    bobbin.dev/container: 93bedbf7-541b-4b47-b1c9-4e4cf27582a7/0/0/0
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:39:13Z"
  generation: 1
  labels:
    bobbin.dev/application: delegated
    bobbin.dev/application-uid: 9ca4ac0d-2e70-4ffd-a1df-be631155b0b1
    bobbin.dev/gang: 9ca4ac0d-2e70-4ffd-a1df-be631155b0b1
    bobbin.dev/role: worker
  name: delegated-workers-0-ihv3yz7y
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: delegated
    uid: 9ca4ac0d-2e70-4ffd-a1df-be631155b0b1
  uid: f31f12b1-37c1-41eb-92a8-c0716a97975d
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
      value: workers-0.delegated-6gygzs2l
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
      name: kube-api-access-gnhns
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
  subdomain: delegated-6gygzs2l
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
  - name: kube-api-access-gnhns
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
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://f31f12b1-37c1-41eb-92a8-c0716a97975d-main-0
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
        startedAt: "2027-01-04T20:39:13Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:13Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 93bedbf7-541b-4b47-b1c9-4e4cf27582a7/1/0/0
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:39:13Z"
  generation: 1
  labels:
    bobbin.dev/application: delegated
    bobbin.dev/application-uid: 9ca4ac0d-2e70-4ffd-a1df-be631155b0b1
    bobbin.dev/gang: 9ca4ac0d-2e70-4ffd-a1df-be631155b0b1
    bobbin.dev/role: worker
  name: delegated-workers-1-h7cu3e2w
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: delegated
    uid: 9ca4ac0d-2e70-4ffd-a1df-be631155b0b1
  uid: 88af06bb-6b13-4851-b9ec-800c2163e1e2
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
      value: workers-0.delegated-6gygzs2l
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
      name: kube-api-access-k9w97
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
  subdomain: delegated-6gygzs2l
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
  - name: kube-api-access-k9w97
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
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://88af06bb-6b13-4851-b9ec-800c2163e1e2-main-0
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
        startedAt: "2027-01-04T20:39:13Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:13Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 6e673ed1-acbd-4a4f-a97c-955b49502f61/0/0/0
    bobbin.dev/devices: '{"example.com/gpu":"1"}'
  creationTimestamp: "2027-01-04T20:39:16Z"
  generation: 1
  labels:
    bobbin.dev/application: devices
    bobbin.dev/application-uid: acedf017-8811-45e2-8db2-da02de116fc5
    bobbin.dev/role: worker
  name: devices-workers-0-v2my4yua
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: devices
    uid: acedf017-8811-45e2-8db2-da02de116fc5
  uid: a2b21431-8ceb-402c-87b1-9d58fc86e859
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
      name: kube-api-access-ltpgq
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
  - name: kube-api-access-ltpgq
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
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://a2b21431-8ceb-402c-87b1-9d58fc86e859-main-0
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
        startedAt: "2027-01-04T20:39:18Z"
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
    resourceClaimName: devices-workers-0-v2my4yua-gpu-9p2gh
  startTime: "2027-01-04T20:39:18Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 6e673ed1-acbd-4a4f-a97c-955b49502f61/1/0/0
    bobbin.dev/devices: '{"example.com/gpu":"1"}'
  creationTimestamp: "2027-01-04T20:39:16Z"
  generation: 1
  labels:
    bobbin.dev/application: devices
    bobbin.dev/application-uid: acedf017-8811-45e2-8db2-da02de116fc5
    bobbin.dev/role: worker
  name: devices-workers-1-6sqg6ufe
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: devices
    uid: acedf017-8811-45e2-8db2-da02de116fc5
  uid: cf8de518-3dc9-487b-bf90-8eebc23a5caa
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
      name: kube-api-access-gg9nl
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
  - name: kube-api-access-gg9nl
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
    lastTransitionTime: "2027-01-04T20:39:16Z"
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
    resourceClaimName: devices-workers-1-6sqg6ufe-gpu-8v8w2
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 6e673ed1-acbd-4a4f-a97c-955b49502f61/2/0/0
    bobbin.dev/devices: '{"example.com/gpu":"1"}'
  creationTimestamp: "2027-01-04T20:39:16Z"
  generation: 1
  labels:
    bobbin.dev/application: devices
    bobbin.dev/application-uid: acedf017-8811-45e2-8db2-da02de116fc5
    bobbin.dev/role: worker
  name: devices-workers-2-35elfokh
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: devices
    uid: acedf017-8811-45e2-8db2-da02de116fc5
  uid: b346f1bc-0005-42f0-b479-3755d5f4ecc2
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
      name: kube-api-access-55g7m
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
  - name: kube-api-access-55g7m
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
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://b346f1bc-0005-42f0-b479-3755d5f4ecc2-main-0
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
        startedAt: "2027-01-04T20:39:18Z"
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
    resourceClaimName: devices-workers-2-35elfokh-gpu-2vcxq
  startTime: "2027-01-04T20:39:18Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: fd53fa41-572d-4fa7-9046-1c9fb9845a92/0/0/0
  creationTimestamp: "2027-01-04T20:39:12Z"
  generation: 1
  labels:
    bobbin.dev/application: directed
    bobbin.dev/application-uid: 5978cc74-48bd-4b7c-8562-285c10460cfc
    bobbin.dev/role: worker
  name: directed-maps-0-7xvwsj5v
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: directed
    uid: 5978cc74-48bd-4b7c-8562-285c10460cfc
  uid: bd3c10d3-ec23-4d01-bfc1-f4026f282cac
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
      name: kube-api-access-vpdvv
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
  - name: kube-api-access-vpdvv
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
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "False"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:12Z"
    reason: PodCompleted
    status: "False"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:12Z"
    reason: PodCompleted
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://bd3c10d3-ec23-4d01-bfc1-f4026f282cac-main-0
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
        finishedAt: "2027-01-04T20:39:12Z"
        reason: Completed
        startedAt: "2027-01-04T20:39:12Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Succeeded
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:12Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: fd53fa41-572d-4fa7-9046-1c9fb9845a92/1/0/0
  creationTimestamp: "2027-01-04T20:39:12Z"
  generation: 1
  labels:
    bobbin.dev/application: directed
    bobbin.dev/application-uid: 5978cc74-48bd-4b7c-8562-285c10460cfc
    bobbin.dev/role: worker
  name: directed-maps-1-du4t4wiu
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: directed
    uid: 5978cc74-48bd-4b7c-8562-285c10460cfc
  uid: 57fe2855-e4ac-4420-a56b-26d79904dd0b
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
      name: kube-api-access-fdwlm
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
  - name: kube-api-access-fdwlm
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
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "False"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:12Z"
    reason: PodFailed
    status: "False"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:12Z"
    reason: PodFailed
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://57fe2855-e4ac-4420-a56b-26d79904dd0b-main-0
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
        finishedAt: "2027-01-04T20:39:12Z"
        reason: Error
        startedAt: "2027-01-04T20:39:12Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Failed
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:12Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: fd53fa41-572d-4fa7-9046-1c9fb9845a92/1/1/1
  creationTimestamp: "2027-01-04T20:39:13Z"
  generation: 1
  labels:
    bobbin.dev/application: directed
    bobbin.dev/application-uid: 5978cc74-48bd-4b7c-8562-285c10460cfc
    bobbin.dev/role: worker
  name: directed-maps-1-t27utj3u
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: directed
    uid: 5978cc74-48bd-4b7c-8562-285c10460cfc
  uid: 8b98a4d3-cf25-4805-8908-90dba2fc11ac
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
      name: kube-api-access-wwhb2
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
  - name: kube-api-access-wwhb2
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
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://8b98a4d3-cf25-4805-8908-90dba2fc11ac-main-0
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
        startedAt: "2027-01-04T20:39:13Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:13Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: fd53fa41-572d-4fa7-9046-1c9fb9845a92/2/0/0
  creationTimestamp: "2027-01-04T20:39:12Z"
  generation: 1
  labels:
    bobbin.dev/application: directed
    bobbin.dev/application-uid: 5978cc74-48bd-4b7c-8562-285c10460cfc
    bobbin.dev/role: worker
  name: directed-maps-2-23iewl4q
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: directed
    uid: 5978cc74-48bd-4b7c-8562-285c10460cfc
  uid: f5d91785-d13e-4e6d-bb77-7672a641123b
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
      name: kube-api-access-w7qpv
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
  - name: kube-api-access-w7qpv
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
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://f5d91785-d13e-4e6d-bb77-7672a641123b-main-0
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
        startedAt: "2027-01-04T20:39:12Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:12Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 5978cc74-48bd-4b7c-8562-285c10460cfc.master.1/0/0/0
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:39:11Z"
  generation: 1
  labels:
    bobbin.dev/application: directed
    bobbin.dev/application-uid: 5978cc74-48bd-4b7c-8562-285c10460cfc
    bobbin.dev/role: master
  name: directed-master-1-jnr7lvne
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: directed
    uid: 5978cc74-48bd-4b7c-8562-285c10460cfc
  uid: a2fb2e6d-0377-4240-b629-f75ae746e36b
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
      value: 5978cc74-48bd-4b7c-8562-285c10460cfc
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
      name: kube-api-access-fd57h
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
  - name: kube-api-access-fd57h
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
    lastTransitionTime: "2027-01-04T20:39:11Z"
    status: "False"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:11Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:11Z"
    reason: PodFailed
    status: "False"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:11Z"
    reason: PodFailed
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:11Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://a2fb2e6d-0377-4240-b629-f75ae746e36b-main-0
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
        finishedAt: "2027-01-04T20:39:11Z"
        reason: Error
        startedAt: "2027-01-04T20:39:11Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Failed
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:11Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 5978cc74-48bd-4b7c-8562-285c10460cfc.master.2/0/0/0
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:39:12Z"
  finalizers:
  - bobbin.dev/lifecycle
  generation: 1
  labels:
    bobbin.dev/application: directed
    bobbin.dev/application-uid: 5978cc74-48bd-4b7c-8562-285c10460cfc
    bobbin.dev/role: master
  name: directed-master-2-2qhngkcw
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: directed
    uid: 5978cc74-48bd-4b7c-8562-285c10460cfc
  uid: bd7fcac2-6035-420c-85b7-faaeafd1c723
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
      value: 5978cc74-48bd-4b7c-8562-285c10460cfc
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
      name: kube-api-access-8k9l9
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
  - name: kube-api-access-8k9l9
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
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://bd7fcac2-6035-420c-85b7-faaeafd1c723-main-0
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
        startedAt: "2027-01-04T20:39:12Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:12Z"
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2027-01-04T20:39:12Z"
  generation: 1
  labels:
    bobbin.dev/application: directed
    bobbin.dev/application-uid: 5978cc74-48bd-4b7c-8562-285c10460cfc
    bobbin.dev/role: placeholder
  name: directed-placeholder-i224cp6d
  namespace: team
  uid: b5d8c9d6-0601-4df6-9c01-b9264c7e88a5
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
      name: kube-api-access-gpzqt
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
  - name: kube-api-access-gpzqt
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
    lastTransitionTime: "2027-01-04T20:39:12Z"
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
    bobbin.dev/container: e0935b01-e09a-46e4-b14b-e1bcfc1d9760/0/0/0
  creationTimestamp: "2027-01-04T20:39:12Z"
  generation: 1
  labels:
    bobbin.dev/application: directed
    bobbin.dev/application-uid: 5978cc74-48bd-4b7c-8562-285c10460cfc
    bobbin.dev/role: worker
  name: directed-workers-0-3lejp2bt
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: directed
    uid: 5978cc74-48bd-4b7c-8562-285c10460cfc
  uid: 4e954156-8a3c-4209-b9c6-fdf6fe443b9d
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
      name: kube-api-access-lln9b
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
  - name: kube-api-access-lln9b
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
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://4e954156-8a3c-4209-b9c6-fdf6fe443b9d-main-0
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
        startedAt: "2027-01-04T20:39:12Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:12Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: e0935b01-e09a-46e4-b14b-e1bcfc1d9760/1/0/0
  creationTimestamp: "2027-01-04T20:39:12Z"
  generation: 1
  labels:
    bobbin.dev/application: directed
    bobbin.dev/application-uid: 5978cc74-48bd-4b7c-8562-285c10460cfc
    bobbin.dev/role: worker
  name: directed-workers-1-uvcwbnz2
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: directed
    uid: 5978cc74-48bd-4b7c-8562-285c10460cfc
  uid: 6ccbd4c6-cd81-45a4-aec7-cdc10e67460e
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
      name: kube-api-access-8bkbl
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
  - name: kube-api-access-8bkbl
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
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:12Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://6ccbd4c6-cd81-45a4-aec7-cdc10e67460e-main-0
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
        startedAt: "2027-01-04T20:39:12Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:12Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 8ccaee3d-4617-43e2-9bfc-47784fb0bf49/0/0/0
  creationTimestamp: "2027-01-04T20:39:18Z"
  generation: 1
  labels:
    bobbin.dev/application: filler
    bobbin.dev/application-uid: 28fc0869-9e94-411f-8e4b-4fdedc597080
    bobbin.dev/role: worker
  name: filler-workers-0-xhj4ldwc
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: filler
    uid: 28fc0869-9e94-411f-8e4b-4fdedc597080
  uid: 5ba8bdf0-46fa-457c-a9f1-37720c454638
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
      name: kube-api-access-2mrzc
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
  - name: kube-api-access-2mrzc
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
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:18Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://5ba8bdf0-46fa-457c-a9f1-37720c454638-main-0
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
        startedAt: "2027-01-04T20:39:18Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:18Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 96bfeaa1-9658-417b-b3b3-5175da8a6160/0/0/0
  creationTimestamp: "2027-01-04T20:39:11Z"
  generation: 1
  labels:
    bobbin.dev/application: finished
    bobbin.dev/application-uid: afc06fc7-dfe1-46b2-a20e-79be06a702fa
    bobbin.dev/role: worker
  name: finished-workers-0-m3tgul7g
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: finished
    uid: afc06fc7-dfe1-46b2-a20e-79be06a702fa
  uid: 7fb04b16-c01c-4dc2-8c89-b2602775f031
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
      name: kube-api-access-4nkt8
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
  - name: kube-api-access-4nkt8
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
    lastTransitionTime: "2027-01-04T20:39:11Z"
    status: "False"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:11Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:11Z"
    reason: PodCompleted
    status: "False"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:11Z"
    reason: PodCompleted
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:11Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://7fb04b16-c01c-4dc2-8c89-b2602775f031-main-0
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
        finishedAt: "2027-01-04T20:39:11Z"
        reason: Completed
        startedAt: "2027-01-04T20:39:11Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Succeeded
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:11Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/granted-queue: root.ml
    bobbin.dev/min-count: "2"
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:39:14Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: gang-job-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 4172df74-ff84-4a46-9342-aa71145b2e49
    batch.kubernetes.io/job-name: gang-job
    bobbin.dev/queue: root.ml
    controller-uid: 4172df74-ff84-4a46-9342-aa71145b2e49
    job-name: gang-job
  name: gang-job-489bw
  namespace: team
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: gang-job
    uid: 4172df74-ff84-4a46-9342-aa71145b2e49
  uid: 13302419-621f-4cf2-b987-7f62c845357a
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
      name: kube-api-access-qxw95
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
  - name: kube-api-access-qxw95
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
    lastTransitionTime: "2027-01-04T20:39:14Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:14Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:14Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:14Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:14Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://13302419-621f-4cf2-b987-7f62c845357a-main-0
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
        startedAt: "2027-01-04T20:39:14Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:14Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/granted-queue: root.ml
    bobbin.dev/min-count: "2"
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:39:14Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: gang-job-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 4172df74-ff84-4a46-9342-aa71145b2e49
    batch.kubernetes.io/job-name: gang-job
    bobbin.dev/queue: root.ml
    controller-uid: 4172df74-ff84-4a46-9342-aa71145b2e49
    job-name: gang-job
  name: gang-job-pwjqm
  namespace: team
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: gang-job
    uid: 4172df74-ff84-4a46-9342-aa71145b2e49
  uid: 84d35d02-0f13-4aa5-b50a-7db796e972d3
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
      name: kube-api-access-plbwl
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
  - name: kube-api-access-plbwl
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
    lastTransitionTime: "2027-01-04T20:39:14Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:14Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:14Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:14Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:14Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://84d35d02-0f13-4aa5-b50a-7db796e972d3-main-0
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
        startedAt: "2027-01-04T20:39:14Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:14Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 279308cc-ac43-4389-9ce7-4e1880259c43/0/0/0
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:39:13Z"
  generation: 1
  labels:
    bobbin.dev/application: gang
    bobbin.dev/application-uid: b556dff3-61a9-4f16-bfee-5e0e2e7eb4bd
    bobbin.dev/gang: b556dff3-61a9-4f16-bfee-5e0e2e7eb4bd
    bobbin.dev/role: worker
  name: gang-workers-0-fouko7ef
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: gang
    uid: b556dff3-61a9-4f16-bfee-5e0e2e7eb4bd
  uid: 1cf66b77-968e-44d3-9a03-7fbaa6460e9c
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
      value: workers-0.gang-xabf7rqw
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
      name: kube-api-access-6plr5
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
  subdomain: gang-xabf7rqw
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
  - name: kube-api-access-6plr5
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
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://1cf66b77-968e-44d3-9a03-7fbaa6460e9c-main-0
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
        startedAt: "2027-01-04T20:39:13Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:13Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 279308cc-ac43-4389-9ce7-4e1880259c43/1/0/0
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:39:13Z"
  generation: 1
  labels:
    bobbin.dev/application: gang
    bobbin.dev/application-uid: b556dff3-61a9-4f16-bfee-5e0e2e7eb4bd
    bobbin.dev/gang: b556dff3-61a9-4f16-bfee-5e0e2e7eb4bd
    bobbin.dev/role: worker
  name: gang-workers-1-dnv37len
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: gang
    uid: b556dff3-61a9-4f16-bfee-5e0e2e7eb4bd
  uid: 3a7ac138-6e70-4eb0-84ef-dfc12d67d23d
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
      value: workers-0.gang-xabf7rqw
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
      name: kube-api-access-5897f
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
  subdomain: gang-xabf7rqw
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
  - name: kube-api-access-5897f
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
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://3a7ac138-6e70-4eb0-84ef-dfc12d67d23d-main-0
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
        startedAt: "2027-01-04T20:39:13Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:13Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 279308cc-ac43-4389-9ce7-4e1880259c43/2/0/0
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    karpenter.sh/do-not-disrupt: "true"
  creationTimestamp: "2027-01-04T20:39:13Z"
  generation: 1
  labels:
    bobbin.dev/application: gang
    bobbin.dev/application-uid: b556dff3-61a9-4f16-bfee-5e0e2e7eb4bd
    bobbin.dev/gang: b556dff3-61a9-4f16-bfee-5e0e2e7eb4bd
    bobbin.dev/role: worker
  name: gang-workers-2-a3liwchm
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: gang
    uid: b556dff3-61a9-4f16-bfee-5e0e2e7eb4bd
  uid: 534b4bec-ec68-4379-8b8f-35024dd1765e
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
      value: workers-0.gang-xabf7rqw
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
      name: kube-api-access-4ppkq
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
  subdomain: gang-xabf7rqw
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
  - name: kube-api-access-4ppkq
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
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://534b4bec-ec68-4379-8b8f-35024dd1765e-main-0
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
        startedAt: "2027-01-04T20:39:13Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:13Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/rerouted: "true"
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:39:13Z"
  generation: 1
  labels:
    bobbin.dev/queue: root.capped
  name: gated
  namespace: team
  uid: a522a113-e26a-4512-8590-3ec28ff3b298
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
      name: kube-api-access-zl9ld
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
  - name: kube-api-access-zl9ld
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
  - lastProbeTime: "2027-01-04T20:39:13Z"
    lastTransitionTime: "2027-01-04T20:39:13Z"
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
  creationTimestamp: "2027-01-04T20:39:18Z"
  generation: 1
  labels:
    bobbin.dev/application: gated-apart
    bobbin.dev/queue: root.capped
  name: gated-apart
  namespace: team
  uid: fcd81330-0b39-4511-9547-55e15ba6653e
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
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-zkww8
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
  - name: kube-api-access-zkww8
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
  - lastProbeTime: "2027-01-04T20:39:18Z"
    lastTransitionTime: "2027-01-04T20:39:18Z"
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
  creationTimestamp: "2027-01-04T20:39:18Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: gated-gang-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 0cf740ff-506a-4682-aef1-534abf1a30a4
    batch.kubernetes.io/job-name: gated-gang
    bobbin.dev/queue: root.capped
    controller-uid: 0cf740ff-506a-4682-aef1-534abf1a30a4
    job-name: gated-gang
  name: gated-gang-f2p99
  namespace: team
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: gated-gang
    uid: 0cf740ff-506a-4682-aef1-534abf1a30a4
  uid: 5a5a6a22-8612-48d6-8b8e-b656e26e7611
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
      name: kube-api-access-zbttz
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
  - name: kube-api-access-zbttz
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
  - lastProbeTime: "2027-01-04T20:39:18Z"
    lastTransitionTime: "2027-01-04T20:39:18Z"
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
  creationTimestamp: "2027-01-04T20:39:18Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: gated-gang-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 0cf740ff-506a-4682-aef1-534abf1a30a4
    batch.kubernetes.io/job-name: gated-gang
    bobbin.dev/queue: root.capped
    controller-uid: 0cf740ff-506a-4682-aef1-534abf1a30a4
    job-name: gated-gang
  name: gated-gang-tgt29
  namespace: team
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: gated-gang
    uid: 0cf740ff-506a-4682-aef1-534abf1a30a4
  uid: 618012b7-2030-4423-b4cc-d2131f128032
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
      name: kube-api-access-dvvvb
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
  - name: kube-api-access-dvvvb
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
  - lastProbeTime: "2027-01-04T20:39:18Z"
    lastTransitionTime: "2027-01-04T20:39:18Z"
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
  creationTimestamp: "2027-01-04T20:39:18Z"
  generation: 1
  labels:
    bobbin.dev/application: gated-gpu
    bobbin.dev/queue: root.capped
  name: gated-gpu
  namespace: team
  uid: ba92ec79-dbb6-4280-b8ef-1ae61e49edb0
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
      name: kube-api-access-vbdc4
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
  - name: kube-api-access-vbdc4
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
  - lastProbeTime: "2027-01-04T20:39:18Z"
    lastTransitionTime: "2027-01-04T20:39:18Z"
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
    resourceClaimName: gated-gpu-gpu-cw8s5
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/rerouted: "true"
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:39:18Z"
  generation: 1
  labels:
    bobbin.dev/application: gated-volume
    bobbin.dev/queue: root.capped
  name: gated-volume
  namespace: team
  uid: 0087e778-f5f5-4a02-a278-f54e570bc54c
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
      name: kube-api-access-jfl7s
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
  - name: kube-api-access-jfl7s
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
  - lastProbeTime: "2027-01-04T20:39:18Z"
    lastTransitionTime: "2027-01-04T20:39:18Z"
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
  creationTimestamp: "2027-01-04T20:39:13Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: job-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: a473aa7c-5468-4c2b-9236-76b68b58c99a
    batch.kubernetes.io/job-name: job
    bobbin.dev/queue: root.ml
    controller-uid: a473aa7c-5468-4c2b-9236-76b68b58c99a
    job-name: job
  name: job-gbx4k
  namespace: team
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: job
    uid: a473aa7c-5468-4c2b-9236-76b68b58c99a
  uid: 0fdd6b2b-a93d-4c65-85b5-49323b499c5b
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
      name: kube-api-access-m7r6q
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
  - name: kube-api-access-m7r6q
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
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://0fdd6b2b-a93d-4c65-85b5-49323b499c5b-main-0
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
        startedAt: "2027-01-04T20:39:13Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:13Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/granted-queue: root.ml
  creationTimestamp: "2027-01-04T20:39:13Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: job-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: a473aa7c-5468-4c2b-9236-76b68b58c99a
    batch.kubernetes.io/job-name: job
    bobbin.dev/queue: root.ml
    controller-uid: a473aa7c-5468-4c2b-9236-76b68b58c99a
    job-name: job
  name: job-zk9gm
  namespace: team
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: job
    uid: a473aa7c-5468-4c2b-9236-76b68b58c99a
  uid: 89b60bd5-1985-4098-a794-e116c1408e5c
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
      name: kube-api-access-d24zr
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
  - name: kube-api-access-d24zr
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
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://89b60bd5-1985-4098-a794-e116c1408e5c-main-0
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
        startedAt: "2027-01-04T20:39:13Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:13Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/container: 85cf9652-2e2c-4fe0-8051-75e7dc111514/0/0/0
  creationTimestamp: "2027-01-04T20:39:18Z"
  generation: 1
  labels:
    bobbin.dev/application: provisioning
    bobbin.dev/application-uid: 36a2e7cd-24fd-4cf8-8d9c-f8be1cd3eacb
    bobbin.dev/role: worker
  name: provisioning-workers-0-5x6gsyep
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: provisioning
    uid: 36a2e7cd-24fd-4cf8-8d9c-f8be1cd3eacb
  uid: 44bfba7b-86be-4407-99c0-7c08a1424db7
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
      name: kube-api-access-9rskg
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
  - name: kube-api-access-9rskg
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
  creationTimestamp: "2027-01-04T20:39:13Z"
  generation: 1
  labels:
    bobbin.dev/queue: root.etl
    spark-app-selector: spark-1
    spark-role: driver
  name: spark-driver
  namespace: team
  uid: 3791d386-efa5-4cb2-8d94-2962dc37cbe1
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
      name: kube-api-access-zfrw6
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
  - name: kube-api-access-zfrw6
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
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://3791d386-efa5-4cb2-8d94-2962dc37cbe1-main-0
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
        startedAt: "2027-01-04T20:39:13Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:13Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/granted-queue: root.etl
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:39:13Z"
  generation: 1
  labels:
    bobbin.dev/queue: root.etl
    spark-app-selector: spark-1
    spark-role: executor
  name: spark-executor
  namespace: team
  uid: 4af7c84a-b48f-4f8b-9aba-bb7a409c6e58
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
      name: kube-api-access-92dd9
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
  - name: kube-api-access-92dd9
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
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://4af7c84a-b48f-4f8b-9aba-bb7a409c6e58-main-0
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
        startedAt: "2027-01-04T20:39:13Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:13Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/granted-queue: root.ml
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/rerouted: "true"
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:39:18Z"
  generation: 2
  labels:
    bobbin.dev/application: waiting-apart
    bobbin.dev/queue: root.ml
  name: waiting-apart
  namespace: team
  uid: a60fc998-f447-476b-92e5-478c9b13c95d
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
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-dtr78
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
  - name: kube-api-access-dtr78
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
    lastTransitionTime: "2027-01-04T20:39:18Z"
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
  creationTimestamp: "2027-01-04T20:39:18Z"
  generation: 2
  labels:
    bobbin.dev/application: waiting-gpu
    bobbin.dev/queue: root.ml
  name: waiting-gpu
  namespace: team
  uid: b7968a2a-c381-4e70-9149-b04b8ed33359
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
      name: kube-api-access-g9mtv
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
  - name: kube-api-access-g9mtv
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
    lastTransitionTime: "2027-01-04T20:39:18Z"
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
    resourceClaimName: waiting-gpu-gpu-lrpnq
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    bobbin.dev/granted-queue: root.ml
    bobbin.dev/groups: '["analysts","system:authenticated"]'
    bobbin.dev/rerouted: "true"
    bobbin.dev/user: alice
  creationTimestamp: "2027-01-04T20:39:18Z"
  generation: 2
  labels:
    bobbin.dev/application: waiting-volume
    bobbin.dev/queue: root.ml
  name: waiting-volume
  namespace: team
  uid: c688ba9d-0dd2-4c64-8453-f2faad2b2997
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
      name: kube-api-access-gbfm8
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
  - name: kube-api-access-gbfm8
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
    lastTransitionTime: "2027-01-04T20:39:18Z"
    message: '0/3 nodes are available: waiting for ephemeral volume controller to
      create the persistentvolumeclaim "waiting-volume-scratch". not found'
    observedGeneration: 2
    reason: Unschedulable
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
  creationTimestamp: "2027-01-04T20:39:13Z"
  generation: 2
  labels:
    bobbin.dev/queue: root.capped
  name: within-limit
  namespace: team
  uid: 68aedeb1-b4fc-4955-a1f9-efc3cfc02769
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
      name: kube-api-access-vx6rk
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
  - name: kube-api-access-vx6rk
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
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-04T20:39:13Z"
    status: "True"
    type: ContainersReady
  containerStatuses:
  - allocatedResources:
      cpu: "1"
    containerID: sandbox://68aedeb1-b4fc-4955-a1f9-efc3cfc02769-main-0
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
        startedAt: "2027-01-04T20:39:13Z"
  hostIP: 127.0.0.1
  hostIPs:
  - ip: 127.0.0.1
  observedGeneration: 2
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: "2027-01-04T20:39:13Z"
