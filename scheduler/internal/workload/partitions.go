package workload

import (
	"cmp"
	"iter"
	"slices"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
)

// PartitionIn returns the partition that the application has, or would get in a queue.
func (app *Application) PartitionIn(q *quota.Queue) string {
	if app.partition != "" || len(app.fact.Partitions) == 0 {
		return cmp.Or(app.partition, app.fact.PlacedOn, app.fact.Partition, q.Config().DefaultPartition, v1alpha1.DefaultPartition)
	}
	// A leader may have stopped between granting a container and storing the partition that it chose.
	for c := range app.live.All() {
		if n := c.Node(); !app.fact.Started && n.Present() && slices.Contains(app.fact.Partitions, n.Info().Partition()) {
			return n.Info().Partition()
		}
	}
	return cmp.Or(app.fact.PlacedOn, app.fact.Partitions[0])
}

// Undecided reports whether the application may still choose another partition.
func (app *Application) Undecided() bool {
	return len(app.fact.Partitions) > 1 && app.Eligible() && !app.started
}

// Undecided yields the applications that are, in the order in which they came.
func (s *Store) Undecided() iter.Seq[*Application] {
	return func(yield func(*Application) bool) {
		for app := range s.undecided.All() {
			if !app.Undecided() {
				s.undecided.Remove(app)
			} else if !yield(app) {
				return
			}
		}
	}
}

// AnyUndecided reports whether Undecided may yield any.
func (s *Store) AnyUndecided() bool { return s.undecided.Len() > 0 }

// FirstAsk returns the ask that would start the application, or nil if none is ready.
func (app *Application) FirstAsk() (first *Ask) {
	for a := range app.asks.All() {
		if a.Schedulable() && (first == nil || a.arrival < first.arrival) {
			first = a
		}
	}
	return first
}

// MoveTo puts an undecided application into another partition.
func (app *Application) MoveTo(partition string) {
	leaf := app.Leaf().Queue()
	for a := range app.asks.All() {
		for c := range a.ungranted.All() {
			c.Release() // Its pod selects the nodes of the partition that it was made for.
		}
	}
	app.partition = partition
	app.Enter(leaf)
	app.Refresh()
}
