// Package scheduler decides which containers run where. Facts go in, plans come out, and it does no I/O,
// so equal input gives equal output.
//
// The state is updated in place, in the packages under internal, each of which owns a part of it. This package
// only connects them: it routes their events, and applies what they decide. These hold between calls:
//
//   - A node is charged for every pod on it that has not stopped, every grant on its way, and
//     every hold. A queue is charged the sum of its applications, and a parent of its children.
//   - No grant takes a node past its size, a queue or a user past a limit, or another's hold.
//   - Whatever waits is either eligible, or is made eligible by an event when its cause goes.
//   - All but reservations and back-offs can be rebuilt from pods, stored progress and stored run times.
package scheduler

import (
	"cmp"
	"errors"
	"time"

	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/config"
	"github.com/bobbin-dev/bobbin/scheduler/internal/container"
	"github.com/bobbin-dev/bobbin/scheduler/internal/health"
	"github.com/bobbin-dev/bobbin/scheduler/internal/packing"
	"github.com/bobbin-dev/bobbin/scheduler/internal/pending"
	"github.com/bobbin-dev/bobbin/scheduler/internal/placement"
	"github.com/bobbin-dev/bobbin/scheduler/internal/preemption"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/routing"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// Options holds the scheduler's timers and bounds.
type Options = config.Options

// DefaultOptions returns the options that the operator runs with.
func DefaultOptions() Options {
	return Options{
		NodeLostAfter:      2 * time.Minute,
		ExpireAfter:        10 * time.Minute,
		GangTimeout:        10 * time.Minute,
		ConfirmAfter:       10 * time.Second,
		SurfaceAfter:       5 * time.Second,
		MaxSurfaced:        256,
		IdleQueueAfter:     10 * time.Second,
		KeepFinishedPerApp: 100,
		KeepFinished:       5000,
	}
}

// ContainerStates draws the state machine of a container in Mermaid.
func ContainerStates() string { return container.Table.Mermaid() }

// Scheduler is not safe for concurrent use, even to read.
type Scheduler struct {
	options   Options
	clock     *clock.Clock
	cluster   *capacity.Cluster
	quotas    *quota.Manager
	workloads *workload.Store
	router    *routing.Router
	health    *health.Tracker
	placer    *placement.Placer
	packer    *packing.Packer
	budgets   preemption.Budgets
	choices   choices

	partitions []*partition // By name.
	turn       int          // The partition that was served last.
}

// New returns a scheduler that knows of nothing but the queues root and root.default.
func New(options Options) *Scheduler {
	s := &Scheduler{options: options, clock: &clock.Clock{}}
	listener := events{s}
	s.cluster = capacity.New(s.clock, options.NodeLostAfter, listener)
	s.quotas = quota.New(s.clock, options.IdleQueueAfter, s.cluster, listener)
	s.workloads = workload.NewStore(s.clock, &s.options, s.cluster, s.quotas, listener)
	s.router = routing.New(s.quotas, s.workloads)
	s.health = health.New(s.clock, s.cluster, s.workloads, listener.NodeFreed)
	s.packer = packing.New(s.cluster, s.quotas, s.workloads.Claims().Devices())
	s.placer = placement.New(s.clock, s.cluster, s.quotas, s.workloads, s.health, s.packer)
	s.quotas.Rebuild(nil)
	return s
}

// SetTime moves the clock. Timers fire in Schedule.
func (s *Scheduler) SetTime(now time.Time) { s.clock.Set(now) }

// Schedule decides what the facts and the time call for, and returns all that has accumulated since
// the last plan. It makes at most maxGrants grants, except that a gang is always granted whole.
// If it makes that many there may be more to come, without a new fact or a WakeAt.
func (s *Scheduler) Schedule(maxGrants int) plans.Plan {
	// 1. End the timeouts and back-offs that are due.
	s.clock.Fire()

	// 2. Work out what follows from the new facts: queues, limits, and what each ask wants.
	s.sync()

	// 3. Grant in order, reserve nodes for large units that would otherwise starve, and backfill those.
	s.grant(maxGrants)
	s.movePartitions(maxGrants)

	// 4. If a cycle is due, preempt for what has a right to resources, and show autoscalers the rest.
	s.workloads.WithdrawNotices(nil)
	for _, p := range s.partitions {
		if at := p.nextCycle(); !at.IsZero() && s.clock.Due(at) {
			s.runCycle(p, maxGrants)
		}
	}

	// 5. Delete the finished pods that are beyond the bounds.
	s.workloads.TrimFinishedPods()

	// 6. Hand over the plan, and say when to run again.
	s.packer.CatchUp()
	plan := s.workloads.TakePlan()
	plan.Queues, plan.Nodes, plan.WakeAt = s.quotas.TakeChanged(), s.cluster.TakeChanged(), s.clock.Next()
	for _, p := range s.partitions {
		if at := p.nextCycle(); !at.IsZero() {
			plan.WakeAt = clock.Earlier(cmp.Or(plan.WakeAt, at), at)
		}
	}
	return plan
}

// sync repeats until nothing is marked, since a finished application can remove its queue, and a new queue accept others.
func (s *Scheduler) sync() {
	for first := true; first || s.quotas.Stale() || s.workloads.HasDirtyApplications(); first = false {
		if s.router.Route(); first {
			s.router.RetryMoves()
		}
		s.workloads.Claims().Devices().Sync(s.quotas.Tree().DeviceClasses)
		s.quotas.Divide()
		s.workloads.Sync()
	}
}

// grant grants until the plan has maxGrants, or nothing more can be granted. Partitions take turns.
func (s *Scheduler) grant(maxGrants int) {
	for idle := 0; idle < len(s.partitions) && len(s.workloads.Plan().Grants) < maxGrants; idle++ {
		s.turn = (s.turn + 1) % len(s.partitions)
		if s.partitions[s.turn].scheduleOne() {
			s.workloads.Sync()
			idle = -1
		}
	}
	for _, p := range s.partitions {
		p.backfill.EndRound()
	}
}

// runCycle does for a partition what granting in order cannot.
func (s *Scheduler) runCycle(p *partition, maxGrants int) {
	decided := s.workloads.Plan().Decisions()
	p.pending.Requeue(pending.CycleBegan{})
	p.reservations.RecheckDependent()
	leaves := p.pending.Leaves()
	unfinished := p.preempt(leaves, &s.budgets)

	// Autoscalers are shown only what still waits once the preemptions have been applied.
	s.workloads.Sync()
	s.grant(maxGrants)
	unfinished = p.autoscale.Plan(leaves, maxGrants, p.applyAutoscale) || unfinished
	s.workloads.Sync()
	s.grant(maxGrants)

	// A cycle raises events itself. If they counted although it decided nothing, an idle scheduler would never rest.
	p.changed = unfinished || s.workloads.Plan().Decisions() > decided
}

// Audit recomputes every total and index from the containers, asks and reservations, and reports
// those that differ. It takes time for everything that the scheduler knows, and is meant for tests.
func (s *Scheduler) Audit() error {
	sums := quota.NewAudit()
	charges, err := s.workloads.Audit(sums)
	for _, p := range s.partitions {
		charges, err = append(charges, p.reservations.Audit(sums)...), errors.Join(err, p.pending.Audit())
	}
	return errors.Join(err, sums.Compare(s.quotas), s.cluster.Audit(charges))
}
