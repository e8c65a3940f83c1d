package engine

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	ctrlsource "sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/bobbin-dev/bobbin/controllers/model"
)

// feed leads to one reconciler's queue.
type feed struct {
	started chan struct{}
	queue   priorityqueue.PriorityQueue[reconcile.Request]
}

func newFeed() *feed { return &feed{started: make(chan struct{})} }

// Start implements source.Source.
func (f *feed) Start(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	f.queue = queue.(priorityqueue.PriorityQueue[reconcile.Request]) // Every controller's is one.
	close(f.started)
	return nil
}

func (f *feed) String() string { return "engine" }

func (f *feed) wait(ctx context.Context) error {
	select {
	case <-f.started:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (f *feed) add(key types.NamespacedName) { f.queue.Add(reconcile.Request{NamespacedName: key}) }

// addFirst puts an object ahead of the others, however many a mass kill has queued.
func (f *feed) addFirst(key types.NamespacedName) {
	f.queue.AddWithOpts(priorityqueue.AddOpts{Priority: new(1)}, reconcile.Request{NamespacedName: key})
}

// Source is the only source of the reconciler of a kind. It is silent until the ledger has been rebuilt.
func (e *Engine) Source(kind model.Kind) ctrlsource.Source { return e.reconcilers[kind] }

// Turn is one pass of a reconciler over one object.
type Turn struct {
	// Due says that the pass may write what only shows progress.
	Due bool

	pacer *pacer
	key   model.Key
	began time.Time
}

// Turn begins a pass. Call it before taking the view that the pass works on.
func (e *Engine) Turn(key model.Key) Turn {
	return Turn{Due: e.pacer.take(key), pacer: e.pacer, key: key, began: time.Now()}
}

// Later asks for a pass that is due.
func (t Turn) Later() { t.pacer.add(progress, t.key) }

// Pass hands a turn that is due on to the next pass.
func (t Turn) Pass() {
	if t.Due {
		t.pacer.add(again, t.key)
	}
}

// Revisit asks for a pass that is due, at leisure, once anything in the cluster has changed.
func (t Turn) Revisit() { t.pacer.addSince(revisit, t.key, t.began) }

// ViewQueue returns what is known under a queue's name.
func (e *Engine) ViewQueue(name string) (view model.QueueView) {
	e.read(func(m *model.Model) { view = m.ViewQueue(name) })
	return view
}

// StartedAt is when this replica began to lead.
func (e *Engine) StartedAt() time.Time { return e.startedAt }
