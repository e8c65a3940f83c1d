package placement

import (
	"cmp"
	"iter"
	"slices"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/health"
	"github.com/bobbin-dev/bobbin/scheduler/internal/locality"
	"github.com/bobbin-dev/bobbin/scheduler/internal/sizing"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Filter says which nodes one container of an ask may use. It is valid until the cluster changes other than in a transaction.
type Filter struct {
	placer  *Placer
	ask     *workload.Ask
	sizing  *sizing.Sizing
	request node.Request
	index   int32

	// For a master: onlyWorkerNodes are nodes where it must leave room for a worker, and noNode says that it may use none.
	onlyWorkerNodes map[*capacity.Node]resource.Vector
	noNode          bool
	// avoided are nodes where the application has failed, and that the container waits to keep off.
	avoided []string
}

// Filter returns the filter for an ask's lowest open index.
func (p *Placer) Filter(a *workload.Ask) Filter {
	f := Filter{placer: p, ask: a}
	f.setIndex(a.Indexes().First())
	if a.Role() == v1alpha1.RoleMaster {
		f.protectWorkers()
	}
	if p.health.HasFailures(a) {
		f.avoided = f.nodesToAvoid()
	}
	return f
}

// ForIndex returns the filter for another of the ask's open indexes.
func (f Filter) ForIndex(index int32) *Filter {
	f.setIndex(index)
	return &f
}

// ForReplacement returns the filter for the container that would take the place of a restartable one.
func (p *Placer) ForReplacement(c *workload.Container) *Filter {
	f := &Filter{placer: p, ask: c.Ask()}
	f.setSizing(c.Index(), c.Replacement())
	return f
}

func (f *Filter) setIndex(index int32) { f.setSizing(index, f.ask.SizingOf(index)) }

func (f *Filter) setSizing(index int32, z *sizing.Sizing) {
	within := f.request.Within
	f.index, f.sizing = index, z
	if f.request = f.sizing.Request; f.sizing.Claims != nil {
		f.request.Size = f.request.Size.Sub(f.sizing.Claims.AllocatedSince())
	}
	f.request.Within, f.request.Partition = within, cmp.Or(f.placer.partition, f.request.Partition)
}

// Ask returns the container's ask.
func (f *Filter) Ask() *workload.Ask { return f.ask }

// Request returns what the container asks of a node.
func (f *Filter) Request() node.Request { return f.request }

// On returns the assignment of the container to a node.
func (f *Filter) On(n *capacity.Node) Assignment {
	return Assignment{f.ask, f.index, n, f.sizing, f.request.Size}
}

// Each yields the filters for count of the ask's open indexes, after the first skip.
// Those whose own claims confine them come first, so that the others do not take their only nodes.
func (f *Filter) Each(skip, count int32) iter.Seq[*Filter] {
	return func(yield func(*Filter) bool) {
		for _, confined := range [...]bool{true, false} {
			var seen int32
			for index := range f.ask.Indexes().Open().All() {
				if seen++; seen > skip+count {
					break
				}
				if seen > skip && f.ask.SizingOf(index).Request.Constraints.ConfinedByClaims() == confined && !yield(f.ForIndex(index)) {
					return
				}
			}
		}
	}
}

func (f *Filter) locality() locality.Rule { return f.ask.Locality().Of(f.index) }

// Best returns the best node that the container fits on now, without regard to preferences of locality, or nil.
func (f *Filter) Best() *capacity.Node { return f.placer.cluster.Best(f.request, f.Allows) }

// Ready reports whether the container's claims let it be placed.
func (f *Filter) Ready() bool { return f.sizing.Claims.Problem() == "" }

// BestExcept is Best without one node.
func (f *Filter) BestExcept(n *capacity.Node) *capacity.Node {
	return f.placer.cluster.Best(f.request, func(other *capacity.Node) bool { return other != n && f.Allows(other) })
}

// Fits reports whether the container would fit on a node that had so much room: what is free now, or once victims have left.
func (f *Filter) Fits(n *capacity.Node, room resource.Vector) bool {
	return f.request.Size.FitsIn(room) && n.Present() && n.Check(f.request, room).OK() && f.Allows(n)
}

// Suits reports whether the container would fit on a node that had nothing on it.
func (f *Filter) Suits(n *capacity.Node) bool { return n.FitsEmpty(f.request) && f.Allows(n) }

// CheckWithout says whether a node that had so much room would take the container once some
// containers, which may be anywhere, and those that are leaving the node had gone.
func (f *Filter) CheckWithout(n *capacity.Node, room resource.Vector, gone []*workload.Container) node.FitResult {
	var tx capacity.Txn
	defer tx.Rollback()
	for c := range f.placer.workloads.ContainersOn(n) {
		if c.Leaving() && !slices.Contains(gone, c) {
			c.AssumeGone(&tx)
		}
	}
	for _, c := range gone {
		c.AssumeGone(&tx)
	}
	f.placer.workloads.Claims().Devices().AssumeLeavingGone(&tx, n.Name())
	return n.Check(f.request, room)
}

// Obstructs reports whether a pod on one node keeps the container off a node, whatever room that has.
func (f *Filter) Obstructs(pod *node.Footprint, on, n *capacity.Node) bool {
	return on.Present() && f.placer.cluster.Obstructs(pod, on.Info(), f.request.Constraints, n.Info())
}

// Nodes yields the nodes that the container would fit on if they had nothing on them.
func (f *Filter) Nodes(yield func(*capacity.Node) bool) {
	f.placer.cluster.AnySuitable(f.request, func(n *capacity.Node) bool { return f.Allows(n) && !yield(n) })
}

// WithRoom returns up to so many nodes that have room for the container now, whatever pods are in its way there.
func (f *Filter) WithRoom(most int) (nodes []*capacity.Node) {
	for n := range f.Nodes {
		if f.request.Size.FitsIn(n.Free()) {
			if nodes = append(nodes, n); len(nodes) == most {
				break
			}
		}
	}
	return nodes
}

// Allows applies the rules that do not follow from the pod's spec and the node's room.
func (f *Filter) Allows(n *capacity.Node) bool {
	return f.AllowsClass(n) && !slices.Contains(f.avoided, n.Name()) && f.locality().Allows(f.placer.cluster, n)
}

// AllowsClass applies those of the rules that hold for the ask's whole equivalence class.
func (f *Filter) AllowsClass(n *capacity.Node) bool {
	if within := f.request.Within; within != (node.Label{}) {
		if domain, labelled := n.Info().Domain(within.Key); !labelled || domain != within {
			return false
		}
	}
	return !f.noNode && !n.Paused() && f.leavesRoomForWorkers(n)
}

// Avoided returns the nodes that the container keeps off because its application has failed there.
func (f *Filter) Avoided() []string { return f.avoided }

// PassesUpRoom reports whether the container waits by choice, and will take a node that has room now once it has waited enough.
func (f *Filter) PassesUpRoom() bool {
	return len(f.avoided) > 0 && !health.KeepsOffFailedNodes(f.ask, f.index) && f.placer.cluster.Best(f.request, func(n *capacity.Node) bool {
		return slices.Contains(f.avoided, n.Name()) && !slices.Contains(f.ask.Locality().AvoidNodes(), n.Name()) && f.AllowsClass(n)
	}) != nil
}

// pick returns the best node, or sets a result's failure and returns nil.
func (f *Filter) pick(result *Result) *capacity.Node {
	cluster, a := f.placer.cluster, f.ask
	best := cluster.Best(f.request, nil)
	if best != nil && !f.AllowsClass(best) {
		best = cluster.Best(f.request, f.AllowsClass)
	}
	if best == nil && !cluster.AntiAffinitySelects(f.request.Constraints) && !a.PodsDiffer() {
		result.Failure = ForClass
		return nil
	}
	if best != nil && (f.locality().Locality != nil || f.placer.health.HasFailures(a) || !f.Allows(best)) {
		best = f.nearest(result)
	} else if best != nil && f.request.Within.Key != node.ByName {
		best = f.placer.packer.Improve(f.request, best, func(n *capacity.Node) bool { return f.Fits(n, n.Free()) })
	}
	if best == nil {
		result.Failure = ForAsk
	}
	return best
}

// nearest returns the nearest node with room that the container has waited long enough to take, or nil.
func (f *Filter) nearest(result *Result) *capacity.Node {
	cluster, rule := f.placer.cluster, f.locality()
	if !rule.Prefers() {
		for _, failed := range [...]func(*workload.Ask, *capacity.Node) bool{f.placer.health.FailedNear, f.placer.health.FailedOn} {
			if n := cluster.Best(f.request, func(n *capacity.Node) bool { return f.Allows(n) && !failed(f.ask, n) }); n != nil {
				return n
			}
		}
		return f.Best()
	}
	for _, name := range rule.Nodes {
		if n := cluster.Node(string(name)); n.Present() && f.Fits(n, n.Free()) {
			return n
		}
	}

	until := cmp.Or(f.ask.Locality().Since(), f.placer.clock.Now())
	waitedAnotherStep := func() bool {
		if until = until.Add(rule.Wait()); f.placer.clock.Due(until) {
			return true
		}
		result.LocalityWaits = append(result.LocalityWaits, LocalityWait{f.ask, until})
		return false
	}
	if rule.TopologyKey != "" {
		if !waitedAnotherStep() {
			return nil
		}
		request := f.request
		for _, request.Within = range rule.Domains(cluster) {
			if n := cluster.Best(request, f.Allows); n != nil {
				return n
			}
		}
	}
	if rule.Strict || !waitedAnotherStep() {
		return nil
	}
	return f.Best()
}

// nodesToAvoid returns the nodes that the container must not use, even if only they have room.
func (f *Filter) nodesToAvoid() []string {
	avoided, always := f.placer.health.NodesToAvoid(f.ask, f.index), f.ask.Locality().AvoidNodes()
	// An application that fails on most nodes is at fault itself, and must not be squeezed onto the rest.
	others := (len(avoided) + 1) / 2
	if f.ask.Indexes().OnLastAttempt(f.index) {
		others = 1
	}
	switch {
	case len(avoided) > 0 && f.fitsElsewhere(avoided, others):
		return avoided
	case len(always) > 0 && f.fitsElsewhere(always, 1):
		return always
	}
	return nil
}

// fitsElsewhere reports whether at least so many nodes other than the avoided ones could ever hold the container, and together all that its gang lacks.
func (f *Filter) fitsElsewhere(avoided []string, nodes int) bool {
	gang := f.ask.Gang()
	places := max(int64(gang.Lacks()), 1)
	return f.placer.cluster.AnySuitable(f.request, func(n *capacity.Node) bool {
		room := n.FreeWithoutWorkers()
		if gang != nil {
			room = f.freeWithoutOtherWorkers(n)
		}
		count := min(f.request.Size.CountIn(room), places+1)
		if count > 0 && !slices.Contains(avoided, n.Name()) && f.leavesRoomForWorkers(n) && f.locality().Allows(f.placer.cluster, n) {
			nodes, places = nodes-1, max(places-count, 0)
		}
		return nodes <= 0 && places == 0
	})
}

// freeWithoutOtherWorkers returns what will be free once other applications' workers have ended.
// The application's own may be waiting for the container that it lacks.
func (f *Filter) freeWithoutOtherWorkers(n *capacity.Node) resource.Vector {
	room, app := n.FreeWithoutWorkers(), f.ask.Application()
	if all, masters := app.Live(); all > masters {
		for c := range f.placer.workloads.ContainersOn(n) {
			if c.Ask().Application() == app && c.Ask().Role() != v1alpha1.RoleMaster && !c.Ended() {
				room = room.Sub(c.Size())
			}
		}
	}
	return room
}
