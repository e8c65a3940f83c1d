package controllers

import (
	"cmp"
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/apierr"
	"github.com/bobbin-dev/bobbin/controllers/engine"
	"github.com/bobbin-dev/bobbin/controllers/lifecycle"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

// +kubebuilder:rbac:groups=bobbin.dev,resources=queues,verbs=create;delete
// +kubebuilder:rbac:groups=bobbin.dev,resources=queues/status,verbs=update

const (
	// implicitLinger is how long the object of an undeclared queue outlasts its last application.
	implicitLinger = 5 * time.Minute
	// implicitPause is how long such an object stays away once it has been deleted. The webhook
	// deletes it for someone who is creating a Queue of that name, and their write must come first.
	implicitPause = 30 * time.Second
)

// implicitObject is what the reconciler remembers of an object that Bobbin made for an undeclared queue.
type implicitObject struct{ idleSince, missingSince time.Time }

// QueueReconciler shows each queue's figures and faults. A leaf that nobody declared gets an
// object for that, but only while it is in use, so that it is seldom in the way of declaring it.
type QueueReconciler struct {
	Client client.Client
	Engine *engine.Engine

	// implicit is touched by the reconciler's one worker only.
	implicit map[string]implicitObject
}

// Reconcile brings a queue's status up to date. It must not be called concurrently.
func (r *QueueReconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	// 1. Observe the Queue, if there is one, and the scheduler's report on it.
	r.Engine.StatusRate.Take(model.Key{Kind: model.Queue, NamespacedName: req.NamespacedName})
	var stored *v1alpha1.Queue
	var report reports.Queue
	r.Engine.Read(func(m *model.Model) { stored, report = m.ViewQueue(req.Name) })

	// 2. Decide whether Bobbin's own object for an undeclared queue must be created or deleted, and when.
	now := r.Engine.Clock.Now()
	changeAt := r.implicitChangeAt(req.Name, stored, &report, now)

	// 3. Act if that time has come.
	if !changeAt.IsZero() && !changeAt.After(now) {
		return done, r.changeImplicit(ctx, req.Name, stored)
	}

	// 4. Record the status if it has changed.
	result := requeueAt(r.Engine.Clock, changeAt)
	if stored == nil {
		return result, nil
	}
	queue := stored.DeepCopy()
	if queue.Status = lifecycle.QueueStatus(stored, report, now); equality.Semantic.DeepEqual(&queue.Status, &stored.Status) {
		return result, nil
	}
	switch err := r.Client.Status().Update(ctx, queue); {
	case apierrors.IsConflict(err):
		result.RequeueAfter = conflictPause
	case client.IgnoreNotFound(err) != nil:
		return done, fmt.Errorf("write status: %w", err)
	}
	return result, nil
}

// implicitChangeAt returns when to create an undeclared queue's object if it is missing, or delete it if it is idle. Otherwise it returns zero.
func (r *QueueReconciler) implicitChangeAt(name string, stored *v1alpha1.Queue, report *reports.Queue, now time.Time) time.Time {
	if r.implicit == nil {
		r.implicit = map[string]implicitObject{}
	}
	figures := &report.Status
	inUse := figures.RunningApplications+figures.WaitingApplications > 0
	switch earlier, existed := r.implicit[name]; {
	case stored == nil && inUse && report.Implicit && figures.State == v1alpha1.QueueRunning && name != v1alpha1.RootQueue:
		if !existed {
			return now
		}
		r.implicit[name] = implicitObject{missingSince: cmp.Or(earlier.missingSince, now)}
		return r.implicit[name].missingSince.Add(implicitPause)
	case stored == nil || stored.Declared():
		delete(r.implicit, name)
	case inUse:
		r.implicit[name] = implicitObject{}
	default:
		r.implicit[name] = implicitObject{idleSince: cmp.Or(earlier.idleSince, now)}
		return r.implicit[name].idleSince.Add(implicitLinger)
	}
	return time.Time{}
}

// changeImplicit deletes an undeclared queue's object, or creates it if stored is nil.
func (r *QueueReconciler) changeImplicit(ctx context.Context, name string, stored *v1alpha1.Queue) error {
	if stored != nil {
		// Only this version: someone may just have declared the queue.
		return apierr.IgnoreConflictOrNotFound(r.Client.Delete(ctx, stored.DeepCopy(), client.Preconditions{ResourceVersion: &stored.ResourceVersion}))
	}
	if err := r.Client.Create(ctx, implicitQueue(name)); client.IgnoreAlreadyExists(err) != nil {
		return fmt.Errorf("create the queue's object: %w", err)
	}
	r.implicit[name] = implicitObject{}
	return nil
}

// implicitQueue looks as if kubectl had applied it, so that applying a real one over it drops its label without a warning.
func implicitQueue(name string) *v1alpha1.Queue {
	return &v1alpha1.Queue{ObjectMeta: metav1.ObjectMeta{
		Name:        name,
		Labels:      map[string]string{v1alpha1.LabelImplicit: "true"},
		Annotations: map[string]string{corev1.LastAppliedConfigAnnotation: fmt.Sprintf(`{"metadata":{"labels":{%q:"true"}}}`, v1alpha1.LabelImplicit)},
	}}
}
