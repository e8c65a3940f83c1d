// Package placement decides where containers go. It changes nothing: what it tries out, it tries in a transaction.
//
// A Filter says whether one container fits on a node, now or once other pods have left. Granting, reserving,
// preemption, the extender and the reasons for waiting all ask it. A rule about pod specs belongs in package
// node, and a rule that needs the scheduler's state belongs in Filter.Allows.
package placement

import (
	"time"

	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/health"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
)

// Placer finds nodes.
type Placer struct {
	clock     *clock.Clock
	cluster   *capacity.Cluster
	workloads *workload.Store
	health    *health.Tracker
	// workerNodes caches, by the name of a worker's shape, up to two nodes that masters leave room on for one.
	workerNodes map[workerKey][]*capacity.Node
}

// New returns a placer.
func New(c *clock.Clock, cluster *capacity.Cluster, workloads *workload.Store, failures *health.Tracker) *Placer {
	return &Placer{c, cluster, workloads, failures, map[workerKey][]*capacity.Node{}}
}

// Assignment is a node for one index of an ask.
type Assignment struct {
	Ask   *workload.Ask
	Index int32
	Node  *capacity.Node
}

// Failure is why no node was found.
type Failure uint8

const (
	// None means that nodes were found.
	None Failure = iota
	// ForClass holds for every ask of the same equivalence class.
	ForClass
	// ForAsk holds for this ask alone, because of its own locality, labels or earlier failures.
	ForAsk
)

// Result is nodes for all of a unit, or why there are none.
type Result struct {
	Assignments []Assignment
	Failure     Failure
	// LocalityWaits lists the asks that passed up a node which they will take later.
	LocalityWaits []LocalityWait
}

// LocalityWait says when an ask will accept nodes that are further away.
type LocalityWait struct {
	Ask   *workload.Ask
	Until time.Time
}

// Place finds nodes for all of a unit or for none of it. A gang may also use the holds that are its own.
func (p *Placer) Place(unit *workload.Unit, own []capacity.Charge) (result Result) {
	if !unit.IsGang() {
		p.placeOne(unit.Lead, &result)
		return result
	}
	var tx capacity.Txn
	defer tx.Rollback()
	tx.Remove(own...)
	for _, set := range unit.Members {
		filter := p.Filter(set.Ask)
		for member := range filter.Each(0, set.Count) {
			if !member.pick(&result) {
				if len(result.Assignments) > 0 && unit.Lead.Locality().Any() {
					result.Failure = ForAsk
				}
				return Result{Failure: result.Failure, LocalityWaits: result.LocalityWaits}
			}
			tx.Add(set.Ask.Hold(result.Assignments[len(result.Assignments)-1].Node))
		}
	}
	return result
}

func (p *Placer) placeOne(a *workload.Ask, result *Result) {
	first := a.Indexes().First()
	if n := a.MasterNode(); n != nil {
		result.Assignments = []Assignment{{a, first, n}}
		return
	}
	filter := p.Filter(a)
	for index := range a.Candidates {
		if filter.ForIndex(index).pick(result) || result.Failure == ForClass {
			return
		}
	}
	// A retry that waits for another node holds up no index that may use this one.
	if len(filter.avoided) > 0 && a.Indexes().Failures(first) > 0 {
		if fresh, exists := a.Indexes().FirstWithoutFailures(); exists {
			other := filter.ForIndex(fresh)
			other.avoided = other.nodesToAvoid()
			other.pick(result)
		}
	}
}

// Constrained reports whether a change to another node than the one that has room could let an ask be placed.
func (p *Placer) Constrained(a *workload.Ask) bool {
	return p.cluster.AntiAffinitySelects(a.Request().Constraints) || p.health.HasFailures(a) || a.Locality().Any()
}
