package simulation_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	volumehelpers "k8s.io/component-helpers/storage/volume"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
	"github.com/bobbin-dev/bobbin/simulation"
	"github.com/bobbin-dev/bobbin/test/invariants"
)

type violation struct {
	invariant int
	text      string
}

func (v *violation) String() string { return fmt.Sprintf("invariant %d: %s", v.invariant, v.text) }

// tracer tells the checker, and the story, what happens in a world.
type tracer struct {
	w       *world
	checker *invariants.Checker
	// violation is the first that was found.
	violation *violation

	// trimmed pods were deleted only because they were finished. goneInThisLife names the others
	// that have gone since the operator started, and firstSeen says when it heard of each name.
	trimmed        sets.Set[types.UID]
	goneInThisLife sets.Set[string]
	firstSeen      map[string]time.Time
	// yielded is set when the operator deletes a pod that no node was found for in time.
	yielded bool
	// plans counts those that were made at the time of the latest.
	plans     int
	plannedAt time.Time
}

func newTracer(w *world) *tracer {
	t := &tracer{w: w, trimmed: sets.New[types.UID](), goneInThisLife: sets.New[string](), firstSeen: map[string]time.Time{}}
	t.checker = invariants.New(invariants.Config{
		NodeCPUs: nodeCPUs, QueueCPUs: map[string]int64{cappedQueue: cappedCPUs}, Staleness: 5 * time.Minute,
		Report: func(v invariants.Violation) { t.fail(v.Invariant, "%s", v.Text) },
	})
	return t
}

func (t *tracer) trace(event invariants.Event) { t.checker.Observe(t.w.Now(), event) }

func (t *tracer) fail(invariant int, format string, args ...any) {
	if only := t.w.sabotage.invariant; t.violation == nil && (only == 0 || only == invariant) {
		t.w.tell("BROKEN: "+format, args...)
		t.violation = &violation{invariant, fmt.Sprintf(format, args...)}
	}
}

func (t *tracer) watch() {
	t.w.Kubelets.OnChange = t.processChanged
	t.w.Applications.Watch(t.applicationChanged)
	t.w.Allocations.Watch(t.allocationChanged)
	t.w.Pods.Watch(t.podChanged)
	t.w.Nodes.Watch(func(change simulation.Change[*corev1.Node]) {
		t.trace(invariants.NodeStored{Node: change.After, Gone: change.Gone})
	})
	t.w.Volumes.Watch(func(change simulation.Change[*corev1.PersistentVolume]) {
		t.trace(invariants.VolumeStored{Volume: change.After})
	})
	t.w.VolumeClaims.Watch(t.volumeClaimChanged)
	t.w.ResourceClaims.Watch(t.resourceClaimChanged)
}

func (t *tracer) restarted() {
	clear(t.goneInThisLife)
	clear(t.firstSeen)
	t.trace(invariants.OperatorRestarted{})
}

func (t *tracer) assumed(p *corev1.Pod, node string) { t.trace(invariants.Assumed{Pod: p, Node: node}) }

func (t *tracer) planned(plan *plans.Plan) {
	if t.w.sabotage.plant != nil {
		t.w.sabotage.plant(t.w, plan)
	}
	for _, grant := range plan.Grants {
		t.w.tell("grant %v (%s) on %q by route %d", grant.Container, grant.Role, grant.Node, grant.Route)
		if p := t.podOf(grant); p != nil && grant.Route != plans.Surfaced {
			t.trace(invariants.Granted{Pod: p, Node: grant.Node})
		}
	}
	t.w.claimWrites += len(plan.Writes)
	t.countPlan()
}

// podOf returns the pod that a grant is for, or nil if that is gone.
func (t *tracer) podOf(grant plans.Grant) *corev1.Pod {
	if grant.Pod != nil {
		return t.w.Pods.Get(types.NamespacedName{Namespace: grant.Pod.Namespace, Name: grant.Pod.Name})
	}
	launch := t.w.Model().LaunchOf(grant)
	manifest, _ := launch.Manifest(v1alpha1.DelegateSchedulerName) // With an error it has no pod.
	return manifest.Pod
}

// endlessPlanning is the panic that gets a history out of an operator which never lets time pass.
type endlessPlanning struct{}

func (t *tracer) countPlan() {
	if now := t.w.Now(); !now.Equal(t.plannedAt) {
		t.plannedAt, t.plans = now, 0
	}
	if t.plans++; t.plans > 2000 {
		t.fail(invariants.EverythingEnds, "the operator plans without end")
		panic(endlessPlanning{})
	}
}

func (t *tracer) volumeClaimChanged(change simulation.Change[*corev1.PersistentVolumeClaim]) {
	claim := change.After
	if change.Gone || change.Before != nil && change.Before.Spec.VolumeName == "" {
		t.w.tell("claim %s: volume %q, node %q, gone=%t", simulation.KeyOf(claim), claim.Spec.VolumeName, claim.Annotations[volumehelpers.AnnSelectedNode], change.Gone)
	}
	t.trace(invariants.VolumeClaimStored{Claim: claim})
}

func (t *tracer) resourceClaimChanged(change simulation.Change[*resourcev1.ResourceClaim]) {
	claim := change.After
	if t.w.sabotage.narrate && change.Before != nil {
		var devices []resourcev1.DeviceRequestAllocationResult
		if claim.Status.Allocation != nil {
			devices = claim.Status.Allocation.Devices.Results
		}
		t.w.tell("resource claim %s: %s for %s gone=%t", simulation.KeyOf(claim), asJSON(devices), asJSON(claim.Status.ReservedFor), change.Gone)
	}
	if t.w.Landing().Orphaned && claim.Status.Allocation != nil {
		t.trace(invariants.LateWrite{Object: claim.UID})
	}
	t.trace(invariants.ResourceClaimStored{Claim: claim, Gone: change.Gone})
}

func (t *tracer) seen(o *pod.Observation, _ bool) {
	if _, was := t.firstSeen[o.Name]; !was {
		t.firstSeen[o.Name] = t.w.Now()
	}
}

func (t *tracer) deleting(p *corev1.Pod, release plans.Release) {
	t.w.tell("the operator deletes %s: %s", p.Name, release.Reason)
	reason := invariants.Reason(release.Reason)
	switch reason {
	case invariants.Preempted:
		t.w.preemptions++
	case invariants.RolledBack:
		t.w.rollbacks++
	case invariants.Finished:
		app := t.w.Applications.Get(types.NamespacedName{Namespace: p.Namespace, Name: p.Labels[v1alpha1.LabelApplication]})
		if app != nil && app.UID == invariants.IdentityOf(p).Application && app.DeletionTimestamp == nil {
			t.trimmed.Insert(p.UID)
		}
	}
	t.yielded = t.yielded || p.Spec.NodeName == "" && (reason == invariants.Expired || reason == invariants.RolledBack)
	t.trace(invariants.PodDeleted{Name: simulation.KeyOf(p), Reason: reason})
}

func (t *tracer) processChanged(process *simulation.Process) {
	p := process.Pod
	if !process.Ended.IsZero() {
		t.w.tell("%s exits with %d (disrupted=%t)", p.Name, process.Code, process.Disrupted)
		t.trace(invariants.Exited{Pod: p, Code: process.Code, Disrupted: process.Disrupted})
		return
	}
	t.w.tell("%s starts on %s", p.Name, p.Spec.NodeName)
	if t.w.containers++; p.Labels[v1alpha1.LabelRole] == string(v1alpha1.RoleCleanup) {
		t.w.cleanups++
	}
	t.trace(invariants.Started{Pod: p})
}

func (t *tracer) podChanged(change simulation.Change[*corev1.Pod]) {
	p, created := change.After, change.Before == nil
	if change.Gone {
		t.w.tell("%s is gone", p.Name)
		if !t.trimmed.Has(p.UID) {
			t.goneInThisLife.Insert(p.Name)
		}
	} else if created || arrives(change) || p.Status.Phase != change.Before.Status.Phase {
		t.w.tell("%s is %q %s on %q", p.Name, p.Status.Phase, p.Status.Reason, p.Spec.NodeName)
	}
	if created {
		t.trace(invariants.PodCreated{Pod: p})
	}
	if placing := created || arrives(change) || len(p.Spec.SchedulingGates) < len(change.Before.Spec.SchedulingGates); placing && t.landsLate(p) {
		t.trace(invariants.LateWrite{Object: p.UID})
	}
	t.trace(invariants.PodStored{Pod: p, Gone: change.Gone})
}

// landsLate reports whether the write that is landing is one that no client could have called back: a dead
// operator's, or a create that was sent twice, and lands after the first pod has come and gone.
func (t *tracer) landsLate(p *corev1.Pod) bool {
	landing := t.w.Landing()
	seen, wasSeen := t.firstSeen[p.Name]
	return landing.Orphaned || t.goneInThisLife.Has(p.Name) && (landing.Late || !wasSeen || !seen.Before(landing.Decided))
}

func (t *tracer) applicationChanged(change simulation.Change[*v1alpha1.Application]) {
	app := change.After
	if t.w.sabotage.narrate && (change.Before == nil || change.Gone || summary(app) != summary(change.Before)) {
		t.w.tell("application %s (%s): %s gone=%t", app.Name, app.UID, summary(app), change.Gone)
	}
	t.trace(invariants.ApplicationStored{Application: app, Gone: change.Gone})
}

func (t *tracer) allocationChanged(change simulation.Change[*v1alpha1.ContainerAllocation]) {
	a := change.After
	if t.w.sabotage.narrate && (change.Before == nil || change.Gone || progress(a) != progress(change.Before)) {
		t.w.tell("allocation %s (%s): %s gone=%t", a.Name, a.UID, progress(a), change.Gone)
	}
	t.trace(invariants.AllocationStored{Allocation: a, Gone: change.Gone})
}

// snapshot takes the queues' statuses from the scheduler, since the simulation does not store them.
func (t *tracer) snapshot(blocked bool) invariants.Snapshot {
	w := t.w
	s := invariants.Snapshot{Time: w.Now(), Applications: w.Applications.List(), Allocations: w.Allocations.List(), Pods: w.Pods.List(), Blocked: blocked}
	for _, name := range allQueues {
		if report, exists := w.Model().Scheduler.ReportQueue(name); exists {
			s.Queues = append(s.Queues, &v1alpha1.Queue{ObjectMeta: metav1.ObjectMeta{Name: name}, Status: report.Status})
		}
	}
	return s
}

var allQueues = append([]string{v1alpha1.RootQueue, v1alpha1.DefaultQueue, "root.team"}, leaves...)

// audit has the scheduler check its own indexes and sums, and the checker what it charges in all.
func (t *tracer) audit() {
	root, _ := t.w.Model().Scheduler.ReportQueue(v1alpha1.RootQueue)
	t.trace(invariants.RootCharged{CPUs: root.Status.Used.Cpu().Value()})
	if err := t.w.Model().Scheduler.Audit(); err != nil {
		t.fail(invariants.LedgerAddsUp, "audit: %v", err)
	}
}

// checkLiveOperator checks what only a live operator can show: that its scheduler equals a rebuilt one, and that
// it can say why each pod waits.
func (t *tracer) checkLiveOperator() {
	live := t.w.Model()
	rebuilt, plan := t.w.Rebuild()
	// A new operator may withdraw a pod that was made for autoscalers to see. Its index is pending again only once it is gone.
	withdraws := slices.ContainsFunc(plan.Releases, func(r plans.Release) bool {
		p := t.w.Pods.Get(types.NamespacedName{Namespace: r.Pod.Namespace, Name: r.Pod.Name})
		return r.Reason == plans.ReleaseUnwanted && p != nil && p.Spec.NodeName == ""
	})
	// Nothing records that a queue, since closed, had accepted adopted pods that were never granted.
	adoptedWait := false
	for _, p := range t.w.Pods.List() {
		adoptedWait = adoptedWait || p.Spec.NodeName == "" && invariants.IdentityOf(p).Application == ""
		if why, waits := live.Explain(simulation.KeyOf(p)); waits && why.Reason == "" {
			t.fail(invariants.EverythingEnds, "%s waits and does not say why", p.Name)
		}
	}
	for _, name := range allQueues {
		got, _ := live.Scheduler.ReportQueue(name)
		want, exists := rebuilt.Scheduler.ReportQueue(name)
		if !exists && !slices.Contains(leaves, name) {
			continue // A parent that has been deleted has no status.
		}
		if withdraws || adoptedWait && t.anyQueueIsClosed() {
			want.Status.Pending = got.Status.Pending
		}
		if got, want := usage(got.Status), usage(want.Status); got != want {
			t.fail(invariants.LedgerAddsUp, "%s has %s, and when rebuilt %s", name, got, want)
		}
	}
	for _, node := range t.w.Nodes.List() {
		if got, want := live.Scheduler.ReportNode(node.Name), rebuilt.Scheduler.ReportNode(node.Name); got != want {
			t.fail(invariants.LedgerAddsUp, "%s has %+v, and when rebuilt %+v", node.Name, got, want)
		}
	}
}

func (t *tracer) anyQueueIsClosed() bool {
	for _, name := range allQueues[1:] {
		if queue := t.w.Queues.Get(types.NamespacedName{Name: name}); queue == nil || queue.Spec.State == v1alpha1.QueueStopped {
			return true
		}
	}
	return false
}

// usage returns what a queue holds and wants.
func usage(status v1alpha1.QueueStatus) string {
	return asJSON(v1alpha1.QueueStatus{QueueUsage: v1alpha1.QueueUsage{Used: status.Used, Pending: status.Pending, MasterUsed: status.MasterUsed}, Users: status.Users})
}

func summary(app *v1alpha1.Application) string {
	status := &app.Status
	text := fmt.Sprintf("%s %s %s finalizers=%d", status.State, status.Outcome, status.Reason, len(app.Finalizers))
	if n := len(status.Attempts); n > 0 {
		text += fmt.Sprintf(" attempt %d %s", status.Attempt, status.Attempts[n-1].State)
	}
	if cleanup := status.Cleanup; cleanup != nil {
		text += fmt.Sprintf(" clean-up %d %s on %q", cleanup.Try, cleanup.State, cleanup.Node)
	}
	return text
}

func progress(a *v1alpha1.ContainerAllocation) string {
	return fmt.Sprintf("attempt=%d count=%d release=%q %s retries=%v gangStarted=%t",
		a.Spec.Application.Attempt, a.Spec.Count, a.Spec.Release, asJSON(a.Status.Indexes), a.Status.Retries, a.Status.GangStarted)
}

func asJSON[T any](value T) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
