---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: applications.bobbin.dev
spec:
  group: bobbin.dev
  names:
    categories:
    - bobbin
    kind: Application
    listKind: ApplicationList
    plural: applications
    shortNames:
    - bapp
    singular: application
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.queue
      name: Queue
      type: string
    - jsonPath: .status.state
      name: State
      type: string
    - jsonPath: .status.attempt
      name: Attempt
      type: integer
    - jsonPath: .status.containers.running
      name: Running
      type: integer
    - jsonPath: .status.containers.pending
      name: Pending
      type: integer
    - jsonPath: .status.containers.succeeded
      name: Succeeded
      type: integer
    - jsonPath: .status.reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.workload.kind
      name: Workload
      priority: 1
      type: string
    - jsonPath: .status.user
      name: User
      priority: 1
      type: string
    - jsonPath: .status.expectedStartTime
      name: Expected Start
      priority: 1
      type: string
    - jsonPath: .status.message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Application is a piece of work that runs in a queue: an optional master, the containers that
          it needs, and an optional clean-up that follows however it ends. Bobbin also writes one for
          each workload whose pods something else creates, such as a Job or a Spark driver.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: |-
              spec is what to run. Only queue, priority, desiredState, activeDeadlineSeconds, startTimeoutSeconds,
              ttlSecondsAfterFinished and an external master's outcome may change.
            properties:
              activeDeadlineSeconds:
                description: |-
                  activeDeadlineSeconds kills the application this long after it was created, waiting included.
                  When unset it is the queue's default lifetime. The queue's maximum lifetime caps it.
                format: int32
                maximum: 1000000000
                minimum: 1
                type: integer
              cleanup:
                description: |-
                  cleanup runs once everything else has stopped, after success, failure, kill or deletion,
                  in the room that the master had. It is owed once anything has run.
                properties:
                  maxAttempts:
                    description: |-
                      maxAttempts is how many times it may fail or time out. Lost nodes, evictions and preemption
                      do not count. When unset it is 3.
                    format: int32
                    maximum: 32
                    minimum: 1
                    type: integer
                  template:
                    description: template is the clean-up pod. BOBBIN_OUTCOME tells
                      it the verdict.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  timeoutSeconds:
                    description: |-
                      timeoutSeconds bounds each try from when a node takes its pod, so it includes the image pull
                      but no wait for room, quota or admission. When unset it is 600.
                    format: int32
                    maximum: 86400
                    minimum: 1
                    type: integer
                required:
                - template
                type: object
                x-kubernetes-validations:
                - message: cleanup cannot change
                  rule: self == oldSelf
              desiredState:
                description: desiredState is Running or Killed. Killed stops every
                  container, runs the clean-up, and cannot be undone.
                enum:
                - Running
                - Killed
                type: string
              failureWindowSeconds:
                description: failureWindowSeconds is how long a failed attempt counts
                  against maxAttempts. When unset it always does.
                format: int32
                maximum: 1000000000
                minimum: 1
                type: integer
              master:
                description: |-
                  master directs the application: it starts first, may ask for more containers, and its exit is
                  the verdict. When unset the application ends when its requests have.
                properties:
                  external:
                    description: |-
                      external is a master that runs elsewhere. It renews the Lease named <application>.master,
                      and is never retried.
                    properties:
                      leaseDurationSeconds:
                        description: |-
                          leaseDurationSeconds is how long the lease may go unrenewed before the application fails.
                          When unset it is 60.
                        format: int32
                        maximum: 86400
                        minimum: 1
                        type: integer
                      message:
                        description: message goes with the outcome.
                        maxLength: 1024
                        type: string
                      outcome:
                        description: outcome is set by the master, once, to end the
                          application.
                        enum:
                        - Succeeded
                        - Failed
                        type: string
                        x-kubernetes-validations:
                        - message: an outcome cannot change
                          rule: self == oldSelf
                    type: object
                  keepContainers:
                    description: |-
                      keepContainers lets workers outlive an attempt, for the next master to take over. When false they
                      are stopped, and what has succeeded is remembered only if the cluster ended the attempt.
                    type: boolean
                  template:
                    description: template is the master's pod. Exit code 0 is success;
                      any other uses up an attempt.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    x-kubernetes-validations:
                    - message: a template cannot change
                      rule: self == oldSelf
                type: object
                x-kubernetes-validations:
                - message: set either template or external
                  rule: has(self.template) != has(self.external)
                - message: master cannot change
                  rule: has(self.template) == has(oldSelf.template)
              maxAttempts:
                description: |-
                  maxAttempts is how many times the whole application may fail by its own fault. Lost nodes,
                  evictions and preemption do not count. When unset it is 2.
                format: int32
                maximum: 32
                minimum: 1
                type: integer
              partition:
                description: partition is the pool of nodes to run in. When unset
                  it is the queue's default partition.
                maxLength: 63
                type: string
              partitions:
                description: |-
                  partitions lists pools of nodes in order of preference, in place of partition. The application
                  takes the first where it can start, and then stays there.
                items:
                  maxLength: 63
                  type: string
                maxItems: 32
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
                x-kubernetes-validations:
                - message: partitions cannot change; submit a new application
                  rule: self == oldSelf
              priority:
                description: priority orders applications within their queue, higher
                  first. When unset it is the queue's default.
                format: int32
                maximum: 1000000
                minimum: -1000000
                type: integer
              queue:
                description: |-
                  queue is the leaf to run in, such as root.eng.ml. When unset the placement rules choose, and
                  failing that it is root.default. Changing it moves the application with its running containers.
                maxLength: 63
                type: string
              requests:
                description: requests are the kinds of container that the application
                  runs.
                items:
                  description: Request is one kind of container, and how many to start
                    with.
                  properties:
                    count:
                      default: 1
                      description: |-
                        count is how many containers to run, in a ContainerAllocation named <application>.<request>.
                        At 0 the request is only a template for the master to draw on. When unset it is 1.
                      format: int32
                      maximum: 10000000
                      minimum: 0
                      type: integer
                    locality:
                      description: locality says where the containers had best run.
                        A ContainerAllocation may override it.
                      properties:
                        avoidNodes:
                          description: avoidNodes are never used.
                          items:
                            description: Name is the name of a user, a group, a namespace
                              or a node.
                            maxLength: 253
                            minLength: 1
                            type: string
                          maxItems: 256
                          type: array
                          x-kubernetes-list-type: atomic
                        nodes:
                          description: nodes are the preferred nodes.
                          items:
                            description: Name is the name of a user, a group, a namespace
                              or a node.
                            maxLength: 253
                            minLength: 1
                            type: string
                          maxItems: 256
                          type: array
                          x-kubernetes-list-type: atomic
                        strict:
                          description: 'strict leaves out the last step: the container
                            never takes just any node.'
                          type: boolean
                        topologyKey:
                          description: |-
                            topologyKey is a node label, such as topology.kubernetes.io/zone. Nodes with the same value
                            as a preferred node are second best. When unset that step is left out.
                          maxLength: 317
                          type: string
                        waitSeconds:
                          description: waitSeconds is how long each step lasts. When
                            unset it is 3.
                          format: int32
                          maximum: 86400
                          minimum: 0
                          type: integer
                      type: object
                    maxAttempts:
                      description: maxAttempts is how many times each container may
                        fail by its own fault. When unset it is 3.
                      format: int32
                      maximum: 32
                      minimum: 1
                      type: integer
                    minCount:
                      description: |-
                        minCount makes the containers a gang: this many start together or not at all, and each gets
                        a stable DNS name. When unset they start one by one or, with a topology, all together.
                      format: int32
                      maximum: 10000
                      minimum: 1
                      type: integer
                    name:
                      description: name tells the request from the application's others.
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    onFailure:
                      description: |-
                        onFailure is RetryContainer, or RestartApplication, which ends the attempt when any container
                        fails, is lost or is preempted. When unset it is RetryContainer.
                      enum:
                      - RetryContainer
                      - RestartApplication
                      type: string
                    template:
                      description: template is each container's pod. Bobbin does the
                        retrying, so restartPolicy is always Never.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    topology:
                      description: topology keeps the containers within a rack or
                        another domain, in the order of their indexes.
                      properties:
                        balanced:
                          description: balanced divides the members evenly among the
                            preferred domains that they span. When false the roomiest
                            is filled first.
                          type: boolean
                        preferred:
                          description: preferred is a node label. The members span
                            as few of its values as there is room for.
                          maxLength: 317
                          pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          type: string
                        required:
                          description: required is a node label. All members run on
                            nodes that have one value of it, or none starts.
                          maxLength: 317
                          pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          type: string
                        slices:
                          description: |-
                            slices divide the members by index into groups that each stay within a domain. The largest
                            comes first, and each size must be a multiple of the next.
                          items:
                            description: Slice is a number of consecutive members
                              that are never split between domains.
                            properties:
                              required:
                                description: required is a node label. The members
                                  of one slice run on nodes that have one value of
                                  it.
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                type: string
                              size:
                                description: size is how many members a slice has.
                                  The last may have fewer.
                                format: int32
                                maximum: 10000
                                minimum: 1
                                type: integer
                            required:
                            - required
                            - size
                            type: object
                          maxItems: 3
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: atomic
                          x-kubernetes-validations:
                          - message: each size must be a multiple of the next
                            rule: (size(self) < 2 || self[0].size % self[1].size ==
                              0) && (size(self) < 3 || self[1].size % self[2].size
                              == 0)
                      type: object
                      x-kubernetes-validations:
                      - message: set required, preferred or slices
                        rule: has(self.required) || has(self.preferred) || has(self.slices)
                      - message: balanced needs preferred
                        rule: '!self.?balanced.orValue(false) || has(self.preferred)'
                  required:
                  - name
                  - template
                  type: object
                  x-kubernetes-validations:
                  - message: minCount cannot exceed count
                    rule: '!has(self.minCount) || self.count == 0 || self.minCount
                      <= self.count'
                maxItems: 32
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
                x-kubernetes-validations:
                - message: requests cannot change; to change a count, scale the ContainerAllocation
                  rule: self == oldSelf
              startTimeoutSeconds:
                description: |-
                  startTimeoutSeconds is how long a container may take to start once its node has it, image pull
                  and init containers included, before that counts as its failure. When unset an init container may
                  run for any time, and each wait before or after one, such as an image pull, may take 1800.
                format: int32
                maximum: 1000000000
                minimum: 1
                type: integer
              ttlSecondsAfterFinished:
                description: ttlSecondsAfterFinished deletes the application this
                  long after it is done. When unset it stays.
                format: int32
                maximum: 1000000000
                minimum: 0
                type: integer
              user:
                description: |-
                  user is whom the application counts against. Only a trusted submitter may name someone else.
                  When unset it is the submitter. Without the webhook it is always the namespace.
                maxLength: 253
                type: string
              workload:
                description: workload is set on the applications that Bobbin writes
                  for adopted pods. Nobody else may set it.
                properties:
                  id:
                    description: id is what its pods have in common. A later run may
                      have the same.
                    maxLength: 4096
                    type: string
                  kind:
                    description: kind is that of the object which controls its first
                      pod, or Pod if none does.
                    maxLength: 253
                    type: string
                  name:
                    description: name is the workload's own, such as that of a Job
                      or of a Spark application.
                    maxLength: 253
                    type: string
                  submitTime:
                    description: submitTime is when its first pod was created. Its
                      lifetime counts from then.
                    format: date-time
                    type: string
                required:
                - id
                - kind
                - name
                - submitTime
                type: object
                x-kubernetes-validations:
                - message: workload cannot change
                  rule: self == oldSelf
            type: object
            x-kubernetes-validations:
            - message: an application needs a master, a request with a count, or both
              rule: has(self.workload) || has(self.master) || (has(self.requests)
                && self.requests.exists(r, r.count > 0))
            - message: master, requests, cleanup, user and partition cannot change;
                submit a new application
              rule: 'has(self.master) == has(oldSelf.master) && has(self.requests)
                == has(oldSelf.requests) && has(self.cleanup) == has(oldSelf.cleanup)
                && (has(self.user) ? has(oldSelf.user) && self.user == oldSelf.user
                : !has(oldSelf.user)) && (has(self.partition) ? has(oldSelf.partition)
                && self.partition == oldSelf.partition : !has(oldSelf.partition))'
            - message: a killed application cannot run again; submit a new one
              rule: oldSelf.?desiredState.orValue('Running') != 'Killed' || self.?desiredState.orValue('Running')
                == 'Killed'
            - message: set either partition or partitions
              rule: '!(has(self.partition) && has(self.partitions))'
            - message: partitions cannot change; submit a new application
              rule: has(self.partitions) == has(oldSelf.partitions)
            - message: workload cannot change
              rule: has(self.workload) == has(oldSelf.workload)
            - message: a workload's own controller creates and retries its pods, so
                master, requests, maxAttempts and failureWindowSeconds do not apply
              rule: '!has(self.workload) || !(has(self.master) || has(self.requests)
                || has(self.maxAttempts) || has(self.failureWindowSeconds))'
          status:
            description: status is how far the application has come.
            properties:
              attempt:
                description: attempt is the number of the current attempt, from 1.
                format: int32
                type: integer
              attempts:
                description: attempts lists the latest attempts, oldest first, and
                  older ones whose failure still counts.
                items:
                  description: Attempt is one run of a whole application.
                  properties:
                    finishTime:
                      description: finishTime is when the attempt ended.
                      format: date-time
                      type: string
                    message:
                      description: message explains the reason.
                      type: string
                    node:
                      description: node is the master's node.
                      type: string
                    notBefore:
                      description: notBefore is when the back-off ends.
                      format: date-time
                      type: string
                    number:
                      description: number counts from 1.
                      format: int32
                      type: integer
                    pod:
                      description: pod is the master's pod.
                      type: string
                    reason:
                      description: reason is why it ended.
                      type: string
                    requested:
                      description: requested is true once the allocations for the
                        application's requests have been made.
                      type: boolean
                    state:
                      description: |-
                        state is BackOff, Scheduled (waiting for room), Allocated, Running, and at last Succeeded,
                        Failed (its own fault), Lost (the cluster's, which uses up no attempt) or Killed.
                      type: string
                  required:
                  - number
                  - state
                  type: object
                maxItems: 64
                type: array
                x-kubernetes-list-type: atomic
              cleanup:
                description: cleanup is the state of the clean-up, once it is owed.
                properties:
                  blockedSince:
                    description: |-
                      blockedSince is since when the clean-up of an application that is being deleted has been
                      refused or has fitted no node. A day later, or after startTimeoutSeconds if that is set, it fails.
                    format: date-time
                    type: string
                  deadline:
                    description: deadline is when the current try times out. It is
                      set together with startTime.
                    format: date-time
                    type: string
                  lostTries:
                    description: lostTries is how many tries the cluster ended, as
                      by eviction. They do not count against maxAttempts.
                    format: int32
                    type: integer
                  message:
                    description: message says why the latest try failed, or why there
                      was none.
                    type: string
                  node:
                    description: node is where the master's room is kept for it.
                    type: string
                  notBefore:
                    description: notBefore is when the back-off before the next try
                      ends.
                    format: date-time
                    type: string
                  pod:
                    description: pod is the latest try's pod.
                    type: string
                  startTime:
                    description: startTime is when a node took the latest try's pod.
                      It is unset while the try waits.
                    format: date-time
                    type: string
                  state:
                    description: |-
                      state is Owed (waiting for containers to stop), Running (a try has begun, and may be waiting
                      for room), and at last Succeeded, Failed or Skipped.
                    type: string
                  try:
                    description: try is the number of the current try, from 1.
                    format: int32
                    type: integer
                required:
                - state
                type: object
              conditions:
                description: conditions holds Waiting, Done and Succeeded, and when
                  they apply Moved, ContainersLost and Stalled.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                maxItems: 8
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              containers:
                description: containers counts the workers of all the application's
                  allocations, and its adopted pods other than masters.
                properties:
                  failed:
                    description: failed containers will not be tried again.
                    format: int32
                    type: integer
                  pending:
                    description: pending containers wait for room.
                    format: int32
                    type: integer
                  released:
                    description: released containers were handed back, or were no
                      longer wanted.
                    format: int32
                    type: integer
                  running:
                    description: running containers run, or are being stopped.
                    format: int32
                    type: integer
                  starting:
                    description: starting containers have room and do not run yet.
                    format: int32
                    type: integer
                  succeeded:
                    description: succeeded containers exited with code 0.
                    format: int32
                    type: integer
                type: object
              expectedStartBasis:
                description: |-
                  expectedStartBasis is the least certain thing that the estimate rests on: a Preemption that is under way,
                  the DeclaredTimes of the work ahead, its PastRuns, or AssumedTimes where nothing is known of it.
                type: string
              expectedStartTime:
                description: |-
                  expectedStartTime is when an application that has no running worker is expected to be granted what it waits for.
                  It is an estimate, and is written again only once it has moved by a quarter of the time that is left.
                format: date-time
                type: string
              finishTime:
                description: finishTime is when it reached its final state.
                format: date-time
                type: string
              heldNodes:
                description: heldNodes are nodes on which room is held for the application
                  and not yet used.
                items:
                  type: string
                maxItems: 32
                type: array
                x-kubernetes-list-type: atomic
              launchTime:
                description: |-
                  launchTime is when an application with a clean-up was first granted a worker, unless it had
                  started by then. It is stored before the worker's pod is made, and the clean-up is owed from then on.
                format: date-time
                type: string
              message:
                description: message explains the reason.
                type: string
              outcome:
                description: 'outcome is the verdict: Succeeded, Failed or Killed.
                  It is set once, before clean-up.'
                type: string
              partition:
                description: partition is the pool of nodes that it runs in.
                type: string
              queue:
                description: queue is the leaf that the application is charged to.
                type: string
              reason:
                description: reason is the cause of the outcome or, until there is
                  one, of any wait.
                type: string
              runTimes:
                description: runTimes is how long its containers have run. Bobbin
                  expects later ones to be alike.
                properties:
                  expectedSeconds:
                    description: expectedSeconds is the time that its workers' annotation
                      gave, or else its masters'.
                    format: int32
                    type: integer
                  gangSize:
                    description: gangSize is how many of them had to run together,
                      if more than one.
                    format: int32
                    type: integer
                  masterSeconds:
                    description: masterSeconds is the typical time of its masters.
                    format: int32
                    type: integer
                  workerSeconds:
                    description: workerSeconds is the typical time of its workers.
                    format: int32
                    type: integer
                type: object
              startTime:
                description: startTime is when the application first ran a container.
                format: date-time
                type: string
              state:
                description: |-
                  state is Submitted (no queue has accepted it), Accepted (waiting to start), Running, Finishing or
                  Killing (containers are being stopped), CleaningUp, and at last Succeeded, Failed or Killed.
                type: string
              usage:
                description: usage is what its containers have consumed. It is exact
                  once the application is done.
                properties:
                  resourceSeconds:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: 'resourceSeconds is in each resource''s own unit:
                      core-seconds of cpu, byte-seconds of memory.'
                    type: object
                  until:
                    description: until is the time up to which it is counted.
                    format: date-time
                    type: string
                required:
                - until
                type: object
              used:
                additionalProperties:
                  anyOf:
                  - type: integer
                  - type: string
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
                description: used is what the application is charged now.
                type: object
              user:
                description: user is whom it counts against.
                type: string
              workload:
                description: workload is what is known of the adopted pods, if the
                  spec has a workload.
                properties:
                  controllers:
                    description: controllers are the objects that create its pods,
                      such as a Job or a JobSet.
                    items:
                      description: WorkloadController names an object in the application's
                        namespace that creates pods.
                      properties:
                        apiVersion:
                          description: apiVersion is the object's group and version.
                          type: string
                        kind:
                          description: kind is the object's kind.
                          type: string
                        name:
                          description: name is the object's name.
                          type: string
                        uid:
                          description: uid is unset until Bobbin knows it.
                          type: string
                      required:
                      - apiVersion
                      - kind
                      - name
                      type: object
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  createdByProgram:
                    description: createdByProgram is true if a program creates its
                      pods, such as a Spark driver or Airflow, and may create more
                      when none is left.
                    type: boolean
                  decidingExit:
                    description: decidingExit is the exit that gives it its outcome
                      if it has no master and no controller that tells.
                    properties:
                      cause:
                        description: cause is Succeeded, Failed, Refused, Lost, Preempted
                          or Released. Only Failed counts against the container.
                        type: string
                      code:
                        description: code is the process's exit code, if it got that
                          far.
                        format: int32
                        type: integer
                      index:
                        description: index is the container's index.
                        format: int32
                        type: integer
                      message:
                        description: message is what the node or Bobbin said of it.
                        type: string
                      node:
                        description: node is where it was.
                        type: string
                      pod:
                        description: pod is the container's pod.
                        type: string
                      time:
                        description: time is when it ended.
                        format: date-time
                        type: string
                    required:
                    - cause
                    - index
                    - time
                    type: object
                  gang:
                    description: gang is how far its gangs have come, if it has any.
                    properties:
                      created:
                        description: created members have a pod that has not stopped.
                        format: int32
                        type: integer
                      minCount:
                        description: minCount is how many members must start together,
                          in all stages.
                        format: int32
                        type: integer
                      running:
                        description: running members run.
                        format: int32
                        type: integer
                      started:
                        description: started is true once enough members have run
                          together.
                        type: boolean
                    required:
                    - minCount
                    type: object
                  killedAfterOutcome:
                    description: killedAfterOutcome is true if it was killed, or outlived
                      its lifetime, while pods ran on after its own outcome.
                    type: boolean
                  preempted:
                    description: preempted counts the pods that Bobbin has preempted.
                    format: int32
                    type: integer
                  priority:
                    description: priority is the one that it asks for, by its spec,
                      its pods' annotation or their PriorityClass.
                    format: int32
                    type: integer
                  rolledBack:
                    description: rolledBack counts the pods that Bobbin has deleted
                      because their gang was not whole in time.
                    format: int32
                    type: integer
                  timeline:
                    description: timeline has its first events and its latest, oldest
                      first.
                    items:
                      description: TimelineEvent is something that happened to a workload.
                      properties:
                        message:
                          description: message explains the event.
                          type: string
                        reason:
                          description: reason is the cause of a wait or of the end.
                          type: string
                        time:
                          description: time is when it happened. For a wait it is
                            when Bobbin first wrote of it.
                          format: date-time
                          type: string
                        type:
                          description: type is Waiting, Started (at first, and whenever
                            a wait is over), Preempted, RolledBack, Moved or Ended.
                          type: string
                      required:
                      - time
                      - type
                      type: object
                    maxItems: 24
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: an application's name holds at most 63 characters
          rule: size(self.metadata.name) <= 63
    selectableFields:
    - jsonPath: .spec.workload.id
    - jsonPath: .spec.workload.name
    served: true
    storage: true
    subresources:
      status: {}
