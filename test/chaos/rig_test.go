package chaos

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/install"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
	"github.com/bobbin-dev/bobbin/test/harness"
	"github.com/bobbin-dev/bobbin/test/invariants"
)

const (
	nodeCPUs    = 16
	lostAfter   = 3 * time.Second
	gangTimeout = 15 * time.Second
	// patience is for anything to come right once the faults have stopped. Watches and retries back off for up to a minute.
	patience = 3 * time.Minute

	// labelNodes tells the three sorts of node apart. What a fault excuses on one sort, it does not on the others.
	labelNodes = "chaos.test/nodes"
	steady     = "steady"
	flaky      = "flaky"  // They flap and vanish.
	shared     = "shared" // The cluster's own scheduler fills them too.
)

var (
	nodes = map[string]string{
		"steady-0": steady, "steady-1": steady, "steady-2": steady, "steady-3": steady,
		"a-flaky": flaky, "b-flaky": flaky, "z-flaky": flaky, "m-shared": shared,
	}
	users = []string{"alice", "bob"}
	// cpuLimits are those of the queues that have one.
	cpuLimits = map[string]int64{"root.capped": 12, "root.small": 4}
	queues    = map[string]v1alpha1.QueueSpec{
		"root":         {Cluster: &v1alpha1.ClusterPolicy{PreemptionNoticeSeconds: new(int32(1))}},
		"root.batch":   harness.Capacity("64%"),
		"root.batch.a": {},
		"root.batch.b": {},
		"root.capped":  harness.CPULimit(v1alpha1.Share(fmt.Sprint(cpuLimits["root.capped"]))),
		"root.small":   harness.CPULimit(v1alpha1.Share(fmt.Sprint(cpuLimits["root.small"]))),
		"root.low":     harness.Capacity("5%"),
	}
)

// rig is a cluster under test, and the record of what has happened to it.
type rig struct {
	*harness.World
	*recorder
	install *install.Installation
	clients map[string]client.Client

	// succession is held while the operator is being replaced, or must not be.
	succession sync.Mutex
	current    atomic.Pointer[replica]
	// tenant numbers the namespace that is in line to be deleted.
	tenant, names atomic.Int64
	tenancy       sync.Mutex
	// injected counts the faults by name.
	injected map[string]int
}

func newRig(t *testing.T) *rig {
	klog.SetLoggerWithOptions(klog.Logger{}, klog.ContextualLogger(true)) // The nodes' watches complain of every restart.
	cluster, err := sandbox.Start(t.Context(), sandbox.Options{
		ControllerManager: true,
		// Only the faults make nodes unreachable, however long a busy machine takes to restart the API server.
		ControllerManagerArgs: []string{"--node-monitor-grace-period=1h"},
	})
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{
		World:    &harness.World{Cluster: cluster, T: t, Ctx: t.Context(), Namespace: "residents"},
		recorder: newRecorder(), clients: map[string]client.Client{}, injected: map[string]int{},
	}
	t.Cleanup(func() {
		if err := cluster.OperatorRaces(); err != nil {
			t.Error(err)
		}
		if t.Failed() {
			r.keepLogs()
		}
		_ = cluster.Stop() // The verdict stands whether or not a directory is left behind.
	})
	r.install, err = install.Apply(r.Ctx, cluster)
	r.Must(errors.Join(err, r.watch(r.Ctx, r.Identity)))
	for _, namespace := range []string{r.Namespace, claimsNamespace, r.tenantName()} {
		r.Must(r.CreateNamespace(r.Ctx, namespace))
	}
	for _, user := range users {
		identity, err := r.User(user, "system:masters")
		r.Must(err)
		r.clients[user], err = identity.NewClient()
		r.Must(err)
	}
	for name, sort := range nodes {
		_, err := r.Nodes.Add(r.Ctx, kubelet.NodeSpec{
			Name: name, Allocatable: kubelet.Resources(fmt.Sprint(nodeCPUs), "64Gi"), Devices: gpusPerNode,
			Labels: map[string]string{labelNodes: sort, corev1.LabelTopologyZone: zoneOf(name)},
		})
		r.Must(err)
	}
	r.supplyClaims()
	for name := range queues {
		r.declare(name)
	}
	r.forwardServices()
	r.succeed()
	r.Must(r.install.AwaitWebhook(r.Ctx))
	r.keepRunning(func() (*process.Process, error) { return r.StartScheduler(r.Ctx, nil) })
	r.keepRunning(func() (*process.Process, error) { return r.install.StartDelegate(r.Ctx) })
	return r
}

// keepRunning starts a kube-scheduler, and again whenever it exits, as its Deployment would.
// One may give up by itself when the API server is restarted under it.
func (r *rig) keepRunning(start func() (*process.Process, error)) {
	running, err := start()
	r.Must(err)
	var supervisor sync.WaitGroup
	r.T.Cleanup(supervisor.Wait)
	supervisor.Go(func() {
		// An error is one that persist has reported.
		_ = process.Supervise(r.Ctx, running, func(*process.Process) (next *process.Process, err error) {
			r.persist("restart a kube-scheduler", func() error {
				next, err = start()
				return err
			})
			return next, err
		})
	})
}

func (r *rig) tenantName() string { return fmt.Sprint("tenant-", r.tenant.Load()) }

func (r *rig) newName(stem string) string { return fmt.Sprint(stem, "-", r.names.Add(1)) }

// declare makes one of the queues, in place of any object that only shows its status.
func (r *rig) declare(name string) {
	r.persist("declare "+name, func() error {
		queue := &v1alpha1.Queue{ObjectMeta: metav1.ObjectMeta{Name: name}}
		err := r.Client.Get(r.Ctx, client.ObjectKeyFromObject(queue), queue)
		queue.Labels, queue.Spec = nil, queues[name]
		switch {
		case apierrors.IsNotFound(err):
			return r.Client.Create(r.Ctx, queue)
		case err != nil:
			return err
		case queue.DeletionTimestamp != nil:
			return errors.New("it is still being deleted")
		}
		return r.Client.Update(r.Ctx, queue)
	})
}

// persist repeats a step, as anyone must while servers come and go. Any goroutine may call it.
func (r *rig) persist(what string, step func() error) {
	var last error
	if wait.PollUntilContextTimeout(r.Ctx, 200*time.Millisecond, patience, true, func(context.Context) (bool, error) {
		last = step()
		return last == nil, nil
	}) != nil && r.Ctx.Err() == nil {
		r.T.Errorf("%s: %v", what, last)
	}
}

func (r *rig) anyNode(random *rand.Rand, sort string) *kubelet.Node {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(nodes)), func(name string) bool { return nodes[name] != sort })
	return r.Nodes.Node(names[random.IntN(len(names))])
}

// anyPod returns a running pod that may be harmed, if there is one.
func (r *rig) anyPod(pick func(int) int, role v1alpha1.Role) (*corev1.Pod, error) {
	var pods corev1.PodList
	if err := r.Client.List(r.Ctx, &pods, client.MatchingFields{"status.phase": string(corev1.PodRunning)},
		client.MatchingLabels{v1alpha1.LabelRole: string(role)}); err != nil {
		return nil, err
	}
	if len(pods.Items) == 0 {
		return nil, errNoTarget
	}
	pod := &pods.Items[pick(len(pods.Items))]
	// Each loss would double the wait for its next attempt, and the cluster would take minutes to come to rest.
	if pod.Namespace == r.Namespace && role == v1alpha1.RoleMaster {
		return nil, errNoTarget
	}
	return pod, nil
}

func (r *rig) report(violations []invariants.Violation) {
	r.T.Helper()
	for _, v := range violations[:min(len(violations), 30)] {
		r.T.Error(v)
	}
}

// keepLogs saves what it takes to explain a failure, since no run can be repeated exactly.
func (r *rig) keepLogs() {
	dir, err := os.MkdirTemp("", "bobbin-chaos-")
	if err != nil {
		r.T.Log(err)
		return
	}
	objects, _ := r.Kubectl(context.Background(), "get", "bq,bapp,balloc,pods,nodes", "--all-namespaces", "--output=yaml")
	files := map[string]string{"objects.yaml": objects, "timeline.txt": r.timeline(r.Nodes.Journal())}
	for i, replica := range r.evidence().replicas {
		files[fmt.Sprintf("operator-%d.log", i)] = replica.Log()
	}
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(dir+"/"+name, []byte(text), 0o600))
	}
	r.T.Logf("The timeline, the objects and the operators' logs are in %s", dir)
	if err != nil {
		r.T.Log(err)
	}
}
