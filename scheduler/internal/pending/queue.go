// Package pending owns the scheduling queue of a partition: which ask goes next, and which asks need not be tried again yet.
//
// Asks wait in a tree that follows the queues. In a leaf, one user's asks of one equivalence class form a lane. Whatever
// holds up the first ask of a lane holds up the rest, so only the first is tried. If a limit refuses it, the lane goes on
// that limit's wait list. If it fits on no node, its class is closed. Only an Event makes either eligible again.
//
// Queues, users and applications are ranked in rank.go.
package pending

import (
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/order"
)

// Queue is the asks that wait in one partition.
type Queue struct {
	clock     *clock.Clock
	cluster   *capacity.Cluster
	partition *quota.Partition

	// top holds urgent, and then the root queue's line.
	top, urgent order.Line[*Lane]
	queues      ordered.Table[queueEntry]
	users       ordered.Table[userEntry]
	apps        ordered.Table[appEntry]
	asks        ordered.Table[askEntry]
	withPods    int

	classes
	// masterLimited holds the queues whose masters wait for a share that depends on what other queues use.
	masterLimited ordered.Set[*queueEntry]
}

// The entries below exist only while they have an ask in them.

type queueEntry struct {
	usage  *quota.QueueUsage
	parent *queueEntry
	// line holds the lines of its children, and then lanes, which holds those of its own users.
	line, lanes order.Line[*Lane]
	urgent      ordered.Set[*Lane]

	users      ordered.Set[*userEntry]
	aboveShare ordered.Set[*userEntry] // Those that have had their minimum share.

	waitList        waitList             // For its limits on resources.
	runningWaitList waitList             // For maxRunningApplications.
	userWaitLists   map[string]*waitList // For maxRunningApplicationsPerUser.
}

type userEntry struct {
	usage    *quota.UserUsage
	leaf     *queueEntry
	lanes    map[*Class]*Lane
	turn     float64
	waitList waitList
}

// Lane is one user's asks of one class in one leaf, in order.
type Lane struct {
	entry    order.Line[*Lane]
	apps     order.Line[*workload.Ask]
	user     *userEntry
	class    *Class
	waitList *waitList // The one that it is on by itself, if any.
}

type appEntry struct {
	app *workload.Application
	// asks holds the application's asks in each lane. They change their place together, however many they are.
	asks     map[*Lane]*order.Line[*workload.Ask]
	waitList waitList // For the limit on unbound pods.
	work     work     // The sum of its asks'.
}

type askEntry struct {
	line order.Line[*workload.Ask]
	app  *appEntry
	lane *Lane
	// isolated says that it found no node for a reason of its own, so it cannot stand for other asks.
	isolated bool
	hasPods  bool
	work     work
}

// New returns an empty queue.
func New(c *clock.Clock, cluster *capacity.Cluster, partition *quota.Partition) *Queue {
	q := &Queue{clock: c, cluster: cluster, partition: partition, classes: newClasses()}
	q.urgent.Join(&q.top, order.Rank{Tier: -1})
	return q
}

// Len counts the asks.
func (q *Queue) Len() int { return q.asks.Len() }

// Has reports whether an ask is in the queue.
func (q *Queue) Has(a *workload.Ask) bool { return q.asks.Get(&a.Slot) != nil }

// Partition returns the queue's partition.
func (q *Queue) Partition() *quota.Partition { return q.partition }

// HasPods reports whether any ask in the queue has its pods before their grants, because they are adopted or gated.
func (q *Queue) HasPods() bool { return q.withPods > 0 }

// HasApplication reports whether an application has an ask in the queue.
func (q *Queue) HasApplication(app *workload.Application) bool {
	return q.apps.Get(&app.Account().Slot) != nil
}

// HasUser reports whether a user has an ask in the queue.
func (q *Queue) HasUser(u *quota.UserUsage) bool { return q.users.Get(&u.Slot) != nil }

// Add puts an ask where it now belongs, and reports whether that is a new place.
func (q *Queue) Add(a *workload.Ask) (moved bool) {
	e := q.asks.Get(&a.Slot)
	return q.add(a, e != nil && e.isolated)
}

func (q *Queue) add(a *workload.Ask, isolated bool) (moved bool) {
	key := keyOf(a, isolated)
	if e := q.asks.Get(&a.Slot); e != nil && e.lane.class.key == key && e.line.Rank().Part == a.Arrival() {
		e.isolated = isolated
		return false
	}
	q.Remove(a)

	account := a.Application().Account()
	l, app := q.lane(q.user(account.User()), q.class(key, a.Request())), q.apps.Get(&account.Slot)
	if app == nil {
		app = q.apps.Add(&account.Slot)
		app.app, app.asks = a.Application(), map[*Lane]*order.Line[*workload.Ask]{}
	}
	if app.asks[l] == nil {
		app.asks[l] = &order.Line[*workload.Ask]{}
	}
	e := q.asks.Add(&a.Slot)
	e.line.Value, e.app, e.lane, e.isolated = a, app, l, isolated
	e.line.Join(app.asks[l], order.Rank{Part: a.Arrival()})
	q.rankApplication(app, l)
	if e.hasPods = a.Adopted() || a.Gated(); e.hasPods {
		q.withPods++
	}
	return true
}

func (q *Queue) queue(usage *quota.QueueUsage) *queueEntry {
	e := q.queues.Get(&usage.Slot)
	if e == nil {
		e = q.queues.Add(&usage.Slot)
		if e.usage = usage; usage.Parent() != nil {
			e.parent = q.queue(usage.Parent())
		}
		e.lanes.Join(&e.line, order.Rank{Tier: 2})
		q.rankQueue(e)
	}
	return e
}

func (q *Queue) user(usage *quota.UserUsage) *userEntry {
	u := q.users.Get(&usage.Slot)
	if u == nil {
		u = q.users.Add(&usage.Slot)
		u.usage, u.leaf, u.lanes = usage, q.queue(usage.Leaf()), map[*Class]*Lane{}
		u.leaf.users.Add(u)
		q.rankUser(u)
	}
	return u
}

func (q *Queue) lane(u *userEntry, k *Class) *Lane {
	if u.lanes[k] == nil {
		l := &Lane{user: u, class: k}
		l.entry.Value, u.lanes[k] = l, l
		k.lanes.Add(l)
		l.entry.Offer(k.offer())
		u.leaf.urgent.Include(l, k.key.urgent)
	}
	return u.lanes[k]
}

// Remove takes an ask out of the queue, and reports whether it was there.
func (q *Queue) Remove(a *workload.Ask) bool {
	e := q.asks.Get(&a.Slot)
	if e == nil {
		return false
	}
	app, l := e.app, e.lane
	e.line.Leave()
	e.setWork(work{})
	if e.hasPods {
		q.withPods--
	}
	q.asks.Remove(&a.Slot)
	for above := l.user.leaf; above != nil; above = above.parent {
		if kept := above.usage.KeptFor(); kept != "" && kept == a.ID() {
			above.retry()
		}
	}
	if app.asks[l].Len() > 0 {
		q.rankApplication(app, l)
		return true
	}
	app.asks[l].Leave()
	if l.apps.Len() > 0 {
		q.rankLane(l)
	} else {
		q.removeLane(l)
	}
	if delete(app.asks, l); len(app.asks) == 0 {
		q.apps.Remove(&app.app.Account().Slot)
	}
	return true
}

func (q *Queue) removeLane(l *Lane) {
	u := l.user
	l.entry.Leave()
	l.leaveWaitList()
	u.leaf.urgent.Remove(l)
	if l.class.lanes.Remove(l); l.class.lanes.Len() == 0 {
		q.removeClass(l.class)
	}
	if delete(u.lanes, l.class); len(u.lanes) > 0 {
		return
	}
	e := u.leaf
	e.users.Remove(u)
	e.aboveShare.Remove(u)
	q.users.Remove(&u.usage.Slot)
	// An empty queue's line holds only its own lanes.
	for e != nil && e.users.Len() == 0 && e.line.Len() == 1 {
		parent := e.parent
		e.line.Leave()
		q.masterLimited.Remove(e)
		q.queues.Remove(&e.usage.Slot)
		e = parent
	}
}

func (l *Lane) first() *workload.Ask { return l.apps.Head().Head().Value }

// Next returns the first ask that is worth trying, or nil.
func (q *Queue) Next() *workload.Ask {
	for {
		next := q.top.First(q.open)
		if next == nil {
			return nil
		}
		// A user's turn may be out of date, because it depends on what other users have.
		if !q.rankUser(next.Value.user) {
			return next.Value.first()
		}
	}
}

// Overtaken returns an ask that fits on no node, has no reservation yet, and is ahead of the one that Next returned. Otherwise it returns nil.
func (q *Queue) Overtaken(next *workload.Ask) *workload.Ask {
	if first := q.top.First(q.open.With(q.unreserved)).Value.first(); first != next {
		return first
	}
	return nil
}

// FirstUnreserved returns the first ask that fits on no node and has no reservation yet, or nil.
func (q *Queue) FirstUnreserved() *workload.Ask {
	if first := q.top.First(q.unreserved); first != nil {
		return first.Value.first()
	}
	return nil
}

// Audit reports a line whose order or summaries are wrong.
func (q *Queue) Audit() error { return q.top.Check() }
