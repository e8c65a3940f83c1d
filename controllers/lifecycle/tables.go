// Package lifecycle holds the life of an application as pure functions of what is stored
// and what the scheduler reports: which asks follow from a status (asks.go), which status
// follows from the reports (advance.go), and which objects must be made or removed (actions.go).
//
// Asks and actions follow only from a status that is already stored, never from the one
// being worked out. So a crash between any two writes leaves a state that leads to the same end.
package lifecycle

import (
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/fsm"
)

// Event is something observed that may move an application, an attempt or a clean-up on.
type Event string

// The events.
const (
	Accept       Event = "accepted"
	Grant        Event = "granted"
	Start        Event = "started"
	Retry        Event = "retry"
	Suspend      Event = "workload suspended"
	Decide       Event = "verdict"
	Kill         Event = "kill"
	BeginCleanup Event = "stopped, clean-up owed"
	Resume       Event = "back-off over"
	Succeed      Event = "success"
	Fail         Event = "failure"
	Lose         Event = "lost"
	EndKilled    Event = "killed"
	Skip         Event = "namespace terminating"
)

func from[S ~string](states ...S) []S { return states }

var undecided = from(v1alpha1.ApplicationSubmitted, v1alpha1.ApplicationAccepted, v1alpha1.ApplicationRunning)

// ApplicationTable is the state machine of an application.
var ApplicationTable = fsm.Table[v1alpha1.ApplicationState, Event]{
	Initial: from(v1alpha1.ApplicationSubmitted),
	Final:   from(v1alpha1.ApplicationSucceeded, v1alpha1.ApplicationFailed, v1alpha1.ApplicationKilled),
	Rules: []fsm.Rule[v1alpha1.ApplicationState, Event]{
		{From: from(v1alpha1.ApplicationSubmitted), On: Accept, To: v1alpha1.ApplicationAccepted},
		{From: from(v1alpha1.ApplicationAccepted), On: Start, To: v1alpha1.ApplicationRunning},
		{From: from(v1alpha1.ApplicationRunning), On: Retry, To: v1alpha1.ApplicationAccepted},
		{From: from(v1alpha1.ApplicationRunning), On: Suspend, To: v1alpha1.ApplicationAccepted},
		{From: undecided, On: Decide, To: v1alpha1.ApplicationFinishing},
		{From: undecided, On: Kill, To: v1alpha1.ApplicationKilling},
		{From: from(v1alpha1.ApplicationFinishing, v1alpha1.ApplicationKilling), On: BeginCleanup, To: v1alpha1.ApplicationCleaningUp},
		{From: from(v1alpha1.ApplicationFinishing, v1alpha1.ApplicationCleaningUp), On: Succeed, To: v1alpha1.ApplicationSucceeded},
		{From: from(v1alpha1.ApplicationFinishing, v1alpha1.ApplicationCleaningUp), On: Fail, To: v1alpha1.ApplicationFailed},
		{From: from(v1alpha1.ApplicationKilling, v1alpha1.ApplicationCleaningUp), On: EndKilled, To: v1alpha1.ApplicationKilled},
	},
}

var underWay = from(v1alpha1.AttemptScheduled, v1alpha1.AttemptAllocated, v1alpha1.AttemptRunning)

// AttemptTable is the state machine of one attempt. Only the first starts without a back-off.
var AttemptTable = fsm.Table[v1alpha1.AttemptState, Event]{
	Initial: from(v1alpha1.AttemptScheduled, v1alpha1.AttemptBackOff),
	Final:   from(v1alpha1.AttemptSucceeded, v1alpha1.AttemptFailed, v1alpha1.AttemptLost, v1alpha1.AttemptKilled),
	Rules: []fsm.Rule[v1alpha1.AttemptState, Event]{
		{From: from(v1alpha1.AttemptBackOff), On: Resume, To: v1alpha1.AttemptScheduled},
		{From: from(v1alpha1.AttemptScheduled), On: Grant, To: v1alpha1.AttemptAllocated},
		{From: from(v1alpha1.AttemptScheduled, v1alpha1.AttemptAllocated), On: Start, To: v1alpha1.AttemptRunning},
		{From: underWay, On: Succeed, To: v1alpha1.AttemptSucceeded},
		{From: underWay, On: Fail, To: v1alpha1.AttemptFailed},
		{From: underWay, On: Lose, To: v1alpha1.AttemptLost},
		{From: append(from(v1alpha1.AttemptBackOff), underWay...), On: Kill, To: v1alpha1.AttemptKilled},
	},
}

// CleanupTable is the state machine of a clean-up.
var CleanupTable = fsm.Table[v1alpha1.CleanupState, Event]{
	Initial: from(v1alpha1.CleanupOwed),
	Final:   from(v1alpha1.CleanupSucceeded, v1alpha1.CleanupFailed, v1alpha1.CleanupSkipped),
	Rules: []fsm.Rule[v1alpha1.CleanupState, Event]{
		{From: from(v1alpha1.CleanupOwed), On: Start, To: v1alpha1.CleanupRunning},
		{From: from(v1alpha1.CleanupRunning), On: Retry, To: v1alpha1.CleanupOwed},
		{From: from(v1alpha1.CleanupRunning), On: Succeed, To: v1alpha1.CleanupSucceeded},
		{From: from(v1alpha1.CleanupRunning), On: Fail, To: v1alpha1.CleanupFailed},
		{From: from(v1alpha1.CleanupOwed, v1alpha1.CleanupRunning), On: Skip, To: v1alpha1.CleanupSkipped},
	},
}

// fire moves a state on by an event, and reports whether it had a rule for it.
func fire[S ~string](table *fsm.Table[S, Event], state *S, event Event) (moved bool) {
	*state, moved = table.Next(*state, event)
	return moved
}
