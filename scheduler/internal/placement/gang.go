package placement

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/node"
)

// Means is how a plan for a gang comes by its nodes.
type Means struct {
	// Choose finds a node for one member, or returns nil. It may make room there in the plan's transaction.
	Choose func(*Filter) *capacity.Node
	// Costs is set if Choose may take a node that is full now. It says what each of up to so many members would add to the cost on a node that suits them.
	Costs func(f *Filter, n *capacity.Node, most int) []float64
	// Spent returns what the plan has cost so far. If it is nil, a plan costs as much as its dearest member.
	Spent func() float64
}

func (m *Means) makesRoom() bool { return m.Costs != nil }

// gangPlan places a gang's members one after another in a transaction, so that each sees those before it.
type gangPlan struct {
	Means
	placer      *Placer
	tx          *capacity.Txn
	unit        *workload.Unit
	assignments []Assignment
}

// group is members that may have to share a topology domain: by their topology, by their affinity, or for a claim.
type group struct {
	name     string
	selector *node.PodSelector // Nil for a claim.
	keys     []string
	sets     []workload.PodSet
	// domainsFirst says that the members would fit across domains, and should do so only if no domain holds them.
	domainsFirst bool
	// topology is nil unless that is what ties them. leader is then a member without one, which goes with them if it can.
	topology *facts.Topology
	leader   []workload.PodSet
}

// PlanGang finds nodes for all of a unit, by means that may take full nodes, and leaves them charged in a transaction. It returns nil if it cannot.
func (p *Placer) PlanGang(unit *workload.Unit, tx *capacity.Txn, means Means) []Assignment {
	plan := gangPlan{Means: means, placer: p, tx: tx}
	return plan.run(unit)
}

// run places group after group. One that finds no nodes is moved to the front for another try, as a kind of member is in try.
func (g *gangPlan) run(unit *workload.Unit) []Assignment {
	g.unit = unit
	groups, mark := g.groupsOf(unit), g.tx.Mark()
	for range maxOrders {
		failed := slices.IndexFunc(groups, func(members *group) bool { return !g.placeGroup(members) })
		if failed < 0 {
			return g.assignments
		}
		g.tx.RollbackTo(mark)
		if g.assignments = nil; failed == 0 {
			break
		}
		groups = slices.Concat(groups[failed:failed+1], groups[:failed], groups[failed+1:])
	}
	return nil
}

// moveToFront returns the sets with those that pass a test first, and otherwise in their order.
func moveToFront(sets []workload.PodSet, test func(workload.PodSet) bool) (ordered []workload.PodSet) {
	var others []workload.PodSet
	for _, set := range sets {
		if test(set) {
			ordered = append(ordered, set)
		} else {
			others = append(others, set)
		}
	}
	return append(ordered, others...)
}

// groupsOf divides a unit's members into groups. The last has those that are tied to no other.
func (g *gangPlan) groupsOf(unit *workload.Unit) (groups []*group) {
	selects := func(selector *node.PodSelector, set workload.PodSet) bool {
		return selector != nil && g.placer.cluster.Selects(selector, set.Ask.Request().Constraints.Footprint())
	}
	sharers := map[string]int32{}
	for set := range unit.PodSets {
		sharers[set.Ask.Sizing().Claims.OneNode()] += set.Count
	}
	var untied []workload.PodSet
	byTopology, others := g.groupsByTopology(unit)
	for _, set := range others {
		var own group
		if claim := set.Ask.Sizing().Claims.OneNode(); sharers[claim] > 1 {
			own = group{name: claim, keys: []string{node.ByName}}
		}
		if selector, keys := set.Ask.Request().Constraints.Together(); own.name == "" && selector != nil {
			own = group{name: selector.Key(), selector: selector, keys: keys}
		}
		switch i := slices.IndexFunc(groups, func(other *group) bool {
			return other.name == own.name || selects(other.selector, set) || other.selector != nil && selects(own.selector, other.sets[0])
		}); {
		case own.name == "":
			untied = append(untied, set)
		case i >= 0:
			groups[i].sets = append(groups[i].sets, set)
		default:
			own.sets = []workload.PodSet{set}
			groups = append(groups, &own)
		}
	}
	rest := &group{}
	for _, set := range untied {
		into := rest
		if i := slices.IndexFunc(groups, func(other *group) bool { return selects(other.selector, set) }); i >= 0 {
			into = groups[i]
		}
		into.sets = append(into.sets, set)
	}
	// A new volume often reaches only one zone, and stays there. Made in a zone that is too small, it would strand the gang.
	if slices.ContainsFunc(rest.sets, func(set workload.PodSet) bool { return set.Ask.Sizing().Claims.SharesNewVolume() }) {
		rest.keys, rest.domainsFirst = []string{corev1.LabelTopologyZone}, true
	}
	if len(byTopology) > 0 && len(rest.sets) == 1 && rest.sets[0].Count == 1 {
		byTopology[0].leader, rest.sets = rest.sets, nil
	}
	return slices.Concat(byTopology, groups, []*group{rest})
}

// placeGroup tries the group wherever its first member would go, and in each domain that might hold it.
// Where room must be made the domains come first, so that the one with the most free is taken.
func (g *gangPlan) placeGroup(members *group) bool {
	if members.topology != nil {
		return members.leader != nil && !g.makesRoom() && g.placeByTopology(members.topology, slices.Concat(members.sets, members.leader)) ||
			g.placeByTopology(members.topology, members.sets) && g.try(members.leader, node.Label{})
	}
	domainsFirst := g.makesRoom() || members.domainsFirst
	if !domainsFirst && g.try(members.sets, node.Label{}) {
		return true
	}
	for _, key := range members.keys {
		for _, domain := range g.domainsFor(members, key) {
			if g.try(members.sets, domain) {
				return true
			}
		}
	}
	return domainsFirst && g.try(members.sets, node.Label{})
}

// domainsFor returns the domains that have room for as many members as are like a group's first: the
// tightest first, or where room must be made, those that could have it, the one with the most free first.
func (g *gangPlan) domainsFor(members *group, key string) []node.Label {
	first, count := members.sets[0].Ask, int64(0)
	for _, set := range members.sets {
		if set.Ask.Signature() == first.Signature() {
			count += int64(set.Count)
		}
	}
	size := first.Request().Size
	if members.selector == nil {
		size = first.Sizing().Size // Only one of them needs room for the shared devices.
	}
	free, most := map[node.Label]int64{}, map[node.Label]int64{}
	g.placer.cluster.AnySuitable(first.Request(), func(n *capacity.Node) bool {
		if domain, labelled := n.Info().Domain(key); labelled {
			free[domain] += min(size.CountIn(n.FreeAfterTermination()), count)
			most[domain] += min(size.CountIn(n.Available()), count)
		}
		return false
	})
	domains, order := slices.Collect(maps.Keys(free)), -1
	if !g.makesRoom() {
		most, order = free, 1
	}
	slices.SortFunc(domains, func(a, b node.Label) int {
		return cmp.Or(order*cmp.Compare(free[a], free[b]), cmp.Compare(a.Value, b.Value))
	})
	if last := len(domains) - 1; !g.makesRoom() && last >= 0 && most[domains[last]] < count {
		return domains[last:] // None has room. The largest is tried all the same, so that the failure says what it lacks.
	}
	return slices.DeleteFunc(domains, func(domain node.Label) bool { return most[domain] < count })
}

// maxOrders is how many orders of a gang's kinds of member are tried in one domain.
const maxOrders = 3

// try places some members within a domain, or with the zero Label anywhere. If it cannot, it undoes what it has done.
// Those that their claims confine go first. A kind of member that finds no node is moved to the front for another try, since those before it may have taken the only ones that suit it.
func (g *gangPlan) try(sets []workload.PodSet, within node.Label) bool {
	undo := g.undo()
	sets = moveToFront(sets, func(set workload.PodSet) bool { return set.Ask.Request().Constraints.ConfinedByClaims() })
	for range maxOrders {
		failed := g.placeInOrder(sets, within)
		if failed == nil {
			return true
		}
		undo()
		alike := func(set workload.PodSet) bool { return set.Ask.Signature() == failed.Signature() }
		if alike(sets[0]) {
			break
		}
		sets = moveToFront(sets, alike)
	}
	return false
}

// placeInOrder places sets of members until one finds no node, and returns its ask, or nil if all are placed.
func (g *gangPlan) placeInOrder(sets []workload.PodSet, within node.Label) *workload.Ask {
	for len(sets) > 0 {
		// Members whose affinity is to others of the gang may have to come after those.
		var later []workload.PodSet
		for _, set := range sets {
			if count := g.placeSet(set, within); count == 0 && g.followsOthers(set.Ask) {
				later = append(later, set)
			} else if count < set.Count {
				return set.Ask
			}
		}
		if len(later) == len(sets) {
			return later[0].Ask
		}
		sets = later
	}
	return nil
}

func (g *gangPlan) followsOthers(a *workload.Ask) bool {
	selector, _ := a.Request().Constraints.Together()
	return selector != nil && !g.placer.cluster.Selects(selector, a.Request().Constraints.Footprint())
}

// placeSet returns how many of a set's members it has placed before one found no node.
func (g *gangPlan) placeSet(set workload.PodSet, within node.Label) (placed int32) {
	filter := g.placer.Filter(set.Ask)
	filter.request.Within = within
	for member := range filter.Each(0, set.Count) {
		if !g.placeMember(member) {
			break
		}
		placed++
	}
	return placed
}

func (g *gangPlan) placeMember(member *Filter) bool {
	n := g.Choose(member)
	if n != nil {
		assignment := member.On(n)
		assignment.Try(g.tx)
		g.assignments = append(g.assignments, assignment)
	}
	return n != nil
}

// undo returns a function that takes back all that is placed from now on.
func (g *gangPlan) undo() func() {
	mark, placed := g.tx.Mark(), len(g.assignments)
	return func() {
		g.tx.RollbackTo(mark)
		g.assignments = g.assignments[:placed]
	}
}
