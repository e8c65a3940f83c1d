package capacity

import (
	"iter"
	"maps"

	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Partition is the totals of the usable nodes in one partition.
type Partition struct {
	name    string
	size    Size
	tainted map[node.TaintKey]TaintGroup
	version uint64
	leaving ordered.Set[*Node]

	room      Room
	recharged []*Node // Their parts of room are out of date.
}

// Size is the resources of some usable nodes.
type Size struct {
	// Present is all that the nodes have, and Available is what foreign pods leave of it.
	Present, Available resource.Vector
}

// TaintGroup is the usable nodes of a partition that have the same lasting taints.
type TaintGroup struct {
	Size
	Taints node.LastingTaints
	nodes  int
}

// AddPartition adds a partition, which gets its nodes from the next Configure.
func (c *Cluster) AddPartition(name string) *Partition {
	c.partitions[name] = &Partition{name: name, tainted: map[node.TaintKey]TaintGroup{}}
	return c.partitions[name]
}

// RemovePartition forgets a partition that has no nodes.
func (c *Cluster) RemovePartition(name string) { delete(c.partitions, name) }

// Name returns the partition's name.
func (p *Partition) Name() string { return p.name }

// Size returns the partition's size.
func (p *Partition) Size() Size { return p.size }

// Version changes whenever the size of the partition, or of one of its taint groups, does.
func (p *Partition) Version() uint64 { return p.version }

// HasTaints reports whether any usable node has a lasting taint.
func (p *Partition) HasTaints() bool { return len(p.tainted) > 0 }

// TaintGroups yields the groups of tainted nodes, in no order.
func (p *Partition) TaintGroups() iter.Seq[TaintGroup] { return maps.Values(p.tainted) }

// TaintGroup returns one group, which is empty if no usable node has those taints.
func (p *Partition) TaintGroup(key node.TaintKey) TaintGroup { return p.tainted[key] }

// NodesWithLeavingPods yields the nodes where resources are about to come free.
func (p *Partition) NodesWithLeavingPods() iter.Seq[*Node] { return p.leaving.All() }

// presentWith returns the size of the nodes that have some taints, or with the empty key of the untainted ones.
func (p *Partition) presentWith(key node.TaintKey) resource.Vector {
	if key != "" {
		return p.tainted[key].Present
	}
	untainted := p.size.Present
	for _, group := range p.tainted {
		untainted = untainted.Sub(group.Present)
	}
	return untainted
}

func (n *Node) listLeaving(listed bool) {
	if n.partition != nil {
		n.partition.leaving.Include(n, listed)
	}
}

// nodeTotals is what one node adds to its partition.
type nodeTotals struct {
	Size
	partition *Partition
	taints    node.LastingTaints
}

// recount brings the node's part of its partition's totals up to date.
func (n *Node) recount() {
	var now nodeTotals
	if n.partition != nil && n.info.Usable() {
		now = nodeTotals{Size{n.info.Allocatable(), n.Available().Positive()}, n.partition, n.info.LastingTaints()}
	}
	if was := &n.counted; was.partition != now.partition || was.taints.Key != now.taints.Key || !was.Present.Equal(now.Present) || !was.Available.Equal(now.Available) {
		now.count(resource.Vector.Add, 1)
		was.count(resource.Vector.Sub, -1)
		*was = now
	}
}

func (t *nodeTotals) count(op func(a, b resource.Vector) resource.Vector, nodes int) {
	p, key := t.partition, t.taints.Key
	if p == nil {
		return
	}
	apply := func(total Size) Size { return Size{op(total.Present, t.Present), op(total.Available, t.Available)} }
	p.size, p.version = apply(p.size), p.version+1
	if group := p.tainted[key]; key != "" && group.nodes+nodes > 0 {
		p.tainted[key] = TaintGroup{apply(group.Size), t.taints, group.nodes + nodes}
	} else {
		delete(p.tainted, key)
	}
}
