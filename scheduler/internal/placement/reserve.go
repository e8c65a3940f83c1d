package placement

import (
	"cmp"
	"slices"

	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
)

// nodesCompared is how many places are compared for a reservation, and a few more for each member of a gang.
const nodesCompared = 256

// NodesToReserve returns a node for each container of a unit that fits nowhere now, those that lack least first. It returns nil
// if they would not all fit even once other applications' workers had ended. It skips the nodes that are reserved already, and
// takes lastResort, which may be nil, only if it must.
func (p *Placer) NodesToReserve(unit *workload.Unit, reserved func(*capacity.Node) bool, lastResort *capacity.Node) (assignments []Assignment) {
	var tx capacity.Txn
	defer tx.Rollback()
	for set := range unit.PodSets {
		filter, batches, size := p.Filter(set.Ask), int32(1), set.Count
		if set.Ask.Locality().PerIndex() {
			batches, size = set.Count, 1
		}
		for member := range filter.Each(0, batches) {
			nodes := member.leastLacking(int(size), reserved, lastResort)
			if nodes == nil {
				return nil
			}
			for _, n := range nodes {
				tx.Add(set.Ask.Hold(n))
				assignments = append(assignments, Assignment{Ask: set.Ask, Node: n})
			}
		}
	}
	return assignments
}

func (f *Filter) leastLacking(count int, reserved func(*capacity.Node) bool, lastResort *capacity.Node) []*capacity.Node {
	type place struct {
		node *capacity.Node
		lack float64
	}
	var places []place
	size, perNode := f.request.Size, int64(count)
	if !size.Times(int64(count)).FitsIn(f.ask.Application().Leaf().Partition().Available()) {
		return nil
	}
	if f.ask.Hold(nil).Footprint.Conflicts() {
		perNode = 1
	}
	f.placer.cluster.AnySuitable(f.request, func(n *capacity.Node) bool {
		if reserved(n) || !f.Allows(n) {
			return false
		}
		room := n.Free()
		for range min(size.CountIn(f.freeWithoutOtherWorkers(n).Sub(n.Charged(capacity.HoldForWaiting))), perNode) {
			lack := size.Sub(room.Positive()).Positive().DominantShare(size)
			if n == lastResort {
				lack++
			}
			places, room = append(places, place{n, lack}), room.Sub(size)
		}
		return len(places) >= nodesCompared+4*count
	})
	if len(places) < count {
		return nil
	}
	slices.SortStableFunc(places, func(p, q place) int { return cmp.Compare(p.lack, q.lack) })
	nodes := make([]*capacity.Node, count)
	for i := range nodes {
		nodes[i] = places[i].node
	}
	return nodes
}
