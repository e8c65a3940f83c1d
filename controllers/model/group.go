package model

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/framework"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// group is the adopted pods that share an ID: those of a workload, or those that an Application's
// master has created. It lasts while any of them is live, or its application has not finished.
type group struct {
	model     *Model
	id        facts.AppID
	namespace string
	members   map[types.UID]*member
	gangs     map[string]*gang

	// byMaster says that the ID is an Application's, and abandoned that this is gone.
	byMaster, abandoned bool
	// workload is nil for the pods of a master, and while all members are those of a run that was killed.
	workload *workload
	// killed are the finished Applications with this ID that Bobbin has killed.
	killed []*application
	// watched are the controllers whose objects it is told of.
	watched sets.Set[framework.Ref]

	// others are its applications in the scheduler beside id, by their partitions.
	others map[string]facts.AppID
	// granted says that a pod outside of those has been granted, since the group last had none.
	granted bool
}

func (m *Model) groupNamed(id facts.AppID, byMaster bool) *group {
	g := m.groups[id]
	if g == nil {
		g = &group{model: m, id: id, byMaster: byMaster, members: map[types.UID]*member{}, killed: m.history.killed(id)}
		g.namespace, _, _ = strings.Cut(string(id), "/")
		m.groups[id] = g
	}
	return g
}

// application returns the Application that the group's pods belong to now, or nil.
func (g *group) application() *application {
	if g.workload != nil {
		return g.workload.record
	}
	return g.model.byID[g.id]
}

// sortedMembers returns the masters, and then the others from the oldest.
func (g *group) sortedMembers() []*member {
	return slices.SortedFunc(maps.Values(g.members), func(a, b *member) int { return compareRank(a.Observation, b.Observation) })
}

// compareRank puts first the pod that should give a group its queue, user and priority.
func compareRank(a, b *pod.Observation) int {
	if isMaster := a.Ownership.Role == v1alpha1.RoleMaster; a.Ownership.Role != b.Ownership.Role {
		if isMaster {
			return -1
		}
		return 1
	}
	return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.Name, b.Name))
}

// sync looks at every member again, after a change to the group's Application or to the ones before it.
func (g *group) sync() {
	for _, p := range g.sortedMembers() {
		p.sync(false)
	}
	g.syncApplications()
	g.dropIfOver()
}

// syncApplications tells the scheduler of the group's applications.
func (g *group) syncApplications() {
	s := g.model.Scheduler
	var fact facts.Application
	if g.workload != nil {
		fact = g.workload.fact()
		s.SetApplication(fact)
		g.workload.syncHold()
	} else if a := g.application(); a != nil {
		fact = a.fact()
	} else {
		return
	}
	// Usage is restored to the first alone, so the others need only know up to when it is counted.
	fact.Adopted, fact.Secondary, fact.Usage.ResourceSeconds = true, g.granted || g.byMaster, nil
	fact.Started, fact.ExternalMaster, fact.Workers, fact.Partitions = false, false, nil, nil
	for _, partition := range slices.Sorted(maps.Keys(g.others)) {
		fact.ID, fact.Partition, fact.PlacedOn = g.others[partition], partition, ""
		s.SetApplication(fact)
	}
}

// partition returns the one that the group's own ID is scheduled in. It is empty for the default of a queue.
func (g *group) partition() string {
	if g.workload != nil {
		return g.workload.partition
	}
	if a := g.application(); a != nil {
		return cmp.Or(a.object.Status.Partition, a.object.Spec.Partition)
	}
	return ""
}

// applicationIn returns the scheduler's application for the group's pods that name a partition. Each has quota in only one.
func (g *group) applicationIn(partition string) facts.AppID {
	if partition == "" || partition == g.partition() || g.workload == nil && g.application() == nil {
		return g.id
	}
	if g.others[partition] == "" {
		if g.others == nil {
			g.others = map[string]facts.AppID{}
		}
		g.others[partition] = g.id + facts.AppID(" in "+partition)
		g.model.groups[g.others[partition]] = g
		g.syncApplications()
	}
	return g.others[partition]
}

// endedID is the scheduler's application for the pods of runs that were killed.
func (g *group) endedID() facts.AppID { return g.id + " ended" }

// removeApplications has the scheduler forget all but an Application's own.
func (g *group) removeApplications() {
	if !g.byMaster {
		g.model.Scheduler.RemoveApplication(g.id)
	}
	for _, id := range slices.Sorted(maps.Values(g.others)) {
		g.model.Scheduler.RemoveApplication(id)
		delete(g.model.groups, id)
	}
	g.others, g.granted = nil, false
}

// watch has the group told of a controller's object from now on.
func (g *group) watch(ref framework.Ref) {
	for owners := &g.model.owners; ref.Kind != nil; {
		if g.watched == nil {
			g.watched = sets.New[framework.Ref]()
		}
		g.watched.Insert(ref)
		owners.groups.link(ref, g)
		if owners.objects[ref] == nil || g.workload == nil {
			return
		}
		ref = g.workload.run.SetOwner(owners.objects[ref], false)
	}
}

// followController passes on a version of an object, which is its last if it is gone, to the groups whose pods it controls.
func (m *Model) followController(owner *framework.Owner, gone bool) {
	for _, g := range m.owners.groups[owner.Ref].UnsortedList() {
		if gone {
			g.watched.Delete(owner.Ref)
			m.owners.groups.unlink(owner.Ref, g)
		}
		if g.workload != nil {
			g.watch(g.workload.run.SetOwner(owner, gone))
			g.stale()
		}
		if len(g.killed) > 0 {
			g.sync()
		}
	}
}

// stale has the group's Application written, sooner or later.
func (g *group) stale() {
	if g.workload != nil {
		g.workload.stale()
	} else if a := g.application(); a != nil {
		g.model.stale(Application, a.key)
	}
}

func (g *group) dropIfOver() {
	m := g.model
	if g.workload != nil && g.workload.needsNoRecord() {
		g.workload.end()
	}
	a := g.application()
	if len(g.members)+len(g.gangs) > 0 || g.workload != nil || a != nil && !a.object.Status.State.Final() || m.groups[g.id] != g {
		return
	}
	delete(m.groups, g.id)
	g.removeApplications()
	m.Scheduler.RemoveApplication(g.endedID())
	for ref := range g.watched {
		m.owners.groups.unlink(ref, g)
	}
}
