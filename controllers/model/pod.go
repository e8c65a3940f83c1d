package model

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler"
)

// SetPod records any pod. Pods must come from one ordered source, and one whose name is
// taken by another must be removed first.
func (m *Model) SetPod(o *pod.Observation) {
	o = m.asAdopted(o)
	switch {
	case o.Placeholder != nil:
		m.hold(o, true)
		return
	case o.Adoption != nil && o.Phase == scheduler.Stopped:
		m.RemovePod(o) // Its owner keeps the record of it.
		return
	case o.Adoption != nil:
		m.adopt(o)
	case o.Claim != nil && o.Claim.Role != v1alpha1.RoleWorker:
		m.hold(o, o.Claim.Finalizer)
	}
	m.observePod(o)
	m.await(o, o.Claim != nil && o.Claim.Ungranted && o.StopBy.IsZero())
}

// RemovePod records that a pod is gone.
func (m *Model) RemovePod(o *pod.Observation) {
	o = m.asAdopted(o)
	if o.Placeholder == nil {
		m.observePod(o) // A watch may merge its end with its deletion.
		m.Ledger.RemovePod(o.UID)
	}
	if o.Adoption != nil {
		m.disown(o)
	} else if o.Application != "" {
		m.hold(o, false)
	}
	m.await(o, false)
}

func (m *Model) observePod(o *pod.Observation) {
	m.Ledger.SetPod(o.Pod)
	if o.Claim != nil && m.unseen[o.Claim.Container] != nil && !m.Ledger.InFlight(o.Claim.Container) {
		delete(m.unseen, o.Claim.Container)
	}
}

// hold keeps track of the pods that cannot go without Bobbin.
func (m *Model) hold(o *pod.Observation, held bool) {
	a := m.applicationNamed(types.NamespacedName{Namespace: o.Namespace, Name: o.Application})
	_, before := a.held[o.UID]
	if held {
		a.held[o.UID] = o
	} else {
		delete(a.held, o.UID)
	}
	if o.Placeholder != nil {
		m.changed(a.key)
	} else if held != before && a.object != nil {
		m.syncNumbered(a)
	}
	m.dropIfUnused(a)
}

// await keeps track of the pods that must say why they wait.
func (m *Model) await(o *pod.Observation, waits bool) {
	key := types.NamespacedName{Namespace: o.Namespace, Name: o.Name}
	switch before := m.waiting[key]; {
	case waits:
		m.waiting[key] = o
		if before == nil {
			m.stale(WaitingPod, key)
		}
	case before != nil && before.UID == o.UID:
		delete(m.waiting, key)
		m.work.Served = append(m.work.Served, Key{WaitingPod, key})
	}
}

// Explanation is what a waiting pod should say of itself.
type Explanation struct {
	Pod *pod.Observation
	// Reason is empty if there is nothing to say yet.
	Reason  string
	Message string
}

// Explain returns why a pod waits, if it does. Autoscalers add nodes for the reason
// Unschedulable, so a pod gives that only if it is within its queue's limits.
func (m *Model) Explain(key types.NamespacedName) (Explanation, bool) {
	o := m.waiting[key]
	if o == nil {
		return Explanation{}, false
	}
	report, _ := m.Ledger.ReportAsk(o.Claim.Container.Ask)
	wait := report.Wait
	if member := m.members[o.UID]; member != nil && member.refusal() != nil {
		wait = member.refusal()
	}
	switch {
	case wait == nil:
		return Explanation{Pod: o}, true
	case wait.WithinQuota:
		return Explanation{Pod: o, Reason: corev1.PodReasonUnschedulable, Message: wait.Message}, true
	}
	return Explanation{Pod: o, Reason: string(wait.Reason), Message: wait.Message}, true
}
