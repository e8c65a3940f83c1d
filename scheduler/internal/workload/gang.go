package workload

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/container"
	"github.com/bobbin-dev/bobbin/scheduler/internal/gang"
	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// Gang is asks of one application, of whose containers a minimum start together or not at all.
// While it lacks members, one of its asks waits in the scheduling queue for all that it lacks.
type Gang struct {
	app     *Application
	name    string
	adopted bool
	asks    ordered.Set[*Ask]

	phase gangPhase
	parts gang.Parts
	memberCounts
	remaining int32 // The sum of its asks' demands.

	// incomplete and unit are as of the last sync. The unit has no lead while too few members are ready.
	incomplete bool
	unit       Unit

	timeout   clock.Timer
	backoff   clock.Backoff // Runs after a rollback.
	quotaLack string        // Says which ResourceQuota has no room for the pods that it lacks.

	// An adopted gang that loses members holds their resources while awaitsReplacements runs.
	holds              gang.Holds
	awaitsReplacements clock.Timer
	size               int32 // Its minimum when it was last whole, or zero if that is not known.
	singly             bool  // It has given up waiting to be whole, and until it is, its members come one by one.
}

type gangPhase uint8

const (
	neverStarted gangPhase = iota
	// started gangs have had enough members running together. From then on an Application's members come and go singly.
	started
	// restarting gangs have lost every member, and must start together again.
	restarting
)

// memberCounts counts the members of a gang that have been granted. All but stopping leave out those that have ended.
type memberCounts struct {
	unplaced, unready, heldBack, stopping int32
	// admitted members pull images, run init containers, or run. stuck ones are admitted and cannot start.
	admitted, stuck, running int32
	// recording members say on their pod that the gang has started.
	recording int32
}

func (m *memberCounts) count(f flags, sign int32) {
	m.unplaced += f.count(isUnplaced, sign)
	m.unready += f.count(isUnready, sign)
	m.heldBack += f.count(isHeldBack, sign)
	m.stopping += f.count(isStopping, sign)
	m.admitted += f.count(isAdmitted, sign)
	m.stuck += f.count(isStuck, f.count(isAdmitted, sign))
	m.running += f.count(isRunning, sign)
	m.recording += f.count(recordsGangStart, sign)
}

func (s *Store) gang(app facts.AppID, name string) *Gang {
	if s.apps[app] == nil {
		return nil
	}
	return s.apps[app].gangs[name]
}

// SetMinimum gives an adopted gang its minimum. It does nothing unless an ask has named the gang.
func (s *Store) SetMinimum(app facts.AppID, name string, minimum facts.Minimum) {
	if g := s.gang(app, name); g != nil {
		g.parts.SetMinimum(minimum)
		g.markDirty()
	}
}

// joinGang makes the ask a member of the gang that it names, and of no other.
func (a *Ask) joinGang() {
	if g := a.gang; g != nil {
		g.asks.Remove(a)
		g.markDirty()
		a.part.Count(gang.Counts{Asks: 1}, -1)
		a.gang, a.part = nil, nil
	}
	app, fact := a.app, a.fact.Gang
	if a.existence != known || fact == (facts.Gang{}) {
		return
	}
	if app.gangs == nil {
		app.gangs = map[string]*Gang{}
	}
	if app.gangs[fact.Name] == nil {
		app.gangs[fact.Name] = &Gang{app: app, name: fact.Name, incomplete: true, holds: gang.NewHolds(a.store.cluster, app.charge)}
	}
	g := app.gangs[fact.Name]
	if fact.Min > 0 {
		g.parts.SetMinimum(facts.Minimum{Count: fact.Min})
	}
	a.gang, a.part, g.adopted = g, g.parts.Named(fact.Part), a.fact.Adopted
	g.asks.Add(a)
	a.part.Count(gang.Counts{Asks: 1}, 1)
	if a.fact.Stored.GangStarted && g.phase == neverStarted {
		g.phase = started
	}
	g.markDirty()
}

// Min returns how many members must run together.
func (g *Gang) Min() int32 {
	if g.adopted {
		return g.parts.Next().Members
	}
	return g.parts.Minimum().Count
}

// Needs reports whether the gang would fall below its minimum if one of some members went, and only the others stayed.
func (g *Gang) Needs(c *Container, members []*Container) bool {
	var alike int32
	for _, member := range members {
		alike += oneIf(member.ask.part == c.ask.part)
	}
	return len(members) <= int(g.Min()) || alike <= c.ask.part.Needed()
}

// HasSpareMembers reports whether more members have been granted than the gang needs.
func (g *Gang) HasSpareMembers() bool { return g.active() > g.Min() }

// Ready counts the members that could be granted now.
func (g *Gang) Ready() int32 { return g.parts.Total().Ready }

func (g *Gang) active() int32 { return g.parts.Total().Active }

// Incomplete reports whether the gang, which may be nil, lacks members and so is scheduled as one unit.
func (g *Gang) Incomplete() bool { return g != nil && g.incomplete }

// Lacks returns how many more members must be granted, all at once. It is zero for nil.
func (g *Gang) Lacks() int32 {
	if g == nil {
		return 0
	}
	return g.need().Lacks
}

// need returns what the gang needs now, and of that what must be granted at once.
func (g *Gang) need() gang.Need {
	need, total := g.parts.Next(), g.parts.Total()
	lacks := need.Lacks
	switch {
	case !g.adopted:
		// It cannot wait for indexes that are no longer asked for, while the pods of an adopted one may not all have been created yet.
		need.Members = min(need.Members, g.remaining)
		if lacks = max(need.Members-total.Active, 0); g.phase == started {
			lacks = 0
		}
	case g.phase == started && g.singly:
		lacks = 0
	case g.phase == started && !g.parts.Minimum().AllCreated:
		lacks = min(lacks, total.Pending)
	}
	if lacks != need.Lacks {
		need.Lacks, need.Ready = lacks, total.Ready >= lacks
	}
	return need
}

// Members yields the containers that have been granted and have not ended.
func (g *Gang) Members(yield func(*Container) bool) {
	for c := range g.app.live.All() {
		if c.ask.gang == g && c.Active() && !yield(c) {
			return
		}
	}
}

func (g *Gang) markDirty() { g.app.store.dirtyGangs.Add(g) }

// whole reports whether enough members run. An ask that is no longer open wants none, which does not make its gang whole.
func (g *Gang) whole() bool {
	if a := g.asks.Oldest(); a == nil || !a.Open() {
		return g.running >= g.parts.Whole().Members
	}
	return g.running >= g.need().Members && g.running+g.parts.Succeeded() > 0
}

// placed reports whether nodes have admitted enough members. From then on each has as long
// to pull its image and run its init containers as a lone container has.
func (g *Gang) placed() bool { return g.admitted >= g.need().Members }

// mayTimeOut reports whether the gang timeout applies. Adopted pods have no start timeout, so
// if one cannot start, only a rollback keeps the others from holding their nodes for ever.
func (g *Gang) mayTimeOut() bool {
	stuck := g.adopted && g.running > 0 && g.stuck > 0 && g.running < g.need().Members
	if g.phase == started {
		return g.Lacks() > 0 && g.parts.Total().Pending > 0 && g.stopping == 0 || stuck && !g.singly || g.stranded()
	}
	return !g.placed() || stuck
}

func (g *Gang) sync() {
	s := g.app.store
	g.syncPhase()
	if g.active() == 0 || !g.mayTimeOut() {
		s.clock.Stop(&g.timeout)
	} else if !g.timeout.Running() {
		s.clock.Start(&g.timeout, s.clock.Now().Add(s.options.GangTimeout), g.timeOut)
	}
	// A member that loses its node in the first step keeps the others from the second.
	for _, step := range [...]func(*launches){(*launches).checkNodes, (*launches).bindCreated} {
		if g.heldBack > 0 && (g.phase == started || g.unready == 0 && g.Lacks() == 0) {
			for a := range g.asks.All() {
				step(&a.launches)
			}
		}
	}
	g.syncResourceQuotas()
	g.syncUnit()
	g.syncHolds()
	if g.asks.Len() == 0 && !g.awaitsReplacements.Running() && g.app.gangs[g.name] == g {
		s.clock.Stop(&g.backoff.Timer)
		if delete(g.app.gangs, g.name); g.adopted && g.app.existence == known {
			s.plan.GangsEnded = append(s.plan.GangsEnded, g.app.fact.ID)
		}
	}
}

func (g *Gang) syncPhase() {
	if g.phase != started && (g.recording > 0 || g.whole()) {
		g.start()
	}
	switch {
	case g.phase != started:
	case g.active() == 0:
		if g.phase, g.singly = restarting, false; !g.adopted {
			g.parts.ForgetSuccesses()
		}
	case g.adopted:
		if g.whole() && g.parts.Next().Lacks == 0 {
			g.singly, g.size = false, g.parts.Minimum().Size()
		}
		g.recordStart()
	case g.whole():
		g.size = g.need().Members
	}
}

func (g *Gang) start() {
	if g.phase == neverStarted {
		for a := range g.asks.All() {
			a.report(true)
		}
	}
	if g.phase = started; g.recording > 0 {
		g.size = g.recordedSize()
	}
	g.backoff.Succeed()
}

// syncUnit works out what the gang lacks, and announces the asks whose place in the scheduling queue that changes.
func (g *Gang) syncUnit() {
	listener, need, wasIncomplete, oldLead := g.app.store.listener, g.need(), g.incomplete, g.unit.Lead
	if g.incomplete, g.unit = need.Lacks > 0, (Unit{}); g.incomplete && need.Ready {
		g.unit = g.unitOf(need)
	}
	if g.incomplete != wasIncomplete {
		for a := range g.asks.All() {
			listener.AskSynced(a, AskChange{Unit: true})
		}
		return
	}
	if oldLead != nil && oldLead != g.unit.Lead {
		listener.AskSynced(oldLead, AskChange{})
	}
	if g.unit.Lead != nil {
		listener.AskSynced(g.unit.Lead, AskChange{})
	}
}

// unitOf picks ready members for a need: first those that a part lacks, and then any. Masters go first both times.
func (g *Gang) unitOf(need gang.Need) Unit {
	u, sharedClaims, left := Unit{Count: need.Lacks}, sets.New[string](), need.Lacks
	chosen, ofPart := sets.New[*Ask](), map[*gang.Part]int32{}
	for _, pass := range [...]struct{ anyPart, masters bool }{{false, true}, {false, false}, {true, true}, {true, false}} {
		if pass.masters && g.app.controlAsks.Len() == 0 || !pass.anyPart && len(g.parts.Minimum().Parts) == 0 {
			continue
		}
		for a := range g.asks.All() {
			if left == 0 {
				break
			}
			taken, suits := min(a.demand.ready, left), pass.masters == (a.fact.Role == v1alpha1.RoleMaster) && a.part.Stage() <= need.LastStage
			if taken > 0 && suits && !chosen.Has(a) && (pass.anyPart || ofPart[a.part] < a.part.Lacks()) {
				u.Members, u.Amount = append(u.Members, PodSet{a, taken}), u.Amount.Add(a.amount(taken, sharedClaims))
				ofPart[a.part], left = ofPart[a.part]+taken, left-taken
				chosen.Insert(a)
			}
		}
	}
	if left > 0 {
		return Unit{} // The others that are ready belong to a later stage.
	}
	u.Lead = u.Members[0].Ask
	// Large members are placed first, since small ones fit into the gaps that they leave.
	available := g.app.Leaf().Partition().Available()
	slices.SortStableFunc(u.Members, func(p, q PodSet) int {
		return cmp.Compare(q.Ask.sizing.Size.DominantShare(available), p.Ask.sizing.Size.DominantShare(available))
	})
	return u
}

// timeOut rolls back a gang that has not started, or has not been whole again, in time.
func (g *Gang) timeOut() {
	s := g.app.store
	g.markDirty()
	if !g.mayTimeOut() || g.unplaced == g.active() || g.phase == started && g.stranded() && g.atLimit() {
		return
	}
	if g.singly = g.goesOnWithoutOthers(); g.singly {
		g.start()
		return
	}
	need, succeeded := g.need(), g.parts.Succeeded()
	message := fmt.Sprintf("only %d of the gang's %d members reached a node within %s",
		min(g.admitted, need.Members-need.Lacks)+succeeded, need.Members+succeeded, s.options.GangTimeout)
	if g.phase == started && g.stranded() {
		message = fmt.Sprintf("the gang's domain has had no room to replace a member for %s", s.options.GangTimeout)
	}
	for c := range g.Members {
		if g.placed() && c.Stuck() {
			message = withReason(c.Pod(), "pod "+c.Pod().Name+" of the gang did not start", s.options.GangTimeout)
		}
	}
	rollBack(g.Members, message)
	s.clock.Stop(&g.awaitsReplacements)
	g.backoff.Fail(s.clock, g.wakeAsks)
	g.wakeAsks()
}

func (g *Gang) wakeAsks() {
	for a := range g.asks.All() {
		a.wake()
	}
}

func rollBack(members iter.Seq[*Container], message string) {
	for c := range members {
		c.terminate(container.Release, v1alpha1.ExitReleased, plans.ReleaseRolledBack, message)
	}
}
