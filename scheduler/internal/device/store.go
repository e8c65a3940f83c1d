// Package device owns what DRA knows: device classes, the devices in ResourceSlices, and ResourceClaims.
//
// A device on a node counts as one of its class's resource there, and a share or a partition of one as a fraction, so shares, holds and preemption treat it like any
// other. Counts only rule nodes out. Upstream's allocator has the last word, and says which devices a claim gets.
//
// An allocated claim is charged once: to the first of the containers that use it, or else to its node alone.
package device

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/dynamic-resource-allocation/structured"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/config"
	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// Listener hears of changes, and passes writes on.
type Listener interface {
	// ObjectChanged says that the Needs which depend on an object are out of date.
	ObjectChanged(facts.ObjectKey)
	// SupplyChanged says that a claim which no node could satisfy may be satisfied now.
	SupplyChanged()
	// Write asks for a write, and calls answered with its result.
	Write(write plans.Write, answered func(facts.WriteResult))
	// AwaitsGrant reports whether a pod is one of Bobbin's, and has no grant.
	AwaitsGrant(pod types.UID) bool
}

// maxExpressions bounds the compiled CEL selectors that are kept.
const maxExpressions = 1024

// Store is all of DRA's objects.
type Store struct {
	clock    *clock.Clock
	options  *config.Options
	cluster  *capacity.Cluster
	listener Listener

	inventory
	templates map[types.NamespacedName]*resourcev1.ResourceClaimTemplate
	claims    map[types.NamespacedName]*claim
	// extended holds the claims that were made for a pod's extended resources, by the pod.
	extended ordered.Index[types.UID, *claim]
	// leaving holds the claims that are allocated only to pods that have stopped, by their node.
	leaving ordered.Index[string, *claim]

	allocated structured.AllocatedState
	// holders counts the claims that have each device. Two schedulers can choose the same one.
	holders map[structured.DeviceID]int
}

// New returns a store without objects.
func New(c *clock.Clock, options *config.Options, cluster *capacity.Cluster, listener Listener) *Store {
	return &Store{
		clock: c, options: options, cluster: cluster, listener: listener, inventory: newInventory(),
		templates: map[types.NamespacedName]*resourcev1.ResourceClaimTemplate{}, claims: map[types.NamespacedName]*claim{},
		holders: map[structured.DeviceID]int{},
		allocated: structured.AllocatedState{
			AllocatedDevices: sets.New[structured.DeviceID](), AllocatedSharedDeviceIDs: sets.New[structured.SharedDeviceID](),
			AggregatedCapacity: structured.NewConsumedCapacityCollection(),
		},
	}
}

func keyOf(kind string, name types.NamespacedName) facts.ObjectKey {
	return facts.ObjectKey{Kind: kind, Namespace: name.Namespace, Name: name.Name}
}

const claimKind, templateKind = "ResourceClaim", "ResourceClaimTemplate"

// classesKey stands for the device classes, and for the resources that they count as.
var classesKey = facts.ObjectKey{Kind: "DeviceClass"}

// Set adds or updates one of DRA's objects, or with exists false forgets it. It ignores other kinds.
func (s *Store) Set(object runtime.Object, exists bool) {
	switch object := object.(type) {
	case *resourcev1.ResourceClaim:
		s.claim(types.NamespacedName{Namespace: object.Namespace, Name: object.Name}).observe(object, exists)
	case *resourcev1.ResourceClaimTemplate:
		name := types.NamespacedName{Namespace: object.Namespace, Name: object.Name}
		put(s.templates, name, object, exists)
		s.listener.ObjectChanged(keyOf(templateKind, name))
	case *resourcev1.DeviceClass:
		put(s.classes, object.Name, object, exists)
		s.outdated = true
	case *resourcev1.DeviceTaintRule:
		put(s.taintRules, object.Name, object, exists)
		s.outdated = true
	case *resourcev1.ResourceSlice:
		s.setSlice(object, exists)
	}
}

func put[K comparable, V any](objects map[K]V, key K, object V, exists bool) {
	if objects[key] = object; !exists {
		delete(objects, key)
	}
}

// Sync counts the devices of the nodes whose slices or classes have changed. mapping holds the resources that root gives classes.
func (s *Store) Sync(mapping map[string]corev1.ResourceName) {
	if !maps.Equal(mapping, s.mapping) {
		s.mapping, s.outdated = mapping, true
	}
	classesChanged := s.outdated
	if s.outdated {
		s.reset()
	}
	for name := range s.dirty.Drain() {
		devices, amountsChanged := s.recount(name)
		if classesChanged = classesChanged || amountsChanged; name == notOnOneNode {
			s.listener.SupplyChanged()
		} else {
			s.cluster.SetDevices(name, devices)
		}
	}
	if classesChanged {
		s.listener.ObjectChanged(classesKey)
		for _, name := range slices.SortedFunc(maps.Keys(s.claims), func(a, b types.NamespacedName) int { return cmp.Compare(a.String(), b.String()) }) {
			s.claims[name].sync()
		}
	}
}

// AssumeLeavingGone frees a node's devices whose pods have stopped, until the transaction is rolled back.
func (s *Store) AssumeLeavingGone(tx *capacity.Txn, nodeName string) {
	for c := range s.leaving.Get(nodeName).All() {
		c.assumeFreed(tx)
	}
}

// Charges returns what the claims that no container uses take on nodes.
func (s *Store) Charges() (charges []capacity.Charge) {
	for _, c := range s.claims {
		charges = append(charges, c.charge)
	}
	return charges
}
