package kubelet

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	coordinationapply "k8s.io/client-go/applyconfigurations/coordination/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/retry"
	nodeutil "k8s.io/component-helpers/node/util"
)

// A kubelet's defaults.
const (
	leaseSeconds   = 40
	leaseInterval  = 10 * time.Second
	statusInterval = 5 * time.Minute
)

// editRetries outlasts the several controllers that write to a new Node.
var editRetries = wait.Backoff{Steps: 50, Duration: 2 * pollInterval, Jitter: 1}

// Runtime is how a node treats its pods' containers.
type Runtime int

const (
	// Played runs nothing. A container lasts until Fleet.Exit ends it, unless its
	// command is made of sleep, exit, true, false, echo and trap, which are acted out.
	Played Runtime = iota
	// Processes runs each container's command as a local process, with no isolation.
	Processes
)

// NodeSpec describes a node.
type NodeSpec struct {
	Name    string
	Runtime Runtime
	// Allocatable overrides or adds to 4 CPUs, 16 GiB of memory, 100 GiB of
	// ephemeral storage and 110 pods.
	Allocatable corev1.ResourceList
	// Devices is how many GPUs the node lists in a ResourceSlice, for GPUClass.
	Devices int
	// Labels add to the host name, operating system and architecture.
	Labels map[string]string
	Taints []corev1.Taint
	// AllowedUnsafeSysctls is the kubelet's setting of that name: sysctls, or
	// patterns such as "net.core.*", that pods may set besides the safe ones.
	AllowedUnsafeSysctls []string
	// AppArmor says that the host has AppArmor. Without it, the node refuses pods that ask for a profile.
	AppArmor bool
}

// Resources returns a list of CPU and memory. It panics on a malformed quantity.
func Resources(cpu, memory string) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse(memory)}
}

func (s NodeSpec) object() *corev1.Node {
	allocatable := Resources("4", "16Gi")
	allocatable[corev1.ResourceEphemeralStorage] = resource.MustParse("100Gi")
	allocatable[corev1.ResourcePods] = resource.MustParse("110")
	maps.Copy(allocatable, s.Allocatable)
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: s.Name, Labels: labels.Merge(labels.Set{
			corev1.LabelHostname:   s.Name,
			corev1.LabelOSStable:   operatingSystem,
			corev1.LabelArchStable: "amd64",
		}, s.Labels)},
		Spec:   corev1.NodeSpec{Taints: s.Taints},
		Status: corev1.NodeStatus{Capacity: allocatable, Allocatable: allocatable, Conditions: healthy()},
	}
}

func healthy() []corev1.NodeCondition {
	now := metav1.Now()
	condition := func(kind corev1.NodeConditionType, status corev1.ConditionStatus, reason string) corev1.NodeCondition {
		return corev1.NodeCondition{Type: kind, Status: status, Reason: reason, LastHeartbeatTime: now, LastTransitionTime: now}
	}
	return []corev1.NodeCondition{
		condition(corev1.NodeMemoryPressure, corev1.ConditionFalse, "KubeletHasSufficientMemory"),
		condition(corev1.NodeDiskPressure, corev1.ConditionFalse, "KubeletHasNoDiskPressure"),
		condition(corev1.NodePIDPressure, corev1.ConditionFalse, "KubeletHasSufficientPID"),
		condition(corev1.NodeReady, corev1.ConditionTrue, "KubeletReady"),
	}
}

// Node is a sandbox node with a kubelet.
type Node struct {
	// Name is the name of the Node object.
	Name string

	fleet    *Fleet
	spec     NodeSpec
	lifetime context.Context
	retire   context.CancelFunc
	// posting keeps a heartbeat from undoing a fault that is being staged.
	posting sync.Mutex

	// The fleet's lock guards the rest.
	workers                            sets.Set[*worker]
	silent, ignoring, holding, failing bool
	refusals                           []string
}

// Add registers a node that is ready for pods.
func (f *Fleet) Add(ctx context.Context, spec NodeSpec) (*Node, error) {
	if err := f.watch(ctx); err != nil {
		return nil, err
	}
	n := &Node{Name: spec.Name, fleet: f, spec: spec, workers: sets.New[*worker]()}
	if err := n.register(ctx); err != nil {
		return nil, err
	}
	n.lifetime, n.retire = context.WithCancel(f.lifetime)
	n.change(func() { f.nodes[n.Name] = n })
	go wait.UntilWithContext(n.lifetime, n.heartbeat, leaseInterval)
	return n, nil
}

// AddBare registers ready Node objects with no kubelet behind them, named
// after spec with "-0", "-1" and so on. Their pods stay Pending. They send no
// heartbeats, so a node life-cycle controller soon finds them unreachable.
func (f *Fleet) AddBare(ctx context.Context, count int, spec NodeSpec) error {
	prefix := spec.Name
	for i := range count {
		spec.Name = fmt.Sprintf("%s-%d", prefix, i)
		if err := f.create(ctx, spec, spec.object()); err != nil {
			return err
		}
	}
	return nil
}

func (n *Node) register(ctx context.Context) error {
	object := n.spec.object()
	object.Status.Addresses = []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: loopback}}
	object.Status.DaemonEndpoints.KubeletEndpoint.Port = int32(n.fleet.logs.Listener.Addr().(*net.TCPAddr).Port)
	return n.fleet.create(ctx, n.spec, object)
}

func (f *Fleet) create(ctx context.Context, spec NodeSpec, node *corev1.Node) error {
	if err := f.publishDevices(ctx, spec); err != nil {
		return err
	}
	stored, err := f.client.CoreV1().Nodes().Create(ctx, node, metav1.CreateOptions{})
	if err == nil && len(stored.Spec.Taints) > len(node.Spec.Taints) {
		// Admission has marked it not ready, and the controller that would lift that may be absent.
		err = f.setHealthTaints(ctx, node.Name)
	}
	if err != nil {
		return fmt.Errorf("register node %s: %w", node.Name, err)
	}
	return nil
}

// setHealthTaints replaces the node's not-ready and unreachable taints.
func (f *Fleet) setHealthTaints(ctx context.Context, name string, taints ...corev1.Taint) error {
	return f.editNode(ctx, name, f.client.CoreV1().Nodes().Update, func(node *corev1.Node) {
		node.Spec.Taints = append(slices.DeleteFunc(node.Spec.Taints, func(taint corev1.Taint) bool {
			return taint.Key == corev1.TaintNodeNotReady || taint.Key == corev1.TaintNodeUnreachable
		}), taints...)
	})
}

func (n *Node) editStatus(ctx context.Context, edit func(*corev1.NodeStatus)) error {
	return n.fleet.editNode(ctx, n.Name, n.fleet.client.CoreV1().Nodes().UpdateStatus, func(node *corev1.Node) { edit(&node.Status) })
}

type nodeWrite func(context.Context, *corev1.Node, metav1.UpdateOptions) (*corev1.Node, error)

func (f *Fleet) editNode(ctx context.Context, name string, write nodeWrite, edit func(*corev1.Node)) error {
	return retry.RetryOnConflict(editRetries, func() error {
		node, err := f.client.CoreV1().Nodes().Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		edit(node)
		_, err = write(ctx, node, metav1.UpdateOptions{})
		return err
	})
}

// heartbeat renews the lease, and posts the status when it is old or the
// control plane has given the node up. What fails is tried at the next beat.
func (n *Node) heartbeat(ctx context.Context) {
	n.posting.Lock()
	defer n.posting.Unlock()
	n.fleet.mu.Lock()
	silent := n.silent
	n.fleet.mu.Unlock()
	if silent {
		return
	}
	_ = n.renewLease(ctx)
	node, err := n.fleet.cachedNodes.Get(n.Name)
	if err != nil {
		return
	}
	switch _, ready := nodeutil.GetNodeCondition(&node.Status, corev1.NodeReady); {
	case ready == nil:
	case ready.Status == corev1.ConditionUnknown:
		_ = n.editStatus(ctx, func(status *corev1.NodeStatus) { status.Conditions = healthy() })
	case time.Since(ready.LastHeartbeatTime.Time) > statusInterval:
		_ = n.editStatus(ctx, func(status *corev1.NodeStatus) {
			for i := range status.Conditions {
				status.Conditions[i].LastHeartbeatTime = metav1.Now()
			}
		})
	}
}

func (n *Node) renewLease(ctx context.Context) error {
	lease := coordinationapply.Lease(n.Name, corev1.NamespaceNodeLease).WithSpec(coordinationapply.LeaseSpec().
		WithHolderIdentity(n.Name).WithLeaseDurationSeconds(leaseSeconds).WithRenewTime(metav1.NowMicro()))
	_, err := n.fleet.client.CoordinationV1().Leases(corev1.NamespaceNodeLease).
		Apply(ctx, lease, metav1.ApplyOptions{FieldManager: UserAgent, Force: true})
	return err
}

// change edits the node under the lock, then catches up with whatever the edit
// may have let through: news for its workers, and new pods, oldest first.
func (n *Node) change(edit func()) {
	f := n.fleet
	f.mu.Lock()
	defer f.mu.Unlock()
	edit()
	f.released.Broadcast()
	for w := range n.workers {
		w.obey()
		f.reports.Add(w)
	}
	pods, _ := f.cachedPods.List(labels.Everything()) // A cache cannot fail.
	pods = slices.DeleteFunc(pods, func(pod *corev1.Pod) bool { return pod.Spec.NodeName != n.Name })
	slices.SortFunc(pods, func(a, b *corev1.Pod) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	for _, pod := range pods {
		f.arrivals.Add(cache.MetaObjectToName(pod))
	}
}
