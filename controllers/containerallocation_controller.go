package controllers

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/engine"
	"github.com/bobbin-dev/bobbin/controllers/lifecycle"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/scheduler"
)

// +kubebuilder:rbac:groups=bobbin.dev,resources=containerallocations/status,verbs=update

// ContainerAllocationReconciler stores what became of each index. Until it has, the ledger
// deletes no finished pod, so an outcome is always in one place or the other.
type ContainerAllocationReconciler struct {
	Client client.Client
	Engine *engine.Engine
}

// SetupWithManager starts the reconciler with a manager.
func (r *ContainerAllocationReconciler) SetupWithManager(mgr ctrl.Manager) error {
	return register(mgr, r.Engine, model.Allocation, "containerallocation", 8, r)
}

// Reconcile brings an allocation's status up to date.
func (r *ContainerAllocationReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	// The engine sends an allocation only when its turn has come.
	turn := r.Engine.Turn(model.Key{Kind: model.Allocation, NamespacedName: req.NamespacedName})
	view, known := r.Engine.ViewAllocation(req.NamespacedName)
	if !known {
		return ctrl.Result{}, nil
	}
	status := lifecycle.AllocationStatus(&view, time.Now())
	if meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionWaiting) || (view.HasMaster && view.Mode == scheduler.Open) {
		turn.Revisit()
	}
	if equality.Semantic.DeepEqual(&status, &view.Allocation.Status) {
		return ctrl.Result{}, nil
	}

	allocation := view.Allocation.DeepCopy()
	allocation.Status = status
	switch err := r.Client.Status().Update(ctx, allocation); {
	case err == nil:
		r.Engine.AllocationWritten(allocation)
	case apierrors.IsNotFound(err):
		r.Engine.AllocationGone(view.Allocation)
	case apierrors.IsConflict(err):
		return ctrl.Result{RequeueAfter: conflictPause}, nil
	default:
		return ctrl.Result{}, fmt.Errorf("write status: %w", err)
	}
	return ctrl.Result{}, nil
}
