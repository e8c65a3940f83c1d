package reservation

import (
	"iter"
	"slices"
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/internal/placement"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

const (
	// maxStarving is how many units of one partition may have a reservation against starvation at once.
	maxStarving = 64
	// Units that compete for the same nodes have reservations together only while those take at most one in smallShare of the partition.
	smallShare = 10
	// maxRemade is how many reservations one waiter gets in an instant.
	maxRemade = 16
	// leastEffort is how many nodes and containers a plan looks at when the budget is spent.
	leastEffort = 256
	// quotaOnlyFor is how long a reservation without nodes waits for an autoscaler, at first.
	quotaOnlyFor = 10 * time.Minute
	// A waiter whose reservation has had to yield gets none for firstPause, and twice as long each time up to eight hours.
	firstPause, maxDoublings = 15 * time.Second, 11
)

// promise is what only a reservation against starvation has.
type promise struct {
	// shown is at as messages give it. It follows only when at has moved by much.
	shown     time.Time
	masters   []facts.AppID // Those that it waits for.
	overLimit bool
}

// waiter is what is remembered of an ask, from the first time that anything is kept for it until its next grant.
type waiter struct {
	since     time.Time
	yielded   int
	notBefore time.Time
	// made counts the reservations that it was given at madeAt.
	made   int
	madeAt time.Time
}

func (s *Set) waiter(a *workload.Ask) *waiter {
	if s.waiters[a] == nil {
		s.waiters[a] = &waiter{since: s.clock.Now()}
	}
	return s.waiters[a]
}

// Forget is called when an ask has been granted a unit, or leaves its queue.
func (s *Set) Forget(a *workload.Ask) { delete(s.waiters, a) }

// MakeWayFor reports whether a unit may have a reservation against starvation. It cancels those that the unit competes with, if it outranks them all.
func (s *Set) MakeWayFor(unit *workload.Unit) bool {
	a, held := unit.Lead, unit.Amount.All
	if w := s.waiters[a]; s.Oldest(a) != nil || s.starving.Len() >= maxStarving || w != nil && !s.clock.Due(w.notBefore) {
		return false
	}
	var rivals []*Reservation
	for r := range s.starving.All() {
		if s.competes(a, r) {
			rivals, held = append(rivals, r), held.Add(r.amount.All)
		}
	}
	if held.Times(smallShare).FitsIn(a.View().Available()) {
		return true
	}
	if slices.ContainsFunc(rivals, func(r *Reservation) bool { return !s.outranks(a, r) && !r.yieldsToGuaranteeOf(unit) }) {
		return false
	}
	// Which queue is within its guarantee depends on what is reserved, so without the pause some could displace one another for ever.
	for _, r := range rivals {
		if s.outranks(a, r) {
			s.Cancel(r)
		} else {
			s.yield(r)
		}
	}
	return true
}

// Reserve holds nodes for a unit as they come free, so that smaller work cannot starve it. It reports whether any would do.
func (s *Set) Reserve(unit *workload.Unit) bool {
	plan := s.plan(unit, nil)
	if plan.Assignments == nil {
		return false
	}
	s.adopt(s.addStarving(unit, plan.Assignments), &plan)
	return true
}

// ReserveQuota keeps the quota of a unit whose nodes an autoscaler has yet to add. If they are long in coming it lets others use it for a while.
func (s *Set) ReserveQuota(unit *workload.Unit) {
	r := s.addStarving(unit, nil)
	s.clock.Start(&r.timer, s.clock.Now().Add(quotaOnlyFor<<min(s.waiter(r.ask).yielded, maxDoublings)), func() { s.yield(r) })
}

func (s *Set) addStarving(unit *workload.Unit, assignments []placement.Assignment) *Reservation {
	// Whatever keeps cancelling a reservation as soon as it is made must not stop the scheduler.
	w, now := s.waiter(unit.Lead), s.clock.Now()
	if !w.madeAt.Equal(now) {
		w.made, w.madeAt = 0, now
	}
	if w.made++; w.made >= maxRemade {
		w.notBefore = now.Add(time.Second)
	}
	r := s.add(unit, Starvation, assignments)
	s.starving.Add(r)
	s.pending.SetReserved(r.class, true)
	r.ask.ReportChanged()
	return r
}

// plan looks for a unit's nodes as if its own reservation, which may be nil, were not there.
func (s *Set) plan(unit *workload.Unit, own *Reservation) placement.HoldPlan {
	var tx capacity.Txn
	defer tx.Rollback()
	tx.Remove(own.Holds()...)
	request := placement.HoldRequest{Unit: unit, Since: s.waiter(unit.Lead).since, Effort: leastEffort, Taken: func(n *capacity.Node) bool {
		others := s.byNode.Get(n)
		return others.Len() > 1 || others.Len() == 1 && others.Oldest() != own
	}}
	if s.budget.Available(s.clock) {
		request.Effort = clock.StepsPerSecond
	}
	if own != nil && own.overLimit {
		for q := own.app.Leaf(); q != nil; q = q.Parent() {
			request.NotBefore = clock.Later(request.NotBefore, s.QuotaFor(unit, q).At)
		}
	}
	plan := s.placer.PlanHold(request)
	s.budget.Spend(s.clock, plan.Steps+4*len(plan.Assignments))
	return plan
}

// Earliest returns when a unit would fit on nodes, if nothing went ahead of it but what has a reservation. It changes nothing.
func (s *Set) Earliest(unit *workload.Unit) placement.HoldPlan {
	var tx capacity.Txn
	defer tx.Rollback()
	tx.Remove(s.Oldest(unit.Lead).Holds()...)
	return s.placer.PlanHold(placement.HoldRequest{Unit: unit, Since: s.clock.Now(), Effort: 16 * leastEffort, Taken: func(*capacity.Node) bool { return false }})
}

// adopt gives a reservation the time of a plan whose nodes it has.
func (s *Set) adopt(r *Reservation, plan *placement.HoldPlan) {
	r.at, r.masters = plan.At, plan.Masters
	if reports.Moved(r.shown, r.at, s.clock.Now()) {
		r.shown = r.at
	}
	s.stale.Remove(r)
	s.due.Add(r)
	revised := plan.Revised
	if r.at.After(s.clock.Now()) && (revised.IsZero() || r.at.Before(revised)) {
		revised = r.at
	}
	s.clock.Start(&r.timer, revised, func() { s.stale.Add(r) })
}

// Outdate has the reservations against starvation planned again.
func (s *Set) Outdate() {
	if s.stale.Len() < s.starving.Len() {
		for r := range s.starving.All() {
			s.stale.Add(r)
		}
	}
}

// Review moves the reservations against starvation that may be out of date to the nodes that are now best, as far as
// the budget allows. That can wait while nothing could start whatever was held. It reports whether it has looked at any.
func (s *Set) Review() (reviewed bool) {
	if s.stale.Len() == 0 || !s.pending.AnyFits(s.pending.Partition().Nodes().Room().Unused) {
		return false
	}
	var done []*Reservation
	for _, r := range slices.Collect(s.stale.All()) {
		if !s.budget.Await(s.clock) {
			break
		}
		if done = append(done, r); len(r.holds) == 0 || !s.pending.Has(r.ask) {
			continue
		}
		plan := s.plan(new(r.ask.Unit()), r)
		if reviewed = true; plan.Assignments == nil {
			s.Cancel(r)
			continue
		}
		s.setHolds(r, plan.Assignments)
		s.adopt(r, &plan)
	}
	// One's move frees nodes, which must not set the others moving for ever.
	for _, r := range done {
		s.stale.Remove(r)
	}
	if s.stale.Len() > 0 && s.budget.Await(s.clock) {
		s.stale = ordered.Set[*Reservation]{}
	}
	return reviewed
}

// HeldUpByLimit records whether a limit keeps a reservation's unit from starting, as it does while its quota is lent out.
func (s *Set) HeldUpByLimit(r *Reservation, overLimit bool) {
	if r.overLimit != overLimit {
		r.overLimit = overLimit
		s.Outdate()
	}
}

// yield cancels a reservation whose room others have a right to. Making it again at once would idle those nodes for nothing.
func (s *Set) yield(r *Reservation) {
	w := s.waiter(r.ask)
	w.notBefore, w.yielded = s.clock.Now().Add(firstPause<<min(w.yielded, maxDoublings)), w.yielded+1
	s.Cancel(r)
}

// Starving yields the reservations against starvation.
func (s *Set) Starving() iter.Seq[*Reservation] { return s.starving.All() }

// AnyStarving reports whether there is a reservation against starvation.
func (s *Set) AnyStarving() bool { return s.starving.Len() > 0 }

// Starves reports whether a reservation against starvation has a hold on a node.
func (s *Set) Starves(n *capacity.Node) bool {
	r := s.byNode.Get(n).Oldest()
	return r != nil && r.reason == Starvation
}

// Shown returns when the unit of a reservation against starvation is expected to start, for messages. It may be zero.
func (r *Reservation) Shown() time.Time { return r.shown }

// Displaceable returns what a reservation against starvation holds on a node, and would give up to a unit that may preempt for a reason.
func (s *Set) Displaceable(n *capacity.Node, unit *workload.Unit, reason Reason) resource.Vector {
	if s.starving.Len() == 0 || n.Charged(capacity.HoldForWaiting).IsZero() {
		return resource.Vector{}
	}
	if r := s.byNode.Get(n).Oldest(); r != nil && r.reason == Starvation && s.yieldsTo(r, unit, reason) {
		return r.heldOn(n)
	}
	return resource.Vector{}
}

func (s *Set) yieldsTo(r *Reservation, unit *workload.Unit, reason Reason) bool {
	switch leaf := unit.Lead.Application().Leaf(); {
	case r.class.Urgent() || reason == Consolidation:
		return false
	case r.ask == unit.Lead:
		return true
	case reason == Guarantee:
		return r.yieldsToGuaranteeOf(unit)
	case reason == FairShare:
		return false // It would be preempted once it ran, if it had too much.
	case reason == Priority:
		return leaf == r.app.Leaf() && unit.Lead.Application().Priority() > r.app.Priority()
	default:
		return leaf == r.app.Leaf() && unit.Lead.Application().Account().User() != r.app.Account().User()
	}
}

// yieldsToGuaranteeOf reports whether a unit is within a guarantee, and the reservation takes a queue beside that one past its own.
// A gang that is a little too large for its guarantee does not yield to single containers of a queue that has nearly all of its own.
func (r *Reservation) yieldsToGuaranteeOf(unit *workload.Unit) bool {
	view, ours, theirs := unit.Lead.View(), r.app.Leaf(), unit.Lead.Application().Leaf()
	if r.class.Urgent() || ours == theirs {
		return false
	}
	ours, theirs = ours.Below(theirs), theirs.Below(ours)
	return view.WithinGuarantee(theirs, unit.Amount.All) && !view.WithinGuarantee(ours, resource.Vector{}) &&
		(r.count == 1 || unit.Count > 1 || !theirs.NearlyServed())
}

// outranks reports whether an ask is a clean-up or completes a gang, or is in the reservation's leaf and
// has a higher priority there, or under ShortestFirst a better place.
func (s *Set) outranks(a *workload.Ask, r *Reservation) bool {
	app := a.Application()
	switch {
	case r.class.Urgent() || a.IsExternalMaster():
		return false
	case a.Role() == v1alpha1.RoleCleanup && !a.HasCleanupHold() || a.Gang().Incomplete() && a.Gang().GoesFirst():
		return true
	case app.Leaf() != r.app.Leaf():
		return false
	case app.Leaf().Policy().Ordering == v1alpha1.OrderingShortestFirst && app != r.app && s.pending.Has(r.ask) && !r.ask.Overdue():
		return new(s.pending.RankOf(a)).Compare(new(s.pending.RankOf(r.ask))) < 0
	}
	return app.Priority() > r.app.Priority()
}

// competes reports whether an ask mostly wants the same resource as a reservation, and could use one of its nodes.
func (s *Set) competes(a *workload.Ask, r *Reservation) bool {
	all := a.Application().Leaf().Partition().Available()
	return a.Unit().Amount.All.Dominant(all) == r.amount.All.Dominant(all) && r.suits(a)
}

func (r *Reservation) suits(a *workload.Ask) bool {
	return slices.ContainsFunc(r.holds, func(hold capacity.Charge) bool { return hold.Node.FitsEmpty(a.Request()) })
}

// Ahead reports whether a unit of an ask's own leaf has a reservation against starvation that the ask competes with.
func (s *Set) Ahead(a *workload.Ask) bool {
	for r := range s.starving.All() {
		if r.app.Leaf() == a.Application().Leaf() && r.ask != a && !r.class.Urgent() && s.competes(a, r) {
			return true
		}
	}
	return false
}
