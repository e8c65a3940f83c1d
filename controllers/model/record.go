package model

import (
	"cmp"
	"maps"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/adopted"
	"github.com/bobbin-dev/bobbin/controllers/apierr"
	"github.com/bobbin-dev/bobbin/controllers/framework"
	"github.com/bobbin-dev/bobbin/controllers/lifecycle"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

// A workload's figures are written this many times in a row, and then once in each interval.
const (
	statusBurst    = 5
	statusInterval = 15 * time.Second
)

// giveUpAfter is how long Bobbin tries to create the Application of a workload that has no pod left.
const giveUpAfter = 10 * time.Minute

// NewRecord is the Application that a workload lacks.
type NewRecord struct {
	// Application is nil if none is to be created now. RetryAt is then when to ask again, or zero.
	Application *v1alpha1.Application
	RetryAt     time.Time
	// Cleanup names the PodTemplate that its spec must be given first, if any.
	Cleanup string
}

func (m *Model) workloadNamed(key types.NamespacedName) *workload {
	if g := m.groups[facts.AppID(key.Namespace+"/"+key.Name)]; g != nil {
		return g.workload
	}
	return nil
}

// BeginRecord returns the Application to create for a workload. Unless RecordFailed follows, it is taken to be on its way.
func (m *Model) BeginRecord(key types.NamespacedName) NewRecord {
	w := m.workloadNamed(key)
	switch {
	case w == nil || w.record != nil:
		return NewRecord{}
	case m.namespace(key.Namespace).terminating:
		w.group.dropIfOver()
		return NewRecord{}
	case m.now.Sub(w.createdAt) < apierr.LateWriteWindow:
		return NewRecord{RetryAt: w.createdAt.Add(apierr.LateWriteWindow)}
	}
	w.lone, w.createdAt = false, m.now
	head := w.head
	app := &v1alpha1.Application{
		ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Labels: labelsOf(head.Adoption)},
		Spec: v1alpha1.ApplicationSpec{
			Workload: &v1alpha1.Workload{
				ID: key.Name, Name: head.Adoption.Name, Kind: cmp.Or(head.Adoption.Controller.Kind, "Pod"), SubmitTime: metav1.NewTime(w.run.Submitted()),
			},
			TTLSecondsAfterFinished: new(int32(m.options.KeepAdoptedFor / time.Second)),
		},
	}
	// One that was deleted comes back with what its user had asked for. A clean-up that nothing has run for is read again, and may have been mended.
	if w.stored != nil {
		if app.Spec = w.stored.Spec; w.stored.Status.StartTime == nil {
			app.Spec.Cleanup = nil
		}
	}
	w.submitter().Stamp(&app.ObjectMeta)
	for number := 0; app.Name == "" || m.applications[keyOf(app)] != nil; number++ {
		app.Name = pod.WorkloadName(app.Spec.Workload, len(m.history.byWorkload[w.group.id])+number)
	}
	if head.Adoption.Cleanup == "" && app.Spec.Cleanup == nil {
		return NewRecord{Application: app}
	}
	if app.Finalizers = []string{v1alpha1.Finalizer}; app.Spec.Cleanup != nil {
		return NewRecord{Application: app}
	}
	return NewRecord{Application: app, Cleanup: head.Adoption.Cleanup}
}

// labelsOf returns the labels of a workload's Application: its pod's, so that the same selectors find both.
func labelsOf(head *pod.Adoption) map[string]string {
	labels := map[string]string{"velero.io/exclude-from-backup": "true"} // Nobody but Bobbin may create it, so a restore would fail.
	maps.Copy(labels, head.Labels)
	delete(labels, "app.kubernetes.io/instance") // Argo CD would take it for one of its own, and prune it.
	return labels
}

// RecordFailed says that the Application of BeginRecord has certainly not been stored, and why.
func (m *Model) RecordFailed(key types.NamespacedName, cause error) {
	w := m.workloadNamed(key)
	if w == nil {
		return
	}
	w.createdAt, w.createFault = time.Time{}, reports.Waitf(v1alpha1.ReasonPodRefused, "the pod starts once an Application records its clean-up, and Bobbin cannot %v", cause)
	// If it has a clean-up, nothing has run that this would follow.
	w.refusedSince = cmp.Or(w.refusedSince, m.now)
	if w.run.Live() == 0 && (w.head.Adoption.Cleanup != "" || m.now.Sub(w.refusedSince) >= giveUpAfter) {
		w.end()
		w.group.dropIfOver()
	}
}

// syncRecord is sync for an application that has a workload.
func (a *application) syncRecord() {
	m, app := a.model, a.object
	if m.early != nil {
		return
	}
	if app.Status.State.Final() {
		m.history.add(a)
		a.detach()
		if m.trimHistory(app.Namespace); app.Spec.Cleanup != nil {
			m.Scheduler.SetApplication(a.fact()) // It keeps the clean-up's pod for its logs.
		}
	} else if a.workload != nil || a.attach() {
		w := a.workload
		before := cmp.Or(w.stored, app)
		if w.stored = app; app.Spec.Cleanup != nil || app.Status.Outcome != before.Status.Outcome || lifecycle.KilledByBobbin(&app.Status) || before.UID != app.UID {
			w.group.sync()
		} else {
			w.group.syncApplications()
		}
	}
	a.syncControlAsks()
}

// attach makes an unfinished application the record of its workload. It fails if that has one, or if there is nothing to record.
func (a *application) attach() bool {
	m, app := a.model, a.object
	g := m.groups[pod.GroupIDOf(app)]
	switch exists := g != nil && g.workload != nil; {
	case a.surplus, g != nil && g.byMaster, exists && g.workload.record != nil, !exists && app.Status.State == "":
		a.surplus = true
		return false
	case !exists:
		g = m.groupNamed(pod.GroupIDOf(app), false)
		g.workload = &workload{group: g, run: adopted.Restore(app, m.now), partition: app.Status.Partition}
		g.workload.gangsStarted = app.Status.Workload != nil && app.Status.Workload.Gang != nil && app.Status.Workload.Gang.Started
		for _, ref := range g.workload.run.Watched() {
			g.watch(ref)
		}
	}
	a.workload, g.workload.refusedSince = g.workload, time.Time{}
	a.workload.record, a.workload.lone, a.workload.createdAt, a.workload.createFault = a, false, time.Time{}, nil
	return true
}

// detach follows an application that has finished, or is gone. The workload of one that had not finished needs another.
func (a *application) detach() {
	m, w := a.model, a.workload
	if w != nil {
		a.workload, w.record = nil, nil
	}
	g := m.groups[pod.GroupIDOf(a.object)]
	if g == nil || w == nil && !lifecycle.KilledByBobbin(&a.object.Status) {
		return
	}
	if g.killed = m.history.killed(g.id); w != nil && a.object.Status.State.Final() {
		w.end()
	} else if w != nil {
		w.stop = notStopped
		m.work.Changed = append(m.work.Changed, w.key())
	}
	g.sync()
	g.stale()
}

// Stop is a patch that has one of a workload's controllers create no more pods.
type Stop struct {
	framework.Ref
	Patch []byte
}

// stops returns the patches for the controllers of a workload. A pod may name any object as its controller, so those of other users are left alone.
func (w *workload) stops() (stops []Stop) {
	for _, owner := range w.run.Unstopped() {
		submitter, _ := pod.ParseSubmitter(owner.Namespace, owner.Submitter)
		if patch := owner.StopPatch(); patch != nil && w.group.model.identity(owner.Namespace, submitter).User == w.submitter().User {
			stops = append(stops, Stop{owner.Ref, patch})
		}
	}
	return stops
}

// WorkloadStopped records a try at stopping the controllers of an application. Its pods are deleted whether or not that is done.
func (m *Model) WorkloadStopped(app *v1alpha1.Application, done bool) {
	if a := m.byID[pod.AppID(app.Namespace, app.UID)]; a != nil && a.workload != nil {
		if a.workload.stop = stopFailed; done {
			a.workload.stop = stopped
			a.changed()
		}
		a.workload.group.sync()
	}
}

// statusWritten counts a write of the workload's status.
func (w *workload) statusWritten() {
	earliest := w.group.model.now.Add(-(statusBurst - 1) * statusInterval)
	if w.quietUntil.Before(earliest) {
		w.quietUntil = earliest
	}
	if !w.quietUntil.After(w.group.model.now) {
		w.quietUntil = w.quietUntil.Add(statusInterval)
	}
}
