package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
)

// Cause is a reason and its message, as the operator or a node gave them.
type Cause struct {
	Reason  string `json:"reason"`
	Message string `json:"message,omitempty"`
}

func (c Cause) String() string {
	if c.Reason == "" || c.Message == "" {
		return c.Reason + c.Message
	}
	return c.Reason + ": " + c.Message
}

// causeOf returns the cause that a condition gives, if it has the status.
func causeOf(conditions []metav1.Condition, kind string, status metav1.ConditionStatus) *Cause {
	if condition := meta.FindStatusCondition(conditions, kind); condition != nil && condition.Status == status {
		return &Cause{Reason: condition.Reason, Message: condition.Message}
	}
	return nil
}

// Application is what is shown of an Application.
type Application struct {
	// ID is its UID or, if it is adopted, what its pods have in common. Name is likewise its own or its workload's.
	ID        string `json:"id"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Adopted   bool   `json:"adopted"`
	// Object and UID are those of the Application itself. They are empty for adopted pods that have none yet.
	Object string    `json:"object,omitempty"`
	UID    types.UID `json:"-"`
	// Kind is Application, or that of its workload.
	Kind string `json:"kind"`
	// Lone is set if it is one pod that has no Application.
	Lone *Pod `json:"-"`

	Queue     string `json:"queue,omitempty"`
	Partition string `json:"partition,omitempty"`
	User      string `json:"user,omitempty"`
	Priority  *int32 `json:"priority,omitempty"`

	State   v1alpha1.ApplicationState `json:"state"`
	Outcome v1alpha1.ApplicationState `json:"outcome,omitempty"`
	// Ending is the cause of the outcome.
	Ending *Cause `json:"ending,omitempty"`
	// Waiting says why it wants containers that it has not got.
	Waiting *Cause `json:"waiting,omitempty"`
	// Start is when it is expected to get them, if none of its workers runs.
	Start *Start `json:"expectedStart,omitempty"`
	// Unmoved says why it is not in the queue that it names.
	Unmoved *Cause `json:"unmoved,omitempty"`
	// Lost says that containers which were given up for lost may still run.
	Lost *Cause `json:"lost,omitempty"`
	// Unanswered says that the operator has written nothing about it yet.
	Unanswered bool `json:"unanswered,omitempty"`

	Attempt    int32                    `json:"attempt,omitempty"`
	Attempts   []v1alpha1.Attempt       `json:"attempts,omitempty"`
	Containers v1alpha1.ContainerCounts `json:"containers"`
	Used       corev1.ResourceList      `json:"used,omitempty"`
	HeldNodes  []string                 `json:"heldNodes,omitempty"`
	Cleanup    *v1alpha1.CleanupStatus  `json:"cleanup,omitempty"`
	Workload   *v1alpha1.WorkloadStatus `json:"workload,omitempty"`

	Created  time.Time `json:"created"`
	Finished time.Time `json:"finished,omitzero"`
}

// ApplicationOf describes an Application.
func ApplicationOf(object *v1alpha1.Application) *Application {
	status := &object.Status
	a := &Application{
		ID:         string(object.UID),
		Namespace:  object.Namespace,
		Name:       object.DisplayName(),
		Object:     object.Name,
		UID:        object.UID,
		Kind:       "Application",
		Workload:   status.Workload,
		Queue:      cmp.Or(status.Queue, object.Spec.Queue),
		Partition:  status.Partition,
		User:       status.User,
		Priority:   object.Spec.Priority,
		State:      cmp.Or(status.State, v1alpha1.ApplicationSubmitted),
		Outcome:    status.Outcome,
		Waiting:    causeOf(status.Conditions, v1alpha1.ConditionWaiting, metav1.ConditionTrue),
		Unmoved:    causeOf(status.Conditions, v1alpha1.ConditionMoved, metav1.ConditionFalse),
		Lost:       causeOf(status.Conditions, v1alpha1.ConditionContainersLost, metav1.ConditionTrue),
		Unanswered: status.State == "",
		Attempt:    status.Attempt,
		Attempts:   status.Attempts,
		Containers: status.Containers,
		Used:       status.Used,
		HeldNodes:  status.HeldNodes,
		Cleanup:    status.Cleanup,
		Created:    object.SubmitTime().Time,
	}
	if workload := object.Spec.Workload; workload != nil {
		a.ID, a.Adopted, a.Kind, a.Attempt, a.Attempts = string(pod.GroupIDOf(object)), true, workload.Kind, 0, nil
		a.Priority = cmp.Or(status.Workload, &v1alpha1.WorkloadStatus{}).Priority
	}
	if status.Outcome != "" {
		a.Ending = &Cause{Reason: string(status.Reason), Message: status.Message}
	}
	if at := status.ExpectedStartTime; at != nil {
		a.Start = &Start{Time: at.Time, Basis: status.ExpectedStartBasis}
	}
	if status.FinishTime != nil {
		a.Finished = status.FinishTime.Time
	}
	return a
}

// Unrecorded describes the application of an adopted pod that has no Application. Only a pod that is alone can tell how it ends.
func Unrecorded(p *Pod) *Application {
	a := &Application{
		ID: p.Application, Namespace: p.Namespace, Name: p.ApplicationName, Adopted: true, Kind: "Pod", Queue: p.Queue,
		State: v1alpha1.ApplicationRunning, Waiting: p.Waiting, Unanswered: p.Unanswered(), Created: p.Created,
	}
	if p.State == PodWaiting || p.State == PodStarting {
		a.State = v1alpha1.ApplicationAccepted
	}
	if !p.Lone {
		return a
	}
	switch a.Lone = p; p.State {
	case PodSucceeded:
		a.Outcome = v1alpha1.ApplicationSucceeded
	case PodFailed:
		a.Outcome = v1alpha1.ApplicationFailed
	}
	a.State, a.Ending, a.Finished = cmp.Or(a.Outcome, a.State), p.Ending, p.Finished
	return a
}

// Has reports whether a pod is one of the application's containers. Adopted pods of earlier and later runs may have the same ID.
func (a *Application) Has(p *Pod) bool {
	if !p.IsContainer() || !a.Adopted || !p.Adopted {
		return p.IsContainer() && p.Application == string(a.UID)
	}
	return p.Application == a.ID && (a.Object == "" || !p.Created.Before(a.Created) && (a.Finished.IsZero() || !p.Created.After(a.Finished)))
}

// Sorted sorts applications, and returns them: the unfinished first, and within each part the newest first.
func Sorted(all []*Application) []*Application {
	slices.SortFunc(all, func(a, b *Application) int {
		if order := cmp.Or(falseFirst(a.State.Final(), b.State.Final()), b.Created.Compare(a.Created)); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Object, b.Object))
	})
	return all
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// Cause is why the application waits or, failing that, why it ended.
func (a *Application) Cause() Cause { return *cmp.Or(a.Waiting, a.Ending, &Cause{}) }

// Total counts the workers that are wanted or have had an outcome.
func (a *Application) Total() int32 {
	c := a.Containers
	return c.Pending + c.Starting + c.Running + c.Succeeded + c.Failed
}

// Progress says how many workers have succeeded, of how many.
func (a *Application) Progress() string {
	if a.Total() == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", a.Containers.Succeeded, a.Total())
}

// Amount writes how much of one resource the application is charged.
func (a *Application) Amount(name corev1.ResourceName) string { return Amount(name, a.Used[name]) }

// Age writes the time since a moment, as kubectl does.
func Age(since time.Time) string { return duration.HumanDuration(max(0, time.Since(since))) }

// Allocation is a ContainerAllocation.
type Allocation struct {
	Application string                     `json:"-"`
	Name        string                     `json:"name"`
	Count       int32                      `json:"count"`
	Containers  v1alpha1.ContainerCounts   `json:"containers"`
	Size        corev1.ResourceList        `json:"size,omitempty"`
	Waiting     *Cause                     `json:"waiting,omitempty"`
	Preemption  *v1alpha1.PreemptionNotice `json:"preemption,omitempty"`
	RecentExits []v1alpha1.Exit            `json:"recentExits,omitempty"`
}

// AllocationOf describes a ContainerAllocation.
func AllocationOf(object *v1alpha1.ContainerAllocation) *Allocation {
	return &Allocation{
		Application: string(object.Spec.Application.UID),
		Name:        object.Name,
		Count:       object.Spec.Count,
		Containers:  object.Status.ContainerCounts,
		Size:        object.Status.Size,
		Waiting:     causeOf(object.Status.Conditions, v1alpha1.ConditionWaiting, metav1.ConditionTrue),
		Preemption:  object.Status.Preemption,
		RecentExits: object.Status.RecentExits,
	}
}

// AllocationsOf returns the allocations that are an application's, by name.
func AllocationsOf(application string, allocations []*Allocation) []*Allocation {
	own := Where(allocations, func(a *Allocation) bool { return a.Application == application })
	slices.SortFunc(own, func(a, b *Allocation) int { return cmp.Compare(a.Name, b.Name) })
	return own
}

// LatestExits returns the last few of the recent exits.
func (a *Allocation) LatestExits() []v1alpha1.Exit {
	return a.RecentExits[max(0, len(a.RecentExits)-3):]
}

// States that a filter knows beside an application's own.
const (
	// StateActive is any state that is not final.
	StateActive v1alpha1.ApplicationState = "Active"
	// StateWaiting is any application that has not started or lacks containers.
	StateWaiting v1alpha1.ApplicationState = "Waiting"
)

// States lists what a filter accepts.
var States = []v1alpha1.ApplicationState{
	StateActive, StateWaiting,
	v1alpha1.ApplicationSubmitted, v1alpha1.ApplicationAccepted, v1alpha1.ApplicationRunning,
	v1alpha1.ApplicationFinishing, v1alpha1.ApplicationKilling, v1alpha1.ApplicationCleaningUp,
	v1alpha1.ApplicationSucceeded, v1alpha1.ApplicationFailed, v1alpha1.ApplicationKilled,
}

// ParseState finds one of States, in any case.
func ParseState(text string) (v1alpha1.ApplicationState, error) {
	for _, state := range States {
		if strings.EqualFold(text, string(state)) {
			return state, nil
		}
	}
	return "", fmt.Errorf("unknown state %q: choose from %v", text, States)
}

// Is reports whether the application is in one of States.
func (a *Application) Is(state v1alpha1.ApplicationState) bool {
	switch state {
	case StateActive:
		return !a.State.Final()
	case StateWaiting:
		return a.Waiting != nil || a.State == v1alpha1.ApplicationSubmitted || a.State == v1alpha1.ApplicationAccepted
	}
	return a.State == state
}

// Filter chooses applications. An empty field chooses all.
type Filter struct {
	// Queue includes the queues below it.
	Queue  string
	User   string
	States []v1alpha1.ApplicationState
	// Words must each occur in the name, namespace, queue, user or reason, in any case.
	Words string
}

// Apply returns the applications that pass.
func (f Filter) Apply(applications []*Application) []*Application {
	matches := Matcher(f.Words)
	return Where(applications, func(a *Application) bool {
		return (f.Queue == "" || Within(a.Queue, f.Queue)) &&
			(f.User == "" || a.User == f.User) &&
			(len(f.States) == 0 || slices.ContainsFunc(f.States, a.Is)) &&
			matches(a.Name, a.Namespace, a.Queue, a.User, a.Cause().Reason)
	})
}

// Matcher returns a test of whether each of the words occurs in one of some texts, in any case.
func Matcher(words string) func(texts ...string) bool {
	wanted := strings.Fields(strings.ToLower(words))
	return func(texts ...string) bool {
		if len(wanted) == 0 {
			return true
		}
		text := strings.ToLower(strings.Join(texts, " "))
		return !slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(text, word) })
	}
}

// Where returns the items that pass, in a new slice that is never nil.
func Where[T any](items []T, passes func(T) bool) []T {
	passed := []T{}
	for _, item := range items {
		if passes(item) {
			passed = append(passed, item)
		}
	}
	return passed
}
