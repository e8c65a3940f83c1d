package preemption

import (
	"slices"
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/placement"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/reservation"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

const (
	// maxMembers bounds the steps that a gang is given. No cluster runs more pods.
	maxMembers = 150_000
)

// search finds the nodes and victims for one unit.
type search struct {
	cycle  *Cycle
	unit   workload.Unit
	reason reservation.Reason
	view   *quota.View
	leaf   *quota.QueueUsage
	// within lists those of the unit's queues that it leaves within their guarantee, and extraQuota is what it adds to them.
	within     []*quota.QueueUsage
	extraQuota resource.Vector
	own        resource.Vector // The quota of the unit's reservation against starvation.

	// patientUntil is until when containers are known to end by themselves fast enough to make room for the unit, or zero.
	patientUntil time.Time
	// dependent says that pods can be in the unit's way by more than the room that they take.
	dependent bool

	assignments  []placement.Assignment
	victims      []*workload.Container
	destinations []placement.Assignment
	// tx has the first so many victims. Most searches end with one, and never need it.
	tx      capacity.Txn
	evicted int
	placed  bool // It has members of the unit too.
	planned bool // The search for nodes is over.
	cursor  int  // How many of the cycle's freeing nodes have no room for the container in hand.
	// distant holds the containers that keep a member, for which it was listed, off other nodes than their own.
	distant    []*workload.Container
	distantFor *workload.Ask
}

// run finds a node for every container of the unit, and then frees the quota. If either fails there is no proposal, so a
// gang never preempts for only some of its members. Nor is there one if the unit fits and is not over a queue's limit.
func (s *search) run(overLimit bool) (Proposal, bool) {
	defer s.tx.Rollback()
	s.dependent = s.cycle.in.Placer.DependsOnPods(&s.unit)
	if s.reason.AcrossQueues() {
		s.patientUntil = s.leaf.Partition().Turnover.CoversUntil(s.unit.Amount.All, s.cycle.in.Clock.Now())
	}
	found, fitsAlready := s.findNodes()
	s.planned = true
	if !found || fitsAlready && !overLimit || slices.ContainsFunc(s.view.WithWhole(), func(v *quota.View) bool { return !s.freeQuota(v) }) ||
		s.reason == reservation.Consolidation && !s.findDestinations() {
		s.cycle.countDisruptions(s.victims, -1)
		return Proposal{}, false
	}
	return Proposal{Unit: s.unit, Reason: s.reason, Assignments: s.assignments, Victims: s.victims, Destinations: s.destinations}, true
}

// tryOut adds the victims that have been chosen so far to the transaction, so that the rest of the search sees them leave.
func (s *search) tryOut() {
	for ; s.evicted < len(s.victims); s.evicted++ {
		s.victims[s.evicted].AssumeEvicted(&s.tx)
	}
}

// findNodes finds a node for each container. Each takes a node that has room, or else the one that costs least to clear.
func (s *search) findNodes() (found, fitsAlready bool) {
	c, a := s.cycle, s.unit.Lead
	for set := range s.unit.PodSets {
		if !set.Ask.Sizing().Size.Times(int64(set.Count)).FitsIn(set.Ask.View().Available()) || new(c.in.Placer.Filter(set.Ask)).PassesUpRoom() {
			return false, false
		}
	}
	switch own := c.in.Reservations.Oldest(a); {
	case own == nil || own.Reason() != reservation.Starvation:
	case s.reason == reservation.Consolidation:
		s.tx.Remove(own.Holds()...)
	case s.dependent:
		for _, hold := range own.Holds() {
			s.tx.Ignore(hold)
		}
	}
	if s.unit.IsGang() {
		return s.findNodesForGang()
	}
	// Indexes with localities or pods of their own differ in the nodes that they can use.
	filter, skip := c.in.Placer.Filter(a), 0
	if a.Locality().PerIndex() || a.PodsDiffer() {
		skip = c.in.Reservations.PreemptingFor(a)
	}
	s.cursor = c.searched[a.Signature()]
	for member := range filter.Each(int32(skip), 1) {
		n := member.Best()
		if fitsAlready = n != nil; !fitsAlready {
			n = s.clearNode(member)
		}
		if n != nil {
			s.assignments = []placement.Assignment{member.On(n)}
		}
	}
	if s.assignments != nil && !s.dependent && !c.unlikeItsClass(a) && s.reason != reservation.Consolidation {
		c.searched[a.Signature()] = s.cursor
	}
	return s.assignments != nil, fitsAlready
}

func (s *search) findNodesForGang() (found, fitsAlready bool) {
	c, cleared := s.cycle, 0
	if s.unit.Count > 1 && !c.gangExtended {
		c.steps, c.gangExtended = c.steps+stepsPerMember*int(min(s.unit.Count, maxMembers)), true
	}
	var last *workload.Ask
	s.assignments = c.in.Placer.PlanGang(&s.unit, &s.tx, placement.Means{Costs: s.costsOn, Spent: func() float64 { return costOf(s.victims...) }, Choose: func(member *placement.Filter) *capacity.Node {
		if a := member.Ask(); a != last || s.dependent || a.Locality().PerIndex() {
			s.cursor, last = c.searched[a.Signature()], a
		}
		n, before := member.Best(), len(s.victims)
		if n == nil && c.steps > 0 {
			n, cleared = s.clearNode(member), cleared+1
			s.tx.OnRollback(func() {
				// If a domain does not hold the gang after all, its victims are not needed.
				if !s.planned {
					c.countDisruptions(s.victims[before:], -1)
					s.victims, s.evicted, cleared = s.victims[:before], before, cleared-1
				}
			})
			s.tryOut()
		}
		s.placed = true
		return n
	}})
	return s.assignments != nil, cleared == 0
}

// freeQuota chooses victims anywhere below each queue whose limit in a view is still in the way.
func (s *search) freeQuota(v *quota.View) bool {
	for q := s.leaf; q != nil; q = q.Parent() {
		lack := func() resource.Vector { return v.OverLimit(q, s.unit.Amount.All, s.own) }
		if lack().IsZero() {
			continue
		}
		s.tryOut()
		for victim := range s.candidates {
			if short := lack(); short.IsZero() {
				break
			} else if q.Contains(leafOf(victim)) && v.Includes(victim.Node().Taints()) && s.mayEvict(victim, short, nil) {
				s.choose(s.withOthers(victim, nil))
				s.tryOut()
			}
		}
		if !lack().IsZero() {
			return false
		}
	}
	return true
}

// withOthers returns a container with those that must go if it does: the rest of a gang that would
// fall below its minimum, and those of its queue that share the devices which it is charged for.
func (s *search) withOthers(c *workload.Container, chosen []*workload.Container) []*workload.Container {
	all := s.withGang(c, chosen)
	for _, other := range c.Sharers() {
		if other.Preemptible() && leafOf(other) == leafOf(c) && !slices.Contains(chosen, other) && !slices.Contains(all, other) {
			all = append(all, s.withGang(other, slices.Concat(chosen, all))...)
		}
	}
	return all
}

func (s *search) withGang(c *workload.Container, chosen []*workload.Container) []*workload.Container {
	if g := c.Ask().Gang(); g != nil {
		var staying []*workload.Container
		for member := range g.Members {
			if s.cycle.steps--; !member.IsVictim() && member.Pod() != nil && !slices.Contains(chosen, member) {
				staying = append(staying, member)
			}
		}
		if g.Needs(c, staying) {
			return staying
		}
	}
	return []*workload.Container{c}
}

func (s *search) choose(victims []*workload.Container) {
	c := s.cycle
	s.victims = append(s.victims, victims...)
	c.countDisruptions(victims, 1)
	for _, victim := range victims {
		if n, last := victim.Node(), len(c.freeing)-1; last >= s.cursor && c.freeing[last].node == n {
			c.freeing[last].known = false
		} else if n != nil {
			c.freeing = append(c.freeing, freeingNode{node: n})
		}
	}
}

// lackOf returns how much more room a size needs, in the resources that it asks for.
func lackOf(size, room resource.Vector) (lack resource.Vector) {
	for name, amount := range size.All() {
		if short := amount - room.Get(name); short > 0 {
			lack = lack.With(name, short)
		}
	}
	return lack
}

func leafOf(c *workload.Container) *quota.QueueUsage { return c.Ask().Application().Leaf() }

func isMaster(c *workload.Container) bool { return c.Ask().Role() == v1alpha1.RoleMaster }

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
