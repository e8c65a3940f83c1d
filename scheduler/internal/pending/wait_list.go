package pending

import (
	"cmp"

	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/order"
)

// waitList holds the lines that a limit has hidden from Next.
type waitList struct {
	hidden ordered.Set[*order.Line[*Lane]]
}

// retry makes all that is on a list, which may be nil, eligible again.
func (w *waitList) retry() {
	if w != nil {
		for line := range w.hidden.Drain() {
			line.Reopen()
		}
	}
}

// retry lets all that the queue's limits on resources had refused try again, in order.
func (e *queueEntry) retry() {
	e.usage.StopKeeping()
	e.waitList.retry()
}

// wait puts a lane on a wait list. If the limit refuses the lane's whole class
// within a line, which may be nil, all those lanes are hidden in one step.
func (l *Lane) wait(list *waitList, within *order.Line[*Lane]) {
	if within != nil && l.class.numbered() {
		within.Shut(l.class.bit)
		list.hidden.Add(within)
		return
	}
	l.leaveWaitList()
	l.entry.Shut(order.All)
	list.hidden.Add(&l.entry)
	l.waitList = list
}

func (l *Lane) leaveWaitList() {
	if l.waitList != nil {
		l.waitList.hidden.Remove(&l.entry)
		l.entry.Reopen()
		l.waitList = nil
	}
}

// MarkOverLimit hides the lane of an ask until the limit that refused it may have eased.
func (q *Queue) MarkOverLimit(a *workload.Ask, v *quota.Violation) {
	entry := q.asks.Get(&a.Slot)
	l, at := entry.lane, q.queues.Get(&v.Queue.In(q.partition).Slot)
	// A class's bit may pass to another class while it is hidden in a line. So every such line is also on
	// its own queue's waitList, which an arriving ask retries.
	switch leaf := l.user.leaf; v.Kind {
	case quota.RunningApplications:
		l.wait(&at.runningWaitList, &at.line)
		at.waitList.hidden.Add(&at.line)
	case quota.RunningApplicationsPerUser:
		if at.userWaitLists == nil {
			at.userWaitLists = map[string]*waitList{}
		}
		name := l.user.usage.Name()
		at.userWaitLists[name] = cmp.Or(at.userWaitLists[name], &waitList{})
		l.wait(at.userWaitLists[name], nil)
	case quota.UnboundPods:
		// The application first gets a class of its own, so that others do not wait with it.
		if q.Add(a) {
			q.Requeue(AskArrived{a})
		} else {
			l.wait(&entry.app.waitList, nil)
		}
	case quota.QueueMasterShare:
		l.wait(&at.waitList, &at.lanes)
		q.masterLimited.Add(at)
	case quota.UserMasterShare:
		l.wait(&at.waitList, nil)
		q.masterLimited.Add(at)
	case quota.RoomForWorkers:
		// This limit depends on the leaf's settings, so it does not hold for the class in other leaves.
		l.wait(&at.waitList, &leaf.lanes)
		leaf.waitList.hidden.Add(&leaf.lanes)
	case quota.RepeatedPreemption:
		l.wait(&at.waitList, nil)
	case quota.UserLimit:
		l.wait(&l.user.waitList, nil)
	default:
		l.wait(&at.waitList, &at.line)
	}
}
