package capacity

import (
	"slices"

	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Txn tries changes out. They are visible to every query until Rollback, and they wake no waiting work.
// A Txn is never committed: whoever decides returns what it found, and the scheduler then applies that.
// The zero value is ready to use.
type Txn struct{ undo []func() }

// Add takes resources on a node.
func (t *Txn) Add(c Charge) {
	c.add()
	t.OnRollback(c.remove)
}

// Remove takes existing charges off their nodes.
func (t *Txn) Remove(charges ...Charge) {
	for _, c := range charges {
		c.remove()
		t.OnRollback(c.add)
	}
}

func (c *Charge) add() {
	c.addToIndex()
	c.count(resource.Vector.Add)
}

func (c *Charge) remove() {
	c.removeFromIndex()
	c.count(resource.Vector.Sub)
}

// OnRollback makes another package's change part of the transaction.
func (t *Txn) OnRollback(undo func()) { t.undo = append(t.undo, undo) }

// Ignore makes a charge keep no pod away but by its size: not by its ports, its anti-affinity or its volumes.
func (t *Txn) Ignore(c Charge) {
	if c.Node != nil && c.Footprint != nil {
		t.Add(Charge{Node: c.Node, Kind: c.Kind})
		t.Remove(Charge{Node: c.Node, Kind: c.Kind, Footprint: c.Footprint})
	}
}

// Mark returns a point to roll back to.
func (t *Txn) Mark() int { return len(t.undo) }

// RollbackTo undoes every change since a mark, the last one first.
func (t *Txn) RollbackTo(mark int) {
	for _, undo := range slices.Backward(t.undo[mark:]) {
		undo()
	}
	t.undo = t.undo[:mark]
}

// Rollback undoes every change.
func (t *Txn) Rollback() { t.RollbackTo(0) }
