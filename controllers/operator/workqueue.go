package operator

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/bobbin-dev/bobbin/controllers/engine"
	"github.com/bobbin-dev/bobbin/controllers/model"
)

const (
	firstRetry   = 50 * time.Millisecond
	slowestRetry = 10 * time.Second
)

// workQueue is a client-go workqueue with its workers. Its items are retried, with back-off, until they succeed.
type workQueue[T comparable] struct {
	workqueue.TypedRateLimitingInterface[T]
	name    string
	limiter *limiter[T]
	do      func(context.Context, T) error
}

func newWorkQueue[T comparable](name string, concurrency int, do func(context.Context, T) error, namespaceOf func(T) string) *workQueue[T] {
	backOff := workqueue.NewTypedItemExponentialFailureRateLimiter[T](firstRetry, slowestRetry)
	queue := workqueue.NewTypedRateLimitingQueueWithConfig(backOff, workqueue.TypedRateLimitingQueueConfig[T]{Name: name})
	return &workQueue[T]{TypedRateLimitingInterface: queue, name: name, limiter: newLimiter(concurrency, queue, namespaceOf), do: do}
}

func (q *workQueue[T]) run(ctx context.Context, log logr.Logger) {
	context.AfterFunc(ctx, q.ShutDown)
	var workers sync.WaitGroup
	for range cap(q.limiter.slots) * workersPerSlot {
		workers.Go(func() {
			for item, _, closed := q.limiter.take(q.Get); !closed; item, _, closed = q.limiter.take(q.Get) {
				q.process(ctx, log, item)
			}
		})
	}
	workers.Wait()
}

func (q *workQueue[T]) process(ctx context.Context, log logr.Logger, item T) {
	defer q.limiter.finish(item)
	if ctx.Err() != nil {
		return
	}
	err := q.do(ctx, item)
	if err == nil || ctx.Err() != nil {
		q.Forget(item)
		return
	}
	if errors.Is(err, engine.ErrBlocked) {
		q.AddRateLimited(item)
		return
	}
	// Only the first failure is logged by default. The rest would fill the log for as long as the cause lasts.
	log.V(min(q.NumRequeues(item), 1)).Info("Will retry", "workqueue", q.name, "cause", err.Error())
	if seconds, suggested := apierrors.SuggestsClientDelay(err); suggested && seconds > 0 {
		q.AddAfter(item, min(time.Duration(seconds)*time.Second, slowestRetry))
		return
	}
	q.AddRateLimited(item)
}

// runInBatches is run for releases. It works on half as many items at a time as the queue has slots, the items of
// each batch in parallel, which bounds what a large release takes from the API server.
// The items of a slow namespace go beside the batches, which do not wait for them.
func (q *workQueue[T]) runInBatches(ctx context.Context, log logr.Logger) {
	context.AfterFunc(ctx, q.ShutDown)
	// Two batches overlap, so that the slowest delete of one does not leave the API server idle.
	var previous <-chan struct{}
	for {
		var batch sync.WaitGroup
		size := 0
		for size == 0 || (size < cap(q.limiter.slots)/2 && q.Len() > 0) {
			item, slow, closed := q.limiter.take(q.Get)
			if closed {
				return
			}
			if size++; slow {
				go q.process(ctx, log, item)
			} else {
				batch.Go(func() { q.process(ctx, log, item) })
			}
		}
		releaseBatches.Observe(float64(size))

		done := make(chan struct{})
		go func() { batch.Wait(); close(done) }()
		if previous != nil {
			select {
			case <-previous:
			case <-time.After(slowAfter):
			}
		}
		previous = done
	}
}

// AddReconciler has a manager run the reconciler of a kind whenever the engine asks, which it first does
// after recovery. concurrency is how many reconciles run at once, not counting those of slow namespaces.
func (o *Operator) AddReconciler(mgr ctrl.Manager, kind model.Kind, name string, concurrency int, r reconcile.Reconciler) error {
	// The default ceiling of 1,000 s would leave work waiting long after an outage has ended.
	backOff := workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](10*time.Millisecond, slowestRetry)
	queue := priorityqueue.New(name, func(o *priorityqueue.Opts[reconcile.Request]) { o.RateLimiter = backOff })
	o.reconciles[kind] = &reconcilerQueue{queue, newLimiter(concurrency, queue, func(r reconcile.Request) string { return r.Namespace })}
	// The builder wants a source, but only the engine adds to the queue.
	silent := source.Func(func(context.Context, workqueue.TypedRateLimitingInterface[reconcile.Request]) error { return nil })
	return ctrl.NewControllerManagedBy(mgr).Named(name).WatchesRawSource(silent).WithOptions(controller.Options{
		MaxConcurrentReconciles: concurrency * workersPerSlot,
		NewQueue: func(string, workqueue.TypedRateLimiter[reconcile.Request]) workqueue.TypedRateLimitingInterface[reconcile.Request] {
			return o.reconciles[kind]
		},
	}).Complete(r)
}

// reconcile queues an object. A first one goes ahead of the others, however many a mass kill has queued.
func (o *Operator) reconcile(key model.Key, first bool) {
	switch request := (reconcile.Request{NamespacedName: key.NamespacedName}); {
	case key.Kind == model.WaitingPod:
		o.explanations.Add(key)
	case first:
		o.reconciles[key.Kind].AddWithOpts(priorityqueue.AddOpts{Priority: new(1)}, request)
	default:
		o.reconciles[key.Kind].Add(request)
	}
}

// reconcilerQueue is a controller's queue behind a limiter.
type reconcilerQueue struct {
	priorityqueue.PriorityQueue[reconcile.Request]
	limiter *limiter[reconcile.Request]
}

func (q *reconcilerQueue) GetWithPriority() (request reconcile.Request, priority int, closed bool) {
	request, _, closed = q.limiter.take(func() (next reconcile.Request, closed bool) {
		next, priority, closed = q.PriorityQueue.GetWithPriority()
		return next, closed
	})
	return request, priority, closed
}

func (q *reconcilerQueue) Done(request reconcile.Request) { q.limiter.finish(request) }
