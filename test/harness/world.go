// Package harness gives whole-cluster tests a clean sandbox, an operator that runs under the
// RBAC that Bobbin ships, and short ways to say what to make and what to expect.
// The tests of one package share a control plane, and run one after another.
package harness

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
)

const (
	// SystemNamespace is where the operator's service account is.
	SystemNamespace = "bobbin-system"
	// patience is far beyond what anything should take, since the machine may be busy.
	patience = 60 * time.Second
)

var (
	shared   *sandbox.Cluster
	operator sandbox.Identity
)

// Main runs a package's tests on one sandbox, with the controller manager and kube-scheduler. Call it from TestMain.
func Main(m *testing.M, apiServerArgs ...string) {
	if err := start(context.Background(), apiServerArgs); err != nil {
		fmt.Fprintln(os.Stderr, "start the sandbox:", err)
		os.Exit(1)
	}
	defer shared.Stop() //nolint:errcheck // The tests' verdict stands whether or not a directory is left behind.
	m.Run()
}

func start(ctx context.Context, apiServerArgs []string) (err error) {
	if shared, err = sandbox.Start(ctx, sandbox.Options{ControllerManager: true, Scheduler: true, APIServerArgs: apiServerArgs}); err != nil {
		return err
	}
	if err := shared.CreateNamespace(ctx, SystemNamespace); err != nil {
		return err
	}
	for _, args := range []string{
		"apply -f config/rbac/role.yaml -f config/rbac/master_role.yaml",
		"create clusterrolebinding bobbin --clusterrole=bobbin --serviceaccount=bobbin-system:bobbin",
		"create rolebinding bobbin -n bobbin-system --role=bobbin --serviceaccount=bobbin-system:bobbin",
	} {
		if _, err := shared.Kubectl(ctx, strings.Fields(args)...); err != nil {
			return err
		}
	}
	if operator, err = shared.ServiceAccount(ctx, SystemNamespace, "bobbin"); err != nil {
		return err
	}
	return shared.BuildOperator(ctx)
}

// World is one test's cluster: empty, but for a namespace of its own.
type World struct {
	*sandbox.Cluster
	T         *testing.T
	Ctx       context.Context
	Namespace string
	// Operator is nil while none runs.
	Operator *process.Process
	// OperatorIdentity is the service account that it runs as.
	OperatorIdentity sandbox.Identity

	flags []string
}

// New returns a world whose operator runs with the given flags.
func New(t *testing.T, flags ...string) *World {
	t.Helper()
	w := NewStopped(t, flags...)
	w.Start()
	return w
}

// NewStopped returns a world whose operator has yet to be started.
func NewStopped(t *testing.T, flags ...string) *World {
	t.Helper()
	w := &World{Cluster: shared, T: t, Ctx: t.Context(), Namespace: "test-" + rand.String(6), OperatorIdentity: operator, flags: flags}
	w.Must(w.Reset(w.Ctx))
	w.Must(w.CreateNamespace(w.Ctx, w.Namespace))
	t.Cleanup(func() {
		if t.Failed() {
			w.dump()
		}
		w.Crash()
	})
	return w
}

// Start starts the operator and waits until it has recovered.
func (w *World) Start() {
	w.T.Helper()
	var err error
	w.Operator, err = w.StartOperator(w.Ctx, sandbox.OperatorOptions{Kubeconfig: operator.Kubeconfig, Args: w.flags})
	w.Must(err)
}

// Crash kills the operator as kill -9 does.
func (w *World) Crash() {
	if w.Operator != nil {
		w.Operator.Kill()
		w.Operator = nil
	}
}

// Restart crashes the operator and starts another.
func (w *World) Restart() {
	w.T.Helper()
	w.Crash()
	w.Start()
}

// Must ends the test on an error.
func (w *World) Must(err error) {
	w.T.Helper()
	if err != nil {
		w.T.Fatal(err)
	}
}

// Eventually polls until check returns nil, and otherwise ends the test with its last error.
func (w *World) Eventually(check func() error) {
	w.T.Helper()
	w.Within(patience, 40*time.Millisecond, check)
}

// Within is Eventually for something that is known to be slow.
func (w *World) Within(limit, interval time.Duration, check func() error) {
	w.T.Helper()
	var last error
	if wait.PollUntilContextTimeout(w.Ctx, interval, limit, true, func(context.Context) (bool, error) {
		last = check()
		return last == nil, nil
	}) != nil {
		w.T.Fatal(last)
	}
}

// Node adds a node that plays its pods' life cycles, with that many CPUs.
func (w *World) Node(name, cpus string) *kubelet.Node {
	w.T.Helper()
	return w.addNode(cpus, kubelet.NodeSpec{Name: name})
}

// ZonedNode is Node in a zone.
func (w *World) ZonedNode(name, cpus, zone string) *kubelet.Node {
	w.T.Helper()
	return w.addNode(cpus, kubelet.NodeSpec{Name: name, Labels: map[string]string{corev1.LabelTopologyZone: zone}})
}

func (w *World) addNode(cpus string, spec kubelet.NodeSpec) *kubelet.Node {
	w.T.Helper()
	spec.Allocatable = kubelet.Resources(cpus, "64Gi")
	node, err := w.Nodes.Add(w.Ctx, spec)
	w.Must(err)
	return node
}

// Queue declares a queue, or replaces its spec.
func (w *World) Queue(name string, spec v1alpha1.QueueSpec) {
	w.T.Helper()
	queue := &v1alpha1.Queue{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: spec}
	w.Must(client.IgnoreAlreadyExists(w.Client.Create(w.Ctx, queue)))
	w.Edit(queue, func() { queue.Spec = spec })
}

// Create makes objects in the world's namespace.
func (w *World) Create(objects ...client.Object) {
	w.T.Helper()
	for _, object := range objects {
		object.SetNamespace(w.Namespace)
		w.Must(w.Client.Create(w.Ctx, object))
	}
}

// Edit reads an object, lets edit change it, and writes the difference.
func (w *World) Edit(object client.Object, edit func()) {
	w.T.Helper()
	w.Must(w.Client.Get(w.Ctx, client.ObjectKeyFromObject(object), object))
	before := client.MergeFrom(object.DeepCopyObject().(client.Object))
	edit()
	w.Must(w.Client.Patch(w.Ctx, object, before))
}

// Apply runs kubectl apply on a manifest, in the world's namespace. An error quotes kubectl.
func (w *World) Apply(manifest string) error {
	cmd := w.KubectlCommand(w.Ctx, w.Identity, "apply", "--namespace", w.Namespace, "--filename", "-")
	cmd.Stdin = strings.NewReader(manifest)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("kubectl apply: %w: %s", err, output)
	}
	return nil
}

// Pods lists an application's pods of one role, sorted by name.
func (w *World) Pods(application string, role v1alpha1.Role) []corev1.Pod {
	w.T.Helper()
	var pods corev1.PodList
	w.Must(w.Client.List(w.Ctx, &pods, client.InNamespace(w.Namespace),
		client.MatchingLabels{v1alpha1.LabelApplication: application, v1alpha1.LabelRole: string(role)}))
	return pods.Items
}

func (w *World) dump() {
	ctx := context.Background() // The test's own has ended.
	state, _ := w.Kubectl(ctx, "get", "bq,bapp,balloc,pods,pvc,resourceclaims", "--namespace", w.Namespace, "--output", "wide")
	w.T.Logf("The cluster:\n%s", state)
	if w.Operator != nil {
		log := w.Operator.Log()
		w.T.Logf("The operator's log:\n%s", log[max(0, len(log)-3000):])
	}
}
