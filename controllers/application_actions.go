package controllers

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/engine"
	"github.com/bobbin-dev/bobbin/controllers/lifecycle"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/controllers/pod"
)

// +kubebuilder:rbac:groups=bobbin.dev,resources=applications,verbs=patch;delete
// +kubebuilder:rbac:groups=bobbin.dev,resources=containerallocations,verbs=create;update;delete
// +kubebuilder:rbac:groups="",resources=services,verbs=create

// act makes the writes that the stored status calls for, and reports whether they outdate the view.
func (r *ApplicationReconciler) act(ctx context.Context, view *model.View, turn engine.Turn) (bool, error) {
	app := view.Application
	actions := lifecycle.ActionsFor(&view.Observed, time.Now())
	switch {
	case actions.RemoveFinalizer && !turn.Due && app.DeletionTimestamp == nil:
		turn.Later() // Nobody waits for it.
	case actions.RemoveFinalizer:
		return true, r.editFinalizer(ctx, app, controllerutil.RemoveFinalizer)
	case actions.Expire:
		return true, ignoreOvertaken(r.Client.Delete(ctx, app.DeepCopy(), exactly(app)))
	}

	if actions.CreateService {
		if err := client.IgnoreAlreadyExists(r.Client.Create(ctx, gangService(app))); err != nil {
			return false, fmt.Errorf("create the service of the gangs: %w", err)
		}
		r.Engine.ServiceMade(app)
		view.HasService = true
	}
	errs := []error{r.deleteAllocations(ctx, actions.DeleteAllocations)}
	for _, allocation := range actions.CreateAllocations {
		errs = append(errs, r.wrote(allocation, r.createAllocation(ctx, allocation), client.IgnoreAlreadyExists))
	}
	for _, allocation := range actions.TakeOver {
		errs = append(errs, r.wrote(allocation, r.Client.Update(ctx, allocation), ignoreOvertaken))
		turn.Later() // A status write that overtook this one brings no pass of its own.
	}
	wrote := len(actions.DeleteAllocations)+len(actions.CreateAllocations)+len(actions.TakeOver) > 0
	if actions.AddFinalizer && (turn.Due || !actions.FinalizerCanWait) {
		wrote, errs = true, append(errs, r.editFinalizer(ctx, app, controllerutil.AddFinalizer))
	} else if actions.AddFinalizer {
		turn.Later()
	}
	return wrote, errors.Join(errs...)
}

// createAllocation reports AlreadyExists only for an allocation that the watch will bring to the same application.
func (r *ApplicationReconciler) createAllocation(ctx context.Context, allocation *v1alpha1.ContainerAllocation) error {
	err := r.Client.Create(ctx, allocation)
	if !apierrors.IsAlreadyExists(err) {
		return err
	}
	var stored v1alpha1.ContainerAllocation
	if err := r.Reader.Get(ctx, client.ObjectKeyFromObject(allocation), &stored); err != nil {
		return err
	}
	if other := stored.Spec.Application.Name; other != allocation.Spec.Application.Name {
		return fmt.Errorf("an allocation of application %s has that name, and must be deleted first", other)
	}
	return err
}

// wrote passes on a write that succeeded, and reports one that failed unless a watch will make up for it.
func (r *ApplicationReconciler) wrote(allocation *v1alpha1.ContainerAllocation, err error, ignore func(error) error) error {
	if err == nil {
		r.Engine.AllocationWritten(allocation)
	} else if ignore(err) != nil {
		return fmt.Errorf("write allocation %s: %w", allocation.Name, err)
	}
	return nil
}

func (r *ApplicationReconciler) deleteAllocations(ctx context.Context, allocations []*v1alpha1.ContainerAllocation) error {
	for _, allocation := range allocations {
		err := r.Client.Delete(ctx, allocation.DeepCopy(), exactly(allocation))
		if ignoreOvertaken(err) != nil {
			return fmt.Errorf("delete allocation %s: %w", allocation.Name, err)
		}
		if err != nil || len(allocation.Finalizers) == 0 {
			r.Engine.AllocationGone(allocation)
		}
	}
	return nil
}

func (r *ApplicationReconciler) editFinalizer(ctx context.Context, stored *v1alpha1.Application, edit func(client.Object, string) bool) error {
	app := stored.DeepCopy()
	edit(app, v1alpha1.Finalizer)
	err := r.Client.Patch(ctx, app, client.MergeFromWithOptions(stored, client.MergeFromWithOptimisticLock{}))
	if err == nil {
		r.Engine.ApplicationWritten(app)
	}
	if ignoreOvertaken(err) != nil {
		return fmt.Errorf("write finalizer: %w", err)
	}
	return nil
}

// gangService gives each member of the application's gangs a DNS name, ready or not.
func gangService(app *v1alpha1.Application) *corev1.Service {
	return &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: app.Namespace, Name: pod.ServiceName(app), OwnerReferences: pod.Owner(app)},
		Spec: corev1.ServiceSpec{
			ClusterIP:                corev1.ClusterIPNone,
			PublishNotReadyAddresses: true,
			Selector:                 map[string]string{v1alpha1.LabelGang: string(app.UID)},
		},
	}
}
