package scheduler

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/bobbin-dev/bobbin/api/indexes"
)

// slots is where an ask's indexes stand. Only those that have a container, or have had one and
// may run again, cost anything; the rest are ranges.
type slots struct {
	containers map[int32]*container // The newest of each index.
	tries      map[int32]int32      // The next try of an index whose pods are gone.
	rests      map[int32]*rest

	open      indexes.Set // May be granted now.
	busy      indexes.Set // Have a container that must stop first.
	ungranted indexes.Set // The part of busy whose pod has no room, and is being made or deleted.
	resting   indexes.Set
}

// rest is the back-off of one index that failed.
type rest struct {
	timer timer
	ask   *ask
	index int32
}

func (l *Ledger) rest(a *ask, index int32, until time.Time) {
	if l.due(until) || a.progress.finished(index) || a.rests[index] != nil {
		return
	}
	if a.rests == nil {
		a.rests = map[int32]*rest{}
	}
	r := &rest{ask: a, index: index}
	a.rests[index] = r
	a.resting.Add(index)
	l.timers.set(&r.timer, r, until)
}

func (r *rest) wake(l *Ledger) {
	delete(r.ask.rests, r.index)
	r.ask.resting.Remove(r.index)
	r.ask.track(r.index)
	l.unreviewed.add(r.ask)
	l.changed(r.ask.app, r.ask, false)
}

func (a *ask) container(id ContainerID) *container {
	c := a.containers[id.Index]
	for c != nil && c.id.Try != id.Try {
		c = c.older
	}
	return c
}

func (a *ask) newContainer(id ContainerID) *container {
	if a.containers == nil {
		a.containers = map[int32]*container{}
	}
	c := &container{id: id, ask: a, state: ContainerNew, older: a.containers[id.Index]}
	a.containers[id.Index] = c
	return c
}

func (a *ask) unlink(c *container) {
	index := c.id.Index
	if !a.Adopted && !a.progress.finished(index) {
		if a.tries == nil {
			a.tries = map[int32]int32{}
		}
		a.tries[index] = a.nextTry(index)
	}
	a.unrecorded.remove(c)
	switch newer := a.containers[index]; {
	case newer == c && c.older == nil:
		delete(a.containers, index)
	case newer == c:
		a.containers[index] = c.older
	default:
		for newer.older != c {
			newer = newer.older
		}
		newer.older = c.older
	}
}

// nextTry returns a try that no pod of the index has had.
func (a *ask) nextTry(index int32) int32 {
	try := a.tries[index]
	for c := a.containers[index]; c != nil; c = c.older {
		try = max(try, c.id.Try+1)
	}
	return try
}

// standby returns the container of an index whose pod waits for a grant, or nil.
func (a *ask) standby(index int32) *container {
	c := a.containers[index]
	for c != nil && !c.standsBy() {
		c = c.older
	}
	return c
}

// all yields every container by index and try. They may be ended meanwhile.
func (a *ask) all() iter.Seq[*container] {
	var all []*container
	for newest := range maps.Values(a.containers) {
		for c := newest; c != nil; c = c.older {
			all = append(all, c)
		}
	}
	slices.SortStableFunc(all, func(c, d *container) int {
		return cmp.Or(cmp.Compare(c.id.Index, d.id.Index), cmp.Compare(c.id.Try, d.id.Try))
	})
	return slices.Values(all)
}

// track puts one index into the sets that it now belongs to.
func (a *ask) track(index int32) {
	var busy, granted, running, standsBy bool
	for c := a.containers[index]; c != nil; c = c.older {
		standsBy = standsBy || c.standsBy()
		busy = busy || c.blocks()
		granted = granted || c.blocks() && c.granted
		running = running || c.blocks() && c.ran
	}
	finished := a.progress.finished(index)
	if finished {
		delete(a.tries, index)
	}
	include(&a.busy, index, busy)
	include(&a.ungranted, index, busy && !granted)
	include(&a.progress.Running, index, running && !finished)
	include(&a.open, index, index < a.Count && !busy && !finished && !a.resting.Has(index) && (standsBy || !a.Adopted))
}

// trackAll is track for every index, at the cost of the ranges and not of the count.
func (a *ask) trackAll() {
	a.progress.Running = a.progress.unfinished(a.progress.Running)
	if a.Adopted {
		a.open = indexes.Set{}
		a.track(0)
		return
	}
	a.open = a.wanted().Minus(a.busy).Minus(a.resting)
}

// wanted returns the indexes that have yet to finish.
func (a *ask) wanted() indexes.Set { return a.progress.unfinished(indexes.Range(0, a.Count)) }

func include(set *indexes.Set, index int32, member bool) {
	if member {
		set.Add(index)
	} else {
		set.Remove(index)
	}
}

// fragmented reports whether the next index must wait so that the ask's status stays storable.
// One that has been tried before, or that fills a gap, adds no range and may go on.
func (a *ask) fragmented() bool {
	if a.progress.ranges() < maxRanges {
		return false
	}
	index, _ := a.open.Min()
	tried := a.nextTry(index) > 0 || a.progress.failures(index) > 0
	gap := a.progress.finished(index-1) && a.progress.finished(index+1)
	return !tried && !gap
}
