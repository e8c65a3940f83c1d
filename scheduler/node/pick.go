package node

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Pick returns the best node that takes the request now, or nil. It charges nothing.
//
// It goes by the pod's preferences for nodes, then by the pods that draw it, then keeps off devices that the pod does
// not use, and then away from the pods that it would rather avoid. Among equals Pack takes the node with the least free, and Spread the one with the most: of the device
// that is asked for, then of CPU, then of memory.
//
// allow may be nil. It is asked only about nodes that fit, best first, perhaps twice, and must
// not change or search the cluster; Check is safe.
func (c *Cluster) Pick(r Request, allow func(*Node) bool) *Node {
	r.Constraints = r.Constraints.orNone()
	rules := c.ruleCheckOf(&r)
	r.Within = cmp.Or(r.Within, rules.onlyDomain())
	k := c.classOf(r)
	need := roomOf(r.Size, k.lead)
	accept := func(n *Node) bool { return r.Size.FitsIn(n.free) && rules.on(n).OK() && (allow == nil || allow(n)) }
	if p := c.preferenceOf(&r); p != nil {
		return p.pick(k.tiers, &need, accept)
	}
	for _, t := range k.tiers {
		if n := t.first(&need, accept); n != nil {
			return n
		}
	}
	return nil
}

// Suitable yields the usable nodes that would take the request if they were empty: the preferred
// ones first, then by name. The cluster may be searched and charged meanwhile, but no node set or removed.
func (c *Cluster) Suitable(r Request) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		k := c.classOf(r)
		candidates := c.candidates(&k.request)
		for _, t := range k.tiers {
			for _, n := range candidates {
				if t.members.has(n.slot) && r.Size.FitsIn(n.allocatable) && !yield(n) {
					return
				}
			}
		}
	}
}

// CouldHold reports whether any present node would take the request if it were empty and in service.
func (c *Cluster) CouldHold(r Request) bool {
	k := c.classOf(r)
	if k.largest == nil {
		for slot := range k.eligible.all() {
			k.largest = withSize(k.largest, c.slots[slot].allocatable)
		}
	}
	return slices.ContainsFunc(k.largest, r.Size.FitsIn)
}

// IdleDevices counts the kinds of device that a node has and a pod of some size would not use.
func (n *Node) IdleDevices(size resource.Vector) (count int) {
	for name := range n.allocatable.Extended().All() {
		if resource.IsDevice(name) && size.Get(name) == 0 {
			count++
		}
	}
	return count
}

// MaxScore is the highest Score.
const MaxScore = 10

// Score rates a node, which may be nil, for a scheduler that weighs the pod's own preferences itself.
// Half is for wasting no device, and half for how full or how empty the request would leave the node.
func (c *Cluster) Score(n *Node, r Request) int64 {
	if n == nil || !n.present {
		return 0
	}
	score := min(n.used.Add(r.Size).With(resource.Pods, 0).DominantShare(n.allocatable), 1)
	if c.choice == v1alpha1.NodeChoiceSpread {
		score = 1 - score
	}
	score += 1 / float64(1+n.IdleDevices(r.Size))
	return int64(math.Round(score * MaxScore / 2))
}

// LikesEqually reports whether Pick would tell two nodes that suit a request apart only by their room.
func (c *Cluster) LikesEqually(r Request, a, b *Node) bool {
	r.Constraints = r.Constraints.orNone()
	return r.rank(a) == r.rank(b)
}

// PrefersPods reports whether the pods around a node make it better or worse for a request.
func (c *Cluster) PrefersPods(r Request) bool {
	r.Constraints = r.Constraints.orNone()
	return c.preferenceOf(&r) != nil
}
