package view

import (
	"fmt"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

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

// OperatorState says whether the operator is alive.
type OperatorState string

// The states of the operator. Only its Lease can show that it is running or down.
const (
	OperatorRunning OperatorState = "Running"
	OperatorDown    OperatorState = "Down"
	// OperatorSilent means that there is no Lease to go by, and something has gone unanswered.
	OperatorSilent  OperatorState = "Silent"
	OperatorUnknown OperatorState = "Unknown"
)

// patience is longer than a status lags in a burst.
const patience = 30 * time.Second

// Operator says whether the operator is alive, and how that is known.
type Operator struct {
	State   OperatorState `json:"state"`
	Message string        `json:"message"`
}

// OperatorOf judges the operator by its leader's Lease.
func OperatorOf(lease *coordinationv1.Lease) Operator {
	holder, renewed := ptr.Deref(lease.Spec.HolderIdentity, ""), lease.Spec.RenewTime
	name := lease.Namespace + "/" + lease.Name
	if holder == "" || renewed == nil {
		return Operator{State: OperatorDown, Message: "nobody holds the lease " + name}
	}
	if time.Since(renewed.Time) > time.Duration(ptr.Deref(lease.Spec.LeaseDurationSeconds, 0))*time.Second {
		return Operator{State: OperatorDown, Message: fmt.Sprintf("the lease %s was last renewed %s ago", name, Age(renewed.Time))}
	}
	return Operator{State: OperatorRunning, Message: fmt.Sprintf("%s renewed the lease %s %s ago", holder, name, Age(renewed.Time))}
}

// Given lets applications that have long gone unanswered settle an unknown state.
func (o Operator) Given(applications ...*Application) Operator {
	if o.State != OperatorUnknown {
		return o
	}
	for _, a := range applications {
		if a.Unanswered && time.Since(a.Created) > patience {
			return Operator{State: OperatorSilent, Message: fmt.Sprintf(
				"it has not answered %s/%s in %s, so it is probably down; %s", a.Namespace, a.Name, Age(a.Created), o.Message)}
		}
	}
	return o
}

// Troubled reports whether there is cause to think that nothing is being decided.
func (o Operator) Troubled() bool { return o.State == OperatorDown || o.State == OperatorSilent }
