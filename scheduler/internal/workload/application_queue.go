package workload

import (
	"cmp"

	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/queue"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

// NeedsQueue reports whether the application counts in a queue, or is still charged to one.
func (app *Application) NeedsQueue() bool {
	return app.Unfinished() || !app.account.Used().IsZero() && (app.existence == known || app.InQueue())
}

// AcceptedIn returns the queue that has accepted the application, now or before a restart, or "".
func (app *Application) AcceptedIn() string {
	if name := cmp.Or(app.queue, app.fact.PlacedIn); queue.ValidatePath(name) == nil {
		return name
	}
	return ""
}

// Refusal returns why no queue accepts the application, or nil.
func (app *Application) Refusal() *reports.Wait { return app.refusal.Clone() }

// SetRefusal records why the application is not in the queue that it asks for, or with nil that it is.
func (app *Application) SetRefusal(wait *reports.Wait) {
	refusal, move := wait, (*reports.Wait)(nil)
	if app.InQueue() {
		refusal, move = nil, wait
	}
	if !refusal.Equal(app.refusal) || !move.Equal(app.move) {
		app.report(wait != nil && wait.Final || move != nil && app.move == nil)
		for a := range app.asks.All() {
			a.report(false)
		}
	}
	app.refusal, app.move = refusal, move
}

// Enter charges all that the application holds to a leaf, whatever its limits, and no longer to any other.
func (app *Application) Enter(leaf *quota.Queue) {
	app.report(app.InQueue())
	app.detach()
	app.queue, app.partition = leaf.Name(), app.PartitionIn(leaf)
	app.store.quotas.Attach(&app.account, leaf, app.partition, app.fact.User)
	app.store.byLeaf.Add(leaf, app)
	// The holds for clean-ups depend on the queue's rounding. Another application's move must not overlook them after a restart.
	for a := range app.controlAsks.All() {
		a.sized = false
		a.hold.sync()
	}
}

// LeaveIfDone takes the application out of its queue if it needs none any more, or has another user now.
func (app *Application) LeaveIfDone() {
	if app.InQueue() && app.account.User().Name() != app.fact.User || !app.NeedsQueue() {
		app.detach()
	}
	if !app.NeedsQueue() {
		app.queue, app.partition = app.AcceptedIn(), cmp.Or(app.partition, app.fact.PlacedOn)
	}
}

func (app *Application) detach() {
	if !app.InQueue() {
		return
	}
	for a := range app.asks.All() {
		a.withdraw()
	}
	for g := range app.allGangs {
		g.holds.Trim(0)
	}
	for c := range app.live.All() {
		if c.victim {
			app.store.listener.VictimGone(c)
			c.Reprieve()
		}
	}
	app.store.byLeaf.Remove(app.Leaf().Queue(), app)
	app.account.Detach()
}
