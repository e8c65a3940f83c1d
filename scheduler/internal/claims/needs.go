package claims

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/device"
	"github.com/bobbin-dev/bobbin/scheduler/internal/volume"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Needs is what a pod's claims ask of a node. A nil value asks for nothing.
type Needs struct {
	tracker *Tracker
	pod     *node.Claims
	volumes *volume.Needs
	devices *device.Needs
	watch   watch
}

// Needs returns what the claims of a pod or a template, which may be nil, ask of a node. It calls
// outdated once when that may have changed, unless Release comes first. It returns nil if there is no claim.
func (t *Tracker) Needs(pod *node.Footprint, outdated func()) *Needs {
	if pod == nil || pod.Claims == nil {
		return nil
	}
	n := &Needs{t, pod.Claims, t.volumes.Needs(pod.Namespace, pod.Claims), t.devices.Needs(pod.Namespace, pod.Claims), watch{changed: outdated}}
	t.watch(&n.watch, slices.Concat(n.volumes.DependsOn, n.devices.DependsOn))
	return n
}

// Release stops watching the claims.
func (n *Needs) Release() {
	if n != nil {
		n.tracker.stop(&n.watch)
	}
}

// Problem says why the pod cannot be placed yet, or is empty.
func (n *Needs) Problem() string {
	if n == nil {
		return ""
	}
	return cmp.Or(n.volumes.Problem, n.devices.Problem)
}

// NeedsPod reports whether a template's pod must exist, and have its claims bound, before a node can be chosen for it.
func (n *Needs) NeedsPod() bool { return n != nil && n.volumes.NeedsPod }

// ConfinedByEphemeralVolume reports whether a pod has an ephemeral volume that only some nodes can reach.
func (n *Needs) ConfinedByEphemeralVolume() bool { return n != nil && n.volumes.ConfinedByEphemeral }

// Constrain adds the claims to a pod's constraints. Unless now is set it adds only where they can be reached, as suits a pod that starts later.
func (n *Needs) Constrain(c *node.Constraints, now bool) *node.Constraints {
	if n == nil || n.Problem() != "" {
		return c
	}
	c = c.WithClaims(slices.Concat(n.volumes.Reach, n.devices.Reach), nil, "")
	if now && n.volumes.Key != "" {
		c = c.WithClaims(nil, n.volumes, n.volumes.Key)
	}
	if now && n.devices.Key != "" {
		c = c.WithClaims(nil, n.devices, n.devices.Key)
	}
	return c
}

// Devices returns the devices that the pod adds to its node and its queue, and names a class whose devices cannot be counted.
func (n *Needs) Devices() (amount device.Amount, uncountedClass string) {
	if n == nil {
		return amount, ""
	}
	return n.devices.Amount, n.devices.UncountedClass
}

// SharedQuota returns how much less so many pods are charged than as many times one, because they share claims with
// each other or with the pods that are seen already. It adds their claims to those. seen may be nil.
func (n *Needs) SharedQuota(pods int32, seen sets.Set[string]) (quota resource.Vector) {
	if n == nil {
		return quota
	}
	for name, amount := range n.devices.Shared {
		if quota = quota.Add(amount.Quota.Times(int64(pods - 1))); seen.Has(name) {
			quota = quota.Add(amount.Quota)
		} else if seen != nil {
			seen.Insert(name)
		}
	}
	return quota
}

// OneNode names a claim that has no node yet, and that will tie all its pods to one. It is empty if there is none.
func (n *Needs) OneNode() string {
	if n == nil {
		return ""
	}
	for name, amount := range n.devices.Shared {
		if !amount.OnNode.IsZero() {
			return "device " + name
		}
	}
	return n.volumes.OneNode()
}

// SharesNewVolume reports whether pods on many nodes may share a claim whose volume has yet to be chosen.
func (n *Needs) SharesNewVolume() bool { return n != nil && n.volumes.SharesNewVolume() }

// AllocatedSince returns the devices of shared claims that a transaction has allocated for another pod. This one needs no room for them.
func (n *Needs) AllocatedSince() resource.Vector {
	if n == nil {
		return resource.Vector{}
	}
	return n.devices.AllocatedSince()
}

// Unprepared reports whether anything must be written before the pod can be bound to a node.
func (n *Needs) Unprepared(on *capacity.Node) bool {
	return n != nil && on.Present() && (n.volumes.Unbound() || n.devices.Any(on.Info()) || n.pod.UID == "" && n.pod.PerPod())
}

// Prepared reports whether the pod has only claims that are bound already.
func (n *Needs) Prepared() bool {
	return n == nil || !n.volumes.Unbound() && n.devices.Key == "" && len(n.pod.Devices) == 0
}

// Try takes the pod's volumes and devices on a node until the transaction is rolled back.
func (n *Needs) Try(tx *capacity.Txn, on *capacity.Node) {
	if n.Unprepared(on) {
		volumes, _ := n.volumes.Assume(on.Info())
		tx.OnRollback(volumes.Forget)
		n.devices.Try(tx, on.Info())
	}
}
