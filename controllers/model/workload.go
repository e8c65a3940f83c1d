package model

import (
	"cmp"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/adopted"
	"github.com/bobbin-dev/bobbin/controllers/lifecycle"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

// LoneAfter is how long a pod that is a workload by itself must last to get an Application. One that comes and goes costs no write.
const LoneAfter = time.Minute

// workload is one run of a group's pods. It lasts until the Application that records it has finished.
type workload struct {
	group *group
	run   *adopted.Run
	// head gives it its queue, user and priority: its master, or else its oldest pod. It is nil until it has had a pod under this leader.
	head *pod.Observation
	// newest gives it its priority once an oldest pod has gone, as all do in a rolling update.
	newest *pod.Observation
	// grantedIn is the queue that its pods record having been granted in.
	grantedIn, partition string
	// relabelledTo is the queue that its pods have come to name instead of the first ones'.
	relabelledTo string
	// lone says that it is one pod which has not needed an Application yet.
	lone bool

	// record is its Application, or nil while it has none. stored is the last version of that, and outlasts a deletion.
	record *application
	stored *v1alpha1.Application
	// createdAt is when the latest create of a record was sent, and createFault why none can be.
	createdAt   time.Time
	createFault *reports.Wait
	// refusedSince is when creates began to fail.
	refusedSince time.Time
	quietUntil   time.Time

	stop stopState
	// holdAsk keeps the room of a master that has gone for the clean-up, or is empty.
	holdAsk facts.AskID
	// gangsStarted says that its gangs have been whole.
	gangsStarted bool
}

// stopState says whether the controllers of a workload that was killed have been told so.
type stopState uint8

const (
	notStopped stopState = iota
	stopFailed
	stopped
)

func (g *group) ensureWorkload(first *pod.Observation) *workload {
	if g.workload == nil {
		g.workload = &workload{group: g, run: &adopted.Run{}, lone: first.Adoption.Lone && first.Adoption.Cleanup == ""}
		switch work := &g.model.work; {
		case g.workload.lone:
			work.Lone = append(work.Lone, g.workload.key())
		case first.Adoption.Cleanup != "":
			work.Changed = append(work.Changed, g.workload.key()) // The pod waits for its Application.
		}
	}
	return g.workload
}

func (w *workload) key() Key {
	if w.record != nil {
		return Key{Application, w.record.key}
	}
	return Key{Workload, types.NamespacedName{Namespace: w.group.namespace, Name: pod.Group{ID: w.group.id}.WorkloadID()}}
}

func (w *workload) stale() {
	m := w.group.model
	if w.lone {
		if lifetime := m.Scheduler.Lifetime(w.group.id); lifetime == 0 || lifetime > LoneAfter {
			return
		}
		w.lone = false
	}
	m.work.Adopted = append(m.work.Adopted, w.key())
}

// follow takes in a version of a pod that is not one of a killed run.
func (w *workload) follow(p *member, isNew bool) {
	g, o := w.group, p.Observation
	changed := w.head == nil || w.head.UID == o.UID
	switch {
	case p.inRun:
		w.run.Update(o)
	case w.stored == nil || w.stored.Status.Outcome == "" || p.belongsTo(w.stored):
		if w.run.Live() == 0 {
			w.followLabel(o)
			changed = true
		}
		p.inRun = true
		g.watch(w.run.Add(o))
	}
	if w.head == nil {
		w.partition = cmp.Or(w.partition, o.Adoption.Labels[v1alpha1.LabelPartition])
	}
	if isNew || w.newest == nil || w.newest.UID == o.UID {
		w.newest, changed = o, changed || g.members[w.headUID()] == nil
	}
	if w.head == nil || w.head.UID == o.UID || compareRank(o, w.head) < 0 || g.members[w.head.UID] == nil && o.Ownership.Role == v1alpha1.RoleMaster {
		w.head, changed = o, true
	}
	// Without the webhook anyone can write the annotation, but only a grant leads to a node.
	if !o.Ownership.Ungranted && w.grantedIn == "" && o.Adoption.GrantedQueue != "" {
		w.grantedIn, changed = o.Adoption.GrantedQueue, true
	}
	if !o.Ownership.Ungranted && !g.granted && cmp.Or(o.Adoption.Labels[v1alpha1.LabelPartition], w.partition) == w.partition {
		g.granted, changed = true, changed || len(g.others) > 0
	}
	if o.Ownership.GangStarted && !w.gangsStarted {
		w.gangsStarted = true
		w.stale()
	}
	if changed {
		g.syncApplications()
	}
}

// followLabel moves a workload whose pods have all been replaced by ones that name another queue, as after a change of its template.
func (w *workload) followLabel(first *pod.Observation) {
	if named := first.Adoption.Labels[v1alpha1.LabelQueue]; w.head != nil && named != "" && named != w.head.Adoption.Labels[v1alpha1.LabelQueue] {
		w.head, w.relabelledTo = first, named
	}
}

func (w *workload) headUID() types.UID {
	if w.head == nil {
		return ""
	}
	return w.head.UID
}

// remove takes in the last version of a pod.
func (w *workload) remove(p *member) {
	g := w.group
	if p.inRun {
		w.run.Remove(p.Observation, g.model.now)
	}
	w.lone = w.lone && p.Ownership.Disrupted == facts.NotDisrupted
	if g.granted = g.granted && len(g.members) > 0; !w.needsNoRecord() {
		if w.stale(); len(g.members) == 0 || w.headUID() == p.UID {
			g.syncApplications()
		}
	}
}

// needsNoRecord reports whether the workload has no pod left, and nothing more is to be written of it.
func (w *workload) needsNoRecord() bool {
	if w.record != nil || w.run.Live() > 0 {
		return false
	}
	return w.lone || w.stored != nil || w.group.model.namespace(w.group.namespace).terminating
}

// end forgets the run. The pods that are left begin another, unless they belong to this one and it was killed.
func (w *workload) end() {
	g, m := w.group, w.group.model
	if w.lone {
		m.work.Settled = append(m.work.Settled, w.key())
	}
	if w.holdAsk != "" {
		m.Scheduler.RemoveAsk(w.holdAsk)
	}
	g.workload = nil
	g.removeApplications()
	for _, p := range g.members {
		p.inRun = false
	}
	for _, p := range g.sortedMembers() {
		p.sync(false)
	}
}

func (w *workload) submitter() pod.Submitter {
	if w.head == nil {
		return w.group.model.identity(w.group.namespace, pod.SubmitterOf(w.stored))
	}
	return w.group.model.identity(w.group.namespace, w.head.Adoption.Submitter)
}

// fact returns the workload as the scheduler knows it. What its Application says goes before what its pods do.
func (w *workload) fact() facts.Application {
	g, submitter := w.group, w.submitter()
	fact := facts.Application{
		ID: g.id, Namespace: g.namespace, User: submitter.User, Groups: submitter.Groups, Submitted: w.run.Submitted(),
		Partition: w.partition, PlacedIn: w.grantedIn, Adopted: true, Idle: len(g.members) == 0 && len(g.gangs) == 0,
	}
	if head := w.head; head != nil {
		ranked := head.Adoption
		if g.members[head.UID] == nil && head.Ownership.Role != v1alpha1.RoleMaster {
			ranked = w.newest.Adoption
		}
		fact.Name, fact.Labels, fact.Priority = head.Adoption.Name, head.Adoption.Labels, cmp.Or(ranked.Priority, ranked.Shape.Class.Value)
		fact.Partitions = head.Adoption.Partitions
		// A pod whose master has gone still carries its own label, which after a restart must not move the group.
		if fact.Queue = fact.Labels[v1alpha1.LabelQueue]; !head.Ownership.Ungranted {
			fact.Queue = cmp.Or(head.Adoption.GrantedQueue, fact.Queue)
		}
	}
	app := w.stored
	if app == nil {
		return fact
	}
	if w.head == nil {
		fact.Name, fact.Labels = app.DisplayName(), app.Labels
		fact.Priority = cmp.Or(app.Status.Workload, &v1alpha1.WorkloadStatus{}).Priority
	}
	fact.Queue, fact.Priority = cmp.Or(app.Spec.Queue, w.relabelledTo, app.Status.Queue, fact.Queue), cmp.Or(app.Spec.Priority, fact.Priority)
	fact.PlacedIn, fact.PlacedOn, fact.Usage = cmp.Or(app.Status.Queue, fact.PlacedIn), app.Status.Partition, lifecycle.StoredUsage(&app.Status)
	if app.Spec.Cleanup != nil {
		fact.Idle, fact.Started = false, app.Status.StartTime != nil
	}
	return fact
}

// ends reports whether the stored verdict ends a pod: any if Bobbin has killed the workload, and otherwise those of a master that has ended.
func (w *workload) ends(p *member) bool {
	if !p.inRun || w.record == nil || w.stored.Status.Outcome == "" {
		return false
	}
	master, _, masterEnded := w.run.Master()
	return lifecycle.KilledByBobbin(&w.stored.Status) || masterEnded && (p.Adoption.OwnerPod == master || p.Adoption.FromOutside && p.Adoption.Unique)
}

// cleanupObstacle says why a pod that asks for a clean-up may not start yet. It is nil if it may.
func (w *workload) cleanupObstacle(p *member) *reports.Wait {
	switch {
	case w.record == nil || !p.inRun:
		return cmp.Or(w.createFault, reports.Waitf(v1alpha1.ReasonRecording, "the pod starts once an Application records its clean-up"))
	case w.stored.Spec.Cleanup == nil:
		return reports.Waitf(v1alpha1.ReasonInvalidAsk, "application %s began without a clean-up. Its first pod must have the annotation %s too", w.stored.Name, v1alpha1.AnnotationCleanup)
	case w.stored.Status.StartTime == nil && w.record.template(v1alpha1.RoleCleanup, "").shape() == nil:
		return cmp.Or(w.record.templateRefusal(), reports.Waitf(v1alpha1.ReasonRecording, "the pod starts once the API server has judged its clean-up"))
	}
	return nil
}

func (w *workload) cleanupHold() *facts.CleanupHold {
	if w.record == nil {
		return nil
	}
	return lifecycle.CleanupHold(w.stored, w.record.template(v1alpha1.RoleCleanup, "").bestShape())
}

// syncHold keeps the room of a master whose pod has gone, and with it its ask.
// If the master never ran, it keeps room on the node that the status names for the clean-up.
func (w *workload) syncHold() {
	s, hold := w.group.model.Scheduler, w.cleanupHold()
	_, node, _ := w.run.Master()
	if head := w.group.members[w.headUID()]; hold == nil || cmp.Or(node, hold.Node) == "" || head != nil && head.Ownership.Role == v1alpha1.RoleMaster {
		if w.holdAsk != "" {
			s.RemoveAsk(w.holdAsk)
			w.holdAsk = ""
		}
		return
	}
	if w.stored.Status.Outcome == "" {
		hold.Node = node
	}
	ask := lifecycle.ControlAsk(w.stored, v1alpha1.RoleMaster, 1)
	ask.App, ask.Shape, ask.CleanupHold, w.holdAsk = w.group.id, hold.Shape, hold, ask.ID
	s.SetAsk(ask)
}
