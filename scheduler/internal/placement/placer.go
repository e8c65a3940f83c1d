// Package placement decides where containers go. It changes nothing: what it tries out, it tries in a transaction.
//
// A Filter says whether one container fits on a node, now or once other pods have left. Granting, reserving,
// preemption, the extender and the reasons for waiting all ask it. A rule about pod specs belongs in package
// node, and a rule that needs the scheduler's state belongs in Filter.Allows.
package placement

import (
	"cmp"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/health"
	"github.com/bobbin-dev/bobbin/scheduler/internal/packing"
	"github.com/bobbin-dev/bobbin/scheduler/internal/pending"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/sizing"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Placer finds nodes.
type Placer struct {
	clock     *clock.Clock
	cluster   *capacity.Cluster
	workloads *workload.Store
	health    *health.Tracker
	quotas    *quota.Manager
	packer    *packing.Packer
	// partition, unless it is empty, is searched in place of the asks' own.
	partition string
	// workerNodes caches, by the name of a worker's shape, up to two nodes that masters leave room on for one.
	workerNodes map[workerKey][]*capacity.Node
	places      []place // Scratch space.
}

// New returns a placer.
func New(c *clock.Clock, cluster *capacity.Cluster, quotas *quota.Manager, workloads *workload.Store, failures *health.Tracker, packer *packing.Packer) *Placer {
	return &Placer{clock: c, cluster: cluster, workloads: workloads, health: failures, quotas: quotas, packer: packer, workerNodes: map[workerKey][]*capacity.Node{}}
}

// Assignment is a node for one index of an ask.
type Assignment struct {
	Ask   *workload.Ask
	Index int32
	Node  *capacity.Node

	sizing *sizing.Sizing
	size   resource.Vector
}

// Hold returns the charge that holds the node for the container.
func (a *Assignment) Hold() capacity.Charge {
	return capacity.Charge{Node: a.Node, Kind: capacity.HoldForWaiting, Size: a.size, Footprint: a.Ask.Footprint(a.sizing).Held()}
}

// Try puts the container on its node, with its volumes and devices, until the transaction is rolled back.
func (a *Assignment) Try(tx *capacity.Txn) {
	tx.Add(capacity.Charge{Node: a.Node, Kind: capacity.HoldForWaiting, Size: a.size, Footprint: a.Ask.Footprint(a.sizing)})
	a.sizing.Claims.Try(tx, a.Node)
}

// Unprepared reports whether Bobbin must prepare the container's claims before it can bind it.
func (a Assignment) Unprepared() bool {
	return a.sizing.Claims.Unprepared(a.Node) && a.Ask.Route() == plans.Direct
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
	// Obstacles says what may end a failure.
	Obstacles pending.Obstacles
}

// LocalityWait says when an ask will accept nodes that are further away.
type LocalityWait struct {
	Ask   *workload.Ask
	Until time.Time
}

// Place finds nodes for all of a unit or for none of it. It may use the holds that are its own.
func (p *Placer) Place(unit *workload.Unit, own []capacity.Charge) (result Result) {
	dependent := p.DependsOnPods(unit)
	switch {
	case unit.IsGang() && !dependent && p.partition == "" && exceedsRoom(unit, len(own) > 0):
		result.Failure = ForClass
	case unit.IsGang() || dependent:
		result = p.placeTentatively(unit, own, dependent)
	default:
		p.placeOne(unit.Lead, &result)
	}
	if result.Failure != None && p.Constrained(unit.Lead) {
		result.Obstacles.Constrained = true
	}
	return result
}

// exceedsRoom reports whether a unit needs more than all of its partition's nodes have free, with or without what is held.
func exceedsRoom(unit *workload.Unit, withHeld bool) bool {
	room := unit.Lead.Application().Leaf().Partition().Nodes().Room()
	if withHeld {
		return !unit.FitsIn(room.Unused)
	}
	return !unit.FitsIn(room.Free)
}

// placeTentatively places a unit that needs a transaction: to set its own holds aside, or for its members to see one another.
func (p *Placer) placeTentatively(unit *workload.Unit, own []capacity.Charge, dependent bool) (result Result) {
	var tx capacity.Txn
	defer tx.Rollback()
	if tx.Remove(own...); unit.IsGang() {
		p.placeGang(unit, &tx, dependent, &result)
	} else {
		p.placeOne(unit.Lead, &result)
	}
	if result.Failure != None && dependent {
		p.addObstacles(unit, &result.Obstacles)
	}
	return result
}

// DependsOnPods reports whether other pods, or a lack of volumes or devices, can keep any of a unit off a node that has room for it.
func (p *Placer) DependsOnPods(unit *workload.Unit) bool {
	for set := range unit.PodSets {
		if p.cluster.DependsOnPods(set.Ask.Request().Constraints) || set.Ask.PodsDiffer() {
			return true
		}
	}
	return false
}

// addObstacles adds the unit's rules, unless it is one container for which no node has room anyway.
func (p *Placer) addObstacles(unit *workload.Unit, obstacles *pending.Obstacles) {
	request := unit.Lead.Request()
	if request.IgnoreRules = true; !unit.IsGang() && !unit.Lead.PodsDiffer() && p.cluster.Best(request, nil) == nil {
		return
	}
	obstacles.Constrained = true
	seen := sets.New[string]()
	for set := range unit.PodSets {
		for _, selector := range set.Ask.Request().Constraints.Selectors() {
			if !seen.Has(selector.Key()) {
				seen.Insert(selector.Key())
				obstacles.Selectors = append(obstacles.Selectors, selector)
			}
		}
	}
}

func (p *Placer) placeGang(unit *workload.Unit, tx *capacity.Txn, dependent bool, result *Result) {
	plan, furthest := gangPlan{placer: p, tx: tx}, -1
	plan.Choose = func(member *Filter) *capacity.Node {
		n := member.pick(result)
		if placed := len(plan.assignments); n == nil && placed > furthest {
			if furthest = placed; dependent {
				request := member.request
				request.Within = node.Label{}
				result.Obstacles.Why = fmt.Sprintf("%d can be placed, and for the next %s", placed, p.cluster.Explain(request))
			}
		}
		return n
	}
	if result.Assignments = plan.run(unit); result.Assignments != nil {
		result.Failure = None
	} else if result.Failure = cmp.Or(result.Failure, ForClass); furthest > 0 && unit.Lead.Locality().Any() {
		result.Failure = ForAsk
	}
}

func (p *Placer) placeOne(a *workload.Ask, result *Result) {
	first := a.Indexes().First()
	filter := p.Filter(a)
	found := func(f *Filter, n *capacity.Node) bool {
		if n != nil {
			result.Assignments, result.Failure = []Assignment{f.On(n)}, None
		}
		return n != nil
	}
	if found(&filter, a.MasterNode()) {
		return
	}
	for index := range a.Candidates {
		if f := filter.ForIndex(index); found(f, f.pick(result)) || result.Failure == ForClass {
			return
		}
	}
	// A retry that waits for another node holds up no index that may use this one.
	if len(filter.avoided) > 0 && a.Indexes().Failures(first) > 0 {
		if fresh, exists := a.Indexes().FirstWithoutFailures(); exists {
			other := filter.ForIndex(fresh)
			other.avoided = other.nodesToAvoid()
			found(other, other.pick(result))
		}
	}
}

// Constrained reports whether a change to another node than the one that has room could let an ask be placed.
func (p *Placer) Constrained(a *workload.Ask) bool {
	return p.cluster.AntiAffinitySelects(a.Request().Constraints) || p.health.HasFailures(a) || a.Locality().Any() || a.MayHavePeers()
}
