package preemption

import (
	"cmp"
	"slices"

	"github.com/bobbin-dev/bobbin/scheduler/internal/placement"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
)

// Consolidation takes resources from nobody. It ends a few restartable containers that are smaller than the waiter's, and holds
// a place on another node for each. Since only smaller ones are moved, two can never displace each other in turn.
const (
	// maxMovesPerNode and maxMoves bound the victims on one node, and for one unit.
	maxMovesPerNode, maxMoves = 8, 64
	maxMoveSearches           = 4
)

// mayMove reports whether a container may be moved, in addition to those that are chosen on its node.
func (s *search) mayMove(c *workload.Container, chosen []*workload.Container) bool {
	if !c.Restartable() || len(chosen) >= maxMovesPerNode || len(s.victims)+len(chosen) >= maxMoves || s.cycle.stuck.Has(c) || c.Sharers() != nil {
		return false
	}
	all, largest := s.leaf.Partition().Available(), s.unit.Sets()[0].Ask
	if c.SizeOnNode().DominantShare(all) >= largest.Request().Size.DominantShare(all) || s.cycle.violations(append(slices.Clip(chosen), c)...) > 0 {
		return false
	}
	movable, known := s.cycle.movable[c]
	if !known {
		s.cycle.steps -= 16
		f := s.cycle.in.Placer.ForReplacement(c)
		// Room that is held for the waiter is set aside here, and the waiter's other members may have been tried in some.
		if movable = f.Ready() && c.ReplacementAllowed() && f.BestExcept(c.Node()) != nil; !s.placed {
			s.cycle.movable[c] = movable
		}
	}
	return movable
}

// findDestinations finds a node for each victim's replacement, beside the unit and one another.
func (s *search) findDestinations() bool {
	if !s.unit.IsGang() {
		s.assignments[0].Try(&s.tx)
	}
	all := s.leaf.Partition().Available()
	slices.SortStableFunc(s.victims, func(a, b *workload.Container) int {
		return cmp.Compare(b.SizeOnNode().DominantShare(all), a.SizeOnNode().DominantShare(all))
	})
	s.destinations = make([]placement.Assignment, len(s.victims))
	for i, victim := range s.victims {
		f := s.cycle.in.Placer.ForReplacement(victim)
		n := f.BestExcept(victim.Node())
		if n == nil {
			s.cycle.stuck.Insert(victim)
			return false
		}
		s.destinations[i] = f.On(n)
		s.destinations[i].Try(&s.tx)
	}
	return true
}
