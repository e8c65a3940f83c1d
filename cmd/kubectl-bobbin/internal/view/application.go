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
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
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

// Application is an Application, or a group of adopted pods.
type Application struct {
	// ID is the Application's UID, or the group's key.
	ID        string `json:"id"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Adopted   bool   `json:"adopted"`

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

	Created  time.Time `json:"created"`
	Finished time.Time `json:"finished,omitzero"`
}

// ApplicationOf describes an Application.
func ApplicationOf(object *v1alpha1.Application) *Application {
	status := &object.Status
	a := &Application{
		ID:         string(object.UID),
		Namespace:  object.Namespace,
		Name:       object.Name,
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
		Created:    object.CreationTimestamp.Time,
	}
	if status.Outcome != "" {
		a.Ending = &Cause{Reason: string(status.Reason), Message: status.Message}
	}
	if status.FinishTime != nil {
		a.Finished = status.FinishTime.Time
	}
	return a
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
