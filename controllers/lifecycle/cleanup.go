package lifecycle

import (
	"cmp"
	"fmt"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// runCleanup moves an owed clean-up on by one step. Each try is stored before its ask opens,
// and its result before its pod is let go, so no try can run twice or be forgotten.
func (p *pass) runCleanup() {
	cleanup, spec := p.Status.Cleanup, p.Application.Spec.Cleanup
	before := *cleanup
	if cleanup.State == v1alpha1.CleanupRunning {
		cleanup.Pod = cmp.Or(p.Cleanup.Pod, cleanup.Pod)
	}
	switch {
	case CleanupTable.Ended(cleanup.State):
	case cleanup.State == v1alpha1.CleanupRunning && !p.Cleanup.Succeeded.Empty():
		fire(&CleanupTable, &cleanup.State, Succeed)
		cleanup.Message = ""
	case p.NamespaceTerminating:
		fire(&CleanupTable, &cleanup.State, Skip)
		cleanup.Message = "The namespace is being deleted, and accepts no pod."
		p.note("CleanupSkipped", cleanup.Message)
	case cleanup.State == v1alpha1.CleanupRunning:
		p.watchTry(cleanup, spec)
	case p.Report.Live == 0 && (cleanup.NotBefore == nil || p.reached(cleanup.NotBefore.Time)):
		fire(&ApplicationTable, &p.Status.State, BeginCleanup)
		fire(&CleanupTable, &cleanup.State, Start)
		cleanup.Try++
		cleanup.Node = cmp.Or(p.Report.KeptOn, cleanup.Node)
		cleanup.NotBefore, cleanup.Deadline = nil, stamp(p.now.Add(seconds(cmp.Or(spec.TimeoutSeconds, defaultCleanupSeconds)+1)))
	}
	p.Urgent = p.Urgent || cleanup.State != before.State
}

// watchTry ends the current try if it has failed or timed out.
func (p *pass) watchTry(cleanup *v1alpha1.CleanupStatus, spec *v1alpha1.Cleanup) {
	report, last := &p.Cleanup, cleanup.Try >= cmp.Or(spec.MaxAttempts, defaultCleanupAttempts)
	switch wait := report.Wait; {
	case !report.Failed.Empty() || !report.Lost.Empty():
		cleanup.Message = fmt.Sprintf("Try %d failed.%s", cleanup.Try, lastExit(report.Exits))
	case wait != nil && wait.Final:
		cleanup.Message, last = bounded(wait.Message), true
	case cleanup.Deadline == nil || p.reached(cleanup.Deadline.Time):
		cleanup.Message = fmt.Sprintf("Try %d timed out.", cleanup.Try)
		if wait != nil {
			cleanup.Message = bounded(cleanup.Message + " " + wait.Message)
		}
	default:
		return
	}
	cleanup.Deadline = nil
	if last {
		fire(&CleanupTable, &cleanup.State, Fail)
		p.note("CleanupFailed", cleanup.Message)
		return
	}
	fire(&CleanupTable, &cleanup.State, Retry)
	cleanup.NotBefore = stamp(p.now.Add(backOff(int(cleanup.Try))))
}
