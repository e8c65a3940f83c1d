package cluster

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
)

const (
	// snapshotLife bounds how often a busy cluster is sorted and summed, however many people look.
	snapshotLife = 500 * time.Millisecond
	// leaseInterval is how often the Lease is read. Its rights are often get alone.
	leaseInterval = 5 * time.Second
)

// Live is the cluster as watches report it.
type Live struct {
	queues       *mirror[*v1alpha1.Queue, *view.Queue]
	applications *mirror[*v1alpha1.Application, *view.Application]
	pods         *mirror[*corev1.Pod, *view.Pod]
	nodes        *mirror[*corev1.Node, *view.Node]
	allocations  *mirror[*v1alpha1.ContainerAllocation, *view.Allocation]
	// watchAllocations is put off until someone looks at one application, to bring the first view sooner.
	watchAllocations func()
	operator         atomic.Pointer[view.Operator]
	changes          atomic.Int64

	mu       sync.Mutex
	snapshot *view.Snapshot
	takenAt  time.Time
	seen     int64
}

// Live watches the cluster until the context ends, and returns once it has a first picture. It
// covers the namespace that a flag names, else all, else the one that the user may see.
func (c *Client) Live(ctx context.Context) (*Live, error) {
	namespace := metav1.NamespaceAll
	if c.NamespaceGiven {
		namespace = c.Namespace
	}
	every := func(kind client.ObjectList) func(string) *cache.ListWatch {
		return func(namespace string) *cache.ListWatch { return c.source(kind, namespace, metav1.ListOptions{}) }
	}
	l := &Live{}
	l.queues = newMirror("queues", &l.changes, view.QueueOf)
	l.applications = newMirror("applications", &l.changes, view.ApplicationOf)
	l.pods = newMirror("pods", &l.changes, view.PodOf)
	l.nodes = newMirror("nodes", &l.changes, view.NodeOf)
	l.allocations = newMirror("container allocations", &l.changes, view.AllocationOf)

	go l.queues.run(ctx, "", "", every(&v1alpha1.QueueList{}))
	go l.nodes.run(ctx, "", "", every(&corev1.NodeList{}))
	go l.pods.run(ctx, namespace, c.Namespace, every(&corev1.PodList{}))
	go l.applications.run(ctx, namespace, c.Namespace, func(namespace string) *cache.ListWatch {
		source := every(&v1alpha1.ApplicationList{})(namespace)
		source.ListWithContextFunc = func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			return c.listApplications(ctx, namespace, options)
		}
		return source
	})
	l.watchAllocations = sync.OnceFunc(func() {
		go l.allocations.run(ctx, namespace, c.Namespace, every(&v1alpha1.ContainerAllocationList{}))
	})

	readLease := func(ctx context.Context) {
		l.operator.Store(new(c.Operator(ctx)))
		l.changes.Add(1)
	}
	readLease(ctx)
	go wait.UntilWithContext(ctx, readLease, leaseInterval)

	return l, unbearable(l.applications.wait(ctx), l.queues.wait(ctx), l.pods.wait(ctx), l.nodes.wait(ctx))
}

// Snapshot returns the cluster as it is, or was a moment ago.
func (l *Live) Snapshot() *view.Snapshot {
	l.mu.Lock()
	defer l.mu.Unlock()
	changes := l.changes.Load()
	if l.snapshot != nil && (changes == l.seen || time.Since(l.takenAt) < snapshotLife) {
		return l.snapshot
	}
	s := &view.Snapshot{}
	s.Queues = view.Tree(l.queues.read(&s.Gaps))
	declared := l.applications.read(&s.Gaps)
	s.Pods = l.pods.read(&s.Gaps)
	s.Applications = view.Applications(declared, s.Pods)
	s.Nodes = view.Occupy(l.nodes.read(&s.NodeGaps), s.Pods, s.Applications)
	s.Operator = l.operator.Load().Given(s.Applications...)
	l.snapshot, l.takenAt, l.seen = s, time.Now(), changes
	return s
}

// Allocations returns an application's allocations, and what they lack.
func (l *Live) Allocations(ctx context.Context, a *view.Application) (allocations []*view.Allocation, gaps []string) {
	if a.Adopted {
		return nil, nil
	}
	l.watchAllocations()
	_ = l.allocations.wait(ctx) // Reading reports the fault as a gap.
	allocations = view.AllocationsOf(a.ID, l.allocations.read(&gaps))
	return allocations, gaps
}
