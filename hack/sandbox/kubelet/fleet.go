// Package kubelet provides the sandbox's nodes. To the API server each looks as
// a real kubelet does, but it runs a pod's command as a local process or only
// plays its life cycle, and it can be told to misbehave.
//
// One lock guards every node and pod, and is never held across an API call.
// Whatever happens is in the journal before it is in any status.
package kubelet

import (
	"context"
	"fmt"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/kubernetes"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"

	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
)

const (
	// UserAgent marks the nodes' requests.
	UserAgent = "sandbox-kubelet"

	loopback     = "127.0.0.1"
	reporters    = 16
	pollInterval = 10 * time.Millisecond
)

// Config is what a Fleet needs from the sandbox around it.
type Config struct {
	// API must allow everything.
	API *rest.Config
	// Family runs the pods' processes and holds their files.
	Family *process.Family
	// Path is searched for pods' commands before the host's PATH.
	Path []string
	// Kubeconfig returns a file with the credentials of a pod's service account.
	Kubeconfig func(context.Context, *corev1.Pod) (string, error)
	// The logs endpoint serves with this key pair, to clients that CAFile signed.
	CertFile, KeyFile, CAFile string
}

// Fleet is every node of one sandbox. The nodes share one watch on pods, which
// starts with the first of them.
type Fleet struct {
	config   Config
	client   kubernetes.Interface
	lifetime context.Context
	shutDown context.CancelFunc
	logs     *httptest.Server

	watchOnce                 sync.Once
	podInformer, nodeInformer cache.SharedIndexInformer
	cachedPods                corelisters.PodLister
	cachedNodes               corelisters.NodeLister
	// arrivals has one consumer, so that pods are admitted in the order they came.
	arrivals workqueue.TypedInterface[cache.ObjectName]
	reports  workqueue.TypedRateLimitingInterface[*worker]

	mu sync.Mutex
	// released wakes the workers whose stop is being held.
	released *sync.Cond
	nodes    map[string]*Node
	workers  map[cache.ObjectName]*worker
	journal  []Entry
}

// NewFleet returns a fleet with no nodes.
func NewFleet(config Config) (*Fleet, error) {
	api := rest.CopyConfig(config.API)
	api.UserAgent, api.ContentType = UserAgent, runtime.ContentTypeProtobuf
	client, err := kubernetes.NewForConfig(api)
	if err != nil {
		return nil, err
	}
	f := &Fleet{
		config: config,
		client: client,
		podInformer: coreinformers.NewFilteredPodInformer(client, metav1.NamespaceAll, 0, nil,
			func(options *metav1.ListOptions) { options.FieldSelector = "spec.nodeName!=" }),
		nodeInformer: coreinformers.NewNodeInformer(client, 0, nil),
		arrivals:     workqueue.NewTyped[cache.ObjectName](),
		reports: workqueue.NewTypedRateLimitingQueue(
			workqueue.NewTypedItemExponentialFailureRateLimiter[*worker](pollInterval, time.Second)),
		nodes:   map[string]*Node{},
		workers: map[cache.ObjectName]*worker{},
	}
	f.cachedPods = corelisters.NewPodLister(f.podInformer.GetIndexer())
	f.cachedNodes = corelisters.NewNodeLister(f.nodeInformer.GetIndexer())
	f.released = sync.NewCond(&f.mu)
	f.lifetime, f.shutDown = context.WithCancel(context.Background())
	if _, err := f.podInformer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    f.notice,
		UpdateFunc: func(_, pod any) { f.notice(pod) },
		DeleteFunc: f.notice,
	}); err != nil {
		return nil, err
	}
	if err := f.serveLogs(); err != nil {
		return nil, fmt.Errorf("serve pod logs: %w", err)
	}
	return f, nil
}

// Node returns the node of that name, or nil.
func (f *Fleet) Node(name string) *Node {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.nodes[name]
}

// Reset kills every pod's containers and forgets the nodes and the journal. It
// leaves the API objects alone.
func (f *Fleet) Reset() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, node := range f.nodes {
		node.retire()
		node.powerOff()
	}
	clear(f.nodes)
	clear(f.workers)
	f.journal = nil
}

// Close ends the fleet.
func (f *Fleet) Close() {
	f.Reset()
	f.shutDown()
	f.arrivals.ShutDown()
	f.reports.ShutDown()
	_ = f.logs.Config.Close() // Nothing is left to serve.
}

func (f *Fleet) watch(ctx context.Context) error {
	f.watchOnce.Do(func() {
		go f.podInformer.RunWithContext(f.lifetime)
		go f.nodeInformer.RunWithContext(f.lifetime)
		go consume(f.arrivals, f.sync)
		for range reporters {
			go consume(f.reports, f.report)
		}
	})
	if !cache.WaitForCacheSync(ctx.Done(), f.podInformer.HasSynced, f.nodeInformer.HasSynced) {
		return fmt.Errorf("watch pods and nodes: %w", context.Cause(ctx))
	}
	return nil
}

func consume[T comparable](queue workqueue.TypedInterface[T], handle func(T)) {
	for {
		item, shutDown := queue.Get()
		if shutDown {
			return
		}
		handle(item)
		queue.Done(item)
	}
}

func (f *Fleet) notice(pod any) {
	if name, err := cache.DeletionHandlingObjectToName(pod); err == nil {
		f.arrivals.Add(name)
	}
}

// sync brings the node's view of one pod name up to date.
func (f *Fleet) sync(name cache.ObjectName) {
	pod, _ := f.cachedPods.Pods(name.Namespace).Get(name.Name) // Nil if it is gone.
	if node := f.follow(name, pod); node != nil {
		node.admit(pod)
	}
}

// follow passes a change on to the pod's worker. If the pod has none and needs
// one, it returns the node that should admit it.
func (f *Fleet) follow(name cache.ObjectName, pod *corev1.Pod) *Node {
	f.mu.Lock()
	defer f.mu.Unlock()
	if w := f.workers[name]; w != nil {
		if pod != nil && pod.UID == w.pod.UID {
			w.update(pod)
			return nil
		}
		delete(f.workers, name)
		w.update(nil)
	}
	if pod == nil || isTerminal(pod.Status.Phase) {
		return nil
	}
	return f.nodes[pod.Spec.NodeName]
}

func isTerminal(phase corev1.PodPhase) bool {
	return phase == corev1.PodSucceeded || phase == corev1.PodFailed
}

// Event is something that a node did with a pod.
type Event string

// A pod is either refused, or started and later stopped, or never gets that far.
const (
	// Started means that the pod's first container began to run.
	Started Event = "Started"
	// Stopped means that a started pod's last container ended for good.
	Stopped Event = "Stopped"
	// Refused means that the node failed the pod at admission.
	Refused Event = "Refused"
)

// Entry is one line of the journal, the nodes' own record of what ran. It is
// kept whether or not the API server heard of the event.
type Entry struct {
	Event Event
	Time  time.Time
	Node  string
	// Pod is the pod as the node first saw it. It must not be changed.
	Pod *corev1.Pod
	// ExitCode is a stopped pod's first non-zero exit code, sidecars aside.
	ExitCode int
	// Interrupted says that the pod was told to stop, or its node vanished, before it had ended.
	Interrupted bool
	// Reason is why the node refused or failed the pod, such as "OutOfcpu".
	Reason string
}

// Journal returns what all nodes have done since the last Reset, in order.
func (f *Fleet) Journal() []Entry {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.journal)
}

// record needs the lock.
func (w *worker) record(event Event) {
	if w.node.lifetime.Err() != nil {
		return // The node belongs to the time before a Reset.
	}
	entry := Entry{Event: event, Time: time.Now(), Node: w.node.Name, Pod: w.pod, Reason: w.failure.reason}
	if event == Stopped {
		entry.ExitCode, entry.Interrupted = w.exitCode(), w.interrupted
	}
	w.fleet.journal = append(w.fleet.journal, entry)
}
