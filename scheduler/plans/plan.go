// Package plans holds what the scheduler decides: the pods to create, bind, annotate and delete.
package plans

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Plan is what the scheduler has decided since the last plan. Each entry appears once;
// the caller retries its own I/O.
type Plan struct {
	Grants   []Grant
	Releases []Release
	// Writes prepare the claims of granted pods.
	Writes []Write
	// Annotate names the pods whose annotations may differ from what Scheduler.Annotations says they should be.
	Annotate []facts.PodRef
	// RemoveFinalizers names pods whose finalizer has done its work: they have stopped or are
	// lost, and their outcome is stored or needs no storing.
	RemoveFinalizers []facts.PodRef
	// Unconfirmed grants were launched and their pod, or its binding, has not been seen. The caller
	// reads the pod and answers with LaunchFailed if it is not there. They are repeated until it does.
	Unconfirmed []Grant
	// Orphans are pods whose application, or for a live pod whose ask, the scheduler has not been told
	// of: one pod for each ask. The caller checks, and answers with RemoveApplication or RemoveAsk.
	// They are repeated until it does.
	Orphans []facts.Pod
	// GangsEnded are the applications with an adopted gang that has no member left, and waits for none.
	GangsEnded []facts.AppID

	// Changes, Queues and Nodes name the reports that may differ. Nodes are those that drain or did.
	Changes []Change
	Queues  []string
	Nodes   []string

	// WakeAt is when to plan again if no fact arrives, or zero.
	WakeAt time.Time
}

// Decisions counts the grants, releases and annotations.
func (p *Plan) Decisions() int { return len(p.Grants) + len(p.Releases) + len(p.Annotate) }

// Report notes that a report may differ. position remembers where, so that it is listed once.
func (p *Plan) Report(position *int, change Change) {
	if i := *position; i < len(p.Changes) && p.Changes[i].App == change.App && p.Changes[i].Ask == change.Ask {
		p.Changes[i].Outcome = p.Changes[i].Outcome || change.Outcome
		return
	}
	*position, p.Changes = len(p.Changes), append(p.Changes, change)
}

// Route is the way that a container comes to a node.
type Route uint8

const (
	// Direct grants name the node: the pod is created there, or bound to it.
	Direct Route = iota
	// Delegated grants leave the node to a kube-scheduler: the pod is created for it, or ungated.
	Delegated
	// Surfaced grants make an unbound pod that autoscalers can see. A Direct grant of
	// the same container follows when there is room.
	Surfaced
)

// Grant tells the caller to launch a container. Answer it with Launched or LaunchFailed.
type Grant struct {
	Container facts.ContainerID
	App       facts.AppID
	Role      v1alpha1.Role
	Queue     string
	Route     Route
	// Node is always set on a Direct grant. On a Delegated one it pins the pod.
	Node string
	// Affinity selects the nodes of the application's partition, for a pod that has no node yet.
	Affinity []corev1.NodeSelectorTerm
	// Pod is set if the pod exists already: it is adopted, or was created unbound.
	Pod *facts.PodRef
	// Unbound has the pod created without its node, or gated if it is delegated. A second grant of
	// the same container binds or ungates it, once its claims are prepared and the rest of its gang is ready too.
	Unbound bool
	// Padding is what rounding adds to the shape's size.
	Padding resource.Vector
	// Failures is how often the index has failed so far.
	Failures int32
	// Waited is how long the ask had wanted this container.
	Waited time.Duration
}

// Object is an object of the API.
type Object interface {
	metav1.Object
	runtime.Object
}

// Write tells the caller to create or change an object. It must repeat that until the answer is final, and then call Written.
type Write struct {
	ID uint64
	// Before is nil for a create. If it has a resource version, the change must be made only to that version.
	Before, After Object
	// Status says that the change is to the status subresource.
	Status bool
}

// Release tells the caller to delete a pod. Its room is free once the pod has stopped.
type Release struct {
	Pod    facts.PodRef
	Reason ReleaseReason
	// Message is set for a preemption and for a gang's rollback.
	Message string
}

// ReleaseReason says why a pod is deleted.
type ReleaseReason string

// The reasons for a release.
const (
	// ReleaseUnwanted covers the end of an attempt, an explicit release, and a lowered count.
	ReleaseUnwanted   ReleaseReason = "Unwanted"
	ReleasePreempted  ReleaseReason = "Preempted"
	ReleaseNodeLost   ReleaseReason = "NodeLost"
	ReleaseExpired    ReleaseReason = "Expired"
	ReleaseRolledBack ReleaseReason = "RolledBack"
	// ReleaseFinished removes a stopped pod whose outcome is stored.
	ReleaseFinished ReleaseReason = "Finished"
)

// Change names a report that may differ. It always concerns the application, and the ask too if one is named.
type Change struct {
	App facts.AppID
	Ask facts.AskID
	// Outcome is set if someone may be waiting to act on it: a container ended, notice was given or
	// withdrawn, a gang started, the application was refused, moved or has no pod left, or a
	// master or clean-up changed state. Everything else is progress, which may be reported late.
	Outcome bool
}

// Annotations is what Bobbin records on a pod after its grant.
type Annotations struct {
	// PreemptAt is the pod's notice of preemption, or zero if it should carry none.
	PreemptAt time.Time
	// GangStarted says that the pod should record that its gang has started.
	GangStarted bool
	GangSize    int32 // The minimum that it started with.
}
