package reservation

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/internal/placement"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
)

// noticeRecheck is how often a preemption is looked at while a notice has not been seen on its pod, which brings its end nearer.
const noticeRecheck = time.Second

// afterVictims allows for the devices and volumes of victims that have stopped to come free.
const afterVictims = time.Minute

// Preempting counts the reservations that are made by preemption.
func (s *Set) Preempting() int { return s.preempting.Len() }

// PreemptingFor counts those of one ask. An ask has either such reservations, or one against starvation.
func (s *Set) PreemptingFor(a *workload.Ask) int {
	if r := s.Oldest(a); r != nil && r.reason != Starvation {
		return s.byAsk.Get(a).Len()
	}
	return 0
}

// SetSpared records, for the asks whose victims are too young, when the first of those can be preempted.
func (s *Set) SetSpared(until map[facts.AskID]time.Time) {
	for _, id := range slices.Sorted(maps.Keys(until)) {
		if !until[id].Equal(s.spared[id]) {
			s.workloads.Ask(id).ReportChanged()
		}
	}
	s.spared = until
}

// SparedUntil returns that time for an ask, or zero.
func (s *Set) SparedUntil(a *workload.Ask) time.Time { return s.spared[a.ID()] }

// Preempt reserves nodes for a unit, and gives notice to the victims that are to make way. If they all have had
// their notice already, it has them deleted. It replaces the unit's reservation against starvation, and those on its nodes.
// If the victims are only moved, it holds a destination for each.
func (s *Set) Preempt(unit *workload.Unit, reason Reason, assignments []placement.Assignment, victims []*workload.Container, destinations []placement.Assignment) {
	if s.PreemptingFor(unit.Lead) == 0 {
		s.Cancel(s.Oldest(unit.Lead))
	}
	for _, assignment := range assignments {
		for other := range s.byNode.Get(assignment.Node).All() {
			if other.reason == Starvation && reason == Guarantee && other.yieldsToGuaranteeOf(unit) {
				s.yield(other)
			} else if other.reason == Starvation {
				s.Cancel(other)
			}
		}
	}
	r := s.add(unit, reason, assignments)
	s.preempting.Add(r)
	s.due.Add(r)

	for i := range destinations {
		s.addDestination(victims[i], &destinations[i])
	}
	var lastTold, deadline time.Time
	for _, c := range victims {
		if !c.HasNotice() {
			r.ask.ReportChanged()
		}
		r.victims.Add(c)
		s.byVictim[c] = r
		told, preemptAt := c.GiveNotice()
		lastTold, deadline = clock.Later(lastTold, told), clock.Later(deadline, preemptAt)
	}
	if r.at = clock.Later(lastTold, s.clock.Now()); !s.clock.Due(deadline) {
		s.clock.Start(&r.timer, clock.Earlier(deadline, clock.Later(lastTold, s.clock.Now().Add(noticeRecheck))), s.noticeEnded)
		return
	}
	for _, c := range victims {
		c.Preempt(r.message(), reason.AcrossQueues())
		if d := s.destinationOf(c); d != nil && !d.timer.Running() {
			s.clock.Start(&d.timer, s.clock.Now().Add(longestMove), func() { s.dropDestination(d) })
		}
	}
	s.boundWait(r, false)
}

// boundWait cancels a dependent reservation that still cannot be granted a while after its victims have
// stopped. Something else is in its way then, and the next cycle plans for it afresh.
func (s *Set) boundWait(r *Reservation, hadVictims bool) {
	if r.dependent && r.victims.Len() == 0 {
		s.clock.Start(&r.timer, s.clock.Now().Add(afterVictims), func() {
			if hadVictims {
				r.ask.PreemptedInVain()
			}
			s.Cancel(r)
		})
	}
}

// message says why the victims go. It names no application, which may be another tenant's.
func (r *Reservation) message() string {
	return fmt.Sprintf([...]string{
		Guarantee:     "preempted to restore the guarantee of queue %s",
		FairShare:     "preempted to give queue %s its fair share of what is borrowed",
		Priority:      "preempted for an application of higher priority in queue %s",
		UserShare:     "preempted for a user who is below their share of queue %s",
		Consolidation: "moved to another node, to make room for larger work in queue %s",
	}[r.reason], r.app.Leaf().Queue().Name())
}

// VictimGone makes the reservation that waited for a victim due.
func (s *Set) VictimGone(c *workload.Container) {
	s.awaitReplacement(s.destinationOf(c))
	if r := s.byVictim[c]; r != nil {
		delete(s.byVictim, c)
		r.victims.Remove(c)
		s.boundWait(r, true)
		s.due.Add(r)
	}
}

// CancelUnfinishedPreemptions cancels the reservations whose victims have not been deleted yet, and those for which the pods
// that are leaving no longer make enough room. It returns their leaves, so that a preemption cycle plans for them afresh.
func (s *Set) CancelUnfinishedPreemptions() []*quota.QueueUsage {
	var leaves ordered.Set[*quota.QueueUsage]
	for r := range s.preempting.All() {
		for c := range r.victims.All() {
			if !c.Ended() {
				leaves.Add(r.app.Leaf())
				s.Cancel(r)
				break
			}
		}
	}
	for r := range s.preempting.Backward() {
		if r.needsNoMoreVictims() {
			s.due.Add(r)
		} else {
			leaves.Add(r.app.Leaf())
			s.Cancel(r)
		}
	}
	return slices.Collect(leaves.All())
}

func (r *Reservation) needsNoMoreVictims() bool {
	for _, hold := range r.holds {
		if !hold.Size.FitsIn(hold.Node.FreeAfterTermination().Add(hold.Size)) {
			return false
		}
	}
	for _, v := range r.ask.View().WithWhole() {
		for q := r.app.Leaf(); q != nil; q = q.Parent() {
			if !v.OverLimit(q, r.amount.All, r.amount.All).IsZero() {
				return false
			}
		}
	}
	return true
}
