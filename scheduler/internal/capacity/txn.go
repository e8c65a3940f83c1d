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

// Rollback undoes every change, the last one first.
func (t *Txn) Rollback() {
	for _, undo := range slices.Backward(t.undo) {
		undo()
	}
	t.undo = nil
}
