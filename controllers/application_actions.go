package controllers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/apierr"
	"github.com/bobbin-dev/bobbin/controllers/lifecycle"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/controllers/statusrate"
)

// act makes the writes that lifecycle.ActionsFor has decided on, and reports whether they outdate the view.
func (r *ApplicationReconciler) act(ctx context.Context, view *model.View, actions lifecycle.Actions, permit statusrate.Permit) (wrote bool, err error) {
	app := view.Application
	switch finishes := actions.RemoveFinalizer || actions.Annotations != nil; {
	case finishes && !permit.Allowed && app.DeletionTimestamp == nil:
		permit.Requeue() // Nobody waits for this write.
	case finishes:
		return true, r.patchMetadata(ctx, app, controllerutil.RemoveFinalizer, actions.Annotations)
	case actions.Expire:
		return true, apierr.IgnoreConflictOrNotFound(r.delete(ctx, app))
	case actions.StopWorkload:
		err := r.stopWorkload(ctx, view)
		r.Engine.Update(func(m *model.Model) { m.WorkloadStopped(app, err == nil) })
		return true, err
	}

	if actions.CreateService {
		if err := r.Client.Create(ctx, gangService(app)); client.IgnoreAlreadyExists(err) != nil {
			return false, fmt.Errorf("create the service of the gangs: %w", err)
		}
		r.Engine.Read(func(m *model.Model) { m.ServiceCreated(app) })
		view.HasService = true
	}
	errs := []error{r.deleteAllocations(ctx, actions.DeleteAllocations)}
	for _, allocation := range actions.CreateAllocations {
		if err := r.createAllocation(ctx, allocation); err != nil {
			errs = append(errs, fmt.Errorf("write allocation %s: %w", allocation.Name, err))
		}
	}
	for _, allocation := range actions.TakeOver {
		if err := r.Client.Update(ctx, allocation); err == nil {
			r.Engine.Update(func(m *model.Model) { m.AllocationWritten(allocation) })
		} else if apierr.IgnoreConflictOrNotFound(err) != nil {
			errs = append(errs, fmt.Errorf("write allocation %s: %w", allocation.Name, err))
		}
		permit.Requeue() // If this conflicted with a write of the allocation's status, nothing else brings a reconcile.
	}
	wrote = len(actions.DeleteAllocations)+len(actions.CreateAllocations)+len(actions.TakeOver) > 0
	if actions.AddFinalizer && (permit.Allowed || !actions.FinalizerCanWait) {
		wrote, errs = true, append(errs, r.patchMetadata(ctx, app, controllerutil.AddFinalizer, nil))
	} else if actions.AddFinalizer {
		permit.Requeue()
	}
	return wrote, errors.Join(errs...)
}

// stopWorkload tells the controllers of a workload that was killed to create no more pods. It fails only
// if trying again may help. The pods that one of them creates all the same are never granted.
func (r *ApplicationReconciler) stopWorkload(ctx context.Context, view *model.View) error {
	var errs []error
	for _, stop := range view.Stops {
		object := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: stop.Namespace, Name: stop.Name}}
		object.SetGroupVersionKind(stop.Kind.GroupVersionKind)
		switch err := apierr.IgnoreConflictOrNotFound(r.Client.Patch(ctx, object, client.RawPatch(types.MergePatchType, stop.Patch))); {
		case err == nil:
		case apierr.NotStored(err) && !apierr.Overloaded(err):
			r.warn(view.Application, "WorkloadNotStopped", fmt.Sprintf("%s could not be stopped, so its new pods will wait: %v", stop.Ref, err))
		default:
			errs = append(errs, fmt.Errorf("stop %s: %w", stop.Ref, err))
		}
	}
	return errors.Join(errs...)
}

// createAllocation accepts an allocation that exists already only if it names the same application, which the watch then reconciles.
func (r *ApplicationReconciler) createAllocation(ctx context.Context, allocation *v1alpha1.ContainerAllocation) error {
	if err := r.Client.Create(ctx, allocation); err == nil {
		r.Engine.Update(func(m *model.Model) { m.AllocationWritten(allocation) })
		return nil
	} else if !apierrors.IsAlreadyExists(err) {
		return err
	}
	stored := &v1alpha1.ContainerAllocation{}
	err := r.Engine.Reader.Get(ctx, client.ObjectKeyFromObject(allocation), stored)
	if err == nil && stored.Spec.Application.Name != allocation.Spec.Application.Name {
		return fmt.Errorf("an allocation of application %s has that name, and must be deleted first", stored.Spec.Application.Name)
	}
	return err
}

func (r *ApplicationReconciler) deleteAllocations(ctx context.Context, allocations []*v1alpha1.ContainerAllocation) error {
	for _, allocation := range allocations {
		err := r.delete(ctx, allocation)
		if apierr.IgnoreConflictOrNotFound(err) != nil {
			return fmt.Errorf("delete allocation %s: %w", allocation.Name, err)
		}
		if err != nil || len(allocation.Finalizers) == 0 {
			r.Engine.Update(func(m *model.Model) { m.AllocationDeleted(allocation) })
		}
	}
	return nil
}

// delete never reaches a later object of the same name. It sends a copy, since the model's objects are shared.
func (r *ApplicationReconciler) delete(ctx context.Context, object client.Object) error {
	return r.Client.Delete(ctx, object.DeepCopyObject().(client.Object), client.Preconditions{UID: new(object.GetUID())})
}

// patchMetadata adds or removes Bobbin's finalizer, and replaces the annotations unless those given are nil.
func (r *ApplicationReconciler) patchMetadata(
	ctx context.Context, stored *v1alpha1.Application, editFinalizer func(client.Object, string) bool, annotations map[string]string,
) error {
	app := stored.DeepCopy()
	if editFinalizer(app, v1alpha1.Finalizer); annotations != nil {
		app.Annotations = annotations
	}
	if err := r.Client.Patch(ctx, app, client.MergeFromWithOptions(stored, client.MergeFromWithOptimisticLock{})); err != nil {
		return apierr.IgnoreConflictOrNotFound(fmt.Errorf("write metadata: %w", err))
	}
	r.Engine.Update(func(m *model.Model) { m.ApplicationWritten(app) })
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

// syncPlaceholder keeps a placeholder pod nominated to the node where room is held for clean-up. The scheduler's
// hold keeps only Bobbin's pods out of that room. The placeholder does the same for a kube-scheduler that never asks Bobbin.
func (r *ApplicationReconciler) syncPlaceholder(ctx context.Context, view *model.View) error {
	app, node := view.Application, ""
	if app != nil && r.GuardCleanupRoom && view.CleanupTemplate != nil {
		node = lifecycle.GuardedNode(&view.Observed)
	}

	var placeholder *corev1.Pod
	for _, seen := range view.Placeholders {
		stored := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: seen.Namespace, Name: seen.Name, UID: seen.UID}}
		if node != "" && seen.Placeholder.App == pod.AppID(app.Namespace, app.UID) {
			placeholder, stored.Status.NominatedNodeName = stored, seen.Placeholder.Node
		} else if err := apierr.IgnoreConflictOrNotFound(r.delete(ctx, stored)); err != nil {
			return fmt.Errorf("delete placeholder %s: %w", seen.Name, err)
		}
	}
	if node == "" {
		return nil
	}
	if placeholder == nil {
		placeholder = view.CleanupTemplate.Placeholder(app, view.NamespaceUID)
		switch err := r.Client.Create(ctx, placeholder); {
		case apierrors.IsForbidden(err) || apierr.Denied(err):
			// A ResourceQuota or a policy refuses it. The hold still binds Bobbin, and the application must go on.
			r.warn(app, "RoomUnguarded", err.Error())
			return nil
		case err != nil:
			return client.IgnoreAlreadyExists(fmt.Errorf("create placeholder: %w", err)) // The watch will deliver one that exists.
		}
	}
	if placeholder.Status.NominatedNodeName == node {
		return nil
	}
	before := client.MergeFrom(placeholder.DeepCopy())
	placeholder.Status.NominatedNodeName = node
	if err := r.Client.Status().Patch(ctx, placeholder, before); apierr.IgnoreConflictOrNotFound(err) != nil {
		return fmt.Errorf("nominate placeholder to node %s: %w", node, err)
	}
	return nil
}

// readLease adds an external master's last sign of life to the view. It creates the master's Lease if there is none.
func (r *ApplicationReconciler) readLease(ctx context.Context, view *model.View) error {
	app := view.Application
	if app.Spec.ExternalMaster() == nil || app.Status.Outcome != "" || app.DeletionTimestamp != nil || view.NamespaceTerminating || lifecycle.Restored(app) {
		return nil
	}
	lease := &coordinationv1.Lease{
		ObjectMeta: metav1.ObjectMeta{Namespace: app.Namespace, Name: v1alpha1.LeaseName(app.Name), OwnerReferences: pod.Owner(app)},
		Spec:       coordinationv1.LeaseSpec{LeaseDurationSeconds: new(lifecycle.LeaseSeconds(app.Spec.ExternalMaster()))},
	}
	err := r.Engine.Reader.Get(ctx, client.ObjectKeyFromObject(lease), lease)
	if apierrors.IsNotFound(err) {
		err = r.Client.Create(ctx, lease)
	}
	if err != nil {
		return fmt.Errorf("read or make lease %s: %w", lease.Name, err)
	}

	// Whatever stopped Bobbin may have kept the master from renewing too.
	signs := []time.Time{r.Engine.StartedAt(), app.CreationTimestamp.Add(time.Second)}
	// The API server stamps each write, to the second, by its own clock: the master's may be wrong.
	for _, write := range lease.ManagedFields {
		if write.Time != nil {
			signs = append(signs, write.Time.Add(time.Second))
		}
	}
	view.LeaseRenewed = slices.MaxFunc(signs, time.Time.Compare)
	return nil
}
