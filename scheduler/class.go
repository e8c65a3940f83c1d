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
	// out. Its lanes are then marked one by one, with the loose class for its state.
	bit      order.Classes
	closedIn uint64 // The pool's epoch when it last found no node.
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

var looseOpen, looseStarved, looseBlocked = order.Class(0), order.Class(1), order.Class(2)

// classes is a pool's classes.
type classes struct {
	byKey         map[classKey]*class
	closed        roster[*class]
	unheld        roster[*class] // Blocked without a hold, which freed room may make possible.
	open, starved order.Classes
	spareBits     []order.Classes
}

func newClasses() classes {
	c := classes{byKey: map[classKey]*class{}, open: looseOpen, starved: looseStarved}
	for number := order.ClassCount - 1; number > 2; number-- {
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

// retire forgets a class that has no lane. Queues may still have its bit shut, but an ask of
// the next class to take it reopens its queues as it arrives.
func (p *pool) retire(k *class) {
	k.set(classBlocked)
	p.closed.remove(k)
	p.unheld.remove(k)
	delete(p.byKey, k.key)
	if k.numbered() {
		p.spareBits = append(p.spareBits, k.bit)
	}
}

func (k *class) numbered() bool { return !k.bit.Empty() }

// offer returns the classes that the lanes of this one have in line.
func (k *class) offer() order.Classes {
	switch {
	case k.numbered():
		return k.bit
	case k.state == classBlocked:
		return looseBlocked
	case k.state == classStarved:
		return looseStarved
	}
	return looseOpen
}

func (k *class) set(state classState) {
	p := k.pool
	k.state = state
	p.closed.set(k, state != classOpen)
	p.unheld.set(k, state == classBlocked && p.holders[k.key] == nil)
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
	k.pool.stirred, k.closedIn = true, k.pool.epoch
	if k.pool.holders[k.key] != nil {
		k.set(classBlocked)
	} else {
		k.set(classStarved)
	}
}
