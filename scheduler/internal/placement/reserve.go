package placement

import (
	"cmp"
	"slices"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
)

// nodesCompared is how many places are compared for a reservation, and a few more for each member of a gang.
const nodesCompared = 256

// nodesJudged takes its place for a container whose rules must be judged on each.
const nodesJudged = 32

// NodesToReserve returns a node for each container of a unit that fits nowhere now, those that lack least first. It returns nil
// if they would not all fit even once other applications' workers had ended. It skips the nodes that are reserved already, and
// takes lastResort, which may be nil, only if it must.
func (p *Placer) NodesToReserve(unit *workload.Unit, reserved func(*capacity.Node) bool, lastResort *capacity.Node) (assignments []Assignment) {
	var tx capacity.Txn
	defer tx.Rollback()
	perIndex := slices.ContainsFunc(slices.Collect(unit.PodSets), func(set workload.PodSet) bool { return set.Ask.Locality().PerIndex() })
	if dependent := p.DependsOnPods(unit); dependent || perIndex {
		return p.PlanGang(unit, &tx, func(member *Filter) *capacity.Node {
			if nodes := member.leastLacking(1, dependent, reserved, lastResort); nodes != nil {
				return nodes[0]
			}
			return nil
		})
	}
	for set := range unit.PodSets {
		filter := p.Filter(set.Ask)
		nodes := filter.leastLacking(int(set.Count), false, reserved, lastResort)
		if nodes == nil {
			return nil
		}
		for _, n := range nodes {
			assignments = append(assignments, filter.On(n))
			assignments[len(assignments)-1].Try(&tx)
		}
	}
	return assignments
}

// rulesWouldPass reports whether the container's rules allow a node, or will once other applications' workers there have ended.
// It looks into the second only so many times.
func (f *Filter) rulesWouldPass(n *capacity.Node, tries *int) bool {
	if fit := n.Check(f.request, f.request.Size); fit.OK() || !fit.Curable() || *tries == 0 {
		return fit.OK()
	}
	*tries--
	others := slices.DeleteFunc(slices.Collect(f.placer.workloads.ContainersOn(n)), func(c *workload.Container) bool {
		return c.Ask().Application() == f.ask.Application() || c.Ask().Role() == v1alpha1.RoleMaster
	})
	return f.CheckWithout(n, f.request.Size, others).OK()
}

func (f *Filter) leastLacking(count int, dependent bool, reserved func(*capacity.Node) bool, lastResort *capacity.Node) []*capacity.Node {
	type place struct {
		node *capacity.Node
		lack float64
	}
	var places []place
	size, enough, tries := f.request.Size, nodesCompared+4*count, nodesCompared
	if !size.Times(int64(count)).FitsIn(f.ask.Application().Leaf().Partition().Available()) {
		return nil
	}
	if dependent {
		enough = nodesJudged
	}
	f.placer.cluster.AnySuitable(f.request, func(n *capacity.Node) bool {
		if reserved(n) || !f.Allows(n) {
			return false
		}
		room, fit := n.Free(), min(size.CountIn(f.freeWithoutOtherWorkers(n).Sub(n.Charged(capacity.HoldForWaiting))), int64(count))
		if fit == 0 || dependent && !f.rulesWouldPass(n, &tries) {
			return false
		}
		for range fit {
			lack := size.Sub(room.Positive()).Positive().DominantShare(size)
			if n == lastResort {
				lack++
			}
			places, room = append(places, place{n, lack}), room.Sub(size)
		}
		return len(places) >= enough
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
