// Package backfill finds work that may use what is held for a waiter, because it is expected to have ended
// by the time that the waiter needs it. It changes nothing: it returns a unit and its nodes, and the scheduler grants it.
//
// Queues, users and priorities keep their order. Only among applications that a leaf would take by age does the least work go first.
package backfill

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/pending"
	"github.com/bobbin-dev/bobbin/scheduler/internal/placement"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/reservation"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// maxAsks is how many asks of one leaf a round looks at.
const maxAsks = 5000

// Planner backfills one partition.
type Planner struct {
	in           reservation.Inputs
	reservations *reservation.Set

	due     bool // Something has changed since a round last found nothing.
	budget  clock.Budget
	revised clock.Timer // Runs until an estimate is revised that kept quota rests on.
	round   *round
}

// round is one pass over the waiting work. Within it room is only taken, so an ask that has been refused is not tried again.
type round struct {
	// leaves holds those that may still have a candidate, and is nil until Next needs it.
	leaves     []*quota.QueueUsage
	candidates map[*quota.QueueUsage][]pending.Waiting
	failed     sets.Set[attempt]
	kept       map[*quota.QueueUsage]*reservation.QuotaPlan
}

// attempt is equal for units that fail to find nodes together: those of one class that are in time for equally many reservations.
type attempt struct {
	class  *pending.Class
	inTime int
}

// Choice is a unit that may start, and its nodes.
type Choice struct {
	Ask *workload.Ask
	placement.Result
}

// New returns a planner.
func New(in reservation.Inputs, reservations *reservation.Set) *Planner {
	return &Planner{in: in, reservations: reservations}
}

// Wake says that another round may find something.
func (p *Planner) Wake() { p.due = true }

// EndRound must be called before time passes, or anything changes other than by a grant.
func (p *Planner) EndRound() {
	if p.round = nil; !p.in.Pending.Partition().KeepsQuota() {
		p.in.Clock.Stop(&p.revised)
	}
}

// begin reports whether a round is under way, and begins one if there is cause and the budget allows.
func (p *Planner) begin() bool {
	if p.round == nil && p.due && (p.reservations.AnyStarving() || p.in.Pending.Partition().KeepsQuota()) && p.budget.Await(p.in.Clock) {
		p.round = &round{candidates: map[*quota.QueueUsage][]pending.Waiting{}, failed: sets.New[attempt](), kept: map[*quota.QueueUsage]*reservation.QuotaPlan{}}
	}
	return p.round != nil
}

// Next returns what should start in held room, or nil. Call it once nothing else can be granted.
func (p *Planner) Next() *Choice {
	if !p.due || p.in.Pending.Len() < 2 || !p.anyIdle() || !p.begin() {
		return nil
	}
	r := p.round
	switch {
	case r.leaves == nil:
		r.leaves = p.in.Pending.Leaves()
		p.budget.Spend(p.in.Clock, len(r.leaves))
		r.leaves = slices.DeleteFunc(r.leaves, func(leaf *quota.QueueUsage) bool { return p.first(leaf) == nil })
		p.sortLeaves()
	case p.budget.Available(p.in.Clock):
		p.sortLeaves()
	case len(r.leaves) > 0:
		// Sorting thousands of leaves again after each grant would cost too much, so they take turns.
		r.leaves = append(r.leaves[1:], r.leaves[0])
	}
	for ; len(r.leaves) > 0; r.leaves = r.leaves[1:] {
		if choice := p.first(r.leaves[0]); choice != nil {
			return choice
		}
	}
	p.due = false
	return nil
}

func (p *Planner) sortLeaves() {
	p.budget.Spend(p.in.Clock, len(p.round.leaves))
	slices.SortFunc(p.round.leaves, pending.CompareLeaves)
}

// Instead returns what should start in place of an ask that fits, or nil. Behind a waiter that has a hold, the least work goes first.
func (p *Planner) Instead(a *workload.Ask) *Choice {
	leaf := a.Application().Leaf()
	if leaf.Policy().Ordering == v1alpha1.OrderingFair || !p.reservations.Ahead(a) || p.in.Pending.KeyOf(a).Urgent() || !p.begin() {
		return nil
	}
	choice := p.first(leaf)
	if choice == nil || choice.Ask == a {
		return nil
	}
	if own, other := p.in.Pending.RankOf(a), p.in.Pending.RankOf(choice.Ask); other.Turn > own.Turn || other.Priority > own.Priority {
		return nil
	}
	return choice
}

// anyIdle reports whether anything that is free is held or kept for a waiter.
func (p *Planner) anyIdle() bool {
	partition := p.in.Pending.Partition()
	if partition.KeepsQuota() || !p.reservations.AnyStarving() {
		return partition.KeepsQuota()
	}
	room := partition.Nodes().Room()
	return !room.Unused.Equal(room.Free)
}

// first returns the first candidate of a leaf that may start, and drops those before it.
func (p *Planner) first(leaf *quota.QueueUsage) *Choice {
	list, listed := p.round.candidates[leaf]
	if !listed {
		list = p.candidatesIn(leaf)
	}
	var choice *Choice
	for ; len(list) > 0; list = list[1:] {
		if choice = p.try(list[0].Ask); choice != nil {
			break
		}
	}
	p.round.candidates[leaf] = list
	return choice
}

func (p *Planner) candidatesIn(leaf *quota.QueueUsage) []pending.Waiting {
	list, steps := p.in.Pending.List(leaf, maxAsks, p.mayFit)
	p.budget.Spend(p.in.Clock, steps)
	if leaf.Policy().Ordering != v1alpha1.OrderingFair {
		for i := range list {
			list[i].Rank.Share = list[i].Ask.Work()
		}
	}
	pending.Sort(list)
	return list
}

// mayFit rules out an ask that needs more than all that is free. A delegated pod could not follow: the extender keeps it out of every hold.
func (p *Planner) mayFit(a *workload.Ask) bool {
	return a.Route() == plans.Direct && !a.IsExternalMaster() && new(a.Unit()).FitsIn(p.in.Pending.Partition().Nodes().Room().Unused)
}

func (p *Planner) try(a *workload.Ask) *Choice {
	if p.budget.Spend(p.in.Clock, 1); !p.in.Pending.Has(a) || p.reservations.Oldest(a) != nil || a.HasCleanupHold() || !p.mayFit(a) {
		return nil
	}
	unit := a.Unit()
	end := p.in.Clock.Now().Add(unit.Expected().Needs())
	key := attempt{class: p.in.Pending.ClassOf(a)}
	for r := range p.reservations.Starving() {
		if r.InTime(&unit, end) {
			key.inTime++
		}
	}
	if p.round.failed.Has(key) || !p.withinLimits(&unit, end) {
		return nil
	}
	var tx capacity.Txn
	defer tx.Rollback()
	var result placement.Result
	if p.reservations.Lend(&tx, &unit, end) || p.in.Pending.Eligible(a) {
		result = p.in.Placer.Place(&unit, nil)
	}
	p.budget.Spend(p.in.Clock, 4*(tx.Mark()+int(unit.Count)))
	if result.Assignments == nil && result.LocalityWaits == nil {
		if result.Failure != placement.ForAsk {
			p.round.failed.Insert(key)
		}
		return nil
	}
	for _, wait := range result.LocalityWaits {
		wait.Ask.WaitForLocality(wait.Until)
	}
	if result.Assignments == nil {
		return nil
	}
	return &Choice{a, result}
}

// withinLimits reports whether the limits allow a unit, with the quota that is reserved or kept for others and that it may use.
func (p *Planner) withinLimits(unit *workload.Unit, end time.Time) bool {
	request := unit.Request()
	v := unit.Check(&request)
	if v.Blocks() {
		request.Forecast = p.reservations.LendQuota(unit, end)
		v = unit.Check(&request)
	}
	for v.Kept > 0 {
		at := v.Queue.In(p.in.Pending.Partition())
		if !p.mayUseKept(unit, end, at) {
			return false
		}
		request.MayUseKept = append(request.MayUseKept, at)
		v = unit.Check(&request)
	}
	return !v.Blocks()
}

// mayUseKept reports whether a unit would end before the request that a queue keeps quota for can start, or leave it enough.
func (p *Planner) mayUseKept(unit *workload.Unit, end time.Time, at *quota.QueueUsage) bool {
	first := p.in.Workloads.Ask(at.KeptFor())
	if first == nil || !p.in.Pending.Has(first) || p.in.Pending.KeyOf(first).Urgent() {
		return false
	}
	waiter, plan := first.Unit(), p.round.kept[at]
	if plan == nil {
		plan = new(p.reservations.QuotaFor(&waiter, at))
		p.round.kept[at] = plan
		p.budget.Spend(p.in.Clock, plan.Steps)
		if !plan.Revised.IsZero() && (!p.revised.Running() || plan.Revised.Before(p.revised.At())) {
			p.in.Clock.Start(&p.revised, plan.Revised, p.Wake)
		}
	}
	return !end.After(plan.At) || !plan.At.IsZero() && p.reservations.OverLimit(&waiter, at, unit.Amount.All).FitsIn(plan.Freed)
}
