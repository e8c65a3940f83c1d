package placement

import (
	"cmp"
	"math"
	"slices"

	"github.com/bobbin-dev/bobbin/scheduler/internal/topology"
)

// domainsCompared is how many domains are cleared on trial, for the one that costs least.
const domainsCompared = 8

// slot is room that can be made for one member on a node, or for all in a domain.
type slot struct {
	in   *topology.Domain
	cost float64
}

// slotsIn lists those on some nodes that have been surveyed, the cheapest first.
func (s *domainSearch) slotsIn(leaves []*topology.Domain) (slots []slot) {
	for _, leaf := range leaves {
		site := &s.sites[leaf.Leaf]
		for _, cost := range site.costs[:site.room] {
			slots = append(slots, slot{leaf, cost})
		}
	}
	slices.SortStableFunc(slots, func(a, b slot) int { return cmp.Compare(a.cost, b.cost) })
	return slots
}

// ascending evens out a node's costs wherever a later member is cheaper than an earlier one, since it cannot be had without that.
func ascending(costs []float64) []float64 {
	for end := 1; end < len(costs); end++ {
		start, sum := end, costs[end]
		for start > 0 && costs[start-1] > sum/float64(end-start+1) {
			start--
			sum += costs[start]
		}
		for i := start; i <= end; i++ {
			costs[i] = sum / float64(end-start+1)
		}
	}
	return costs
}

// clearCheapest places the members in the required domain where making room costs least.
func (s *domainSearch) clearCheapest() bool {
	var best *topology.Domain
	least, compared, options := math.Inf(1), 0, s.estimates()
	for i, option := range options {
		if option.cost >= least || compared == domainsCompared {
			break
		}
		undo, before := s.undo(), s.spent()
		if !s.tryDomain(option.in) {
			continue
		}
		// An estimate leaves out the pods elsewhere that must go with a victim, so it is the least that a domain can cost.
		cost := s.spent() - before
		if compared++; cost < least && (i+1 == len(options) || cost <= options[i+1].cost*(1+1e-6)) {
			return true
		}
		if undo(); cost < least {
			best, least = option.in, cost
		}
	}
	s.tries += int(s.unit.Count)
	return best != nil && s.tryDomain(best)
}

func (s *domainSearch) spent() float64 {
	if s.Spent == nil {
		return 0
	}
	return s.Spent()
}

// estimates lists the required domains where room can be made for the first kind of member, with the cost, the cheapest first.
func (s *domainSearch) estimates() (options []slot) {
	k := s.kinds[0]
	s.worstTier = math.MaxInt
	for _, d := range s.tree.Required() {
		leaves := s.tree.Leaves(d)
		if len(leaves) == 0 || s.survey(k, leaves) < len(k.filters) {
			continue
		}
		option := slot{in: d}
		for _, cheap := range s.slotsIn(leaves)[:len(k.filters)] {
			if s.Spent != nil {
				option.cost += cheap.cost
			} else {
				option.cost = cheap.cost
			}
		}
		options = append(options, option)
	}
	slices.SortStableFunc(options, func(a, b slot) int { return cmp.Compare(a.cost, b.cost) })
	return options
}

// assignCheapest gives the members the cheapest slots, and as few dearer ones as their slices need.
func (s *domainSearch) assignCheapest(k *kind, d *topology.Domain, leaves []*topology.Domain) []*topology.Domain {
	slots, count := s.slotsIn(leaves), len(k.filters)
	for extra := 0; len(slots) >= count; extra += 1 + extra/4 {
		for _, leaf := range leaves {
			leaf.SetRoom(0)
		}
		for _, cheap := range slots[:min(count+extra, len(slots))] {
			cheap.in.SetRoom(cheap.in.Room() + 1)
		}
		if assigned := s.tree.Assign(d, &k.Members); assigned != nil || count+extra >= len(slots) {
			return assigned
		}
	}
	return nil
}
