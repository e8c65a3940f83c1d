package simulation_test

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/simulation"
	"github.com/bobbin-dev/bobbin/test/invariants"
)

type action struct {
	name   string
	weight int
	do     func(*world)
}

// essential is the weight from which an action is part of every history.
const essential = 10

var actions = []action{
	// The operator's own progress, and time.
	{"stumble", 60, func(w *world) { w.stumble(0) }},
	{"stumble-with-faults", 9, func(w *world) { w.stumble(2) }},
	{"tick", 25, func(w *world) { w.tick(pick[time.Duration](w, 30, 500, 2000, 11000) * time.Millisecond) }},
	{"settle", 10, func(w *world) { w.Settle() }},
	{"run", 10, func(w *world) { w.run(pick[time.Duration](w, 1, 5, 20, 60, 200) * time.Second) }},
	{"restart", 5, func(w *world) { w.restart(0) }},
	{"outage", 2, func(w *world) { w.restart(pick[time.Duration](w, 3, 30, 300) * time.Second) }},
	{"drop-watch", 4, func(w *world) { w.Merge(w.kind()) }},
	{"repeat-fact", 3, func(w *world) { w.Repeat(w.kind(), w.random.Int()) }},

	// Users and their masters.
	{"submit", 12, func(w *world) { w.submit(false) }},
	{"adopt", 3, func(w *world) { w.adopt(false) }},
	{"submit-with-rules", 8, func(w *world) { w.submit(true) }},
	{"adopt-workload", 3, (*world).adoptWorkload},
	{"adopt-with-rules", 3, func(w *world) { w.adopt(true) }},
	{"submit-gang-with-rules", 4, (*world).submitGang},
	{"submit-gang-with-topology", 4, (*world).submitWithTopology},
	{"create-claim", 1, func(w *world) { w.createClaim(lateClaim) }},
	{"intrude", 1, (*world).intrude},
	{"kill", 2, editApplication("kill", func(_ *world, spec *v1alpha1.ApplicationSpec) { spec.DesiredState = v1alpha1.ApplicationKilled })},
	{"move", 1, editApplication("move", func(w *world, spec *v1alpha1.ApplicationSpec) { spec.Queue = pick(w, leaves...) })},
	{"prioritize", 1, editApplication("prioritize", func(w *world, spec *v1alpha1.ApplicationSpec) { spec.Priority = new(w.random.Int32N(3)) })},
	{"delete-application", 3, (*world).deleteApplication},
	{"delete-namespace", 1, (*world).deleteNamespace},
	{"allocate", 2, (*world).allocate},
	{"scale", 2, editAllocation(func(w *world, spec *v1alpha1.ContainerAllocationSpec) { spec.Count = w.random.Int32N(6) })},
	{"release", 1, editAllocation(func(w *world, spec *v1alpha1.ContainerAllocationSpec) {
		if spec.Release == "" {
			spec.Release = pick[v1alpha1.Indexes](w, "0", "1", "1-2")
		}
	})},
	{"delete-allocation", 1, func(w *world) {
		withOne(w, w.Allocations.List(), nil, func(a *v1alpha1.ContainerAllocation) {
			w.trace(invariants.AllocationDeletedByUser{UID: a.UID})
			_ = w.Allocations.Delete(simulation.Same(a))
		})
	}},

	// Administrators, and the cluster.
	{"edit-queue", 3, (*world).editQueue},
	{"delete-queue", 1, func(w *world) {
		withOne(w, w.Queues.List(), func(q *v1alpha1.Queue) bool { return q.Name != cappedQueue }, func(q *v1alpha1.Queue) {
			w.tell("delete queue %s", q.Name)
			_ = w.Queues.Delete(simulation.Same(q))
		})
	}},
	{"evict", 2, disturb(func(w *world, p *corev1.Pod) {
		_ = w.Disrupt(simulation.Same(p), "EvictionByEvictionAPI")
		_ = w.Pods.Delete(simulation.Same(p))
	})},
	{"delete-pod", 3, disturb(func(w *world, p *corev1.Pod) { _ = w.Pods.Delete(simulation.Same(p)) })},
	{"cordon", 1, changeNode(func(w *world, node *corev1.Node) {
		try(w.Nodes.Edit(simulation.Same(node), func(node *corev1.Node) { node.Spec.Unschedulable = !node.Spec.Unschedulable }))
	})},
	{"cut-node", 1, changeNode((*world).cutNode)},
	{"replace-node", 1, changeNode((*world).replaceNode)},
}

func actionNamed(name string) *action {
	if i := slices.IndexFunc(actions, func(a action) bool { return a.name == name }); i >= 0 {
		return &actions[i]
	}
	return nil
}

func (w *world) kind() simulation.Kind {
	return pick(w, simulation.KindPod, simulation.KindAllocation, simulation.KindApplication, w.anyKind())
}

// anyKind returns one of the kinds that the cluster has objects of.
func (w *world) anyKind() simulation.Kind {
	if w.hasDrivers {
		return pick(w, simulation.KindVolumeClaim, simulation.KindResourceClaim, simulation.Kind(w.random.IntN(int(simulation.Kinds))))
	}
	return simulation.Kind(w.random.IntN(int(simulation.KindVolumeClaim)))
}

// stumble takes a few of the operator's smallest steps in any order. One request in faultEvery goes wrong.
func (w *world) stumble(faultEvery int) {
	for range pick(w, 1, 4, 12, 40) {
		switch w.random.IntN(6) {
		case 0, 1:
			w.Deliver(w.kind())
		case 2:
			w.Plan()
		default:
			fault, before := simulation.NoFault, w.Requests()
			if faultEvery > 0 && w.chance(faultEvery) {
				fault = pick(w, simulation.Forbidden, simulation.Dropped, simulation.Unanswered, simulation.Late)
			}
			if w.Work(w.random.Int(), fault); fault != simulation.NoFault && w.Requests() > before {
				w.faults++
				w.tell("a request goes wrong: %s", []string{"", "forbidden", "dropped", "unanswered", "late"}[fault])
			}
		}
		w.AdvanceTo(w.Now())
	}
	w.audit()
}

// tick lets time pass while the operator gets nothing done.
func (w *world) tick(d time.Duration) { w.AdvanceTo(w.Now().Add(d)) }

// run lets time pass while the operator works unhindered.
func (w *world) run(d time.Duration) {
	end := w.Now().Add(d)
	w.Run(end, func() bool { return w.violation != nil })
	w.AdvanceTo(end)
	w.Settle()
	w.audit()
}

func (w *world) restart(downtime time.Duration) {
	w.tell("the operator crashes")
	w.Crash()
	w.crashes++
	w.tick(downtime)
	w.tell("the operator starts")
	w.restarted()
	w.Start(w.anyKind(), pick(w, simulation.NoFault, simulation.NoFault, simulation.Forbidden))
}

func undecided(app *v1alpha1.Application) bool { return app.Status.Outcome == "" }

func editApplication(verb string, edit func(*world, *v1alpha1.ApplicationSpec)) func(*world) {
	return func(w *world) {
		withOne(w, w.Applications.List(), undecided, func(app *v1alpha1.Application) {
			w.tell("%s %s", verb, simulation.KeyOf(app))
			try(w.Applications.EditSpec(simulation.Same(app), func(app *v1alpha1.Application) { edit(w, &app.Spec) }))
		})
	}
}

func editAllocation(edit func(*world, *v1alpha1.ContainerAllocationSpec)) func(*world) {
	return func(w *world) {
		withOne(w, w.Allocations.List(), nil, func(a *v1alpha1.ContainerAllocation) {
			try(w.Allocations.EditSpec(simulation.Same(a), func(a *v1alpha1.ContainerAllocation) { edit(w, &a.Spec) }))
		})
	}
}

func (w *world) deleteApplication() {
	withOne(w, w.Applications.List(), nil, func(app *v1alpha1.Application) {
		foreground := w.chance(3)
		w.tell("delete %s (foreground=%t)", simulation.KeyOf(app), foreground)
		_ = w.Applications.Delete(simulation.Same(app))
		if foreground {
			w.deleteAll(func(o metav1.Object) bool { return metav1.IsControlledBy(o, app) })
		}
	})
}

func (w *world) deleteNamespace() {
	if w.chance(4) {
		w.tell("delete the namespace %s", doomed)
		w.trace(invariants.EndedByUser{Name: doomed})
		_ = w.Namespaces.Delete(simulation.Ref{NamespacedName: types.NamespacedName{Name: doomed}})
		w.After(5*time.Second, func() { w.deleteAll(func(o metav1.Object) bool { return o.GetNamespace() == doomed }) })
	}
}

func (w *world) deleteAll(suits func(metav1.Object) bool) {
	deleteFrom(w.Pods, suits)
	for _, a := range w.Allocations.List() {
		if suits(a) {
			w.trace(invariants.AllocationDeletedByUser{UID: a.UID})
		}
	}
	deleteFrom(w.Allocations, suits)
	deleteFrom(w.Applications, suits)
}

func deleteFrom[T any, P simulation.Object[T]](store *simulation.Store[T, P], suits func(metav1.Object) bool) {
	for _, object := range store.List() {
		if suits(object) {
			_ = store.Delete(simulation.Same(object))
		}
	}
}

// allocate has a master ask for more.
func (w *world) allocate() {
	asks := func(app *v1alpha1.Application) bool {
		return app.Spec.Master != nil && app.Spec.Requests != nil && app.Status.State == v1alpha1.ApplicationRunning
	}
	withOne(w, w.Applications.List(), asks, func(app *v1alpha1.Application) {
		try(w.Allocations.Create(&v1alpha1.ContainerAllocation{
			ObjectMeta: metav1.ObjectMeta{Namespace: app.Namespace, Name: app.Name + "-more", OwnerReferences: pod.Owner(app)},
			Spec: v1alpha1.ContainerAllocationSpec{
				Application: v1alpha1.ApplicationReference{Name: app.Name, UID: app.UID, Attempt: app.Status.Attempt},
				Request:     app.Spec.Requests[0].Name, Count: pick[int32](w, 1, 3),
			},
		}))
	})
}

func (w *world) editQueue() {
	name := pick(w, append(leaves, "root.team")...)
	var spec v1alpha1.QueueSpec
	switch w.random.IntN(7) {
	case 0:
		spec.State = v1alpha1.QueueStopped
	case 1:
		spec.MaxRunningApplications = new(int32(1))
	case 2:
		spec.Ordering, spec.MinUserShare = v1alpha1.OrderingFair, "50%"
	case 3:
		spec.PreemptWithin = v1alpha1.PreemptPriorityAndUserShare
	case 4:
		spec.Resources = map[corev1.ResourceName]v1alpha1.ResourceShare{corev1.ResourceCPU: {MaxCapacity: pick[v1alpha1.Share](w, "0", "3", "6")}}
	default:
		spec.Capacity = pick[v1alpha1.Percent](w, "0%", "30%", "90%")
	}
	w.tell("set queue %s to %s", name, asJSON(spec))
	w.setQueue(name, spec)
}

func disturb(do func(*world, *corev1.Pod)) func(*world) {
	return func(w *world) {
		withOne(w, w.Pods.List(), nil, func(p *corev1.Pod) {
			w.tell("somebody deletes %s", p.Name)
			do(w, p)
		})
	}
}

func changeNode(do func(*world, *corev1.Node)) func(*world) {
	return func(w *world) {
		withOne(w, w.Nodes.List(), func(node *corev1.Node) bool { return !w.cutOff[node.Name] }, func(node *corev1.Node) {
			w.tell("%s changes", node.Name)
			w.trace(invariants.NodeDisturbed{Node: node.Name})
			do(w, node)
		})
	}
}

// cutNode cuts a node off for a while, which may or may not be long enough to lose it.
func (w *world) cutNode(node *corev1.Node) {
	outage := pick[time.Duration](w, 20, 100, 400) * time.Second
	w.tell("it is cut off for %s", outage)
	w.Kubelets.Disconnect(node.Name)
	w.setReady(node, corev1.ConditionUnknown)
	w.cutOff[node.Name] = true
	if outage > time.Minute {
		w.trace(invariants.NodeDown{Node: node.Name, LostAt: w.Now().Add(schedulerOptions().NodeLostAfter - time.Second), Until: w.Now().Add(outage)})
	}
	w.After(outage, func() {
		w.tell("%s is back", node.Name)
		delete(w.cutOff, node.Name)
		w.setReady(node, corev1.ConditionTrue)
		w.Kubelets.Reconnect(node.Name)
	})
}

func (w *world) replaceNode(node *corev1.Node) {
	w.tell("it is replaced by %s", fmt.Sprint("node", w.serial+1))
	w.trace(invariants.NodeDown{Node: node.Name, LostAt: w.Now(), Until: w.Now()})
	w.Kubelets.PowerOff(node.Name)
	_ = w.Nodes.Delete(simulation.Same(node))
	for _, p := range w.Pods.List() {
		if p.Spec.NodeName == node.Name {
			w.collectStranded(p)
		}
	}
	_ = w.ResourceSlices.Delete(simulation.Ref{NamespacedName: simulation.KeyOf(node)})
	w.addNode(node.Labels[corev1.LabelHostname])
}
