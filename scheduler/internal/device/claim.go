package device

import (
	"cmp"
	"fmt"
	"slices"

	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/dynamic-resource-allocation/structured"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// claim is one ResourceClaim. It exists while it is stored, a container uses it, or a write to it is under way.
type claim struct {
	store *Store
	name  types.NamespacedName // Without a name for a template's.
	// object is nil until it is stored, and draft then says what it asks for.
	object, draft *resourcev1.ResourceClaim
	// assumed is an allocation that Bobbin has chosen, and that is not stored yet. counted is the one whose devices are taken.
	assumed, counted *resourcev1.AllocationResult

	users ordered.Set[*Use]
	// payer is the one user that is charged for the devices.
	payer *Use
	// former holds the pods that have stopped using it, and that it may still be reserved for.
	former sets.Set[types.UID]
	// assumedGone counts the users that a transaction has taken away.
	assumedGone int
	charge      capacity.Charge

	// writing says that a write for the stored version may have landed, or may yet, and the others what it does.
	writing, allocating, deallocating bool
	refusal                           string
	unused                            clock.Timer
	// abandoned says that its last user gave up while Bobbin prepared it. Left allocated, it would tie that pod to the node that failed.
	abandoned bool
}

func (s *Store) claim(name types.NamespacedName) *claim {
	c := cmp.Or(s.claims[name], &claim{store: s, name: name})
	if name.Name != "" {
		s.claims[name] = c
	}
	return c
}

func (c *claim) observe(object *resourcev1.ResourceClaim, exists bool) {
	if owner := metav1.GetControllerOfNoCopy(object); owner != nil && isExtended(object) {
		c.store.extended.Include(owner.UID, c, exists)
	}
	if !exists || c.object == nil || c.object.ResourceVersion != object.ResourceVersion {
		c.writing, c.allocating, c.deallocating = false, false, false
	}
	if c.object = object; !exists {
		c.object = nil
	}
	c.sync()
}

// spec returns the claim as it is stored or will be, or nil if that is not known.
func (c *claim) spec() *resourcev1.ResourceClaim { return cmp.Or(c.object, c.draft) }

func (c *claim) stored() *resourcev1.AllocationResult {
	if c.object == nil {
		return nil
	}
	return c.object.Status.Allocation
}

func (c *claim) allocation() *resourcev1.AllocationResult { return cmp.Or(c.stored(), c.assumed) }

func (c *claim) amount() (amount Amount) {
	if c.spec() != nil {
		amount, _ = c.store.amountOf(c.spec(), c.allocation())
	}
	return amount
}

// reservedOnlyFor reports whether every pod that a stored claim is reserved for passes a test.
func (c *claim) reservedOnlyFor(test func(types.UID) bool) bool {
	return !slices.ContainsFunc(c.object.Status.ReservedFor, func(r resourcev1.ResourceClaimConsumerReference) bool { return !test(r.UID) })
}

// sync brings all that follows from the claim up to date.
func (c *claim) sync() {
	s, was, wasCounted := c.store, c.charge, c.counted
	// Devices stay taken while a write that allocates them may land, or two claims could get them.
	if c.stored() != nil || c.users.Len() == 0 && !c.allocating {
		c.assumed = nil
	}
	c.count(c.allocation())

	unused := c.users.Len() == 0 && c.allocation() != nil
	leaving := unused && len(c.former) > 0 && (c.object == nil || c.reservedOnlyFor(c.former.Has))
	if c.charge = (capacity.Charge{}); unused && nodeOf(c.allocation()) != "" {
		c.charge = capacity.Charge{Node: s.cluster.Ensure(nodeOf(c.allocation())), Kind: capacity.Foreign, Size: c.amount().OnNode, Leaving: leaving}
		if leaving {
			c.charge.Kind = capacity.Worker
		}
	}
	s.cluster.Replace(&was, &c.charge)
	if s.leaving.Remove(was.Node.Name(), c); leaving {
		s.leaving.Add(c.charge.Node.Name(), c)
	}
	if wasCounted != nil && c.counted == nil {
		c.former = nil
		s.cluster.Wake(nodeOf(wasCounted))
		s.listener.SupplyChanged()
	}

	switch c.abandoned = c.abandoned && unused; {
	case !unused:
		s.clock.Stop(&c.unused)
	case c.abandoned:
		s.clock.Start(&c.unused, s.clock.Now(), c.deallocateIfUnused)
	case !c.unused.Running():
		s.clock.Start(&c.unused, clock.Later(s.clock.Now().Add(s.options.ConfirmAfter), s.options.KeepAllUntil), c.deallocateIfUnused)
	}
	if c.users.Has(c.payer) {
		c.payer.changed()
	}
	if c.payer = c.firstUser(); c.payer != nil {
		c.payer.changed()
	} else if c.refusal = ""; c.object == nil && !c.writing {
		delete(s.claims, c.name)
	}
	if c.name.Name != "" {
		s.listener.ObjectChanged(keyOf(claimKind, c.name))
	}
}

// firstUser returns the user that the claim was first reserved for, so that the same one pays after a restart, or else the oldest.
func (c *claim) firstUser() *Use {
	if c.object != nil {
		for _, consumer := range c.object.Status.ReservedFor {
			for u := range c.users.All() {
				if u.pod.UID == consumer.UID {
					return u
				}
			}
		}
	}
	return c.users.Oldest()
}

// nodeOf returns the one node that has an allocation's devices, or "".
func nodeOf(allocation *resourcev1.AllocationResult) string {
	if covers := node.CoversOfNodes(allocation.NodeSelector); len(covers) == 1 && len(covers[0]) == 1 && covers[0][0].Key == node.ByName {
		return covers[0][0].Value
	}
	return ""
}

// count makes the devices of an allocation, which may be nil, the ones that the claim has.
func (c *claim) count(allocation *resourcev1.AllocationResult) {
	if allocation != c.counted {
		c.store.countDevices(c.counted, -1)
		c.store.countDevices(allocation, 1)
		c.counted = allocation
	}
}

func (s *Store) countDevices(allocation *resourcev1.AllocationResult, delta int) {
	for _, result := range ptr.Deref(allocation, resourcev1.AllocationResult{}).Devices.Results {
		id := structured.MakeDeviceID(result.Driver, result.Pool, result.Device)
		switch share, consumed := structured.MakeSharedDeviceID(id, result.ShareID), result.ConsumedCapacity; {
		case ptr.Deref(result.AdminAccess, false):
		case result.ShareID == nil:
			put(s.holders, id, s.holders[id]+delta, s.holders[id]+delta > 0)
			put(s.allocated.AllocatedDevices, id, sets.Empty{}, s.holders[id] > 0)
		case delta > 0:
			s.allocated.AllocatedSharedDeviceIDs.Insert(share)
			s.allocated.AggregatedCapacity.Insert(structured.NewDeviceConsumedCapacity(id, consumed))
		default:
			s.allocated.AllocatedSharedDeviceIDs.Delete(share)
			s.allocated.AggregatedCapacity.Remove(structured.NewDeviceConsumedCapacity(id, consumed))
		}
	}
}

func (c *claim) assumeFreed(tx *capacity.Txn) {
	counted := c.counted
	c.count(nil)
	tx.OnRollback(func() { c.count(counted) })
}

// deallocateIfUnused frees a claim that was allocated for pods which then got no node, so that they can try any other.
func (c *claim) deallocateIfUnused() {
	if c.stored() == nil || c.writing || len(c.object.Status.ReservedFor) == 0 || !c.reservedOnlyFor(c.store.listener.AwaitsGrant) {
		return
	}
	freed := c.object.DeepCopy()
	freed.Status, c.deallocating = resourcev1.ResourceClaimStatus{}, true
	c.write(freed, true)
	c.sync()
}

// advance asks for the claim's next write, which allocates it and reserves it for all the pods that wait for that.
func (c *claim) advance() (failure string) {
	if c.writing || c.refusal != "" {
		return c.refusal
	}
	if c.allocation() == nil {
		return fmt.Sprintf("resource claim %s has been deallocated", c.name.Name)
	}
	for _, result := range ptr.Deref(c.assumed, resourcev1.AllocationResult{}).Devices.Results {
		if id := structured.MakeDeviceID(result.Driver, result.Pool, result.Device); result.ShareID == nil && !ptr.Deref(result.AdminAccess, false) && c.store.holders[id] > 1 {
			return fmt.Sprintf("another scheduler has allocated device %s", id)
		}
	}
	next := c.spec().DeepCopy()
	switch {
	case c.object == nil:
		c.write(next, false)
	case c.stored() == nil && !slices.Contains(next.Finalizers, resourcev1.Finalizer):
		next.Finalizers = append(next.Finalizers, resourcev1.Finalizer)
		c.write(next, false)
	default:
		next.Status.Allocation, c.allocating = c.allocation(), true
		for u := range c.users.All() {
			if u.advancing && !c.reservedFor(u.pod.UID) {
				next.Status.ReservedFor = append(next.Status.ReservedFor, resourcev1.ResourceClaimConsumerReference{Resource: "pods", Name: u.pod.Pod, UID: u.pod.UID})
			}
		}
		c.write(next, true)
	}
	return ""
}

func (c *claim) reservedFor(pod types.UID) bool {
	return c.stored() != nil && !c.reservedOnlyFor(func(uid types.UID) bool { return uid != pod })
}

func (c *claim) write(after *resourcev1.ResourceClaim, status bool) {
	write, before := plans.Write{After: after, Status: status}, c.object
	if c.writing = true; before != nil {
		write.Before = before
	}
	c.store.listener.Write(write, func(result facts.WriteResult) {
		if result.Refusal != "" && c.object == before && c.writing {
			c.writing, c.allocating, c.deallocating, c.refusal = false, false, false, result.Refusal
			c.sync()
		}
	})
}

// bindingConditions reports whether the drivers have made an allocated claim's devices ready for its pods to be bound, or why one has failed.
func (c *claim) bindingConditions() (ready bool, failure string) {
	ready = true
	for _, result := range c.stored().Devices.Results {
		var conditions []metav1.Condition
		for _, status := range c.object.Status.Devices {
			if status.Driver == result.Driver && status.Pool == result.Pool && status.Device == result.Device {
				conditions = status.Conditions
			}
		}
		isTrue := func(kind string) bool { return meta.IsStatusConditionTrue(conditions, kind) }
		if i := slices.IndexFunc(result.BindingFailureConditions, isTrue); i >= 0 {
			return false, fmt.Sprintf("device %s of resource claim %s reports %s", result.Device, c.name.Name, result.BindingFailureConditions[i])
		}
		ready = ready && !slices.ContainsFunc(result.BindingConditions, func(kind string) bool { return !isTrue(kind) })
	}
	return ready, ""
}
