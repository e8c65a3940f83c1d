// Package controllers holds the reconcilers of Bobbin's three kinds, and one that creates the Applications of adopted
// workloads. Each of the three is the only writer of its kind's status, and each has the same steps: observe a view from the engine, decide with package lifecycle, act on other
// objects, and record the status. Any reconcile may be repeated or cut short.
//
// They have no watches of their own. The engine asks for a reconcile, at the rate that package statusrate allows.
package controllers

import (
	"time"

	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// conflictPause gives a watch the time to deliver the version that a write conflicted with.
const conflictPause = 100 * time.Millisecond

// done is the result of a reconcile that asks for no other. It resets the priority
// of a retry, since only a new application's first reconcile goes ahead of others.
var done = reconcile.Result{Priority: new(0)}

// requeueAt is the result of a reconcile that asks for another at a time, unless that is zero.
func requeueAt(clock clock.PassiveClock, at time.Time) reconcile.Result {
	if at.IsZero() {
		return done
	}
	return reconcile.Result{Priority: done.Priority, RequeueAfter: max(at.Sub(clock.Now()), time.Millisecond)}
}
