// Package volume owns the PersistentVolumeClaims and what stands behind them: volumes, storage classes, and what CSI drivers say of nodes.
//
// It says what a pod's claims ask of a node, as kube-scheduler's volume plugins do. For a claim that binds on
// first use it keeps a volume or a node while the claim is prepared, and asks for the writes that bind it.
package volume

import (
	"cmp"
	"math"

	"k8s.io/apimachinery/pkg/runtime"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiresource "k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/node"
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
}

// Store is all storage objects.
type Store struct {
	cluster  *capacity.Cluster
	listener Listener

	claims  map[types.NamespacedName]*corev1.PersistentVolumeClaim
	volumes map[string]*corev1.PersistentVolume
	classes map[string]*storagev1.StorageClass
	drivers map[string]*storagev1.CSIDriver

	// available holds the volumes that are not bound, and capacities what drivers say they can make, by the nodes that they suit.
	available       node.LabelIndex[*corev1.PersistentVolume]
	capacities      node.LabelIndex[*storageCapacity]
	capacitiesByKey map[types.NamespacedName]*storageCapacity
	// promised counts the available volumes that name each claim.
	promised map[types.NamespacedName]int

	// limits holds each node's drivers with the most volumes that they attach there, and limited counts the nodes with a limit by driver.
	limits      map[string]map[string]int
	limited     map[string]int
	attachments map[string]map[string]*storagev1.VolumeAttachment // By node and name.

	bindings map[types.NamespacedName]*binding
	taken    map[string]*corev1.PersistentVolume // The volumes that bindings have chosen.
}

type storageCapacity struct {
	class   string
	nodes   labels.Selector
	largest *apiresource.Quantity
}

const noLimit = math.MaxInt32

// New returns a store without objects.
func New(cluster *capacity.Cluster, listener Listener) *Store {
	return &Store{
		cluster: cluster, listener: listener,
		claims: map[types.NamespacedName]*corev1.PersistentVolumeClaim{}, volumes: map[string]*corev1.PersistentVolume{},
		classes: map[string]*storagev1.StorageClass{}, drivers: map[string]*storagev1.CSIDriver{},
		capacitiesByKey: map[types.NamespacedName]*storageCapacity{}, limits: map[string]map[string]int{}, limited: map[string]int{},
		attachments: map[string]map[string]*storagev1.VolumeAttachment{}, promised: map[types.NamespacedName]int{},
		bindings: map[types.NamespacedName]*binding{}, taken: map[string]*corev1.PersistentVolume{},
	}
}

func claimKey(name types.NamespacedName) facts.ObjectKey {
	return facts.ObjectKey{Kind: "PersistentVolumeClaim", Namespace: name.Namespace, Name: name.Name}
}

func volumeKey(name string) facts.ObjectKey {
	return facts.ObjectKey{Kind: "PersistentVolume", Name: name}
}

// classesKey stands for the storage classes and the drivers, which seldom change.
var classesKey = facts.ObjectKey{Kind: "StorageClass"}

// Set adds or updates a storage object, or with exists false forgets it. It ignores other kinds.
func (s *Store) Set(object runtime.Object, exists bool) {
	switch object := object.(type) {
	case *corev1.PersistentVolumeClaim:
		name := types.NamespacedName{Namespace: object.Namespace, Name: object.Name}
		put(s.claims, name, object, exists)
		s.listener.ObjectChanged(claimKey(name))
	case *corev1.PersistentVolume:
		s.setVolume(object, exists)
	case *storagev1.StorageClass:
		put(s.classes, object.Name, object, exists)
		s.listener.ObjectChanged(classesKey)
		s.listener.SupplyChanged()
	case *storagev1.CSIDriver:
		put(s.drivers, object.Name, object, exists)
		s.listener.ObjectChanged(classesKey)
		s.listener.SupplyChanged()
	case *storagev1.CSINode:
		s.setLimits(object, exists)
	case *storagev1.CSIStorageCapacity:
		s.setCapacity(object, exists)
	case *storagev1.VolumeAttachment:
		s.setAttachment(object, exists)
	}
}

func put[K comparable, V any](objects map[K]V, key K, object V, exists bool) {
	if objects[key] = object; !exists {
		delete(objects, key)
	}
}

func (s *Store) setVolume(pv *corev1.PersistentVolume, exists bool) {
	if was := s.volumes[pv.Name]; s.available.Has(was) {
		s.available.Remove(was)
		s.countPromise(was, -1)
	}
	put(s.volumes, pv.Name, pv, exists)
	if exists && pv.Status.Phase == corev1.VolumeAvailable {
		s.available.Add(pv, node.CoversOfNodes(affinityOf(pv)))
		s.countPromise(pv, 1)
		s.listener.SupplyChanged()
	}
	s.listener.ObjectChanged(volumeKey(pv.Name))
}

func (s *Store) countPromise(pv *corev1.PersistentVolume, delta int) {
	if ref := pv.Spec.ClaimRef; ref != nil {
		name := types.NamespacedName{Namespace: ref.Namespace, Name: ref.Name}
		put(s.promised, name, s.promised[name]+delta, s.promised[name]+delta > 0)
		s.listener.ObjectChanged(claimKey(name))
	}
}

func affinityOf(pv *corev1.PersistentVolume) *corev1.NodeSelector {
	return ptr.Deref(pv.Spec.NodeAffinity, corev1.VolumeNodeAffinity{}).Required
}

func (s *Store) setCapacity(object *storagev1.CSIStorageCapacity, exists bool) {
	name := types.NamespacedName{Namespace: object.Namespace, Name: object.Name}
	s.capacities.Remove(s.capacitiesByKey[name])
	nodes, err := metav1.LabelSelectorAsSelector(object.NodeTopology)
	now := &storageCapacity{object.StorageClassName, nodes, cmp.Or(object.MaximumVolumeSize, object.Capacity)}
	exists = exists && err == nil && now.largest != nil
	if put(s.capacitiesByKey, name, now, exists); exists {
		s.capacities.Add(now, node.CoversOf(nodes))
		s.listener.SupplyChanged()
	}
}

func (s *Store) setLimits(object *storagev1.CSINode, exists bool) {
	now := map[string]int{}
	for _, driver := range object.Spec.Drivers {
		now[driver.Name] = int(ptr.Deref(ptr.Deref(driver.Allocatable, storagev1.VolumeNodeResources{}).Count, noLimit))
	}
	was := s.limits[object.Name]
	put(s.limits, object.Name, now, exists)
	s.countLimits(s.limits[object.Name], 1)
	s.countLimits(was, -1)
	s.cluster.Wake(object.Name)
}

func (s *Store) countLimits(limits map[string]int, nodes int) {
	for driver, limit := range limits {
		if before := s.limited[driver]; limit != noLimit {
			if put(s.limited, driver, before+nodes, before+nodes > 0); min(before, before+nodes) == 0 {
				s.listener.ObjectChanged(classesKey)
			}
		}
	}
}

func (s *Store) setAttachment(object *storagev1.VolumeAttachment, exists bool) {
	name := object.Spec.NodeName
	onNode := s.attachments[name]
	if onNode == nil {
		onNode = map[string]*storagev1.VolumeAttachment{}
	}
	put(onNode, object.Name, object, exists)
	if put(s.attachments, name, onNode, len(onNode) > 0); !exists {
		s.cluster.Wake(name)
	}
}
