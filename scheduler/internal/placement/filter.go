package placement

import (
	"cmp"
	"iter"
	"slices"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/locality"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Filter says which nodes one container of an ask may use. It is valid until the cluster changes other than in a transaction.
type Filter struct {
	placer  *Placer
	ask     *workload.Ask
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
	f := Filter{placer: p, ask: a, request: a.Request(), index: a.Indexes().First()}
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
	f.index = index
	return &f
}

// Each yields the filters for count of the ask's open indexes, after the first skip.
func (f *Filter) Each(skip, count int32) iter.Seq[*Filter] {
	return func(yield func(*Filter) bool) {
		var seen int32
		for index := range f.ask.Indexes().Open().All() {
			if seen++; seen > skip && !yield(f.ForIndex(index)) || seen >= skip+count {
				return
			}
		}
	}
}

func (f *Filter) locality() locality.Rule { return f.ask.Locality().Of(f.index) }

// Best returns the best node that the container fits on now, without regard to preferences of locality, or nil.
func (f *Filter) Best() *capacity.Node { return f.placer.cluster.Best(f.request, f.Allows) }

// Fits reports whether the container would fit on a node that had so much room: what is free now, or once victims have left.
func (f *Filter) Fits(n *capacity.Node, room resource.Vector) bool {
	return f.request.Size.FitsIn(room) && n.Present() && n.Check(f.request, room).OK() && f.Allows(n)
}

// Suits reports whether the container would fit on a node that had enough room.
func (f *Filter) Suits(n *capacity.Node) bool { return f.Fits(n, f.request.Size) }

// Allows applies the rules that do not follow from the pod's spec and the node's room.
func (f *Filter) Allows(n *capacity.Node) bool {
	return f.AllowsClass(n) && !slices.Contains(f.avoided, n.Name()) && f.locality().Allows(f.placer.cluster, n)
}

// AllowsClass applies those of the rules that hold for the ask's whole equivalence class.
func (f *Filter) AllowsClass(n *capacity.Node) bool {
	return !f.noNode && !n.Paused() && f.leavesRoomForWorkers(n)
}

// Avoided returns the nodes that the container keeps off because its application has failed there.
func (f *Filter) Avoided() []string { return f.avoided }

// PassesUpRoom reports whether the container waits by choice, and will take a node that has room now once it has waited enough.
func (f *Filter) PassesUpRoom() bool {
	return len(f.avoided) > 0 && !f.ask.Indexes().OnLastAttempt(f.index) && f.placer.cluster.Best(f.request, func(n *capacity.Node) bool {
		return slices.Contains(f.avoided, n.Name()) && !slices.Contains(f.ask.Locality().AvoidNodes(), n.Name()) && f.AllowsClass(n)
	}) != nil
}

// pick adds the best node to a result and reports true, or sets the result's failure.
func (f *Filter) pick(result *Result) bool {
	cluster, a := f.placer.cluster, f.ask
	best := cluster.Best(f.request, nil)
	if best != nil && !f.AllowsClass(best) {
		best = cluster.Best(f.request, f.AllowsClass)
	}
	if best == nil && !cluster.AntiAffinitySelects(f.request.Constraints) {
		result.Failure = ForClass
		return false
	}
	if best != nil && (f.locality().Locality != nil || f.placer.health.HasFailures(a) || !f.Allows(best)) {
		best = f.nearest(result)
	}
	if best == nil {
		result.Failure = ForAsk
		return false
	}
	result.Assignments, result.Failure = append(result.Assignments, Assignment{a, f.index, best}), None
	return true
}

// nearest returns the nearest node with room that the container has waited long enough to take, or nil.
func (f *Filter) nearest(result *Result) *capacity.Node {
	cluster, rule := f.placer.cluster, f.locality()
	if !rule.Prefers() {
		if n := cluster.Best(f.request, func(n *capacity.Node) bool { return f.Allows(n) && !f.placer.health.FailedOn(f.ask, n) }); n != nil {
			return n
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
