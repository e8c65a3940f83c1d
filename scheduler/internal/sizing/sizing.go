// Package sizing works out what one container of an ask takes, once its queue has rounded it.
package sizing

import (
	"fmt"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/claims"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Sizing is what one container of an ask takes.
type Sizing struct {
	TooLarge    error
	Size        resource.Vector // After rounding, and with the surplus.
	Padding     resource.Vector // What rounding adds.
	CleanupSize resource.Vector

	// Request is what a node must offer and Quota what queues are charged. Both cover the hold for a clean-up.
	Request node.Request
	Quota   resource.Vector
	// Signature is equal for asks that the same nodes and limits take.
	Signature string

	// Claims is nil for a pod without any.
	Claims, cleanupClaims *claims.Needs
}

// Release stops watching the claims.
func (z *Sizing) Release() {
	z.Claims.Release()
	z.cleanupClaims.Release()
}

// CleanupConstraints returns what a clean-up asks of its master's node.
func (z *Sizing) CleanupConstraints(cleanup *facts.Shape) *node.Constraints {
	return z.cleanupClaims.Constrain(cleanup.Constraints, false)
}

// Rules is what an application's queue does to sizes.
type Rules struct {
	Partition string
	Rounding  resource.Rounding
	Maximum   resource.Limit
}

// Sizer sizes asks.
type Sizer struct {
	Claims *claims.Tracker

	// The pods of one template come in a row, so the last request's signature is kept.
	last      node.Request
	signature string
}

// Of sizes an ask. surplus is what admission has been seen to add to its pods, beyond their shape.
// outdated is called once if the ask's claims change. If it is nil, they are left out.
func (s *Sizer) Of(ask *facts.Ask, rules Rules, surplus resource.Vector, outdated func()) Sizing {
	needsOf := func(shape *facts.Shape) *claims.Needs {
		if outdated == nil {
			return nil
		}
		return s.Claims.Needs(shape.Constraints.Footprint(), outdated)
	}
	z, shape, cleanup := Sizing{Request: node.Request{Partition: rules.Partition}}, ask.Shape, ask.CleanupShape()
	if cleanup != nil {
		z.CleanupSize, _ = resource.Normalize(cleanup.Size, rules.Rounding, rules.Maximum) // A clean-up that is too large is refused when it is asked for.
		z.cleanupClaims = needsOf(cleanup)
	}
	if shape == nil {
		return z
	}
	if ask.Adopted {
		rules.Rounding = resource.Rounding{}
	}
	z.Size, z.TooLarge = resource.Normalize(shape.Size, rules.Rounding, rules.Maximum)
	z.Padding = z.Size.Sub(shape.Size)
	z.Size = z.Size.Add(surplus).Positive()
	z.Claims = needsOf(shape)
	devices, uncountedClass := z.Claims.Devices()
	z.Request.Size, z.Request.Constraints = z.Size.Max(z.CleanupSize).Add(devices.OnNode), z.Claims.Constrain(shape.Constraints, true)
	if cleanup != nil {
		z.Request.Constraints = z.Request.Constraints.And(z.CleanupConstraints(cleanup))
	}
	z.Quota, z.Signature = z.Size.Max(z.CleanupSize).Add(devices.Quota), s.Signature(z.Request)
	if !devices.Quota.IsZero() && z.TooLarge == nil {
		_, z.TooLarge = resource.Normalize(z.Size.Add(devices.Quota).Extended(), resource.Rounding{}, rules.Maximum)
	}
	if shape.Delegated() || !devices.Quota.IsZero() || uncountedClass != "" {
		z.Signature += fmt.Sprintf(" %t %s %q", shape.Delegated(), devices.Quota, uncountedClass)
	}
	if ask.Topology != nil {
		rule := *ask.Topology
		rule.Group = ""
		z.Signature += fmt.Sprint(" ", rule)
	}
	return z
}

// Signature returns a text that is equal for requests that the same nodes of a partition take.
func (s *Sizer) Signature(request node.Request) string {
	if s.signature == "" || !s.last.Size.Equal(request.Size) || s.last.Constraints.Key() != request.Constraints.Key() {
		s.last, s.signature = request, request.Size.String()+" "+request.Constraints.Key()
	}
	return s.signature
}
