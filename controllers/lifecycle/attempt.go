package lifecycle

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

const (
	// recentAttempts are kept for people to read. Older ones stay only while their failure counts.
	recentAttempts = 16
	// lossMemory is how long an attempt that was lost adds to the back-off.
	lossMemory = 10 * time.Minute
)

// ending is how an attempt ended.
type ending struct {
	event   Event
	reason  v1alpha1.Reason
	message string
	// last says that another attempt would be pointless, or would run finished work again.
	last bool
}

// runAttempt moves the current attempt on, and with its end either decides the application or starts another.
func (p *pass) runAttempt() {
	attempt := p.attempt()
	var end *ending
	isWorkload := p.Application.Spec.Workload != nil
	if isWorkload {
		end = p.followWorkload(attempt)
	} else if attempt.State != v1alpha1.AttemptBackOff {
		p.followAttempt(attempt)
		end = cmp.Or(p.masterEnding(), p.workerEnding(), p.refusal())
	}
	if p.Launching && !MayLaunchWorkers(p.Application) {
		p.Status.LaunchTime, p.Urgent = stamp(p.now), true
	}
	// An attempt that succeeded before a kill was noticed still counts as a success, and a workload keeps any outcome of its own.
	if kill := p.kill(); kill != nil && (end == nil || end.event != Succeed && (!isWorkload || end.event == Kill)) {
		end = kill
	}
	if end == nil {
		p.resume(attempt)
		return
	}

	fire(&AttemptTable, &attempt.State, end.event)
	attempt.FinishTime, attempt.Reason, attempt.Message = stamp(p.now), end.reason, bounded(end.message)
	switch {
	case end.event == Kill:
		p.decide(v1alpha1.ApplicationKilled, end.reason, end.message)
	case end.event == Succeed:
		p.decide(v1alpha1.ApplicationSucceeded, end.reason, end.message)
	case end.last || p.failures() >= int(cmp.Or(p.Application.Spec.MaxAttempts, defaultAttempts)):
		p.decide(v1alpha1.ApplicationFailed, end.reason, end.message)
	default:
		p.retry()
		return
	}
	// With no container to stop and no clean-up, the verdict and the final state share one status write.
	if spec := &p.Application.Spec; spec.Master == nil && spec.Cleanup == nil && p.workersDone() && !p.awaitsStop(&p.Status) {
		p.finish()
	}
}

// followAttempt records how far the attempt has come.
func (p *pass) followAttempt(attempt *v1alpha1.Attempt) {
	if !attempt.Requested && len(p.MissingRequests()) == 0 && !p.needsService() {
		// This is urgent if there is a master, which may delete an allocation at any moment: Bobbin must not create it again.
		attempt.Requested, p.Urgent = true, p.Application.Spec.Master != nil && len(p.Allocations) > 0
	}
	var counts v1alpha1.ContainerCounts
	switch spec := &p.Application.Spec; {
	case spec.Master == nil:
		counts = p.workerCounts(true)
	case spec.Master.External == nil:
		counts = p.Master.Counts
		attempt.Pod, attempt.Node = cmp.Or(p.Master.Pod, attempt.Pod), cmp.Or(p.Master.Node, attempt.Node)
	case p.Report.Started:
		counts.Running = 1
	}
	if counts.Starting > 0 {
		fire(&AttemptTable, &attempt.State, Grant)
	}
	if counts.Running+counts.Succeeded > 0 || (counts.Failed > 0 && p.Report.Ran) {
		p.start(attempt, p.now)
	}
}

func (p *pass) start(attempt *v1alpha1.Attempt, at time.Time) {
	fire(&AttemptTable, &attempt.State, Start)
	fire(&ApplicationTable, &p.Status.State, Start)
	p.Status.StartTime = cmp.Or(p.Status.StartTime, stamp(at))
}

func (p *pass) masterEnding() *ending {
	if external := p.Application.Spec.ExternalMaster(); external != nil {
		return p.externalEnding(external)
	}
	switch master := &p.Master; {
	case !master.Succeeded.Empty():
		return &ending{event: Succeed, reason: v1alpha1.ReasonCompleted}
	case !master.Failed.Empty():
		return &ending{event: Fail, reason: v1alpha1.ReasonMasterFailed, message: "The master failed." + lastExit(master.Exits)}
	case !master.Lost.Empty():
		return &ending{event: Lose, reason: v1alpha1.ReasonMasterLost, message: "The master was lost." + lastExit(master.Exits)}
	}
	return nil
}

func (p *pass) externalEnding(master *v1alpha1.ExternalMaster) *ending {
	switch duration := LeaseSeconds(master); {
	case master.Outcome == v1alpha1.ApplicationSucceeded:
		return &ending{event: Succeed, reason: v1alpha1.ReasonCompleted, message: master.Message}
	case master.Outcome == v1alpha1.ApplicationFailed:
		return &ending{event: Fail, reason: v1alpha1.ReasonMasterFailed, message: master.Message, last: true}
	case !p.LeaseRenewed.IsZero() && p.reached(p.LeaseRenewed.Add(seconds(duration))):
		return &ending{event: Fail, reason: v1alpha1.ReasonLeaseExpired, last: true,
			message: fmt.Sprintf("The master did not renew the lease %s within %d s.", v1alpha1.LeaseName(p.Application.Name), duration)}
	}
	return nil
}

// LeaseSeconds is how long an external master's lease may go unrenewed.
func LeaseSeconds(master *v1alpha1.ExternalMaster) int32 {
	return cmp.Or(master.LeaseDurationSeconds, defaultLeaseSeconds)
}

func (p *pass) workerEnding() *ending {
	var failed, fatal *ObservedAllocation
	external := p.Application.Spec.ExternalMaster() != nil
	for i := range p.Allocations {
		a := &p.Allocations[i]
		switch {
		case !a.Current || (a.Report.Failed.Empty() && a.Report.Lost.Empty()):
		case a.Request.OnFailure != v1alpha1.RestartApplication:
			failed = a
		case a.Report.Lost.Empty():
			fatal = cmp.Or(fatal, a)
		default:
			// When one container is lost its peers soon fail, in any request, which is no fault of theirs.
			return &ending{event: Lose, reason: v1alpha1.ReasonContainerLost, last: external,
				message: fmt.Sprintf("Container %s of %s was lost.%s", a.Report.Lost, a.Allocation.Name, lastExit(a.Report.Exits))}
		}
	}

	switch missing := p.MissingRequests(); {
	case fatal != nil:
		return &ending{event: Fail, reason: v1alpha1.ReasonContainerFailed, message: fatal.failure(), last: external}
	case p.Application.Spec.Master != nil:
		return nil
	case len(missing) > 0 && CurrentAttempt(&p.Application.Status).Requested:
		return &ending{event: Fail, reason: v1alpha1.ReasonAllocationDeleted, last: true,
			message: fmt.Sprintf("The allocation for request %s was deleted, and with it the record of what had finished.", missing[0].Name)}
	case !p.workersDone():
		return nil
	case failed != nil:
		return &ending{event: Fail, reason: v1alpha1.ReasonContainerFailed, message: failed.failure(), last: true}
	}
	return &ending{event: Succeed, reason: v1alpha1.ReasonCompleted}
}

func (o *ObservedAllocation) failure() string {
	return failureMessage(o.Allocation.Name, o.Report.Counts, o.Report.Exits)
}

func (p *pass) workersDone() bool {
	counts := p.workerCounts(true)
	return len(p.MissingRequests()) == 0 && counts.Pending+counts.Starting+counts.Running == 0 && p.Report.Live == 0
}

// refusal ends an application that asks for something it can never have. What already runs
// is left to finish first, since a rule that changed must not cost finished work.
func (p *pass) refusal() *ending {
	waits := []*reports.Wait{p.Report.Wait, p.Master.Wait}
	if !p.ran() {
		waits = append(waits, p.Refusal)
	}
	for i := range p.Application.Spec.Requests {
		a := p.allocation(v1alpha1.AllocationName(p.Application.Name, p.Application.Spec.Requests[i].Name))
		// A master that runs decides for itself what to do about a refused ask.
		if a != nil && a.Current && a.Report.Counts.Pending > 0 && p.Application.Spec.ExternalMaster() == nil {
			waits = append(waits, a.wait())
		}
	}
	if i := slices.IndexFunc(waits, func(w *reports.Wait) bool { return w != nil && w.Final }); i >= 0 && p.Report.Live == 0 {
		return &ending{event: Fail, reason: waits[i].Reason, message: waits[i].Message, last: true}
	}
	return nil
}

func (p *pass) kill() *ending {
	app := p.Application
	lifetime := cmp.Or(seconds(app.Spec.ActiveDeadlineSeconds), p.Report.DefaultLifetime, p.Report.MaxLifetime)
	if most := p.Report.MaxLifetime; most > 0 {
		lifetime = min(lifetime, most)
	}
	switch {
	case app.Spec.DesiredState == v1alpha1.ApplicationKilled:
		return &ending{event: Kill, reason: v1alpha1.ReasonKilled, message: "The application was killed on request."}
	case app.DeletionTimestamp != nil && app.Spec.Workload == nil || p.NamespaceTerminating:
		return &ending{event: Kill, reason: v1alpha1.ReasonDeleted, message: "The application is being deleted."}
	case lifetime > 0 && p.reached(app.SubmitTime().Add(lifetime)):
		return &ending{event: Kill, reason: v1alpha1.ReasonDeadlineExceeded, message: fmt.Sprintf("The application outlived its deadline of %s.", lifetime)}
	}
	return nil
}

// counts reports whether an attempt's failure counts against maxAttempts.
func (p *pass) counts(attempt v1alpha1.Attempt) bool {
	window := seconds(p.Application.Spec.FailureWindowSeconds)
	return attempt.State == v1alpha1.AttemptFailed && (window == 0 || endedWithin(attempt, window, p.now))
}

func endedWithin(attempt v1alpha1.Attempt, span time.Duration, now time.Time) bool {
	return attempt.FinishTime != nil && now.Sub(attempt.FinishTime.Time) <= span
}

func (p *pass) failures() int {
	return len(slices.DeleteFunc(slices.Clone(p.Status.Attempts), func(a v1alpha1.Attempt) bool { return !p.counts(a) }))
}

// retry follows an ended attempt with another, which waits out a back-off.
func (p *pass) retry() {
	ended, setbacks := *p.attempt(), 0
	p.Status.Attempts = slices.DeleteFunc(p.Status.Attempts, func(a v1alpha1.Attempt) bool {
		if p.counts(a) || endedWithin(a, lossMemory, p.now) {
			setbacks++
		}
		return a.Number <= ended.Number-recentAttempts && !p.counts(a)
	})
	p.Status.Attempt = ended.Number + 1
	p.Status.Attempts = append(p.Status.Attempts,
		v1alpha1.Attempt{Number: p.Status.Attempt, State: v1alpha1.AttemptBackOff, NotBefore: stamp(p.now.Add(backOff(setbacks)))})
	fire(&ApplicationTable, &p.Status.State, Retry)
	p.warn("Attempt"+string(ended.State), fmt.Sprintf("Attempt %d ended, and another follows. %s", ended.Number, ended.Message))
	p.Urgent = true
}

// resume ends a back-off once its time is up and nothing of the earlier attempt can overlap with this one.
func (p *pass) resume(attempt *v1alpha1.Attempt) {
	if attempt.State != v1alpha1.AttemptBackOff || (attempt.NotBefore != nil && !p.reached(attempt.NotBefore.Time)) {
		return
	}
	overlap := p.Report.Live
	for i := range p.Allocations {
		switch a := &p.Allocations[i]; {
		case p.outdated(a), a.Suspended && a.hasFailures():
			return
		case a.Request != nil && kept(p.Application, a.Request):
			overlap -= int(a.Report.Counts.Starting + a.Report.Counts.Running)
		}
	}
	if p.Application.Spec.KeepsContainers() {
		overlap -= int(p.Adopted.Counts.Pending + p.Adopted.Counts.Starting + p.Adopted.Counts.Running)
	}
	if p.Report.LiveMasters == 0 && overlap <= 0 {
		p.Urgent = fire(&AttemptTable, &attempt.State, Resume)
	}
}
