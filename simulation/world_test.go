package simulation_test

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler"
	"github.com/bobbin-dev/bobbin/simulation"
	"github.com/bobbin-dev/bobbin/test/invariants"
)

var start = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

const (
	nodeCPUs = 4
	// cappedQueue always exists, and never has a limit above cappedCPUs.
	cappedQueue = "root.capped"
	cappedCPUs  = 8
	// doomed is the namespace that may be deleted.
	doomed = "doomed"
)

var leaves = []string{cappedQueue, "root.team.a", "root.team.b"}

func schedulerOptions() scheduler.Options {
	options := scheduler.DefaultOptions()
	options.GangTimeout, options.ExpireAfter, options.KeepFinishedPerApp = 3*time.Minute, 4*time.Minute, 1
	return options
}

// world is one history's cluster, with the controllers of Kubernetes that matter to Bobbin.
type world struct {
	*simulation.Cluster
	*tracer
	figures
	sabotage sabotage
	story    strings.Builder

	// random makes the current step's choices.
	random *rand.Rand
	// calm says that the faults have stopped.
	calm       bool
	serial     int
	cutOff     map[string]bool
	hasDrivers bool
}

// figures count what a history held.
type figures struct{ steps, containers, crashes, faults, preemptions, rollbacks, cleanups, claimWrites int }

func (f *figures) add(g figures) {
	*f = figures{f.steps + g.steps, f.containers + g.containers, f.crashes + g.crashes, f.faults + g.faults,
		f.preemptions + g.preemptions, f.rollbacks + g.rollbacks, f.cleanups + g.cleanups, f.claimWrites + g.claimWrites}
}

// play runs a history, and then lets the cluster come to rest.
func play(history []step, s sabotage) (w *world) {
	w = &world{sabotage: s, cutOff: map[string]bool{}}
	w.tracer = newTracer(w)
	w.Cluster = simulation.New(simulation.Config{
		Start: start, Scheduling: schedulerOptions(), Script: w.script, LaunchConcurrency: 3, GuardCleanupRoom: true,
		OutcomeDelay: 25 * time.Millisecond, ProgressDelay: 2 * time.Second, ResyncDelay: 5 * time.Second,
		Provision: w.provision, ControllerDelay: 100 * time.Millisecond,
		Hooks: simulation.Hooks{Planned: w.planned, Assumed: w.assumed, Seen: w.seen, Deleting: w.deleting},
	})
	defer w.Crash()
	defer func() {
		if r := recover(); r != nil && r != (endlessPlanning{}) {
			panic(r)
		}
	}()
	w.watch()
	w.runControllers()
	w.populate()
	w.Start(simulation.KindQueue, simulation.NoFault)
	for _, s := range history {
		w.random = rand.New(rand.NewPCG(uint64(s.number), 0))
		w.steps++
		if w.sabotage.narrate {
			fmt.Fprintf(&w.story, "%s %d\n", s.action, s.number)
		}
		if actionNamed(s.action).do(w); w.violation != nil {
			return w
		}
	}
	w.comeToRest()
	return w
}

// tell adds a comment to the story.
func (w *world) tell(format string, args ...any) {
	if w.sabotage.narrate && w.violation == nil {
		fmt.Fprintf(&w.story, "  # %8s  %s\n", w.Now().Sub(start), fmt.Sprintf(format, args...))
	}
}

func (w *world) chance(oneIn int) bool { return w.random.IntN(oneIn) == 0 }

func pick[T any](w *world, from ...T) T { return from[w.random.IntN(len(from))] }

// withOne calls do with one of the objects that suit, if any does.
func withOne[T any](w *world, all []T, suits func(T) bool, do func(T)) {
	if all = slices.DeleteFunc(all, func(object T) bool { return suits != nil && !suits(object) }); len(all) > 0 {
		do(pick(w, all...))
	}
}

func (w *world) populate() {
	for _, name := range namespaces {
		try(w.Namespaces.Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Finalizers: []string{"kubernetes"}}}))
	}
	w.restoreQueues()
	for _, host := range hosts {
		w.addNode(host)
	}
}

// try ignores the outcome of a user's write, which the API server is free to refuse.
func try[T any](T, error) {}

func (w *world) setQueue(name string, spec v1alpha1.QueueSpec) {
	if name == cappedQueue && spec.Resources == nil {
		spec.Resources = map[corev1.ResourceName]v1alpha1.ResourceShare{corev1.ResourceCPU: {MaxCapacity: v1alpha1.Share(fmt.Sprint(cappedCPUs))}}
	}
	if stored := w.Queues.Get(types.NamespacedName{Name: name}); stored != nil {
		try(w.Queues.EditSpec(simulation.Same(stored), func(q *v1alpha1.Queue) { q.Spec = spec }))
	} else {
		try(w.Queues.Create(&v1alpha1.Queue{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: spec}))
	}
}

func (w *world) restoreQueues() {
	w.setQueue(v1alpha1.DefaultQueue, v1alpha1.QueueSpec{QueuePolicy: v1alpha1.QueuePolicy{Shares: v1alpha1.Shares{Capacity: "0%"}}})
	for _, name := range append([]string{"root.team"}, leaves...) {
		w.setQueue(name, v1alpha1.QueueSpec{})
	}
}

func (w *world) addNode(host string) {
	w.serial++
	name := fmt.Sprint("node", w.serial)
	try(w.Nodes.Create(&corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelHostname: host, corev1.LabelTopologyZone: zoneOfHost[host]}},
		Status:     corev1.NodeStatus{Allocatable: corev1.ResourceList{corev1.ResourceCPU: cpus(nodeCPUs), corev1.ResourcePods: cpus(110)}},
	}))
	if w.hasDrivers {
		w.publishDevices(name)
	}
}

func (w *world) setReady(node *corev1.Node, status corev1.ConditionStatus) {
	try(w.Nodes.Edit(simulation.Same(node), func(node *corev1.Node) {
		node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: status, LastTransitionTime: metav1.Time{Time: w.Now().Truncate(time.Second)}}}
	}))
}

// script draws a pod's fate from what it is, and not from the versions in its name, so that
// leaving a step out of a history changes as little as it can.
func (w *world) script(p *corev1.Pod) simulation.Script {
	if w.calm {
		return simulation.Script{Duration: 20 * time.Second}
	}
	identity, c := fnv.New64(), invariants.IdentityOf(p)
	fmt.Fprint(identity, p.Annotations[fateAnnotation], c.Role, c.Index, c.Try, c.Attempt, c.Number)
	random := rand.New(rand.NewPCG(identity.Sum64(), 0))
	seconds := func(choices ...time.Duration) time.Duration { return choices[random.IntN(len(choices))] * time.Second }
	script := simulation.Script{
		Refuse: random.IntN(15) == 0, StartAfter: seconds(0, 0, 1, 5), Duration: seconds(0, 2, 10, 40, 100, 400),
		ExitCode: []int32{0, 0, 0, 1}[random.IntN(4)], StopAfter: seconds(0, 1, 3, 25), StopCode: []int32{0, 143}[random.IntN(2)],
	}
	switch random.IntN(20) {
	case 0:
		script.StartAfter = simulation.Forever
		w.trace(invariants.Unstartable{Pod: p})
	case 1, 2, 3:
		script.Duration = simulation.Forever
	}
	return script
}

// runControllers stands in for the garbage collectors of owned objects and of pods on nodes that are gone, and removes a Job's finalizers.
func (w *world) runControllers() {
	collect := func(owned metav1.Object, remove func(simulation.Ref) error) {
		w.After(10*time.Second, func() {
			for _, owner := range owned.GetOwnerReferences() {
				app := w.Applications.Get(types.NamespacedName{Namespace: owned.GetNamespace(), Name: owner.Name})
				if owner.Kind == "Application" && (app == nil || app.UID != owner.UID) {
					_ = remove(simulation.Same(owned))
				}
			}
		})
	}
	w.Applications.Watch(func(change simulation.Change[*v1alpha1.Application]) {
		if !change.Gone {
			return
		}
		for _, p := range w.Pods.List() {
			collect(p, w.Pods.Delete)
		}
		for _, a := range w.Allocations.List() {
			collect(a, w.Allocations.Delete)
		}
	})
	w.Allocations.Watch(func(change simulation.Change[*v1alpha1.ContainerAllocation]) {
		if change.Before == nil {
			collect(change.After, w.Allocations.Delete)
		}
	})
	w.Pods.Watch(func(change simulation.Change[*corev1.Pod]) {
		if arrives(change) && w.Nodes.Get(types.NamespacedName{Name: change.After.Spec.NodeName}) == nil {
			w.collectStranded(change.After)
		}
		if p := change.After; slices.Contains(p.Finalizers, batchv1.JobTrackingFinalizer) && (simulation.Stopped(p) || p.DeletionTimestamp != nil) {
			w.After(time.Second, func() { try(w.Pods.Edit(simulation.Same(p), func(p *corev1.Pod) { p.Finalizers = nil })) })
		}
	})
}

func arrives(change simulation.Change[*corev1.Pod]) bool {
	return change.After.Spec.NodeName != "" && (change.Before == nil || change.Before.Spec.NodeName == "")
}

func (w *world) collectStranded(p *corev1.Pod) {
	w.After(40*time.Second, func() {
		ref := simulation.Same(p)
		if stored := w.Pods.Get(ref.NamespacedName); stored != nil && !simulation.Stopped(stored) {
			_ = w.Disrupt(ref, "DeletionByPodGC")
			try(w.Pods.Edit(ref, func(p *corev1.Pod) { p.Status.Phase = corev1.PodFailed }))
		}
		_ = w.Pods.ForceDelete(ref)
	})
}
