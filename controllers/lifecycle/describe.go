package lifecycle

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

const maxHeldNodes = 32

// describe fills in the parts of a status that only inform.
func (p *pass) describe() {
	status := &p.Status
	c := conditions{list: &status.Conditions, generation: p.Application.Generation, now: p.now}
	if lost := p.Report.LostOn; len(lost) > 0 {
		c.set(v1alpha1.ConditionContainersLost, true, v1alpha1.ReasonNodeLost,
			"Containers that were given up for lost may still run on "+strings.Join(lost, ", ")+".")
	} else {
		c.remove(v1alpha1.ConditionContainersLost)
	}
	if p.Application.Status.State.Final() {
		return
	}

	status.Containers = p.workerCounts(false)
	status.Used, status.HeldNodes = nil, nil
	if !status.State.Final() {
		status.Used, status.HeldNodes = p.Report.Used.List(), p.Report.HeldNodes[:min(len(p.Report.HeldNodes), maxHeldNodes)]
	}
	wait := p.wait()
	c.waiting(wait)
	p.describeStart(wait)
	if status.Outcome == "" {
		status.Reason, status.Message = "", ""
		if wait != nil {
			status.Reason, status.Message = wait.Reason, bounded(wait.Message)
		}
	}
	if move := p.Report.Move; move != nil {
		c.set(v1alpha1.ConditionMoved, false, move.Reason, move.Message)
	} else {
		c.remove(v1alpha1.ConditionMoved)
	}
	if p.Application.Spec.Workload != nil {
		p.describeWorkload(wait)
	}
	if status.State.Final() {
		c.done(status.State == v1alpha1.ApplicationSucceeded, status.Reason, status.Message)
	}
}

// waitsForTime lists the reasons for a wait that ends when other work does. Of any other the scheduler cannot tell the end.
var waitsForTime = []v1alpha1.Reason{v1alpha1.ReasonNoRoom, v1alpha1.ReasonQueueLimit, v1alpha1.ReasonPreempting, v1alpha1.ReasonBackOff}

// describeStart leaves the stored estimate as it is unless the new one is far from it, or the scheduler has none just now.
func (p *pass) describeStart(wait *reports.Wait) {
	status, start := &p.Status, p.Start
	switch shown := cmp.Or(status.ExpectedStartTime, &metav1.Time{}).Time; {
	case wait == nil || !slices.Contains(waitsForTime, wait.Reason) || status.Containers.Starting+status.Containers.Running > 0:
		status.ExpectedStartTime, status.ExpectedStartBasis = nil, ""
	case !start.At.IsZero() && reports.Moved(shown, start.At, p.now):
		status.ExpectedStartTime, status.ExpectedStartBasis = stamp(start.At), start.Basis
	}
}

// wait returns the first thing that the application waits for, or nil.
func (p *pass) wait() *reports.Wait {
	switch attempt := CurrentAttempt(&p.Status); {
	case p.Status.Cleanup != nil && p.Status.Cleanup.State == v1alpha1.CleanupRunning:
		return p.cleanupWait()
	case p.Status.Outcome != "":
		return nil
	case attempt.State == v1alpha1.AttemptBackOff:
		return &reports.Wait{Reason: v1alpha1.ReasonBackOff,
			Message: fmt.Sprintf("Attempt %d starts after a back-off, once the containers of the one before have stopped.", attempt.Number)}
	}
	wait := cmp.Or(p.Report.Wait, p.Master.Wait, p.adoptedWait())
	for i := range p.Allocations {
		if a := &p.Allocations[i]; a.Current && a.Report.Counts.Pending+a.Report.Counts.Starting > 0 {
			wait = cmp.Or(wait, a.wait())
		}
	}
	if !p.ran() || len(p.MissingRequests()) > 0 {
		return cmp.Or(p.Refusal, wait)
	}
	return wait
}

// workerCounts sums the application's allocations, or only those of the current attempt, and its adopted pods.
func (p *pass) workerCounts(current bool) v1alpha1.ContainerCounts {
	sum, ended := p.Adopted.Counts, &p.Workload.Ended
	sum.Succeeded, sum.Failed, sum.Released = ended.Succeeded, ended.Failed, ended.Released
	add := func(total *int32, n int32) { *total = int32(min(int64(*total)+int64(n), math.MaxInt32/4)) }
	for i := range p.Allocations {
		if a := &p.Allocations[i]; a.Current || !current {
			counts := a.counts()
			add(&sum.Pending, counts.Pending)
			add(&sum.Starting, counts.Starting)
			add(&sum.Running, counts.Running)
			add(&sum.Succeeded, counts.Succeeded)
			add(&sum.Failed, counts.Failed)
			add(&sum.Released, counts.Released)
		}
	}
	return sum
}

func (p *pass) recordUsage() {
	usage, ran, stored := p.Report.Usage, p.Report.RunTimes, &p.Status.RunTimes
	// A new leader has not seen the containers that ended before it.
	stored.MasterSeconds, stored.WorkerSeconds = cmp.Or(ran.MasterSeconds, stored.MasterSeconds), cmp.Or(ran.WorkerSeconds, stored.WorkerSeconds)
	stored.GangSize, stored.ExpectedSeconds = cmp.Or(ran.GangSize, stored.GangSize), cmp.Or(ran.ExpectedSeconds, stored.ExpectedSeconds)
	// For a workload the time also says which exits the counts include.
	if len(usage.ResourceSeconds) == 0 && p.Application.Spec.Workload == nil {
		return
	}
	p.Status.Usage = &v1alpha1.Usage{ResourceSeconds: corev1.ResourceList{}, Until: *stamp(usage.Until)}
	for name, amount := range usage.ResourceSeconds {
		// Thousandths while they fit, since a short container uses a fraction of a core-second.
		scale := resource.Milli
		if name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage {
			scale = 0
		}
		for amount/math.Pow10(int(scale)) > 1e15 {
			scale += 3
		}
		p.Status.Usage.ResourceSeconds[name] = *resource.NewScaledQuantity(int64(math.Round(amount/math.Pow10(int(scale)))), scale)
	}
}

// StoredUsage reads back what recordUsage wrote.
func StoredUsage(status *v1alpha1.ApplicationStatus) facts.Usage {
	if status.Usage == nil {
		return facts.Usage{}
	}
	usage := facts.Usage{ResourceSeconds: map[corev1.ResourceName]float64{}, Until: status.Usage.Until.Time}
	for name, amount := range status.Usage.ResourceSeconds {
		usage.ResourceSeconds[name] = amount.AsApproximateFloat64()
	}
	return usage
}
