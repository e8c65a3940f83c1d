// Package diagnose says why work waits, in the words that conditions, events and the CLI show. It changes nothing.
package diagnose

import (
	"fmt"
	"strings"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/autoscale"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/pending"
	"github.com/bobbin-dev/bobbin/scheduler/internal/placement"
	"github.com/bobbin-dev/bobbin/scheduler/internal/progress"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/reservation"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

// Partition is what explains the waits in one partition.
type Partition struct {
	Cluster      *capacity.Cluster
	Placer       *placement.Placer
	Pending      *pending.Queue
	Reservations *reservation.Set
	Autoscale    *autoscale.Planner
}

// Application says why no queue has accepted an application, or why it may not start. It is nil otherwise.
func Application(app *workload.Application) *reports.Wait {
	if !app.Eligible() {
		return app.Refusal()
	}
	request := quota.Request{Account: app.Account()}
	if v := request.CheckRunning(); v.Blocks() {
		return Entry(&v, app.Fact().User)
	}
	return nil
}

// Ask says why an ask's pending containers wait, or else why one that was granted has not started.
// The partition is nil if the ask's application is in no queue.
func (p *Partition) Ask(a *workload.Ask, pending int32) *reports.Wait {
	var wait *reports.Wait
	if pending > 0 && a.Open() {
		wait = p.pendingWait(a)
	}
	if c, waitingFor := a.Preparing(); c != nil && wait == nil {
		return reports.Waitf(v1alpha1.ReasonPodPending, "node %s is held for pod %s, which waits for %s", c.Node().Name(), c.Pod().Name, waitingFor)
	}
	switch pod := a.NotStarted(); {
	case pod == nil || wait != nil && wait.Final:
	case pod.WaitingReason != "":
		return reports.Waitf(v1alpha1.ReasonPodPending, "pod %s has not started: %s", pod.Name, pod.WaitingReason)
	case wait == nil && a.Role() != v1alpha1.RoleCleanup:
		// A kube-scheduler that is down says nothing at all. For a clean-up, its application's status says so.
		return reports.Waitf(v1alpha1.ReasonPodPending, "pod %s waits for a kube-scheduler to choose its node. If this lasts, check that the scheduler runs", pod.Name)
	}
	return wait
}

func (p *Partition) pendingWait(a *workload.Ask) *reports.Wait {
	if reason, detail := a.NotReady(); reason != workload.IsReady && reason != workload.LaunchUnseen {
		return notReadyWait(a, reason, detail)
	}
	if a.Application().Dirty() && !p.Pending.Has(a) {
		return nil
	}
	if a.Surfaced() == 0 && a.Indexes().Open().Empty() {
		return backOffWait(a.Indexes())
	}
	unit := a.Unit()
	if unit.Lead == nil {
		return incompleteGangWait(a)
	}
	if count := p.Reservations.PreemptingFor(unit.Lead); count > 0 {
		first := p.Reservations.Oldest(unit.Lead)
		return reports.Waitf(v1alpha1.ReasonPreempting, "room is being taken back for %s, starting on node %s",
			reports.Plural(count*int(first.Count()), "container"), first.Holds()[0].Node.Name())
	}
	if v := p.Reservations.Check(&unit); v.Blocks() {
		return p.limitWait(&unit, &v)
	}
	wait := p.nodeWait(&unit)
	if wait != nil && wait.Reason != v1alpha1.ReasonLocality && wait.Reason != v1alpha1.ReasonMasterShare {
		wait.WithinQuota = !a.Adopted() && !a.Gated() || p.Autoscale.Marks(a)
	}
	return wait
}

func notReadyWait(a *workload.Ask, reason workload.NotReady, detail string) *reports.Wait {
	switch app := a.Application(); reason {
	case workload.NotAccepted:
		return app.Refusal()
	case workload.TemplateInvalid:
		return &reports.Wait{Reason: v1alpha1.ReasonInvalidTemplate, Message: detail, Final: true}
	case workload.TooLarge:
		wait := reports.Waitf(v1alpha1.ReasonContainerTooLarge, "the container is too large for queue %s, by its maxContainer or an ancestor's: %s", app.Leaf().Queue().Name(), detail)
		wait.Final = true
		return wait
	case workload.TopologyDelegated:
		return reports.Waitf(v1alpha1.ReasonInvalidAsk, "only a kube-scheduler can place the pod, because %s, and that would not keep to its topology. Remove one or the other", detail)
	case workload.NeedsWebhook:
		return reports.Waitf(v1alpha1.ReasonNeedsWebhook, "only a kube-scheduler can place the pod, because %s. Bobbin's webhook hands such pods to one, and has not handled this one", detail)
	case workload.OtherPartition:
		return reports.Waitf(v1alpha1.ReasonInvalidAsk, "a gang runs in one partition, and the pod names %q while its application is in %q. Give every member the same label %s",
			detail, app.Leaf().Partition().Name(), v1alpha1.LabelPartition)
	case workload.MasterNotStarted:
		return reports.Waitf(v1alpha1.ReasonMasterNotStarted, "the application's master has not been granted a container yet")
	case workload.ClaimNotReady:
		return reports.Waitf(v1alpha1.ReasonClaimNotReady, "%s. Until that changes, nothing is charged or held for the pod", detail)
	case workload.SchedulingGated:
		return reports.Waitf(v1alpha1.ReasonSchedulingGated, "the pod has the scheduling gate %q. Until that is removed, nothing is charged or held for it", detail)
	case workload.CleanupHoldInUse:
		return reports.Waitf(v1alpha1.ReasonInLine, "the container that is in the room kept for clean-up has not stopped yet")
	case workload.OverResourceQuota:
		return resourceQuotaWait(detail)
	case workload.NamespaceThrottled:
		return reports.Waitf(v1alpha1.ReasonInLine, "the API server is slow to answer launches in namespace %s, as it is behind a slow admission webhook, and earlier ones are still under way", app.Fact().Namespace)
	case workload.PodRefused:
		return reports.Waitf(v1alpha1.ReasonPodRefused, "the pod was refused, and is tried again after a back-off: %s", detail)
	case workload.GangBackingOff:
		return reports.Waitf(v1alpha1.ReasonBackOff, "the gang was rolled back because its %d members did not all start in time, and is backing off", a.Gang().Min())
	case workload.OutcomesUnrecorded:
		return reports.Waitf(v1alpha1.ReasonRecording, "launches pause while %d or more outcomes wait to be stored", workload.MaxUnrecorded)
	case workload.TooFragmented:
		return reports.Waitf(v1alpha1.ReasonFragmented, "the indexes' outcomes form %d or more ranges, which is all that a status can hold. Ask for the rest in another allocation", progress.MaxRanges)
	}
	return nil
}

func resourceQuotaWait(lack string) *reports.Wait {
	return reports.Waitf(v1alpha1.ReasonPodRefused, "%s. It starts when the quota has room for all", lack)
}

func backOffWait(x *progress.Indexes) *reports.Wait {
	switch index, message, exists := x.FirstBackingOff(); {
	case !exists:
		return nil
	case x.Failures(index) == 0:
		return reports.Waitf(v1alpha1.ReasonBackOff, "a node has refused container %d, which is backing off%s", index, strings.TrimSuffix(": "+message, ": "))
	default:
		return reports.Waitf(v1alpha1.ReasonBackOff, "container %d has failed %d of the %d times that it may, and is backing off", index, x.Failures(index), x.FailureLimit())
	}
}

func incompleteGangWait(a *workload.Ask) *reports.Wait {
	g := a.Gang()
	// A ResourceQuota may keep the owner of an adopted gang from creating its other pods.
	if lack := g.ResourceQuotaLack(a, g.Lacks()-g.Ready()); a.Adopted() && lack != "" {
		return resourceQuotaWait(lack)
	}
	return reports.Waitf(v1alpha1.ReasonGangIncomplete,
		"the gang needs %d more members at once, and %d can be granted: the others do not exist yet, are stopping or are backing off", g.Lacks(), min(g.Ready(), g.Lacks()-1))
}

// position says how many requests of the leaf are ahead of an ask.
func (p *Partition) position(a *workload.Ask) string {
	switch ahead, exact, ok := p.Pending.Position(a); {
	case !ok:
		return ""
	case ahead == 0:
		return ". It is first in line in queue " + a.Application().Leaf().Queue().Name()
	case exact:
		return fmt.Sprintf(". It is behind %s in queue %s", reports.Plural(ahead, "request"), a.Application().Leaf().Queue().Name())
	default:
		return fmt.Sprintf(". It is behind at least %s in queue %s", reports.Plural(ahead, "request"), a.Application().Leaf().Queue().Name())
	}
}
