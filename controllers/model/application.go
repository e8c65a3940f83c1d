package model

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/lifecycle"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

// application holds an Application and the objects that refer to it by name. Watches deliver them in any
// order, so it exists while anything refers to the name.
type application struct {
	model *Model
	key   types.NamespacedName
	// object is nil while no Application has the name.
	object *v1alpha1.Application
	// previous is the UID of the last Application of this name that was seen to go.
	previous types.UID
	instance

	allocations map[string]*allocation
	// retained are the pods that stay until Bobbin acts: placeholders, and pods with its finalizer.
	retained map[types.UID]*pod.Observation
}

// instance is what belongs to one Application, and not to a later one of the same name.
type instance struct {
	id facts.AppID
	// templates are the dry runs of its templates, in the order of its spec. A finished application has none.
	templates []*DryRun
	// controlAsks are the master and clean-up asks that the scheduler has been told of.
	controlAsks sets.Set[facts.AskID]
	// open is the one of them that may be granted, if any.
	open facts.AskID
	// registered counts the allocations that the scheduler has been told of.
	registered int
	hasService bool
	oversize   bool
	// workload is the run that it records, until it has finished. surplus says that it records one and should be deleted.
	workload *workload
	surplus  bool
	// launchBlockedAt is when a worker's launch first had to wait for the status, or zero.
	launchBlockedAt time.Time
}

func (m *Model) applicationNamed(key types.NamespacedName) *application {
	a := m.applications[key]
	if a == nil {
		a = &application{model: m, key: key, allocations: map[string]*allocation{}, retained: map[types.UID]*pod.Observation{}}
		m.applications[key] = a
	}
	return a
}

func (a *application) changed() {
	a.model.work.Changed = append(a.model.work.Changed, Key{Application, a.key})
}

func (a *application) dropIfUnused() {
	if a.object == nil && len(a.allocations) == 0 && len(a.retained) == 0 {
		delete(a.model.applications, a.key)
	}
}

// ApplicationWritten records the API server's answer to a reconciler's write, so that the next reconcile
// does not work on a stale object. It never brings back an Application whose deletion the watch has delivered.
func (m *Model) ApplicationWritten(app *v1alpha1.Application) {
	if a := m.byID[pod.AppID(app.Namespace, app.UID)]; a != nil {
		if app.ManagedFields = nil; a.workload != nil {
			a.workload.statusWritten()
		}
		m.setApplication(app)
	}
}

// setApplication records an Application, unless a later version is known.
func (m *Model) setApplication(app *v1alpha1.Application) {
	if a := m.applications[keyOf(app)]; a != nil && a.object != nil {
		if app.ResourceVersion == a.object.ResourceVersion {
			a.object = app // Share the informer's copy, and let the answer to our own write be freed.
		}
		if !newer(app.ResourceVersion, a.object.ResourceVersion) {
			return
		}
		if a.object.UID != app.UID {
			m.removeApplication(a.object)
		}
	}
	a := m.applicationNamed(keyOf(app))
	first := a.object == nil
	a.object = app
	if first {
		a.id = pod.AppID(app.Namespace, app.UID)
		m.byID[a.id] = a
	}
	switch {
	case app.Status.State.Final():
		a.dropTemplates()
	case first:
		a.validateTemplates()
	}
	a.sync()
	a.changed()
	if first && app.Status.State == "" && app.Spec.Workload == nil {
		m.work.Arrived = append(m.work.Arrived, Key{Application, a.key})
	}
}

// removeApplication records that an Application is gone, which releases its pods.
func (m *Model) removeApplication(app *v1alpha1.Application) {
	a := m.byID[pod.AppID(app.Namespace, app.UID)]
	if a == nil {
		return
	}
	if app.Spec.Workload != nil {
		m.history.remove(a)
		a.detach()
	}
	a.object, a.previous = nil, app.UID
	a.syncAllocations()
	for _, id := range sets.List(a.controlAsks) {
		m.Scheduler.RemoveAsk(id)
	}
	m.Scheduler.RemoveApplication(a.id)
	delete(m.byID, a.id)
	m.abandonAdopted(a.id)
	a.dropTemplates()
	a.instance = instance{}
	a.changed()
	a.dropIfUnused()
}

// ServiceCreated records that an application's gangs have their Service.
func (m *Model) ServiceCreated(app *v1alpha1.Application) {
	if a := m.byID[pod.AppID(app.Namespace, app.UID)]; a != nil {
		a.hasService = true
	}
}

// Abandon releases the pods of an ask that a live read has shown to be gone, or of a whole application if ask
// is empty. It leaves alone what the model still has, since the watch will report that deletion itself.
func (m *Model) Abandon(app facts.AppID, ask facts.AskID) {
	switch a := m.byID[app]; {
	case ask == "" && a == nil:
		m.Scheduler.RemoveApplication(app)
		m.abandonAdopted(app)
	case ask != "" && m.byAsk[ask] == nil && (a == nil || !a.controlAsks.Has(ask)):
		m.Scheduler.RemoveAsk(ask)
	}
}

// abandonAdopted releases the pods that the master of an application which is gone has created.
func (m *Model) abandonAdopted(id facts.AppID) {
	if g := m.groups[id]; g != nil && g.byMaster {
		g.abandoned = true
		g.sync()
	}
}

// sync tells the scheduler all that follows from an application.
func (a *application) sync() {
	if a.object.Spec.Workload != nil {
		a.syncRecord()
		return
	}
	a.model.Scheduler.SetApplication(a.fact())
	a.syncControlAsks()
	a.syncAllocations()
	if g := a.model.groups[a.id]; g != nil {
		g.sync()
	}
}

// schedulerID returns the scheduler's application for this one's pods.
func (a *application) schedulerID() facts.AppID {
	if a.workload != nil {
		return a.workload.group.id
	}
	return a.id
}

func (a *application) fact() facts.Application {
	app := a.object
	submitter := a.model.identity(app.Namespace, pod.SubmitterOf(app))
	fact := facts.Application{
		ID: a.id, Namespace: app.Namespace, Name: app.Name, Labels: app.Labels,
		User: submitter.User, Groups: submitter.Groups, Submitted: app.CreationTimestamp.Time,
		Queue: app.Spec.Queue, Partition: app.Spec.Partition, Partitions: app.Spec.Partitions, Priority: app.Spec.Priority,
		PlacedIn: app.Status.Queue, PlacedOn: app.Status.Partition,
		Started:        app.Status.StartTime != nil,
		ExternalMaster: lifecycle.AdmitsExternalMaster(app),
		Finished:       app.Status.State.Final() || lifecycle.Restored(app),
		// Logs stay readable until the clean-up is over.
		Purge: app.Status.State.Final() && app.DeletionTimestamp != nil,
		Usage: lifecycle.StoredUsage(&app.Status),
	}
	fact.Declared.Deadline = time.Duration(app.Spec.ActiveDeadlineSeconds) * time.Second
	fact.Declared.Expected, _ = pod.ExpectedDuration(app.Annotations) // templateRefusal reports a fault.
	// A spec that was never edited asks for no move, even if the placement rule that overrode its queue no longer applies.
	if app.Generation == 1 && fact.Queue != "" && fact.PlacedIn != "" {
		fact.Queue = fact.PlacedIn
	}
	for _, t := range a.templates {
		if shape := t.shape(); shape != nil && t.role != v1alpha1.RoleCleanup {
			fact.Priority = cmp.Or(fact.Priority, shape.Class.Value)
		}
	}
	for _, request := range app.Spec.Requests {
		if shape := a.template(v1alpha1.RoleWorker, request.Name).bestShape(); shape != nil && app.Spec.Master != nil {
			fact.Workers = append(fact.Workers, facts.Worker{Shape: shape, Together: max(request.GangSize(request.Count), 1)})
		}
	}
	return fact
}

// syncControlAsks tells the scheduler of the current master and clean-up. Earlier ones stay, closed,
// for as long as a pod of theirs waits to have its finalizer removed.
func (a *application) syncControlAsks() {
	app, cleanup, asks := a.object, a.template(v1alpha1.RoleCleanup, ""), map[facts.AskID]facts.Ask{}
	if app.Spec.MasterTemplate() != nil {
		ask := lifecycle.MasterAsk(app, a.usable(a.template(v1alpha1.RoleMaster, "")), cleanup.bestShape())
		asks[ask.ID] = ask
	}
	if ask, tried := lifecycle.CleanupAsk(app, cleanup.shape()); tried {
		asks[ask.ID] = ask
	}
	for _, p := range a.retained {
		if claim := p.Ownership; claim != nil && claim.App == a.id && lifecycle.Superseded(app, claim.Role, pod.AskNumber(claim.Container.Ask)) {
			ask := lifecycle.ControlAsk(app, claim.Role, pod.AskNumber(claim.Container.Ask))
			asks[ask.ID] = ask
		}
	}

	wanted := sets.KeySet(asks)
	for _, id := range sets.List(a.controlAsks.Difference(wanted)) {
		a.model.Scheduler.RemoveAsk(id)
	}
	a.controlAsks, a.open = wanted, ""
	for _, id := range sets.List(wanted) {
		ask := asks[id]
		ask.App = a.schedulerID()
		if a.model.Scheduler.SetAsk(ask); ask.Mode == facts.Open {
			a.open = id
		}
	}
}

func (a *application) sortedAllocations() []*allocation {
	return slices.SortedFunc(maps.Values(a.allocations), func(x, y *allocation) int { return cmp.Compare(x.object.Name, y.object.Name) })
}

// View is an application and all that its reconciler needs to know.
type View struct {
	// Observed has no Application if none has the name.
	lifecycle.Observed
	// Leftovers are allocations whose application is gone, or is about to be.
	Leftovers    []*v1alpha1.ContainerAllocation
	Placeholders []*pod.Observation
	// CleanupTemplate is nil until the clean-up's template has been parsed.
	CleanupTemplate *pod.Template
	NamespaceUID    types.UID
	// Stops are for the controllers of a workload that was killed.
	Stops []Stop
}

// View returns what is known under an application's name.
func (m *Model) View(key types.NamespacedName) View {
	var view View
	a := m.applications[key]
	if a == nil {
		return view
	}
	app := a.object
	for _, p := range a.retained {
		if p.Placeholder != nil {
			view.Placeholders = append(view.Placeholders, p)
		}
	}
	for _, allocation := range a.sortedAllocations() {
		uid := allocation.object.Spec.Application.UID
		leaving := app != nil && uid == app.UID && app.DeletionTimestamp != nil && app.Status.State.Final()
		if (uid == a.previous || leaving) && allocation.object.DeletionTimestamp == nil {
			view.Leftovers = append(view.Leftovers, allocation.object)
		}
		view.Allocations = append(view.Allocations, allocation.observe())
	}
	if app == nil {
		return view
	}

	view.Application, view.HasService, view.Pods = app, a.hasService, len(view.Placeholders)
	view.User = m.identity(app.Namespace, pod.SubmitterOf(app)).User
	view.NamespaceUID, view.NamespaceTerminating = m.namespace(app.Namespace).uid, m.namespace(app.Namespace).terminating
	view.Report, _ = m.Scheduler.ReportApplication(a.schedulerID())
	view.Start = m.Scheduler.ExpectedStart(a.schedulerID())
	a.observeAdopted(&view)
	view.Refusal, view.Oversize = a.templateRefusal(), a.oversize
	view.Launching = !a.launchBlockedAt.IsZero()
	if app.Spec.MasterTemplate() != nil {
		view.Master = a.controlReport(v1alpha1.RoleMaster, lifecycle.CurrentAttempt(&app.Status).Number)
	}
	if cleanup := app.Status.Cleanup; cleanup != nil {
		view.Cleanup = a.controlReport(v1alpha1.RoleCleanup, cleanup.Try)
		if view.CleanupPod = a.livePod(view.Cleanup.Pod); view.CleanupPod != nil {
			view.CleanupUnreachable = m.Scheduler.Unreachable(view.CleanupPod.Node)
		}
	}
	if cleanup := a.template(v1alpha1.RoleCleanup, ""); cleanup != nil {
		view.CleanupTemplate = cleanup.template.Template
	}
	return view
}

// livePod returns the master or clean-up pod of that name, unless it has stopped or is being deleted.
func (a *application) livePod(name string) *facts.Pod {
	for _, p := range a.retained {
		if p.Name == name && p.Phase != facts.PodStopped && p.DeletionTimestamp.IsZero() {
			return &p.Pod
		}
	}
	return nil
}

func (a *application) controlReport(role v1alpha1.Role, number int32) reports.Ask {
	report, _ := a.model.Scheduler.ReportAsk(pod.ControlAskID(a.id, role, number))
	if dryRun := a.template(role, ""); dryRun != nil && dryRun.refusal != nil && report.Counts.Pending > 0 {
		report.Wait = dryRun.refusal
	}
	return report
}
