package invariants

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/types"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"
)

// volumeClaim is the latest version of a PersistentVolumeClaim, and when it was first seen to be bound.
type volumeClaim struct {
	*corev1.PersistentVolumeClaim
	bound      time.Time
	wasUnbound bool
}

func (e NodeStored) apply(c *Checker) {
	n := entry(c.nodes, e.Node.Name)
	if n.Node = e.Node; e.Gone {
		n.gone = c.now
	}
}

func (e VolumeStored) apply(c *Checker) { c.volumes[e.Volume.Name] = e.Volume }

func (e VolumeClaimStored) apply(c *Checker) {
	claim := entry(c.volumeClaims, keyOf(e.Claim))
	if claim.PersistentVolumeClaim == nil || claim.Spec.VolumeName != e.Claim.Spec.VolumeName {
		claim.bound = c.now
	}
	claim.PersistentVolumeClaim, claim.wasUnbound = e.Claim, claim.wasUnbound || e.Claim.Spec.VolumeName == ""
}

func (e ResourceClaimStored) apply(c *Checker) {
	if c.resourceClaims[keyOf(e.Claim)] = e.Claim; e.Gone {
		delete(c.resourceClaims, keyOf(e.Claim))
	}
}

func selects(selector *corev1.NodeSelector, n *corev1.Node) bool {
	if selector == nil {
		return true
	}
	matches, err := corev1helpers.MatchNodeSelectorTerms(n, selector)
	return matches && err == nil
}

// reaches reports whether a node can reach a claim's volume. Any can while it has none.
func (c *Checker) reaches(n *corev1.Node, claim *volumeClaim) bool {
	pv := c.volumes[claim.Spec.VolumeName]
	return pv == nil || pv.Spec.NodeAffinity == nil || selects(pv.Spec.NodeAffinity.Required, n)
}

// obstacle says why Bobbin must know that a pod could not run on a node, even if that were empty. It returns "" if the pod could.
func (c *Checker) obstacle(namespace string, spec *corev1.PodSpec, n *corev1.Node) string {
	for _, v := range spec.Volumes {
		if v.PersistentVolumeClaim == nil {
			continue
		}
		switch claim := c.volumeClaims[types.NamespacedName{Namespace: namespace, Name: v.PersistentVolumeClaim.ClaimName}]; {
		case claim == nil:
			return fmt.Sprintf("claim %s does not exist", v.PersistentVolumeClaim.ClaimName)
		// A claim that was bound from the start was never seen otherwise. A stale watch may yet show any other as unbound.
		case !c.reaches(n, claim) && (!claim.wasUnbound || c.now.Sub(claim.bound) > c.config.Staleness):
			return fmt.Sprintf("%s cannot reach the volume of claim %s", n.Name, claim.Name)
		}
	}
	for _, wanted := range spec.ResourceClaims {
		if name := wanted.ResourceClaimName; name != nil && c.resourceClaims[types.NamespacedName{Namespace: namespace, Name: *name}] == nil {
			return fmt.Sprintf("resource claim %s does not exist", *name)
		}
	}
	return ""
}

// checkVolumes wants each claim of a pod that has a node to be bound to a volume which the node can reach.
func (c *Checker) checkVolumes(p *pod, n *corev1.Node) {
	for _, v := range p.Spec.Volumes {
		var name string
		switch {
		case v.PersistentVolumeClaim != nil:
			name = v.PersistentVolumeClaim.ClaimName
		case v.Ephemeral != nil:
			name = p.Name + "-" + v.Name
		default:
			continue
		}
		switch claim := c.volumeClaims[types.NamespacedName{Namespace: p.Namespace, Name: name}]; {
		case claim == nil || claim.Spec.VolumeName == "":
			c.failUnless(c.excuseIfLate(p), ChargedPodsCanRun, "%s went to %s, and its claim %s is not bound", p.Name, n.Name, name)
		case !c.reaches(n, claim):
			c.failUnless(c.excuseIfLate(p), ChargedPodsCanRun, "%s went to %s, which cannot reach the volume of claim %s", p.Name, n.Name, name)
		}
	}
}

// checkDevices wants each ResourceClaim of a pod that has a node to be reserved for it, with devices of that node which no other claim has.
func (c *Checker) checkDevices(p *pod, n *corev1.Node) {
	for _, wanted := range p.Spec.ResourceClaims {
		name := wanted.ResourceClaimName
		for _, made := range p.Status.ResourceClaimStatuses {
			if made.Name == wanted.Name {
				name = made.ResourceClaimName
			}
		}
		var claim *resourcev1.ResourceClaim
		if name != nil {
			claim = c.resourceClaims[types.NamespacedName{Namespace: p.Namespace, Name: *name}]
		}
		isPod := func(user resourcev1.ResourceClaimConsumerReference) bool { return user.UID == p.UID }
		switch {
		case claim == nil || claim.Status.Allocation == nil || !slices.ContainsFunc(claim.Status.ReservedFor, isPod):
			c.failUnless(c.excuseIfLate(p), ChargedPodsCanRun, "%s went to %s, and its resource claim %s is not reserved for it", p.Name, n.Name, wanted.Name)
		case !selects(claim.Status.Allocation.NodeSelector, n):
			c.failUnless(c.excuseIfLate(p), ChargedPodsCanRun, "%s went to %s, and the devices of resource claim %s are elsewhere", p.Name, n.Name, claim.Name)
		default:
			c.checkDevicesAreFree(p, claim)
		}
	}
}

func (c *Checker) checkDevicesAreFree(p *pod, claim *resourcev1.ResourceClaim) {
	for _, other := range c.resourceClaims {
		if other == claim || other.Status.Allocation == nil || !sharesDevice(claim.Status.Allocation, other.Status.Allocation) {
			continue
		}
		excuse := noExcuse
		if c.late.HasAny(claim.UID, other.UID) {
			excuse = lateWrite
		}
		c.failUnless(excuse, ChargedPodsCanRun, "%s got a device through resource claim %s that another claim has too", p.Name, claim.Name)
	}
}

func sharesDevice(a, b *resourcev1.AllocationResult) bool {
	return slices.ContainsFunc(a.Devices.Results, func(x resourcev1.DeviceRequestAllocationResult) bool {
		return slices.ContainsFunc(b.Devices.Results, func(y resourcev1.DeviceRequestAllocationResult) bool {
			return x.Driver == y.Driver && x.Pool == y.Pool && x.Device == y.Device
		})
	})
}
