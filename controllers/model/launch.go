package model

import (
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/lifecycle"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// Launch is a grant joined with what is needed to carry it out.
type Launch struct {
	// Builder has only its Grant for an adopted pod.
	pod.Builder
	// Record holds the annotations to put on an adopted pod.
	Record map[string]string
	// Narrowed is the affinity to merge into an adopted pod as it is ungated, or nil.
	Narrowed *corev1.Affinity

	dryRun *DryRun
}

// LaunchOf returns how to carry out a grant. It must be called before any further fact arrives.
func (m *Model) LaunchOf(grant plans.Grant) Launch {
	launch := Launch{Builder: pod.Builder{Grant: grant}}
	if p := m.memberOf(grant); p != nil {
		if launch.Record = p.Adoption.Record(grant); grant.Route == plans.Delegated {
			launch.Narrowed = p.Adoption.NarrowedAffinity(grant.Affinity)
		}
	} else if a := m.applicationOf(grant.App); a != nil {
		launch.Application, launch.NamespaceUID, launch.dryRun = a.object, m.namespace(a.key.Namespace).uid, a.template(grant.Role, "")
		if allocation := m.byAsk[grant.Container.Ask]; allocation != nil {
			launch.Allocation, launch.dryRun = allocation.object, allocation.dryRun()
		}
		if launch.dryRun != nil {
			launch.Template = launch.dryRun.template
		}
	}
	return launch
}

// memberOf returns the adopted pod that a grant is for, or nil.
func (m *Model) memberOf(grant plans.Grant) *member {
	if grant.Pod == nil {
		return nil
	}
	return m.members[grant.Pod.UID]
}

// Overdue returns the launch of a grant that the watch has not confirmed. Its pod must be
// looked for by the name that it was given, even if its allocation or application is gone.
func (m *Model) Overdue(grant plans.Grant) Launch {
	if l := m.unconfirmed[grant.Container]; l != nil {
		return *l
	}
	return m.LaunchOf(grant)
}

// Target returns the pod that the launch makes or changes. There is none if the grant's owner is gone.
func (l *Launch) Target() (facts.PodRef, bool) {
	switch {
	case l.Pod != nil:
		return *l.Pod, true
	case l.Application == nil || (l.Allocation == nil && l.Role == v1alpha1.RoleWorker):
		return facts.PodRef{}, false
	}
	return facts.PodRef{Namespace: l.Application.Namespace, Name: l.Name()}, true
}

// Namespace returns the namespace of the launch's pod.
func (l *Launch) Namespace() string {
	namespace, _, _ := strings.Cut(string(l.App), "/")
	return namespace
}

// StoredIn reports whether the pod that has the target's name shows the launch's write.
func (l *Launch) StoredIn(stored *corev1.Pod) bool {
	claim := pod.Observe(stored).Ownership
	if l.Pod == nil {
		return claim != nil && claim.Container == l.Container
	}
	return stored.UID == l.Pod.UID && claim != nil && !claim.Ungranted
}

// Wants reports whether a launch's ask is still open, so that its pod should be made.
func (m *Model) Wants(l *Launch) bool {
	switch a, p := m.applicationOf(l.App), m.memberOf(l.Grant); {
	case m.Scheduler.Ended(l.Container):
		return false
	case p != nil || a == nil:
		return p != nil && p.mode == facts.Open
	case l.Role != v1alpha1.RoleWorker:
		return a.open == l.Container.Ask
	}
	allocation := m.byAsk[l.Container.Ask]
	return allocation != nil && allocation.registered && allocation.state.Mode == facts.Open
}

// BlockedSince returns since when the workers and adopted pods of a launch's application have waited for its launchTime to be
// stored, or zero if the launch may go ahead. The first call that blocks has the application reconciled, which
// stores that time. Without it, a crash could leave nothing to show that a worker ran and a clean-up is owed.
func (m *Model) BlockedSince(l *Launch, now time.Time) time.Time {
	a := m.applicationOf(l.App)
	if a == nil || l.Role != v1alpha1.RoleWorker && m.memberOf(l.Grant) == nil || l.Route == plans.Surfaced || lifecycle.MayLaunchWorkers(a.object) {
		return time.Time{}
	}
	if a.launchBlockedAt.IsZero() {
		a.launchBlockedAt = now
		a.changed()
	}
	return a.launchBlockedAt
}

// RefusesNodeName reports whether a namespace has lately refused a pod for its nodeName.
func (m *Model) RefusesNodeName(name string, now time.Time) bool {
	return now.Before(m.namespace(name).refusesNodeNameUntil)
}

// NodeNameRefused records that a namespace refused a pod with its nodeName, and accepted it without.
func (m *Model) NodeNameRefused(name string, now time.Time) {
	m.namespace(name).refusesNodeNameUntil = now.Add(nodeNameMemory)
}

// Launched records that a launch's write is stored. needs, unless nil, is what the created pod asks of
// a node. If admission has changed that so that the granted node no longer suits, the pod is replaced.
func (m *Model) Launched(l *Launch, needs *node.Constraints, now time.Time) {
	if needs != nil && m.Scheduler.RejectPlacement(l.Grant, l.Template.Shape.Constraints, needs) {
		m.distrustDryRun(l.dryRun, l.Template, now)
	}
	if m.Scheduler.Launched(l.Container); l.Pod == nil && m.Scheduler.InFlight(l.Container) {
		m.unconfirmed[l.Container] = l
	} else {
		delete(m.unconfirmed, l.Container)
	}
}

// LaunchFailed records that a launch's write was not stored, and can no longer be.
func (m *Model) LaunchFailed(l *Launch, failure facts.LaunchFailure) {
	m.Scheduler.LaunchFailed(l.Container, failure)
	delete(m.unconfirmed, l.Container)
}
