package workload

import (
	"time"

	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/api/indexes"
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/gang"
	"github.com/bobbin-dev/bobbin/scheduler/internal/locality"
	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/internal/progress"
	"github.com/bobbin-dev/bobbin/scheduler/internal/sizing"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Ask is a number of like containers that an application wants. It exists as soon as a pod names it.
type Ask struct {
	Slot ordered.Slot // Belongs to the scheduling queue.

	store  *Store
	app    *Application
	gang   *Gang
	part   *gang.Part
	demand demand

	existence existence
	fact      facts.Ask
	arrival   string // Orders the asks of one application.

	indexes    progress.Indexes
	containers containers
	backoffs   map[int32]*clock.Timer // By index.
	sizing     sizing.Sizing
	surplus    resource.Vector // What admission has been seen to add to the pods, beyond the shape.
	locality   locality.Locality
	hold       *cleanupHold // Nil for a worker.
	since      time.Time    // When it began to want containers.
	latest     *Container   // The last one to be granted.

	// dirty containers may have become unwanted, or have a pod that is due for deletion.
	dirty                                ordered.Set[*Container]
	unrecorded, stuck, draining, noticed ordered.Set[*Container]
	// ungranted containers have a pod, or soon will, that Bobbin creates ahead of their grant.
	ungranted ordered.Set[*Container]

	sized       bool // Its sizing is up to date.
	recovered   bool // Its stored progress has been compared with its pods.
	recheck     bool // Any of its containers may have become unwanted.
	pastMaster  bool // It no longer waits for its application's master.
	change      AskChange
	setbacks    setbacks
	reportedAt  int
	orphanTimer clock.Timer
	overtaken   clock.Timer // Runs until it has waited for its queue's maxOvertakenSeconds.

	launches launches
}

// SetAsk adds or updates an ask.
func (s *Store) SetAsk(fact facts.Ask) {
	a := s.ask(fact.ID, fact.App, fact.Role)
	fact.Count = min(max(fact.Count, 0), indexes.Limit)
	was, first := a.fact, a.existence != known
	a.fact, a.existence = fact, known

	finishedAny := a.indexes.Update()
	a.recheck = a.recheck || finishedAny || first || fact.Count < was.Count || fact.Mode != was.Mode
	if !first && (finishedAny || fact.Count != was.Count || fact.Mode != was.Mode) {
		a.report(false)
	}
	if fact.Shape != was.Shape {
		a.change.Shape = a.change.Shape || was.Shape == nil
		a.sizing.Release()
		a.sizing, a.sized, a.surplus, a.launches.invalid = sizing.Sizing{}, false, resource.Vector{}, false
	}
	if first || fact.Gang != was.Gang || fact.CleanupShape() != was.CleanupShape() || !ptr.Equal(fact.Topology, was.Topology) {
		a.sized = false
	}
	a.change.Nodes = a.locality.Update(&was) || a.change.Nodes
	if first {
		a.arrival = s.nextArrival(uint64(oneIf(!a.isControl())), uint64(max(fact.Created.Unix(), 0)))
	}
	if first || fact.App != was.App || fact.Role != was.Role || fact.Gang != was.Gang || fact.StartTimeout != was.StartTimeout ||
		fact.Shape.Gate() != was.Shape.Gate() || fact.Shape.Restartable() != was.Shape.Restartable() {
		a.relink()
	}
	for c := range a.unrecorded.All() {
		a.dirty.Add(c)
	}
	if fact.Adopted {
		a.track(0)
	}
	a.app.syncCleanupHolds()
	a.markDirty()
}

// RemoveAsk forgets an ask, and releases its live pods unless they are adopted.
func (s *Store) RemoveAsk(id facts.AskID) {
	if a := s.asks[id]; a != nil && a.existence != removed {
		a.existence, a.recheck = removed, true
		a.relink()
		a.hold.sync()
		a.markDirty()
	}
}

func (s *Store) ask(id facts.AskID, app facts.AppID, role v1alpha1.Role) *Ask {
	if s.asks[id] == nil {
		s.asks[id] = s.application(app).newAsk(facts.Ask{ID: id, App: app, Role: role})
	}
	return s.asks[id]
}

func (app *Application) newAsk(fact facts.Ask) *Ask {
	a := &Ask{store: app.store, fact: fact, app: app}
	a.indexes, a.locality, a.launches.ask = progress.New(&a.fact), locality.New(&a.fact), a
	app.asks.Add(a)
	return a
}

func (app *Application) removeAsk(a *Ask) {
	app.asks.Remove(a)
	app.controlAsks.Remove(a)
	app.afterMaster.Remove(a)
}

// relink ties an ask and its containers to the application and the gang that it names.
func (a *Ask) relink() {
	a.withdraw()
	if before := a.app; before.fact.ID != a.fact.App {
		before.removeAsk(a)
		before.MarkDirty()
		a.app, a.sized = a.store.application(a.fact.App), false
		a.app.asks.Add(a)
	}
	if a.existence == known && a.fact.Role == v1alpha1.RoleMaster && !a.app.controlAsks.Has(a) {
		a.app.MarkDirty() // Masters must now leave room for its workers.
	}
	if a.isControl() && a.hold == nil {
		a.hold = &cleanupHold{master: a}
	}
	a.app.controlAsks.Include(a, a.existence == known && a.isControl())
	a.joinGang()
	for _, c := range a.containers.all() {
		c.update()
	}
}

// ID returns the ask's ID. That of an external master is empty.
func (a *Ask) ID() facts.AskID { return a.fact.ID }

// Role returns the role of the ask's containers.
func (a *Ask) Role() v1alpha1.Role { return a.fact.Role }

// Adopted reports whether the ask is for one pod that something else created.
func (a *Ask) Adopted() bool { return a.fact.Adopted }

// Shape returns what one container needs, or nil while that is not known.
func (a *Ask) Shape() *facts.Shape { return a.fact.Shape }

// Application returns the ask's application.
func (a *Ask) Application() *Application { return a.app }

// Gang returns the ask's gang, or nil.
func (a *Ask) Gang() *Gang { return a.gang }

// Indexes returns where the ask's indexes stand.
func (a *Ask) Indexes() *progress.Indexes { return &a.indexes }

// Locality returns the nodes that the ask prefers and avoids.
func (a *Ask) Locality() *locality.Locality { return &a.locality }

// Candidates yields the open indexes that may differ in where they can go.
func (a *Ask) Candidates(yield func(int32) bool) {
	if a.PodsDiffer() {
		for c := range a.ungranted.All() {
			if a.indexes.Open().Has(c.id.Index) && !yield(c.id.Index) {
				return
			}
		}
		a.locality.Distinct(a.indexes.Open().Minus(indexesOf(&a.ungranted)), -1, yield)
		return
	}
	last := int32(-1)
	if a.latest != nil {
		last = a.latest.id.Index
	}
	a.locality.Distinct(a.indexes.Open(), last, yield)
}

// WaitForLocality records that the ask has passed up a node, and has it tried again at a time.
func (a *Ask) WaitForLocality(until time.Time) {
	a.locality.WaitUntil(a.store.clock, until, func() {
		a.change.Nodes = true
		a.markDirty()
	})
}

// Arrival returns a text that orders the asks of one application: masters and clean-ups first, then the oldest.
func (a *Ask) Arrival() string { return a.arrival }

// WaitingSince returns when the ask began to want containers.
func (a *Ask) WaitingSince() time.Time { return a.since }

// IsExternalMaster reports whether the ask wants nothing but that its application may start.
func (a *Ask) IsExternalMaster() bool { return a == a.app.externalMaster }

// Open reports whether the ask may be granted containers, now or later.
func (a *Ask) Open() bool {
	return a.existence == known && a.fact.Mode == facts.Open && a.app.existence != removed && !a.app.fact.Finished
}

// Dirty reports whether the ask has changed since the last Sync.
func (a *Ask) Dirty() bool { return a.store.dirtyAsks.Has(a) }

// ReportChanged notes in the plan that the ask's report may differ.
func (a *Ask) ReportChanged() { a.report(false) }

// isControl reports whether the ask is for a master or a clean-up. A reconciler acts on each step of theirs.
func (a *Ask) isControl() bool { return a.fact.Role != v1alpha1.RoleWorker }

// closed reports whether none of the ask's containers is wanted.
func (a *Ask) closed() bool {
	return a.existence == removed || a.app.existence == removed || a.existence == known && a.fact.Mode == facts.Closed
}

func (a *Ask) report(outcome bool) {
	a.store.plan.Report(&a.reportedAt, plans.Change{App: a.app.fact.ID, Ask: a.fact.ID, Outcome: outcome})
}

func (a *Ask) markDirty() { a.store.dirtyAsks.Add(a) }

func (a *Ask) wake() {
	a.markDirty()
	a.report(false)
}

// Report returns what the store knows of the ask, which may be nil.
func (a *Ask) Report() (reports.Ask, bool) {
	if a == nil || a.existence != known {
		return reports.Ask{}, false
	}
	report := a.indexes.Report(a.closed())
	report.Size, report.Draining, report.Noticed = a.sizing.Size, indexesOf(&a.draining), indexesOf(&a.noticed)
	report.GangStarted = report.GangStarted || a.gang != nil && a.gang.phase != neverStarted
	if c := a.latest; c != nil {
		if report.Node = c.Node().Name(); c.Pod() != nil {
			report.Pod = c.Pod().Name
		}
	}
	for c := range a.noticed.All() {
		if report.PreemptAt.IsZero() || c.notice.At.Before(report.PreemptAt) {
			report.PreemptAt = c.notice.At
		}
	}
	return report, true
}

// NotStarted returns the pod of a granted container that cannot start and says why, or else one that waits for a kube-scheduler, or nil.
func (a *Ask) NotStarted() *facts.Pod {
	if c := a.stuck.Oldest(); c != nil {
		return c.Pod()
	}
	if c := a.latest; c != nil && c.Active() && c.Node() == nil {
		return c.Pod()
	}
	return nil
}

func indexesOf(containers *ordered.Set[*Container]) indexes.Set {
	members := make([]int32, 0, containers.Len())
	for c := range containers.All() {
		members = append(members, c.id.Index)
	}
	return indexes.Of(members...)
}
