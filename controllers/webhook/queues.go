package webhook

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"sync"

	"k8s.io/apimachinery/pkg/api/equality"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/retry"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/queue"
)

var errQueuesUnread = errors.New("the queues have not been read yet")

// queues follows the Queue objects. It builds their tree only when one is needed, so a
// thousand queues that arrive together cost one build.
type queues struct {
	synced toolscache.DoneChecker

	mu       sync.Mutex
	declared map[string]*v1alpha1.QueueSpec
	built    *queue.Tree
}

func watchQueues(informers cache.Informers) (*queues, error) {
	q := &queues{declared: map[string]*v1alpha1.QueueSpec{}}
	informer, err := informers.GetInformer(context.Background(), &v1alpha1.Queue{})
	if err != nil {
		return nil, fmt.Errorf("watch queues: %w", err)
	}
	registration, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc:    func(object any) { q.set(object.(*v1alpha1.Queue)) },
		UpdateFunc: func(_, object any) { q.set(object.(*v1alpha1.Queue)) },
		DeleteFunc: func(object any) {
			name, _ := toolscache.DeletionHandlingObjectToName(object) // A queue, or its tombstone, has a name.
			q.declare(name.Name, nil)
		},
	})
	if err != nil {
		return nil, fmt.Errorf("watch queues: %w", err)
	}
	q.synced = registration.HasSyncedChecker()
	return q, nil
}

func (q *queues) set(object *v1alpha1.Queue) {
	if !object.Declared() {
		q.declare(object.Name, nil)
		return
	}
	q.declare(object.Name, &object.Spec)
}

// declare records a queue's spec, or with nil that it has none.
func (q *queues) declare(name string, spec *v1alpha1.QueueSpec) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if equality.Semantic.DeepEqual(q.declared[name], spec) {
		return // Most updates are to the status.
	}
	q.declared[name], q.built = spec, nil
	if spec == nil {
		delete(q.declared, name)
	}
}

// tree returns the queues as they stand. It waits for them all, since a missing one may hold a rule.
func (q *queues) tree(ctx context.Context) (*queue.Tree, error) {
	select {
	case <-q.synced.Done():
	case <-ctx.Done():
		return nil, errQueuesUnread
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.built == nil {
		q.built = queue.Build(queue.Source{Declared: maps.Clone(q.declared)})
	}
	return q.built, nil
}

func (q *queues) ready(*http.Request) error {
	if !toolscache.IsDone(q.synced) {
		return errQueuesUnread
	}
	return nil
}

// +kubebuilder:rbac:groups=bobbin.dev,resources=queues,verbs=get;delete

// declareQueue deletes the object that Bobbin made to show an undeclared queue, when someone
// creates a Queue of that name. Their request would otherwise fail with AlreadyExists.
func (w *webhook) declareQueue(ctx context.Context, r *review) error {
	if ptr.Deref(r.DryRun, false) {
		return nil
	}
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		stored := &v1alpha1.Queue{}
		if err := w.live.Get(ctx, client.ObjectKey{Name: r.Name}, stored); err != nil || stored.Declared() {
			return err
		}
		return w.writer.Delete(ctx, stored, client.Preconditions{ResourceVersion: &stored.ResourceVersion})
	})
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("remove Bobbin's own object for queue %s: %w", r.Name, err)
	}
	return nil
}
