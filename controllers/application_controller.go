package controllers

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/controllers/engine"
	"github.com/bobbin-dev/bobbin/controllers/model"
)

// +kubebuilder:rbac:groups=bobbin.dev,resources=applications/status,verbs=update
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// ApplicationReconciler sees an Application through its life.
type ApplicationReconciler struct {
	// Client writes. Reader reads from the API server and not from a cache.
	Client   client.Client
	Reader   client.Reader
	Engine   *engine.Engine
	Recorder events.EventRecorder
	// GuardCleanupRoom keeps the cluster's own scheduler out of the room that is held for clean-up.
	GuardCleanupRoom bool
}

// SetupWithManager starts the reconciler with a manager.
func (r *ApplicationReconciler) SetupWithManager(mgr ctrl.Manager) error {
	return register(mgr, r.Engine, model.Application, "application", 16, r)
}

// Reconcile makes the writes that an application's stored status calls for, and stores its next status.
func (r *ApplicationReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	requests := &api{ctx: ctx, client: r.Client, reader: r.Reader, engine: r.Engine}
	result, err := requests.begin(model.Application, req.NamespacedName).OverApplication(req.NamespacedName, r.GuardCleanupRoom)
	app := result.Application
	if result.Moved {
		ctrl.LoggerFrom(ctx).Info("Application changed state", "state", app.Status.State, "reason", app.Status.Reason)
	}
	for _, note := range result.Events {
		r.Recorder.Eventf(app, nil, corev1.EventTypeWarning, note.Reason, "Reconcile", "%.250s", note.Message)
	}
	return wakeAt(result.WakeAt, err)
}
