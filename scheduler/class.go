package scheduler

import (
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/order"
)

// classKey is all that decides whether nodes and queues take a bid, apart from whose it is.
type classKey struct {
	kind    string
	members int32 // Of a gang.
	route   Route
	starts  bool // It would start its application.
	master  bool
	adopted bool   // Of a master only.
	workers string // What a master must leave room for.
	urgent  bool
	mixed   bool // A gang of several kinds.

	// Either of these makes the class a private one.
	ask *ask
	app *application
}

// class is the asks of a pool that fit, or fail to fit, on the nodes together. When one finds no
// node the class is closed, and it is opened again by room that one of them would fit in.
type class struct {
	key     classKey
	pool    *pool
	request node.Request
	lanes   roster[*lane]
	state   classState

	// bit stands for the class in its pool's lines, and is empty if it is private or they have run
	// out. Its lanes are then marked one by one, with looseOpen or looseStarved.
	bit order.Classes
	// hopelessUntil spares the search for a node to hold, after one that failed.
	hopelessUntil time.Time
}

type classState uint8

const (
	classOpen classState = iota
	// classStarved is closed, and is given a hold before anything behind it is granted.
	classStarved
	// classBlocked is closed, and has its hold or can get none.
	classBlocked
)

var looseOpen, looseStarved = order.Class(0), order.Class(1)

// classes is a pool's classes.
type classes struct {
	byKey         map[classKey]*class
	closed        roster[*class]
	open, starved order.Classes
	spareBits     []order.Classes
}

func newClasses() classes {
	c := classes{byKey: map[classKey]*class{}, open: looseOpen, starved: looseStarved}
	for number := order.ClassCount - 1; number >= 2; number-- {
		c.spareBits = append(c.spareBits, order.Class(number))
	}
	return c
}

func (a *ask) classKey() classKey {
	app := a.app
	key := classKey{kind: a.kind, route: a.route(), starts: !app.started}
	if g := a.gang; g != nil && g.gathering {
		key.members, key.mixed, key.urgent = g.bid.count, g.bid.mixed(), g.active > 0
	}
	switch a.Role {
	case v1alpha1.RoleMaster:
		key.master, key.adopted, key.workers = true, a.Adopted, app.workers.signature()
	case v1alpha1.RoleCleanup:
		key.urgent, key.starts = true, false
	}
	if a.apart || key.urgent || key.mixed {
		key.ask = a
	}
	if app.crowded && key.route == Delegated {
		key.app = app
	}
	return key
}

func (p *pool) class(key classKey, request node.Request) *class {
	k := p.byKey[key]
	if k == nil {
		k = &class{key: key, pool: p, request: request}
		if last := len(p.spareBits) - 1; last >= 0 && key.ask == nil && key.app == nil {
			k.bit, p.spareBits = p.spareBits[last], p.spareBits[:last]
		}
		p.byKey[key] = k
		k.set(classOpen)
	}
	return k
}

// retire forgets a class that has no lane. Lines may still have its bit shut, which the next class
// to take it would inherit; the queues' are reopened by its arrival, and the others here.
func (p *pool) retire(k *class) {
	k.set(classBlocked)
	p.closed.remove(k)
	delete(p.byKey, k.key)
	if k.numbered() {
		p.spareBits = append(p.spareBits, k.bit)
	}
}

func (k *class) numbered() bool { return !k.bit.Empty() }

// offer returns the classes that the lanes of this one have in line.
func (k *class) offer() order.Classes {
	switch {
	case k.numbered() || k.state == classBlocked:
		return k.bit
	case k.state == classStarved:
		return looseStarved
	}
	return looseOpen
}

func (k *class) set(state classState) {
	p := k.pool
	k.state = state
	p.closed.set(k, state != classOpen)
	p.open, p.starved = p.open.Without(k.bit), p.starved.Without(k.bit)
	switch {
	case !k.numbered():
		for n := range k.lanes.all() {
			n.entry.Offer(k.offer())
		}
	case state == classOpen:
		p.open = p.open.With(k.bit)
	case state == classStarved:
		p.starved = p.starved.With(k.bit)
	}
}

// close notes that the class fits on no node.
func (k *class) close() {
	k.pool.stirred = true
	if k.pool.holders[k.key] != nil {
		k.set(classBlocked)
	} else {
		k.set(classStarved)
	}
}

// reopenClasses opens the classes that the room freed since the last pass may do for.
func (l *Ledger) reopenClasses(p *pool) {
	// Past this many nodes it is quicker to let every class look for itself.
	const many = 32
	all := p.freed.len() > many
	if all || p.mastersLeft {
		for k := range p.closed.all() {
			if all || k.key.master {
				k.set(classOpen)
			}
		}
		p.mastersLeft = false
	}
	for h := range p.freed.drain() {
		if h.pool != p {
			continue
		}
		p.stirred = true
		for b := range h.bookings.all() {
			p.due.add(b)
		}
		for k := range p.closed.all() {
			if k.key.mixed || l.mayTake(h, k) {
				k.set(classOpen)
			} else if k.state == classBlocked && l.due(k.hopelessUntil) && p.holders[k.key] == nil {
				k.set(classStarved)
			}
		}
	}
}

func (l *Ledger) mayTake(h *host, k *class) bool {
	if !k.request.Size.FitsIn(h.node.Free()) {
		return false
	}
	// Anti-affinity looks at labels, in which the asks of a class may differ.
	misfit := l.cluster.Check(h.node, k.request)
	return misfit.OK() || misfit.Cause == node.Repelled
}

// reopenRepelled follows a change to anti-affinity, which reaches beyond the node where it happened.
func (l *Ledger) reopenRepelled() {
	for k := range l.repelled.drain() {
		k.set(classOpen)
	}
}
