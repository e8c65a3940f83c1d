package cluster

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
)

const (
	// snapshotLife bounds how often the cluster is sorted and summed, however many people look.
	snapshotLife = 500 * time.Millisecond
	// leaseInterval is how often the Lease is read. Its rights are often get alone.
	leaseInterval = 5 * time.Second
)

// Live is the cluster as watches report it.
type Live struct {
	queues       *mirror[*view.Queue]
	applications *mirror[*view.Application]
	pods         *mirror[*view.Pod]
	nodes        *mirror[*view.Node]
	// allocations starts its mirror only when someone looks at one application, to bring the first view sooner.
	allocations func() *mirror[*view.Allocation]
	operator    atomic.Pointer[view.Operator]

	mu       sync.Mutex
	snapshot *view.Snapshot
	takenAt  time.Time
}

// Live watches the cluster until the context ends, and returns once it has a first picture. It
// covers the namespace that a flag names, else all, else the one that the user may see.
func (c *Client) Live(ctx context.Context) (*Live, error) {
	namespace := metav1.NamespaceAll
	if c.NamespaceGiven {
		namespace = c.Namespace
	}
	l := &Live{
		queues:       startMirror(ctx, c, &v1alpha1.QueueList{}, scope{what: "queues"}, view.QueueOf),
		nodes:        startMirror(ctx, c, &corev1.NodeList{}, scope{what: "nodes"}, view.NodeOf),
		pods:         startMirror(ctx, c, &corev1.PodList{}, c.scope("pods", namespace), view.PodOf),
		applications: startMirror(ctx, c, &v1alpha1.ApplicationList{}, c.scope("applications", namespace), view.ApplicationOf),
		allocations: sync.OnceValue(func() *mirror[*view.Allocation] {
			return startMirror(ctx, c, &v1alpha1.ContainerAllocationList{}, c.scope("container allocations", namespace), view.AllocationOf)
		}),
	}

	readLease := func(ctx context.Context) { l.operator.Store(new(c.Operator(ctx))) }
	readLease(ctx)
	go wait.UntilWithContext(ctx, readLease, leaseInterval)

	return l, unbearable(l.applications.wait(ctx), l.queues.wait(ctx), l.pods.wait(ctx), l.nodes.wait(ctx))
}

// Snapshot returns the cluster as it is, or was a moment ago.
func (l *Live) Snapshot() *view.Snapshot {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.takenAt) < snapshotLife {
		return l.snapshot
	}
	s := &view.Snapshot{}
	s.Queues = view.Tree(l.queues.read(&s.Gaps))
	s.Applications, s.Pods = view.Sorted(l.applications.read(&s.Gaps)), l.pods.read(&s.Gaps)
	s.Nodes = view.Occupy(l.nodes.read(&s.NodeGaps), s.Pods, s.Applications)
	s.Operator = l.operator.Load().Given(s.Applications...)
	l.snapshot, l.takenAt = s, time.Now()
	return s
}

// Allocations returns an application's allocations, and what they lack.
func (l *Live) Allocations(ctx context.Context, a *view.Application) (allocations []*view.Allocation, gaps []string) {
	if a.Adopted {
		return nil, nil
	}
	_ = l.allocations().wait(ctx) // Reading reports the fault as a gap.
	allocations = view.AllocationsOf(a.ID, l.allocations().read(&gaps))
	return allocations, gaps
}

// mirror holds what is shown of each object of one kind, which a reflector keeps up to date.
type mirror[V any] struct {
	store cache.Store
	scope atomic.Pointer[scope]
	// answered is closed after the first list, whatever came of it.
	answered chan struct{}
}

// startMirror mirrors a scope until the context ends.
func startMirror[T client.Object, V any](ctx context.Context, c *Client, kind client.ObjectList, s scope, describe func(T) V) *mirror[V] {
	m := &mirror[V]{answered: make(chan struct{})}
	m.store = cache.NewStore(cache.MetaNamespaceKeyFunc, cache.WithTransformer(func(object any) (any, error) { return describe(object.(T)), nil }))
	m.scope.Store(new(s))
	answer := sync.OnceFunc(func() { close(m.answered) })
	source := &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (list runtime.Object, err error) {
			s.read(func(namespace string) error {
				list, err = c.source(kind, namespace, metav1.ListOptions{}).ListWithContext(ctx, options)
				return listed(s.what, err)
			})
			m.scope.Store(new(s))
			if err != nil {
				answer()
			}
			return list, err
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			answer() // The reflector watches once it has stored the list.
			watcher, err := c.source(kind, s.namespace, metav1.ListOptions{}).WatchWithContext(ctx, options)
			if s.fault = nil; err != nil {
				s.fault = fmt.Errorf("watch %s: %w", s.what, err)
			}
			m.scope.Store(new(s))
			return watcher, err
		},
	}
	var example T
	go cache.NewReflector(cache.ToListWatcherWithWatchListSemantics(source, plainLists{}), example, m.store, 0).RunWithContext(ctx)
	return m
}

// plainLists makes a reflector start from a list, which is several times faster than an event for each object.
type plainLists struct{}

func (plainLists) IsWatchListSemanticsUnSupported() bool { return true }

// wait waits for the first list, and returns what is wrong with the mirror now.
func (m *mirror[V]) wait(ctx context.Context) error {
	select {
	case <-m.answered:
		return m.scope.Load().fault
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// read returns the items, and adds to gaps what they lack.
func (m *mirror[V]) read(gaps *[]string) []V {
	items := describe(m.store.List(), func(item *any) V { return (*item).(V) })
	*gaps = append(*gaps, m.scope.Load().gaps(len(items))...)
	return items
}
