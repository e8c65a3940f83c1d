package lifecycle

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

const (
	// defaultBlockedTimeout is how long a clean-up that cannot start holds up its application's deletion.
	defaultBlockedTimeout = 24 * time.Hour
	// unreachablePoll is how often an overdue try is looked at while its node is unreachable.
	unreachablePoll = 5 * time.Second
)

// blockingReasons are the waits that may never end by themselves, unlike a wait in line for room.
var blockingReasons = []v1alpha1.Reason{
	v1alpha1.ReasonNeverFits, v1alpha1.ReasonPodRefused, v1alpha1.ReasonPodPending, v1alpha1.ReasonClaimNotReady, v1alpha1.ReasonSchedulingGated,
}

// MayLaunchWorkers reports whether an application's stored status would make its clean-up owed, if it has
// one. A worker's pod has no finalizer and can vanish without a trace, so none is made before that.
func MayLaunchWorkers(app *v1alpha1.Application) bool {
	return app.Spec.Cleanup == nil || app.Status.LaunchTime != nil || app.Status.StartTime != nil
}

// runCleanup moves an owed clean-up on by one step. Each try is stored before its ask opens,
// and its result before its pod is let go, so no try can run twice or be forgotten.
func (p *pass) runCleanup() {
	cleanup := p.Status.Cleanup
	before := *cleanup
	if cleanup.State == v1alpha1.CleanupRunning {
		p.followTry(cleanup)
	}
	switch {
	case CleanupTable.Ended(cleanup.State):
	case cleanup.State == v1alpha1.CleanupRunning && !p.Cleanup.Succeeded.Empty():
		fire(&CleanupTable, &cleanup.State, Succeed)
		cleanup.Message = ""
	case p.NamespaceTerminating:
		fire(&CleanupTable, &cleanup.State, Skip)
		cleanup.Message = "The namespace is being deleted, and accepts no pod."
		p.warn("CleanupSkipped", cleanup.Message)
	case cleanup.State == v1alpha1.CleanupRunning:
		p.watchTry(cleanup)
	case p.Report.Live == 0 && (cleanup.NotBefore == nil || p.reached(cleanup.NotBefore.Time)):
		fire(&ApplicationTable, &p.Status.State, BeginCleanup)
		fire(&CleanupTable, &cleanup.State, Start)
		cleanup.Try++
		cleanup.Node = cmp.Or(p.Report.CleanupNode, cleanup.Node)
		cleanup.NotBefore, cleanup.StartTime = nil, nil
	}
	// Others may take room that has been given up, so a later operator must not keep it again.
	if p.Report.CleanupHoldLost && !CleanupTable.Ended(cleanup.State) {
		cleanup.Node = ""
	}
	p.Urgent = p.Urgent || cleanup.State != before.State || cleanup.Node != before.Node
}

// followTry records the current try's pod, and starts the timeout once a node has taken that pod.
func (p *pass) followTry(cleanup *v1alpha1.CleanupStatus) {
	// A pod that ends before it has run is replaced within the same try, and its successor waits anew.
	replaced := p.Cleanup.Pod != "" && p.Cleanup.Pod != cleanup.Pod
	taken := p.CleanupPod != nil && p.CleanupPod.Phase >= facts.PodAdmitted
	if replaced || (!taken && p.Cleanup.Counts.Pending > 0) {
		cleanup.StartTime = nil
	}
	cleanup.Pod = cmp.Or(p.Cleanup.Pod, cleanup.Pod)
	if cleanup.StartTime != nil {
		return
	}
	cleanup.Deadline = nil
	if taken {
		// Times are stored in whole seconds, so one more keeps the timeout from being cut short.
		timeout := seconds(cmp.Or(p.Application.Spec.Cleanup.TimeoutSeconds, defaultCleanupSeconds) + 1)
		cleanup.StartTime, cleanup.Deadline, cleanup.BlockedSince = stamp(p.now), stamp(p.now.Add(timeout)), nil
	}
}

// watchTry ends the current try if it has failed, been lost or timed out.
func (p *pass) watchTry(cleanup *v1alpha1.CleanupStatus) {
	report := &p.Cleanup
	last := cleanup.Try-cleanup.LostTries >= cmp.Or(p.Application.Spec.Cleanup.MaxAttempts, defaultCleanupAttempts)
	switch wait := p.cleanupWait(); {
	case !report.Failed.Empty():
		cleanup.Message = fmt.Sprintf("Try %d failed.%s", cleanup.Try, lastExit(report.Exits))
	case !report.Lost.Empty():
		cleanup.Message, last = fmt.Sprintf("Try %d was lost, and does not count.%s", cleanup.Try, lastExit(report.Exits)), false
		cleanup.LostTries++
	case wait != nil && wait.Final:
		cleanup.Message, last = bounded(wait.Message), true
	case p.timedOut(cleanup):
		cleanup.Message = fmt.Sprintf("Try %d timed out.", cleanup.Try)
		if wait != nil {
			cleanup.Message = bounded(cleanup.Message + " " + wait.Message)
		}
	case p.blockedTooLong(cleanup, wait):
		cleanup.Message, last = bounded("The application is being deleted, and its clean-up could not start. "+wait.Message), true
	default:
		return
	}
	cleanup.Deadline = nil
	if last {
		fire(&CleanupTable, &cleanup.State, Fail)
		p.warn("CleanupFailed", cleanup.Message)
		return
	}
	fire(&CleanupTable, &cleanup.State, Retry)
	cleanup.NotBefore = stamp(p.now.Add(backOff(int(cleanup.Try))))
}

// timedOut reports whether the current try has passed its deadline. A try on an unreachable node is
// not judged until the node is back or given up for lost, since it may have ended without our knowing.
func (p *pass) timedOut(cleanup *v1alpha1.CleanupStatus) bool {
	if cleanup.Deadline == nil || !p.reached(cleanup.Deadline.Time) {
		return false
	}
	return !p.CleanupUnreachable || p.reached(p.now.Add(unreachablePoll))
}

// blockedTooLong bounds the wait of a clean-up that holds up a deletion. Its service account or its
// volume is often deleted together with the application, and the deletion would then never end.
func (p *pass) blockedTooLong(cleanup *v1alpha1.CleanupStatus, wait *reports.Wait) bool {
	if p.Application.DeletionTimestamp == nil || cleanup.StartTime != nil || wait == nil {
		return false
	}
	if !slices.Contains(blockingReasons, wait.Reason) {
		cleanup.BlockedSince = nil
		return false
	}
	cleanup.BlockedSince = cmp.Or(cleanup.BlockedSince, stamp(p.now))
	return p.reached(cleanup.BlockedSince.Add(cmp.Or(seconds(p.Application.Spec.StartTimeoutSeconds), defaultBlockedTimeout)))
}

// cleanupWait returns why the current try has not started, or nil.
func (o *Observed) cleanupWait() *reports.Wait {
	if waiting := o.CleanupPod; o.Cleanup.Wait == nil && waiting != nil && waiting.Node == "" {
		return &reports.Wait{Reason: v1alpha1.ReasonPodPending, Message: fmt.Sprintf(
			"Pod %s waits for a kube-scheduler to choose its node. If this lasts, check that the scheduler runs.", waiting.Name)}
	}
	return o.Cleanup.Wait
}
