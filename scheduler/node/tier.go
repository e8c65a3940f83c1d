package node

import (
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// refreshCost is about how many nodes can be passed over in the time it takes to refresh one entry.
const refreshCost = 12

// tier is the nodes that a class likes equally.
//
// Keeping a tree for every tier would make a charge cost as much as there are classes. So a tier
// searches the tree of its base class, which all share, and passes over the nodes that are not its
// own. Only when that has wasted as much as its own tree would cost to bring up to date does it do
// so. Both trees have the same order, and so give the same answer.
type tier struct {
	cluster *Cluster
	class   *class
	rank    rank
	members nodeSet

	root *entry
	// entries is nil until the tree is first needed.
	entries map[int]*entry
	stale   []*entry
	// passedOver counts what searches of the shared tree have wasted since the last refresh.
	passedOver int
}

func (t *tier) add(slot int) {
	t.members.add(slot)
	if t.entries != nil {
		t.entryAt(slot).markStale()
	}
}

func (t *tier) entryAt(slot int) *entry {
	e := t.entries[slot]
	if e == nil {
		e = &entry{tier: t, slot: slot, priority: priorityOf(slot)}
		t.entries[slot] = e
		t.cluster.cache.entries++
	}
	return e
}

func (e *entry) markStale() {
	if !e.stale {
		e.stale = true
		e.tier.stale = append(e.tier.stale, e)
	}
}

// backlog is how many entries a refresh would have to place.
func (t *tier) backlog() int {
	if t.entries == nil {
		return t.members.size
	}
	return len(t.stale)
}

// refresh brings the tree up to date and returns it.
func (t *tier) refresh() *entry {
	if t.entries == nil {
		t.entries = make(map[int]*entry, t.members.size)
		for slot := range t.members.all() {
			t.entryAt(slot).markStale()
		}
	}
	for _, e := range t.stale {
		if e.stale = false; e.node != nil {
			t.root, e.node = remove(t.root, e), nil
		}
		if !t.members.has(e.slot) {
			continue
		}
		n := t.cluster.slots[e.slot]
		n.entries = append(n.entries, e)
		if hasPodSlot(n) && t.class.obstacles.on(n) == Fit {
			e.node, e.free = n, roomOf(n.free, t.class.lead)
			t.root = insert(t.root, e)
		}
	}
	t.stale, t.passedOver = t.stale[:0], 0
	return t.root
}

// hasPodSlot is false of a node that runs all the pods it may. Its other room would only mislead a search.
func hasPodSlot(n *Node) bool {
	return n.free.Get(resource.Pods) > 0 || n.allocatable.Get(resource.Pods) == 0
}

// first returns the tier's best node that holds need and is accepted.
func (t *tier) first(need *room, accept func(*Node) bool) *Node {
	emptiest := t.cluster.choice == v1alpha1.NodeChoiceSpread
	if backlog := t.backlog(); backlog > 1 && t.members.size > 0 {
		t.cluster.catchUp(t.class.base)
		budget := backlog * refreshCost
		n := t.class.base.tiers[0].refresh().first(need, emptiest, func(n *Node) bool {
			if t.members.has(n.slot) && t.class.obstacles.on(n) == Fit {
				return accept(n)
			}
			t.passedOver++
			return t.passedOver > budget
		})
		if t.passedOver <= budget {
			return n
		}
	}
	return t.refresh().first(need, emptiest, accept)
}
