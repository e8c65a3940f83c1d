package device

import (
	"cmp"
	"context" //nolint:depguard // The allocator and its selectors take one. Neither does I/O.
	"errors"
	"fmt"
	"slices"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/dynamic-resource-allocation/structured"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// features are those of DRA that Kubernetes turns on by default. An API server drops the fields of one that it has off.
var features = structured.Features{
	AdminAccess: true, PrioritizedList: true, PartitionableDevices: true, DeviceTaints: true, DeviceBindingAndStatus: true, ConsumableCapacity: true,
}

// maxAllocatorSteps bounds the search on one node. A claim with many constraints could otherwise stop the scheduler for hours.
const maxAllocatorSteps = 20_000

// Needs is what one pod's device claims and extended resources ask of a node, until an object that it depends on changes.
type Needs struct {
	// Problem says why the pod cannot be placed yet. With Soon, a controller is about to mend that.
	Problem string
	Soon    bool
	// Reach holds a selector of the nodes that can reach each allocated claim.
	Reach     []*corev1.NodeSelector
	DependsOn []facts.ObjectKey
	// Key is empty if Check has nothing to do, and otherwise equal for needs that it judges alike.
	Key string
	// Amount is what the pod adds. It has no claim that is charged already.
	Amount
	// UncountedClass names a claimed device class that maps to no resource, or whose count is open.
	UncountedClass string

	store     *Store
	namespace string
	pod       *node.Claims
	claims    []*claim
	// drafts are what a template's pods will claim, and extended says that a node may call for a claim for extended resources.
	drafts   []*resourcev1.ResourceClaim
	extended bool
	// shared holds the claims in Amount that other pods may name too.
	shared []sharedClaim
	// piece is the least that one of its own claims needs of a single device, or zero.
	piece resource.Vector
}

type sharedClaim struct {
	*claim
	Amount
}

// Needs returns what the claims of a pod in a namespace ask of a node.
func (s *Store) Needs(namespace string, pod *node.Claims) *Needs {
	n := &Needs{store: s, namespace: namespace, pod: pod}
	if len(pod.Devices)+len(pod.Extended) > 0 {
		n.DependsOn = append(n.DependsOn, classesKey)
	}
	for _, wanted := range pod.Devices {
		if n.Problem = n.add(wanted); n.Problem != "" {
			return n
		}
	}
	for c := range s.extended.Get(pod.UID).All() {
		if n.DependsOn = append(n.DependsOn, keyOf(claimKind, c.name)); c.stored() != nil && c.object.DeletionTimestamp == nil {
			n.Problem = n.addClaim(c, false)
			return n
		}
	}
	if object, _ := s.extendedClaim(namespace, pod, nil); object != nil {
		n.extended, n.Problem = true, n.addRequests(object)
	}
	return n
}

// add adds one claim of the pod, or returns its problem.
func (n *Needs) add(wanted node.DeviceClaim) (problem string) {
	s, name := n.store, types.NamespacedName{Namespace: n.namespace, Name: cmp.Or(wanted.Name, wanted.Template)}
	if wanted.Name == "" {
		n.DependsOn = append(n.DependsOn, keyOf(templateKind, name))
		template := s.templates[name]
		if template == nil {
			return fmt.Sprintf("resource claim template %s does not exist", name.Name)
		}
		if n.Soon = n.pod.UID != ""; n.Soon {
			return fmt.Sprintf("the pod's claim has yet to be created from resource claim template %s", name.Name)
		}
		n.drafts = append(n.drafts, &resourcev1.ResourceClaim{Spec: template.Spec.Spec})
		return n.addRequests(n.drafts[len(n.drafts)-1])
	}
	n.DependsOn = append(n.DependsOn, keyOf(claimKind, name))
	switch c, own := s.claims[name], wanted.Template != ""; {
	case c == nil || c.object == nil:
		n.Soon = own
		return fmt.Sprintf("resource claim %s does not exist", name.Name)
	case c.object.DeletionTimestamp != nil:
		return fmt.Sprintf("resource claim %s is being deleted", name.Name)
	case own && !metav1.IsControlledBy(c.object, &metav1.ObjectMeta{UID: n.pod.UID}):
		return fmt.Sprintf("resource claim %s was not created for this pod", name.Name)
	case slices.Contains(n.claims, c):
		return ""
	default:
		return n.addClaim(c, !own)
	}
}

func (n *Needs) addClaim(c *claim, shared bool) (problem string) {
	n.claims = append(n.claims, c)
	before := n.Amount
	if shared {
		n.Key += " " + c.name.String()
	}
	if c.allocation() == nil {
		problem = n.addRequests(c.object)
	} else if problem = n.addAllocated(c); c.users.Len() == 0 {
		n.Quota = n.Quota.Add(c.amount().Quota)
	}
	if shared {
		n.shared = append(n.shared, sharedClaim{c, Amount{n.Quota.Sub(before.Quota), n.OnNode.Sub(before.OnNode)}})
	}
	return problem
}

func (n *Needs) addAllocated(c *claim) (problem string) {
	if reach := c.allocation().NodeSelector; reach != nil {
		n.Reach = append(n.Reach, reach)
	}
	if c.deallocating {
		return fmt.Sprintf("resource claim %s is being deallocated", c.name.Name)
	}
	if c.stored() != nil {
		_, problem = c.bindingConditions()
	}
	if n.full(c) {
		return fmt.Sprintf("resource claim %s has the most pods that one may have, which is %d", c.name.Name, resourcev1.ResourceClaimReservedForMaxSize)
	}
	return problem
}

// full reports whether a claim can be reserved for no further pod, and the pod is not among its own.
func (n *Needs) full(c *claim) bool {
	if c.users.Len()+len(c.spec().Status.ReservedFor) < resourcev1.ResourceClaimReservedForMaxSize {
		return false
	}
	pods, unseen := sets.New[types.UID](), 0
	for _, r := range c.spec().Status.ReservedFor {
		pods.Insert(r.UID)
	}
	for u := range c.users.All() {
		if u.pod.UID == "" {
			unseen++
		} else {
			pods.Insert(u.pod.UID)
		}
	}
	return !pods.Has(n.pod.UID) && pods.Len()+unseen >= resourcev1.ResourceClaimReservedForMaxSize
}

// addRequests adds a claim that has yet to be allocated.
func (n *Needs) addRequests(object *resourcev1.ResourceClaim) (problem string) {
	for i := range object.Spec.Devices.Requests {
		for _, alternative := range alternativesOf(&object.Spec.Devices.Requests[i]) {
			if _, err := n.store.classes.Get(alternative.DeviceClassName); err != nil {
				return err.Error()
			}
		}
	}
	amount, uncounted := n.store.amountOf(object, nil)
	if requests := object.Spec.Devices.Requests; len(requests) == 1 && requests[0].Exactly != nil && len(n.store.divisible) > 0 {
		n.piece = amount.OnNode.Scale(resource.Ratio{Num: 1, Den: max(requests[0].Exactly.Count, 1)})
	}
	n.Amount, n.UncountedClass, n.Key = n.Add(amount), cmp.Or(n.UncountedClass, uncounted), n.Key+" "+fingerprint(object)
	return ""
}

// Any reports whether the pod needs a claim on a node.
func (n *Needs) Any(on *node.Node) bool {
	return len(n.claims)+len(n.drafts) > 0 || n.extended && slices.ContainsFunc(n.pod.Extended, func(r node.ExtendedRequest) bool {
		return n.store.served[r.Resource] != nil && !on.Lists(r.Resource)
	})
}

// Shared yields the claims that other pods may name too, with the part of Amount that each makes up.
func (n *Needs) Shared(yield func(string, Amount) bool) {
	for _, c := range n.shared {
		if !yield(c.name.Name, c.Amount) {
			return
		}
	}
}

// AllocatedSince returns the part of OnNode that a transaction has allocated for another pod.
func (n *Needs) AllocatedSince() (devices resource.Vector) {
	for _, c := range n.shared {
		if c.allocation() != nil {
			devices = devices.Add(c.OnNode)
		}
	}
	return devices
}

// allocation is the claims that a pod would have on a node, and the devices for those that have none.
type allocation struct {
	// wanted holds the claims without devices, and results their allocations. A draft has no name.
	wanted  []*resourcev1.ResourceClaim
	results []resourcev1.AllocationResult
}

// stepLimit is a context that ends after the allocator has asked so often, which unlike a timeout gives the same answer each time.
type stepLimit struct {
	context.Context
	steps int
}

func (l *stepLimit) Err() error {
	if l.steps--; l.steps < 0 {
		return errors.New("the search took too many steps")
	}
	return nil
}

func (n *Needs) allocate(on *node.Node) (a allocation, misfit node.FitResult) {
	s := n.store
	for _, c := range n.claims {
		if held := c.allocation(); held == nil {
			a.wanted = append(a.wanted, c.spec())
		} else if reaches, _ := corev1helpers.MatchNodeSelectorTerms(on.Identity(), held.NodeSelector); held.NodeSelector != nil && !reaches {
			return a, node.FitResult{Cause: node.ClaimElsewhere}
		}
	}
	if a.wanted = append(a.wanted, n.drafts...); n.extended {
		if object, _ := s.extendedClaim(n.namespace, n.pod, on); object != nil {
			a.wanted = append(a.wanted, object)
		}
	}
	if len(a.wanted) == 0 {
		return a, misfit
	}
	ctx := &stepLimit{logr.NewContext(context.Background(), logr.Discard()), maxAllocatorSteps}
	allocator, err := structured.NewAllocator(ctx, features, s.allocated, s.classes, s.fullestFirst(on.Name()), s.selectors)
	if err == nil {
		a.results, err = allocator.Allocate(ctx, on.Identity(), a.wanted)
	}
	switch {
	case err != nil:
		return a, node.FitResult{Cause: node.NoDevices, Subject: fmt.Sprintf(" (%.200s)", err)}
	case len(a.results) < len(a.wanted):
		return a, node.FitResult{Cause: node.NoDevices}
	}
	return a, misfit
}

// Check implements node.Checker.
func (n *Needs) Check(on *node.Node) node.FitResult {
	// In a full cluster most nodes have enough left in all, but not on one device. Asking the allocator about each would be slow.
	for name, amount := range n.piece.All() {
		if rests, all := n.store.Rests(on.Name(), name); all && len(rests) > 0 && slices.Max(rests) < min(amount, resource.Device) && len(n.shared) == 0 {
			return node.FitResult{Cause: node.NoDevices}
		}
	}
	_, misfit := n.allocate(on)
	return misfit
}

// Excludes implements node.Checker.
func (*Needs) Excludes(*node.Footprint) bool { return false }

// Try allocates the pod's claims on a node until the transaction is rolled back. If their
// devices are not free yet, as for a hold, it only ties the claims to the node.
func (n *Needs) Try(tx *capacity.Txn, on *node.Node) {
	a, misfit := n.allocate(on)
	for i, object := range a.wanted {
		result := &resourcev1.AllocationResult{NodeSelector: node.Only(on.Name())}
		if misfit.OK() {
			result = &a.results[i]
		}
		c := cmp.Or(n.store.claims[types.NamespacedName{Namespace: n.namespace, Name: object.Name}], &claim{store: n.store})
		assumed, counted := c.assumed, c.counted
		c.assumed = result
		c.count(result)
		tx.OnRollback(func() {
			c.assumed = assumed
			c.count(counted)
		})
	}
}
