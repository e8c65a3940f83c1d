package preemption

import (
	"slices"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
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
	switch {
	case useful.IsZero():
		return false
	case s.reason == reservation.Guarantee:
		return s.mayEvictFromOtherQueue(c, useful, chosen)
	}
	return s.mayEvictFromOwnQueue(c, chosen)
}

func (s *search) mayEvictFromOtherQueue(c *workload.Container, useful resource.Vector, chosen []*workload.Container) bool {
	leaf := leafOf(c)
	if leaf == s.leaf || !preemptible(leaf) || !s.scope.Contains(leaf) {
		return false
	}
	// A queue counts as within its guarantee whatever its number of pods, so pod slots are taken back only within that number.
	if s.unit.Amount.All.Get(resource.Pods) > s.leaf.Guaranteed().Sub(s.leaf.Used()).Sub(s.leaf.Usage().Reserved.All).Get(resource.Pods) {
		useful = useful.With(resource.Pods, 0)
	}
	// Every queue on the victim's side must be borrowing, or it is only using what its siblings lend it.
	for q := leaf; !q.Contains(s.leaf); q = q.Parent() {
		if s.borrowed(q, c, chosen).Min(useful).IsZero() {
			return false
		}
	}
	return true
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
	left := user.Usage().Staying()
	for _, other := range slices.Concat(chosen, s.withOthers(c, chosen)) {
		if charged, _ := other.Quota(); other.Ask().Application().Account().User() == user {
			left = left.Sub(charged)
		}
	}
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
