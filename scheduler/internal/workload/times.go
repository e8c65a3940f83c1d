package workload

import (
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/estimate"
)

// Recall takes in the run times that were stored for an application.
func (s *Store) Recall(run facts.PastRun) { s.history.Recall(run) }

func (a *Ask) kind() estimate.Kind {
	kind := estimate.Kind{Master: a.fact.Role == v1alpha1.RoleMaster, Application: a.app.fact.Declared}
	if a.fact.Shape != nil {
		kind.Pod = a.fact.Shape.Declared
	}
	if a.gang != nil {
		kind.GangSize = a.gang.parts.Minimum().Size()
	}
	return kind
}

// Expected returns how long the next container of an ask is expected to run. Its application must be known.
func (a *Ask) Expected() estimate.Duration { return a.app.runs.Expect(a.kind()) }

// Expected returns how long the unit's longest container is expected to run.
func (u *Unit) Expected() (longest estimate.Duration) {
	var last *Ask
	for set := range u.PodSets {
		if last != nil && last.kind() == set.Ask.kind() {
			continue
		}
		if last = set.Ask; last.Expected().Planned() > longest.Planned() {
			longest = last.Expected()
		}
	}
	return longest
}

// Work returns the share of the partition that all of a schedulable ask would take, multiplied by its expected seconds.
func (a *Ask) Work() float64 {
	unit := a.Unit()
	share := unit.Amount.All.DominantShare(a.app.Leaf().Partition().Available())
	return share * max(float64(a.demand.ready)/float64(unit.Count), 1) * unit.Expected().Seconds()
}

// Expected returns how long a granted container was expected to run. Its application must be known.
// If that was a mere assumption, the first like container to end may shorten it.
func (c *Container) Expected() estimate.Duration {
	switch a := c.ask; {
	case c.expected.Basis == 0:
		c.expected = a.Expected()
	case c.expected.Basis == estimate.Assumed && a.app.runs.Any(a.fact.Role == v1alpha1.RoleMaster):
		c.expected.Likely, c.expected.Basis = min(c.expected.Likely, a.Expected().Likely), estimate.PastRuns
	}
	return c.expected
}

// Predictable reports whether anything can be said of when the container ends. One that is lost, or whose application is not known, may never.
func (c *Container) Predictable() bool {
	return c.Granted() && !c.Lost() && c.ask.app.existence != unknown && c.ask.app.account.User() != nil
}

// PlannedEnd returns when a predictable container is expected to have gone, for a waiter that has had a hold since some time.
//
// One that started after that and is overdue counts as ending at any moment. If it put the waiter's start off, more would be lent
// the waiter's room and do the same. Only once it has run on for long beside the wait is it taken to stay, so that nothing idles
// for a job that never ends. That takes longer as the wait grows, so the waiter outlasts jobs of any length.
// revised is when the answer will next be another.
func (c *Container) PlannedEnd(heldSince time.Time) (end, revised time.Time) {
	const leastPatience, shareOfWait = 10 * time.Minute, 8
	now, expected := c.ask.store.clock.Now(), c.Expected()
	if c.Ended() {
		return c.stopsAt()
	}
	age, patience := now.Sub(c.Since()), max(2*expected.Planned(), now.Sub(heldSince)/shareOfWait, leastPatience)
	if age >= expected.Planned() && age < patience && !c.Since().Before(heldSince) {
		return now, c.Since().Add(patience + time.Minute)
	}
	if end = expected.PlannedEnd(c.Since(), now); end.After(now) {
		revised = end
	}
	// A worker is lent room because its master is waited for, and ends with that.
	if master := c.ask.app.master(); master != nil && master != c && !c.Since().Before(heldSince) {
		if masterEnd, masterRevised := master.PlannedEnd(heldSince); masterEnd.Before(end) {
			return masterEnd, masterRevised
		}
	}
	return end, revised
}

// LikelyEnd returns when a predictable container is most likely to have gone.
func (c *Container) LikelyEnd() time.Time {
	now := c.ask.store.clock.Now()
	switch {
	case c.Ended():
		end, _ := c.stopsAt()
		return end
	case c.Leaving():
		return now
	}
	return c.Expected().LikelyEnd(c.Since(), now)
}

// stopsAt is PlannedEnd for a container that has been told to stop. Most do so at once. One that has not
// within a minute is given as long again as it has taken, up to the end of its grace period.
func (c *Container) stopsAt() (end, revised time.Time) {
	now, told := c.ask.store.clock.Now(), c.Exit().Time.Time
	switch {
	case c.Pod() == nil || !c.Pod().DeletionTimestamp.After(clock.Later(now, told.Add(time.Minute))):
		return now, time.Time{}
	case now.Sub(told) < time.Minute:
		return now, told.Add(time.Minute)
	}
	end = clock.Earlier(now.Add(now.Sub(told)), c.Pod().DeletionTimestamp)
	return end, end
}

// master returns the application's one master that is on a node and has not ended, or nil.
func (app *Application) master() *Container {
	if app.activeMasters == 1 {
		for a := range app.controlAsks.Backward() {
			if c := a.containers[0]; c != nil && c.Active() && c.Predictable() && a.fact.Role == v1alpha1.RoleMaster {
				return c
			}
		}
	}
	return nil
}

// recordRun learns from a container that has just ended, unless the cluster cut it short or it had ended before it was first seen.
// A master that hands a container back, or deletes it as a Spark driver does, has decided how long it runs.
func (c *Container) recordRun() {
	a, cause := c.ask, c.Exit().Cause
	rolledBack := cause == v1alpha1.ExitReleased && c.Exit().Message != ""
	if c.Ran() && c.charged.flags.has(isLive) && !c.Lost() && cause != v1alpha1.ExitPreempted && !rolledBack &&
		a.app.existence == known && a.fact.Role != v1alpha1.RoleCleanup {
		a.app.runs.Record(a.kind(), a.store.clock.Now().Sub(c.Since()))
		if a.app.InQueue() {
			a.app.Leaf().Partition().Turnover.Add(c.charged.quota, a.store.clock.Now())
		}
	}
}

// StalledSince returns when the ask began to wait or, if that is later, when its application was last granted a container that still runs.
func (a *Ask) StalledSince() time.Time {
	if newest := a.app.live.Newest(); newest != nil && newest.Granted() {
		return clock.Later(a.since, newest.Since())
	}
	return a.since
}

// Overdue reports whether an ask has waited for so long that ShortestFirst lets nothing overtake it any more.
func (a *Ask) Overdue() bool { return a.store.clock.Due(a.overdueAt()) }

func (a *Ask) overdueAt() time.Time { return a.since.Add(a.app.Leaf().Policy().MaxOvertaken) }

// watchOvertaking has an ask ranked again when it becomes overdue.
func (a *Ask) watchOvertaking() {
	if a.demand.leaf == nil || a.demand.pending == 0 || a.demand.leaf.Policy().Ordering != v1alpha1.OrderingShortestFirst || a.Overdue() {
		a.store.clock.Stop(&a.overtaken)
		return
	}
	a.store.clock.Start(&a.overtaken, a.overdueAt(), a.rankAgain)
}

func (a *Ask) rankAgain() {
	a.change.Order = true
	a.wake()
}
