package workload

import (
	"math"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// Topology returns how close the ask's containers must be to others, or nil.
func (a *Ask) Topology() *facts.Topology { return a.fact.Topology }

// Rank returns that of one of the ask's indexes.
func (a *Ask) Rank(index int32) facts.Rank {
	if a.fact.Adopted {
		return a.fact.Rank
	}
	return facts.Rank{Index: index, Known: true}
}

// Peers yields the containers that the ask's must be close to and that are on a node, the oldest first.
func (a *Ask) Peers(yield func(*Container) bool) {
	for c := range a.app.live.All() {
		if c.ask.gang == a.gang && c.Active() && c.Node().Present() && a.fact.Topology.SameGroup(c.ask.fact.Topology) && !yield(c) {
			return
		}
	}
}

// MayHavePeers reports whether where the ask's containers can go may depend on where others of its application are.
func (a *Ask) MayHavePeers() bool {
	return a.fact.Topology != nil && (a.gang == nil || a.gang.active() > 0)
}

// Later returns how many more containers may want to be close to the unit's. It is very large if that is not known.
func (u *Unit) Later() int {
	g := u.Lead.gang
	if g == nil || g.parts.Whole().Members > g.parts.Next().Members {
		return math.MaxInt32
	}
	return int(max(g.parts.Total().Pending-u.Count, 0))
}

// stranded reports whether a gang that has started is below its minimum, and has replacements that only its own domain could take.
func (g *Gang) stranded() bool {
	return !g.adopted && g.asks.Len() > 0 && g.asks.Oldest().fact.Topology.Binding() && g.Ready() > 0 && g.active() < g.need().Members
}
