// Package controllers holds the reconcilers of Bobbin's three kinds. Each is the only writer of
// its kind's status. They decide nothing: they take a view from the engine, ask package
// lifecycle what follows from it, and make the writes.
package controllers

import (
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/bobbin-dev/bobbin/controllers/engine"
	"github.com/bobbin-dev/bobbin/controllers/model"
)

// conflictPause gives a watch the time to bring the version that a write ran into.
const conflictPause = 100 * time.Millisecond

// register starts a reconciler on the engine's news of its kind.
func register(mgr ctrl.Manager, e *engine.Engine, kind model.Kind, name string, workers int, r reconcile.Reconciler) error {
	return ctrl.NewControllerManagedBy(mgr).Named(name).WatchesRawSource(e.Source(kind)).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: workers,
			// The default ceiling of 1,000 s would leave work waiting long after an outage has ended.
			RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](10*time.Millisecond, 10*time.Second),
		}).Complete(r)
}

// ignoreOvertaken drops the error of a write that another came before: the watch will
// bring that one, and with it another pass.
func ignoreOvertaken(err error) error {
	if apierrors.IsConflict(err) {
		return nil
	}
	return client.IgnoreNotFound(err)
}

// exactly keeps a delete from reaching a namesake.
func exactly(object client.Object) client.Preconditions {
	return client.Preconditions{UID: new(object.GetUID())}
}
