package model

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/framework"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

// gang is the adopted pods of one group that must start together. It lasts while any is live, or it awaits replacements.
type gang struct {
	group *group
	name  string
	// members holds what each pod said of the gang when it was first seen.
	members map[types.UID]*pod.GangMember

	owner       framework.Ref
	application string // Its pods' label.
	index       int
	counts      []facts.Part
	minCount    int32
	serves      bool
	controllers map[framework.Ref]*controller
	// bearing are those of the controllers that bear on its minimum.
	bearing sets.Set[framework.Ref]

	state gangState
	fault string
	// size is that of its minimum, and startedBefore says that it was whole under an earlier leader.
	size          int32
	startedBefore bool
}

// controller is a Job or a StatefulSet that has members of a gang, or is about to have more.
type controller struct {
	part string
	pods int
}

type gangState uint8

const (
	// gangUndefined has no minimum, so its pods start one by one.
	gangUndefined gangState = iota
	gangDefined
	// gangAwaitsOwner and gangInvalid keep its pods waiting.
	gangAwaitsOwner
	gangInvalid
)

// owners is the objects that bear on gangs and on the outcomes of workloads.
type owners struct {
	watched sets.Set[*framework.Kind]
	objects map[framework.Ref]*framework.Owner
	gangs   links[*gang]
	groups  links[*group]
}

func newOwners() owners {
	return owners{sets.New[*framework.Kind](), map[framework.Ref]*framework.Owner{}, links[*gang]{}, links[*group]{}}
}

// links says who must hear of each object.
type links[T comparable] map[framework.Ref]sets.Set[T]

func (l links[T]) link(ref framework.Ref, to T) {
	if l[ref] == nil {
		l[ref] = sets.New[T]()
	}
	l[ref].Insert(to)
}

func (l links[T]) unlink(ref framework.Ref, from T) {
	if l[ref].Delete(from); l[ref].Len() == 0 {
		delete(l, ref)
	}
}

// setOwner records an object, or with nil that it is gone.
func (m *Model) setOwner(ref framework.Ref, owner *framework.Owner) {
	if m.owners.objects[ref] = owner; owner == nil {
		delete(m.owners.objects, ref)
	}
	for _, g := range m.owners.gangs[ref].UnsortedList() {
		if ref == g.owner || m.syncController(g, ref) {
			m.syncGang(g)
			g.group.dropIfOver()
		}
	}
}

// setWatched records whether the objects of a kind are delivered. A gang waits for its owner only if they are.
func (m *Model) setWatched(kind *framework.Kind, watched bool) {
	if m.owners.watched.Delete(kind); watched {
		m.owners.watched.Insert(kind)
	}
	for ref := range m.owners.gangs {
		if ref.Kind == kind {
			m.setOwner(ref, m.owners.objects[ref])
		}
	}
}

func gangName(member *pod.GangMember) string { return cmp.Or(member.Run, "adopted") }

// ownerObject returns the owner of a gang, which may be nil, or nil.
func (g *gang) ownerObject() *framework.Owner {
	if g == nil {
		return nil
	}
	return g.group.model.owners.objects[g.owner]
}

func (g *gang) blocked() bool {
	return g != nil && (g.state == gangAwaitsOwner || g.state == gangInvalid)
}

// wait says why the pods of a gang, which may be nil, are not with the scheduler. It is nil if they are.
func (g *gang) wait() *reports.Wait {
	switch {
	case !g.blocked():
		return nil
	case g.state == gangInvalid:
		return &reports.Wait{Reason: v1alpha1.ReasonInvalidAsk, Message: g.fault}
	}
	return reports.Waitf(v1alpha1.ReasonGangIncomplete, "%s says how many pods must start together, and it does not exist or Bobbin cannot read it", g.owner)
}

// joinGang adds a new pod of a group to its gang, and tells the scheduler of its ask.
func (m *Model) joinGang(p *member) {
	in, member := p.group, p.Adoption.Gang
	g := in.gangs[gangName(member)]
	changed := g == nil || len(g.members) == 0 || member.MinCount > 0 && member.MinCount != g.minCount || member.Counts != nil && !slices.Equal(member.Counts, g.counts)
	if g == nil {
		g = &gang{
			group: in, name: gangName(member), owner: member.Owner, index: member.Index, serves: member.Serves,
			members: map[types.UID]*pod.GangMember{}, controllers: map[framework.Ref]*controller{}, bearing: sets.New[framework.Ref](),
		}
		if in.gangs == nil {
			in.gangs = map[string]*gang{}
		}
		if in.gangs[g.name] = g; g.owner.Kind != nil {
			m.owners.gangs.link(g.owner, g)
		}
	}
	p.gang, g.application = g, p.Adoption.Labels[v1alpha1.LabelApplication]
	if g.members[p.UID], g.minCount = member, cmp.Or(member.MinCount, g.minCount); member.Counts != nil {
		g.counts = member.Counts
	}
	if ref := member.Controller; g.controllers[ref] != nil {
		g.controllers[ref].pods++
	} else if ref.Kind != nil {
		g.controllers[ref] = &controller{part: member.Part, pods: 1}
		m.owners.gangs.link(ref, g)
		changed = m.syncController(g, ref) || changed
	}
	if m.Scheduler.SetAsk(p.ask()); changed {
		m.syncGang(g)
	}
}

// leaveGang takes the pod out of its gang, if it is in one.
func (p *member) leaveGang() {
	g, m, uid := p.gang, p.group.model, p.UID
	if p.gang = nil; g == nil {
		return
	}
	ref, changed := g.members[uid].Controller, len(g.members) == 1
	if delete(g.members, uid); g.controllers[ref] != nil {
		g.controllers[ref].pods--
		changed = g.controllers[ref].pods == 0 && m.syncController(g, ref) || changed
	}
	if changed {
		m.syncGang(g)
	}
}

// syncController follows a change to one of a gang's controllers, and reports whether that may have changed its minimum.
func (m *Model) syncController(g *gang, ref framework.Ref) bool {
	object, bore := m.owners.objects[ref], g.bearing.Has(ref)
	if g.bearing.Delete(ref); g.controllers[ref].pods == 0 && !object.Running() {
		delete(g.controllers, ref)
		m.owners.gangs.unlink(ref, g)
	} else if object.BearsOn(g.owner) {
		g.bearing.Insert(ref)
	}
	return bore || g.bearing.Has(ref)
}

// ForgetGangs forgets the gangs of an application that have no pod, and have stopped waiting for any.
func (m *Model) ForgetGangs(app facts.AppID) {
	if in := m.groups[app]; in != nil {
		for _, g := range in.gangs {
			if len(g.members) == 0 {
				m.syncGang(g)
			}
		}
		in.dropIfOver()
	}
}

// syncGang tells the scheduler a gang's minimum, and forgets the gang if it is over.
func (m *Model) syncGang(g *gang) {
	before, sources := g.state, framework.Sources{
		Owner: g.ownerObject(), Counts: g.counts, Index: g.index, MinCount: g.minCount, Serves: g.serves,
		Application: g.application,
	}
	for ref := range g.bearing {
		sources.Controllers = append(sources.Controllers, framework.Controller{Owner: m.owners.objects[ref], Part: g.controllers[ref].part})
	}
	minimum := sources.Minimum()
	minimum.Started, g.size = g.startedBefore, minimum.Size()
	g.classify(&sources, &minimum, m.owners.watched.Has(g.owner.Kind))
	if g.state != before {
		for _, uid := range slices.SortedFunc(maps.Keys(g.members), func(a, b types.UID) int { return cmp.Compare(m.members[a].Name, m.members[b].Name) }) {
			m.Scheduler.SetAsk(m.members[uid].ask())
		}
	}
	m.Scheduler.SetMinimum(g.group.id, g.name, minimum)

	if len(g.members) == 0 && !m.Scheduler.AwaitsReplacements(g.group.id, g.name) {
		delete(g.group.gangs, g.name)
		m.owners.gangs.unlink(g.owner, g)
		for ref := range g.controllers {
			m.owners.gangs.unlink(ref, g)
		}
		g.group.syncApplications()
	}
}

func (g *gang) classify(sources *framework.Sources, minimum *facts.Minimum, ownerWatched bool) {
	switch size := minimum.Size(); {
	case sources.Owner == nil && ownerWatched:
		g.state = gangAwaitsOwner
	case sources.Owner != nil && sources.Owner.Fault != "":
		g.state, g.fault = gangInvalid, sources.Owner.Fault
	case size > framework.MaxMembers:
		g.state, g.fault = gangInvalid, fmt.Sprintf("A gang has at most %d members. Lower its minimum with the annotation %s.", framework.MaxMembers, v1alpha1.AnnotationMinCount)
	case size == 0:
		g.state = gangUndefined
	default:
		g.state = gangDefined
	}
}
