package lifecycle

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/adopted"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

// ObservedPods is the live adopted pods of an application.
type ObservedPods struct {
	// Counts leaves out masters, and AnyRuns does not.
	Counts  v1alpha1.ContainerCounts
	AnyRuns bool
	// Wait is that of the first pod that has one.
	Wait *reports.Wait
}

// ObservedWorkload is what is known of the run that an application records. It is zero unless the spec has a workload.
type ObservedWorkload struct {
	adopted.Summary
	Priority *int32
	Gang     *v1alpha1.GangStatus
	// Stopped says that its controllers have been told to create no more pods.
	Stopped bool
	// QuietUntil is the time before which a status that has only other figures is not written.
	QuietUntil time.Time

	// Surplus says that the application should go: it is one too many, or records nothing.
	Surplus bool
	// KeepsPodsWaiting says that it was killed, and that its controller has created pods which would run without it.
	KeepsPodsWaiting bool
}

// KilledByBobbin reports whether a status records a kill on request or for a lifetime. Any other verdict is a workload's own.
func KilledByBobbin(status *v1alpha1.ApplicationStatus) bool {
	return status.Workload != nil && status.Workload.KilledAfterOutcome || status.Outcome == v1alpha1.ApplicationKilled && (status.Reason == v1alpha1.ReasonKilled || status.Reason == v1alpha1.ReasonDeadlineExceeded)
}

// awaitsStop reports whether a workload's controllers have yet to hear that it was killed.
func (o *Observed) awaitsStop(status *v1alpha1.ApplicationStatus) bool {
	return o.Application.Spec.Workload != nil && KilledByBobbin(status) && !o.Workload.Stopped
}

// workloadActions is ActionsFor for an unfinished application that has a workload.
// Deleting one kills nothing, so its finalizer holds it only once a clean-up may be owed.
func workloadActions(o *Observed) Actions {
	app := o.Application
	leaving := app.DeletionTimestamp != nil && (app.Status.Outcome == "" || o.Workload.Surplus)
	return Actions{
		RemoveFinalizer: leaving && slices.Contains(app.Finalizers, v1alpha1.Finalizer),
		Expire:          o.Workload.Surplus && app.DeletionTimestamp == nil,
		StopWorkload:    !o.Workload.Surplus && o.awaitsStop(&app.Status),
	}
}

// followWorkload records how far a workload has come, as its one attempt, and returns its own ending or nil.
func (p *pass) followWorkload(attempt *v1alpha1.Attempt) *ending {
	w := &p.Workload
	p.Urgent = p.Urgent || p.Application.Spec.Cleanup != nil && attempt.Node != w.MasterNode
	attempt.Pod, attempt.Node = w.MasterPod, w.MasterNode
	switch {
	case p.Adopted.AnyRuns || p.Status.StartTime == nil && !w.Started.IsZero():
		p.start(attempt, cmp.Or(w.Started, p.now))
	case w.Suspended != "" && p.Report.Live == 0:
		fire(&ApplicationTable, &p.Status.State, Suspend)
	}
	if w.Ending == nil {
		if !w.EndsAt.IsZero() {
			p.reached(w.EndsAt)
		}
		return nil
	}
	end := &ending{event: Kill, reason: w.Ending.Reason, message: w.Ending.Message, last: true}
	switch w.Ending.Outcome {
	case v1alpha1.ApplicationSucceeded:
		end.event = Succeed
	case v1alpha1.ApplicationFailed:
		end.event = Fail
	}
	return end
}

// killRemainingPods applies a kill or a lifetime to the pods that a controller leaves running after its outcome, as KubeRay does.
func (p *pass) killRemainingPods() {
	if p.Status.Workload != nil && p.Adopted.AnyRuns && !KilledByBobbin(&p.Status) && p.Application.DeletionTimestamp == nil && p.kill() != nil {
		p.Status.Workload.KilledAfterOutcome, p.Urgent = true, true
	}
}

// adoptedWait returns why the application's adopted pods wait, or why it has none.
func (p *pass) adoptedWait() *reports.Wait {
	if name := p.Workload.Suspended; name != "" {
		return reports.Waitf(v1alpha1.ReasonSuspended, "%s is suspended", name)
	}
	return p.Adopted.Wait
}

// describeWorkload fills in the status of a workload, and adds to its timeline what differs from the stored one.
func (p *pass) describeWorkload(wait *reports.Wait) {
	w, stored := &p.Workload, &p.Application.Status
	before := cmp.Or(p.Status.Workload, &v1alpha1.WorkloadStatus{})
	p.Status.Workload = &v1alpha1.WorkloadStatus{
		Controllers: w.Controllers, Priority: w.Priority, Gang: w.Gang,
		Preempted: w.Preempted.Count, RolledBack: w.RolledBack.Count, Timeline: before.Timeline,
		KilledAfterOutcome: before.KilledAfterOutcome, CreatedByProgram: w.FromOutside, DecidingExit: w.DecidingExit,
	}
	if stored.StartTime == nil && p.Status.StartTime != nil {
		p.note(v1alpha1.TimelineStarted, p.Status.StartTime.Time, "", "")
	}
	if stored.Queue != "" && stored.Queue != p.Status.Queue {
		p.note(v1alpha1.TimelineMoved, p.now, "", fmt.Sprintf("From %s to %s.", stored.Queue, p.Status.Queue))
	}
	p.noteDisruptions(v1alpha1.TimelinePreempted, before.Preempted, w.Preempted)
	p.noteDisruptions(v1alpha1.TimelineRolledBack, before.RolledBack, w.RolledBack)

	switch waitedFor := lastWait(p.Status.Workload.Timeline); {
	case p.Status.Outcome != "":
		if stored.Outcome == "" {
			p.note(v1alpha1.TimelineEnded, p.now, p.Status.Reason, p.Status.Message)
		}
	case wait != nil && len(p.Status.Workload.Timeline) == 0:
		p.note(v1alpha1.TimelineWaiting, p.Application.SubmitTime().Time, wait.Reason, wait.Message)
	case wait != nil && wait.Reason != waitedFor:
		p.note(v1alpha1.TimelineWaiting, p.now, wait.Reason, wait.Message)
	case wait == nil && waitedFor != "" && p.Adopted.AnyRuns && p.Adopted.Counts.Pending == 0:
		p.note(v1alpha1.TimelineStarted, p.now, "", "")
	}
	// A restart would undo a move that is not stored.
	p.Urgent = p.Urgent || stored.State == "" || stored.Queue != p.Status.Queue
}

// lastWait returns the reason of the wait that a timeline shows as not yet over, or "".
func lastWait(timeline []v1alpha1.TimelineEvent) v1alpha1.Reason {
	for _, event := range slices.Backward(timeline) {
		if event.Type == v1alpha1.TimelineWaiting || event.Type == v1alpha1.TimelineStarted {
			return event.Reason
		}
	}
	return ""
}

func (p *pass) noteDisruptions(kind v1alpha1.TimelineEventType, stored int32, all adopted.Disruptions) {
	if all.Count > stored {
		message := fmt.Sprintf("Bobbin deleted %s: %s", reports.Plural(int(all.Count-stored), "pod"), all.Message)
		p.note(kind, all.Time, "", message)
		p.warn(string(kind), message)
	}
}

// earliestEvents stay in a full timeline, since they tell how long the workload first waited.
const earliestEvents = 4

func (p *pass) note(kind v1alpha1.TimelineEventType, at time.Time, reason v1alpha1.Reason, message string) {
	timeline := &p.Status.Workload.Timeline
	if len(*timeline) >= v1alpha1.MaxTimeline {
		*timeline = slices.Delete(*timeline, earliestEvents, earliestEvents+1)
	}
	*timeline = append(*timeline, v1alpha1.TimelineEvent{Time: *stamp(at), Type: kind, Reason: reason, Message: fmt.Sprintf("%.400s", bounded(message))})
}

// canWait reports whether a changed status of a workload is held back for now. Its pods may come and go by the thousand, and each changes a count.
func (p *pass) canWait() bool {
	stored := &p.Application.Status
	moved := func(status *v1alpha1.ApplicationStatus) bool {
		return meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionMoved) != nil
	}
	return !p.Urgent && p.Status.State == stored.State && moved(&p.Status) == moved(stored) && !p.reached(p.Workload.QuietUntil)
}
