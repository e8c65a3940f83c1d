package view

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// Snapshot is the cluster at one moment. Nothing in it changes afterwards.
type Snapshot struct {
	// Queues is a Tree.
	Queues       []*Queue
	Applications []*Application
	Pods         []*Pod
	Nodes        []*Node
	Operator     Operator
	// Gaps say what is left out or out of date, and why.
	Gaps []string
	// NodeGaps are kept apart, since most users may not see nodes and most views show none.
	NodeGaps []string
}

// Capacity is what shares are taken of: root's limit or, for someone who sees no queue, all that is used.
func (s *Snapshot) Capacity() (capacity corev1.ResourceList) {
	if limit := s.Queues[0].Limit; len(limit) > 0 {
		return limit
	}
	for _, a := range s.Applications {
		capacity = add(capacity, a.Used)
	}
	return capacity
}

// Totals sums up some applications.
type Totals struct {
	// Running applications have started and are not done; Waiting ones have not started.
	Running   int `json:"running"`
	Waiting   int `json:"waiting"`
	Succeeded int `json:"succeeded"`
	Failed    int `json:"failed"`
	Killed    int `json:"killed"`
	// RunningWorkers includes those that are starting.
	RunningWorkers int `json:"runningWorkers"`
	PendingWorkers int `json:"pendingWorkers"`
}

// TotalsOf counts applications and their workers.
func TotalsOf(applications []*Application) Totals {
	var t Totals
	for _, a := range applications {
		switch a.State {
		case v1alpha1.ApplicationSubmitted, v1alpha1.ApplicationAccepted:
			t.Waiting++
		case v1alpha1.ApplicationSucceeded:
			t.Succeeded++
		case v1alpha1.ApplicationFailed:
			t.Failed++
		case v1alpha1.ApplicationKilled:
			t.Killed++
		default:
			t.Running++
		}
		if !a.State.Final() {
			t.RunningWorkers += int(a.Containers.Running + a.Containers.Starting)
			t.PendingWorkers += int(a.Containers.Pending)
		}
	}
	return t
}
