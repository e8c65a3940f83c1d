package pending

import (
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/order"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Key names an equivalence class. It has all that decides whether nodes and queues take an ask's unit, apart from whose it is.
type Key struct {
	signature string
	members   int32 // Of a gang.
	mixed     bool  // A gang of several kinds of container.
	route     plans.Route
	starts    bool // It would start its application.
	urgent    bool
	// For a master, workers is what it must leave room for.
	master, adopted bool
	workers         string

	// Either of these keeps the class to one ask or one application.
	ask *workload.Ask
	app *workload.Application
}

func keyOf(a *workload.Ask, isolated bool) Key {
	app := a.Application()
	key := Key{signature: a.Signature(), route: a.Route(), starts: !app.Started()}
	if g := a.Gang(); g.Incomplete() {
		unit := a.Unit()
		key.members, key.mixed, key.urgent = unit.Count, unit.Mixed(), g.GoesFirst()
	}
	switch a.Role() {
	case v1alpha1.RoleMaster:
		key.master, key.adopted, key.workers = true, a.Adopted(), app.Account().Workers().Key()
	case v1alpha1.RoleCleanup:
		key.urgent, key.starts = true, false
	}
	if isolated || key.urgent || key.mixed || a.PodsDiffer() || a.MayHavePeers() || !a.BackingOffUntil().IsZero() {
		key.ask = a
	}
	if app.HitUnboundLimit() && key.route == plans.Delegated {
		key.app = app
	}
	return key
}

// Urgent reports whether the class goes ahead of all queues. Clean-ups do, and the rest of a gang that has begun to start.
func (k Key) Urgent() bool { return k.urgent }

// SameContainers reports whether an ask's unit has the same number and kind of containers as those of the class.
func (k Key) SameContainers(a *workload.Ask) bool {
	now := keyOf(a, false)
	return now.signature == k.signature && now.members == k.members
}

// Class is the asks that fit, or fail to fit, on the nodes together. When one finds no node
// the class is closed, and it is opened again by a node that one of them would fit on.
type Class struct {
	key     Key
	request node.Request // Without its rules, which only the placer judges.
	lanes   ordered.Set[*Lane]
	state   classState

	// bit lets the lines find or hide all of the class's lanes in one step. There are only so many bits, and a class of
	// one ask or one application gets none. The lanes of a class without one are each given the shared bit of its state.
	bit      order.Classes
	closedIn uint64 // The epoch in which it last found no node.
	// reserveAfter puts off the next search for nodes to reserve, after one that failed.
	reserveAfter time.Time

	// watchers and why are set while it is closed by its rules.
	watchers []*watcher
	why      string
}

// watcher opens a class when a pod that a selector selects comes or goes.
type watcher struct {
	class    *Class
	selector *node.PodSelector
}

// Obstacles says what, apart from a node that gains room, may let a unit be placed that found no node.
type Obstacles struct {
	// Constrained says that ConstraintsChanged may, and Selectors that a PodMoved which one of them selects may.
	Constrained bool
	Selectors   []*node.PodSelector
	// Why says how far a gang got, if its rules may be in the way.
	Why string
}

type classState uint8

const (
	open classState = iota
	// unreserved classes are closed, and get a reservation before anything behind them is granted.
	unreserved
	// closed classes have their reservation, or can get none.
	closed
	classStates
)

// sharedBit returns the bit of the lanes whose class has none.
func sharedBit(state classState) order.Classes { return order.Class(int(state)) }

// classes is the equivalence classes of a partition.
type classes struct {
	byKey            map[Key]*Class
	open, unreserved order.Classes // The bits of the classes in those states.
	spareBits        []order.Classes

	notOpen      ordered.Set[*Class]
	reserved     sets.Set[Key]
	unreservable ordered.Set[*Class] // Closed without a reservation, which a freed node may make possible.
	constrained  ordered.Set[*Class] // Closed, perhaps by other pods, by their claims or by where they have failed.
	watchers     node.LabelIndex[*watcher]

	freed        ordered.Set[*capacity.Node] // Have gained room since the last call of Reopen.
	unclaimed    []*capacity.Node            // Gained room before it, which closed classes may still be able to use.
	epoch        uint64                      // Counts the calls of Reopen that found freed nodes.
	mastersFreed bool
}

func newClasses() classes {
	c := classes{byKey: map[Key]*Class{}, reserved: sets.New[Key](), open: sharedBit(open), unreserved: sharedBit(unreserved)}
	for number := order.ClassCount - 1; number >= int(classStates); number-- {
		c.spareBits = append(c.spareBits, order.Class(number))
	}
	return c
}

func (c *classes) class(key Key, request node.Request) *Class {
	k := c.byKey[key]
	if k == nil {
		k = &Class{key: key, request: request}
		k.request.IgnoreRules = true
		if last := len(c.spareBits) - 1; last >= 0 && key.ask == nil && key.app == nil {
			k.bit, c.spareBits = c.spareBits[last], c.spareBits[:last]
		}
		c.byKey[key] = k
		c.setState(k, open)
	}
	return k
}

func (c *classes) removeClass(k *Class) {
	c.open, c.unreserved = c.open.Without(k.bit), c.unreserved.Without(k.bit)
	c.notOpen.Remove(k)
	c.unreservable.Remove(k)
	c.constrained.Remove(k)
	c.stopWatching(k)
	delete(c.byKey, k.key)
	if k.numbered() {
		c.spareBits = append(c.spareBits, k.bit)
	}
}

func (c *classes) stopWatching(k *Class) {
	for _, w := range k.watchers {
		c.watchers.Remove(w)
	}
	k.watchers = nil
}

func (k *Class) numbered() bool { return !k.bit.Empty() }

// offer returns the bit by which the class's lanes are found.
func (k *Class) offer() order.Classes {
	if k.numbered() {
		return k.bit
	}
	return sharedBit(k.state)
}

func (c *classes) setState(k *Class, state classState) {
	if k.state = state; state == open {
		c.stopWatching(k)
	}
	c.notOpen.Include(k, state != open)
	c.unreservable.Include(k, state == closed && !c.reserved.Has(k.key))
	c.open, c.unreserved = c.open.Without(k.bit), c.unreserved.Without(k.bit)
	switch {
	case !k.numbered():
		for l := range k.lanes.All() {
			l.entry.Offer(k.offer())
		}
	case state == open:
		c.open = c.open.With(k.bit)
	case state == unreserved:
		c.unreserved = c.unreserved.With(k.bit)
	}
}

// KeyOf returns the class of an ask that is in the queue.
func (q *Queue) KeyOf(a *workload.Ask) Key { return q.asks.Get(&a.Slot).lane.class.key }

// ClassOf returns the class of an ask that is in the queue. It lasts while it has any ask.
func (q *Queue) ClassOf(a *workload.Ask) *Class { return q.asks.Get(&a.Slot).lane.class }

// Isolated reports whether an ask has found no node for a reason of its own.
func (q *Queue) Isolated(a *workload.Ask) bool {
	return q.asks.Get(&a.Slot) != nil && q.asks.Get(&a.Slot).isolated
}

// Eligible reports whether an ask is in the queue, and not known to fit on no node.
func (q *Queue) Eligible(a *workload.Ask) bool {
	return q.asks.Get(&a.Slot) != nil && q.asks.Get(&a.Slot).lane.class.state == open
}

// Constraints yields the constraints of each class, in no order.
func (q *Queue) Constraints(yield func(*node.Constraints) bool) {
	for _, k := range q.byKey {
		if !yield(k.request.Constraints) {
			return
		}
	}
}

// AnyFits reports whether some room may be enough for a waiting unit. It says yes if there are many classes.
func (q *Queue) AnyFits(room resource.Vector) bool {
	const maxCompared = 64
	if len(q.byKey) > maxCompared {
		return true
	}
	for _, k := range q.byKey {
		if new(k.lanes.Oldest().first().Unit()).FitsIn(room) {
			return true
		}
	}
	return false
}

// Isolate gives an ask a class of its own, or returns it to the shared one, and reports whether it has moved.
func (q *Queue) Isolate(a *workload.Ask, isolated bool) (moved bool) { return q.add(a, isolated) }

// MarkUnschedulable closes the class of an ask that found no node.
func (q *Queue) MarkUnschedulable(a *workload.Ask, obstacles Obstacles) {
	k := q.asks.Get(&a.Slot).lane.class
	if k.closedIn = q.epoch; q.reserved.Has(k.key) {
		q.setState(k, closed)
	} else {
		q.setState(k, unreserved)
	}
	if k.why = obstacles.Why; obstacles.Constrained {
		q.constrained.Add(k)
	}
	for _, selector := range obstacles.Selectors {
		k.watchers = append(k.watchers, &watcher{k, selector})
		q.watchers.Add(k.watchers[len(k.watchers)-1], selector.Covers())
	}
}

// Why returns the Why of the obstacles that an ask's class last met, or "".
func (q *Queue) Why(a *workload.Ask) string {
	if !q.Has(a) {
		return ""
	}
	return q.ClassOf(a).why
}

// AllowOvertaking lets other asks pass one that Overtaken returned. It reports whether a search for nodes to reserve is due.
func (q *Queue) AllowOvertaking(a *workload.Ask) (mayReserve bool) {
	k := q.asks.Get(&a.Slot).lane.class
	q.setState(k, closed)
	return q.clock.Due(k.reserveAfter)
}

// DelayReserving puts off the next search for nodes to reserve for a class by a second.
func (q *Queue) DelayReserving(key Key) {
	if k := q.byKey[key]; k != nil {
		k.reserveAfter = q.clock.Now().Add(time.Second)
	}
}

// SetReserved records whether a class has a reservation against starvation.
func (q *Queue) SetReserved(key Key, reserved bool) {
	k := q.byKey[key]
	if reserved {
		q.reserved.Insert(key)
		q.unreservable.Remove(k)
	} else if q.reserved.Delete(key); k != nil && k.state == closed {
		q.setState(k, unreserved)
	}
}
