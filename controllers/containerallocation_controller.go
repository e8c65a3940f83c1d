package controllers

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/controllers/engine"
	"github.com/bobbin-dev/bobbin/controllers/model"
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
	requests := &api{ctx: ctx, client: r.Client, engine: r.Engine}
	return wakeAt(requests.begin(model.Allocation, req.NamespacedName).OverAllocation(req.NamespacedName))
}
