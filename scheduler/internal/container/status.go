// Package container owns the state machine of one container: how far it has come, where it is, and how it ended.
//
// The methods of a Status only read it. The package's functions change it, and only package workload, which
// holds the Status, can call them. They touch nothing else: the caller charges and reports what follows.
package container

import (
	"cmp"
	"slices"
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/config"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Status is one try of one index, from its grant or the first sight of its pod until that pod is gone.
type Status struct {
	// reached is the furthest state that its pod has come to, and ending is set once the container
	// has ended. A pod may still be bound, or start, after Bobbin has released its container.
	reached State
	ending  *ending
	since   time.Time

	pod       *facts.Pod
	presence  presence
	recovered bool

	node, provisional *capacity.Node
	chosenBy          nodeChoice

	size resource.Vector
	// devices is what its DRA claims add on its node, and deviceQuota in its queue.
	devices, deviceQuota resource.Vector
	footprint            *node.Footprint
}

type ending struct {
	state State
	exit  v1alpha1.Exit
}

// presence says whether a container still counts.
type presence uint8

const (
	present presence = iota
	// lost containers cost their queue nothing, though they may still run and so cost their node.
	lost
	// gone containers have no pod any more, or never got one.
	gone
)

// nodeChoice says who chooses a granted container's node.
type nodeChoice uint8

const (
	byKubeScheduler nodeChoice = iota
	byBobbin
	// byAutoscaler is a kube-scheduler, once an autoscaler has added a node. None had room at the grant.
	byAutoscaler
)

// NewStatus returns the status of a container that has neither a grant nor a pod.
func NewStatus(size resource.Vector, footprint *node.Footprint, now time.Time) Status {
	return Status{reached: New, since: now, size: size, footprint: footprint}
}

// State returns the container's state in Table.
func (c *Status) State() State {
	if c.Ended() {
		return c.ending.state
	}
	return c.reached
}

// Pod returns the container's pod, or nil until it has been seen.
func (c *Status) Pod() *facts.Pod { return c.pod }

// Node returns where the container is or is going, or nil.
func (c *Status) Node() *capacity.Node { return c.node }

// ProvisionalNode returns where resources are held for the container while a kube-scheduler chooses, or nil.
func (c *Status) ProvisionalNode() *capacity.Node { return c.provisional }

// Size returns what the container's pod requests.
func (c *Status) Size() resource.Vector { return c.size }

// SizeOnNode adds to that the devices which it has on its node through DRA.
func (c *Status) SizeOnNode() resource.Vector { return c.size.Add(c.devices) }

// SizeInQueue adds all the devices that it is charged for.
func (c *Status) SizeInQueue() resource.Vector { return c.size.Add(c.deviceQuota) }

// Footprint returns what the container means to other pods, or nil if that is not known.
func (c *Status) Footprint() *node.Footprint { return c.footprint }

// Unplaced reports whether the container is with a kube-scheduler, and no node is known to take it. It then costs its queue nothing.
func (c *Status) Unplaced() bool { return c.Granted() && c.node == nil && c.provisional == nil }

// Since returns when the container was granted, bound or admitted, whichever was last.
func (c *Status) Since() time.Time { return c.since }

// Recovered reports whether an earlier leader granted the container.
func (c *Status) Recovered() bool { return c.recovered }

// Granted reports whether the container has been granted, even if it has ended since.
func (c *Status) Granted() bool { return c.reached != New && c.reached != Reserved }

// Ran reports whether the container has run, even if it has ended since.
func (c *Status) Ran() bool { return c.reached == Running }

// Ended reports whether the container has its exit. Its pod may not have stopped yet.
func (c *Status) Ended() bool { return c.ending != nil }

// Exit returns how a container that has ended did so.
func (c *Status) Exit() v1alpha1.Exit { return c.ending.exit }

// Active reports whether the container has been granted and is meant to go on.
func (c *Status) Active() bool { return c.Granted() && !c.Ended() && c.presence == present }

// Stopped reports whether the container's pod has stopped.
func (c *Status) Stopped() bool { return c.pod != nil && c.pod.Phase == facts.PodStopped }

// Live reports whether the container has neither stopped, nor been given up for lost, nor gone.
func (c *Status) Live() bool { return c.presence == present && !c.Stopped() }

// Lost reports whether the container has been given up because its node does not answer.
func (c *Status) Lost() bool { return c.presence == lost }

// Gone reports whether the container's pod is gone, or will never be created.
func (c *Status) Gone() bool { return c.presence == gone }

// AwaitsGrant reports whether the container's pod exists and has no grant.
func (c *Status) AwaitsGrant() bool { return c.State() == Reserved && c.pod != nil }

// AwaitsAutoscaler reports whether the container was granted although no node had room, and has none yet.
func (c *Status) AwaitsAutoscaler() bool {
	return c.chosenBy == byAutoscaler && c.node == nil && c.Active()
}

// BlocksIndex reports whether the index may not be granted again yet. A container that was given up
// for lost frees its index, but an adopted pod on a lost node does not, because it may come back.
func (c *Status) BlocksIndex() bool {
	return !c.Gone() && !c.Stopped() && !c.AwaitsGrant() && (!c.Lost() || !c.Ended())
}

// RejectedForPod reports whether a kubelet refused the pod for something in the pod itself.
func (c *Status) RejectedForPod() bool {
	return c.pod != nil && c.pod.Rejection == facts.RejectedForPod
}

// Stuck reports whether a granted container cannot start, and its pod says why.
func (c *Status) Stuck() bool {
	return c.pod != nil && c.pod.WaitingReason != "" && c.Granted() && !c.Ran() && !c.Ended()
}

// Charge returns what a granted container that has not stopped takes on a node.
// While a kube-scheduler chooses, that is a hold of at least some size.
func (c *Status) Charge(kind capacity.Kind, leaving bool, leastHold resource.Vector) capacity.Charge {
	switch {
	case c.node != nil:
		return capacity.Charge{Node: c.node, Kind: kind, Size: c.SizeOnNode(), Footprint: c.footprint, Leaving: leaving}
	case c.provisional != nil && !c.Ended():
		return capacity.Charge{Node: c.provisional, Kind: capacity.HoldForDelegate, Size: c.size.Max(leastHold)}
	}
	return capacity.Charge{}
}

// Deadline returns when a container with a pod must have stopped, have been admitted, or run. It is zero if there is no such time.
func (c *Status) Deadline(options *config.Options, ask *facts.Ask) time.Time {
	switch {
	case !c.Live():
	case !c.pod.DeletionTimestamp.IsZero():
		return c.pod.DeletionTimestamp.Add(options.NodeLostAfter)
	case c.pod.Ownership.Adopted:
	case c.State() == Allocated:
		return c.since.Add(options.ExpireAfter)
	case c.State() != Acquired || ask.StartTimeout == 0:
	case ask.StartTimeoutCountsInit:
		return c.since.Add(ask.StartTimeout)
	case !c.pod.Initializing:
		return clock.Later(c.since, c.pod.InitEndedAt).Add(ask.StartTimeout)
	}
	return time.Time{}
}

// Prefer chooses between two tries of one index that have not ended, which a late write can leave. It returns a positive
// number if the first has come further, and a negative one if the second has.
func Prefer(c, other *Status) int {
	return cmp.Compare(slices.Index(activeStates, c.reached), slices.Index(activeStates, other.reached))
}
