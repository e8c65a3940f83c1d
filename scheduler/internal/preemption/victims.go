package preemption

import (
	"cmp"
	"iter"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/placement"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

const (
	// nodesCompared is how many nodes that could be cleared are compared for the fewest victims.
	nodesCompared = 16
	// fewNodes is the most nodes that a container may be confined to, for all of them to be looked at.
	fewNodes = 256
)

// candidate is a way to make room on one node.
type candidate struct {
	node    *capacity.Node
	victims []*workload.Container
	// Its cost, the weightiest first.
	masters, violations, withoutNotice int
	workLost                           float64
}

func (c *candidate) cheaper(other *candidate) bool {
	return cmp.Or(cmp.Compare(c.masters, other.masters), cmp.Compare(c.violations, other.violations),
		cmp.Compare(min(c.withoutNotice, 1), min(other.withoutNotice, 1)), cmp.Compare(c.workLost, other.workLost), cmp.Compare(len(c.victims), len(other.victims))) < 0
}

// roomOn returns the room that a node will have for a preemption once some more victims have gone.
func (s *search) roomOn(n *capacity.Node, victims ...*workload.Container) resource.Vector {
	room := n.FreeAfterTermination().Add(s.cycle.in.Reservations.Displaceable(n, &s.unit, s.reason))
	for _, c := range victims {
		if c.Node() == n {
			room = room.Add(c.SizeOnNode())
		}
	}
	return room
}

// fitsWithout reports whether a container fits on a node that suits it, once some containers and those that are leaving the node have gone.
func (s *search) fitsWithout(f *placement.Filter, n *capacity.Node, room resource.Vector, gone []*workload.Container) bool {
	if fits := f.Request().Size.FitsIn(room); !fits || !s.dependent {
		return fits
	}
	s.cycle.steps -= 1 + len(gone)
	return f.CheckWithout(n, room, gone).OK()
}

// clearNode chooses the cheapest victims that make room for a container, and returns their node or nil.
func (s *search) clearNode(f *placement.Filter) *capacity.Node {
	c, size := s.cycle, f.Request().Size
	for pinned := f.Request().Within.Key == node.ByName; !pinned && s.cursor < len(c.freeing); s.cursor++ {
		if next := &c.freeing[s.cursor]; next.node.Present() && (!next.known || size.FitsIn(next.atMost)) {
			room := s.roomOn(next.node)
			if size.FitsIn(room) && f.Suits(next.node) && s.fitsWithout(f, next.node, room, nil) {
				return next.node
			}
			// What is only tried out may be rolled back, and a hold may yield to one unit and not to another.
			next.atMost, next.known = room, !s.placed && !c.in.Reservations.Starves(next.node)
		}
		c.steps--
	}

	var best *candidate
	seen, found := sets.New[*capacity.Node](), 0
	for n, victim := range s.nodesToClear(f) {
		if n == nil || seen.Has(n) {
			continue
		}
		if seen.Insert(n); !f.Suits(n) {
			continue
		}
		if best == nil && !s.dependent && victim != nil && s.sufficesAlone(victim, size) {
			best = &candidate{node: n, victims: []*workload.Container{victim}}
			break
		}
		if option := s.victimsOn(f, n); option != nil {
			if found++; best == nil || option.cheaper(best) {
				best = option
			}
			if best.withoutNotice == 0 || victim != nil && best.masters+best.violations == 0 && (len(best.victims) == 1 || found >= nodesCompared) {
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

// nodesToClear yields the nodes of the likeliest victims, each with that victim. For a container that its
// claims or its gang confine to a few nodes it yields those instead, which a walk over all victims might never reach.
func (s *search) nodesToClear(f *placement.Filter) iter.Seq2[*capacity.Node, *workload.Container] {
	return func(yield func(*capacity.Node, *workload.Container) bool) {
		var first []*capacity.Node
		confined := f.Request().Within != node.Label{} || f.Request().Constraints.ConfinedByClaims()
		if confined {
			for n := range f.Nodes {
				if first = append(first, n); len(first) > fewNodes {
					confined, first = false, nil
					break
				}
			}
		}
		if !confined && s.dependent {
			first = f.WithRoom(nodesCompared) // A pod that is elsewhere may be all that keeps it off one.
		}
		for _, n := range first {
			if s.cycle.steps--; s.cycle.steps <= 0 || !yield(n, nil) {
				return
			}
		}
		if confined {
			return
		}
		for victim := range s.candidates {
			if !yield(victim.Node(), victim) {
				return
			}
		}
	}
}

// sufficesAlone reports whether one ordinary worker makes room by itself, which no search could better.
func (s *search) sufficesAlone(c *workload.Container, size resource.Vector) bool {
	lack := lackOf(size, s.roomOn(c.Node()))
	return c.Ask().Gang() == nil && !isMaster(c) && lack.FitsIn(c.SizeOnNode()) && s.cycle.violations(c) == 0 && s.mayEvict(c, lack, nil) && c.Sharers() == nil
}

// victimsOn returns the victims that let a container onto a node, or nil if those that may be evicted do not.
func (s *search) victimsOn(f *placement.Filter, n *capacity.Node) *candidate {
	var groups [][]*workload.Container // Each has a victim, and those that must go with it.
	var victims []*workload.Container
	take := func(c *workload.Container, lack resource.Vector) bool {
		may := !slices.Contains(victims, c) && s.mayEvict(c, lack, victims)
		if may {
			groups = append(groups, s.withOthers(c, victims))
			victims = append(victims, groups[len(groups)-1]...)
		}
		return may
	}
	inTheWay, leaving, removable := s.inTheWay(f, n)
	for _, c := range inTheWay {
		removable = removable && (slices.Contains(victims, c) || take(c, s.unit.Amount.All))
	}
	if !removable {
		return nil
	}
	size := f.Request().Size
	fits := func(victims []*workload.Container) bool {
		return s.fitsWithout(f, n, s.roomOn(n, victims...), append(slices.Clip(victims), leaving...))
	}
	// Where there is room enough, it may still lack a device or an attachment that a pod with claims has.
	lack := func() (lack resource.Vector, forClaims bool) {
		if lack = lackOf(size, s.roomOn(n, victims...)); lack.IsZero() {
			return s.unit.Amount.All, true
		}
		return lack, false
	}
	done := fits(victims)
	for _, claimsOnly := range [...]bool{false, true} {
		short, forClaims := lack()
		if done || forClaims != claimsOnly {
			continue
		}
		for _, c := range s.evictionOrder(n, short) {
			if short, forClaims = lack(); done || forClaims != claimsOnly {
				break
			}
			if (!forClaims || c.Footprint() != nil && c.Footprint().Claims != nil) && take(c, short) {
				done = fits(victims)
			}
		}
	}
	if !done {
		return nil
	}
	// One that was chosen early may not be needed beside those that came after it.
	for i := len(groups) - 2; i >= 0; i-- {
		rest := slices.Concat(slices.Concat(groups[:i], groups[i+1:])...)
		gang := groups[i][0].Ask().Gang()
		if !slices.ContainsFunc(rest, func(c *workload.Container) bool { return gang != nil && c.Ask().Gang() == gang }) && fits(rest) {
			groups, victims = slices.Delete(groups, i, i+1), rest
		}
	}
	option := &candidate{node: n, victims: victims, violations: s.cycle.violations(victims...)}
	for _, c := range victims {
		option.masters += oneIf(isMaster(c))
		if !c.HasNotice() {
			option.withoutNotice, option.workLost = option.withoutNotice+1, option.workLost+c.WorkLost()
		}
	}
	return option
}

// costOf puts victims on one scale: a master outweighs any work, and one that has notice already costs nothing.
func costOf(victims ...*workload.Container) (cost float64) {
	const master, anyVictim = 1e9, 1e-6
	for _, c := range victims {
		if !c.HasNotice() {
			cost += c.WorkLost() + master*float64(oneIf(isMaster(c))) + anyVictim
		}
	}
	return cost
}

// costsOn estimates what room on a node for each of up to so many containers would cost. It looks only at sizes.
func (s *search) costsOn(f *placement.Filter, n *capacity.Node, most int) (costs []float64) {
	const brokenBudget = 1e7
	size, room := f.Request().Size, s.roomOn(n)
	var victims []*workload.Container
	for listed := false; len(costs) < most; room = room.Sub(size) {
		if !listed && !size.FitsIn(room) {
			victims, listed = s.evictionOrder(n, lackOf(size.Times(int64(most-len(costs))), room)), true
		}
		var cost float64
		for ; !size.FitsIn(room) && len(victims) > 0; victims = victims[1:] {
			room, cost = room.Add(victims[0].SizeOnNode()), cost+costOf(victims[0])+brokenBudget*float64(s.cycle.violations(victims[0]))
		}
		if !size.FitsIn(room) {
			break
		}
		costs = append(costs, cost)
	}
	return costs
}

// inTheWay returns the containers that keep one off a node by a port, anti-affinity or a volume: those that must be
// evicted, and those on other nodes that are leaving already. It reports false if a pod there is in the way that is no container.
func (s *search) inTheWay(f *placement.Filter, n *capacity.Node) (staying, leaving []*workload.Container, removable bool) {
	if !s.dependent {
		return nil, nil, true
	}
	count := 0
	for _, pod := range n.Info().Pods() {
		count += oneIf(f.Obstructs(pod, n, n))
	}
	for c := range s.cycle.in.Workloads.ContainersOn(n) {
		if f.Obstructs(c.Footprint(), n, n) {
			if count--; !c.Leaving() {
				staying = append(staying, c)
			}
		}
	}
	if count > 0 || slices.ContainsFunc(staying, func(c *workload.Container) bool { return !s.mayEvict(c, s.unit.Amount.All, nil) }) {
		return nil, nil, false
	}
	switch f.CheckWithout(n, f.Request().Size, staying).Cause {
	case node.AntiAffinityConflict, node.OwnAntiAffinity, node.VolumeInUse:
		for _, c := range s.distantObstacles(f) {
			if s.cycle.steps--; c.Node() == n || !f.Obstructs(c.Footprint(), c.Node(), n) {
				continue
			}
			if c.Leaving() {
				leaving = append(leaving, c)
			} else {
				staying = append(staying, c)
			}
		}
	}
	return staying, leaving, true
}

// distantObstacles returns the containers that may be evicted or are leaving, and that keep one off some node.
func (s *search) distantObstacles(f *placement.Filter) []*workload.Container {
	if s.distantFor != nil && s.distantFor.Signature() == f.Ask().Signature() {
		return s.distant
	}
	s.distant, s.distantFor = nil, f.Ask()
	add := func(c *workload.Container) {
		if c.Node().Present() && f.Obstructs(c.Footprint(), c.Node(), c.Node()) && !slices.Contains(s.distant, c) {
			s.distant = append(s.distant, c)
		}
	}
	for c := range s.candidates {
		add(c)
	}
	for n := range s.leaf.Partition().Nodes().NodesWithLeavingPods() {
		for c := range s.cycle.in.Workloads.ContainersOn(n) {
			if s.cycle.steps--; c.Leaving() {
				add(c)
			}
		}
	}
	return s.distant
}

// evictionOrder returns the containers on a node that could be victims, the first to go first.
func (s *search) evictionOrder(n *capacity.Node, lack resource.Vector) []*workload.Container {
	type ranked struct {
		container          *workload.Container
		tier               int
		help, excess, lost float64
	}
	var list []ranked
	for c := range s.cycle.in.Workloads.ContainersOn(n) {
		if s.cycle.steps--; s.mayEvict(c, lack, nil) {
			tier := 16*oneIf(isMaster(c)) + 8*oneIf(s.cycle.violations(c) > 0) + 4*oneIf(!c.HasNotice()) + 2*oneIf(!c.EndsWithinNotice()) + oneIf(c.Ask().Gang() != nil)
			list = append(list, ranked{c, tier, c.SizeOnNode().Min(lack).DominantShare(lack), excess(leafOf(c)), c.WorkLost()})
		}
	}
	slices.SortStableFunc(list, func(a, b ranked) int {
		first, second := a.container.Ask().Application(), b.container.Ask().Application()
		return cmp.Or(cmp.Compare(a.tier, b.tier), cmp.Compare(b.help, a.help), cmp.Compare(b.excess, a.excess),
			cmp.Compare(first.Priority(), second.Priority()), cmp.Compare(a.lost, b.lost), losesFirst(first, second))
	})
	containers := make([]*workload.Container, len(list))
	for i := range list {
		containers[i] = list[i].container
	}
	return containers
}
