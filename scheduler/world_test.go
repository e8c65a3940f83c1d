package scheduler

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// world plays the API server, the kubelets and the controllers around a scheduler.
// It holds the truth, from which another scheduler can be built at any time.
type world struct {
	t         testing.TB
	scheduler *Scheduler
	options   Options
	now       time.Time
	wakeAt    time.Time

	nodes    map[string]*corev1.Node
	queues   map[string]*v1alpha1.Queue
	budgets  []*policyv1.PodDisruptionBudget
	apps     map[facts.AppID]facts.Application
	asks     map[facts.AskID]facts.Ask
	pods     map[types.UID]*facts.Pod
	serial   int
	minimums map[facts.AppID]facts.Minimum
	runs     map[facts.AppID]facts.PastRun

	// objects holds those of storage and DRA. Only pods with claims, rules about other pods or a gate have templates and API objects.
	objects   map[string]plans.Object
	version   int
	templates map[facts.AskID]*corev1.Pod
	admitted  map[types.UID]*corev1.Pod

	setAsideSince map[string]time.Time

	// How the cluster behaves.
	kubelets  map[string]kubelet
	lingering bool // Deleted pods go on until they are told to stop.
	forgetful bool // No status is written.
	// provisioning makes a volume for a claim as soon as it has a selected node.
	provisioning bool
	devicesStay  bool // The claims of pods that have stopped are not deallocated.
	launches     string
	overhead     resource.Vector // What admission adds to a pod.

	// patchesFail keeps the pods whose annotations are to be written in unwritten.
	patchesFail bool
	unwritten   []facts.PodRef

	// lagging holds pod facts back in backlog, in order, until they are delivered.
	lagging bool
	backlog []func()

	// granted is the containers that were charged when the twin last checked a plan.
	granted sets.Set[facts.ContainerID]

	log []string
	// inspect, if set, sees each plan before it is carried out.
	inspect func(plans.Plan)
}

type kubelet string

const (
	healthy  kubelet = ""
	refusing kubelet = "refusing"
	deaf     kubelet = "deaf"
	// rejecting refuses pods for a cause that may be their own, and failing fails them as they start.
	rejecting kubelet = "rejecting"
	failing   kubelet = "failing"
	pulling   kubelet = "pulling"
	// initializing runs an init container until the test starts the pod.
	initializing kubelet = "initializing"
)

func newWorld(t testing.TB) *world {
	w := &world{
		t: t, options: DefaultOptions(), now: epoch,
		nodes: map[string]*corev1.Node{}, queues: map[string]*v1alpha1.Queue{}, apps: map[facts.AppID]facts.Application{},
		asks: map[facts.AskID]facts.Ask{}, minimums: map[facts.AppID]facts.Minimum{}, pods: map[types.UID]*facts.Pod{}, kubelets: map[string]kubelet{}, setAsideSince: map[string]time.Time{},
		objects: map[string]plans.Object{}, templates: map[facts.AskID]*corev1.Pod{}, admitted: map[types.UID]*corev1.Pod{},
		runs: map[facts.AppID]facts.PastRun{},
	}
	w.options.MaxSurfaced = 0
	w.restart(false)
	return w
}

func (w *world) logf(format string, args ...any) { w.log = append(w.log, fmt.Sprintf(format, args...)) }

func sorted[K cmp.Ordered, V any](m map[K]V) []V {
	values := make([]V, 0, len(m))
	for _, key := range slices.Sorted(maps.Keys(m)) {
		values = append(values, m[key])
	}
	return values
}

// calls returns all that a new scheduler must be told.
func (w *world) calls() (calls []func(*Scheduler)) {
	for _, q := range sorted(w.queues) {
		calls = append(calls, func(l *Scheduler) { l.SetObject(q) })
	}
	for _, n := range sorted(w.nodes) {
		if since, shown := w.setAsideSince[n.Name]; shown {
			n = n.DeepCopy()
			n.Status.Conditions = append(n.Status.Conditions, corev1.NodeCondition{Type: v1alpha1.NodeConditionSetAside, LastTransitionTime: metav1.NewTime(since)})
		}
		calls = append(calls, func(l *Scheduler) { l.SetObject(n) })
	}
	for _, b := range w.budgets {
		calls = append(calls, func(l *Scheduler) { l.SetObject(b) })
	}
	for _, object := range sorted(w.objects) {
		calls = append(calls, func(l *Scheduler) { l.SetObject(object) })
	}
	for _, run := range sorted(w.runs) {
		calls = append(calls, func(l *Scheduler) { l.Recall(run) })
	}
	for _, app := range sorted(w.apps) {
		calls = append(calls, func(l *Scheduler) { l.SetApplication(app) })
	}
	for _, a := range sorted(w.asks) {
		calls = append(calls, func(l *Scheduler) { w.tellAsk(l, a) })
	}
	for _, pod := range sorted(w.pods) {
		calls = append(calls, func(l *Scheduler) { l.SetPod(snapshot(pod)) })
	}
	return calls
}

func (w *world) build(calls []func(*Scheduler)) *Scheduler {
	l := New(w.options)
	l.SetTime(w.now)
	for _, fact := range calls {
		fact(l)
	}
	return l
}

func (w *world) restart(backwards bool) {
	calls := w.calls()
	if backwards {
		slices.Reverse(calls)
	}
	w.scheduler, w.backlog = w.build(calls), nil
}

func (w *world) setNode(n *corev1.Node) {
	w.nodes[n.Name] = n
	w.scheduler.SetObject(n)
}

func (w *world) removeNode(name string) {
	delete(w.nodes, name)
	w.scheduler.RemoveObject(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}})
}

func (w *world) setQueue(name string, spec v1alpha1.QueueSpec) {
	w.queues[name] = &v1alpha1.Queue{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: spec}
	w.scheduler.SetObject(w.queues[name])
}

func (w *world) removeQueue(name string) {
	delete(w.queues, name)
	w.scheduler.RemoveObject(&v1alpha1.Queue{ObjectMeta: metav1.ObjectMeta{Name: name}})
}

func (w *world) setApp(app facts.Application) {
	w.apps[app.ID] = app
	w.scheduler.SetApplication(app)
}

func (w *world) removeApp(id facts.AppID) {
	delete(w.apps, id)
	w.scheduler.RemoveApplication(id)
	for _, a := range sorted(w.asks) {
		if a.App == id {
			w.removeAsk(a.ID)
		}
	}
}

func (w *world) setAsk(a facts.Ask) {
	w.asks[a.ID] = a
	w.tellAsk(w.scheduler, a)
}

func (w *world) tellAsk(s *Scheduler, a facts.Ask) {
	if s.SetAsk(a); a.Gang.Part != "" {
		s.SetMinimum(a.App, a.Gang.Name, w.minimums[a.App])
	}
}

func (w *world) removeAsk(id facts.AskID) {
	delete(w.asks, id)
	w.scheduler.RemoveAsk(id)
}

func snapshot(pod *facts.Pod) facts.Pod {
	clone := *pod
	if pod.Ownership != nil {
		claim := *pod.Ownership
		clone.Ownership = &claim
	}
	return clone
}

func (w *world) tell(fact func()) {
	if w.backlog = append(w.backlog, fact); !w.lagging {
		w.deliver(len(w.backlog))
	}
}

func (w *world) deliver(count int) {
	for _, fact := range w.backlog[:count] {
		fact()
	}
	w.backlog = w.backlog[count:]
}

func (w *world) publish(pod *facts.Pod) {
	w.pods[pod.UID] = pod
	fact := snapshot(pod)
	w.tell(func() { w.scheduler.SetPod(fact) })
}

func (w *world) newPod(name string, size resource.Vector, claim *facts.Ownership) *facts.Pod {
	w.serial++
	pod := &facts.Pod{PodRef: facts.PodRef{Namespace: "ns", Name: name, UID: types.UID(fmt.Sprintf("%06d", w.serial))}, Size: size, CreatedAt: w.now, Ownership: claim}
	if claim != nil {
		pod.Footprint = &node.Footprint{Namespace: "ns", Labels: map[string]string{"app": string(claim.App)}}
		if template := w.templates[claim.Container.Ask]; template != nil {
			w.admit(pod, template)
		}
	}
	return pod
}

// adopt makes a pod as another controller would, and the ask that goes with it.
func (w *world) adopt(a facts.Ask, rerouted bool) {
	a.Adopted, a.Count = true, 1
	claim := &facts.Ownership{Container: facts.ContainerID{Ask: a.ID}, App: a.App, Role: a.Role, Adopted: true, Ungranted: true, Rerouted: rerouted}
	pod := w.newPod(string(a.ID), a.Shape.Size, claim)
	if object := w.admitted[pod.UID]; object != nil {
		a.Shape.Constraints = node.ConstraintsOf(object)
	}
	w.setAsk(a)
	w.publish(pod)
}

func nameOf(id facts.ContainerID) string { return fmt.Sprintf("%s/%d.%d", id.Ask, id.Index, id.Try) }

func (w *world) podOf(id facts.ContainerID) *facts.Pod {
	for _, pod := range w.pods {
		if pod.Ownership != nil && pod.Ownership.Container == id {
			return pod
		}
	}
	return nil
}

// settle plans until nothing more happens at this time.
func (w *world) settle() {
	for range 1000 {
		if !w.schedule(1000) && (w.wakeAt.IsZero() || w.wakeAt.After(w.now)) {
			return
		}
	}
	w.t.Fatalf("the scheduler never rests; it last did: %q", w.log[max(len(w.log)-10, 0):])
}

func (w *world) setTime(now time.Time) {
	w.now = now
	w.scheduler.SetTime(now)
}

// pass lets time go by, planning only when the scheduler has asked to.
func (w *world) pass(duration time.Duration) {
	until := w.now.Add(duration)
	w.settle()
	for !w.wakeAt.IsZero() && !w.wakeAt.After(until) {
		if w.wakeAt.After(w.now) {
			w.setTime(w.wakeAt)
		}
		w.settle()
	}
	w.setTime(until)
}

func newNode(name string, size resource.Vector, labels map[string]string) *corev1.Node {
	if size.Get(resource.Pods) == 0 {
		size = size.With(resource.Pods, 110)
	}
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels},
		Status: corev1.NodeStatus{
			Allocatable: size.List(),
			Conditions:  []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
		},
	}
}

const gpu = "nvidia.com/gpu"

func cpus(count int64) resource.Vector { return resource.Of(resource.CPU, 1000*count) }

func shapeOf(size resource.Vector, spec corev1.PodSpec) *facts.Shape {
	return &facts.Shape{Size: size.With(resource.Pods, 1), Constraints: node.ConstraintsOf(&corev1.Pod{Spec: spec})}
}

func workerAsk(app facts.AppID, name string, count int32, shape *facts.Shape) facts.Ask {
	return facts.Ask{ID: facts.AskID(string(app) + "." + name), App: app, Role: v1alpha1.RoleWorker, Count: count, Shape: shape, MaxFailures: 3, Replace: true}
}
