package workload

import (
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/gang"
)

// replacementWait is how long an adopted gang keeps its place after it has lost a member, unless the gang timeout
// is shorter. A Job waits 10 s before it replaces a pod that has failed, and twice as long after each further failure.
const replacementWait = 2 * time.Minute

// GoesFirst reports whether the members that the gang lacks go ahead of all queues, because the others are waiting or have just stopped.
func (g *Gang) GoesFirst() bool { return g.active() > 0 || g.awaitsReplacements.Running() }

// AwaitsReplacements reports whether a gang keeps its place for members that it has lost.
func (s *Store) AwaitsReplacements(app facts.AppID, name string) bool {
	g := s.gang(app, name)
	return g != nil && g.awaitsReplacements.Running()
}

// holdForReplacement keeps what a member was charged until it left its node, unless it succeeded or was meant to make room.
func (c *Container) holdForReplacement(was *charge) {
	g, s := was.gang, c.ask.store
	if g == nil || !g.adopted || !c.Ran() || !c.Ended() || c.outcome.release != nil || was.quota.IsZero() || !was.node.Node.Present() ||
		c.Exit().Cause == v1alpha1.ExitSucceeded || c.Exit().Cause == v1alpha1.ExitPreempted {
		return
	}
	g.holds.Add(gang.Hold{Charge: was.node, Quota: was.quota, Taints: was.taints, Stage: was.part.Stage()})
	s.clock.Start(&g.awaitsReplacements, s.clock.Now().Add(min(replacementWait, s.options.GangTimeout)), g.markDirty)
	g.markDirty()
}

// syncHolds gives up the holds that no replacement will use, and those whose replacements are about to be placed.
func (g *Gang) syncHolds() {
	if !g.awaitsReplacements.Running() {
		g.holds.Trim(0)
		return
	}
	keep, controller := g.parts.Whole().Lacks, g.parts.Minimum().Controller
	switch {
	case keep == 0 || g.singly || !g.app.Eligible() || controller == facts.ControllerStopped || controller == facts.ControllerUnknown && g.asks.Len() == 0:
		keep = 0
		g.app.store.clock.Stop(&g.awaitsReplacements)
	case g.stopping == 0:
		keep -= g.unit.Count
	}
	if g.holds.Len() > int(keep) {
		if g.holds.Trim(keep); g.unit.Lead != nil {
			g.app.store.listener.AskSynced(g.unit.Lead, AskChange{Order: true})
		}
	}
}

// goesOnWithoutOthers reports whether an adopted gang that has timed out keeps the members that run: because they are of use by
// themselves or, if it has been whole, because its minimum has been raised or nothing has replaced the others and so nothing might replace these.
func (g *Gang) goesOnWithoutOthers() bool {
	minimum := g.parts.Minimum()
	if !g.adopted || g.phase != started && g.running < g.active() {
		return false
	}
	unreplaced := g.parts.Total().Pending < g.parts.Next().Lacks
	return minimum.Elastic || g.phase == started && (unreplaced || minimum.Size() > g.size) || g.phase == neverStarted && minimum.Started && unreplaced
}
