package model

import (
	"cmp"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// adoptedGang names the one gang that a group of adopted pods can have.
const adoptedGang = "adopted"

// group is the application that some adopted pods form. It lasts while any of them is live.
type group struct {
	members int
	// head gives the group its queue, user and priority: its master, or else its oldest pod.
	head *pod.Observation
	// grantedIn is the queue that its pods record having been granted in.
	grantedIn string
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
		g = &group{}
		m.groups[o.Ownership.App] = g
	}
	newHead := g.head == nil || g.head.UID == o.UID || outranks(o, g.head)
	if newHead {
		g.head = o
	}
	if newHead || (g.grantedIn == "" && o.Adoption.GrantedQueue != "") {
		// Without the webhook anyone can write the annotation, but only a grant leads to a node.
		if !o.Ownership.Ungranted {
			g.grantedIn = cmp.Or(g.grantedIn, o.Adoption.GrantedQueue)
		}
		m.Scheduler.SetApplication(g.fact(m.identity(g.head.Namespace, g.head.Adoption.Submitter)))
	}

	if m.members[o.UID] == nil {
		g.members++
	}
	m.members[o.UID] = o
	m.Scheduler.SetAsk(askOf(o))
}

// outranks reports whether a rather than b should be the head of their group.
func outranks(a, b *pod.Observation) bool {
	if a.Ownership.Role != b.Ownership.Role {
		return a.Ownership.Role == v1alpha1.RoleMaster
	}
	return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.Name, b.Name)) < 0
}

func (g *group) fact(submitter pod.Submitter) facts.Application {
	head := g.head.Adoption
	// A pod whose master has gone still carries its own label, which after a restart must not move the group.
	queue := head.Labels[v1alpha1.LabelQueue]
	if !g.head.Ownership.Ungranted {
		queue = cmp.Or(head.GrantedQueue, queue)
	}
	return facts.Application{
		ID: head.ID, Namespace: g.head.Namespace, Name: head.Name, Labels: head.Labels,
		User: submitter.User, Groups: submitter.Groups, Submitted: g.head.CreatedAt,
		Queue: queue, Partition: head.Labels[v1alpha1.LabelPartition], Priority: head.Priority,
		PlacedIn: g.grantedIn, Adopted: true,
	}
}

func askOf(p *pod.Observation) facts.Ask {
	ask := facts.Ask{
		ID: p.Ownership.Container.Ask, App: p.Ownership.App, Role: p.Ownership.Role, Created: p.CreatedAt,
		Count: 1, MaxFailures: 1, Adopted: true,
	}
	if !p.Ownership.Ungranted || p.Adoption.Fault == "" {
		ask.Shape = p.Adoption.Shape
	}
	if p.Adoption.MinCount > 0 {
		ask.Gang = facts.Gang{Name: adoptedGang, Min: p.Adoption.MinCount}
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
	if g.members--; g.members == 0 {
		delete(m.groups, o.Ownership.App)
		m.Scheduler.RemoveApplication(o.Ownership.App)
	}
}
