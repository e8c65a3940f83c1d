package facts

import (
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/indexes"
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// PodRef names one pod, and never its namesake.
type PodRef struct {
	Namespace string
	Name      string
	UID       types.UID
}

// Phase is how far a pod has come, as its node reports it.
type Phase uint8

const (
	// PodCreated pods have not been admitted by a kubelet.
	PodCreated Phase = iota
	// PodAdmitted pods were admitted by their kubelet, and do not run yet.
	PodAdmitted
	// PodRunning pods run.
	PodRunning
	// PodStopped pods have ended, and occupy nothing.
	PodStopped
)

// Pod is the fact that a pod exists, whoever made or placed it.
type Pod struct {
	PodRef
	// Node is empty while the pod is unbound.
	Node string
	// NominatedNode is where a scheduler has made room for an unbound pod by preemption, or empty.
	NominatedNode string
	Size          resource.Vector
	Footprint     *node.Footprint
	// Constraints is set for a pod that Bobbin has created without a node.
	Constraints *node.Constraints
	Phase       Phase

	CreatedAt  time.Time
	AdmittedAt time.Time
	// Initializing says that an init container runs. InitEndedAt is when one last ended, or zero.
	Initializing bool
	InitEndedAt  time.Time
	// DeletionTimestamp is when the grace period of a pod that is being deleted ends, and otherwise zero.
	DeletionTimestamp time.Time
	// Exit says how a stopped pod ended: Succeeded, Failed, Refused, Lost or Preempted.
	Exit *v1alpha1.Exit
	// Rejection says whom it concerns if the kubelet did not admit the pod.
	Rejection Rejection
	// WaitingReason is what the node or a scheduler says of a pod that has not started, such as ErrImagePull.
	WaitingReason string

	// Ownership is nil for a pod that Bobbin does not manage.
	Ownership *Ownership
}

// Rejection says what a kubelet's refusal to admit a pod means for other pods.
type Rejection uint8

const (
	// NotRejected pods were admitted, or ended for another reason.
	NotRejected Rejection = iota
	// RejectedByNode means that the node is full or unwell, and would refuse other pods too.
	RejectedByNode
	// RejectedForPod means that something in this pod is the cause. The node may well take others.
	RejectedForPod
)

// Ownership is what a pod that Bobbin manages says of itself.
type Ownership struct {
	Container ContainerID
	App       AppID
	Role      v1alpha1.Role
	// Failures is how often the index had failed before this try.
	Failures int32
	// Adopted says that something else made the pod.
	Adopted bool
	// Ungranted marks an unbound pod that waits for Bobbin to bind or ungate it. An unbound pod
	// without the mark was granted, and is with a kube-scheduler.
	Ungranted bool
	// PinnedTo is the one node that an unbound clean-up may go on: that of the room kept for it.
	PinnedTo string
	// Rerouted marks a pod that a kube-scheduler will place once it is ungated.
	Rerouted bool
	// Finalizer says that the pod stays until Bobbin lets it go.
	Finalizer bool
	// PreemptAt is the notice that the pod carries, or zero.
	PreemptAt time.Time
	// GangStarted says that the pod records that its adopted gang has started.
	GangStarted bool
	// GangSize is the minimum that it started with, or zero if the pod does not say.
	GangSize int32
	// Disrupted says why Bobbin has marked an adopted pod as about to be deleted, if it has.
	Disrupted Disruption
}

// Disruption is why Bobbin deletes a pod that something else made.
type Disruption uint8

// The disruptions.
const (
	NotDisrupted Disruption = iota
	Preempted
	RolledBack
)

// IsContainer reports whether the pod is one of Bobbin's containers. Placeholders and other schedulers' pods are not.
func (p *Pod) IsContainer() bool {
	own := p.Ownership
	return own != nil && own.Role != v1alpha1.RolePlaceholder && own.Container.Index >= 0 && own.Container.Index < indexes.Limit
}
