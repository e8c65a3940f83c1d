package scheduler

import (
	"cmp"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/diagnose"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// ReportApplication returns what the scheduler knows of an application. One that has been
// removed is reported for as long as it has pods.
func (s *Scheduler) ReportApplication(id facts.AppID) (reports.Application, bool) {
	app := s.workloads.Application(id)
	report, exists := app.Report()
	if exists {
		report.Wait = diagnose.Application(app)
		if p := s.partitionFor(app.Account()); p != nil {
			p.reservations.ListNodes(app, &report.HeldNodes)
		}
	}
	return report, exists
}

// ExpectedStart returns when an application that has no running worker is expected to be granted what it waits for.
func (s *Scheduler) ExpectedStart(id facts.AppID) reports.Start {
	app := s.workloads.Application(id)
	if app == nil || !app.Eligible() {
		return reports.Start{}
	}
	return s.partitionFor(app.Account()).timetable.Start(app)
}

// Lifetime returns how long an application that asks for none may last in its queue. Zero is no limit, or no queue.
func (s *Scheduler) Lifetime(id facts.AppID) time.Duration {
	if app := s.workloads.Application(id); app != nil && app.InQueue() {
		policy := app.Leaf().Policy()
		return time.Duration(cmp.Or(policy.DefaultLifetimeSeconds, policy.MaxLifetimeSeconds)) * time.Second
	}
	return 0
}

// ReportAsk returns what the scheduler knows of an ask.
func (s *Scheduler) ReportAsk(id facts.AskID) (reports.Ask, bool) {
	a := s.workloads.Ask(id)
	report, exists := a.Report()
	if !exists {
		return report, false
	}
	var why *diagnose.Partition
	if app := a.Application(); app.Eligible() {
		p := s.partitionFor(app.Account())
		why = &diagnose.Partition{Cluster: s.cluster, Placer: s.placer, Pending: p.pending, Reservations: p.reservations, Autoscale: p.autoscale}
		report.Headroom = a.View().Headroom(app.Account().User(), s.cluster.Free(p.quota.Name()))
	}
	report.Wait = why.Ask(a, report.Counts.Pending)
	return report, true
}

// QuotaOf returns what a pod's queue is charged for it, with the devices of its claims.
func (s *Scheduler) QuotaOf(pod types.UID) (charged resource.Vector) {
	if c := s.workloads.ContainerOf(pod); c != nil {
		charged, _ = c.Quota()
	}
	return charged
}

// AwaitsReplacements reports whether an adopted gang keeps its place for members that it has lost. A plan says when one with no members stops.
func (s *Scheduler) AwaitsReplacements(app facts.AppID, gang string) bool {
	return s.workloads.AwaitsReplacements(app, gang)
}

// QueueNames returns the names of all queues, declared or not, with every parent before its children.
func (s *Scheduler) QueueNames() []string { return s.quotas.QueueNames() }

// ReportQueue returns what the scheduler knows of a queue, as of the last Schedule.
func (s *Scheduler) ReportQueue(name string) (reports.Queue, bool) { return s.quotas.Report(name) }

// ReportNode returns what the scheduler has on a node.
func (s *Scheduler) ReportNode(name string) reports.Node {
	if n := s.cluster.Node(name); n != nil {
		return s.workloads.ReportNode(n)
	}
	return reports.Node{}
}

// Unreachable reports whether a node is out of touch or missing, whether or not it is lost yet.
func (s *Scheduler) Unreachable(name string) bool {
	n := s.cluster.Node(name)
	return n != nil && n.Unreachable()
}
