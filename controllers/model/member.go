package model

import (
	"cmp"
	"slices"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/framework"
	"github.com/bobbin-dev/bobbin/controllers/lifecycle"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

// member is an adopted pod that has not stopped.
type member struct {
	*pod.Observation
	group *group
	gang  *gang

	// killedWith is set if the pod belongs to a run that Bobbin has killed, and whose Application has finished.
	killedWith *application
	// inRun says that the group's workload counts it. One that came after the verdict waits for the next.
	inRun bool
	// mode is that of its ask.
	mode facts.Mode
}

// asAdopted keeps a pod in the group that it joined, whatever becomes of its labels and its owner.
func (m *Model) asAdopted(o *pod.Observation) *pod.Observation {
	known := m.members[o.UID]
	if known == nil || o.Adoption != nil && o.Ownership.App == known.Ownership.App && o.Ownership.Role == known.Ownership.Role &&
		o.Adoption.Controller == known.Adoption.Controller {
		return o
	}
	same, claim, adoption := *o, *known.Ownership, *known.Adoption
	claim.Ungranted = claim.Ungranted && o.Node == "" && (o.Ownership == nil || o.Ownership.Ungranted)
	if o.Adoption != nil {
		claim.PreemptAt, claim.Disrupted, adoption.Disruption = o.Ownership.PreemptAt, o.Ownership.Disrupted, o.Adoption.Disruption
	}
	same.Ownership, same.Adoption, same.Application, same.Placeholder = &claim, &adoption, known.Application, nil
	return &same
}

func (m *Model) adopt(o *pod.Observation) {
	p := m.members[o.UID]
	if p == nil {
		p = &member{group: m.groupNamed(o.Ownership.App, o.Adoption.Attempt > 0)}
		m.members[o.UID], p.group.members[o.UID] = p, p
	}
	isNew := p.Observation == nil
	p.Observation = o
	p.sync(isNew)
}

// sync works out which run and gang the pod is in, and tells the scheduler of its ask.
func (p *member) sync(isNew bool) {
	g, m, wasKilled := p.group, p.group.model, p.killedWith
	if !g.byMaster && !p.inRun {
		p.killedWith = p.killedRun()
	}
	if wasKilled != nil && p.killedWith == nil {
		wasKilled.changed()
	}
	switch {
	case p.killedWith != nil:
		p.leaveGang()
		g.watch(framework.RefTo(p.Namespace, p.Adoption.Controller))
		m.Scheduler.SetApplication(endedFact(g, p.killedWith.object))
	case !g.byMaster:
		g.ensureWorkload(p.Observation).follow(p, isNew)
	}
	mode := p.modeNow()
	if mode != p.mode && p.Ownership.Ungranted {
		m.stale(WaitingPod, keyOfPod(p.Observation))
	}
	if p.mode = mode; p.gang == nil && p.killedWith == nil && p.Adoption.Gang != nil && (isNew || wasKilled != nil) {
		m.joinGang(p)
	} else {
		m.Scheduler.SetAsk(p.ask())
	}
}

// killedRun returns the finished Application of the killed run that the pod belongs to, or nil.
func (p *member) killedRun() *application {
	if i := slices.IndexFunc(p.group.killed, func(a *application) bool { return p.belongsTo(a.object) }); i >= 0 {
		return p.group.killed[i]
	}
	return nil
}

// belongsTo tells a pod of a run that has its verdict from one of a later run with the same ID.
func (p *member) belongsTo(app *v1alpha1.Application) bool {
	own, status, w := p.Adoption.Controller, &app.Status, p.group.workload
	decided := lifecycle.CurrentAttempt(status).FinishTime
	// An ID that should be unique may be used again, as Apache's Spark operator does. A new driver then begins another run.
	anotherRun := own.Kind == "" && p.Ownership.Role == v1alpha1.RoleMaster || w != nil && (w.stored == nil || w.stored.UID != app.UID)
	unique := p.Adoption.Unique && !anotherRun
	if own.Kind == "" || status.Workload == nil {
		return unique || decided != nil && !p.CreatedAt.After(decided.Time)
	}
	if owner := p.group.model.owners.objects[framework.RefTo(p.Namespace, own)]; owner != nil {
		own.UID = cmp.Or(own.UID, owner.UID)
	}
	return unique || slices.ContainsFunc(status.Workload.Controllers, func(c v1alpha1.WorkloadController) bool {
		return c.Kind == own.Kind && c.Name == own.Name && (own.UID == "" || c.UID == own.UID)
	})
}

func endedFact(g *group, app *v1alpha1.Application) facts.Application {
	return facts.Application{
		ID: g.endedID(), Namespace: app.Namespace, Name: app.DisplayName(), User: app.Status.User,
		PlacedIn: app.Status.Queue, PlacedOn: app.Status.Partition, Adopted: true, Finished: true,
	}
}

// modeNow closes the ask of a pod whose application no longer wants it, which deletes the pod. If
// it waits and would only be created again, it stays and goes on waiting.
func (p *member) modeNow() facts.Mode {
	g, a := p.group, cmp.Or(p.killedWith, p.group.application())
	hasMaster := g.byMaster || a != nil && lifecycle.CurrentAttempt(&a.object.Status).Pod != ""
	switch {
	case p.killedWith != nil || g.abandoned:
	case a == nil, g.byMaster && !lifecycle.Outlived(a.object, p.Adoption.Attempt), !g.byMaster && !g.workload.ends(p):
		return facts.Open
	case !g.byMaster && lifecycle.KilledByBobbin(&a.object.Status) && g.workload.stop == notStopped:
		return facts.Frozen // Its controller hears first, so that it takes no deletion for a failure.
	}
	if p.Ownership.Ungranted && (p.Adoption.Controller.Kind != "" || p.Adoption.FromOutside && p.Adoption.Unique && !hasMaster) {
		return facts.Frozen
	}
	return facts.Closed
}

// leftWaiting reports whether the pod's application has ended, and does not wait for it to go.
func (p *member) leftWaiting() bool {
	return p.mode == facts.Frozen && p.Ownership.Ungranted && !p.group.model.Scheduler.InFlight(p.Ownership.Container)
}

func (p *member) ask() facts.Ask {
	g, partition := p.group, p.Adoption.Labels[v1alpha1.LabelPartition]
	ask := facts.Ask{
		ID: p.Ownership.Container.Ask, App: g.id, Role: p.Ownership.Role, Mode: p.mode, Created: p.CreatedAt,
		Count: 1, MaxFailures: 1, Adopted: true,
	}
	switch {
	case p.killedWith != nil:
		ask.App = g.endedID()
	case p.gang != nil:
		if ask.Partition = partition; p.gang.state == gangDefined {
			ask.Gang = facts.Gang{Name: p.gang.name, Part: p.gang.members[p.UID].Part}
		}
	default:
		ask.App = g.applicationIn(partition)
	}
	if position := p.Adoption.Position; position != nil && p.killedWith == nil {
		ask.Topology, ask.Rank = position.In(p.gang.ownerObject())
	}
	if !p.Ownership.Ungranted || p.obstacle() == nil {
		ask.Shape = p.Adoption.Shape
	}
	if p.inRun && ask.App == g.id && g.workload.head.UID == p.UID && ask.Role == v1alpha1.RoleMaster {
		ask.CleanupHold = g.workload.cleanupHold()
	}
	return ask
}

// obstacle says why the scheduler is not asked to place the pod. It is nil if it is.
func (p *member) obstacle() *reports.Wait {
	switch a := cmp.Or(p.killedWith, p.group.application()); {
	case p.Adoption.Fault != "":
		return &reports.Wait{Reason: v1alpha1.ReasonInvalidAsk, Message: p.Adoption.Fault}
	case p.mode == facts.Open && p.Adoption.Cleanup != "":
		return cmp.Or(p.group.workload.cleanupObstacle(p), p.gang.wait())
	case p.mode == facts.Open:
		return p.gang.wait()
	case p.group.byMaster:
		return reports.Waitf(v1alpha1.ReasonStaleAttempt, "the pod belongs to attempt %d of application %s, which has ended", p.Adoption.Attempt, p.Adoption.Name)
	case lifecycle.KilledByBobbin(&a.object.Status):
		return reports.Waitf(v1alpha1.ReasonApplicationEnded, "%s To let its pods run again, delete Application %s", a.object.Status.Message, a.key.Name)
	}
	return reports.Waitf(v1alpha1.ReasonApplicationEnded, "the application's master has ended")
}

// wait says why the pod has not started, or is nil.
func (p *member) wait() *reports.Wait {
	if p.Ownership.Ungranted {
		if wait := p.obstacle(); wait != nil {
			return wait
		}
	}
	report, _ := p.group.model.Scheduler.ReportAsk(p.Ownership.Container.Ask)
	return report.Wait
}

func (m *Model) removeMember(last *pod.Observation) {
	p := m.members[last.UID]
	g := p.group
	p.Observation = last
	m.Scheduler.RemoveAsk(p.Ownership.Container.Ask)
	delete(m.members, p.UID)
	delete(g.members, p.UID)
	if p.killedWith != nil {
		m.stale(Application, p.killedWith.key)
	} else if g.workload != nil {
		g.workload.remove(p)
	}
	p.leaveGang()
	g.dropIfOver()
}
