package reservation

import (
	"iter"
	"slices"
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/placement"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

const (
	// maxStarving is how many units of one partition may have a reservation against starvation at once.
	maxStarving = 64
	// firstExpiry is how long such a reservation lasts before it moves. That doubles each time, so a
	// reservation gets past pods that never end, and still outlasts pods of any length that do.
	firstExpiry = 10 * time.Minute
)

// expiries is what is remembered of an ask's reservations that have expired since its last grant.
type expiries struct {
	count    int32
	lastNode *capacity.Node
}

// MayReserve reports whether an ask may be given a reservation against starvation, and the node where its last one expired, or nil.
func (s *Set) MayReserve(a *workload.Ask) (expiredOn *capacity.Node, may bool) {
	return s.expired[a].lastNode, s.Oldest(a) == nil && s.starving.Len() < maxStarving
}

// Reserve holds nodes for a unit as they come free, so that smaller work cannot starve it. Without nodes it reserves only quota.
func (s *Set) Reserve(unit *workload.Unit, assignments []placement.Assignment) {
	r := s.add(unit, Starvation, assignments)
	s.starving.Add(r)
	s.pending.SetReserved(r.class, true)
	s.clock.Start(&r.timer, s.clock.Now().Add(firstExpiry<<min(s.expired[r.ask].count, 12)), func() { s.expire(r) })
	r.ask.ReportChanged()
}

// expire lets others use the nodes for a moment, in case the pods that the reservation waits for are waiting for them.
func (s *Set) expire(r *Reservation) {
	past := s.expired[r.ask]
	if past.count++; len(r.holds) > 0 {
		past.lastNode = r.holds[0].Node
	}
	s.expired[r.ask] = past
	s.Cancel(r)
	s.pending.DelayReserving(r.class)
}

// ForgetExpiries gives an ask's next reservation the shortest time again.
func (s *Set) ForgetExpiries(a *workload.Ask) { delete(s.expired, a) }

// Starving yields the reservations against starvation.
func (s *Set) Starving() iter.Seq[*Reservation] { return s.starving.All() }

// AnyStarving reports whether there is a reservation against starvation.
func (s *Set) AnyStarving() bool { return s.starving.Len() > 0 }

// Displaceable returns what a reservation against starvation holds on a node, and would give up for a preemption.
func (s *Set) Displaceable(n *capacity.Node) resource.Vector {
	if s.starving.Len() == 0 || n.Charged(capacity.HoldForWaiting).IsZero() {
		return resource.Vector{}
	}
	if r := s.byNode.Get(n).Oldest(); r != nil && r.reason == Starvation && !r.class.Urgent() {
		return r.heldOn(n)
	}
	return resource.Vector{}
}

// completesGang reports whether an ask is for members that the rest of a gang waits for.
func completesGang(a *workload.Ask) bool { return a.Gang().Incomplete() && a.Gang().GoesFirst() }

// outranks reports whether an ask is a clean-up or completes a gang, has a higher priority in the
// reservation's leaf, or is within its queue's guarantee while the reservation's queue is not.
func outranks(a *workload.Ask, r *Reservation) bool {
	app := a.Application()
	switch {
	case r.class.Urgent() || a.IsExternalMaster():
		return false
	case a.Role() == v1alpha1.RoleCleanup && !a.HasCleanupHold() || completesGang(a):
		return true
	case app.Leaf() == r.app.Leaf():
		return app.Priority() > r.app.Priority()
	}
	return a.View().WithinGuarantee(app.Leaf(), a.Unit().Amount.All) && !a.View().WithinGuarantee(r.app.Leaf(), resource.Vector{})
}

// obstructs reports whether an ask fits nowhere, or may not with the rest of its gang, and would fit on one of a reservation's nodes but for the holds there.
func (s *Set) obstructs(r *Reservation, a *workload.Ask) bool {
	return slices.ContainsFunc(r.holds, func(hold capacity.Charge) bool {
		return hold.Node.Check(a.Request(), hold.Node.FreeIgnoringHolds()).OK()
	}) && (completesGang(a) && a.Gang().Lacks() > 1 || s.cluster.Best(a.Request(), nil) == nil)
}
