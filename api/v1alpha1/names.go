package v1alpha1

import "strings"

// Prefix starts every label, annotation, gate and finalizer of Bobbin's.
const Prefix = "bobbin.dev/"

// Queues that exist without being declared.
const (
	RootQueue    = "root"
	DefaultQueue = "root.default"
)

// Scheduler names.
const (
	// SchedulerName hands a pod that something else created to Bobbin.
	SchedulerName = "bobbin"
	// DelegateSchedulerName is the kube-scheduler that places what Bobbin cannot judge in full.
	DelegateSchedulerName = "bobbin-delegate"
)

// Role is what a container does for its application.
type Role string

// The values of LabelRole.
const (
	RoleMaster  Role = "master"
	RoleWorker  Role = "worker"
	RoleCleanup Role = "cleanup"
	// RolePlaceholder marks a gated pod that never runs. It keeps the cluster's
	// own scheduler out of the room that is held for clean-up.
	RolePlaceholder Role = "placeholder"
)

// Labels and annotations that users may put on pods with schedulerName: bobbin.
const (
	// LabelApplication names the pod's application. Bobbin sets it on its own pods too.
	LabelApplication = Prefix + "application"
	// LabelRole holds a Role. Bobbin sets it on its own pods too.
	LabelRole = Prefix + "role"
	// LabelQueue names the queue that the pod asks for.
	LabelQueue = Prefix + "queue"
	// LabelPartition names the partition that the pod asks for.
	LabelPartition = Prefix + "partition"
	// AnnotationMinCount makes the application's pods that carry it a gang of that many.
	AnnotationMinCount = Prefix + "min-count"
	// AnnotationPriority is the application's priority within its queue.
	AnnotationPriority = Prefix + "priority"
	// AnnotationCleanup names the PodTemplate of the application's clean-up.
	AnnotationCleanup = Prefix + "cleanup"
	// AnnotationExpectedDuration says how long the pod is expected to run, such as 90m. An Application and its templates may have it too.
	AnnotationExpectedDuration = Prefix + "expected-duration"
	// AnnotationPartitions lists partitions in order of preference, with commas between them.
	AnnotationPartitions = Prefix + "partitions"
	// AnnotationRestartable, if true, lets Bobbin end the pod so that it starts again on another node. A template may have it too.
	AnnotationRestartable = Prefix + "restartable"

	// These are the fields of a Topology. The last two give one size of slice.
	AnnotationRequiredTopology  = Prefix + "required-topology"
	AnnotationPreferredTopology = Prefix + "preferred-topology"
	AnnotationBalancedTopology  = Prefix + "balanced-topology"
	AnnotationSliceTopology     = Prefix + "slice-topology"
	AnnotationSliceSize         = Prefix + "slice-size"
)

// PodAnnotations lists the annotations above. config/webhook has the same.
var PodAnnotations = []string{
	AnnotationMinCount, AnnotationPriority, AnnotationCleanup, AnnotationExpectedDuration, AnnotationPartitions, AnnotationRestartable,
	AnnotationRequiredTopology, AnnotationPreferredTopology, AnnotationBalancedTopology, AnnotationSliceTopology, AnnotationSliceSize,
}

// Labels and annotations that only Bobbin writes.
const (
	// LabelApplicationUID ties a pod that Bobbin made to one Application, never to a namesake.
	LabelApplicationUID = Prefix + "application-uid"
	// LabelGang holds the Application's UID on members of its gangs, for their Service to select.
	LabelGang = Prefix + "gang"
	// LabelImplicit marks a Queue object that only shows the status of a queue that nobody declared.
	LabelImplicit = Prefix + "implicit"
	// AnnotationContainer says which container a pod is: "<ask>/<index>/<try>/<earlier failures>".
	AnnotationContainer = Prefix + "container"
	// AnnotationUser is the authenticated submitter of an Application or an adopted pod.
	AnnotationUser = Prefix + "user"
	// AnnotationGroups holds the submitter's groups, as a JSON list.
	AnnotationGroups = Prefix + "groups"
	// AnnotationSubmitter is on a Job or a like object, and says as JSON whom its pods count against.
	AnnotationSubmitter = Prefix + "submitter"
	// AnnotationMaster is on a pod that an Application's master has created: "<the application's UID>/<attempt>".
	AnnotationMaster = Prefix + "master"
	// AnnotationRerouted marks an adopted pod that the webhook gated and handed to a kube-scheduler.
	AnnotationRerouted = Prefix + "rerouted"
	// AnnotationGrantedQueue records the queue that an adopted pod is charged to.
	AnnotationGrantedQueue = Prefix + "granted-queue"
	// AnnotationPreemptAt gives notice of preemption: the RFC 3339 time at which the pod will be deleted.
	AnnotationPreemptAt = Prefix + "preempt-at"
	// AnnotationGangStarted is on a few members of an adopted gang that has started whole. Its value is the gang's minimum at the time.
	AnnotationGangStarted = Prefix + "gang-started"
	// AnnotationWokenAt has a kube-scheduler try a pod again, once the extender has room for it.
	AnnotationWokenAt = Prefix + "woken-at"
)

const (
	// Finalizer keeps an Application until its containers and clean-up have ended,
	// and a master or clean-up pod until its result is stored.
	Finalizer = Prefix + "lifecycle"
	// GateQuota holds a rerouted pod until its queue has room.
	GateQuota = Prefix + "quota"
	// GatePlaceholder keeps a placeholder pod from ever running.
	GatePlaceholder = Prefix + "placeholder"
	// NodeConditionDrained is set on a draining node, and is true once it is safe to remove.
	NodeConditionDrained = "BobbinDrained"
	// NodeConditionSetAside is on a node that is given no containers for a while, because many applications have failed there.
	NodeConditionSetAside = "BobbinSetAside"
)

// Variables that Bobbin puts first in the environment of its pods' containers.
const (
	EnvApplication    = "BOBBIN_APPLICATION"
	EnvAttempt        = "BOBBIN_ATTEMPT"
	EnvRequest        = "BOBBIN_REQUEST"         // Workers.
	EnvIndex          = "BOBBIN_INDEX"           // Workers.
	EnvCount          = "BOBBIN_COUNT"           // Workers.
	EnvLeaderHost     = "BOBBIN_LEADER_HOST"     // Members of a gang.
	EnvNamespace      = "BOBBIN_NAMESPACE"       // Master and clean-up.
	EnvApplicationUID = "BOBBIN_APPLICATION_UID" // Master and clean-up.
	EnvOutcome        = "BOBBIN_OUTCOME"         // Clean-up.
)

// AllocationName is the name of the ContainerAllocation that Bobbin makes for a request.
// A request's name holds no dot, so two applications never arrive at the same one.
func AllocationName(application, request string) string { return application + "." + request }

// LeaseName is the name of the Lease that an external master renews.
func LeaseName(application string) string { return application + ".master" }

const namespaceUserPrefix = "system:namespace:"

// NamespaceUser returns the user that a namespace's work counts against when no person is known
// to be behind it. Kubernetes reserves the prefix "system:", so no person has such a name.
func NamespaceUser(namespace string) string { return namespaceUserPrefix + namespace }

// IsNamespaceUser reports whether a user's name stands for some namespace.
func IsNamespaceUser(user string) bool { return strings.HasPrefix(user, namespaceUserPrefix) }

// CRDPolicy names the ValidatingAdmissionPolicy, and its binding, that refuses to delete Bobbin's
// CustomResourceDefinitions. The operator creates it, and `kubectl bobbin uninstall` removes it.
const CRDPolicy = "bobbin-crds"
