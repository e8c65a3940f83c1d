package placement

import (
	"cmp"
	"math"
	"slices"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/topology"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// groupsByTopology divides the members that have a topology into groups, and returns the others. Nothing waits, or is preempted, for a mere preference.
func (g *gangPlan) groupsByTopology(unit *workload.Unit) (groups []*group, others []workload.PodSet) {
	for set := range unit.PodSets {
		rule := set.Ask.Topology()
		if rule == nil || g.makesRoom() && !rule.Binding() {
			others = append(others, set)
		} else if i := slices.IndexFunc(groups, func(other *group) bool { return other.topology.SameGroup(rule) }); i >= 0 {
			groups[i].sets = append(groups[i].sets, set)
		} else {
			groups = append(groups, &group{topology: rule, sets: []workload.PodSet{set}})
		}
	}
	return groups, others
}

// domainSearch places one group by its topology. It counts the room on each node, lets package topology give
// each member a node, and has the plan's Choose confirm that. A node that takes fewer than were counted is corrected.
type domainSearch struct {
	*gangPlan
	kinds []*kind
	tree  *topology.Tree
	sites []site // By leaf.
	// worstTier leaves out the nodes that the members like less than that.
	worstTier int
	// tries is how many more members may be tried on a node.
	tries int
}

// kind is members that the same nodes take.
type kind struct {
	topology.Members
	filters []*Filter
	// perNode is the most that one node may take.
	perNode int
}

// site is a node, and what it has for the kind that was last surveyed.
type site struct {
	node *capacity.Node
	tier int
	room int
	// costs has one for each member that there can be room for, where room must be made.
	costs []float64
}

func (g *gangPlan) placeByTopology(rule *facts.Topology, sets []workload.PodSet) bool {
	s := g.newDomainSearch(rule, sets)
	for range min(len(s.kinds), maxOrders) {
		if g.makesRoom() && s.clearCheapest() || !g.makesRoom() && s.fillTightest() {
			return true
		}
		// The first kind may have taken the only nodes that suit another.
		s.kinds = slices.Concat(s.kinds[len(s.kinds)-1:], s.kinds[:len(s.kinds)-1])
	}
	// The preferred label may cut across the others, and must not keep the gang from starting.
	return rule.Preferred != "" && rule.Binding() && !g.makesRoom() && g.placeByTopology(withoutPreference(rule), sets)
}

func withoutPreference(rule *facts.Topology) *facts.Topology {
	return &facts.Topology{Required: rule.Required}
}

func (g *gangPlan) newDomainSearch(rule *facts.Topology, sets []workload.PodSet) *domainSearch {
	s := &domainSearch{gangPlan: g, kinds: g.kindsOf(sets), tries: 32*int(g.unit.Count) + 4096}
	var nested []v1alpha1.Slice
	for _, k := range s.kinds {
		nested = append(nested, k.Slices...)
	}
	if g.makesRoom() {
		rule = withoutPreference(rule)
	}
	s.tree = topology.NewTree(g.placer.quotas.Tree().Topology, rule, nested)
	var within node.Label
	for c := range sets[0].Ask.Peers {
		if leaf := s.add(c.Node(), 0); leaf != nil && s.tree.Anchor(leaf, c.Ask().Rank(c.Index())) && rule.Required != "" {
			if domain, labelled := c.Node().Info().Domain(string(rule.Required)); labelled {
				within = domain
			}
		}
	}
	for _, k := range s.kinds {
		s.addNodes(k.filters[0], within)
	}
	return s
}

// kindsOf sorts members into kinds: those that their claims confine first, and then the largest in all.
func (g *gangPlan) kindsOf(sets []workload.PodSet) (kinds []*kind) {
	bySignature := map[string]*kind{}
	for _, set := range sets {
		for f := range new(g.placer.Filter(set.Ask)).Each(0, set.Count) {
			k := bySignature[f.sizing.Signature]
			if k == nil {
				k = &kind{}
				bySignature[f.sizing.Signature], kinds = k, append(kinds, k)
			}
			k.filters = append(k.filters, f)
		}
	}
	for _, k := range kinds {
		rank := func(f *Filter) facts.Rank { return f.ask.Rank(f.index) }
		slices.SortStableFunc(k.filters, func(a, b *Filter) int {
			return cmp.Or(cmp.Compare(rank(a).Set, rank(b).Set), cmp.Compare(rank(a).Index, rank(b).Index))
		})
		for _, f := range k.filters {
			k.Ranks = append(k.Ranks, rank(f))
		}
		if rule := k.filters[0].ask.Topology(); rule != nil {
			k.Slices = slices.DeleteFunc(slices.Clone(rule.Slices[:]), func(slice v1alpha1.Slice) bool { return slice.Size == 0 })
		}
		k.Growing, k.perNode = g.unit.Later() > 0 || len(kinds) > 1, len(k.filters)+min(g.unit.Later(), math.MaxInt16)
	}
	all := g.unit.Lead.Application().Leaf().Partition().Available()
	weight := func(k *kind) float64 {
		if k.filters[0].request.Constraints.ConfinedByClaims() {
			return math.Inf(1)
		}
		return k.filters[0].request.Size.DominantShare(all) * float64(len(k.filters))
	}
	slices.SortStableFunc(kinds, func(a, b *kind) int { return cmp.Compare(weight(b), weight(a)) })
	return kinds
}

// potential returns the most room that the plan can have on a node.
func (s *domainSearch) potential(n *capacity.Node) resource.Vector {
	if s.makesRoom() {
		return n.Available()
	}
	return n.Free()
}

func (s *domainSearch) add(n *capacity.Node, tier int) *topology.Domain {
	leaf, added := s.tree.Add(n.Info())
	if added {
		s.sites = append(s.sites, site{node: n, tier: tier})
	}
	return leaf
}

// addNodes adds the nodes that may have room for a member.
func (s *domainSearch) addNodes(f *Filter, within node.Label) {
	request, tier := f.request, 0
	request.Within = within
	var last *capacity.Node
	s.placer.cluster.AnySuitable(request, func(n *capacity.Node) bool {
		if request.Size.FitsIn(s.potential(n)) {
			if last != nil && !s.placer.cluster.LikesEqually(request, last.Info(), n.Info()) {
				tier++
			}
			s.add(n, tier)
			last = n
		}
		return false
	})
}

// survey counts the room for a kind on some nodes.
func (s *domainSearch) survey(k *kind, leaves []*topology.Domain) (total int) {
	f, most := k.filters[0], math.MaxInt16
	request := f.request
	request.Within, request.IgnoreRules = node.Label{}, true
	f.request.Within = node.Label{}
	if n := s.sites[0].node; f.Obstructs(request.Constraints.Footprint(), n, n) {
		most = 1
	}
	for _, leaf := range leaves {
		site := &s.sites[leaf.Leaf]
		switch n := site.node; {
		case site.tier > s.worstTier || !request.Size.FitsIn(s.potential(n)) || !f.Allows(n):
			site.room, site.costs = 0, nil
		case s.makesRoom():
			if site.costs = nil; n.FitsEmpty(request) {
				site.costs = ascending(s.Costs(f, n, min(most, k.perNode)))
			}
			site.room = len(site.costs)
		default:
			if site.room = 0; n.Fits(request) {
				site.room = int(min(request.Size.CountIn(n.Free()), int64(most)))
			}
		}
		leaf.SetRoom(site.room)
		total += site.room
	}
	return total
}

// fillTightest places the members in the best domain that has room now, on the nodes that they like best if those are enough.
func (s *domainSearch) fillTightest() bool {
	if len(s.sites) == 0 {
		return false
	}
	var held *topology.Domain
	if n := s.unit.HeldForLater(); n != nil {
		held = s.add(n, 0)
	}
	first, lastTier := s.kinds[0], slices.MaxFunc(s.sites, func(a, b site) int { return cmp.Compare(a.tier, b.tier) }).tier
	for s.worstTier = 0; ; s.worstTier = min(2*s.worstTier+1, lastTier) {
		s.survey(first, s.tree.Leaves(s.tree.Root))
		if slices.ContainsFunc(s.tree.Candidates(len(first.filters), len(first.filters)+s.unit.Later(), held), s.tryDomain) {
			return true
		}
		if s.worstTier == lastTier {
			return false
		}
	}
}

// tryDomain places all the members in a domain, or none.
func (s *domainSearch) tryDomain(d *topology.Domain) bool {
	if s.tries <= 0 || len(s.kinds) > 1 && !s.mayHoldAll(d) {
		return false
	}
	undo := s.undo()
	for _, k := range s.kinds {
		if !s.placeKind(k, d) {
			undo()
			return false
		}
	}
	return true
}

// mayHoldAll reports whether a domain's nodes together have what the members need together.
func (s *domainSearch) mayHoldAll(d *topology.Domain) bool {
	var lack resource.Vector
	for _, k := range s.kinds {
		lack = lack.Add(k.filters[0].sizing.Size.Times(int64(len(k.filters))))
	}
	return slices.ContainsFunc(s.tree.Leaves(d), func(leaf *topology.Domain) bool {
		lack = lack.Sub(s.potential(s.sites[leaf.Leaf].node).Positive()).Positive()
		return lack.IsZero()
	})
}

func (s *domainSearch) placeKind(k *kind, d *topology.Domain) bool {
	undo, leaves := s.undo(), s.tree.Leaves(d)
	for s.survey(k, leaves); s.tries > 0; undo() {
		assigned := s.assign(k, d, leaves)
		if assigned == nil {
			return false
		}
		if s.confirm(k, assigned) {
			for i, leaf := range assigned {
				if s.tree.Anchor(leaf, k.Ranks[i]) {
					s.tx.OnRollback(s.tree.DropAnchor)
				}
			}
			return true
		}
	}
	return false
}

// confirm places each member on its node, and reports whether all fit. Where one does not, it corrects the node's room.
func (s *domainSearch) confirm(k *kind, assigned []*topology.Domain) (all bool) {
	all, placed := true, map[*site]int{}
	for i, leaf := range assigned {
		site, f := &s.sites[leaf.Leaf], k.filters[i]
		if placed[site] == site.room {
			continue
		}
		s.tries--
		f.request.Within = node.Label{Key: node.ByName, Value: site.node.Name()}
		if f.setSizing(f.index, f.sizing); s.placeMember(f) {
			placed[site]++
		} else {
			site.room, all = placed[site], false
			leaf.SetRoom(site.room)
		}
	}
	return all
}

func (s *domainSearch) assign(k *kind, d *topology.Domain, leaves []*topology.Domain) []*topology.Domain {
	if s.makesRoom() {
		return s.assignCheapest(k, d, leaves)
	}
	return s.tree.Assign(d, &k.Members)
}

// Shortfall says how far the domains are from holding some members of a gang.
type Shortfall struct {
	Rule *facts.Topology
	// Domain is the one at the required level that has the most room, or the one that has other members already, as Anchored says.
	Domain   string
	Anchored bool
	// Size is that of each of Count members. Room is for how many the domain has room, and Ever for how many any would if it were empty.
	Size              resource.Vector
	Count, Room, Ever int
}

// Shortfall returns that of the group of a unit that is furthest from having room. It reports false if no topology can keep the unit from starting.
func (p *Placer) Shortfall(unit *workload.Unit) (worst Shortfall, bound bool) {
	now := gangPlan{placer: p, unit: unit}
	ever := gangPlan{placer: p, unit: unit, Means: Means{Costs: func(f *Filter, n *capacity.Node, most int) []float64 {
		return make([]float64, min(f.request.Size.CountIn(n.Available()), int64(most)))
	}}}
	groups, _ := ever.groupsByTopology(unit)
	for _, members := range groups {
		s := ever.newDomainSearch(members.topology, members.sets)
		if len(s.kinds) == 0 {
			continue // Its pods have just been created, and have yet to be seen.
		}
		k := s.kinds[0]
		short := Shortfall{Rule: members.topology, Anchored: s.tree.Anchored(), Size: k.filters[0].request.Size, Count: len(k.filters), Room: -1}
		s.worstTier = math.MaxInt
		for _, d := range s.tree.Required() {
			if leaves := s.tree.Leaves(d); len(leaves) > 0 {
				s.gangPlan = &ever
				short.Ever = max(short.Ever, s.survey(k, leaves))
				s.gangPlan = &now
				if room := s.survey(k, leaves); room > short.Room {
					short.Domain, short.Room = d.Name, room
				}
			}
		}
		if !bound || short.Room-short.Count < worst.Room-worst.Count {
			worst, bound = short, true
		}
	}
	return worst, bound
}
