package workload

import (
	"iter"

	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/sizing"
)

// restartable reports whether the ask's containers may be moved, and each can be by itself.
func (a *Ask) restartable() bool {
	return a.fact.Shape.Restartable() && !a.fact.Shape.Delegated() && (a.fact.Replace || a.fact.Adopted) && !a.isControl() && a.gang == nil && a.fact.Topology == nil
}

// Restartable reports whether the container may be ended so that it starts again on another node.
func (c *Container) Restartable() bool { return c.charged.flags.has(isRestartable) && c.ask.Open() }

// Restartable yields the containers that may be restartable, the newest first.
func (s *Store) Restartable() iter.Seq[*Container] { return s.restartable.Backward() }

// AnyRestartable reports whether Restartable would yield any.
func (s *Store) AnyRestartable() bool { return s.restartable.Len() > 0 }

// Replacement sizes the container that would take the place of a restartable one. The result is valid until its claims change.
func (c *Container) Replacement() *sizing.Sizing {
	a := c.ask
	fact, shape := a.fact, *a.fact.Shape
	fact.Shape, shape.Constraints = &shape, shape.Replacement
	z := a.store.sizer.Of(&fact, a.app.sizingRules(), a.surplus, func() {})
	z.Release()
	return &z
}

// ReplacementAllowed reports whether the limits of its user and its queues would let another container take this one's place.
func (c *Container) ReplacementAllowed() bool {
	amount := quota.Amount{All: c.charged.quota}
	request := quota.Request{Account: &c.ask.app.account, Amount: amount, Own: amount, Constraints: c.ask.fact.Shape.Replacement, HasReservation: true}
	violation := request.CheckResources()
	return !violation.Blocks()
}
