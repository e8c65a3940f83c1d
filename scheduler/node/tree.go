package node

import (
	"math"
	"math/bits"

	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// room is the amounts that a tree knows, in the order in which it sorts by them.
type room [5]int64

const (
	roomLead = iota
	roomCPU
	roomMemory
	roomPods
	roomStorage
)

// roomOf counts an overdraft as nothing free, so that it does not keep out what asks for none.
func roomOf(v resource.Vector, lead resource.Name) room {
	standard := v.Standard()
	r := room{roomCPU: standard[0], roomMemory: standard[1], roomStorage: standard[2], roomPods: standard[3]}
	if lead != "" {
		r[roomLead] = v.Get(lead)
	}
	for i := range r {
		r[i] = max(r[i], 0)
	}
	return r
}

func (r *room) holds(need *room) bool {
	return r[0] >= need[0] && r[1] >= need[1] && r[2] >= need[2] && r[3] >= need[3] && r[4] >= need[4]
}

func (r *room) raise(to *room) {
	r[0], r[1], r[2], r[3], r[4] = max(r[0], to[0]), max(r[1], to[1]), max(r[2], to[2]), max(r[3], to[3]), max(r[4], to[4])
}

// entry is a node in a treap that is sorted by free room and knows the most of each resource in
// every subtree. The order settles CPU and the maxima settle memory, so a search does not wander
// among nodes of which some have only the one and some only the other.
type entry struct {
	most        room
	left, right *entry
	free        room
	// node is nil while the entry is out of the tree.
	node     *Node
	priority uint64

	tier  *tier
	slot  int
	stale bool
}

// priorityOf scatters slots evenly, which balances the treap without randomness.
func priorityOf(slot int) uint64 {
	const golden = 0x9e3779b97f4a7c15
	hi, lo := bits.Mul64(uint64(slot+1)*golden, uint64(slot)^math.MaxUint64/7)
	return (hi ^ lo) * golden
}

func (e *entry) before(f *entry) bool {
	for i := range e.free {
		if e.free[i] != f.free[i] {
			return e.free[i] < f.free[i]
		}
	}
	return e.node.Name() < f.node.Name()
}

func (e *entry) summarize() *entry {
	e.most = e.free
	if e.left != nil {
		e.most.raise(&e.left.most)
	}
	if e.right != nil {
		e.most.raise(&e.right.most)
	}
	return e
}

// insert returns the tree with e in it.
func insert(root, e *entry) *entry {
	switch {
	case root == nil || e.priority > root.priority:
		e.left, e.right = split(root, e)
		return e.summarize()
	case e.before(root):
		root.left = insert(root.left, e)
	default:
		root.right = insert(root.right, e)
	}
	root.most.raise(&e.free)
	return root
}

// remove returns the tree without e.
func remove(root, e *entry) *entry {
	switch {
	case root == e:
		return join(e.left, e.right)
	case e.before(root):
		root.left = remove(root.left, e)
	default:
		root.right = remove(root.right, e)
	}
	return root.summarize()
}

func split(root, at *entry) (left, right *entry) {
	switch {
	case root == nil:
		return nil, nil
	case root.before(at):
		root.right, right = split(root.right, at)
		return root.summarize(), right
	}
	left, root.left = split(root.left, at)
	return left, root.summarize()
}

func join(left, right *entry) *entry {
	switch {
	case left == nil:
		return right
	case right == nil:
		return left
	case left.priority > right.priority:
		left.right = join(left.right, right)
		return left.summarize()
	}
	right.left = join(left, right.left)
	return right.summarize()
}

// first returns the first node, from the fullest or from the emptiest, that holds need and at which stop says so.
func (e *entry) first(need *room, emptiest bool, stop func(*Node) bool) *Node {
	for e != nil && e.most.holds(need) {
		near, far := e.left, e.right
		if emptiest {
			near, far = far, near
		}
		if n := near.first(need, emptiest, stop); n != nil {
			return n
		}
		if e.free.holds(need) && stop(e.node) {
			return e.node
		}
		e = far
	}
	return nil
}
