package scheduler

import (
	"slices"

	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/order"
)

// manyFreed is how many nodes with new room are looked at one by one. Past it the cluster's index is quicker.
const manyFreed = 16

// noteFreed takes in the nodes that have gained room since the last step.
func (p *pool) noteFreed() {
	if p.mastersLeft {
		// A master that leaves one node can lift the bar on another.
		for k := range p.closed.all() {
			if k.key.master {
				k.set(classOpen)
			}
		}
		p.mastersLeft = false
	}
	if p.freed.len() == 0 {
		return
	}
	p.epoch++
	p.stirred = true
	for h := range p.freed.drain() {
		for b := range h.bookings.all() {
			p.due.add(b)
		}
		if len(p.unspent) <= manyFreed && !slices.Contains(p.unspent, h) {
			p.unspent = append(p.unspent, h)
		}
	}
}

// reopenClasses makes sure that the first lane in line that freed room would do for is open.
// Opening every such class would have thousands try for one slot, and all but one fail.
func (l *Ledger) reopenClasses(p *pool) {
	epoch := p.epoch
	if p.noteFreed(); p.epoch != epoch {
		for k := range p.unheld.all() {
			if l.due(k.hopelessUntil) {
				k.set(classStarved)
			}
		}
	}
	if len(p.unspent) == 0 {
		return
	}
	const few = 2
	fitting := 0
	for k := range p.closed.all() {
		if fitting += int(oneIf(l.mayFit(k))); fitting > few {
			break
		}
	}
	if fitting > few {
		closed := order.All.Without(p.open)
		if first := p.top.Find(closed, func(n *lane) bool { return l.mayFit(n.class) }); first != nil {
			first.Value.class.set(classOpen)
			return
		}
	}
	for k := range p.closed.all() {
		if fitting > 0 && l.mayFit(k) {
			k.set(classOpen)
		}
	}
	clear(p.unspent)
	p.unspent = p.unspent[:0]
}

// mayFit reports whether room that was freed after a class was closed could do for it.
func (l *Ledger) mayFit(k *class) bool {
	p := k.pool
	switch {
	case k.closedIn == p.epoch:
		return false
	case k.key.mixed:
		return true
	case len(p.unspent) > manyFreed:
		if l.cluster.Repels(k.request.Needs) || l.cluster.Pick(k.request, nil) != nil {
			return true
		}
		k.closedIn = p.epoch
		return false
	}
	for _, h := range p.unspent {
		if h.pool != p || !k.request.Size.FitsIn(h.node.Free()) {
			continue
		}
		// Anti-affinity looks at labels, in which the asks of a class may differ.
		if misfit := l.cluster.Check(h.node, k.request); misfit.OK() || misfit.Cause == node.Repelled {
			return true
		}
	}
	return false
}

// reopenRepelled follows a change to anti-affinity, which reaches beyond the node where it happened.
func (l *Ledger) reopenRepelled() {
	for k := range l.repelled.drain() {
		k.set(classOpen)
	}
}
