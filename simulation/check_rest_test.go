package simulation_test

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/simulation"
)

// comeToRest stops the faults, and checks what must hold afterwards: first while the containers
// that never end still hold their room, then once they have ended, and last once all is deleted.
func (w *world) comeToRest() {
	w.tell("the faults stop")
	w.calm = true
	for _, stage := range []func(){w.restBusy, w.restDone, w.restEmpty} {
		if w.violation == nil {
			stage()
		}
	}
}

func (w *world) restBusy() {
	w.checkQuiet(true)
	w.checkGangs()
	w.checkReasons()
	w.checkLedger()

	running := func() []*corev1.Pod {
		return slices.DeleteFunc(w.Pods.List(), func(p *corev1.Pod) bool { return p.Status.Phase != corev1.PodRunning || p.DeletionTimestamp != nil })
	}
	before, preemptions := running(), w.preemptions
	w.tell("the operator restarts")
	w.Start(simulation.KindPod, simulation.NoFault)
	w.run(time.Minute)
	for _, p := range before {
		if preemptions == w.preemptions && !slices.ContainsFunc(running(), func(q *corev1.Pod) bool { return q.UID == p.UID }) {
			w.fail(deletionsHaveCause, "%s did not outlast a restart", p.Name)
		}
	}
}

func (w *world) restDone() {
	w.tell("every queue and node is restored, and every process exits")
	w.restoreQueues()
	for _, node := range w.Nodes.List() {
		try(w.Nodes.Edit(simulation.Same(node), func(node *corev1.Node) { node.Spec.Unschedulable = false }))
	}
	for _, process := range w.Kubelets.Processes() {
		if w.Kubelets.Exit(process.Pod.UID, 0); process.Started.IsZero() && containerOf(process.Pod).app == "" {
			_ = w.Pods.Delete(simulation.Same(process.Pod)) // Only its owner ends a pod that never starts.
		}
	}
	w.run(time.Hour)
	for _, a := range w.Allocations.List() {
		if app := w.applications[a.Spec.Application.UID]; undecided(app) && w.exists(app) && a.Status.Pending > 0 && a.Spec.Application.Attempt == app.Status.Attempt {
			w.fail(everythingEnds, "%s still waits: %s", a.Name, asJSON(a.Status.Conditions))
		}
	}
	for _, app := range w.Applications.List() {
		if app.Spec.ExternalMaster() != nil {
			try(w.Applications.EditSpec(simulation.Same(app), func(app *v1alpha1.Application) {
				app.Spec.Master = &v1alpha1.Master{External: &v1alpha1.ExternalMaster{Outcome: v1alpha1.ApplicationSucceeded}}
			}))
		}
	}
	w.run(time.Hour)
	for _, app := range w.Applications.List() {
		if !app.Status.State.Final() || len(app.Finalizers) > 0 {
			w.fail(everythingEnds, "%s is stuck: %s: %s", app.Name, summary(app), app.Status.Message)
		}
	}
	for _, p := range w.Pods.List() {
		// An adopted gang that has lost a member can never start.
		if len(p.Finalizers) > 0 || !simulation.Stopped(p) && p.Annotations[v1alpha1.AnnotationMinCount] == "" {
			why, _ := w.Model().Explain(simulation.KeyOf(p))
			w.fail(everythingEnds, "%s is stuck: it is %q, with the finalizers %v. %s", p.Name, p.Status.Phase, p.Finalizers, why.Message)
		}
	}
	w.checkQuiet(false)
	w.checkLedger()
}

func (w *world) restEmpty() {
	w.tell("everything is deleted")
	deleteFrom(w.Applications, func(metav1.Object) bool { return true })
	deleteFrom(w.Pods, func(o metav1.Object) bool { return o.GetLabels()[v1alpha1.LabelApplicationUID] == "" })
	w.run(10 * time.Minute)
	for _, p := range w.Pods.List() {
		w.fail(everythingEnds, "%s is left behind", p.Name)
	}
	if root, _ := w.Model().Ledger.ReportQueue(v1alpha1.RootQueue); len(root.Status.Used)+len(root.Status.Pending)+len(root.Status.MasterUsed) > 0 ||
		root.Status.RunningApplications+root.Status.WaitingApplications > 0 {
		w.fail(ledgerAddsUp, "with nothing left, root has %s", asJSON(root.Status))
	}
}

// checkQuiet waits for the writes to end. That may take hours, since a hold behind a container
// that never ends lasts twice as long each time before it lets others by.
func (w *world) checkQuiet(crowded bool) {
	for range 12 {
		before := w.Requests()
		w.yielded = false
		if w.run(30 * time.Minute); w.Requests() == before {
			return
		}
	}
	// A delegated pod that fits no node holds quota, and so gives way now and then for as long as others wait too.
	if crowded && w.yielded {
		return
	}
	w.fail(everythingEnds, "six hours after the faults, the operator still makes requests")
}

// checkGangs looks for a gang that holds room and has never had enough members running.
func (w *world) checkGangs() {
	for _, p := range w.Pods.List() {
		id := containerOf(p)
		if p.Spec.Hostname == "" || p.Spec.NodeName == "" || simulation.Stopped(p) {
			continue
		}
		a := w.allocations[types.UID(id.ask)]
		started := sets.New[int32]()
		for _, process := range w.ran[id.app] {
			if other := containerOf(process.Pod); other.ask == id.ask {
				started.Insert(other.index)
			}
		}
		needed := min(w.applications[id.app].Spec.Request(a.Spec.Request).MinCount, w.leastCount[a.UID])
		if int32(started.Union(setOf(a.Spec.Release)).Union(setOf(a.Status.Indexes.Failed)).Len()) < needed {
			w.fail(gangsAreWhole, "%s holds room, and only %d of the %d of its gang have ever started", p.Name, started.Len(), needed)
		}
	}
}

func (w *world) checkReasons() {
	for _, app := range w.Applications.List() {
		waits := app.Status.State == v1alpha1.ApplicationSubmitted || app.Status.State == v1alpha1.ApplicationAccepted
		if app.Status.State == "" || waits && undecided(app) && !meta.IsStatusConditionTrue(app.Status.Conditions, v1alpha1.ConditionWaiting) {
			w.fail(everythingEnds, "%s waits and does not say why: %s", app.Name, asJSON(app.Status))
		}
	}
	for _, a := range w.Allocations.List() {
		if a.Status.ObservedGeneration != a.Generation || a.Status.Pending > 0 && !meta.IsStatusConditionTrue(a.Status.Conditions, v1alpha1.ConditionWaiting) {
			w.fail(everythingEnds, "%s waits and does not say why: %s", a.Name, asJSON(a.Status))
		}
	}
	for _, p := range w.Pods.List() {
		if why, waits := w.Model().Explain(simulation.KeyOf(p)); waits && why.Reason == "" {
			w.fail(everythingEnds, "%s waits and does not say why", p.Name)
		}
	}
}

// checkLedger compares the ledger with one that is rebuilt, with its own parts, and with the pods.
func (w *world) checkLedger() {
	live, rebuilt := w.Model(), w.Rebuild()
	var inLeaves int64
	for _, name := range append([]string{v1alpha1.RootQueue, v1alpha1.DefaultQueue}, leaves...) {
		status, again := usage(live, name), usage(rebuilt, name)
		// Nothing records that a queue, since closed, had accepted adopted pods that were never granted.
		if slices.ContainsFunc(w.Pods.List(), func(p *corev1.Pod) bool { return isAdopted(p) && p.Spec.NodeName == "" }) {
			again.Pending = status.Pending
		}
		if got, want := asJSON(status), asJSON(again); got != want {
			w.fail(ledgerAddsUp, "%s has %s, and when rebuilt %s", name, got, want)
		}
		if name != v1alpha1.RootQueue {
			inLeaves += status.Used.Cpu().Value()
		}
	}
	for _, node := range w.Nodes.List() {
		if got, want := live.Ledger.ReportNode(node.Name), rebuilt.Ledger.ReportNode(node.Name); got != want {
			w.fail(ledgerAddsUp, "%s has %+v, and when rebuilt %+v", node.Name, got, want)
		}
	}
	root := usage(live, v1alpha1.RootQueue)
	if pods := w.cpusOn("", func(p *corev1.Pod) bool { return !isForeign(p) }); inLeaves != root.Used.Cpu().Value() || int(inLeaves) < pods {
		w.fail(ledgerAddsUp, "root is charged %s CPUs and the leaves %d, and their pods take %d", root.Used.Cpu(), inLeaves, pods)
	}
}

// usage returns what a queue holds and wants.
func usage(m *model.Model, queue string) v1alpha1.QueueStatus {
	report, _ := m.Ledger.ReportQueue(queue)
	status := report.Status
	return v1alpha1.QueueStatus{QueueUsage: v1alpha1.QueueUsage{Used: status.Used, Pending: status.Pending, MasterUsed: status.MasterUsed}, Users: status.Users}
}
