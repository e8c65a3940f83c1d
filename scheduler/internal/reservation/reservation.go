// Package reservation owns the reservations of a partition. A reservation is made for one unit that fits on no node yet.
// It is a hold on a node for each container, the same quota in the unit's queues, and any victims that are to make way.
//
// A hold is charged to its node at once, so others can use only what the unit will not need.
package reservation

import (
	"iter"
	"slices"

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
	// Priority takes them from applications of lower priority in the same leaf.
	Priority
	// UserShare takes them from users of the same leaf who have more than their share.
	UserShare
)

// Reservation is resources that are promised to one unit.
type Reservation struct {
	ask    *workload.Ask
	app    *workload.Application
	reason Reason
	class  pending.Key
	count  int32
	// dependent says that other pods, or its claims, may keep it off its nodes when they have room.
	dependent bool

	holds   []capacity.Charge
	holders []*workload.Ask // Whom each hold is for.
	amount  quota.Amount
	taints  node.TaintKey                    // Those of its first node, when it was made.
	victims ordered.Set[*workload.Container] // Until they have stopped.
	timer   clock.Timer
}

// Ask returns the lead of the reservation's unit.
func (r *Reservation) Ask() *workload.Ask { return r.ask }

// Reason returns why the reservation was made.
func (r *Reservation) Reason() Reason { return r.reason }

// Count returns the number of containers that the reservation is for.
func (r *Reservation) Count() int32 { return r.count }

// Holds returns the holds of a reservation, which may be nil. The caller must not change them.
func (r *Reservation) Holds() []capacity.Charge {
	if r == nil {
		return nil
	}
	return r.holds
}

func (r *Reservation) heldOn(n *capacity.Node) (size resource.Vector) {
	for _, hold := range r.holds {
		if hold.Node == n {
			size = size.Add(hold.Size)
		}
	}
	return size
}

// Set is the reservations of one partition.
type Set struct {
	clock   *clock.Clock
	cluster *capacity.Cluster
	quotas  *quota.Manager
	pending *pending.Queue
	placer  *placement.Placer
	// noticeEnded is called when a preemption must be looked at again, because its victims' notice may be up.
	noticeEnded func()

	starving, preempting ordered.Set[*Reservation]
	dependent            ordered.Set[*Reservation]
	due                  ordered.Set[*Reservation] // May be ready to be granted.
	byAsk                ordered.Index[*workload.Ask, *Reservation]
	byApp                ordered.Index[*workload.Application, *Reservation]
	byNode               ordered.Index[*capacity.Node, *Reservation]
	byVictim             map[*workload.Container]*Reservation
	expired              map[*workload.Ask]expiries
}

// NewSet returns an empty set.
func NewSet(c *clock.Clock, cluster *capacity.Cluster, quotas *quota.Manager, waiting *pending.Queue, placer *placement.Placer, noticeEnded func()) *Set {
	return &Set{
		clock: c, cluster: cluster, quotas: quotas, pending: waiting, placer: placer, noticeEnded: noticeEnded,
		byVictim: map[*workload.Container]*Reservation{}, expired: map[*workload.Ask]expiries{},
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
	for i, assignment := range assignments {
		r.holds, r.holders = append(r.holds, assignment.Hold()), append(r.holders, assignment.Ask)
		s.cluster.Replace(&capacity.Charge{}, &r.holds[i])
		s.byNode.Add(assignment.Node, r)
		r.taints = r.holds[0].Node.Taints()
	}
	r.dependent = s.placer.DependsOnPods(unit)
	s.dependent.Include(r, r.dependent)
	s.byAsk.Add(a, r)
	s.byApp.Add(r.app, r)
	s.quotas.Charge(r.app.Account(), r.taints, quota.Usage{Reserved: r.amount})
	return r
}

// Cancel ends a reservation, which may be nil, and reprieves its victims.
func (s *Set) Cancel(r *Reservation) {
	if r == nil {
		return
	}
	for i := range r.holds {
		s.byNode.Remove(r.holds[i].Node, r)
		s.cluster.Replace(&r.holds[i], &capacity.Charge{})
	}
	for c := range r.victims.Drain() {
		delete(s.byVictim, c)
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
		s.starving.Remove(r)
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

// NodeFreed makes the reservations on a node due.
func (s *Set) NodeFreed(n *capacity.Node) { s.markDue(s.byNode.Get(n)) }

// AnyDependent reports whether a reservation may wait for something else than room on its own nodes.
func (s *Set) AnyDependent() bool { return s.dependent.Len() > 0 }

// RecheckDependent makes those reservations due.
func (s *Set) RecheckDependent() { s.markDue(&s.dependent) }

// AskArrived makes an ask's reservations due, and cancels those against starvation that it has a plainly better claim than.
func (s *Set) AskArrived(a *workload.Ask) {
	s.markDue(s.byAsk.Get(a))
	for r := range s.starving.All() {
		if outranks(a, r) && s.obstructs(r, a) {
			s.Cancel(r) // Its ask reserves again when it is next overtaken.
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
	return holds
}
