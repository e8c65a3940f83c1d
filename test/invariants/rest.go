package invariants

import (
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// Snapshot is what is stored at a time when the faults have stopped and the operator has nothing left to do.
type Snapshot struct {
	Time time.Time
	// Queues has root and every queue below it that the workload uses, each with the status that Bobbin reports.
	Queues       []*v1alpha1.Queue
	Applications []*v1alpha1.Application
	Allocations  []*v1alpha1.ContainerAllocation
	Pods         []*corev1.Pod
	Namespaces   []*corev1.Namespace
	// Blocked says that work may still wait for good cause, such as a stopped queue or pods that never exit.
	// Otherwise all work must have ended, but for applications that have LabelRunning or await their external master.
	Blocked bool
}

// CheckAtRest checks a snapshot. The trace must have reached its time.
func (c *Checker) CheckAtRest(s Snapshot) {
	c.Flush()
	c.now = s.Time
	clear(c.delegated)
	pods := make([]*pod, len(s.Pods))
	for i, version := range s.Pods {
		pods[i] = c.podOf(version)
		pods[i].Pod = version
	}
	pods = slices.DeleteFunc(pods, (*pod).foreign)
	for uid, app := range c.applications {
		if app.exists() && s.application(uid) == nil { // The trace has missed its removal.
			c.Observe(s.Time, ApplicationStored{app.Application, true})
		}
	}
	for _, app := range s.Applications {
		if c.checkHeldNodes(app); app.Spec.Workload != nil {
			c.checkWorkloadAtRest(s, app)
			continue
		}
		c.checkApplicationAtRest(s, app, count(pods, func(p *pod) bool { return p.Application == app.UID && p.holdsRoom() }))
	}
	for _, a := range s.Allocations {
		c.checkAllocationAtRest(s, a)
	}
	for _, p := range pods {
		c.checkPodAtRest(s, p)
	}
	for _, queue := range s.Queues {
		if c.checkCharges(s, queue, pods); queue.Name == v1alpha1.RootQueue {
			RootCharged{queue.Status.Used.Cpu().Value()}.apply(c)
		}
	}
	checkNoneIsDeleting(c, s.Queues)
	checkNoneIsDeleting(c, s.Allocations)
	checkNoneIsDeleting(c, s.Pods)
	checkNoneIsDeleting(c, s.Namespaces)
	// An application stays until its clean-up has run, and that may have to wait.
	checkNoneIsDeleting(c, slices.DeleteFunc(slices.Clone(s.Applications), func(app *v1alpha1.Application) bool {
		return s.Blocked && app.Status.Cleanup != nil && app.Status.Cleanup.State == v1alpha1.CleanupRunning
	}))
}

func checkNoneIsDeleting[T metav1.Object](c *Checker, objects []T) {
	for _, object := range objects {
		if object.GetDeletionTimestamp() != nil {
			c.fail(EverythingEnds, "%s is stuck in deletion with finalizers %q", object.GetName(), object.GetFinalizers())
		}
	}
}

func (s Snapshot) application(uid types.UID) *v1alpha1.Application {
	if i := slices.IndexFunc(s.Applications, func(app *v1alpha1.Application) bool { return app.UID == uid }); i >= 0 {
		return s.Applications[i]
	}
	return nil
}

// mayGoOn reports whether an application need not have ended.
func (s Snapshot) mayGoOn(app *v1alpha1.Application) bool {
	_, endless := app.Labels[LabelRunning]
	external := app.Spec.ExternalMaster()
	return s.Blocked || endless || external != nil && external.Outcome == "" && app.Status.Outcome == ""
}

func saysWhy(conditions []metav1.Condition) bool {
	waiting := meta.FindStatusCondition(conditions, v1alpha1.ConditionWaiting)
	return waiting != nil && waiting.Status == metav1.ConditionTrue && waiting.Message != ""
}

// checkHeldNodes wants nodes to be held only for an application that waits and could start, or that owes a clean-up.
func (c *Checker) checkHeldNodes(app *v1alpha1.Application) {
	status := &app.Status
	waits := saysWhy(status.Conditions) && status.Reason != v1alpha1.ReasonNeverFits && status.Outcome == ""
	if len(status.HeldNodes) > 0 && (status.State.Final() || !waits && app.Spec.Cleanup == nil) {
		c.fail(NothingIdlesInVain, "%v are held for %s, which is %s: %s %s", status.HeldNodes, app.Name, status.State, status.Reason, status.Message)
	}
}

func (c *Checker) checkApplicationAtRest(s Snapshot, app *v1alpha1.Application, running int32) {
	status := &app.Status
	if status.State.Final() && len(app.Finalizers) > 0 || !status.State.Final() && !s.mayGoOn(app) {
		c.fail(EverythingEnds, "%s is stuck: it is %s, with finalizers %q: %s %s", app.Name, status.State, app.Finalizers, status.Reason, status.Message)
	}
	waits := (status.State == v1alpha1.ApplicationSubmitted || status.State == v1alpha1.ApplicationAccepted) && status.Outcome == ""
	if expected, endless := app.Labels[LabelRunning]; endless {
		if running != number(expected) {
			c.fail(EverythingEnds, "%s runs %d pods, and not %s: %s %s", app.Name, running, expected, status.Reason, status.Message)
		}
		var wanted int32
		for _, request := range app.Spec.Requests {
			if wanted += request.Count; running > 0 && running < request.MinCount {
				c.fail(GangsAreWhole, "%s holds %d of a gang of %d", app.Name, running, request.MinCount)
			}
		}
		waits = waits || running < wanted && !status.State.Final()
	}
	if status.State == "" || waits && !saysWhy(status.Conditions) {
		c.fail(EverythingEnds, "%s is %q and does not say why: %+v", app.Name, status.State, status.Conditions)
	}
}

func (c *Checker) checkAllocationAtRest(s Snapshot, a *v1alpha1.ContainerAllocation) {
	app, waits := s.application(a.Spec.Application.UID), a.Status.Pending > 0
	switch {
	case app == nil:
		c.fail(EverythingEnds, "%s has outlived its application", a.Name)
	case a.Status.ObservedGeneration != a.Generation || waits && !saysWhy(a.Status.Conditions):
		c.fail(EverythingEnds, "%s waits and does not say why: %+v", a.Name, a.Status)
	case waits && !s.Blocked && app.Labels[LabelRunning] == "" && app.Status.Outcome == "" && app.Status.Attempt == a.Spec.Application.Attempt:
		c.fail(EverythingEnds, "%s still waits: %+v", a.Name, a.Status.Conditions)
	}
}

func (c *Checker) checkPodAtRest(s Snapshot, p *pod) {
	if p.holdsRoom() {
		c.checkGangAtRest(p)
	}
	if p.adopted() && !p.stopped() {
		c.checkRecorded(s, p)
	}
	switch app := s.application(p.Application); {
	case app == nil && !p.adopted():
		c.fail(EverythingEnds, "%s has outlived its application", p.Name)
	case p.stopped():
		if len(p.Finalizers) > 0 {
			c.fail(EverythingEnds, "%s has stopped and keeps its finalizer", p.Name)
		}
	case p.holdsRoom() && p.Status.Phase != corev1.PodRunning && (!p.unstartable || !s.Blocked):
		c.fail(EverythingEnds, "%s has a node and does not run", p.Name)
	case s.Blocked || app != nil && s.mayGoOn(app):
	case p.adopted() && !p.holdsRoom() && (c.lacksPods(s, p) || c.groupOf(p).killed()):
	default:
		c.fail(EverythingEnds, "%s is stuck: it is %q on %q: %+v", p.Name, p.Status.Phase, p.Spec.NodeName, p.Status.Conditions)
	}
}

// checkCharges compares what Bobbin reports of a queue with the pods, with its children, and with its users.
func (c *Checker) checkCharges(s Snapshot, queue *v1alpha1.Queue, pods []*pod) {
	name, status := queue.Name, &queue.Status
	// Work whose queue the trace leaves open is certainly in root, and may be in any other.
	surelyIn := func(leaf string) bool { return name == v1alpha1.RootQueue || strings.HasPrefix(leaf+".", name+".") }
	maybeIn := func(leaf string) bool { return leaf == "" || surelyIn(leaf) }

	var least, most int64
	byUser, idle := map[string]int64{}, true
	for _, p := range pods {
		leaf := c.queueOf(p)
		if p.stopped() || !maybeIn(leaf) {
			continue
		}
		if idle = false; p.holdsRoom() && surelyIn(leaf) {
			least += p.cpus
		}
		if p.holdsRoom() && leaf == name {
			byUser[p.Labels[LabelUser]] += p.cpus
		}
		// A delegated pod is charged while kube-scheduler looks for its node.
		if p.holdsRoom() || p.awaitsDelegate() {
			most += p.cpus
		}
	}
	for _, app := range s.Applications {
		if app.Status.State.Final() || !maybeIn(c.queueOfApplication(app.UID)) {
			continue
		}
		if idle = false; app.Spec.Cleanup != nil && (s.Blocked || app.Spec.ExternalMaster() != nil || app.Spec.Workload != nil) {
			most += cleanupCPUs(app) // The room that is kept for it.
		}
	}
	used := status.Used.Cpu().Value()
	if used < least || used > most || status.State == "" {
		c.fail(LedgerAddsUp, "%s is %q and charged %d CPUs, and its pods account for %d to %d", name, status.State, used, least, most)
	}
	if idle && len(status.Used)+len(status.Pending)+len(status.MasterUsed)+int(status.RunningApplications+status.WaitingApplications) > 0 {
		c.fail(LedgerAddsUp, "%s has no work, and reports %+v", name, *status)
	}
	c.checkChildren(s, queue)
	if _, unlabelled := byUser[""]; !unlabelled && least == most {
		c.checkUsers(queue, byUser)
	}
}

func (c *Checker) checkChildren(s Snapshot, parent *v1alpha1.Queue) {
	below := func(queue, ancestor *v1alpha1.Queue) bool { return strings.HasPrefix(queue.Name, ancestor.Name+".") }
	var children, sum int64
	for _, queue := range s.Queues {
		// The children of a deleted queue count as its parent's.
		if below(queue, parent) && !slices.ContainsFunc(s.Queues, func(q *v1alpha1.Queue) bool { return below(queue, q) && below(q, parent) }) {
			children, sum = children+1, sum+queue.Status.Used.Cpu().Value()
		}
	}
	if used := parent.Status.Used.Cpu().Value(); children > 0 && sum != used {
		c.fail(LedgerAddsUp, "%s is charged %d CPUs, and its children %d", parent.Name, used, sum)
	}
}

func (c *Checker) checkUsers(queue *v1alpha1.Queue, held map[string]int64) {
	charged := map[string]int64{}
	for _, user := range queue.Status.Users {
		charged[user.User] = user.Used.Cpu().Value()
	}
	for _, user := range sets.List(sets.KeySet(held).Insert(slices.Collect(maps.Keys(charged))...)) {
		if charged[user] != held[user] {
			c.fail(LedgerAddsUp, "%s is charged %d CPUs in %s, and holds %d", user, charged[user], queue.Name, held[user])
		}
	}
}

// activity is something that happened to a pod.
type activity struct {
	at     time.Time
	pod    types.NamespacedName
	what   string
	reason Reason
}

const deleted = "was deleted"

func (c *Checker) note(name types.NamespacedName, what string, reason Reason) {
	c.activity = append(c.activity, activity{c.now, name, what, reason})
}

// CheckRestart wants nothing to have happened to any pod since a snapshot, after which the operator
// was restarted and nothing else was done. The trace must have gone on until the cluster was at rest again.
func (c *Checker) CheckRestart(before Snapshot) {
	for _, a := range c.activity {
		if a.at.Before(before.Time) {
			continue
		}
		i := slices.IndexFunc(before.Pods, func(p *corev1.Pod) bool { return keyOf(p) == a.pod })
		live := i >= 0 && !(&pod{Pod: before.Pods[i]}).stopped()
		if before.Blocked && (!live || before.Pods[i].Status.Phase != corev1.PodRunning) || a.what == deleted && !live {
			continue
		}
		c.fail(DeletionsHaveCause, "after a restart at rest, %s %s %s", a.pod, a.what, a.reason)
	}
}
