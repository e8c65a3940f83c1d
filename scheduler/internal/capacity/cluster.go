// Package capacity owns the nodes: their condition, and what is charged to each.
//
// A node is charged for every pod on it that has not stopped, every grant on its way, and every hold.
// The package does not know whose a charge is. Whoever adds one keeps it, and later replaces or removes it.
package capacity

import (
	"iter"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// missingNodeGrace is how long a Node object may be missing, as while its kubelet registers again, before the node is lost.
const missingNodeGrace = 30 * time.Second

// Listener hears of changes to nodes as they happen.
type Listener interface {
	// NodeChanged says that the Node object, or its partition, has changed.
	NodeChanged(*Node)
	// NodeFreed says that a pod which did not fit on the node may fit now.
	NodeFreed(*Node)
	// NodeLost says that the node has been out of touch for too long. It is repeated when a lost node's charges change.
	NodeLost(*Node)
	// ConstraintsChanged says that a pod which was kept off any node, by another pod or by its locality, may be allowed there now.
	ConstraintsChanged()
	// PodMoved says that a pod or a hold has come to a node, or has left it.
	PodMoved(*node.Footprint)
}

// queries is the part of the node index that changes nothing but its caches.
type queries interface {
	AntiAffinitySelects(*node.Constraints) bool
	DependsOnPods(*node.Constraints) bool
	Selects(*node.PodSelector, *node.Footprint) bool
	Obstructs(pod *node.Footprint, on *node.Node, needs *node.Constraints, n *node.Node) bool
	Mounted(claim types.NamespacedName) bool
	ClaimsChanged()
	CouldHold(node.Request) bool
	LikesEqually(r node.Request, a, b *node.Node) bool
	PrefersPods(node.Request) bool
	Explain(node.Request) string
	Score(*node.Node, node.Request) int64
	Capacity(partition string) resource.Vector
	Free(partition string) resource.Vector
}

// Cluster is all nodes.
type Cluster struct {
	queries
	clock     *clock.Clock
	lostAfter time.Duration
	listener  Listener

	index      *node.Cluster
	nodes      map[string]*Node
	partitions map[string]*Partition
	foreign    map[types.UID]foreignPod
	paused     ordered.Set[*Node]
	changed    ordered.Set[*Node] // Their conditions may need writing.
	touched    []*Node            // Have been charged or changed since TakeTouched.
}

// New returns a cluster without nodes.
func New(c *clock.Clock, lostAfter time.Duration, listener Listener) *Cluster {
	index := node.NewCluster()
	return &Cluster{
		queries: index, clock: c, lostAfter: lostAfter, listener: listener, index: index,
		nodes: map[string]*Node{}, partitions: map[string]*Partition{}, foreign: map[types.UID]foreignPod{},
	}
}

// Node returns a node that exists or is still charged, or nil.
func (c *Cluster) Node(name string) *Node { return c.nodes[name] }

// Ensure returns the named node. One that is not known counts as missing from now on.
func (c *Cluster) Ensure(name string) *Node {
	n := c.nodes[name]
	if n == nil {
		n = &Node{name: name, cluster: c, missingAt: c.clock.Now()}
		c.nodes[name] = n
		c.clock.Start(&n.lostTimer, n.lostAt(), n.markLost)
	}
	return n
}

// SetNode adds or updates a node, or with exists false records that its Node object is gone. The node is then lost unless it is soon back.
func (c *Cluster) SetNode(object *corev1.Node, exists bool) {
	if exists {
		n := c.Ensure(object.Name)
		if !n.Present() {
			n.restoreSetAside(object)
		}
		if c.index.Set(object) {
			n.refresh()
		}
	} else if c.index.Remove(object.Name) {
		n := c.Ensure(object.Name)
		n.missingAt = c.clock.Now()
		n.refresh()
	}
}

// Configure sets how nodes are chosen, and which partition a node's labels put it in.
func (c *Cluster) Configure(choice v1alpha1.NodeChoice, partitionOf func(map[string]string) string) {
	for _, moved := range c.index.Configure(choice, partitionOf) {
		c.Ensure(moved.Name()).refresh()
	}
}

// SetNamespace records the labels that namespace selectors look at, or with exists false forgets them.
func (c *Cluster) SetNamespace(object *corev1.Namespace, exists bool) {
	if !exists {
		c.index.RemoveNamespace(object.Name)
	} else if c.index.SetNamespace(object.Name, object.Labels) {
		c.listener.ConstraintsChanged()
	}
}

// SetDevices records the devices that DRA offers on a node, as resources.
func (c *Cluster) SetDevices(name string, devices resource.Vector) {
	if c.index.SetDevices(name, devices) {
		c.nodes[name].refresh()
	} else {
		c.Wake(name)
	}
}

// Wake says that claims which a node, if there is one of that name, could not satisfy may be satisfied there now.
func (c *Cluster) Wake(name string) {
	if c.index.ClaimsChanged(); c.nodes[name] != nil {
		c.listener.NodeFreed(c.nodes[name])
	}
}

// WakeAll is Wake for any node.
func (c *Cluster) WakeAll() {
	c.index.ClaimsChanged()
	c.listener.ConstraintsChanged()
}

// TakeChanged returns the nodes whose conditions may have changed since the last call.
func (c *Cluster) TakeChanged() (names []string) {
	for n := range c.changed.Drain() {
		names = append(names, n.name)
	}
	return names
}

// TakeTouched yields the nodes that have been charged or changed since the last call, even if only in a transaction.
func (c *Cluster) TakeTouched(yield func(*Node) bool) {
	for len(c.touched) > 0 {
		last := len(c.touched) - 1
		n := c.touched[last]
		if n.touched, c.touched[last], c.touched = false, nil, c.touched[:last]; !yield(n) {
			return
		}
	}
}

// Nodes yields the nodes that are present, by name.
func (c *Cluster) Nodes(yield func(*Node) bool) {
	for n := range c.index.Nodes() {
		if !yield(c.nodes[n.Name()]) {
			return
		}
	}
}

// Paused yields the nodes that are paused.
func (c *Cluster) Paused() iter.Seq[*Node] { return c.paused.All() }

// Best returns the best node that has room for a request and passes a test, which may be nil.
func (c *Cluster) Best(request node.Request, test func(*Node) bool) *Node {
	var allow func(*node.Node) bool
	if test != nil {
		allow = func(n *node.Node) bool { return test(c.nodes[n.Name()]) }
	}
	if n := c.index.Pick(request, allow); n != nil {
		return c.nodes[n.Name()]
	}
	return nil
}

// AnySuitable reports whether a test holds for a node that would take a request if it were empty.
func (c *Cluster) AnySuitable(request node.Request, test func(*Node) bool) bool {
	if !c.index.CouldHold(request) {
		return false
	}
	for n := range c.index.Suitable(request) {
		if test(c.nodes[n.Name()]) {
			return true
		}
	}
	return false
}
