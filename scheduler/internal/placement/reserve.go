package placement

import (
	"cmp"
	"slices"
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/estimate"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
)

// nodesJudged is how many nodes are compared for a container whose rules must be judged on each.
const nodesJudged = 32

// HoldRequest asks where and when a unit that fits nowhere now could start.
type HoldRequest struct {
	Unit *workload.Unit
	// Since is when the unit was first given a hold, or now.
	Since time.Time
	// NotBefore is when its limits are expected to allow it.
	NotBefore time.Time
	// Taken reports whether a node is another's.
	Taken func(*capacity.Node) bool
	// Effort is how many nodes and containers to look at, once enough have been found.
	Effort int
}

// HoldPlan is the earliest time at which a unit is expected to fit, and nodes for it then that leave most free now.
type HoldPlan struct {
	// Assignments is nil if the unit would not fit even once other applications had ended.
	Assignments []Assignment
	At          time.Time
	// Revised is the first time at which a container that it counts on will be expected to end at another, or zero.
	Revised time.Time
	// Basis is the least certain of the estimates that it counts on.
	Basis estimate.Basis
	// Masters lists the applications whose masters it counts on ending.
	Masters []facts.AppID
	Steps   int
}

// holdSearch makes a HoldPlan.
type holdSearch struct {
	HoldRequest
	HoldPlan
	placer      *Placer
	withMasters bool
	ends        []end // Scratch space.
}

// end is when a container is expected to have gone.
type end struct {
	container   *workload.Container
	at, revised time.Time
}

// place is room for one container on a node, from some time on. The zero time says that it is free.
type place struct {
	node        *capacity.Node
	at, revised time.Time
	// ranked is at, put off by up to as long again if the place needs several containers to end that may each be late.
	ranked  time.Time
	lack    float64
	basis   estimate.Basis
	masters []facts.AppID
}

// PlanHold changes nothing. It counts on masters only if it must, since they end only when their workers have.
func (p *Placer) PlanHold(request HoldRequest) HoldPlan {
	s := holdSearch{HoldRequest: request, placer: p}
	s.At = clock.Later(request.NotBefore, p.clock.Now())
	for _, s.withMasters = range [...]bool{false, true} {
		if s.withMasters && request.Unit.Lead.Application().Leaf().Partition().Root().Usage().Masters.IsZero() {
			break
		}
		at := s.At
		found, inSteps := s.assign()
		if s.Assignments = found; found == nil {
			s.HoldPlan = HoldPlan{At: at, Steps: s.Steps}
			continue
		}
		// Now that the time is known, the first members need not take the nodes that are free soonest.
		if first := s.HoldPlan; inSteps && s.At.After(at) {
			if s.Assignments, _ = s.assign(); s.Assignments == nil || s.At.After(first.At) {
				first.Steps = s.Steps
				s.HoldPlan = first
			}
		}
		break
	}
	return s.HoldPlan
}

// assign finds a node for each container, and reports whether it has chosen them in more than one step.
func (s *holdSearch) assign() (assignments []Assignment, inSteps bool) {
	var tx capacity.Txn
	defer tx.Rollback()
	p, sets := s.placer, s.Unit.Sets()
	byMember := func(set workload.PodSet) bool { return set.Ask.Locality().PerIndex() || set.Ask.Topology().Binding() }
	if dependent := p.DependsOnPods(s.Unit); dependent || slices.ContainsFunc(sets, byMember) {
		return s.assignEach(&tx, dependent), s.Unit.Count > 1
	}
	for len(sets) > 0 {
		alike, count := leadingAlike(sets)
		nodes := s.choose(new(p.Filter(sets[0].Ask)), count, false)
		if nodes == nil {
			return nil, false
		}
		inSteps, sets = inSteps || len(alike) < len(sets), sets[len(alike):]
		for _, set := range alike {
			filter := p.Filter(set.Ask)
			for _, n := range nodes[:set.Count] {
				if assignments = append(assignments, filter.On(n)); len(sets) > 0 {
					assignments[len(assignments)-1].Try(&tx)
				}
			}
			nodes = nodes[set.Count:]
		}
	}
	return assignments, inSteps
}

// assignEach plans the unit as a gang, one member at a time.
func (s *holdSearch) assignEach(tx *capacity.Txn, dependent bool) []Assignment {
	planned := false
	defer func() { planned = true }()
	return s.placer.PlanGang(s.Unit, tx, Means{Costs: s.waits, Choose: func(member *Filter) *capacity.Node {
		before := s.HoldPlan
		tx.OnRollback(func() {
			// A domain that does not hold the gang after all must not put its time off.
			if !planned {
				before.Steps = s.Steps
				s.HoldPlan = before
			}
		})
		if nodes := s.choose(member, 1, dependent); nodes != nil {
			return nodes[0]
		}
		return nil
	}})
}

// waits returns in how many seconds a node will have room for each of up to so many containers.
func (s *holdSearch) waits(f *Filter, n *capacity.Node, most int) (seconds []float64) {
	if s.Steps++; s.Taken(n) {
		return nil
	}
	s.placer.places = s.addPlaces(s.placer.places[:0], f, n, most)
	defer clear(s.placer.places)
	for _, p := range s.placer.places {
		seconds = append(seconds, clock.Later(p.ranked, s.placer.clock.Now()).Sub(s.placer.clock.Now()).Seconds()+p.lack)
	}
	return seconds
}

// leadingAlike returns the first sets whose containers can use the same nodes, and counts those. Each pod of an adopted gang is a set.
func leadingAlike(sets []workload.PodSet) (alike []workload.PodSet, count int) {
	first := sets[0].Ask
	for i, set := range sets {
		if a := set.Ask; i > 0 && (a.Signature() != first.Signature() || a.Role() != first.Role() || a.Locality().Any() || first.Locality().Any()) {
			return sets[:i], count
		}
		count += int(set.Count)
	}
	return sets, count
}

// choose returns nodes for so many like containers, or nil, and puts the plan's time off until they all have room.
func (s *holdSearch) choose(f *Filter, count int, dependent bool) []*capacity.Node {
	places := s.placesFor(f, count, dependent)
	defer clear(places)
	if len(places) < count {
		return nil
	}
	slices.SortStableFunc(places, func(p, q place) int { return cmp.Or(p.ranked.Compare(q.ranked), cmp.Compare(p.lack, q.lack)) })
	for _, p := range places[:count] {
		s.At = clock.Later(s.At, p.at)
	}
	// Any place that is free by then will do, and the last to come free keep least idle. Overdue containers are not relied on for that.
	if last := places[count-1].ranked; s.At.After(s.placer.clock.Now()) {
		places = slices.DeleteFunc(places, func(p place) bool { return p.ranked.After(clock.Later(last, s.At)) || p.at.After(s.At) })
		slices.SortStableFunc(places, func(p, q place) int { return s.reliable(q.at).Compare(s.reliable(p.at)) })
	}
	nodes := make([]*capacity.Node, count)
	for i, p := range places[:count] {
		s.Basis, s.Masters = max(s.Basis, p.basis), append(s.Masters, p.masters...)
		if nodes[i] = p.node; !p.revised.IsZero() {
			s.Revised = clock.Earlier(cmp.Or(s.Revised, p.revised), p.revised)
		}
	}
	return nodes
}

// reliable returns the time of a place, or zero if that is not in the future.
func (s *holdSearch) reliable(at time.Time) time.Time {
	if s.placer.clock.Due(at) {
		return time.Time{}
	}
	return at
}

// placesFor returns a list that is valid until the next call.
func (s *holdSearch) placesFor(f *Filter, count int, dependent bool) []place {
	if !f.request.Size.Times(int64(count)).FitsIn(f.ask.Application().Leaf().Partition().Available()) {
		return nil
	}
	places := s.placer.places[:0]
	enough, tries := s.Steps+s.Effort*count/int(s.Unit.Count), 8*nodesJudged
	s.placer.cluster.AnySuitable(f.request, func(n *capacity.Node) bool {
		if s.Steps++; s.Taken(n) || !f.Allows(n) {
			return false
		}
		before := len(places)
		if places = s.addPlaces(places, f, n, count); dependent && len(places) > before && !s.waitForRules(f, &places[before], &tries) {
			places = slices.Delete(places, before, len(places))
		}
		return len(places) >= count && s.Steps >= enough || dependent && len(places) >= nodesJudged
	})
	s.placer.places = places
	return places
}

// addPlaces adds up to so many on one node, the earliest first.
func (s *holdSearch) addPlaces(places []place, f *Filter, n *capacity.Node, most int) []place {
	size, room, now := f.request.Size, n.Free(), s.placer.clock.Now()
	s.listEnds(f.ask.Application(), n)
	next, ends, free := place{node: n}, s.ends, room
	for ; most > 0; most-- {
		uncertain := 0
		for ; !size.FitsIn(room) && len(ends) > 0; ends = ends[1:] {
			c := ends[0].container
			freed := c.SizeOnNode()
			if !size.Sub(room).Positive().Min(freed).IsZero() {
				next.at, next.revised = ends[0].at, clock.Earlier(cmp.Or(next.revised, ends[0].revised), cmp.Or(ends[0].revised, next.revised))
				if next.basis = max(next.basis, c.Expected().Basis); !c.Expected().Firm() {
					uncertain++
				}
				if c.Ask().Role() == v1alpha1.RoleMaster {
					next.masters = append(slices.Clip(next.masters), c.Ask().Application().ID())
				}
			}
			room = room.Add(freed)
		}
		if !size.FitsIn(room) {
			break
		}
		if next.ranked = clock.Later(next.ranked, next.at); uncertain > 1 {
			next.ranked = clock.Later(next.ranked, next.at.Add(next.at.Sub(now)/time.Duration(uncertain)*time.Duration(uncertain-1)))
		}
		if next.lack = 0; !next.at.IsZero() {
			next.lack = size.Sub(free.Positive()).Positive().DominantShare(size)
		}
		places, room, free = append(places, next), room.Sub(size), free.Sub(size)
	}
	return places
}

// listEnds fills s.ends with the containers on a node that the search may count on. The application's own may be waiting for the unit.
func (s *holdSearch) listEnds(waiter *workload.Application, n *capacity.Node) {
	s.ends = s.ends[:0]
	for c := range s.placer.workloads.ContainersOn(n) {
		if s.Steps++; !c.Predictable() {
			continue
		}
		// A master does not end before its workers have run, and the extender keeps delegated ones out of every hold.
		if app := c.Ask().Application(); c.Ended() || app != waiter && (c.Ask().Role() != v1alpha1.RoleMaster || s.withMasters && !app.Delegates()) {
			at, revised := c.PlannedEnd(s.Since)
			s.ends = append(s.ends, end{c, at, revised})
		}
	}
	slices.SortStableFunc(s.ends, func(a, b end) int { return a.at.Compare(b.at) })
}

// waitForRules reports whether the container's rules allow the node of the latest listEnds, or will once the containers
// there have ended. In that case it puts the place off until those in its way have. It looks into the second only so many times.
func (s *holdSearch) waitForRules(f *Filter, p *place, tries *int) bool {
	n := p.node
	if fit := n.Check(f.request, f.request.Size); fit.OK() || !fit.Curable() || *tries == 0 {
		return fit.OK()
	}
	*tries--
	s.Steps += 4 * len(s.ends)
	var all []*workload.Container
	for _, e := range s.ends {
		all = append(all, e.container)
		if pod := e.container.Footprint(); e.at.After(p.at) && (f.Obstructs(pod, n, n) || pod != nil && pod.Claims != nil) {
			p.at, p.ranked, p.revised = e.at, clock.Later(p.ranked, e.at), e.revised
		}
	}
	return f.CheckWithout(n, f.request.Size, all).OK()
}
