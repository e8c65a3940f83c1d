package engine

import (
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/controllers/statusrate"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// Plan takes one plan from the scheduler and dispatches it. It returns when to plan again at the latest, or zero.
func (e *Engine) Plan() time.Time {
	var plan plans.Plan
	var work model.Work
	e.Read(func(m *model.Model) {
		room := e.backlog.room()
		plan, work = m.Scheduler.Schedule(room), m.TakeWork()
		if e.OnPlan != nil {
			edited := plan // Only this copy escapes to the heap.
			e.OnPlan(&edited)
			plan = edited
		}
		for _, grant := range plan.Grants {
			l := &Launch{Launch: m.LaunchOf(grant)}
			e.backlog.add(m.Scheduler, l.Namespace(), 1)
			e.Executor.Launch(l)
		}
		if len(plan.Grants) >= room && e.backlog.room() > 0 {
			e.Executor.Plan() // Some went to a slow namespace, and others need not wait for their answers.
		}
		for _, grant := range plan.Unconfirmed {
			e.Executor.CheckOverdue(&Launch{Launch: m.Overdue(grant)})
		}
		for _, change := range plan.Changes {
			e.dispatchChange(m, change)
		}
	})
	e.dispatchWork(work)

	now := e.Clock.Now()
	for _, r := range plan.Releases {
		e.Executor.Release(Release{Release: r, DecidedAt: now})
	}
	for _, pod := range plan.Annotate {
		e.Executor.Annotate(pod)
	}
	for _, pod := range plan.RemoveFinalizers {
		e.Executor.RemoveFinalizer(pod)
	}
	for _, pod := range plan.Orphans {
		e.Executor.CheckOrphan(pod.PodRef)
	}
	for _, name := range plan.Queues {
		e.StatusRate.Add(statusrate.Progress, model.Key{Kind: model.Queue, NamespacedName: types.NamespacedName{Name: name}})
	}
	for _, name := range plan.Nodes {
		e.Executor.SyncNode(name)
	}
	return plan.WakeAt
}

// dispatchChange has the objects that a change in the scheduler concerns reconciled, as soon as the change deserves.
func (e *Engine) dispatchChange(m *model.Model, change plans.Change) {
	app, allocation, closed := m.Concerns(change)
	if app.Name == "" {
		return
	}
	e.StatusRate.Add(statusrate.Progress, app)
	switch {
	case allocation.Name != "" && change.Outcome:
		e.StatusRate.Add(statusrate.Outcome, app)
		if closed {
			e.StatusRate.Add(statusrate.Progress, allocation) // Its attempt is over, so no master waits for its exits.
		} else {
			e.StatusRate.Add(statusrate.Outcome, allocation)
		}
	case allocation.Name != "":
		e.StatusRate.Add(statusrate.Progress, allocation)
	case change.Outcome:
		e.Executor.Reconcile(app, false)
	}
}

func (e *Engine) dispatchWork(work model.Work) {
	for _, dryRun := range work.DryRuns {
		e.Executor.DryRun(dryRun)
	}
	for _, key := range work.Arrived {
		e.StatusRate.CountLoad()
		e.Executor.Reconcile(key, true)
	}
	for _, key := range work.Changed {
		e.Executor.Reconcile(key, false)
	}
	for _, key := range work.Stale {
		e.StatusRate.Add(statusrate.Progress, key)
	}
	for _, key := range work.NoLongerWaiting {
		e.StatusRate.Forget(key)
	}
}

// DispatchStatuses has the objects reconciled whose status is due. Its argument and result are those of statusrate.Limiter.Due.
func (e *Engine) DispatchStatuses(saturated bool) time.Time {
	due, next := e.StatusRate.Due(saturated)
	for _, key := range due {
		e.Executor.Reconcile(key, false)
	}
	return next
}
