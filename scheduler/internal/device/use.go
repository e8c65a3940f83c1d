package device

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// Use is the claims of one container, from its grant until it has stopped.
type Use struct {
	store  *Store
	pod    *node.Claims
	claims []*claim
	// changed is called when Amount may differ.
	changed func()

	// extended is what the pod's status must say of its claim for extended resources, or nil.
	extended            *corev1.PodExtendedResourceClaimStatus
	advancing, reported bool
	refusal             string
}

// UseOf returns the use of the claims that a pod names, which it has been allocated or soon will be. It is nil if there are none.
func (s *Store) UseOf(namespace string, pod *node.Claims, changed func()) *Use {
	if len(pod.Devices) == 0 && pod.ExtendedClaim == "" {
		return nil
	}
	u := &Use{store: s, pod: pod, changed: changed}
	for _, named := range append(slices.Clip(pod.Devices), node.DeviceClaim{Name: pod.ExtendedClaim}) {
		if named.Name != "" {
			u.join(s.claim(types.NamespacedName{Namespace: namespace, Name: named.Name}))
		}
	}
	return u
}

// Assume allocates the pod's claims on a node, and reports false if that cannot satisfy them.
func (n *Needs) Assume(on *node.Node, changed func()) (*Use, bool) {
	s, u := n.store, &Use{store: n.store, pod: n.pod, changed: changed}
	a, misfit := n.allocate(on)
	if !misfit.OK() {
		return u, false
	}
	for i, object := range a.wanted {
		c := s.claim(types.NamespacedName{Namespace: n.namespace, Name: object.Name})
		if c.draft, c.assumed = object, cmp.Or(c.assumed, &a.results[i]); slices.ContainsFunc(c.assumed.Devices.Results, hasBindingConditions) {
			c.assumed.AllocationTimestamp = new(metav1.NewTime(s.clock.Now()))
		}
		u.join(c)
	}
	for _, c := range n.claims {
		u.join(c)
	}
	if i := slices.IndexFunc(u.claims, func(c *claim) bool { return isExtended(c.spec()) }); i >= 0 {
		_, mappings := s.extendedClaim(n.namespace, n.pod, on)
		u.extended = &corev1.PodExtendedResourceClaimStatus{ResourceClaimName: u.claims[i].name.Name, RequestMappings: mappings}
	}
	return u, true
}

func hasBindingConditions(result resourcev1.DeviceRequestAllocationResult) bool {
	return len(result.BindingConditions) > 0
}

func (u *Use) join(c *claim) {
	if !c.users.Has(u) {
		u.claims = append(u.claims, c)
		c.users.Add(u)
		c.sync()
	}
}

// Release ends the use.
func (u *Use) Release() {
	for _, c := range u.claims {
		if c.users.Remove(u); c.allocation() != nil {
			kept := sets.New(u.pod.UID)
			for _, r := range c.spec().Status.ReservedFor {
				if c.former.Has(r.UID) {
					kept.Insert(r.UID)
				}
			}
			c.former, c.abandoned = kept, u.advancing
		}
		c.sync()
	}
}

// Amount returns the devices of the claims that this container was the first to use.
func (u *Use) Amount() (amount Amount) {
	for _, c := range u.claims {
		if c.payer == u {
			amount = amount.Add(c.amount())
		}
	}
	return amount
}

// Sharers returns the other pods that use a claim which this container is charged for. Its devices come free only if they all go.
func (u *Use) Sharers() (pods []types.UID) {
	for _, c := range u.claims {
		for other := range c.users.All() {
			if other != u && c.payer == u {
				pods = append(pods, other.pod.UID)
			}
		}
	}
	return pods
}

// AssumeGone frees the claims that no other container uses, until the transaction is rolled back.
func (u *Use) AssumeGone(tx *capacity.Txn) {
	for _, c := range u.claims {
		tx.OnRollback(func() { c.assumedGone-- })
		if c.assumedGone++; c.assumedGone == c.users.Len() {
			c.assumeFreed(tx)
		}
	}
}

// DependsOn returns the claims whose changes may let Advance go on.
func (u *Use) DependsOn() (keys []facts.ObjectKey) {
	for _, c := range u.claims {
		keys = append(keys, keyOf(claimKind, c.name))
	}
	return keys
}

// Advance asks for the writes that are due. It says what the claims still wait for, or why one has failed.
func (u *Use) Advance(pod *facts.Pod) (waiting, failure string) {
	u.advancing, failure = true, u.refusal
	for _, c := range u.claims {
		if !c.reservedFor(pod.UID) {
			waiting, failure = fmt.Sprintf("resource claim %s to be allocated", c.name.Name), cmp.Or(failure, c.advance())
		} else if ready, failed := c.bindingConditions(); !ready {
			waiting, failure = fmt.Sprintf("the devices of resource claim %s to be ready", c.name.Name), cmp.Or(failure, failed)
		}
	}
	if u.extended != nil && pod.Footprint.Claims.ExtendedClaim != u.extended.ResourceClaimName {
		waiting = cmp.Or(waiting, "its status to name its resource claim")
		u.report(pod.PodRef)
	}
	return waiting, failure
}

// report has the claim for extended resources named in the pod's status, once.
func (u *Use) report(pod facts.PodRef) {
	if u.reported {
		return
	}
	u.reported = true
	before := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name}}
	after := before.DeepCopy()
	after.UID, after.Status.ExtendedResourceClaimStatus = pod.UID, u.extended
	u.store.listener.Write(plans.Write{Before: before, After: after, Status: true}, func(result facts.WriteResult) {
		u.refusal = result.Refusal
		u.changed()
	})
}
