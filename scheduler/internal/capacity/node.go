package capacity

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// setAsideFor is how long a node that is set aside gets no containers.
const setAsideFor = 10 * time.Minute

// Node is one node. It outlasts its Node object while anything is charged to it.
type Node struct {
	name      string
	cluster   *Cluster
	info      *node.Node // Nil while the Node object is missing.
	partition *Partition // Nil if the node is not Bobbin's to use.
	leaving   resource.Vector
	taints    node.TaintKey
	draining  bool

	lostTimer clock.Timer // Runs while the node is unreachable or missing.
	missingAt time.Time
	lost      bool

	pause    clock.Backoff // Runs after the node has refused a pod, and while it is set aside.
	setAside bool

	charged            [kinds]resource.Vector
	counted            nodeTotals // What it adds to its partition.
	room               Room
	recharged, touched bool
}

// Name returns the node's name, or "" for nil.
func (n *Node) Name() string {
	if n == nil {
		return ""
	}
	return n.name
}

// Taints returns the key that the node shares with others that have the same lasting taints. It is empty for nil.
func (n *Node) Taints() node.TaintKey {
	if n == nil {
		return ""
	}
	return n.taints
}

// Present reports whether the Node object exists. The node may be nil.
func (n *Node) Present() bool { return n != nil && n.info != nil }

// Info returns the size, labels and free resources of a node that is present.
func (n *Node) Info() *node.Node { return n.info }

// Partition returns the node's partition, or nil if the node is missing or not Bobbin's to use.
func (n *Node) Partition() *Partition { return n.partition }

// Draining reports whether the node is cordoned, or an autoscaler is removing it.
func (n *Node) Draining() bool { return n.draining }

// Unreachable reports whether the node is out of touch or missing, whether or not it is lost yet.
func (n *Node) Unreachable() bool { return !n.lostAt().IsZero() }

// Lost reports whether the node has been unreachable for so long that its containers are given up.
func (n *Node) Lost() bool { return n.lost }

// Paused reports whether the node gets no containers for now, because it has refused a pod or is set aside.
func (n *Node) Paused() bool { return n.pause.Running() }

// IsSetAside reports whether the node is paused because many applications have failed there.
func (n *Node) IsSetAside() bool { return n.setAside }

// Check says whether the node would take a request if it had the given room free.
func (n *Node) Check(request node.Request, room resource.Vector) node.FitResult {
	return n.cluster.index.CheckWithRoom(n.info, request, room)
}

// Fits reports whether the node, which may be nil, takes a request now.
func (n *Node) Fits(request node.Request) bool {
	return n.Present() && n.Check(request, n.info.Free()).OK()
}

// FitsEmpty reports whether the node, which may be nil, would take a request if nothing were charged to any node.
func (n *Node) FitsEmpty(request node.Request) bool {
	return n.Present() && n.cluster.index.CheckEmpty(n.info, request).OK()
}

// refresh follows a change to the Node object or to the partitions.
func (n *Node) refresh() {
	c := n.cluster
	n.listLeaving(false)
	n.outdateRoom()
	before := n.partition
	if n.info, n.partition = nil, nil; before != nil {
		before.Room() // This takes the node's part off.
	}
	if info := c.index.Node(n.name); info != nil && info.Present() {
		n.info, n.partition, n.taints = info, c.partitions[info.Partition()], info.LastingTaints().Key
	}
	n.listLeaving(!n.leaving.IsZero())
	n.recount()
	n.outdateRoom()
	if draining := n.Present() && n.info.Draining(); draining != n.draining {
		n.draining = draining
		c.changed.Add(n)
	}
	c.clock.Start(&n.lostTimer, n.lostAt(), n.markLost)
	n.lost = n.lost && n.Unreachable()

	c.listener.NodeFreed(n)
	c.listener.ConstraintsChanged() // A pod's anti-affinity, and a locality's domains, follow the node's labels.
	c.listener.NodeChanged(n)
}

// lostAt returns when the node counts as lost, or zero if it is in touch.
func (n *Node) lostAt() time.Time {
	if !n.Present() {
		return n.missingAt.Add(min(n.cluster.lostAfter, missingNodeGrace))
	}
	if since := n.info.UnreachableSince(); !since.IsZero() {
		return since.Add(n.cluster.lostAfter)
	}
	return time.Time{}
}

// markLost also forgets a missing node once nothing is charged to it.
func (n *Node) markLost() {
	c := n.cluster
	n.lost = true
	c.listener.NodeLost(n)
	if c.index.Node(n.name) == nil && c.nodes[n.name] == n {
		c.clock.Stop(&n.lostTimer)
		n.resume()
		delete(c.nodes, n.name)
	}
}

// RefusedPod pauses a node, which may be nil. A node that refuses pods is emptier than the
// others, and would otherwise be chosen again for each one.
func (n *Node) RefusedPod() {
	if n != nil {
		n.pause.Fail(n.cluster.clock, n.resume)
		n.cluster.paused.Add(n)
	}
}

// AdmittedPod records that the node works, so that its next pause is a short one.
func (n *Node) AdmittedPod() { n.pause.Succeed() }

// SetAside pauses the node for ten minutes from a time.
func (n *Node) SetAside(since time.Time) {
	n.setAside = true
	n.cluster.clock.Start(&n.pause.Timer, since.Add(setAsideFor), n.resume)
	n.cluster.paused.Add(n)
	n.cluster.changed.Add(n)
}

// CanBeSetAside reports whether this node and those that are set aside already would have at most
// a third of any resource, among the nodes of their partition that have the same taints.
func (n *Node) CanBeSetAside() bool {
	aside := n.info.Allocatable()
	for other := range n.cluster.paused.All() {
		if other.setAside && other.partition == n.partition && other.taints == n.taints {
			aside = aside.Add(other.info.Allocatable())
		}
	}
	return aside.Times(3).FitsIn(n.partition.presentWith(n.taints))
}

// restoreSetAside continues the pause that an earlier leader recorded in a condition.
func (n *Node) restoreSetAside(object *corev1.Node) {
	now := n.cluster.clock.Now()
	for _, condition := range object.Status.Conditions {
		if since := condition.LastTransitionTime.Time; condition.Type == v1alpha1.NodeConditionSetAside && now.Sub(since) < setAsideFor {
			n.SetAside(clock.Earlier(since, now))
		}
	}
}

func (n *Node) resume() {
	c := n.cluster
	c.clock.Stop(&n.pause.Timer)
	c.paused.Remove(n)
	if n.setAside {
		n.setAside = false
		c.changed.Add(n)
	}
	c.listener.NodeFreed(n)
}
