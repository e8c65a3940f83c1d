package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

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
