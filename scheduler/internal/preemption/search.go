package preemption

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/placement"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/reservation"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

const (
	// nodesCompared is how many nodes that could be cleared are compared for the fewest victims.
	nodesCompared = 16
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
	// scope is the queue that victims must be below: the first, from the leaf
	// up, that the unit would take past its guarantee, or else the root.
	scope *quota.QueueUsage
	own   resource.Vector // The quota of the unit's reservation against starvation.

	assignments []placement.Assignment
	victims     []*workload.Container
	// tx has the first so many of them. Most searches end with one of each, and never need it.
	tx              capacity.Txn
	placed, evicted int
	cursor          int // How many of the cycle's freeing nodes have no room for the container in hand.
}

// run finds a node for every container of the unit, and then frees the quota. If either fails there is no proposal, so a
// gang never preempts for only some of its members. Nor is there one if the unit fits and is not over a queue's limit.
func (s *search) run(overLimit bool) (Proposal, bool) {
	defer s.tx.Rollback()
	found, fitsAlready := s.findNodes()
	if !found || fitsAlready && !overLimit || slices.ContainsFunc(s.view.WithWhole(), func(v *quota.View) bool { return !s.freeQuota(v) }) {
		s.cycle.countDisruptions(s.victims, -1)
		return Proposal{}, false
	}
	return Proposal{Unit: s.unit, Reason: s.reason, Assignments: s.assignments, Victims: s.victims}, true
}

// tryOut adds what has been chosen so far to the transaction, so that the rest of the search sees it.
func (s *search) tryOut() {
	for ; s.placed < len(s.assignments); s.placed++ {
		s.tx.Add(s.assignments[s.placed].Ask.Hold(s.assignments[s.placed].Node))
	}
	for ; s.evicted < len(s.victims); s.evicted++ {
		s.victims[s.evicted].AssumeEvicted(&s.tx)
	}
}

// findNodes places the containers one after another. Each takes a node that has room, or else the one that costs least to clear.
func (s *search) findNodes() (found, fitsAlready bool) {
	c, fitsAlready := s.cycle, true
	for set := range s.unit.PodSets {
		a, size := set.Ask, set.Ask.Request().Size
		if !size.Times(int64(set.Count)).FitsIn(a.View().Available()) {
			return false, false
		}
		if s.unit.Count > 1 && !c.gangExtended {
			c.steps, c.gangExtended = c.steps+stepsPerMember*int(min(s.unit.Count, maxMembers)), true
		}
		filter, signature := c.in.Placer.Filter(a), a.Signature()
		if filter.PassesUpRoom() {
			return false, false
		}
		// Indexes with localities of their own differ in the nodes that they can use.
		skip, perIndex := int32(0), a.Locality().PerIndex()
		if perIndex && !s.unit.IsGang() {
			skip = int32(c.in.Reservations.PreemptingFor(a))
		}
		s.cursor = c.searched[signature]
		for member := range filter.Each(skip, set.Count) {
			if perIndex {
				s.cursor = c.searched[signature]
			}
			s.tryOut()
			n := member.Best()
			if n == nil {
				fitsAlready, n = false, s.clearNode(member, size)
			}
			if n == nil {
				return false, false
			}
			s.assignments = append(s.assignments, placement.Assignment{Ask: a, Node: n})
		}
		if s.unit.Count == 1 && !c.unlikeItsClass(a) {
			c.searched[signature] = s.cursor
		}
	}
	return true, fitsAlready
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
				s.choose(s.withGang(victim, nil))
				s.tryOut()
			}
		}
		if !lack().IsZero() {
			return false
		}
	}
	return true
}

// candidate is a way to make room on one node.
type candidate struct {
	node    *capacity.Node
	victims []*workload.Container
	// Its cost, the weightiest first.
	masters, violations, withoutNotice int
}

func (c *candidate) cheaper(other *candidate) bool {
	return cmp.Or(cmp.Compare(c.masters, other.masters), cmp.Compare(c.violations, other.violations),
		cmp.Compare(c.withoutNotice, other.withoutNotice), cmp.Compare(len(c.victims), len(other.victims))) < 0
}

// roomOn returns the room that a node will have for a preemption without any more victims.
func (s *search) roomOn(n *capacity.Node) resource.Vector {
	return n.FreeAfterTermination().Add(s.cycle.in.Reservations.Displaceable(n))
}

// clearNode chooses the cheapest victims that make room for a container, and returns their node or nil.
func (s *search) clearNode(filter *placement.Filter, size resource.Vector) *capacity.Node {
	c := s.cycle
	for ; s.cursor < len(c.freeing); s.cursor++ {
		if f := &c.freeing[s.cursor]; f.node.Present() && (!f.known || size.FitsIn(f.atMost)) {
			room := s.roomOn(f.node)
			if filter.Fits(f.node, room) {
				return f.node
			}
			f.atMost, f.known = room, s.placed == 0 // What is only tried out may be rolled back.
		}
		c.steps--
	}

	var best *candidate
	seen, found := sets.New[*capacity.Node](), 0
	for victim := range s.candidates {
		n := victim.Node()
		if n == nil || seen.Has(n) {
			continue
		}
		if seen.Insert(n); !filter.Suits(n) {
			continue
		}
		if best == nil && s.sufficesAlone(victim, size) {
			best = &candidate{node: n, victims: []*workload.Container{victim}}
			break
		}
		if option := s.victimsOn(n, size); option != nil {
			if found++; best == nil || option.cheaper(best) {
				best = option
			}
			if best.withoutNotice == 0 || best.masters+best.violations == 0 && (len(best.victims) == 1 || found >= nodesCompared) {
				break
			}
		}
	}
	if best == nil {
		return nil
	}
	s.choose(best.victims)
	return best.node
}

// sufficesAlone reports whether one ordinary worker makes room by itself, which no search could better.
func (s *search) sufficesAlone(c *workload.Container, size resource.Vector) bool {
	lack := lackOf(size, s.roomOn(c.Node()))
	return c.Ask().Gang() == nil && !isMaster(c) && lack.FitsIn(c.Size()) && s.cycle.violations(c) == 0 && s.mayEvict(c, lack, nil)
}

// victimsOn returns the victims that make room on a node, or nil if those that may be evicted do not.
func (s *search) victimsOn(n *capacity.Node, size resource.Vector) *candidate {
	room := s.roomOn(n)
	var victims []*workload.Container
	for _, c := range s.evictionOrder(n, lackOf(size, room)) {
		if size.FitsIn(room) {
			break
		}
		if slices.Contains(victims, c) || !s.mayEvict(c, lackOf(size, room), victims) {
			continue
		}
		for _, member := range s.withGang(c, victims) {
			if victims = append(victims, member); member.Node() == n {
				room = room.Add(member.Size())
			}
		}
	}
	if !size.FitsIn(room) {
		return nil
	}
	// One that was chosen early may not be needed beside a larger one that came after it.
	for i := len(victims) - 2; i >= 0; i-- {
		if c := victims[i]; c.Ask().Gang() == nil && size.FitsIn(room.Sub(c.Size())) {
			victims, room = slices.Delete(victims, i, i+1), room.Sub(c.Size())
		}
	}
	option := &candidate{node: n, victims: victims, violations: s.cycle.violations(victims...)}
	for _, c := range victims {
		option.masters += oneIf(isMaster(c))
		option.withoutNotice += oneIf(!c.HasNotice())
	}
	return option
}

// evictionOrder returns the containers on a node that could be victims, the first to go first.
func (s *search) evictionOrder(n *capacity.Node, lack resource.Vector) []*workload.Container {
	type ranked struct {
		container    *workload.Container
		tier         int
		help, excess float64
	}
	var list []ranked
	for c := range s.cycle.in.Workloads.ContainersOn(n) {
		if s.cycle.steps--; s.mayEvict(c, lack, nil) {
			tier := 8*oneIf(isMaster(c)) + 4*oneIf(s.cycle.violations(c) > 0) + 2*oneIf(!c.HasNotice()) + oneIf(c.Ask().Gang() != nil)
			list = append(list, ranked{c, tier, c.Size().Min(lack).DominantShare(lack), excess(leafOf(c))})
		}
	}
	slices.SortStableFunc(list, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(a.tier, b.tier), cmp.Compare(b.help, a.help), cmp.Compare(b.excess, a.excess),
			losesFirst(a.container.Ask().Application(), b.container.Ask().Application()))
	})
	containers := make([]*workload.Container, len(list))
	for i := range list {
		containers[i] = list[i].container
	}
	return containers
}

// withGang returns a container with those that must go if it does: the rest of a gang that would fall below its minimum.
func (s *search) withGang(c *workload.Container, chosen []*workload.Container) []*workload.Container {
	if g := c.Ask().Gang(); g != nil {
		var staying []*workload.Container
		for member := range g.Members {
			if s.cycle.steps--; !member.IsVictim() && member.Pod() != nil && !slices.Contains(chosen, member) {
				staying = append(staying, member)
			}
		}
		if len(staying) <= int(g.Min()) {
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
