// Package preemption decides whom to preempt. It changes nothing that outlasts a transaction: it returns proposals, and the scheduler applies them.
//
// A cycle plans afresh every preemption whose victims have not been deleted yet, and prefers victims that have
// notice already. So a notice stands exactly while something needs it, and when it is up the need has just been checked.
//
// Two leaves are judged by the sibling queues that they are in or below. One of those preempts only up to its guarantee or its
// fair share, and a user only up to their share. Victims come only from queues and users that have more than that, so the pods that a preemption starts cannot be preempted in turn by the same rule.
// Evicting a large container or a gang can leave its queue below its guarantee. That queue still cannot preempt to
// restart it, because running it would take the queue past its guarantee.
package preemption

import (
	"iter"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/pending"
	"github.com/bobbin-dev/bobbin/scheduler/internal/placement"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/reservation"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

const (
	// MaxSteps bounds the containers and asks that one cycle looks at.
	MaxSteps = 200_000
	// stepsPerMember is what a cycle adds to that for one gang, which must be planned in one piece.
	stepsPerMember = 500
	// maxPreempting is how many units of one partition may be waiting for their victims at once.
	maxPreempting = 2048
)

// Proposal is a node for each container of a unit, and the victims that must leave before they can start.
type Proposal struct {
	Unit        workload.Unit
	Reason      reservation.Reason
	Assignments []placement.Assignment
	Victims     []*workload.Container
	// Destinations has a node for the replacement of each victim, if they are only moved.
	Destinations []placement.Assignment
}

// Inputs is what a cycle reads.
type Inputs struct {
	Clock        *clock.Clock
	Partition    *quota.Partition
	Workloads    *workload.Store
	Pending      *pending.Queue
	Reservations *reservation.Set
	Placer       *placement.Placer
	Budgets      *Budgets
}

// Cycle is one look at all that waits in a partition.
type Cycle struct {
	in           Inputs
	steps        int
	gangExtended bool // A gang has been given the steps that it needs.

	borrowers []borrower
	holders   map[*quota.QueueUsage][]holder // A leaf's applications, the first to lose first.
	weights   map[*quota.QueueUsage]float64  // The sum of a leaf's active users' weights.
	freeing   []freeingNode
	searched  map[string]int // How many of those have no room for a signature.
	failed    sets.Set[searchKey]
	disrupted map[*budget]int32
	spared    map[facts.AskID]time.Time
	movable   map[*workload.Container]bool // Whether another node has room for it.
	stuck     sets.Set[*workload.Container]
}

// freeingNode is a node where resources are coming free.
type freeingNode struct {
	node *capacity.Node
	// atMost, if known, bounds its room. Every kind of container looks at every such node, and most have none left.
	atMost resource.Vector
	known  bool
}

// searchKey is equal for searches that fail together.
type searchKey struct {
	class        *pending.Class
	reason       reservation.Reason
	leaf, parent *quota.QueueUsage
	within       int
	user         *quota.UserUsage
}

// NewCycle begins a cycle.
func NewCycle(in Inputs) *Cycle {
	c := &Cycle{
		in: in, steps: MaxSteps, holders: map[*quota.QueueUsage][]holder{}, weights: map[*quota.QueueUsage]float64{},
		searched: map[string]int{}, failed: sets.New[searchKey](), disrupted: map[*budget]int32{}, spared: map[facts.AskID]time.Time{},
		movable: map[*workload.Container]bool{}, stuck: sets.New[*workload.Container](),
	}
	c.findBorrowers()
	return c
}

// listFreeing lists the nodes where resources are coming free, before the first search. Most cycles make none.
func (c *Cycle) listFreeing() {
	if c.freeing != nil {
		return
	}
	c.freeing = []freeingNode{}
	for n := range c.in.Partition.Nodes().NodesWithLeavingPods() {
		c.freeing = append(c.freeing, freeingNode{node: n})
	}
	for r := range c.in.Reservations.Starving() {
		for _, hold := range r.Holds() {
			c.freeing = append(c.freeing, freeingNode{node: hold.Node})
		}
	}
}

// StepsUsed returns how much of MaxSteps the cycle has used.
func (c *Cycle) StepsUsed() int { return min(max(MaxSteps-c.steps, 0), MaxSteps) }

// Spared returns, for each ask that a container was spared from for being young, the first time at which one no longer will be.
func (c *Cycle) Spared() map[facts.AskID]time.Time { return c.spared }

// Proposals yields one for each waiting unit of a leaf that has a right to resources and can be given them.
// The caller must apply each proposal before it takes the next.
func (c *Cycle) Proposals(leaf *quota.QueueUsage) iter.Seq[Proposal] {
	return func(yield func(Proposal) bool) {
		acrossQueues := (len(c.borrowers) > 0 || c.in.Reservations.AnyStarving()) &&
			(!leaf.Below(c.in.Partition.Root()).Guaranteed().IsZero() || leaf.Policy().PreemptFor == v1alpha1.PreemptForFairShare)
		if within := leaf.Policy().PreemptWithin; !acrossQueues && (within == v1alpha1.PreemptNever || within == "") && !c.in.Workloads.AnyRestartable() {
			return
		}
		c.listFreeing()
		for lane := range c.in.Pending.Lanes(leaf) {
			for a := range lane.Asks {
				lacking := c.lacking(a)
				for ; lacking > 0; lacking-- {
					proposal, found := c.propose(a)
					if !found {
						break
					}
					if !yield(proposal) {
						return
					}
					c.rankBorrowers(proposal.Victims)
				}
				if c.steps--; c.steps <= 0 {
					return
				}
				if lacking > 0 && !c.unlikeItsClass(a) {
					break // The rest of the lane would fail too.
				}
			}
		}
	}
}

// lacking counts the units of an ask that nothing has been preempted for yet.
func (c *Cycle) lacking(a *workload.Ask) int {
	_, ready := a.Demand()
	// Containers that share a claim's devices need room for them once.
	if a.Gang().Incomplete() || a.Sizing().Claims.OneNode() != "" {
		ready = min(ready, 1)
	}
	return int(ready) - c.in.Reservations.PreemptingFor(a)
}

// unlikeItsClass reports whether an ask can fail where the others of its class would not.
func (c *Cycle) unlikeItsClass(a *workload.Ask) bool {
	return !a.IsExternalMaster() && !new(a.Unit()).MayPreempt() || a.Refused() || a.PodsDiffer() || c.in.Placer.Constrained(a)
}

// propose tries each reason that the leaf's settings allow.
func (c *Cycle) propose(a *workload.Ask) (Proposal, bool) {
	if c.steps--; c.steps <= 0 || c.in.Reservations.Preempting() >= maxPreempting {
		return Proposal{}, false
	}
	// A reservation against starvation is replaced, so its quota must not count twice.
	unit, own := a.Unit(), c.in.Reservations.Oldest(a)
	extraQuota := unit.Amount.All
	if own != nil && own.Reason() == reservation.Starvation {
		extraQuota = resource.Vector{}
	}
	for _, reason := range [...]reservation.Reason{reservation.Consolidation, reservation.Guarantee, reservation.FairShare, reservation.Priority, reservation.UserShare} {
		if !c.entitled(a, reason, extraQuota) {
			continue
		}
		if proposal, found := c.proposeFor(reason, &unit, extraQuota); found {
			return proposal, true
		}
	}
	return Proposal{}, false
}

// entitled reports whether an ask may preempt for a reason, and anyone holds what it could take.
func (c *Cycle) entitled(a *workload.Ask, reason reservation.Reason, extraQuota resource.Vector) bool {
	app := a.Application()
	leaf, user := app.Leaf(), app.Account().User()
	allowed := func(setting v1alpha1.PreemptWithin) bool {
		return leaf.Policy().PreemptWithin == setting || leaf.Policy().PreemptWithin == v1alpha1.PreemptPriorityAndUserShare
	}
	switch reason {
	case reservation.Consolidation:
		return c.in.Workloads.AnyRestartable() && leaf.Policy().PreemptFor != v1alpha1.PreemptForNever && new(a.Unit()).FitsIn(c.in.Partition.Nodes().Room().Unused)
	case reservation.Priority:
		if !allowed(v1alpha1.PreemptPriority) {
			return false
		}
		holders := c.holdersIn(leaf)
		return len(holders) > 0 && holders[0].app.Priority() < app.Priority()
	case reservation.UserShare:
		return allowed(v1alpha1.PreemptUserShare) && c.withinShare(user, extraQuota) && slices.ContainsFunc(c.holdersIn(leaf), func(other holder) bool {
			c.steps--
			return other.app.Account().User() != user && !c.withinShare(other.app.Account().User(), resource.Vector{})
		})
	case reservation.FairShare:
		return leaf.Policy().PreemptFor == v1alpha1.PreemptForFairShare && slices.ContainsFunc(c.borrowers, func(b borrower) bool {
			c.steps--
			return b.leaf != leaf && wouldHave(leaf.Below(b.leaf), extraQuota) < excess(b.leaf.Below(leaf))
		})
	}
	// A queue that never preempts still takes back what is only held.
	return (len(c.borrowers) > 0 && leaf.Policy().PreemptFor != v1alpha1.PreemptForNever || c.in.Reservations.AnyStarving()) &&
		len(withinGuarantee(a, extraQuota)) > 0
}

// withinGuarantee lists the ask's leaf and those of its ancestors below the root that would be within their guarantee with some quota more.
func withinGuarantee(a *workload.Ask, more resource.Vector) (queues []*quota.QueueUsage) {
	for q := a.Application().Leaf(); q.Parent() != nil; q = q.Parent() {
		if a.View().WithinGuarantee(q, more) {
			queues = append(queues, q)
		}
	}
	return queues
}

func (c *Cycle) proposeFor(reason reservation.Reason, unit *workload.Unit, extraQuota resource.Vector) (Proposal, bool) {
	a := unit.Lead
	leaf, view := a.Application().Leaf(), a.View()
	s := search{cycle: c, unit: *unit, reason: reason, view: view, leaf: leaf, extraQuota: extraQuota}
	key := searchKey{class: c.in.Pending.ClassOf(a), reason: reason, leaf: leaf}
	if reason == reservation.Guarantee {
		// Sibling leaves that are both within their guarantee, or both not, have the same victims.
		if s.within = withinGuarantee(a, extraQuota); leaf.Policy().PreemptFor != v1alpha1.PreemptForNever && !leaf.NearlyServed() {
			key.leaf, key.parent, key.within = nil, leaf.Parent(), len(s.within)
		}
	} else if reason != reservation.FairShare {
		key.user = a.Application().Account().User()
	}
	// Victims would die for nothing if the API server, or a kube-scheduler, went on refusing the pod.
	if c.failed.Has(key) || a.IsExternalMaster() || a.HasCleanupHold() || !unit.MayPreempt() || a.Route() == plans.Delegated && a.NotStarted() != nil && a.NotStarted().WaitingReason != "" {
		return Proposal{}, false
	}
	request := c.in.Reservations.Request(unit)
	if c.in.Reservations.PreemptingFor(a) > 0 {
		request.Own = quota.Amount{} // That is for other containers of the ask.
	}
	violation := unit.Check(&request)
	if violation.Blocks() && (violation.Kind != quota.QueueLimit || reason == reservation.Consolidation) {
		return Proposal{}, false
	}
	s.own = request.Own.All
	first, stuck := s, c.stuck.Len()
	proposal, found := s.run(violation.Blocks())
	// A victim that found nowhere to go beside the others is left out of the next search.
	for tries := 1; !found && c.stuck.Len() > stuck && tries < maxMoveSearches; tries++ {
		s, stuck = first, c.stuck.Len()
		proposal, found = s.run(violation.Blocks())
	}
	// A queue's limit says nothing about asks of other leaves.
	if !found && !violation.Blocks() && !c.unlikeItsClass(a) {
		c.failed.Insert(key)
	}
	return proposal, found
}
