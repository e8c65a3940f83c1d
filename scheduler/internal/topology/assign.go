package topology

import (
	"cmp"
	"slices"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// Members is some like members of a gang.
type Members struct {
	// Ranks are in order.
	Ranks  []facts.Rank
	Slices []v1alpha1.Slice
	// Growing says that others of their slices may follow, so that room is left for those if possible.
	Growing bool
}

// layer is one size of slice, and the depth of the domains that hold one. The last layer is single members on nodes.
type layer struct{ size, depth int }

// assignment is one run of Assign. It numbers the members by their places in Ranks.
type assignment struct {
	*Members
	tree   *Tree
	leaves []*Domain
	// homes holds a leaf of each slice that has a member already.
	homes map[sliceKey]*Domain
}

type sliceKey struct {
	set          string
	size, number int
}

// keyOf returns the slice that has a rank. A leader that comes before all slices has a negative one.
func keyOf(rank facts.Rank, size int) sliceKey {
	if rank.Index < 0 {
		return sliceKey{rank.Set, size, -1}
	}
	return sliceKey{rank.Set, size, int(rank.Index) / size}
}

// Assign returns a leaf in a domain for each member, or nil if it finds none. Consecutive ranks share domains. It changes nothing.
func (t *Tree) Assign(d *Domain, members *Members) []*Domain {
	a := assignment{Members: members, tree: t, leaves: make([]*Domain, len(members.Ranks)), homes: map[sliceKey]*Domain{}}
	var layers []layer
	for _, slice := range members.Slices {
		layers = append(layers, layer{int(slice.Size), t.depthOf(slice.Required)})
		for _, anchor := range t.anchors {
			if anchor.rank.Known {
				a.homes[keyOf(anchor.rank, int(slice.Size))] = anchor.leaf
			}
		}
	}
	all := make([]int, len(members.Ranks))
	for i := range all {
		all[i] = i
	}
	found := a.fill(d, all, append(layers, layer{1, t.leafDepth()}))
	for _, leaf := range a.leaves {
		leaf.count(1, -1)
	}
	if !found {
		return nil
	}
	return a.leaves
}

// fill gives some members their leaves in a domain.
func (a *assignment) fill(d *Domain, members []int, layers []layer) bool {
	if len(layers) == 0 {
		a.leaves[members[0]] = d
		d.count(-1, 1)
		return true
	}
	outer, inner := layers[0], layers[1:]
	var whole, short [][]int
	for _, slice := range a.split(members, outer.size) {
		switch home := a.homeOf(slice, outer); {
		case home != nil:
			if home = home.above(max(outer.depth, d.depth)); home.above(d.depth) != d || !a.fill(home, slice, inner) {
				return false
			}
		case len(slice) == outer.size:
			whole = append(whole, slice)
		default:
			short = append(short, slice)
		}
	}
	owed := a.owed(layers)
	homesFor := func(count int, holds func(*Domain) int) []*Domain {
		if a.Growing {
			if homes := a.spread(d, count, outer.depth, func(home *Domain) int { return min(slicesIn(layers)(home), max(home.room-owed[home], 0)/outer.size) }); homes != nil {
				return homes
			}
		}
		return a.spread(d, count, outer.depth, holds)
	}
	if !a.fillEach(homesFor(len(whole), slicesIn(layers)), whole, inner) {
		return false
	}
	for _, slice := range short {
		homes := homesFor(1, func(home *Domain) int { return home.room / len(slice) })
		if !a.fillEach(homes, [][]int{slice}, inner) {
			return false
		}
		if owed != nil {
			owed[homes[0]] += outer.size - len(slice)
		}
	}
	return true
}

// owed returns how many members the largest slices that have begun still lack, by their domains. It is nil for other layers, or if none will follow.
func (a *assignment) owed(layers []layer) map[*Domain]int {
	if !a.Growing || len(a.Slices) == 0 || len(layers) <= len(a.Slices) {
		return nil
	}
	size, members := layers[0].size, map[sliceKey]int{}
	for _, rank := range a.Ranks {
		members[keyOf(rank, size)]++
	}
	for _, anchor := range a.tree.anchors {
		members[keyOf(anchor.rank, size)]++
	}
	owed := map[*Domain]int{}
	for key, leaf := range a.homes {
		if key.size == size && key.number >= 0 {
			owed[leaf.above(layers[0].depth)] += max(size-members[key], 0)
		}
	}
	return owed
}

func (a *assignment) fillEach(homes []*Domain, slices [][]int, layers []layer) bool {
	for i, home := range homes {
		if !a.fill(home, slices[i], layers) {
			return false
		}
	}
	return len(homes) == len(slices)
}

// split divides members into their slices. Those without a rank are taken as they come.
func (a *assignment) split(members []int, size int) (split [][]int) {
	for len(members) > 0 {
		first, end := a.Ranks[members[0]], 1
		for end < min(len(members), size) && keyOf(a.Ranks[members[end]], size) == keyOf(first, size) && a.Ranks[members[end]].Known == first.Known {
			end++
		}
		split, members = append(split, members[:end]), members[end:]
	}
	return split
}

func (a *assignment) homeOf(slice []int, l layer) *Domain {
	if rank := a.Ranks[slice[0]]; rank.Known && l.size > 1 {
		return a.homes[keyOf(rank, l.size)]
	}
	return nil
}

// slicesIn returns a function that says how many slices of the first layer fit in one domain of that layer.
func slicesIn(layers []layer) func(*Domain) int {
	return func(d *Domain) int {
		if len(layers) <= 2 {
			return d.room / layers[0].size
		}
		return sumBelow(d, layers[1].depth, slicesIn(layers[1:])) * layers[1].size / layers[0].size
	}
}

func sumBelow(d *Domain, depth int, value func(*Domain) int) (sum int) {
	if d.depth >= depth {
		return value(d)
	}
	for _, child := range d.children {
		sum += sumBelow(child, depth, value)
	}
	return sum
}

// spread returns a domain at a depth for each of so many slices, or nil. holds says how many one of those has room for.
func (a *assignment) spread(d *Domain, count, depth int, holds func(*Domain) int) (homes []*Domain) {
	switch {
	case count == 0 || d.depth >= depth && holds(d) < count:
		return nil
	case d.depth >= depth:
		return slices.Repeat([]*Domain{d}, count)
	}
	// The preferred domains are chosen in one step, since the fewest of a wider level need not have the fewest of them.
	next := min(max(d.depth+1, a.tree.preferred), depth)
	shares := bestFit(d.below(next), count, func(sub *Domain) int { return sumBelow(sub, depth, holds) })
	if a.tree.balanced && d.depth < a.tree.preferred {
		balance(shares, count)
	}
	for _, s := range shares {
		homes = append(homes, a.spread(s.Domain, s.count, depth, holds)...)
	}
	return homes
}

// share is how many slices a domain gets, of those that it holds.
type share struct {
	*Domain
	position, holds, count int
}

// bestFit divides so many slices among as few domains as it can, those that have members first. It fills the roomiest,
// and puts the remainder in the tightest that holds it. The shares are in the order of the domains, and nil if there is too little room.
func bestFit(domains []*Domain, count int, holds func(*Domain) int) (taken []share) {
	var used, unused []share
	for i, d := range domains {
		if s := (share{Domain: d, position: i, holds: holds(d)}); s.holds > 0 && d.members > 0 {
			used = append(used, s)
		} else if s.holds > 0 {
			unused = append(unused, s)
		}
	}
	for _, options := range [...][]share{used, unused} {
		slices.SortStableFunc(options, func(a, b share) int { return cmp.Or(cmp.Compare(b.holds, a.holds), cmp.Compare(a.room, b.room)) })
		for ; count > 0 && len(options) > 0; options = options[1:] {
			next := options[0]
			for _, tighter := range options[1:] {
				if tighter.holds < count {
					break
				}
				if tighter.holds < next.holds {
					next = tighter
				}
			}
			next.count = min(next.holds, count)
			taken, count = append(taken, next), count-next.count
		}
	}
	if count > 0 {
		return nil
	}
	slices.SortFunc(taken, func(a, b share) int { return cmp.Compare(a.position, b.position) })
	return taken
}

// balance deals so many slices out again among the same domains, one to each in turn.
func balance(shares []share, count int) {
	for i := range shares {
		shares[i].count = 0
	}
	for i := 0; count > 0 && len(shares) > 0; i = (i + 1) % len(shares) {
		if shares[i].count < shares[i].holds {
			shares[i].count, count = shares[i].count+1, count-1
		}
	}
}
