---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: queues.bobbin.dev
spec:
  group: bobbin.dev
  names:
    categories:
    - bobbin
    kind: Queue
    listKind: QueueList
    plural: queues
    shortNames:
    - bq
    singular: queue
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.state
      name: State
      type: string
    - jsonPath: .status.used.cpu
      name: CPU Used
      type: string
    - jsonPath: .status.guaranteed.cpu
      name: Guaranteed
      type: string
    - jsonPath: .status.limit.cpu
      name: Limit
      type: string
    - jsonPath: .status.pending.cpu
      name: Pending
      type: string
    - jsonPath: .status.runningApplications
      name: Running
      type: integer
    - jsonPath: .status.waitingApplications
      name: Waiting
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Valid")].reason
      name: Config
      type: string
    - jsonPath: .status.used.memory
      name: Memory Used
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Queue is a share of the cluster. Its name is its path in the tree, such as root.eng.ml.
          Applications run in leaves. root and root.default exist without being declared.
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
            description: spec is the queue's share and rules. Every field is optional
              and may change at any time.
            properties:
              access:
                description: access says who may use the queue. Every ancestor that
                  states a rule must admit the caller.
                properties:
                  administer:
                    description: |-
                      administer may submit to this queue and those below it, and kill or move anyone's
                      application there. When no queue on the path sets it, Kubernetes RBAC alone decides.
                    properties:
                      groups:
                        description: groups are authenticated groups.
                        items:
                          description: Name is the name of a user, a group, a namespace
                            or a node.
                          maxLength: 253
                          minLength: 1
                          type: string
                        maxItems: 256
                        type: array
                        x-kubernetes-list-type: atomic
                      namespaces:
                        description: namespaces are the namespaces that applications
                          may come from.
                        items:
                          description: Name is the name of a user, a group, a namespace
                            or a node.
                          maxLength: 253
                          minLength: 1
                          type: string
                        maxItems: 256
                        type: array
                        x-kubernetes-list-type: atomic
                      users:
                        description: users are authenticated user names, such as system:serviceaccount:etl:airflow.
                        items:
                          description: Name is the name of a user, a group, a namespace
                            or a node.
                          maxLength: 253
                          minLength: 1
                          type: string
                        maxItems: 256
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  submit:
                    description: |-
                      submit admits applications to the queue. When unset the queue adds no rule of its own;
                      when empty it admits administrators only.
                    properties:
                      groups:
                        description: groups are authenticated groups.
                        items:
                          description: Name is the name of a user, a group, a namespace
                            or a node.
                          maxLength: 253
                          minLength: 1
                          type: string
                        maxItems: 256
                        type: array
                        x-kubernetes-list-type: atomic
                      namespaces:
                        description: namespaces are the namespaces that applications
                          may come from.
                        items:
                          description: Name is the name of a user, a group, a namespace
                            or a node.
                          maxLength: 253
                          minLength: 1
                          type: string
                        maxItems: 256
                        type: array
                        x-kubernetes-list-type: atomic
                      users:
                        description: users are authenticated user names, such as system:serviceaccount:etl:airflow.
                        items:
                          description: Name is the name of a user, a group, a namespace
                            or a node.
                          maxLength: 253
                          minLength: 1
                          type: string
                        maxItems: 256
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                type: object
              capacity:
                description: |-
                  capacity is the guarantee, as a percentage of the parent's. If siblings add up to more than
                  100% all are scaled down. When unset the weight decides.
                maxLength: 12
                pattern: ^(100(\.0+)?|[0-9]{1,2}(\.[0-9]+)?)%$
                type: string
              childTemplate:
                description: |-
                  childTemplate makes leaves on demand: an application sent to an undeclared child of this
                  queue gets one with these settings, removed again once idle. When unset it waits instead.
                properties:
                  access:
                    description: access says who may use the queue. Every ancestor
                      that states a rule must admit the caller.
                    properties:
                      administer:
                        description: |-
                          administer may submit to this queue and those below it, and kill or move anyone's
                          application there. When no queue on the path sets it, Kubernetes RBAC alone decides.
                        properties:
                          groups:
                            description: groups are authenticated groups.
                            items:
                              description: Name is the name of a user, a group, a
                                namespace or a node.
                              maxLength: 253
                              minLength: 1
                              type: string
                            maxItems: 256
                            type: array
                            x-kubernetes-list-type: atomic
                          namespaces:
                            description: namespaces are the namespaces that applications
                              may come from.
                            items:
                              description: Name is the name of a user, a group, a
                                namespace or a node.
                              maxLength: 253
                              minLength: 1
                              type: string
                            maxItems: 256
                            type: array
                            x-kubernetes-list-type: atomic
                          users:
                            description: users are authenticated user names, such
                              as system:serviceaccount:etl:airflow.
                            items:
                              description: Name is the name of a user, a group, a
                                namespace or a node.
                              maxLength: 253
                              minLength: 1
                              type: string
                            maxItems: 256
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      submit:
                        description: |-
                          submit admits applications to the queue. When unset the queue adds no rule of its own;
                          when empty it admits administrators only.
                        properties:
                          groups:
                            description: groups are authenticated groups.
                            items:
                              description: Name is the name of a user, a group, a
                                namespace or a node.
                              maxLength: 253
                              minLength: 1
                              type: string
                            maxItems: 256
                            type: array
                            x-kubernetes-list-type: atomic
                          namespaces:
                            description: namespaces are the namespaces that applications
                              may come from.
                            items:
                              description: Name is the name of a user, a group, a
                                namespace or a node.
                              maxLength: 253
                              minLength: 1
                              type: string
                            maxItems: 256
                            type: array
                            x-kubernetes-list-type: atomic
                          users:
                            description: users are authenticated user names, such
                              as system:serviceaccount:etl:airflow.
                            items:
                              description: Name is the name of a user, a group, a
                                namespace or a node.
                              maxLength: 253
                              minLength: 1
                              type: string
                            maxItems: 256
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                    type: object
                  capacity:
                    description: |-
                      capacity is the guarantee, as a percentage of the parent's. If siblings add up to more than
                      100% all are scaled down. When unset the weight decides.
                    maxLength: 12
                    pattern: ^(100(\.0+)?|[0-9]{1,2}(\.[0-9]+)?)%$
                    type: string
                  defaultLifetimeSeconds:
                    description: |-
                      defaultLifetimeSeconds is the activeDeadlineSeconds of applications that state none.
                      When unset it is the parent's; 0, as at root, means no deadline.
                    format: int32
                    maximum: 1000000000
                    minimum: 0
                    type: integer
                  defaultPartition:
                    description: |-
                      defaultPartition is the partition of applications that name none. When unset it is
                      the parent's, and at root the partition named default.
                    maxLength: 63
                    type: string
                  defaultPriority:
                    description: |-
                      defaultPriority is the priority of applications that state none. When unset it is the
                      parent's, and at root 0.
                    format: int32
                    maximum: 1000000
                    minimum: -1000000
                    type: integer
                  maxCapacity:
                    description: |-
                      maxCapacity is the most the queue may hold while borrowing idle room, as a percentage of the
                      parent's limit. When unset it may use all of that. Lowering it stops no running work.
                    maxLength: 12
                    pattern: ^(100(\.0+)?|[0-9]{1,2}(\.[0-9]+)?)%$
                    type: string
                  maxContainer:
                    additionalProperties:
                      description: Amount is a quantity of one resource, such as 8,
                        "500m" or "16Gi".
                      pattern: ^[0-9]{1,19}(\.[0-9]{1,9})?([KMGTPE]i|[mkMGTPE])?$
                      x-kubernetes-int-or-string: true
                    description: |-
                      maxContainer is the largest container that the queue accepts; a larger one is refused,
                      never shrunk. Every ancestor's binds too. When unset only the nodes bound a container.
                    maxProperties: 32
                    type: object
                  maxLifetimeSeconds:
                    description: |-
                      maxLifetimeSeconds caps every application's activeDeadlineSeconds.
                      When unset it is the parent's; 0, as at root, means no cap.
                    format: int32
                    maximum: 1000000000
                    minimum: 0
                    type: integer
                  maxMasterShare:
                    description: |-
                      maxMasterShare is the most that masters may hold of what the queue can get. One master may
                      always run. When unset it is the parent's, and at root 25%.
                    maxLength: 12
                    pattern: ^(100(\.0+)?|[0-9]{1,2}(\.[0-9]+)?)%$
                    type: string
                  maxOvertakenSeconds:
                    description: |-
                      maxOvertakenSeconds bounds a wait under ShortestFirst: an application that has waited this long goes
                      ahead of all that have not. When unset it is the parent's, and at root two days.
                    format: int32
                    maximum: 1000000000
                    minimum: 0
                    type: integer
                  maxPriority:
                    description: |-
                      maxPriority is the highest priority that counts in this queue. When unset it is the
                      parent's, and at root there is no maximum.
                    format: int32
                    maximum: 1000000
                    minimum: -1000000
                    type: integer
                  maxRunningApplications:
                    description: |-
                      maxRunningApplications is how many applications may run at once in this queue and those
                      below it; more wait. When unset there is no limit.
                    format: int32
                    maximum: 1000000
                    minimum: 0
                    type: integer
                  maxRunningApplicationsPerUser:
                    description: maxRunningApplicationsPerUser is maxRunningApplications
                      for each user.
                    format: int32
                    maximum: 1000000
                    minimum: 0
                    type: integer
                  maxWaitingApplications:
                    description: |-
                      maxWaitingApplications is how many applications may wait to start in this queue and those
                      below it; one more fails at once. When unset there is no limit.
                    format: int32
                    maximum: 1000000
                    minimum: 1
                    type: integer
                  maxWaitingApplicationsPerUser:
                    description: maxWaitingApplicationsPerUser is maxWaitingApplications
                      for each user.
                    format: int32
                    maximum: 1000000
                    minimum: 1
                    type: integer
                  minRunSeconds:
                    description: |-
                      minRunSeconds is how long a container of this queue runs before it can be preempted, for any reason.
                      When unset it is the parent's, and at root 0.
                    format: int32
                    maximum: 1000000000
                    minimum: 0
                    type: integer
                  minUserShare:
                    description: |-
                      minUserShare is the least of the queue that a user is entitled to when users compete: at 25%
                      they share equally up to the fourth, and a fifth waits. When unset it is the parent's, and
                      at root 100%, which leaves the order to the ordering field.
                    maxLength: 12
                    pattern: ^(100(\.0+)?|[0-9]{1,2}(\.[0-9]+)?)%$
                    type: string
                  ordering:
                    description: |-
                      ordering says which application is served next, after priority: FIFO takes the oldest, Fair the one with
                      the smallest dominant share, and ShortestFirst the one that asks for the least resources multiplied by their
                      expected time. When unset it is the parent's, and at root FIFO.
                    enum:
                    - FIFO
                    - Fair
                    - ShortestFirst
                    type: string
                  partitions:
                    additionalProperties:
                      description: |-
                        Shares is a queue's guarantee and limit in one partition. Among siblings, for each resource,
                        amounts are served first, percentages are of what the amounts leave, and weights divide the rest.
                      properties:
                        capacity:
                          description: |-
                            capacity is the guarantee, as a percentage of the parent's. If siblings add up to more than
                            100% all are scaled down. When unset the weight decides.
                          maxLength: 12
                          pattern: ^(100(\.0+)?|[0-9]{1,2}(\.[0-9]+)?)%$
                          type: string
                        maxCapacity:
                          description: |-
                            maxCapacity is the most the queue may hold while borrowing idle room, as a percentage of the
                            parent's limit. When unset it may use all of that. Lowering it stops no running work.
                          maxLength: 12
                          pattern: ^(100(\.0+)?|[0-9]{1,2}(\.[0-9]+)?)%$
                          type: string
                        resources:
                          additionalProperties:
                            description: ResourceShare is a queue's guarantee and
                              limit for one resource.
                            properties:
                              capacity:
                                description: 'capacity is the guarantee: an amount,
                                  or a percentage of the parent''s.'
                                pattern: ^((100(\.0+)?|[0-9]{1,2}(\.[0-9]{1,8})?)%|[0-9]{1,19}(\.[0-9]{1,9})?([KMGTPE]i|[mkMGTPE])?)$
                                x-kubernetes-int-or-string: true
                              maxCapacity:
                                description: 'maxCapacity is the limit: an amount,
                                  or a percentage of the parent''s limit.'
                                pattern: ^((100(\.0+)?|[0-9]{1,2}(\.[0-9]{1,8})?)%|[0-9]{1,19}(\.[0-9]{1,9})?([KMGTPE]i|[mkMGTPE])?)$
                                x-kubernetes-int-or-string: true
                              weight:
                                description: weight is the guarantee, as a part of
                                  what siblings with a capacity leave of the parent's.
                                maximum: 1000000
                                minimum: 0
                                type: number
                            type: object
                            x-kubernetes-validations:
                            - message: set either capacity or weight, not both
                              rule: '!has(self.capacity) || !has(self.weight)'
                          description: resources overrides the three fields above
                            for single resources, and takes amounts too.
                          maxProperties: 32
                          type: object
                        weight:
                          description: |-
                            weight is the guarantee, as a part of what siblings with a capacity leave of the parent's.
                            When neither is set the weight is 1.
                          maximum: 1000000
                          minimum: 0
                          type: number
                      type: object
                      x-kubernetes-validations:
                      - message: set either capacity or weight, not both
                        rule: '!has(self.capacity) || !has(self.weight)'
                    description: |-
                      partitions overrides capacity, weight, maxCapacity and resources in the named partitions.
                      Elsewhere the queue has the same shares as in the default partition.
                    maxProperties: 32
                    type: object
                  preemptFor:
                    description: |-
                      preemptFor says when this queue may take room from other queues: to get its Guarantee back, or a parent's; beyond that
                      for its FairShare of what is borrowed; or Never, in which case it waits for their containers to end.
                      When unset it is the parent's, and at root Guarantee.
                    enum:
                    - Guarantee
                    - FairShare
                    - Never
                    type: string
                  preemptWithin:
                    description: |-
                      preemptWithin says when one application may take room from another in the same queue: Never,
                      for a higher Priority, for a user below their UserShare, or for PriorityAndUserShare.
                      When unset it is the parent's, and at root Never.
                    enum:
                    - Never
                    - Priority
                    - UserShare
                    - PriorityAndUserShare
                    type: string
                  preemptible:
                    description: |-
                      preemptible says whether room borrowed beyond the guarantee may be taken back for a queue
                      that is short of its own. When unset it is the parent's, and at root true.
                    type: boolean
                  preemptionNoticeSeconds:
                    description: |-
                      preemptionNoticeSeconds is the time from telling a container of this queue that it will be preempted to
                      deleting its pod. When unset it is the parent's, and at root cluster.preemptionNoticeSeconds.
                    format: int32
                    maximum: 86400
                    minimum: 0
                    type: integer
                  reclaimAfterSeconds:
                    description: |-
                      reclaimAfterSeconds is how long work of this queue waits for containers that are ending by themselves,
                      before it preempts one of another queue that has run for over a minute. It waits only while enough are
                      ending. When unset it is the parent's, and at root 7200.
                    format: int32
                    maximum: 86400
                    minimum: 0
                    type: integer
                  resources:
                    additionalProperties:
                      description: ResourceShare is a queue's guarantee and limit
                        for one resource.
                      properties:
                        capacity:
                          description: 'capacity is the guarantee: an amount, or a
                            percentage of the parent''s.'
                          pattern: ^((100(\.0+)?|[0-9]{1,2}(\.[0-9]{1,8})?)%|[0-9]{1,19}(\.[0-9]{1,9})?([KMGTPE]i|[mkMGTPE])?)$
                          x-kubernetes-int-or-string: true
                        maxCapacity:
                          description: 'maxCapacity is the limit: an amount, or a
                            percentage of the parent''s limit.'
                          pattern: ^((100(\.0+)?|[0-9]{1,2}(\.[0-9]{1,8})?)%|[0-9]{1,19}(\.[0-9]{1,9})?([KMGTPE]i|[mkMGTPE])?)$
                          x-kubernetes-int-or-string: true
                        weight:
                          description: weight is the guarantee, as a part of what
                            siblings with a capacity leave of the parent's.
                          maximum: 1000000
                          minimum: 0
                          type: number
                      type: object
                      x-kubernetes-validations:
                      - message: set either capacity or weight, not both
                        rule: '!has(self.capacity) || !has(self.weight)'
                    description: resources overrides the three fields above for single
                      resources, and takes amounts too.
                    maxProperties: 32
                    type: object
                  userLimitFactor:
                    description: |-
                      userLimitFactor caps each user at this multiple of the queue's guarantee, even when the
                      cluster is idle. When unset it is the parent's, and at root there is no cap.
                    maximum: 1000000
                    minimum: 0.001
                    type: number
                  userWeights:
                    description: |-
                      userWeights scales the named users' share and cap. Other users have the weight that the
                      parent gives them, and at root 1.
                    items:
                      description: UserWeight scales one user's share of a queue.
                      properties:
                        user:
                          description: user is the user's name.
                          maxLength: 253
                          minLength: 1
                          type: string
                        weight:
                          description: weight multiplies the user's share and cap.
                          maximum: 1000
                          minimum: 0.001
                          type: number
                      required:
                      - user
                      - weight
                      type: object
                    maxItems: 256
                    type: array
                    x-kubernetes-list-map-keys:
                    - user
                    x-kubernetes-list-type: map
                  weight:
                    description: |-
                      weight is the guarantee, as a part of what siblings with a capacity leave of the parent's.
                      When neither is set the weight is 1.
                    maximum: 1000000
                    minimum: 0
                    type: number
                type: object
                x-kubernetes-validations:
                - message: set either capacity or weight, not both
                  rule: '!has(self.capacity) || !has(self.weight)'
              cluster:
                description: cluster holds the settings of the cluster as a whole.
                  Only root may have it.
                properties:
                  deviceClasses:
                    additionalProperties:
                      description: ResourceName is the name identifying various resources
                        in a ResourceList.
                      type: string
                    description: |-
                      deviceClasses says which resource the devices of a DRA device class count as, such as
                      gpu.nvidia.com: nvidia.com/gpu. A class that is not listed counts as its extendedResourceName.
                    maxProperties: 32
                    type: object
                  nodeChoice:
                    description: |-
                      nodeChoice is Pack, which fills nodes so that whole ones stay free, or Spread, which
                      takes the emptiest. When unset nodes are packed.
                    enum:
                    - Pack
                    - Spread
                    type: string
                  nodeSelector:
                    description: nodeSelector says which nodes Bobbin counts and uses.
                      When unset it is all of them.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  partitions:
                    description: |-
                      partitions divides the nodes into pools that are shared out separately. A node is in the first
                      one that selects it, or else in the one named default, which may be listed to set its ceiling.
                    items:
                      description: Partition is a pool of nodes with shares of its
                        own.
                      properties:
                        ceiling:
                          additionalProperties:
                            description: Amount is a quantity of one resource, such
                              as 8, "500m" or "16Gi".
                            pattern: ^[0-9]{1,19}(\.[0-9]{1,9})?([KMGTPE]i|[mkMGTPE])?$
                            x-kubernetes-int-or-string: true
                          description: |-
                            ceiling is the size that an autoscaler may grow the partition to. Percentage limits are
                            taken of it. When unset they are taken of the nodes that are present.
                          maxProperties: 32
                          type: object
                        name:
                          description: name is how queues and applications refer to
                            the partition.
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          type: string
                        nodeSelector:
                          additionalProperties:
                            type: string
                          description: |-
                            nodeSelector holds the labels that the partition's nodes have. Bobbin adds them to pods
                            that another scheduler or an autoscaler must find a node for.
                          maxProperties: 16
                          type: object
                      required:
                      - name
                      type: object
                    maxItems: 32
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  placementRules:
                    description: |-
                      placementRules choose a queue for an application. The first that matches and leads to a
                      queue wins. Without one it is the queue that the application names, or else root.default.
                    items:
                      description: PlacementRule sends matching applications to a
                        queue, or refuses them.
                      properties:
                        groups:
                          description: groups are authenticated groups.
                          items:
                            description: Name is the name of a user, a group, a namespace
                              or a node.
                            maxLength: 253
                            minLength: 1
                            type: string
                          maxItems: 256
                          type: array
                          x-kubernetes-list-type: atomic
                        namespaces:
                          description: namespaces are the namespaces that applications
                            may come from.
                          items:
                            description: Name is the name of a user, a group, a namespace
                              or a node.
                            maxLength: 253
                            minLength: 1
                            type: string
                          maxItems: 256
                          type: array
                          x-kubernetes-list-type: atomic
                        override:
                          description: override applies the rule also to applications
                            that name a queue themselves.
                          type: boolean
                        queue:
                          description: |-
                            queue is the path to send them to. It may hold {user}, {group}, {namespace}, {application} and
                            {label:KEY}, each made into a valid name; {group} tries each of the user's groups. The rule is
                            passed over unless that leaf exists or its parent has a childTemplate. Where no person is known,
                            as for a Job, the user is system:namespace:<name>, which never leads to a person's leaf.
                          maxLength: 253
                          type: string
                        reject:
                          description: reject fails matching applications.
                          type: boolean
                        selector:
                          description: selector narrows the rule to applications with
                            matching labels.
                          properties:
                            matchExpressions:
                              description: matchExpressions is a list of label selector
                                requirements. The requirements are ANDed.
                              items:
                                description: |-
                                  A label selector requirement is a selector that contains values, a key, and an operator that
                                  relates the key and values.
                                properties:
                                  key:
                                    description: key is the label key that the selector
                                      applies to.
                                    type: string
                                  operator:
                                    description: |-
                                      operator represents a key's relationship to a set of values.
                                      Valid operators are In, NotIn, Exists and DoesNotExist.
                                    type: string
                                  values:
                                    description: |-
                                      values is an array of string values. If the operator is In or NotIn,
                                      the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                      the values array must be empty. This array is replaced during a strategic
                                      merge patch.
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                type: string
                              description: |-
                                matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                map is equivalent to an element of matchExpressions, whose key field is "key", the
                                operator is "In", and the values array contains only "value". The requirements are ANDed.
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                        users:
                          description: users are authenticated user names, such as
                            system:serviceaccount:etl:airflow.
                          items:
                            description: Name is the name of a user, a group, a namespace
                              or a node.
                            maxLength: 253
                            minLength: 1
                            type: string
                          maxItems: 256
                          type: array
                          x-kubernetes-list-type: atomic
                      type: object
                      x-kubernetes-validations:
                      - message: set either queue or reject
                        rule: has(self.queue) != (has(self.reject) && self.reject)
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                  preemptionNoticeSeconds:
                    description: |-
                      preemptionNoticeSeconds is the time from telling a container that it will be preempted
                      to deleting its pod, in queues that set none of their own. When unset it is 15.
                    format: int32
                    maximum: 86400
                    minimum: 0
                    type: integer
                  rounding:
                    description: rounding rounds the containers of Applications up.
                      When unset sizes stay as they are asked.
                    properties:
                      increment:
                        additionalProperties:
                          description: Amount is a quantity of one resource, such
                            as 8, "500m" or "16Gi".
                          pattern: ^[0-9]{1,19}(\.[0-9]{1,9})?([KMGTPE]i|[mkMGTPE])?$
                          x-kubernetes-int-or-string: true
                        description: increment is the step that sizes are rounded
                          up to.
                        maxProperties: 32
                        type: object
                      minimum:
                        additionalProperties:
                          description: Amount is a quantity of one resource, such
                            as 8, "500m" or "16Gi".
                          pattern: ^[0-9]{1,19}(\.[0-9]{1,9})?([KMGTPE]i|[mkMGTPE])?$
                          x-kubernetes-int-or-string: true
                        description: minimum is the least that a container is given.
                        maxProperties: 32
                        type: object
                    type: object
                  topology:
                    description: |-
                      topology lists the node labels that divide the cluster, from the widest to the narrowest, such as
                      zone, block and rack. Gangs span as few domains as they can at each level, and other work leaves whole ones free.
                    items:
                      description: LabelKey is the key of a label.
                      maxLength: 317
                      pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                      type: string
                    maxItems: 8
                    type: array
                    x-kubernetes-list-type: set
                  trustedSubmitters:
                    description: trustedSubmitters may submit on behalf of another
                      user, as Argo CD or Airflow do.
                    properties:
                      groups:
                        description: groups are authenticated groups.
                        items:
                          description: Name is the name of a user, a group, a namespace
                            or a node.
                          maxLength: 253
                          minLength: 1
                          type: string
                        maxItems: 256
                        type: array
                        x-kubernetes-list-type: atomic
                      namespaces:
                        description: namespaces are the namespaces that applications
                          may come from.
                        items:
                          description: Name is the name of a user, a group, a namespace
                            or a node.
                          maxLength: 253
                          minLength: 1
                          type: string
                        maxItems: 256
                        type: array
                        x-kubernetes-list-type: atomic
                      users:
                        description: users are authenticated user names, such as system:serviceaccount:etl:airflow.
                        items:
                          description: Name is the name of a user, a group, a namespace
                            or a node.
                          maxLength: 253
                          minLength: 1
                          type: string
                        maxItems: 256
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                type: object
              defaultLifetimeSeconds:
                description: |-
                  defaultLifetimeSeconds is the activeDeadlineSeconds of applications that state none.
                  When unset it is the parent's; 0, as at root, means no deadline.
                format: int32
                maximum: 1000000000
                minimum: 0
                type: integer
              defaultPartition:
                description: |-
                  defaultPartition is the partition of applications that name none. When unset it is
                  the parent's, and at root the partition named default.
                maxLength: 63
                type: string
              defaultPriority:
                description: |-
                  defaultPriority is the priority of applications that state none. When unset it is the
                  parent's, and at root 0.
                format: int32
                maximum: 1000000
                minimum: -1000000
                type: integer
              maxCapacity:
                description: |-
                  maxCapacity is the most the queue may hold while borrowing idle room, as a percentage of the
                  parent's limit. When unset it may use all of that. Lowering it stops no running work.
                maxLength: 12
                pattern: ^(100(\.0+)?|[0-9]{1,2}(\.[0-9]+)?)%$
                type: string
              maxContainer:
                additionalProperties:
                  description: Amount is a quantity of one resource, such as 8, "500m"
                    or "16Gi".
                  pattern: ^[0-9]{1,19}(\.[0-9]{1,9})?([KMGTPE]i|[mkMGTPE])?$
                  x-kubernetes-int-or-string: true
                description: |-
                  maxContainer is the largest container that the queue accepts; a larger one is refused,
                  never shrunk. Every ancestor's binds too. When unset only the nodes bound a container.
                maxProperties: 32
                type: object
              maxLifetimeSeconds:
                description: |-
                  maxLifetimeSeconds caps every application's activeDeadlineSeconds.
                  When unset it is the parent's; 0, as at root, means no cap.
                format: int32
                maximum: 1000000000
                minimum: 0
                type: integer
              maxMasterShare:
                description: |-
                  maxMasterShare is the most that masters may hold of what the queue can get. One master may
                  always run. When unset it is the parent's, and at root 25%.
                maxLength: 12
                pattern: ^(100(\.0+)?|[0-9]{1,2}(\.[0-9]+)?)%$
                type: string
              maxOvertakenSeconds:
                description: |-
                  maxOvertakenSeconds bounds a wait under ShortestFirst: an application that has waited this long goes
                  ahead of all that have not. When unset it is the parent's, and at root two days.
                format: int32
                maximum: 1000000000
                minimum: 0
                type: integer
              maxPriority:
                description: |-
                  maxPriority is the highest priority that counts in this queue. When unset it is the
                  parent's, and at root there is no maximum.
                format: int32
                maximum: 1000000
                minimum: -1000000
                type: integer
              maxRunningApplications:
                description: |-
                  maxRunningApplications is how many applications may run at once in this queue and those
                  below it; more wait. When unset there is no limit.
                format: int32
                maximum: 1000000
                minimum: 0
                type: integer
              maxRunningApplicationsPerUser:
                description: maxRunningApplicationsPerUser is maxRunningApplications
                  for each user.
                format: int32
                maximum: 1000000
                minimum: 0
                type: integer
              maxWaitingApplications:
                description: |-
                  maxWaitingApplications is how many applications may wait to start in this queue and those
                  below it; one more fails at once. When unset there is no limit.
                format: int32
                maximum: 1000000
                minimum: 1
                type: integer
              maxWaitingApplicationsPerUser:
                description: maxWaitingApplicationsPerUser is maxWaitingApplications
                  for each user.
                format: int32
                maximum: 1000000
                minimum: 1
                type: integer
              minRunSeconds:
                description: |-
                  minRunSeconds is how long a container of this queue runs before it can be preempted, for any reason.
                  When unset it is the parent's, and at root 0.
                format: int32
                maximum: 1000000000
                minimum: 0
                type: integer
              minUserShare:
                description: |-
                  minUserShare is the least of the queue that a user is entitled to when users compete: at 25%
                  they share equally up to the fourth, and a fifth waits. When unset it is the parent's, and
                  at root 100%, which leaves the order to the ordering field.
                maxLength: 12
                pattern: ^(100(\.0+)?|[0-9]{1,2}(\.[0-9]+)?)%$
                type: string
              ordering:
                description: |-
                  ordering says which application is served next, after priority: FIFO takes the oldest, Fair the one with
                  the smallest dominant share, and ShortestFirst the one that asks for the least resources multiplied by their
                  expected time. When unset it is the parent's, and at root FIFO.
                enum:
                - FIFO
                - Fair
                - ShortestFirst
                type: string
              partitions:
                additionalProperties:
                  description: |-
                    Shares is a queue's guarantee and limit in one partition. Among siblings, for each resource,
                    amounts are served first, percentages are of what the amounts leave, and weights divide the rest.
                  properties:
                    capacity:
                      description: |-
                        capacity is the guarantee, as a percentage of the parent's. If siblings add up to more than
                        100% all are scaled down. When unset the weight decides.
                      maxLength: 12
                      pattern: ^(100(\.0+)?|[0-9]{1,2}(\.[0-9]+)?)%$
                      type: string
                    maxCapacity:
                      description: |-
                        maxCapacity is the most the queue may hold while borrowing idle room, as a percentage of the
                        parent's limit. When unset it may use all of that. Lowering it stops no running work.
                      maxLength: 12
                      pattern: ^(100(\.0+)?|[0-9]{1,2}(\.[0-9]+)?)%$
                      type: string
                    resources:
                      additionalProperties:
                        description: ResourceShare is a queue's guarantee and limit
                          for one resource.
                        properties:
                          capacity:
                            description: 'capacity is the guarantee: an amount, or
                              a percentage of the parent''s.'
                            pattern: ^((100(\.0+)?|[0-9]{1,2}(\.[0-9]{1,8})?)%|[0-9]{1,19}(\.[0-9]{1,9})?([KMGTPE]i|[mkMGTPE])?)$
                            x-kubernetes-int-or-string: true
                          maxCapacity:
                            description: 'maxCapacity is the limit: an amount, or
                              a percentage of the parent''s limit.'
                            pattern: ^((100(\.0+)?|[0-9]{1,2}(\.[0-9]{1,8})?)%|[0-9]{1,19}(\.[0-9]{1,9})?([KMGTPE]i|[mkMGTPE])?)$
                            x-kubernetes-int-or-string: true
                          weight:
                            description: weight is the guarantee, as a part of what
                              siblings with a capacity leave of the parent's.
                            maximum: 1000000
                            minimum: 0
                            type: number
                        type: object
                        x-kubernetes-validations:
                        - message: set either capacity or weight, not both
                          rule: '!has(self.capacity) || !has(self.weight)'
                      description: resources overrides the three fields above for
                        single resources, and takes amounts too.
                      maxProperties: 32
                      type: object
                    weight:
                      description: |-
                        weight is the guarantee, as a part of what siblings with a capacity leave of the parent's.
                        When neither is set the weight is 1.
                      maximum: 1000000
                      minimum: 0
                      type: number
                  type: object
                  x-kubernetes-validations:
                  - message: set either capacity or weight, not both
                    rule: '!has(self.capacity) || !has(self.weight)'
                description: |-
                  partitions overrides capacity, weight, maxCapacity and resources in the named partitions.
                  Elsewhere the queue has the same shares as in the default partition.
                maxProperties: 32
                type: object
              preemptFor:
                description: |-
                  preemptFor says when this queue may take room from other queues: to get its Guarantee back, or a parent's; beyond that
                  for its FairShare of what is borrowed; or Never, in which case it waits for their containers to end.
                  When unset it is the parent's, and at root Guarantee.
                enum:
                - Guarantee
                - FairShare
                - Never
                type: string
              preemptWithin:
                description: |-
                  preemptWithin says when one application may take room from another in the same queue: Never,
                  for a higher Priority, for a user below their UserShare, or for PriorityAndUserShare.
                  When unset it is the parent's, and at root Never.
                enum:
                - Never
                - Priority
                - UserShare
                - PriorityAndUserShare
                type: string
              preemptible:
                description: |-
                  preemptible says whether room borrowed beyond the guarantee may be taken back for a queue
                  that is short of its own. When unset it is the parent's, and at root true.
                type: boolean
              preemptionNoticeSeconds:
                description: |-
                  preemptionNoticeSeconds is the time from telling a container of this queue that it will be preempted to
                  deleting its pod. When unset it is the parent's, and at root cluster.preemptionNoticeSeconds.
                format: int32
                maximum: 86400
                minimum: 0
                type: integer
              reclaimAfterSeconds:
                description: |-
                  reclaimAfterSeconds is how long work of this queue waits for containers that are ending by themselves,
                  before it preempts one of another queue that has run for over a minute. It waits only while enough are
                  ending. When unset it is the parent's, and at root 7200.
                format: int32
                maximum: 86400
                minimum: 0
                type: integer
              resources:
                additionalProperties:
                  description: ResourceShare is a queue's guarantee and limit for
                    one resource.
                  properties:
                    capacity:
                      description: 'capacity is the guarantee: an amount, or a percentage
                        of the parent''s.'
                      pattern: ^((100(\.0+)?|[0-9]{1,2}(\.[0-9]{1,8})?)%|[0-9]{1,19}(\.[0-9]{1,9})?([KMGTPE]i|[mkMGTPE])?)$
                      x-kubernetes-int-or-string: true
                    maxCapacity:
                      description: 'maxCapacity is the limit: an amount, or a percentage
                        of the parent''s limit.'
                      pattern: ^((100(\.0+)?|[0-9]{1,2}(\.[0-9]{1,8})?)%|[0-9]{1,19}(\.[0-9]{1,9})?([KMGTPE]i|[mkMGTPE])?)$
                      x-kubernetes-int-or-string: true
                    weight:
                      description: weight is the guarantee, as a part of what siblings
                        with a capacity leave of the parent's.
                      maximum: 1000000
                      minimum: 0
                      type: number
                  type: object
                  x-kubernetes-validations:
                  - message: set either capacity or weight, not both
                    rule: '!has(self.capacity) || !has(self.weight)'
                description: resources overrides the three fields above for single
                  resources, and takes amounts too.
                maxProperties: 32
                type: object
              state:
                description: |-
                  state is Running or Stopped. A stopped queue, and every queue below it, accepts no new
                  application and lets the accepted ones finish. When unset the queue is running.
                enum:
                - Running
                - Stopped
                type: string
              userLimitFactor:
                description: |-
                  userLimitFactor caps each user at this multiple of the queue's guarantee, even when the
                  cluster is idle. When unset it is the parent's, and at root there is no cap.
                maximum: 1000000
                minimum: 0.001
                type: number
              userWeights:
                description: |-
                  userWeights scales the named users' share and cap. Other users have the weight that the
                  parent gives them, and at root 1.
                items:
                  description: UserWeight scales one user's share of a queue.
                  properties:
                    user:
                      description: user is the user's name.
                      maxLength: 253
                      minLength: 1
                      type: string
                    weight:
                      description: weight multiplies the user's share and cap.
                      maximum: 1000
                      minimum: 0.001
                      type: number
                  required:
                  - user
                  - weight
                  type: object
                maxItems: 256
                type: array
                x-kubernetes-list-map-keys:
                - user
                x-kubernetes-list-type: map
              weight:
                description: |-
                  weight is the guarantee, as a part of what siblings with a capacity leave of the parent's.
                  When neither is set the weight is 1.
                maximum: 1000000
                minimum: 0
                type: number
            type: object
            x-kubernetes-validations:
            - message: set either capacity or weight, not both
              rule: '!has(self.capacity) || !has(self.weight)'
          status:
            description: status is what the queue's settings come to on today's nodes,
              and what it holds.
            properties:
              conditions:
                description: conditions holds Valid, which names any setting that
                  cannot be applied as written.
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
              guaranteed:
                additionalProperties:
                  anyOf:
                  - type: integer
                  - type: string
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
                description: guaranteed is what the queue can count on, by preemption
                  if need be.
                type: object
              limit:
                additionalProperties:
                  anyOf:
                  - type: integer
                  - type: string
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
                description: limit is the most that it can hold.
                type: object
              masterUsed:
                additionalProperties:
                  anyOf:
                  - type: integer
                  - type: string
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
                description: masterUsed is the part of used that masters hold.
                type: object
              partitions:
                additionalProperties:
                  description: QueueUsage is a queue's figures in one partition, or
                    in all of them.
                  properties:
                    guaranteed:
                      additionalProperties:
                        anyOf:
                        - type: integer
                        - type: string
                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                        x-kubernetes-int-or-string: true
                      description: guaranteed is what the queue can count on, by preemption
                        if need be.
                      type: object
                    limit:
                      additionalProperties:
                        anyOf:
                        - type: integer
                        - type: string
                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                        x-kubernetes-int-or-string: true
                      description: limit is the most that it can hold.
                      type: object
                    masterUsed:
                      additionalProperties:
                        anyOf:
                        - type: integer
                        - type: string
                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                        x-kubernetes-int-or-string: true
                      description: masterUsed is the part of used that masters hold.
                      type: object
                    pending:
                      additionalProperties:
                        anyOf:
                        - type: integer
                        - type: string
                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                        x-kubernetes-int-or-string: true
                      description: pending is what its applications ask for and have
                        not got.
                      type: object
                    used:
                      additionalProperties:
                        anyOf:
                        - type: integer
                        - type: string
                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                        x-kubernetes-int-or-string: true
                      description: used is what its containers are charged, with room
                        kept for clean-up.
                      type: object
                  type: object
                description: partitions gives the same figures for each partition,
                  if there is more than one.
                type: object
              pending:
                additionalProperties:
                  anyOf:
                  - type: integer
                  - type: string
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
                description: pending is what its applications ask for and have not
                  got.
                type: object
              runningApplications:
                description: runningApplications counts the applications that have
                  been given a container.
                format: int32
                type: integer
              state:
                description: state is Running, Draining (accepting nothing, but still
                  busy) or Stopped.
                type: string
              used:
                additionalProperties:
                  anyOf:
                  - type: integer
                  - type: string
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
                description: used is what its containers are charged, with room kept
                  for clean-up.
                type: object
              users:
                description: users lists the users who hold the most of a leaf, largest
                  first.
                items:
                  description: UserUsage is what one user holds of a queue.
                  properties:
                    used:
                      additionalProperties:
                        anyOf:
                        - type: integer
                        - type: string
                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                        x-kubernetes-int-or-string: true
                      description: used is what the user's containers are charged.
                      type: object
                    user:
                      description: user is the user's name.
                      type: string
                  required:
                  - user
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-list-type: atomic
              waitingApplications:
                description: waitingApplications counts those that have not.
                format: int32
                type: integer
            type: object
        type: object
        x-kubernetes-validations:
        - message: a queue's name is its path from root, such as root.eng.ml
          rule: self.metadata.name == 'root' || self.metadata.name.startsWith('root.')
        - message: a queue's name holds at most 63 characters
          rule: size(self.metadata.name) <= 63
        - message: spec.cluster may be set only on the queue named root
          rule: self.metadata.name == 'root' || !has(self.spec) || !has(self.spec.cluster)
    served: true
    storage: true
    subresources:
      status: {}
