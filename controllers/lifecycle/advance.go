package lifecycle

import (
	"cmp"
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// Step is the status that an application should have next.
type Step struct {
	Status v1alpha1.ApplicationStatus
	// Changed says that it differs from the stored one.
	Changed bool
	// Urgent says that something waits for it to be stored. Otherwise it only shows progress.
	Urgent bool
	// Warnings are to be sent as events once it is stored.
	Warnings []Warning
	// WakeAt is when to look again if nothing else happens, or zero.
	WakeAt time.Time
}

// Warning is an event about an application that a person should look at.
type Warning struct {
	Reason  string
	Message string
}

// pass is one run of Advance.
type pass struct {
	*Observed
	Step
	now time.Time
}

// Advance works out an application's next status.
func Advance(o *Observed, now time.Time) Step {
	stored := &o.Application.Status
	if o.Workload.Surplus {
		return Step{}
	}
	p := &pass{Observed: o, Step: Step{Status: *stored.DeepCopy()}, now: now}
	if stored.State == "" {
		p.Status.State, p.Status.Attempt = v1alpha1.ApplicationSubmitted, 1
	}
	if len(stored.Attempts) == 0 && !stored.State.Final() {
		p.Status.Attempts = []v1alpha1.Attempt{CurrentAttempt(stored)}
	}

	switch {
	case stored.State.Final():
		if at, set := expiry(p.Application); set {
			p.reached(at) // Ask to be woken when its time to live ends.
		}
	case Restored(o.Application):
		p.restore()
	case stored.Outcome == "":
		p.accept()
		p.runAttempt()
	default:
		p.finalize()
	}
	p.describe()

	p.Changed = (p.Status.State != stored.State || !SameStatus(&p.Status, stored)) && !p.canWait()
	if p.Changed && !stored.State.Final() {
		p.recordUsage() // Usage grows all the time, so it is stored only along with another change.
	}
	return p.Step
}

func (p *pass) attempt() *v1alpha1.Attempt { return &p.Status.Attempts[len(p.Status.Attempts)-1] }

func (p *pass) accept() {
	p.Status.User = p.User
	if p.Report.Queue != "" {
		p.Status.Queue, p.Status.Partition = p.Report.Queue, p.Report.Partition
		fire(&ApplicationTable, &p.Status.State, Accept)
	}
}

// reached reports whether a time has come, and otherwise asks to be woken for it.
func (p *pass) reached(t time.Time) bool {
	if !p.now.Before(t) {
		return true
	}
	if p.WakeAt.IsZero() || t.Before(p.WakeAt) {
		p.WakeAt = t
	}
	return false
}

// decide gives the verdict. Once it is stored the application's asks close, and its containers are released.
func (p *pass) decide(outcome v1alpha1.ApplicationState, reason v1alpha1.Reason, message string) {
	event := Decide
	if outcome == v1alpha1.ApplicationKilled {
		event = Kill
	}
	fire(&ApplicationTable, &p.Status.State, event)
	p.Status.Outcome, p.Status.Reason, p.Status.Message = outcome, reason, bounded(message)
	p.Urgent = true
	// A container that is still starting also makes the clean-up owed: it may run, and a restarted operator could miss that.
	if p.Application.Spec.Cleanup != nil && (p.mayHaveRun() || p.Report.Live > 0 && p.Application.Spec.Workload == nil) {
		p.Status.Cleanup = &v1alpha1.CleanupStatus{State: v1alpha1.CleanupOwed, Node: p.Report.CleanupNode}
	}
}

func (p *pass) ran() bool { return p.Status.StartTime != nil || p.Report.Ran }

// mayHaveRun also covers a worker whose pod came and went while no operator was watching.
func (p *pass) mayHaveRun() bool { return p.ran() || p.Status.LaunchTime != nil }

// finalize takes an application with a stored verdict through its clean-up to its final state.
func (p *pass) finalize() {
	if p.Application.Spec.Cleanup != nil && p.Status.Cleanup == nil && p.mayHaveRun() {
		p.Status.Cleanup = &v1alpha1.CleanupStatus{State: v1alpha1.CleanupOwed}
	}
	if p.killRemainingPods(); p.Status.Cleanup != nil {
		p.runCleanup()
	}
	if p.Report.Live == 0 && !p.awaitsStop(&p.Status) && (p.Status.Cleanup == nil || CleanupTable.Ended(p.Status.Cleanup.State)) {
		p.finish()
	}
}

func (p *pass) finish() {
	event := EndKilled
	switch p.Status.Outcome {
	case v1alpha1.ApplicationSucceeded:
		event = Succeed
	case v1alpha1.ApplicationFailed:
		event = Fail
	}
	fire(&ApplicationTable, &p.Status.State, event)
	p.Status.FinishTime, p.Urgent = stamp(p.now), true
	// An event costs a write, so a success, a requested kill or a failure that a workload reports itself gets none.
	if p.Status.Outcome == v1alpha1.ApplicationFailed && p.Application.Spec.Workload == nil || p.Status.Reason == v1alpha1.ReasonDeadlineExceeded {
		p.warn(string(p.Status.Outcome), cmp.Or(p.Status.Message, string(p.Status.Reason)))
	}
}

func expiry(app *v1alpha1.Application) (time.Time, bool) {
	if app.Spec.TTLSecondsAfterFinished == nil || app.Status.FinishTime == nil {
		return time.Time{}, false
	}
	return app.Status.FinishTime.Add(seconds(*app.Spec.TTLSecondsAfterFinished)), true
}

func (p *pass) warn(reason, message string) {
	p.Warnings = append(p.Warnings, Warning{Reason: reason, Message: bounded(message)})
}

// backOff returns the wait after the nth failure: 1 s, doubling to about four minutes.
func backOff(n int) time.Duration { return time.Second << min(max(n-1, 0), 8) }
