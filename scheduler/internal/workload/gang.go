package workload

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/container"
	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// Gang is asks of one application, of whose containers a minimum start together or not at all.
// While it lacks members, one of its asks waits in the scheduling queue for all that it lacks.
type Gang struct {
	app     *Application
	name    string
	min     int32
	adopted bool
	asks    ordered.Set[*Ask]

	phase gangPhase
	memberCounts
	succeeded        int32 // Since it last had no member.
	ready, remaining int32 // The sums of its asks' demands.

	// incomplete and unit are as of the last sync. The unit has no lead while too few members are ready.
	incomplete bool
	unit       Unit

	timeout   clock.Timer
	backoff   clock.Backoff // Runs after a rollback.
	quotaLack string        // Says which ResourceQuota has no room for the pods that it lacks.
}

type gangPhase uint8

const (
	neverStarted gangPhase = iota
	// started gangs have had enough members running together. From then on members come and go singly.
	started
	// restarting gangs have lost every member, and must start together again.
	restarting
)

// memberCounts counts the members of a gang that have been granted and have not ended.
type memberCounts struct {
	active, unplaced, unready, heldBack int32
	// admitted members pull images, run init containers, or run. stuck ones are admitted and cannot start.
	admitted, stuck, running int32
	// recording members say on their pod that the gang has started.
	recording int32
}

func (m *memberCounts) count(f flags, sign int32) {
	m.active += f.count(isActive, sign)
	m.unplaced += f.count(isUnplaced, sign)
	m.unready += f.count(isUnready, sign)
	m.heldBack += f.count(isHeldBack, sign)
	m.admitted += f.count(isAdmitted, sign)
	m.stuck += f.count(isStuck, f.count(isAdmitted, sign))
	m.running += f.count(isRunning, sign)
	m.recording += f.count(recordsGangStart, sign)
}

// joinGang makes the ask a member of the gang that it names, and of no other.
func (a *Ask) joinGang() {
	if g := a.gang; g != nil {
		g.asks.Remove(a)
		g.markDirty()
		a.gang = nil
	}
	app, fact := a.app, a.fact.Gang
	if a.existence != known || fact.Min <= 0 {
		return
	}
	if app.gangs == nil {
		app.gangs = map[string]*Gang{}
	}
	if app.gangs[fact.Name] == nil {
		app.gangs[fact.Name] = &Gang{app: app, name: fact.Name, incomplete: true}
	}
	g := app.gangs[fact.Name]
	a.gang, g.min, g.adopted = g, fact.Min, a.fact.Adopted
	g.asks.Add(a)
	if a.fact.Stored.GangStarted && g.phase == neverStarted {
		g.phase = started
	}
	g.markDirty()
}

// Min returns how many members must run together.
func (g *Gang) Min() int32 { return g.min }

// Ready counts the members that could be granted now.
func (g *Gang) Ready() int32 { return g.ready }

// HasMembers reports whether any member has been granted and has not ended.
func (g *Gang) HasMembers() bool { return g.active > 0 }

// Incomplete reports whether the gang, which may be nil, lacks members and so is scheduled as one unit.
func (g *Gang) Incomplete() bool { return g != nil && g.incomplete }

// Lacks returns how many more members must be granted, all at once. It is zero for nil.
func (g *Gang) Lacks() int32 {
	if g == nil || g.phase == started {
		return 0
	}
	return max(g.target()-g.active-g.succeeded, 0)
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

// target returns how many members must start together. Bobbin's own gangs cannot wait for indexes that
// are no longer asked for, while the pods of an adopted one may not all have been created yet.
func (g *Gang) target() int32 {
	if g.adopted {
		return g.min
	}
	return min(g.min, g.remaining+g.succeeded)
}

// whole reports whether enough members run. An ask that is no longer open wants none, which does not make its gang whole.
func (g *Gang) whole() bool {
	if a := g.asks.Oldest(); a == nil || !a.Open() {
		return g.running+g.succeeded >= g.min
	}
	return g.running+g.succeeded >= max(g.target(), 1)
}

// placed reports whether nodes have admitted enough members. From then on each has as long
// to pull its image and run its init containers as a lone container has.
func (g *Gang) placed() bool { return g.admitted+g.succeeded >= g.target() }

// mayTimeOut reports whether the gang timeout applies. Adopted pods have no start timeout, so
// if one cannot start, only a rollback keeps the others from holding their nodes for ever.
func (g *Gang) mayTimeOut() bool { return !g.placed() || g.adopted && g.running > 0 && g.stuck > 0 }

func (g *Gang) sync() {
	s := g.app.store
	if g.phase != started && (g.recording > 0 || g.whole()) {
		g.start()
	}
	switch {
	case g.phase == started && g.adopted:
		g.recordStart()
	case g.phase == started && g.active == 0:
		g.phase, g.succeeded = restarting, 0
	}
	if g.phase == started || g.active == 0 || !g.mayTimeOut() {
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
	if g.asks.Len() == 0 && g.app.gangs[g.name] == g {
		s.clock.Stop(&g.backoff.Timer)
		delete(g.app.gangs, g.name)
	}
}

func (g *Gang) start() {
	if g.phase == neverStarted {
		for a := range g.asks.All() {
			a.report(true)
		}
	}
	g.phase = started
	g.backoff.Succeed()
}

// syncUnit works out what the gang lacks, and announces the asks whose place in the scheduling queue that changes.
func (g *Gang) syncUnit() {
	listener, lacks, wasIncomplete, oldLead := g.app.store.listener, g.Lacks(), g.incomplete, g.unit.Lead
	if g.incomplete, g.unit = lacks > 0, (Unit{}); lacks > 0 && g.ready >= lacks {
		g.unit = g.unitOf(lacks)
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

// unitOf picks that many ready members, masters first.
func (g *Gang) unitOf(count int32) Unit {
	u, sharedClaims := Unit{Count: count}, sets.New[string]()
	take := func(masters bool) {
		for a := range g.asks.All() {
			if count == 0 {
				return
			}
			if taken := min(a.demand.ready, count); taken > 0 && masters == (a.fact.Role == v1alpha1.RoleMaster) {
				u.Members, u.Amount, count = append(u.Members, PodSet{a, taken}), u.Amount.Add(a.amount(taken, sharedClaims)), count-taken
			}
		}
	}
	if g.app.controlAsks.Len() > 0 {
		take(true)
	}
	take(false)
	u.Lead = u.Members[0].Ask
	// Large members are placed first, since small ones fit into the gaps that they leave.
	available := g.app.Leaf().Partition().Available()
	slices.SortStableFunc(u.Members, func(p, q PodSet) int {
		return cmp.Compare(q.Ask.sizing.Size.DominantShare(available), p.Ask.sizing.Size.DominantShare(available))
	})
	return u
}

// timeOut rolls back a gang that has not started in time.
func (g *Gang) timeOut() {
	s := g.app.store
	g.markDirty()
	switch {
	case !g.mayTimeOut() || g.unplaced == g.active:
		return
	case g.adopted && g.startedUnrecorded():
		g.start()
		return
	}
	message := fmt.Sprintf("only %d of the gang's %d members reached a node within %s", g.admitted+g.succeeded, g.target(), s.options.GangTimeout)
	for c := range g.Members {
		if g.placed() && c.Stuck() {
			message = withReason(c.Pod(), "pod "+c.Pod().Name+" of the gang did not start", s.options.GangTimeout)
		}
	}
	rollBack(g.Members, message)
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
