package simulation_test

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/simulation"
	"github.com/bobbin-dev/bobbin/test/invariants"
)

// comeToRest stops the faults, and has the cluster checked at rest: first while the containers
// that never end still hold their room, then once they have ended, and last once all is deleted.
func (w *world) comeToRest() {
	w.tell("the faults stop")
	w.calm = true
	for _, stage := range []func(){w.restBlocked, w.restDone, w.restEmpty} {
		if w.violation == nil {
			stage()
		}
	}
}

func (w *world) restBlocked() {
	w.awaitQuiet(true)
	before := w.snapshot(true)
	w.checker.CheckAtRest(before)
	w.checkLiveOperator()

	w.tell("the operator restarts")
	w.restarted()
	w.Start(simulation.KindPod, simulation.NoFault)
	// Every timer that the new operator sets must have time to fire.
	options := schedulerOptions()
	w.run(2 * max(options.GangTimeout, options.ExpireAfter, options.NodeLostAfter))
	w.checker.CheckRestart(before)
}

func (w *world) restDone() {
	w.tell("every queue and node is restored, and every process exits")
	w.restoreQueues()
	w.createClaim(lateClaim)
	w.createClaim(missingClaim)
	for _, node := range w.Nodes.List() {
		try(w.Nodes.Edit(simulation.Same(node), func(node *corev1.Node) { node.Spec.Unschedulable = false }))
	}
	for _, process := range w.Kubelets.Processes() {
		if w.Kubelets.Exit(process.Pod.UID, 0); process.Started.IsZero() && invariants.IdentityOf(process.Pod).Application == "" {
			_ = w.Pods.Delete(simulation.Same(process.Pod)) // Only its owner ends a pod that never starts.
		}
	}
	w.deleteFinishedAdoptedPodsWithVolumes()
	w.run(time.Hour)
	w.checker.CheckAtRest(w.snapshot(false))

	for _, app := range w.Applications.List() {
		if app.Spec.ExternalMaster() != nil {
			try(w.Applications.EditSpec(simulation.Same(app), func(app *v1alpha1.Application) {
				app.Spec.Master = &v1alpha1.Master{External: &v1alpha1.ExternalMaster{Outcome: v1alpha1.ApplicationSucceeded}}
			}))
		}
	}
	w.run(time.Hour)
	w.checker.CheckAtRest(w.snapshot(false))
	w.awaitQuiet(false)
	w.checkLiveOperator()
}

// deleteFinishedAdoptedPodsWithVolumes does so now and from now on, as only their owners may.
// A finished pod keeps its ephemeral volume, and there are few local ones.
func (w *world) deleteFinishedAdoptedPodsWithVolumes() {
	consider := func(p *corev1.Pod) {
		if simulation.Stopped(p) && p.Labels[v1alpha1.LabelApplicationUID] == "" && len(p.Spec.Volumes) > 0 && p.Spec.Volumes[0].Ephemeral != nil {
			w.After(time.Minute, func() { _ = w.Pods.Delete(simulation.Same(p)) })
		}
	}
	for _, p := range w.Pods.List() {
		consider(p)
	}
	w.Pods.Watch(func(change simulation.Change[*corev1.Pod]) { consider(change.After) })
}

func (w *world) restEmpty() {
	w.tell("everything is deleted")
	deleteFrom(w.Applications, func(metav1.Object) bool { return true })
	deleteFrom(w.Pods, func(o metav1.Object) bool { return o.GetLabels()[v1alpha1.LabelApplicationUID] == "" })
	w.run(10 * time.Minute)
	w.checker.CheckAtRest(w.snapshot(false))
}

// awaitQuiet waits for the writes to end. That may take hours, since a hold behind a container
// that never ends lasts twice as long each time before it lets others by.
func (w *world) awaitQuiet(blocked bool) {
	for range 12 {
		before := w.Requests()
		w.yielded = false
		if w.run(30 * time.Minute); w.Requests() == before {
			return
		}
	}
	// A delegated pod that fits no node holds quota, and so gives way now and then for as long as others wait too.
	if !blocked || !w.yielded {
		w.fail(invariants.EverythingEnds, "six hours after the faults, the operator still makes requests")
	}
}
