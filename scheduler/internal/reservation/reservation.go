// Package reservation owns the reservations of a partition. A reservation is made for one unit that fits on no node yet.
// It is a hold on a node for each container, the same quota in the unit's queues, and any victims that are to make way.
//
// A hold is charged to its node at once, so granting in order, preemption and the extender all keep out of it. One against
// starvation promises an amount by a time: it moves whenever other nodes would do better, and is lent to work that will be gone by then.
package reservation

import (
	"iter"
	"slices"
	"time"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/internal/pending"
	"github.com/bobbin-dev/bobbin/scheduler/internal/placement"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Reason is why a reservation is made.
type Reason uint8

const (
	// Starvation reserves resources as they come free, and preempts nobody.
	Starvation Reason = iota
	// Guarantee takes resources back from other queues, for one that is below its guarantee.
	Guarantee
	// FairShare takes them from queues that have borrowed more, for their guarantee, than the unit's would.
	FairShare
	// Priority takes them from applications of lower priority in the same leaf.
	Priority
	// UserShare takes them from users of the same leaf who have more than their share.
	UserShare
	// Consolidation moves restartable containers to other nodes. The replacement of each gets such a reservation too.
	Consolidation
)

// AcrossQueues reports whether the victims are in other queues.
func (r Reason) AcrossQueues() bool { return r == Guarantee || r == FairShare }

// Reservation is resources that are promised to one unit.
type Reservation struct {
	ask    *workload.Ask
	app    *workload.Application
	reason Reason
	class  pending.Key
	count  int32
	// dependent says that other pods, or its claims, may keep it off its nodes when they have room.
	dependent bool

	holds    []capacity.Charge
	holders  []*workload.Ask        // Whom each hold is for.
	totals   []capacity.Charge      // The sum of its holds on each node.
	position map[*capacity.Node]int // In totals.
	amount   quota.Amount
	taints   node.TaintKey                    // Those of its first node, when it was made.
	victims  ordered.Set[*workload.Container] // Until they have stopped.
	timer    clock.Timer
	// at is when the unit is expected to start, or zero if that is not known.
	at time.Time
	promise
}

// Ask returns the lead of the reservation's unit.
func (r *Reservation) Ask() *workload.Ask { return r.ask }

// Reason returns why the reservation was made.
func (r *Reservation) Reason() Reason { return r.reason }

// At returns when the reservation's unit is expected to start, or zero.
func (r *Reservation) At() time.Time { return r.at }

// Count returns the number of containers that the reservation is for.
func (r *Reservation) Count() int32 { return r.count }

// Holds returns the holds of a reservation, which may be nil. The caller must not change them.
func (r *Reservation) Holds() []capacity.Charge {
	if r == nil {
		return nil
	}
	return r.holds
}

func (r *Reservation) heldOn(n *capacity.Node) resource.Vector { return r.totals[r.position[n]].Size }

// Set is the reservations of one partition.
type Set struct {
	clock     *clock.Clock
	cluster   *capacity.Cluster
	quotas    *quota.Manager
	workloads *workload.Store
	pending   *pending.Queue
	placer    *placement.Placer
	// noticeEnded is called when a preemption must be looked at again, because its victims' notice may be up.
	noticeEnded func()

	starving, preempting ordered.Set[*Reservation]
	dependent            ordered.Set[*Reservation]
	due                  ordered.Set[*Reservation] // May be ready to be granted.
	byAsk                ordered.Index[*workload.Ask, *Reservation]
	byApp                ordered.Index[*workload.Application, *Reservation]
	byNode               ordered.Index[*capacity.Node, *Reservation]
	byVictim             map[*workload.Container]*Reservation
	destinations         ordered.Index[*workload.Application, *destination]
	moving               ordered.Set[*destination]

	waiters map[*workload.Ask]*waiter
	spared  map[facts.AskID]time.Time
	stale   ordered.Set[*Reservation] // Those against starvation whose time or nodes may be out of date.
	budget  clock.Budget
}

// Inputs is what a set reads and charges.
type Inputs struct {
	Clock     *clock.Clock
	Cluster   *capacity.Cluster
	Quotas    *quota.Manager
	Workloads *workload.Store
	Pending   *pending.Queue
	Placer    *placement.Placer
}

// NewSet returns an empty set.
func NewSet(in Inputs, noticeEnded func()) *Set {
	return &Set{
		clock: in.Clock, cluster: in.Cluster, quotas: in.Quotas, workloads: in.Workloads, pending: in.Pending, placer: in.Placer, noticeEnded: noticeEnded,
		byVictim: map[*workload.Container]*Reservation{}, waiters: map[*workload.Ask]*waiter{},
	}
}

// Oldest returns an ask's first reservation, or nil.
func (s *Set) Oldest(a *workload.Ask) *Reservation { return s.byAsk.Get(a).Oldest() }

// Newest returns an ask's last reservation, or nil.
func (s *Set) Newest(a *workload.Ask) *Reservation { return s.byAsk.Get(a).Newest() }

// Reserved reports whether any reservation has a hold on a node.
func (s *Set) Reserved(n *capacity.Node) bool { return s.byNode.Get(n).Len() > 0 }

// ListNodes adds the nodes that are held for an application to a report's list.
func (s *Set) ListNodes(app *workload.Application, list *[]string) {
	for r := range s.byApp.Get(app).All() {
		if slices.ContainsFunc(r.holds, func(hold capacity.Charge) bool { return !reports.ListNode(list, hold.Node.Name()) }) {
			return
		}
	}
}

// Request returns the quota that a unit wants, with its ask's oldest reservation counted as its own.
func (s *Set) Request(unit *workload.Unit) quota.Request {
	request := unit.Request()
	if own := s.Oldest(unit.Lead); own != nil {
		request.Own, request.HasReservation = own.amount, true
	}
	return request
}

// Check returns the first limit that a unit would pass.
func (s *Set) Check(unit *workload.Unit) quota.Violation {
	request := s.Request(unit)
	return unit.Check(&request)
}

func (s *Set) add(unit *workload.Unit, reason Reason, assignments []placement.Assignment) *Reservation {
	a := unit.Lead
	r := &Reservation{ask: a, app: a.Application(), reason: reason, class: s.pending.KeyOf(a), count: unit.Count, amount: unit.Amount}
	if s.setHolds(r, assignments); len(r.holds) > 0 {
		r.taints = r.holds[0].Node.Taints()
	}
	r.dependent = s.placer.DependsOnPods(unit)
	s.dependent.Include(r, r.dependent)
	s.byAsk.Add(a, r)
	s.byApp.Add(r.app, r)
	s.quotas.Charge(r.app.Account(), r.taints, quota.Usage{Reserved: r.amount})
	return r
}

// holdsAll reports whether a reservation's holds are those of some assignments, in their order.
func (r *Reservation) holdsAll(assignments []placement.Assignment) bool {
	for i := range min(len(assignments), len(r.holds)) {
		if a, held := &assignments[i], &r.holds[i]; a.Ask != r.holders[i] || a.Node != held.Node || !sameHold(a.Hold(), *held) {
			return false
		}
	}
	return len(assignments) == len(r.holds)
}

func sameHold(a, b capacity.Charge) bool {
	return a.Size.Equal(b.Size) && a.Footprint.Equal(b.Footprint)
}

// setHolds replaces a reservation's holds. Those that stay as they are wake nobody.
func (s *Set) setHolds(r *Reservation, assignments []placement.Assignment) {
	if r.holdsAll(assignments) {
		return
	}
	before := make(map[*capacity.Node][]capacity.Charge, len(r.holds))
	for _, hold := range r.holds {
		before[hold.Node] = append(before[hold.Node], hold)
	}
	old := r.holds
	r.holds, r.holders = make([]capacity.Charge, len(assignments)), make([]*workload.Ask, len(assignments))
	for i, assignment := range assignments {
		n, hold := assignment.Node, assignment.Hold()
		if same := before[n]; len(same) > 0 && sameHold(same[0], hold) {
			hold, before[n] = same[0], same[1:]
		} else {
			s.cluster.Replace(&capacity.Charge{}, &hold)
		}
		r.holds[i], r.holders[i] = hold, assignment.Ask
	}
	for _, hold := range old {
		if left := before[hold.Node]; len(left) > 0 {
			before[hold.Node] = left[1:]
			s.byNode.Remove(hold.Node, r)
			s.cluster.Replace(&left[0], &capacity.Charge{})
		}
	}
	r.totals, r.position = nil, make(map[*capacity.Node]int, len(r.holds))
	for _, hold := range r.holds {
		if i, listed := r.position[hold.Node]; listed {
			r.totals[i].Size = r.totals[i].Size.Add(hold.Size)
		} else {
			r.position[hold.Node], r.totals = len(r.totals), append(r.totals, hold)
			s.byNode.Add(hold.Node, r)
		}
	}
}

// Cancel ends a reservation, which may be nil, and reprieves its victims.
func (s *Set) Cancel(r *Reservation) {
	if r == nil {
		return
	}
	s.starving.Remove(r)
	s.stale.Remove(r)
	s.setHolds(r, nil)
	for c := range r.victims.Drain() {
		if delete(s.byVictim, c); !c.Ended() {
			s.dropDestination(s.destinationOf(c))
		}
		c.Reprieve()
	}
	s.clock.Stop(&r.timer)
	s.byAsk.Remove(r.ask, r)
	s.byApp.Remove(r.app, r)
	s.quotas.Charge(r.app.Account(), r.taints, quota.Usage{}.Sub(quota.Usage{Reserved: r.amount}))
	s.due.Remove(r)
	s.dependent.Remove(r)
	s.preempting.Remove(r)
	if r.reason == Starvation {
		s.pending.SetReserved(r.class, false)
		r.ask.ReportChanged()
	}
}

// Trim cancels an ask's reservations for other containers than it now wants, and the newest beyond a count.
func (s *Set) Trim(a *workload.Ask, most int32) {
	own := s.byAsk.Get(a)
	for r := range own.Backward() {
		if own.Len() <= int(most) && r.class.SameContainers(a) {
			return
		}
		s.Cancel(r)
	}
}

// NodeChanged cancels the reservations that a node no longer suits.
func (s *Set) NodeChanged(n *capacity.Node) {
	for r := range s.byNode.Get(n).All() {
		for i, hold := range r.holds {
			if hold.Node == n && !n.FitsEmpty(r.holders[i].Request()) {
				s.Cancel(r)
				break
			}
		}
	}
}

// NodeFreed makes the reservations on a node due, and has those against starvation planned again.
func (s *Set) NodeFreed(n *capacity.Node) {
	s.markDue(s.byNode.Get(n))
	s.Outdate()
}

// QuotaFreed makes the reservations due that a limit has held up.
func (s *Set) QuotaFreed() {
	for r := range s.starving.All() {
		if r.overLimit {
			s.due.Add(r)
		}
	}
}

// AnyDependent reports whether a reservation may wait for something else than room on its own nodes.
func (s *Set) AnyDependent() bool { return s.dependent.Len() > 0 }

// RecheckDependent makes those reservations due.
func (s *Set) RecheckDependent() { s.markDue(&s.dependent) }

// AskArrived makes an ask's reservations due, and cancels those against starvation that it has a plainly better claim than.
func (s *Set) AskArrived(a *workload.Ask) {
	s.markDue(s.byAsk.Get(a))
	for r := range s.starving.All() {
		if s.outranks(a, r) && (s.competes(a, r) || r.suits(a) && s.cluster.Best(a.Request(), nil) == nil) {
			s.Cancel(r) // Its ask reserves again when it is next overtaken.
		} else if a.Application().Delegates() && slices.Contains(r.masters, a.Application().ID()) {
			s.stale.Add(r)
		}
	}
}

func (s *Set) markDue(reservations *ordered.Set[*Reservation]) {
	for r := range reservations.All() {
		s.due.Add(r)
	}
}

// Due takes out and yields the reservations whose resources may have come free.
func (s *Set) Due() iter.Seq[*Reservation] { return s.due.Drain() }

// Place returns the nodes for a reservation's single container if it can start there now. It reports false if it never can.
func (s *Set) Place(r *Reservation) (assignments []placement.Assignment, viable bool) {
	a, n := r.ask, r.holds[0].Node
	// The room on a node goes to its reservations in the order in which they were made.
	room := n.Free()
	for later := range s.byNode.Get(n).Backward() {
		if room = room.Add(later.heldOn(n)); later == r {
			break
		}
	}
	if !a.Request().Size.FitsIn(room) {
		return nil, true
	}
	filter := s.placer.Filter(a)
	var tx capacity.Txn
	defer tx.Rollback()
	tx.Remove(r.holds...)
	for index := range a.Candidates {
		if f := filter.ForIndex(index); f.Fits(n, room) {
			return []placement.Assignment{f.On(n)}, true
		} else if f.Suits(n) && n.Check(f.Request(), room).Curable() {
			return nil, true
		}
	}
	return nil, false
}

// Audit adds the reserved quota to an audit, and returns the holds.
func (s *Set) Audit(sums *quota.Audit) (holds []capacity.Charge) {
	for _, list := range []*ordered.Set[*Reservation]{&s.starving, &s.preempting} {
		for r := range list.All() {
			sums.Charge(r.app.Account(), r.taints, quota.Usage{Reserved: r.amount})
			holds = append(holds, r.holds...)
		}
	}
	for d := range s.moving.All() {
		sums.Charge(d.app.Account(), d.taints, d.usage)
		holds = append(holds, d.hold)
	}
	return holds
}
