package reservation

import (
	"slices"
	"time"

	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// lends reports whether others may use a reservation's room until its time. A clean-up, or a gang that has begun to start, waits for nobody.
func (r *Reservation) lends() bool { return !r.at.IsZero() && !r.class.Urgent() }

// InTime reports whether a unit that is expected to end at a time would not delay the reservation's.
// That holds for any worker of a master that the reservation waits for, since that master ends no sooner without it.
func (r *Reservation) InTime(unit *workload.Unit, end time.Time) bool {
	return r.lends() && (!end.After(r.at) || slices.Contains(r.masters, unit.Lead.Application().ID()))
}

// InTheWay returns the first reservation against starvation that keeps an ask off nodes which have room for it, and counts those. It may be nil.
func (s *Set) InTheWay(a *workload.Ask) (first *Reservation, nodes int) {
	for r := range s.starving.All() {
		for n, held := range r.heldByNode {
			if room := n.Free().Add(held); r.ask != a && a.Request().Size.FitsIn(room) && !a.Request().Size.FitsIn(n.Free()) && n.Check(a.Request(), room).OK() {
				nodes++
			}
		}
		if nodes > 0 {
			return r, nodes
		}
	}
	return nil, 0
}

// heldByNode yields each of the reservation's nodes once, with what it holds there.
func (r *Reservation) heldByNode(yield func(*capacity.Node, resource.Vector) bool) {
	for i := range r.totals {
		if !yield(r.totals[i].Node, r.totals[i].Size) {
			return
		}
	}
}

// Lend lifts the holds against starvation as far as a unit that is expected to end at a time may use them, until the transaction is
// rolled back: whole if it is in time, and otherwise by what other containers there will give back in time. It reports whether it has lifted any.
func (s *Set) Lend(tx *capacity.Txn, unit *workload.Unit, end time.Time) (lent bool) {
	for r := range s.starving.All() {
		inTime := r.InTime(unit, end)
		if inTime && r.dependent {
			tx.Remove(r.holds...)
			lent = true
			continue
		}
		if !r.lends() || r.dependent {
			continue
		}
		for n, held := range r.heldByNode {
			if !unit.Mixed() && !unit.Lead.Request().Size.FitsIn(n.Free().Add(held)) {
				continue
			}
			if !inTime {
				held = held.Min(s.spareOn(r, n))
			}
			if !held.IsZero() {
				tx.Add(capacity.Charge{Node: n, Kind: capacity.HoldForWaiting, Size: resource.Vector{}.Sub(held)})
				lent = true
			}
		}
	}
	return lent
}

// spareOn returns what the containers on a node will have given back by a reservation's time. Those that are overdue are not relied on.
func (s *Set) spareOn(r *Reservation, n *capacity.Node) (spare resource.Vector) {
	for c := range s.workloads.ContainersOn(n) {
		if c.Predictable() && c.Ask().Application() != r.app {
			if end, _ := c.PlannedEnd(s.waiter(r.ask).since); !end.After(r.at) && !s.clock.Due(end) {
				spare = spare.Add(c.SizeOnNode())
			}
		}
	}
	return spare
}

// LendQuota returns the quota that is reserved against starvation and that a unit may use, as a forecast that takes it off. It is nil for none.
// What counts against a user's limit or the masters' share is not lent, since a reservation outlasts only a queue's limit.
func (s *Set) LendQuota(unit *workload.Unit, end time.Time) (lent *quota.Forecast) {
	for r := range s.starving.All() {
		if r.InTime(unit, end) && !r.sharesUserLimitWith(unit.Lead.Application()) {
			if lent == nil {
				lent = quota.NewForecast()
			}
			lent.Add(r.app.Account(), quota.Amount{}.Sub(quota.Amount{All: r.amount.All}))
		}
	}
	return lent
}

func (r *Reservation) sharesUserLimitWith(app *workload.Application) bool {
	return app.Account().User() == r.app.Account().User() && app.Leaf().Policy().UserLimitFactor.Num > 0
}

// QuotaPlan is when a queue's limit is expected to allow a unit, and how much more it will allow then.
type QuotaPlan struct {
	// At is zero if the limit allows it now, or never will. Revised is when that may next be another time, or zero.
	At, Revised time.Time
	Freed       resource.Vector
	Steps       int
}

// QuotaFor works out when enough containers below a queue will have ended for a unit to pass its limit.
func (s *Set) QuotaFor(unit *workload.Unit, q *quota.QueueUsage) (plan QuotaPlan) {
	type ending struct {
		at, revised time.Time
		quota       resource.Vector
	}
	lack := s.OverLimit(unit, q, resource.Vector{})
	if lack.IsZero() {
		return plan
	}
	var endings []ending
	for leaf := range q.Leaves {
		for app := range s.workloads.ApplicationsIn(leaf.Queue()) {
			if plan.Steps++; app.Leaf() != leaf || app == unit.Lead.Application() {
				continue
			}
			for c := range app.Containers() {
				if charged, _ := c.Quota(); c.Predictable() && !c.Leaving() {
					at, revised := c.PlannedEnd(s.waiter(unit.Lead).since)
					endings = append(endings, ending{at, revised, charged})
				}
			}
		}
	}
	plan.Steps += len(endings)
	slices.SortStableFunc(endings, func(a, b ending) int { return a.at.Compare(b.at) })
	for _, e := range endings {
		if !plan.At.IsZero() && (e.at.After(plan.At) || s.clock.Due(e.at)) {
			break
		}
		if plan.Freed = plan.Freed.Add(e.quota); plan.At.IsZero() && lack.FitsIn(plan.Freed) {
			plan.At = e.at
		}
		if !e.revised.IsZero() && (plan.Revised.IsZero() || e.revised.Before(plan.Revised)) {
			plan.Revised = e.revised
		}
	}
	return plan
}

// LimitsWillAllow reports whether each queue's limit allows a unit, or will once other applications' containers have ended.
func (s *Set) LimitsWillAllow(unit *workload.Unit) bool {
	request := unit.Request()
	for q := unit.Lead.Application().Leaf(); q != nil; q = q.Parent() {
		if !request.CouldPass(q, resource.Vector{}) {
			return false
		}
	}
	return true
}

// OverLimit returns by how much a unit, with some quota more, would pass a queue's limit.
func (s *Set) OverLimit(unit *workload.Unit, q *quota.QueueUsage, more resource.Vector) (lack resource.Vector) {
	for _, v := range unit.Lead.View().WithWhole() {
		lack = lack.Max(v.OverLimit(q, unit.Amount.All.Add(more), s.Request(unit).Own.All))
	}
	return lack
}
