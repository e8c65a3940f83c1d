package node

import (
	"iter"
	"maps"
	"math"
)

// Past either of these bounds the counters are dropped, and those that are still asked for are made again.
const (
	maxCounters    = 1 << 14
	maxIndexedKeys = 64
)

// counter counts the charged pods that a selector selects, by topology domain.
type counter struct {
	selector    *PodSelector
	topologyKey string
	// eligible is set if only some nodes count.
	eligible *eligibleNodes
	byDomain map[string]count
	// placed is the sum over all domains.
	placed int
	// least is the lowest count of any eligible domain, or nil until that is needed.
	least *count
}

// count is some pods. Holds stand for pods that may never come, so some rules must hold both with and without them.
type count struct{ placed, withHolds int }

// eligibleNodes is the nodes whose pods count for a spread constraint, and how many domains they form.
type eligibleNodes struct {
	nodes   nodeSet
	domains int
}

type counterKey struct {
	selector, topologyKey string
	eligible              *eligibleNodes
}

// counterCache holds the counters that were asked for lately. Every charge keeps them up to date, and a change to a node drops them.
type counterCache struct {
	byKey    map[counterKey]*counter
	index    LabelIndex[*counter]
	eligible map[eligibilityKey]*eligibleNodes
}

// counterFor returns the counter of the pods on some nodes, or with nil on all.
func (c *Cluster) counterFor(selector *PodSelector, topologyKey string, eligible *eligibleNodes) *counter {
	cache, key := &c.counters, counterKey{selector.key, topologyKey, eligible}
	if k := cache.byKey[key]; k != nil {
		return k
	}
	if cache.byKey == nil {
		cache.byKey = map[counterKey]*counter{}
	}
	k := &counter{selector: selector, topologyKey: topologyKey, eligible: eligible, byDomain: map[string]count{}}
	covers := selector.Covers()
	cache.byKey[key] = k
	cache.index.Add(k, covers)
	for n := range c.nodesWithPods(covers) {
		for _, pod := range n.pods {
			c.countPod(k, n, pod, 1)
		}
	}
	return k
}

func (c *Cluster) countPod(k *counter, n *Node, pod *Footprint, delta int) {
	value, has := n.Labels()[k.topologyKey]
	if !has || k.eligible != nil && !k.eligible.nodes.has(n.slot) || !c.Selects(k.selector, pod) {
		return
	}
	now := k.byDomain[value]
	if now.withHolds += delta; !pod.held {
		now.placed, k.placed = now.placed+delta, k.placed+delta
	}
	if k.byDomain[value], k.least = now, nil; now.withHolds == 0 {
		delete(k.byDomain, value)
	}
}

// on returns the count of a node's domain, or false if the node lacks the topology key.
func (k *counter) on(n *Node) (count, bool) {
	value, has := n.Labels()[k.topologyKey]
	if !has {
		return count{}, false
	}
	return k.byDomain[value], true
}

// minimum returns the lowest count of any eligible domain.
func (k *counter) minimum() count {
	if len(k.byDomain) < max(k.eligible.domains, 1) {
		return count{}
	}
	if k.least == nil {
		k.least = &count{math.MaxInt, math.MaxInt}
		for _, each := range k.byDomain {
			*k.least = count{min(k.least.placed, each.placed), min(k.least.withHolds, each.withHolds)}
		}
	}
	return *k.least
}

// podLabels says which nodes have pods with a label. It knows only the keys that selectors have named.
type podLabels map[string]map[string]map[*Node]int

func (x podLabels) count(key string, n *Node, pod *Footprint, delta int) {
	value, has := pod.Labels[key]
	if !has {
		return
	}
	if x[key][value] == nil {
		x[key][value] = map[*Node]int{}
	}
	nodes := x[key][value]
	if nodes[n] += delta; nodes[n] == 0 {
		if delete(nodes, n); len(nodes) == 0 {
			delete(x[key], value)
		}
	}
}

// nodesWithPods yields, once each and in no order, a superset of the nodes that have a pod with a label of each cover.
func (c *Cluster) nodesWithPods(covers []Cover) iter.Seq[*Node] {
	if len(covers) == 0 {
		return maps.Values(c.nodes)
	}
	if len(c.podLabels) > maxIndexedKeys {
		clear(c.podLabels)
	}
	for _, cover := range covers {
		if key := cover[0].Key; c.podLabels[key] == nil {
			c.podLabels[key] = map[string]map[*Node]int{}
			for _, n := range c.nodes {
				for _, pod := range n.pods {
					c.podLabels.count(key, n, pod, 1)
				}
			}
		}
	}
	nodes := map[*Node]int{}
	for _, label := range narrowest(covers, func(label Label) int { return len(c.podLabels[label.Key][label.Value]) }) {
		maps.Copy(nodes, c.podLabels[label.Key][label.Value])
	}
	return maps.Keys(nodes)
}
