package simulation

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/controllers/pod"
)

// Object is a pointer to an API object.
type Object[T any] interface {
	*T
	metav1.Object
	runtime.Object
}

// Store is one kind of the API server's, with its versions, preconditions, finalizers and graceful
// deletion. Stored objects never change: each version is a shallow copy of the last.
type Store[T any, P Object[T]] struct {
	cluster  *Cluster
	resource schema.GroupResource
	objects  map[types.NamespacedName]P
	watchers []func(Change[P])
	admit    func(P)
	grace    func(P) int64
}

// Change is one write. Before is nil for a creation. For a removal After is the last state.
type Change[P any] struct {
	Before, After P
	Gone          bool
}

// Ref names an object. Its UID and Version, if set, are preconditions.
type Ref struct {
	types.NamespacedName
	UID     types.UID
	Version string
}

// KeyOf returns an object's namespace and name.
func KeyOf(object metav1.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetName()}
}

// Same refers to any version of an object, and never to a later one of the same name.
func Same(object metav1.Object) Ref { return Ref{NamespacedName: KeyOf(object), UID: object.GetUID()} }

// unchanged refers to this version of an object alone.
func unchanged(object metav1.Object) Ref {
	return Ref{KeyOf(object), object.GetUID(), object.GetResourceVersion()}
}

func newStore[T any, P Object[T]](c *Cluster, kind Kind, resource string) *Store[T, P] {
	s := &Store[T, P]{
		cluster: c, resource: schema.GroupResource{Resource: resource}, objects: map[types.NamespacedName]P{},
		admit: func(P) {}, grace: func(P) int64 { return 0 },
	}
	c.watches[kind] = newWatch(s)
	return s
}

// Watch has a function told of every write as it happens. It must not itself write.
func (s *Store[T, P]) Watch(watcher func(Change[P])) { s.watchers = append(s.watchers, watcher) }

// Get returns the named object, or nil.
func (s *Store[T, P]) Get(key types.NamespacedName) P { return s.objects[key] }

// List returns every object, sorted by namespace and name.
func (s *Store[T, P]) List() []P { return s.Select(func(P) bool { return true }) }

// Select is List for the objects that pass a test.
func (s *Store[T, P]) Select(test func(P) bool) (selected []P) {
	for _, object := range s.objects {
		if test(object) {
			selected = append(selected, object)
		}
	}
	slices.SortFunc(selected, func(a, b P) int {
		return cmp.Or(cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
	})
	return selected
}

// Create stores an object, and takes it over. A UID or a time of creation that it has is kept.
func (s *Store[T, P]) Create(object P) (P, error) {
	if namespace := s.cluster.Namespaces.Get(types.NamespacedName{Name: object.GetNamespace()}); namespace != nil && namespace.DeletionTimestamp != nil {
		return nil, apierrors.NewForbidden(s.resource, object.GetName(), errors.New("the namespace is being terminated"))
	}
	if s.objects[KeyOf(object)] != nil {
		return nil, apierrors.NewAlreadyExists(s.resource, object.GetName())
	}
	if object.GetUID() == "" {
		object.SetUID(types.UID("u" + strconv.FormatInt(s.cluster.revision+1, 10)))
	}
	if created := object.GetCreationTimestamp(); created.IsZero() {
		object.SetCreationTimestamp(s.cluster.stamp())
	}
	object.SetGeneration(max(object.GetGeneration(), 1))
	s.admit(object)
	return s.write(nil, object), nil
}

// Edit stores a shallow copy of an object, as changed by edit, which must replace the slices
// and maps that it changes. Like a write to a status, it leaves the generation alone.
func (s *Store[T, P]) Edit(ref Ref, edit func(P)) (P, error) {
	before, err := s.find(ref)
	if err != nil {
		return nil, err
	}
	after := P(new(*before))
	edit(after)
	return s.write(before, after), nil
}

// EditSpec is Edit with a new generation.
func (s *Store[T, P]) EditSpec(ref Ref, edit func(P)) (P, error) {
	return s.Edit(ref, func(object P) {
		edit(object)
		object.SetGeneration(object.GetGeneration() + 1)
	})
}

// Delete begins an object's deletion, with its usual grace period.
func (s *Store[T, P]) Delete(ref Ref) error {
	object, err := s.find(ref)
	if err != nil || object.GetDeletionTimestamp() != nil {
		return err
	}
	return s.markDeleted(ref, s.grace(object), s.EditSpec)
}

// ForceDelete deletes an object with no grace period. As in the real API server, that moves
// the time of an earlier deletion to the present.
func (s *Store[T, P]) ForceDelete(ref Ref) error {
	switch object, err := s.find(ref); {
	case err != nil:
		return err
	case object.GetDeletionTimestamp() == nil:
		return s.markDeleted(ref, 0, s.EditSpec)
	case *object.GetDeletionGracePeriodSeconds() > 0:
		return s.markDeleted(ref, 0, s.Edit)
	}
	return nil
}

func (s *Store[T, P]) markDeleted(ref Ref, grace int64, edit func(Ref, func(P)) (P, error)) error {
	_, err := edit(ref, func(object P) {
		object.SetDeletionTimestamp(&metav1.Time{Time: s.cluster.stamp().Add(time.Duration(grace) * time.Second)})
		object.SetDeletionGracePeriodSeconds(&grace)
	})
	return err
}

var errPrecondition = errors.New("its UID or version is another")

func (s *Store[T, P]) find(ref Ref) (P, error) {
	switch object := s.objects[ref.NamespacedName]; {
	case object == nil:
		return nil, apierrors.NewNotFound(s.resource, ref.Name)
	case ref.UID != "" && ref.UID != object.GetUID(), ref.Version != "" && ref.Version != object.GetResourceVersion():
		return nil, apierrors.NewConflict(s.resource, ref.Name, errPrecondition)
	default:
		return object, nil
	}
}

func (s *Store[T, P]) write(before, after P) P {
	s.cluster.revision++
	after.SetResourceVersion(strconv.FormatInt(s.cluster.revision, 10))
	grace := after.GetDeletionGracePeriodSeconds()
	change := Change[P]{before, after, grace != nil && *grace == 0 && len(after.GetFinalizers()) == 0}
	if change.Gone {
		delete(s.objects, KeyOf(after))
	} else {
		s.objects[KeyOf(after)] = after
	}
	for _, watcher := range s.watchers {
		watcher(change)
	}
	return after
}

// stamp returns the time as the API stores it.
func (c *Cluster) stamp() metav1.Time { return metav1.Time{Time: c.now.Truncate(time.Second)} }

// Kind is a kind that the operator watches. Each has an order of its own.
type Kind int

// The kinds.
const (
	KindQueue Kind = iota
	KindNamespace
	KindNode
	KindApplication
	KindAllocation
	KindPod
	// The kinds from here on are those of storage and devices.
	KindVolumeClaim
	KindVolume
	KindStorageClass
	KindCSINode
	KindResourceClaim
	KindResourceClaimTemplate
	KindResourceSlice
	KindDeviceClass
	// Kinds is their number.
	Kinds
)

// watch holds the events of one kind that the operator has yet to hear of.
type watch struct {
	// list returns an event for each object that is stored.
	list    func() []event
	pending []event
}

type event struct {
	object client.Object
	gone   bool
}

func newWatch[T any, P Object[T]](store *Store[T, P]) *watch {
	w := &watch{list: func() (events []event) {
		for _, object := range store.List() {
			events = append(events, event{object: object})
		}
		return events
	}}
	store.Watch(func(change Change[P]) {
		if store.cluster.operator != nil {
			w.pending = append(w.pending, event{change.After, change.Gone})
		}
	})
	return w
}

// Deliver tells the operator of the oldest change of a kind that it has not heard of, if there is one.
func (c *Cluster) Deliver(kind Kind) bool {
	w, o := c.watches[kind], c.operator
	if o == nil || len(w.pending) == 0 {
		return false
	}
	next := w.pending[0]
	w.pending[0], w.pending = event{}, w.pending[1:]
	if p, isPod := next.object.(*corev1.Pod); isPod {
		observation := pod.Observe(p)
		o.engine.Observe(observation, next.gone)
		if o.seen(observation, next.gone); !next.gone {
			o.delegate.consider(p)
		}
	} else {
		o.engine.Observe(next.object, next.gone)
	}
	o.delegate.retryUnschedulable()
	return true
}

// Merge makes the watch on a kind skip all but the latest state of each object, as a dropped watch does.
func (c *Cluster) Merge(kind Kind) {
	w := c.watches[kind]
	latest := make(map[types.UID]int, len(w.pending))
	for i, e := range w.pending {
		latest[e.object.GetUID()] = i
	}
	kept := w.pending[:0]
	for i, e := range w.pending {
		if latest[e.object.GetUID()] == i {
			kept = append(kept, e)
		}
	}
	w.pending = kept
}

// Repeat makes the watch on a kind deliver an object again, picked by any number.
func (c *Cluster) Repeat(kind Kind, pick int) {
	w := c.watches[kind]
	if stored := w.list(); len(stored) > 0 {
		w.pending = append(w.pending, stored[pick%len(stored)])
	}
}

func (o *operator) seen(observation *pod.Observation, gone bool) {
	if o.config.Seen != nil {
		o.config.Seen(observation, gone)
	}
}
