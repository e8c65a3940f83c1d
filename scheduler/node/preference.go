package node

import (
	"maps"
	"math"
	"slices"
)

// spreadWeight is what one pod too many in a domain costs under a ScheduleAnyway constraint. It equals the highest weight of a term.
const spreadWeight = 100

// preference rates nodes by the pods around them: by the pod's own preferred terms and
// ScheduleAnyway constraints, and by the terms of placed pods that select it.
type preference struct {
	own     []weightedCounter
	others  []*placedTerm
	spreads []*counter
	// best is a rating that no node exceeds.
	best rating
}

type weightedCounter struct {
	*counter
	weight int64
}

// rating is what draws a pod to a node, and what repels it. Only the first outweighs leaving a node's devices to others.
type rating struct{ attraction, repulsion int64 }

// preferenceOf returns nil if the pods around make no difference to a request.
func (c *Cluster) preferenceOf(r *Request) *preference {
	if r.IgnoreRules {
		return nil
	}
	rules, others := &r.Constraints.rules, c.termsOn(r.Constraints.pods[:1], false)
	if len(rules.preferred)+len(rules.softSpreads)+len(others) == 0 {
		return nil
	}
	p := &preference{others: others}
	for _, t := range rules.preferred {
		k, most := c.counterFor(t.selector, t.topologyKey, nil), 0
		if p.own = append(p.own, weightedCounter{k, t.weight}); t.weight > 0 {
			for _, pods := range k.byDomain {
				most = max(most, pods.placed)
			}
		}
		p.best.attraction += t.weight * int64(most)
	}
	for _, t := range others {
		if t.weight > 0 && len(t.byDomain) > 0 {
			p.best.attraction += t.weight * int64(slices.Max(slices.Collect(maps.Values(t.byDomain))))
		}
	}
	for _, s := range rules.softSpreads {
		p.spreads = append(p.spreads, c.spreadCounter(s, r.Partition))
	}
	return p
}

func (p *preference) rate(n *Node) rating {
	var sum int64
	for _, k := range p.own {
		pods, _ := k.on(n)
		sum += k.weight * int64(pods.placed)
	}
	for _, t := range p.others {
		sum += t.weight * int64(t.on(n))
	}
	r := rating{max(sum, 0), max(-sum, 0)}
	for _, k := range p.spreads {
		pods, labelled := k.on(n)
		if !labelled {
			pods.placed = math.MaxInt32
		}
		r.repulsion += spreadWeight * int64(max(pods.placed-k.minimum().placed, 0))
	}
	return r
}

// pick returns the best of the nodes that a class's tiers offer. Of those that it rates alike it takes the first.
func (p *preference) pick(tiers []*tier, need *room, accept func(*Node) bool) (best *Node) {
	var bestRating rating
	var bestTier *tier
	for _, t := range tiers {
		if best != nil && (bestRating.attraction == p.best.attraction || !t.rank.differsOnlyInDevices(bestTier.rank)) {
			break
		}
		t.first(need, func(n *Node) bool {
			r := p.rate(n)
			better := r.attraction > bestRating.attraction || t == bestTier && r.attraction == bestRating.attraction && r.repulsion < bestRating.repulsion
			if (best == nil || better) && accept(n) {
				best, bestRating, bestTier = n, r, t
			}
			return best != nil && bestRating == p.best
		})
	}
	return best
}
