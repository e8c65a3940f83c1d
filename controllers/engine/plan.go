package engine

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/controllers/statusrate"
	"github.com/bobbin-dev/bobbin/scheduler"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// Plan takes one plan from the scheduler and dispatches it. It returns when to plan again at the latest, or zero.
func (e *Engine) Plan() time.Time {
	var plan plans.Plan
	var work model.Work
	e.Read(func(m *model.Model) {
		room := e.backlog.room()
		plan = m.Scheduler.Schedule(room)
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
		for _, app := range plan.GangsEnded {
			m.ForgetGangs(app)
			e.Executor.Plan()
		}
		work = m.TakeWork()
	})
	e.dispatchWork(work)

	now := e.Clock.Now()
	for _, r := range plan.Releases {
		e.Executor.Release(Release{Release: r, DecidedAt: now})
	}
	for _, write := range plan.Writes {
		e.Executor.Write(write)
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
	for _, key := range slices.Compact(work.Adopted) {
		e.StatusRate.Add(statusrate.Adopted, key)
	}
	for _, key := range work.Lone {
		e.StatusRate.Add(statusrate.Lone, key)
	}
	for _, key := range work.Settled {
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

// backlog counts the grants that have been planned and not yet answered. Planning only a little ahead of
// the launches keeps a late, urgent ask from queueing behind a burst. The grants of a slow namespace use
// none of that allowance, and the namespace is throttled while it has many. The engine's lock guards it.
type backlog struct {
	// concurrency is how many launches run at once.
	concurrency int
	shared      int
	namespaces  map[string]namespaceBacklog
}

type namespaceBacklog struct {
	grants          int
	slow, throttled bool
}

// room returns how many more grants may be planned.
func (b *backlog) room() int { return max(0, b.concurrency*3/2-b.shared) }

func (b *backlog) add(s *scheduler.Scheduler, namespace string, grants int) {
	n := b.namespaces[namespace]
	b.set(s, namespace, namespaceBacklog{grants: n.grants + grants, slow: n.slow})
}

// SetSlow records that a namespace's launches have become slow, or have recovered.
func (e *Engine) SetSlow(namespace string, slow bool) {
	e.Update(func(m *model.Model) {
		e.backlog.set(m.Scheduler, namespace, namespaceBacklog{grants: e.backlog.namespaces[namespace].grants, slow: slow})
	})
}

func (b *backlog) set(s *scheduler.Scheduler, namespace string, now namespaceBacklog) {
	was := b.namespaces[namespace]
	b.shared += now.shared() - was.shared()
	// The gap between the two bounds keeps the namespace's asks from leaving and rejoining the scheduler's queue with each launch.
	now.throttled = now.slow && (now.grants >= 2*b.concurrency || was.throttled && now.grants >= b.concurrency)
	if now.throttled != was.throttled {
		s.Throttle(namespace, now.throttled)
	}
	if b.namespaces[namespace] = now; now == (namespaceBacklog{}) {
		delete(b.namespaces, namespace)
	}
}

func (n namespaceBacklog) shared() int {
	if n.slow {
		return 0
	}
	return n.grants
}
