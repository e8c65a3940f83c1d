package simulation

import (
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/lifecycle"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler"
)

const retryPause = time.Second

// pass is one run of an object's reconciler.
func (t *task) pass(key model.Key) {
	t.passes[key] = running
	due := t.due.Has(key)
	t.due.Delete(key)
	var err error
	if key.Kind == model.Application {
		err = t.reconcileApplication(key, due)
	} else {
		err = t.reconcileAllocation(key)
	}
	again := t.passes[key] == runningAndQueued
	if delete(t.passes, key); again {
		t.dispatch(key)
	}
	if err != nil {
		t.After(retryPause, func() { t.dispatch(key) })
	}
}

func (t *task) reconcileAllocation(key model.Key) error {
	view, known := t.read().ViewAllocation(key.NamespacedName)
	if !known {
		return nil
	}
	status := lifecycle.AllocationStatus(&view, t.now)
	if meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionWaiting) || (view.HasMaster && view.Mode == scheduler.Open) {
		t.revisit(key)
	}
	if equality.Semantic.DeepEqual(&status, &view.Allocation.Status) {
		return nil
	}
	stored, err := edit(t, t.Allocations, unchanged(view.Allocation), func(a *v1alpha1.ContainerAllocation) { a.Status = status })
	if apierrors.IsNotFound(err) {
		t.update().RemoveAllocation(view.Allocation)
		return nil
	}
	t.allocationWritten(stored, err)
	return err
}

func (t *task) allocationWritten(a *v1alpha1.ContainerAllocation, err error) {
	if m := t.update(); err == nil && (m.HasAllocation(a) || model.Newer(a.ResourceVersion, t.watchedAllocations)) {
		m.SetAllocation(a)
	}
}

func (t *task) reconcileApplication(key model.Key, due bool) error {
	view := t.read().View(key.NamespacedName)
	tidyErr := errors.Join(t.deleteAllocations(view.Leftovers), t.guard(&view))
	if view.Application == nil {
		return tidyErr
	}
	wrote, actErr := t.act(key, &view, due)
	if wrote && actErr == nil {
		if due {
			t.due.Insert(key)
			t.dispatch(key)
		}
		return tidyErr
	}
	if actErr != nil && view.Refusal == nil {
		view.Refusal = &scheduler.Wait{Reason: v1alpha1.ReasonPodRefused, Message: actErr.Error()}
	}
	if current, err := t.confirm(&view); !current {
		t.pace(progress, key)
		return err
	}

	step := lifecycle.Advance(&view.Observed, t.now)
	if step.Changed && !step.Urgent && !due {
		t.pace(progress, key)
	} else if step.Changed {
		if err := t.editApplication(view.Application, func(app *v1alpha1.Application) { app.Status = step.Status }); err != nil {
			return err
		}
	}
	if meta.IsStatusConditionTrue(step.Status.Conditions, v1alpha1.ConditionWaiting) {
		t.revisit(key)
	}
	t.requeue(key, step.WakeAt)
	return errors.Join(actErr, tidyErr)
}

// requeue has an object looked at again at a time, once however often that is asked.
func (o *operator) requeue(key model.Key, at time.Time) {
	if at.IsZero() || o.requeued[key].Equal(at) {
		return
	}
	o.requeued[key] = at
	o.After(at.Sub(o.now), func() {
		delete(o.requeued, key)
		o.dispatch(key)
	})
}

func (t *task) editApplication(app *v1alpha1.Application, change func(*v1alpha1.Application)) error {
	stored, err := edit(t, t.Applications, unchanged(app), change)
	if m := t.update(); err == nil && m.HasApplication(stored) {
		m.SetApplication(stored)
	}
	return ignoreOvertaken(err)
}

// confirm reports whether a view's missing allocations are really missing. External masters always keep their lease.
func (t *task) confirm(view *model.View) (bool, error) {
	app := view.Application
	if app.Status.Outcome != "" || app.Spec.Master != nil || !lifecycle.CurrentAttempt(&app.Status).Requested {
		return true, nil
	}
	for _, request := range view.MissingRequests() {
		name := types.NamespacedName{Namespace: app.Namespace, Name: v1alpha1.AllocationName(app.Name, request.Name)}
		if stored, err := get(t, t.Allocations, Ref{NamespacedName: name}); err != nil || stored != nil && lifecycle.StandingOf(app, stored).Current {
			return false, err
		}
	}
	return true, nil
}

// act makes the writes that the stored status calls for, and reports whether they outdate the view.
func (t *task) act(key model.Key, view *model.View, due bool) (bool, error) {
	app := view.Application
	actions := lifecycle.ActionsFor(&view.Observed, t.now)
	switch {
	case actions.RemoveFinalizer:
		return true, t.editApplication(app, func(app *v1alpha1.Application) { app.Finalizers = without(app.Finalizers, v1alpha1.Finalizer) })
	case actions.Expire:
		return true, ignoreOvertaken(t.request(func() error { return t.Applications.Delete(Same(app)) }))
	case actions.CreateService:
		t.read().ServiceMade(app)
		view.HasService = true
	}

	errs := []error{t.deleteAllocations(actions.DeleteAllocations)}
	for _, allocation := range actions.CreateAllocations {
		err := t.request(func() error { _, err := t.Allocations.Create(allocation); return err })
		if t.allocationWritten(allocation, err); !apierrors.IsAlreadyExists(err) {
			errs = append(errs, err)
		}
	}
	for _, raised := range actions.TakeOver {
		stored, err := edit(t, t.Allocations, unchanged(raised), func(a *v1alpha1.ContainerAllocation) { a.Spec, a.Generation = raised.Spec, a.Generation+1 })
		t.allocationWritten(stored, err)
		errs = append(errs, ignoreOvertaken(err))
	}
	wrote := len(actions.DeleteAllocations)+len(actions.CreateAllocations)+len(actions.TakeOver) > 0
	if actions.AddFinalizer && (due || !actions.FinalizerCanWait) {
		wrote, errs = true, append(errs, t.editApplication(app, func(app *v1alpha1.Application) {
			app.Finalizers = append(slices.Clip(app.Finalizers), v1alpha1.Finalizer)
		}))
	} else if actions.AddFinalizer {
		t.pace(progress, key)
	}
	return wrote, errors.Join(errs...)
}

func (t *task) deleteAllocations(allocations []*v1alpha1.ContainerAllocation) error {
	for _, allocation := range allocations {
		if err := ignoreOvertaken(t.request(func() error { return t.Allocations.Delete(Same(allocation)) })); err != nil {
			return err
		}
		t.update().RemoveAllocation(allocation)
	}
	return nil
}

// guard keeps a placeholder pod for as long as room is held for clean-up.
func (t *task) guard(view *model.View) error {
	app := view.Application
	wanted := app != nil && t.config.GuardCleanupRoom && view.CleanupTemplate != nil && lifecycle.GuardedNode(&view.Observed) != ""
	missing := wanted
	for _, seen := range view.Placeholders {
		if wanted && seen.Placeholder.App == pod.AppID(app.Namespace, app.UID) {
			missing = false
		} else if err := ignoreOvertaken(t.request(func() error { return t.Pods.Delete(refOf(seen.PodRef)) })); err != nil {
			return err
		}
	}
	if !missing {
		return nil
	}
	err := t.request(func() error { _, err := t.Pods.Create(view.CleanupTemplate.Placeholder(app)); return err })
	if apierrors.IsAlreadyExists(err) || apierrors.IsForbidden(err) {
		return nil
	}
	return err
}
