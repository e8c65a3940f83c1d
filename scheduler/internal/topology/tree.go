// Package topology arranges nodes in a tree of domains, such as zones, blocks and racks, and divides a gang's members among them.
//
// It only counts. Its caller says how many members each node has room for, and has the last word on whether they fit.
package topology

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Tree has the whole cluster at its root, a level for each label, and the nodes as its leaves.
// A domain is its whole path, so the racks of two blocks may have the same name.
type Tree struct {
	Root *Domain

	levels []v1alpha1.LabelKey
	needed []v1alpha1.LabelKey // A node that lacks one of these is left out.
	// required and preferred are depths. The second is never less than the first.
	required, preferred int
	preferredKey        v1alpha1.LabelKey
	balanced            bool

	byLabel map[child]*Domain
	anchors []anchor
}

type child struct {
	parent *Domain
	value  string
}

// Domain is the nodes that have the same labels down to some level, or one node.
type Domain struct {
	// Name is the value of its own level's label.
	Name string
	// Leaf numbers the nodes in the order in which they were added.
	Leaf int

	parent   *Domain
	children []*Domain
	depth    int
	nodes    int
	// room is for how many more members it has room, members how many it has, and devices what was free of those when its nodes were added.
	room, members int
	devices       int64
}

// anchor is a member that has its node.
type anchor struct {
	leaf *Domain
	rank facts.Rank
}

// NewTree returns a tree without nodes, for members that have some slices and otherwise one topology. A label that is none of
// the cluster's levels is taken to be below those that the members name before it: required, preferred, and then the slices'.
func NewTree(levels []v1alpha1.LabelKey, rule *facts.Topology, nested []v1alpha1.Slice) *Tree {
	t := &Tree{Root: &Domain{}, preferredKey: rule.Preferred, balanced: rule.Balanced, byLabel: map[child]*Domain{}}
	named := []v1alpha1.LabelKey{rule.Required, rule.Preferred}
	for _, slice := range nested {
		named = append(named, slice.Required)
	}
	for _, key := range named {
		if i := slices.Index(levels, key); i > 0 {
			t.addLevels(levels[:i]...)
		}
		t.addLevels(key)
	}
	t.addLevels(levels...)
	t.needed = slices.DeleteFunc(slices.Delete(slices.Clone(named), 1, 2), func(key v1alpha1.LabelKey) bool { return !isLevel(key) })
	t.required = t.depthOf(rule.Required)
	t.preferred = max(t.depthOf(rule.Preferred), t.required)
	return t
}

// addLevels appends those of some labels that the tree does not have yet.
func (t *Tree) addLevels(keys ...v1alpha1.LabelKey) {
	for _, key := range keys {
		if isLevel(key) && !slices.Contains(t.levels, key) {
			t.levels = append(t.levels, key)
		}
	}
}

// isLevel reports whether a label names domains that are larger than a node.
func isLevel(key v1alpha1.LabelKey) bool { return key != "" && key != corev1.LabelHostname }

func (t *Tree) depthOf(key v1alpha1.LabelKey) int {
	if key == corev1.LabelHostname {
		return t.leafDepth()
	}
	return slices.Index(t.levels, key) + 1
}

func (t *Tree) leafDepth() int { return len(t.levels) + 1 }

// Add returns a node's leaf, and whether it is new. It is nil if the node lacks a label that is required.
func (t *Tree) Add(n *node.Node) (leaf *Domain, added bool) {
	labels := n.Labels()
	for _, key := range t.needed {
		if _, has := labels[string(key)]; !has {
			return nil, false
		}
	}
	d := t.Root
	for _, key := range t.levels {
		value, has := labels[string(key)]
		if !has && key == t.preferredKey {
			value = " " + n.Name() // Nothing says that it is near any other node.
		}
		d = t.child(d, value)
	}
	if leaf = t.child(d, n.Name()); leaf.nodes > 0 {
		return leaf, false
	}
	var devices int64
	for name, amount := range n.Free().Extended().All() {
		if resource.IsDevice(name) {
			devices += max(amount, 0)
		}
	}
	for leaf.Leaf, d = t.Root.nodes, leaf; d != nil; d = d.parent {
		d.nodes, d.devices = d.nodes+1, d.devices+devices
	}
	return leaf, true
}

func (t *Tree) child(parent *Domain, value string) *Domain {
	d := t.byLabel[child{parent, value}]
	if d == nil {
		d = &Domain{Name: value, parent: parent, depth: parent.depth + 1}
		t.byLabel[child{parent, value}], parent.children = d, append(parent.children, d)
	}
	return d
}

// Anchor records that a member has a leaf, and reports whether that is in the required domain of those before it. If not, it is left out.
func (t *Tree) Anchor(leaf *Domain, rank facts.Rank) bool {
	if len(t.anchors) > 0 && leaf.above(t.required).members == 0 {
		return false
	}
	t.anchors = append(t.anchors, anchor{leaf, rank})
	leaf.count(0, 1)
	return true
}

// DropAnchor undoes the last Anchor that reported true.
func (t *Tree) DropAnchor() {
	last := len(t.anchors) - 1
	t.anchors[last].leaf.count(0, -1)
	t.anchors = t.anchors[:last]
}

// Room returns for how many members the domain has room.
func (d *Domain) Room() int { return d.room }

// SetRoom says for how many members a leaf has room.
func (d *Domain) SetRoom(room int) {
	if room != d.room {
		d.count(room-d.room, 0)
	}
}

func (d *Domain) count(room, members int) {
	for ; d != nil; d = d.parent {
		d.room, d.members = d.room+room, d.members+members
	}
}

// above returns the domain at a depth that has this one, or this one if it is not below that depth.
func (d *Domain) above(depth int) *Domain {
	for d.depth > depth {
		d = d.parent
	}
	return d
}

// below lists the domains at a depth that this one has, or this one if it is not above that depth.
func (d *Domain) below(depth int) []*Domain {
	level := []*Domain{d}
	for range depth - d.depth {
		var next []*Domain
		for _, parent := range level {
			next = append(next, parent.children...)
		}
		level = next
	}
	return level
}

// Leaves lists the nodes of a domain.
func (t *Tree) Leaves(d *Domain) []*Domain { return d.below(t.leafDepth()) }

// Required lists the domains that the members may be confined to: the one that has some already, or else all at the required level.
func (t *Tree) Required() []*Domain {
	if len(t.anchors) > 0 {
		return []*Domain{t.anchors[0].leaf.above(t.required)}
	}
	return t.Root.below(t.required)
}

// Anchored reports whether any member has its node.
func (t *Tree) Anchored() bool { return len(t.anchors) > 0 }

// Candidates lists the domains that have room for so many more members, the best first: the one where they would span the
// fewest preferred domains, then the narrowest, then the tightest. wanted also counts those that may follow, for which room is left if possible.
// held, which may be nil, is a leaf where room is held for those. Its required domain comes before all others.
func (t *Tree) Candidates(count, wanted int, held *Domain) []*Domain {
	type candidate struct {
		*Domain
		spans int
	}
	var found []candidate
	for depth := t.preferred; depth >= t.required; depth-- {
		for _, d := range t.Root.below(depth) {
			// A domain with one child would only repeat that.
			if d.room >= count && d.members == len(t.anchors) && (depth == t.preferred || len(d.children) > 1) {
				spanned := bestFit(d.below(t.preferred), count, (*Domain).Room)
				found = append(found, candidate{d, len(slices.DeleteFunc(spanned, func(s share) bool { return s.members > 0 }))})
			}
		}
	}
	lacks := func(a, b *Domain) int {
		if a.room >= wanted && b.room >= wanted {
			return 0
		}
		return cmp.Or(cmp.Compare(min(b.room/wanted, 1), min(a.room/wanted, 1)), cmp.Compare(b.devices, a.devices), cmp.Compare(b.room, a.room))
	}
	away := func(d candidate) int {
		if held != nil && d.above(t.required) != held.above(t.required) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(found, func(a, b candidate) int {
		return cmp.Or(away(a)-away(b), lacks(a.above(t.required), b.above(t.required)), cmp.Compare(a.spans, b.spans), cmp.Compare(b.depth, a.depth),
			lacks(a.Domain, b.Domain), cmp.Compare(a.room, b.room))
	})
	domains := make([]*Domain, len(found))
	for i := range found {
		domains[i] = found[i].Domain
	}
	return domains
}

// Narrowest lists the domains that are next above the nodes.
func (t *Tree) Narrowest() []*Domain { return t.Root.below(len(t.levels)) }

// Parent returns the domain next above.
func (d *Domain) Parent() *Domain { return d.parent }

// CompareUse orders two domains of one level, if each node has room for one member or none. Those
// that are in use come first, level by level from their own, and then the fuller ones.
func CompareUse(a, b *Domain) int {
	unused := func(d *Domain) int { return d.room / d.nodes }
	for x, y := a, b; x != y; x, y = x.parent, y.parent {
		if order := cmp.Compare(unused(x), unused(y)); order != 0 {
			return order
		}
	}
	for ; a != b; a, b = a.parent, b.parent {
		if order := cmp.Compare(a.room, b.room); order != 0 {
			return order
		}
	}
	return 0
}
