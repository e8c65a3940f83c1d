package controllers

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/engine"
	"github.com/bobbin-dev/bobbin/controllers/lifecycle"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/scheduler"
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
	turn := r.Engine.Turn(model.Key{Kind: model.Application, NamespacedName: req.NamespacedName})
	view := r.Engine.View(req.NamespacedName)
	tidyErr := errors.Join(r.deleteAllocations(ctx, view.Leftovers), r.guard(ctx, &view))
	if view.Application == nil {
		return ctrl.Result{}, tidyErr
	}

	wrote, actErr := r.act(ctx, &view, turn)
	if wrote && actErr == nil {
		turn.Pass() // The write brings another pass, with a view that has it.
		return ctrl.Result{}, tidyErr
	}
	if actErr = errors.Join(actErr, r.readLease(ctx, &view)); actErr != nil && view.Refusal == nil {
		view.Refusal = &scheduler.Wait{Reason: v1alpha1.ReasonPodRefused, Message: actErr.Error()}
	}
	if current, err := r.confirm(ctx, &view); !current {
		turn.Later()
		return ctrl.Result{}, err
	}

	step := lifecycle.Advance(&view.Observed, time.Now())
	if step.Changed && !step.Urgent && !turn.Due {
		turn.Later()
	} else if step.Changed {
		if err := r.record(ctx, view.Application, step); err != nil {
			return ctrl.Result{}, err
		}
	}
	if meta.IsStatusConditionTrue(step.Status.Conditions, v1alpha1.ConditionWaiting) {
		turn.Revisit()
	}
	if err := errors.Join(actErr, tidyErr); err != nil || step.WakeAt.IsZero() {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: max(time.Until(step.WakeAt), time.Millisecond)}, nil
}

// confirm reports false if a live read shows the view to be stale.
func (r *ApplicationReconciler) confirm(ctx context.Context, view *model.View) (bool, error) {
	app := view.Application
	// A missing allocation fails the application, and a new leader's cache may merely be behind.
	if app.Status.Outcome == "" && app.Spec.Master == nil && lifecycle.CurrentAttempt(&app.Status).Requested {
		for _, request := range view.MissingRequests() {
			var stored v1alpha1.ContainerAllocation
			err := r.Reader.Get(ctx, client.ObjectKey{Namespace: app.Namespace, Name: v1alpha1.AllocationName(app.Name, request.Name)}, &stored)
			if client.IgnoreNotFound(err) != nil {
				return false, fmt.Errorf("read the allocation for request %s: %w", request.Name, err)
			}
			if err == nil && lifecycle.StandingOf(app, &stored).Current {
				return false, nil
			}
		}
	}
	return true, nil
}

// record stores a status, and only then sends its events.
func (r *ApplicationReconciler) record(ctx context.Context, stored *v1alpha1.Application, step lifecycle.Step) error {
	app := stored.DeepCopy()
	app.Status = step.Status
	if err := r.Client.Status().Update(ctx, app); err != nil {
		if ignoreOvertaken(err) == nil {
			return nil
		}
		return fmt.Errorf("write status: %w", err)
	}
	r.Engine.ApplicationWritten(app)
	if app.Status.State != stored.Status.State {
		ctrl.LoggerFrom(ctx).Info("Application changed state", "state", app.Status.State, "reason", app.Status.Reason)
	}
	for _, note := range step.Events {
		r.Recorder.Eventf(app, nil, corev1.EventTypeWarning, note.Reason, "Reconcile", "%.250s", note.Message)
	}
	return nil
}
