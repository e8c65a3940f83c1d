package capacity

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Audit reports the totals that differ from the sum of the given charges and the foreign pods.
func (c *Cluster) Audit(charges []Charge) error {
	faults := []error{c.index.Audit()}
	for _, pod := range c.foreign {
		charges = append(charges, pod.Charge)
	}
	sums := map[*Node]*Node{}
	for _, n := range c.nodes {
		sums[n] = &Node{touched: true}
	}
	for _, charge := range charges {
		if n := charge.Node; n != nil && sums[n] == nil {
			return fmt.Errorf("node %s is charged and forgotten", n.name)
		}
		charge.Node = sums[charge.Node]
		charge.count(resource.Vector.Add)
	}
	foreign := map[*Partition]resource.Vector{}
	for n, sum := range sums {
		var unexplained resource.Vector
		if info := c.index.Node(n.name); info != nil {
			unexplained = info.Used()
		}
		for _, amount := range sum.charged {
			unexplained = unexplained.Sub(amount)
		}
		if !unexplained.IsZero() || !n.leaving.Equal(sum.leaving) || !slices.EqualFunc(n.charged[:], sum.charged[:], resource.Vector.Equal) {
			faults = append(faults, fmt.Errorf("node %s counts %v, and its charges add up to %v", n.name, n.charged, sum.charged))
		}
		if n.partition != nil && n.info.Usable() {
			foreign[n.partition] = foreign[n.partition].Add(sum.charged[Foreign].Add(sum.charged[Nominated]).Min(n.info.Allocatable()))
		}
	}
	for _, p := range c.partitions {
		if present := c.index.Capacity(p.name); !p.size.Present.Equal(present) || !p.size.Available.Equal(present.Sub(foreign[p])) {
			faults = append(faults, fmt.Errorf("partition %s counts %v, and has %v of which %v is foreign", p.name, p.size, present, foreign[p]))
		}
	}
	return errors.Join(faults...)
}
