package scheduler

import (
	"slices"
	"time"

	"github.com/bobbin-dev/bobbin/scheduler/internal/autoscale"
	"github.com/bobbin-dev/bobbin/scheduler/internal/backfill"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/pending"
	"github.com/bobbin-dev/bobbin/scheduler/internal/placement"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/reservation"
	"github.com/bobbin-dev/bobbin/scheduler/internal/timetable"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
)

// partition schedules the work of one partition.
type partition struct {
	clock     *clock.Clock
	cluster   *capacity.Cluster
	workloads *workload.Store
	placer    *placement.Placer

	quota        *quota.Partition
	pending      *pending.Queue
	reservations *reservation.Set
	backfill     *backfill.Planner
	timetable    *timetable.Timetable
	autoscale    *autoscale.Planner
	// moved puts an application that is about to start into another partition if it should, and reports whether it has.
	moved func(*workload.Application) bool

	changed    bool      // There has been an event since the last cycle.
	cycleAt    time.Time // The earliest time for the next cycle.
	leavesDone int       // The next cycle starts after so many leaves, so that each gets a turn.
	// protectionEnds runs until a container that a preemption needed has run for long enough to be a victim.
	protectionEnds clock.Timer
}

func (s *Scheduler) newPartition(divided *quota.Partition) *partition {
	p := &partition{clock: s.clock, cluster: s.cluster, workloads: s.workloads, placer: s.placer, quota: divided}
	p.moved = func(app *workload.Application) bool { return app.Undecided() && s.choosePartition(app, nil) }
	p.pending = pending.New(s.clock, s.cluster, divided)
	in := reservation.Inputs{Clock: s.clock, Cluster: s.cluster, Quotas: s.quotas, Workloads: s.workloads, Pending: p.pending, Placer: s.placer}
	p.reservations = reservation.NewSet(in, func() { p.changed, p.cycleAt = true, s.clock.Now() })
	p.backfill, p.timetable = backfill.New(in, p.reservations), timetable.New(in, p.reservations)
	p.autoscale = autoscale.New(s.clock, &s.options, s.workloads, p.pending, p.reservations)
	return p
}

// scheduleOne grants the next unit, or else marks it so that it is not tried again until an event.
// It reports whether there was anything to do.
func (p *partition) scheduleOne() bool {
	// 1. Reservations whose resources have come free go ahead of everything. The others move to the nodes that are now best for them.
	if p.grantDue() {
		return true
	}
	if p.reservations.Review() {
		p.backfill.Wake()
		if p.grantDue() {
			return true
		}
	}

	// 2. Take the next ask in order. If there is none, lend what is held to work that will end in time.
	p.pending.Reopen()
	a := p.pending.Next()
	if a == nil {
		return p.pending.HasFreedNodes() || p.grantBackfill(p.backfill.Next())
	}
	a.DropUnusableCleanupHold()

	// 3. Check its limits.
	unit := a.Unit()
	if !p.withinLimits(&unit) {
		return true
	}
	if a.IsExternalMaster() {
		a.Application().Start()
		return true
	}

	// 4. Find its nodes.
	result := p.place(&unit)
	if result.Failure != placement.None {
		p.markUnschedulable(a, &result)
		return true
	}

	// 5. If it would overtake a unit that fits nowhere, reserve nodes for that one first, and start over.
	if overtaken := p.pending.Overtaken(a); overtaken != nil && !a.HasCleanupHold() {
		p.reserve(overtaken)
		return true
	}

	// 6. Grant it, unless it should start in another partition, or a waiter is ahead of it and something shorter fits too.
	switch own := p.reservations.Newest(a); {
	case p.moved(a.Application()):
	case own != nil || a.HasCleanupHold():
		p.grant(a, own, result.Assignments)
	case p.grantBackfill(p.backfill.Instead(a)):
	case !p.workloads.DeferIfThrottled(a): // In a namespace whose writes are slow it lets others pass.
		p.grant(a, nil, result.Assignments)
	}
	return true
}

// grantBackfill grants a choice, which may be nil, once what it would overtake has had the chance of a reservation. It reports whether there was one.
func (p *partition) grantBackfill(choice *backfill.Choice) bool {
	if choice == nil {
		return false
	}
	if first := p.pending.FirstUnreserved(); first != nil && p.pending.Precedes(first, choice.Ask) {
		p.reserve(first)
	} else if !p.workloads.DeferIfThrottled(choice.Ask) {
		p.grant(choice.Ask, nil, choice.Assignments)
		p.reservations.Outdate()
	}
	return true
}

// withinLimits reports whether the limits allow a unit, and otherwise puts it on the wait list of the one that does not.
func (p *partition) withinLimits(unit *workload.Unit) bool {
	request := p.reservations.Request(unit)
	v := unit.Check(&request)
	if !v.Blocks() {
		return true
	}
	a, at := unit.Lead, v.Queue.In(p.quota)
	p.changed = true
	p.pending.MarkOverLimit(a, &v)
	// Keeping quota for a unit that could never be granted would only leave it idle, or stall the masters that the unit waits for.
	if v.Kind == quota.QueueLimit && at.KeptFor() == "" && (p.cluster.CouldHold(a.Request()) || !p.quota.Config().Ceiling.IsUnlimited()) &&
		request.CouldPass(at, a.Sizing().Quota.Sub(a.Request().Size).Times(int64(unit.Count))) {
		at.Keep(&request)
		p.backfill.Wake()
	}
	return false
}

func (p *partition) place(unit *workload.Unit) placement.Result {
	result := p.placer.Place(unit, p.reservations.Newest(unit.Lead).Holds())
	for _, wait := range result.LocalityWaits {
		wait.Ask.WaitForLocality(wait.Until)
	}
	if result.Failure != placement.None {
		for set := range unit.PodSets {
			set.Ask.ReplaceConfinedPods()
		}
	}
	return result
}

// markUnschedulable closes the class of an ask that found no node. If the cause was the
// ask's own it moves to a class of its own first, and the others get their turn.
func (p *partition) markUnschedulable(a *workload.Ask, result *placement.Result) {
	if isolate := result.Failure == placement.ForAsk; (isolate || p.reservations.Oldest(a) == nil) && p.pending.Isolate(a, isolate) {
		p.arrived(a)
	}
	p.changed = true
	p.pending.MarkUnschedulable(a, result.Obstacles)
}

// reserve holds nodes for an ask that fits nowhere and is about to be overtaken. Until then a reservation would only disturb the order.
func (p *partition) reserve(a *workload.Ask) {
	unit := a.Unit()
	if !p.withinLimits(&unit) {
		return
	}
	// An ask that only waits for nearer nodes will soon take any.
	if due := p.pending.AllowOvertaking(a); !due || a.Locality().Waiting() || !p.reservations.MakeWayFor(&unit) {
		return
	}
	switch {
	case p.reservations.Reserve(&unit):
		p.backfill.EndRound()
		p.backfill.Wake()
	// A gang that an autoscaler is adding nodes for reserves only its quota. Small containers would take that as fast as the nodes arrive.
	case unit.IsGang() && p.autoscale.Shows(a) && !p.quota.Config().Ceiling.IsUnlimited() && !unit.Amount.All.FitsIn(p.quota.Available()):
		p.reservations.ReserveQuota(&unit)
	default:
		p.pending.DelayReserving(p.pending.KeyOf(a))
	}
}

func (p *partition) grantDue() bool {
	for r := range p.reservations.Due() {
		if p.grantReserved(r) {
			return true
		}
	}
	return false
}

// grantReserved grants the unit of a reservation if its resources have come free, and reports whether it did.
func (p *partition) grantReserved(r *reservation.Reservation) bool {
	a := r.Ask()
	if !p.pending.Has(a) {
		return false
	}
	var assignments []placement.Assignment
	unit, viable := a.Unit(), true
	v := p.reservations.Check(&unit)
	p.reservations.HeldUpByLimit(r, v.Blocks())
	switch {
	case v.Blocks():
		// Its victims, or the work that its quota was lent to, have yet to stop.
		viable = v.Kind == quota.QueueLimit && (r.Reason() != reservation.Starvation || p.reservations.LimitsWillAllow(&unit))
	case unit.IsGang():
		assignments = p.place(&unit).Assignments
	default:
		assignments, viable = p.reservations.Place(r)
	}
	if !viable {
		p.reservations.Cancel(r)
	} else if assignments != nil {
		p.grant(a, r, assignments)
	}
	return assignments != nil
}

// grant grants the unit of an ask on the nodes that were found for it, in place of a reservation, which may be nil.
func (p *partition) grant(lead *workload.Ask, own *reservation.Reservation, assignments []placement.Assignment) {
	if own != nil {
		if p.backfill.EndRound(); own.Reason() == reservation.Starvation {
			new(lead.Unit()).StartsInHeldRoom()
		}
	}
	p.reservations.Cancel(own)
	p.reservations.Forget(lead)
	unprepared := slices.ContainsFunc(assignments, placement.Assignment.Unprepared)
	for _, assignment := range assignments {
		assignment.Ask.Grant(assignment.Index, assignment.Node, unprepared)
		p.autoscale.Granted(assignment.Ask)
	}
}
