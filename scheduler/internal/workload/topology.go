package workload

import (
	"math"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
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

// HeldForLater returns a node where room is held for a later member of the unit's gang, or nil.
func (u *Unit) HeldForLater() *capacity.Node {
	if g := u.Lead.gang; g != nil && g.holds.LastNode() != nil && g.holds.LastNode().Present() {
		return g.holds.LastNode()
	}
	return nil
}

// stranded reports whether a gang has fallen below a minimum that it had reached, and has replacements that only its own domain could take.
func (g *Gang) stranded() bool {
	return !g.adopted && g.asks.Len() > 0 && g.asks.Oldest().fact.Topology.Binding() && g.Ready() > 0 && g.active() < min(g.need().Members, g.size)
}

// atLimit reports whether a limit of its user or a queue refuses the gang's next member.
func (g *Gang) atLimit() bool {
	unit := g.asks.Oldest().Unit()
	request := unit.Request()
	violation := request.CheckResources()
	return violation.Blocks()
}
