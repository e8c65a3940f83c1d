package simulation

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/controllers/pod"
)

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
