package simulation

import (
	"errors"
	"iter"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

// Fault is what goes wrong with one request to the API server.
type Fault int

// The faults.
const (
	NoFault Fault = iota
	// Forbidden requests are certainly not carried out, as under a full ResourceQuota.
	Forbidden
	// Dropped, Unanswered and Late requests all time out. The first is never carried out,
	// the second at once, and the third lateBy later.
	Dropped
	Unanswered
	Late
)

const lateBy = 20 * time.Second

var (
	errTimeout   = apierrors.NewTimeoutError("the request got no answer", 0)
	errForbidden = apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("exceeded quota"))
	errCrashed   = errors.New("the operator is dead")
)

// task is one item of one of the operator's workqueues. It is retried, with back-off, until it succeeds.
type task struct {
	*operator
	do       func(*task) error
	failures int
	began    time.Time
	// sent is when its latest request left.
	sent time.Time

	// These are set once Work has begun the task as a coroutine, which pauses around each request.
	pause  func(struct{}) bool
	resume func() (struct{}, bool)
	stop   func()
	fault  Fault
}

func (o *operator) spawn(do func(*task) error) { o.tasks = append(o.tasks, &task{operator: o, do: do}) }

func (t *task) run() {
	if t.began = t.now; t.do(t) == nil {
		return
	}
	retry := &task{operator: t.operator, do: t.do, failures: t.failures + 1}
	t.After(min(50*time.Millisecond<<min(t.failures, 8), 10*time.Second), func() { t.tasks = append(t.tasks, retry) })
}

// request makes one call to the API server. Anything may happen before it, and before its answer.
func (t *task) request(call func() error) error {
	if t.pause != nil && !t.pause(struct{}{}) {
		return errCrashed
	}
	t.requests++
	t.sent = t.now
	err := error(errTimeout)
	switch t.fault {
	case NoFault:
		err = t.land(call, false)
	case Forbidden:
		err = errForbidden
	case Unanswered:
		_ = t.land(call, false)
	case Late:
		t.After(lateBy, func() { _ = t.land(call, true) })
	case Dropped:
	}
	if t.pause != nil && !t.pause(struct{}{}) {
		return errCrashed
	}
	return err
}

func (t *task) land(call func() error, late bool) error {
	t.landing = Landing{Decided: t.began, Late: late, Orphaned: t.Cluster.operator != t.operator}
	defer func() { t.landing = Landing{} }()
	return call()
}

// get reads an object from the API server.
func get[T any, P Object[T]](t *task, store *Store[T, P], key types.NamespacedName) (P, error) {
	var object P
	err := t.request(func() (err error) { object, err = store.find(Ref{NamespacedName: key}); return err })
	return object, err
}

// edit changes an object in the API server, and returns the answer.
func edit[T any, P Object[T]](t *task, store *Store[T, P], ref Ref, change func(P)) (P, error) {
	var object P
	err := t.request(func() (err error) { object, err = store.Edit(ref, change); return err })
	return object, err
}

func (o *operator) finishTasks() {
	tasks := o.tasks
	o.tasks = nil
	for _, t := range tasks {
		if t.resume == nil {
			t.run()
			continue
		}
		for t.fault = NoFault; t.step(); {
		}
	}
}

func (t *task) step() (more bool) {
	if t.resume == nil {
		t.resume, t.stop = iter.Pull(func(pause func(struct{}) bool) {
			t.pause = pause
			t.run()
		})
	}
	_, more = t.resume()
	return more
}

// Tasks counts the pieces of I/O that the operator has begun or is ready to.
func (c *Cluster) Tasks() int {
	if c.operator == nil {
		return 0
	}
	return len(c.operator.tasks)
}

// Work takes one of the operator's tasks, picked by any number, one step on: up to its next request,
// through that request with the fault, or through the answer.
func (c *Cluster) Work(pick int, fault Fault) {
	if c.Tasks() == 0 {
		return
	}
	o := c.operator
	i := pick % len(o.tasks)
	if o.tasks[i].fault = fault; !o.tasks[i].step() {
		o.tasks = slices.Delete(o.tasks, i, i+1)
	}
}

// Landing says how a write came to land.
type Landing struct {
	// Decided is when the operator began the task that made it. It is zero for anyone else's write.
	Decided time.Time
	// Late writes had timed out, and Orphaned ones were sent by an operator that has since crashed.
	Late, Orphaned bool
}

// Landing tells a watcher of the write that it is hearing of.
func (c *Cluster) Landing() Landing { return c.landing }
