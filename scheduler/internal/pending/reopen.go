package pending

import (
	"slices"

	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/order"
)

// manyFreed is how many freed nodes are looked at one by one. Past it the cluster's index is quicker.
const manyFreed = 16

// HasFreedNodes reports whether another call of Reopen may open a class.
func (q *Queue) HasFreedNodes() bool { return q.freed.Len()+len(q.unclaimed) > 0 }

// Reopen opens the class of the first lane that a freed node would do for. Opening
// every such class would have thousands of asks try for one slot, and all but one fail.
func (q *Queue) Reopen() {
	if q.mastersFreed {
		// Where a master may go depends on the masters on other nodes.
		q.mastersFreed = false
		for k := range q.notOpen.All() {
			if k.key.master {
				q.setState(k, open)
			}
		}
	}
	if q.freed.Len() > 0 {
		q.beginEpoch()
	}
	if len(q.unclaimed) == 0 {
		return
	}
	const few = 2
	fitting := 0
	for k := range q.notOpen.All() {
		if q.mayFit(k) {
			if fitting++; fitting > few {
				break
			}
		}
	}
	if fitting > few {
		if first := q.top.Find(order.All.Without(q.open), func(l *Lane) bool { return q.mayFit(l.class) }); first != nil {
			q.setState(first.Value.class, open)
			return
		}
	}
	for k := range q.notOpen.All() {
		if fitting > 0 && q.mayFit(k) {
			q.setState(k, open)
		}
	}
	q.unclaimed = slices.Delete(q.unclaimed, 0, len(q.unclaimed))
}

func (q *Queue) beginEpoch() {
	q.epoch++
	for n := range q.freed.Drain() {
		if len(q.unclaimed) <= manyFreed && !slices.Contains(q.unclaimed, n) {
			q.unclaimed = append(q.unclaimed, n)
		}
	}
	for k := range q.unreservable.All() {
		if q.clock.Due(k.reserveAfter) {
			q.setState(k, unreserved)
		}
	}
}

// mayFit reports whether a node that was freed after a class was closed could do for it. Like a
// queueing hint in kube-scheduler it may say yes wrongly, since the placer has the last word.
func (q *Queue) mayFit(k *Class) bool {
	switch {
	case k.closedIn == q.epoch:
		return false
	case k.key.mixed || k.key.ask != nil && k.key.ask.PodsDiffer():
		return true
	case len(q.unclaimed) > manyFreed:
		if q.cluster.AntiAffinitySelects(k.request.Constraints) || q.cluster.Best(k.request, nil) != nil {
			return true
		}
		k.closedIn = q.epoch
		return false
	}
	for _, n := range q.unclaimed {
		if n.Partition() != q.partition.Nodes() || !k.request.Size.FitsIn(n.Free()) {
			continue
		}
		// Anti-affinity looks at labels, in which the asks of a class may differ.
		if fit := n.Check(k.request, n.Free()); fit.OK() || fit.Cause == node.AntiAffinityConflict {
			return true
		}
	}
	return false
}
