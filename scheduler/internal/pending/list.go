package pending

import (
	"cmp"
	"iter"
	"slices"

	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/order"
)

// Leaves returns the leaves that have asks, the least served first.
func (q *Queue) Leaves() []*quota.QueueUsage {
	type ranked struct {
		leaf  *quota.QueueUsage
		tier  int8
		turn  float64
		index int
	}
	list := make([]ranked, 0, q.queues.Len())
	for e := range q.queues.All {
		if rank := e.line.Rank(); e.users.Len() > 0 {
			list = append(list, ranked{e.usage, rank.Tier, rank.Turn, e.usage.Queue().Config().Index})
		}
	}
	slices.SortFunc(list, func(a, b ranked) int {
		if a.tier == b.tier && a.turn == b.turn {
			return a.index - b.index
		}
		return cmp.Or(cmp.Compare(a.tier, b.tier), cmp.Compare(a.turn, b.turn))
	})
	leaves := make([]*quota.QueueUsage, len(list))
	for i := range list {
		leaves[i] = list[i].leaf
	}
	return leaves
}

// Lanes yields a leaf's lanes in order. No ask may be added, removed or granted meanwhile.
func (q *Queue) Lanes(leaf *quota.QueueUsage) iter.Seq[*Lane] {
	return func(yield func(*Lane) bool) {
		e := q.queues.Get(&leaf.Slot)
		if e == nil {
			return
		}
		for l := range e.urgent.All() {
			if !yield(l) {
				return
			}
		}
		for l := range e.lanes.Members() {
			if !yield(l.Value) {
				return
			}
		}
	}
}

// Waiting is an ask and its place in its leaf.
type Waiting struct {
	Ask  *workload.Ask
	Rank order.Rank
}

// List returns a leaf's asks, lane by lane, until it has looked at so many. It passes over the lanes whose first ask fails a test.
func (q *Queue) List(leaf *quota.QueueUsage, most int, test func(*workload.Ask) bool) (list []Waiting, steps int) {
	for lane := range q.Lanes(leaf) {
		if steps++; steps > most {
			break
		}
		if !test(lane.first()) {
			continue
		}
		for a := range lane.Asks {
			if steps++; steps > most {
				break
			}
			list = append(list, Waiting{a, q.RankOf(a)})
		}
	}
	return list, steps
}

// Sort puts the asks of one leaf in the order of their ranks.
func Sort(list []Waiting) {
	slices.SortFunc(list, func(a, b Waiting) int { return a.Rank.Compare(&b.Rank) })
}

// Asks yields the lane's asks in order.
func (l *Lane) Asks(yield func(*workload.Ask) bool) {
	for app := range l.apps.Members() {
		for entry := range app.Members() {
			if !yield(entry.Value) {
				return
			}
		}
	}
}

// Position counts the requests that are ahead of an ask in its leaf. In a very long queue the count is not exact, and
// is a lower bound. It reports false for an ask that is not in the queue, or is urgent and so ahead of all.
func (q *Queue) Position(a *workload.Ask) (ahead int, exact, ok bool) {
	const maxLanes = 256
	e := q.asks.Get(&a.Slot)
	if e == nil || e.lane.class.key.urgent {
		return 0, false, false
	}
	own, ownTurn := e.app.asks[e.lane], e.lane.user.turn
	rank, lanes := own.Rank(), 0
	rank.Part, ahead = "", own.Before(e.line.Rank())
	for entry := range e.lane.user.leaf.lanes.Members() {
		if lanes++; lanes > maxLanes {
			return ahead, false, true
		}
		l, before := entry.Value, 0
		if l.user.turn < ownTurn {
			before = l.apps.Len()
		} else if l.user.turn == ownTurn {
			before = l.apps.Before(rank)
		}
		if before == 0 {
			break
		}
		ahead += before
	}
	return ahead, true, true
}
