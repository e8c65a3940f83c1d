package pending

import (
	"math"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/order"
)

// The order is decided level by level: among sibling queues, among a leaf's users, among a user's applications,
// and among an application's asks. A lower order.Rank goes first. Ranks are stored, and only an Event refreshes them.

// queueRank puts the queue that has the least of its guarantee first, and those with no guarantee last.
func queueRank(q *quota.QueueUsage) order.Rank {
	if q.Weight() == 0 {
		return order.Rank{Tier: 1, Turn: q.Used().DominantShare(q.Partition().Available()), Name: q.Queue().Name()}
	}
	return order.Rank{Turn: q.MultipleOfGuarantee(q.Used()), Share: -q.Weight(), Name: q.Queue().Name()}
}

// userTurn is zero for users who are short of minUserShare, who so go in the leaf's own order. Those who have had
// it come after them, the least served first. The minimum only orders and never refuses, so no resources idle for it.
func userTurn(u *quota.UserUsage) float64 {
	if minimum, set := u.MinShare(); !set || u.CompareShare(u.Used(), minimum) < 0 {
		return 0
	}
	return max(u.Used().DominantShare(u.Leaf().Partition().Available())/u.Weight().Float(), math.SmallestNonzeroFloat64)
}

// work is what ShortestFirst ranks by. It is zero under the other orderings.
type work struct {
	amount  float64
	overdue int
}

func (e *askEntry) setWork(now work) {
	sum := &e.app.work
	sum.amount, sum.overdue = max(sum.amount+now.amount-e.work.amount, 0), sum.overdue+now.overdue-e.work.overdue
	e.work = now
}

// weigh works out an ask's work afresh, and reports whether that has changed.
func (e *askEntry) weigh() bool {
	before, now := e.work, work{}
	if a := e.line.Value; a.Application().Leaf().Policy().Ordering == v1alpha1.OrderingShortestFirst {
		if now.amount = a.Work(); a.Overdue() {
			now.overdue = 1
		}
	}
	e.setWork(now)
	return now != before
}

// applicationRank orders by priority, then by the leaf's ordering, then by age.
func applicationRank(e *appEntry) order.Rank {
	submitted, arrival := e.app.Age()
	rank := order.Rank{Priority: -int64(e.app.Priority()), Age: submitted.UnixMicro(), Name: arrival}
	switch leaf := e.app.Leaf(); leaf.Policy().Ordering {
	case v1alpha1.OrderingFair:
		rank.Share = e.app.Account().Used().DominantShare(leaf.Partition().Available())
	case v1alpha1.OrderingShortestFirst:
		if rank.Share = e.work.amount; e.work.overdue > 0 {
			rank.Share = -1
		}
	case v1alpha1.OrderingFIFO:
	}
	return rank
}

// RankOf returns the place of an ask in its leaf. The ask must be in the queue.
func (q *Queue) RankOf(a *workload.Ask) order.Rank {
	e := q.asks.Get(&a.Slot)
	rank := e.app.asks[e.lane].Rank()
	rank.Turn, rank.Part = e.lane.user.turn, a.Arrival()
	return rank
}

// Precedes reports whether one ask in the queue is served before another.
func (q *Queue) Precedes(a, b *workload.Ask) bool {
	if first, second := a.Application().Leaf(), b.Application().Leaf(); first != second {
		return q.KeyOf(a).urgent || CompareLeaves(first, second) < 0
	}
	return a != b && (q.KeyOf(a).urgent || new(q.RankOf(a)).Compare(new(q.RankOf(b))) < 0)
}

// CompareLeaves returns a negative number if one leaf is served before another, and a positive one if after.
func CompareLeaves(a, b *quota.QueueUsage) int {
	return new(queueRank(a.Below(b))).Compare(new(queueRank(b.Below(a))))
}

// ranksByUsage reports whether a leaf's applications must be ranked again when their usage changes.
func ranksByUsage(leaf *quota.QueueUsage) bool {
	return leaf.Policy().Ordering == v1alpha1.OrderingFair
}

func (q *Queue) rankQueue(e *queueEntry) {
	if e.parent == nil {
		e.line.Join(&q.top, order.Rank{})
	} else {
		e.line.Join(&e.parent.line, queueRank(e.usage))
	}
}

// rankUser moves a user's lanes to their turn, and reports whether that has changed.
func (q *Queue) rankUser(u *userEntry) bool {
	turn := userTurn(u.usage)
	if turn == u.turn {
		return false
	}
	u.turn = turn
	u.leaf.aboveShare.Include(u, turn > 0)
	for _, l := range u.lanes {
		q.rankLane(l)
	}
	return true
}

// rankSomeUsers looks again at users who have had their share, since a leaf that grows makes every share
// larger. Few users can have had theirs unless the minimum is tiny, and then a few at a time will do.
func (q *Queue) rankSomeUsers(leaf *queueEntry) {
	const few = 8
	if leaf.aboveShare.Len() <= few {
		for u := range leaf.aboveShare.All() {
			q.rankUser(u)
		}
		return
	}
	for range few {
		u := leaf.aboveShare.Oldest()
		leaf.aboveShare.Remove(u)
		leaf.aboveShare.Add(u)
		q.rankUser(u)
	}
}

// rankLane gives a lane the place of its first ask. Urgent lanes go ahead of all queues, clean-ups first.
func (q *Queue) rankLane(l *Lane) {
	rank := l.apps.Head().Rank()
	if !l.class.key.urgent {
		rank.Turn = l.user.turn
		l.entry.Join(&l.user.leaf.lanes, rank)
		return
	}
	if rank.Priority, rank.Share = 0, 0; l.first().Role() != v1alpha1.RoleCleanup {
		rank.Tier = 1
	}
	l.entry.Join(&q.urgent, rank)
}

func (q *Queue) rankApplication(e *appEntry, l *Lane) {
	rank := applicationRank(e)
	rank.Part = e.asks[l].Head().Rank().Part
	e.asks[l].Join(&l.apps, rank)
	q.rankLane(l)
}

func (q *Queue) rankInAllLanes(e *appEntry) {
	for l := range e.asks {
		q.rankApplication(e, l)
	}
}
