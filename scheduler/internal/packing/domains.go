package packing

import (
	"slices"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/topology"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// domains counts the idle nodes in each domain of the cluster. A nil value counts nothing.
type domains struct {
	levels    []v1alpha1.LabelKey
	tree      *topology.Tree
	narrowest []*topology.Domain
	leaves    map[*capacity.Node]*topology.Domain
	nodes     []*capacity.Node // By leaf.
}

func newDomains(cluster *capacity.Cluster, levels []v1alpha1.LabelKey) *domains {
	d := &domains{levels: levels, tree: topology.NewTree(levels, &facts.Topology{}, nil), leaves: map[*capacity.Node]*topology.Domain{}}
	for n := range cluster.Nodes {
		if n.Present() && n.Info().Usable() {
			d.leaves[n], _ = d.tree.Add(n.Info())
			d.nodes = append(d.nodes, n)
			d.update(n)
		}
	}
	d.narrowest = d.tree.Narrowest()
	return d
}

func (d *domains) has(levels []v1alpha1.LabelKey) bool {
	return d != nil && slices.Equal(d.levels, levels)
}

func (d *domains) update(n *capacity.Node) {
	if d == nil || d.leaves[n] == nil {
		return
	}
	if n.Idle() {
		d.leaves[n].SetRoom(1)
	} else {
		d.leaves[n].SetRoom(0)
	}
}

// inUse returns an idle node of the same size as one, in the domain that is most in use. That may be the same node.
func (d *domains) inUse(idle *capacity.Node, accept judge) *capacity.Node {
	own := d.leaves[idle].Parent()
	var better []*topology.Domain
	for _, other := range d.narrowest {
		if other.Room() > 0 && topology.CompareUse(other, own) < 0 {
			better = append(better, other)
		}
	}
	slices.SortStableFunc(better, topology.CompareUse)
	for _, domain := range better {
		for _, leaf := range d.tree.Leaves(domain) {
			n := d.nodes[leaf.Leaf]
			if leaf.Room() == 0 || !alike(n, idle) {
				continue
			}
			if accepted, goOn := accept(n); accepted {
				return n
			} else if !goOn {
				return idle
			}
		}
	}
	return idle
}

// alike reports whether two nodes have the same CPUs and devices. The memory of like machines differs by a little.
func alike(a, b *capacity.Node) bool {
	x, y := a.Info().Allocatable(), b.Info().Allocatable()
	return x.Get(resource.CPU) == y.Get(resource.CPU) && x.Extended().Equal(y.Extended())
}
