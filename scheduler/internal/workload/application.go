package workload

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/estimate"
	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// existence is what has been said of an application or an ask. Kinds arrive in any order, so a pod may name one first.
type existence uint8

const (
	unknown existence = iota
	known
	removed
)

// Application is one application. It exists as soon as anything names it.
type Application struct {
	store      *Store
	fact       facts.Application
	existence  existence
	arrival    string // Breaks ties in order.
	reportedAt int

	account     quota.Account
	runs        estimate.Runs
	preemptions preemptions
	// queue and partition name where it is charged. They stay set after it has finished.
	queue, partition string
	// refusal says why no queue accepts it, and move why it stays in one that it asks to leave.
	refusal, move *reports.Wait
	// started says that it has been granted a container, and ran that a node has admitted one.
	started, ran bool

	asks           ordered.Set[*Ask]
	controlAsks    ordered.Set[*Ask] // Its masters and clean-ups.
	afterMaster    ordered.Set[*Ask] // Those that wait for a master to be granted.
	externalMaster *Ask
	gangs          map[string]*Gang

	live, lost                 ordered.Set[*Container]
	liveMasters, activeMasters int32
	stopped, unbound           int32
	hitUnboundLimit            bool
	delegates                  bool
}

// SetApplication adds or updates an application.
func (s *Store) SetApplication(fact facts.Application) {
	app := s.application(fact.ID)
	was, first := app.fact, app.existence != known
	app.fact, app.existence = fact, known
	if app.runs.Identify(&s.history, fact.Namespace, fact.User, fact.Name); first {
		app.restore()
	}
	if app.recount(); fact.Started || fact.Secondary {
		app.Start()
	} else if fact.Idle && app.started {
		app.setStarted(false)
	}
	if fact.Queue != was.Queue {
		app.refusal = nil
	}
	// A group of adopted pods is set again for every pod, which must not cost a walk over its asks.
	if first || !scheduledAlike(&fact, &was) || !app.InQueue() {
		app.MarkDirty()
	}
}

func scheduledAlike(a, b *facts.Application) bool {
	return ptr.Equal(a.Priority, b.Priority) && a.Queue == b.Queue && a.Declared == b.Declared && a.User == b.User && a.Submitted.Equal(b.Submitted) &&
		a.Finished == b.Finished && a.Purge == b.Purge && a.ExternalMaster == b.ExternalMaster && slices.Equal(a.Workers, b.Workers)
}

// RemoveApplication forgets an application, and releases every pod that Bobbin made for it.
func (s *Store) RemoveApplication(id facts.AppID) {
	if app := s.apps[id]; app != nil && app.existence != removed {
		app.existence = removed
		app.recount()
		app.MarkDirty()
	}
}

func (s *Store) application(id facts.AppID) *Application {
	if s.apps[id] == nil {
		s.apps[id] = &Application{store: s, fact: facts.Application{ID: id}}
	}
	return s.apps[id]
}

// HasDirtyApplications reports whether TakeDirtyApplications would return any.
func (s *Store) HasDirtyApplications() bool { return s.dirtyApps.Len() > 0 }

// TakeDirtyApplications returns the applications whose queue must be looked at, the oldest first. Call Refresh on each afterwards.
func (s *Store) TakeDirtyApplications() []*Application {
	return slices.SortedStableFunc(s.dirtyApps.Drain(), CompareAge)
}

// CompareAge orders applications by their submission.
func CompareAge(a, b *Application) int {
	return cmp.Or(a.fact.Submitted.Compare(b.fact.Submitted), cmp.Compare(a.arrival, b.arrival))
}

// restore takes over what was stored of an application, whose pods may be known already.
func (app *Application) restore() {
	app.arrival = app.store.nextArrival()
	app.account.Meter().Restore(app.fact.Usage, app.store.clock.Now())
	for a := range app.asks.All() {
		for _, c := range a.containers.all() {
			c.catchUpMeter()
		}
	}
	if !app.InQueue() {
		app.queue, app.partition, app.refusal = "", "", nil
	}
}

// ID returns the application's ID.
func (app *Application) ID() facts.AppID { return app.fact.ID }

// Fact returns what was last said of the application.
func (app *Application) Fact() facts.Application { return app.fact }

// Age returns the application's submission time, and a text that orders those submitted in the same second.
func (app *Application) Age() (time.Time, string) { return app.fact.Submitted, app.arrival }

// Account returns what the application is charged.
func (app *Application) Account() *quota.Account { return &app.account }

// InQueue reports whether the application is charged to a queue.
func (app *Application) InQueue() bool { return app.account.User() != nil }

// Leaf returns the queue of an application that is in one.
func (app *Application) Leaf() *quota.QueueUsage { return app.account.User().Leaf() }

// Priority returns the priority of an application that is in a queue.
func (app *Application) Priority() int32 { return app.Leaf().Policy().Priority(app.fact.Priority) }

// Unfinished reports whether the application exists and has not finished.
func (app *Application) Unfinished() bool { return app.existence == known && !app.fact.Finished }

// Eligible reports whether the application may be granted anything.
func (app *Application) Eligible() bool { return app.Unfinished() && app.InQueue() }

// Started reports whether the application counts as running.
func (app *Application) Started() bool { return app.started }

// HitUnboundLimit reports whether the application has ever had as many unbound pods as it may.
func (app *Application) HitUnboundLimit() bool { return app.hitUnboundLimit }

// Delegates reports whether the application has ever asked for a container whose node a kube-scheduler chooses.
func (app *Application) Delegates() bool { return app.delegates }

// Containers yields those that have neither stopped nor been given up for lost, the newest first.
func (app *Application) Containers() iter.Seq[*Container] { return app.live.Backward() }

// OldestContainers is Containers, the oldest first.
func (app *Application) OldestContainers() iter.Seq[*Container] { return app.live.All() }

// Live counts what Containers yields, and the masters among them.
func (app *Application) Live() (all, masters int) { return app.live.Len(), int(app.liveMasters) }

// Dirty reports whether the application has changed since it was last routed.
func (app *Application) Dirty() bool { return app.store.dirtyApps.Has(app) }

// MarkDirty has the application's queue and settings looked at again.
func (app *Application) MarkDirty() { app.store.dirtyApps.Add(app) }

func (app *Application) report(outcome bool) {
	app.store.plan.Report(&app.reportedAt, plans.Change{App: app.fact.ID, Outcome: outcome})
}

func (app *Application) purged() bool { return app.existence == removed || app.fact.Purge }

func (app *Application) recount() {
	switch {
	case app.fact.Finished || app.fact.Idle || app.existence == removed:
		app.account.SetState(quota.Finished)
	case app.fact.Secondary:
		app.account.SetState(quota.Uncounted)
	case app.started:
		app.account.SetState(quota.Running)
	default:
		app.account.SetState(quota.Waiting)
	}
}

// Start makes the application count as running.
func (app *Application) Start() {
	if !app.started {
		app.setStarted(true)
	}
}

// undoStart makes an application wait again if its only grants came to nothing. Otherwise
// one whose pods are all refused would count against maxRunningApplications.
func (app *Application) undoStart() {
	if app.started && !app.fact.Started && !app.fact.Secondary && !app.fact.ExternalMaster && !app.ran && app.stopped == 0 && app.account.Used().IsZero() {
		app.setStarted(false)
	}
}

func (app *Application) setStarted(started bool) {
	app.started = started
	app.store.undecided.Include(app, app.Undecided())
	app.recount()
	app.report(app.fact.ExternalMaster)
	for a := range app.asks.All() {
		a.markDirty()
	}
}

// noteAdmitted records that a node has admitted one of the application's containers. From then on a clean-up is owed.
func (app *Application) noteAdmitted() {
	if !app.ran {
		app.ran = true
		app.report(true)
	}
}

// charge changes the usage of an application, which may be nil.
func (app *Application) charge(taints node.TaintKey, change quota.Usage) {
	if app == nil {
		return
	}
	app.store.quotas.Charge(&app.account, taints, change)
	if (app.fact.Finished || app.existence == removed) && app.NeedsQueue() != app.InQueue() {
		app.MarkDirty()
	}
}

// Refresh follows a change to the application, or to the settings of its queue.
func (app *Application) Refresh() {
	// An external master needs no container, but must pass the limits on running applications. It waits in line as an ask for nothing.
	if app.externalMaster == nil && app.fact.ExternalMaster && app.Eligible() && !app.started {
		app.externalMaster = app.newAsk(facts.Ask{App: app.fact.ID, Role: v1alpha1.RoleWorker})
	}
	app.store.undecided.Include(app, app.Undecided())
	app.account.ResetWorkers()
	for _, worker := range app.fact.Workers {
		if z := app.store.sizer.Of(&facts.Ask{Shape: worker.Shape}, app.sizingRules(), resource.Vector{}, nil); z.TooLarge == nil && app.InQueue() {
			app.addWorker(z.Size, worker.Shape, 1)
		}
	}
	for a := range app.asks.All() {
		a.sized, a.change.Order = false, true
		a.recheck = a.recheck || app.purged()
		a.markDirty()
	}
	for g := range app.allGangs {
		g.markDirty()
	}
	app.forgetIfDone()
}

// allGangs yields the application's gangs by name.
func (app *Application) allGangs(yield func(*Gang) bool) {
	for _, name := range slices.Sorted(maps.Keys(app.gangs)) {
		if !yield(app.gangs[name]) {
			return
		}
	}
}

func (app *Application) forgetIfDone() {
	if s := app.store; app.existence != known && app.asks.Len() == 0 && s.apps[app.fact.ID] == app {
		app.detach()
		s.clock.Stop(&app.preemptions.backoff)
		delete(s.apps, app.fact.ID)
		s.listener.ApplicationForgotten(app.fact.ID)
	}
}

// Report returns what the store knows of the application. One that has been removed is reported for as long as it has pods.
func (app *Application) Report() (reports.Application, bool) {
	if app == nil || app.existence == unknown {
		return reports.Application{}, false
	}
	report := reports.Application{
		Queue: app.queue, Started: app.started, Ran: app.ran, Move: app.move.Clone(),
		Live: app.live.Len(), LiveMasters: int(app.liveMasters), Finished: int(app.stopped),
		Used: app.account.Used(), Usage: app.account.Consumed(app.store.clock.Now()), RunTimes: app.runs.Report(),
	}
	if app.queue != "" {
		report.Partition = app.partition
	}
	if app.InQueue() {
		policy := app.Leaf().Policy()
		report.DefaultLifetime = time.Duration(policy.DefaultLifetimeSeconds) * time.Second
		report.MaxLifetime = time.Duration(policy.MaxLifetimeSeconds) * time.Second
	}
	for c := range app.lost.All() {
		if !reports.ListNode(&report.LostOn, c.Node().Name()) {
			break
		}
	}
	if hold := app.cleanupHold(); hold != nil {
		if report.CleanupNode = hold.charge.Node.Name(); hold.occupant == nil {
			report.HeldNodes = []string{report.CleanupNode}
		}
		return report, true
	}
	for a := range app.controlAsks.All() {
		report.CleanupHoldLost = report.CleanupHoldLost || a.LostCleanupHold() && a.fact.CleanupHold != nil
	}
	return report, true
}
