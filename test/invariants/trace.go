package invariants

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// Event is one entry of a trace. The checker keeps the objects in it, so they must not change afterwards.
type Event interface{ apply(*Checker) }

// What the API server stored. For an object that is Gone, the event holds its last version.
type (
	// ApplicationStored is a new version of an application.
	ApplicationStored struct {
		Application *v1alpha1.Application
		Gone        bool
	}
	// AllocationStored is a new version of an allocation.
	AllocationStored struct {
		Allocation *v1alpha1.ContainerAllocation
		Gone       bool
	}
	// PodCreated says that somebody asked for a pod to be created. The pod need not have a UID yet.
	PodCreated struct{ Pod *corev1.Pod }
	// PodStored is a new version of a pod. A trace has every version of every pod, or none.
	// Without them, room is checked only when a pod starts or is refused, and not also when it is bound.
	PodStored struct {
		Pod  *corev1.Pod
		Gone bool
	}
	// NodeStored is a new version of a node.
	NodeStored struct {
		Node *corev1.Node
		Gone bool
	}
	// VolumeClaimStored is a new version of a PersistentVolumeClaim.
	VolumeClaimStored struct{ Claim *corev1.PersistentVolumeClaim }
	// VolumeStored is a new version of a PersistentVolume.
	VolumeStored struct{ Volume *corev1.PersistentVolume }
	// ResourceClaimStored is a new version of a ResourceClaim.
	ResourceClaimStored struct {
		Claim *resourcev1.ResourceClaim
		Gone  bool
	}
)

// What Bobbin charges.
type (
	// Granted says that a pod, which need not exist yet, is charged to a queue and a node. A delegated one may have no node.
	Granted struct {
		Pod  *corev1.Pod
		Node string
	}
	// Assumed says that a delegated pod is charged to the node that its scheduler has chosen. The binding may never land.
	Assumed Granted
	// RootCharged is what Bobbin reports that all queues use together.
	RootCharged struct{ CPUs int64 }
)

// Who deleted what.
type (
	// PodDeleted is the operator's request to delete a pod.
	PodDeleted struct {
		Name types.NamespacedName
		// Reason is the cause that the operator claims, which the checker verifies against the stored
		// pod. It is empty in a trace that cannot see inside the operator.
		Reason Reason
		// Forced says that the request overrode the grace period, or had no UID as its precondition.
		Forced bool
	}
	// EndedByUser says that a user killed or deleted an application or a namespace of this name.
	EndedByUser struct{ Name string }
	// AllocationDeletedByUser says that a user deleted an allocation.
	AllocationDeletedByUser struct{ UID types.UID }
)

// Reason is why the operator deletes a pod.
type Reason string

// The reasons.
const (
	Unwanted   Reason = "Unwanted"
	Preempted  Reason = "Preempted"
	NodeLost   Reason = "NodeLost"
	Expired    Reason = "Expired"
	RolledBack Reason = "RolledBack"
	Finished   Reason = "Finished"
)

// What the nodes ran, by their own record.
type (
	// Started says that a pod began to run.
	Started struct{ Pod *corev1.Pod }
	// Exited says that a pod that had started has ended.
	Exited struct {
		Pod  *corev1.Pod
		Code int32
		// Disrupted says that it was told to stop, or that its node vanished.
		Disrupted bool
	}
	// Unstartable says that a pod will never start, by its own fault, as with an image that does not exist.
	Unstartable struct{ Pod *corev1.Pod }
	// OutOfRoom says that a node refused a pod because it was full.
	OutOfRoom struct{ Pod *corev1.Pod }
)

// The faults that were injected, as far as an invariant allows for them.
type (
	// OperatorRestarted says that a new operator has taken over, and knows only what is stored.
	OperatorRestarted struct{}
	// NodeDisturbed says that a node may from now on be cordoned, fail, or take another scheduler's pods.
	// The room that Bobbin keeps there for a clean-up is no longer certain.
	NodeDisturbed struct{ Node string }
	// NodeDown says that a node is unreachable or gone from now until Until.
	NodeDown struct {
		Node string
		// LostAt is the earliest time at which Bobbin may give the node up for lost.
		LostAt, Until time.Time
	}
	// LateWrite says that a pod was placed, or a ResourceClaim allocated, by a write that no client could call back: one from a deposed
	// operator, or a create that was sent twice and landed after the first pod had come and gone.
	// It comes before the pod is stored on a node or starts.
	LateWrite struct{ Object types.UID }
)
