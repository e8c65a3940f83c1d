package scheduler

import (
	"cmp"
	"time"

	"github.com/bobbin-dev/bobbin/scheduler/internal/autoscale"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/preemption"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
)

// cycleEvery is the least time between two cycles of a partition, unless a notice may be up. A cycle looks at every queue that
// waits, which is too much work for each freed slot, and nothing that it decides is urgent. A costly one puts the next off for longer.
const cycleEvery = time.Second

// nextCycle returns when the partition needs a cycle, or zero.
func (p *partition) nextCycle() time.Time {
	switch at := p.autoscale.NextAt(); {
	case p.changed && p.pending.Len()+p.autoscale.Len() > 0 || p.workloads.AnyReprieved(p.quota):
		return cmp.Or(p.cycleAt, p.clock.Now())
	case at.IsZero():
		return at
	default:
		return clock.Later(at, p.cycleAt)
	}
}

// preempt plans every preemption afresh, and applies the proposals. It reports whether it ran out of steps before every leaf had had its turn.
func (p *partition) preempt(leaves []*quota.QueueUsage, budgets *preemption.Budgets) (unfinished bool) {
	// The leaves that had notices out go first, so that running out of steps withdraws none.
	first := p.reservations.CancelUnfinishedPreemptions()
	cycle := preemption.NewCycle(preemption.Inputs{
		Clock: p.clock, Partition: p.quota, Workloads: p.workloads, Pending: p.pending, Reservations: p.reservations, Placer: p.placer, Budgets: budgets,
	})
	preemptFor := func(leaf *quota.QueueUsage) {
		for proposal := range cycle.Proposals(leaf) {
			p.reservations.Preempt(&proposal.Unit, proposal.Reason, proposal.Assignments, proposal.Victims, proposal.Destinations)
		}
	}
	for _, leaf := range first {
		preemptFor(leaf)
	}
	done := 0
	for ; done < len(leaves) && cycle.StepsUsed() < preemption.MaxSteps; done++ {
		preemptFor(leaves[(p.leavesDone+done)%len(leaves)])
	}
	if p.leavesDone += done; done == len(leaves) {
		p.leavesDone = 0
	}
	p.workloads.WithdrawNotices(p.quota)
	p.cycleAt = p.clock.Now().Add(max(cycleEvery, time.Duration(cycle.StepsUsed())*time.Second/clock.StepsPerSecond))
	p.reservations.SetSpared(cycle.Spared())
	var soonest time.Time
	for _, until := range cycle.Spared() {
		soonest = clock.Earlier(cmp.Or(soonest, until), until)
	}
	p.clock.Start(&p.protectionEnds, soonest, func() { p.changed = true })
	return done < len(leaves) && p.leavesDone < len(leaves)
}

func (p *partition) applyAutoscale(d autoscale.Decision) {
	switch d.Action {
	case autoscale.CreatePod:
		d.Ask.Surface(d.Index)
	case autoscale.Delegate:
		d.Ask.Grant(d.Index, nil, false)
	case autoscale.DeletePod:
		d.Container.Release()
	case autoscale.UpdateReason:
		d.Ask.ReportChanged()
	case autoscale.SyncGang:
		p.workloads.Sync()
	}
}
