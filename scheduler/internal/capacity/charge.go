package capacity

import (
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Kind says what a charge is for.
type Kind uint8

const (
	// Worker is a worker or clean-up container, on the node or on its way there.
	Worker Kind = iota
	// Master is a master container. It does not end while its workers wait.
	Master
	// Foreign is a pod that Bobbin does not manage.
	Foreign
	// Nominated is a foreign pod that waits for the victims of its own scheduler's preemption to stop.
	// If Bobbin refilled that room, the other scheduler would preempt again and again.
	Nominated

	// HoldForCleanup keeps a master's resources for its application's clean-up.
	HoldForCleanup
	// HoldForWaiting keeps resources for a waiting container as they come free. It may exceed what is free.
	HoldForWaiting
	// HoldForDelegate keeps resources for a granted pod while a kube-scheduler chooses its node.
	HoldForDelegate

	kinds
)

// Charge is resources that are taken on one node, by a pod or by a hold. A charge without a node takes nothing.
type Charge struct {
	Node      *Node
	Kind      Kind
	Size      resource.Vector
	Footprint *node.Footprint
	// Leaving says that the pod is stopping, or is about to be preempted.
	Leaving bool
}

// Equal reports whether two charges are the same.
func (c *Charge) Equal(other *Charge) bool {
	return c.takesSame(other) && c.Kind == other.Kind && c.Leaving == other.Leaving
}

func (c *Charge) takesSame(other *Charge) bool {
	return c.Node == other.Node && c.Footprint == other.Footprint && c.Size.Equal(other.Size)
}

// Replace removes one charge and adds another, whether or not its node has the room.
func (c *Cluster) Replace(was, now *Charge) {
	if was.Equal(now) {
		return
	}
	// The new charge comes first, so that the index does not forget a missing node in between.
	if !was.takesSame(now) {
		now.addToIndex()
		was.removeFromIndex()
	}
	now.count(resource.Vector.Add)
	was.count(resource.Vector.Sub)
	for _, n := range [...]*Node{was.Node, now.Node} {
		if n != nil && n.lost {
			c.clock.Start(&n.lostTimer, c.clock.Now(), n.markLost)
		}
		if n != nil && n.draining && was.Node != now.Node {
			c.changed.Add(n)
		}
	}
	if was.Node != now.Node || was.Footprint != now.Footprint {
		for _, moved := range [...]*Charge{was, now} {
			if moved.Node != nil && moved.Footprint != nil {
				c.listener.PodMoved(moved.Footprint)
			}
		}
	}
	if was.Node == nil || was.takesSame(now) {
		return
	}
	if was.Node != now.Node || !was.Size.Equal(now.Size) || was.Footprint.Conflicts() {
		c.listener.NodeFreed(was.Node)
	}
	if was.Footprint.Conflicts() && (was.Node != now.Node || !was.Footprint.ConflictsAs(now.Footprint)) {
		c.listener.ConstraintsChanged()
	}
}

func (c *Charge) addToIndex() {
	if c.Node != nil {
		c.Node.cluster.index.Charge(c.Node.name, c.Size, c.Footprint)
	}
}

func (c *Charge) removeFromIndex() {
	if c.Node != nil {
		c.Node.cluster.index.Uncharge(c.Node.name, c.Size, c.Footprint)
	}
}

// count adds the charge to its node's subtotals, or subtracts it.
func (c *Charge) count(op func(a, b resource.Vector) resource.Vector) {
	n := c.Node
	if n == nil {
		return
	}
	n.charged[c.Kind] = op(n.charged[c.Kind], c.Size)
	if n.outdateRoom(); c.Leaving {
		n.leaving = op(n.leaving, c.Size)
		n.listLeaving(!n.leaving.IsZero())
	}
	if c.Kind == Foreign || c.Kind == Nominated {
		n.recount()
	}
}

// Charged returns the sum of the node's charges of one kind.
func (n *Node) Charged(kind Kind) resource.Vector { return n.charged[kind] }

// Free returns what nothing is charged for. It is negative where holds exceed what is free.
func (n *Node) Free() resource.Vector { return n.info.Free() }

// FreeAfterTermination returns what will be free once the pods that are leaving have stopped.
func (n *Node) FreeAfterTermination() resource.Vector { return n.Free().Add(n.leaving) }

// FreeIgnoringHolds returns what would be free without the holds for waiting and delegated pods.
func (n *Node) FreeIgnoringHolds() resource.Vector {
	return n.Free().Add(n.charged[HoldForWaiting]).Add(n.charged[HoldForDelegate])
}

// Keeps reports whether the node can still take a pod of some size that it is charged for already. held is any more that is held there for the pod.
func (n *Node) Keeps(size, held resource.Vector) bool {
	return n.Present() && n.info.Usable() && size.FitsIn(n.FreeIgnoringHolds().Add(size).Add(held))
}

// FreeWithoutWorkers returns what will be free once every worker on the node has ended.
func (n *Node) FreeWithoutWorkers() resource.Vector {
	return n.Available().Sub(n.charged[Master]).Sub(n.charged[HoldForCleanup])
}

// Available returns what foreign pods leave for Bobbin to use.
func (n *Node) Available() resource.Vector {
	return n.info.Allocatable().Sub(n.charged[Foreign]).Sub(n.charged[Nominated])
}

// Idle reports whether the node takes containers, and has nothing of Bobbin's.
func (n *Node) Idle() bool {
	return n.Present() && n.info.Usable() && n.Free().Get(resource.Pods) == n.Available().Get(resource.Pods)
}
