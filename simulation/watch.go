package simulation

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/controllers/model"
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

// watch holds the changes of one kind that the operator has yet to hear of.
type watch interface {
	// list replaces what is pending with all that is stored.
	list()
	deliver() bool
	// merge leaves only the latest pending state of each object.
	merge()
	// repeat has the stored state of one object delivered again.
	repeat(pick int)
}

type watchOf[T any, P Object[T]] struct {
	store   *Store[T, P]
	pending []Change[P]
	apply   func(o *operator, object P, gone bool)
}

func feed[T any, P Object[T]](store *Store[T, P], apply func(*operator, P, bool)) watch {
	w := &watchOf[T, P]{store: store, apply: apply}
	store.Watch(func(change Change[P]) {
		if store.cluster.operator != nil {
			w.pending = append(w.pending, Change[P]{After: change.After, Gone: change.Gone})
		}
	})
	return w
}

func (w *watchOf[T, P]) list() {
	w.pending = nil
	for _, object := range w.store.List() {
		w.pending = append(w.pending, Change[P]{After: object})
	}
}

func (w *watchOf[T, P]) deliver() bool {
	if len(w.pending) == 0 {
		return false
	}
	change, o := w.pending[0], w.store.cluster.operator
	w.pending[0], w.pending = Change[P]{}, w.pending[1:]
	w.apply(o, change.After, change.Gone)
	o.heard()
	return true
}

func (w *watchOf[T, P]) merge() {
	if len(w.pending) < 2 {
		return
	}
	latest := make(map[types.UID]int, len(w.pending))
	for i, change := range w.pending {
		latest[change.After.GetUID()] = i
	}
	kept := w.pending[:0]
	for i, change := range w.pending {
		if latest[change.After.GetUID()] == i {
			kept = append(kept, change)
		}
	}
	w.pending = kept
}

func (w *watchOf[T, P]) repeat(pick int) {
	if objects := w.store.List(); len(objects) > 0 {
		w.pending = append(w.pending, Change[P]{After: objects[pick%len(objects)]})
	}
}

// either passes an object to one of two methods of the model.
func either[P any](set, remove func(*model.Model, P)) func(*operator, P, bool) {
	return func(o *operator, object P, gone bool) {
		if gone {
			remove(o.update(), object)
		} else {
			set(o.update(), object)
		}
	}
}

func (c *Cluster) feedOperator() {
	c.watches = [Kinds]watch{
		KindQueue: feed(c.Queues, either((*model.Model).SetQueue, (*model.Model).RemoveQueue)),
		KindNamespace: feed(c.Namespaces, either(
			func(m *model.Model, namespace *corev1.Namespace) { m.SetNamespace(namespace) },
			func(m *model.Model, namespace *corev1.Namespace) { m.RemoveNamespace(namespace) })),
		KindNode: feed(c.Nodes, either(
			func(m *model.Model, node *corev1.Node) { m.Ledger.SetNode(node) },
			func(m *model.Model, node *corev1.Node) { m.Ledger.RemoveNode(node.Name) })),
		KindApplication: feed(c.Applications, either((*model.Model).SetApplication, (*model.Model).RemoveApplication)),
		KindAllocation:  feed(c.Allocations, either((*model.Model).SetAllocation, (*model.Model).RemoveAllocation)),
		KindPod:         feed(c.Pods, (*operator).seePod),
	}
}

func (o *operator) seePod(p *corev1.Pod, gone bool) {
	if o.see(pod.Observe(p), gone); !gone {
		o.delegate(p)
	}
}

func (o *operator) see(observation *pod.Observation, gone bool) {
	if gone {
		o.update().RemovePod(observation)
	} else {
		o.update().SetPod(observation)
	}
	if o.config.Seen != nil {
		o.config.Seen(observation, gone)
	}
}

// Deliver tells the operator of the oldest change of a kind that it has not heard of, if there is one.
func (c *Cluster) Deliver(kind Kind) bool { return c.operator != nil && c.watches[kind].deliver() }

// Merge makes the watch on a kind skip all but the latest state of each object, as a dropped watch does.
func (c *Cluster) Merge(kind Kind) { c.watches[kind].merge() }

// Repeat makes the watch on a kind deliver an object again, picked by any number.
func (c *Cluster) Repeat(kind Kind, pick int) { c.watches[kind].repeat(pick) }
