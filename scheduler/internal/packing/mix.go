package packing

import (
	"cmp"
	"slices"

	"github.com/bobbin-dev/bobbin/scheduler/node"
)

const (
	// maxShapes is how many of the commonest shapes count, and maxSeen how many are remembered.
	maxShapes, maxSeen = 64, 1024
	// halfLife is about how many containers it takes for what came before them to count half.
	halfLife = 20_000
	// mostPerAsk keeps one large job from hiding all others.
	mostPerAsk = 64
)

// mix is the shapes that have been seen, and how often.
type mix struct {
	seen  []*shape
	byKey map[shapeKey]*shape
	total float64
	// unranked is how much has been seen since common was last worked out.
	unranked float64

	common []shape
	// needs has the distinct constraints of the common shapes.
	needs []*node.Constraints
}

type shapeKey struct {
	size
	needs string
}

type shape struct {
	shapeKey
	constraints *node.Constraints
	weight      float64
	// bit is that of its constraints among the mix's needs.
	bit uint64
}

func (m *mix) see(size size, constraints *node.Constraints, count int32) {
	key, weight := shapeKey{size, constraints.NodeKey()}, float64(min(max(count, 1), mostPerAsk))
	if m.byKey[key] == nil {
		if len(m.seen) == 2*maxSeen {
			m.forgetRare()
		}
		if m.byKey == nil {
			m.byKey = map[shapeKey]*shape{}
		}
		m.byKey[key] = &shape{shapeKey: key, constraints: constraints}
		m.seen = append(m.seen, m.byKey[key])
	}
	m.byKey[key].weight += weight
	m.total, m.unranked = m.total+weight, m.unranked+weight
	if m.total > 2*halfLife {
		for _, s := range m.seen {
			s.weight /= 2
		}
		m.total /= 2
	}
}

func (m *mix) forgetRare() {
	slices.SortStableFunc(m.seen, func(a, b *shape) int { return cmp.Compare(b.weight, a.weight) })
	for _, rare := range m.seen[min(len(m.seen), maxSeen):] {
		delete(m.byKey, rare.shapeKey)
	}
	m.seen = slices.Delete(m.seen, min(len(m.seen), maxSeen), len(m.seen))
}

// rank works out the common shapes again once enough new ones have been seen. It reports whether it has, and whether their needs have changed.
func (m *mix) rank() (ranked, needsChanged bool) {
	if m.unranked <= min(m.total/5, 500) {
		return false, false
	}
	m.forgetRare()
	m.unranked, m.common = 0, nil
	for _, s := range m.seen[:min(len(m.seen), maxShapes)] {
		m.common = append(m.common, *s)
	}
	if needsChanged = slices.ContainsFunc(m.common, func(s shape) bool { return m.bitOf(s.needs) == 0 }); needsChanged {
		m.needs = nil
	}
	for i := range m.common {
		s := &m.common[i]
		if m.bitOf(s.needs) == 0 {
			m.needs = append(m.needs, s.constraints)
		}
		s.bit, s.weight = m.bitOf(s.needs), s.weight/m.total
	}
	return true, needsChanged
}

// bitOf returns the bit of the constraints that have a key, or zero if no common shape has them.
func (m *mix) bitOf(key string) uint64 {
	if i := slices.IndexFunc(m.needs, func(c *node.Constraints) bool { return c.NodeKey() == key }); i >= 0 {
		return 1 << i
	}
	return 0
}
