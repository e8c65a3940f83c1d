package scheduler

import (
	"cmp"
	"slices"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/pending"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/node"
)

// events is the listener of capacity, quota and workload. It passes what each says on to those that must know.
type events struct{ s *Scheduler }

// partitionOf returns the partition that has some nodes, which may be nil, or nil.
func (s *Scheduler) partitionOf(nodes *capacity.Partition) *partition {
	for _, p := range s.partitions {
		if p.quota.Nodes() == nodes {
			return p
		}
	}
	return nil
}

// partitionFor returns the partition of an application, or nil if it is in no queue.
func (s *Scheduler) partitionFor(account *quota.Account) *partition {
	if account.User() == nil {
		return nil
	}
	return s.partitionOf(account.User().Leaf().Partition().Nodes())
}

// requeue passes an event to the scheduling queue of a partition, which may be nil, and makes its next cycle due.
func (p *partition) requeue(event pending.Event) {
	if p != nil {
		p.changed = true
		p.pending.Requeue(event)
		p.backfill.Wake()
		p.timetable.Outdate()
	}
}

func (p *partition) arrived(a *workload.Ask) {
	p.requeue(pending.AskArrived{Ask: a})
	p.reservations.AskArrived(a)
}

func (p *partition) dequeue(a *workload.Ask) { p.changed = p.pending.Remove(a) || p.changed }

// From capacity.

func (e events) NodeChanged(n *capacity.Node) {
	e.s.workloads.NodeChanged(n)
	e.s.packer.NodeChanged(n)
	for _, p := range e.s.partitions {
		p.reservations.NodeChanged(n)
	}
}

func (e events) NodeFreed(n *capacity.Node) {
	e.s.choices.due = true
	if p := e.s.partitionOf(n.Partition()); p != nil {
		p.requeue(pending.NodeFreed{Node: n})
		p.reservations.NodeFreed(n)
	}
}

func (e events) NodeLost(n *capacity.Node) {
	e.s.workloads.NodeLost(n)
	e.s.health.NodeLost(n)
}

func (e events) ConstraintsChanged() {
	for _, p := range e.s.partitions {
		p.requeue(pending.ConstraintsChanged{})
	}
}

func (e events) PodMoved(pod *node.Footprint) {
	for _, p := range e.s.partitions {
		p.pending.Requeue(pending.PodMoved{Pod: pod})
		p.changed = p.changed || p.reservations.AnyDependent()
	}
}

// From quota.

func (e events) PartitionAdded(divided *quota.Partition) {
	e.s.partitions = append(e.s.partitions, e.s.newPartition(divided))
	slices.SortFunc(e.s.partitions, func(p, q *partition) int { return cmp.Compare(p.quota.Name(), q.quota.Name()) })
}

func (e events) PartitionRemoved(divided *quota.Partition) {
	e.s.partitions = slices.DeleteFunc(e.s.partitions, func(p *partition) bool { return p.quota == divided })
}

func (e events) UsageChanged(account *quota.Account, change quota.Change) {
	p := e.s.partitionFor(account)
	if p.requeue(pending.UsageChanged{Account: account, Change: change}); p != nil && change.Freed {
		p.reservations.QuotaFreed()
	}
}

func (e events) LimitsChanged(q *quota.QueueUsage) {
	e.s.choices.due = true
	e.s.partitionOf(q.Partition().Nodes()).requeue(pending.LimitsChanged{Queue: q})
}

func (e events) PolicyChanged(q *quota.Queue) { e.s.workloads.PolicyChanged(q) }

func (e events) ApplicationStopped(user *quota.UserUsage) {
	for _, p := range e.s.partitions { // The limits on applications count those of all partitions.
		p.requeue(pending.ApplicationStopped{User: user})
	}
}

// From workload.

func (e events) AskSynced(a *workload.Ask, change workload.AskChange) {
	p := e.s.partitionFor(a.Application().Account())
	if p == nil {
		return
	}
	wanted, ready := a.Demand()
	if e.s.choices.due = e.s.choices.due || a.Application().Undecided(); change.Shape && a.Shape() != nil {
		e.s.packer.See(a.Request(), a.Shape().Constraints, wanted)
	}
	if change.Unit {
		p.reservations.Trim(a, 0)
	}
	if a.Schedulable() {
		moved := p.pending.Add(a)
		if p.reservations.Trim(a, ready); moved || change.Order {
			p.arrived(a)
		}
		p.reservations.ClaimDestinations(a)
	} else if p.dequeue(a); wanted == 0 || !a.AwaitsLaunch() {
		// A reservation outlasts the moment in which a pod that was created for autoscalers has yet to be seen.
		p.reservations.Trim(a, 0)
	}
	if change.Nodes {
		p.requeue(pending.AskRelaxed{Ask: cmp.Or(a.Unit().Lead, a)})
	}
	p.autoscale.AskSynced(a)
}

func (e events) AskWithdrawn(a *workload.Ask) {
	if p := e.s.partitionFor(a.Application().Account()); p != nil {
		p.reservations.Trim(a, 0)
		p.reservations.Forget(a)
		p.dequeue(a)
		p.autoscale.AskWithdrawn(a)
	}
}

func (e events) ContainerEnded(c *workload.Container) {
	// It may have kept others of its application in its domain.
	if e.s.health.ContainerEnded(c); c.Ask().Topology().Binding() {
		e.ConstraintsChanged()
	}
}

func (e events) ExitsRecovered(app *workload.Application, exits []v1alpha1.Exit) {
	e.s.health.Recover(app.ID(), exits)
}

func (e events) VictimGone(c *workload.Container) {
	for _, p := range e.s.partitions {
		p.reservations.VictimGone(c)
	}
}

func (e events) LaunchSeen(app *workload.Application) {
	if p := e.s.partitionFor(app.Account()); p != nil {
		p.changed = true
	}
}

func (e events) PodBound(app *workload.Application) {
	e.s.partitionFor(app.Account()).requeue(pending.DelegateFreed{Application: app})
}

func (e events) PreparationFailed(c *workload.Container) { e.s.health.PreparationFailed(c) }

func (e events) ApplicationForgotten(id facts.AppID) { e.s.health.ApplicationForgotten(id) }
