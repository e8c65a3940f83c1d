package scheduler

import (
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/order"
)

// lane is one user's asks of one class in one leaf, in order. Whatever holds up the first holds
// up the rest, so only the first is ever looked at.
type lane struct {
	entry   order.Line[*lane]
	wants   order.Line[*ask]
	account *account
	class   *class
	gate    *gate // The one that it is parked behind.
}

// want is one application's asks in one lane. They move together, however many they are.
type want struct {
	asks order.Line[*ask]
	app  *application
	lane *lane
}

// gate remembers what a limit has shut out, to reopen it when the limit eases.
type gate struct {
	shut roster[*order.Line[*lane]]
}

func (g *gate) open() {
	for shut := range g.shut.drain() {
		shut.Reopen()
	}
}

// park shuts a lane out until a gate opens. If the cause holds for the lane's whole class within
// a scope, which may be nil, all those lanes are shut out in one step.
func (n *lane) park(g *gate, scope *order.Line[*lane]) {
	if scope != nil && n.class.numbered() {
		scope.Shut(n.class.bit)
		g.shut.add(scope)
		return
	}
	n.unpark()
	n.entry.Shut(order.All)
	g.shut.add(&n.entry)
	n.gate = g
}

func (n *lane) unpark() {
	if n.gate != nil {
		n.gate.shut.remove(&n.entry)
		n.entry.Reopen()
		n.gate = nil
	}
}

func (n *lane) head() *ask { return n.wants.Head().Head().Value }

// rank gives a lane the place of its first ask.
func (n *lane) rank() {
	rank, leaf := n.wants.Head().Rank(), n.account.leaf
	if n.class.key.urgent {
		rank.Tier = int8(oneIf(n.head().Role != v1alpha1.RoleCleanup))
		rank.Priority, rank.Share = 0, 0
		n.entry.Join(&leaf.pool.urgent, rank)
		return
	}
	rank.Turn = n.account.turn
	n.entry.Join(&leaf.lanes, rank)
}

func (w *want) rank() {
	app := w.app
	rank := order.Rank{
		Priority: -int64(app.priority()),
		Age:      app.Submitted.UnixMicro(),
		Name:     app.key,
		Part:     w.asks.Head().Rank().Part,
	}
	if leaf := app.leaf(); leaf.policy().Ordering == v1alpha1.OrderingFair {
		rank.Share = app.used.DominantShare(leaf.pool.capacity)
	}
	w.asks.Join(&w.lane.wants, rank)
	w.lane.rank()
}

func (app *application) rank() {
	for _, w := range app.wants {
		w.rank()
	}
}

// file puts an ask where it belongs in line, or takes it out.
func (l *Ledger) file(a *ask) {
	g := a.gang
	if a.demand.ready == 0 || g != nil && g.gathering && g.lead != a {
		l.unfile(a)
		// Holds outlast the moment in which a pod made for autoscalers has yet to be seen.
		if a.demand.pending == 0 || a.hindrance() != podUnseen {
			l.trimBookings(a, 0)
		}
		return
	}
	key := a.classKey()
	if a.want == nil || a.want.lane.class.key != key || a.entry.Rank().Part != a.key {
		l.unfile(a)
		l.joinLane(a, key)
		a.promoted = true
	}
	l.trimBookings(a, a.demand.ready)
	if a.promoted {
		a.promoted = false
		l.arrived(a)
	}
}

func (l *Ledger) joinLane(a *ask, key classKey) {
	app, u := a.app, a.app.account
	leaf, p := u.leaf, u.leaf.pool
	k := p.class(key, a.request)
	n := u.lanes[k]
	if n == nil {
		n = &lane{account: u, class: k}
		n.entry.Value, u.lanes[k] = n, n
		k.lanes.add(n)
		n.entry.Offer(k.offer())
		leaf.urgent.set(n, key.urgent)
		p.waiting.add(leaf)
	}
	w := app.wants[n]
	if w == nil {
		if app.wants == nil {
			app.wants = map[*lane]*want{}
		}
		w = &want{app: app, lane: n}
		app.wants[n] = w
	}
	a.want, a.entry = w, &order.Line[*ask]{Value: a}
	a.entry.Join(&w.asks, order.Rank{Part: a.key})
	w.rank()
	p.adopted += oneIf(a.Adopted)
}

// arrived lets an ask that is new in line be weighed against all that was decided without it.
func (l *Ledger) arrived(a *ask) {
	leaf := a.app.leaf()
	for s := leaf; s != nil; s = s.parent {
		s.reopen()
	}
	// A lane that is parked for its first ask's sake may have a new one.
	a.want.lane.unpark()
	for b := range a.bookings.all() {
		leaf.pool.due.add(b)
	}
	l.breakHolds(a)
	leaf.pool.stirred = true
}

func (l *Ledger) unfile(a *ask) {
	w := a.want
	if w == nil {
		return
	}
	n := w.lane
	leaf, p := n.account.leaf, n.account.leaf.pool
	a.entry.Leave()
	a.want, a.entry = nil, nil
	p.adopted -= oneIf(a.Adopted)
	p.stirred = true
	for s := leaf; s != nil; s = s.parent {
		if s.reserver == a {
			s.reopen()
		}
	}
	if w.asks.Len() > 0 {
		w.rank()
		return
	}
	w.asks.Leave()
	delete(w.app.wants, n)
	if n.wants.Len() > 0 {
		n.rank()
		return
	}
	n.entry.Leave()
	n.unpark()
	delete(n.account.lanes, n.class)
	leaf.urgent.remove(n)
	p.waiting.set(leaf, leaf.lanes.Len()+leaf.urgent.len() > 0)
	if n.class.lanes.remove(n); n.class.lanes.len() == 0 {
		l.repelled.remove(n.class)
		p.retire(n.class)
	}
}

// eachLane yields a leaf's lanes in order. Nothing may be filed or granted meanwhile.
func (s *share) eachLane(yield func(*lane) bool) {
	for n := range s.urgent.all() {
		if !yield(n) {
			return
		}
	}
	for entry := range s.lanes.Members() {
		if !yield(entry.Value) {
			return
		}
	}
}

// eachAsk is eachLane for the asks of a lane.
func (n *lane) eachAsk(yield func(*ask) bool) {
	for w := range n.wants.Members() {
		for entry := range w.Members() {
			if !yield(entry.Value) {
				return
			}
		}
	}
}
