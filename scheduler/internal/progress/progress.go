// Package progress owns where the indexes of one ask stand: which have finished and how, how often each has failed,
// and which may be granted now. It keeps them as ranges, so a million waiting containers cost no more memory than one.
package progress

import (
	"cmp"
	"slices"

	"github.com/bobbin-dev/bobbin/api/indexes"
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

const (
	// maxExits is how many exits a report lists.
	maxExits = 16
	// maxFailures bounds the levels of retries, whatever an ask or a pod claims.
	maxFailures = 64
	// MaxRanges is how many ranges of indexes an ask may have before it starts no new index.
	// A status holds twice as many with ease, which leaves room for those that are under way.
	MaxRanges = 20_000
)

// Indexes is the indexes of one ask.
type Indexes struct {
	ask      *facts.Ask
	progress facts.Progress
	exits    []v1alpha1.Exit
	tries    map[int32]int32 // The next try of an index whose pods are gone.

	open       indexes.Set // May be granted now.
	busy       indexes.Set // Have a container that must stop first.
	ungranted  indexes.Set // The part of busy whose pod has no grant, and is being created or deleted.
	backingOff indexes.Set
	withPod    indexes.Set // Have a pod that waits only for its grant. Those of an adopted ask are left out.

	claimsNeedPod bool
}

// Containers sums up the containers that one index has.
type Containers struct {
	// Busy says that one must stop before the index is granted again. Granted and Ran say how far such a one has come.
	Busy, Granted, Ran bool
	// AwaitsGrant says that one has a pod and no grant.
	AwaitsGrant bool
}

// New returns the indexes of an ask. They read it where it is, so call Update when it changes.
func New(ask *facts.Ask) Indexes { return Indexes{ask: ask} }

// Update takes in the ask's count, its stored progress and what it releases. It reports whether that has finished any index.
func (x *Indexes) Update() (finishedAny bool) {
	finishedAny = x.progress.Merge(&x.ask.Stored, x.ask.Release, x.FailureLimit())
	x.progress.Running = x.progress.Unfinished(x.progress.Running)
	x.reopen()
	return finishedAny
}

func (x *Indexes) reopen() {
	if x.open = (indexes.Set{}); !x.ask.Adopted {
		x.open = x.unfinished().Minus(x.busy).Minus(x.backingOff)
	}
	if x.needsPod() {
		x.open = x.open.Intersect(x.withPod)
	}
}

// Track puts one index into the sets that its containers call for.
func (x *Indexes) Track(index int32, has Containers) {
	finished := x.progress.Finished(index)
	if finished {
		delete(x.tries, index)
	}
	include := func(set *indexes.Set, member bool) {
		if member {
			set.Add(index)
		} else {
			set.Remove(index)
		}
	}
	include(&x.busy, has.Busy)
	include(&x.ungranted, has.Busy && !has.Granted)
	include(&x.progress.Running, has.Ran && !finished)
	include(&x.open, index < x.ask.Count && !has.Busy && !finished && !x.backingOff.Has(index) && (has.AwaitsGrant || !x.needsPod()))
	include(&x.withPod, has.AwaitsGrant && !x.ask.Adopted)
}

// needsPod reports whether an index can be granted only once its pod exists.
func (x *Indexes) needsPod() bool { return x.ask.Adopted || x.Gated() }

// Gated reports whether the ask's pods must be created before their grants, to lose a scheduling gate or to have their claims bound.
func (x *Indexes) Gated() bool {
	return !x.ask.Adopted && (x.ask.Shape.Gate() != "" || x.claimsNeedPod)
}

// SetClaimsNeedPod says whether the ask's claims are a reason for that.
func (x *Indexes) SetClaimsNeedPod(needed bool) {
	if needed != x.claimsNeedPod {
		x.claimsNeedPod = needed
		x.reopen()
	}
}

// Podless returns the indexes that would be open, but that must have a pod first.
func (x *Indexes) Podless() indexes.Set {
	return x.unfinished().Minus(x.busy).Minus(x.backingOff).Minus(x.open)
}

// Open returns the indexes that may be granted now. The set must not be changed, nor kept across a grant.
func (x *Indexes) Open() indexes.Set { return x.open }

// Len counts the indexes that are open, those that back off, and those that have a container.
func (x *Indexes) Len() (open, backingOff, busy int32) {
	return x.open.Len(), x.backingOff.Len(), x.busy.Len()
}

// First returns the lowest open index.
func (x *Indexes) First() int32 {
	index, _ := x.open.Min()
	return index
}

// FirstWithoutFailures returns the lowest open index that has never failed.
func (x *Indexes) FirstWithoutFailures() (int32, bool) {
	fresh := x.open
	for _, failed := range x.progress.Retries {
		fresh = fresh.Minus(failed)
	}
	return fresh.Min()
}

// FirstBackingOff returns the lowest index that waits out a back-off, and the message of its last exit.
func (x *Indexes) FirstBackingOff() (index int32, message string, exists bool) {
	index, exists = x.backingOff.Min()
	for _, exit := range x.exits {
		if exit.Index == index {
			message = cmp.Or(exit.Message, message)
		}
	}
	return index, message, exists
}

// Finished reports whether an index will never run again.
func (x *Indexes) Finished(index int32) bool { return x.progress.Finished(index) }

// Begun reports whether any index has run. One that was released may never have.
func (x *Indexes) Begun() bool { return x.progress.Ranges() > x.progress.Released.Ranges() }

// Failures returns how often an index has failed.
func (x *Indexes) Failures(index int32) int32 { return x.progress.Failures(index) }

// FailureLimit returns how many failures end an index for good.
func (x *Indexes) FailureLimit() int32 { return min(max(x.ask.MaxFailures, 1), maxFailures) }

// MayBeRetry reports whether an index may stand for work that has failed before. An ask that
// replaces nothing cannot tell, since its retries come as new pods or in a new attempt.
func (x *Indexes) MayBeRetry(index int32) bool { return x.Failures(index) > 0 || !x.ask.Replace }

// OnLastAttempt reports whether an index has failed before, and one more failure would end it.
func (x *Indexes) OnLastAttempt(index int32) bool {
	return x.Failures(index) > 0 && x.Failures(index)+1 >= x.FailureLimit()
}

// NextTry returns a try that none of an index's removed pods has had.
func (x *Indexes) NextTry(index int32) int32 { return x.tries[index] }

// PodRemoved remembers the try of a pod that is gone, so that no later pod gets its name.
func (x *Indexes) PodRemoved(index, try int32) {
	if !x.ask.Adopted && !x.Finished(index) {
		if x.tries == nil {
			x.tries = map[int32]int32{}
		}
		x.tries[index] = max(x.tries[index], try+1)
	}
}

// Fragmented reports whether starting the first open index, if it has never been tried, would make
// the ask's status too large to store. One that fills a gap adds no range and may go on.
func (x *Indexes) Fragmented() bool {
	if x.progress.Ranges() < MaxRanges {
		return false
	}
	index := x.First()
	return x.Failures(index) == 0 && (!x.Finished(index-1) || !x.Finished(index+1))
}

func (x *Indexes) unfinished() indexes.Set {
	return x.progress.Unfinished(indexes.Range(0, x.ask.Count))
}

// Report returns the progress, the counts and the exits. A closed ask's waiting containers count as released.
func (x *Indexes) Report(closed bool) reports.Ask {
	p, granted := &x.progress, x.busy.Minus(x.ungranted)
	counts := v1alpha1.ContainerCounts{
		Starting:  p.Unfinished(granted).Minus(p.Running).Len(),
		Running:   p.Running.Len(),
		Succeeded: p.Succeeded.Len(),
		Failed:    p.Failed.Len() + p.Lost.Len(),
		Released:  p.Released.Intersect(indexes.Range(0, x.ask.Count)).Len(),
	}
	if rest := x.unfinished().Minus(granted).Len(); closed {
		counts.Released += rest
	} else {
		counts.Pending = rest
	}
	return reports.Ask{Progress: p.Clone(), Counts: counts, Exits: slices.Clone(x.exits)}
}

// Audit reports whether the sets follow from the busy indexes, and no index has two outcomes.
func (x *Indexes) Audit(busy indexes.Set) bool {
	var finished indexes.Set
	for _, outcome := range x.progress.Outcomes() {
		if !finished.Intersect(*outcome).Empty() {
			return false
		}
		finished = finished.Union(*outcome)
	}
	return busy.Equal(x.busy) && (x.needsPod() || x.open.Equal(x.unfinished().Minus(busy).Minus(x.backingOff)))
}
