package lifecycle

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// Actions are the writes that an application's stored status calls for, other than to its
// status and its pods. Each is safe to repeat.
type Actions struct {
	// AddFinalizer comes before everything else. FinalizerCanWait says that no pod waits for it.
	AddFinalizer     bool
	FinalizerCanWait bool
	CreateService    bool

	DeleteAllocations []*v1alpha1.ContainerAllocation
	CreateAllocations []*v1alpha1.ContainerAllocation
	// TakeOver are allocations that Bobbin made for an earlier attempt, with their attempt raised.
	TakeOver []*v1alpha1.ContainerAllocation

	// StopWorkload tells the controllers of a workload that was killed to create no more pods.
	StopWorkload bool

	RemoveFinalizer bool
	// Annotations, unless nil, replace those of a finished application, in the write that removes its finalizer.
	Annotations map[string]string
	// Expire deletes the application, whose time to live has ended or which is one too many.
	Expire bool
}

// ActionsFor returns what must be done for an application now.
func ActionsFor(o *Observed, now time.Time) Actions {
	var actions Actions
	app := o.Application
	attempt, held := CurrentAttempt(&app.Status), slices.Contains(app.Finalizers, v1alpha1.Finalizer)

	if app.Status.State.Final() {
		if app.DeletionTimestamp == nil {
			at, set := expiry(app)
			actions.Expire = (set && !now.Before(at) || o.Workload.Surplus) && !o.Workload.KeepsPodsWaiting
		}
		// A finished application needs no finalizer, so uninstalling Bobbin strands none.
		// One that is being deleted keeps it until no pod of its own can outlive it.
		actions.RemoveFinalizer = held && o.Pods+o.Report.Live == 0 && (app.DeletionTimestamp == nil || o.Report.Finished == 0)
		if app.DeletionTimestamp == nil && app.Spec.Workload == nil && !actions.Expire && (actions.RemoveFinalizer || (!held && app.Status.StartTime != nil)) {
			actions.Annotations = withFinishRecorded(app)
		}
		return actions
	}
	if app.Spec.Workload != nil {
		return workloadActions(o)
	}
	if app.Status.Outcome != "" || app.DeletionTimestamp != nil || Restored(app) {
		return actions
	}
	actions.AddFinalizer, actions.FinalizerCanWait = !held && !o.Oversize, !awaitsFinalizer(app)

	if attempt.State == v1alpha1.AttemptBackOff {
		// Delete the earlier attempt's allocations, so that the next master can use their names. A stale
		// allocation that is created after the back-off is kept, so that its status can say why it is refused.
		for i := range o.Allocations {
			if a := &o.Allocations[i]; o.outdated(a) {
				actions.DeleteAllocations = append(actions.DeleteAllocations, a.Allocation)
			}
		}
		return actions
	}
	if attempt.Requested || app.Spec.DesiredState == v1alpha1.ApplicationKilled {
		return actions
	}
	actions.CreateService = o.needsService()
	for _, request := range o.MissingRequests() {
		switch earlier := o.allocation(v1alpha1.AllocationName(app.Name, request.Name)); {
		case earlier == nil:
			actions.CreateAllocations = append(actions.CreateAllocations, allocationFor(app, request, attempt.Number))
		case earlier.Mode == facts.Frozen && earlier.Allocation.Spec.Application.Attempt < attempt.Number && !o.outdated(earlier):
			if o.mayTakeOver(earlier) {
				raised := earlier.Allocation.DeepCopy()
				raised.Spec.Application.Attempt = attempt.Number
				actions.TakeOver = append(actions.TakeOver, raised)
			}
		case earlier.Allocation.DeletionTimestamp == nil:
			actions.DeleteAllocations = append(actions.DeleteAllocations, earlier.Allocation)
		}
	}
	return actions
}

func (o *Observed) needsService() bool {
	return !o.HasService && slices.ContainsFunc(o.Application.Spec.Requests, func(r v1alpha1.Request) bool { return r.IsGang() })
}

func allocationFor(app *v1alpha1.Application, request *v1alpha1.Request, attempt int32) *v1alpha1.ContainerAllocation {
	return &v1alpha1.ContainerAllocation{
		ObjectMeta: metav1.ObjectMeta{
			Namespace:       app.Namespace,
			Name:            v1alpha1.AllocationName(app.Name, request.Name),
			Labels:          map[string]string{v1alpha1.LabelApplication: app.Name},
			OwnerReferences: pod.Owner(app),
		},
		Spec: v1alpha1.ContainerAllocationSpec{
			Application: v1alpha1.ApplicationReference{Name: app.Name, UID: app.UID, Attempt: attempt},
			Request:     request.Name,
			Count:       request.Count,
		},
	}
}

// GuardedNode returns the node on which the cluster's own scheduler must be kept out of the
// room for clean-up, or "".
func GuardedNode(o *Observed) string {
	status := &o.Application.Status
	if o.Application.Spec.Cleanup == nil || o.NamespaceTerminating {
		return ""
	}
	if status.Outcome != "" && (status.Cleanup == nil || CleanupTable.Ended(status.Cleanup.State)) {
		return ""
	}
	// A clean-up pod that exists needs no placeholder. If the API server refuses that pod, the
	// placeholder goes too, since it may be using the ResourceQuota that the pod needs.
	if wait := o.Cleanup.Wait; o.Cleanup.Counts.Running > 0 || (wait != nil && (wait.Reason == v1alpha1.ReasonPodRefused || wait.Reason == v1alpha1.ReasonPodPending)) {
		return ""
	}
	return o.Report.CleanupNode
}
