package operator

import (
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/workqueue"
)

const (
	// slowAfter is how long an item may be worked on before its namespace counts as slow.
	slowAfter = 500 * time.Millisecond
	// slowMemory is how long a slow namespace with nothing to do is expected to stay slow.
	slowMemory = time.Minute
	// workersPerSlot is how many workers a limiter needs, so that slow namespaces cannot occupy them all.
	workersPerSlot = 8
	// crowdedPerSlot is how many items may run without a slot before every namespace is held to a few at once.
	crowdedPerSlot = 3
)

// limiter bounds how many items of a workqueue are worked on at once, and keeps a namespace whose requests
// are slow, as they are behind a slow admission webhook, from holding up the others.
//
// Namespaces share a number of slots. An item that outlasts slowAfter gives up its slot, and its namespace
// is slow until an item of its finishes in time with none overdue. A slow namespace takes no slots. It runs
// as many items as there are slots, and its other items are set aside until one of those finishes.
type limiter[T comparable] struct {
	slots       chan struct{}
	queue       workqueue.TypedInterface[T]
	namespaceOf func(T) string
	// onSlow, if set, hears when a namespace becomes slow or recovers.
	onSlow func(namespace string, slow bool)

	mu         sync.Mutex
	running    map[T]*task
	namespaces map[string]*namespaceState[T]
	slotless   int
}

// task is an item that is being worked on.
type task struct {
	timer         *time.Timer
	slot, overdue bool
}

// namespaceState holds the items of one namespace.
type namespaceState[T comparable] struct {
	name             string
	running, overdue int
	slow             bool
	waiting          []T
	isWaiting        sets.Set[T]
	// forget fires once the namespace has been slow and idle for slowMemory.
	forget *time.Timer
}

func newLimiter[T comparable](slots int, queue workqueue.TypedInterface[T], namespaceOf func(T) string) *limiter[T] {
	return &limiter[T]{
		slots: make(chan struct{}, slots), queue: queue, namespaceOf: namespaceOf,
		running: map[T]*task{}, namespaces: map[string]*namespaceState[T]{},
	}
}

// take returns the next item from get that may be worked on, and whether its namespace is slow. Follow it with finish.
func (l *limiter[T]) take(get func() (item T, closed bool)) (item T, slow, closed bool) {
	for {
		l.slots <- struct{}{}
		if item, closed = get(); closed {
			<-l.slots
			return item, false, true
		}
		if started, slow := l.start(item); started {
			return item, slow, false
		}
	}
}

// start begins an item for which a slot has been taken, or sets it aside.
func (l *limiter[T]) start(item T) (started, slow bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	name := l.namespaceOf(item)
	ns := l.namespaces[name]
	if ns == nil {
		ns = &namespaceState[T]{name: name}
		l.namespaces[name] = ns
	}
	if ns.running >= l.perNamespace() {
		<-l.slots
		l.queue.Done(item)
		ns.setAside(item)
		return false, ns.slow
	}
	t := &task{slot: true}
	if ns.slow {
		l.freeSlot(t)
	}
	l.running[item] = t
	ns.running++
	t.timer = time.AfterFunc(slowAfter, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.running[item] == t {
			l.setOverdue(t, ns)
		}
	})
	return true, ns.slow
}

// countAsSlow treats an item that is being worked on as if it had outlasted slowAfter.
func (l *limiter[T]) countAsSlow(item T) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.setOverdue(l.running[item], l.namespaces[l.namespaceOf(item)])
}

func (l *limiter[T]) setOverdue(t *task, ns *namespaceState[T]) {
	if !t.overdue {
		t.overdue = true
		ns.overdue++
		l.freeSlot(t)
		l.setSlow(ns, true)
	}
}

// finish ends the work on an item, and tells the workqueue.
func (l *limiter[T]) finish(item T) {
	l.mu.Lock()
	defer l.mu.Unlock()
	t, ns := l.running[item], l.namespaces[l.namespaceOf(item)]
	t.timer.Stop()
	delete(l.running, item)
	l.freeSlot(t)
	l.slotless--
	if ns.running--; t.overdue {
		ns.overdue--
	}
	l.setSlow(ns, t.overdue || ns.overdue > 0)
	l.queue.Done(item)

	resumed := min(len(ns.waiting), 1)
	if !ns.slow && l.perNamespace() == cap(l.slots) {
		resumed = len(ns.waiting)
	}
	for _, next := range ns.waiting[:resumed] {
		ns.isWaiting.Delete(next)
		l.queue.Add(next)
	}
	if ns.waiting = ns.waiting[resumed:]; !ns.slow {
		l.forgetIfIdle(ns)
	} else if ns.running == 0 {
		if ns.forget != nil {
			ns.forget.Stop()
		}
		ns.forget = time.AfterFunc(slowMemory, func() {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.forgetIfIdle(ns)
		})
	}
}

// perNamespace returns how many items one namespace may run.
func (l *limiter[T]) perNamespace() int {
	if l.slotless >= crowdedPerSlot*cap(l.slots) {
		return max(cap(l.slots)/workersPerSlot, 1)
	}
	return cap(l.slots)
}

func (l *limiter[T]) freeSlot(t *task) {
	if t.slot {
		t.slot = false
		l.slotless++
		<-l.slots
	}
}

func (l *limiter[T]) setSlow(ns *namespaceState[T], slow bool) {
	if ns.slow != slow && l.onSlow != nil {
		l.onSlow(ns.name, slow)
	}
	ns.slow = slow
}

func (l *limiter[T]) forgetIfIdle(ns *namespaceState[T]) {
	if ns.running+len(ns.waiting) == 0 && l.namespaces[ns.name] == ns {
		l.setSlow(ns, false)
		delete(l.namespaces, ns.name)
	}
}

func (ns *namespaceState[T]) setAside(item T) {
	if ns.isWaiting == nil {
		ns.isWaiting = sets.New[T]()
	}
	if !ns.isWaiting.Has(item) {
		ns.isWaiting.Insert(item)
		ns.waiting = append(ns.waiting, item)
	}
}
