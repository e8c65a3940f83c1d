package pending

import (
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/node"
)

// Event is a change after which asks may be in another order, or may be granted although they were refused before.
type Event interface{ apply(*Queue) }

// Requeue applies an event.
func (q *Queue) Requeue(event Event) { event.apply(q) }

// AskArrived says that an ask is new in the queue or has moved up, and so was not considered by earlier refusals.
type AskArrived struct{ Ask *workload.Ask }

func (e AskArrived) apply(q *Queue) {
	entry := q.asks.Get(&e.Ask.Slot)
	if entry.weigh() {
		q.rankInAllLanes(entry.app)
	} else {
		q.rankApplication(entry.app, entry.lane)
	}
	for above := entry.lane.user.leaf; above != nil; above = above.parent {
		above.retry()
	}
	entry.lane.leaveWaitList() // The lane may have waited because of its former first ask.
}

// AskRelaxed says that an ask may use other nodes than before.
type AskRelaxed struct{ Ask *workload.Ask }

func (e AskRelaxed) apply(q *Queue) {
	if entry := q.asks.Get(&e.Ask.Slot); entry != nil && entry.lane.class.key.ask != nil {
		q.setState(entry.lane.class, open)
	}
}

// UsageChanged says that an application has been charged more or less.
type UsageChanged struct {
	Account *quota.Account
	quota.Change
}

func (e UsageChanged) apply(q *Queue) {
	if !e.Used && !e.Freed {
		return
	}
	user := e.Account.User()
	leaf := q.nearest(user.Leaf())
	for above := leaf; above != nil; above = above.parent {
		if e.Used {
			q.rankQueue(above)
		}
		if e.Freed {
			above.retry()
		}
	}
	if q.mastersFreed = q.mastersFreed || e.MastersFreed; leaf == nil || leaf.usage != user.Leaf() {
		return
	}
	if u := q.users.Get(&user.Slot); u != nil {
		if q.rankUser(u); e.Freed {
			u.waitList.retry()
		}
	}
	q.rankSomeUsers(leaf)
	if e.Used && ranksByUsage(leaf.usage) && q.apps.Get(&e.Account.Slot) != nil {
		q.rankInAllLanes(q.apps.Get(&e.Account.Slot))
	}
}

// ApplicationStopped says that one of a user's applications no longer counts as running.
type ApplicationStopped struct{ User *quota.UserUsage }

func (e ApplicationStopped) apply(q *Queue) {
	for above := q.nearest(e.User.Leaf().Queue().In(q.partition)); above != nil; above = above.parent {
		above.runningWaitList.retry()
		above.userWaitLists[e.User.Name()].retry()
		delete(above.userWaitLists, e.User.Name())
	}
}

// LimitsChanged says that a queue's settings, guarantee or limit may have changed.
type LimitsChanged struct{ Queue *quota.QueueUsage }

func (e LimitsChanged) apply(q *Queue) {
	entry := q.queues.Get(&e.Queue.Slot)
	if entry == nil {
		return
	}
	q.rankQueue(entry)
	entry.retry()
	entry.runningWaitList.retry()
	for _, list := range entry.userWaitLists {
		list.retry()
	}
	entry.userWaitLists = nil
	for u := range entry.users.All() {
		u.waitList.retry()
		q.rankUser(u)
	}
	if ranksByUsage(e.Queue) {
		for _, app := range q.appsIn(entry) {
			q.rankInAllLanes(app)
		}
	}
}

// NodeFreed says that a pod which did not fit on a node may fit now.
type NodeFreed struct{ Node *capacity.Node }

func (e NodeFreed) apply(q *Queue) { q.freed.Add(e.Node) }

// ConstraintsChanged says that a change to one node or pod may have lifted what kept an ask off other nodes.
type ConstraintsChanged struct{}

func (ConstraintsChanged) apply(q *Queue) {
	for k := range q.constrained.Drain() {
		q.setState(k, open)
	}
}

// PodMoved says that a pod or a hold has come to a node or has left it, which matters to the asks whose rules select it.
type PodMoved struct{ Pod *node.Footprint }

func (e PodMoved) apply(q *Queue) {
	for _, w := range q.watchers.Candidates(e.Pod.Labels) {
		if q.cluster.Selects(w.selector, e.Pod) {
			q.setState(w.class, open)
		}
	}
}

// DelegateFreed says that a kube-scheduler has finished with one of an application's pods.
type DelegateFreed struct{ Application *workload.Application }

func (e DelegateFreed) apply(q *Queue) {
	if app := q.apps.Get(&e.Application.Account().Slot); app != nil {
		app.waitList.retry()
	}
}

// CycleBegan says that a preemption cycle begins. A queue's share for masters depends on what
// all other queues use, which is too costly to follow for each container, so it is retried then.
type CycleBegan struct{}

func (CycleBegan) apply(q *Queue) {
	for e := range q.masterLimited.Drain() {
		e.retry()
	}
}

// nearest returns the entry of a queue, or else of its nearest ancestor that has one, or nil.
func (q *Queue) nearest(usage *quota.QueueUsage) *queueEntry {
	for ; usage != nil; usage = usage.Parent() {
		if e := q.queues.Get(&usage.Slot); e != nil {
			return e
		}
	}
	return nil
}

// appsIn lists the applications that wait in a leaf, once for each of their lanes.
func (q *Queue) appsIn(leaf *queueEntry) (apps []*appEntry) {
	for l := range leaf.lanes.Members() {
		for asks := range l.Value.apps.Members() {
			apps = append(apps, q.asks.Get(&asks.Head().Value.Slot).app)
		}
	}
	return apps
}
