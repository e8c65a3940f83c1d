package node

import (
	"fmt"
	"maps"
	"slices"

	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Audit recomputes the cluster's totals and trees from its nodes, and reports the first that differs.
func (c *Cluster) Audit() error {
	recount := &Cluster{partitions: map[string]*totals{}}
	for _, name := range slices.Sorted(maps.Keys(c.nodes)) {
		n := c.nodes[name]
		if !n.free.Equal(n.allocatable.Sub(n.used)) || n.charges < 0 || n.charges == 0 && (!n.used.IsZero() || len(n.ports)+len(n.pods) > 0) {
			return fmt.Errorf("node %s has %d charges, %v used and %v free of %v", name, n.charges, n.used, n.free, n.allocatable)
		}
		recount.count(n, resource.Vector.Add)
	}
	for partition := range c.partitions {
		if !c.Capacity(partition).Equal(recount.Capacity(partition)) || !c.Free(partition).Equal(recount.Free(partition)) {
			return fmt.Errorf("partition %s has %v free of %v, but its nodes have %v of %v", partition,
				c.Free(partition), c.Capacity(partition), recount.Free(partition), recount.Capacity(partition))
		}
	}
	for _, k := range c.counters.byKey {
		fresh := counter{selector: k.selector, topologyKey: k.topologyKey, eligible: k.eligible, byDomain: map[string]count{}}
		for _, n := range c.nodes {
			for _, pod := range n.pods {
				c.countPod(&fresh, n, pod, 1)
			}
		}
		if fresh.placed != k.placed || !maps.Equal(fresh.byDomain, k.byDomain) {
			return fmt.Errorf("the pods of %s are counted as %v, and are %v", k.selector.key, k.byDomain, fresh.byDomain)
		}
	}
	for _, k := range c.cache.classes {
		for _, t := range k.tiers {
			if err := t.root.audit(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *entry) audit() error {
	if e == nil {
		return nil
	}
	recomputed := *e
	switch {
	case !e.stale && e.free != roomOf(e.node.free, e.tier.class.lead):
		return fmt.Errorf("node %s is indexed with %v free, but has %v", e.node.Name(), e.free, e.node.free)
	case recomputed.summarize().most != e.most, e.left != nil && !e.left.before(e), e.right != nil && !e.before(e.right):
		return fmt.Errorf("the index is out of order at node %s", e.node.Name())
	}
	if err := e.left.audit(); err != nil {
		return err
	}
	return e.right.audit()
}
