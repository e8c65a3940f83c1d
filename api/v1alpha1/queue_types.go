package v1alpha1

import (
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Queue is a share of the cluster. Its name is its path in the tree, such as root.eng.ml.
// Applications run in leaves. root and root.default exist without being declared.
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=bq,categories=bobbin
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=State,type=string,JSONPath=`.status.state`
// +kubebuilder:printcolumn:name=CPU Used,type=string,JSONPath=`.status.used.cpu`
// +kubebuilder:printcolumn:name=Guaranteed,type=string,JSONPath=`.status.guaranteed.cpu`
// +kubebuilder:printcolumn:name=Limit,type=string,JSONPath=`.status.limit.cpu`
// +kubebuilder:printcolumn:name=Pending,type=string,JSONPath=`.status.pending.cpu`
// +kubebuilder:printcolumn:name=Running,type=integer,JSONPath=`.status.runningApplications`
// +kubebuilder:printcolumn:name=Waiting,type=integer,JSONPath=`.status.waitingApplications`
// +kubebuilder:printcolumn:name=Config,type=string,JSONPath=`.status.conditions[?(@.type=="Valid")].reason`
// +kubebuilder:printcolumn:name=Memory Used,type=string,JSONPath=`.status.used.memory`,priority=1
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:validation:XValidation:rule="self.metadata.name == 'root' || self.metadata.name.startsWith('root.')",message="a queue's name is its path from root, such as root.eng.ml"
// +kubebuilder:validation:XValidation:rule="size(self.metadata.name) <= 63",message="a queue's name holds at most 63 characters"
// +kubebuilder:validation:XValidation:rule="self.metadata.name == 'root' || !has(self.spec) || !has(self.spec.cluster)",message="spec.cluster may be set only on the queue named root"
type Queue struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is the queue's share and rules. Every field is optional and may change at any time.
	// +optional
	Spec QueueSpec `json:"spec,omitzero"`
	// status is what the queue's settings come to on today's nodes, and what it holds.
	// +optional
	Status QueueStatus `json:"status,omitzero"`
}

// QueueList is a list of queues.
// +kubebuilder:object:root=true
type QueueList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Queue `json:"items"`
}

// QueueSpec is a queue's share and rules.
type QueueSpec struct {
	QueuePolicy `json:",inline"`

	// state is Running or Stopped. A stopped queue, and every queue below it, accepts no new
	// application and lets the accepted ones finish. When unset the queue is running.
	// +kubebuilder:validation:Enum=Running;Stopped
	// +optional
	State QueueState `json:"state,omitempty"`

	// childTemplate makes leaves on demand: an application sent to an undeclared child of this
	// queue gets one with these settings, removed again once idle. When unset it waits instead.
	// +optional
	ChildTemplate *QueuePolicy `json:"childTemplate,omitempty"`

	// cluster holds the settings of the cluster as a whole. Only root may have it.
	// +optional
	Cluster *ClusterPolicy `json:"cluster,omitempty"`
}

// QueuePolicy is the part of a queue's settings that a template can give too.
type QueuePolicy struct {
	Shares `json:",inline"`

	// partitions overrides capacity, weight, maxCapacity and resources in the named partitions.
	// Elsewhere the queue has the same shares as in the default partition.
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	Partitions map[string]Shares `json:"partitions,omitempty"`

	// defaultPartition is the partition of applications that name none. When unset it is
	// the parent's, and at root the partition named default.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	DefaultPartition string `json:"defaultPartition,omitempty"`

	// ordering says which application is served next, after priority: FIFO takes the oldest, Fair the one with
	// the smallest dominant share, and ShortestFirst the one that asks for the least resources multiplied by their
	// expected time. When unset it is the parent's, and at root FIFO.
	// +optional
	Ordering Ordering `json:"ordering,omitempty"`

	// maxOvertakenSeconds bounds a wait under ShortestFirst: an application that has waited this long goes
	// ahead of all that have not. When unset it is the parent's, and at root two days.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000000000
	// +optional
	MaxOvertakenSeconds *int32 `json:"maxOvertakenSeconds,omitempty"`

	// maxContainer is the largest container that the queue accepts; a larger one is refused,
	// never shrunk. Every ancestor's binds too. When unset only the nodes bound a container.
	// +optional
	MaxContainer Amounts `json:"maxContainer,omitempty"`

	// maxMasterShare is the most that masters may hold of what the queue can get. One master may
	// always run. When unset it is the parent's, and at root 25%.
	// +optional
	MaxMasterShare Percent `json:"maxMasterShare,omitempty"`

	// minUserShare is the least of the queue that a user is entitled to when users compete: at 25%
	// they share equally up to the fourth, and a fifth waits. When unset it is the parent's, and
	// at root 100%, which leaves the order to the ordering field.
	// +optional
	MinUserShare Percent `json:"minUserShare,omitempty"`

	// userLimitFactor caps each user at this multiple of the queue's guarantee, even when the
	// cluster is idle. When unset it is the parent's, and at root there is no cap.
	// +kubebuilder:validation:Minimum=0.001
	// +kubebuilder:validation:Maximum=1000000
	// +optional
	UserLimitFactor *float64 `json:"userLimitFactor,omitempty"`

	// userWeights scales the named users' share and cap. Other users have the weight that the
	// parent gives them, and at root 1.
	// +listType=map
	// +listMapKey=user
	// +kubebuilder:validation:MaxItems=256
	// +optional
	UserWeights []UserWeight `json:"userWeights,omitempty"`

	// maxRunningApplications is how many applications may run at once in this queue and those
	// below it; more wait. When unset there is no limit.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000000
	// +optional
	MaxRunningApplications *int32 `json:"maxRunningApplications,omitempty"`

	// maxRunningApplicationsPerUser is maxRunningApplications for each user.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000000
	// +optional
	MaxRunningApplicationsPerUser *int32 `json:"maxRunningApplicationsPerUser,omitempty"`

	// maxWaitingApplications is how many applications may wait to start in this queue and those
	// below it; one more fails at once. When unset there is no limit.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000000
	// +optional
	MaxWaitingApplications *int32 `json:"maxWaitingApplications,omitempty"`

	// maxWaitingApplicationsPerUser is maxWaitingApplications for each user.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000000
	// +optional
	MaxWaitingApplicationsPerUser *int32 `json:"maxWaitingApplicationsPerUser,omitempty"`

	// defaultPriority is the priority of applications that state none. When unset it is the
	// parent's, and at root 0.
	// +kubebuilder:validation:Minimum=-1000000
	// +kubebuilder:validation:Maximum=1000000
	// +optional
	DefaultPriority *int32 `json:"defaultPriority,omitempty"`

	// maxPriority is the highest priority that counts in this queue. When unset it is the
	// parent's, and at root there is no maximum.
	// +kubebuilder:validation:Minimum=-1000000
	// +kubebuilder:validation:Maximum=1000000
	// +optional
	MaxPriority *int32 `json:"maxPriority,omitempty"`

	// defaultLifetimeSeconds is the activeDeadlineSeconds of applications that state none.
	// When unset it is the parent's; 0, as at root, means no deadline.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000000000
	// +optional
	DefaultLifetimeSeconds *int32 `json:"defaultLifetimeSeconds,omitempty"`

	// maxLifetimeSeconds caps every application's activeDeadlineSeconds.
	// When unset it is the parent's; 0, as at root, means no cap.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000000000
	// +optional
	MaxLifetimeSeconds *int32 `json:"maxLifetimeSeconds,omitempty"`

	// preemptible says whether room borrowed beyond the guarantee may be taken back for a queue
	// that is short of its own. When unset it is the parent's, and at root true.
	// +optional
	Preemptible *bool `json:"preemptible,omitempty"`

	// minRunSeconds is how long a container of this queue runs before it can be preempted, for any reason.
	// When unset it is the parent's, and at root 0.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000000000
	// +optional
	MinRunSeconds *int32 `json:"minRunSeconds,omitempty"`

	// reclaimAfterSeconds is how long work of this queue waits for containers that are ending by themselves,
	// before it preempts one of another queue that has run for over a minute. It waits only while enough are
	// ending. When unset it is the parent's, and at root 7200.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=86400
	// +optional
	ReclaimAfterSeconds *int32 `json:"reclaimAfterSeconds,omitempty"`

	// preemptionNoticeSeconds is the time from telling a container of this queue that it will be preempted to
	// deleting its pod. When unset it is the parent's, and at root cluster.preemptionNoticeSeconds.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=86400
	// +optional
	PreemptionNoticeSeconds *int32 `json:"preemptionNoticeSeconds,omitempty"`

	// preemptFor says when this queue may take room from other queues: to get its Guarantee back, or a parent's; beyond that
	// for its FairShare of what is borrowed; or Never, in which case it waits for their containers to end.
	// When unset it is the parent's, and at root Guarantee.
	// +optional
	PreemptFor PreemptFor `json:"preemptFor,omitempty"`

	// preemptWithin says when one application may take room from another in the same queue: Never,
	// for a higher Priority, for a user below their UserShare, or for PriorityAndUserShare.
	// When unset it is the parent's, and at root Never.
	// +optional
	PreemptWithin PreemptWithin `json:"preemptWithin,omitempty"`

	// access says who may use the queue. Every ancestor that states a rule must admit the caller.
	// +optional
	Access *Access `json:"access,omitempty"`
}

// Shares is a queue's guarantee and limit in one partition. Among siblings, for each resource,
// amounts are served first, percentages are of what the amounts leave, and weights divide the rest.
// +kubebuilder:validation:XValidation:rule="!has(self.capacity) || !has(self.weight)",message="set either capacity or weight, not both"
type Shares struct {
	// capacity is the guarantee, as a percentage of the parent's. If siblings add up to more than
	// 100% all are scaled down. When unset the weight decides.
	// +optional
	Capacity Percent `json:"capacity,omitempty"`

	// weight is the guarantee, as a part of what siblings with a capacity leave of the parent's.
	// When neither is set the weight is 1.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000000
	// +optional
	Weight *float64 `json:"weight,omitempty"`

	// maxCapacity is the most the queue may hold while borrowing idle room, as a percentage of the
	// parent's limit. When unset it may use all of that. Lowering it stops no running work.
	// +optional
	MaxCapacity Percent `json:"maxCapacity,omitempty"`

	// resources overrides the three fields above for single resources, and takes amounts too.
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	Resources map[corev1.ResourceName]ResourceShare `json:"resources,omitempty"`
}

// ResourceShare is a queue's guarantee and limit for one resource.
// +kubebuilder:validation:XValidation:rule="!has(self.capacity) || !has(self.weight)",message="set either capacity or weight, not both"
type ResourceShare struct {
	// capacity is the guarantee: an amount, or a percentage of the parent's.
	// +optional
	Capacity Share `json:"capacity,omitempty"`

	// weight is the guarantee, as a part of what siblings with a capacity leave of the parent's.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000000
	// +optional
	Weight *float64 `json:"weight,omitempty"`

	// maxCapacity is the limit: an amount, or a percentage of the parent's limit.
	// +optional
	MaxCapacity Share `json:"maxCapacity,omitempty"`
}

// UserWeight scales one user's share of a queue.
type UserWeight struct {
	// user is the user's name.
	User Name `json:"user"`
	// weight multiplies the user's share and cap.
	// +kubebuilder:validation:Minimum=0.001
	// +kubebuilder:validation:Maximum=1000
	Weight float64 `json:"weight"`
}

// Access says who may use a queue.
type Access struct {
	// submit admits applications to the queue. When unset the queue adds no rule of its own;
	// when empty it admits administrators only.
	// +optional
	Submit *Subjects `json:"submit,omitempty"`
	// administer may submit to this queue and those below it, and kill or move anyone's
	// application there. When no queue on the path sets it, Kubernetes RBAC alone decides.
	// +optional
	Administer *Subjects `json:"administer,omitempty"`
}

// Subjects matches a caller that is in any of its lists. "*" matches everyone.
type Subjects struct {
	// users are authenticated user names, such as system:serviceaccount:etl:airflow.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	// +optional
	Users []Name `json:"users,omitempty"`
	// groups are authenticated groups.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	// +optional
	Groups []Name `json:"groups,omitempty"`
	// namespaces are the namespaces that applications may come from.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	// +optional
	Namespaces []Name `json:"namespaces,omitempty"`
}

// Ordering is the order in which a queue serves its applications.
// +kubebuilder:validation:Enum=FIFO;Fair;ShortestFirst
type Ordering string

// The orderings.
const (
	OrderingFIFO          Ordering = "FIFO"
	OrderingFair          Ordering = "Fair"
	OrderingShortestFirst Ordering = "ShortestFirst"
)

// PreemptFor says when a queue preempts other queues.
// +kubebuilder:validation:Enum=Guarantee;FairShare;Never
type PreemptFor string

// The grounds for preemption between queues.
const (
	PreemptForGuarantee PreemptFor = "Guarantee"
	PreemptForFairShare PreemptFor = "FairShare"
	PreemptForNever     PreemptFor = "Never"
)

// PreemptWithin says when applications of one queue preempt each other.
// +kubebuilder:validation:Enum=Never;Priority;UserShare;PriorityAndUserShare
type PreemptWithin string

// The grounds for preemption within a queue.
const (
	PreemptNever                PreemptWithin = "Never"
	PreemptPriority             PreemptWithin = "Priority"
	PreemptUserShare            PreemptWithin = "UserShare"
	PreemptPriorityAndUserShare PreemptWithin = "PriorityAndUserShare"
)

// QueueState says whether a queue accepts applications.
type QueueState string

// The states of a queue. Only a status is ever Draining.
const (
	QueueRunning  QueueState = "Running"
	QueueDraining QueueState = "Draining"
	QueueStopped  QueueState = "Stopped"
)

// QueueStatus is what a queue's settings come to, and what it holds with the queues below it.
type QueueStatus struct {
	// state is Running, Draining (accepting nothing, but still busy) or Stopped.
	// +optional
	State QueueState `json:"state,omitempty"`

	// The totals over all partitions.
	QueueUsage `json:",inline"`

	// partitions gives the same figures for each partition, if there is more than one.
	// +optional
	Partitions map[string]QueueUsage `json:"partitions,omitempty"`

	// runningApplications counts the applications that have been given a container.
	// +optional
	RunningApplications int32 `json:"runningApplications"`
	// waitingApplications counts those that have not.
	// +optional
	WaitingApplications int32 `json:"waitingApplications"`

	// users lists the users who hold the most of a leaf, largest first.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	// +optional
	Users []UserUsage `json:"users,omitempty"`

	// conditions holds Valid, which names any setting that cannot be applied as written.
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=8
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// QueueUsage is a queue's figures in one partition, or in all of them.
type QueueUsage struct {
	// guaranteed is what the queue can count on, by preemption if need be.
	// +optional
	Guaranteed corev1.ResourceList `json:"guaranteed,omitempty"`
	// limit is the most that it can hold.
	// +optional
	Limit corev1.ResourceList `json:"limit,omitempty"`
	// used is what its containers are charged, with room kept for clean-up.
	// +optional
	Used corev1.ResourceList `json:"used,omitempty"`
	// pending is what its applications ask for and have not got.
	// +optional
	Pending corev1.ResourceList `json:"pending,omitempty"`
	// masterUsed is the part of used that masters hold.
	// +optional
	MasterUsed corev1.ResourceList `json:"masterUsed,omitempty"`
}

// UserUsage is what one user holds of a queue.
type UserUsage struct {
	// user is the user's name.
	User string `json:"user"`
	// used is what the user's containers are charged.
	// +optional
	Used corev1.ResourceList `json:"used,omitempty"`
}

// Declared reports whether the object declares its queue. The alternative is that Bobbin made it, only to show
// the status of a queue that exists without being declared. Such an object declares the queue once someone gives
// it a spec, applies a manifest to it on the server or has Helm take it over, though those leave LabelImplicit on it.
func (q *Queue) Declared() bool {
	_, implicit := q.Labels[LabelImplicit]
	_, managed := q.Labels["app.kubernetes.io/managed-by"]
	return !implicit || managed || !reflect.ValueOf(q.Spec).IsZero() || slices.ContainsFunc(q.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Operation == metav1.ManagedFieldsOperationApply
	})
}
