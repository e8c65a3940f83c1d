package model

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

// setPod records any pod. Pods must come from one ordered source, and one whose name is
// taken by another must be removed first.
func (m *Model) setPod(o *pod.Observation) {
	o = m.asAdopted(o)
	switch {
	case o.Adoption != nil && m.early != nil:
		m.early[o.UID] = o
		return
	case o.Placeholder != nil:
		m.setRetained(o, true)
		return
	case o.Adoption != nil && o.Phase == facts.PodStopped:
		m.removePod(o)
		return
	case o.Adoption != nil:
		m.adopt(o)
	case o.Ownership != nil && o.Ownership.Role != v1alpha1.RoleWorker:
		m.setRetained(o, o.Ownership.Finalizer)
	}
	m.observePod(o)
	m.setWaiting(o, o.Ownership != nil && o.Ownership.Ungranted && o.DeletionTimestamp.IsZero())
}

func (m *Model) removePod(o *pod.Observation) {
	if o = m.asAdopted(o); o.Adoption != nil && m.members[o.UID] == nil {
		delete(m.early, o.UID)
		m.Scheduler.RemovePod(o.UID) // It may have been another scheduler's until now.
		return
	}
	if o.Placeholder == nil {
		m.observePod(o) // The watch may deliver the pod's exit only with its deletion.
		m.Scheduler.RemovePod(o.UID)
	}
	if o.Adoption != nil {
		m.removeMember(o)
	} else if o.Application != "" {
		m.setRetained(o, false)
	}
	m.setWaiting(o, false)
}

func (m *Model) observePod(o *pod.Observation) {
	m.Scheduler.SetPod(o.Pod)
	if o.Ownership != nil && m.unconfirmed[o.Ownership.Container] != nil && !m.Scheduler.InFlight(o.Ownership.Container) {
		delete(m.unconfirmed, o.Ownership.Container)
	}
}

// setRetained tracks the pods that stay until Bobbin acts: placeholders, and pods with its finalizer.
func (m *Model) setRetained(o *pod.Observation, retained bool) {
	a := m.applicationNamed(types.NamespacedName{Namespace: o.Namespace, Name: o.Application})
	_, before := a.retained[o.UID]
	if retained {
		a.retained[o.UID] = o
	} else {
		delete(a.retained, o.UID)
	}
	if o.Placeholder != nil {
		a.changed()
	} else if retained != before && a.object != nil && (a.object.Spec.Workload == nil || m.early == nil) {
		a.syncControlAsks()
	}
	a.dropIfUnused()
}

// setWaiting tracks the pods that wait for a grant, whose PodScheduled condition must say why.
func (m *Model) setWaiting(o *pod.Observation, waits bool) {
	key := keyOfPod(o)
	switch before := m.waiting[key]; {
	case waits:
		m.waiting[key] = o
		if before == nil {
			m.stale(WaitingPod, key)
		}
	case before != nil && before.UID == o.UID:
		delete(m.waiting, key)
		m.work.Settled = append(m.work.Settled, Key{WaitingPod, key})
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
	var wait *reports.Wait
	if o.Adoption != nil {
		wait = m.members[o.UID].wait()
	} else {
		report, _ := m.Scheduler.ReportAsk(o.Ownership.Container.Ask)
		wait = report.Wait
	}
	// The wait of an allocation is that of its other containers. This one's claims are reported in the allocation's status.
	granted := o.Adoption == nil && m.Scheduler.InFlight(o.Ownership.Container)
	switch {
	case granted && o.ShownReason != "":
		return Explanation{Pod: o, Reason: string(v1alpha1.ReasonPodPending), Message: "A node is held for the pod until it can be bound."}, true
	case granted || wait == nil:
		return Explanation{Pod: o}, true
	case wait.WithinQuota:
		return Explanation{Pod: o, Reason: corev1.PodReasonUnschedulable, Message: wait.Message}, true
	}
	return Explanation{Pod: o, Reason: string(wait.Reason), Message: wait.Message}, true
}

func keyOfPod(o *pod.Observation) types.NamespacedName {
	return types.NamespacedName{Namespace: o.Namespace, Name: o.Name}
}
