package model

import (
	"cmp"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// group is the application that some adopted pods form. It lasts while any of them is live, or one of its gangs awaits replacements.
type group struct {
	id      facts.AppID
	members int
	// head gives the group its queue, user and priority: its master, or else its oldest pod.
	head *pod.Observation
	// newest gives it its priority once an oldest pod has gone, as all do in a rolling update.
	newest *pod.Observation
	// grantedIn is the queue that its pods record having been granted in.
	grantedIn string
	gangs     map[string]*gang
}

// asAdopted keeps a pod in the group that it joined, whatever becomes of its labels and its owner.
func (m *Model) asAdopted(o *pod.Observation) *pod.Observation {
	known := m.members[o.UID]
	if known == nil || (o.Adoption != nil && o.Ownership.App == known.Ownership.App && o.Ownership.Role == known.Ownership.Role) {
		return o
	}
	same, claim := *o, *known.Ownership
	claim.Ungranted = claim.Ungranted && o.Node == "" && (o.Ownership == nil || o.Ownership.Ungranted)
	same.Ownership, same.Adoption, same.Application, same.Placeholder = &claim, known.Adoption, "", nil
	return &same
}

func (m *Model) adopt(o *pod.Observation) {
	g := m.groups[o.Ownership.App]
	if g == nil {
		g = &group{id: o.Ownership.App}
		m.groups[g.id] = g
	}
	before := m.members[o.UID]
	if m.members[o.UID] = o; before == nil {
		g.members++
	}
	if before == nil || g.newest.UID == o.UID {
		g.newest = o
	}
	newHead := g.head == nil || g.head.UID == o.UID || outranks(o, g.head)
	if newHead {
		g.head = o
	}
	if newHead || g.grantedIn == "" && o.Adoption.GrantedQueue != "" || before == nil && m.members[g.head.UID] == nil {
		// Without the webhook anyone can write the annotation, but only a grant leads to a node.
		if !o.Ownership.Ungranted {
			g.grantedIn = cmp.Or(g.grantedIn, o.Adoption.GrantedQueue)
		}
		m.syncGroup(g)
	}
	if before == nil && o.Adoption.Gang != nil {
		m.joinGang(g, o)
	} else {
		m.Scheduler.SetAsk(askOf(o, g.gangOf(o)))
	}
}

// outranks reports whether a rather than b should be the head of their group.
func outranks(a, b *pod.Observation) bool {
	if a.Ownership.Role != b.Ownership.Role {
		return a.Ownership.Role == v1alpha1.RoleMaster
	}
	return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.Name, b.Name)) < 0
}

func (m *Model) syncGroup(g *group) {
	head, ranked := g.head.Adoption, g.head.Adoption
	if m.members[g.head.UID] == nil && g.head.Ownership.Role != v1alpha1.RoleMaster {
		ranked = g.newest.Adoption
	}
	// A pod whose master has gone still carries its own label, which after a restart must not move the group.
	queue := head.Labels[v1alpha1.LabelQueue]
	if !g.head.Ownership.Ungranted {
		queue = cmp.Or(head.GrantedQueue, queue)
	}
	submitter := m.identity(g.head.Namespace, head.Submitter)
	m.Scheduler.SetApplication(facts.Application{
		ID: g.id, Namespace: g.head.Namespace, Name: head.Name, Labels: head.Labels,
		User: submitter.User, Groups: submitter.Groups, Submitted: g.head.CreatedAt,
		Queue: queue, Partition: head.Labels[v1alpha1.LabelPartition], Priority: cmp.Or(ranked.Priority, ranked.Shape.Class.Value),
		PlacedIn: g.grantedIn, Adopted: true,
	})
}

// askOf returns the ask of an adopted pod. Its gang may be nil.
func askOf(p *pod.Observation, in *gang) facts.Ask {
	ask := facts.Ask{
		ID: p.Ownership.Container.Ask, App: p.Ownership.App, Role: p.Ownership.Role, Created: p.CreatedAt,
		Count: 1, MaxFailures: 1, Adopted: true,
	}
	if !p.Ownership.Ungranted || p.Adoption.Fault == "" && !in.blocked() {
		ask.Shape = p.Adoption.Shape
	}
	if in != nil && in.state == gangDefined {
		ask.Gang = facts.Gang{Name: in.name, Part: in.members[p.UID].Part}
	}
	return ask
}

func (m *Model) removeMember(o *pod.Observation) {
	if m.members[o.UID] == nil {
		return
	}
	m.Scheduler.RemoveAsk(o.Ownership.Container.Ask)
	g := m.groups[o.Ownership.App]
	delete(m.members, o.UID)
	if g.members--; g.members > 0 && g.head.UID == o.UID {
		m.syncGroup(g)
	}
	if in := g.gangOf(o); in != nil {
		m.leaveGang(in, o.UID)
	}
	m.dropIfOver(g)
}

func (m *Model) dropIfOver(g *group) {
	if g.members == 0 && len(g.gangs) == 0 {
		delete(m.groups, g.id)
		m.Scheduler.RemoveApplication(g.id)
	}
}
