package scheduler

import (
	"cmp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// schedule takes one plan and carries it out. It reports whether there was anything to do.
func (w *world) schedule(maxGrants int) bool {
	plan := w.scheduler.Schedule(maxGrants)
	if err := w.scheduler.Audit(); err != nil {
		w.t.Fatalf("audit: %v", err)
	}
	if w.inspect != nil {
		w.inspect(plan)
	}
	return w.carryOut(plan)
}

func (w *world) carryOut(plan plans.Plan) bool {
	w.wakeAt = plan.WakeAt
	w.unwritten = append(w.unwritten, plan.Annotate...)
	w.annotate()
	for _, ref := range plan.RemoveFinalizers {
		w.logf("settle %s", ref.Name)
		if pod := w.pods[ref.UID]; pod != nil {
			pod.Ownership.Finalizer = false
			w.publish(pod)
			w.collect(pod)
		}
	}
	for _, release := range plan.Releases {
		w.logf("release %s: %s", release.Pod.Name, cmp.Or(release.Message, string(release.Reason)))
		if pod := w.pods[release.Pod.UID]; pod != nil {
			w.delete(pod)
		}
	}
	for _, grant := range plan.Grants {
		w.launch(grant)
	}
	for _, write := range plan.Writes {
		w.write(write)
	}
	for _, grant := range plan.Unconfirmed {
		w.logf("overdue %s", nameOf(grant.Container))
		if pod := w.podOf(grant.Container); pod == nil || pod.Ownership.Ungranted && grant.Route != plans.Surfaced {
			w.scheduler.LaunchFailed(grant.Container, facts.LaunchFailure{})
		}
	}
	for _, pod := range plan.Orphans {
		w.logf("orphan %s", pod.Name)
		if _, exists := w.apps[pod.Ownership.App]; !exists {
			w.scheduler.RemoveApplication(pod.Ownership.App)
		} else if _, exists := w.asks[pod.Ownership.Container.Ask]; !exists {
			w.scheduler.RemoveAsk(pod.Ownership.Container.Ask)
		}
	}
	for _, name := range plan.Nodes {
		w.showSetAside(name)
	}
	for _, change := range plan.Changes {
		if !w.forgetful {
			w.store(change.App, change.Ask)
		}
	}
	return len(plan.Changes)+len(plan.Grants)+len(plan.Releases)+len(plan.RemoveFinalizers)+len(plan.Unconfirmed)+len(plan.Orphans)+len(plan.Annotate)+len(plan.Writes) > 0
}

// showSetAside keeps the condition on a node from which a new scheduler learns that it is set aside.
func (w *world) showSetAside(name string) {
	switch _, shown := w.setAsideSince[name]; {
	case !w.scheduler.ReportNode(name).SetAside:
		delete(w.setAsideSince, name)
	case !shown:
		w.setAsideSince[name] = w.now
	}
}

// annotate writes the annotations that the scheduler has asked for, unless such writes are failing.
func (w *world) annotate() {
	if w.patchesFail {
		return
	}
	for _, ref := range w.unwritten {
		wanted, matters := w.scheduler.Annotations(ref.UID)
		pod := w.pods[ref.UID]
		if !matters || pod == nil {
			continue
		}
		switch at := wanted.PreemptAt; {
		case at.Equal(pod.Ownership.PreemptAt):
		case at.IsZero():
			w.logf("withdraw notice of %s", pod.Name)
		default:
			w.logf("notice to %s: %s", pod.Name, at.Sub(w.now))
		}
		pod.Ownership.PreemptAt, pod.Ownership.GangStarted = wanted.PreemptAt, pod.Ownership.GangStarted || wanted.GangStarted
		pod.Ownership.GangSize = max(pod.Ownership.GangSize, wanted.GangSize)
		w.publish(pod)
	}
	w.unwritten = nil
}

// store writes statuses. That of a master or a clean-up is left to the test, as it is to the life cycle.
func (w *world) store(appID facts.AppID, askID facts.AskID) {
	if app, exists := w.apps[appID]; exists {
		report, _ := w.scheduler.ReportApplication(appID)
		if report.Queue != "" {
			app.PlacedIn, app.PlacedOn = report.Queue, report.Partition
		}
		app.Started, app.Usage = app.Started || report.Ran || report.Started && app.ExternalMaster, report.Usage
		if w.setApp(app); report.RunTimes != (v1alpha1.RunTimes{}) {
			w.runs[appID] = facts.PastRun{Namespace: app.Namespace, Name: app.Name, User: app.User, RunTimes: report.RunTimes}
		}
	}
	a, exists := w.asks[askID]
	if !exists || a.Adopted {
		return
	}
	if report, _ := w.scheduler.ReportAsk(askID); a.Role == v1alpha1.RoleWorker {
		a.Stored = report.Progress
	} else if app, _ := w.scheduler.ReportApplication(appID); a.CleanupHold != nil {
		a.CleanupHold = &facts.CleanupHold{Shape: a.CleanupHold.Shape, Node: app.CleanupNode}
	}
	w.setAsk(a)
}

func (w *world) launch(grant plans.Grant) {
	switch where := cmp.Or(grant.Node, "a kube-scheduler"); {
	case grant.Route == plans.Surfaced:
		w.logf("surface %s", nameOf(grant.Container))
	case grant.Unbound:
		w.logf("create %s unbound, for %s", nameOf(grant.Container), where)
		grant.Node = ""
	case grant.Route == plans.Delegated:
		w.logf("delegate %s to %s", nameOf(grant.Container), where)
	default:
		w.logf("grant %s on %s", nameOf(grant.Container), where)
	}
	a, wanted := w.asks[grant.Container.Ask]
	var pod *facts.Pod
	if grant.Pod != nil {
		pod = w.pods[grant.Pod.UID]
	} else if wanted {
		claim := &facts.Ownership{Container: grant.Container, App: grant.App, Role: grant.Role, Failures: grant.Failures, Finalizer: grant.Role != v1alpha1.RoleWorker}
		pod = w.newPod(nameOf(grant.Container), a.Shape.Size.Add(grant.Padding).Add(w.overhead), claim)
		if footprint := a.Shape.Constraints.Footprint(); footprint.Conflicts() && w.admitted[pod.UID] == nil {
			pod.Footprint = footprint
		}
	}
	switch {
	case w.launches == "refused":
		w.scheduler.LaunchFailed(grant.Container, facts.LaunchFailure{Kind: facts.Refusal, Message: "exceeded quota: compute"})
	case w.launches == "invalid":
		w.scheduler.LaunchFailed(grant.Container, facts.LaunchFailure{Kind: facts.Invalid, Message: "spec.containers: Required value"})
	case w.launches == "vanish":
		w.scheduler.Launched(grant.Container)
	case pod == nil || !pod.DeletionTimestamp.IsZero() || pod.Phase == facts.PodStopped:
		w.scheduler.LaunchFailed(grant.Container, facts.LaunchFailure{})
	default:
		pod.Ownership.Ungranted = grant.Route == plans.Surfaced || grant.Unbound
		w.place(pod, grant.Node)
		w.scheduler.Launched(grant.Container)
	}
}

// place binds a pod, unless the node's name is empty, and lets its kubelet have it.
func (w *world) place(pod *facts.Pod, nodeName string) {
	pod.Node, pod.WaitingReason = nodeName, ""
	w.describe(pod)
	w.publish(pod)
	switch kubelet := w.kubelets[nodeName]; {
	case nodeName == "" || kubelet == deaf:
	case kubelet == failing:
		pod.AdmittedAt = w.now
		w.stop(pod, v1alpha1.ExitFailed)
	case kubelet == rejecting:
		pod.Rejection = facts.RejectedForPod
		pod.Phase, pod.Exit = facts.PodStopped, &v1alpha1.Exit{Cause: v1alpha1.ExitRefused, Time: metav1.NewTime(w.now), Message: "TopologyAffinityError"}
		w.publish(pod)
		w.freeDevices(pod)
	case kubelet == refusing:
		pod.Rejection = facts.RejectedByNode
		w.stop(pod, v1alpha1.ExitRefused)
	case kubelet == initializing:
		pod.Phase, pod.AdmittedAt, pod.Initializing = facts.PodAdmitted, w.now, true
		w.publish(pod)
	case kubelet == pulling:
		pod.Phase, pod.AdmittedAt, pod.WaitingReason = facts.PodAdmitted, w.now, "ErrImagePull"
		w.publish(pod)
	default:
		pod.Phase, pod.AdmittedAt = facts.PodRunning, w.now
		w.publish(pod)
	}
}

func (w *world) stop(pod *facts.Pod, cause v1alpha1.ExitCause) {
	pod.Phase, pod.Exit = facts.PodStopped, &v1alpha1.Exit{Cause: cause, Time: metav1.NewTime(w.now)}
	w.publish(pod)
	w.freeDevices(pod)
	w.collect(pod)
}

func (w *world) delete(pod *facts.Pod) {
	if pod.DeletionTimestamp.IsZero() {
		pod.DeletionTimestamp = w.now.Add(30 * time.Second)
		w.publish(pod)
	}
	if pod.Phase != facts.PodStopped && (pod.Node == "" || !w.lingering && w.kubelets[pod.Node] != deaf) {
		w.stop(pod, v1alpha1.ExitLost)
	}
	w.collect(pod)
}

// collect removes a pod that is deleted, has stopped and has no finalizer.
func (w *world) collect(pod *facts.Pod) {
	if pod.DeletionTimestamp.IsZero() || pod.Phase != facts.PodStopped || pod.Ownership != nil && pod.Ownership.Finalizer || w.pods[pod.UID] == nil {
		return
	}
	delete(w.pods, pod.UID)
	w.tell(func() {
		w.scheduler.RemovePod(pod.UID)
		if pod.Ownership != nil && pod.Ownership.Adopted {
			w.scheduler.RemoveAsk(pod.Ownership.Container.Ask)
		}
	})
	if pod.Ownership != nil && pod.Ownership.Adopted {
		delete(w.asks, pod.Ownership.Container.Ask)
	}
}
