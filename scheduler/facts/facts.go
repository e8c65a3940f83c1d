// Package facts holds what the scheduler is told about applications, their asks, and pods.
// The values are plain data, and the scheduler changes none that it is given.
package facts

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/indexes"
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// AppID identifies an application: an Application's UID, or the key of a group of adopted pods.
type AppID string

// AskID identifies an ask: an allocation, one attempt's master, one try of a clean-up, or an adopted pod.
type AskID string

// ContainerID identifies one try of one index of an ask. Every try has a pod name of its own.
type ContainerID struct {
	Ask   AskID
	Index int32
	Try   int32
}

// Application is the fact that an application exists. Setting it again with another
// Queue moves it, and with another Priority reorders it.
type Application struct {
	ID        AppID
	Namespace string
	Name      string
	User      string
	Groups    []string
	Labels    map[string]string
	// Submitted orders applications. Those with equal times go in the order that they were first set.
	Submitted time.Time

	// Queue and Partition are what the application asks for, and may be empty.
	Queue     string
	Partition string
	// Partitions, in place of Partition, lists those that it may choose from until it starts.
	Partitions []string
	Priority   *int32

	// PlacedIn and PlacedOn are the queue and partition that were stored for it. An application
	// that has them, or has pods, is not judged again by placement rules, access or a stopped queue.
	PlacedIn string
	PlacedOn string
	// Started says that it has run before, so it counts as running even with no container.
	Started bool
	// ExternalMaster makes it start, if the limits on running applications allow, without a container.
	ExternalMaster bool
	// Adopted says that it is a group of pods that something else made. It has no way to fail,
	// so it is never refused for good, nor because too many applications wait.
	Adopted bool
	// Idle says that an adopted application has no pod just now. It keeps its queue,
	// and counts against the limits on running applications again when it next starts.
	Idle bool
	// Secondary says that these are the pods which a running application has in another partition. They do not count as one more.
	Secondary bool
	// Workers are the shapes that its master may ask for, so that masters leave room for them.
	Workers []Worker
	// Declared is for all its containers. Its Deadline is the application's own, which counts from its submission.
	Declared DeclaredTimes

	// Finished takes it out of its queue's counts. Its finished pods stay, up to the bound.
	Finished bool
	// Purge releases its finished pods too.
	Purge bool
	// Usage is what was stored of its consumption. It is read when the application is first set.
	Usage Usage
}

// Worker is a shape that a master may ask for, and how many such containers start together.
type Worker struct {
	*Shape
	Together int32
}

// Usage is resources multiplied by the seconds that they were held, up to a time.
type Usage struct {
	ResourceSeconds map[corev1.ResourceName]float64
	Until           time.Time
}

// Shape is what a container needs, as admission will store it. A shape never changes,
// and asks that share a pointer to one are alike.
type Shape struct {
	// Size is before rounding, and counts the pod itself.
	Size        resource.Vector
	Constraints *node.Constraints
	// Quota is set at least for a member of a gang that has yet to be granted.
	Quota    *QuotaSubject
	Class    PriorityClass
	Declared DeclaredTimes
	// Replacement is set if the container may be moved, and is what the one that takes its place will ask of a node.
	Replacement *node.Constraints
}

// LongestTime bounds a declared time, so that sums of them stay far from overflowing.
const LongestTime = 10 * 365 * 24 * time.Hour

// DeclaredTimes is what users have said of how long work runs. Zero is not stated.
type DeclaredTimes struct {
	// Expected is from the annotation bobbin.dev/expected-duration, and Deadline from activeDeadlineSeconds.
	Expected, Deadline time.Duration
}

// PastRun is the run times that were stored for an application.
type PastRun struct {
	Namespace, Name, User string
	v1alpha1.RunTimes
}

// PriorityClass is what admission has copied from a pod's PriorityClass. The zero value is none.
type PriorityClass struct {
	Value         *int32
	NeverPreempts bool
}

// PriorityClassOf reads an admitted pod.
func PriorityClassOf(spec *corev1.PodSpec) PriorityClass {
	if spec.PriorityClassName == "" {
		return PriorityClass{}
	}
	return PriorityClass{spec.Priority, spec.PreemptionPolicy != nil && *spec.PreemptionPolicy == corev1.PreemptNever}
}

// Delegated reports whether only a kube-scheduler can place a container of the shape, which may be nil.
func (s *Shape) Delegated() bool { return s != nil && s.Constraints.Delegated() != "" }

// Restartable reports whether a container of the shape, which may be nil, may be moved.
func (s *Shape) Restartable() bool { return s != nil && s.Replacement != nil }

// Gate names someone else's scheduling gate that a pod of the shape, which may be nil, has. It is empty if there is none.
func (s *Shape) Gate() string {
	if s == nil {
		return ""
	}
	return s.Constraints.Gate()
}

// Mode says what may happen to an ask's containers.
type Mode uint8

const (
	// Open asks are granted containers.
	Open Mode = iota
	// Frozen asks keep what they have and are granted nothing more.
	Frozen
	// Closed asks have their live containers released, and no outcome of theirs needs recording.
	Closed
)

// Ask is the fact that an application wants Count like containers.
type Ask struct {
	ID      AskID
	App     AppID
	Role    v1alpha1.Role
	Mode    Mode
	Created time.Time
	// Shape is nil until it is known, and nothing is granted until then.
	Shape *Shape

	Count   int32
	Release indexes.Set
	Gang    Gang
	// Topology is nil unless the containers must be near others. Rank is that of an adopted pod, and an index is its own.
	Topology *Topology
	Rank     Rank
	// AfterMaster holds the ask back until a master of its application has been granted.
	AfterMaster bool

	Locality *v1alpha1.Locality
	Items    map[int32]*v1alpha1.Locality
	// AvoidNodes lists nodes to use only if no other could ever hold the container.
	AvoidNodes []string

	// MaxFailures is how many failures of its own end an index for good.
	MaxFailures int32
	// Replace says whether an index that is lost or preempted after it ran is granted again.
	// One that never ran always is, unless it is adopted.
	Replace bool
	// StartTimeout is how long a container may take from its node's acceptance to running. Zero is no limit.
	StartTimeout time.Duration
	// StartTimeoutCountsInit makes that include the time for which init containers run. Otherwise it
	// stops while one runs, and begins again when it ends.
	StartTimeoutCountsInit bool

	// CleanupHold, on a master's ask, keeps the master's room for clean-up for as long as it is set.
	CleanupHold *CleanupHold
	// Adopted marks the ask of one pod that something else made, and that SetPod reports.
	// Such a pod is never rounded or created, is deleted only to preempt it, to roll its
	// gang back or because the ask is closed, and has no outcome to record.
	Adopted bool
	// Partition, if set, is the one that the pod names. It waits unless that is its application's.
	Partition string

	// Stored is the progress that the API server holds. It is merged into what the scheduler knows,
	// and tells it which outcomes are safely recorded.
	Stored Progress
	// StoredExits are the latest exits that it holds. After a restart they say where containers failed whose pods are gone.
	StoredExits []v1alpha1.Exit
}

// CleanupShape returns the shape of the clean-up that a master's resources are held for, or nil.
func (a *Ask) CleanupShape() *Shape {
	if a.CleanupHold == nil {
		return nil
	}
	return a.CleanupHold.Shape
}

// CleanupHold asks that a master's resources stay held for the application's clean-up. The master is charged
// the larger of both shapes, on a node that suits both. When it stops, whatever the ask's mode, the charge
// stays as a hold, and the application's clean-up asks are granted there without queueing.
type CleanupHold struct {
	Shape *Shape
	// Node is where the stored status says the room is. It restores the hold when the master's pod is gone.
	Node string
}

// LaunchFailure says that a grant certainly did not become a pod, or a binding.
type LaunchFailure struct {
	Kind    FailureKind
	Message string
}

// FailureKind says what follows a LaunchFailure. The charge is always dropped, and no failure is counted.
type FailureKind uint8

const (
	// Retry returns the ask at once, for another try under another name.
	Retry FailureKind = iota
	// Refusal returns the ask and backs it off. It shows the message, and is no ground for preemption.
	Refusal
	// OverQuota is a Refusal by a ResourceQuota. It also rolls back a gang that it leaves short.
	OverQuota
	// Unprepared is a Refusal because the pod's claims could not be prepared on its node. Another node may do.
	Unprepared
	// Invalid refuses the ask for good with the message.
	Invalid
)
