package lifecycle

import (
	"cmp"
	"time"

	"github.com/bobbin-dev/bobbin/api/indexes"
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

// The defaults that the API's field comments promise.
const (
	defaultAttempts          = 2
	defaultContainerAttempts = 3
	defaultCleanupAttempts   = 3
	defaultCleanupSeconds    = 600
	defaultStartSeconds      = 1800
	defaultLeaseSeconds      = 60
)

// Observed is one consistent view of an application: the stored object, and what the
// scheduler reports now that it has been told of that object.
type Observed struct {
	Application *v1alpha1.Application
	User        string
	Report      reports.Application
	Start       reports.Start
	// Master and Cleanup report on the current attempt's master and the current try's clean-up.
	Master  reports.Ask
	Cleanup reports.Ask
	// CleanupPod is the current try's pod, unless it has none or that has stopped or is being deleted.
	// CleanupUnreachable says that the pod's node is out of touch.
	CleanupPod         *facts.Pod
	CleanupUnreachable bool
	// Launching says that a launch waits until the status shows that the clean-up is owed.
	Launching bool
	// Allocations are those that name the application, whatever their UID and attempt, sorted by name.
	Allocations []ObservedAllocation
	// Adopted is the pods of its workload, or those that its master has created.
	Adopted  ObservedPods
	Workload ObservedWorkload

	// Refusal says that the API server will not take one of the application's templates or objects.
	Refusal *reports.Wait
	// Oversize says that the spec is refused for its size, and may leave no room for a status.
	Oversize bool
	// Pods counts the pods that must go before the application does, beyond those in Report.
	Pods int
	// HasService says that the gangs' Service is known to exist.
	HasService bool
	// LeaseRenewed is the last sign of life from an external master.
	LeaseRenewed         time.Time
	NamespaceTerminating bool
}

// ObservedAllocation is one consistent view of a ContainerAllocation.
type ObservedAllocation struct {
	Allocation *v1alpha1.ContainerAllocation
	AllocationState
	Report reports.Ask
	// HasMaster says that the application has a master, which may read the headroom.
	HasMaster bool
}

// wait returns why the allocation does not get what it asks for, or nil.
func (o *ObservedAllocation) wait() *reports.Wait {
	if o.Suspended && !o.hasFinishedWork() {
		// No later attempt will take this allocation over, so the refusal is final. A master that still runs on a lost node may be waiting for it.
		return &reports.Wait{Reason: o.Refusal.Reason, Message: o.Refusal.Message, Final: true}
	}
	return cmp.Or(o.Refusal, o.Report.Wait)
}

// counts returns the containers by state. What a closed or suspended ask never got counts as released.
func (o *ObservedAllocation) counts() v1alpha1.ContainerCounts {
	counts := o.Report.Counts
	if o.Mode == facts.Closed {
		counts.Released, counts.Pending = counts.Released+counts.Pending, 0
	}
	if report := &o.Report; o.Suspended {
		rest := indexes.Range(0, o.Allocation.Spec.Count).Minus(report.Succeeded).Minus(report.Failed).Minus(report.Lost).Minus(report.Running)
		counts.Released = max(rest.Len()-counts.Starting, 0)
	}
	return counts
}

// cutShort reports whether the ask was closed with containers that had neither ended nor been handed back.
func (o *ObservedAllocation) cutShort() bool {
	return o.counts().Released > o.Report.Released.Intersect(indexes.Range(0, o.Allocation.Spec.Count)).Len()
}

// allocation returns the allocation of that name, or nil.
func (o *Observed) allocation(name string) *ObservedAllocation {
	for i := range o.Allocations {
		if o.Allocations[i].Allocation.Name == name {
			return &o.Allocations[i]
		}
	}
	return nil
}

// MissingRequests returns the requests with a count that have no allocation for the current attempt.
func (o *Observed) MissingRequests() []*v1alpha1.Request {
	var missing []*v1alpha1.Request
	for i := range o.Application.Spec.Requests {
		request := &o.Application.Spec.Requests[i]
		if held := o.allocation(v1alpha1.AllocationName(o.Application.Name, request.Name)); request.Count > 0 && (held == nil || !held.Current) {
			missing = append(missing, request)
		}
	}
	return missing
}

// CurrentAttempt returns the latest attempt. The first needs no stored state, so that
// nothing has to be written before an application's first pod.
func CurrentAttempt(status *v1alpha1.ApplicationStatus) v1alpha1.Attempt {
	if n := len(status.Attempts); n > 0 {
		return status.Attempts[n-1]
	}
	return v1alpha1.Attempt{Number: 1, State: v1alpha1.AttemptScheduled}
}

func seconds(n int32) time.Duration { return time.Duration(n) * time.Second }
