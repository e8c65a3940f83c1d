package model

import (
	"cmp"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

const (
	// nodeNameMemory is how long pods are created unbound after one was refused for its nodeName. Then a
	// launch tries it again, which costs one refused write if the policy is still there.
	nodeNameMemory = time.Minute
	// unsharedMemory is how long templates get dry runs of their own after a shared one proved wrong.
	unsharedMemory = 10 * time.Minute
)

// namespace is what the model knows of a namespace.
type namespace struct {
	uid         types.UID
	terminating bool
	// refusesNodeNameUntil and unsharedUntil are when nodeNameMemory and unsharedMemory run out.
	refusesNodeNameUntil time.Time
	unsharedUntil        time.Time
}

// namespace returns a blank one, which is not kept, for a namespace that has not been seen.
func (m *Model) namespace(name string) *namespace { return cmp.Or(m.namespaces[name], &namespace{}) }

func (m *Model) setNamespace(object *corev1.Namespace) {
	m.Scheduler.SetObject(object)
	n := m.namespaces[object.Name]
	if n == nil || n.uid != object.UID {
		n = &namespace{uid: object.UID}
		m.namespaces[object.Name] = n
	}
	if object.DeletionTimestamp != nil && !n.terminating {
		n.terminating = true
		inside := slices.DeleteFunc(slices.Collect(maps.Values(m.applications)), func(a *application) bool { return a.key.Namespace != object.Name })
		slices.SortFunc(inside, func(a, b *application) int { return cmp.Compare(a.key.Name, b.key.Name) })
		for _, a := range inside {
			a.changed()
		}
	}
}

func (m *Model) setQueue(queue *v1alpha1.Queue) {
	before := m.queues[queue.Name]
	m.queues[queue.Name] = queue
	if before != nil && before.UID == queue.UID && before.Generation == queue.Generation && before.Declared() == queue.Declared() {
		return
	}
	if queue.Declared() {
		m.Scheduler.SetObject(queue)
	} else if before != nil && before.Declared() {
		m.Scheduler.RemoveObject(queue)
	}
	m.stale(Queue, types.NamespacedName{Name: queue.Name})
}

func (m *Model) removeQueue(queue *v1alpha1.Queue) {
	if before := m.queues[queue.Name]; before != nil && before.Declared() {
		m.Scheduler.RemoveObject(queue)
	}
	delete(m.queues, queue.Name)
	m.stale(Queue, types.NamespacedName{Name: queue.Name})
}

// ViewQueue returns a queue's object, or nil, and the scheduler's report, which is empty if it has no such queue.
func (m *Model) ViewQueue(name string) (*v1alpha1.Queue, reports.Queue) {
	report, _ := m.Scheduler.ReportQueue(name)
	return m.queues[name], report
}
