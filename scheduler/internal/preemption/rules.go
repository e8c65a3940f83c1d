package preemption

import (
	"slices"
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/reservation"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// mayEvict reports whether a container has some of what is lacking, and may go in addition to those that are chosen already.
func (s *search) mayEvict(c *workload.Container, lack resource.Vector, chosen []*workload.Container) bool {
	if !c.Preemptible() || c.Ask().Application() == s.unit.Lead.Application() || leafOf(c).Partition() != s.leaf.Partition() {
		return false
	}
	charged, _ := c.Quota()
	useful := charged.Min(lack)
	if useful.IsZero() {
		return false
	}
	// The rules cost more than the times, and matter for a container that is spared only if it would be the first to be preempted.
	until, waiter := s.sparedUntil(c), s.unit.Lead.ID()
	spared, first := !s.cycle.in.Clock.Due(until), s.cycle.spared[waiter]
	if spared && !first.IsZero() && !until.Before(first) {
		return false
	}
	var allowed bool
	switch {
	case s.reason == reservation.Consolidation:
		allowed = s.mayMove(c, chosen)
	case s.reason.AcrossQueues():
		allowed = s.mayEvictFromOtherQueue(c, useful, chosen)
	default:
		allowed = s.mayEvictFromOwnQueue(c, chosen)
	}
	if allowed && spared {
		s.cycle.spared[waiter] = until
	}
	return allowed && !spared
}

// sparedUntil returns when a container may first be preempted for the unit.
func (s *search) sparedUntil(c *workload.Container) time.Time {
	leaf := leafOf(c)
	until := c.Since().Add(leaf.Policy().MinRun)
	if !s.reason.AcrossQueues() || leaf == s.leaf {
		return until
	}
	if !c.SparedUntil().IsZero() && (s.reason == reservation.FairShare || s.unit.Count == 1 && s.leaf.Below(leaf).NearlyServed()) {
		until = clock.Later(until, c.SparedUntil())
	}
	if !s.patientUntil.IsZero() && !c.HasNotice() && !c.EndsWithinNotice() && s.cycle.in.Clock.Due(c.Since().Add(littleLost)) {
		until = clock.Later(until, clock.Earlier(s.patientUntil, s.unit.Lead.StalledSince().Add(s.patienceWith(c))))
	}
	return until
}

// mayTakeFrom reports whether the unit may take anything from another leaf.
func (s *search) mayTakeFrom(leaf *quota.QueueUsage) bool {
	return leaf != s.leaf && s.leaf.Policy().PreemptFor != v1alpha1.PreemptForNever &&
		(s.reason == reservation.FairShare || slices.Contains(s.within, s.leaf.Below(leaf)))
}

func (s *search) mayEvictFromOtherQueue(c *workload.Container, useful resource.Vector, chosen []*workload.Container) bool {
	leaf := leafOf(c)
	if !s.mayTakeFrom(leaf) || !preemptible(leaf) {
		return false
	}
	// A queue counts as within its guarantee whatever its number of pods, so pod slots are taken back only within that number.
	ours, theirs := s.leaf.Below(leaf), leaf.Below(s.leaf)
	if s.unit.Amount.All.Get(resource.Pods) > ours.Guaranteed().Sub(ours.Used()).Sub(ours.Usage().Reserved.All).Get(resource.Pods) {
		useful = useful.With(resource.Pods, 0)
	}
	// Every queue on the victim's side must be borrowing, or it is only using what its siblings lend it.
	for q := leaf; !q.Contains(s.leaf); q = q.Parent() {
		if s.borrowed(q, c, chosen).Min(useful).IsZero() {
			return false
		}
	}
	return s.reason == reservation.Guarantee ||
		wouldHave(ours, s.extraQuota) <= excessWith(theirs, s.leftAfter(c, chosen, theirs.Usage(), func(other *workload.Container) bool { return theirs.Contains(leafOf(other)) }))
}

// leftAfter returns what stays of a usage once a container has gone in addition to the chosen ones. counts says which are part of that usage.
func (s *search) leftAfter(c *workload.Container, chosen []*workload.Container, usage quota.Usage, counts func(*workload.Container) bool) resource.Vector {
	left := usage.Staying()
	for _, other := range slices.Concat(chosen, s.withOthers(c, chosen)) {
		if charged, _ := other.Quota(); counts(other) {
			left = left.Sub(charged)
		}
	}
	return left
}

// borrowed returns what a queue would use beyond its guarantee without the chosen containers, on the nodes that matter for one more.
func (s *search) borrowed(q *quota.QueueUsage, c *workload.Container, chosen []*workload.Container) resource.Vector {
	beyond := func(v *quota.View) resource.Vector {
		over := v.Borrowed(q)
		for _, other := range chosen {
			if charged, taints := other.Quota(); q.Contains(leafOf(other)) && v.Includes(taints) {
				over = over.Sub(charged)
			}
		}
		return over
	}
	v := s.view
	if _, taints := c.Quota(); !v.Includes(taints) {
		v = q.Partition().Whole() // The container is in the way only by a limit that they share.
	}
	over := beyond(v)
	// A victim that tolerates fewer nodes must also be borrowing on those, or it would preempt in turn.
	if own := c.Ask().View(); !v.SubsetOf(own) {
		over = over.Min(beyond(own))
	}
	return over.Positive()
}

func (s *search) mayEvictFromOwnQueue(c *workload.Container, chosen []*workload.Container) bool {
	app, victim := s.unit.Lead.Application(), c.Ask().Application()
	user, sameUser := victim.Account().User(), victim.Account().User() == app.Account().User()
	switch byPriority := s.reason == reservation.Priority; {
	case victim.Leaf() != s.leaf || byPriority && victim.Priority() >= app.Priority():
		return false
	case byPriority && (sameUser || s.leaf.Policy().PreemptWithin == v1alpha1.PreemptPriority):
		return true
	case sameUser:
		return false
	}
	// A user who was pushed below their share would preempt in turn.
	left := s.leftAfter(c, chosen, user.Usage(), func(other *workload.Container) bool { return other.Ask().Application().Account().User() == user })
	return s.cycle.compareWithShare(user, left) >= 0
}

// withinShare reports whether a user would have no more than their share with some quota more.
func (c *Cycle) withinShare(u *quota.UserUsage, more resource.Vector) bool {
	return c.compareWithShare(u, u.Usage().Staying().Add(u.Usage().Reserved.All).Add(more)) <= 0
}

// compareWithShare compares an amount with a user's share of their leaf. That is an equal
// part, by weight, among the users who use or want anything there, and at least minUserShare.
func (c *Cycle) compareWithShare(u *quota.UserUsage, amount resource.Vector) int {
	weights, added := c.weights[u.Leaf()]
	if !added {
		for other := range u.Leaf().Users() {
			if c.in.Pending.HasUser(other) || !other.Used().IsZero() {
				weights += float64(other.Weight().Num)
			}
		}
		c.weights[u.Leaf()] = weights
	}
	share := float64(u.Weight().Num) / max(weights, 1)
	if minimum, set := u.MinShare(); set {
		share = max(share, minimum)
	}
	return u.CompareShare(amount.With(resource.Pods, 0), share)
}

// littleLost is how long a container may have run and still be preempted by a unit that could wait for others to end.
const littleLost = time.Minute

// patienceWith returns how long the unit waits for other work to end, before it preempts a container.
// That is longer by as many times as what would be lost is larger than the unit, up to twelve.
func (s *search) patienceWith(c *workload.Container) time.Duration {
	lost, all := c.SizeInQueue(), s.leaf.Partition().Available()
	if g := c.Ask().Gang(); g != nil && !g.HasSpareMembers() {
		lost = lost.Times(int64(g.Min()))
	}
	times := min(max(lost.DominantShare(all)/max(s.unit.Amount.All.DominantShare(all), 1e-9), 1), 12)
	return time.Duration(times * float64(s.leaf.Policy().ReclaimAfter))
}
