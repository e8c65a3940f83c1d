package controllers

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/engine"
	"github.com/bobbin-dev/bobbin/controllers/lifecycle"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// +kubebuilder:rbac:groups=bobbin.dev,resources=containerallocations/status,verbs=update

// ContainerAllocationReconciler stores what became of each index. Until it has, the scheduler
// deletes no finished pod, so an outcome is always either in a pod or in a status.
type ContainerAllocationReconciler struct {
	Client client.Client
	Engine *engine.Engine
}

// Reconcile brings an allocation's status up to date.
func (r *ContainerAllocationReconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	// 1. Observe the allocation and the scheduler's report on its ask.
	permit := r.Engine.StatusRate.Take(model.Key{Kind: model.Allocation, NamespacedName: req.NamespacedName})
	var view lifecycle.ObservedAllocation
	if r.Engine.Read(func(m *model.Model) { view = m.ViewAllocation(req.NamespacedName) }); view.Allocation == nil {
		return done, nil
	}

	// 2. Decide on its status.
	status := lifecycle.AllocationStatus(&view, r.Engine.Clock.Now())

	// 3. Act. The engine creates and deletes the pods, so all that is left is to keep the wait message and the headroom fresh.
	// A container that was just about to be granted has no reason to wait yet, and gets one if another takes its place.
	if meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionWaiting) || view.Mode == facts.Open && (view.HasMaster || status.Pending > 0) {
		permit.Resync()
	}

	// 4. Record the status if it has changed.
	if lifecycle.SameStatus(&status, &view.Allocation.Status) {
		return done, nil
	}
	allocation := view.Allocation.DeepCopy()
	allocation.Status = status
	switch err := r.Client.Status().Update(ctx, allocation); {
	case err == nil:
		r.Engine.Update(func(m *model.Model) { m.AllocationWritten(allocation) })
	case apierrors.IsNotFound(err):
		r.Engine.Update(func(m *model.Model) { m.AllocationDeleted(view.Allocation) })
	case apierrors.IsConflict(err):
		return reconcile.Result{RequeueAfter: conflictPause}, nil
	default:
		return done, fmt.Errorf("write status: %w", err)
	}
	return done, nil
}
