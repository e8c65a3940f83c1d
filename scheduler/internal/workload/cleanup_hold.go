package workload

import (
	"cmp"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// cleanupHold keeps a master's resources for its application's clean-up. Its charge is whatever the container
// that uses those resources leaves of them, so the node and the queue see one size from the master's grant on.
type cleanupHold struct {
	master   *Ask
	charge   capacity.Charge // It has no node while the master's pod is unbound.
	app      *Application    // Whose quota is charged.
	taints   node.TaintKey
	occupant *Container // The master or the clean-up, while one is live there.

	lastNode string          // Where the master last was.
	lastSize resource.Vector // What the master last took.
	lost     bool
}

// cleanupHold returns the application's hold that is on a node, or nil.
func (app *Application) cleanupHold() *cleanupHold {
	for a := range app.controlAsks.Backward() {
		if a.hold.charge.Node != nil {
			return a.hold
		}
	}
	return nil
}

func (app *Application) syncCleanupHolds() {
	for a := range app.controlAsks.All() {
		a.hold.sync()
	}
}

// HasCleanupHold reports whether the ask is for a clean-up that resources are held for. Such an ask waits for no limit.
func (a *Ask) HasCleanupHold() bool {
	return a.fact.Role == v1alpha1.RoleCleanup && a.app.cleanupHold() != nil
}

// heldForCleanup returns what is held for the ask if it is for a clean-up, beyond what its container has taken.
func (a *Ask) heldForCleanup() (held resource.Vector) {
	if a.HasCleanupHold() {
		held = a.app.cleanupHold().charge.Size
	}
	return held
}

// LostCleanupHold reports whether the ask is for a master whose hold has been given up.
func (a *Ask) LostCleanupHold() bool { return a.hold != nil && a.hold.lost }

// CleanupRequest returns what a master's node must offer its clean-up, or false if none is held for.
func (a *Ask) CleanupRequest() (node.Request, bool) {
	shape := a.fact.CleanupShape()
	if shape == nil {
		return node.Request{}, false
	}
	return node.Request{Partition: a.app.partition, Size: a.sizing.CleanupSize, Constraints: a.sizing.CleanupConstraints(shape)}, true
}

func (h *cleanupHold) usage() quota.Usage {
	return quota.Usage{Used: h.charge.Size, Masters: h.charge.Size}
}

// sync brings the charge of a hold, which may be nil, up to date.
func (h *cleanupHold) sync() {
	if h == nil {
		return
	}
	a, s := h.master, h.master.store
	wanted := a.fact.CleanupHold != nil && a.existence == known && a.app.existence != removed && !a.app.fact.Finished
	// The extender may give the node away before the ask is next synced. Resizing can sync the hold too, so it comes first.
	if wanted && !h.lost && !a.sized {
		a.resize()
	}
	was := *h
	h.charge, h.app, h.occupant = capacity.Charge{Kind: capacity.HoldForCleanup}, nil, nil
	if wanted && !h.lost {
		h.locate()
	}
	h.taints = h.charge.Node.Taints()
	if h.taints == was.taints && h.app == was.app && h.occupant == was.occupant && h.charge.Node == was.charge.Node && h.charge.Size.Equal(was.charge.Size) {
		return
	}
	s.cluster.Replace(&was.charge, &h.charge)
	s.cleanupHolds.Remove(was.charge.Node, h)
	if h.charge.Node != nil {
		s.cleanupHolds.Add(h.charge.Node, h)
	}
	h.app.charge(h.taints, h.usage())
	was.app.charge(was.taints, quota.Usage{}.Sub(was.usage()))
	a.report(h.charge.Node != was.charge.Node)
	for other := range a.app.controlAsks.All() {
		other.markDirty()
	}
}

// locate works out the hold's node, occupant and size.
func (h *cleanupHold) locate() {
	a := h.master
	var occupant *Container
	for c := range a.containers.of(0) {
		if c.Granted() && c.Live() && (occupant == nil || !c.Ended()) {
			occupant = c
		}
	}
	switch last := a.latest; {
	case occupant != nil:
		h.lastNode, h.lastSize = occupant.Node().Name(), occupant.Size()
	case a.Open() && a.fact.Count > 0 && !a.indexes.Finished(0):
		// The master never ran and will be granted again, wherever there is room.
		h.lastNode = ""
		return
	case h.lastNode == "" && last != nil && last.Ran():
		h.lastNode, h.lastSize = last.Node().Name(), last.Size()
	}
	name := h.lastNode
	if occupant == nil {
		if name = cmp.Or(name, a.fact.CleanupHold.Node); name == "" {
			return
		}
		if occupant, h.lost = h.cleanupOn(name); h.lost {
			return
		}
	}
	if name != "" {
		n := a.store.cluster.Ensure(name)
		if h.lost = n.Lost(); h.lost {
			return
		}
		h.charge.Node = n
	}
	h.app, h.occupant, h.charge.Size = a.app, occupant, a.sizing.CleanupSize.Max(h.lastSize).Max(a.sizing.Size)
	if occupant != nil {
		h.charge.Size = h.charge.Size.Sub(occupant.Size()).Positive()
	}
}

// cleanupOn returns the application's clean-up container on a node, or nil, and whether one has had to go elsewhere.
func (h *cleanupHold) cleanupOn(name string) (here *Container, elsewhere bool) {
	for a := range h.master.app.controlAsks.All() {
		for c := a.containers[0]; c != nil && a.fact.Role == v1alpha1.RoleCleanup; c = c.older {
			if c.Granted() && c.Node().Name() != name {
				elsewhere = true
			} else if c.Granted() && c.Live() {
				here = c
			}
		}
	}
	return here, elsewhere
}

// DropUnusableCleanupHold gives up the hold of a clean-up that cannot use it, because its claims are not
// ready, or its node is out of service, has been filled by another scheduler, or keeps refusing its pod.
func (a *Ask) DropUnusableCleanupHold() {
	if a.HasCleanupHold() && (a.sizing.Claims.Problem() != "" || a.MasterNode() == nil) {
		hold := a.app.cleanupHold()
		hold.lost = true
		hold.sync()
	}
}

// MasterNode returns the master's node if the ask is for a clean-up that can start there now, and otherwise nil.
// One refusal by that node may only mean that the kubelet still counted the master, so it takes two to give the node up.
// So it does for failures to prepare its claims there.
func (a *Ask) MasterNode() *capacity.Node {
	if a.fact.Role != v1alpha1.RoleCleanup || a.setbacks.unprepared > 1 {
		return nil
	}
	request := a.SizingOf(0).Request
	if hold := a.app.cleanupHold(); hold != nil {
		if n := hold.charge.Node; n.Present() && !a.indexes.RefusedTwiceBy(n.Name()) && n.Check(request, n.FreeIgnoringHolds().Add(hold.charge.Size)).OK() {
			return n
		}
		return nil
	}
	for master := range a.app.controlAsks.Backward() {
		if stored := master.fact.CleanupHold; stored != nil {
			if n := a.store.cluster.Node(cmp.Or(master.hold.lastNode, stored.Node)); n.Fits(request) && !n.Paused() && !a.indexes.RefusedTwiceBy(n.Name()) {
				return n
			}
		}
	}
	return nil
}
