package scheduler

import (
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// Stating a fact only records it. Schedule works out what follows. The scheduler shares
// what a fact refers to, so the caller must not change that afterwards.

// SetObject adds or updates a Queue, Node, Namespace, PodDisruptionBudget or ResourceQuota, or an object of storage or of DRA.
func (s *Scheduler) SetObject(object runtime.Object) { s.observe(object, true) }

// RemoveObject records that such an object is gone. A busy queue drains, and a node's containers are lost unless it is soon back.
func (s *Scheduler) RemoveObject(object runtime.Object) { s.observe(object, false) }

func (s *Scheduler) observe(object runtime.Object, exists bool) {
	switch object := object.(type) {
	case *v1alpha1.Queue:
		s.quotas.SetQueue(object, exists)
	case *corev1.Node:
		s.cluster.SetNode(object, exists)
	case *corev1.Namespace:
		s.cluster.SetNamespace(object, exists)
	case *policyv1.PodDisruptionBudget:
		s.budgets.Set(object, exists)
		for _, p := range s.partitions {
			p.changed = p.changed || s.workloads.AnyRestartable()
		}
	case *corev1.ResourceQuota:
		s.workloads.SetResourceQuota(object, exists)
	default:
		s.workloads.Claims().Set(object, exists)
	}
}

// SetApplication adds or updates an application.
func (s *Scheduler) SetApplication(fact facts.Application) { s.workloads.SetApplication(fact) }

// RemoveApplication forgets an application, and releases every pod that Bobbin made for it.
func (s *Scheduler) RemoveApplication(id facts.AppID) { s.workloads.RemoveApplication(id) }

// SetAsk adds or updates an ask.
func (s *Scheduler) SetAsk(fact facts.Ask) { s.workloads.SetAsk(fact) }

// SetMinimum gives an adopted gang its minimum, once an ask has named the gang.
func (s *Scheduler) SetMinimum(app facts.AppID, gang string, minimum facts.Minimum) {
	s.workloads.SetMinimum(app, gang, minimum)
}

// RemoveAsk forgets an ask, and releases its live pods unless they are adopted.
func (s *Scheduler) RemoveAsk(id facts.AskID) { s.workloads.RemoveAsk(id) }

// SetPod records the state of a pod, whoever made it. Pods must come from one ordered source, which may merge updates.
func (s *Scheduler) SetPod(pod facts.Pod) {
	if pod.IsContainer() {
		s.cluster.RemoveForeignPod(pod.UID)
		s.workloads.SetPod(&pod)
	} else {
		s.workloads.RemovePod(pod.UID)
		s.cluster.SetForeignPod(&pod)
	}
}

// AddUsage counts what an application's pod consumed, if that stopped while no leader watched. The application must have been set.
func (s *Scheduler) AddUsage(app facts.AppID, pod facts.Pod) {
	if pod.Node != "" && !pod.AdmittedAt.IsZero() {
		s.workloads.Application(app).Account().Meter().CatchUp(pod.Size, pod.AdmittedAt, pod.Exit.Time.Time)
	}
}

// RemovePod records that a pod is gone.
func (s *Scheduler) RemovePod(uid types.UID) {
	s.cluster.RemoveForeignPod(uid)
	s.workloads.RemovePod(uid)
}

// Recall takes in how long an application's containers ran under an earlier leader. Give it the oldest first.
func (s *Scheduler) Recall(run facts.PastRun) { s.workloads.Recall(run) }
